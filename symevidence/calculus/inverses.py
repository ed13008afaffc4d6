"""The inverse of a function that is known to be one-to-one, by undoing one operation after another."""

from collections.abc import Callable

import sympy
from sympy import Add, Expr, S, Symbol, atan, atanh, exp, log, tan, tanh

from symevidence.calculus.kernels import coefficients
from symevidence.calculus.tidy import as_factors, tidy

_INVERSES = {exp: log, log: exp, atanh: tanh, tanh: atanh, atan: tan}


def inverse(expr: Expr, x: Symbol, value: Expr, sign_of: Callable[[Expr], int | None]) -> Expr | None:
    """The x at which expr has a value that it is known to take. `sign_of` a base chooses among its roots.

    Where neither is known, `regions.inverted` proves both as it goes.
    """
    if expr == x:
        return Add(*map(tidy, Add.make_args(value)))
    if expr.func in _INVERSES:
        return inverse(expr.args[0], x, _INVERSES[expr.func](value), sign_of)
    if expr.is_Pow and not expr.base.has(x):
        return inverse(expr.exp, x, log(value) / log(expr.base), sign_of)
    if expr.is_Pow and not expr.exp.has(x) and (sign := 1 if expr.exp == -1 else sign_of(expr.base)):
        return inverse(expr.base, x, sign * (value * sign**expr.exp) ** (1 / expr.exp), sign_of)
    if expr.is_Add or expr.is_Mul:
        constant, rest = expr.as_independent(x, as_Add=expr.is_Add)
        if rest != expr:
            return inverse(rest, x, value - constant if expr.is_Add else value / constant, sign_of)
    return _inverse_of_fraction(expr, x, value)


def _inverse_of_fraction(expr: Expr, x: Symbol, value: Expr) -> Expr | None:
    """Of a line in x, or a ratio of two lines."""
    if expr.is_Add and (line := coefficients(expr, x, 1)) and len(line) == 2:
        slope = as_factors(line[1])
        return tidy(as_factors(-line[0]) / slope) + tidy(value / slope)
    above, below = (coefficients(side, x, 1) for side in sympy.fraction(as_factors(expr)))
    if above is None or below is None:
        return None
    (a, b), (c, d) = ((*side, S.Zero)[:2] for side in (above, below))
    return as_factors((value * c - a) / (b - value * d))
