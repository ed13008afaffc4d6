"""A null among several parameters, in whichever form it was given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from sympy import Expr, S, oo

from symevidence.calculus.families import Kind
from symevidence.distributions.base import Prior
from symevidence.distributions.statements import Name, names_in
from symevidence.errors import InputError
from symevidence.parsing.arithmetic import mirrored
from symevidence.problem.relations import Relation


class Tested(NamedTuple):
    """The null says that expr is from lo to hi, which are one for a point."""

    expr: Expr
    lo: Expr
    hi: Expr


@dataclass(frozen=True)
class Null:
    """All equations or all inequalities. The other fields are for what the equations leave free."""

    relations: tuple[Relation, ...]
    priors: Mapping[Name, Prior] = field(default_factory=dict)
    kinds: Mapping[Name, Kind] = field(default_factory=dict)
    lengths: Mapping[Name, int] = field(default_factory=dict)

    @classmethod
    def about(cls, subject: Expr, given: Any) -> "Null":
        """A point, or an interval, of one formula."""
        if type(given) is not tuple:
            return cls((Relation(subject, "=", given),))
        if len(given) != 2:
            raise InputError(f"an interval null has two ends, not {len(given)}")
        return cls((Relation(subject, ">", given[0]), Relation(subject, "<", given[1])))

    @property
    def is_sharp(self) -> bool:
        return self.relations[0].sign == "="

    @cached_property
    def tested(self) -> Tested | None:
        """The null as a range of one formula, if it is one."""
        ranges = [_as_range(relation) for relation in self.relations]
        if None in ranges or len({one.expr for one in ranges if one}) > 1:
            return None
        lows, highs = (
            [end for one in ranges if one and (end := one[k]) is not far] for k, far in ((1, -oo), (2, oo))
        )
        if len(lows) > 1 or len(highs) > 1:
            return None
        return Tested(next(one.expr for one in ranges if one), (*lows, -oo)[0], (*highs, oo)[0])

    @property
    def gaps(self) -> list[Expr]:
        """What the inequalities say is positive."""
        pairs = ((left, right) if sign == "<" else (right, left) for left, sign, right in self.relations)
        return [large - small for small, large in pairs if small is not -oo and large is not oo]

    def replaced(self, parameters: list[Name]) -> dict[Name, Any]:
        """The formula that takes the place of each parameter on a left side."""
        found: dict[Name, Any] = {}
        for left, _, right in self.relations:
            if left not in parameters or left in found:
                raise InputError(
                    f"null: an equation replaces the parameter on its left, each once, and {left} is not one"
                    f" to replace. The names with a prior are {', '.join(map(str, parameters))}. To tie"
                    " cells, give them all, as in p = [t, t, 1 - 2*t], with a null_prior for t"
                )
            found[left] = right
        return found


def _as_range(relation: Relation) -> Tested | None:
    left, sign, right = relation
    if tuple in (type(left), type(right)):
        return None
    if not names_in(left):
        left, sign, right = right, mirrored(sign), left
    if names_in(right):
        left, right = left - right, S.Zero
    return Tested(left, -oo if sign == "<" else right, oo if sign == ">" else right)
