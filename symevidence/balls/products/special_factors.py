"""The special functions that may be factors of a product."""

from bisect import bisect
from collections.abc import Iterable
from math import asinh, ceil, hypot, log, sqrt
from operator import mul

from flint import arb, arb_poly, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.functions.hypergeometric import gauss_ratios, hyp2f1
from symevidence.balls.functions.noncentral import hh_with_slope
from symevidence.balls.functions.series import scaled_terms
from symevidence.balls.numbers import INF, ONE, Number, around_zero, ball, sign
from symevidence.balls.products.factors import (
    FARTHEST_NODE,
    NIL,
    Bounds,
    Declined,
    Ellipse,
    Parabola,
    minor_axis,
)

_SPARE_NATS = 6  # in a series that stands for a factor
_NEAREST = 0.92  # the share of the way to the branch point of 2F1 that a bound may go
_LONGEST_SHARE = 0.75  # and that its local series may go
_GAUSS_TERMS_PER_BIT = 3  # past this, the differential equation is quicker than a partial sum of 2F1


def _series_rest(size: arb, ratio: arb, length: int) -> arb:
    """Cauchy's bound of the terms from `length` on, at this share of a radius where `size` is a bound."""
    if not ratio < 1:
        raise Declined
    return around_zero(size * ratio**length / (1 - ratio))


def _shortened(polynomial: arb_poly, nats: float) -> arb_poly:
    """For nodes: with its last terms, which are below exp(-nats), folded into the radius of the first."""
    least = arb(-nats).exp()
    length = bisect(range(polynomial.length()), False, 1, key=lambda k: abs(polynomial[k]) < least)
    rest = polynomial.right_shift(length)(arb(0, FARTHEST_NODE)) * arb(FARTHEST_NODE) ** length
    return polynomial.truncate(length) + around_zero(rest)


