"""Plain text: numbers, formulas, and the calls that name a model or a prior.

The numerals are lifted out of the text, and what is left, its template, is parsed once into a function of
them. The second row of a table then costs only its arithmetic.
"""

import numbers
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy

from symevidence.balls.sympy_decisions import forget_guesses
from symevidence.errors import InputError
from symevidence.parsing import arithmetic
from symevidence.parsing.arithmetic import Scalar, numeral, to_sympy
from symevidence.parsing.scope import Scope
from symevidence.parsing.source import (
    Located,
    check_length,
)
from symevidence.parsing.templates import Call, Term, compile_template

__all__ = ["Call", "Scalar", "Term", "parse_expression", "parse_in_scope", "parse_scalar", "parse_term"]

_NUMERAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?"
# A whole member of a list takes its minus along, so that lists with other signs share one template.
_NEGATIVE_MEMBER = rf"(?:(?<=[\[,])|(?<=, ))[-−]{_NUMERAL}(?=\s*[,\]])"
_LITERALS = re.compile(rf"""((?<![\w.]){_NUMERAL}|{_NEGATIVE_MEMBER}|"[^"]*"|'[^']*')""")
_SIGNED_NUMERAL = re.compile(rf"-?{_NUMERAL}")


def parse_term(text: str) -> Term:
    """A call `normal(0, tau)`, a list `[0, inf]`, a mapping `{A: 2, A*B: 0.9}`, quoted text, or a scalar."""
    return _parse(text, as_term=True)


def parse_expression(text: str) -> sympy.Expr:
    """A formula. Its symbols carry no assumptions."""
    return to_sympy(_parse(text, as_term=False))


def parse_in_scope(text: str, scope: Scope) -> sympy.Expr:
    """A formula in the symbols of `scope` alone."""
    expr = to_sympy(_parse(text, as_term=False, scope=scope))
    scope.check(expr)
    return expr


def parse_scalar(value: object) -> Scalar:
    """An exact number or formula, from text or from a number of any type. A float is what its repr shows."""
    if type(value) is int or type(value) is Fraction:
        return arithmetic.rational(value)
    if type(value) is float and 1e-3 < abs(value) < 1e15:  # its repr is a plain numeral
        return numeral(repr(value))
    if isinstance(value, str):
        if len(value) < 20 and "e" not in value.lower() and _SIGNED_NUMERAL.fullmatch(value):
            return numeral(value)
        return _parse(value, as_term=False)
    if isinstance(value, sympy.Expr):
        return _from_user_sympy(value)
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return arithmetic.rational(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float | Decimal | numbers.Real) and not isinstance(value, bool):
        text = str(value).lower()
        if "nan" in text:
            raise InputError("nan is not a number")
        return parse_scalar(text.replace("infinity", "inf"))
    raise InputError(f"expected a number or a formula, not {type(value).__name__} {str(value)[:60]}")


def _from_user_sympy(expr: sympy.Expr) -> Scalar:
    forget_guesses(expr)
    exact: dict[sympy.Expr, sympy.Expr] = {f: parse_expression(str(f)) for f in expr.atoms(sympy.Float)}
    exact |= {s: sympy.Symbol(s.name) for s in expr.free_symbols if isinstance(s, sympy.Symbol)}
    if expr.has(sympy.nan, sympy.zoo, sympy.I):
        raise InputError(f"{expr} is not a real number")
    return arithmetic.from_sympy(expr.xreplace({old: new for old, new in exact.items() if new is not old}))


def _parse(text: str, as_term: bool, scope: Scope | None = None) -> Any:
    check_length(text)
    parts = _LITERALS.split(text)
    try:
        return compile_template(tuple(parts[::2]), as_term, scope)(parts[1::2])
    except Located as refusal:
        raise refusal.within(text, _position_in_text(parts, refusal.position)) from None


def _position_in_text(parts: Sequence[str], in_template: int) -> int:
    position = 0
    for index, part in enumerate(parts):
        width = 1 if index % 2 else len(part)
        if in_template < width:
            return position + in_template
        in_template -= width
        position += len(part)
    return position
