"""Integrals of exp(-rate u) times powers |u - root|^exponent, with parameters of any size.

The beta, gamma, Bessel K and Euler integrals all have this form, and this is their route when no series
is short. Such an integrand f solves D f' = N f for two polynomials. The sign of N shows where f is
monotone, so that negligible pieces cost one value each; the rest are integrated by their Taylor series.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from heapq import heappop, heappush
from operator import mul, sub

from flint import arb, ctx, fmpq, fmpq_poly

from symevidence.balls import budget
from symevidence.balls.functions.precision import DECLINED, GUARD_BITS, size_bits
from symevidence.balls.numbers import INF, Rational

_MAX_PIECES = 20_000
_MAX_SPREAD = fmpq(4, 5)  # of D about its central value on a piece: below 1, so that the series converges


class _Integrand:
    def __init__(self, rate: Rational, powers: Mapping[fmpq, Rational]) -> None:
        self.rate = rate
        self.powers = powers
        self.numerator, self.denominator = fmpq_poly([-rate]), fmpq_poly([1])
        for root, exponent in powers.items():
            factor = fmpq_poly([-root, 1])
            self.numerator = self.numerator * factor + self.denominator * exponent
            self.denominator *= factor

    def at(self, u: fmpq) -> arb:
        logarithm = arb(-self.rate * u)
        for root, exponent in self.powers.items():
            if u == root:
                return arb(0) if exponent > 0 else INF
            logarithm += arb(abs(u - root)).log() * exponent
        return logarithm.exp()

    def without(self, root: fmpq) -> "_Integrand":
        return _Integrand(self.rate, {other: power for other, power in self.powers.items() if other != root})

    def around(self, centre: fmpq, radius: fmpq) -> "_Expansion":
        shift = fmpq_poly([centre, radius])
        numerator, denominator = self.numerator(shift) * radius, self.denominator(shift)
        return _Expansion(numerator / denominator[0], denominator / denominator[0])


@dataclass
class _Expansion:
    """g(z) = f(centre + radius z) / f(centre) on |z| <= 1, as the solution of D g' = N g with D(0) = 1."""

    numerator: fmpq_poly
    denominator: fmpq_poly

    def __post_init__(self) -> None:
        self.growth = sum(map(abs, self.numerator.coeffs()), fmpq(0))
        self.spread = sum(map(abs, self.denominator.coeffs())) - 1

    def is_monotone(self) -> bool:
        return 2 * abs(self.numerator[0]) >= self.growth

    def is_tame(self, max_growth: int) -> bool:
        """Whether the Taylor coefficients, and their rounding errors, stay below exp(max_growth)."""
        return self.spread <= _MAX_SPREAD and self.growth <= max_growth * (1 - self.spread)

    def coefficients(self, tolerance: arb) -> tuple[list[arb], arb]:
        """The Taylor coefficients g(k) down to `tolerance`, and a ball around the sum of all later |g(k)|.

        (k+1) g(k+1) is the sum of (N[j] - (k-j) D[j+1]) g(k-j). So each later coefficient is at most
        `decay` times the largest of the `order` before it, and the rest is a geometric series.
        """
        order = max(self.numerator.length(), self.denominator.degree(), 1)
        # Whole numbers keep the products cheap at high precision.
        unit = self.numerator.denom() * self.denominator.denom()
        steps = [arb(self.denominator[j + 1] * unit) for j in range(order)]
        weights = [arb(self.numerator[j] * unit) + j * steps[j] for j in range(order)]
        series, divisor = [arb(1)], arb(unit)
        while True:
            budget.check(150)
            for k in range(len(series), len(series) + 8):
                series.append(sum(map(mul, weights, reversed(series))) / (divisor * k))
                weights = list(map(sub, weights, steps))
            decay = self.spread + self.growth / len(series)
            if decay < 1:
                rest = sum(map(abs, series[-order:])) * (order * decay / (1 - decay))
                if not rest > tolerance:
                    return series, arb(0, rest)


