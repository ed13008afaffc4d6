"""What a user's own likelihood and a user's own prior share."""

from contextlib import suppress

from sympy import Expr, Integral, Piecewise, Rational, Sum, Symbol, cosh, erf, erfc, exp, oo, sinh, sqrt, tanh

from symevidence.calculus.context import Context
from symevidence.calculus.kernels import kernel_of
from symevidence.errors import InputError, UnprovedError
from symevidence.special import Binder, Phi
from symevidence.special.variables import depends

_SHARES = tuple(Rational(k, 1009) for k in (1, 250, 500, 750, 1008))


def _in_stable_terms(expr: Expr) -> Expr:
    """In functions whose tails the evaluator knows, and with no 1 - Phi(x) to cancel."""
    expr = expr.replace(lambda node: isinstance(node, cosh | sinh | tanh), lambda node: node.rewrite(exp))
    expr = expr.replace(erf, lambda y: 2 * Phi(sqrt(2) * y) - 1).replace(
        erfc, lambda y: 2 * Phi(-sqrt(2) * y)
    )

    def complement(total: Expr) -> Expr:
        whole, part = total.as_coeff_Add()
        share = -part / whole if whole else part
        return whole * Phi(-share.args[0]) if whole and isinstance(share, Phi) else total

    return expr.replace(lambda node: node.is_Add, complement)


def in_terms_of(context: Context, expr: Expr, variable: Symbol, x: Symbol, lo: Expr, hi: Expr) -> Expr:
    """expr with x for its variable, after spot checks that it is not negative from lo to hi."""
    context.require(lo, "<", hi, "custom needs lo < hi, not {a} and {b}")
    if expr.has(Piecewise):
        raise InputError("a custom expression cannot be piecewise: use abs, or a mixture of priors")
    if any(depends(node, variable) for node in expr.atoms(Integral, Sum, Binder)):
        raise InputError("a custom expression cannot have its parameter inside an integral, a sum or a root")
    expr = _in_stable_terms(expr.xreplace({variable: x}))
    kernel = kernel_of(expr, x)
    signed = kernel.constant.as_coeff_Mul()[0]
    for base, power in kernel.powers.items():
        if power.is_Integer and power.is_odd and not base.is_nonnegative:
            signed *= base
    for share in _SHARES:
        odds = share / (1 - share)
        if lo is -oo:
            point = odds - 1 / odds if hi is oo else hi - odds
        else:
            point = lo + (odds if hi is oo else (hi - lo) * share)
        with suppress(UnprovedError):
            context.require(
                signed.xreplace({x: point}), ">=", 0, "a custom expression is negative in its range"
            )
    return expr
