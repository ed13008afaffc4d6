"""Parallelograms, strips and cones of the plane, and bounds of a surface on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, log, prod
from typing import NamedTuple

from flint import arb

from symevidence.balls.cubature.enclosures import TooWide, expanded
from symevidence.balls.cubature.expansions import Expansion, linear_ceiling
from symevidence.balls.cubature.intervals import LINE, SHARE, Interval
from symevidence.balls.cubature.surface import Surface
from symevidence.balls.cubature.taylor import Taylor
from symevidence.balls.numbers import Number, is_infinite

Pair = tuple[float, float]
Span = tuple[arb, arb]

_MODEL_GROUPS = 64
GROUPS = 16  # into which a sample is parted for a bound on a wide patch


class Frame(NamedTuple):
    """Coordinates s and t for the point origin + s first + t second."""

    origin: Pair
    first: Pair
    second: Pair

    def __call__(self, s: Number, t: Number) -> list[Number]:
        return [s * arb(a) + t * arb(b) + arb(c) for c, a, b in zip(*self, strict=True)]

    @property
    def area(self) -> arb:
        return abs(arb(self.first[0]) * self.second[1] - arb(self.first[1]) * self.second[0])


@dataclass(frozen=True, eq=False)
class Patch:
    """The points of a frame with s and t in two spans. A span may end at infinity."""

    surface: Surface
    frame: Frame
    spans: tuple[Span, ...]
    groups: int

    @cached_property
    def sides(self) -> tuple[bool, bool]:
        """Whether each span is unbounded."""
        return is_infinite(self.spans[0][1]), is_infinite(self.spans[1][1])

    @cached_property
    def steps(self) -> list[arb]:
        """The length of each span, or 1 if it is unbounded."""
        return [arb(1) if is_infinite(hi) else hi - lo for lo, hi in self.spans]

    @property
    def lengths(self) -> list[float]:
        """Roughly those of the sides, in u and v."""
        return [
            max(map(abs, edge)) * float(step) for edge, step in zip(self.frame[1:], self.steps, strict=True)
        ]

    @property
    def longer_axis(self) -> int:
        """In the frame's own coordinates."""
        return int(self.steps[1] > self.steps[0])

    @cached_property
    def _integrated(self) -> tuple[int, ...]:
        """The axes that are integrated over. At a fixed u it is one that moves v, while the other moves u."""
        if self.surface.dimensions != 1:
            return (0, 1)[: self.surface.dimensions]
        return (1,) if self.frame.first[0] and self.frame.second[1] else (0,)

    @cached_property
    def extent(self) -> arb:
        """The area; or for a marginal, a bound of the length in v at any u; or for a supremum, 1."""
        if not self._integrated:
            return arb(1)
        if len(self._integrated) == 2:
            return self.frame.area * self.steps[0] * self.steps[1]
        (axis,) = self._integrated
        return self.frame.area * self.steps[axis] / abs(self.frame[2 - axis][0])

    def with_span(self, axis: int, lo: arb, hi: arb) -> "Patch":
        spans = tuple((lo, hi) if index == axis else span for index, span in enumerate(self.spans))
        return Patch(self.surface, self.frame, spans, self.groups)

    def regrouped(self) -> "Patch":
        return replace(self, groups=2 * self.groups)

    def halves(self, axis: int, cut: arb) -> list["Patch"]:
        lo, hi = self.spans[axis]
        return [self.with_span(axis, lo, cut), self.with_span(axis, cut, hi)]

    def height(self, s: Number, t: Number) -> float:
        return self.surface.height(*self.frame(s, t))

    @cached_property
    def log_guess(self) -> float:
        """A guess at the integral on a bounded patch, from its middle and its point nearest the origin."""
        nearest = (min(max(lo.mid(), arb(0)), hi.mid()) for lo, hi in self.spans)
        return (
            max(self.height(*nearest), self.height(*((lo + hi) / 2 for lo, hi in self.spans)))
            + self.log_extent
        )

    def taylor(self, reaches: Sequence[float], groups: int | None = None) -> Taylor:
        """The logarithm on the discs about the middle of each span, of `reaches` times half its length."""
        sides = zip(Taylor.variables(), self.steps, reaches, self.spans, strict=True)
        z = (x * (step * reach / 2) + (lo + hi) / 2 for x, step, reach, (lo, hi) in sides)
        model = expanded(self.surface.log_size(*self.frame(*z), groups=groups))
        if not model.e < inf:
            raise TooWide(self.lengths[0] / sum(self.lengths))
        return model

    def _modelled(self, groups: int | None, reach: float = 1) -> tuple[float, int, float]:
        """A bound by a Taylor model, the axis to cut, and the remainder."""
        try:
            model = self.taylor((reach, reach), groups)
        except TooWide as failure:
            return inf, failure.axis, inf
        return self.log_integral(model.greatest((1, 0), (1, 0))), model.roughest_axis, model.e

    def log_bound_by_model(self, log_limit: float) -> tuple[float, int]:
        """Like `log_bound`, for a bounded patch with no kink; and the axis whose cutting would lower it.

        A large sample is first taken in groups, and row by row only where the groups are what is too wide.
        """
        if self.surface.integrand.sample_size > 4 * _MODEL_GROUPS:
            log_bound, axis, error = self._modelled(_MODEL_GROUPS)
            if log_bound < log_limit or error > 4 * self._modelled(_MODEL_GROUPS, 1e-9)[2] + 1:
                return log_bound, axis if error == inf else int(self.lengths[1] > self.lengths[0])
        return self._modelled(None)[:2]

    def log_integral(self, log_size: float) -> float:
        """An upper bound of the logarithm of the extent times this size."""
        return (Interval(-inf, log_size) + self.extent.log()).hi

    def _log_size(self) -> Number:
        """The logarithm, in coordinates that run from 0 to 1 or to infinity."""
        starts = (lo for lo, _ in self.spans)
        local = (
            x * k + lo for x, k, lo in zip(Expansion.variables(self.sides), self.steps, starts, strict=True)
        )
        point = []
        for x in self.frame(*local):
            values = x.range()
            is_plain = values.width <= 2 and (any(self.sides) or abs(values).hi < 8)
            point.append(values if is_plain else x)
        return expanded(self.surface.log_size(*point, groups=self.groups))

    @cached_property
    def log_bound(self) -> float:
        """An upper bound of the logarithm of the integral of the size.

        With its logarithm at most c + a s + b t, an unbounded side adds -log(-a) if it is integrated over,
        and any other adds the most that its term can be.
        """
        values = self._log_size()
        most, *rates = linear_ceiling(values)
        for axis, rate in enumerate(rates):
            if self.sides[axis] and axis in self._integrated:
                most -= (-rate).log() if rate.hi < 0 else LINE
            else:
                most += rate * Interval(0.0, inf if self.sides[axis] else 1.0)
        return self.log_integral(most.hi if any(self.sides) else min(most.hi, values.range().hi))

    def log_range(self) -> tuple[float, float]:
        """Bounds of the logarithm of the integral over v of a marginal, on a strip along u."""
        most, along, across = linear_ceiling(-self._log_size())
        least = -(most + along * Interval(0.0, inf) + across * SHARE) + self.extent.log()
        return least.lo, self.log_bound

    def finer(
        self, axis: int, cut: Callable[["Patch", int], list["Patch"]], log_limit: float
    ) -> list["Patch"]:
        """The halves of a bounded patch that seems negligible, where a Taylor model would cut along `axis`.

        The other axis is cut if that lowers `log_bound` much more, unless that bound is so far off that it
        would need more pieces than Taylor models would.
        """
        pieces = cut(self, axis)
        if self.log_bound < inf:
            depth = max(log_limit - self.log_guess, 1)
            if (self.log_bound - log_limit) / depth > 4 * prod(max(1, 2 * side) for side in self.lengths):
                return pieces
        others = cut(self, 1 - axis)
        first, second = (max(piece.log_bound for piece in choice) for choice in (pieces, others))
        first = min(first, self.log_bound, 1e300)
        return others if second < max(first - 1 - 0.2 * (first - log_limit), log_limit) <= first else pieces

    def diverges(self) -> bool:
        """Whether the size is proved to stay above a positive constant along an unbounded side."""
        most, *rates = linear_ceiling(-self._log_size())
        stays = any(
            is_unbounded and rate.hi <= 0 for rate, is_unbounded in zip(rates, self.sides, strict=True)
        )
        return stays and all(x.hi < inf for x in (most, *rates))

    @property
    def log_extent(self) -> float:
        return log(float(self.extent))
