"""The series behind the everyday tests, on arrays of balls. Where one is long, the element is unknown."""

from collections.abc import Iterator

import numpy as np
from flint import arb

from symevidence.balls.arrays.arithmetic import BallArray, FloatArray, Indices, choose
from symevidence.balls.arrays.elementary import exp, log, polynomial, sqrt
from symevidence.balls.arrays.rough import RoughArray
from symevidence.balls.functions import g_prior_short
from symevidence.balls.functions.g_prior_short import Ball
from symevidence.balls.numbers import UNIT

_LARGEST_GROUP = 8192  # which stays in the processor's cache
_CALL_COST = 1500  # elements that take as long as one call of numpy does
_LONGEST = 600  # steps for one element, with its share of the calls, that take as long as Arb's route
_SMALL_RATE = 10
_ENTIRE_COST = 2.5  # of a step of that series, in those of the others
_ROUGH_BITS = 44  # that a sum of floats keeps


def _groups(lengths: FloatArray, cost: float = 1) -> Iterator[tuple[Indices, int]]:
    """Elements of like length, with the greatest. Each group is the one that does the most for its cost."""
    order = np.argsort(lengths)[: np.count_nonzero(lengths < _LONGEST)]
    while order.size:
        next_ones = lengths[order[:_LARGEST_GROUP]]
        costs = (next_ones + 4) * cost * (1 + _CALL_COST / np.arange(1, next_ones.size + 1))
        size = int(costs.argmin()) + 1
        if costs[size - 1] > _LONGEST:
            return
        yield order[:size], int(next_ones[size - 1]) + 1
        order = order[size:]


def _fine_steps(length: int, bits: int) -> int:
    """How many of the leading terms need more than a float's precision."""
    return min(length, length * max(bits - _ROUGH_BITS, 0) // bits + 1)


def g_mixture(bits: int, a: BallArray, p: BallArray, m: BallArray, x: BallArray) -> BallArray:
    """`functions.g_mixture` for the t test, where p = 1/2 and 0 < x < 1."""
    size, rest = x.high.size, 1 - x
    is_valid = p.is_float & (p.high == 0.5) & a.is_positive & m.is_positive & x.is_positive & rest.is_positive
    odds, log_rest = x / rest, log(rest)
    ratio = g_prior_short.alternating_ratio(a.high, m.high, odds.high, bits)
    alternating = np.where(is_valid & (ratio < 1), bits / -np.log2(ratio), np.inf)
    suits = is_valid & (a.high < _SMALL_RATE) & m.is_float & (m.high % 0.5 == 0)
    by_quarters = [g_prior_short.entire_length(k, bits) for k in range(1, 4 * _SMALL_RATE + 1)]
    entire = np.maximum(np.take(by_quarters, np.where(suits, 4 * a.high, 0).astype(np.intp)), m.high)
    entire = np.where(suits & (entire * _ENTIRE_COST < alternating), entire, np.inf)
    root, result = sqrt(a / arb.pi()), BallArray.unknown(size)
    for at, length in _groups(np.where(entire < np.inf, np.inf, alternating)):
        result[at] = _alternating_sum(a[at], m[at], odds[at], length, _fine_steps(length, bits)) * root[at]
    for at, length in _groups(entire, _ENTIRE_COST):
        result[at] = _entire_sum(a[at], m[at], x[at], log_rest[at], root[at], length)
    return result * exp(-m * log_rest)


def _alternating_sum(a: BallArray, m: BallArray, odds: BallArray, length: int, fine: int) -> BallArray:
    rough = RoughArray.of
    first, second = g_prior_short.alternating_steps(rough(a), rough(m), rough(odds), length + 1, fine)
    total, quotient = g_prior_short.alternating_steps(a, m, odds, fine, 0, (first.fine(), second.fine()))
    return total / quotient


def _entire_sum(
    a: BallArray, m: BallArray, x: BallArray, log_rest: BallArray, root: BallArray, length: int
) -> BallArray:
    """`g_mixture` times (1 - x)^m, by `entire_coefficients`."""
    twice_m, rest = 2 * m.high, 1 - x
    earlier, y = 2 - twice_m % 2, sqrt(x)
    start = choose(earlier == 1, 0, y * (log(y + 1) - log_rest * 0.5))
    while (is_due := earlier < twice_m).any():
        start = choose(is_due, g_prior_short.next_start(start, BallArray.exactly(earlier), x, rest), start)
        earlier = earlier + 2
    factors = g_prior_short.entire_factors(m, length)
    regular = polynomial(g_prior_short.entire_coefficients(factors, x, start), -a) * rest * root
    singular = polynomial(g_prior_short.kummer_coefficients(m, length), -a * x) * exp(m * log_rest)
    return ((singular - regular) * exp(a)).where((length - a * 6).is_positive & (m.high <= length))


def hyp2f1(bits: int, a: BallArray, b: BallArray, c: BallArray, z: BallArray) -> BallArray:
    """2F1(a, b; c; z) for positive parameters and 0 < z < 1, after Euler's transformation if that helps.

    From term L on, the ratio of terms is at most q = z (1 + a/L) max(1, b/c) with b the smaller of the two,
    so the rest is at most 1/(1 - q) times that term.
    """
    first, second = c - a, c - b
    turns = first.is_positive & second.is_positive & (a.high + b.high > c.high)
    factor = choose(turns, exp((first - b) * log(1 - z)), 1)
    a, b = choose(turns, first, a), choose(turns, second, b)
    a, b = choose(a.high < b.high, b, a), choose(a.high < b.high, a, b)
    is_valid = a.is_positive & b.is_positive & c.is_positive & z.is_positive & (1 - z).is_positive
    result, lengths = BallArray.unknown(z.high.size), np.full(z.high.size, np.inf)
    lengths[is_valid] = _gauss_lengths(bits, *(part.high[is_valid] for part in (a, b, c, z)))
    for at, length in _groups(lengths):
        top, other, bottom, x = a[at], b[at], c[at], z[at]
        most = BallArray.exactly(np.maximum((other / bottom).greatest_size, 1))
        gap = 1 - x * (top / length + 1) * most
        rest, fine = (UNIT / gap).where(gap.is_positive), _fine_steps(length, bits)
        rough = RoughArray.of
        later = _gauss_steps(
            rough(top), rough(other), rough(bottom), rough(x), rough(rest), range(fine, length)
        )
        result[at] = _gauss_steps(top, other, bottom, x, later.fine(), range(fine))
    return result * factor


def _gauss_steps(a: Ball, b: Ball, c: Ball, z: Ball, total: Ball, steps: range) -> Ball:
    for k in reversed(steps):
        total = total * z * (a + k) * (b + k) / ((c + k) * (k + 1)) + 1
    return total


def _gauss_lengths(bits: int, a: FloatArray, b: FloatArray, c: FloatArray, z: FloatArray) -> FloatArray:
    """How many terms it takes, as far as floats can tell."""
    lengths, pending = np.full(z.size, np.inf), np.arange(z.size)
    term, total = np.ones(z.size), np.ones(z.size)
    for k in range(_LONGEST):
        term = term * z * (a + k) * (b + k) / ((c + k) * (k + 1))
        total += term
        is_done = ~(term > total * (1 - z) * 2.0**-bits)
        lengths[pending[is_done]] = k
        if is_done.any():
            pending = pending[~is_done]
            a, b, c, z, term, total = (part[~is_done] for part in (a, b, c, z, term, total))
        if not pending.size:
            break
    return lengths
