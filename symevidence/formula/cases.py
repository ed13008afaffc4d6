"""The cases of a formula, as they are shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import sympy
from sympy import Basic, Expr

from symevidence import render
from symevidence.balls.compiler import Guard
from symevidence.calculus.cases import Leaf, Path, Result, explore, is_unknown
from symevidence.calculus.domain import Domain
from symevidence.calculus.steps import Step
from symevidence.calculus.substitution import as_conditions
from symevidence.errors import InputError, SymevidenceError, UndefinedError
from symevidence.special import Label

NO_VALUE, _NOT_DERIVED = (Label(rf"\text{{{words}}}", words) for words in ("no value", "not derived"))


@dataclass(frozen=True, eq=False)
class Part:
    """Some of the values that a formula's symbols can take. `shared` holds what every part requires."""

    leaf: Leaf[object] = field(repr=False)
    base: Domain = field(repr=False)
    shared: tuple[Guard, ...] = field(repr=False)

    @cached_property
    def domain(self) -> Domain:
        return self.base.where(*self.leaf.facts)

    @cached_property
    def when(self) -> tuple[Basic, ...]:
        """The conditions that tell it from the other parts."""
        own = (fact for fact in self.leaf.facts if fact not in self.shared)
        return self.base.where(*self.shared).described(own)

    @property
    def conditions(self) -> tuple[Basic, ...]:
        return (*as_conditions(self.shared), *self.when)

    def _if(self) -> str:
        return f"  if {conditions_text(self.when)}" if self.when else ""


@dataclass(frozen=True, eq=False)
class Case(Part):
    """`expr` is the formula wherever `conditions` hold."""

    expr: Expr
    derive_steps: Callable[[], tuple[Step, ...]] = field(repr=False)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return self.derive_steps()

    def __str__(self) -> str:
        return f"{render.expression_text(self.expr)}{self._if()}"


@dataclass(frozen=True, eq=False)
class LeftOut(Part):
    """Where there is no formula, and why. Unless it `is_unknown`, the quantity has no value there."""

    error: SymevidenceError

    @property
    def reason(self) -> str:
        return str(self.error)

    @property
    def is_unknown(self) -> bool:
        return is_unknown(self.error)

    @property
    def expr(self) -> Label:
        return _NOT_DERIVED if self.is_unknown else NO_VALUE

    def __str__(self) -> str:
        return f"{self.expr.text}{self._if()}: {self.reason}"


def shared_needs(leaves: Sequence[Leaf[object]]) -> tuple[Guard, ...]:
    """What all the leaves that have a result require."""
    found = [leaf.needs for leaf in leaves if not isinstance(leaf.result, SymevidenceError)]
    return tuple(need for first in found[:1] for need in first if all(need in needs for needs in found))


def with_equal_cases_joined(parts: Sequence[Case | LeftOut]) -> list[Case | LeftOut]:
    """Cases with one formula as one, where the conditions that they all meet are proved to admit no other."""
    joined = list(parts)
    for expr in dict.fromkeys(part.expr for part in parts if isinstance(part, Case)):
        first, *rest = group = [part for part in joined if part.expr == expr]
        if not rest:
            continue
        stated = [fact for part in group for fact in part.leaf.facts]
        closed = (Guard(gap, f"{relation}=") for gap, relation in stated if relation in ("<", ">"))
        facts = dict.fromkeys((*stated, *closed))
        common = [fact for fact in facts if all(_meets(part.domain, fact) for part in group)]
        common = [
            f for f in common if f.relation not in ("<=", ">=") or Guard(f.expr, f.relation[0]) not in common
        ]
        hull = first.base.where(*common)
        others = (part for part in joined if part not in group)
        is_valid = all(_meets(hull, need) for part in joined for need in part.leaf.needs)
        if is_valid and all(hull.where(*part.leaf.forks).is_empty for part in others):
            needs = tuple(fact for fact in common if fact in first.leaf.needs)
            leaf = replace(first.leaf, needs=needs, forks=tuple(f for f in common if f not in needs))
            joined = [
                replace(part, leaf=leaf) if part is first else part for part in joined if part not in rest
            ]
    return joined


def _meets(domain: Domain, fact: Guard) -> bool:
    """`implies` alone says nothing of the points at which the fact has no value, as at 0/0."""
    return fact in domain.facts or (domain.gives_a_value(fact.expr) and domain.implies(fact))


def of_first_case(steps: Sequence[Step], when: tuple[Basic, ...]) -> list[Step]:
    """The steps, saying that they derive one case of several, and which."""
    said = list(steps)
    if said:
        said[0] = replace(
            said[0],
            reason=f"The formula has several cases, and these steps derive the first. {said[0].reason}",
        )
        said[-1] = replace(said[-1], conditions=when)
    return said


def all_cases(label: Basic, table: Expr) -> Step:
    return Step("cases", "The other cases follow in the same way.", label, table)


def only_result(run: Callable[[Path], Result], what: str) -> Result:
    """For a result that cannot come by cases: it is refused unless all cases that have one agree."""
    leaves = list(explore(run, Domain()))
    found = [leaf for leaf in leaves if not isinstance(leaf.result, InputError)] or leaves
    first = found[0]
    if isinstance(first.result, SymevidenceError):
        raise first.result
    for other in found:
        if other.result != first.result:
            when = conditions_text(Domain().where(*first.needs).described(first.forks))
            raise UndefinedError(f"{what} is {first.result} only if {when}: give numbers that settle this")
    return first.result


def as_piecewise(parts: Sequence[Case | LeftOut]) -> Expr:
    if len(parts) == 1:
        return parts[0].expr
    rows = ((part.expr, sympy.And(*part.when, evaluate=False)) for part in parts)
    return sympy.Piecewise(*rows, evaluate=False)


def conditions_text(conditions: Sequence[Basic]) -> str:
    return " and ".join(map(render.expression_text, conditions))
