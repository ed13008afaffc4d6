"""The mass that the standard normal distribution gives to an interval."""

from flint import arb, fmpq

from symevidence.balls.functions.precision import (
    FALLING,
    GUARD_BITS,
    RISING,
    over_corners,
    saturating,
    size_bits,
    with_guard_bits,
)
from symevidence.balls.numbers import HALF, Real, is_infinite


def _erfc(x: arb) -> arb:
    # Arb's erfc loses x^2 / 2^30 bits on any inexact ball.
    return (x * x).gamma_upper(HALF, regularized=1) if x > 1000 else x.erfc()


def _upper_tail(x: fmpq) -> arb:
    return with_guard_bits(lambda: _erfc(x / arb(2).sqrt()) / 2, GUARD_BITS + 2 * size_bits(x))


def _below(x: Real) -> arb:
    return over_corners(lambda at: _upper_tail(-at), [x], [RISING])


def _between(lo: fmpq, hi: fmpq) -> arb:
    if lo == hi:
        return arb(0)
    if lo + hi < 0:
        lo, hi = -hi, -lo

    def difference() -> arb:
        left, right = lo / arb(2).sqrt(), hi / arb(2).sqrt()
        return (right.erf() - left.erf() if min(lo, hi) < 1 else _erfc(left) - _erfc(right)) / 2

    return with_guard_bits(difference, GUARD_BITS + 2 * size_bits(lo) + size_bits(lo / (hi - lo)))


def normal_mass(lo: Real, hi: Real) -> arb:
    """Phi(hi) - Phi(lo), without cancellation in the tails or on a narrow interval."""
    if is_infinite(lo):
        if is_infinite(hi):
            return arb(int(hi > 0) - int(lo > 0))
        return saturating(_below, hi, (0, 1)) if lo < 0 else -normal_mass(hi, lo)
    if is_infinite(hi):
        return over_corners(_upper_tail, [lo], [FALLING]) if hi > 0 else -normal_mass(hi, lo)
    return over_corners(_between, [lo, hi], [FALLING, RISING])
