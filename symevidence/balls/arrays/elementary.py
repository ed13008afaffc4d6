"""Elementary functions and decimal digits, on arrays of balls.

numpy's own functions carry no proof, so they only supply first guesses.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from flint import arb, fmpq

from symevidence.balls.arrays.arithmetic import (
    DOWN,
    ROUNDING,
    UP,
    BallArray,
    FloatArray,
    Mask,
    normalised,
    two_product,
    two_sum,
)

_STEPS = 2**14  # in the table of exponentials from 0 to 1
_LARGEST_EXPONENT = 640
_STIRLING_FROM, _STIRLING_TERMS = 30, 8
_STIRLING_WEIGHTS = [fmpq.bernoulli(2 * k) / (2 * k * (2 * k - 1)) for k in range(1, _STIRLING_TERMS + 2)]
_TABLED_HALVES = 4096  # whose log gamma is kept, as counts make most of its arguments
_LARGEST_POWER_OF_TEN = 250
_GRIDS = np.array([[100.0], [10.0], [1.0]])  # of 15, 16 and 17 digits, in units of the last


@cache
def _exponentials() -> tuple[BallArray, BallArray]:
    wholes, steps = np.arange(-_LARGEST_EXPONENT, _LARGEST_EXPONENT + 1.0), np.arange(128) / 128
    first, coarse, fine = (BallArray.exactly(x).by_arb(arb.exp) for x in (wholes, steps, steps / 128))
    return first, coarse[np.arange(_STEPS) // 128] * fine[np.arange(_STEPS) % 128]


@cache
def _log_gammas() -> BallArray:
    return _by_stirling(BallArray.exactly(np.arange(_TABLED_HALVES) / 2))


@cache
def _powers_of_ten() -> BallArray:
    exponents = np.arange(-_LARGEST_POWER_OF_TEN, _LARGEST_POWER_OF_TEN + 1.0)
    return BallArray.exactly(exponents).by_arb(lambda exponent: 10**exponent)


def _looked_up(table: BallArray, at: FloatArray) -> BallArray:
    """Unknown where `at` is no place in the table."""
    places = np.minimum(np.maximum(at.astype(np.intp), 0), table.high.size - 1)
    radius = np.where(places == at, table.radius[places], np.nan)
    return BallArray(table.high[places], table.low[places], radius)


def polynomial(coefficients: Sequence[BallArray], x: BallArray) -> BallArray:
    total = x * coefficients[-1]
    for coefficient in reversed(coefficients[1:-1]):
        total = (total + coefficient) * x
    return total + coefficients[0]


def exp(x: BallArray) -> BallArray:
    """From two tables, and the series in what is left over: r + low, where r is exact and below 2^-15.

    Within the tables |low| < 2^-43. The terms past 1 + r + r^2/2 are found in floats, to 16u of their sizes.
    Those that are left out come to less than 2^-101. A radius s < 1/2 multiplies the result by 1 +- 2s.
    """
    steps = np.rint(x.high * _STEPS)
    r, whole = x.high - steps / _STEPS, np.floor(steps / _STEPS)
    square, error = two_product(r, r)
    first, second = two_sum(r, square * 0.5)
    later = square * r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r / 720)))
    shift = x.low * (1 + (first + later + x.low * 0.5))
    high = 1 + first
    low = (first - (high - 1)) + (second + error * 0.5 + later + shift)
    radius = (abs(later) + abs(shift)) * 2.0**-49 + ROUNDING + np.where(x.radius < 0.5, 2 * x.radius, np.nan)
    wholes, fractions = _exponentials()
    result = normalised(high, low, radius) * _looked_up(fractions, steps - whole * _STEPS)
    return result * _looked_up(wholes, whole + _LARGEST_EXPONENT)


def log(x: BallArray) -> BallArray:
    """A guess, and log(1 + d) for its error.

    For |d| < 1/4 that is within |d|^3 of d - d^2/2, which is found to 4u; and its slope is below 2.
    """
    guess = np.log(x.high)
    ratio = x * exp(BallArray.exactly(-guess))
    size = abs(d := (ratio.high - 1) + ratio.low)
    radius = (size * (size * size + 2.0**-51) + 2 * ratio.radius) * UP
    return BallArray(*two_sum(guess, d - d * d * 0.5), np.where(size + ratio.radius < 0.25, radius, np.nan))


def sqrt(x: BallArray) -> BallArray:
    """Newton's step from the rounded root. It leaves out 2 u^2 of the result, and rounds by 6 u^2.

    The roots of two positive numbers differ by at most their own difference over either root.
    """
    root = np.sqrt(x.high)
    square, error = two_product(root, root)
    radius = np.where(x.is_positive & (x.high > 2.0**-900), x.radius / root + root * ROUNDING, np.nan)
    return normalised(root, (x.high - square - error + x.low) / (root + root), radius)


def log_gamma(x: BallArray) -> BallArray:
    """For x > 0."""
    x = x.spread(x.high.size)
    result = _looked_up(_log_gammas(), np.where(x.is_float, 2 * x.high, 0))
    if (is_left := np.isnan(result.radius)).any():
        result[is_left] = _by_stirling(x[is_left])
    return result


def _by_stirling(x: BallArray) -> BallArray:
    """Stirling's series errs by a share of its next term. Arb takes the small x.

    The later terms fall a hundredfold, so floats find their sum to 32u from a z that is right to 2u.
    """
    result = BallArray.unknown(x.high.size)
    is_large = (x.high > _STIRLING_FROM) & (x.radius < x.high * 2.0**-53)
    if (is_small := x.is_positive & (x.high <= _STIRLING_FROM)).any():
        result[is_small] = x[is_small].by_arb(arb.lgamma)
    if is_large.any():
        z, (first, *weights, last) = x[is_large], _STIRLING_WEIGHTS
        square = 1 / (z.high * z.high)
        later, rest = np.zeros(square.size), square * abs(float(last))
        for weight in reversed(weights):
            later, rest = (later + float(weight)) * square, rest * square
        series = BallArray.exactly(later).widened(abs(later) * 2.0**-48 + 2 * rest) + first
        result[is_large] = (z - 0.5) * log(z) - z + (series / z + (2 * arb.pi()).log() / 2)
    return result


def _scaled(x: BallArray, digits: int) -> BallArray:
    """Times the power of ten that as a rule leaves `digits` digits before the point."""
    places = digits - 1 + _LARGEST_POWER_OF_TEN - np.floor(np.log10(x.magnitude))
    return x * _looked_up(_powers_of_ten(), places)


def has_digits(x: BallArray, digits: int) -> Mask:
    """Whether all of a ball rounds to the same significant digits."""
    scaled = _scaled(x, digits)
    least, rest = scaled.magnitude * DOWN - scaled.radius, scaled.high - np.rint(scaled.high) + scaled.low
    is_scaled = (least > float(10 ** (digits - 1))) & (scaled.greatest_size < float(10**digits))
    return is_scaled & (abs(rest - np.rint(rest)) + scaled.radius < 0.4999)


def decimals(floats: FloatArray) -> BallArray:
    """The decimals that the floats show, as their `repr` does. In a close call the ball is unknown.

    That is the decimal of the fewest digits that rounds to the float, and the nearest if there are several.
    At most one has 15 digits or fewer, and one always has 17. Below a power of two the floats are twice as
    dense, so there only the first kind is looked for. The offset from it is found to 2^-39 of a last digit.
    """
    size = abs(floats)
    if (is_whole := (floats == np.rint(floats)) & (size < 2.0**53)).all():
        return BallArray.exactly(floats)
    scaled = _scaled(BallArray.exactly(size), 17)
    is_scaled = (scaled.high > 2.0**53) & (scaled.high < 2e17) & (scaled.radius < 2.0**-40)
    units, last = scaled.high / size, scaled.high.astype(np.int64) % 100 + scaled.low
    offsets = last - np.rint(last / _GRIDS) * _GRIDS
    # A decimal rounds to the float if it is within half a gap of it.
    below, above, spans = (size - np.nextafter(size, 0)) * units, np.spacing(size) * units, 2 * abs(offsets)
    is_found = spans < np.minimum(below, _GRIDS) * 0.9999
    is_absent, offset = (spans > above * 1.0001) & (below == above), np.array(np.nan)
    for row in (2, 1, 0):
        offset = np.where(is_found[row], offsets[row], np.where(is_absent[row], offset, np.nan))
    low = np.where(is_whole, 0, offset / np.copysign(units, -floats))
    radius = np.where(is_scaled & ~np.isnan(offset), size * 2.0**-91, np.nan)
    return BallArray(floats, low, np.where(is_whole, 0, radius))
