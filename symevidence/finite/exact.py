"""Exact arithmetic on probabilities that are rationals or formulas."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import comb, prod

import sympy

from symevidence.errors import LimitError
from symevidence.limits import MAX_TABLE_DEGREE, MAX_TABLE_TERMS
from symevidence.parsing import Scalar
from symevidence.parsing.arithmetic import from_sympy, is_rational


def normal_form(value: Scalar) -> Scalar:
    """The value in lowest terms and factored, so that equal rational functions compare equal."""
    if is_rational(value):
        return value.numerator if value.denominator == 1 else value
    return _factored(value)


@lru_cache(maxsize=4096)
def _factored(expr: sympy.Expr) -> Scalar:
    if expr.is_Atom:
        return from_sympy(expr)
    for factor in sympy.Mul.make_args(expr):
        _expanded_size(factor)
    return from_sympy(sympy.factor(expr) if expr.free_symbols else sympy.expand(sympy.radsimp(expr)))


def _expanded_size(expr: sympy.Expr) -> tuple[int, int]:
    """Bounds on the degree and the number of terms of a formula multiplied out. Too many are refused."""
    if not expr.args:
        return int(expr.is_Symbol), 1
    degrees, counts = zip(*map(_expanded_size, expr.args), strict=True)
    if expr.is_Add or expr.is_Mul:
        degree, terms = (max(degrees), sum(counts)) if expr.is_Add else (sum(degrees), prod(counts))
    elif expr.is_Pow:
        power = max(1, *(abs(int(term.as_coeff_Mul()[0])) for term in sympy.Add.make_args(expr.exp)))
        degree = max(degrees[0], 1) * power
        terms = comb(counts[0] + power - 1, power) if degree <= MAX_TABLE_DEGREE else 1
    else:
        degree, terms = 1, 1
    # Like terms merge, so few symbols make few terms however many products there are.
    if terms > MAX_TABLE_TERMS and not expr.atoms(sympy.Function):
        terms = min(terms, comb(degree + len(expr.free_symbols), degree))
    if degree > MAX_TABLE_DEGREE or terms > MAX_TABLE_TERMS:
        raise LimitError(
            f"multiplied out, a formula may have degree {MAX_TABLE_DEGREE} and {MAX_TABLE_TERMS:,} terms; "
            "give some of its symbols numbers"
        )
    return degree, terms


def total(values: Iterable[Scalar]) -> Scalar:
    return normal_form(sum(values))


def ratio(above: Scalar, below: Scalar) -> Scalar:
    return normal_form(Fraction(above, below) if is_rational(above) and is_rational(below) else above / below)
