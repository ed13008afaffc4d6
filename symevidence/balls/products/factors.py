"""The elementary factors of a product. Slopes and curvatures are those of the logarithm."""

from collections.abc import Iterable
from functools import reduce
from math import expm1, inf, log1p, sqrt
from typing import NamedTuple, Protocol

from flint import arb, arb_poly, fmpq

from symevidence.balls.numbers import INF, Number, ball

NIL = arb(0)
FARTHEST_NODE = 1.001
_NEAREST = 0.92  # the share of the way to a singularity that an ellipse may go
_FEW_NATS = 8  # by which a constant may exceed a factor, and still bound it as well as a parabola does

# On an interval: numbers no more than the least slope, and no less than the greatest slope and curvature.
Bounds = tuple[arb, arb, arb]
Parabola = tuple[arb, arb, arb]  # its coefficients, lowest first


class Declined(Exception):
    """The product does not suit these methods, or they could not prove their result."""


class Ellipse(NamedTuple):
    """The points centre + u + iv, where |u| <= reach and v^2 = top - slant u^2."""

    centre: arb
    reach: arb
    top: arb
    slant: arb


class Factor(Protocol):
    def check(self, lo: Number, hi: Number) -> None:
        """Decline unless it is analytic, and not zero, between lo and hi."""

    def at(self, x: arb) -> tuple[arb, arb]:
        """The size and the slope."""

    def bounds(self, a: arb, b: arb) -> Bounds:
        """From a to b, within a range that was checked. Either may be infinite."""

    def ceiling(self, ellipse: Ellipse) -> Parabola:
        """In u, above log |f/f(centre)| on the ellipse. It declines unless f is analytic inside."""

    def guess(self, x: float, origin: float) -> tuple[float, float, float]:
        """Roughly log f(x)/f(origin), and the slope and curvature at x."""

    def clearance(self, centre: float, half: float, nats: float) -> float:
        """Roughly the largest minor semi-axis that is of use with foci at centre +- half; 0 if none is."""


class Transcendental(Factor, Protocol):
    """A factor that is no power of a polynomial."""

    def sizes(self, line: arb_poly, nodes: list[arb], nats: float) -> Iterable[arb]:
        """At line(node), to this accuracy. No node is larger in size than FARTHEST_NODE."""


class Gaussian:
    """exp(tilt x + bend x^2/2), where bend is not positive."""

    def __init__(self, tilt: Number, bend: Number) -> None:
        self.tilt, self.bend = ball(tilt), ball(bend)
        self._exponent = arb_poly([0, self.tilt, self.bend / 2])
        self._floats = float(self.tilt), float(self.bend)
        if not (bend < 0 or self.bend.is_zero()):
            raise Declined

    def check(self, lo: Number, hi: Number) -> None:
        pass

    def at(self, x: arb) -> tuple[arb, arb]:
        return self._exponent(x).exp(), self.tilt + self.bend * x

    def sizes(self, line: arb_poly, nodes: list[arb], nats: float) -> Iterable[arb]:
        return map(arb.exp, map(self._exponent(line), nodes))

    def bounds(self, a: arb, b: arb) -> Bounds:
        tilt, bend = self.tilt, self.bend
        if bend.is_zero():
            return tilt, tilt, bend
        return tilt + bend * b if b.is_finite() else -INF, tilt + bend * a if a.is_finite() else INF, bend

    def ceiling(self, ellipse: Ellipse) -> Parabola:
        centre, _, top, slant = ellipse
        return self.bend * top / -2, self.tilt + self.bend * centre, self.bend * (1 + slant) / 2

    def guess(self, x: float, origin: float) -> tuple[float, float, float]:
        tilt, bend = self._floats
        return (tilt + bend * (x + origin) / 2) * (x - origin), tilt + bend * x, bend

    def clearance(self, centre: float, half: float, nats: float) -> float:
        return inf


def _above_distance(power: arb, w: arb, square: arb, ellipse: Ellipse) -> Parabola:
    """Above power * log Q(u)/(w^2 + square) for a positive power, where Q(u) = (w + u)^2 + v^2 + square.

    Write Q(u) = Q(0) (1 + t). If -1 < t <= T and T >= 0, then log(1 + t) <= t - t^2/(2 + 2T).
    """
    _, reach, top, slant = ellipse
    base, rate, bend = w * w + square, 2 * w, 1 - slant
    middle, steep, turn = base + top, abs(rate), bend * reach
    if (least := steep - turn) > NIL:  # of |t Q(0)/u|
        bend -= least * least / (2 * (middle + (steep + turn) * reach))
    scale = power / middle
    return power * (middle / base).log(), scale * rate, scale * bend


def _past_tangent(least: arb) -> arb:
    """A bound of (t - log(1 + t))/t^2 for 1 + t >= least, where 0 < least <= 1.

    That is the integral of s/(1 + st) over 0 < s < 1, and the convex 1/(1 + st) lies below its chord.
    """
    if not least > NIL:
        raise Declined
    return (least + 2) / (6 * least)


def minor_axis(major: float, half: float) -> float:
    return sqrt(major * major - half * half) if major > half else 0.0


