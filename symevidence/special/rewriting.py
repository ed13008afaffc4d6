"""Equal forms of an expression: with fewer kinds of function in it, or with less to cancel."""

from collections.abc import Callable, Mapping
from functools import lru_cache

import sympy
from sympy import Add, Basic, Expr, Mul, Pow, cosh, erf, erfc, exp, sinh, sqrt, tanh

from symevidence.special.confluent import Hyp0F1
from symevidence.special.functions import Logistic, NamedIntegral
from symevidence.special.masses import NormalMass, Phi
from symevidence.special.notation import Either


def inert_gamma(x: Expr) -> Expr:
    """gamma(x), not worked out however large x is."""
    return sympy.gamma(x, evaluate=False)


def _quotient(top: list[Expr], bottom: list[Expr]) -> Expr:
    return Mul(*map(inert_gamma, top), *(1 / inert_gamma(x) for x in bottom), evaluate=False)


# Each as a product of gamma functions.
AS_GAMMAS: dict[type, Callable[..., Expr]] = {
    sympy.factorial: lambda n: inert_gamma(n + 1),
    sympy.beta: lambda a, b: _quotient([a, b], [a + b]),
    sympy.catalan: lambda n: _quotient([2 * n + 1], [n + 1, n + 2]),  # sympy's form of beta(n, n + 1)
    sympy.binomial: lambda n, k: _quotient([n + 1], [k + 1, n - k + 1]),
}


AS_EXPONENTIALS: dict[type, Callable[..., Expr]] = {
    Logistic: lambda x: 1 / (1 + exp(-x)),
    cosh: lambda x: (exp(x) + exp(-x)) / 2,
    sinh: lambda x: (exp(x) - exp(-x)) / 2,
    tanh: lambda x: 1 - 2 / (1 + exp(2 * x)),
}
# What a proof or a series need not know as a function of its own.
DEFINITIONS: dict[type, Callable[..., Expr]] = {
    **AS_GAMMAS,
    **AS_EXPONENTIALS,
    sympy.loggamma: lambda x: sympy.log(inert_gamma(x), evaluate=False),
    NormalMass: lambda lo, hi: Phi(hi) - Phi(lo),
}
AS_PHI: dict[type, Callable[..., Expr]] = {
    erf: lambda x: 2 * Phi(sqrt(2) * x) - 1,
    erfc: lambda x: 2 * Phi(-sqrt(2) * x),
}


def _bessel_i(order: Expr, x: Expr) -> Expr:
    """The modified Bessel function of the first kind, by 0F1."""
    return Pow(x / 2, order, evaluate=not x.is_number) * Hyp0F1(order + 1, x**2 / 4) / inert_gamma(order + 1)


IN_FEWER_KINDS = AS_GAMMAS | {sympy.besseli: _bessel_i}


def rewritten(expr: Expr, forms: Mapping[type, Callable[..., Expr]]) -> Expr:
    """expr with each function of these kinds in its other form."""
    return expr.replace(lambda node: type(node) in forms, lambda node: forms[type(node)](*node.args))


def without_fast_routes(expr: Basic) -> Basic:
    """The formula as a reader knows it, with what serves only the evaluator written out."""
    if not expr.has(Either, NamedIntegral):
        return expr
    expr = expr.replace(Either, lambda quick, safe: safe)
    return expr.replace(lambda node: isinstance(node, NamedIntegral), lambda node: node.as_integral())


def _without_cancelling(total: Add) -> Expr:
    """1 - Phi(y) as Phi(-y), Phi(b) - Phi(a) as one mass, and logistic curves over one denominator."""
    if len(total.args) != 2:
        return total
    (weight, first), (other, second) = sorted((t.as_coeff_Mul() for t in total.args), key=lambda t: -t[0])
    if weight == -other:
        if 1 in (first, second) and isinstance(share := first * second, Phi | Logistic):
            return share.func(-share.args[0]) * (weight if first == 1 else other)
        if isinstance(first, Phi) and isinstance(second, Phi):
            return weight * NormalMass(*second.args, *first.args)
        if isinstance(first, Logistic) and isinstance(second, Logistic):
            (b,), (a,) = first.args, second.args
            return weight * first * Logistic(-a) * (1 - exp(a - b))
    below = [power.base for power in total.atoms(Pow) if power.exp.is_Integer and -3 < power.exp < 0]
    if other < 0 < weight and any(base.is_Add and base.has(exp) for base in below):
        top, bottom = sympy.fraction(sympy.together(total))
        top = sympy.expand_mul(sympy.expand_multinomial(top, deep=False), deep=False)
        if not top.is_Add or (len(top.args) == 2 and not top.as_coeff_Add()[0]):
            return top / bottom
    return total


@lru_cache(maxsize=1024)
def in_stable_terms(expr: Expr) -> Expr:
    """In exponentials and Phi, with no difference from 1 that would cancel far out."""
    if not expr.has(exp, cosh, sinh, tanh, erf, erfc, Phi, Logistic):
        return expr
    expr = expr.replace(
        lambda node: isinstance(node, cosh | sinh | tanh), lambda node: node.rewrite(exp, deep=False)
    )
    expr = rewritten(expr, AS_PHI)
    return expr.replace(lambda node: node.is_Add, _without_cancelling)


def betas_as_gammas(expr: Expr) -> Expr:
    return expr.replace(sympy.beta, lambda a, b: sympy.gamma(a) * sympy.gamma(b) / sympy.gamma(a + b))
