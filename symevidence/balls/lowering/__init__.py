"""What the compiled code does for each kind of node."""

from sympy import Expr

from symevidence.balls.lowering import pointwise  # noqa: F401 (it fills the table)
from symevidence.balls.lowering.samples import Each, loop
from symevidence.balls.lowering.table import LOWERINGS, Call, Fn, Rule
from symevidence.errors import InputError
from symevidence.lazy import import_submodules

__all__ = ["Call", "Each", "Fn", "loop", "lower", "rule_for"]

_CLOSED_FORMS = frozenset(LOWERINGS)


def rule_for(kind: type) -> Rule | None:
    """A closed form does not wait for the import of integrals and searches."""
    if kind not in _CLOSED_FORMS:
        import_submodules(__name__)
    return LOWERINGS.get(kind)


def lower(node: Expr) -> Call | Expr:
    rule = rule_for(type(node))
    if rule is None:
        raise InputError(f"there is no way to evaluate {type(node).__name__} with proved digits")
    return rule(node)
