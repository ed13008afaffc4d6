"""Searches that need only values at points, because the shape of the function is known beforehand."""

from collections.abc import Callable, Iterator
from itertools import chain

from flint import arb, ctx

from symevidence.balls import budget
from symevidence.balls.curve import GUARD_BITS, End, Range
from symevidence.balls.numbers import NAN, Function, Number, ball, hull, sign
from symevidence.balls.signs import Stretch, beside, merged

SEARCH_BITS = 26  # enough for most comparisons, however many digits the result needs


def _measured(function: Function, x: arb, bits: int = 0) -> arb:
    """function(x), at little more than `bits` of precision if that tells its leading digits."""
    full = ctx.prec - GUARD_BITS
    for precision in (min(full, budget.spare_bits + SEARCH_BITS + bits), full):
        with ctx.workprec(precision):
            value = ball(function(x))
        if precision == full or value.rel_accuracy_bits() > 10 + bits // 3:
            break
    return value


def _refine(function: Function, span: Range, below: tuple[arb, arb], above: tuple[arb, arb]) -> arb:
    """The one change of sign between two points, given with their negative and positive values."""
    previous, latest = below, above
    aim = arb((1, GUARD_BITS + budget.spare_bits // 2 - ctx.prec))
    last_step = step_before = abs(above[0] - below[0]) * 4
    for _ in range(4 * ctx.prec):
        budget.check()
        a, b = sorted((below[0], above[0]))
        slope = ((latest[1].mid() - previous[1].mid()) / (latest[0] - previous[0])).mid()
        x = (latest[0] - latest[1].mid() / slope).mid()
        step = abs(x - latest[0])
        if not sign(latest[1]) or step < abs(x) * aim:
            break
        if not (a < x < b and step * 2 < step_before):
            x = span.cut(a, b)
            if not a < x < b:
                return a.union(b)
        step_before, last_step = last_step, abs(x - latest[0])
        previous, latest = (
            latest,
            (x, _measured(function, x, 3 * max(0, arb(x, last_step).rel_accuracy_bits()))),
        )
        below, above = (latest if latest[1] < 0 else below), (latest if latest[1] > 0 else above)
    # Close the bracket from both sides with points whose signs are proved.
    x, ends = latest[0], []
    for point, value in (below, above):
        gap = (4 * abs(latest[1] / slope).abs_upper() + abs(x) * aim) * sign(point - x)
        while abs(gap) < abs(point - x) and not gap.is_zero():
            budget.check()
            trial = (x + gap).mid()
            if sign(_measured(function, trial, ctx.prec)) == sign(value):
                point = trial
                break
            gap *= 256
        ends.append(point)
    return hull(*ends)


def _march(
    function: Function, end: End, wanted: int, start: tuple[arb, arb], to_any_depth: bool = True
) -> tuple[tuple[arb, arb], ...]:
    """The last point towards the end without the `wanted` sign, and the first with it, if there is one."""
    for x in end.approach():
        if sign(x - start[0]) == -end.inward:
            value = _measured(function, x)
            if sign(value) == wanted:
                return start, (x, value)
            if sign(value):
                start = x, value
        if not to_any_depth and end.is_deep(x):
            break
    return (start,)


def crossing(function: Function, lo: Number, hi: Number) -> Number:
    """Where a function that is first negative and then positive turns, or the end if it never does."""
    if lo == hi:
        return lo
    with ctx.workprec(ctx.prec + GUARD_BITS):
        span = Range(lo, hi)
        x = span.cut(*(end.start for end in span.ends))
        value = _measured(function, x)
        if not span.is_resolved or not sign(value):
            return NAN
        end = span.ends[1 if value < 0 else 0]
        points = _march(function, end, -sign(value), (x, value))
        if len(points) == 1:
            return hull(points[0][0], end.point)
        return _refine(function, span, *points[:: -sign(value)])


def climb(
    ratio: Function, first: Number, outwards: list[Iterator[Number]], cut: Callable[..., Number]
) -> Number:
    """A point at which a unimodal ratio exceeds 1, or else the highest point found."""
    points, heights = [first], [ball(ratio(first))]
    while True:
        budget.check()
        top = max(range(len(points)), key=lambda index: heights[index].mid())
        if not heights[top] <= 1:
            return points[top]
        fresh = [
            cut(*points[index : index + 2]) if 0 <= index < len(points) - 1 else next(beyond, None)
            for index, beyond in zip((top - 1, top), outwards, strict=True)
        ]
        if all(x is None for x in fresh):
            return points[top]
        for index, x in ((top + 1, fresh[1]), (top, fresh[0])):
            if x is not None:
                points.insert(index, x)
                heights.insert(index, ball(ratio(x)))


def unimodal_set(
    ratio: Function, lo: Number, hi: Number, guess: Number, rises: bool, falls: bool
) -> list[Stretch]:
    """Where a ratio that rises and then falls is above 1, which it is somewhere."""

    def gap(x: arb) -> arb:
        return ball(ratio(x)).log()

    with ctx.workprec(ctx.prec + GUARD_BITS):
        span = Range(lo, hi)
        first = ball(guess).mid() if lo < guess < hi else span.cut(*(end.start for end in span.ends))
        halves = Range(lo, first), Range(first, hi)
        outwards = [halves[0].ends[0].approach(), halves[1].ends[1].approach()]
        if rises and falls:
            top = climb(ratio, first, outwards, lambda a, b: x if a < (x := span.cut(a, b)) < b else None)
        else:
            top = next((x for x in chain([first], outwards[rises]) if ratio(x) > 1), first)
        height = gap(top)
        if not height > 0:
            return [Stretch(lo, hi, 0)]
        sides = []
        for side, crosses in ((0, rises), (1, falls)):
            half = Range(*((lo, top), (top, hi))[side])
            end = half.ends[side]
            points = _march(gap, end, -1, (top, height), to_any_depth=False) if crosses else ()
            edge = _refine(gap, half, *points[::-1]) if len(points) == 2 else points[0][0] if points else top
            sides.append((beside(end, edge, (1, 0, -1)[len(points)]), edge))
        return merged([*sides[0][0], Stretch(sides[0][1], sides[1][1], 1), *sides[1][0]])
