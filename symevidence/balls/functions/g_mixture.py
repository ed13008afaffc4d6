"""The default Bayes factors of the t test and of regression: mixtures over Zellner's g."""

import math
from functools import lru_cache

from flint import arb, ctx, fmpq

from symevidence.balls.functions.power_integral import power_integral
from symevidence.balls.functions.precision import (
    DECLINED,
    FALLING,
    GUARD_BITS,
    HALF,
    RISING,
    Rational,
    Real,
    is_accurate,
    over_corners,
    size_bits,
    with_guard_bits,
)
from symevidence.balls.functions.series import scaled_terms

_TERMS_PER_BIT = 30  # past this, quadrature is faster than the series
_MAX_LOST_BITS = 20_000


def _first_integral(a: fmpq, odd: int, bits: int) -> int:
    """2^bits e^a E_v(a) to within 2, for v = 1 if `odd`, else 1/2."""
    wanted = ctx.prec
    ctx.prec = bits + 8 + abs(a.p.bit_length() - a.q.bit_length())
    try:
        rate = arb(a)
        if odd:
            value = -(-rate).ei() * rate.exp()
        else:
            root = rate.sqrt()
            value = root.erfc() * rate.exp() * arb.const_sqrt_pi() / root
        value *= 1 << bits
        return int(value.mid().floor().unique_fmpz()) if value.rad() < 1 else -1
    finally:
        ctx.prec = wanted


