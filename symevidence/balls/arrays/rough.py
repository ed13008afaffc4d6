"""Arrays of balls around single floats. They are four times as quick, and serve for small terms."""

from typing import TypeAlias

import numpy as np
from flint import arb

from symevidence.balls.arrays.arithmetic import DOWN, UNDERFLOW, UP, BallArray, FloatArray

Operand: TypeAlias = "RoughArray | int | float | arb"

_ROUNDING = 2.0**-53


class RoughArray:
    """Each number lies within `radius` of `centre`."""

    __array_ufunc__ = None

    def __init__(self, centre: FloatArray, radius: FloatArray) -> None:
        self.centre, self.radius, self._size = centre, radius, abs(centre)

    @classmethod
    def of(cls, x: "Operand | BallArray") -> "RoughArray":
        if isinstance(x, RoughArray):
            return x
        fine = BallArray.of(x)
        return cls(fine.high, (fine.radius + abs(fine.low)) * UP)

    def fine(self) -> BallArray:
        return BallArray(self.centre, np.zeros_like(self.centre), self.radius)

    def __add__(self, other: Operand) -> "RoughArray":
        other = RoughArray.of(other)
        return _rounded(self.centre + other.centre, self.radius + other.radius)

    def __sub__(self, other: Operand) -> "RoughArray":
        other = RoughArray.of(other)
        return _rounded(self.centre - other.centre, self.radius + other.radius)

    def __rsub__(self, other: Operand) -> "RoughArray":
        return RoughArray.of(other) - self

    def __mul__(self, other: Operand) -> "RoughArray":
        other = RoughArray.of(other)
        radius = self._size * other.radius + self.radius * (other._size + other.radius)
        return _rounded(self.centre * other.centre, radius)

    def __truediv__(self, other: Operand) -> "RoughArray":
        other = RoughArray.of(other)
        quotient, least = self.centre / other.centre, np.maximum(other._size * DOWN - other.radius, 0)
        return _rounded(
            quotient, (self.radius + (abs(quotient) + UNDERFLOW) * other.radius + UNDERFLOW) / least
        )

    def __rtruediv__(self, other: Operand) -> "RoughArray":
        return RoughArray.of(other) / self

    __radd__, __rmul__ = __add__, __mul__


def _rounded(centre: FloatArray, radius: FloatArray) -> RoughArray:
    result = RoughArray(centre, radius)
    result.radius = (result._size * _ROUNDING + radius + UNDERFLOW) * UP
    return result
