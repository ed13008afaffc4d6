"""What a user's own likelihood and a user's own prior share."""

from sympy import Add, Expr, Integral, Mul, Piecewise, S, Sum, Symbol, log, oo, postorder_traversal

from symevidence.balls.compiler import Guard
from symevidence.balls.polynomials import factored
from symevidence.calculus.context import Context
from symevidence.calculus.domain import Domain
from symevidence.calculus.kernels import coefficients
from symevidence.calculus.signs import variables_in
from symevidence.errors import InputError, UnprovedError
from symevidence.special import Binder, Defined, LeastSign
from symevidence.special.domains import at_worst, conditions_of
from symevidence.special.rewriting import in_stable_terms
from symevidence.special.variables import depends

_FRACTION = S.Half  # in place of a parity


def in_terms_of(context: Context, expr: Expr, variable: Symbol, x: Symbol, lo: Expr, hi: Expr) -> Expr:
    """expr with x for its variable, once it is proved to be real and not negative from lo to hi."""
    context.require(lo, "<", hi, "custom needs lo < hi, not {a} and {b}")
    if expr.has(Piecewise):
        raise InputError("a custom expression cannot be piecewise: use abs, or a mixture of priors")
    if any(depends(node, variable) for node in expr.atoms(Integral, Sum, Binder)):
        raise InputError("a custom expression cannot have its parameter inside an integral, a sum or a root")

    def require_not_negative(part: Expr, problem: str) -> None:
        where = f"between {context.show(lo)} and {context.show(hi)}"
        _require_not_negative(context, part, x, lo, hi, f"{problem} {where}; lo= and hi= set its range")

    def in_x(part: Expr) -> Expr:
        with_x = in_stable_terms(part.xreplace({variable: x}))
        return with_x.replace(lambda node: isinstance(node, Defined) and depends(node, x), lambda _: S.One)

    # These come from the expression as it was typed: in x, whose sign it knows, sympy may cancel them.
    for node in (node for node in postorder_traversal(expr) if node.args):
        if not depends(node, variable):
            for value, is_strict in conditions_of(node):
                if not context.variables_in(value):
                    message = "a custom expression takes a root, a logarithm or the like outside its domain"
                    context.require(value, ">" if is_strict else ">=", 0, message)
        elif isinstance(node, log | Defined) or (
            node.is_Pow and (_parity(context, node.exp) is _FRACTION or depends(node.exp, variable))
        ):
            problem = "a custom expression takes a root or the logarithm of a negative number"
            require_not_negative(in_x(node.args[0]), problem)
    expr = in_x(expr)
    require_not_negative(expr, "a custom expression is negative somewhere")
    return expr


def _parity(context: Context, power: Expr) -> Expr | None:
    """0 or 1 for a whole number, and None for a symbol. A large number has a name in the context."""
    power = power.xreplace({name: x for name, x in context.definitions.items() if x.is_Rational})
    return power % 2 if power.is_Integer else _FRACTION if power.is_integer is False else None


def _signed_part(context: Context, expr: Expr, x: Symbol, domain: Domain) -> Expr:
    """A product with the sign of expr, which is real, of just those factors that may be negative."""

    def may_be_negative(part: Expr) -> bool:
        least = at_worst(part)
        return not (least.is_nonnegative or domain.sign(least) == 1)

    signed: list[Expr] = []
    for factor in Mul.make_args(expr):
        base, power = factor.as_base_exp()
        parity = _parity(context, power)
        if depends(power, x) or parity in (0, _FRACTION) or not may_be_negative(base):
            continue
        found = factored(base) if parity and base.is_Add and base.is_polynomial(x) else None
        parts = (
            [found[0], *(part for part, k in found[1] if k % 2)] if found else [base if parity else factor]
        )
        signed += filter(may_be_negative, parts)
    return Mul(*signed)


def _require_not_negative(context: Context, expr: Expr, x: Symbol, lo: Expr, hi: Expr, message: str) -> None:
    """The proof is kept as a guard, so it is made again whenever symbols get values."""
    ranges = [(x, lo, hi), *((y, y.lo, y.hi) for y in variables_in(expr) - {x})]
    gaps = (gap for y, first, last in ranges for gap in (y - first, last - y))
    domain = Domain().where(*(Guard(gap, ">") for gap in gaps if not gap.has(oo, -oo)))
    signed = _signed_part(context, expr, x, domain)
    if signed == 1:
        return
    if context.variables_in(Add(signed, lo, hi, evaluate=False)) - {x}:
        if domain.sign(signed) != 1:
            raise UnprovedError(f"could not prove that {context.show(signed)} is never negative")
    elif line := coefficients(signed, x, 1):
        intercept, slope = [*line, 0][:2]
        for end, direction in ((lo, -1), (hi, 1)):
            is_infinite = end in (oo, -oo)
            context.require(direction * slope if is_infinite else intercept + slope * end, ">=", 0, message)
        if (lo, hi) == (-oo, oo):
            context.require(intercept, ">=", 0, message)
    else:
        context.require(LeastSign(signed, x, lo, hi), ">=", 0, message)
