"""From the engine's symbols back to the user's: plain symbols, with the numbers put in."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import lru_cache
from itertools import count

import sympy
from sympy import Add, Basic, Dummy, Expr, Mul, Pow, Rel, S, Symbol

from symevidence.balls.compiler import Guard, Program
from symevidence.balls.evaluator import as_input, guards_hold, rational
from symevidence.calculus.tidy import tidy
from symevidence.errors import SymevidenceError
from symevidence.parsing.arithmetic import Scalar, mirrored, to_sympy
from symevidence.special import Held, IfLess, SetMass
from symevidence.special.rewriting import without_fast_routes
from symevidence.special.samples import Column, OverSample
from symevidence.special.variables import UNDEFINED, free_symbols

_FACTORIAL_LIKE = (sympy.gamma, sympy.factorial, sympy.binomial, sympy.beta)
_LARGEST_FACTORIAL = 12
_LARGEST_POWER_BITS = 64


class Substitution:
    """Writes out `definitions` and puts in `values`, without letting sympy work out anything large."""

    def __init__(
        self,
        definitions: Mapping[Symbol, Expr],
        values: Mapping[Symbol, Scalar],
        taken: tuple[Symbol, ...] = (),
    ) -> None:
        self._definitions, self._values = definitions, values
        self._users = {symbol.name: symbol for symbol in taken}
        self._kept: dict[Symbol, Symbol] = {}

    def __call__(self, expr: Basic, is_tidy: bool = False) -> Basic:
        written = self._written_out(expr)
        return self._rebuilt(written if is_tidy and written == expr else tidy(written), True, {})[0]

    def keeping(self, symbols: Sequence[Symbol]) -> "Substitution":
        """A display that leaves these defined symbols as they are, each under a name of its own."""
        other = copy(self)
        other._definitions = {x: meaning for x, meaning in self._definitions.items() if x not in symbols}
        other._kept = {}
        for symbol in dict.fromkeys(symbols):
            other._kept[symbol] = Symbol(self._plain(symbol, other._kept.values()).name)
        return other

    def conditions(self, guards: Iterable[Guard]) -> tuple[Basic, ...]:
        """The guards that say something of a symbol, as inequalities, less those that others imply."""
        return as_conditions(
            Guard(self(expr), relation)
            for expr, relation in guards
            if relation != "whole" and not free_symbols(self._written_out(expr)) <= self._values.keys()
        )

    def untidied(self, expr: Expr) -> Expr:
        """The same formula as a call gives, sooner and perhaps longer."""
        return self._rebuilt(self._written_out(expr), True, {})[0]

    def _written_out(self, expr: Basic) -> Basic:
        symbolic = {name: meaning for name, meaning in self._definitions.items() if not meaning.is_Number}
        while not free_symbols(expr).isdisjoint(symbolic):
            expr = expr.xreplace(symbolic)
        return without_fast_routes(expr)

    def name_of(self, variable: Symbol) -> Symbol:
        """A variable of the engine's as it is shown."""
        return Symbol(self._plain(variable).name)

    def _plain(self, symbol: Symbol, taken: Iterable[Symbol] = ()) -> Symbol:
        """A variable of the engine's, under a name that no symbol of the user's has."""
        used = self._users.keys() | {other.name for other in taken}
        names = (symbol.name + (f"_{index}" if index else "") for index in count())
        # A sum and an integral over a set are told apart by their variable.
        return Symbol(next(name for name in names if name not in used), integer=symbol.is_integer or None)

    def _symbol(self, symbol: Symbol, bound: Mapping[Symbol, Symbol]) -> Expr:
        if symbol in bound:
            return bound[symbol]
        if symbol in self._kept:
            return self._kept[symbol]
        if type(self._values.get(symbol)) is Column:
            return Symbol(symbol.name)
        if symbol in self._values or symbol in self._definitions:
            return to_sympy(self._values.get(symbol, self._definitions.get(symbol)))
        return (
            self._plain(symbol)
            if isinstance(symbol, Dummy)
            else self._users.get(symbol.name, Symbol(symbol.name))
        )

    def _of_data(self, node: OverSample) -> Expr | None:
        """A sum or an extreme over lists that are known, if it is rational."""
        inputs = list(free_symbols(node))
        values = [self._values.get(x) for x in inputs]
        if None in values or Column not in map(type, values):
            return None
        number = rational([Program(inputs, node)], [as_input(value) for value in values], None)
        return None if number is None else sympy.Rational(*number.as_integer_ratio())

    def _rebuilt(self, expr: Basic, is_shown: bool, bound: Mapping[Symbol, Symbol]) -> tuple[Basic, bool]:
        """The expression, and whether it holds something that must not be evaluated."""
        if not expr.args:
            return (self._symbol(expr, bound) if expr.is_Symbol else expr), False
        if isinstance(expr, OverSample) and (number := self._of_data(expr)) is not None:
            return number, False
        for x in getattr(expr, "bound_symbols", ()):
            outer = [self._symbol(other, bound) for other in expr.free_symbols] + list(bound.values())
            bound = {x: self._plain(x, (other for other in outer if other.is_Symbol)), **bound}
        pairs = [self._rebuilt(part, is_shown and not isinstance(expr, SetMass), bound) for part in expr.args]
        parts, frozen = [part for part, _ in pairs], [part for part, is_frozen in pairs if is_frozen]
        if isinstance(expr, IfLess):
            choice = _settled(parts) if is_shown else IfLess(*parts)
            return choice.as_piecewise() if is_shown and isinstance(choice, IfLess) else choice, bool(frozen)
        if frozen and (expr.is_Add or expr.is_Mul):
            rest = expr.func(*(part for part in parts if part not in frozen))
            if expr.is_Mul and rest == 0:
                return rest, False
            kept = [] if rest == expr.func.identity else expr.func.make_args(rest)
            return expr.func(*kept, *frozen, evaluate=False), True
        if isinstance(expr, sympy.Min | sympy.Max) and any(part in UNDEFINED for part in parts):
            return S.NaN, False
        is_frozen = bool(frozen) or _is_large(expr, parts)
        if isinstance(expr, sympy.Min | sympy.Max) or (is_frozen and isinstance(expr, Pow | sympy.Function)):
            return expr.func(
                *parts, evaluate=all(part.is_Number for part in parts) and not is_frozen
            ), is_frozen
        return expr.func(*parts), is_frozen