class Noncentral:
    """hh(nu, y) for nu >= 0, at y = offset + rate x. `functions.noncentral` has what is used of it."""

    def __init__(self, nu: Number, offset: Number, rate: Number) -> None:
        if not (nu >= 0 and sign(rate)):
            raise Declined
        self.nu, self.offset, self.rate = nu, ball(offset), ball(rate)
        self._order, self._precision = ball(nu), ctx.prec
        self._floats = sqrt(4 * float(self._order) + 2), float(self.offset), float(self.rate)

    def check(self, lo: Number, hi: Number) -> None:
        pass

    def at(self, x: arb) -> tuple[arb, arb]:
        """The slope in y changes at a rate below 1."""
        y = self.offset + self.rate * x
        with ctx.workprec(self._precision):
            value, slope = hh_with_slope(self.nu, y.mid())
        slope += around_zero(y.rad())
        return value * around_zero(slope * y.rad()).exp(), slope * self.rate

    def sizes(self, line: arb_poly, nodes: list[arb], nats: float) -> Iterable[arb]:
        """hh(y + w) = hh(y) exp(sw - w^2/2) g(w), where s is the slope at y.

        g is the moment generating function of u less its mean, so it is at least 1 on the real line; and
        |g| <= exp(|w|^2/2), as log hh is concave. Its series comes from hh'' = nu hh - y hh'. Balls widen
        along that as fast as the other solution grows.
        """
        line = line * self.rate + self.offset
        y = line[0].mid()
        line -= y
        reach = (abs(line[0]) + abs(line[1]) * FARTHEST_NODE).upper()
        far, nats, root = float(reach), nats + _SPARE_NATS, self._floats[0]
        length = nats + 8 * far * far
        for _ in range(2):  # Newton's steps to length log(length/(e far^2)) = 2 nats
            length = (2 * nats + length) / log(length / (far * far))
        count, lost = ceil(length) + 2, far * (hypot(float(y), root) + far) + 2 * log(root * far + 2)
        budget.check(12 * count + len(nodes) * count / 2)
        with ctx.workprec(ceil((nats + lost) / log(2))):
            value, slope = hh_with_slope(self.nu, y)
            mean = slope + y
            pull, level = slope + mean, self.nu - slope * mean
            first, second, third = NIL, arb(1), NIL
            terms = [second, third]
            for j in range(2, count):
                level += 1
                term = ((level * second + mean * first) / (j - 1) - pull * third) / j
                first, second, third = second, third, term
                terms.append(term)
        series = arb_poly(terms) + _series_rest(arb(count / 2).exp(), reach / arb(count).sqrt(), count)
        exponents = map(line * (slope - line * 0.5), nodes)
        return map(mul, map(series * value, map(line, nodes)), map(arb.exp, exponents))

    def _slope(self, x: arb, order: arb) -> arb:
        if not x.is_finite():
            return NIL if sign(x) == sign(self.rate) else -INF * sign(x)
        y = self.offset + self.rate * x
        return ((y * y + 4 * order).sqrt() - y) * self.rate / 2

    def bounds(self, a: arb, b: arb) -> Bounds:
        """The slope in y falls. It is E[u] - y, where E[u]^2 = y E[u] + nu + 1 - Var[u], and Var[u] <= 1."""
        first, last = (self._order + 1, self._order) if self.rate > 0 else (self._order, self._order + 1)
        return self._slope(b, last), self._slope(a, first), NIL

    def ceiling(self, ellipse: Ellipse) -> Parabola:
        """log hh is concave, and an imaginary part b of y multiplies its size by at most exp(b^2/2)."""
        centre, _, top, slant = ellipse
        (least, most, _), lift = self.bounds(centre, centre), self.rate * self.rate / 2
        return lift * top, least.union(most), -lift * slant

    def guess(self, x: float, origin: float) -> tuple[float, float, float]:
        least, offset, rate = self._floats
        y, start = offset + rate * x, offset + rate * origin
        root = hypot(y, least)
        rise = y * (root - y) - start * (hypot(start, least) - start)
        rise += least * least * (asinh(y / least) - asinh(start / least))
        return rise / 4, (root - y) * rate / 2, (y / root - 1) * rate * rate / 2

    def clearance(self, centre: float, half: float, nats: float) -> float:
        """A long panel would need a long series, or too many bits in it."""
        least, offset, rate = self._floats
        far = abs(rate) * half
        is_short = far * far < 16 + nats / 40 and far * hypot(offset + rate * centre, least) < 6 * nats
        return sqrt(nats) / abs(rate) if is_short else 0.0


