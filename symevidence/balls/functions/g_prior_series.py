"""Series for the integral of v^(p - 1/2) exp(-av) w^p (1 - xw)^-m over v > 0, where w = 1 / (1 + v).

It is a default Bayes factor over sqrt(a/pi): the t test's for p = 1/2. The loops are written for speed.
"""

import math

from flint import arb, ctx, fmpq

from symevidence.balls.functions.precision import DECLINED, GUARD_BITS, size_bits
from symevidence.balls.functions.series import binomial_bits, scaled_terms
from symevidence.balls.numbers import HALF, Rational

_MAX_LOST_BITS = 8000
_MAX_FALL_BITS = 1000


def _nearest_integer(value: arb) -> int:
    """An integer within 2 of a positive ball, or -1 if the ball is too wide."""
    return int(value.mid().floor().fmpz()) if value.rad() < 1 else -1


def scaled_expint(a: fmpq, odd: int) -> arb:
    """e^a E_v(a) for v = 1 if `odd`, else for v = 1/2."""
    rate = arb(a)
    if a > 4 * ctx.prec:
        return rate.hypgeom_u(1, 1 if odd else 1.5)
    return rate.exp() * (-(-rate).ei() if odd else rate.sqrt().erfc() * (arb.pi() / rate).sqrt())


def tricomi_pair(shape: fmpq, a: fmpq) -> tuple[arb, arb]:
    """U(k, 3/2, a) at k = shape and shape + 1, by the recurrence; 2 shape is a whole number."""
    first = scaled_expint(a, 0)
    if shape.q == 1:
        k, lower, upper = fmpq(1), arb(1), first
    else:
        k, lower, upper = 3 * HALF, arb(a).rsqrt(), 2 * (1 - a * first) * arb(a).rsqrt()
    while k <= shape:
        k, lower, upper = k + 1, upper, ((2 * k + a - 3 * HALF) * upper - lower) / (k * (k - HALF))
    return lower, upper


def _binomial_terms(
    m: Rational, x: fmpq, odd: int, accuracy: int, max_terms: int
) -> tuple[list[int], int, int] | None:
    """`scaled_terms` for (m + h)_k x^k / (1 + h)_k, where h = odd/2."""
    m1, m2, x1, x2 = int(m.numerator), int(m.denominator), int(x.p), int(x.q)
    if (m1 + m2 * accuracy // 2) * x1 > max_terms * m2 * (x2 - x1):  # surely too long
        return None
    top = ((2 * m1 + odd * m2) * x1, 2 * m2 * x1, 0)
    bottom = ((2 + odd) * m2 * x2, 2 * m2 * x2, 0)
    return scaled_terms(top, bottom, accuracy, max_terms, int(binomial_bits(m, x)))


def t_series(a: fmpq, m: Rational, x: fmpq, odd: int, max_terms: int) -> arb:
    """The sum of (m + h)_k x^k e(k) / (1 + h)_k, where e(k) = e^a E_(k+h+1/2)(a) and h = odd/2; or nan.

    For h = 0 it is the integral for p = 1/2, expanded in w. The e(k) fall, and obey
    e(k+1) = (1 - a e(k)) / (k + h + 1/2). In integers, an error of 2 units grows over i steps to at most
    2 (2i + 1) a^i / i!, and e(k) collects k + 1 of those.
    """
    wanted, a1, a2 = ctx.prec, int(a.p), int(a.q)
    found = _binomial_terms(m, x, odd, wanted + 8 + (a2 // a1).bit_length() // 2, max_terms)
    if found is None:
        return DECLINED
    terms, scale, slack = found
    length, ceiling = len(terms), a1 // a2 + 1
    worst = min(length, ceiling)
    if worst * (ceiling // worst).bit_length() > _MAX_LOST_BITS + 8 * wanted:
        return DECLINED
    growth = 4 * (length + 1) ** 2 * (ceiling**worst // math.factorial(worst) + 1)
    bits = wanted + (growth * (ceiling + length)).bit_length()
    with ctx.workprec(bits + 8 + abs(a1.bit_length() - a2.bit_length())):
        first = integral = _nearest_integer(scaled_expint(a, odd) * (1 << bits))
    if first < 0:
        return DECLINED
    total, one, rate = 0, a2 << (bits + 1), 2 * a1
    for term, order in zip(terms, range((1 + odd) * a2, (2 * length + 1) * a2, 2 * a2), strict=True):
        total += term * integral
        integral = (one - rate * integral) // order
    return arb(total, slack * (first + 2) + sum(terms) * growth) / (1 << (scale + bits))


def regression_series(a: fmpq, p: Rational, m: Rational, x: fmpq, max_terms: int) -> arb:
    """The integral as the sum of (m)_k x^k J(k) / k!, where J(k) has w^k in place of (1 - xw)^-m; or nan.

    The J(k) fall, and (p + k) J(k+1) = (k - 1/2 - a) J(k) + a J(k-1). In integers, with A above a, step k
    adds a unit to the error and multiplies it by at most (2A + 1 - k) / k, or by 1 once k > A.
    """
    a1, a2, p1, p2 = int(a.p), int(a.q), int(p.numerator), int(p.denominator)
    ceiling = a1 // a2 + 1
    fall = int((p + 1) * size_bits(2 + (m + 1) * x / ((1 - x) * ceiling))) + size_bits(1 / a)  # of J, in bits
    if p2 > 2 or fall > _MAX_FALL_BITS:
        return DECLINED
    found = _binomial_terms(m, x, 0, ctx.prec + fall + 4, max_terms)
    if found is None:
        return DECLINED
    terms, scale, slack = found
    length = len(terms)
    growth = (length + 2) * math.comb(2 * ceiling, min(length, ceiling))
    bits = ctx.prec + fall + growth.bit_length()
    if bits > _MAX_LOST_BITS // 4 + 3 * ctx.prec:
        return DECLINED
    shape = p + HALF
    with ctx.workprec(bits + GUARD_BITS + int((p + 2) * (2 * size_bits(a) + 4))):
        first, second = tricomi_pair(shape, a)
        current, following = 1 << bits, _nearest_integer((1 - shape * second / first) * (1 << bits))
    if following < 0:
        return DECLINED
    total, unit = 0, 2 * a2 * p2
    rate, pull, order = 2 * a1 * p2, (a2 - 2 * a1) * p2, 2 * a2 * (p1 + p2)
    for term in terms:
        total += term * current
        current, following = following, (pull * following + rate * current) // order
        pull += unit
        order += unit
    error = (slack << bits) + sum(terms) * growth
    return arb(total, error) / (1 << (scale + bits)) * first * arb(shape).gamma()
