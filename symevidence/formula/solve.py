"""The values of one symbol at which a quantity meets a condition."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from sympy import Expr, Integer, Integral, S, Symbol, floor, oo

from symevidence.balls.compiler import Guard, Program
from symevidence.balls.solving import LARGEST_WHOLE
from symevidence.budget import deadline
from symevidence.calculus.cases import explore, is_unknown
from symevidence.calculus.context import Context, Undecidable
from symevidence.calculus.domain import Domain
from symevidence.calculus.relations import SIGNS
from symevidence.calculus.tidy import tidy
from symevidence.distributions.base import Prior
from symevidence.errors import InputError, SymevidenceError, UndefinedError, UnprovedError
from symevidence.evidence import QUANTITIES, formula_for
from symevidence.evidence.design import EVENTS
from symevidence.evidence.growth import size_names
from symevidence.evidence.reverse import (
    RATIOS,
    Condition,
    for_effect,
    for_size,
    for_statistic,
    for_threshold,
    screen_for_prior,
)
from symevidence.evidence.setting import Setting
from symevidence.formula.api import quantity_named
from symevidence.formula.derivation import Derivation, cases_for, symbols_for, value_of
from symevidence.formula.formula import data_symbols, no_value_for
from symevidence.formula.value import Region, Value
from symevidence.limits import DEFAULT_DIGITS
from symevidence.parsing.arithmetic import to_sympy
from symevidence.parsing.plain import parse_scalar
from symevidence.problem.problem import Problem
from symevidence.problem.slots import shape_of
from symevidence.special.solutions import Solutions, WholeSolution
from symevidence.special.variables import depends, free_symbols, with_value

_RELATION = re.compile(r"(<=|>=|==|=|<|>|≤|≥)")
_SPELLINGS = {"=": "==", "≤": "<=", "≥": ">="}
_WHOLE_DIGITS = 15
_EXTREME = 1e5
_Range = tuple[Value, Value]


@dataclass(frozen=True, eq=False)
class Solution:
    """`value` is a `Region` for an inequality and the roots for an equation.

    For a whole number it is the least solution, or None. Nothing is known of values outside the ranges
    `searched`, which are all that the problem and the range allow if the search `is_complete`.
    """

    quantity: str
    unknown: str
    value: Region | tuple[Value, ...] | int | None
    searched: tuple[tuple[Value | int, Value | int], ...]
    is_complete: bool

    def _items(self) -> tuple[Any, ...]:
        """Intervals, roots or a whole number, as the condition decides."""
        if self.value is None:
            return ()
        return (self.value,) if isinstance(self.value, int) else tuple(self.value)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items())

    def __len__(self) -> int:
        return len(self._items())

    def __getitem__(self, index: int) -> Any:
        return self._items()[index]

    def __int__(self) -> int:
        if not isinstance(self.value, int):
            raise TypeError(f"{self} is not a whole number")
        return self.value

    def __eq__(self, other: object) -> bool:
        return self.value == (other.value if isinstance(other, Solution) else other)

    @property
    def caveat(self) -> str:
        """That the quantity is an approximation, and how far the search got if that is not all the way."""
        parts = " and ".join(f"from {float(lo):.12g} to {float(hi):.12g}" for lo, hi in self.searched)
        limit = "" if self.is_complete else f"searched {parts}; nothing is proved beyond"
        return "; ".join(filter(None, [QUANTITIES[self.quantity].caveat, limit]))

    def __str__(self) -> str:
        found = str(self.value) if isinstance(self.value, Region) else ", ".join(map(str, self))
        return (found if self else "no solution") + (f" ({self.caveat})" if self.caveat else "")

    def __repr__(self) -> str:
        return f"Solution('{self}')"


def _number(given: object, what: str) -> Expr:
    value = to_sympy(parse_scalar(given))
    if value.free_symbols:
        raise InputError(f"{what} must be a number, not {given}")
    return value


def read_condition(text: str) -> tuple[str, frozenset[int], Expr]:
    """The quantity, the signs that it less the bound may have, and the bound."""
    parts = [part.strip() for part in _RELATION.split(str(text))]
    if len(parts) != 3 or not all(parts) or "!" in parts[0]:
        raise InputError(
            f"a condition compares one quantity with one number, as 'bf10 > 3' does, not {text!r}"
            + "; solve for each bound in turn" * (len(parts) > 3)
        )
    left, relation, right = parts
    signs = frozenset(SIGNS[_SPELLINGS.get(relation, relation)])
    if right.isidentifier() and not left.isidentifier():
        left, right, signs = right, left, frozenset(-sign for sign in signs)
    bound = _number(right, "the bound")
    if bound in (oo, -oo):
        raise InputError("the bound must be finite")
    return left, signs, bound


def _occurrences(x: Symbol, part: Problem | Prior | None) -> int:
    found = []

    def visit(value: object, *_: object) -> object:
        found.append(isinstance(value, Expr) and x in value.free_symbols)
        return value

    if part is not None:
        part.mapped(visit)
    return sum(found)


class _Derived(NamedTuple):
    expr: Expr
    definitions: dict[Symbol, Expr]


_Route = Callable[[Setting, Condition], Expr | None]


class _Question:
    """One condition on one problem, in the symbols of its derivations."""

    def __init__(self, text: str, problem: Problem, name: str, lo: Expr, hi: Expr) -> None:
        quantity, signs, bound = read_condition(text)
        self.quantity = quantity_named(quantity, problem.options)
        if self.quantity.is_region:
            raise InputError(f"{quantity} is a region, and a condition needs a quantity that is one number")
        if self.quantity.name in EVENTS and not 0 < bound < 1:
            raise InputError(
                f"{quantity} is a probability, so its bound must be between 0 and 1, not {bound}"
            )
        self.shape, self.numbers = shape_of(problem)
        self.symbols = symbols_for(self.shape)
        self.values = dict(zip(self.symbols.slots, self.numbers, strict=True))
        users = {symbol.name: symbol for symbol in self.symbols.users.values()}
        if name not in users:
            has = f"its symbols are {', '.join(users)}" if users else f"write {name} in place of a number"
            raise InputError(f"the problem has no symbol {name}: {has}")
        self.x = users.pop(name)
        self.condition = Condition(self.quantity.name, signs, bound, self.x, lo, hi)
        self.others = frozenset(users.values())
        if needed := users.keys() - data_symbols(problem):
            raise no_value_for(sorted(needed))

    def _in_x(self, expr: Expr, definitions: dict[Symbol, Expr]) -> Expr:
        """With every definition that holds a symbol of the user's written out."""
        symbols = {self.x, *self.others}
        for name, meaning in reversed(definitions.items()):
            if depends(expr, name) and not symbols.isdisjoint(free_symbols(self._in_x(meaning, definitions))):
                return self._in_x(with_value(expr, name, meaning), definitions)
        return expr

    @cached_property
    def _leaves(self) -> list[Derivation | SymevidenceError]:
        cases, x = cases_for(self.quantity, self.shape), Symbol(self.x.name)
        shown = tuple(Symbol(symbol.name) for symbol in self.symbols.users.values())
        ends = Guard(x - self.condition.lo, ">="), Guard(x - self.condition.hi, "<=")
        domain = Domain().where(*(end for end in ends if not end.expr.has(oo, -oo)))
        return [leaf.result for leaf in explore(lambda path: cases.along(path, self.values, shown), domain)]

    @cached_property
    def _derivations(self) -> list[Derivation]:
        found = [leaf for leaf in self._leaves if isinstance(leaf, Derivation)]
        for leaf in self._leaves:
            if isinstance(leaf, SymevidenceError) and (is_unknown(leaf) or not found):
                raise leaf
        if not found:
            raise UndefinedError(f"no value of {self.x.name} in the range makes this a valid problem")
        return list(dict.fromkeys(found))

    @cached_property
    def is_size(self) -> bool:
        """Whether the unknown is the size of a planned study."""
        model = self.symbols.problem.model
        sizes = [
            model.arguments[name] for name in size_names(model) if isinstance(model.arguments[name], Expr)
        ]
        holds = (depends(self._in_x(size, self.symbols.definitions), self.x) for size in sizes)
        return self.quantity.name in EVENTS and any(holds)

    @cached_property
    def is_whole(self) -> bool:
        derivations = [leaf for leaf in self._leaves if isinstance(leaf, Derivation)]
        wholes = [
            self._in_x(guard.expr, derivation.definitions)
            for derivation in derivations
            for guard in derivation.guards
            if guard.relation == "whole"
        ]
        wholes = [expr for expr in wholes if depends(expr, self.x)]
        for expr in wholes:
            if not with_value(expr, self.x, Symbol("n", integer=True)).is_integer:
                raise InputError(
                    f"a size or a count must be whole whenever the unknown is, and {expr} is not"
                )
        return self.is_size or bool(wholes)

    def _tests(self, derivation: Derivation) -> tuple[tuple[Expr, tuple[int, ...], bool], ...]:
        """Its guards on the unknown. If every way has a formula, a choice only leads to another."""
        is_total = all(isinstance(leaf, Derivation) for leaf in self._leaves)
        required = {Guard(expr, ways[0]) for expr, ways, _ in derivation.questions if len(ways) == 1}
        return tuple(
            (expr, tuple(SIGNS[guard.relation]), is_total and guard not in required)
            for guard in derivation.guards
            if guard.relation != "whole"
            and depends(expr := self._in_x(guard.expr, derivation.definitions), self.x)
            and self.others.isdisjoint(free_symbols(expr))
        )

    def _search(
        self, gap: Callable[[Derivation], Expr], signs: frozenset[int], screens: _Derived | None = None
    ) -> Program:
        cases = tuple((gap(derivation), self._tests(derivation)) for derivation in self._derivations)
        definitions = dict(screens.definitions) if screens else {}
        for derivation in self._derivations:
            definitions |= derivation.definitions
        kind = WholeSolution if self.is_whole else Solutions
        node = kind(cases, *self.condition[3:], tuple(signs), screens.expr if screens else ())
        return Program(self.symbols.slots, node, (), definitions)

    def general(self) -> Program:
        """The search that assumes nothing."""

        def gap(derivation: Derivation) -> Expr:
            if used := derivation.used & self.others:
                raise no_value_for(sorted(symbol.name for symbol in used))
            return self._in_x(derivation.expr, derivation.definitions) - self.condition.bound

        is_hard = any(derivation.expr.has(Integral) for derivation in self._derivations)
        wants_screens = is_hard and self.quantity.name in RATIOS and self.stands_only_in("prior")
        screens = self._derive(screen_for_prior, self.condition) if wants_screens else None
        return self._search(gap, self.condition.signs, screens)

    def by_theory(self, route: _Route, condition: Condition) -> Program | None:
        found = self._derive(route, condition)
        return found and Program(self.symbols.slots, found.expr, (), found.definitions)

    def _derive(self, route: _Route, condition: Condition) -> _Derived | None:
        """What a route makes of the problem with the unknown as a variable, if it applies."""
        context = Context(self.symbols.slots, dict(self.symbols.definitions), self.values)
        for guard, argument, rule in self.symbols.checks:
            if not (
                context.variables_in(self._in_x(guard.expr, context.definitions)) or context.check(guard)
            ):
                raise InputError(f"{rule}, not {context.show(argument)}")
        context.assume(self.x, ">=", condition.lo)
        problem = self.symbols.problem.mapped(
            lambda value, *_: self._in_x(value, context.definitions) if isinstance(value, Expr) else value
        )

        def on_setting(setting: object) -> Expr:
            found = route(setting, condition) if type(setting) is Setting else None
            return S.NaN if found is None else found

        with deadline("derive the formula"):
            try:
                expr = tidy(formula_for(replace(self.quantity, definition=on_setting), context, problem))
            except (Undecidable, UnprovedError):  # the general search asks about each case instead
                return None
        if expr is S.NaN or not self.others.isdisjoint(free_symbols(self._in_x(expr, context.definitions))):
            return None
        return _Derived(expr, context.definitions)

    def least_valid(self) -> Expr:
        """The least whole number in the range at which there is a problem."""
        found = self._valid()[2]
        if not found:
            raise UndefinedError(f"no whole {self.x.name} in the range makes this a valid problem")
        return Integer(int(found[0][0]))

    def stands_only_in(self, part: str) -> bool:
        """Whether the unknown is nowhere but in the "model" (as data), the "prior", or an option."""
        shape, x = self.shape, Symbol(self.x.name)
        if part == "model":
            return x.name in data_symbols(shape)
        if part == "prior":
            return _occurrences(x, shape.prior) == _occurrences(x, shape)
        return shape.options.get(part) == x and _occurrences(x, shape) == 1

    def ranges(self, program: Program, digits: int) -> tuple[_Range, tuple[_Range, ...], list[_Range]]:
        """Where there is a value, the parts of that which were searched, and the solutions."""
        result = value_of([program], self.numbers, digits)
        assert isinstance(result, Region)
        whole, (count, _), *rest = result
        return whole, tuple(rest[: int(count)]), rest[int(count) :]

    def _valid(self) -> tuple[_Range, tuple[_Range, ...], list[_Range]]:
        return self.ranges(self._search(lambda _: S.One, frozenset([1])), _WHOLE_DIGITS)

    def within_data(self) -> Condition:
        """The condition on the range that the model allows its data, which other data may pass."""
        lo, hi = (
            far if end.exact is None else to_sympy(end.exact)
            for end, far in zip(self._valid()[0], self.condition[4:], strict=True)
        )
        return self.condition._replace(lo=lo, hi=hi)


