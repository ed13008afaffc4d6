"""The evaluator's numbers: an fmpq while a value is known exactly, and an arb ball after that."""

from collections.abc import Callable
from typing import Any, TypeAlias

from flint import acb, arb, fmpq

Rational: TypeAlias = int | fmpq
Plain: TypeAlias = fmpq | arb  # what a compiled formula passes to a routine, and gets back
Real: TypeAlias = int | Plain
# A `Real`, or a box, tail, exact product or Taylor model. One function runs on them all by their operators,
# which no union can say. Write a narrower type wherever those cannot come.
Number: TypeAlias = Any
Function: TypeAlias = Callable[[Number], Number]

ZERO, ONE = fmpq(0), fmpq(1)
INF, NAN = arb.pos_inf(), arb.nan()
HALF = fmpq(1, 2)
UNIT = arb(0.5, 0.5)


def ball(x: Number) -> arb:
    return x if type(x) is arb else x.as_ball() if hasattr(x, "as_ball") else arb(x)


def box(x: Number) -> acb:
    return x if type(x) is acb else acb(ball(x))


def sign(x: Number) -> int:
    """1 or -1 where that is proved, and otherwise 0."""
    return 1 if x > 0 else -1 if x < 0 else 0


def is_zero(x: Number) -> bool:
    """Whether x is exactly zero."""
    return (
        not x if type(x) is fmpq or type(x) is int else type(x) is arb and x.is_zero()
    )  # fmpq.is_zero is always False


def is_infinite(x: Number) -> bool:
    """Whether x is plus or minus infinity, as opposed to a ball of infinite radius."""
    return type(x) is arb and not x.is_finite() and sign(x) != 0


def hull(x: Number, y: Number) -> arb:
    return ball(x).union(ball(y))


def around_zero(size: arb) -> arb:
    """A ball that holds every number no larger in size."""
    return arb(0, size.abs_upper())


def nan_at_poles(function: Function) -> Function:
    """A search may try a function where it divides by an exact zero, as in the slope of log max(0, x)."""

    def call(x: Number) -> Number:
        try:
            return function(x)
        except ZeroDivisionError:
            return NAN

    return call