class _Quadrature:
    """Bisection that always takes up the piece with the largest upper bound."""

    def __init__(self, integrand: _Integrand, accuracy: int, max_growth: int) -> None:
        self.integrand = integrand
        self.max_growth = max_growth
        self.epsilon = arb(2) ** -accuracy
        self.total = arb(0)
        self.pieces: list[tuple[arb, fmpq, fmpq | None, _Expansion | None]] = []

    def run(self, lo: fmpq, hi: fmpq | None) -> arb:
        self.add_piece(lo, hi)
        for _ in range(_MAX_PIECES):
            if not self.pieces:
                return self.total
            if -self.pieces[0][0] < self.total * self.epsilon:
                return self.total + arb(0, sum(-piece[0] for piece in self.pieces))
            _, left, right, expansion = heappop(self.pieces)
            if right is None or expansion is None:
                middle = 2 * left - lo + fmpq(1 + self.max_growth) / self.integrand.rate
            elif self.integrate(left, right, expansion):
                continue
            else:
                middle = (left + right) / 2
            self.add_piece(left, middle)
            self.add_piece(middle, right)
        return DECLINED

    def add_piece(self, left: fmpq, right: fmpq | None) -> None:
        integrand, bound, expansion = self.integrand, INF, None
        budget.check(300 + left.height_bits() + integrand.numerator.denom().bit_length())
        if right is None:
            rising = [(root, power) for root, power in integrand.powers.items() if power > 0]
            if left not in integrand.powers:
                decay = integrand.rate - sum(power / (left - root) for root, power in rising)
                if decay > 0:
                    bound = integrand.at(left) / decay
        else:
            expansion = integrand.around((left + right) / 2, (right - left) / 2)
            if expansion.is_monotone():
                bound = integrand.at(right if expansion.numerator[0] > 0 else left) * (right - left)
        heappush(self.pieces, (-bound.upper(), left, right, expansion))

    def integrate(self, left: fmpq, right: fmpq, expansion: _Expansion) -> bool:
        """Add the piece's integral to the total, if one Taylor series will do."""
        integrand, width = self.integrand, right - left
        if left in integrand.powers or right in integrand.powers:
            root, other = (left, right) if left in integrand.powers else (right, left)
            smooth = integrand.without(root)
            expansion = smooth.around(root, other - root)
            if not expansion.is_tame(self.max_growth):
                return False
            power = arb(integrand.powers[root] + 1)
            factor = smooth.at(root) * arb(width) ** power / power
            series, rest = expansion.coefficients(self.epsilon * arb(-expansion.growth).exp())
            mean = sum((g / (power + k) for k, g in enumerate(series)), arb(0)) * power
        elif expansion.is_tame(self.max_growth):
            factor = integrand.at((left + right) / 2) * width
            series, rest = expansion.coefficients((self.epsilon * (1 + self.total / factor)).lower())
            mean = sum((series[k] / (k + 1) for k in range(0, len(series), 2)), arb(0))
        else:
            return False
        self.total += factor * (mean + rest)
        return True


def power_integral(rate: Rational, powers: list[tuple[Rational, Rational]], lo: fmpq, hi: fmpq | None) -> arb:
    """The integral from lo to hi of exp(-rate u) times |u - root|^exponent for each pair in `powers`.

    No root lies strictly between the ends, and one at an end has an exponent above -1. A `hi` of None is
    infinity, and needs rate > 0.
    """
    merged: dict[fmpq, Rational] = {}
    for root, exponent in powers:
        merged[fmpq(root)] = merged.get(fmpq(root), 0) + exponent
    integrand = _Integrand(rate, {root: exponent for root, exponent in merged.items() if exponent})
    max_growth = 16 + ctx.prec // 6
    size = size_bits(sum((abs(fmpq(x)) for x in merged.values()), abs(rate * lo)))
    quadrature = _Quadrature(integrand, ctx.prec + 4, max_growth)
    with ctx.workprec(ctx.prec + GUARD_BITS + size + 3 * max_growth):
        return quadrature.run(lo, hi)
