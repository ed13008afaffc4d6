"""The factors of a product. Slopes and curvatures are those of the logarithm."""

from math import hypot, inf, sqrt
from typing import Protocol

from flint import arb, arb_poly, arb_series, ctx

from symevidence.balls import budget
from symevidence.balls.functions.hypergeometric import hyp2f1
from symevidence.balls.functions.noncentral import hh_with_slope
from symevidence.balls.numbers import INF, Number, around_zero, ball, hull, sign

HEAD = 6  # terms of the logarithm's series that are known when a factor bounds the rest
_NEAREST = 0.92  # the greatest ratio of a disc's radius to its distance from a singularity
_GAUSS_TERMS_PER_BIT = 1  # past this, the differential equation is quicker than a partial sum of 2F1
_NIL = arb(0)

# On an interval: numbers no more than the least slope, and no less than the greatest slope and curvature.
Bounds = tuple[arb, arb, arb]


class Declined(Exception):
    """The product does not suit these methods, or they could not prove their result."""


class Factor(Protocol):
    def check(self, lo: Number, hi: Number) -> None:
        """Decline unless it is analytic, and not zero, between lo and hi."""

    def bounds(self, a: arb, b: arb) -> Bounds:
        """From a to b, within a range that was checked. Either may be infinite."""

    def guess(self, x: float) -> tuple[float, float, float]:
        """Roughly the slope, the curvature, and the radius of the largest disc that is worth bounding."""


class Gaussian:
    """exp(tilt x + bend x^2/2), where bend is not positive."""

    def __init__(self, tilt: Number, bend: Number) -> None:
        self.tilt, self.bend = ball(tilt), ball(bend)
        self._floats = float(self.tilt), float(self.bend)
        if not (bend < 0 or self.bend.is_zero()):
            raise Declined

    def check(self, lo: Number, hi: Number) -> None:
        pass

    def bounds(self, a: arb, b: arb) -> Bounds:
        tilt, bend = self.tilt, self.bend
        if bend.is_zero():
            return tilt, tilt, bend
        return tilt + bend * b if b.is_finite() else -INF, tilt + bend * a if a.is_finite() else INF, bend

    def guess(self, x: float) -> tuple[float, float, float]:
        tilt, bend = self._floats
        return tilt + bend * x, bend, inf


def _share(power: float) -> float:
    """How near to a root a disc may go before the terms past the head of its logarithm count."""
    return min(_NEAREST, (4 / abs(power)) ** (1 / (HEAD + 1)))


def _past_head(power: arb, ratio: arb) -> arb:
    """A bound of the terms past the head in power * log(1 + q), for |q| <= ratio."""
    if not ratio < 1:
        raise Declined
    return abs(power) * ratio ** (HEAD + 1) / ((HEAD + 1) * (1 - ratio))


class RealRoot:
    """|x - root|^power."""

    def __init__(self, root: Number, power: Number) -> None:
        self.root, self.exponent, self.place, self.power = root, power, ball(root), ball(power)
        self.polynomial, self.top = arb_poly([-self.place, 1]), arb_poly([self.power])
        self._floats = float(self.place), float(self.power), _share(float(self.power))
        self._sign = sign(power)

    def check(self, lo: Number, hi: Number) -> None:
        if not (self.root <= lo or hi <= self.root):
            raise Declined

    def bounds(self, a: arb, b: arb) -> Bounds:
        is_above = b > self.place
        if not (is_above or a < self.place):
            raise Declined
        near, far = (a - self.place, b - self.place) if is_above else (self.place - b, self.place - a)
        steep, flat = self.power / near if near > 0 else INF * self._sign, self.power / far
        if self._sign > 0:
            low, high, curvature = flat, steep, -flat / far
        else:
            low, high, curvature = steep, flat, -steep / near if near > 0 else INF
        return (low, high, curvature) if is_above else (-high, -low, curvature)

    def guess(self, x: float) -> tuple[float, float, float]:
        place, power, share = self._floats
        w = x - place
        return power / w, -power / w / w, abs(w) * share

    def past_head(self, centre: arb, radius: arb) -> arb:
        return _past_head(self.power, radius / abs(centre - self.place))


