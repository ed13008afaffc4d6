"""Has sympy decide about constants by proof, where it would decide in a few bits of floating point.

Left alone, sympy takes acos(1 - 1e-8) for zero and the floor of Phi(30) for 1, and rewrites formulas on the
strength of that. Every such decision, in `Abs`, `Max`, `Piecewise`, a power or an assumption, passes through
one of five functions. `install` has balls answer those, and what balls cannot prove stays undecided.

That holds for the whole process, since sympy's cache and the facts that it keeps on an expression do. A
constant that has no value here anyway, such as a complex one, still gets sympy's own answer.
"""

from functools import cache
from typing import Any

from sympy import Expr, Integer, S, preorder_traversal
from sympy.core import relational
from sympy.core.cache import clear_cache
from sympy.core.evalf import PrecisionExhausted
from sympy.functions.elementary import integers

from symevidence.balls.constants import floor_of, is_foreign, sign_of

_guessed_sign = Expr._eval_is_extended_positive_negative
_guessed_comparable = Expr._eval_is_comparable
_guessed_int = Expr.__int__
_guessed_difference = relational._n2
_guessed_whole_part = integers.get_integer_part


def _has_sign(self: Expr, positive: bool) -> bool | None:
    if not self.is_number:
        return None
    if is_foreign(self):
        return _guessed_sign(self, positive)
    sign = sign_of(self)
    return None if sign is None else sign == (1 if positive else -1)


def _is_comparable(self: Expr) -> bool:
    """`Max` refuses a constant that is not, and copes with a comparison that stays open."""
    return bool(self.is_number) and (not is_foreign(self) or _guessed_comparable(self))


def _sign_of_difference(a: Expr, b: Expr) -> Expr | None:
    if not (a.is_number and b.is_number):
        return None
    if is_foreign(a) or is_foreign(b):
        return _guessed_difference(a, b)
    gap = a - b
    if gap.is_Number:
        return None if gap is S.NaN else gap
    sign = sign_of(gap)
    return None if sign is None else Integer(sign)


def _whole_part(expr: Expr, direction: int, options: dict[str, Any], return_ints: bool) -> tuple[int, int]:
    """The real and imaginary parts of the floor if `direction` is -1, and of the ceiling if it is 1."""
    if is_foreign(expr):
        return _guessed_whole_part(expr, direction, options, return_ints)
    whole = floor_of(-direction * expr)
    if whole is None:
        raise PrecisionExhausted
    return -direction * whole, 0


def _truncated(self: Expr) -> int:
    if not self.is_number or is_foreign(self):
        return _guessed_int(self)
    sign = sign_of(self)
    if sign is None or (whole := floor_of(sign * self)) is None:
        raise TypeError("cannot compute int value accurately")
    return sign * whole


@cache
def install() -> None:
    Expr._eval_is_extended_positive_negative = _has_sign
    Expr._eval_is_comparable = _is_comparable
    Expr.__int__ = _truncated
    relational._n2 = _sign_of_difference
    integers.get_integer_part = _whole_part
    clear_cache()  # of what was guessed before


def forget_guesses(expr: Expr) -> None:
    """Drop the facts that sympy keeps on an expression, which may be older than `install`."""
    for node in preorder_traversal(expr):
        if node.args:
            node._assumptions = node.default_assumptions
