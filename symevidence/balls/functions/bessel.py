"""The modified Bessel function K of any real order."""

from flint import arb, ctx, fmpq

from symevidence.balls.elementary import absolute, power
from symevidence.balls.functions.method import are_real, from_bound, method, real_part, roughly
from symevidence.balls.functions.power_integral import power_integral
from symevidence.balls.functions.precision import (
    DECLINED,
    FALLING,
    GUARD_BITS,
    RISING,
    is_accurate,
    over_corners,
    size_bits,
    with_guard_bits,
)
from symevidence.balls.numbers import HALF, UNIT, Number, Real, ball, hull, is_zero
from symevidence.errors import UndefinedError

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
    return over_corners(_at_rationals, [absolute(order), x], [RISING, FALLING])


def _bound(order: Number, z: Number) -> arb:
    """By that integral, it is no larger in size than at the real parts."""
    x = ball(real_part(z))
    return roughly(bessel_k, real_part(order), x.lower()) if x > 0 else DECLINED


def _on_tail(order: Number, x: Number) -> Number | None:
    """Far out it is sqrt(pi/2x) exp(-x) times the mean of (1 + g/2x)^(order - 1/2), for g of the gamma
    distribution with shape order + 1/2. Near zero x^order K falls, and K_0 + log x rises."""
    if not are_real(order) or not x > 0 or x.range() > 0:
        return None
    order, edge = abs(order), x.range().upper()
    if not edge.is_finite():
        mean = power(1 - UNIT * (order - HALF) / (2 * x), -order - HALF)
        return mean * (-x).exp() * (arb.pi() / (2 * x)).sqrt()
    if order > 0:
        return (
            hull(bessel_k(order, edge) * edge**order, arb(order).gamma() * arb(2) ** (order - 1)) / x**order
        )
    constant = hull(bessel_k(0, edge) + edge.log(), arb(2).log() - arb.const_euler())
    return constant - x.log() if is_zero(order) else None


def _checked(order: Real, x: Real) -> arb:
    if x <= 0:
        raise UndefinedError("besselk(nu, x) needs x > 0")
    return bessel_k(order, x)


second_kind = method(_checked, from_bound(bessel_k, _bound), _on_tail)