def solve(
    condition: str,
    unknown: str | Symbol,
    model: object,
    prior: object = None,
    null: object = None,
    alternative: str | None = "two-sided",
    *,
    data: object = None,
    start: object = None,
    stop: object = None,
    digits: int = DEFAULT_DIGITS,
    **options: object,
) -> Solution:
    """Every value of the unknown, from `start` to `stop`, that meets a condition such as "bf10 > 3"."""
    lo = -oo if start is None else _number(start, "the start of the range")
    hi = oo if stop is None else _number(stop, "the end of the range")
    if not lo < hi:
        raise InputError(f"the range must run from a lower to a higher number, not from {start} to {stop}")
    problem = Problem.read(model, prior, null, alternative, options, data)
    question = _Question(condition, problem, str(unknown).strip(), lo, hi)
    return _least_whole(question) if question.is_whole else _all_solutions(question, digits)


def _all_solutions(question: _Question, digits: int) -> Solution:
    condition = question.condition
    routes = {"model": for_statistic} if condition.quantity in RATIOS else {}
    routes |= {"at": for_effect, "threshold": for_threshold} if condition.quantity in EVENTS else {}
    route = next((route for part, route in routes.items() if question.stands_only_in(part)), None)
    program = route and question.by_theory(
        route, question.within_data() if route is for_statistic else condition
    )
    whole, searched, found = question.ranges(program or question.general(), digits)
    value = tuple(root for root, _ in found) if condition.signs == {0} else Region(tuple(found))
    is_complete = [_bounds(whole)] == list(map(_bounds, searched))
    solution = Solution(condition.quantity, condition.x.name, value, searched, is_complete)
    if not (found or is_complete or _leaves_only_extremes(whole, searched)):
        raise UnprovedError(
            f"could not prove that there is no solution, though none was found ({solution.caveat})"
        )
    return solution


