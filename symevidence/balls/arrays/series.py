"""The series behind the everyday tests, on arrays of balls. Where one is long, the element is unknown.

Only the leading terms of a series need balls. For the rest, each step is monotone, so it runs in floats on a
row of lower bounds and a row of upper ones. Its constants are moved outwards to cover its roundings.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias, TypeVar

import numpy as np
from flint import arb

from symevidence.balls.arrays.arithmetic import (
    BallArray,
    FloatArray,
    Indices,
    Mask,
    choose,
    exact_product,
    exact_sum,
)
from symevidence.balls.arrays.elementary import exp, log, log_gamma, polynomial, sqrt
from symevidence.balls.functions import g_prior_short

Bits: TypeAlias = int | FloatArray  # for all elements, or for each
Block = TypeVar("Block", FloatArray, BallArray)

_LARGEST_BLOCK = 8192  # elements, which stay in the processor's cache
_CALL_COST = 700  # elements that take as long as one call of numpy does
_SINGLY = 250_000  # calls on one element that take as long as Arb's route
_ONE_SIDED_COST = 2  # of one value by that route, in two-sided ones
_LONGEST = 600  # steps
_SMALL_RATE = 10
_FLOAT_BITS = 53  # the rest are left to the leading terms; the spare bits cover what floats lose
_MOST_BITS = 96  # that two floats can give
_HALF, _ONE = BallArray.of(0.5), BallArray.of(1)
_SIDES = np.array([[-1.0], [1.0]])
_GAUSS_CUTS = np.unique(np.rint(np.geomspace(1, _LONGEST, 17)) - 1)[:, None]


def _outwards(roundings: int) -> FloatArray:
    """Factors for the two rows, which cover this many roundings of a positive number, and their own."""
    return 1 + _SIDES * ((roundings // 2 + 2) * 2.0**-52)


def _are_narrow(*balls: BallArray) -> Mask:
    """Whether each is positive, far from the limits of floats, and within two roundings of its `high`."""
    high, radius = np.array([x.high for x in balls]), np.array([x.radius for x in balls])
    return np.logical_and.reduce((radius < high * 2.0**-54) & (high > 2.0**-200) & (high < 2.0**200))


def _groups(calls: FloatArray) -> Iterator[Indices]:
    """The elements that are worth finding together, from the calls of numpy that each needs."""
    order = np.argsort(calls)[: np.count_nonzero(calls < _SINGLY)]
    parts = [order] if order.size else []
    while parts:
        part = parts.pop()
        firsts = np.arange(1, part.size + 1)
        together, rests = calls[part] * (_CALL_COST + firsts), part.size - firsts
        costs = together + np.minimum(_SINGLY * rests, calls[part[-1]] * (_CALL_COST + rests))
        if (cut := int(costs.argmin()) + 1) < part.size and together[cut - 1] < _SINGLY * cut:
            parts += part[:cut], part[cut:]
        elif together[-1] < _SINGLY * part.size:
            yield from (part[start : start + _LARGEST_BLOCK] for start in range(0, part.size, _LARGEST_BLOCK))


def _downwards(at: Callable[[FloatArray], Block], first: int, last: int, size: int) -> Iterator[Block]:
    """at(k) for k from first - 1 down to last. On short arrays it is called for many k at once."""
    steps, count = np.arange(first - 1.0, last - 1, -1), max(_LARGEST_BLOCK // size, 1)
    for start in range(0, steps.size, count):
        block = at(some := steps[start : start + count, None])
        yield from map(block.__getitem__, range(some.size))


def g_mixture(bits: Bits, a: BallArray, p: BallArray, m: BallArray, x: BallArray) -> BallArray:
    """`functions.g_mixture` for the t test, where p = 1/2 and 0 < x < 1."""
    size, rest = x.high.size, 1 - x
    odds, log_rest, root = x / rest, log(rest), sqrt(a / arb.pi())
    is_valid = p.is_float & (p.high == 0.5) & _are_narrow(a, m, odds)
    steps, leading = (
        _alternating_length(a, m, odds, part) for part in (bits, np.maximum(bits - _FLOAT_BITS, 1))
    )
    calls = np.where(is_valid & (a.high > 0.25) & (steps < _LONGEST), 10 * steps + 200 * leading, np.inf)
    result = BallArray.unknown(size)
    has_entire = is_valid & (a.high < _SMALL_RATE) & m.is_float & (m.high % 0.5 == 0) & (calls > _SINGLY / 24)
    if np.count_nonzero(has_entire) * 10 > _CALL_COST:
        by_quarters = [
            g_prior_short.entire_length(k, int(np.max(bits))) for k in range(1, 4 * _SMALL_RATE + 1)
        ]
        lengths = np.maximum(np.take(by_quarters, np.where(has_entire, 4 * a.high, 0).astype(int)), m.high)
        for at in _groups(np.where(has_entire, 300 * lengths, np.inf)):
            result[at] = _entire_sum(a[at], m[at], x[at], log_rest[at], root[at], int(lengths[at].max()) + 1)
            calls[at] = np.inf
    for at in _groups(calls):
        total = _alternating_sum(a[at], m[at], odds[at], int(steps[at].max()), int(leading[at].max()))
        result[at] = total * root[at]
    return result * exp(-m * log_rest)


def half_cauchy_hh(bits: int, nu: BallArray, x: BallArray, a: BallArray) -> BallArray:
    """`functions.half_cauchy_hh`: the two-sided factor, and its like over the odd powers of x."""
    m, square = exact_product(exact_sum(nu, _ONE), _HALF), x * x
    odds, result = square / (1 - square), BallArray.unknown(x.high.size)
    # On the wrong side the two parts cancel.
    log_size = m.high * np.log2(1 + odds.high)
    wanted = bits + np.where(x.high < 0, log_size + np.log2(2 + 2 * log_size), 0)
    steps = _alternating_length(a, m, odds, wanted) + 2
    is_valid = a.is_positive & nu.is_positive & (wanted < _MOST_BITS) & (steps < _LONGEST)
    for at in _groups(np.where(is_valid, (320 * steps + 4000) / _ONE_SIDED_COST, np.inf)):
        rate, power, upper = a[at], m[at], exact_sum(m[at], _HALF)
        gauss = hyp2f1(wanted[at], upper, _ONE.spread(at.size), BallArray.of(1.5).spread(at.size), square[at])
        odd = g_prior_short.odd_sum(rate, power, odds[at], gauss, int(steps[at].max()))
        odd *= x[at] * sqrt(rate) * exp(log_gamma(upper) - log_gamma(power)) * (2 / arb.pi())
        result[at] = g_mixture(wanted[at], rate, _HALF, power, square[at]) + odd
    return result


def _alternating_length(a: BallArray, m: BallArray, odds: BallArray, bits: Bits) -> FloatArray:
    _, ratio = g_prior_short.alternating_ratios(a.high, m.high, odds.high, bits)
    return np.where(ratio < 1, np.ceil(bits / -np.log2(ratio)), np.inf)


def _alternating_sum(a: BallArray, m: BallArray, odds: BallArray, steps: int, leading: int) -> BallArray:
    """`alternating_steps`, for narrow balls and a > 1/4.

    The lower bound of q(k + 1) stays above k, so a step takes less than its diagonal away, and errs by five
    roundings of that. A bound of the total that has left (0, 1) holds however it is rounded.
    """
    size, steps = a.high.size, max(steps, leading)
    one, outwards, inwards = _outwards(1) * np.ones(size), _outwards(5), _outwards(8)[::-1]
    diagonals = _downwards(lambda k: (a.high + (2 * k[:, None] + 0.5)) * outwards, steps, leading, 2 * size)
    weights = _downwards(lambda k: (m.high + k[:, None]) * odds.high * inwards, steps, leading, 2 * size)
    quotient = (a.high + np.array([[steps], [2 * steps + 0.5]])) * outwards
    total = np.zeros(size) + np.array([[0.0], [1.0]])
    for k, diagonal, weight in zip(range(steps, leading, -1), diagonals, weights, strict=True):
        total = one - weight * total[::-1] / quotient
        quotient = diagonal - k * (k - 0.5) / quotient
    start = BallArray.between(total), BallArray.between(quotient)
    return g_prior_short.alternating_steps(a, m, odds, *start, leading)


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


def hyp2f1(bits: Bits, a: BallArray, b: BallArray, c: BallArray, z: BallArray) -> BallArray:
    """2F1(a, b; c; z) for positive parameters and 0 < z < 1, after Euler's transformation if that helps."""
    first, second = c - a, c - b
    turns = first.is_positive & second.is_positive & (a.high + b.high > c.high)
    factor = choose(turns, exp((first - b) * log(1 - z)), 1)
    a, b = choose(turns, first, a), choose(turns, second, b)
    is_valid = _are_narrow(a, b, c, z) & (z.high < 1)
    steps, leading = _gauss_lengths(bits, a.high, b.high, c.high, z.high)
    result = BallArray.unknown(z.high.size)
    for at in _groups(np.where(is_valid & (steps < _LONGEST), 16 * steps + 200 * leading, np.inf)):
        result[at] = _gauss_sum(a[at], b[at], c[at], z[at], int(steps[at].max()), int(leading[at].max()))
    return result * factor


