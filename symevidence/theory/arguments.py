"""The arguments of a result: reading them, and what they must meet."""

import sympy
from sympy import Basic, Expr, Symbol, oo

from symevidence.errors import InputError
from symevidence.parsing import parse_scalar, to_sympy


def read(**arguments: object) -> list[Expr]:
    """Exact numbers or formulas, in the order given."""
    exprs = []
    for name, value in arguments.items():
        try:
            exprs.append(to_sympy(parse_scalar(value)))
        except InputError as error:
            raise type(error)(f"{name}: {error}") from error
        if exprs[-1] in (oo, -oo):
            raise InputError(f"{name} must be finite; limit_of takes a formula to infinity")
    return exprs


def required(*needs: tuple[Basic, str]) -> list[Basic]:
    """The conditions that are still open. One that is false is refused with its message."""
    for condition, message in needs:
        if condition is sympy.false:
            raise InputError(message)
    return [condition for condition, _ in needs if condition is not sympy.true]


def fresh(name: str, *others: Basic) -> Symbol:
    """A symbol with this name, or one like it that the others do not hold."""
    taken = {symbol.name for other in others for symbol in other.free_symbols}
    return next(
        Symbol(text) for k in range(len(taken) + 1) if (text := f"{name}_{k}" if k else name) not in taken
    )


def inside(x: Expr, lo: Expr, hi: Expr) -> list[sympy.Basic]:
    """That x is between two ends, which may be infinite."""
    return [x > lo] * (lo is not -oo) + [x < hi] * (hi is not oo)
