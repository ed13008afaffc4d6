"""What one evaluation may spend, and what ball arithmetic costs."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from flint import ctx

from symevidence.budget import SECOND, Budget, spend
from symevidence.limits import MAX_WORK_SECONDS, WORK_SECONDS

DOUBLE_INTEGRAL_FACTOR = 4  # a double integral gets this many times the usual budget
_OPERATION = 0.15  # units

# The evaluator's lock guards these.
_open: Budget | None = None
_usual = 0.0
obstacle = ""  # what last stopped a method, for the message if the value is refused
# How much of the working precision is there for rounding errors. A truncation need not be that accurate.
spare_bits = 0
precision = 0  # of the present attempt; a search works below it at first
scratch: dict[object, Any] = {}  # what methods keep while one value is found


def for_value(digits: int, spare: int = 0) -> Budget:
    """The budget for one value of `digits` digits."""
    global _open, _usual, obstacle, spare_bits
    seconds = WORK_SECONDS if digits <= 100 else min(MAX_WORK_SECONDS, WORK_SECONDS * (digits / 100) ** 1.5)
    _usual, obstacle, spare_bits = seconds * SECOND, "", spare
    scratch.clear()
    _open = Budget(_usual, "prove the digits")
    return _open


@contextmanager
def aside(units: float) -> Iterator[None]:
    """The budget for a small value whose result is cached, and which may be asked for amid another."""
    global _open, obstacle, spare_bits, precision, scratch
    saved = _open, obstacle, spare_bits, precision, scratch
    _open, obstacle, spare_bits, precision, scratch = None, "", 0, ctx.prec, {}
    try:
        with Budget(units, "settle a constant", cached=True):
            yield
    finally:
        _open, obstacle, spare_bits, precision, scratch = saved


def allow_double_integral() -> None:
    if _open is not None:
        _open.raise_to(DOUBLE_INTEGRAL_FACTOR * _usual)


def note_obstacle(cause: str) -> None:
    global obstacle
    obstacle = cause


def check(operations: float = 100) -> None:
    """Count this many operations on real balls. They cost more at high precision."""
    spend(operations * _OPERATION * (1 + (ctx.prec / 600) ** 1.6))


def check_once(key: Hashable, operations: float) -> None:
    """Count cached work once for each value, so that the count does not depend on what was asked before."""
    if key not in scratch:
        scratch[key] = None
        check(operations)
