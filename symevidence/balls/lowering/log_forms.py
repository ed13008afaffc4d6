"""The logarithm of an integrand in two variables, in a few functions and in forms that do not cancel."""

from collections import defaultdict
from functools import reduce
from typing import Any

import sympy
from flint import arb
from sympy import Abs, Add, Expr, Mul, S, Symbol, exp, log, loggamma, oo

from symevidence import special
from symevidence.balls import samples
from symevidence.balls.cubature import enclosures
from symevidence.balls.cubature.enclosures import Enclosure
from symevidence.balls.functions.moving_ends import phi
from symevidence.balls.lowering.samples import Each, Rows, columns_of, opened
from symevidence.balls.lowering.table import Call, Fn, calls, lowers
from symevidence.balls.numbers import ball, is_zero
from symevidence.errors import UnprovedError
from symevidence.special.rewriting import AS_EXPONENTIALS, AS_GAMMAS
from symevidence.special.samples import SampleSum, elements_of, sum_over_sample
from symevidence.special.variables import free_symbols


def _log_phi(x: arb) -> arb:
    """Arb's erfc is the quicker, but it loses accuracy far out."""
    return ((-x / arb(2).sqrt()).erfc() / 2 if abs(x) < 6 else ball(phi(x))).log()


class LogPhi(special.Special):
    """The logarithm of the normal distribution function."""


calls(LogPhi, lambda x: x.log_phi() if isinstance(x, Enclosure) else _log_phi(ball(x)))


class LogRising(special.Special):
    """LogRising(x, a): loggamma(x + a) - loggamma(x), which cancels if it is left apart and x is large."""


class Weighted(special.Special):
    """Weighted(weight, x): their product, for which x is not found if the weight is zero."""


@lowers(Weighted)
def _weighted(node: Weighted) -> Call:
    weight, x = node.args
    return Call(lambda weight, x: weight if is_zero(weight) else x() * weight, weight, Fn((), x))


class _ShiftedProduct(special.Special):
    """_ShiftedProduct(rows, shifts): the sum of log(x + shift), as a function of x."""


class _At(special.Special):
    """_At(function, x)."""


calls(LogRising, enclosures.log_rising)
calls(_ShiftedProduct, samples.log_of_shifted_product)
calls(_At, lambda function, x: function(x))


def _phi(x: Expr) -> Expr:
    return S(int(x is oo)) if x in (oo, -oo) else exp(LogPhi(x))


def _larger(a: Expr, b: Expr) -> Expr:
    return (a + b + Abs(a - b)) / 2


_DEFINITIONS: dict[type, Any] = {
    **AS_EXPONENTIALS,
    sympy.gamma: lambda x: exp(loggamma(x)),
    sympy.erf: lambda x: 1 - 2 * _phi(-sympy.sqrt(2) * x),
    sympy.erfc: lambda x: 2 * _phi(-sympy.sqrt(2) * x),
    sympy.Max: lambda *values: reduce(_larger, values),
    sympy.Min: lambda *values: -reduce(_larger, (-x for x in values)),
    special.Phi: _phi,
    special.NormalMass: lambda lo, hi: _phi(-lo) if hi is oo else _phi(hi) - _phi(lo),
    special.Held: lambda value: value,
}


def is_positive(expr: Expr) -> bool:
    """Whether it is positive wherever it is defined."""
    if isinstance(expr, exp) or (expr.is_Pow and not expr.exp.is_Integer):
        return True
    if expr.is_Add:
        return any(map(is_positive, expr.args)) and all(is_positive(x) or x.is_nonnegative for x in expr.args)
    if expr.is_Mul or expr.is_Pow:
        return all(map(is_positive, expr.args if expr.is_Mul else [expr.base]))
    return bool(expr.is_positive)


def _without_difference(total: Expr) -> Expr:
    """A sum such as 1 - 1/(1 + e) or 1 - Phi(x) in a form with no minus sign, if there is one."""
    for term in total.args:
        rest = total - term
        if (-term).func is exp and isinstance((-term).args[0], LogPhi) and rest == 1:
            return _phi(-(-term).args[0].args[0])
        for factor in Mul.make_args(term):
            if factor.is_Pow and factor.exp == -1 and factor.base.is_Add:
                top = Add(term / factor, *(a * b for a in Add.make_args(rest) for b in factor.base.args))
                if not is_positive(total) and is_positive(top):
                    return top * factor
    return total


