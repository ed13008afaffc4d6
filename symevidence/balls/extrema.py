"""The top of a positive function: its height and its place, however many modes there are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

from flint import arb, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.curve import GUARD_BITS, Curve, End, Line, Range, cut_at_roots
from symevidence.balls.numbers import (
    INF,
    NAN,
    Function,
    Number,
    ball,
    hull,
    is_infinite,
    is_zero,
    nan_at_poles,
    sign,
)
from symevidence.balls.searches import crossing
from symevidence.balls.signs import Settled, Stretch, beside, chart
from symevidence.errors import UndefinedError

Pieces = tuple[tuple[Number, ...], ...]  # the fields of each


@dataclass(frozen=True)
class Piece:
    """A function from lo to hi: its `height`, and its logarithm with two derivatives."""

    value: Function
    slope: Function
    curvature: Function
    height: Function
    lo: Number
    hi: Number

    @classmethod
    def of(cls, fields: tuple[Number, ...]) -> "Piece":
        *functions, lo, hi = fields
        return cls(*map(nan_at_poles, functions), lo, hi)  # type: ignore[call-arg]

    @cached_property
    def _reached(self) -> arb:
        """A height that the function attains."""
        span = Range(self.lo, self.hi)
        starts = [end.start for end in span.ends]
        heights = (ball(self.height(x)) for x in (*starts, span.cut(*starts)))
        return max((height.lower() for height in heights if height.is_finite()), default=arb(0))

    def trend(self, for_top: bool = False) -> list[Stretch]:
        """Where it rises and where it falls. With `for_top`, a stretch too low to hold the top may err."""

        def settle(end: End) -> Settled:
            for x in end.approach():
                for rate in end.rates(self.slope, x):
                    if inwards := rate.sign():
                        return beside(end, x, inwards * end.inward), x
                if for_top and end.is_far(x) and any(t < self._reached for t in end.tails(self.height, x)):
                    return beside(end, x, end.inward), x
            budget.note_obstacle(f"the function's behaviour towards {end} could not be bounded")
            return beside(end, x, 0), x

        def if_low(x: arb) -> Number:
            return -1 if for_top and self.height(x) < self._reached else NAN

        if is_zero(self.slope(hull(self.lo, self.hi))):
            return [Stretch(self.lo, self.hi, 0)]
        return chart(Curve(self.slope, self.curvature, if_low), self.lo, self.hi, settle)

    def over(self, a: Number, b: Number) -> arb:
        """All its heights from a to b, with its limit if either is an end."""
        box = hull(a, b)
        if box.is_finite():
            values = ball(self.value(box.mid()) + self.slope(box) * (box - box.mid()))
            if values.is_finite():
                return values.exp()
        for end, outer, inner in zip(Range(self.lo, self.hi).ends, (a, b), (b, a), strict=True):
            if outer is end.point:
                if inner is outer:
                    return self._limit(end)
                if is_infinite(inner):  # the function is flat, or nothing is known
                    return ball(self.height(box))
                *_, rate = end.rates(self.slope, ball(inner))
                if (values := self.value(inner) - rate.drift()).is_finite():
                    return values.exp()
                return list(end.tails(self.height, ball(inner)))[-1].range()
        return ball(self.height(box))

    def _limit(self, end: End) -> arb:
        """The limit at an end. Far out, values can cancel, so the nearest point that will do is taken."""
        found = NAN
        for x in end.approach():
            for rate in end.rates(self.slope, x):
                low, high = rate.bounds()
                if high < 0 or low > 0:
                    return INF if high < 0 else arb(0)
                if (drift := rate.drift()).is_finite():
                    found = (self.value(x) - drift).exp()
                    if drift.abs_upper() < arb((1, GUARD_BITS - ctx.prec)):
                        return found
            for tail in end.tails(self.height, x) if end.is_far(x) else ():
                if _is_settled(limit := ball(tail.limit())):
                    return limit
        return found


def _is_settled(limit: arb) -> bool:
    return is_infinite(limit) or is_zero(limit) or limit.rel_accuracy_bits() > ctx.prec - GUARD_BITS


def one_sided_limit(function: Function, point: Number, side: int) -> Number:
    with ctx.workprec(ctx.prec + GUARD_BITS):
        step = arb((side, -30)) * (abs(ball(point)) if sign(point) else 1)
        end = End(point, side, (point + step).mid())
        for tail in (tail for x in end.approach() for tail in end.tails(function, x)):
            if _is_settled(ball(limit := tail.limit())):
                return limit if type(limit) is fmpq else ball(limit)
    budget.note_obstacle(f"the limit of a density at {end} could not be found")
    return NAN


def _candidates(pieces: Pieces, kinks: tuple[Line, ...]) -> Iterator[tuple[Piece, Number, Number]]:
    """Stretches, most of them single points, one of which holds the top."""
    parts = ((*fields, *ends) for *fields, lo, hi in pieces for ends in cut_at_roots(kinks, lo, hi))
    for piece in (Piece.of(fields) for fields in parts if not fields[-2] >= fields[-1]):
        before = 1
        for lo, hi, direction in piece.trend(for_top=True):
            if not direction:
                yield piece, lo, hi
            elif direction < 0 < before:
                yield piece, lo, lo
            before = direction
        if before > 0:
            yield piece, piece.hi, piece.hi


def _highest(heights: list[arb]) -> arb:
    return INF if any(map(is_infinite, heights)) else reduce(arb.max, heights) if heights else NAN


def peak(pieces: Pieces, kinks: tuple[Line, ...] = ()) -> Number:
    with ctx.workprec(ctx.prec + GUARD_BITS):
        return _highest([piece.over(a, b) for piece, a, b in _candidates(pieces, kinks)])


def arg_max(pieces: Pieces, kinks: tuple[Line, ...] = ()) -> Number:
    with ctx.workprec(ctx.prec + GUARD_BITS):
        candidates = list(_candidates(pieces, kinks))
        if not candidates:  # every piece is empty
            return NAN
        if len(candidates) > 1:
            heights = [piece.over(a, b) for piece, a, b in candidates]
            poles = [a for (_, a, _), height in zip(candidates, heights, strict=True) if is_infinite(height)]
            if any(not point == poles[0] for point in poles[1:]):  # one pole may be met from both sides
                raise UndefinedError("there is no single maximiser: the function is unbounded in two places")
            candidates = [
                candidate
                for candidate, height in zip(candidates, heights, strict=True)
                if not any(height < other for other in heights)
            ]
        first, *others = (point for _, a, b in candidates for point in (a, b))
        if all(point is first or point == first for point in others):
            if is_infinite(first):
                raise UndefinedError(f"there is no maximum: the function keeps rising towards {float(first)}")
            return first
        if any(is_zero(piece.slope(hull(a, b))) and a < b for piece, a, b in candidates):
            raise UndefinedError("there is no single maximiser: the function is flat at its top")
        budget.note_obstacle("the function may be highest in more than one place")
        return reduce(hull, others, first)


def peak_average(fields: tuple[Number, ...], total: Callable[[Number], Number]) -> Number:
    """The supremum of total(d)/d on a piece, where `total` integrates the piece's function f from 0.

    The average rises just where f is above it. So it can turn down only where f falls, and then equals f.
    Over an infinite range it tends to the limit of f.
    """
    piece = Piece.of(fields)

    def excess(d: Number) -> Number:
        return total(d) / d / ball(piece.value(d)).exp() - 1

    with ctx.workprec(ctx.prec + GUARD_BITS):
        first = piece.over(piece.lo, piece.lo) if is_zero(piece.lo) else ball(total(piece.lo) / piece.lo)
        heights, bounds = [first], []
        if not is_infinite(piece.hi):
            heights.append(ball(total(piece.hi) / piece.hi))
        for lo, hi, direction in piece.trend():
            if not direction:
                bounds.append(piece.over(lo, hi))
            elif direction > 0 and is_infinite(hi):
                heights.append(piece.over(hi, hi))
            elif direction < 0 and not is_zero(lo):
                starts = sign(excess(lo))
                if not starts:
                    bounds.append(piece.over(lo, lo))
                elif starts < 0:
                    d = crossing(excess, lo, hi)
                    heights.append(ball(total(d) / d))
        reached = _highest(heights)
        return reached if is_infinite(reached) else hull(reached, _highest([reached, *bounds]))
