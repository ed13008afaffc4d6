"""A problem that was given as text, with the place and the digits of each numeral in it.

Texts that differ only in their numerals, as the rows of a table do, are parsed once.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import count
from typing import NamedTuple

from sympy import Symbol

from symevidence.calculus.families import EXPRESSION
from symevidence.distributions.base import cached_reader
from symevidence.errors import InputError
from symevidence.parsing.arithmetic import Scalar
from symevidence.parsing.plain import parse_scalar
from symevidence.parsing.source import check_length
from symevidence.problem.binding import Bound, Leaf, Template, leaves_of
from symevidence.problem.data import file_named
from symevidence.problem.problem import Problem
from symevidence.problem.stated import ListSymbol

Texts = tuple[tuple[str, str], ...]  # the keys that state a problem, such as ("model", "t(2.5, 50)")

_UNSIGNED = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?"
# The sign belongs to a numeral that is a whole argument. In -2.5^2 it does not.
_NUMERAL = re.compile(rf"((?<![^=(,\[:])\s*[-−]\s*{_UNSIGNED}(?=\s*(?:[,;)\]}}]|$))|(?<![\w.]){_UNSIGNED})")
_MAX_TEMPLATES = 64  # of one outline


def read_typed(texts: Texts, data: str | None = None) -> "TypedProblem":
    if data is None:
        return _without_data(texts)
    path = file_named(data)
    status = path.stat() if path and path.is_file() else None
    return _with_data(texts, data, status and (status.st_ino, status.st_mtime_ns, status.st_size))


@cached_reader
def _without_data(texts: Texts) -> "TypedProblem":
    return TypedProblem(texts, None)


@partial(cached_reader, maxsize=2)  # data may be large
def _with_data(texts: Texts, data: str, version: object) -> "TypedProblem":
    return TypedProblem(texts, data)


class TypedProblem:
    """`symbols` are the names that still need numbers, such as those of a table's columns."""

    def __init__(self, texts: Texts, data: str | None) -> None:
        self._numerals: list[str] = []
        pieces = []
        for key, text in texts:
            around, numerals = _split(text)
            pieces.append((key, around))
            self._numerals += numerals
        sample = _Sample(tuple(pieces), self._numerals, data)
        self._outline = _outline_of(sample) if data is None else _Outline(sample)
        self._filling = self._outline.filling(sample)
        self._values = [_number(self._numerals[at]) for at in self._filling.numerals]
        self.symbols = self._filling.symbols

    def bound(self, numerals: Mapping[str, str]) -> Bound:
        """The problem, with `numerals` for those symbols that they name."""
        template, _, leaves, _ = self._filling
        if not leaves:
            return Bound(template, self._values)
        values = {name: parse_scalar(text) for name, text in numerals.items()}
        return Bound(template, self._values + [_at(leaf, values) for leaf in leaves])

    @property
    def leaves(self) -> Mapping[str, Leaf]:
        """The leaves, with a symbol standing in for each numeral."""
        return self._outline.leaves

    @cached_property
    def numerals(self) -> dict[Symbol, str]:
        """What was typed in the place of each stand-in."""
        return {_stand_in(at): numeral for at, numeral in enumerate(self._numerals)}


def _at(leaf: Leaf, values: Mapping[str, Scalar]) -> Scalar:
    if type(value := leaf.value) is Symbol:
        return values.get(value.name, value)  # type: ignore[union-attr]
    return leaf.at({symbol: values[symbol.name] for symbol in leaf.symbols if symbol.name in values})


_number = lru_cache(maxsize=1024)(parse_scalar)


@lru_cache(maxsize=64)
def _split(text: str) -> tuple[tuple[str, ...], list[str]]:
    """The pieces around the numerals, and the numerals."""
    check_length(text)
    parts = _NUMERAL.split(text)
    return tuple(parts[::2]), [numeral.lstrip() for numeral in parts[1::2]]


