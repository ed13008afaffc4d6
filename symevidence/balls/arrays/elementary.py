"""Elementary functions and decimal digits, on arrays of balls.

numpy's own functions carry no proof, so they only supply first guesses.
"""

from collections.abc import Sequence
from functools import cache
from math import factorial

import numpy as np
from flint import arb, fmpq

from symevidence.balls.arrays.arithmetic import BallArray, FloatArray, Mask
from symevidence.balls.arrays.rough import RoughArray
from symevidence.balls.functions.g_prior_short import Ball
from symevidence.balls.numbers import UNIT

_STEPS = 128  # of each table of exponentials, for one step of the table above it
_LARGEST_EXPONENT = 640
_STIRLING_FROM, _STIRLING_TERMS = 30, 8
_LARGEST_POWER_OF_TEN = 250


@cache
def _exponentials() -> tuple[BallArray, ...]:
    wholes, steps = np.arange(-_LARGEST_EXPONENT, _LARGEST_EXPONENT + 1.0), np.arange(_STEPS) / _STEPS
    return tuple(BallArray.exactly(x).by_arb(arb.exp) for x in (wholes, steps, steps / _STEPS))


@cache
def _powers_of_ten() -> BallArray:
    exponents = np.arange(-_LARGEST_POWER_OF_TEN, _LARGEST_POWER_OF_TEN + 1.0)
    return BallArray.exactly(exponents).by_arb(lambda exponent: 10**exponent)


def _looked_up(table: BallArray, at: FloatArray) -> BallArray:
    is_inside = (at >= 0) & (at < table.high.size)
    return table[np.where(is_inside, at, 0).astype(np.intp)].where(is_inside)


def polynomial(coefficients: Sequence[Ball | arb], x: Ball) -> Ball:
    total = x * coefficients[-1]
    for coefficient in reversed(coefficients[1:-1]):
        total = (total + coefficient) * x
    return total + coefficients[0]


def exp(x: BallArray) -> BallArray:
    """From tables, and the series in what is left over. Below 1/2, its rest is under twice its next term."""
    steps = np.rint(x.high * _STEPS**2)
    rest = x - BallArray.exactly(steps / _STEPS**2)
    small = RoughArray.of(rest)
    later = polynomial([*(arb(1) / factorial(k) for k in (3, 4, 5, 6)), arb(0, 2) / factorial(7)], small)
    result = (((later * small).fine() + 0.5) * rest + 1) * rest + 1
    steps, finest = np.divmod(steps, _STEPS)
    whole, finer = np.divmod(steps, _STEPS)
    for table, at in zip(_exponentials(), (whole + _LARGEST_EXPONENT, finer, finest), strict=True):
        result *= _looked_up(table, at)
    return result.where(rest.greatest_size < 0.5)


def log(x: BallArray) -> BallArray:
    """A guess, and log(1 + d) for its error. For |d| < 1/2 that is within |d|^3 of d - d^2/2."""
    guess = BallArray.exactly(np.log(x.high))
    d = x * exp(-guess) - 1
    size = d.greatest_size
    return guess + (d - d * d * 0.5).widened(size * size * size).where(size < 0.5)


def sqrt(x: BallArray) -> BallArray:
    """A guess, times sqrt(1 + d). For |d| < 1/2 that is within d^2 of 1 + d/2."""
    guess = BallArray.exactly(np.sqrt(x.high))
    d = x / (guess * guess) - 1
    size = d.greatest_size
    return guess * (d * 0.5 + 1).widened(size * size).where(size < 0.5)


def log_gamma(x: BallArray) -> BallArray:
    """For x > 0. Stirling's series errs by a share of its next term. Arb takes the small x."""
    x = x.spread(x.high.size)
    result, is_large = BallArray.unknown(x.high.size), (x - _STIRLING_FROM).is_positive
    is_small = x.is_positive & ~is_large
    result[is_small] = x[is_small].by_arb(arb.lgamma)
    if is_large.any():
        z = x[is_large]
        weights = [fmpq.bernoulli(2 * k) / (2 * k * (2 * k - 1)) for k in range(1, _STIRLING_TERMS + 2)]
        square = 1 / RoughArray.of(z * z)
        later = polynomial([*map(arb, weights[1:-1]), UNIT * weights[-1]], square) * square
        series = (later.fine() + weights[0]) / z
        result[is_large] = (z - 0.5) * log(z) - z + (series + (2 * arb.pi()).log() / 2)
    return result


def _scaled(size: BallArray, digits: int) -> tuple[BallArray, Mask]:
    """Times a power of ten, and whether that is proved to leave `digits` digits before the point."""
    places = digits - 1 - np.floor(np.log10(size.high))
    scaled = size * _looked_up(_powers_of_ten(), places + _LARGEST_POWER_OF_TEN)
    return scaled, (scaled - 10 ** (digits - 1)).is_positive & (10**digits - scaled).is_positive


def _beside_whole(x: BallArray) -> BallArray:
    """x less a whole number, which is as a rule the nearest."""
    rest = x - BallArray.exactly(np.rint(x.high))
    return rest - BallArray.exactly(np.rint(rest.high))


def has_digits(x: BallArray, digits: int) -> Mask:
    """Whether all of a ball rounds to the same significant digits."""
    scaled, is_scaled = _scaled(x * BallArray.exactly(np.sign(x.high)), digits)
    return is_scaled & (_beside_whole(scaled).greatest_size < 0.4999)


def decimals(floats: FloatArray) -> BallArray:
    """The decimals that the floats show, as their `repr` does. In a close call the ball is unknown.

    That is the decimal of the fewest digits that rounds to the float, and the nearest if there are several.
    At most one has 15 digits or fewer, and one always has 17. Below a power of two the floats are twice as
    dense, so there only the first kind is looked for.
    """
    result = BallArray.unknown(floats.size)
    is_whole = (floats == np.rint(floats)) & (np.abs(floats) < 2.0**53)
    result[is_whole] = BallArray.exactly(floats[is_whole])
    pending = np.flatnonzero(~is_whole)
    for digits in (15, 16, 17):
        if not pending.size:
            break
        given = floats[pending]
        size = np.abs(given)
        scaled, is_scaled = _scaled(BallArray.exactly(size), digits)
        offset = _beside_whole(scaled)
        share = offset / scaled
        # The float times (1 - share) is the decimal. It rounds to the float if within half a gap of it.
        below, above = (size - np.nextafter(size, 0)) / size / 2, np.spacing(size) / size / 2
        is_found = is_scaled & (share.greatest_size < below * 0.9999) & (offset.greatest_size < 0.4999)
        is_absent = is_scaled & (np.abs(share.high) - share.radius > above * 1.0001) & (below == above)
        result[pending[is_found]] = BallArray.exactly(given[is_found]) * (1 - share[is_found])
        pending = pending[is_absent & (offset.greatest_size < 0.5001)]
    return result
