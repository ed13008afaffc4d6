"""A result is written for one case of each formula that it uses, and is then run for all of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import Concatenate, ParamSpec

from sympy import Basic, Expr, Symbol

from symevidence.balls.compiler import OPPOSITE, Guard
from symevidence.calculus.cases import Impossible, Leaf, Path, explore
from symevidence.calculus.domain import Domain
from symevidence.calculus.steps import Step
from symevidence.calculus.substitution import as_conditions
from symevidence.errors import SymevidenceError, UndefinedError
from symevidence.formula.cases import Case, LeftOut, conditions_text
from symevidence.formula.formula import Formula
from symevidence.formula.given import GivenFormula, Statement
from symevidence.special import Label
from symevidence.special.variables import free_symbols

Arguments = ParamSpec("Arguments")


@dataclass(frozen=True)
class ChosenCase:
    """The case of a formula that applies on this run, and what it requires of the symbols."""

    label: Label
    case: Case
    needs: tuple[Guard, ...]

    @property
    def expr(self) -> Expr:
        return self.case.expr

    @property
    def conditions(self) -> tuple[Basic, ...]:
        return as_conditions(self.needs)

    @property
    def steps(self) -> Iterator[Step]:
        yield from self.case.steps


class Pick:
    """Gives a result the case of each formula that lies on one path through all of them."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __call__(
        self, formula: Formula, given: Iterable[Basic] = (), throughout: Iterable[Symbol] = ()
    ) -> ChosenCase:
        """A case of the formula where `given` holds. It must serve all values of those in `throughout`."""
        path, free, known = self._path, frozenset(throughout), Domain.of(given)
        parts = formula.parts_on(known)

        def is_open(fact: Guard) -> bool:
            """Whether the fact is about the result's own symbols. Any other must be proved."""
            if free.isdisjoint(free_symbols(fact.expr)):
                return True
            if not path.domain.within(known).implies(fact):
                raise UndefinedError(
                    f"the {formula.quantity.replace('_', ' ')} must be one formula on the whole parameter"
                    f" space, and this one changes at the edge of {conditions_text(as_conditions([fact]))}"
                )
            return False

        def required(facts: Iterable[Guard]) -> Iterator[Guard]:
            for fact in filter(is_open, facts):
                if not path.require(fact):
                    raise Impossible
                yield fact

        def holds(fact: Guard) -> bool:
            return not is_open(fact) or path.choose(*fact, OPPOSITE[fact.relation]) == fact.relation

        shared = tuple(required(parts[0].shared)) if parts else ()
        part = next((part for part in parts if all(map(holds, part.leaf.forks))), None)
        if part is None:
            raise Impossible
        if isinstance(part, LeftOut):
            raise part.error
        return ChosenCase(
            formula.label, part, (*shared, *required(n for n in part.leaf.needs if n not in shared))
        )


def by_cases(result: Callable[Concatenate[Pick, Arguments], Formula]) -> Callable[Arguments, Formula]:
    """The result with all its cases. Its callers do not see its first argument, which picks one."""

    @wraps(result)
    def on_all_cases(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Formula:
        leaves: list[Leaf[Statement]] = []
        label = None
        for leaf in explore(lambda path: result(Pick(path), *args, **kwargs), Domain()):
            if isinstance(leaf.result, SymevidenceError):
                leaves.append(Leaf(leaf.forks, leaf.needs, leaf.result))
                continue
            label, (case,) = leaf.result.label, leaf.result.cases
            if not Domain().where(*case.leaf.needs, *leaf.forks).is_empty:
                piece = ChosenCase(label, case, case.leaf.needs)
                leaves.append(Leaf(leaf.forks, piece.needs, Statement(piece.expr, piece.steps)))
        return GivenFormula(leaves, label)

    shown = signature(result)
    on_all_cases.__signature__ = shown.replace(parameters=list(shown.parameters.values())[1:])  # type: ignore[attr-defined]
    return on_all_cases
