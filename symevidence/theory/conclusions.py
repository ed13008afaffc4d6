"""A result put together from the engine's formulas, with their steps before its own."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

import sympy
from sympy import Basic, Expr

from symevidence.balls.compiler import Guard
from symevidence.calculus.branches import outer_nodes
from symevidence.calculus.cases import Leaf
from symevidence.calculus.domain import Domain
from symevidence.calculus.steps import Step
from symevidence.calculus.substitution import as_conditions
from symevidence.calculus.tidy import size, tidy
from symevidence.errors import UndefinedError
from symevidence.formula.api import formula_of
from symevidence.formula.formula import Formula
from symevidence.formula.given import GivenFormula, Statement
from symevidence.special import IfLess, Label
from symevidence.special.variables import UNDEFINED
from symevidence.theory.cases import ChosenCase

_LARGEST_TIDIED_POWER = 64


def combined(rule: Callable[..., Expr], *exprs: Expr) -> Expr:
    """Arithmetic on derived formulas. With large data it is left undone, as sympy would work out 3^(10^8)."""
    if not any(map(_is_large, exprs)):
        return tidy(rule(*exprs))
    meanings = {sympy.Dummy(): expr for expr in exprs}

    def inert(node: Expr) -> Expr:
        return node.func(*map(inert, node.args), evaluate=False) if node.args else meanings.get(node, node)

    return inert(rule(*meanings))


def simplified(expr: Expr, conditions: Iterable[Basic]) -> Expr:
    """The tidy form, given the signs that the conditions state, if that is shorter."""
    if _is_large(expr):
        return expr
    choices = outer_nodes(expr, lambda node: isinstance(node, IfLess | sympy.Piecewise))
    expr = expr.xreplace({node: Domain().resolved(node) for node in choices})
    if not expr.free_symbols:
        return expr
    assumed = formula_of(expr, conditions).assumptions
    neat = tidy(expr.xreplace(assumed)).xreplace({known: plain for plain, known in assumed.items()})
    return min(expr, neat, key=size)


def _is_large(expr: Expr) -> bool:
    return any(p.exp.is_Number and abs(p.exp) > _LARGEST_TIDIED_POWER for p in expr.atoms(sympy.Pow))


def conclude(
    label: Label,
    steps: Iterable[Step],
    parts: Iterable[ChosenCase] = (),
    conditions: Iterable[Basic] = (),
    whole: Iterable[Expr] = (),
    opening: Iterable[Step] = (),
) -> Formula:
    """The formula that the last step reaches, after the derivations of the parts that it uses.

    The symbols in `whole` are counts. `opening` comes first.
    """
    parts, (*earlier, last) = tuple(parts), steps
    counts = (Guard(count, "whole") for count in whole if count.is_Symbol)
    needs = Domain.of(conditions).where(*(need for part in parts for need in part.needs), *counts).facts
    result = simplified(last.after, as_conditions(needs))
    if result.has(*UNDEFINED):
        raise UndefinedError(f"{label.text} divides by 0")
    shown = joined_steps(opening, (part.steps for part in parts), [*earlier, replace(last, after=result)])
    return GivenFormula([Leaf((), needs, Statement(result, shown))], label)


def joined_steps(
    opening: Iterable[Step], parts: Iterable[Iterable[Step]], closing: Iterable[Step]
) -> Iterator[Step]:
    """Each equation once. Only a report reads them, so the parts' steps are not displayed until then."""
    seen: set[tuple[Basic, Basic]] = set()
    for step in chain(opening, chain.from_iterable(parts), closing):
        if (step.before, step.after) not in seen:
            seen.add((step.before, step.after))
            yield step