class ComplexRoots:
    """(w^2 + square)^power, where w = x - place and square is positive."""

    def __init__(self, place: Number, square: Number, power: Number) -> None:
        self.place, self.square, self.power = ball(place), ball(square), ball(power)
        self.polynomial = arb_poly([place * place + square, -2 * place, 1])
        self.top = self.polynomial.derivative() * self.power
        width = self.square.sqrt()
        far, value, rate = width * arb(3).sqrt(), 1 / (2 * width), 1 / self.square
        self._turns = [(_NIL, _NIL, rate)]  # of g or g', with the values of both
        for side in (1, -1):
            self._turns += (width * side, value * side, _NIL), (far * side, far * rate * side / 4, rate / -8)
        self._floats = float(self.place), float(width), float(2 * self.power)
        self._share = _share(self._floats[2])

    def check(self, lo: Number, hi: Number) -> None:
        pass

    def bounds(self, a: arb, b: arb) -> Bounds:
        """The slope is 2 power g, where g = w/(w^2 + square) turns just at w^2 = square.

        g' is 1/square at 0, and from there falls to -1/(8 square) at w^2 = 3 square, and then rises to 0.
        """
        square, first, last = self.square, a - self.place, b - self.place
        values, rates = [], []
        for w in (first, last):
            is_finite, size = w.is_finite(), w * w + square
            values.append(w / size if is_finite else _NIL)
            rates.append((2 * square - size) / (size * size) if is_finite else _NIL)
        slopes, changes = hull(*values), hull(*rates)
        for turn, value, rate in self._turns:
            if not (turn < first or last < turn):
                slopes, changes = slopes.union(value), changes.union(rate)
        slopes *= 2 * self.power
        return slopes.lower(), slopes.upper(), (2 * self.power * changes).upper()

    def guess(self, x: float) -> tuple[float, float, float]:
        place, width, power = self._floats
        w = x - place
        size = w * w + width * width
        return power * w / size, power * (width * width - w * w) / size / size, sqrt(size) * self._share

    def past_head(self, centre: arb, radius: arb) -> arb:
        w = centre - self.place
        return _past_head(2 * self.power, radius / (w * w + self.square).sqrt())


class SpecialFactor(Factor, Protocol):
    def at(self, x: arb) -> tuple[arb, arb]:
        """The value and the slope."""

    def most_reach(self, x: float, nats: float) -> float:
        """Roughly how far from x its series loses no more accuracy than this."""

    def near(self, centre: arb, reach: arb) -> "Germ":
        """The factor on the points of a checked range that are within reach of the centre."""


class Germ(Protocol):
    """value * g(w) * (a number in `blur`), where g is analytic and g(0) = 1."""

    value: arb
    blur: arb

    def growth(self, radius: arb) -> tuple[arb, arb, arb]:
        """s, h and c, such that log |g(u + iv)| <= s u + h v^2/2 + c in this disc."""

    def series(self, length: int) -> arb_series: ...


