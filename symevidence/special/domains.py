"""What must be positive for a formula in symbols to be real."""

from collections.abc import Iterable
from functools import lru_cache

import sympy
from sympy import Basic, Expr

from symevidence.special.functions import Condition, Defined, Special
from symevidence.special.variables import free_symbols


def conditions_of(node: Basic) -> Iterable[Condition]:
    """Those of the node itself that hold a symbol."""
    found: Iterable[Condition] = ()
    if isinstance(node, Defined):
        found = [Condition(node.args[0], bool(node.args[1]))]
    elif isinstance(node, Special):
        found = node.conditions(*node.args)
    elif isinstance(node, sympy.log):
        found = [Condition(node.args[0])]
    elif isinstance(node, sympy.asin | sympy.acos | sympy.atanh | sympy.erfinv):
        found = [Condition(1 - node.args[0] ** 2, isinstance(node, sympy.atanh | sympy.erfinv))]
    elif node.is_Pow and node.exp.is_number and node.exp.is_integer is False:
        found = [Condition(node.base, bool(node.exp.is_negative))]
    return [
        condition for condition in found if free_symbols(condition.value) and not _is_met(condition.value)
    ]


def _is_met(value: Expr) -> bool:
    base, power = value.as_base_exp()
    return base is sympy.E or isinstance(value, Defined) or (power.is_Rational and power.q > 1)


@lru_cache(maxsize=4096)
def conditions_in(expr: Basic) -> dict[Expr, bool]:
    """Each value that must not be negative, with whether it must also not be zero."""
    found: dict[Expr, bool] = {}
    if expr.args and free_symbols(expr) and not hasattr(expr, "bound_symbols"):
        for inner in map(conditions_in, expr.args):
            found |= inner
        found |= dict(conditions_of(expr))
        if expr.is_Pow and free_symbols(expr.exp) and not _is_safe(*expr.args):
            found[_margin_of_power(*expr.args)] = False
    return found


def _is_safe(base: Expr, exponent: Expr) -> bool:
    return bool(_is_met(base) or base.is_nonnegative or exponent.is_integer)


def _margin_of_power(base: Expr, exponent: Expr) -> Expr:
    """It is negative just where the base is and the exponent is not whole. a, -a and a + 1 give the same."""
    shift, rest = (
        -exponent if exponent.as_coeff_Add()[1].could_extract_minus_sign() else exponent
    ).as_coeff_Add()
    fraction = rest + shift % 1 if shift.is_Rational else rest + shift
    return sympy.Max(base, sympy.floor(fraction, evaluate=False) - fraction, evaluate=False)


def at_worst(expr: Expr) -> Expr:
    """A lower bound of a sum: each term that is a multiple of a sine or a cosine, at its least."""

    def least(term: Expr) -> Expr:
        weight, rest = term.as_coeff_Mul()
        wave, power = rest.as_base_exp()
        is_wave = isinstance(wave, sympy.sin | sympy.cos) and power.is_Integer and power > 0
        return (sympy.S.Zero if power.is_even and weight > 0 else -abs(weight)) if is_wave else term

    return sympy.Add(*map(least, sympy.Add.make_args(expr))) if expr.has(sympy.sin, sympy.cos) else expr
