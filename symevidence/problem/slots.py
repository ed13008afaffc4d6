"""A problem's shape: the problem with its numbers taken out, so that one derivation serves all data."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

from sympy import Dummy, Expr, Mul, Rational, S, Symbol, floor, oo, sqrt

from symevidence.balls.compiler import Guard
from symevidence.calculus.families import EXPRESSION, Family, Kind
from symevidence.distributions.statements import Name, names_in
from symevidence.errors import InputError
from symevidence.models import Model
from symevidence.models.several import StatedModel
from symevidence.parsing.arithmetic import HALF, Scalar, is_infinite, is_rational, to_sympy
from symevidence.problem.problem import Problem
from symevidence.problem.stated import ListSymbol, size_key
from symevidence.problem.structure import implied_kinds
from symevidence.special.samples import Column, Element, SampleMax, SampleMin
from symevidence.special.variables import stock_symbol

_SMALL_NUMERAL = 40  # in a custom expression these stay as they are, so that an even power is seen as one


class Slot(Enum):
    """The place of a number. A surd's input is its square, which keeps formulas in r^2 exact."""

    NUMBER = 0
    ROOT = 1
    MINUS_ROOT = -1
    LIST = 2

    def __str__(self) -> str:
        return "..."


@dataclass(frozen=True)
class Repeat:
    """An irrational that an earlier slot holds, up to its sign. No ball could show the two to be equal."""

    slot: int
    sign: int

    def __str__(self) -> str:
        return str(Slot.NUMBER)


def shape_of(problem: Problem) -> tuple[Problem, list[Scalar]]:
    """The shape, and the numbers for its slots."""
    # Most problems hold numbers alone, and then one pass is enough.
    shape, numbers, has_formulas = _slotted(problem, has_symbols=False)
    return _slotted(problem, has_symbols=True)[:2] if has_formulas and problem.symbols else (shape, numbers)


def _slotted(problem: Problem, has_symbols: bool) -> tuple[Problem, list[Scalar], bool]:
    """Also whether any formula was left in the shape."""
    numbers: list[Scalar] = []
    formulas: list[Expr] = []

    def visit(value: Scalar, kind: Kind, name: str, owner: Family | None) -> Scalar | Slot | Repeat:
        if type(value) is int:
            # Closed forms turn on these, as a centred Cauchy does. Data stay out unless a formula is wanted.
            if -1 <= value <= 1 and (has_symbols or not isinstance(owner, Model) or kind.may_be_infinite):
                return value
        elif type(value) is Column:
            numbers.append(value)
            return Slot.LIST
        elif has_symbols and value == HALF and not isinstance(owner, Model):
            return value
        elif isinstance(value, Expr):
            if kind is EXPRESSION or value.free_symbols or is_infinite(value):
                formulas.append(value)
                return value
            factor, root = value.as_coeff_Mul()
            if root.is_Pow and root.exp is S.Half and root.base.is_Integer and not kind.whole:
                numbers.append(Fraction(factor.p**2 * root.base.p, factor.q**2))
                return Slot.ROOT if factor.p > 0 else Slot.MINUS_ROOT
            for sign in (1, -1):
                if sign * value in numbers:
                    return Repeat(numbers.index(sign * value), sign)
        numbers.append(value)
        return Slot.NUMBER

    return problem.mapped(visit), numbers, bool(formulas)


