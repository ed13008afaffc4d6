"""From the engine's symbols back to the user's: plain symbols, with the numbers put in."""

from collections.abc import Mapping

import sympy
from sympy import Add, Basic, Dummy, Expr, Mul, Pow, Rel, Symbol

from symevidence.balls.compiler import Guard
from symevidence.calculus.tidy import tidy
from symevidence.parsing.arithmetic import Scalar, to_sympy
from symevidence.special import IfLess, SetMass, Tuned

_FACTORIAL_LIKE = (sympy.gamma, sympy.factorial, sympy.binomial, sympy.beta)
_LARGEST_FACTORIAL = 12
_LARGEST_POWER_BITS = 64


class Display:
    """Writes out `definitions` and puts in `values`, without letting sympy work out anything large."""

    def __init__(
        self,
        definitions: Mapping[Symbol, Expr],
        values: Mapping[Symbol, Scalar],
        taken: tuple[Symbol, ...] = (),
    ) -> None:
        self._definitions, self._values = definitions, values
        self._names = {symbol.name for symbol in taken}
        self._renamed: dict[Dummy, Symbol] = {}

    def __call__(self, expr: Basic, is_tidy: bool = False) -> Basic:
        symbolic = {name: meaning for name, meaning in self._definitions.items() if not meaning.is_Number}
        written = expr.replace(lambda node: isinstance(node, Tuned), lambda node: node.as_integral())
        while not written.free_symbols.isdisjoint(symbolic):
            written = written.xreplace(symbolic)
        return self._rebuilt(written if is_tidy and written == expr else tidy(written), True)[0]

    def condition(self, guard: Guard) -> Basic | None:
        """A guard as an inequality; None if it says nothing about a symbol."""
        if guard.relation == "whole" or not (expr := self(guard.expr)).free_symbols:
            return None
        below = Add(*(-term for term in Add.make_args(expr) if term.as_coeff_Mul()[0] < 0))
        relation = Rel(expr + below, below, guard.relation, evaluate=False)
        return relation.reversed if not relation.lhs.free_symbols else relation

    def _symbol(self, symbol: Symbol) -> Expr:
        if symbol in self._values or symbol in self._definitions:
            return to_sympy(self._values.get(symbol, self._definitions.get(symbol)))
        if not isinstance(symbol, Dummy):
            return Symbol(symbol.name)
        if symbol not in self._renamed:
            names = (symbol.name + (f"_{index}" if index else "") for index in range(len(self._names) + 1))
            name = next(name for name in names if name not in self._names)
            self._names.add(name)
            # A sum and an integral over a set are told apart by their variable.
            self._renamed[symbol] = Symbol(name, integer=True) if symbol.is_integer else Symbol(name)
        return self._renamed[symbol]

    def _rebuilt(self, expr: Basic, is_shown: bool) -> tuple[Basic, bool]:
        """The expression, and whether it holds something that must not be evaluated."""
        if not expr.args:
            return (self._symbol(expr) if expr.is_Symbol else expr), False
        pairs = [self._rebuilt(part, is_shown and not isinstance(expr, SetMass)) for part in expr.args]
        parts, frozen = [part for part, _ in pairs], [part for part, is_frozen in pairs if is_frozen]
        if isinstance(expr, IfLess):
            choice = IfLess(*parts)
            return choice.as_piecewise() if is_shown and isinstance(choice, IfLess) else choice, bool(frozen)
        if frozen and (expr.is_Add or expr.is_Mul):
            rest = expr.func(*(part for part in parts if part not in frozen))
            if expr.is_Mul and rest == 0:
                return rest, False
            kept = [] if rest == expr.func.identity else expr.func.make_args(rest)
            return expr.func(*kept, *frozen, evaluate=False), True
        is_frozen = bool(frozen) or _is_large(expr, parts)
        if isinstance(expr, sympy.Min | sympy.Max) or (is_frozen and isinstance(expr, Pow | sympy.Function)):
            return expr.func(
                *parts, evaluate=all(part.is_Number for part in parts) and not is_frozen
            ), is_frozen
        return expr.func(*parts), is_frozen


def _is_large(expr: Basic, parts: list[Expr]) -> bool:
    if isinstance(expr, _FACTORIAL_LIKE):
        return any(part.is_Rational and abs(part) > _LARGEST_FACTORIAL for part in parts)
    if not (expr.is_Pow and parts[1].is_Rational):
        return False
    numbers = [base for factor in Mul.make_args(parts[0]) if (base := factor.as_base_exp()[0]).is_Rational]
    bits = sum(max(abs(number.p), number.q).bit_length() - 1 for number in numbers)
    is_root = parts[1].q > 1
    return (
        (bits > 0 and parts[1].q > 2)
        or ((abs(parts[1]) > 2 or is_root) and bits * abs(parts[1]) > _LARGEST_POWER_BITS)
        or (abs(parts[1]) > _LARGEST_POWER_BITS and parts[0].is_number)
    )
