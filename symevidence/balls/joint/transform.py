"""Moment generating functions that are products of gamma functions and powers, and bounds on them.

With counts of 1e9 the logarithms of the factors are huge and cancel, so ball arithmetic on a wide ball
says nothing. Every bound here goes through Stirling's formula, whose Taylor coefficients are explicit and
cancel at the centre of the ball, where they can be computed precisely.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from flint import acb, arb

# A disc may reach this fraction of the way to a singularity; beyond it the Taylor series is too slow.
_REACH = 0.75


Place = TypeVar("Place", arb, acb)


class Line(NamedTuple):
    """start + rate z."""

    start: arb
    rate: arb

    def __call__(self, z: Place) -> Place:
        return self.start + self.rate * z


class Gamma(NamedTuple):
    """Γ(argument)^times."""

    argument: Line
    times: int


class Power(NamedTuple):
    """base^exponent."""

    base: Line
    exponent: Line


@dataclass(frozen=True)
class Transform:
    """exp(linear) times the gammas and the powers.

    Every argument and base is positive at z = 0 and has a rate of known sign. The terms in z log z must
    cancel, as they do for the surprise of every posterior here.
    """

    linear: Line
    gammas: Sequence[Gamma]
    powers: Sequence[Power] = ()

    def over(self, unit: arb) -> "Transform":
        """The transform in this unit. `log_bound` is tightest where the transform is near 1."""
        return replace(self, linear=Line(self.linear.start - unit.log(), self.linear.rate))

    def log(self, z: acb) -> acb:
        total = self.linear(z)
        for argument, count in self.gammas:
            total += count * argument(z).lgamma()
        for base, exponent in self.powers:
            total += exponent(z) * base(z).log()
        return total

    @cached_property
    def _stirling(self) -> tuple[Line, list[Power]]:
        """The same function without Binet's remainders. Γ(w) = Γ(w + 1)/w keeps those small near a pole."""
        start, rate = self.linear
        powers = list(self.powers)
        for (a, e), count in self.gammas:
            start += count * ((2 * arb.pi()).log() / 2 - a - 1)
            rate -= count * e
            powers.append(Power(Line(a + 1, e), Line(count * (a + 0.5), count * e)))
            powers.append(Power(Line(a, e), Line(arb(-count), arb(0))))
        return Line(start, rate), powers

    @cached_property
    def singularities(self) -> list[arb]:
        """Where the cuts start. All lie on the real axis and run away from 0."""
        return [-base.start / base.rate for base, _ in self._stirling[1]]

    @cached_property
    def growth(self) -> acb:
        """The limit of log(z)/z in the upper half plane."""
        linear, powers = self._stirling
        return linear.rate + sum(
            (exponent.rate * acb(base.rate).log().conjugate() for base, exponent in powers), acb(0)
        )

    def size(self, distance: arb) -> arb:
        """Roughly how large the terms of `log` are at this distance from 0."""
        return sum((abs(e.start) + abs(e.rate) * distance for _, e in self._stirling[1]), arb(1))

    def jet(self, z: acb) -> tuple[acb, acb, acb]:
        """Stirling's approximation to `log`, and its first two derivatives."""
        linear, powers = self._stirling
        value, slope, bend = linear(z), acb(linear.rate), acb(0)
        for base, exponent in powers:
            w, m = base(z), exponent(z)
            log, q = w.log(), base.rate / w
            value += m * log
            slope += exponent.rate * log + m * q
            bend += q * (2 * exponent.rate - m * q)
        return value, slope, bend

    def log_bound(self, box: acb) -> arb:
        """A bound on the real part of `log` over the box; not finite unless `log` is analytic there."""
        centre, radius = box.mid(), box.rad()
        powers = self._stirling[1]
        if box.imag.contains(0) and not all(base(box.real) > 0 for base, _ in powers):
            return arb.nan()
        # Order k >= 2 of (m + b h) log(1 + q h) at h = radius is ±(m x/k - b radius/(k - 1)) x^(k - 1).
        ratios = [base.rate * radius / base(centre) for base, _ in powers]
        reach = max(abs(x).upper() for x in ratios)
        if not reach < _REACH:
            return arb.nan()
        firsts = [exponent(centre) * x for (_, exponent), x in zip(powers, ratios, strict=True)]
        seconds = [acb(exponent.rate * radius) for _, exponent in powers]
        value, slope, _ = self.jet(centre)
        bound = value.real + abs(slope) * radius + self._binet([g.argument(box) + 1 for g in self.gammas])
        rest = sum(abs(term) for term in firsts + seconds) * reach / (1 - reach)
        slack = 1 + abs(bound).mid() / 64
        order = 1
        while rest > slack * order:
            order += 1
            firsts = [term * x for term, x in zip(firsts, ratios, strict=True)]
            seconds = [term * x for term, x in zip(seconds, ratios, strict=True)]
            bound += abs(sum(firsts, acb(0)) / order - sum(seconds, acb(0)) / (order - 1))
            rest *= reach
        return bound + rest / order

    def ray_bound(self, z: acb) -> arb:
        """A bound on the integral of |transform(t z)| dt/t over t >= 1; not finite if z is too near.

        Each log(base) is log(rate z) + log(1 - s/z) for its singularity s, and the last term is at most
        2|s/z|. What remains is growth·z and a power of z.
        """
        distance = abs(z)
        if not all(2 * abs(s) < distance for s in self.singularities):
            return arb.nan()
        exponents = [exponent for _, exponent in self._stirling[1]]
        degree = sum((exponent.start for exponent in exponents), arb(0))
        decay = -(self.growth * z).real - degree.max(0)
        if not decay > 0:
            return arb.nan()
        wobble = sum(
            2 * abs(s) * (abs(exponent.start) / distance + abs(exponent.rate))
            for s, exponent in zip(self.singularities, exponents, strict=True)
        )
        binet = self._binet([gamma.argument.rate * z for gamma in self.gammas])
        return (self.jet(z)[0].real + 2 * wobble + binet).exp() / decay

    def _binet(self, arguments: Sequence[acb]) -> arb:
        """Stirling's error is at most 1/(6(|w| + Re w)), which falls as w moves right or off the axis."""
        total = arb(0)
        for w, gamma in zip(arguments, self.gammas, strict=True):
            corner = acb(w.real.lower(), w.imag.abs_lower())
            total += abs(gamma.times) / (6 * (abs(corner) + corner.real))
        return total
