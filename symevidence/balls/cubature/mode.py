"""A rough search for the mode of a surface and its spread. It guides the work, and no bound rests on it."""

from collections.abc import Callable
from dataclasses import replace
from math import inf, isfinite, log, log2, pi, sqrt
from typing import NamedTuple

from flint import arb

from symevidence.balls.cubature.surface import Surface

_FARTHEST = 500.0
_LINEAR_REACH = 64  # standard deviations over which sinh is nearly linear, so that a straight ridge stays so


class Mode(NamedTuple):
    """The mode (u, v). The ridge through it has slope `tilt`; `across` is the spread of v about that."""

    u: float
    v: float
    along: float
    across: float
    tilt: float
    height: float

    @property
    def log_mass(self) -> float:
        return self.height + log(2 * pi * self.along * self.across)

    @property
    def spreads(self) -> tuple[float, float]:
        return self.along, sqrt(self.across**2 + (self.tilt * self.along) ** 2)


def power_of_two(x: float) -> float:
    return 2.0 ** round(log2(x))


def line_mode(height: Callable[[float], float], x: float, step: float) -> tuple[float, float]:
    """Near where a function is greatest, and its standard deviation there."""
    middle = height(x)
    for _ in range(300):
        left, right = height(x - step), height(x + step)
        drop = 2 * middle - left - right
        if max(left, right) > middle:
            x, middle = (x - step, left) if left > right else (x + step, right)
            step *= 2
        elif middle == -inf or drop < 0.2:
            step *= 2.5
        elif drop > 3:
            step /= min(sqrt(drop), 8)
        else:
            return x + step * (right - left) / (2 * drop), step / sqrt(drop)
        if abs(x) + step > _FARTHEST or step < 1e-14:
            break
    return (x if abs(x) < _FARTHEST / 8 else 0.0), 1.0


def _climb(surface: Surface, start: Mode) -> Mode:
    """By conjugate directions: the best v at two values of u gives the ridge, which is then followed."""
    u, v, along, across, tilt, _ = start

    def best_at(u: float, v: float) -> tuple[float, float]:
        return line_mode(lambda v: surface.height(u, v), v, across)

    for _ in range(40):
        v, across = best_at(u, v)
        tilt = (best_at(u + along / 4, v + tilt * along / 4)[0] - v) / (along / 4)
        top, spread = line_mode(lambda x: surface.height(x, v + tilt * (x - u)), u, along)  # noqa: B023
        is_settled = abs(top - u) < spread / 4 and along < 2 * spread < 4 * along
        u, v, along = top, v + tilt * (top - u), spread
        if is_settled or not abs(v) < _FARTHEST:
            break
    if not (max(abs(u), abs(v)) < _FARTHEST and isfinite(height := surface.height(u, v))):
        return start._replace(height=surface.height(start.u, start.v))
    return Mode(u, v, along, across, tilt, height)


def centred(surface: Surface) -> tuple[Surface, Mode]:
    """The surface with each whole line centred on the mode and scaled to its spread, and that mode."""
    mode = _climb(surface, Mode(0.125, 0.25, 1.0, 1.0, 0.0, 0.0))
    axes, place, spreads = list(surface.axes), [mode.u, mode.v], list(mode.spreads)
    for index, axis in enumerate(axes):
        if axis.is_line:
            x, _, _, slope = axis.place(arb(place[index]), 0, 0, 0)
            scale = power_of_two(float(slope) * min(spreads[index], 1) * _LINEAR_REACH / 2)
            axes[index] = replace(axis, centre=arb(float(x)), scale=arb(scale))
            place[index], spreads[index] = 0.0, 1 / _LINEAR_REACH
    if axes == list(surface.axes):
        return surface, mode
    surface = surface.with_axes(*axes)
    return surface, _climb(surface, Mode(place[0], place[1], spreads[0], spreads[1], 0.0, 0.0))
