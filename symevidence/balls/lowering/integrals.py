"""Sums and integrals."""

import sympy
from flint import fmpq
from sympy import Add, Expr, Mul, Symbol

from symevidence import special
from symevidence.balls import specials
from symevidence.balls.functions.method import are_real
from symevidence.balls.lowering.double_integrals import Limits
from symevidence.balls.lowering.integrands import single_integral
from symevidence.balls.lowering.stated_integrals import double_integral
from symevidence.balls.lowering.table import Call, Fn, lowers, on_plain, real_variable
from symevidence.balls.numbers import Function, Number, Plain
from symevidence.errors import UnprovedError
from symevidence.special.variables import depends, free_symbols, stock_symbol, with_value

_LONG_SUM = 5000  # terms


def _single_range(node: sympy.Integral | sympy.Sum) -> tuple[Expr, Symbol, Expr, Expr]:
    if len(node.limits) != 1 or len(node.limits[0]) != 3:
        raise UnprovedError(
            "could not prove: only single sums, and single and double integrals, between limits are evaluated"
        )
    return *real_variable(node.function, node.limits[0][0]), *node.limits[0][1:]


@lowers(sympy.Sum)
def _sum(node: sympy.Sum) -> Call:
    term, k, first, last = _single_range(node)
    if not (quotients := _gamma_quotients(term, k)):
        return Call(specials.finite_sum, Fn((k,), term), first, last)
    exactly = on_plain(lambda function, _, *ends: specials.finite_sum(function, *ends))
    return Call(_sum_of_quotients, Fn((k,), term), quotients, first, last, careful=exactly)


def _gamma_quotients(term: Expr, k: Symbol) -> tuple[tuple[Expr, Expr, int], ...]:
    """Each (p, q, s), if the term is a constant times quotients gamma(p + s k)/gamma(q + s k)."""
    starts: dict[tuple[int, int], list[Expr]] = {(way, power): [] for way in (1, -1) for power in (1, -1)}
    for factor in (factor for factor in Mul.make_args(term) if depends(factor, k)):
        base, power = factor.as_base_exp()
        if not isinstance(base, sympy.gamma):
            return ()
        start, step = base.args[0].as_independent(k, as_Add=True)
        if step not in (k, -k) or not power.is_Integer:
            return ()
        starts[1 if step == k else -1, 1 if power > 0 else -1] += [start] * abs(power)
    if any(len(starts[way, 1]) != len(starts[way, -1]) for way in (1, -1)):
        return ()
    return tuple((p, q, way) for way in (1, -1) for p, q in zip(starts[way, 1], starts[way, -1], strict=True))


def _sum_of_quotients(
    term: Function, quotients: tuple[tuple[Plain, Plain, int], ...], *ends: Number
) -> Number:
    is_long = all(type(end) is fmpq and end.q == 1 for end in ends) and ends[1] - ends[0] > _LONG_SUM
    if not (is_long and are_real(*(x for p, q, _ in quotients for x in (p, q)))):
        return specials.finite_sum(term, *ends)
    from symevidence.balls.gamma_sums import quotient_sum  # few problems need it

    return quotient_sum(term, quotients, int(ends[0].p), int(ends[1].p))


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
