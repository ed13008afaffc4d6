"""Sums and integrals."""

import sympy
from sympy import Add, Expr, Mul, Symbol

from symevidence import special
from symevidence.balls import specials
from symevidence.balls.lowering.double_integrals import Limits
from symevidence.balls.lowering.integrands import single_integral
from symevidence.balls.lowering.stated_integrals import double_integral
from symevidence.balls.lowering.table import Call, Fn, lowers, real_variable
from symevidence.errors import UnprovedError
from symevidence.special.variables import depends, free_symbols, stock_symbol, with_value


def _single_range(node: sympy.Integral | sympy.Sum) -> tuple[Expr, Symbol, Expr, Expr]:
    if len(node.limits) != 1 or len(node.limits[0]) != 3:
        raise UnprovedError(
            "could not prove: only single sums, and single and double integrals, between limits are evaluated"
        )
    return *real_variable(node.function, node.limits[0][0]), *node.limits[0][1:]


@lowers(sympy.Sum)
def _sum(node: sympy.Sum) -> Call:
    term, k, first, last = _single_range(node)
    return Call(specials.finite_sum, Fn((k,), term), first, last)


def _double(body: Expr, inner: Limits, outer: Limits) -> Call | Expr:
    """Constants stay outside, so that integrals of one kernel share their work."""
    if body.is_Add:
        return Add(*(sympy.Integral(term, inner, outer) for term in body.args))
    factors = Mul.make_args(body)
    constants = [x for x in factors if not (depends(x, inner[0]) or depends(x, outer[0]) or x == 1)]
    if constants:
        return Mul(*constants, sympy.Integral(Mul(*(x for x in factors if x not in constants)), inner, outer))
    return double_integral(body, tuple(inner), tuple(outer))


def holds_integral(expr: Expr, x: Symbol) -> bool:
    """Whether expr has an integral that is a function of x."""
    is_integral = isinstance(expr, sympy.Integral)
    return depends(expr, x) and (is_integral or any(holds_integral(part, x) for part in expr.args))


def under_one_integral(expr: Expr, x: Symbol) -> tuple[Expr, Limits] | None:
    """The integrand and limits of a function of x that is a multiple of one integral, or a sum of such."""
    if isinstance(expr, sympy.Integral):
        if len(expr.limits) != 1:
            return None
        y, lo, hi = expr.limits[0]
        own = stock_symbol(y.name, **y.assumptions0)
        return with_value(expr.function, y, own), (own, lo, hi)
    holders = [part for part in expr.args if holds_integral(part, x)]
    if not (expr.is_Mul and len(holders) == 1) and not (expr.is_Add and len(holders) == len(expr.args)):
        return None
    inner = [merged for part in holders if (merged := under_one_integral(part, x))]
    if len(inner) < len(holders) or len({limits for _, limits in inner}) > 1:
        return None
    return expr.func(*(part for part in expr.args if part not in holders), *(f for f, _ in inner)), inner[0][
        1
    ]


@lowers(sympy.Integral)
def _integral(node: sympy.Integral) -> Call | Expr:
    if len(node.limits) == 2 and all(len(limits) == 3 for limits in node.limits):
        return _double(node.function, *node.limits)
    body, x, lo, hi = _single_range(node)
    in_kinks = (y for kink in body.atoms(sympy.Abs) if depends(kink, x) for y in free_symbols(kink))
    if plain := sorted((y for y in in_kinks if not y.is_real and depends(node, y)), key=str):
        integral, real = real_variable(node, plain[0])
        return Call(lambda function, value: function(value), Fn((real,), integral), plain[0])
    if holds_integral(body, x):
        if merged := under_one_integral(body, x):
            return sympy.Integral(*merged, (x, lo, hi))
        sums = [part for part in Mul.make_args(body) if part.is_Add and holds_integral(part, x)]
        if sums:
            return Add(*(sympy.Integral(body / sums[0] * term, (x, lo, hi)) for term in sums[0].args))
    if holds_integral(body, x) or any(depends(inner, x) for inner in body.atoms(special.Binder)):
        raise UnprovedError("could not prove: an integrand holds a root, or more than one integral")
    return single_integral(body, x, lo, hi)
