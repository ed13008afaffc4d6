"""From a formula to a Python function on rationals and balls.

The generated source is made of fixed templates and numbered names alone: no name or number of the user's
is ever written into it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, NamedTuple

import sympy
from flint import arb, ctx, fmpq
from sympy import Dummy, Expr, Mul, Symbol

from symevidence import special
from symevidence.balls import budget, samples
from symevidence.balls.exact import inexact
from symevidence.balls.lowering import Call, Each, Fn, loop, lower
from symevidence.balls.numbers import NAN, ZERO, Number, ball, is_infinite
from symevidence.budget import spend, spent
from symevidence.errors import InputError
from symevidence.special.samples import Column, OverSample
from symevidence.special.variables import free_symbols

MISS = object()  # a guard is false, so the program is not for these inputs


class Guard(NamedTuple):
    """A test of `expr` against zero by `relation`, or that it is a whole number if that is "whole"."""

    expr: Expr
    relation: str


OPPOSITE = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "==": "!=", "!=": "=="}


def _not_whole(x: Number) -> object:
    return MISS if type(x) is fmpq or not ball(x).contains_integer() else NAN


@dataclass
class _Scope:
    """A function being written. A value is found in the outermost scope that has its variables."""

    parent: "_Scope | None"
    variables: tuple[Symbol, ...]
    names: dict[Expr, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)

    def find(self, expr: Expr, free: frozenset[Symbol]) -> str | None:
        if expr in self.names or self.parent is None or not free.isdisjoint(self.variables):
            return self.names.get(expr)
        return self.parent.find(expr, free)

    def home(self, free: frozenset[Symbol]) -> "_Scope":
        # A function of no variables is a branch that may never be taken, so its work stays inside it.
        if self.parent is None or not self.variables or not free.isdisjoint(self.variables):
            return self
        return self.parent.home(free)


class _Writer:
    def __init__(self, definitions: Mapping[Symbol, Expr]) -> None:
        self.definitions = definitions
        shared = {"MISS": MISS, "NAN": NAN, "ZERO": ZERO, "fmpq": fmpq, "not_whole": _not_whole}
        # A rational is quicker to compare with a ball than with a rational, and keeps its sign as a ball.
        self.fast, self.careful = shared | {"ORIGIN": arb(0)}, shared | {"ORIGIN": ZERO}
        self.numbers = count()

    def constant(self, value: object, careful: object = None) -> str:
        name = f"c{len(self.fast)}"
        self.fast[name], self.careful[name] = value, value if careful is None else careful
        return name

    def function(self, fn: Fn, parent: _Scope | None, guards: Sequence[Guard] = ()) -> tuple[str, list[str]]:
        scope = _Scope(parent, fn.variables, {x: f"x{next(self.numbers)}" for x in fn.variables})
        name = f"f{next(self.numbers)}"
        head = f"def {name}({', '.join(scope.names.values())}):"
        for expr, relation in guards:
            is_root = relation == ">" and expr.is_Pow and expr.exp is sympy.S.Half and expr.base.is_positive
            x = self.argument(expr.base if is_root else expr, scope)
            if relation == "whole":
                scope.lines.append(f"if type({x}) is not fmpq or {x}.q != 1: return not_whole({x})")
            else:
                refusal = f"MISS if {x} {OPPOSITE[relation]} ORIGIN else NAN"
                scope.lines.append(f"if not {x} {relation} ORIGIN: return {refusal}")
        result = self.argument(fn.body, scope)
        return name, [head, *(f" {line}" for line in (*scope.lines, f"return {result}"))]

    def argument(self, item: object, scope: _Scope) -> str:
        if isinstance(item, Fn):
            name, lines = self.function(item, scope)
            scope.lines += lines
            return name
        if type(item) is tuple:
            return f"({''.join(self.argument(part, scope) + ', ' for part in item)})"
        return self.value(item, scope) if isinstance(item, Expr) else self.constant(item)

    def value(self, expr: Expr, scope: _Scope) -> str:
        if expr.is_Rational:
            return self.constant(fmpq(expr.p, expr.q))
        free = free_symbols(expr)
        name = scope.find(expr, free)
        if name is None:
            home = scope.home(free)
            source = self.source(expr, home)
            name = home.names[expr] = source if source.isidentifier() else f"v{next(self.numbers)}"
            if name != source:
                home.lines.append(f"{name} = {source}")
        return name

    def source(self, expr: Expr, scope: _Scope) -> str:
        if expr.is_Symbol:
            if expr not in self.definitions:
                raise InputError(f"the symbol {expr.name} has no value")
            return self.value(self.definitions[expr], scope)
        if expr.is_Add or expr.is_Mul:
            outer = [part for part in expr.args if scope.home(free_symbols(part)) is not scope]
            inner = [part for part in expr.args if part not in outer]
            hoisted = [self.value(expr.func(*outer, evaluate=False), scope)] if outer else []
            if expr.is_Add:
                return self.sum(hoisted, inner, scope)
            product = self.product(hoisted, inner, scope)
            # An exact zero, such as a count of no successes, must cancel a pole or log 0 beside it.
            can_vanish = any(free_symbols(part) for part in outer)
            return f"{product} if {hoisted[0]} else ZERO" if can_vanish else product
        if expr.is_Pow and _is_divisor(expr):
            return self.product([], [expr], scope)
        if isinstance(expr, Each):
            call: Call | Expr = loop(expr, lambda part: scope.home(free_symbols(part)) is not scope)
        elif isinstance(expr, OverSample) and scope.parent is None:
            formula = self.constant(expr)
            find = self.argument(Fn((), expr), scope)
            return f"{self.constant(samples.remembered)}({formula}, {self.key(expr, scope)}, {find})"
        else:
            call = lower(expr)
        if not isinstance(call, Call):
            return self.value(call, scope)
        routine, careful = call.routine, call.careful
        if isinstance(expr, special.Special) and type(expr).as_integral is not special.Special.as_integral:
            routine, careful = (_or_integral(version, type(expr)) for version in (routine, careful))
        arguments = ", ".join([self.argument(argument, scope) for argument in call.arguments])
        if isinstance(expr, sympy.Integral) and len(expr.limits) == 1 and scope.parent is None:
            key = self.key(expr, scope)
            return f"{self.constant(_remembering(routine), _remembering(careful))}({key}, {arguments})"
        return f"{self.constant(routine, careful)}({arguments})"

    def key(self, expr: Expr, scope: _Scope) -> str:
        """The values that settle that of expr."""
        return self.argument(tuple(sorted(free_symbols(expr), key=sympy.default_sort_key)), scope)

    def sum(self, names: list[str], terms: list[Expr], scope: _Scope) -> str:
        minus = [term for term in terms if term.is_Mul and term.args[0] == -1]
        names += [self.value(term, scope) for term in terms if term not in minus]
        taken = [self.value(Mul(*term.args[1:], evaluate=False), scope) for term in minus]
        return " - ".join([" + ".join(names) or "ZERO", *taken])

    def product(self, names: list[str], factors: list[Expr], scope: _Scope) -> str:
        below = [factor for factor in factors if _is_divisor(factor)]
        if branching := [factor for factor in factors if factor.has(special.Either)]:
            # A branch can use what was found before it, but keeps what it finds to itself.
            for factor in (factor for factor in factors if factor not in branching):
                self.value(_inverse(factor) if factor in below else factor, scope)
        names = names + [self.value(factor, scope) for factor in factors if factor not in below]
        divisors = [self.value(_inverse(factor), scope) for factor in below]
        return " / ".join([" * ".join(names) or self.value(sympy.S.One, scope), *divisors])


def _is_divisor(factor: Expr) -> bool:
    return factor.is_Pow and factor.exp.is_Rational and factor.exp.p < 0


def _inverse(factor: sympy.Pow) -> Expr:
    return factor.base if factor.exp == -1 else sympy.Pow(factor.base, -factor.exp, evaluate=False)


def _remembering(routine: Callable[..., Number]) -> Callable[..., Number]:
    """`routine`, which keeps its last result: a prior's constant or a marginal often serves many calls."""
    last: list[Any] = [None, 0, None, 0]

    def call(key: tuple[Number, ...], *arguments: object) -> Number:
        bits = ctx.prec - budget.spare_bits
        if key != last[0] or bits > last[1] or not all(type(x) in (fmpq, Column) for x in key):
            start = spent()
            last[:] = key, bits, routine(*arguments), spent() - start
        else:
            spend(last[3])  # so that the count does not depend on what was asked before
        return last[2]

    return call


