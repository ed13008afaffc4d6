"""One budget for reading, deriving and evaluating. Work is counted, so a slow machine gives the same output.

A unit is about a microsecond on an ordinary computer. A loop calls `spend` with the cost of each round. A
task that must end runs inside a `Budget`, and one that may stop early compares `spent()` with a mark. sympy
counts nothing and can stall, so calls of it run inside `deadline`, which holds the only clock.
"""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import process_time

from symevidence.errors import UnprovedError

SECOND = 1_000_000  # units
DEADLINE_SECONDS = 60  # of processor time, for a task that sympy may stall on


class OutOfWork(UnprovedError):
    """A task has used up its budget, or passed the deadline."""


class _Meter:
    __slots__ = ("binding", "is_watched", "limit", "spent")

    def __init__(self) -> None:
        self.spent: float = 0
        self.limit: float = inf
        self.binding: Budget | None = None  # of the open budgets, the one that ends first
        self.is_watched = False


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.meter = _Meter()


_thread = _PerThread()


def spend(units: float) -> None:
    """Count some work, and raise `OutOfWork` if that uses up an open budget."""
    meter = _thread.meter
    meter.spent += int(units)  # whole numbers add exactly, whatever was spent before
    if meter.spent > meter.limit and (budget := meter.binding):
        raise OutOfWork(f"could not {budget.task} within the work budget")


def spent() -> float:
    """All the work that this thread has counted. Only differences have a meaning."""
    return _thread.meter.spent


class Budget:
    """`with Budget(2 * SECOND, "prove the identity"):` bounds the work inside, within any budget outside.

    Work whose result is `cached` is left out of the count outside, which would otherwise depend on what was
    asked before.
    """

    __slots__ = ("_outer", "_start", "cached", "task", "units")

    def __init__(self, units: float, task: str, cached: bool = False) -> None:
        self.units, self.task, self.cached = units, task, cached

    def __enter__(self) -> "Budget":
        meter = _thread.meter
        self._outer, self._start = (meter.limit, meter.binding), meter.spent
        if self.cached or meter.spent + self.units < meter.limit:
            meter.limit, meter.binding = meter.spent + self.units, self
        return self

    def __exit__(self, *_: object) -> None:
        meter = _thread.meter
        meter.limit, meter.binding = self._outer
        if self.cached:
            meter.spent = self._start

    def raise_to(self, units: float) -> None:
        """Allow this open budget `units` in all, for a task that turns out to be of a larger kind."""
        meter = _thread.meter
        self.units = max(self.units, units)
        if meter.binding is self:
            meter.limit = self._start + self.units
            if not self.cached and self._outer[0] < meter.limit:
                meter.limit, meter.binding = self._outer


class _Stalled(BaseException):
    """Not an Exception, which sympy would catch in places."""


@contextmanager
def deadline(task: str, seconds: float | None = None) -> Iterator[None]:
    """Raise `OutOfWork` if the block stalls. It costs 0.1 ms, and nothing inside another deadline.

    A second thread waits, and then has the interpreter raise an exception in this one.
    """
    meter = _thread.meter
    if meter.is_watched:
        yield
        return
    allowed = DEADLINE_SECONDS if seconds is None else seconds
    end, target, done = process_time() + allowed, ctypes.c_ulong(threading.get_ident()), threading.Event()

    def watch() -> None:
        while not done.wait(max(end - process_time(), allowed / 20)):
            if process_time() > end:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(target, ctypes.py_object(_Stalled))
                return

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        try:
            meter.is_watched = True
            watcher.start()
            yield
        finally:
            meter.is_watched = False
            done.set()
            watcher.join()
    except (_Stalled, SystemError) as error:
        if isinstance(error, SystemError) and process_time() <= end:
            raise  # past the end, it is what FLINT's integrator makes of _Stalled in an integrand
        raise OutOfWork(f"could not {task} in {allowed:g} s") from None
