"""A formula as the prover of signs sees it: a product of factors, and a linear form in its terms."""

from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import lcm, prod

from sympy import Add, Expr, Mul, S, oo

from symevidence.balls.polynomials import factored
from symevidence.calculus.refutation.linear import Row, row
from symevidence.calculus.relations import Signs

Monomial = frozenset[tuple[Expr, Expr]]
Factors = tuple[tuple[Expr, int], ...]
_INFINITIES = frozenset([S.Infinity, S.NegativeInfinity, S.ComplexInfinity])


@lru_cache(maxsize=8192)
def factors_of(expr: Expr) -> tuple[int, Factors]:
    """The sign of the rational factor, and the other factors with their whole powers."""
    if expr.is_Rational:
        return (expr.p > 0) - (expr.p < 0), ()
    if expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer):
        parts = [(factors_of(part), 1) for part in expr.args] if expr.is_Mul else []
        parts = parts or [(factors_of(expr.base), int(expr.exp))]
        sign = prod(sign ** (2 + power % 2) for (sign, _), power in parts)
        return sign, tuple((base, k * power) for (_, factors), power in parts for base, k in factors)
    leaves = (part for term in expr.args for part in Mul.make_args(term))
    found = factored(expr) if expr.is_Add and _INFINITIES.isdisjoint(leaves) else None
    if found is None or not found[0].is_Rational:
        return 1, ((expr, 1),)
    return factors_of(found[0])[0], found[1]


def _coefficients(expr: Expr) -> dict[Expr, Fraction]:
    form: dict[Expr, Fraction] = {}
    for part in Add.make_args(expr):
        coefficient, term = part.as_coeff_Mul(rational=True)
        inner = _coefficients(term) if term.is_Add else {term: Fraction(1)}
        for term, scale in inner.items():
            form[term] = form.get(term, 0) + scale * Fraction(coefficient.p, coefficient.q)
    return form


@lru_cache(maxsize=8192)
def linear_form(expr: Expr) -> dict[Expr, int]:
    """The terms of a positive multiple of expr, with whole coefficients."""
    form = _coefficients(expr)
    scale = lcm(*(c.denominator for c in form.values()))
    return {term: int(c * scale) for term, c in form.items()}


@lru_cache(maxsize=8192)
def monomial(*terms: Expr) -> Monomial:
    """The product of the terms, as bases with their powers."""
    powers: dict[Expr, Expr] = {}
    for factor in (factor for term in terms if term is not S.One for factor in Mul.make_args(term)):
        base, power = factor.args if factor.is_Pow and factor.exp.is_Rational else (factor, S.One)
        powers[base] = powers.get(base, 0) + power
    return frozenset(pair for pair in powers.items() if pair[1])


@lru_cache(maxsize=32768)
def product_form(a: Expr, b: Expr) -> dict[Monomial, int]:
    form: dict[Monomial, int] = {}
    for (s, c), (t, d) in product(linear_form(a).items(), linear_form(b).items()):
        form[monomial(s, t)] = form.get(monomial(s, t), 0) + c * d
    return {key: c for key, c in form.items() if c}


def rows_of(form: dict[Expr, int], signs: Signs, variables: dict[Expr, int]) -> list[Row]:
    """That a linear form has one of these signs. `variables` numbers its terms, and is added to."""
    if oo in form or S.NegativeInfinity in form:
        return []
    slope = {variables.setdefault(term, len(variables)): c for term, c in form.items() if term is not S.One}
    return [
        row({index: side * c for index, c in slope.items()}, side * form.get(S.One, 0), 0 in signs)
        for side in (1, -1)
        if -side not in signs
    ]
