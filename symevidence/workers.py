"""Maps a function over items on cores or a cluster, in order and with only a few in memory at a time."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor, wait
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from symevidence.errors import SymevidenceError, import_extra
from symevidence.files import ENDING_SIGNALS

Item = TypeVar("Item")
Result = TypeVar("Result")

# An item takes from 0.1 ms to seconds, so chunks are sized by the time that the last one took.
_CHUNK_SECONDS = 0.1
_MAX_CHUNK = 1000
_CHUNKS_A_WORKER = 3
_SECONDS_BEFORE_A_POOL = 0.3
_SECONDS_TO_CONNECT = 20
_MAX_WINDOWS_WORKERS = 61  # ProcessPoolExecutor refuses more


class _WorkersStoppedError(SymevidenceError):
    pass


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    executor: Executor | None,
    workers: int | None,
    if_fatal: Callable[[Item], Result] | None = None,
) -> Generator[tuple[Item, Result], None, None]:
    """Each item with its result. `work`, the items and the results must pickle.

    `workers` is the size of `executor`. Without one, that many processes are started if the work lasts.
    With `if_fatal` they are started at once, and it gives the result of an item that ends its process.
    """
    rest = iter(items)
    if executor is not None:
        on_executor = partial(_map_on, executor, workers or cores(), work)
        # Of the executors that a caller may pass, only Dask's goes on when a worker dies.
        killed = getattr(sys.modules.get("distributed"), "KilledWorker", None)
        yield from (
            _surviving(killed, on_executor, rest, if_fatal) if if_fatal and killed else on_executor(rest)
        )
        return
    if if_fatal and workers:
        listed = list(rest)
        on_pool = partial(_map_on_new_pool, min(workers, len(listed)), work)
        yield from _surviving(_WorkersStoppedError, on_pool, listed, if_fatal)
        return
    deadline = None
    for item in rest:
        if workers and workers > 1 and deadline is not None and time.monotonic() > deadline:
            yield from _map_on_new_pool(workers, work, chain([item], rest))
            return
        yield item, work(item)
        # From the end of the first item: it pays for the derivation, which every new process would repeat.
        deadline = deadline or time.monotonic() + _SECONDS_BEFORE_A_POOL


def _map_on_new_pool(
    workers: int, work: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[tuple[Item, Result], None, None]:
    size = min(workers, _MAX_WINDOWS_WORKERS) if sys.platform == "win32" else workers
    # A fork copies the locks that other threads hold, and nothing in the copy would release them.
    context = multiprocessing.get_context("spawn" if threading.active_count() > 1 else None)
    pool = ProcessPoolExecutor(size, context, _follow_parent)
    try:
        yield from _map_on(pool, size, work, iter(items))
    finally:
        pool.shutdown(cancel_futures=True)


def _surviving(
    death: type[Exception],
    mapped: Callable[[Iterator[Item]], Generator[tuple[Item, Result], None, None]],
    items: Iterable[Item],
    if_fatal: Callable[[Item], Result],
) -> Iterator[tuple[Item, Result]]:
    """`mapped`, going on if a worker dies. That fails other items too, so the first is retried alone."""
    waiting, is_alone = deque(items), False
    while waiting:
        tried = [waiting[0]] if is_alone else list(waiting)
        try:
            with closing(mapped(iter(tried))) as done:
                for pair in done:
                    waiting.popleft()
                    yield pair
        except death:
            if is_alone:
                yield waiting.popleft(), if_fatal(tried[0])
        is_alone = not is_alone


@contextmanager
def dask_cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor on the Dask scheduler at `address`, and the number of threads that its workers have."""
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SymevidenceError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        cluster = _Cluster(client, address)
        cluster.require_workers()
        cluster.require_same_release()
        try:
            yield cluster, sum(client.nthreads().values())
        except (distributed.KilledWorker, ModuleNotFoundError) as error:  # a worker that came later
            raise SymevidenceError(f"the Dask cluster at {address} did not do the work: {error}") from error


class _Cluster(Executor):
    """Dask's executor, with the checks that it lacks."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address, self._executor = client, address, client.get_executor(pure=False)

    def submit(self, fn: Callable[..., Result], /, *args: object, **kwargs: object) -> Future[Result]:
        return self._executor.submit(fn, *args, **kwargs)

    def require_workers(self) -> None:
        """Dask itself waits without end for a worker to join."""
        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
        except TimeoutError as error:
            raise SymevidenceError(
                f"the Dask cluster at {self._address} has had no worker for {_SECONDS_TO_CONNECT} s"
            ) from error
        except Exception as error:  # Dask has no one class for a lost connection
            raise SymevidenceError(f"lost the Dask scheduler at {self._address}: {error}") from error

    def require_same_release(self) -> None:
        """The scheduler unpickles the work, so it needs the package as the workers do."""
        needed = f"the Dask scheduler at {self._address} and its workers all need symevidence {_release()}"
        try:
            found = {self._client.run_on_scheduler(_release), *self._client.run(_release).values()}
        except Exception as error:  # whatever unpickling raised there
            raise SymevidenceError(f"{needed}: {error}") from error
        if others := found - {_release()}:
            raise SymevidenceError(f"{needed}, not {', '.join(sorted(others))}")


def _release() -> str:
    from importlib.metadata import version

    return version("symevidence")


def _map_on(
    executor: Executor, workers: int, work: Callable[[Item], Result], items: Iterator[Item]
) -> Generator[tuple[Item, Result], None, None]:
    pending: deque[tuple[list[Item], Future[tuple[list[Result], float]]]] = deque()
    size = 1
    try:
        while True:
            while len(pending) < _CHUNKS_A_WORKER * workers and (chunk := list(islice(items, size))):
                pending.append((chunk, executor.submit(_timed_chunk, work, chunk)))
            if not pending:
                return
            chunk, future = pending.popleft()
            while isinstance(executor, _Cluster) and not (future.done() or wait([future], timeout=1).done):
                executor.require_workers()
            results, seconds = future.result()
            size = max(1, min(int(len(chunk) * _CHUNK_SECONDS / (seconds + 1e-6)), 4 * size, _MAX_CHUNK))
            yield from zip(chunk, results, strict=True)
    except (BrokenExecutor, CancelledError) as error:
        raise _WorkersStoppedError(
            "the workers stopped before the work was done. They may have run out of memory; "
            'or a script started them outside `if __name__ == "__main__":`'
        ) from error
    finally:
        for _, future in pending:
            future.cancel()


def _timed_chunk(work: Callable[[Item], Result], chunk: list[Item]) -> tuple[list[Result], float]:
    start = time.monotonic()
    return [work(item) for item in chunk], time.monotonic() - start


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent process, and end with it, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in ENDING_SIGNALS:
        if callable(signal.getsignal(number)):  # a handler of the parent's
            signal.signal(number, signal.SIG_DFL)

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