def _gauss_ratio(a: Block, b: Block, c: Block, z: Block, k: Block, following: Block) -> Block:
    return (a + k) * (b + k) / ((c + k) * following) * z


def _gauss_sum(a: BallArray, b: BallArray, c: BallArray, z: BallArray, steps: int, leading: int) -> BallArray:
    """For narrow balls. In floats, a ratio of terms errs by 15 roundings.

    From term L on, that ratio is at most q = z (1 + a/L) max(1, b/c), with a and b in either order. So the
    rest is at most 1/(1 - q) times that term.
    """
    size, outwards, exactly = z.high.size, _outwards(17), BallArray.exactly
    one = _outwards(1) * np.ones(size)
    larger, smaller = np.maximum(a.high, b.high), np.minimum(a.high, b.high)
    most = z.high * (larger / steps + 1) * np.maximum(smaller / c.high, 1)
    bounds = np.array([np.ones(size), np.where(most < 0.999, 1.001 / (1 - most), np.nan)])

    def ratio_bounds(k: FloatArray) -> FloatArray:
        return _gauss_ratio(a.high, b.high, c.high, z.high, k, k + 1)[:, None] * outwards

    def ratio_balls(k: FloatArray) -> BallArray:
        at, k = np.zeros(k.shape, np.intp) + np.arange(size), k + np.zeros(size)  # broadcasting is slow
        return _gauss_ratio(a[at], b[at], c[at], z[at], exactly(k), exactly(k + 1))

    for ratio in _downwards(ratio_bounds, steps, leading, size):
        bounds = bounds * ratio + one
    total = BallArray.between(bounds)
    for factor in _downwards(ratio_balls, leading, 0, size):
        total = total * factor + 1
    return total


def _gauss_lengths(bits: Bits, a: FloatArray, b: FloatArray, c: FloatArray, z: FloatArray) -> FloatArray:
    """About how many terms it takes, and how many of those need balls; from a few of their ratios."""
    starts, stops = _GAUSS_CUTS[:-1], _GAUSS_CUTS[1:]
    middles = (starts + stops - 1) / 2
    sizes = np.cumsum(np.log2(_gauss_ratio(a, b, c, z, middles, middles + 1)) * (stops - starts), 0)
    sizes -= np.maximum.accumulate(np.maximum(sizes, 0)) + np.log2(1 - z)
    wanted = bits + np.array([1, -_FLOAT_BITS])[:, None, None]
    return np.append(stops, np.inf)[np.count_nonzero(sizes > -wanted, 1)]
