"""The plane cut into cells, on each of which a surface is negligible or has a rule with a known error.

On [-1, 1], let |f| <= M inside the Bernstein ellipse rho. The mean of f by m Gauss-Legendre nodes then errs
by at most 4 M/((rho - 1) rho^(2m - 1)), and its interpolant at m Chebyshev nodes by at most
4 M/((rho - 1) rho^(m - 1)) (Trefethen, Approximation Theory and Approximation Practice, theorems 19.3 and
8.2). A cell has one rule along each side. That in t errs by such a bound at every real s. That in s is
applied to a mean of f over real t, which is analytic in s and within the same M; so the two bounds add. A
Taylor model of log f gives each M, and proves that f is analytic.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from math import ceil, inf, log, log2, sqrt
from typing import ClassVar, NamedTuple

from flint import arb, ctx

from symevidence.balls import budget
from symevidence.balls.cubature.enclosures import TooWide
from symevidence.balls.cubature.exterior import Exterior
from symevidence.balls.cubature.mode import Mode, power_of_two
from symevidence.balls.cubature.patches import GROUPS, Frame, Patch, Span
from symevidence.balls.cubature.surface import Surface
from symevidence.balls.cubature.taylor import SLACK, Taylor
from symevidence.balls.numbers import Plain, is_infinite
from symevidence.balls.quadrature import gauss_rule, rule_size
from symevidence.errors import UnprovedError

SHARE_OF_ERROR = 5  # each cell may err by the whole tolerance over e to this power
_REACH = 1.5  # of a Taylor model, in half sides of its cell
_CORE = 4  # standard deviations, beyond which cells grow geometrically
_NARROWEST = 2.0**-30


class Ellipse(NamedTuple):
    """So many nodes will do, as the logarithm of the size is at most `top` inside the ellipse rho."""

    nodes: float
    rho: float
    top: float


class Rule(NamedTuple):
    """For each side of a cell its ellipse and number of nodes; and a bound of the error."""

    rhos: tuple[float, ...]
    sizes: tuple[int, ...]
    error: arb


def gauss_nodes(span: Span, size: int) -> list[tuple[arb, arb]]:
    centre, half = (span[0] + span[1]) / 2, (span[1] - span[0]) / 2
    rule = gauss_rule(size, -(-ctx.prec // 64) * 64)
    return [(centre + side * half * node, half * weight) for node, weight in rule for side in (-1, 1)]


def row_integrals(patch: Patch, size: int, places: Iterable[arb]) -> Iterator[arb]:
    """The Gauss-Legendre sum over v at each s. As u is constant there, what depends on it alone is shared."""
    scale = patch.frame.second[1]
    across = [(t * scale, weight * scale) for t, weight in gauss_nodes(patch.spans[1], size)]
    for s in places:
        budget.check(40 * size)
        u, v = patch.frame(s, 0)
        row = patch.surface.row(u)
        yield sum([row(v + shift) * weight for shift, weight in across], arb(0))


def frame_of(mode: Mode, may_tilt: bool, offset: float = 0) -> Frame:
    """Coordinates in standard deviations from the top, along its ridge and across it."""
    tilts = may_tilt and abs(mode.tilt) * mode.along > 1.5 * mode.across
    along, across = power_of_two(mode.along), power_of_two(mode.across)
    rise = round(8 * mode.tilt * along / across) * across / 8 if tilts else 0.0
    return Frame(
        ((round(mode.u / along) + offset) * along, (round(mode.v / across) + offset) * across),
        (along, rise),
        (0.0, across),
    )


def _rounded_out(values: list[float]) -> Span:
    """A span about zero, between powers of two, that holds the values."""
    lo, hi = (arb(2.0 ** ceil(log2(1.001 * max(1, size)))) for size in (-min(values), max(values)))
    return -lo, hi


class Tiling:
    """A subclass says what to `_keep` of a cell."""

    degrees: ClassVar[tuple[int, int]]  # to which the rule along each side is exact, for each node
    offset: ClassVar[float] = 0  # of the edges of cells from round numbers

    def __init__(self, surface: Surface, mode: Mode, log_tolerance: float) -> None:
        self.surface, self.log_tolerance = surface, log_tolerance
        self.frame = frame = frame_of(mode, not surface.integrand.kinks[1], self.offset)
        self.kinks = [self._kinks(axis) for axis in (0, 1)]
        self.exterior = Exterior(surface, mode, log_tolerance)
        us, vs = self.exterior.spans
        s = _rounded_out([(u - frame.origin[0]) / frame.first[0] for u in (us.lo, us.hi)])
        ridge = [frame.origin[1] + frame.first[1] * float(end) for end in s]
        t = _rounded_out([(v - middle) / frame.second[1] for v in (vs.lo, vs.hi) for middle in ridge])
        self.whole = Patch(surface, frame, (s, t), GROUPS)

    def _keep(self, patch: Patch, rule: Rule | None, error: arb) -> None:
        """Note a cell. With no rule it is negligible."""
        raise NotImplementedError

    def position(self, axis: int, x: Plain) -> arb:
        """The coordinate in the frame of a value of a variable."""
        ends = self.surface.inner_ends() if axis else (self.surface.lo, self.surface.hi)
        u = self.surface.axes[axis].position(x, *ends)
        return u if is_infinite(u) else (u - self.frame.origin[axis]) / self.frame[1 + axis][axis]

    def _kinks(self, axis: int) -> list[arb]:
        places = [self.position(axis, x) for x in self.surface.integrand.kinks[axis]]
        places = sorted((x for x in places if not is_infinite(x)), key=arb.mid)
        if not all(x.is_finite() for x in places) or not all(map(arb.__lt__, places, places[1:])):
            raise UnprovedError("could not prove: two kinks of an integrand cannot be told apart")
        return places

    def _kinks_in(self, patch: Patch, axis: int) -> list[arb]:
        """Those that are not proved to be outside the span, nor are its ends."""
        (lo, hi), kinks = patch.spans[axis], self.kinks[axis]
        first, last = (
            bisect_left(kinks, lo.lower(), key=arb.upper),
            bisect_right(kinks, hi.upper(), key=arb.lower),
        )
        return [x for x in kinks[first:last] if not (x is lo or x is hi or x <= lo or x >= hi)]

    def _cut(self, patch: Patch, axis: int) -> list[Patch]:
        if kinks := self._kinks_in(patch, axis):
            return patch.halves(axis, kinks[len(kinks) // 2])
        lo, hi = map(float, patch.spans[axis])
        near, far = max(min(abs(lo), abs(hi)), _CORE), max(abs(lo), abs(hi))
        if hi - lo < _NARROWEST * near:
            raise UnprovedError("could not prove: an integrand is not smooth inside its range")
        if lo * hi < 0 and far > _CORE:
            cut = 0.0
        else:
            cut = power_of_two(sqrt(near * far)) * (1 if hi > 0 else -1) if far > 4 * near else (lo + hi) / 2
        return patch.halves(axis, arb(cut))

    def fill(self, patches: list[Patch]) -> None:
        """Cut these into cells, the heaviest first."""
        pending: list[tuple[float, int, Patch]] = []
        order = count()
        while patches or pending:
            for patch in patches:
                heappush(pending, (-patch.log_guess, next(order), patch))
            patches = self._settle(heappop(pending)[2])

    def _drop(self, patch: Patch, log_bound: float) -> bool:
        if is_small := log_bound < self.log_tolerance:
            self._keep(patch, None, arb(max(log_bound, self.log_tolerance - 100)).exp())
        return is_small

    def _settle(self, patch: Patch) -> list[Patch]:
        """Keep the patch as a cell, or else give its halves."""
        seems_small = patch.log_guess < self.log_tolerance - 3
        if seems_small and self._drop(patch, patch.log_bound):
            return []
        if kinked := [axis for axis in (0, 1) if self._kinks_in(patch, axis)]:
            axis = kinked[0]
        elif seems_small:
            log_bound, axis = patch.log_bound_by_model(self.log_tolerance)
            if self._drop(patch, log_bound):
                return []
        else:
            return self._by_rule(patch)
        return patch.finer(axis, self._cut, self.log_tolerance) if seems_small else self._cut(patch, axis)

    def _ellipses(self, model: Taylor, reaches: list[float], log_limit: float) -> list[Ellipse]:
        """For each side, that which needs the fewest nodes to bring the error of the mean below the limit."""
        ellipses = []
        for axis, reach in enumerate(reaches):
            real, best = (1 / reaches[1 - axis], 0.0), Ellipse(inf, 2.0, inf)
            for wide in (reach * (1 - SLACK), reach**0.75, reach**0.5, reach**0.25):
                tall = sqrt(wide * wide - 1)
                box, rho = (wide / reach, tall / reach), wide + tall
                top = model.greatest(*((real, box) if axis else (box, real)))
                degree = (top + log(4 / (rho - 1)) - log_limit) / log(rho) + 1
                best = min(best, Ellipse(degree / self.degrees[axis], rho, top))
            ellipses.append(best)
        return ellipses

    def _farther(self, patch: Patch, model: Taylor, log_limit: float) -> list[Ellipse] | None:
        """By a second model that reaches farther along a side which adds little to the remainder."""
        reaches = []
        for error, step in zip((model.ez, model.e - model.ez), patch.steps, strict=True):
            factor = min((1 / max(error, 1e-40)) ** (1 / 3), max(4, 8 / float(step)))
            reaches.append(_REACH * (factor if factor > 1.4 else 1))
        try:
            return (
                self._ellipses(patch.taylor(reaches), reaches, log_limit) if max(reaches) > _REACH else None
            )
        except TooWide:
            return None

    def _by_rule(self, patch: Patch) -> list[Patch]:
        try:
            model = patch.taylor([_REACH] * 2)
        except TooWide as failure:
            return self._cut(patch, failure.axis)
        most = model.greatest((1 / _REACH, 0), (1 / _REACH, 0))
        if self._drop(patch, patch.log_integral(most)):
            return []
        log_limit = self.log_tolerance - patch.log_extent
        needed = max(most - model.e - log_limit, 0)
        if not model.e < 6 + 0.4 * needed:
            return self._cut(patch, model.roughest_axis)
        ellipses = self._ellipses(model, [_REACH] * 2, log_limit)
        degrees = [ellipse.nodes * degree for ellipse, degree in zip(ellipses, self.degrees, strict=True)]
        if max(degrees) > 1.5 * max(min(needed, patch.log_guess - self.log_tolerance + 5), 40) + 25:
            return self._cut(patch, int(degrees[1] > degrees[0]))
        ellipses = list(map(min, ellipses, self._farther(patch, model, log_limit) or ellipses))
        sizes = tuple(rule_size(ellipse.nodes) for ellipse in ellipses)
        error = patch.extent * sum(
            4 * arb(top).exp() / ((arb(rho) - 1) * arb(rho) ** (degree * size - 1))
            for (_, rho, top), size, degree in zip(ellipses, sizes, self.degrees, strict=True)
        )
        self._keep(patch, Rule(tuple(ellipse.rho for ellipse in ellipses), sizes, error), error)
        return []