class _Values(Substitution):
    def _symbol(self, symbol: Symbol, bound: Mapping[Symbol, Symbol]) -> Expr:
        return bound.get(symbol, self._values.get(symbol, symbol))


def with_values(expr: Expr, values: Mapping[Symbol, Expr]) -> Expr:
    """The formula with these values for its free symbols, and nothing large worked out."""
    if free_symbols(expr).isdisjoint(values):
        return expr
    taken = tuple(x for value in values.values() for x in free_symbols(value))
    try:
        return _Values({}, values, taken)._rebuilt(expr, True, {})[0]
    except TypeError:  # sympy's refusal to compare what is not a real number
        return S.NaN


@lru_cache(maxsize=8192)
def held(expr: Expr) -> Expr:
    """The formula with its large powers and factorials kept from sympy, so that it is safe to rebuild."""
    large = (node for node in expr.atoms(Pow, *_FACTORIAL_LIKE) if _is_large(node, list(node.args)))
    return expr.xreplace({node: Held(node) for node in large if not free_symbols(node)})


def as_conditions(guards: Iterable[Guard]) -> tuple[Basic, ...]:
    """The guards that say something of a symbol, as inequalities, with only the tightest of each bound."""
    bounds: dict[tuple[Expr, str], tuple[Expr, str]] = {}
    for guard in guards:
        if guard.relation == "whole" or not (expr := guard.expr).free_symbols:
            continue
        number, rest = expr.as_independent(*expr.free_symbols, as_Add=True)
        scale, rest = rest.as_content_primitive()
        relation = guard.relation
        if rest.could_extract_minus_sign():
            scale, rest, relation = -scale, -rest, mirrored(relation)
        bound = -number / scale
        key = rest, relation[0] if relation[0] in "<>" and bound.is_Rational else f"{relation} {bound}"
        if key in bounds and relation[0] in "<>":
            old, way = bounds[key], 1 if relation[0] == ">" else -1
            bound, relation = max(old, (bound, relation), key=lambda b: (way * b[0], -len(b[1])))
        bounds[key] = bound, relation
    for (rest, kind), (bound, _) in list(bounds.items()):
        for side in "<>":
            if kind.startswith("!=") and bounds.get((rest, side), (None,))[0] == bound:
                bounds[rest, side] = bound, side
                bounds.pop((rest, kind), None)
    return tuple(_inequality(rest, *limit) for (rest, _), limit in bounds.items())


def _settled(parts: list[Expr]) -> Expr:
    """The case that applies, if numbers decide it: the other may well be undefined."""
    a, b, then, otherwise = parts
    if not (a.free_symbols or b.free_symbols):
        with suppress(SymevidenceError):
            return (
                then
                if guards_hold(Program((), S.One, [Guard(Add(b, -a, evaluate=False), ">")]), [])
                else otherwise
            )
    return IfLess(*parts)


def _inequality(expr: Expr, bound: Expr, relation: str) -> Rel:
    below = Add(*(-term for term in Add.make_args(expr) if term.as_coeff_Mul()[0] < 0))
    return Rel(expr + below, bound + below, relation, evaluate=False)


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
