"""The integral of a surface, and of any part of its outer range, by products of Gauss-Legendre rules."""

from dataclasses import dataclass
from math import log

from flint import arb, ctx

from symevidence.balls.cubature.mode import Mode
from symevidence.balls.cubature.patches import Patch
from symevidence.balls.cubature.surface import Surface
from symevidence.balls.cubature.tiling import SHARE_OF_ERROR, Rule, Tiling, gauss_nodes, row_integrals
from symevidence.balls.numbers import Plain, around_zero
from symevidence.balls.quadrature import rule_size


def _gauss(patch: Patch, rule: Rule, start: arb, end: arb) -> arb:
    """The integral for s from start to end, which lie in the patch's span.

    The ellipses of a part lie inside those of the whole, so its error is at most its share. A thin part also
    has a larger ellipse within the gap between the whole and its ellipse, and so needs fewer nodes.
    """
    share, rho, size = abs(end - start) / patch.steps[0], rule.rhos[0], rule.sizes[0]
    thin_rho = 0.99 * ((rho + 1 / rho) / 2 - 1) / max(float(share.upper()), 1e-100)
    if thin_rho > rho:
        size = min(size, rule_size(1 + size * log(rho) / log(thin_rho)))
    places, weights = zip(*gauss_nodes((start, end), size), strict=True)
    total = sum(map(arb.__mul__, row_integrals(patch, rule.sizes[1], places), weights))
    return total * patch.frame.first[0] + around_zero(rule.error * share)


@dataclass
class Cell:
    """`known` holds values of s, each with the integral up to it."""

    patch: Patch
    rule: Rule | None
    value: arb
    known: list[tuple[arb, arb]]

    def up_to(self, s: arb) -> arb:
        """A search asks at ever closer places, so each is reached from the nearest one before it."""
        start, end = self.patch.spans[0]
        if s <= start or s >= end:
            return arb(0) if s <= start else self.value
        if self.rule is None:
            return self.value
        s = s.max(start).min(end)
        place, below = min(self.known, key=lambda pair: abs(pair[0] - s).mid())
        if start < (middle := s.mid()) < end and middle != place:
            place, below = middle, below + _gauss(self.patch, self.rule, place, middle)
            self.known.append((place, below))
        return below if s == place else below + _gauss(self.patch, self.rule, place, s)


class Cubature(Tiling):
    """To about `nats` natural digits of the integral of the size."""

    degrees = 2, 2

    def __init__(self, surface: Surface, mode: Mode, nats: float) -> None:
        super().__init__(surface, mode, mode.log_mass - nats - SHARE_OF_ERROR)
        self.nats, self.precision = nats, ctx.prec
        self.cells: list[Cell] = []
        self.fill([self.whole])

    def _keep(self, patch: Patch, rule: Rule | None, error: arb) -> None:
        start, end = patch.spans[0]
        value = around_zero(error) if rule is None else _gauss(patch, rule, start, end)
        self.cells.append(Cell(patch, rule, value, [(start, arb(0)), (end, value)]))
        if abs(value) > 0:
            log_size = float(abs(value).log().mid())
            self.log_tolerance = max(self.log_tolerance, log_size - self.nats - SHARE_OF_ERROR)

    def between(self, lo: Plain, hi: Plain) -> arb:
        """The integral with the outer variable from lo to hi."""
        with ctx.workprec(self.precision):
            first = self.position(0, lo)
            last = self.position(0, hi)
            cells = (cell for cell in self.cells if not cell.patch.spans[0][1] <= first)
            return sum((x.up_to(last) - x.up_to(first) for x in cells), around_zero(self.exterior.bound))

    def total(self) -> arb:
        return sum((cell.value for cell in self.cells), around_zero(self.exterior.bound))
