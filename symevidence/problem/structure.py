"""What each name in some statements is: data, a parameter, a latent value or a formula; and its range."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache, reduce
from graphlib import CycleError, TopologicalSorter
from typing import Any

from sympy import Add, Expr, Mul, Symbol

from symevidence.calculus.families import NOT_NEGATIVE, POSITIVE, REAL, Kind
from symevidence.distributions.base import Prior
from symevidence.distributions.statements import (
    Law,
    Name,
    Statement,
    Statements,
    formulas_of,
    names_in,
    rewritten,
    symbols_in,
)
from symevidence.distributions.vectors import VectorDistribution
from symevidence.errors import InputError, LimitError
from symevidence.limits import MAX_STATEMENTS
from symevidence.parsing.arithmetic import Scalar, from_sympy, mirrored, to_sympy
from symevidence.parsing.functions import as_if_typed


class Structure:
    """The laws have their formulas written out. `given` are the names that have data."""

    def __init__(self, model: Statements, prior: Statements, given: frozenset[str]) -> None:
        self.statements: dict[Name, Statement] = {}
        for statement in (*model.items, *prior.items):
            if (earlier := self.statements.setdefault(statement.name, statement)) is not statement:
                raise InputError(f"{statement.name} has two statements: `{earlier}` and `{statement}`")
        if len(self.statements) > MAX_STATEMENTS:
            raise LimitError(f"a problem is limited to {MAX_STATEMENTS} statements")
        self._check_order()
        self.definitions = {x: s.law for x, s in self.statements.items() if not isinstance(s.law, Prior)}
        self.laws: dict[Name, Prior] = {
            x: self.written_out(s.law) for x, s in self.statements.items() if isinstance(s.law, Prior)
        }
        in_model = [statement.name for statement in model.items if statement.name in self.laws]
        for name in (name for name in self.statements if name.name in given and name not in in_model):
            raise InputError(f"{name} has data, so it cannot also have `{self.statements[name]}`")
        used = frozenset().union(*map(parents, self.laws.values()))
        self.observed = [x for x in in_model if x.name in given or x not in used]
        self.indexed = {Name(name): s.index or "i" for s in self.statements.values() for name in s.indexed}
        self.parameters = [s.name for s in prior.items if s.name in self.laws and s.name not in self.indexed]
        for name in (s.name for s in prior.items if s.name in self.laws and s.name not in used):
            raise InputError(
                f"`{self.statements[name]}` is a prior for {name}, which the model does not use, or"
                " multiplies by 0"
            )
        if not self.observed:
            raise InputError("the model needs a statement for its data, such as y ~ normal(mu, sigma)")

    @property
    def model_laws(self) -> list[Prior]:
        """Those of the data and of latent values."""
        return [law for name, law in self.laws.items() if name not in self.parameters]

    def _check_order(self) -> None:
        needs = {name: parents(statement.law) for name, statement in self.statements.items()}
        try:
            TopologicalSorter(needs).prepare()
        except CycleError as error:
            cycle = " and ".join(f"`{self.statements[name]}`" for name in error.args[1][1:])
            raise InputError(
                f"there is a cycle: {error.args[1][0]} depends on itself, through {cycle}"
            ) from None

    def written_out(self, law: Law) -> Any:
        def write(expr: Expr) -> Law:
            if expr in self.definitions:
                return self.written_out(self.definitions[expr])
            inner = {
                x: self.written_out(self.definitions[x]) for x in names_in(expr) if x in self.definitions
            }
            if any(type(value) is tuple for value in inner.values()):
                raise InputError(f"a list cannot be part of the formula {expr}")
            # In a shape a number is a mere slot, so its name stays.
            scalars = {x: value for x, value in inner.items() if isinstance(value, Scalar)}
            constants = {x: from_sympy(to_sympy(c)) for x, c in scalars.items() if not symbols_in(c)}
            return (to_sympy(as_if_typed(expr, constants)) if constants else expr).xreplace(scalars)

        return rewritten(law, write)

    @cached_property
    def kinds(self) -> dict[Symbol, Kind]:
        """What its uses allow each name to be."""
        found: dict[Symbol, list[Kind]] = {x: [self.laws[x].outcome] for x in self.observed}
        for law in self.laws.values():
            for value, kind, _ in formulas_of(law):
                for symbol, implied in implied_kinds(value, kind):
                    found.setdefault(symbol, []).append(implied)
        return {symbol: reduce(_both, kinds) for symbol, kinds in found.items()}

    def kind(self, name: str) -> Kind:
        return self.kinds.get(Name(name), REAL)

    def is_counts(self, name: str) -> bool:
        """Whether a list under this name is one observation of several cells, and not a sample."""
        return isinstance(self.laws.get(Name(name)), VectorDistribution)


structure_of = lru_cache(maxsize=256)(Structure)


def parents(law: Law) -> set[Name]:
    return {symbol for symbol in symbols_in(law) if isinstance(symbol, Name)}


def implied_kinds(value: object, kind: Kind) -> Iterable[tuple[Symbol, Kind]]:
    """What an argument's kind says of its symbols. Each factor of a positive product is taken to be so."""
    if isinstance(value, Symbol):
        return [(value, kind)]
    if isinstance(value, tuple):
        return [pair for part in value for pair in implied_kinds(part, kind)]
    if isinstance(value, Add):
        return _of_a_line(value, kind)
    floors = [relation for relation, bound in kind.bounds if ">" in relation and bound >= 0]
    if not isinstance(value, Expr) or not floors or value.as_coeff_Mul()[0] < 0:
        return []
    pairs = [factor.as_base_exp() for factor in Mul.make_args(value)]
    implied = [
        (base, POSITIVE if ">" in floors or power.is_negative else NOT_NEGATIVE)
        for base, power in pairs
        if not power.is_even
    ]
    return [
        pair
        for base, sign in implied
        if base.is_Symbol or base.is_Mul or base.is_Add
        for pair in implied_kinds(base, sign)
    ]


def _of_a_line(line: Add, kind: Kind) -> list[tuple[Symbol, Kind]]:
    shift, rest = line.as_coeff_Add()
    slope, symbol = rest.as_coeff_Mul()
    if not (symbol.is_Symbol and kind.bounds):
        return []
    bounds = tuple(
        (mirrored(relation) if slope < 0 else relation, (bound - shift) / slope)
        for relation, bound in kind.bounds
    )
    return [(symbol, Kind(f"such that {line} is {kind.description}", bounds))]


def _both(first: Kind, second: Kind) -> Kind:
    if set(second.bounds) <= set(first.bounds) and first.whole >= second.whole:
        return first
    if set(first.bounds) <= set(second.bounds) and second.whole >= first.whole:
        return second
    bounds = tuple(dict.fromkeys(first.bounds + second.bounds))
    description = f"{first.description} and {second.description}"
    return replace(first, description=description, bounds=bounds, whole=first.whole or second.whole)
