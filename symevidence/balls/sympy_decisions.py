"""Has sympy decide about constants by proof, where it would decide in a few bits of floating point.

Left alone, sympy takes acos(1 - 1e-8) for zero and the floor of Phi(30) for 1, and rewrites formulas on the
strength of that. Every such decision, in `Abs`, `Max`, `Piecewise`, a power or an assumption, passes through
one of five functions. `install` has balls answer those, and what balls cannot prove stays undecided.

That holds for the whole process, since sympy's cache and the facts that it keeps on an expression do. A
constant that has no value here anyway, such as a complex one, still gets sympy's own answer.

sympy also splits a formula into real and imaginary parts to learn small things, such as whether cosh(u) is
real, and that multiplies everything out. Our values are real, so those questions too are left open, unless
the formula holds the imaginary unit.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import sympy
from sympy import Expr, I, Integer, Pow, S, cosh, preorder_traversal, sinh, tanh
from sympy.core import relational
from sympy.core.cache import clear_cache
from sympy.core.evalf import PrecisionExhausted
from sympy.functions.elementary import integers

from symevidence.balls.constants import floor_of, is_foreign, sign_of
from symevidence.limits import MAX_OPENED_POWER

_Rule = Callable[[Expr], Expr | None]  # the `eval` of a function, which leaves a call as it is by giving None

# What sympy reads off the parts of the argument. Each is true if the argument is real.
_HYPERBOLIC_FACTS = {sinh: ("real",), cosh: ("real", "positive", "nonnegative"), tanh: ("real", "finite")}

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


def _unless_undecided(by_period: _Rule) -> _Rule:
    """For asin(sin(x)), sympy places x within a period, and counts on every comparison to be decided."""

    def value(argument: Expr) -> Expr | None:
        try:
            return by_period(argument)
        except (TypeError, AttributeError):  # the second is what its cache makes of the first
            return None

    return value


def _on_the_real_line(by_parts: Callable[[Expr], bool | None]) -> Callable[[Expr], bool | None]:
    def holds(call: Expr) -> bool | None:
        return by_parts(call) if call.has(I) else call.args[0].is_real or None

    return holds


def _unless_high_power(by_parts: _Rule) -> _Rule:
    def value(argument: Expr) -> Expr | None:
        degrees = (power.exp.as_coeff_Add(rational=True)[0] for power in argument.atoms(Pow))
        is_high = any(abs(degree.p) > MAX_OPENED_POWER * degree.q for degree in degrees)
        return None if is_high and not (argument.is_extended_real or argument.has(I)) else by_parts(argument)

    return value


@cache
def install() -> None:
    Expr._eval_is_extended_positive_negative = _has_sign
    Expr._eval_is_comparable = _is_comparable
    Expr.__int__ = _truncated
    relational._n2 = _sign_of_difference
    integers.get_integer_part = _whole_part
    for kind, facts in _HYPERBOLIC_FACTS.items():
        kind._prop_handler.update({fact: _on_the_real_line(kind._prop_handler[fact]) for fact in facts})
    for kind in (sympy.re, sympy.im, sympy.arg, sympy.Abs):
        kind.eval = staticmethod(_unless_high_power(kind.eval))
    for kind in (sympy.asin, sympy.acos, sympy.atan):
        kind.eval = staticmethod(_unless_undecided(kind.eval))
    clear_cache()  # of what was guessed before


def forget_guesses(expr: Expr) -> None:
    """Drop the facts that sympy keeps on an expression, which may be older than `install`."""
    for node in preorder_traversal(expr):
        if node.args:
            node._assumptions = node.default_assumptions
