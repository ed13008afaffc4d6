"""A double integral as a user may write it: with limits in either order, and an integrand of any domain."""

from collections.abc import Callable
from typing import Any

from sympy import Dummy, Expr, Integral, S, factor

from symevidence.balls.cubature import integrals
from symevidence.balls.lowering.double_integrals import Limits, is_ordered, kernel
from symevidence.balls.lowering.table import Call, Fn
from symevidence.balls.numbers import NAN, ZERO, Number
from symevidence.special.variables import depends, with_value

_Way = tuple[int, tuple[tuple[Number, Number], ...], Callable[[], tuple[Any, ...]]]


def double_integral(body: Expr, inner: Limits, outer: Limits) -> Call | Expr:
    """A variable that knows its own range is a derivation's, which has proved the order and the domain."""
    if hasattr(inner[0], "lo") or hasattr(outer[0], "lo"):
        return Call(integrals.double_integral, kernel(body, inner, outer))
    y, lo, hi = inner
    if lo == hi or outer[1] == outer[2]:
        return S.Zero
    is_moving = depends(lo, outer[0]) or depends(hi, outer[0])
    ways = [
        (sign * other_sign, first, second)
        for sign, second in _orders(outer)
        for other_sign, first in _orders(inner, second)
    ]
    if is_moving and len(ways) > len(_orders(outer)):
        # The inner limits may cross, so their difference becomes a factor, of either sign.
        share = Dummy(y.name, positive=True)
        return Integral(factor(hi - lo) * with_value(body, y, lo + (hi - lo) * share), (share, 0, 1), outer)
    compiled = (
        (sign, (second[1:], first[1:])[: 2 - is_moving], Fn((), kernel(body, first, second, is_stated=True)))
        for sign, first, second in ways
    )
    return Call(_in_order, tuple(compiled))


def _orders(limits: Limits, outer: Limits | None = None) -> list[tuple[int, Limits]]:
    """The ways in which the limits may have to stand to run upwards, each with the sign that it brings."""
    both = [(1, limits), (-1, (limits[0], limits[2], limits[1]))]
    return [way for way in both if is_ordered(way[1], outer)][:1] or both


def _in_order(ways: tuple[_Way, ...]) -> Number:
    for sign, ranges, fields in ways:
        if all(lo < hi for lo, hi in ranges):
            return sign * integrals.double_integral(fields())
    return ZERO if any(lo is hi or lo == hi for lo, hi in ways[0][1]) else NAN
