"""The default Bayes factors of the t test and of regression: mixtures over the prior's scale."""

from functools import partial

from flint import arb, ctx, fmpq

from symevidence.balls.functions.g_prior_series import regression_series, t_series
from symevidence.balls.functions.g_prior_short import short_series
from symevidence.balls.functions.power_integral import power_integral
from symevidence.balls.functions.precision import (
    DECLINED,
    FALLING,
    RISING,
    Real,
    exact_ends,
    is_accurate,
    is_narrow,
    over_corners,
    with_guard_bits,
)
from symevidence.balls.functions.series import binomial_bits
from symevidence.balls.numbers import HALF, UNIT

_TERMS_PER_BIT = 60  # past this, quadrature is faster than the series
_MAX_CANCELLED_BITS = 2000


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
    if p == HALF and is_accurate(value := short_series(a, m, x), ctx.prec - 4):
        return value
    centre, blur = _without_rounding(a, p + HALF if x >= 0 else p + HALF + m)

    def over_m(a: fmpq, p: fmpq, x: fmpq) -> arb:
        return over_corners(lambda m: _integral(a, p, m, x), [m], [RISING if x >= 0 else FALLING])

    return over_corners(over_m, [centre, p, x], [FALLING, FALLING, RISING]) * blur * (a / arb.pi()).sqrt()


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
    factor = (a / arb.pi()).sqrt()
    if isinstance(x, arb) and is_narrow(x) and abs(x) < 1:
        slope = ((nu + 1) * abs(x) + arb(2 * nu + 2).sqrt()) / (1 - x * x)
        x, factor = x.mid(), factor * arb(0, x.rad() * slope).exp()
    centre, blur = _without_rounding(a, 1)
    return over_corners(partial(_one_sided, fmpq(nu)), [x, centre], [RISING, FALLING]) * factor * blur