class Hypergeometric:
    """F = 2F1(a, b; c; z) at z = offset + rate x in [0, 1), for positive a, b and c >= max(a + b + 1, ab).

    Its terms t(k) z^k have falling positive t(k). The k-th term of (1 - z) F' is t(k) z^k times
    (ab - k (c - a - b))/(c + k), so F'/F <= p/(1 - z), where p = ab/c.
    F' is a multiple of 2F1(a + 1, b + 1; c + 1; z), which bounds F''/F' in the same way.
    """

    def __init__(self, a: Number, b: Number, c: Number, offset: Number, rate: Number) -> None:
        self._parameters, self._line = (a, b, c), (offset, rate)
        self._balls = first, second, third = ball(a), ball(b), ball(c)
        self.offset, self.rate, self.power = ball(offset), ball(rate), first * second / third
        if not (first > NIL and second > NIL and c >= a + b + 1 and c >= a * b and sign(self.rate)):
            raise Declined
        self._bend = self.power * (first + 1) * (second + 1) / (third + 1) * self.rate * self.rate
        self._floats = float(self.power), float(self.offset), float(self.rate)
        self._most, self._too_far, self._precision = arb(-1), ONE, ctx.prec
        self._sum = self._derivative = arb_poly()

    def check(self, lo: Number, hi: Number) -> None:
        offset, rate = self._line
        if not (NIL <= offset + rate * lo < 1 and NIL <= offset + rate * hi < 1):
            raise Declined

    def _has_sum_up_to(self, z: arb) -> bool:
        """Whether short polynomials in z/`_most` can hold F and its derivative, as far as this z."""
        if z <= self._most:
            return True
        if not z < 1:
            raise Declined
        most = fmpq(ceil((15 * float(z.upper()) + 1) * 256), 4096)
        if arb in map(type, self._parameters) or not z < most < self._too_far:
            return False
        longest = _GAUSS_TERMS_PER_BIT * self._precision
        if not (found := scaled_terms(*gauss_ratios(*self._parameters, most), self._precision, longest)):
            self._too_far = most
            return False
        terms, scale, slack = found
        budget.check(3 * len(terms))
        self._most, unit = arb(most), arb((1, -scale))
        self._sum = arb_poly(terms) * unit + (error := arb(0, slack) * unit)
        # From the N-th on, terms fall by a factor of `most` at least, so their mean degree is below this.
        self._derivative = self._sum.derivative() + error * (len(terms) + 1 / (1 - self._most))
        return True

    def _directly(self, z: arb) -> tuple[arb, arb]:
        """F and F'."""
        a, b, c = self._parameters
        with ctx.workprec(self._precision):
            return hyp2f1(a, b, c, z), self.power * hyp2f1(a + 1, b + 1, c + 1, z)

    def at(self, x: arb) -> tuple[arb, arb]:
        z = self.offset + self.rate * x
        if self._has_sum_up_to(z):
            value, change = self._sum(share := z / self._most), self._derivative(share) / self._most
        else:
            value, change = self._directly(z)
        return value, self.rate * change / value

    def sizes(self, line: arb_poly, nodes: list[arb], nats: float) -> Iterable[arb]:
        """Near 1, by the series at the centre, from z (1 - z) F'' + (c - (a + b + 1) z) F' = ab F.

        That has positive terms, so on a disc it is largest at the right.
        """
        line = line * self.rate + self.offset
        z, reach = line[0], abs(line[1]) * FARTHEST_NODE
        nats += _SPARE_NATS
        if self._has_sum_up_to(z + reach):
            budget.check(len(nodes) * len(self._sum) / 2)
            shares = line * (1 / self._most)
            if len(self._sum) > 2 * len(nodes):  # too long to be worth expanding at the centre
                return map(_shortened(self._sum, nats), map(shares, nodes))
            return map(_shortened(self._sum(shares), nats), nodes)
        ratio, (a, b, c) = reach / (_NEAREST * (1 - z)), self._balls
        count = max(ceil(nats / -log(float(ratio))), 2)
        budget.check(12 * count + len(nodes) * count / 2)
        terms, step = list(self._directly(z)), line[1]
        terms[1] *= step
        scale, start, growth = step / (z * (1 - z)), c - (a + b + 1) * z, 1 - 2 * z
        for j in range(count - 2):
            first = terms[j] * step * (a + j) * (b + j) / (j + 1)
            terms.append((first - (start + growth * j) * terms[j + 1]) * scale / (j + 2))
        rest = _series_rest(terms[0] * (1 - arb(_NEAREST)) ** -self.power, ratio, count)
        return map(_shortened(arb_poly(terms), nats) + rest, nodes)

    def bounds(self, a: arb, b: arb) -> Bounds:
        rises = self.rate > NIL
        room = 1 - self.offset - self.rate * (b if rises else a)
        steep, curvature = self.power * self.rate / room, self._bend / (room * room)
        return (NIL, steep, curvature) if rises else (steep, NIL, curvature)

    def ceiling(self, ellipse: Ellipse) -> Parabola:
        """By Euler's integral, |F| is at most F at the real part, and that rises all the way to 1."""
        room = 1 - self.offset - self.rate * ellipse.centre
        if not (left := 1 - ellipse.reach * abs(self.rate) / room) > NIL:
            raise Declined
        return -self.power * left.log(), NIL, NIL

    def guess(self, x: float, origin: float) -> tuple[float, float, float]:
        power, _, rate = self._floats
        return power * rate * (x - origin), power * rate, 0.0

    def clearance(self, centre: float, half: float, nats: float) -> float:
        _, offset, rate = self._floats
        room = abs((1 - offset - rate * centre) / rate)
        return minor_axis(room * _NEAREST, half) if half < room * _LONGEST_SHARE else 0.0