@lru_cache(maxsize=1024)
def _stand_in(position: int) -> Symbol:
    return Symbol(f"numeral_at_{position}")


class _Filling(NamedTuple):
    """A template, and what fills its paths: first numerals, by their positions, then leaves with symbols."""

    template: Template
    numerals: Sequence[int] = ()
    leaves: Sequence[Leaf] = ()
    symbols: Sequence[str] = ()


@dataclass(unsafe_hash=True, slots=True)
class _Sample:
    """One problem of an outline. It is equal to all the others."""

    pieces: tuple[tuple[str, tuple[str, ...]], ...]
    numerals: Sequence[str] = field(compare=False)
    data: object = field(compare=False)

    def read(self, lifted: Collection[int] = ()) -> Problem:
        """The problem, with stand-ins for the numerals at these positions."""
        words = (_stand_in(at).name if at in lifted else self.numerals[at] for at in count())
        texts = {key: first + "".join(next(words) + x for x in rest) for key, (first, *rest) in self.pieces}
        model, prior, null, side = (texts.pop(key, None) for key in ("model", "prior", "null", "alternative"))
        return Problem.read(model, prior, null, side, texts, self.data)


class _Outline:
    """Where the numerals land, for all texts with the same pieces around them.

    Those that are a whole argument are bound afresh for each text. The rest are worked into a number, or
    shape the problem.
    """

    def __init__(self, sample: _Sample) -> None:
        problem = sample.read()
        if sample.data is not None:
            # To read them once. The problem has added a symbol for whatever they lack.
            sample.data = {name: x for name, x in problem.data.items() if name[0] != "#" and str(x) != name}
        _, general = _lifted(sample, frozenset(), range(len(sample.numerals)), problem)
        lifted = leaves_of(general)
        self.leaves = {path: lifted.get(path, leaf) for path, leaf in leaves_of(problem).items()}
        positions = {_stand_in(at): at for at in range(len(sample.numerals))}
        self._has_symbols = any(symbol not in positions for symbol in general.symbols)
        found = {
            path: positions[leaf.value]
            for path, leaf in self.leaves.items()
            if type(leaf.value) is Symbol and leaf.value in positions and leaf.kind is not EXPRESSION
        }
        in_formulas = set().union(*(leaf.symbols for path, leaf in self.leaves.items() if path not in found))
        self._paths = {path: at for path, at in found.items() if _stand_in(at) not in in_formulas}
        self._closed = [at for at in positions.values() if at not in self._paths.values()]
        self._fillings: dict[tuple[str, ...], _Filling | None] = {}

    def filling(self, sample: _Sample) -> _Filling:
        key = tuple([sample.numerals[at] for at in self._closed])
        if known := self._fillings.get(key):
            return known
        if len(self._fillings) >= _MAX_TEMPLATES:
            self._fillings.clear()
        problem = sample.read()
        if not self._has_symbols and key not in self._fillings:
            self._fillings[key] = None  # a template pays only for a problem that comes again
            return _Filling(Template(problem))
        symbols = problem.symbols
        leaves = {path: x for path, x in leaves_of(problem).items() if not x.symbols.isdisjoint(symbols)}
        template = Template(problem, [*self._paths, *leaves])
        names = [x.name for x in symbols if type(x) is not ListSymbol]
        known = self._fillings[key] = _Filling(template, [*self._paths.values()], [*leaves.values()], names)
        return known


def _lifted(
    sample: _Sample, done: frozenset[int], more: Sequence[int], problem: Problem
) -> tuple[frozenset[int], Problem]:
    """The problem with as many `more` stand-ins as it allows. A count of levels, say, must be a number."""
    try:
        return done.union(more), sample.read(done.union(more))
    except InputError:
        if len(more) <= 1:
            return done, problem
    for half in (more[: len(more) // 2], more[len(more) // 2 :]):
        done, problem = _lifted(sample, done, half, problem)
    return done, problem


_outline_of = cached_reader(_Outline)
