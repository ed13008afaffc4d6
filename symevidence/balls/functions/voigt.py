"""The Voigt function: a normal density convolved with a Cauchy density."""

from flint import acb, arb, fmpq

from symevidence.balls.functions.precision import (
    DECLINED,
    FALLING,
    GUARD_BITS,
    Real,
    over_corners,
    size_bits,
    with_guard_bits,
)


def _over_width(x: fmpq, y: fmpq) -> arb:
    if y <= 0:
        return DECLINED
    x = max(x, fmpq(0))  # the ball around an absolute value may reach just below zero

    def real_part() -> arb:
        z = acb(arb(y), arb(-x))
        return ((z * z).exp() * z.erfc()).real / y

    # The real part is smaller than the modulus by y/x or by exp(-x^2), whichever is the larger.
    cancelled = min(size_bits(x / y), int((2 * x * x).ceil()))
    return with_guard_bits(real_part, GUARD_BITS + 2 * size_bits(x + y) + cancelled)


def voigt(x: Real, y: Real) -> arb:
    """Re w(x + iy) for y > 0. Over y it is the integral of exp(-t^2) / (pi ((x - t)^2 + y^2)), which falls
    with |x| and with y."""
    return over_corners(_over_width, [abs(x), y], [FALLING, FALLING]) * y
