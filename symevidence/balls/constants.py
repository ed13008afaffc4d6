"""What a little work proves of a constant: its sign, its whole part and its size."""

from collections.abc import Iterator
from functools import lru_cache
from math import prod

from flint import arb, ctx, fmpq
from sympy import (
    Add,
    Basic,
    Expr,
    I,
    Integral,
    Mul,
    Pow,
    Rational,
    Sum,
    Tuple,
    arg,
    besseli,
    besselk,
    conjugate,
    count_ops,
    expand,
    im,
    nan,
    re,
    zoo,
)

from symevidence.balls import budget, exact
from symevidence.balls.compiler import Program
from symevidence.balls.evaluator import at_precision
from symevidence.balls.lowering import rule_for
from symevidence.balls.numbers import NAN, Number, ball, is_infinite, is_zero, sign
from symevidence.budget import SECOND
from symevidence.errors import SymevidenceError, UndefinedError
from symevidence.special import Binder, Defined, Held, Logistic, Phi, Special

_PRECISIONS = (64, 256, 2048)  # bits; after the first, products are kept exact, which settles most ties
_WORK = SECOND / 50
_SMALL = 30  # operations, and degree, of a constant that is multiplied out
_SLOW = (Integral, Sum, Binder, Special, besseli, besselk)  # Arb may dwell on them, and cannot be stopped
_QUICK = (Defined, Logistic, Phi)
_OF_COMPLEX = (re, im, arg, conjugate)  # sympy writes them around a constant that it does not know to be real


@lru_cache(maxsize=4096)
def _kinds(expr: Basic) -> frozenset[type]:
    parts = (expr.value,) if isinstance(expr, Held) else expr.args
    return frozenset([type(expr)]).union(*map(_kinds, parts))


def _is_left_open(expr: Expr) -> bool:
    return any(issubclass(kind, _SLOW + _OF_COMPLEX) for kind in _kinds(expr).difference(_QUICK))


def is_foreign(expr: Expr) -> bool:
    """Whether a constant has no value here, since it holds a float or an unknown function, or is not real."""
    if not _kinds(expr).isdisjoint(map(type, (I, zoo, nan))):
        return True
    if expr.is_Rational or _is_left_open(expr):
        return False
    is_known = (issubclass(kind, Add | Mul | Rational | Tuple) or rule_for(kind) for kind in _kinds(expr))
    return not all(is_known) or _enclosure(expr, _PRECISIONS[0]) is None


@lru_cache(maxsize=4096)
def _enclosure(expr: Expr, bits: int) -> Number | None:
    """A ball that holds the constant, which may be nan; None if it is proved not to be real."""
    if _is_left_open(expr):
        return NAN
    try:
        program = Program((), expr)
        with at_precision(bits), budget.aside(_WORK):
            return program.fast() if bits == _PRECISIONS[0] else exact.plain(program.careful())
    except (UndefinedError, ZeroDivisionError):
        return None
    except SymevidenceError:
        return NAN


def _enclosures(expr: Expr) -> Iterator[Number]:
    for bits in _PRECISIONS:
        value = _enclosure(expr, bits)
        if type(value) is fmpq or (type(value) is arb and (value.is_finite() or is_infinite(value))):
            yield value


def _multiplies_out_to_zero(expr: Expr) -> bool:
    """It settles ties that no ball can, such as log(8)/log(2) = 3."""
    sums = (power for power in expr.atoms(Pow) if power.base.has(Add) and power.exp.is_Rational)
    degree = prod(abs(power.exp) + 1 for power in sums)
    return degree <= _SMALL and count_ops(expr) <= _SMALL and expand(expr) == 0


def sign_of(expr: Expr) -> int | None:
    """1, -1 or 0, or None if that is not proved."""
    has_value = False
    for value in _enclosures(expr):
        if sign(value) or is_zero(value):
            return sign(value)
        has_value = True
    return 0 if has_value and _multiplies_out_to_zero(expr) else None


def floor_of(expr: Expr) -> int | None:
    """The floor, or None if it is not proved or has more bits than the working precision."""
    step = None
    for value in _enclosures(expr):
        with at_precision(_PRECISIONS[-1]):
            if type(value) is fmpq:
                return int(value.floor())
            if abs(value) < 2**ctx.prec:
                if (whole := value.floor().unique_fmpz()) is not None:
                    return int(whole)
                step = value.unique_fmpz()
    return int(step) if step is not None and _multiplies_out_to_zero(expr - int(step)) else None


def rough_value(expr: Expr) -> float | None:
    """The constant to six digits, if so many are proved. Past the range of floats it is zero or infinite."""
    for value in _enclosures(expr):
        if type(value) is fmpq or value.is_exact() or value.rel_accuracy_bits() > 20:
            with at_precision(64):
                return float(ball(value))
    return None
