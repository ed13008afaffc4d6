"""The Voigt function: a normal density convolved with a Cauchy density."""

from flint import acb, arb, fmpq

from symevidence.balls.elementary import absolute
from symevidence.balls.functions.method import from_bound, method
from symevidence.balls.functions.precision import (
    DECLINED,
    FALLING,
    GUARD_BITS,
    over_corners,
    size_bits,
    with_guard_bits,
)
from symevidence.balls.numbers import HALF, UNIT, Number, Real, ball, box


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


def _real(x: Real, y: Real) -> arb:
    """For y > 0, Re w(x + iy)/y is the integral of exp(-t^2) / (pi ((x - t)^2 + y^2)), which falls with |x|
    and with y. Below the axis, w(z) = 2 exp(-z^2) - w(-z)."""
    if y > 0:
        return over_corners(_over_width, [absolute(x), y], [FALLING, FALLING]) * y
    mirrored = 2 * arb(y * y - x * x).exp() * arb(2 * x * y).cos()
    return mirrored - _real(x, -y) if y < 0 else mirrored / 2 if y == 0 else DECLINED


def _bound(x: Number, y: Number) -> arb:
    """It is the mean of w(iy + x) and w(iy - x). Above the axis, |w(z)| <= min(1, 1/(sqrt(pi) Im z))."""
    height = box(y).real.lower() - box(x).imag.abs_upper()
    return (1 / (arb.const_sqrt_pi() * height)).min(arb(1)) if height > 0 else DECLINED


def _on_tail(x: Number, y: Number) -> Number | None:
    """The integrand's denominator is at least y^2, and Jensen's inequality bounds the mean from below."""
    if not y > 0 or (ball(x).is_finite() and ball(y) > 0):
        return None
    least = y / (x * x + y * y + HALF)
    return (least + UNIT * (1 / y - least)) / arb.const_sqrt_pi()


voigt = method(_real, from_bound(_real, _bound), _on_tail)
