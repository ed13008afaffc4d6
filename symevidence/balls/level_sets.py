"""Level sets as regions, their probabilities, and single roots."""

from collections.abc import Callable
from math import inf, log

from flint import arb, ctx

from symevidence.balls import budget
from symevidence.balls.curve import GUARD_BITS, Curve, tail_mass
from symevidence.balls.exact import plain
from symevidence.balls.numbers import NAN, UNIT, ZERO, Function, Number, ball, is_zero, nan_at_poles
from symevidence.balls.signs import DeepRoot, Stretch, level_chart, merged
from symevidence.errors import UndefinedError

_ROUGH_BITS = 8
_LOST_BITS = 7  # of those that keep a ball from holding two roundings


def level_set(
    gap: Function, slope: Function, excess: Function, lo: Number, hi: Number, anchors: tuple[Number, ...]
) -> list[Stretch]:
    """The signs of `gap`, the logarithm of a function over its level. `excess` has the same signs."""
    if lo == hi:
        return []
    with ctx.workprec(ctx.prec + GUARD_BITS):
        return level_chart(Curve(gap, nan_at_poles(slope), excess), lo, hi, *anchors)


def _place(boundary: Number) -> Number:
    return boundary.as_ball() if type(boundary) is DeepRoot else plain(boundary)


def span(lo: Number, hi: Number) -> list[Stretch]:
    return [Stretch(lo, hi, 1)]


def parts(*sets: list[Stretch]) -> list[tuple[Number, Number]]:
    """The intervals of a union of sets. A set with a stretch of unknown sign gives nan."""
    intervals: list[tuple[Number, Number]] = []
    for lo, hi, known in (stretch for stretches in sets for stretch in stretches):
        if not known:
            return [(NAN, NAN)]
        if known > 0:
            touches = bool(intervals) and (intervals[-1][1] is lo or intervals[-1][1] == lo)
            intervals.append((intervals.pop()[0] if touches else _place(lo), _place(hi)))
    return intervals


def _tails_by_difference(
    stretches: list[Stretch], mass: Callable[[Number, Number], Number], density: Function, whole: Number
) -> arb | None:
    """The mass on both sides of an interval, as the whole less the interval's, if few bits cancel."""
    if [stretch.sign for stretch in stretches] != [-1, 1, -1] or DeepRoot in map(type, stretches[1]):
        return None
    (a, b, _), bits, whole = stretches[1], ctx.prec - budget.spare_bits, ball(whole)
    # About the share of the tails, for a normal density. A rational end is the quicker.
    with ctx.workprec(budget.spare_bits + _ROUGH_BITS):
        height = density(b if type(a) is arb else a)
    share = ball(height * (b - a) / whole) / 8
    lost = max(0, -float(share.log())) / log(2) if share > 0 else inf
    if lost > min(budget.spare_bits - 3, whole.rel_accuracy_bits() - bits + _LOST_BITS - 1):
        return None
    with ctx.workprec(ctx.prec + int(lost)):
        rest = whole - mass(a, b)
    return rest if rest.rel_accuracy_bits() >= bits - _LOST_BITS else None


def set_mass(
    stretches: list[Stretch],
    inside: bool,
    mass: Callable[[Number, Number], Number],
    density: Function | None = None,
    log_slope: Function | None = None,
    whole: Number | None = None,
) -> Number:
    """The sum of `mass` over the positive stretches, or over the negative ones."""
    if whole is not None and all(stretch.sign == (1 if inside else -1) for stretch in stretches):
        return whole if stretches else ZERO
    if whole is not None and density and (rest := _tails_by_difference(stretches, mass, density, whole)):
        return rest

    def beyond(root: Number) -> Number:
        """The integral from its end to a deep root, which `mass` takes to be at that end."""
        if type(root) is not DeepRoot:
            return ZERO
        assert density is not None and log_slope is not None
        with ctx.workprec(ctx.prec + GUARD_BITS):
            *_, rate = root.end.rates(log_slope, root.x)
            return root.end.inward * tail_mass(root.end, root.x, rate, density(root.x), root.log_share)

    total = ZERO
    for lo, hi, known in stretches:
        if known != (-1 if inside else 1):
            a, b = (point.end.point if type(point) is DeepRoot else point for point in (lo, hi))
            is_empty = a is b and (type(lo) is DeepRoot or type(hi) is DeepRoot)
            part = (ZERO if is_empty else mass(a, b)) + beyond(hi) - beyond(lo)
            total = total + (part if known else UNIT * part)
    return total


def root(value: Function, slope: Function, lo: Number, hi: Number) -> Number:
    """The only zero between lo and hi."""
    if not lo < hi:
        if lo >= hi:
            raise UndefinedError("the range of a root must run from a lower to a higher number")
        return NAN
    anchors = tuple(end for end in (lo, hi) if ball(end).is_finite() and is_zero(value(ball(end))))
    stretches = merged(level_set(value, slope, value, lo, hi, anchors[:1]))
    if not all(stretch.sign for stretch in stretches):
        return NAN
    if len(stretches) != 2:
        raise UndefinedError(
            f"the equation has {len(stretches) - 1} roots between its ends, and it needs just 1"
        )
    return _place(stretches[0].hi)
