import subprocess
import sys

import pytest

SCRIPT = """
import os, sys
from symevidence.scan import reviews, scanner

read = scanner.read_document
scanner.read_document = lambda file: os._exit(1) if "fatal" in file.name else read(file)


def show(**where):
    for review in reviews("papers", **where):
        print(review.source.stem, review.status, "died" in str(review.error), sep=",")


if __name__ == "__main__" and sys.argv[1] != "dask":
    show(workers=int(sys.argv[1]))
elif __name__ == "__main__":
    import dask, distributed
    from symevidence.workers import dask_cluster

    dask.config.set({"distributed.scheduler.allowed-failures": 0})
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": "dask"}
    local["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster,
        dask_cluster(cluster.scheduler_address) as (executor, size),
    ):
        show(executor=executor, workers=size)
        sys.stdout.flush()
        os._exit(0)  # its worker follows; an old Dask hangs on closing a cluster whose worker was restarted
"""


@pytest.mark.parametrize(
    ("workers", "names"),
    [("2", "a-fatal b c d-fatal e"), ("1", "a b-fatal c"), ("dask", "a-fatal b")],
)
def test_a_paper_that_ends_its_process_costs_only_itself(tmp_path, workers, names):
    (tmp_path / "papers").mkdir()
    for name in names.split():
        (tmp_path / "papers" / f"{name}.txt").write_text("t(48) = 2.50, p = .016")
    (tmp_path / "run.py").write_text(SCRIPT)
    command = [sys.executable, "run.py", workers]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=True)
    assert run.stdout.splitlines() == [
        f"{name},unreadable,True" if "fatal" in name else f"{name},nothing flagged,False"
        for name in names.split()
    ]
