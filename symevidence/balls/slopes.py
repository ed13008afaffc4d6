"""Logarithms of products and their derivatives, in forms that stay tight on wide balls and near poles."""

from collections import defaultdict

from sympy import Abs, Add, Expr, Mul, Pow, S, Symbol, atan, exp, log, powsimp

from symevidence.special import Blend, Hh, HhSlope, IfLess, Phi, Special
from symevidence.special.variables import depends


def _powers(expr: Expr, x: Symbol) -> tuple[Expr, Expr, dict[Expr, Expr]]:
    """expr as constant * exp(exponent) * the product of base^power, where x is in no power."""
    constants, exponents = [], []
    powers: dict[Expr, Expr] = defaultdict(int)
    for factor in Mul.make_args(expr):
        base, power = factor.as_base_exp()
        if not depends(factor, x):
            constants.append(factor)
        elif base is S.Exp1 or depends(power, x):
            exponents.append(power if base is S.Exp1 else power * log(base))
        else:
            powers[base] += power
    return Mul(*constants), Add(*exponents), powers


def log_of(expr: Expr, x: Symbol) -> Expr:
    """The logarithm of a positive expression. A base under a whole power may be negative."""
    constant, exponent, powers = _powers(expr, x)
    logs = [power * _log(base, signed=power.is_Integer) for base, power in powers.items()]
    return Add(_log(constant, signed=True), exponent, *logs)


def _log(expr: Expr, signed: bool) -> Expr:
    return (
        S.Zero
        if expr == 1
        else log(Abs(expr, evaluate=False) if signed and not expr.is_positive else expr, evaluate=False)
    )


class Continuous(Special):
    """Continuous(g): zero where g has no pole, and undefined across one."""

    def _eval_derivative(self, x: Symbol) -> Expr:
        return self


def derivative(expr: Expr, x: Symbol) -> Expr:
    """A derivative that is not finite across a jump. sympy's can cancel, as for atan(tan(x))."""
    poles = [node.args[0] for node in expr.atoms(atan)]
    poles += [1 / node.base for node in expr.atoms(Pow) if node.exp.is_negative and not node.base.is_positive]
    return Add(expr.diff(x), *(Continuous(pole) for pole in poles if depends(pole, x)))


def log_slope(expr: Expr, x: Symbol) -> Expr:
    """The derivative of the logarithm."""
    _, exponent, powers = _powers(expr, x)
    return Add(derivative(exponent, x), *(Mul(power, _base_slope(base, x)) for base, power in powers.items()))


def _base_slope(base: Expr, x: Symbol) -> Expr:
    if isinstance(base, Hh):
        return HhSlope(*base.args) * base.args[1].diff(x)
    if isinstance(base, Phi):  # which is a multiple of Hh(0, y)
        return HhSlope(0, base.args[0]) * base.args[0].diff(x)
    if base.is_Mul or base.is_Pow or isinstance(base, exp):
        return log_slope(base, x)
    plain = derivative(base, x) / base
    if not base.is_Add or base.is_polynomial(x) or not all(_keeps_sign(term, x) for term in base.args):
        return plain
    # The slope of a sum of terms of one sign is a weighted mean of theirs, whatever their sizes.
    first, *others = base.args
    odds = log_of(first / Add(*others), x)
    mean = Blend(odds, log_slope(first, x), log_slope(Add(*others), x))
    ratio = Add(*(powsimp(term / first, combine="exp") for term in others))
    signed = log_slope(first, x) + log_slope(ratio, x) * (1 - 1 / (1 + ratio))
    for constant in (_powers(term, x)[0] for term in base.args):
        mean = mean if constant.is_positive else IfLess(S.Zero, constant, mean, signed)
    return mean


def _keeps_sign(term: Expr, x: Symbol) -> bool:
    """Whether a term has the sign of its constant. A base under a symbolic power is positive, or not real."""
    powers = _powers(term, x)[2].items()
    return all(not power.is_Integer or power.is_even or base.is_positive for base, power in powers)