class RealRoot:
    """|x - root|^power."""

    def __init__(self, root: Number, power: Number) -> None:
        self.root, self.exponent, self.place, self.power = root, power, arb(root), arb(power)
        self._floats = float(self.place), float(self.power)
        self.sign = 1 if self.power > NIL else -1 if self.power < NIL else 0
        self.is_polynomial = self.sign >= 0 and type(power) is fmpq and power.q == 1

    def check(self, lo: Number, hi: Number) -> None:
        if not (self.root <= lo or hi <= self.root):
            raise Declined

    def at(self, x: arb) -> tuple[arb, arb]:
        w = x - self.place
        return abs(w) ** self.power, self.power / w

    def elasticity(self, inverse: arb) -> arb:
        """x times the slope, from 1/x."""
        return self.power / (1 - self.place * inverse)

    def base(self, line: arb_poly) -> arb_poly:
        return line - self.place if line[0] > self.place else self.place - line

    def bounds(self, a: arb, b: arb) -> Bounds:
        is_above = b > self.place
        if not (is_above or a < self.place):
            raise Declined
        near, far = (a - self.place, b - self.place) if is_above else (self.place - b, self.place - a)
        steep, flat = self.power / near if near > NIL else INF * self.sign, self.power / far
        if self.sign > 0:
            low, high, curvature = flat, steep, -flat / far
        else:
            low, high, curvature = steep, flat, -steep / near if near > NIL else INF
        return (low, high, curvature) if is_above else (-high, -low, curvature)

    def ceiling(self, ellipse: Ellipse) -> Parabola:
        """A negative power is at most its value at the real part."""
        w, power = ellipse.centre - self.place, self.power
        if self.sign < 0:
            slope = power / w
            return NIL, slope, -slope / w * _past_tangent(1 - ellipse.reach / abs(w))
        if not (self.is_polynomial or ellipse.reach < abs(w)):
            raise Declined
        return _above_distance(power / 2, w, NIL, ellipse)

    def guess(self, x: float, origin: float) -> tuple[float, float, float]:
        place, power = self._floats
        w = x - place
        return power * log1p((x - origin) / (origin - place)), power / w, -power / w / w

    def clearance(self, centre: float, half: float, nats: float) -> float:
        if self.is_polynomial:
            return inf
        place, power = self._floats
        share = 0.999 if power > 0 else _NEAREST * sqrt(-expm1(nats / power))
        return minor_axis(abs(centre - place) * share, half)


class ComplexRoots:
    """(w^2 + square)^power, where w = x - place and square is positive."""

    def __init__(self, place: Number, square: Number, power: Number) -> None:
        self.place, self.square, self.power = ball(place), ball(square), ball(power)
        self._floats = float(self.place), float(self.square), float(self.power)

    def check(self, lo: Number, hi: Number) -> None:
        pass

    def at(self, x: arb) -> tuple[arb, arb]:
        w = x - self.place
        base = w * w + self.square
        return base**self.power, 2 * self.power * w / base

    def elasticity(self, inverse: arb) -> arb:
        """x times the slope, from 1/x."""
        w = 1 - self.place * inverse
        return 2 * self.power / (w + self.square * inverse * inverse / w)

    def base(self, line: arb_poly) -> arb_poly:
        w = line - self.place
        return w * w + self.square

    def bounds(self, a: arb, b: arb) -> Bounds:
        """The slope is 2 power g, where g = w/(w^2 + square) turns just at w^2 = square.

        g' is 1/square at 0, and from there falls to -1/(8 square) at w^2 = 3 square, and then rises to 0.
        """
        square, first, last = self.square, a - self.place, b - self.place
        width, far = square.sqrt(), (3 * square).sqrt()
        turns = [w for w in (NIL, width, -width, far, -far) if not (w < first or last < w)]
        values, rates = [], []
        for w in (first, last, *turns):
            is_finite, size = w.is_finite(), w * w + square
            values.append(w / size if is_finite else NIL)
            rates.append((2 * square - size) / (size * size) if is_finite else NIL)
        slopes, changes = 2 * self.power * reduce(arb.union, values), reduce(arb.union, rates)
        return slopes.lower(), slopes.upper(), (2 * self.power * changes).upper()

    def ceiling(self, ellipse: Ellipse) -> Parabola:
        """The base is no smaller in size than its real part Q(u) = (w + u)^2 - v^2 + square.

        If that is positive on the ellipse, it is so inside. Write Q(u) = Q(0) (1 + t).
        """
        centre, reach, top, slant = ellipse
        w, power, bend = centre - self.place, self.power, 1 + slant
        base, steep = w * w + self.square, 2 * abs(w)
        middle, lowest = base - top, (steep / (2 * bend)).min(reach)
        least = middle - (steep - bend * lowest) * lowest
        if not least > NIL:
            raise Declined
        if not power < NIL:
            return _above_distance(power, w, self.square, ellipse)
        if (flat := power * (least / base).log()) < _FEW_NATS:
            return flat, NIL, NIL
        most, scale = steep + bend * reach, power / middle  # most is that of |t Q(0)/u|
        bend -= most * most / middle * _past_tangent(least / middle)
        return power * (middle / base).log(), 2 * scale * w, scale * bend

    def guess(self, x: float, origin: float) -> tuple[float, float, float]:
        place, square, power = self._floats
        w, start = x - place, origin - place
        size = w * w + square
        rise = power * log1p((x - origin) * (w + start) / (start * start + square))
        return rise, 2 * power * w / size, 2 * power * (square - w * w) / size / size

    def clearance(self, centre: float, half: float, nats: float) -> float:
        """The least of Q is 0 where 2 top^2 + (half^2 - w^2 - 2 square) top = square half^2."""
        place, square, power = self._floats
        middle = ((centre - place) ** 2 + 2 * square - half * half) / 4
        most = middle + sqrt(middle * middle + square * half * half / 2)
        return _NEAREST * sqrt(max(most, 0) * -expm1(-nats / abs(4 * power)))
