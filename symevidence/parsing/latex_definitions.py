"""What a source defines: abbreviations, functions, and the lists that its sums run over."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import sympy

from symevidence.errors import ParseError
from symevidence.parsing import arithmetic
from symevidence.parsing.arithmetic import Scalar
from symevidence.parsing.sample_sums import are_alike
from symevidence.parsing.scope import Key, Scope, key_of, spellings
from symevidence.special.samples import Element, SampleSum, elements_of

if TYPE_CHECKING:
    from symevidence.parsing.latex_reader import Reader

_INDICES = "ijk"


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    text: str  # in which it is stated
    value: "Callable[[Reader], Scalar]"
    parameters: tuple[Key, ...] = ()


class Expansion(NamedTuple):
    """The value of a definition, and the factors and densities that were noted while it was read."""

    value: Scalar
    factors: list[sympy.Expr]
    densities: list[tuple[sympy.Expr, ...]]


def quotient(above: Scalar, below: Scalar) -> Scalar:
    return arithmetic.multiply([above, arithmetic.reciprocal(below)])


class Definitions:
    """`lists` are the symbols that stand for samples, of length n unless they are mapped to theirs.

    `phrases` are texts with a known meaning."""

    def __init__(
        self,
        scope: Scope,
        lists: Iterable[sympy.Symbol] = (),
        phrases: Mapping[str, sympy.Expr] | None = None,
    ) -> None:
        self.scope, self.phrases = scope, phrases or {}
        self.lists = dict(lists) if isinstance(lists, Mapping) else dict.fromkeys(lists, self.size)
        self._values: dict[Key, Definition] = {}
        self._functions: dict[Key, Definition] = {}
        self.used: dict[str, sympy.Expr] = {}
        self.densities: list[
            tuple[sympy.Expr, ...]
        ] = []  # in a bound variable: each argument, and its support
        self.within_support: dict[sympy.Basic, None] = {}  # what the limits of their integrals must meet
        self.ranges: list[tuple[sympy.Expr, sympy.Expr]] = []  # the ends of each product that was read
        self.sums: dict[sympy.Expr, sympy.Expr] = {}  # over a sample that the problem has only in summary
        self.squares: set[sympy.Expr] = set()  # symbols such as R2 that were written as powers
        self.consulted: set[object] = set()  # the equations that a formula has drawn on
        self.passed_over: dict[str, None] = {}  # the parts of equations that were not read or not confirmed
        self._counts: dict[object, object] = {}
        self._open: list[Definition] = []
        self._unknowns: dict[Key, sympy.Symbol] | None = None

    @property
    def size(self) -> sympy.Expr | None:
        """The size of the sample."""
        return self.scope.find("n") if "n" in self.scope else None

    @property
    def has_any(self) -> bool:
        return bool(self._values or self._functions)

    def count_as(self, name: object, count: object) -> None:
        """Note what a name that the problem lacks is taken to count, such as the N of a sum from 1 to N."""
        if self._counts.setdefault(name, count) != count:
            raise ParseError(
                f"{name} stands for {self._counts[name]} in one place and for {count} in another"
            )

    def length(self, term: sympy.Expr) -> sympy.Expr | None:
        """That of the lists in a term under a sum, or of every list if it has none."""
        columns = {element.column for element in elements_of(term)} or self.lists.keys()
        lengths = {self.lists.get(column, self.size) for column in columns} or {self.size}
        if len(lengths) > 1:
            raise ParseError(f"the lists {' and '.join(sorted(map(str, columns)))} may differ in length")
        return lengths.pop()

    def add(self, definition: Definition) -> None:
        """A name that is used may be defined twice only if both definitions agree."""
        table = self._functions if definition.parameters else self._values
        first = table.setdefault(key_of(definition.name), definition)

        def agreed(reader: "Reader") -> Scalar:
            value, other = (arithmetic.to_sympy(each.value(reader)) for each in (first, definition))
            if not are_alike(value, other):
                raise ParseError(f"{definition.name} is defined twice, in different ways")
            return arithmetic.from_sympy(value)

        if first is not definition:
            table[key_of(definition.name)] = replace(first, value=agreed)

    def declares(self, key: Key) -> bool:
        return key in self._values or self.scope.declares(key)

    def function(self, name: str) -> Definition | None:
        return next((self._functions[key] for key in spellings(name) if key in self._functions), None)

    def find(self, name: str) -> tuple[Definition, dict[Key, Scalar]] | None:
        """The definition of a name, and the values of its indices where y_{i.} defines y_{2.}."""
        for key in spellings(name):
            if key in self._values:
                return self._values[key], {}
        key = key_of(name)
        for general, definition in self._values.items():
            if general[:2] == key[:2] and len(general.subscript) == len(key.subscript):
                pairs = [(a, b) for a, b in zip(general.subscript, key.subscript, strict=True) if a != b]
                if all(index in _INDICES and digit.isdigit() for index, digit in pairs):
                    return definition, {key_of(index): int(digit) for index, digit in pairs}
        return None

    @contextmanager
    def expanding(self, definition: Definition) -> Iterator[None]:
        if definition in self._open:
            raise ParseError(f"{definition.name} is defined in terms of itself")
        self._open.append(definition)
        try:
            yield
        finally:
            self._open.pop()

    def column(self, name: str, may_be_new: bool) -> sympy.Symbol | None:
        """A list. A problem that is stated in summaries has none, but its source may still sum over one."""
        if name in self.scope and (symbol := self.scope.find(name)) in self.lists:
            return symbol
        return sympy.Symbol(name) if may_be_new and not self.lists and name not in self.scope else None

    def element(self, name: str) -> Element:
        if (column := self.column(name, True)) is None:
            raise ParseError(f"{name[:40]} is not a list")
        return Element(column)

    def summary(self, name: str) -> sympy.Expr | None:
        """The mean of a list, for its name with a bar."""
        key = key_of(name)
        column = self.column(f"{key.stem}_{key.subscript.removesuffix('n')}", False)
        if key.marks != ("bar",) or column is None or (length := self.lists[column]) is None:
            return None
        return SampleSum(Element(column)) / length

    @contextmanager
    def admitting(self, is_on: bool = True) -> Iterator[dict[Key, sympy.Symbol]]:
        """Read unknown names as new symbols, to see what an equation defines."""
        unknowns: dict[Key, sympy.Symbol] = {}
        outer, self._unknowns = self._unknowns, unknowns if is_on else None
        try:
            yield unknowns
        finally:
            self._unknowns = outer

    @property
    def is_admitting(self) -> bool:
        return self._unknowns is not None

    def admit(self, name: str) -> sympy.Symbol:
        if self._unknowns is None:
            raise self.scope.unknown(name)
        return self._unknowns.setdefault(key_of(name), sympy.Dummy(name, positive=True))