class Symbols:
    """A shape in sympy's terms. The inputs are the user's symbols, then the slots.

    `checks` holds each test of an argument's range, with the argument and what it must be.
    """

    def __init__(self, shape: Problem) -> None:
        assumed: dict[Symbol, dict[str, bool]] = {symbol: {"real": True} for symbol in shape.symbols}

        def assume(value: object, kind: Kind, *_: object) -> object:
            for symbol, implied in _implied(value, kind):
                assumed.get(symbol, {}).update(implied.assumptions)
            return value

        shape.mapped(assume)
        self.users = {symbol: Symbol(symbol.name, **facts) for symbol, facts in assumed.items()}
        self._uses: Counter[str] = Counter()
        self.slots: list[Symbol] = []
        self.definitions: dict[Symbol, Expr] = {}
        self.checks: list[tuple[Guard, Expr, str]] = []
        self.problem = shape.mapped(self._symbol)
        self.checks.sort(key=lambda check: check[1] in self.definitions)
        self.inputs = (*self.users.values(), *self.slots)
        # The symbols that await lists, each with the symbol for its length.
        self.lists = {
            name: shape.data[size_key(shape.structure.indexed[Name(name)])].name
            for name, value in shape.data.items()
            if isinstance(value, ListSymbol)
        }

    def _symbol(self, value: Any, kind: Kind, name: str, owner: Any) -> Expr:
        if kind is EXPRESSION:
            return self._custom(value, owner.parameter)
        where = f"`{owner.holding(name)}`" if isinstance(owner, StatedModel) else owner and owner.name
        rule = f"{name}{f' in {where}' if owner else ''} must be {kind.description}"
        if names_in(value):  # the engine proves such an argument to be in range, once it knows the priors
            if any(is_infinite(product.args[0]) for product in value.atoms(Mul)):
                raise InputError(f"{rule}, not a multiple of inf")
            for symbol, implied in _implied(value, kind):
                if symbol in self.users:
                    self._symbol(symbol, implied, symbol.name, owner)
            return self._custom(value, None)
        if value is Slot.LIST or isinstance(value, ListSymbol):
            return self._list(value, kind, name, rule)
        if value is Slot.NUMBER:
            expr = self._fresh(name, kind)
            self.slots.append(expr)
        elif isinstance(value, Repeat):
            expr = value.sign * self.slots[value.slot]
        elif isinstance(value, Slot):
            self.slots.append(Dummy(f"{name}_squared", positive=True))
            expr = value.value * sqrt(self.slots[-1])
        elif is_infinite(value):
            if not kind.may_be_infinite:
                raise InputError(f"{rule}, not {'inf' if value is oo else '-inf'}")
            return value
        elif is_rational(value) or value.is_Symbol:
            expr = self.users.get(value, to_sympy(value))
        else:
            expr = self._fresh(name, kind)
            self.definitions[expr] = value.xreplace(self.users)
        self.checks += [(Guard(expr, "whole"), expr, rule)] * kind.whole
        self.checks += [(Guard(expr - bound, relation), expr, rule) for relation, bound in kind.bounds]
        return expr

    def _list(self, value: Slot | ListSymbol, kind: Kind, name: str, rule: str) -> Element:
        if value is Slot.LIST:
            self.slots.append(self._fresh(name, kind))
        element = Element(self.slots[-1] if value is Slot.LIST else self.users[value])
        if kind.whole:
            fraction = SampleMax(element - floor(element, evaluate=False))
            self.checks.append((Guard(fraction, "whole"), Symbol("a fraction"), rule))
        for relation, bound in kind.bounds:
            extreme = (SampleMin if ">" in relation else SampleMax)(element)
            self.checks.append((Guard(extreme - bound, relation), extreme, rule))
        return element

    def _fresh(self, name: str, kind: Kind) -> Dummy:
        self._uses[name] += 1
        return stock_symbol(name, self._uses[name], **kind.assumptions)

    def _custom(self, expr: Expr, variable: Symbol | None) -> Expr:
        """With symbols for its large numbers, on which sympy would start to calculate."""
        large = [x for x in expr.atoms(Rational) if max(abs(x.p), x.q) > _SMALL_NUMERAL]
        names = {x: Dummy("c", positive=True, **_parity(x)) for x in {abs(x) for x in large}}
        self.definitions |= {name: number for number, name in names.items()}
        lifted = {x: names[x] if x > 0 else -names[-x] for x in large}
        return expr.xreplace(
            {user: symbol for user, symbol in self.users.items() if user != variable} | lifted
        )


def _parity(number: Expr) -> dict[str, bool]:
    """The sign of a power turns on it."""
    return {"odd" if number.is_odd else "even": True} if number.is_Integer else {}


def _implied(value: object, kind: Kind) -> Iterable[tuple[Symbol, Kind]]:
    """What a kind says of the symbols in an argument. One free of names is tested whole, so says less."""
    return implied_kinds(value, kind) if isinstance(value, Symbol) or names_in(value) else ()
