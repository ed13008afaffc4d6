"""Elementary functions for compiled formulas. On a complex box each is nan unless it is analytic there."""

from collections.abc import Callable

from flint import acb, arb, fmpq

from symevidence.balls.numbers import NAN, ONE, ZERO, Number, ball, box, hull, is_zero, sign
from symevidence.errors import UndefinedError

# An exact power costs more than a ball from about here.
_EXACT_POWER_BITS = 2000


def _check_not_negative(x: Number, operation: str) -> None:
    if type(x) is arb and x < 0:
        raise UndefinedError(f"the formula takes {operation} of a negative number")


def exp(x: Number) -> Number:
    return (arb(x) if type(x) is fmpq else x).exp()


def _of_positive(name: str, operation: str) -> Callable[[Number], Number]:
    def function(x: Number) -> Number:
        if type(x) is acb:
            return getattr(x, name)(analytic=True)
        result = getattr(arb(x) if type(x) is fmpq else x, name)()
        if type(result) is arb and result.is_nan():
            _check_not_negative(ball(x), operation)
        return result

    return function


log, sqrt = _of_positive("log", "the logarithm"), _of_positive("sqrt", "the square root")


def whole_power(x: Number, k: int) -> Number:
    """x^k for k >= 1. Arb's own power is nan on a ball that holds zero, and loses the sign of a wide one."""
    if type(x) is fmpq:
        return x**k if x.height_bits() * k < _EXACT_POWER_BITS else arb(x) ** k
    if type(x) is arb:
        if x.rel_accuracy_bits() > 6 + k.bit_length():
            return x**k
        low, high = (x.lower(), x.upper()) if k % 2 else (x.abs_lower(), x.abs_upper())
        return (low**k).union(high**k) if x.is_finite() else x**k
    if k > 2 and hasattr(x, "size_power"):
        return x**k if x.sign() else x.size_power(fmpq(k)) * (arb(0, 1) if k % 2 else ONE)
    result = x
    for bit in bin(k)[3:]:
        result = result * result * x if bit == "1" else result * result
    return result


def power(base: Number, exponent: Number) -> Number:
    if is_zero(exponent):
        return ONE
    if is_zero(base):
        exponent = exponent.real if type(exponent) is acb else exponent
        if exponent < 0 and type(base) is fmpq:
            raise ZeroDivisionError
        return base if exponent > 0 else NAN
    if type(exponent) is fmpq and exponent.q == 1 and type(base) is not fmpq:
        whole = whole_power(base, abs(int(exponent.p)))
        return whole if exponent > 0 else 1 / whole
    if type(base) is acb or type(exponent) not in (fmpq, arb):
        return exp(exponent * log(base))
    result = (arb(base) if type(base) is fmpq else base) ** exponent
    if type(result) is arb and result.is_nan() and not ball(exponent).contains_integer():
        _check_not_negative(ball(base), "a fractional power")
    return result


def power_of_size(base: Number, exponent: Number) -> Number:
    """The power of a base that is never negative, though its ball may reach below zero."""
    if type(exponent) is fmpq and hasattr(base, "size_power"):
        return base.size_power(exponent)
    if type(base) is arb and type(exponent) in (fmpq, arb) and base.contains(0) and exponent > 0:
        return base if is_zero(base) else hull(ZERO, base.abs_upper() ** exponent)
    return power(base, exponent)


def log_of_base(base: Number, exponent: Number) -> Number:
    """log |base|, for the base of a power. It may be negative under a whole exponent."""
    if type(base) is arb and base > 0:
        return base.log()
    return log(absolute(base) if type(exponent) is fmpq and exponent.q == 1 else base)


def side(x: Number) -> Number:
    """The sign function."""
    if type(x) in (fmpq, arb):
        return fmpq(sign(x)) if sign(x) or is_zero(x) else arb(0, 1)
    known = sign(x.real) if type(x) is acb else x.sign()
    return fmpq(known) if known else NAN


def absolute(x: Number) -> Number:
    if type(x) is arb and x.contains(0) and x.is_finite():
        return hull(ZERO, x.abs_upper())
    if type(x) in (fmpq, arb, int):
        return abs(x)
    return x.size_power(ONE) if hasattr(x, "size_power") else x * side(x)


def smaller(x: Number, y: Number) -> Number:
    if acb in (type(x), type(y)):
        return if_less(x, y, lambda: x, lambda: y)
    return x if x <= y else y if y <= x else ball(x).min(ball(y))


def larger(x: Number, y: Number) -> Number:
    if acb in (type(x), type(y)):
        return if_less(x, y, lambda: y, lambda: x)
    return x if x >= y else y if y >= x else ball(x).max(ball(y))


def if_less(a: Number, b: Number, then: Callable[[], Number], otherwise: Callable[[], Number]) -> Number:
    """On a complex box, the one case that holds at its real points."""
    if acb in (type(a), type(b)):
        known = sign((a - b).real)
        return NAN if not known else then() if known < 0 else otherwise()
    if a < b:
        return then()
    if a >= b:
        return otherwise()
    first, second = then(), otherwise()
    return box(first).union(box(second)) if acb in (type(first), type(second)) else hull(first, second)


def logistic(x: Number) -> Number:
    if type(x) is acb:
        return 1 / (1 + (-x).exp()) if x.real.mid() > 0 else 1 - 1 / (1 + x.exp())
    if type(x) not in (fmpq, arb):
        return x.logistic()
    x = ball(x)
    if not x.is_finite():
        return arb(0.5, 0.5)
    # It rises, so its values at the ends are tight where the exponential of a wide ball is not.
    return hull(1 / (1 + (-x.lower()).exp()), 1 / (1 + (-x.upper()).exp()))


def gamma(x: Number) -> Number:
    if type(x) is arb and x.rel_accuracy_bits() < 8 and x > 2:
        return hull(x.lower().gamma(), x.upper().gamma())
    return (arb(x) if type(x) is fmpq else x).gamma()
