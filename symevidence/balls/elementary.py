"""Elementary functions for compiled formulas. On a complex box each is nan unless it is analytic there."""

from collections.abc import Callable

from flint import acb, arb, fmpq

from symevidence.balls.numbers import NAN, ONE, ZERO, Number, ball, hull, is_zero, sign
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
    """x^k for k >= 1. Arb's own power is nan on a ball that holds zero."""
    if type(x) is fmpq:
        return x**k if x.height_bits() * k < _EXACT_POWER_BITS else arb(x) ** k
    if type(x) is arb and not x.contains(0):
        return x**k
    result = x
    for bit in bin(k)[3:]:
        result = result * result * x if bit == "1" else result * result
    return result


def power(base: Number, exponent: Number) -> Number:
    if is_zero(exponent):
        return ONE
    if is_zero(base):
        if exponent < 0 and type(base) is fmpq:
            raise ZeroDivisionError
        return ZERO if exponent > 0 else NAN
    if type(exponent) is fmpq and exponent.q == 1 and type(base) is not fmpq:
        whole = whole_power(base, abs(int(exponent.p)))
        return whole if exponent > 0 else 1 / whole
    if type(base) is acb or type(exponent) not in (fmpq, arb):
        return exp(exponent * log(base))
    result = (arb(base) if type(base) is fmpq else base) ** exponent
    if type(result) is arb and result.is_nan():
        _check_not_negative(ball(base), "a fractional power")
    return result


def side(x: Number) -> Number:
    """The sign function."""
    if type(x) in (fmpq, arb):
        return fmpq(sign(x)) if sign(x) or is_zero(x) else arb(0, 1)
    known = sign(x.real) if type(x) is acb else x.sign()
    return fmpq(known) if known else NAN


def absolute(x: Number) -> Number:
    return abs(x) if type(x) in (fmpq, arb) else x * side(x)


def smaller(x: Number, y: Number) -> Number:
    if acb in (type(x), type(y)):
        return (x + y - absolute(x - y)) / 2
    return x if x <= y else y if y <= x else ball(x).min(ball(y))


def larger(x: Number, y: Number) -> Number:
    return -smaller(-x, -y)


def if_less(a: Number, b: Number, then: Callable[[], Number], otherwise: Callable[[], Number]) -> Number:
    if a < b:
        return then()
    return otherwise() if a >= b else hull(then(), otherwise())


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
    return (arb(x) if type(x) is fmpq else x).gamma()
