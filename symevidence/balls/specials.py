"""Routines for the nodes that the engine itself puts into formulas."""

from collections.abc import Callable

from flint import acb, arb, ctx, fmpq

from symevidence.balls import budget, elementary, functions
from symevidence.balls.functions.method import method
from symevidence.balls.numbers import (
    HALF,
    NAN,
    ONE,
    ZERO,
    Function,
    Number,
    ball,
    box,
    hull,
    is_infinite,
    sign,
)
from symevidence.balls.tails import Tail
from symevidence.errors import UndefinedError, UnprovedError

_EXACT_BETA_SIZE = 4000


def whole(name: str) -> Function:
    """floor or ceil. On a box between two steps it is a constant."""

    def real(x: Number) -> Number:
        return fmpq(getattr(x, name)()) if type(x) is fmpq else getattr(x, name)()

    return method(real, lambda z: NAN if z.real.contains_integer() else real(z.real), _between_steps(real))


def _between_steps(real: Function) -> Function:
    """At an end that is a whole number, a tail keeps to one side of it."""

    def on_tail(x: Tail) -> Number | None:
        if not x.range().is_finite():
            return x + arb(0, 1)
        near = fmpq((x.range().mid() + HALF).floor().unique_fmpz() or 0)
        return next((real(near + HALF * k) for k in (1, -1) if 0 < (x - near) * k < 1), None)

    return on_tail


def is_finite(x: Number) -> bool:
    """Whether it is finite at each point."""
    return bool(x.is_known if type(x) is Tail else box(x).is_finite())


def continuous(x: Number) -> Number:
    return ZERO if is_finite(x) else NAN


def first_finite(first: Callable[[], Number], second: Callable[[], Number]) -> Number:
    return value if is_finite(value := first()) else second()


def at_real(function: Function, x: Number) -> Number:
    """An integral or a search, whose own variable must not meet the box or tail of an outer one."""
    x = x.range() if type(x) is Tail else x
    return function(x) if type(x) is not acb and ball(x).is_finite() else NAN


def defined(x: Number, is_strict: Number) -> Number:
    """1, if x is positive, or unless `is_strict` zero."""
    x = x.real if type(x) is acb else x
    if x > 0 or (not is_strict and x >= 0):
        return ONE
    if type(x) is not Tail and x <= 0:
        raise UndefinedError("the formula takes a root, a logarithm or another function outside its domain")
    return NAN


def blend(odds: Number, a: Number, b: Number) -> Number:
    """Of several equal forms, one that keeps the sign which a and b share."""
    odds = odds if type(odds) is not Tail or odds.is_known else NAN  # any weights are between 0 and 1
    weight, rest = elementary.logistic(odds), elementary.logistic(-odds)
    if Tail in (type(odds), type(a), type(b)):
        mean = weight * a + rest * b
        return mean if sign(mean) else b + weight * (a - b)
    if abs(weight).mid() > 0.5:
        weight, a, b = rest, b, a
    mean = b + weight * (a - b)
    if type(mean) is not arb or not mean.is_finite():
        return mean
    return mean.intersection(hull(a, b))


def exact_beta_mass(a: Number, b: Number, lo: Number, hi: Number) -> Number | None:
    if not all(type(x) is fmpq for x in (a, b, lo, hi)) or not (a > 0 and b > 0):
        return None
    if a == b and (lo, hi) in ((ZERO, HALF), (HALF, ONE)):
        return HALF
    return functions.exact_beta_mass(a, b, lo, hi) if a + b < _EXACT_BETA_SIZE else None


def either(quick: Callable[[], Number], safe: Callable[[], Number]) -> Number:
    value = quick()
    if type(value) in (acb, Tail):
        return safe()
    value = ball(value)
    is_accurate = value.is_finite() and value.rel_accuracy_bits() >= ctx.prec - budget.spare_bits - 7
    return value if is_accurate else safe()


def finite_sum(term: Function, first: Number, last: Number) -> Number:
    if is_infinite(first) or is_infinite(last):
        raise UnprovedError("could not prove: a sum needs finite limits")
    first, last = (end.fmpq() if type(end) is arb and end.is_integer() else end for end in (first, last))
    if not all(type(end) is fmpq and end.q == 1 for end in (first, last)):
        if any(type(end) in (fmpq, arb) and not ball(end).contains_integer() for end in (first, last)):
            raise UndefinedError("the limits of a sum must be whole numbers")
        return NAN
    total = ZERO
    for k in range(int(first.p), int(last.p) + 1):
        total = total + term(fmpq(k))
        budget.check(10 + (total.height_bits() // 100 if type(total) is fmpq else 0))
    return total