def _with_one_exponent(expr: Expr) -> Expr:
    """With e^a times a sum of e^b as a sum of e^(a + b), as a and b may cancel. Weibull samples give this."""
    sums = [x for x in Mul.make_args(expr) if isinstance(x, SampleSum) and isinstance(x.term, exp)]
    powers = [x for x in Mul.make_args(expr) if isinstance(x, exp)]
    if len(sums) != 1 or not powers or any(map(elements_of, powers)):
        return expr
    exponent = sympy.factor_terms(Add(*(x.args[0] for x in (sums[0].term, *powers))))
    return Mul(*(x for x in expr.args if x not in (*sums, *powers)), SampleSum(exp(exponent, evaluate=False)))


class LogForms:
    """Rewrites the parts of an expression that hold any of `variables`."""

    def __init__(self, *variables: Symbol) -> None:
        self.variables = frozenset(variables)

    def varies(self, expr: Expr) -> bool:
        return not self.variables.isdisjoint(free_symbols(expr))

    def in_gammas(self, expr: Expr) -> Expr:
        """With gamma for beta and the like. Arguments are multiplied out, so that m K + (1 - m) K is K."""
        if not self.varies(expr) or not expr.args:
            return expr
        parts = map(self.in_gammas, expr.args)
        if type(expr) in AS_GAMMAS:
            return self.in_gammas(AS_GAMMAS[type(expr)](*parts))
        return expr.func(*(map(sympy.expand_mul, parts) if type(expr) in (sympy.gamma, loggamma) else parts))

    def plain(self, expr: Expr) -> Expr:
        """expr in arithmetic, exp, log, loggamma, LogPhi, Abs and loops over the sample."""
        if not self.varies(expr) or expr.is_Symbol:
            return expr
        if isinstance(expr, SampleSum):
            return opened(SampleSum(self.plain(expr.term)))
        if not (
            expr.is_Add
            or expr.is_Mul
            or expr.is_Pow
            or type(expr) in (*_DEFINITIONS, exp, log, loggamma, Abs)
        ):
            raise UnprovedError(f"could not prove: a double integral cannot yet hold {type(expr).__name__}")
        parts = [self.plain(part) for part in expr.args]
        if type(expr) is log:
            return self.log_of(parts[0])
        if expr.is_Pow and not expr.exp.is_Integer:
            return exp(Mul(parts[1], self.log_of(parts[0])), evaluate=False)
        result = _DEFINITIONS.get(type(expr), expr.func)(*parts)
        return _without_difference(result) if result.is_Add else _with_one_exponent(result)

    def log_of(self, expr: Expr) -> Expr:
        """The logarithm of a plain expression, as a sum over the factors that are known to be positive."""
        if isinstance(expr, exp):
            return expr.args[0]
        if expr.is_Pow and (is_positive(expr.base) or not expr.exp.is_even):
            return expr.exp * self.log_of(expr.base)
        if not expr.is_Mul or not self.varies(expr):
            return S.Zero if expr == 1 else log(expr, evaluate=False)
        for factor in expr.args:
            top = Mul(*(other for other in expr.args if other is not factor))
            if factor.is_Pow and factor.exp == -1 and factor.base.is_Add and top in factor.base.args:
                # a/(a + b) is 1/(1 + b/a), whose logarithm is no difference of two large ones.
                return -self.log_of(1 + (factor.base - top) / top)
        others = [factor for factor in expr.args if not is_positive(factor)]
        logs = [self.log_of(factor) for factor in expr.args if factor not in others]
        return Add(*logs, self.log_of(Mul(*others)) if len(others) < 2 else log(Mul(*others), evaluate=False))

    def split(self, expr: Expr) -> tuple[Expr, list[tuple[Expr, Expr]]]:
        """A logarithm, and bases of unknown sign with whole powers, whose product is expr."""
        factors = Mul.make_args(self.plain(expr))
        signed = [(x.base, x.exp) if x.is_Pow else (x, S.One) for x in factors if not is_positive(x)]
        return Add(*(self.log_of(x) for x in factors if is_positive(x))), signed

    def quick(self, expr: Expr) -> Expr:
        """A plain expression with fewer exponentials and logarithms in its loops, for values at points."""
        if not self.varies(expr) or not expr.has(SampleSum):
            return expr
        if isinstance(expr, SampleSum):
            terms = map(self._weighted, Add.make_args(_with_one_softplus(expr.term)))
            return opened(SampleSum(self._separated(Add(*terms))))
        return expr.func(*map(self.quick, expr.args))

    def _weighted(self, term: Expr) -> Expr:
        """A binary outcome gives one of its two LogPhi the weight zero."""
        weight = Mul(*(factor for factor in Mul.make_args(term) if not self.varies(factor)))
        return Weighted(weight, term / weight) if isinstance(term / weight, LogPhi) else term

    def multiplied_out(self, expr: Expr) -> Expr:
        """With each sum of log(p + q d[i]) by a polynomial in p/q, where d is free of the variables."""
        if not self.varies(expr) or not expr.has(SampleSum):
            return expr
        if not isinstance(expr, SampleSum):
            return expr.func(*map(self.multiplied_out, expr.args))
        terms = Add.make_args(expr.term.args[0]) if isinstance(expr.term, log) else ()
        listed = [term for term in terms if elements_of(term)]
        if len(listed) != 1:
            return expr
        p = Add(*(term for term in terms if term not in listed))
        q = Mul(*(factor for factor in Mul.make_args(listed[0]) if not elements_of(factor)))
        d = Mul(*filter(elements_of, Mul.make_args(listed[0])))
        if self.varies(d) or not (is_positive(p) and is_positive(q) and (is_positive(d) or d.is_nonnegative)):
            return expr
        rows = Rows(*columns_of(expr))
        return _At(_ShiftedProduct(rows, Each(d, rows)), p / q) + sum_over_sample(self.log_of(q), expr)

    def with_rising(self, expr: Expr) -> Expr:
        """With loggamma(x + a) as LogRising(x, a) + loggamma(x) where the last stands too, collected."""
        gammas = {node.args[0]: node for node in expr.atoms(loggamma) if self.varies(node)}
        pairs = {}
        for argument, node in gammas.items():
            x = Add(*filter(self.varies, Add.make_args(argument)))
            if x != argument and x in gammas:
                pairs[node] = LogRising(x, argument - x) + gammas[x]
        if not pairs:
            return expr
        multiples: dict[Expr, Expr] = defaultdict(int)
        pending = [(S.One, opened(expr.xreplace(pairs)))]
        while pending:
            multiple, term = pending.pop()
            multiple *= Mul(*(factor for factor in Mul.make_args(term) if not self.varies(factor)))
            term = Mul(*filter(self.varies, Mul.make_args(term)))
            if term.is_Add:
                pending += [(multiple, part) for part in term.args]
            else:
                multiples[term] += multiple
        return Add(*((Weighted if isinstance(x, loggamma) else Mul)(k, x) for x, k in multiples.items()))

    def _separated(self, expr: Expr) -> Expr:
        """With exp(a + b x[i]) as exp(a) exp(b x[i]), so that each factor is found once for many points."""
        if not (self.varies(expr) and elements_of(expr) and expr.has(exp)):
            return expr
        if not isinstance(expr, exp):
            return expr.func(*map(self._separated, expr.args))
        parts = defaultdict(list)
        for term in Add.make_args(sympy.expand_mul(expr.args[0], deep=True)):
            parts[free_symbols(term) & self.variables, bool(elements_of(term))].append(term)
        return Mul(*(exp(Add(*terms)) for terms in parts.values()))


def _with_one_softplus(term: Expr) -> Expr:
    """With log(1 + e^-x) as log(1 + e^x) - x where both stand, and the multiples of that collected."""
    logs = {}
    for node in sorted(term.atoms(log), key=sympy.default_sort_key):
        if isinstance(power := node.args[0] - 1, exp):
            logs[sympy.expand_mul(power.args[0])] = node
    for x, kept in logs.items():
        if (other := logs.get(-x)) is not None:
            weight = sympy.Dummy()
            both = term.xreplace({kept: weight, other: weight - x})
            multiple = sympy.expand_mul(both.diff(weight))
            return term if multiple.has(weight) else multiple * kept + both.xreplace({weight: S.Zero})
    return term
