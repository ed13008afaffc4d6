"""The modified Bessel function K of any real order."""

from flint import arb, ctx, fmpq

from symevidence.balls.functions.power_integral import power_integral
from symevidence.balls.functions.precision import (
    DECLINED,
    FALLING,
    GUARD_BITS,
    RISING,
    Real,
    is_accurate,
    over_corners,
    size_bits,
    with_guard_bits,
)
from symevidence.balls.numbers import HALF

_ARB_MAX_ORDER = 100  # beyond this Arb's own function may stall or give up


def _at_rationals(order: fmpq, x: fmpq) -> arb:
    if x <= 0:
        return DECLINED
    order = max(order, fmpq(0))  # the ball around an absolute value may reach just below zero
    guard = GUARD_BITS + size_bits(order + x)
    if order <= _ARB_MAX_ORDER:
        # Short of the asymptotic range the series cancels 3x bits: keep that under half the precision.
        extra = int(6 * x) if x < ctx.prec + 2 * order else 0
        value = with_guard_bits(lambda: arb(x).bessel_k(order), guard + extra, tries=2)
        if is_accurate(value, ctx.prec):
            return value
    with ctx.workprec(ctx.prec + guard):
        integral = power_integral(x, [(0, order - HALF), (-2, order - HALF)], fmpq(0), None)
        return integral * arb.pi().sqrt() * (order * arb(x / 2).log() - x - arb(order + HALF).lgamma()).exp()


def bessel_k(order: Real, x: Real) -> arb:
    """K_order(x) for x > 0. As the integral of exp(-x cosh t) cosh(order t), it rises with |order|."""
    return over_corners(_at_rationals, [abs(order), x], [RISING, FALLING])
