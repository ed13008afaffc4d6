"""The default Bayes factors of the t test and of regression: mixtures over the prior's scale."""

from functools import partial
from typing import TypeGuard

from flint import arb, ctx, fmpq

from symevidence.balls.functions.g_prior_series import regression_series, t_series
from symevidence.balls.functions.g_prior_short import short_odd_series, short_series
from symevidence.balls.functions.power_integral import power_integral
from symevidence.balls.functions.precision import (
    DECLINED,
    FALLING,
    RISING,
    exact_ends,
    is_accurate,
    is_narrow,
    over_corners,
    with_guard_bits,
)
from symevidence.balls.functions.series import binomial_bits
from symevidence.balls.numbers import HALF, UNIT, Number, Real, around_zero, ball

_TERMS_PER_BIT = 60  # past this, quadrature is faster than the series
_MAX_CANCELLED_BITS = 2000
_NARROW_PRIOR = 0.02  # the a below which a range may be bounded better by its distance from 1


def _integral(a: fmpq, p: fmpq, m: fmpq, x: fmpq) -> arb:
    """`g_mixture` over sqrt(a/pi)."""
    if not (a > 0 and p >= 0 and m > 0 and x < 1):
        return DECLINED
    wanted, max_terms = ctx.prec, _TERMS_PER_BIT * ctx.prec
    if x >= 0:  # the ball around an x of zero may reach below it
        if p != HALF:
            value = regression_series(a, p, m, x, max_terms // 2)
        elif not is_accurate(value := short_series(a, m, x) * (arb.pi() / a).sqrt(), wanted):
            value = t_series(a, m, x, 0, max_terms)
        if is_accurate(value, wanted - 4):
            return value
    return power_integral(a, [(0, p - HALF), (-1, m - p), (x - 1, -m)], fmpq(0), None)


def _without_rounding(a: Real, power: Real) -> tuple[Real, arb]:
    """The midpoint of a narrow ball a, and a factor that covers its radius.

    It is for an integral that falls with a, and rises when multiplied by a^power.
    """
    if isinstance(a, arb) and is_narrow(a) and a > 0:
        return a.mid(), arb(0, power * a.rad() / a).exp()
    return a, arb(1)


def g_mixture(a: Real, p: Real, m: Real, x: Real) -> arb:
    """E[(1 - w)^p (1 - xw)^-m] for x < 1, where w = h / (1 + h) and h is inverse_gamma(1/2, a).

    With v = 1/h, it is sqrt(a/pi) times the integral of v^(p - 1/2) exp(-av) (1 + v)^(m - p) (1 - x + v)^-m,
    which rises with x, and falls with a and p. It rises with m where x > 0, and falls where x < 0. The
    integrand over v^(p - 1/2) exp(-av) falls with v; for x < 0, it does when it is also divided by v^m.
    """
    if p == HALF:
        value, wanted = short_series(a, m, x), ctx.prec - 4
        if is_accurate(value, wanted):
            return value
        if type(a) is fmpq and type(m) is fmpq and type(x) is fmpq and a > 0 and m > 0 and 0 <= x < 1:
            value = t_series(a, m, x, 0, _TERMS_PER_BIT * wanted) * (a / arb.pi()).sqrt()
            if is_accurate(value, wanted):
                return value
    centre, blur = _without_rounding(a, p + HALF if x >= 0 else p + HALF + m)

    def over_m(a: fmpq, p: fmpq, x: fmpq) -> arb:
        return over_corners(lambda m: _integral(a, p, m, x), [m], [RISING if x >= 0 else FALLING])

    value = over_corners(over_m, [centre, p, x], [FALLING, FALLING, RISING]) * blur * (a / arb.pi()).sqrt()
    if _spans_narrow_priors(centre) and x >= 0 and value.is_finite():
        return _within(value, 1 + centre.sqrt() * excess_rate(centre.lower(), centre.upper(), p, m, x))
    return value


def _spans_narrow_priors(a: Real) -> TypeGuard[arb]:
    """There a Bayes factor is nearly 1, though the integral and its factor sqrt(a) each change."""
    return type(a) is arb and not a.is_exact() and 0 < a < _NARROW_PRIOR


def _within(value: arb, other: arb) -> arb:
    return value.intersection(other) if other.is_finite() else value


def excess_rate(least: Real, greatest: arb, p: Real, m: Real, x: Real) -> arb:
    """(`g_mixture` - 1)/sqrt(a), for every a from `least` to the exact `greatest`, where x >= 0.

    It is the integral of (pi v)^(-1/2) exp(-av) (G - 1) over v > 0, where G = (1 - w)^p (1 - xw)^-m and
    w = 1/(1 + v). As (1 - xw)^-m is convex, |G - 1| <= C/v for C = p + 1 + (1 - x)^-m. So it differs from
    its value at a larger A by at most 2 C (sqrt(A) - sqrt(a)).
    """
    root, size = greatest.sqrt(), p + 1 + ball(1 - x) ** -m
    return (g_mixture(greatest, p, m, x) - 1) / root + around_zero(2 * size * (root - ball(least).sqrt()))


def _one_sided(nu: fmpq, x: fmpq, a: fmpq) -> arb:
    """`half_cauchy_hh` over sqrt(a/pi): the two-sided integral, and its like over the odd powers of x."""
    if not (nu > 0 and a > 0 and -1 < x < 1):
        return DECLINED
    wanted, m, square = ctx.prec, (nu + 1) / 2, x * x
    log_size = binomial_bits(m, square)
    if x > 0 and log_size > wanted:
        # The two sides average to the two-sided factor, and that of the wrong side lies between 0 and 1.
        value = 2 * _integral(a, HALF, m, square) - UNIT * (arb.pi() / a).sqrt()
        if is_accurate(value, wanted - 4):
            return value
    if log_size > _MAX_CANCELLED_BITS + wanted:
        return DECLINED

    def both_parts() -> arb:
        if not is_accurate(odd := short_odd_series(a, m, square), ctx.prec):
            odd = t_series(a, m, square, 1, 4 * _TERMS_PER_BIT * wanted)
        if not odd.is_finite():
            return odd
        return _integral(a, HALF, m, square) + odd * 2 * x * arb(m).rising(HALF) / arb.const_sqrt_pi()

    return with_guard_bits(both_parts, 12 + (int(log_size) if x < 0 else 0), tries=2)


def half_cauchy_hh(nu: Real, x: Real, a: Real) -> arb:
    """The mean of exp(-(1 - x^2) t^2 / 2) hh(nu, xt) / hh(nu, 0) for half-Cauchy t of scale sqrt(2a), or nan.

    With m = (nu + 1) / 2, it is sqrt(a/pi) times the integral of exp(-av) sqrt(w) F(x sqrt(w)) over v > 0,
    where F(y) is the sum of (m)_(j/2) y^j / (j/2)!. F rises, is log-convex, and solves
    (1 - y^2) F' = 2myF + F'(0) with F'(0) < 2 sqrt(m). That bounds the effect of rounding in x.
    The scale enters only through the half-Cauchy density, which is sqrt(a) times a multiple of 1/(2a + t^2).
    At each x it is monotone in nu, as a mean of exp(xtU) for a chi variable U, which rises with nu.
    """
    if isinstance(nu, arb):
        ends = exact_ends(nu)
        return DECLINED if ends is None else arb.union(*(half_cauchy_hh(end, x, a) for end in ends))
    factor, given_x = (a / arb.pi()).sqrt(), x
    if isinstance(x, arb) and is_narrow(x) and abs(x) < 1:
        slope = ((nu + 1) * abs(x) + arb(2 * nu + 2).sqrt()) / (1 - x * x)
        x, factor = x.mid(), factor * arb(0, x.rad() * slope).exp()
    centre, blur = _without_rounding(a, 1)
    value = over_corners(partial(_one_sided, fmpq(nu)), [x, centre], [RISING, FALLING]) * factor * blur
    if _spans_narrow_priors(centre) and value.is_finite():
        return _within(value, half_cauchy_near_zero(nu, given_x, centre, centre.lower(), centre.upper()))
    return value


def half_cauchy_near_zero(nu: Real, x: Real, a: Number, least: Real, greatest: arb) -> Number:
    """`half_cauchy_hh` for a ball or a tail a, between `least` and the exact `greatest` < 1/4.

    It is 2s/pi times the integral of l(u)/(s^2 + u^2) over u > 0, where s^2 = 2a. Here l(u) is
    E exp(xuU - u^2/2) for a chi variable U, so l'(0) = c = x E U and |l''| <= (1 - x^2)^-m = D. Then
    l - 1 - cu/(1 + u^2) is at most (D + |c|) u^2/2 in size, and its integral differs from that at any larger
    S by at most (D + |c|) pi (S - s)/4. The integral of the part in c is c log(1/s)/(1 - s^2).
    """
    m, s, edge = ball(nu + 1) / 2, (2 * a).sqrt(), (2 * greatest).sqrt()
    slope = x * arb(2).sqrt() * m.rising(HALF)
    rest = (half_cauchy_hh(nu, x, greatest) - 1) * arb.pi() / (2 * edge)
    rest += slope * edge.log() / (1 - edge * edge)
    error = (ball(1 - x * x) ** -m + abs(slope)) * arb.pi() * (edge - ball(2 * least).sqrt()) / 4
    return 1 + s * (rest + around_zero(error) - slope * s.log() / (1 - s * s)) * (2 / arb.pi())
