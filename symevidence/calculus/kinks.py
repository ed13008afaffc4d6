"""Where abs, max, min and sign change from one smooth formula to another."""

from itertools import pairwise

from sympy import Abs, Expr, Max, Min, S, Symbol, default_sort_key, exp, log, oo, sign, sqrt

from symevidence.calculus.context import Context, Undecidable
from symevidence.calculus.kernels import coefficients, parabola
from symevidence.calculus.tidy import tidy
from symevidence.special.samples import elements_of
from symevidence.special.variables import depends, free_symbols

KINKS = (Abs, Max, Min, sign)
Branch = tuple[Expr, Expr, Expr]  # a formula, and the ends of the range on which it is right


def sign_changes(context: Context, expr: Expr, x: Symbol) -> tuple[list[Expr], int] | None:
    """The zeros at which expr changes sign, in order, and its sign after the last; None if no rule has them.

    The rules are for a line, a parabola, and a line in a logarithm, exponential or power of one of these.
    """
    if elements_of(expr):  # there is a zero for each value of a sample
        return None
    line = coefficients(expr, x, 1)
    if line is not None:
        slope = context.sign(line[1]) if len(line) == 2 else 0
        return ([tidy(-line[0] / line[1])], slope) if slope else ([], context.sign(line[0]) or 1)
    if (found := parabola(expr, x)) is not None:
        if not (bend := context.sign(found.curvature)):
            return None
        square = tidy(-found.top / found.curvature)
        sides = (-1, 1) if context.less(0, square) else ()
        return [tidy(found.centre + side * sqrt(square)) for side in sides], bend
    offset, varying = expr.as_independent(x, as_Add=True)
    weight, rising = varying.as_independent(x, as_Add=False)
    base, power = rising.as_base_exp()
    is_power = (
        not depends(power, x) and power != 1 and power.is_nonzero and (base.is_nonnegative or power.is_even)
    )
    if not (isinstance(rising, exp | log) or is_power) or not (direction := context.sign(weight)):
        return None
    height = tidy(-offset / weight)
    if isinstance(rising, log):
        inner = rising.args[0] - exp(height)
    elif not context.less(0, height):
        return [], direction
    elif is_power:
        degree = 1 if base.is_nonnegative else 2
        inner, direction = base**degree - height ** (degree / power), direction * context.sign(power)
    else:
        inner = power - log(height)
    changes = sign_changes(context, inner, x)
    return changes and (changes[0], changes[1] * direction)


def _choices(kink: Expr) -> tuple[Expr, Expr, Expr]:
    """What decides the kink by its sign, and the kink where that is positive and where negative."""
    first, *others = kink.args
    if isinstance(kink, Abs):
        return first, first, -first
    if isinstance(kink, sign):
        return first, S.One, S.NegativeOne
    second, *others = others
    kept = [kink.func(winner, *others, evaluate=False) if others else winner for winner in (first, second)]
    return first - second if isinstance(kink, Max) else second - first, kept[0], kept[1]


def without_a_kink(context: Context, expr: Expr, x: Symbol) -> list[Branch] | None:
    """expr with one of its kinks taken out, on ranges that cover the line; None if no kink can be placed."""
    # One that holds the variable of an inner integral has no one place.
    free = (node for node in expr.atoms(*KINKS) if free_symbols(node) <= free_symbols(expr))
    for kink in sorted((node for node in free if depends(node, x)), key=default_sort_key):
        decider, *forms = _choices(kink)
        try:
            changes = sign_changes(context, decider, x)
        except Undecidable:
            continue
        if changes is not None:
            roots, last = changes
            return [
                (expr.xreplace({kink: forms[last * (-1) ** (len(roots) - index) < 0]}), lo, hi)
                for index, (lo, hi) in enumerate(pairwise([-oo, *roots, oo]))
            ]
    return None
