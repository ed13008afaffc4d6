"""Tricomi's function U(a, b, z) for z > 0.

For a > 0, Gamma(a) U is the integral of exp(-zt) (t/(1 + t))^a (1 + t)^(b - 1)/t over t > 0. So it falls with
a and z, rises with b, and is no larger in size at a complex z than at its real part.
"""

from flint import arb, ctx, fmpq

from symevidence.balls.elementary import power
from symevidence.balls.functions.method import are_real, from_bound, method, roughly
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
from symevidence.balls.numbers import UNIT, ZERO, Number, Real, hull

_ARB_MAX_PARAMETER = 32  # beyond this Arb's own function may stall or give up
_ARB_MAX_DENOMINATOR = 10**6


def _of_arb(a: Real, b: Real, z: Real) -> arb:
    if not all(-_ARB_MAX_PARAMETER < x < _ARB_MAX_PARAMETER for x in (a, b)):
        return DECLINED
    # Short of the asymptotic range the series cancels: keep that under half the precision.
    extra = int(6 * float(z)) + 64 if z < ctx.prec + 4 * _ARB_MAX_PARAMETER else 0
    return with_guard_bits(lambda: arb(z).hypgeom_u(a, b), GUARD_BITS + extra, tries=2)


def _integral(a: fmpq, b: fmpq, z: fmpq) -> arb:
    with ctx.workprec(ctx.prec + size_bits(a) + 8):
        gamma = arb(a).gamma()
    # Arb's own function stalls where a parameter is very near a whole number.
    if max(a.q, b.q) < _ARB_MAX_DENOMINATOR and is_accurate(value := _of_arb(a, b, z), ctx.prec):
        return value * gamma
    return power_integral(z, [(0, a - 1), (-1, b - a - 1)], ZERO, None)


def _real(a: Real, b: Real, z: Real) -> arb:
    if not z > 0:
        return DECLINED
    if a > 0:
        return over_corners(_integral, [a, b, z], [FALLING, RISING, FALLING]) / arb(a).gamma()
    if a - b + 1 > 0:  # Kummer's transformation
        return arb(z) ** (1 - b) * _real(a - b + 1, 2 - b, z)
    return _of_arb(a, b, z)


def _bound(a: Number, b: Number, z: Number) -> arb:
    return roughly(_real, a, b, z.real.lower()) if are_real(a, b) and a > 0 else DECLINED


def _on_tail(a: Number, b: Number, z: Number) -> Number | None:
    """It is z^-a times the mean of (1 + g/z)^(b - a - 1), for g of the gamma distribution with shape a.

    So z^(b - 1) U is monotone too, as U itself is, and one of the two has a limit at zero unless b = 1.
    """
    if not (are_real(a, b) and a > 0 and z > 0) or z.range() > 0:
        return None
    edge = z.range().upper()
    if not edge.is_finite():
        return power(z - UNIT * (b - a - 1), -a)
    if b > 1:
        return hull(_real(a, b, edge) * edge ** (b - 1), arb(b - 1).gamma() / arb(a).gamma()) * z ** (1 - b)
    return hull(_real(a, b, edge), arb(1 - b).gamma() / arb(a - b + 1).gamma()) if b < 1 else None


tricomi = method(_real, from_bound(_real, _bound), _on_tail)
