"""Spreads rows over workers, in order and with only a few in memory at a time."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from symevidence.errors import SymevidenceError, import_extra

Item = TypeVar("Item")
Result = TypeVar("Result")

# A row takes from 0.1 ms to seconds, so chunks are sized by the time that the last one took.
_CHUNK_SECONDS = 0.1
_MAX_CHUNK = 1000
_CHUNKS_A_WORKER = 3
_SECONDS_BEFORE_A_POOL = 0.3
_SECONDS_TO_CONNECT = 20


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order(
    work: Callable[[Item], Result], items: Iterable[Item], executor: Executor | None, workers: int | None
) -> Generator[tuple[Item, Result], None, None]:
    """Each item with its result.

    `workers` is the size of `executor`. Without one, that many processes are started if the work lasts.
    """
    rest = iter(items)
    if executor is not None:
        yield from _map_on(executor, workers or cores(), work, rest)
        return
    deadline = None
    for item in rest:
        if workers and workers > 1 and deadline is not None and time.monotonic() > deadline:
            pool = ProcessPoolExecutor(workers, initializer=_follow_parent)
            try:
                yield from _map_on(pool, workers, work, chain([item], rest))
            finally:
                pool.shutdown(cancel_futures=True)
            return
        yield item, work(item)
        # From the end of the first row: it pays for the derivation, which every new process would repeat.
        deadline = deadline or time.monotonic() + _SECONDS_BEFORE_A_POOL


@contextmanager
def dask_cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor on the Dask scheduler at `address`, and the number of threads that its workers have."""
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SymevidenceError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (TimeoutError, distributed.KilledWorker) as error:
            raise SymevidenceError(f"the Dask cluster at {address} did not do the work: {error}") from error


def _map_on(
    executor: Executor, workers: int, work: Callable[[Item], Result], items: Iterator[Item]
) -> Iterator[tuple[Item, Result]]:
    pending: deque[tuple[list[Item], Future[tuple[list[Result], float]]]] = deque()
    size = 1
    try:
        while True:
            while len(pending) < _CHUNKS_A_WORKER * workers and (chunk := list(islice(items, size))):
                pending.append((chunk, executor.submit(_timed, work, chunk)))
            if not pending:
                return
            chunk, future = pending.popleft()
            results, seconds = future.result()
            size = max(1, min(int(len(chunk) * _CHUNK_SECONDS / (seconds + 1e-6)), 4 * size, _MAX_CHUNK))
            yield from zip(chunk, results, strict=True)
    except (BrokenExecutor, CancelledError) as error:
        raise SymevidenceError("the workers were stopped before the table was finished") from error
    finally:
        for _, future in pending:
            future.cancel()


def _timed(work: Callable[[Item], Result], chunk: list[Item]) -> tuple[list[Result], float]:
    start = time.monotonic()
    return [work(item) for item in chunk], time.monotonic() - start


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent process, and end with it, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