class Noncentral:
    """hh(nu, y) for nu >= 0, at y = offset + rate x. `functions.noncentral` has what is used of it."""

    def __init__(self, nu: Number, offset: Number, rate: Number) -> None:
        if not (nu >= 0 and sign(rate)):
            raise Declined
        self.nu, self.offset, self.rate = nu, ball(offset), ball(rate)
        self._order, self._precision = ball(nu), ctx.prec
        self._floats = float(self._order) + 0.5, float(self.offset), float(self.rate)
        self._steps: list[tuple[arb, arb]] = []

    def check(self, lo: Number, hi: Number) -> None:
        pass

    def _slope(self, x: arb, order: arb) -> arb:
        if not x.is_finite():
            return _NIL if sign(x) == sign(self.rate) else -INF * sign(x)
        y = self.offset + self.rate * x
        return ((y * y + 4 * order).sqrt() - y) * self.rate / 2

    def bounds(self, a: arb, b: arb) -> Bounds:
        """The slope in y falls. It is E[u] - y, where E[u]^2 = y E[u] + nu + 1 - Var[u], and Var[u] <= 1."""
        first, last = (self._order + 1, self._order) if self.rate > 0 else (self._order, self._order + 1)
        return self._slope(b, last), self._slope(a, first), _NIL

    def guess(self, x: float) -> tuple[float, float, float]:
        order, offset, rate = self._floats
        y = offset + rate * x
        root = sqrt(y * y + 4 * order)
        return (root - y) * rate / 2, (y / root - 1) * rate * rate / 2, 9 / abs(rate)

    def at(self, x: arb) -> tuple[arb, arb]:
        """The slope in y changes at a rate below 1."""
        y = self.offset + self.rate * x
        with ctx.workprec(self._precision):
            value, slope = hh_with_slope(self.nu, y.mid())
        slope += around_zero(y.rad())
        return value * around_zero(slope * y.rad()).exp(), slope * self.rate

    def most_reach(self, x: float, nats: float) -> float:
        """The recurrence, and the product with the other factors, each lose the faster of two rates."""
        order, offset, rate = self._floats
        y = offset + rate * x
        return nats / (abs(rate) * (hypot(y, 2 * sqrt(order)) + abs(y)))

    def near(self, centre: arb, reach: arb) -> Germ:
        return _NoncentralGerm(self, centre)

    def steps(self, count: int) -> list[tuple[arb, arb]]:
        """The weights in the recurrence that comes from hh'' = nu hh - y hh'."""
        nu, rate, square = self._order, self.rate, self.rate * self.rate
        self._steps += [
            (square * (nu - j) / ((j + 1) * (j + 2)), rate / (j + 2)) for j in range(len(self._steps), count)
        ]
        return self._steps[:count]


class _NoncentralGerm:
    blur = arb(1)

    def __init__(self, factor: Noncentral, centre: arb) -> None:
        self.factor, self.y = factor, factor.offset + factor.rate * centre
        self.value, self.slope = factor.at(centre)

    def growth(self, radius: arb) -> tuple[arb, arb, arb]:
        """log hh is concave, and an imaginary part b of y multiplies its size by at most exp(b^2/2)."""
        return self.slope, self.factor.rate * self.factor.rate, _NIL

    def series(self, length: int) -> arb_series:
        before, last, y = arb(1), self.slope, self.y
        terms = [before, last]
        for first, second in self.factor.steps(length - 2):
            before, last = last, first * before - second * y * last
            terms.append(last)
        return arb_series(terms, prec=length)


