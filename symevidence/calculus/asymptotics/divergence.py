"""Proofs that an integral diverges."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from sympy import Basic, Dummy, Expr, Integral, Symbol, oo

from symevidence.calculus.asymptotics.limit import limit
from symevidence.calculus.substitution import with_values
from symevidence.errors import SymevidenceError
from symevidence.special import Held
from symevidence.special.variables import has_one_range


def divergent_end(expr: Expr, values: Mapping[Symbol, Expr]) -> tuple[Symbol, Expr] | None:
    """The variable and the end of an integral in the formula that diverges at these values.

    With x a distance from the end, or its reciprocal, dx/x has no finite integral there. So neither has an
    integrand whose ratio to it tends to anything but 0.
    """
    for integral in _integrals(expr):
        if not has_one_range(integral):
            continue
        (x, lo, hi), far = integral.limits[0], Dummy(positive=True)
        lo, hi = with_values(lo, values), with_values(hi, values)
        integrand = with_values(integral.function, {y: v for y, v in values.items() if y != x})
        if (hi - lo).is_extended_positive is not True:
            continue
        for end, side in ((lo, 1), (hi, -1)):
            place, width = (-side * far, far) if end in (oo, -oo) else (end + side / far, 1 / far)
            with suppress(SymevidenceError):
                ratio = limit(integrand.xreplace({x: place}) * width, far, oo, [far > 0]).value
                if not ratio.free_symbols and ratio.is_zero is False:
                    return x, end
    return None


def _integrals(expr: Basic) -> Iterator[Integral]:
    """Those that no case, and no other integral, holds."""
    if isinstance(expr, Integral):
        yield expr
    elif isinstance(expr, Held):
        yield from _integrals(expr.value)
    elif expr.is_Add or expr.is_Mul or expr.is_Pow or (expr.is_Function and not expr.is_Piecewise):
        for argument in expr.args:
            yield from _integrals(argument)
