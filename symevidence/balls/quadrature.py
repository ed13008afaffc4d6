"""Integrals with a proved bound: Gauss-Legendre panels, largest error first, and power-law tails.

Arb's own integrator bounds the integrand on a complex box directly, which fails once a likelihood is sharp.
Here the bound comes from the curvature of its logarithm, so the work hardly grows with the sample size.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count, pairwise
from math import ceil, inf, log
from typing import TypeAlias

from flint import acb, arb, ctx

from symevidence.balls import budget
from symevidence.balls.curve import GUARD_BITS, End, Line, Range, cut_at_roots, tail_mass
from symevidence.balls.numbers import (
    NAN,
    ZERO,
    Function,
    Number,
    around_zero,
    ball,
    box,
    hull,
    is_infinite,
    nan_at_poles,
)
from symevidence.errors import UndefinedError

_BLURRED_STEPS = 300  # for an integral whose inputs are ranges, which no work makes tight
_SERIES_TERMS = 8  # of a tail that is integrated term by term; more pay at high precision
# In the rough integrals of a search, halving down to a peak that falls so far would be most of the work.
_ROUGH_NATS, _NARROW_NATS = 22, 1e6
_ELLIPSES = (1.75, 2.5, 4.0, 7.0, 16.0, 64.0, 1024.0)


OnBox: TypeAlias = Callable[[Number], tuple[Number, Number]]
Near: TypeAlias = Callable[[arb], tuple[Number, Number, OnBox]]


@dataclass(frozen=True)
class Integrand:
    """`value` is exp(phi) times a factor that may vanish. `log_slope` is that of the whole.

    `direct` is the same function as it was written, which is finite where phi is minus infinity.

    `near(c)` gives phi(c), a slope s, and a function of a box around c, which gives a curvature h and a
    factor. On the box the value is analytic, and at c + w it is within |factor| exp(phi(c) + s w + h w^2/2).
    """

    value: Function
    direct: Function
    log_slope: Function
    near: Near


class _Undefined(Exception):
    """The integrand cannot be bounded somewhere in the range at this precision. The message says where."""


def _not_finite_near(x: arb) -> _Undefined:
    return _Undefined(f"an integrand is unbounded, undefined or not smooth near {float(x):.6g}")


def rule_cost(size: int) -> float:
    """The work of finding the nodes and weights of a rule, as the budget counts it."""
    return size * (size / 4 + 20)


def gauss_rule(size: int, precision: int) -> list[tuple[arb, arb]]:
    """The positive nodes, with their weights, of the rule with an even number of nodes."""
    budget.check_once((size, precision), rule_cost(size))
    return legendre_nodes(size, precision)


@lru_cache(maxsize=64)
def legendre_nodes(size: int, precision: int) -> list[tuple[arb, arb]]:
    with ctx.workprec(precision):
        return [arb.legendre_p_root(size, index, weight=True) for index in range(size // 2)]


def rule_size(least: float) -> int:
    """Few sizes are used, as nodes are costly to find."""
    size = 4
    while size < least:
        size += 2 * ceil(size / 12)
    return size


def nats(size: arb) -> float:
    """Roughly the logarithm of a bound. Only the order of work depends on it."""
    if size.is_zero():
        return -inf
    return float(size.abs_upper().log()) if size.is_finite() else inf


def greatest_rise(slope: arb, curvature: acb, wide: arb, tall: arb) -> arb:
    """An upper bound of Re(slope w + curvature w^2/2), for |Re w| <= wide and |Im w| <= tall."""
    if not curvature.is_finite():
        return NAN
    bend = max(-curvature.real.mid(), arb(0))
    pull, wide, tall = slope.abs_upper(), wide.abs_upper(), tall.abs_upper()
    along = pull * wide - bend * wide * wide / 2 if pull >= bend * wide else pull * pull / (2 * bend)
    return (
        along + (bend * tall * tall + (curvature + bend).abs_upper() * (wide * wide + tall * tall)) / 2
    ).upper()


class _Quadrature:
    def __init__(self, integrand: Integrand, span: Range) -> None:
        self.integrand, self.span = integrand, span
        self.nats = (ctx.prec - GUARD_BITS - budget.spare_bits) * log(2)
        self.most_nodes = self.nats + 20
        self.total = arb(0)
        self.log_tolerance = self.log_size = self.log_noise = -inf
        self.queue: list[tuple[float, int, arb, Callable[[], None]]] = []
        self.order = count()
        self.unproved: dict[End, Callable[[], None]] = {}  # tails whose place in the queue is a guess

    def run(self) -> arb:
        inner = []
        for end in self.span.ends:
            if self._is_regular(end):
                inner.append(ball(end.point))
            else:
                self._add_tail(end, end.approach(), None)
                inner.append(end.start)
        self._add_panel(*inner)
        for step in count():
            is_blurred = step > _BLURRED_STEPS and self.log_noise > self.log_size - 7
            if self.queue and -self.queue[0][0] > self.log_tolerance and not is_blurred:
                budget.check(600)
                heappop(self.queue)[3]()
            elif self.unproved:
                self.unproved.popitem()[1]()
            else:
                break
        return sum((entry[2] for entry in self.queue), self.total)

    def _is_regular(self, end: End) -> bool:
        if end.infinite:
            return False
        point = ball(end.point)
        height, slope, on_box = self.integrand.near(point)
        return all(box(part).is_finite() for part in (height, slope, *on_box(acb(point))))

    def _push(self, enclosure: arb, refine: Callable[[], None]) -> None:
        error = nats(enclosure.rad()) if enclosure.is_finite() else inf
        # Of parts with no bound the newest comes first, so that one which has none at any depth is soon met.
        heappush(self.queue, (-error, -next(self.order), enclosure, refine))

    def _raise_tolerance(self, log_size: float, log_noise: float) -> None:
        """Note a part of about this size. Wide inputs make the integrand noisy, and finer work useless."""
        self.log_size, self.log_noise = max(self.log_size, log_size), max(self.log_noise, log_noise)
        self.log_tolerance = max(self.log_size - self.nats, min(self.log_noise, self.log_size) - 3)

    def _add_tail(self, end: End, points: Iterator[arb], previous: arb | None) -> None:
        """A tail is costly to bound, so a near one waits until its height suggests that it is negligible."""
        x = next(points)
        if previous is not None:
            self._add_panel(*sorted((x, previous)))
        height = ball(self.integrand.value(x))

        def prove() -> None:
            enclosure = self._tail(end, x, height)
            self._push(enclosure, lambda: go_on(enclosure))

        def go_on(enclosure: arb) -> None:
            if end.is_far(x, 2):
                budget.note_obstacle(f"an integrand falls too slowly or unevenly towards {end}")
            try:
                self._add_tail(end, points, x)
            except StopIteration:
                enclosure = enclosure if enclosure.is_finite() else self._tail(end, x, height)
                self.total += enclosure
                if not enclosure.is_finite():
                    message = f"an integrand could not be bounded towards {end}, and may diverge"
                    raise _Undefined(message) from None

        def skip() -> None:
            if self.unproved.get(end) is prove:
                del self.unproved[end]
                go_on(NAN)

        if end.is_far(x):
            prove()
        else:
            self.unproved[end] = prove
            guess = nats(height * (x if end.infinite else end.reach(x)))
            heappush(self.queue, (-guess, -next(self.order), arb(0), skip))

    def _tail(self, end: End, x: arb, height: arb) -> arb:
        """The integral from x to the end: by the slope of its logarithm, or else by its values."""
        diverges = UndefinedError(
            f"an integral diverges at {end}: a prior or the posterior is improper, or a moment does not exist"
        )
        best = NAN
        for rate in end.rates(self.integrand.log_slope, x, patience=2):
            if rate.bounds()[1] <= (1 if end.infinite else -1) and not height.contains(0):
                raise diverges
            if (best := tail_mass(end, x, rate, height)).is_finite():
                break
        if not end.is_far(x) or (best.is_finite() and nats(best.rad()) < self.log_tolerance):
            return best
        terms = min(max(_SERIES_TERMS, round(self.nats / 18)), 3 * _SERIES_TERMS)
        variable, step = end.variable(x, terms if best.is_finite() or end.is_far(x, 2) else 2)
        density = step * self.integrand.direct(variable) * end.inward
        if is_infinite(other := density.integral(end.reach(x))):
            raise diverges
        return other if other.is_finite() and not best.rad() < other.rad() else best

    def _add_panel(self, a: arb, b: arb) -> None:
        centre, half = (a + b) / 2, (b - a) / 2
        middle = centre.mid()
        height, slope, on_box = self.integrand.near(middle)
        height, slope = ball(height), ball(slope)
        if not height.is_finite() and not ball(self.integrand.direct(middle)).is_finite():
            raise _not_finite_near(middle)
        radius = half + centre.rad()
        curvature, factor = map(ball, on_box(hull(a, b)))
        variation = abs(radius * slope) + abs(radius * radius * curvature) / 2
        size = (2 * half * height.exp() * factor).abs_upper()
        enclosure = around_zero(size * greatest_rise(slope, acb(curvature), radius, arb(0)).exp())
        if not enclosure.is_finite():  # as at a kink
            enclosure = 2 * half * ball(self.integrand.direct(hull(a, b)))
        is_tame = variation < 1.5 * self.most_nodes
        if is_tame and size.is_finite():
            # The bound on a wide panel can be far above the factor's true size.
            central = ball(on_box(middle)[1]) if factor.rel_accuracy_bits() < 2 else factor.mid()
            central = central.mid() if central.rel_accuracy_bits() > 16 else central  # bounds are rough
            part = 2 * half * height.exp() * central / (1 + variation.abs_upper())
            if part.is_finite():
                self._raise_tolerance(nats(part), nats(part.rad()))

        def refine() -> None:
            if is_tame and self._integrate(centre, half, height, slope, on_box):
                return
            if (
                self.nats < _ROUGH_NATS
                and not is_tame
                and (cuts := self._around_peak(a, b, slope, curvature))
            ):
                for ends in pairwise([a, *cuts, b]):
                    self._add_panel(*ends)
                return
            cut = self.span.cut(a, b)
            if not a < cut < b or nats(half) < -4096 - 4 * self.nats:
                self.total += enclosure
                if not enclosure.is_finite():
                    raise _not_finite_near(middle)
                return
            self._add_panel(a, cut)
            self._add_panel(cut, b)

        self._push(enclosure, refine)

    def _around_peak(self, a: arb, b: arb, slope: arb, curvature: arb) -> list[arb]:
        """Cuts on both sides of a narrow peak, if the logarithm is all but a parabola."""
        drop = -curvature * (b - a) ** 2 / 8
        if not (drop > _NARROW_NATS and drop.rad() < self.most_nodes):
            return []
        peak, width = (a + b) / 2 - slope / curvature, (2 * (self.nats + drop.log()) / -curvature).sqrt()
        cuts = [(peak - width).mid(), peak.mid(), (peak + width).mid()]
        return cuts if a < cuts[0] < cuts[1] < cuts[2] < b else []

    def _integrate(self, centre: arb, half: arb, height: arb, slope: arb, on_box: OnBox) -> bool:
        """Add the panel by Gauss-Legendre, if few enough nodes will do.

        With |f| <= M inside the Bernstein ellipse rho, m nodes err by at most 64 M half/(15 (rho - 1)
        rho^(2m - 1)).
        """
        best = None
        for ratio in _ELLIPSES:
            rho = arb(ratio)
            wide, tall = half * (rho + 1 / rho) / 2 + centre.rad(), half * (rho - 1 / rho) / 2
            curvature, factor = map(box, on_box(centre.mid() + acb(around_zero(wide), around_zero(tall))))
            growth = greatest_rise(slope, curvature, wide, tall)
            bound = (height + growth).upper().exp() * factor.abs_upper() * half * 64 / (15 * (rho - 1))
            if not (growth.is_finite() and bound.is_finite()):
                break
            needed = ((nats(bound) - self.log_tolerance) / log(ratio) + 1) / 2
            if best is not None and needed > best[0] - 1:
                break
            best = needed, bound, rho
        if best is None or not best[0] <= self.most_nodes:
            return False
        needed, bound, rho = best
        size, value, total = rule_size(needed), self.integrand.value, arb(0)
        for node, weight in gauss_rule(size, -(-ctx.prec // 64) * 64):
            step = half * node
            total += (value(centre + step) + value(centre - step)) * weight
            budget.check(20)
        self.total += total * half + around_zero(bound / rho ** (2 * size - 1))
        return True


def _near_poles(near: Near) -> Near:
    """`nan_at_poles`, for the functions of an `Integrand` that give several values."""

    def call(centre: arb) -> tuple[Number, Number, OnBox]:
        found = nan_at_poles(near)(centre)
        height, slope, on_box = (NAN, NAN, lambda z: NAN) if found is NAN else found
        guarded = nan_at_poles(on_box)
        return height, slope, lambda z: (NAN, NAN) if (pair := guarded(z)) is NAN else pair

    return call


def _over_part(integrand: Integrand, a: Number, b: Number) -> arb:
    if (span := Range(a, b)).is_resolved:
        return _Quadrature(integrand, span).run()
    total = (b - ball(a)) * ball(integrand.direct(hull(a, b)))
    with ctx.workprec(2 * ctx.prec):  # the range may be too narrow to hold points at this precision
        span = Range(a, b)
        return total if total.is_finite() or not span.is_resolved else _Quadrature(integrand, span).run()


def integrate(functions: tuple[Function, ...], lines: tuple[Line, ...], lo: Number, hi: Number) -> Number:
    """`functions` make an `Integrand`, which may have kinks or poles at the roots of the lines."""
    if lo == hi:
        return ZERO
    if hi < lo:
        return -integrate(functions, lines, hi, lo)
    value, direct, log_slope, near = functions
    obstacle = budget.obstacle
    integrand = Integrand(value, nan_at_poles(direct), nan_at_poles(log_slope), _near_poles(near))
    total: Number = ZERO
    with ctx.workprec(ctx.prec + GUARD_BITS):
        for a, b in cut_at_roots(lines, lo, hi):
            try:
                total += _over_part(integrand, a, b)
            except _Undefined as error:
                budget.note_obstacle(str(error))
                return NAN
    budget.note_obstacle(obstacle)  # any that this integral met has been passed
    return total
