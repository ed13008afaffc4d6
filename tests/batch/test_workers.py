import operator
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import dask
import distributed
import pytest
from click.testing import CliRunner

from symevidence.batch import evaluate_file, workers
from symevidence.cli import main

FLAGS = {"quantity": "bf01", "model": "normal(n, x, 1)", "prior": "normal(0, 1)", "null": "0"}


def test_short_work_starts_no_process():
    assert {pid for _, pid in workers.map_in_order(operator.call, [os.getpid] * 50, None, 2)} == {os.getpid()}


def test_lasting_work_moves_to_other_processes(monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_BEFORE_A_POOL", -1)
    items, pids = zip(*workers.map_in_order(operator.call, [os.getpid] * 50, None, 2), strict=True)
    assert len(items) == 50
    assert pids[0] == os.getpid() and os.getpid() not in pids[1:]


def test_only_a_few_chunks_are_read_ahead():
    numbers = count()
    with ThreadPoolExecutor(2) as pool:
        results = workers.map_in_order(str, numbers, pool, 2)
        assert list(islice(results, 50_000))[-1] == (49_999, "49999")
        results.close()
    assert next(numbers) < 60_000


@pytest.fixture
def cluster(tmp_path):
    # Dask waits this long for a worker that was ended while it held a result.
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path),
        ) as cluster,
    ):
        yield cluster


def test_dask_gives_the_same_file_even_if_a_worker_is_ended(tmp_path, cluster):
    source = tmp_path / "in.csv"
    source.write_text("x,n\n" + "".join(f"{row / 1000},{row % 50}\n" for row in range(1500)))
    evaluate_file(source, tmp_path / "here.csv", **FLAGS)

    flags = [f"--{name}={text}" for name, text in FLAGS.items()]
    address = cluster.scheduler_address
    CliRunner().invoke(
        main, ["batch", str(source), f"-o{tmp_path / 'dask.csv'}", f"--scheduler={address}", *flags]
    )
    assert (tmp_path / "dask.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()

    done = count()
    victim = cluster.workers[0].pid

    def end_a_worker():
        if next(done) == 100:
            os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))

    with workers.dask_cluster(address) as (executor, size):
        evaluate_file(
            source, tmp_path / "hurt.csv", executor=executor, workers=size, on_row=end_a_worker, **FLAGS
        )
    assert (tmp_path / "hurt.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()
