"""Arrays of balls, whose centres are sums of two floats: about 30 digits, at the speed of numpy.

The bounds rest on IEEE arithmetic alone, in which + - * / and sqrt err by at most u = 2^-53 of their result,
or by 2^-1075 if it underflows. An overflow or an undefined operation leaves a radius that is infinite or nan.
On short arrays the time goes on calling numpy, so the routines are written to make few calls.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

FloatArray: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Operand: TypeAlias = "BallArray | int | float | fmpq | arb"

BITS = 128  # Arb's precision while arrays are in use
# numpy takes an array of no shape more quickly than a float.
ROUNDING = np.array(2.0**-100)  # 64 u^2
UNDERFLOW = np.array(2.0**-1000)
# These cover the few roundings in a radius, and the low part of a centre.
UP, DOWN = np.array(1 + 2.0**-48), np.array(1 - 2.0**-48)
_SPLITTER, _ZERO = np.array(2.0**27 + 1), np.array(0.0)


def two_sum(a: FloatArray, b: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The rounded sum and its exact error (Knuth)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def _halves(a: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Two floats of 26 bits that add up to a (Veltkamp)."""
    scaled = a * _SPLITTER
    upper = scaled - (scaled - a)
    return upper, a - upper


def _product_error(
    product: FloatArray, a: tuple[FloatArray, FloatArray], b: tuple[FloatArray, FloatArray]
) -> FloatArray:
    """The exact error of a rounded product, from the halves of its factors (Dekker)."""
    return a[0] * b[0] - product + a[0] * b[1] + a[1] * b[0] + a[1] * b[1]


