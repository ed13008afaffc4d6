"""What a formula asks of its symbols: which branch of a function applies, and where it has a value."""

from collections.abc import Callable, Iterator

import sympy
from sympy import Basic, Expr, S, oo

from symevidence import special
from symevidence.balls.compiler import Guard
from symevidence.calculus.relations import as_guard, difference
from symevidence.special import IfLess
from symevidence.special.rewriting import AS_GAMMAS
from symevidence.special.samples import OverSample

BRANCHING = (sympy.Abs, sympy.sign, sympy.Max, sympy.Min, sympy.Piecewise, IfLess)


def is_branching(node: Basic) -> bool:
    return isinstance(node, BRANCHING) or (node.is_Pow and node.base in (S.Zero, S.ComplexInfinity))


def branches(node: Expr) -> tuple[Expr, dict[int, Expr]]:
    """A formula, and what a branching node equals for each sign of that formula: nan if it has no value."""
    first = node.args[0]
    if node.is_Pow:
        return node.exp if node.base == 0 else -node.exp, {1: S.Zero, 0: S.One, -1: oo}
    if isinstance(node, sympy.Abs):
        return first, {1: first, 0: S.Zero, -1: -first}
    if isinstance(node, sympy.sign):
        return first, {side: S(side) for side in (1, 0, -1)}
    if isinstance(node, sympy.Max | sympy.Min):
        rest = node.args[1] if len(node.args) == 2 else node.func(*node.args[1:], evaluate=False)
        above, below = (first, rest) if isinstance(node, sympy.Max) else (rest, first)
        return difference(first, rest), {1: above, 0: first, -1: below}
    if isinstance(node, IfLess):
        return difference(*node.args[:2]), {1: node.args[3], 0: node.args[3], -1: node.args[2]}
    (value, condition), *others = node.args
    if condition in (sympy.true, sympy.false):
        return S.One, dict.fromkeys((1, 0, -1), value if condition else _piecewise(others))
    test = next(outer_nodes(condition, lambda part: part.is_Relational))
    return as_guard(test).expr, {
        side: _piecewise([(value, condition.xreplace({test: test.func(side, 0)})), *others])
        for side in (1, 0, -1)
    }


def _piecewise(cases: list[tuple[Expr, Basic]]) -> Expr:
    cases = [(value, condition) for value, condition in cases if condition is not sympy.false]
    if not cases or cases[0][1] is sympy.true:
        return cases[0][0] if cases else S.NaN
    return sympy.Piecewise(*cases, evaluate=False)


def binds(node: Basic) -> bool:
    return hasattr(node, "bound_symbols") or isinstance(node, OverSample)


def outer_nodes(expr: Basic, is_wanted: Callable[[Basic], bool] = is_branching) -> Iterator[Expr]:
    """The outermost nodes that are wanted, but for those that may hold a bound variable."""
    if is_wanted(expr):
        yield expr
    elif not binds(expr):
        for part in expr.args:
            yield from outer_nodes(part, is_wanted)


def needs(expr: Expr) -> Iterator[Guard]:
    """Conditions without which the formula has no real value. Branches and integrands are left out."""
    if binds(expr) or isinstance(expr, sympy.Piecewise | IfLess):
        return
    if expr.is_Pow and expr.exp.is_Rational:
        if expr.exp < 0 or expr.exp.q > 1:
            yield Guard(expr.base, "!=" if expr.exp.q == 1 else ">" if expr.exp < 0 else ">=")
    elif expr.func is special.Defined:
        yield Guard(expr.args[0], ">" if expr.args[1] else ">=")
    elif expr.func is sympy.log:
        yield Guard(expr.args[0], ">=")  # the logarithm of 0 is -inf
    elif expr.func in (sympy.asin, sympy.acos, sympy.atanh, sympy.erfinv):
        yield from (Guard(1 + side * expr.args[0], ">=") for side in (1, -1))
    elif isinstance(expr, special.Special):
        yield from (Guard(value, ">" if strict else ">=") for value, strict in expr.conditions(*expr.args))
    for part in expr.args:
        yield from needs(part)


def safeguards(expr: Expr) -> Iterator[list[list[Guard]]]:
    """For each power and gamma function, sets of conditions of which any one gives it a value."""
    if binds(expr) or isinstance(expr, sympy.Piecewise | IfLess):
        return
    if expr.func in AS_GAMMAS:
        yield from safeguards(AS_GAMMAS[expr.func](*expr.args))
        return
    if expr.is_Pow and not expr.exp.is_Rational:
        yield [[Guard(expr.base, ">")], [Guard(expr.base, ">="), Guard(expr.exp, ">=")]]
    elif expr.func is sympy.gamma:
        yield [[Guard(expr.args[0], ">")]]
    for part in expr.args:
        yield from safeguards(part)
