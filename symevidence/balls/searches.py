"""Searches that need only values at points, because the function is known to be unimodal or monotone."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from flint import arb, ctx

from symevidence.balls import budget
from symevidence.balls.curve import GUARD_BITS, End, Range
from symevidence.balls.numbers import NAN, Function, Number, ball, hull, sign
from symevidence.balls.signs import Stretch, beside, merged
from symevidence.budget import SECOND, Budget, OutOfWork
from symevidence.errors import UnprovedError

SEARCH_BITS = 26  # enough for most comparisons, however many digits the result needs
_BALL_WORK = SECOND / 3
_STEEP = 100  # times its height, that a function falls within a bracket
_MOST_BITS_TO_REACH = 128  # data are sought up to two to this power


# A ball that holds the limit of a ratio at an end, or nan. The point is far towards that end.
Limit = Callable[[End, arb], arb]


def measured(function: Function, x: arb, bits: int = 0) -> arb:
    """function(x), at little more than `bits` of precision if that tells its leading digits.

    Few precisions are used, as an integral is made anew for each.
    """
    full = ctx.prec - GUARD_BITS
    useful = SEARCH_BITS if bits < SEARCH_BITS else full - budget.spare_bits
    while useful > 2 * max(bits, SEARCH_BITS) + SEARCH_BITS:
        useful //= 2
    for precision in (min(full, budget.spare_bits + useful), full):
        with ctx.workprec(precision):
            value = ball(function(x))
        if precision == full or value.rel_accuracy_bits() > 10 + bits // 3:
            break
    return value


def refine(function: Function, span: Range, below: tuple[arb, arb], above: tuple[arb, arb]) -> arb:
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
            (x, measured(function, x, 3 * max(0, arb(x, last_step).rel_accuracy_bits()))),
        )
        below, above = (latest if latest[1] < 0 else below), (latest if latest[1] > 0 else above)
    # Close the bracket from both sides with points whose signs are proved.
    x, ends = latest[0], []
    for point, value in (below, above):
        gap = (4 * abs(latest[1] / slope).abs_upper() + abs(x) * aim) * sign(point - x)
        while abs(gap) < abs(point - x) and not gap.is_zero():
            budget.check()
            trial = (x + gap).mid()
            if sign(measured(function, trial, ctx.prec)) == sign(value):
                point = trial
                break
            gap *= 256
        ends.append(point)
    return hull(*ends)


def _no_limit(end: End, x: arb) -> arb:
    return NAN


def _is_levelling(values: list[arb]) -> bool:
    """Whether values on the way to an end seem to have a limit, which is costly to find."""
    return len(values) > 3 and 2 * abs(values[-1] - values[-2]).mid() <= abs(values[-2] - values[-3]).mid()


def _march(
    function: Function, end: End, wanted: int, start: tuple[arb, arb], limit: Limit | None = None
) -> tuple[tuple[arb, arb], ...]:
    """The last point towards the end without the `wanted` sign, and the first with it, if there is one.

    With a `limit`, the function is the logarithm of a unimodal ratio, and is not followed to any depth. Then
    no point is given if the ratio is above 1 at the end too.
    """
    values = []
    for x in end.approach():
        if sign(x - start[0]) == -end.inward:
            values.append(value := measured(function, x))
            if sign(value) == wanted:
                return start, (x, value)
            if sign(value):
                start = x, value
        if limit and _is_levelling(values) and limit(end, x) > 1:
            return ()
        if limit and end.is_deep(x):
            break
    return (start,)


def crossing(function: Function, lo: Number, hi: Number) -> Number:
    """Where a function that is first negative and then positive turns, or the end if it never does."""
    if lo == hi:
        return lo
    with ctx.workprec(ctx.prec + GUARD_BITS):
        span = Range(lo, hi)
        x = span.cut(*(end.start for end in span.ends))
        value = measured(function, x)
        if not span.is_resolved or not sign(value):
            return NAN
        end = span.ends[1 if value < 0 else 0]
        points = _march(function, end, -sign(value), (x, value))
        if len(points) == 1:
            return hull(points[0][0], end.point)
        return refine(function, span, *points[:: -sign(value)])


class Top(NamedTuple):
    """The highest point found of a unimodal ratio, and the nearest on each side that is proved lower."""

    point: Number
    left: Number | None
    right: Number | None
    is_low: bool = False  # whether the ratio is proved to be below 1 between those two
    height: arb = NAN  # the ratio at the point, if it is kept


def _is_below_one(ratio: Function, box: arb) -> bool | None:
    """None if there is no bound on the box, or it costs too much."""
    try:
        with Budget(_BALL_WORK, "bound a ratio"):
            values = ball(ratio(box))
        return bool(values < 1) if values.is_finite() else None
    except OutOfWork:
        budget.check()  # raises again, if it is the whole search that is out of work
        return None


def climb(
    ratio: Function,
    first: Number,
    outwards: list[Iterator[Number]],
    cut: Callable[..., Number],
    on_balls: bool = False,
) -> Top:
    """Search for a point at which a unimodal ratio exceeds 1. It may be run on wide balls if `on_balls`."""
    points, heights = [first], [ball(ratio(first))]
    while True:
        budget.check()
        top = max(range(len(points)), key=lambda index: heights[index].mid())
        left, right = (
            next((points[index] for index in side if heights[index] < heights[top]), None)
            for side in (range(top - 1, -1, -1), range(top + 1, len(points)))
        )
        if not heights[top] <= 1:
            return Top(points[top], left, right, height=heights[top])
        # Bounds on a ball are costly and loose until the ratio varies little over it.
        beside_top = heights[max(top - 1, 0) : top + 2]
        is_level = all(height * 1.05 > heights[top] for height in beside_top)
        if on_balls and is_level and left is not None and right is not None:
            is_low = _is_below_one(ratio, hull(left, right))
            if is_low or (is_low is None and all(height * 1.0001 > heights[top] for height in beside_top)):
                return Top(points[top], left, right, bool(is_low))
        fresh = [
            cut(*points[index : index + 2]) if 0 <= index < len(points) - 1 else next(beyond, None)
            for index, beyond in zip((top - 1, top), outwards, strict=True)
        ]
        if all(x is None for x in fresh):
            return Top(points[top], left, right)
        for index, x in ((top + 1, fresh[1]), (top, fresh[0])):
            if x is not None:
                points.insert(index, x)
                heights.insert(index, ball(ratio(x)))


def _uphill(ratio: Function, first: arb, end: End, limit: Limit) -> Top:
    """The same for a ratio that never falls on the way to an end."""
    low, heights = first, []
    for x in chain([first], end.approach()):
        heights.append(height := measured(ratio, x))
        if height > 1:
            return Top(x, None, None)
        if _is_levelling(heights) and end.is_far(x) and limit(end, x) < 1:
            return Top(first, first, first, is_low=True)
        if not height < 1 or end.is_deep(x):
            break
        low = x
    if ctx.prec - GUARD_BITS > _MOST_BITS_TO_REACH and height < 1:
        raise UnprovedError(
            "could not prove that no data give such strong evidence, but none that were tried do"
        )
    return Top(low, None, low) if end.inward > 0 else Top(low, low, None)


def _edge(gap: Function, top: arb, span: Range, inner: tuple[arb, arb], outer: tuple[arb, arb]) -> arb:
    """`refine`, for a gap that falls from about `top`.

    Secants close in slowly on a steep parabola. A positive factor, which keeps the signs, makes it a line.
    """

    def straightened(value: arb) -> arb:
        return value / (top.sqrt() + (top - value).mid().max(arb(0)).sqrt()).mid()

    if not (outer[1].is_finite() and outer[1] < -_STEEP * top):
        return refine(gap, span, outer, inner)
    below, above = ((x, straightened(value)) for x, value in (outer, inner))
    return refine(lambda x: straightened(gap(x)), span, below, above)


def unimodal_set(
    ratio: Function, lo: Number, hi: Number, guess: Number, rises: bool, falls: bool, limit: Limit = _no_limit
) -> list[Stretch]:
    """Where a ratio that rises and then falls is above 1."""

    def gap(x: arb) -> arb:
        return ball(ratio(x)).log()

    def cut(a: arb, b: arb) -> arb | None:
        return x if a < (x := span.cut(a, b)) < b else None

    with ctx.workprec(ctx.prec + GUARD_BITS):
        span = Range(lo, hi)
        first = ball(guess).mid() if lo < guess < hi else span.cut(*(end.start for end in span.ends))
        ends = Range(lo, first).ends[0], Range(first, hi).ends[1]
        if rises and falls:
            top = climb(partial(measured, ratio), first, [end.approach() for end in ends], cut, on_balls=True)
        elif rises or falls:
            top = _uphill(ratio, first, ends[rises], limit)
        else:
            top = Top(first, first, first, is_low=True)
        height = top.height.log() if top.height > 2 else measured(gap, top.point)
        if height < 0:
            a, b = lo if top.left is None else top.left, hi if top.right is None else top.right
            is_at_end = (a is lo or b is hi) and hull(a, b).is_finite()
            if top.is_low or (is_at_end and _is_below_one(ratio, hull(a, b))):
                a = b = top.point
            stretches = [Stretch(lo, a, -1), Stretch(a, b, 0), Stretch(b, hi, -1)]
            return [stretch for stretch in stretches if stretch.lo is not stretch.hi]
        if not height > 0:
            return [Stretch(lo, hi, 0)]
        sides = []
        for side, crosses in ((0, rises), (1, falls)):
            half = Range(*((lo, top.point), (top.point, hi))[side])
            end = half.ends[side]
            points = _march(gap, end, -1, (top.point, height), limit) if crosses else ()
            if len(points) == 2:
                edge = _edge(gap, height, half, *points)
            else:
                edge = points[0][0] if points else top.point
            sides.append((beside(end, edge, (1, 0, -1)[len(points)]), edge))
        return merged([*sides[0][0], Stretch(sides[0][1], sides[1][1], 1), *sides[1][0]])
