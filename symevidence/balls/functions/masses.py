"""The masses that beta, gamma and Student distributions give to an interval: negative if it is reversed."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from flint import arb, ctx, fmpq

from symevidence.balls.elementary import side, whole_power
from symevidence.balls.functions.power_integral import power_integral
from symevidence.balls.functions.precision import (
    DECLINED,
    FALLING,
    GUARD_BITS,
    RISING,
    exact_ends,
    is_accurate,
    log_beta,
    over_corners,
    saturating,
    size_bits,
)
from symevidence.balls.functions.series import series_sum
from symevidence.balls.numbers import HALF, ONE, ZERO, Real, is_infinite

_TERMS_PER_BIT = 50  # past this, quadrature is faster than the series
_ARB_MAX_SHAPE = 100  # Arb's upper incomplete gamma is quick up to here at every precision


def _linear_series(top: fmpq, top_step: fmpq, bottom: fmpq, bottom_step: int, accuracy: int) -> arb:
    """The sum of the series whose k-th ratio of terms is (top + k top_step) / (bottom + k bottom_step)."""
    unit = top.q.lcm(top_step.q).lcm(bottom.q)
    first, step, below = (int((x * unit).p) for x in (top, top_step, bottom))
    return series_sum(
        (first, step, 0), (below, int(unit) * bottom_step, 0), accuracy + 12, _TERMS_PER_BIT * accuracy
    )


class _Family(ABC):
    """A distribution on (0, end) with exact, positive shapes."""

    end: ClassVar[fmpq | None]
    lower_tail_trends: ClassVar[tuple[int, ...]]  # in each shape
    mean: fmpq
    size: fmpq  # of the logarithms in the density

    @abstractmethod
    def __init__(self, *shapes: fmpq) -> None: ...

    @abstractmethod
    def outer_tail(self, x: fmpq, accuracy: int) -> arb:
        """The tail beyond x that does not hold the mean, by a series; nan if that is long."""

    @abstractmethod
    def integral(self, lo: fmpq, hi: fmpq | None) -> arb:
        """The mass between two points of the support, by quadrature."""

    def tail(self, x: fmpq, upper: bool) -> arb:
        if x <= 0 or (self.end is not None and x >= self.end):
            return arb(int(upper == (x <= 0)))
        wanted = ctx.prec
        with ctx.workprec(wanted + GUARD_BITS + size_bits(self.size + x)):
            value = self.outer_tail(x, wanted)
            if upper != (x > self.mean):
                value = 1 - value
            if is_accurate(value, wanted):
                return value
            return self.integral(x, self.end) if upper else self.integral(fmpq(0), x)


class _Beta(_Family):
    end = fmpq(1)
    lower_tail_trends = (FALLING, RISING)

    def __init__(self, a: fmpq, b: fmpq) -> None:
        self.a, self.b, self.size, self.mean = a, b, a + b, a / (a + b)

    def outer_tail(self, x: fmpq, accuracy: int) -> arb:
        a, b, x = (self.b, self.a, 1 - x) if x > self.mean else (self.a, self.b, x)
        series = _linear_series((a + b) * x, x, a + 1, 1, accuracy)
        return series * (a * arb(x).log() + b * arb(1 - x).log() - log_beta(a, b)).exp() / a

    def integral(self, lo: fmpq, hi: fmpq | None) -> arb:
        return power_integral(0, [(0, self.a - 1), (1, self.b - 1)], lo, hi) / log_beta(self.a, self.b).exp()


class _Gamma(_Family):
    end = None
    lower_tail_trends = (FALLING,)

    def __init__(self, shape: fmpq) -> None:
        self.size = self.mean = shape

    def outer_tail(self, x: fmpq, accuracy: int) -> arb:
        shape = self.mean
        if x <= shape:
            series = _linear_series(x, fmpq(0), shape + 1, 1, accuracy) / shape
        elif shape <= _ARB_MAX_SHAPE:
            # Short of the asymptotic range the series cancels 1.5x bits: keep that under half the precision.
            with ctx.workprec(ctx.prec + (int(3 * x) if x < ctx.prec + shape else 0)):
                return arb(x).gamma_upper(shape, regularized=1)
        else:
            # Integration by parts: while the terms are positive, their geometric bound holds the remainder.
            series = _linear_series(shape - 1, fmpq(-1), x, 0, accuracy) / x
        return series * (shape * arb(x).log() - x - arb(shape).lgamma()).exp()

    def integral(self, lo: fmpq, hi: fmpq | None) -> arb:
        return power_integral(1, [(0, self.mean - 1)], lo, hi) / arb(self.mean).gamma()


def _tail(family: type[_Family], shapes: Sequence[Real], x: Real, upper: bool) -> arb:
    if is_infinite(x):
        return arb(int(upper == (x < 0)))
    trends = [-trend if upper else trend for trend in (RISING, *family.lower_tail_trends)]

    def at(end: Real) -> arb:
        return over_corners(lambda u, *exact: family(*exact).tail(u, upper), [end, *shapes], trends)

    return saturating(at, x, (upper, not upper))


def _mass(family: type[_Family], shapes: Sequence[Real], lo: Real, hi: Real, mean: arb) -> arb:
    if not all(shape > 0 for shape in shapes):
        return DECLINED
    if lo <= 0:
        return _tail(family, shapes, hi, False)
    if (is_infinite(hi) and hi > 0) or (family.end is not None and hi >= family.end):
        return _tail(family, shapes, lo, True)
    wanted = ctx.prec
    with ctx.workprec(wanted + 12):
        if mean > hi:
            value = _tail(family, shapes, hi, False) - _tail(family, shapes, lo, False)
        elif mean < lo:
            value = _tail(family, shapes, lo, True) - _tail(family, shapes, hi, True)
        else:
            value = 1 - _tail(family, shapes, lo, False) - _tail(family, shapes, hi, True)
    if is_accurate(value, wanted):
        return value
    # The tails cancel. Unless the inputs' own radii are to blame, integrate over the interval itself.
    exact = [ends[0] for ends in map(exact_ends, (lo, hi, *shapes)) if ends and ends[0] == ends[1]]
    if len(exact) < 2 + len(shapes) or exact[0] > exact[1]:
        return value
    distribution = family(*exact[2:])
    with ctx.workprec(wanted + GUARD_BITS + size_bits(distribution.size)):
        return distribution.integral(exact[0], exact[1]) if exact[0] < exact[1] else arb(0)


def beta_mass(a: Real, b: Real, lo: Real, hi: Real) -> arb:
    """The probability of (lo, hi) under beta(a, b). The ends may lie outside (0, 1)."""
    return _mass(_Beta, (a, b), lo, hi, arb(a) / (a + b))


def gamma_mass(shape: Real, lo: Real, hi: Real) -> arb:
    """The probability of (lo, hi) under the gamma distribution with rate 1."""
    return _mass(_Gamma, (shape,), lo, hi, arb(shape))


def student_mass(nu: fmpq | arb, lo: Real, hi: Real) -> arb:
    """The probability of (lo, hi) under Student's t, by the beta distribution of nu/(nu + t^2)."""
    if not nu > 0:
        return DECLINED
    if lo >= 0 and hi >= 0:
        lo, hi = -hi, -lo

    def outer(x: Real) -> Real:
        return ZERO if is_infinite(x) else nu / (nu + whole_power(x, 2))

    def from_centre(x: Real) -> arb:
        is_far = x > 1 or x < -1
        share = ONE if is_infinite(x) else 1 - outer(x) if is_far else whole_power(x, 2) * outer(x) / nu
        return side(x) * beta_mass(HALF, nu / 2, ZERO, share)

    # Near the centre `outer` is 1 less a square, which would lose half the digits.
    if lo < 0 and hi < 0 and (hi < -HALF or 2 * hi < lo):
        return beta_mass(nu / 2, HALF, outer(lo), outer(hi)) / 2
    return (from_centre(hi) - from_centre(lo)) / 2