def _leaves_only_extremes(whole: _Range, searched: tuple[_Range, ...]) -> bool:
    """Whether each part that was not searched is very short, or very far out."""
    ends = [float(end) for end in (whole[0], *chain(*searched), whole[1])]
    gaps = zip(ends[::2], ends[1::2], strict=True)
    return all(lo == hi or hi - lo < 1 / _EXTREME or lo > _EXTREME or hi < -_EXTREME for lo, hi in gaps)


def _bounds(ends: _Range) -> list[tuple[Decimal, Decimal]]:
    return [(end.lower, end.upper) for end in ends]


def _least_whole(question: _Question) -> Solution:
    condition = question.condition
    names = condition.quantity, condition.x.name
    if question.is_size and condition.signs == {0}:
        raise InputError(
            f"{names[1]} is a whole number, so {names[0]} need never equal its bound: use >= or <="
        )
    if question.is_size and question.stands_only_in("model"):
        sizes = condition._replace(lo=question.least_valid(), hi=floor(min(condition.hi, S(LARGEST_WHOLE))))
        if (program := question.by_theory(for_size, sizes)) is not None:
            size = value_of([program], question.numbers, _WHOLE_DIGITS)
            least = None if str(size) == "inf" else int(str(size))
            is_complete = least is not None or condition.hi <= LARGEST_WHOLE
            return Solution(*names, least, ((int(sizes.lo), int(sizes.hi)),), bool(is_complete))
    whole, searched, found = question.ranges(question.general(), _WHOLE_DIGITS)
    return Solution(
        *names, int(found[0][0]) if found else None, searched, _bounds(whole) == _bounds(searched[0])
    )