class Hypergeometric:
    """F = 2F1(a, b; c; z) at z = offset + rate x in [0, 1), for positive a, b and c >= max(a + b + 1, ab).

    Its terms t(k) z^k have falling positive t(k). The k-th term of (1 - z) F' is t(k) z^k times
    (ab - k (c - a - b))/(c + k), so F'/F <= p/(1 - z), where p = ab/c. That holds for a partial sum too.
    F' is a multiple of 2F1(a + 1, b + 1; c + 1; z), which bounds F''/F' in the same way.
    """

    def __init__(self, a: Number, b: Number, c: Number, offset: Number, rate: Number) -> None:
        if not (a > 0 and b > 0 and c >= a + b + 1 and c >= a * b and sign(rate)):
            raise Declined
        self._line, self.offset, self.rate = (offset, rate), ball(offset), ball(rate)
        self._parameters, self.balls, self.power = (a, b, c), (ball(a), ball(b), ball(c)), ball(a * b / c)
        self._bend = self.power * (a + 1) * (b + 1) / (c + 1) * rate * rate
        self._floats = float(self.power), float(self.offset), float(self.rate)
        self._terms, self._most, self._precision = [arb(1)], arb(-1), ctx.prec
        self.sum = self._derivative = arb_poly()
        self._tolerance = arb((1, -ctx.prec))
        self.blur = arb(1, self._tolerance)

    def check(self, lo: Number, hi: Number) -> None:
        offset, rate = self._line
        if not (0 <= offset + rate * lo < 1 and 0 <= offset + rate * hi < 1):
            raise Declined

    def bounds(self, a: arb, b: arb) -> Bounds:
        rises = self.rate > 0
        room = 1 - self.offset - self.rate * (b if rises else a)
        steep, curvature = self.power * self.rate / room, self._bend / (room * room)
        return (_NIL, steep, curvature) if rises else (steep, _NIL, curvature)

    def guess(self, x: float) -> tuple[float, float, float]:
        power, offset, rate = self._floats
        return power * rate, 0.0, abs((1 - offset - rate * x) / rate) * _NEAREST

    def has_sum_up_to(self, most: arb) -> bool:
        """Whether `sum` can be kept short, with F over it in `blur` for 0 <= z <= most."""
        if most <= self._most:
            return True
        if not most < 1:
            raise Declined
        terms, (a, b, c), most = self._terms, self.balls, ((15 * most + 1) / 16).upper()
        while not terms[-1] * most ** (len(terms) - 1) < self._tolerance * (1 - most):
            if len(terms) > _GAUSS_TERMS_PER_BIT * self._precision and most > 0.5:
                return False
            budget.check(100)
            for k in range(len(terms) - 1, len(terms) + 3 + len(terms) // 4):
                terms.append(terms[k] * (a + k) * (b + k) / ((c + k) * (k + 1)))
        self._most, self.sum = most, arb_poly(terms[:-1])
        # The derivative of the terms from the N-th on is at most (N/most + 1/(1 - most)) times their bound.
        error = self._tolerance * (len(terms) / most + 1 / (1 - most))
        self._derivative = self.sum.derivative() + around_zero(error)
        return True

    def directly(self, z: arb, shift: int = 0) -> arb:
        """F, with `shift` added to each parameter."""
        with ctx.workprec(self._precision):
            a, b, c = (x + shift for x in self._parameters)
            return hyp2f1(a, b, c, z)

    def at(self, x: arb) -> tuple[arb, arb]:
        z = self.offset + self.rate * x
        if self.has_sum_up_to(z):
            value, change = self.sum(z) * self.blur, self._derivative(z)
        else:
            value, change = self.directly(z), self.power * self.directly(z, 1)
        return value, self.rate * change / value

    def most_reach(self, x: float, nats: float) -> float:
        return inf

    def near(self, centre: arb, reach: arb) -> Germ:
        return _HypergeometricGerm(self, centre, reach)


class _HypergeometricGerm:
    def __init__(self, factor: Hypergeometric, centre: arb, reach: arb) -> None:
        self.factor, self.z = factor, factor.offset + factor.rate * centre
        has_sum = factor.has_sum_up_to(self.z + abs(factor.rate) * reach)
        self.sum: arb_poly | None = factor.sum if has_sum else None
        self.blur = factor.blur if has_sum else arb(1)
        self.value = factor.sum(self.z) if has_sum else factor.directly(self.z)

    def growth(self, radius: arb) -> tuple[arb, arb, arb]:
        """F and its partial sums have positive series at z, so on a disc they are largest at the right."""
        return _NIL, _NIL, -self.factor.power * (1 - radius * abs(self.factor.rate) / (1 - self.z)).log()

    def series(self, length: int) -> arb_series:
        """Without a partial sum, by z (1 - z) F'' + (c - (a + b + 1) z) F' = ab F."""
        factor, z, rate = self.factor, self.z, self.factor.rate
        if self.sum is not None:
            budget.check(self.sum.length() ** 1.6)
            return arb_series(self.sum(arb_poly([z, rate])) * (1 / self.value), prec=length)
        (a, b, c), scale = factor.balls, rate / (z * (1 - z))
        start, step = c - (a + b + 1) * z, 1 - 2 * z
        terms = [arb(1), factor.power * rate * factor.directly(z, 1) / self.value]
        for j in range(length - 2):
            first = terms[j] * rate * (a + j) * (b + j) / (j + 1)
            terms.append((first - (start + step * j) * terms[j + 1]) * scale / (j + 2))
        return arb_series(terms, prec=length)
