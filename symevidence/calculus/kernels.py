"""An integrand split into what is free of the variable and the kernel that remains."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple, TypeVar

from sympy import Add, Expr, Mul, S, Symbol, exp

from symevidence.calculus.tidy import as_factors, tidy
from symevidence.special.products import as_product
from symevidence.special.variables import depends

Key = TypeVar("Key")


def multiplied_out(
    expr: Expr,
    as_term: Callable[[Expr], dict[Key, Expr] | None],
    times: Callable[[Key, Key], Key | None],
    max_power: int = 2,
) -> dict[Key, Expr] | None:
    """The coefficient of each monomial, in a sum of products of terms; None for anything else.

    `as_term` reads a part that is a single term, which is not opened, so that a sum of squares among the
    coefficients is still seen to be one. `times` multiplies two monomials, or declines.
    """
    if (term := as_term(expr)) is not None:
        return term
    if expr.is_Pow and expr.exp.is_Integer and 0 < expr.exp <= max_power:
        parts = (expr.base,) * int(expr.exp)
    elif expr.is_Add or expr.is_Mul:
        parts = expr.args
    else:
        return None
    total: dict[Key, Expr] = {}
    for part in parts:
        if (terms := multiplied_out(part, as_term, times, max_power)) is None:
            return None
        pairs: Iterable[tuple[Key | None, Expr]] = terms.items()
        if total and not expr.is_Add:
            pairs, total = [(times(j, k), a * b) for j, a in terms.items() for k, b in total.items()], {}
        for key, coefficient in pairs:
            if key is None:
                return None
            total[key] = total[key] + coefficient if key in total else coefficient
    return total


def coefficients(expr: Expr, x: Symbol, max_degree: int = 2) -> list[Expr] | None:
    """The coefficients of a polynomial in x, lowest first; None for anything else."""
    terms = multiplied_out(
        expr,
        lambda part: {0: part} if not depends(part, x) else {1: S.One} if part == x else None,
        lambda j, k: j + k if j + k <= max_degree else None,
        max_degree,
    )
    return None if terms is None else [terms.get(degree, S.Zero) for degree in range(max(terms) + 1)]


def by_degree(expr: Expr, x: Symbol) -> dict[Expr, Expr] | None:
    """The same for a sum of any powers of x, by their degrees."""

    def as_term(part: Expr) -> dict[Expr, Expr] | None:
        if not depends(part, x):
            return {S.Zero: part}
        base, degree = part.as_base_exp()
        return {degree: S.One} if base == x and not depends(degree, x) else None

    return multiplied_out(expr, as_term, Add)


class Line(NamedTuple):
    """The factor (intercept + slope x)^power."""

    intercept: Expr
    slope: Expr
    power: Expr

    @property
    def root(self) -> Expr:
        return tidy(-self.intercept / self.slope)


class Parabola(NamedTuple):
    """top + curvature (x - centre)^2."""

    top: Expr
    curvature: Expr
    centre: Expr


def parabola(expr: Expr, x: Symbol) -> Parabola | None:
    found = coefficients(expr, x)
    if found is None or len(found) != 3 or (curvature := as_factors(found[2])) == 0:
        return None
    centre = as_factors(-found[1] / (2 * curvature))
    top = as_factors(found[0] - curvature * centre**2)
    if squares := _squares(expr, x):
        level, weighted = squares
        gaps = (v * w * as_factors(a - b) ** 2 / curvature for (v, a), (w, b) in combinations(weighted, 2))
        if (kept := Add(level, *gaps)) != top and _shows_its_sign(kept) and not _shows_its_sign(top):
            top = kept
    return Parabola(top, curvature, centre)


def _shows_its_sign(expr: Expr) -> bool:
    return bool(expr.is_nonnegative or expr.is_nonpositive)


def _squares(expr: Expr, x: Symbol) -> tuple[Expr, list[tuple[Expr, Expr]]] | None:
    """expr as a level plus terms weight * (x - centre)^2. Its top is then plainly a sum of squares."""
    scale, rest = expr.as_independent(x, as_Add=False)
    if not depends(expr, x):
        return expr, []
    if rest.is_Add:
        parts = [found for term in rest.args if (found := _squares(scale * term, x))]
        is_whole = len(parts) == len(rest.args)
        return (
            (Add(*(level for level, _ in parts)), [s for _, some in parts for s in some])
            if is_whole
            else None
        )
    line = coefficients(rest.base, x, 1) if rest.is_Pow and rest.exp == 2 else None
    return None if line is None else (S.Zero, [(scale * line[1] ** 2, -line[0] / line[1])])


@dataclass(frozen=True, eq=False)
class Kernel:
    """constant * exp(exponent) * the product of base^power over `powers`."""

    x: Symbol
    constant: Expr
    exponent: Expr
    powers: dict[Expr, Expr]

    @property
    def rest(self) -> Expr:
        return Mul(*(base**power for base, power in self.powers.items()), exp(self.exponent))

    def lines(self) -> list[Line] | None:
        """The powers, if every base is a product of linear factors."""
        merged: dict[tuple[Expr, ...], Expr] = defaultdict(int)
        for base, power in self.powers.items():
            for factor in _linear_factors(base, self.x):
                found = coefficients(factor, self.x, 1)
                if found is None:
                    return None
                merged[tuple(found)] += power
        return [Line(line[0], line[1], tidy(power)) for line, power in merged.items() if power != 0]

    def of_type(self, kind: type) -> list[Expr]:
        return [base for base in self.powers if isinstance(base, kind)]

    def only(self, kind: type) -> Expr | None:
        """The factor of this kind, if there is just one and its power is 1."""
        found = self.of_type(kind)
        return found[0] if len(found) == 1 and self.powers[found[0]] == 1 else None

    def without(self, *bases: Expr) -> "Kernel":
        powers = {base: power for base, power in self.powers.items() if base not in bases}
        return Kernel(self.x, self.constant, self.exponent, powers)


def _linear_factors(base: Expr, x: Symbol) -> Iterator[Expr]:
    """Of quadratics, only those that are positive between two rational roots are split."""
    found = parabola(base, x)
    if found is not None and found.curvature.is_negative and found.curvature.is_Rational:
        width = (-found.top / found.curvature) ** S.Half
        if width.is_Rational and width > 0:
            yield from (-found.curvature * (width + found.centre - x), x + width - found.centre)
            return
    yield base


@lru_cache(maxsize=1024)
def kernel_of(expr: Expr, x: Symbol) -> Kernel:
    constant, exponent, powers = as_product(expr, x)
    free, exponent = exponent.as_independent(x, as_Add=True)
    tidied = {base: tidy(power) for base, power in powers.items()}
    return Kernel(x, constant * exp(free), exponent, {b: p for b, p in tidied.items() if p != 0})
