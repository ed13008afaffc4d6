"""Sums over a sample in a normal form, so that two ways of writing one sum can be compared."""

import sympy
from sympy import Add, Expr, Mul

from symevidence.special.samples import SampleSize, SampleSum, elements_of

_LARGEST_NUMBER, _HIGHEST_DEGREE, _MOST_OPERATIONS = 200, 12, 60


def expanded_sums(expr: Expr, size: Expr | None = None) -> Expr:
    """Each sum as a combination of sums whose terms have no constant factor: Σ(x - m)² by Σx², Σx and n.

    The logarithm of a product is split, as a product over a sample has positive factors. `size` is for
    a sample that a problem has only in summary.
    """

    def expanded(term: Expr) -> Expr:
        if not elements_of(term):
            return SampleSum(term)
        inner = {node: sympy.Dummy() for node in term.atoms(SampleSum)}
        flat = term.xreplace(inner).replace(sympy.factorial, lambda x: sympy.gamma(x + 1))
        flat = flat.replace(sympy.loggamma, lambda x: sympy.log(sympy.gamma(x)))
        flat = flat.replace(sympy.log, _split_logarithm)
        total, count = [], size or SampleSize(min(elements_of(term), key=str))
        for part in Add.make_args(flat.expand(power_exp=False, power_base=False, log=False)):
            varying = Mul(*filter(elements_of, Mul.make_args(part)))
            constant = Mul(*(factor for factor in Mul.make_args(part) if not elements_of(factor)))
            total.append(constant * (count if varying == 1 else SampleSum(varying)))
        return Add(*total).xreplace({dummy: node for node, dummy in inner.items()})

    return expr.replace(SampleSum, expanded)


def is_small(expr: Expr) -> bool:
    """Whether sympy can multiply it out at once."""
    powers = [power.exp for power in expr.atoms(sympy.Pow) if power.base.is_Add]
    degree = sum(abs(number) for power in powers for number in power.atoms(sympy.Rational))
    is_short = all(max(abs(x.p), x.q) <= _LARGEST_NUMBER for x in expr.atoms(sympy.Rational))
    return is_short and degree <= _HIGHEST_DEGREE and sympy.count_ops(expr) <= _MOST_OPERATIONS


def are_alike(first: Expr, second: Expr) -> bool:
    """Whether two sides of a definition are equal by school algebra. False may mean that it is not seen."""
    gap = first - second
    return gap == 0 or (is_small(gap) and sympy.cancel(expanded_sums(gap)) == 0)


def _split_logarithm(value: Expr) -> Expr:
    if value.is_Mul and not value.could_extract_minus_sign():
        return Add(*map(_split_logarithm, value.args))
    if isinstance(value, sympy.exp):
        return value.exp
    if value.is_Pow and not value.exp.is_even:
        return value.exp * _split_logarithm(value.base)
    if value.is_Pow and value.base.is_Symbol:
        return value.exp * sympy.log(abs(value.base))
    if isinstance(value, sympy.binomial):
        n, k = value.args
        return (
            sympy.log(sympy.gamma(n + 1)) - sympy.log(sympy.gamma(k + 1)) - sympy.log(sympy.gamma(n - k + 1))
        )
    return sympy.log(value)
