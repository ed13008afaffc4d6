"""Statements, each of which gives a name a distribution or a formula."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from itertools import chain, takewhile
from typing import Any, Self, TypeAlias

from sympy import Expr, Symbol

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import EXPRESSION, REAL, VARIABLE, Family, Kind, Visit, as_text, visited
from symevidence.calculus.sampling import Sampling
from symevidence.distributions.base import PRIOR, PRIORS, Prior
from symevidence.errors import InputError, unknown_name
from symevidence.parsing.arithmetic import to_sympy
from symevidence.parsing.statements import Written, parse_statements
from symevidence.parsing.templates import Call

Law: TypeAlias = Prior | Expr | tuple[Expr, ...]


class Name(Symbol):
    """A name that statements give a meaning, unlike a symbol, which awaits a value."""

    __slots__ = ()


def names_in(value: Any) -> frozenset[Name]:
    if isinstance(value, Prior):
        return frozenset().union(*(names_in(argument) for argument, _, _ in formulas_of(value)))
    if isinstance(value, tuple):
        return frozenset().union(*map(names_in, value))
    return frozenset(x for x in getattr(value, "free_symbols", ()) if isinstance(x, Name))


def formulas_of(law: Prior) -> Iterator[tuple[Any, Kind, str]]:
    """Each argument that is a number, a formula or a list, with its kind and its name; inner ones too."""
    for name, value in law.arguments.items():
        if law.kind(name) is PRIOR:
            yield from formulas_of(value)
        elif not isinstance(value, Family | str):
            yield value, law.kind(name), f"{name} in {law.name}"


def rewritten(law: Any, rewrite: Callable[[Expr], Any]) -> Any:
    """A distribution, a formula or a list, with each formula in it rewritten."""
    if isinstance(law, tuple):
        return tuple(rewritten(part, rewrite) for part in law)
    if not isinstance(law, Prior):
        return rewrite(law) if isinstance(law, Expr) else law
    arguments = {name: value for name, value in law.arguments.items() if _is_own(law, name, value)}
    return law.substituted(**{name: rewritten(value, rewrite) for name, value in arguments.items()})


def symbols_in(law: Law) -> set[Symbol]:
    """The symbols and names in it, but for the variable of a custom density."""
    found: set[Symbol] = set()
    rewritten(law, lambda expr: found.update(expr.free_symbols))
    arguments = formulas_of(law) if isinstance(law, Prior) else ()
    return found - {value for value, kind, _ in arguments if kind is VARIABLE}


def _is_own(law: Prior, name: str, value: object) -> bool:
    """Whether an argument is in the statements' names. An earlier study, as in `posterior`, has its own."""
    return law.kind(name) is PRIOR or not isinstance(value, Family)


@dataclass(frozen=True)
class Statement:
    """`indexed` has the names that were written with `index`."""

    name: Symbol
    law: Law
    index: str | None = None
    indexed: frozenset[str] = frozenset()

    def __str__(self) -> str:
        left = f"{self.name}[{self.index}]" if self.name.name in self.indexed else self.name
        law = rewritten(self.law, lambda expr: expr.xreplace(self._subscripted(expr)))
        return f"{left} {'~' if isinstance(law, Prior) else '='} {_as_written(law)}"

    def _subscripted(self, expr: Expr) -> dict[Symbol, Symbol]:
        return {x: Symbol(f"{x.name}[{self.index}]") for x in expr.free_symbols if x.name in self.indexed}


@dataclass(frozen=True, repr=False)
class Statements(Family):
    """As a family, its arguments are its names."""

    name = "statements"
    items: tuple[Statement, ...] = ()

    def __post_init__(self) -> None:
        """The items are taken as they are."""

    @classmethod
    def read(cls, text: str) -> Self:
        return cls(tuple(map(_statement, parse_statements(text))))

    @classmethod
    def giving(cls, laws: Mapping[Name, Law]) -> Self:
        return cls(tuple(Statement(name, law) for name, law in laws.items()))

    @property
    def arguments(self) -> dict[str, Any]:
        return {item.name.name: item.law for item in self.items}

    def kind(self, name: str) -> Kind:
        return PRIOR if isinstance(self.arguments[name], Prior) else REAL

    def substituted(self, **laws: Any) -> Self:
        return type(self)(tuple(replace(s, law=laws.get(s.name.name, s.law)) for s in self.items))

    def mapped(self, visit: Visit) -> Self:
        return self.substituted(
            **{name: visited(law, REAL, name, None, visit) for name, law in self.arguments.items()}
        )

    def holding(self, name: str) -> Statement | None:
        """The statement of a name, or else the first that uses it."""
        own = (item for item in self.items if item.name.name == name)
        users = (item for item in self.items if name in map(str, symbols_in(item.law)))
        return next(chain(own, users), None)

    def with_names(self, names: Mapping[Symbol, Name]) -> Self:
        """With these symbols marked as names."""
        return type(self)(
            tuple(replace(s, name=names.get(s.name, s.name), law=_marked(s.law, names)) for s in self.items)
        )

    def __str__(self) -> str:
        return "; ".join(map(str, self.items))

    __repr__ = __str__


@dataclass(frozen=True, repr=False)
class StatedPrior(Statements, Prior):
    """A prior for each parameter."""

    def __post_init__(self) -> None:
        """The items are taken as they are."""

    def about(self, variable: Symbol, is_stated: bool = False) -> Self:
        return self


@dataclass(frozen=True, repr=False)
class Unstated(Prior):
    """Stands for the prior of a parameter that was given none, as for a maximum of the likelihood."""

    def __post_init__(self) -> None:
        self.__dict__["name"] = "unstated"  # a name on the class would offer this prior to users

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        raise InputError(f"this quantity needs a prior, such as {sampling.parameter.name} ~ flat")


def _as_written(law: Any) -> str:
    """With arguments by position, as far as they can be."""
    if not isinstance(law, Prior) or not law.arguments:
        return as_text(law)
    given = {name: value for name, value in law.arguments.items() if law.kind(name) is not VARIABLE}
    leading = [*takewhile(given.__contains__, (entry.name for entry in fields(law)))]
    parts = (f"{'' if name in leading else f'{name}='}{_as_written(value)}" for name, value in given.items())
    return f"{law.name}({', '.join(parts)})"


def _marked(law: Law, names: Mapping[Symbol, Name]) -> Law:
    return rewritten(law, lambda expr: expr.xreplace(names))


def _statement(written: Written) -> Statement:
    try:
        law = _distribution(written) if written.is_random else _formula(written.term)
    except InputError as error:
        raise type(error)(f"in `{written.text}`: {error}") from None
    index = next(iter(written.indices.values()), None)
    return Statement(written.name, law, index, frozenset(name.name for name in written.indices))


def _formula(term: Any) -> Law:
    return tuple(map(EXPRESSION.read, term)) if isinstance(term, tuple) else to_sympy(term)


def _distribution(written: Written) -> Prior:
    term = Call(written.term.name.lower(), (), {}) if isinstance(written.term, Symbol) else written.term
    if not isinstance(term, Call) or (term is not written.term and not get_close_matches(term.name, PRIORS)):
        raise InputError(
            "expected a distribution after ~, such as normal(0, 1); for a formula, use =."
            " R's y ~ x is written y ~ normal(a + b*x, sigma)"
        )
    if term.name not in PRIORS:
        raise unknown_name("distribution", term.name, PRIORS)
    return PRIORS[term.name].called(term.args, term.kwargs).about(written.name, is_stated=True)
