"""The top of a positive function: its height and its place, however many modes there are."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

from flint import arb, ctx

from symevidence.balls.curve import GUARD_BITS, Curve, End, Range
from symevidence.balls.numbers import INF, NAN, Function, Number, ball, hull, is_infinite, is_zero, sign
from symevidence.balls.searches import crossing
from symevidence.balls.signs import Settled, Stretch, beside, chart
from symevidence.errors import UndefinedError


class Piece(NamedTuple):
    """The logarithm of the function with its first two derivatives, from lo to hi."""

    value: Function
    slope: Function
    curvature: Function
    lo: Number
    hi: Number

    def trend(self) -> list[Stretch]:
        """Where it rises and where it falls."""

        def settle(end: End) -> Settled:
            for x in end.approach():
                if inwards := end.rate(self.slope, x).sign():
                    break
            return beside(end, x, inwards * end.inward), x

        if is_zero(self.slope(hull(self.lo, self.hi))):
            return [Stretch(self.lo, self.hi, 0)]
        return chart(Curve(self.slope, self.curvature), self.lo, self.hi, settle)

    def over(self, a: Number, b: Number) -> arb:
        """All its values from a to b, with its limit if either is an end."""
        box = hull(a, b)
        if box.is_finite():
            values = self.value(box.mid()) + self.slope(box) * (box - box.mid())
            if ball(values).is_finite():
                return ball(values)
        for end, outer, inner in zip(Range(self.lo, self.hi).ends, (a, b), (b, a), strict=True):
            if outer is end.point:
                x = list(end.approach())[-1] if inner is outer else inner
                rate = end.rate(self.slope, x)
                return INF if inner is outer and rate.bounds()[1] < 0 else self.value(x) - rate.drift()
        return NAN


def _candidates(pieces: tuple[tuple[Number, ...], ...]) -> Iterator[tuple[Piece, Number, Number]]:
    """Stretches, most of them single points, one of which holds the top."""
    for piece in (Piece(*fields) for fields in pieces if not fields[3] >= fields[4]):
        before = 1
        for lo, hi, direction in piece.trend():
            if not direction:
                yield piece, lo, hi
            elif direction < 0 < before:
                yield piece, lo, lo
            before = direction
        if before > 0:
            yield piece, piece.hi, piece.hi


def peak(pieces: tuple[tuple[Number, ...], ...]) -> Number:
    with ctx.workprec(ctx.prec + GUARD_BITS):
        return reduce(arb.max, (piece.over(a, b) for piece, a, b in _candidates(pieces))).exp()


def arg_max(pieces: tuple[tuple[Number, ...], ...]) -> Number:
    with ctx.workprec(ctx.prec + GUARD_BITS):
        candidates = list(_candidates(pieces))
        if len(candidates) > 1:
            heights = [piece.over(a, b) for piece, a, b in candidates]
            if sum(map(is_infinite, heights)) > 1:
                raise UndefinedError("there is no single maximiser: the function is unbounded in two places")
            candidates = [
                candidate
                for candidate, height in zip(candidates, heights, strict=True)
                if not any(height < other for other in heights)
            ]
        first, *others = (point for _, a, b in candidates for point in (a, b))
        if all(point is first or point == first for point in others):
            return first
        if any(is_zero(piece.slope(hull(a, b))) and a < b for piece, a, b in candidates):
            raise UndefinedError("there is no single maximiser: the function is flat at its top")
        return reduce(hull, others, first)


def peak_average(fields: tuple[Number, ...], total: Callable[[Number], Number]) -> Number:
    """The supremum of total(d)/d, where `total` integrates the piece's function f from 0.

    The average rises just where f is above it. So it can turn down only where f falls, and then equals f.
    """
    piece = Piece(*fields)

    def excess(d: Number) -> Number:
        return total(d) / d / ball(piece.value(d)).exp() - 1

    with ctx.workprec(ctx.prec + GUARD_BITS):
        heights, bounds = [piece.over(piece.lo, piece.lo).exp()], []
        if not is_infinite(piece.hi):
            heights.append(ball(total(piece.hi) / piece.hi))
        for lo, hi, direction in piece.trend():
            if not direction:
                bounds.append(piece.over(lo, hi).exp())
            elif direction < 0 and not is_zero(lo):
                starts = sign(excess(lo))
                if not starts:
                    bounds.append(piece.over(lo, lo).exp())
                elif starts < 0:
                    d = crossing(excess, lo, hi)
                    heights.append(ball(total(d) / d))
        reached = reduce(arb.max, heights)
        return hull(reached, reduce(arb.max, bounds, reached))
