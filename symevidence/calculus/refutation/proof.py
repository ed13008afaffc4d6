"""Proofs that no values of the symbols meet some conditions.

Each formula and each of its parts has a set of signs that it may still have. The sets are narrowed by the
signs of products, by what is known of each function, and by linear inequalities between terms, until one
is empty. Every step holds wherever all the conditions have a value, so a proof is never false.
"""

from contextlib import suppress
from functools import lru_cache

import sympy
from sympy import S

from symevidence.balls.compiler import Guard
from symevidence.budget import SECOND, Budget, OutOfWork, spend, spent
from symevidence.calculus.branches import branches, outer_nodes
from symevidence.calculus.refutation.forms import linear_form, rows_of
from symevidence.calculus.refutation.knowledge import Contradiction, Knowledge
from symevidence.calculus.refutation.linear import are_contradictory
from symevidence.calculus.relations import ANY, RELATIONS, SIGNS
from symevidence.special.variables import free_symbols

REFUTATION_WORK = SECOND // 10

_RECALLS = 2  # about how often one question is put
_MAX_SPLITS = 4


def are_refuted(facts: frozenset[Guard]) -> bool:
    """True only if the facts cannot all hold."""
    is_refuted, work = _attempt(facts)
    spend(work // _RECALLS)  # the same whether or not it was remembered
    return is_refuted


@lru_cache(maxsize=16384)
def _attempt(facts: frozenset[Guard]) -> tuple[bool, float]:
    with suppress(OutOfWork), Budget(REFUTATION_WORK, "compare two formulas", cached=True):
        start = spent()
        is_linear = all(map(_is_linear, facts))
        is_refuted = _linear_refuted(facts) if is_linear else _refuted(sorted(facts, key=_order), _MAX_SPLITS)
        return is_refuted, spent() - start
    return False, REFUTATION_WORK


def _is_linear(fact: Guard) -> bool:
    """Whether it is a linear inequality or equation in plain symbols, or says that one is whole."""
    expr, relation = fact
    if relation in ("whole", "!="):
        return relation == "whole" and expr.is_Symbol
    return all(term is S.One or (term.is_Symbol and term.is_real is None) for term in linear_form(expr))


def _linear_refuted(facts: frozenset[Guard]) -> bool:
    """The usual case, in which elimination is all there is to do."""
    symbols = frozenset().union(*(free_symbols(expr) for expr, _ in facts))
    variables = {x: index for index, x in enumerate(sorted(symbols, key=lambda x: x.name))}
    whole = {variables[expr] for expr, relation in facts if relation == "whole"}
    forms = ((linear_form(expr), SIGNS[relation]) for expr, relation in facts if relation != "whole")
    return are_contradictory(sorted(one for form in forms for one in rows_of(*form, variables)), whole)


@lru_cache(maxsize=8192)
def _order(fact: Guard) -> tuple[object, ...]:
    return sympy.default_sort_key(fact.expr), fact.relation


def _refuted(facts: list[Guard], splits: int) -> bool:
    knowledge = Knowledge({fact.expr for fact in facts if fact.relation == "whole"})
    try:
        for expr, relation in facts:
            if relation != "whole":
                knowledge.narrow(expr, SIGNS[relation])
        knowledge.saturate()
    except Contradiction:
        return True
    if not splits:
        return False
    for node in (node for fact in facts for node in outer_nodes(fact.expr)):
        test, values = branches(node)
        cases = (
            [Guard(test, RELATIONS[frozenset([side])])]
            + [Guard(expr.xreplace({node: values[side]}), relation) for expr, relation in facts]
            for side in sorted(knowledge.signs.get(test, ANY), key=lambda side: -abs(side))
        )
        return all(_refuted(case, splits - 1) for case in cases)
    for factor in knowledge.open_factors():
        cases = ([*facts, Guard(factor, RELATIONS[frozenset([side])])] for side in knowledge.signs[factor])
        return all(_refuted(case, splits // 2) for case in cases)
    return False