def exponential_series(a: fmpq, m: Rational, x: fmpq, odd: int, max_terms: int) -> arb:
    """The sum over k of (m + h)_k x^k / (1 + h)_k times e(k) = e^a E_(k+h+1/2)(a), where h = odd/2; or nan.

    The e(k) fall, and obey e(k+1) = (1 - a e(k)) / (k + h + 1/2). In integers, an error of 2 units grows
    over i steps to at most 2 (2i + 1) a^i / i!, and e(k) collects k + 1 of those.
    """
    wanted = ctx.prec
    m1, m2, x1, x2, a1, a2 = int(m.numerator), int(m.denominator), int(x.p), int(x.q), int(a.p), int(a.q)
    sum_bits = int(m1 / m2 * 1.44 * (math.log(x2) - math.log(x2 - x1)))
    found = scaled_terms(
        ((2 * m1 + odd * m2) * x1, 2 * m2 * x1, 0),
        ((2 + odd) * m2 * x2, 2 * m2 * x2, 0),
        wanted + 2,
        max_terms,
        sum_bits,
    )
    if found is None:
        return DECLINED
    terms, scale, slack = found
    length, ceiling = len(terms), a1 // a2 + 1
    worst = min(length, ceiling)
    growth = 4 * (length + 1) ** 2 * (ceiling**worst // math.factorial(worst) + 1)
    if growth.bit_length() > _MAX_LOST_BITS + wanted:
        return DECLINED
    bits = wanted + (growth * (ceiling + length)).bit_length()
    first = integral = _first_integral(a, odd, bits)
    if first < 0:
        return DECLINED
    total, one, rate = 0, a2 << (bits + 1), 2 * a1
    for term, order in zip(terms, range((1 + odd) * a2, (2 * length + 1) * a2, 2 * a2)):  # noqa: B905
        total += term * integral
        integral = (one - rate * integral) // order
    return arb(total, slack * (first + 2) + sum(terms) * growth) / (1 << (scale + bits))


def _by_laplace_expansion(a: fmpq, p: Rational, m: Rational, x: fmpq) -> arb:
    """The expansion in 1/a. As f is completely monotone, the error is below the first term left out.

    The coefficients come from (1 + v)(c + v) f' = -(mx + pc + pv) f.
    """
    wanted = ctx.prec
    ctx.prec += 12 + size_bits(m)
    try:
        c = 1 - x
        rate, shape = arb(a), arb(p + HALF)
        pull, step, lag, unit = arb(m * x + p * c), arb(1 + c), arb(p - 1), -rate * c
        total, previous, term, tolerance = arb(0), arb(0), arb(1), arb(2) ** -wanted
        factor = rate**-p * shape.gamma() * arb(c) ** -m / arb.const_sqrt_pi()
        for j in range(1, 2 * wanted):
            total += term
            term, previous = (pull * term + lag * previous) * shape / (unit * j), term * shape / rate
            if abs(term) < tolerance:
                return (total + arb(0, term)) * factor
            pull += step
            lag += 1
            shape += 1
        return DECLINED
    finally:
        ctx.prec = wanted


def _at_rationals(a: fmpq, p: Rational, m: Rational, x: fmpq) -> arb:
    if not (a > 0 and p >= 0 and m > 0 and 0 <= x < 1):
        return DECLINED
    wanted = ctx.prec
    if a * (1 - x) > 2 * wanted + 4 * (m * x + p):
        value = _by_laplace_expansion(a, p, m, x)
        if is_accurate(value, wanted - 4):
            return value
    if p == HALF and m * x < _TERMS_PER_BIT * wanted * (1 - x):
        value = exponential_series(a, m, x, 0, _TERMS_PER_BIT * wanted) * arb(a).sqrt() / arb.const_sqrt_pi()
        if is_accurate(value, wanted - 4):
            return value
    return power_integral(a, [(0, p - HALF), (-1, m - p), (x - 1, -m)], fmpq(0), None) * (a / arb.pi()).sqrt()


def g_mixture(a: Real, p: Real, m: Real, x: Real) -> arb:
    """E[(1 - w)^p (1 - xw)^-m], where w = h / (1 + h) and h is inverse gamma with shape 1/2 and scale a.

    With v = 1/h and c = 1 - x, it is sqrt(a/pi) times the integral of v^(p - 1/2) exp(-av) f(v), where
    f(v) = (1 + v)^(m - p) (c + v)^-m. It rises with m and x, falls with p, and over sqrt(a) falls with a.
    """
    if type(a) is not arb and type(x) is not arb and type(p) is not arb and type(m) is not arb:
        return _at_rationals(fmpq(a), p, m, fmpq(x))

    def over_root(a: fmpq, p: fmpq, m: fmpq, x: fmpq) -> arb:
        return _at_rationals(a, p, m, x) / arb(a).sqrt()

    return over_corners(over_root, [a, p, m, x], [FALLING, FALLING, RISING, RISING]) * arb(a).sqrt()


def _one_sided(nu: fmpq, x: fmpq, a: fmpq) -> arb:
    """`half_cauchy_hh` over sqrt(a)."""
    if not (nu > 0 and a > 0 and -1 < x < 1):
        return DECLINED
    m, square, max_terms = (nu + 1) / 2, x * x, 10 * _TERMS_PER_BIT * ctx.prec

    def both_parts() -> arb:
        even = exponential_series(a, m, square, 0, max_terms)
        if not even.is_finite():
            return even
        odd = exponential_series(a, m, square, 1, max_terms) * 2 * x * arb(m).rising(HALF)
        return (even + odd / arb.const_sqrt_pi()) / arb.const_sqrt_pi()

    if m * square > max_terms * (1 - square):
        return DECLINED
    cancelled = int(-1.45 * float(m) * math.log1p(-float(square))) if x < 0 else 0
    return with_guard_bits(both_parts, GUARD_BITS + cancelled, tries=2)


def half_cauchy_hh(nu: Real, x: Real, a: Real) -> arb:
    """The mean of exp(-(1 - x^2) t^2 / 2) hh(nu, xt) / hh(nu, 0) for half-Cauchy t with scale sqrt(2a), or nan."""
    return over_corners(lambda x, a: _one_sided(fmpq(nu), x, a), [x, a], [RISING, FALLING]) * arb(a).sqrt()
