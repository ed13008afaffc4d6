"""Arrays of balls, whose centres are sums of two floats: about 30 digits, at the speed of numpy.

The bounds rest on IEEE arithmetic alone, in which + - * and / err by at most u = 2^-53 of their result, or
by 2^-1075 if it underflows. An overflow or an undefined operation leaves a radius that is infinite or nan.
"""

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

FloatArray: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Operand: TypeAlias = "BallArray | int | float | fmpq | arb"

BITS = 128  # Arb's precision while arrays are in use
_ROUNDING = 2.0**-100  # 64 u^2
UNDERFLOW = 2.0**-1000
# These cover the few roundings in a radius, and the low part of a centre.
UP, DOWN = 1 + 2.0**-48, 1 - 2.0**-48
_SPLITTER = 2.0**27 + 1


def _sum(a: FloatArray, b: FloatArray) -> tuple[FloatArray, FloatArray]:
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


class BallArray:
    """Each number lies within `radius` of `high` + `low`, and |low| <= u |high|. A constant has no shape."""

    __array_ufunc__ = None  # so that numpy leaves the operators to this class

    def __init__(self, high: FloatArray, low: FloatArray, radius: FloatArray) -> None:
        self.high, self.low, self.radius = high, low, radius

    @classmethod
    def exactly(cls, floats: FloatArray) -> "BallArray":
        zeros = np.zeros_like(floats)
        return cls(floats, zeros, zeros)

    @classmethod
    def of(cls, x: Operand) -> "BallArray":
        if isinstance(x, BallArray):
            return x
        return cls(*np.array(parts_of(x if type(x) is arb else arb(x))))

    @classmethod
    def unknown(cls, size: int) -> "BallArray":
        return cls(*np.full((3, size), np.nan))

    def __getitem__(self, at: Indices | Mask | slice) -> "BallArray":
        return BallArray(self.high[at], self.low[at], self.radius[at]) if self.high.ndim else self

    def __setitem__(self, at: Indices | Mask | slice, other: "BallArray") -> None:
        """Only for an array that is still being filled, as sizes and halves are kept."""
        self.high[at], self.low[at], self.radius[at] = other.high, other.low, other.radius

    def spread(self, size: int) -> "BallArray":
        return BallArray(*(np.broadcast_to(part, size) for part in (self.high, self.low, self.radius)))

    def ball(self, at: int) -> arb:
        return arb(float(self.high[at]), float(self.radius[at])) + float(self.low[at])

    @cached_property
    def _size(self) -> FloatArray:
        return abs(self.high)

    @cached_property
    def _halves(self) -> tuple[FloatArray, FloatArray]:
        return _halves(self.high)

    @property
    def greatest_size(self) -> FloatArray:
        return (self._size + self.radius) * UP

    @property
    def is_positive(self) -> Mask:
        return self.high * DOWN > self.radius

    @property
    def is_float(self) -> Mask:
        """Whether the number is exactly `high`."""
        return (self.radius == 0) & (self.low == 0)

    def widened(self, error: FloatArray) -> "BallArray":
        """`error` may itself be low by a few roundings."""
        return BallArray(self.high, self.low, (self.radius + error + UNDERFLOW) * UP)

    def where(self, is_valid: Mask) -> "BallArray":
        """With the other elements unknown."""
        return BallArray(self.high, self.low, np.where(is_valid, self.radius, np.nan))

    def __neg__(self) -> "BallArray":
        return BallArray(-self.high, -self.low, self.radius)

    def __add__(self, other: Operand) -> "BallArray":
        """Only the two sums of small parts are rounded, by 4 u^2 of the sizes in all."""
        other = BallArray.of(other)
        total, error = _sum(self.high, other.high)
        radius = self.radius + other.radius + (self._size + other._size) * _ROUNDING + UNDERFLOW
        return BallArray(*_sum(total, error + (self.low + other.low)), radius * UP)

    def __sub__(self, other: Operand) -> "BallArray":
        return self + -BallArray.of(other)

    def __rsub__(self, other: Operand) -> "BallArray":
        return -self + other

    def __mul__(self, other: Operand) -> "BallArray":
        """Four roundings, and the product of the low parts that is left out, come to 9 u^2 of the result."""
        other = BallArray.of(other)
        product = self.high * other.high
        error = _product_error(product, self._halves, other._halves)
        error += self.high * other.low + self.low * other.high
        radius = self._size * other.radius + self.radius * (other._size + other.radius)
        return _normalised(product, error, radius + np.abs(product) * _ROUNDING)

    def __truediv__(self, other: Operand) -> "BallArray":
        """The remainder of a first quotient is at most 3u of the dividend, and is found to within 8 u^2.

        Its rounded division by `high` alone adds 7 u^2. With centres a and b, the radii r and s move the
        quotient by at most (r + s |a/b|)/(|b| - s).
        """
        other = BallArray.of(other)
        quotient = self.high / other.high
        product, size = quotient * other.high, np.abs(quotient)
        error = _product_error(product, _halves(quotient), other._halves)
        remainder = self.high - product - error + self.low - quotient * other.low
        least = np.maximum(other._size * DOWN - other.radius, 0)
        radius = (self.radius + (size + UNDERFLOW) * other.radius + UNDERFLOW) / least
        return _normalised(quotient, remainder / other.high, radius + size * _ROUNDING)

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


def choose(is_first: Mask, first: Operand, second: Operand) -> BallArray:
    a, b = BallArray.of(first), BallArray.of(second)
    pairs = (a.high, b.high), (a.low, b.low), (a.radius, b.radius)
    return BallArray(*(np.where(is_first, *pair) for pair in pairs))


def exact_sum(a: BallArray, b: BallArray) -> BallArray:
    """a + b, with no radius where both are floats. A count then stays a count."""
    return _exact_where(a.is_float & b.is_float, a + b)


def exact_product(a: BallArray, b: BallArray) -> BallArray:
    """ab, with no radius where both are floats and nothing underflows."""
    product = a * b
    is_safe = (np.abs(product.high) > 2.0**-900) | (a.high == 0) | (b.high == 0)
    return _exact_where(a.is_float & b.is_float & is_safe, product)


def _exact_where(is_exact: Mask, x: BallArray) -> BallArray:
    return BallArray(x.high, x.low, np.where(is_exact & np.isfinite(x.high), 0.0, x.radius))


def _normalised(large: FloatArray, small: FloatArray, radius: FloatArray) -> BallArray:
    """As `small` is the smaller, the error of their sum takes just two operations (Dekker)."""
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