def _or_integral(routine: Callable[..., Number], kind: type) -> Callable[..., Number]:
    """`routine`, with the function's defining integral to fall back on where it declines."""

    def call(*arguments: Number) -> Number:
        result = routine(*arguments)
        if type(result) is not arb or result.is_finite():
            return result
        numbers = [inexact(x) for x in arguments]
        if not all(
            type(x) is fmpq or (type(x) is arb and (is_infinite(x) or x.rel_accuracy_bits() > 30))
            for x in numbers
        ):
            return result
        return _defining_integral(kind, len(numbers)).fast(*numbers)

    return call


@lru_cache
def _defining_integral(kind: type[special.Special], arity: int) -> "Program":
    inputs = [Dummy(real=True) for _ in range(arity)]
    return Program(inputs, kind(*inputs, evaluate=False).as_integral())


_compiled = lru_cache(maxsize=256)(lambda source: compile(source, "<formula>", "exec"))


class Program:
    """A formula as a function of `inputs`. It gives MISS if a guard fails, and nan if one is undecided.

    `fast` works on rationals and balls; `careful` also keeps products exact.
    """

    def __init__(
        self,
        inputs: Sequence[Symbol],
        expr: Expr,
        guards: Sequence[Guard] = (),
        definitions: Mapping[Symbol, Expr] | None = None,
    ) -> None:
        self.expr = expr
        self.source = (tuple(inputs), expr, tuple(guards), dict(definitions or {}))
        self._writer = _Writer(definitions or {})
        self._name, lines = self._writer.function(Fn(tuple(inputs), expr), None, guards)
        self._code = _compiled("\n".join(lines))
        self.fast = self._load(self._writer.fast)
        self.is_costly = expr.has(sympy.Integral, special.Binder)
        # Spare bits are nearly free, except in a series, whose length grows with them.
        self.spare_bits = 11 if not self.is_costly and expr.has(special.NamedIntegral, special.Hyp2F1) else 28

    def __reduce__(self) -> tuple[object, ...]:
        return Program, self.source

    @cached_property
    def careful(self) -> Callable[..., Number]:
        return self._load(self._writer.careful)

    def _load(self, namespace: dict[str, Any]) -> Callable[..., Number]:
        exec(self._code, namespace)
        return namespace[self._name]
