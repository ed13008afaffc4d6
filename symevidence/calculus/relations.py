"""How a formula may stand to zero: as a relation, as a set of signs, and as a guard."""

from functools import lru_cache

import sympy
from sympy import Expr, S, oo

from symevidence.balls.compiler import OPPOSITE, Guard

Signs = frozenset[int]

SIGNS: dict[str, Signs] = {
    relation: frozenset(signs)
    for relation, signs in {
        ">": {1},
        ">=": {0, 1},
        "<": {-1},
        "<=": {-1, 0},
        "==": {0},
        "!=": {-1, 1},
    }.items()
}
RELATIONS = {signs: relation for relation, signs in SIGNS.items()}
ANY = frozenset({-1, 0, 1})


def difference(a: Expr, b: Expr) -> Expr:
    """a - b, or just an infinity of the right sign."""
    a, b = S(a, strict=True), S(b, strict=True)
    return S.Zero if a == b else oo if a is oo or b is -oo else -oo if a is -oo or b is oo else a - b


def as_guard(relation: sympy.Rel) -> Guard:
    return Guard(difference(relation.lhs, relation.rhs), relation.rel_op)


def negated(guard: Guard) -> Guard:
    return Guard(guard.expr, OPPOSITE[guard.relation])


@lru_cache(maxsize=4096)
def assumed_signs(expr: Expr) -> Signs:
    """What follows from sympy's assumptions about the symbols."""
    if expr.is_extended_nonnegative:
        return SIGNS[">"] if expr.is_extended_positive else SIGNS["=="] if expr.is_zero else SIGNS[">="]
    if expr.is_extended_nonpositive:
        return SIGNS["<"] if expr.is_extended_negative else SIGNS["<="]
    return ANY
