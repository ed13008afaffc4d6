"""The default Bayes factors as the prior's scale tends to zero or to infinity."""

from flint import arb

from symevidence.balls.functions.g_prior import excess_rate, g_mixture, half_cauchy_hh, half_cauchy_near_zero
from symevidence.balls.numbers import HALF, Number, ball, hull
from symevidence.balls.tails import Tail


def _greatest(a: Number, *others: Number) -> arb | None:
    """If a alone is a tail, and is positive: a bound above it, which may be infinite."""
    if type(a) is not Tail or Tail in map(type, others) or not a > 0:
        return None
    return a.bounds()[1]


def g_mixture_tail(a: Number, p: Number, m: Number, x: Number) -> Number | None:
    """`g_mixture` is sqrt(a/pi) times the integral of v^(-1/2) exp(-av) G over v > 0, for w = 1/(1 + v).

    G = (1 - w)^p (1 - xw)^-m is at most v^p (1 - x)^-m, and G/v^p falls with v. So the value times a^p
    rises with a, up to a limit. For small a, `excess_rate` bounds it.
    """
    top = _greatest(a, p, m, x)
    if top is None or not (p > 0 and m > 0 and 0 <= x < 1):
        return None
    if not top.is_finite():
        least = a.bounds()[0]
        limit = ball(1 - x) ** -m * ball(p + HALF).gamma() / arb.const_sqrt_pi()
        return a**-p * hull(g_mixture(least, p, m, x) * least**p, limit)
    return 1 + a.sqrt() * excess_rate(0, top.upper(), p, m, x)


def half_cauchy_hh_tail(nu: Number, x: Number, a: Number) -> Number | None:
    """`half_cauchy_hh` is 2s/pi times the integral of l(u)/(s^2 + u^2) over u > 0, where s^2 = 2a.

    Times s it rises with s, and is at most twice the two-sided factor; for x < 0, at most that for x = 0.
    """
    top = _greatest(a, nu, x)
    if top is None or not (nu > 0 and -1 < x < 1):
        return None
    m = (nu + 1) / 2
    if not top.is_finite():
        least = a.bounds()[0]
        limit = (1 if x <= 0 else 2 * ball(1 - x * x) ** -m) / arb.const_sqrt_pi()
        return a**-HALF * hull(half_cauchy_hh(nu, x, least) * least.sqrt(), limit)
    return half_cauchy_near_zero(nu, x, a, 0, top.upper()) if top < HALF / 2 else None
