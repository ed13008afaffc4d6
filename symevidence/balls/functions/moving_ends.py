"""Masses of intervals inside integrals and level sets, where an end or a shape is the variable."""

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import compress
from typing import ClassVar

from flint import acb, arb, fmpq

from symevidence.balls import budget
from symevidence.balls.elementary import exp, log, power, whole_power
from symevidence.balls.exact import plain
from symevidence.balls.functions import gamma
from symevidence.balls.functions.masses import beta_mass, gamma_mass, student_mass
from symevidence.balls.functions.method import Routine, are_real, disk, method, real_part, roughly
from symevidence.balls.functions.normal import normal_mass
from symevidence.balls.functions.precision import is_narrow, log_beta
from symevidence.balls.numbers import HALF, INF, NAN, ONE, UNIT, ZERO, Number, around_zero, ball, box
from symevidence.balls.quadrature import greatest_rise
from symevidence.balls.tails import Tail


class _Law(ABC):
    """A distribution with real shapes. Its density is analytic wherever `curvature` is finite."""

    support: ClassVar[tuple[Number, Number]] = (-INF, INF)
    mass: ClassVar[Routine]

    def __init__(self, *shapes: Number) -> None:
        self.shapes = shapes

    @abstractmethod
    def log_density(self, u: Number) -> Number: ...

    @abstractmethod
    def slope(self, u: Number) -> Number: ...

    @abstractmethod
    def curvature(self, u: Number) -> Number: ...

    @abstractmethod
    def near_edge(self, u: Tail, side: int) -> Tail:
        """The mass beyond u, which tends to the lower (side 0) or upper end of the support."""

    def lift(self, *shapes: Number) -> arb:
        """A bound of the size of any mass at complex shapes, over that at their real parts."""
        return NAN

    def density_on(self, z: Number) -> Number:
        """The density on a ball or box, about its centre. It is zero outside the support."""
        x, (lo, hi) = real_part(z), self.support
        if x < lo or x > hi:
            return ZERO
        if not lo < x < hi:
            return NAN
        if type(z) is not acb:
            return exp(self.log_density(x.mid()) + self.slope(z) * (z - x.mid()))
        rise = greatest_rise(ball(self.slope(x.mid())), box(self.curvature(z)), x.rad(), z.imag)
        return disk((self.log_density(x.mid()) + rise).upper().exp())

    def below(self, u: Number) -> Number:
        """The distribution function."""
        lo, hi = self.support
        if u <= lo or u >= hi:
            return ZERO if u <= lo else ONE
        if type(u) is not Tail:
            return type(self).mass(*self.shapes, lo, u)
        for side, edge in enumerate(self.support):
            if lo < u < hi and ball(u.limit()) == edge:
                return 1 - self.near_edge(u, side) if side else self.near_edge(u, side)
        return u.through(lambda x, length: [self.below(plain(x)), self.density_on(ball(x))][:length], 2)


class _Normal(_Law):
    mass = normal_mass

    def log_density(self, u: Number) -> Number:
        return -(u * u + (2 * arb.pi()).log()) / 2

    def slope(self, u: Number) -> Number:
        return -u

    def curvature(self, u: Number) -> Number:
        return -ONE

    def near_edge(self, u: Tail, side: int) -> Tail:
        return mills_ratio(u if side else -u) * exp(self.log_density(u))


def mills_ratio(u: Tail) -> Tail:
    """The upper normal tail over the density, for u > 0. Its series errs by a share of the next term."""
    w = 1 / (u * u)
    return (1 - w * (1 - 3 * UNIT * w)) / u


class _Gamma(_Law):
    support = (ZERO, INF)
    mass = gamma_mass

    def log_density(self, u: Number) -> Number:
        (shape,) = self.shapes
        return (shape - 1) * log(u) - u - ball(shape).lgamma()

    def slope(self, u: Number) -> Number:
        return (self.shapes[0] - 1) / u - 1

    def curvature(self, u: Number) -> Number:
        return (1 - self.shapes[0]) * whole_power(1 / u, 2)

    def near_edge(self, u: Tail, side: int) -> Tail:
        """Near zero, exp(-v) lies between its values at 0 and u; far out, the hazard between -slope and 1."""
        (shape,) = self.shapes
        if not side:
            return power(u, shape) * exp(-UNIT * u) / ball(shape + 1).gamma()
        return power(u, shape - 1) * exp(-u) / (1 - UNIT * (shape - 1) / u) / ball(shape).gamma()

    def lift(self, *shapes: Number) -> arb:
        return gamma.lift(*shapes)


