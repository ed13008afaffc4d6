"""The integral of a surface over the points at which another is above a level, or over the rest.

A cell that the boundary crosses is taken in coordinates z, across the boundary, and w, scaled so that Taylor
models hold for |z|, |w| <= 1. Where the term in z outweighs all others, Rouche's theorem gives just one root
z(w), which is analytic. So is the integral from an edge of the cell to that root, between the places at which
the root leaves the cell; and Gauss-Legendre rules err there by no more than on any other cell.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from math import log, sqrt

from flint import arb, ctx

from symevidence.balls import budget
from symevidence.balls.cubature.cells import Cell, Cubature
from symevidence.balls.cubature.enclosures import TooWide
from symevidence.balls.cubature.intervals import Interval
from symevidence.balls.cubature.mode import Mode
from symevidence.balls.cubature.patches import Patch
from symevidence.balls.cubature.surface import Surface
from symevidence.balls.cubature.taylor import Taylor
from symevidence.balls.cubature.tiling import gauss_nodes
from symevidence.balls.numbers import around_zero, sign
from symevidence.balls.quadrature import rule_size
from symevidence.errors import UnprovedError

_REACHES = 4, 2  # of the models, across the boundary and along it: powers of two, so that edges are exact
_DEEP = 100  # nats below the top; the cells along a level curve grow in number with its depth
_MARGIN = 1.001  # covers the rounding of the floats in a test


class _Unclear(Exception):
    """The cell must be cut."""


def _root(function: Callable[[arb], arb], slope: float, least_slope: float, limit: float) -> arb:
    """The root, within the limit, of a function whose slope is at least `least_slope` in size up to there."""
    x, value, rate = arb(0), function(arb(0)), arb(slope)
    for _ in range(ctx.prec):
        guess = (x - value / rate).mid().max(-limit).min(limit)
        if not sign(value) or guess == x:
            break
        after = function(guess)
        secant = ((after.mid() - value.mid()) / (guess - x)).mid()
        x, value, rate = guess, after, secant if secant / slope > 0.25 else rate
    return x + around_zero(value / least_slope)


class _Crossed:
    """A cell that the boundary may cross, where the logarithm less the level has this model in z and w."""

    def __init__(self, patch: Patch, axis: int, model: Taylor, gap: Callable[[arb, arb], arb]) -> None:
        self.patch, self.axis, self._gap = patch, axis, gap
        self.edges = [(-arb(1) / reach, arb(1) / reach) for reach in _REACHES]
        self.model = m = model
        if axis:
            self.model = m = Taylor(m.c, m.b, m.a, m.r, m.q, m.p, m.e, 0)
        # By Cauchy's estimate the slope of the remainder is at most 2 e where the variable is within 1/2.
        self.across = abs(m.a) - _MARGIN * (abs(m.p) + abs(m.q) + 2 * m.e)
        if not (self.across > 0.01 * abs(m.a) and 2 * abs(m.a) > _MARGIN * m.norm()):
            raise _Unclear

    def point(self, z: arb, w: arb) -> list[arb]:
        offsets = (z * _REACHES[0], w * _REACHES[1])[:: -1 if self.axis else 1]
        spans = zip(self.patch.spans, offsets, strict=True)
        return self.patch.frame(*((lo + hi + (hi - lo) * x) / 2 for (lo, hi), x in spans))

    def gap(self, z: arb, w: arb) -> arb:
        return self._gap(*self.point(z, w))

    def _side(self, z: arb, w: arb) -> int:
        if not (side := sign(self.gap(z, w))):
            raise _Unclear
        return side

    def _exits(self, z: arb) -> list[arb]:
        """The w at which the boundary meets this edge."""
        m, x = self.model, float(z)
        slope, slack = m.b + m.q * x, 1e-9 * m.norm()
        if abs(m.c + m.a * x + m.p * x * x) > abs(slope) / 2 + abs(m.r) / 4 + m.e + slack:
            return []
        least = abs(slope) - abs(m.r) - 2 * m.e - slack
        if not least > 0.1 * abs(slope):
            raise _Unclear
        if self._side(z, self.edges[1][0]) == self._side(z, self.edges[1][1]):
            return []
        return [_root(lambda w: self.gap(z, w), slope, least, 0.5)]

    def nodes(self, side: int, sizes: list[int]) -> list[tuple[list[arb], arb]]:
        """The points and weights of a rule for the part of the cell in which the gap has this sign."""
        exits = sorted((w for z in self.edges[0] for w in self._exits(z)), key=arb.mid)
        spans = list(pairwise([self.edges[1][0], *exits, self.edges[1][1]]))
        if not all(lo < hi for lo, hi in spans):
            raise _Unclear
        nodes = []
        for span in spans:
            holds = [self._side(z, ((span[0] + span[1]) / 2).mid()) == side for z in self.edges[0]]
            for w, weight in gauss_nodes(span, sizes[1]) if any(holds) else ():
                lo, hi = self.edges[0]
                if not all(holds):
                    root = _root(partial(self.gap, w=w), self.model.a, self.across, 0.5)
                    lo, hi = (lo, root) if holds[0] else (root, hi)
                nodes += [(self.point(z, w), weight * share) for z, share in gauss_nodes((lo, hi), sizes[0])]
        return nodes


class LevelMass(Cubature):
    """The integral of `surface` where the sign of `gauge` less the level is `side`."""

    # The level curve of a test touches its null, which would otherwise often lie on the edge of a cell.
    offset = 1175 / 4096

    def __init__(
        self, surface: Surface, mode: Mode, nats: float, gauge: Surface, level: arb, side: int
    ) -> None:
        if any(gauge.integrand.kinks):
            raise UnprovedError("could not prove the mass of a level set whose function has a kink")
        self.gauge, self.log_level, self.side = gauge, level.log(), side
        depth = max(gauge.height(mode.u, mode.v) - float(self.log_level), 0) if side < 0 else 0
        if depth > _DEEP:
            budget.note_obstacle(
                f"a level set in two variables lies {depth / log(10):.0f} powers of ten below its top"
            )
        super().__init__(surface, mode._replace(height=mode.height - depth), nats)

    def _gap(self, u: arb, v: arb) -> arb:
        budget.check(60)
        return self.gauge.row(u)(v).log() - self.log_level

    def _by_rule(self, patch: Patch) -> list[Patch]:
        gauge = Patch(self.gauge, patch.frame, patch.spans, patch.groups)
        try:
            model = gauge.taylor((1, 1)) - self.log_level
        except TooWide as failure:
            if not gauge.log_bound < Interval.of(self.log_level).lo:
                return self._cut(patch, failure.axis)
            return super()._by_rule(patch) if self.side < 0 else []
        for side, signed in ((-1, model), (1, -model)):
            if signed.greatest((1, 0), (1, 0)) < 0:
                return super()._by_rule(patch) if side == self.side else []
        try:
            self._keep_crossed(patch, gauge, int(abs(model.b) > abs(model.a)))
        except (TooWide, _Unclear):
            return self._cut(patch, patch.longer_axis if model.e < 1 else model.roughest_axis)
        return []

    def _keep_crossed(self, patch: Patch, gauge: Patch, axis: int) -> None:
        """With |f| <= M on the models' discs, the integral over z is at most 5 M/4, on a span of w of 1."""
        reaches = _REACHES[:: -1 if axis else 1]
        crossed = _Crossed(patch, axis, gauge.taylor(reaches) - self.log_level, self._gap)
        top = patch.taylor(reaches).greatest((1, 1), (1, 1))
        scale = patch.extent * _REACHES[0] * _REACHES[1] / 4
        needed = max(top + log(float(scale)) + 2 - self.log_tolerance, 0)
        if not needed < 2 * self.nats + 20:
            raise _Unclear
        rhos = [(reach + sqrt(reach * reach - 1)) / _MARGIN for reach in _REACHES]
        sizes = [rule_size((needed / log(rho) + 1) / 2) for rho in rhos]
        error = sum(
            5 / ((arb(rho) - 1) * arb(rho) ** (2 * m - 1)) for rho, m in zip(rhos, sizes, strict=True)
        )
        nodes = crossed.nodes(self.side, sizes)
        budget.check(60 * len(nodes))
        total = sum(self.surface.row(u)(v) * weight for (u, v), weight in nodes)
        self.cells.append(Cell(patch, None, (total + around_zero(error * arb(top).exp())) * scale, []))
