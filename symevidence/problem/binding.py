"""The numbers of a problem, by paths such as `prior.scale` or `model.counts[2]`, and new ones for them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property
from itertools import count
from math import lcm
from typing import NamedTuple

from sympy import Expr, Symbol

from symevidence.calculus.families import EXPRESSION, Family, Kind
from symevidence.errors import unknown_name
from symevidence.parsing.arithmetic import Scalar, to_sympy
from symevidence.parsing.functions import as_if_typed
from symevidence.problem.problem import Problem
from symevidence.problem.slots import shape_of
from symevidence.special.samples import Column

Number = Scalar | Column

_ELEMENT = re.compile(r"(.*)\[(\d+)\]")
_PROBE_DENOMINATOR = 2**127 - 1  # a prime that no user's number has


@dataclass(frozen=True, eq=False)
class Leaf:
    """A number, an expression or a list of data in a problem."""

    value: Number
    kind: Kind
    position: int  # in the order in which `Problem.mapped` visits
    variable: Symbol | None  # of a custom expression, which takes no value

    @cached_property
    def symbols(self) -> set[Symbol]:
        return self.value.free_symbols - {self.variable} if isinstance(self.value, Expr) else set()

    def at(self, values: Mapping[Symbol, Scalar]) -> Number:
        """The leaf with these values for its symbols, as if they had been typed in their places."""
        given = {symbol: values[symbol] for symbol in self.symbols if symbol in values}
        return as_if_typed(self.value, given) if given else self.value


def leaves_of(problem: Problem) -> dict[str, Leaf]:
    """Each leaf by its path. Lists count from 1, and an option's path is its name."""
    positions = count()
    marked = problem.mapped(
        lambda value, kind, _, owner: Leaf(
            value, kind, next(positions), getattr(owner, "parameter", None) if kind is EXPRESSION else None
        )
    )
    parts = {part.name: getattr(marked, part.name) for part in fields(marked) if part.name != "options"}
    return {
        path: leaf for name, part in {**parts, **marked.options}.items() for path, leaf in _walk(name, part)
    }


def _walk(path: str, part: object) -> Iterator[tuple[str, Leaf]]:
    if isinstance(part, Leaf):
        yield path, part
    elif isinstance(part, Family | Mapping):
        for name, inner in (part.arguments if isinstance(part, Family) else part).items():
            yield from _walk(f"{path}.{name}", inner)
    elif isinstance(part, tuple):
        for index, inner in enumerate(part, 1):
            is_named = type(inner) is tuple and len(inner) == 2 and type(inner[0]) is str  # as in {A: 9.1}
            yield from _walk(f"{path}.{inner[0]}", inner[1]) if is_named else _walk(f"{path}[{index}]", inner)


@dataclass(frozen=True, eq=False)
class Plan:
    """What `shape_of` gives for a template, and which of those numbers each value replaces."""

    shape: Problem
    numbers: list[Scalar]
    slots: list[tuple[int, int]]

    def numbers_for(self, values: Sequence[Number]) -> list[Scalar]:
        numbers = self.numbers.copy()
        for slot, index in self.slots:
            numbers[slot] = values[index]
        return numbers


class Template:
    """A problem whose numbers at some paths are to be replaced, perhaps a million times."""

    def __init__(self, problem: Problem, paths: Iterable[str] = ()) -> None:
        self.problem, self.paths = problem, tuple(paths)
        leaves = leaves_of(problem) if self.paths else {}
        self._places = [_place(path, leaves) for path in self.paths]
        self._plans: dict[tuple[int | None, ...], Plan | None] = {}
        self._wider: dict[tuple[str, ...], Template] = {}

    def bind(self, values: Sequence[Number]) -> Problem:
        if not self.paths:
            return self.problem
        changes: dict[int, dict[int | None, Number]] = {}
        for (position, element), value in zip(self._places, values, strict=True):
            changes.setdefault(position, {})[element] = value
        positions = count()

        def visit(old: Number, kind: Kind, *_: object) -> Number:
            if (change := changes.get(next(positions))) is None:
                return old
            if None not in change:
                return _with_elements(old, change)  # type: ignore[arg-type]
            return to_sympy(change[None]) if kind is EXPRESSION else change[None]

        return self.problem.mapped(visit)

    def plan_for(self, values: Sequence[Number]) -> Plan | None:
        """A way to the shape of the bound problem without building that, if there is one.

        A shape keeps 0 and ±1, and has a slot for any other rational. So rows differ only in which values
        are among those three, and one trial for each such pattern shows the slot that each value fills.
        """
        pattern: list[int | None] = []
        for value in values:
            if type(value) is int:
                pattern.append(value if -1 <= value <= 1 else None)
            elif type(value) is Fraction and value.denominator > 1:
                pattern.append(None)
            else:
                return None
        key = tuple(pattern)
        if key not in self._plans:
            self._plans[key] = self._plan(key)
        return self._plans[key]

    def _plan(self, pattern: Sequence[int | None]) -> Plan | None:
        if not self.paths or any(element is not None for _, element in self._places):
            return None
        probes = {Fraction(at + 1, _PROBE_DENOMINATOR): at for at, kept in enumerate(pattern) if kept is None}
        unused = iter(probes)
        problem = self.bind([next(unused) if kept is None else kept for kept in pattern])
        shape, numbers = shape_of(problem)
        slots = [(slot, probes[x]) for slot, x in enumerate(numbers) if type(x) is Fraction and x in probes]
        return None if problem.symbols or len(slots) != len(probes) else Plan(shape, numbers, slots)

    def with_paths(self, paths: tuple[str, ...]) -> "Template":
        if paths not in self._wider:
            self._wider[paths] = Template(self.problem, paths)
        return self._wider[paths]


class Bound(NamedTuple):
    """A template, and a value for each of its paths."""

    template: Template
    values: Sequence[Number] = ()

    @property
    def problem(self) -> Problem:
        return self.template.bind(self.values)

    def changed(self, numbers: Mapping[str, Number]) -> "Bound":
        merged = {**dict(zip(self.template.paths, self.values, strict=True)), **numbers}
        return Bound(self.template.with_paths(tuple(merged)), list(merged.values()))


def _place(path: str, leaves: Mapping[str, Leaf]) -> tuple[int, int | None]:
    """The position of the leaf, and the index in it if it is a list of data."""
    if path in leaves:
        return leaves[path].position, None
    if parts := _ELEMENT.fullmatch(path):
        leaf, index = leaves.get(parts[1]), int(parts[2]) - 1
        if leaf and isinstance(leaf.value, Column) and 0 <= index < len(leaf.value):
            return leaf.position, index
    raise unknown_name("path", path, leaves)


def _with_elements(column: Column, changes: Mapping[int, int | Fraction]) -> Column:
    denominator = lcm(column.denominator, *(number.denominator for number in changes.values()))
    scale = denominator // column.denominator
    numerators = [top * scale for top in column.numerators]
    for index, number in changes.items():
        numerators[index] = int(number * denominator)
    return Column(numerators, denominator)