class _Beta(_Law):
    support = (ZERO, ONE)
    mass = beta_mass

    @cached_property
    def _log_beta(self) -> arb:
        return log_beta(*map(ball, self.shapes))

    def log_density(self, u: Number) -> Number:
        a, b = self.shapes
        return (a - 1) * log(u) + (b - 1) * log(1 - u) - self._log_beta

    def slope(self, u: Number) -> Number:
        a, b = self.shapes
        return (a - 1) / u - (b - 1) / (1 - u)

    def curvature(self, u: Number) -> Number:
        a, b = self.shapes
        return (1 - a) * whole_power(1 / u, 2) + (1 - b) * whole_power(1 / (1 - u), 2)

    def near_edge(self, u: Tail, side: int) -> Tail:
        """By the mean value theorem for the factor that stays regular."""
        (a, b), u = self.shapes[:: -1 if side else 1], 1 - u if side else u
        return power(u, a) * power(1 - UNIT * u, b - 1) / (self._log_beta.exp() * a)

    def lift(self, *shapes: Number) -> arb:
        return gamma.lift(shapes[0]) * gamma.lift(shapes[1])


class _Student(_Law):
    mass = student_mass

    @cached_property
    def _beta(self) -> _Beta:
        return _Beta(self.shapes[0] / 2, HALF)

    def log_density(self, u: Number) -> Number:
        (nu,) = self.shapes
        return -(nu + 1) / 2 * log(1 + u * u / nu) - log(nu) / 2 - self._beta._log_beta

    def slope(self, u: Number) -> Number:
        (nu,) = self.shapes
        return -(nu + 1) * u / (nu + whole_power(u, 2))

    def curvature(self, u: Number) -> Number:
        (nu,) = self.shapes
        pole = acb(0, ball(nu).sqrt())
        return (nu + 1) / 2 * (whole_power(1 / (u - pole), 2) + whole_power(1 / (u + pole), 2))

    def near_edge(self, u: Tail, side: int) -> Tail:
        (nu,) = self.shapes
        return self._beta.near_edge(nu / (nu + u * u), 0) / 2


def _method(kind: type[_Law]) -> Routine:
    def real(*arguments: Number) -> Number:
        """An end with a rounding error costs one value of the mass, where its two corners would cost two."""
        *shapes, lo, hi = arguments
        rounded = [type(x) is arb and x.is_finite() and not x.is_exact() and is_narrow(x) for x in (lo, hi)]
        if any(rounded) and shapes and all(shape > 0 for shape in shapes):
            ends = [x.mid() if is_rounded else x for x, is_rounded in zip((lo, hi), rounded, strict=True)]
            blur = sum(abs(kind(*shapes).density_on(x)) * x.rad() for x in compress((lo, hi), rounded))
            if ball(blur).is_finite():
                return kind.mass(*shapes, *ends) + around_zero(ball(blur))
        return kind.mass(*arguments)

    def on_box(*arguments: Number) -> Number:
        """The mass between the centres of the ends, and the integral of the density from there."""
        *shapes, lo, hi = arguments
        law = kind(*map(real_part, shapes))
        if not are_real(*shapes):
            size = roughly(kind.mass, *law.shapes, lo, hi) if are_real(lo, hi) else NAN
            return disk(size * law.lift(*shapes))
        total = acb(roughly(kind.mass, *shapes, *(z.real.mid() if type(z) is acb else z for z in (lo, hi))))
        for z, direction in ((lo, -1), (hi, 1)):
            if type(z) is acb:
                total += law.density_on(z) * (z - z.real.mid()) * direction
        return total

    def on_tail(*arguments: Number) -> Number:
        *shapes, lo, hi = arguments
        if not all(shape > 0 for shape in shapes):
            return NAN
        if are_real(*shapes):
            law = kind(*shapes)
            value = law.below(hi) - law.below(lo)
            if type(value) is not Tail or value.is_known:
                return value
        if (value := kind.mass(*(ball(x) if type(x) is Tail else x for x in arguments))).is_finite():
            return value
        return arb(0, 1) if all(type(x) is not Tail or x.is_known for x in arguments) else NAN

    return method(real, on_box, on_tail)


normal, gamma_law, beta, student = map(_method, (_Normal, _Gamma, _Beta, _Student))


def phi(x: Number) -> Number:
    if type(x) is acb:
        budget.check(100)
        return (-x / arb(2).sqrt()).erfc() / 2
    return normal_mass(-INF, x) if type(x) in (fmpq, arb) else normal(-INF, x)
