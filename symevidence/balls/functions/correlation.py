"""The likelihood of a correlation, integrated over one side of zero."""

from flint import arb, ctx, fmpq

from symevidence.balls.functions.hypergeometric import gauss_series, hyp2f1
from symevidence.balls.functions.precision import (
    DECLINED,
    FALLING,
    GUARD_BITS,
    RISING,
    Real,
    log_beta,
    over_corners,
    size_bits,
    with_guard_bits,
)
from symevidence.balls.functions.series import binomial_bits
from symevidence.balls.numbers import HALF, UNIT

_TERMS_PER_BIT = 100
_MAX_CANCELLED_BITS = 2000


def _at_rationals(n: fmpq, r: fmpq, e: fmpq) -> arb:
    if not (n > 1 and -1 < r < 1 and e > -1):
        return DECLINED
    wanted, a, square = ctx.prec, (n - 1) / 2, r * r
    log_size = binomial_bits(a, square)
    max_terms = _TERMS_PER_BIT * wanted
    is_long = (a + wanted // 2) * square > max_terms * (1 - square)
    if r < 0 and (is_long or log_size > _MAX_CANCELLED_BITS + wanted):
        return DECLINED

    def both_parts() -> arb:
        even_weight = log_beta(HALF, e + 1).exp() / 2
        even = even_weight * hyp2f1(a, a, e + 3 * HALF, square)
        if r > 0 and even > even_weight * 2 ** (wanted + 2):
            total = 2 * even - even_weight * UNIT  # the wrong side gives less than r = 0 does
        elif is_long:
            return DECLINED
        else:
            series = gauss_series(a + HALF, a + HALF, e + 2, square, 2 * max_terms, 3 * HALF)
            total = even + series * r * arb(a).rising(HALF) ** 2 / (e + 1)
        return total * hyp2f1(HALF, HALF, n - HALF, HALF)

    return with_guard_bits(
        both_parts, GUARD_BITS + size_bits(n + e) + (int(log_size) if r < 0 else 0), tries=2
    )


def half_correlation(n: Real, r: Real, e: Real) -> arb:
    """The integral of (1 - p^2)^e (1 - rp)^(3/2 - n) 2F1(1/2, 1/2; n - 1/2; (1 + rp)/2) on (0, 1), or nan.

    The factors that hold r rise with rp, and are their value at 0 times the sum of (a)_(j/2)^2 (2rp)^j / j!,
    where a = (n - 1) / 2. Even and odd j each integrate to a hypergeometric series.
    """
    if isinstance(n, arb):
        return DECLINED
    return over_corners(lambda r, e: _at_rationals(fmpq(n), r, e), [r, e], [RISING, FALLING])
