"""A constant that is kept from sympy, which would take too long to work it out."""

from typing import Any

import sympy
from sympy import AtomicExpr, Expr
from sympy.printing.printer import Printer


class Held(AtomicExpr):
    """To sympy a leaf, so that no rebuilding reaches `value`. The evaluator and the printers open it."""

    __slots__ = ("value",)
    is_commutative = True
    is_extended_real = True
    is_number = True

    def __new__(cls, value: Expr) -> "Held":
        held = super().__new__(cls)
        held.value = value
        return held

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        """Unpickling would evaluate the value, so it travels in pieces."""
        return _from_pieces, (self.value.func, self.value.args)

    def _hashable_content(self) -> tuple[Expr]:
        return (self.value,)

    def _eval_evalf(self, prec: int) -> Expr | None:
        """Only these are quick in floating point at any size."""
        is_quick = isinstance(self.value, sympy.Pow | sympy.gamma | sympy.loggamma | sympy.factorial)
        is_quick = is_quick and all(argument.is_Rational for argument in self.value.args)
        return self.value._evalf(prec) if is_quick else None

    def _sympystr(self, printer: Printer) -> str:
        return f"({printer._print(self.value)})"

    _latex = _mpmathcode = _sympystr


def _from_pieces(kind: type[Expr], arguments: tuple[Expr, ...]) -> Held:
    is_eager = issubclass(kind, sympy.Pow | sympy.Function)
    return Held(kind(*arguments, evaluate=False) if is_eager else kind(*arguments))