def two_product(a: FloatArray, b: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The rounded product and, unless that underflows, its exact error."""
    product, halves = a * b, _halves(a)
    return product, _product_error(product, halves, halves if b is a else _halves(b))


class BallArray:
    """Each number lies within `radius` of `high` + `low`, and |low| <= u |high|. A constant has no shape."""

    __array_ufunc__ = None  # so that numpy leaves the operators to this class

    def __init__(self, high: FloatArray, low: FloatArray, radius: FloatArray) -> None:
        self.high, self.low, self.radius, self.magnitude = high, low, radius, abs(high)
        self._split: tuple[FloatArray, FloatArray] | None = None

    @classmethod
    def exactly(cls, floats: FloatArray) -> "BallArray":
        zeros = np.zeros(floats.shape)
        return cls(floats, zeros, zeros)

    @classmethod
    def of(cls, x: Operand) -> "BallArray":
        if isinstance(x, BallArray):
            return x
        return _constant(*parts_of(x if type(x) is arb else arb(x)))

    @classmethod
    def between(cls, bounds: FloatArray) -> "BallArray":
        """From the lower bounds, in the first row, to the upper ones."""
        centre = (bounds[0] + bounds[1]) * 0.5
        radius = np.maximum(bounds[1] - centre, centre - bounds[0]) * UP
        return cls(centre, np.zeros(centre.shape), radius)

    @classmethod
    def unknown(cls, size: int) -> "BallArray":
        return cls(*np.full((3, size), np.nan))

    def __getitem__(self, at: int | Indices | Mask | slice) -> "BallArray":
        return BallArray(self.high[at], self.low[at], self.radius[at]) if self.high.ndim else self

    def __setitem__(self, at: Indices | Mask | slice, other: "BallArray") -> None:
        self.high[at], self.low[at], self.radius[at] = other.high, other.low, other.radius
        self.magnitude[at], self._split = other.magnitude, None

    def spread(self, size: int) -> "BallArray":
        if self.high.shape == (size,):
            return self
        return BallArray(*(np.full(size, part) for part in (self.high, self.low, self.radius)))

    def ball(self, at: int) -> arb:
        return arb(float(self.high[at]), float(self.radius[at])) + float(self.low[at])

    def _halves(self) -> tuple[FloatArray, FloatArray]:
        self._split = self._split or _halves(self.high)
        return self._split

    @property
    def greatest_size(self) -> FloatArray:
        return (self.magnitude + self.radius) * UP

    @property
    def is_positive(self) -> Mask:
        return self.high * DOWN > self.radius

    @property
    def is_float(self) -> Mask:
        """Whether the number is exactly `high`."""
        return ~np.logical_or(self.radius, self.low)

    def widened(self, error: FloatArray) -> "BallArray":
        """`error` may itself be low by a few roundings."""
        return BallArray(self.high, self.low, (self.radius + error + UNDERFLOW) * UP)

    def where(self, is_valid: Mask) -> "BallArray":
        """With the other elements unknown."""
        return BallArray(self.high, self.low, np.where(is_valid, self.radius, np.nan))

    def __neg__(self) -> "BallArray":
        return BallArray(-self.high, -self.low, self.radius)

    def __add__(self, other: Operand) -> "BallArray":
        """Only the two sums of small parts are rounded, by 4 u^2 of the sizes in all.

        Where the high parts cancel, what is left is a multiple of the last place of the small sum.
        """
        other = BallArray.of(other)
        total, error = two_sum(self.high, other.high)
        radius = self.radius + other.radius + (self.magnitude + other.magnitude) * ROUNDING
        return normalised(total, error + (self.low + other.low), radius)

    def __sub__(self, other: Operand) -> "BallArray":
        return self + -BallArray.of(other)

    def __rsub__(self, other: Operand) -> "BallArray":
        return -self + other

    def __mul__(self, other: Operand) -> "BallArray":
        """Four roundings, and the product of the low parts that is left out, come to 9 u^2 of the result."""
        other = BallArray.of(other)
        product = self.high * other.high
        error = _product_error(product, self._halves(), other._halves())
        error += self.high * other.low + self.low * other.high
        radius = self.magnitude * other.radius + self.radius * (other.magnitude + other.radius)
        return normalised(product, error, radius + abs(product) * ROUNDING)

    def __truediv__(self, other: Operand) -> "BallArray":
        """The remainder of a first quotient is at most 3u of the dividend, and is found to within 8 u^2.

        Its rounded division by `high` alone adds 7 u^2. With centres a and b, the radii r and s move the
        quotient by at most (r + s |a/b|)/(|b| - s).
        """
        other = BallArray.of(other)
        quotient = self.high / other.high
        product, size = quotient * other.high, np.abs(quotient)
        error = _product_error(product, _halves(quotient), other._halves())
        remainder = self.high - product - error + self.low - quotient * other.low
        least = np.maximum(other.magnitude * DOWN - other.radius, _ZERO)
        radius = (self.radius + (size + UNDERFLOW) * other.radius + UNDERFLOW) / least
        return normalised(quotient, remainder / other.high, radius + size * ROUNDING)

    def __rtruediv__(self, other: Operand) -> "BallArray":
        return BallArray.of(other) / self

    def __pow__(self, exponent: int) -> "BallArray":
        """For an exponent from 1 up."""
        result = self
        for bit in bin(exponent)[3:]:
            result = result * result * self if bit == "1" else result * result
        return result

    __radd__, __rmul__ = __add__, __mul__

    def by_arb(self, function: Callable[[arb], arb]) -> "BallArray":
        """A function of one ball, which is called once for each distinct centre."""
        flat = self.spread(self.high.size)
        _, first, inverse = np.unique(flat.high + 1j * flat.low, return_index=True, return_inverse=True)
        distinct = flat[first]
        np.maximum.at(distinct.radius, inverse, flat.radius)
        parts = np.array([parts_of(function(distinct.ball(at))) for at in range(len(first))])
        return BallArray(*parts.reshape(-1, 3).T)[inverse]


@lru_cache(maxsize=256)
def _constant(high: float, low: float, radius: float) -> BallArray:
    return BallArray(np.array(high), np.array(low), np.array(radius))


def choose(is_first: Mask, first: Operand, second: Operand) -> BallArray:
    if (a := BallArray.of(first)).high.shape == is_first.shape and is_first.all():
        return a
    b = BallArray.of(second)
    pairs = (a.high, b.high), (a.low, b.low), (a.radius, b.radius)
    return BallArray(*(np.where(is_first, *pair) for pair in pairs))


def exact_sum(a: BallArray, b: BallArray) -> BallArray:
    """a + b, with no radius where both are floats. A count then stays a count."""
    return _exact_where(a.is_float & b.is_float, lambda: two_sum(a.high, b.high), lambda: a + b)


def exact_product(a: BallArray, b: BallArray) -> BallArray:
    """ab, with no radius where both are floats and nothing underflows."""
    is_safe = (a.magnitude * b.magnitude > 2.0**-900) | ~np.logical_and(a.high, b.high)
    return _exact_where(a.is_float & b.is_float & is_safe, lambda: two_product(a.high, b.high), lambda: a * b)


def _exact_where(
    is_exact: Mask, of_floats: Callable[[], tuple[FloatArray, FloatArray]], of_balls: Callable[[], BallArray]
) -> BallArray:
    if is_exact.all():
        high, low = of_floats()
        return BallArray(high, low, abs(low * _ZERO))  # which is nan after an overflow
    x = of_balls()
    return BallArray(x.high, x.low, np.where(is_exact & np.isfinite(x.high), _ZERO, x.radius))


def normalised(large: FloatArray, small: FloatArray, radius: FloatArray) -> BallArray:
    """`small` is the smaller, or its last place divides `large`. So their sum's error is exact (Dekker)."""
    high = large + small
    return BallArray(high, small - (high - large), (radius + UNDERFLOW) * UP)


def parts_of(x: arb) -> tuple[float, float, float]:
    """The high part, low part and radius of a ball that holds x."""
    high = float(x)
    if x == high and abs(high) < np.inf:
        return high, 0.0, 0.0
    low = float(rest := x - high)
    if not (x.is_finite() and abs(low) <= abs(high) * 2.0**-53 < np.inf):
        return np.nan, np.nan, np.nan
    rest -= low
    return high, low, 0.0 if rest.is_zero() else float(rest.abs_upper()) * UP + UNDERFLOW
