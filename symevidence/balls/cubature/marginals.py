"""A surface integrated over its inner variable: where that exceeds a level, and where it is greatest.

Each cell gives a polynomial in s that is within a known error of its part of the integral. Between two
neighbouring edges of cells, the function is the sum of those polynomials. Cells are made again with a smaller
error just where that is too large to tell.

A boundary is a ball that holds every place nearby at which the function equals the level.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce
from heapq import heappop, heappush
from itertools import count, pairwise
from math import inf, log, pi
from typing import NamedTuple

from flint import arb, arb_mat, arb_poly, ctx, fmpq, fmpz_poly

from symevidence.balls import budget
from symevidence.balls.cubature.mode import Mode
from symevidence.balls.cubature.patches import GROUPS, Frame, Patch, Span
from symevidence.balls.cubature.surface import Surface
from symevidence.balls.cubature.tiling import SHARE_OF_ERROR, Rule, Tiling, row_integrals
from symevidence.balls.curve import Curve
from symevidence.balls.numbers import INF, Plain, around_zero, ball, hull
from symevidence.balls.quadrature import nats as log_of
from symevidence.balls.signs import Stretch, chart, merged

_FIRST_NATS = 6  # of accuracy, against the top, in the first view of the function
_SETTLED_NATS = 25  # a search that asks for this accuracy will not move its level far
_LEAST_MARGIN = arb(2**-8)  # in standard deviations
_STRIPS = 600  # tried on an end at which the function does not vanish
_WHOLE = arb(0, 1)


@lru_cache(maxsize=32)
def _interpolation(size: int, precision: int) -> tuple[list[arb], arb_mat]:
    """Chebyshev nodes, and the matrix from values at them to the coefficients of the interpolant."""
    with ctx.workprec(precision + 2 * size):
        angles = [fmpq(2 * j + 1, 2 * size) for j in range(size)]
        cosines = [[arb.cos_pi_fmpq(k * x) * fmpq(2 if k else 1, size) for x in angles] for k in range(size)]
        bases = [fmpz_poly.chebyshev_t(k) for k in range(size)]
        powers = arb_mat([[basis[i] for basis in bases] for i in range(size)])
        return [arb.cos_pi_fmpq(x) for x in angles], powers * arb_mat(cosines)


def _range(polynomial: arb_poly, z: arb) -> arb:
    """By Taylor's formula at the middle of z, as Horner's rule is far too wide on a wide ball."""
    if z.rad() < 2**-20:
        return polynomial(z)
    budget.check(20 * len(polynomial))
    return polynomial(arb_poly([z.mid(), z.rad()]))(_WHOLE)


class Part(NamedTuple):
    """On the patch's span, taken as [-1, 1], its integral over v is within `error` of the polynomial.

    `log_rule_error` is what making it again could lower: that apart from the width of the values.
    """

    patch: Patch
    polynomial: arb_poly
    error: arb
    log_rule_error: float

    def on(self, a: arb, b: arb) -> "Part":
        """The same on a part of its span."""
        lo, hi = self.patch.spans[0]
        line = arb_poly([(a + b - lo - hi) / (hi - lo), (b - a) / (hi - lo)])
        return self._replace(patch=self.patch.with_span(0, a, b), polynomial=self.polynomial(line))


def _needs(part: Part, spans: list[Span], log_error: float) -> bool:
    """Whether it meets one of the spans, and must be made again for this error."""
    lo, hi = part.patch.spans[0]
    meets = any(not (end <= lo or hi <= start) for start, end in spans)
    return meets and part.log_rule_error > log_error - SHARE_OF_ERROR + 3


class Slab(NamedTuple):
    """The same for the whole function, on a span that no edge of a cell crosses."""

    span: Span
    polynomial: arb_poly
    error: arb

    def place(self, z: Plain) -> arb:
        return (self.span[0] + self.span[1] + (self.span[1] - self.span[0]) * z) / 2

    def _chart(self, polynomial: arb_poly, error: arb) -> list[Stretch]:
        slope = polynomial.derivative()
        curve = Curve(lambda z: polynomial(ball(z)) + around_zero(error), lambda z: _range(slope, ball(z)))
        return chart(curve, arb(-1), arb(1), lambda end: ([], end.point))

    def signs(self, level: arb) -> Iterator[Stretch]:
        """Those of the function less the level, in s. An end that is a ball is a root."""
        for lo, hi, known in self._chart(self.polynomial - level.mid(), self.error + level.rad()):
            yield Stretch(self.place(lo), self.place(hi), known)

    def reached(self) -> arb:
        """A value that the function is proved to reach, near its greatest."""
        stretches = self._chart(self.polynomial.derivative(), self.error)
        places = (arb(-1), *(stretch.hi.mid().max(-1).min(1) for stretch in stretches))
        return max((self.polynomial(z) - self.error).lower() for z in places)


class Marginal(Tiling):
    """Its errors can be brought down to `log_floor`."""

    degrees = 1, 2

    def __init__(self, surface: Surface, mode: Mode, log_floor: float) -> None:
        super().__init__(surface, mode, log_floor - SHARE_OF_ERROR)
        self.log_floor, self.precision = log_floor, ctx.prec
        self.parts: list[Part] = []
        self._slabs: list[Slab] = []
        self._refill([self.whole], max(log_height(mode) - _FIRST_NATS, log_floor))

    def _keep(self, patch: Patch, rule: Rule | None, error: arb) -> None:
        polynomial, log_rule_error = arb_poly([]), log_of(error)
        if rule is not None:
            size, (lo, hi) = rule.sizes[0], patch.spans[0]
            nodes, matrix = _interpolation(size, self.precision)
            values = list(row_integrals(patch, rule.sizes[1], ((lo + hi + (hi - lo) * z) / 2 for z in nodes)))
            # Interpolation at these nodes enlarges errors in the values by less than 1 + log(size).
            error += max(value.rad() for value in values) * (1 + log(size))
            with ctx.workprec(self.precision + 2 * size):
                polynomial = arb_poly((matrix * arb_mat([[value.mid()] for value in values])).entries())
        self.parts.append(Part(patch, polynomial, error, log_rule_error))

    def _refill(self, patches: list[Patch], log_error: float) -> None:
        self.log_tolerance = log_error - SHARE_OF_ERROR + 2
        self.fill(patches)
        # Edges that are balls are kinks. Each is one object, and none overlaps another edge.
        edges = {end.mid(): end for part in self.parts for end in part.patch.spans[0]}
        order = {middle: index for index, middle in enumerate(sorted(edges))}
        spans = list(pairwise(edges[middle] for middle in order))
        polynomials, errors = [arb_poly([])] * len(spans), [self.exterior.bound] * len(spans)
        for patch, polynomial, error, _ in self.parts:
            lo, hi = patch.spans[0]
            for index in range(order[lo.mid()], order[hi.mid()]):
                budget.check(5 + 10 * len(polynomial))
                start, end = spans[index]
                errors[index] += error
                if len(polynomial):
                    line = arb_poly([(start + end - lo - hi) / (hi - lo), (end - start) / (hi - lo)])
                    polynomials[index] += polynomial(line)
        self._slabs = list(map(Slab, spans, polynomials, errors))

    def _refine(self, spans: list[Span], log_error: float) -> bool:
        """Make again the cells that meet these spans and err by more. False if there are none."""
        kept, again = [], []
        for part in self.parts:
            if _needs(part, spans, log_error):
                again.append(part.patch)
            else:
                kept.append(part)
        self.parts = kept
        if again:
            self._refill(again, log_error)
        return bool(again)

    def _cut_around(self, spans: list[Span], log_error: float) -> None:
        """Cut rough cells on each side of these spans: a thin one is far cheaper to make again."""
        margins = [max((end - start).mid(), _LEAST_MARGIN) for start, end in spans]
        cuts = {
            x.mid() for (a, b), margin in zip(spans, margins, strict=True) for x in (a - margin, b + margin)
        }
        parts = []
        for part in self.parts:
            lo, hi = part.patch.spans[0]
            inner = sorted(x for x in cuts if lo < x < hi) if _needs(part, spans, log_error) else []
            parts += [part.on(*span) for span in pairwise([lo, *inner, hi])] if inner else [part]
        self.parts = parts

    def _gaps(self, level: arb) -> list[Stretch]:
        """The signs in s, with a stretch of sign 0 for each root and each place that is in doubt."""
        stretches = []
        for slab in self._slabs:
            previous = 0
            for lo, hi, known in slab.signs(level):
                if known * previous < 0:
                    stretches.append(Stretch(lo, lo, 0))
                stretches.append(Stretch(lo, hi, known))
                previous = known
        return [Stretch(x.lo.lower(), x.hi.upper(), x.sign) for x in merged(stretches)]

    def signs(self, level: arb, log_scale: float, log_error: float) -> list[Stretch]:
        """`_gaps`, with the errors where it is in doubt brought down to `log_error`."""
        tried = inf
        while True:
            stretches = self._gaps(level)
            doubts = [(lo, hi) for lo, hi, known in stretches if not known]
            near = [x for x in self._slabs if any(lo <= x.span[1] and x.span[0] <= hi for lo, hi in doubts)]
            worst = min(max((log_of(slab.error) for slab in near), default=-inf), tried)
            # While the level is lost in the error, it is not yet known where the finest work is needed.
            tried = max(worst - 24, log_scale - _FIRST_NATS) if worst > log_scale - 2 else log_error
            if max(tried, log_error) < log_scale - _SETTLED_NATS:
                self._cut_around(doubts, max(tried, log_error))
            if not self._refine(doubts, max(tried, log_error)) and tried <= log_error:
                return stretches

    def variable(self, s: arb) -> arb:
        return self.surface.outer_variable(self.frame(s, 0)[0])

    def sign_beyond(self, side: int, level: arb) -> int:
        """The sign of the function less the level from the last cell to an end, by bounds on strips."""
        if not (self.exterior.is_open[side] and level > 0):
            return -1 if self.exterior.bound < level else 0
        u = float(self.frame(self.whole.spans[0][side], 0)[0])
        across = self.exterior.spans[1]
        frame = Frame((u, 0.0), (2.0 * side - 1, 0.0), (0.0, 1.0))
        fresh = [Patch(self.surface, frame, ((arb(0), INF), (arb(across.lo), arb(across.hi))), 4 * GROUPS)]
        strips: list[tuple[float, int, Patch, arb, arb]] = []
        order, scale = count(), log_of(level)
        for _ in range(_STRIPS):
            for patch in fresh:
                least, most = (arb(min(max(x, scale - 50), scale + 50)).exp() for x in patch.log_range())
                least, most = (
                    (arb(0) if least < level * 1e-20 else least),
                    (INF if most > level * 1e20 else most),
                )
                heappush(strips, (-float((most - least) / level), next(order), patch, least, most))
            if sum(strip[3] for strip in strips) > level + self.exterior.bound:
                return 1
            if sum(strip[4] for strip in strips) + self.exterior.bound < level:
                return -1
            patch = heappop(strips)[2]
            fresh = patch.halves(1, (patch.spans[1][0] + patch.spans[1][1]) / 2)
        return 0

    def top(self, nats: float) -> tuple[list[Stretch], arb, arb]:
        """The stretches in s that may hold the greatest value, and bounds of it, within these cells.

        Each round narrows the stretches to about the square root of its error, and cuts the cells to them.
        """
        accuracy: float = _FIRST_NATS
        while True:
            least = max(slab.reached() for slab in self._slabs if slab.error.is_finite())
            stretches = [stretch for stretch in self._gaps(least) if stretch.sign >= 0]
            spans = [(stretch.lo, stretch.hi) for stretch in merged([x._replace(sign=0) for x in stretches])]
            if accuracy >= nats:
                return stretches, least, self._greatest(stretches)
            accuracy = min(4 * accuracy, nats)
            self._trim(spans[0][0], spans[-1][1])
            self._refine([(x.lo, x.hi) for x in stretches], log_of(least) - accuracy)

    def _trim(self, start: arb, end: arb) -> None:
        """Forget all that lies outside this span of s."""
        margin = (end - start) / 8
        start, end, parts = (start - margin).mid(), (end + margin).mid(), []
        for part in self.parts:
            lo, hi = part.patch.spans[0]
            if not (end <= lo or hi <= start):
                parts.append(part.on(start if start > lo else lo, end if end < hi else hi))
        self.parts = parts

    def _greatest(self, stretches: list[Stretch]) -> arb:
        """An upper bound of the function on these stretches."""
        bounds = []
        for span, polynomial, error in self._slabs:
            for lo, hi, _ in stretches:
                if not (hi < span[0] or span[1] < lo):
                    z = hull(*((2 * s - span[0] - span[1]) / (span[1] - span[0]) for s in (lo, hi)))
                    z = z.intersection(_WHOLE)
                    bounds.append((_range(polynomial, z) + error).upper())
        return reduce(arb.max, bounds)


def log_height(mode: Mode) -> float:
    """Roughly the logarithm of the greatest value of the marginal."""
    return mode.height + log(2 * pi) / 2 + log(mode.across)
