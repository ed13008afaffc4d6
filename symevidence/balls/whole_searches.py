"""Searches over whole numbers, where a tie must be settled exactly."""

from collections.abc import Iterator
from itertools import count

from flint import ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.exact import inexact
from symevidence.balls.numbers import NAN, Function, Number, ball, hull, is_infinite, sign
from symevidence.balls.searches import SEARCH_BITS, climb
from symevidence.balls.signs import Stretch


class _Undecided(Exception):
    """This precision cannot tell a ratio from 1."""


def _at_most(function: Function, x: fmpq, bound: Number, strictly: bool = False) -> bool:
    """Whether function(x) is at most the bound: roughly first, and exactly only where that cannot tell."""
    budget.check()
    with ctx.workprec(min(ctx.prec, budget.spare_bits + SEARCH_BITS + x.height_bits())):
        rough = sign(inexact(function(x)) - bound)
    if rough:
        return rough < 0
    value = function(x)
    if value == bound:
        return not strictly
    if value < bound or value > bound:
        return bool(value < bound)
    raise _Undecided


def unimodal_set(
    ratio: Function,
    lo: Number,
    hi: Number,
    guess: Number,
    rises: bool,
    falls: bool,
    closed: bool,
    anchors: tuple[Number, ...],
) -> list[Stretch]:
    """The whole numbers from lo to hi at which a ratio that rises and then falls is above 1 (or is 1)."""

    def holds(k: fmpq) -> bool:
        if any(k == anchor for anchor in anchors):
            return closed
        return lo <= k <= hi and not _at_most(ratio, k, 1, strictly=closed)

    def outwards(start: fmpq, direction: int) -> Iterator[fmpq]:
        end = hi if direction > 0 else lo
        for doubling in count():
            k = start + direction * 2**doubling
            if not lo < k < hi:
                yield from [end] * (end != start)
                return
            yield k

    def midway(a: fmpq, b: fmpq) -> fmpq | None:
        return fmpq(((a + b) / 2).floor()) if abs(b - a) > 1 else None

    def last(inner: fmpq, direction: int) -> fmpq:
        for outer in outwards(inner, direction):
            if not holds(outer):
                while (k := midway(inner, outer)) is not None:
                    inner, outer = (k, outer) if holds(k) else (inner, k)
                break
            inner = outer
        return inner

    unknown = [Stretch(lo, hi, 0)]
    lo, hi = (end if is_infinite(end) else ball(end).unique_fmpz() for end in (lo, hi))
    if lo is None or hi is None or not ball(guess).is_finite():
        return unknown
    lo, hi = (end if is_infinite(end) else fmpq(end) for end in (lo, hi))
    first = min(max(ball(guess).mid().floor().fmpq(), lo), hi)
    top = climb(ratio, first, [outwards(first, -1), outwards(first, 1)], midway)
    try:
        inner = next((k for k in (top, top - 1, top + 1) if holds(k)), None)
        if inner is None:
            # The top is within one step of here, and so too low, if the ratio is lower two steps away.
            if all(ratio(k) < ratio(top) for k in (top - 2, top + 2) if lo <= k <= hi):
                return [Stretch(lo, hi, -1)]
            # Or two tops are tied, or a neighbour exceeds 1 by less than this precision shows.
            return unknown
        a, b = last(inner, -1) if rises else lo, last(inner, 1) if falls else hi
    except _Undecided:
        return unknown
    stretches = [Stretch(lo, a - 1, -1), Stretch(a, b, 1), Stretch(b + 1, hi, -1)]
    return stretches[a == lo : 3 - (b == hi)]


def smallest(functions: tuple[Function, ...], start: fmpq, bound: Number, on_balls: bool) -> Number:
    """The first whole number from `start` at which every function is at most the bound.

    They need not be monotone, so each number is ruled out: many at once, if they can be run `on_balls`.
    """
    n, stride = start, 1
    try:
        while True:
            budget.check()
            if stride > 1 and any(function(hull(n, n + stride - 1)) > bound for function in functions):
                n, stride = n + stride, 2 * stride
            elif stride > 1:
                stride //= 2
            elif all(_at_most(function, n, bound) for function in functions):
                return n
            else:
                n, stride = n + 1, 2 if on_balls else 1
    except _Undecided:
        return NAN
