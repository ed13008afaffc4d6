"""Points of a domain and the values of formulas there, for telling two formulas apart."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product
from math import floor
from typing import TypeAlias

import sympy
from sympy import Expr, S, Symbol, exp, log, sqrt

from symevidence.balls import evaluator
from symevidence.balls.compiler import Guard, Program
from symevidence.budget import SECOND, spent
from symevidence.calculus.asymptotics.divergence import divergent_end
from symevidence.calculus.domain import Domain, as_line
from symevidence.calculus.refutation.forms import factors_of
from symevidence.calculus.substitution import held, with_values
from symevidence.claims.outcome import exact_text
from symevidence.errors import SymevidenceError
from symevidence.formula.formula import Formula
from symevidence.formula.value import Value
from symevidence.special.samples import Column, Element
from symevidence.special.variables import free_symbols

Point: TypeAlias = dict[Symbol, Fraction | tuple[Fraction, ...]]

_MAX_MISSES = 40  # attempts that end in no new point
_WORK_ON_MISSES = SECOND
_DRAWS_PER_SYMBOL = 16
_PLAIN_ATTEMPTS = 3
# From whole numbers: counts, measurements, shares, zeros and ones, and zeros alone.
_LIST_FORMS: tuple[Callable[[Fraction], Fraction], ...] = (
    lambda k: k,
    abs,
    lambda k: k / 4,
    lambda k: 1 / (abs(k) + 2),
    lambda k: k % 2,
    lambda k: 0 * k,
)
_SHARE_OF_ZEROS, _SHARE_OF_EQUAL_LENGTHS = 0.15, 0.5
_LARGEST_ANCHOR = 10**12  # past this, exp(x) has more digits in its exponent than a Decimal holds


def valid_points(
    symbols: Sequence[Symbol], domain: Domain, wanted: int, lists: frozenset[Symbol] = frozenset()
) -> Iterator[Point]:
    """Distinct points, the same on every run. The first are plain numbers, and later ones small and large.

    A symbol in `lists` gets a short list.
    """
    search, seen, wasted = _Search(symbols, domain, lists), [], 0.0
    for attempt in range(wanted + _MAX_MISSES):
        start = spent()
        point = search.attempt(is_plain=attempt < _PLAIN_ATTEMPTS)
        wasted += (spent() - start) * (point is None)
        if point is not None and point not in seen:
            seen.append(point)
            yield point
        if len(seen) == wanted or not search.free or wasted > _WORK_ON_MISSES:
            return


def lists_in(*exprs: Expr) -> frozenset[Symbol]:
    return frozenset(element.column for expr in exprs for element in expr.atoms(Element))


def values_for(formula: Formula, point: Point) -> dict[str, object]:
    return {symbol.name: point[symbol] for symbol in formula.symbols}


def value_at(formula: Formula, point: Point, digits: int) -> Value | None:
    try:
        value = formula.evaluate(digits, **values_for(formula, point))
        # Its bounds are worked out on first use, and may be beyond what a Decimal holds.
        return value if isinstance(value, Value) and value.lower <= value.upper and str(value) else None
    except SymevidenceError:
        return None


def point_text(point: Point) -> str:
    def text(value: Fraction | tuple[Fraction, ...]) -> str:
        return f"[{', '.join(map(exact_text, value))}]" if isinstance(value, tuple) else exact_text(value)

    return ", ".join(f"{symbol.name} = {text(value)}" for symbol, value in point.items())


def numbers_at(point: Point) -> dict[str, Fraction]:
    """The point by name, without its lists."""
    return {symbol.name: value for symbol, value in point.items() if isinstance(value, Fraction)}


def divergent_end_at(expr: Expr, point: Point) -> tuple[Symbol, Expr] | None:
    """The variable and the end at which an integral in the formula is proved to diverge."""
    numbers = {x: sympy.Rational(value) for x, value in point.items() if isinstance(value, Fraction)}
    return divergent_end(expr, numbers)


def passes(fact: Guard, point: Point) -> bool:
    """Whether the fact is proved at the point. Of a list, it is asked of each element."""
    if isinstance(elements := point.get(fact.expr), tuple):
        return all(passes(fact, {fact.expr: element}) for element in elements)
    inputs, program = _program(S.One, fact)
    with suppress(SymevidenceError):
        return evaluator.guards_hold(program, _inputs(inputs, point))
    return False


@lru_cache(maxsize=2048)
def _program(expr: Expr, *guards: Guard) -> tuple[list[Symbol], Program]:
    inputs = list(free_symbols(expr).union(*(free_symbols(guard.expr) for guard in guards)))
    return inputs, Program(inputs, expr, guards)


def _inputs(symbols: Sequence[Symbol], point: Point) -> list[evaluator.Input]:
    values = (point[symbol] for symbol in symbols)
    return [evaluator.as_input(Column.of(x) if isinstance(x, tuple) else x) for x in values]


def _value(expr: Expr, point: Point, is_exact: bool) -> Fraction | None:
    """The formula at the point if it is rational there, or else, unless `is_exact`, a number near that."""
    with suppress(SymevidenceError):
        inputs, program = _program(expr)
        numbers = _inputs(inputs, point)
        if (exact := evaluator.rational([program], numbers, None)) is not None or is_exact:
            return exact
        ends = evaluator.bounds(evaluator.enclose([program], numbers), 6)
        if ends and ends[0].is_finite() and abs(ends[0].adjusted()) < 100:
            return Fraction(ends[0])
    return None


@lru_cache(maxsize=2048)
def _edges(expr: Expr, symbol: Symbol) -> list[Expr]:
    """The values of the symbol at which a factor is 0 that is linear in it, or in a simple function of it."""
    u, edges = sympy.Dummy(), []
    inverses = {symbol: [u], symbol**2: [sqrt(u), -sqrt(u)], log(symbol): [exp(u)], exp(symbol): [log(u)]}
    for (base, _), (inner, solutions) in product(factors_of(expr)[1], inverses.items()):
        if (line := as_line(base.xreplace({inner: u}), u)) and line[0] != 0:
            edges += [with_values(solution, {u: -line[1] / line[0]}) for solution in solutions]
    return [held(edge) for edge in edges if symbol not in free_symbols(edge)]


class _Search:
    def __init__(self, symbols: Sequence[Symbol], domain: Domain, lists: frozenset[Symbol]) -> None:
        self._random, self._domain, self._symbols, self._lists = random.Random(0), domain, symbols, lists
        self.free = [symbol for symbol in symbols if symbol not in domain.solutions]
        rewritten = (Guard(held(with_values(expr, domain.solutions)), kind) for expr, kind in domain.facts)
        self._facts = [fact for fact in rewritten if not fact.expr.has(S.NaN, sympy.zoo)]
        numbers = {number for fact in self._facts for number in fact.expr.atoms(sympy.Rational)}
        self._anchors = sorted(
            {side * Fraction(x.p, x.q) for x in numbers if abs(x) < _LARGEST_ANCHOR for side in (1, -1)}
        )

    def attempt(self, is_plain: bool) -> Point | None:
        point: Point = {}
        order = self.free if is_plain else self._random.sample(self.free, len(self.free))
        size = self._random.randint(2, 5)
        for symbol in order:
            known = {*point, symbol}
            facts = [
                f for f in self._facts if symbol in free_symbols(f.expr) and free_symbols(f.expr) <= known
            ]
            for value in self._candidates(symbol, facts, point, is_plain, size):
                point[symbol] = value
                if all(passes(fact, point) for fact in facts):
                    break
            else:
                return None
        for symbol, expr in self._domain.solutions.items():
            if (solved := _value(held(expr), point, is_exact=True)) is None:
                return None
            point[symbol] = solved
        if not all(passes(fact, point) for fact in self._domain.facts):
            return None
        return {symbol: point[symbol] for symbol in self._symbols}

    def _candidates(
        self, symbol: Symbol, facts: list[Guard], point: Point, is_plain: bool, size: int
    ) -> Iterator[Fraction | tuple[Fraction, ...]]:
        """Numbers near 0; then near and between the edges of the conditions, which finds narrow ranges."""
        draw, whole = self._random, Guard(symbol, "whole") in self._domain.facts
        if symbol in self._lists:
            for _ in range(_DRAWS_PER_SYMBOL):
                form = draw.choice(_LIST_FORMS)
                length = size if is_plain or draw.random() < _SHARE_OF_EQUAL_LENGTHS else draw.randint(1, 5)
                yield tuple(form(self._step(True, is_plain)) for _ in range(length))
            return
        if not is_plain and draw.random() < _SHARE_OF_ZEROS:
            yield Fraction(0)
        for _ in range(_DRAWS_PER_SYMBOL // 2 if is_plain else draw.randint(-3, 4)):
            yield self._step(whole, is_plain)
        found = (_value(edge, point, False) for fact in facts for edge in _edges(fact.expr, symbol))
        edges = sorted({edge for edge in found if edge is not None})
        between = [lo + (hi - lo) * Fraction(draw.randint(1, 9), 10) for lo, hi in pairwise(edges)]
        near = [*edges, *edges, draw.choice(self._anchors)] if self._anchors else [*edges, Fraction(0)]
        beside = [draw.choice(near) + self._step(whole, False) for _ in range(_DRAWS_PER_SYMBOL // 2)]
        scaled = [self._step(whole, False) * Fraction(10) ** draw.randint(-6, 6) for _ in range(4)]
        scaled += [edge * factor for edge in edges for factor in (2, Fraction(1, 2))]
        for value in (*draw.sample([*between, *beside], len(between) + len(beside)), *edges, *scaled):
            yield Fraction(floor(value)) if whole else value

    def _step(self, whole: bool, is_plain: bool) -> Fraction:
        draw = self._random
        if is_plain:
            return Fraction(draw.randint(2, 12)) if whole else Fraction(draw.randint(1, 29), 10)
        sign = draw.choice((1, 1, -1))
        if whole:
            return Fraction(sign * draw.randint(0, draw.choice((2, 12, 120))))
        return Fraction(sign * draw.randint(1, 29), draw.choice((1000, 100, 100, 10, 10, 1)))
