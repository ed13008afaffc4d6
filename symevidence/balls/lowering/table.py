"""The table from sympy's classes to ball routines, and the form of its entries."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from sympy import Dummy, Expr, Symbol

from symevidence.balls import exact
from symevidence.balls.functions.method import Routine
from symevidence.balls.numbers import Number
from symevidence.special.variables import with_value


@dataclass(frozen=True)
class Fn:
    """A function to compile. Its body is an expression, another Fn, or a tuple of these."""

    variables: tuple[Symbol, ...]
    body: "Expr | Fn | tuple[Expr | Fn, ...]"


class Call:
    """A call of `routine`, or of `careful` when ties are being settled.

    An argument is an expression, an Fn, a tuple of these, or any other value, which is passed as it is.
    Without `careful`, the routine gets exact products as rationals or balls.
    """

    def __init__(self, routine: Routine, *arguments: object, careful: Routine | None = None):
        self.routine, self.arguments, self.careful = routine, arguments, careful or on_plain(routine)


def on_plain(routine: Routine) -> Routine:
    def plain(argument: Number) -> Number:
        return tuple(map(plain, argument)) if type(argument) is tuple else exact.plain(argument)

    return lambda *arguments: routine(*map(plain, arguments))


Rule: TypeAlias = Callable[[Expr], Call | Expr]  # an expression must be equal, and in simpler terms
LOWERINGS: dict[type, Rule] = {}


def lowers(*kinds: type) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        LOWERINGS.update(dict.fromkeys(kinds, rule))
        return rule

    return register


def calls(kind: type, routine: Routine, careful: Routine | None = None) -> None:
    """Compile `kind` to `routine` of the node's arguments."""
    LOWERINGS[kind] = lambda node: Call(routine, *node.args, careful=careful)


def real_variable(body: Expr, x: Symbol) -> tuple[Expr, Symbol]:
    """The body in real symbols, without which sympy differentiates Abs in the complex plane."""
    if x.is_real:
        return body, x
    real = Dummy(x.name, real=True)
    return with_value(body, x, real), real
