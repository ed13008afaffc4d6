"""Beta masses as exact fractions."""

from flint import fmpq, fmpz

from symevidence import limits
from symevidence.balls.numbers import Rational

_MAX_TERMS = 100_000


def _rational_power(x: fmpq, exponent: fmpq) -> fmpq | None:
    if exponent.q > 1:
        if exponent.q > x.height_bits():
            return None
        root = fmpq(x.p.root(int(exponent.q)), x.q.root(int(exponent.q)))
        if root ** int(exponent.q) != x:
            return None
        x = root
    return x ** int(exponent.p)


def _split_sum(a: fmpq, y: fmpq, start: int, stop: int) -> tuple[fmpz, fmpz, fmpz]:
    """By binary splitting, over the ratios (a + j) y / (j + 1): their product p/q, and the sum s/q of the
    partial products that stop short of the last."""
    if stop - start == 1:
        ratio = (a + start) * y / stop
        return ratio.p, ratio.q, ratio.q
    middle = (start + stop) // 2
    p1, q1, s1 = _split_sum(a, y, start, middle)
    p2, q2, s2 = _split_sum(a, y, middle, stop)
    return p1 * p2, q1 * q2, s1 * q2 + p1 * s2


def _finite_sum(a: fmpq, b: fmpq, x: fmpq) -> fmpq | None:
    """I_x(a, b) = x^a times the sum of (a)_j (1 - x)^j / j! over j < b, for whole b."""
    if b.q != 1 or b > _MAX_TERMS or (power := _rational_power(x, a)) is None:
        return None
    _, denominator, numerator = _split_sum(a, 1 - x, 0, int(b.p))
    return power * fmpq(numerator, denominator)


def _lower_tail(a: fmpq, b: fmpq, x: fmpq) -> fmpq | None:
    if not 0 < x < 1:
        return fmpq(int(x > 0))
    if a == b and 2 * x == 1:
        return x
    if (a + b) * (x.height_bits() + (a.q * b.q).bit_length() - 1) > limits.MAX_EXACT_BITS:
        return None
    for mirrored in (a < b, a >= b):  # the shorter sum first
        tail = _finite_sum(b, a, 1 - x) if mirrored else _finite_sum(a, b, x)
        if tail is not None:
            return 1 - tail if mirrored else tail
    return None


def exact_beta_mass(a: Rational, b: Rational, lo: Rational, hi: Rational) -> fmpq | None:
    """The probability of (lo, hi) under beta(a, b), if a finite sum of workable size gives it."""
    if a <= 0 or b <= 0:
        return None
    below = _lower_tail(fmpq(a), fmpq(b), fmpq(lo))
    if below is None or (within := _lower_tail(fmpq(a), fmpq(b), fmpq(hi))) is None:
        return None
    return within - below
