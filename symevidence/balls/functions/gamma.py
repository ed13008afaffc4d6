"""The gamma function and the derivatives of its logarithm."""

from math import factorial

from flint import acb, arb, fmpq

from symevidence.balls import budget, elementary
from symevidence.balls.functions.method import disk, method
from symevidence.balls.numbers import HALF, NAN, ONE, UNIT, Number, ball, box, hull
from symevidence.balls.tails import Tail

_MAX_ORDER = 100
_STIRLING_FROM = 3
_CHEAP_BITS = 256


def _order(order: Number) -> int | None:
    return int(order.p) if type(order) is fmpq and order.q == 1 and 0 <= order <= _MAX_ORDER else None


def _real(m: int, x: Number) -> arb:
    """The derivative of log Gamma of order m + 1. For m >= 0 it is monotone on x > 0."""
    x = ball(x)
    budget.check(40 if m < 1 else 200)
    if x <= 0 and (m < 0 or x.is_integer()):
        budget.note_obstacle("loggamma needs x > 0" if m < 0 else "digamma has poles at 0, -1, -2 and so on")
    if m < 0:
        return x.lgamma()
    if x > 0 and x.rel_accuracy_bits() < 20:
        return hull(_real(m, x.lower()), _real(m, x.upper()))
    return acb(x).polygamma(acb(m)).real if m else x.digamma()


def _step(m: int, z: Number) -> Number:
    """`_real` at z + 1, less that at z."""
    return z.log() if m < 0 else elementary.whole_power(1 / z, m + 1) * ((-1) ** m * factorial(m))


def _stirling(m: int, z: Number, remainder: Number) -> Number:
    """Stirling's series. For z > 0 it errs by a share of its next term, and `remainder` is that share."""
    w = 1 / z
    if m < 0:
        return (
            (z - HALF) * z.log() - z + (2 * arb.pi()).log() / 2 + w * (fmpq(1, 12) - remainder * w * w / 360)
        )
    if m == 0:
        return z.log() - w * (HALF + w * (fmpq(1, 12) - remainder * w * w / 120))
    series = factorial(m - 1) + w * (fmpq(factorial(m), 2) + remainder * w * fmpq(factorial(m + 1), 12))
    return series * elementary.whole_power(w, m) * (-1) ** (m + 1)


def _on_tail(m: int, z: Tail) -> Tail | None:
    values = z.range()
    if not z > 0:
        return None
    if not values.is_finite():
        return _stirling(m, z, UNIT)
    if not values > 0:
        shifted = _on_tail(m, z + 1)  # a very wide range reaches below zero even then
        return None if shifted is None else shifted - _step(m, z)
    return z.through(lambda x, length: [_real(m + k, x) / factorial(k) for k in range(length)])


def _polygamma_on_box(order: Number, z: acb) -> Number:
    """Arb's own is loose on a wide box.

    For m >= 1 the function is the Laplace transform of t^m/(1 - exp(-t)), which exceeds t^(m-1) (1 + t/2) by
    at most t^(m+1)/12. That bounds the rest of Stirling's series by its next term at Re z.
    """
    m, z = _order(order), box(z)
    budget.check(200)
    if not m or not z.real > 0 or z.rel_accuracy_bits() > 10:
        return NAN if m is None else z.polygamma(acb(m))
    total = acb(0)
    while not z.real > _STIRLING_FROM:
        total, z = total - _step(m, z), z + 1
    return total + _stirling(m, z, 0) + disk(fmpq(factorial(m + 1), 12) / z.real.lower() ** (m + 2))


def _gamma_on_tail(z: Tail) -> Tail | None:
    is_near_pole = z.range() > -1 and not z.range() > 0
    logarithm = _on_tail(-1, z + 1 if is_near_pole else z)
    return None if logarithm is None else logarithm.exp() / (z if is_near_pole else 1)


def gamma_sign(z: Number) -> Number:
    """The sign of the gamma function on a ball, or at the real points of a box."""
    x = z.real if type(z) is acb else z
    if x > 0:
        return ONE
    below = ball(x).floor().unique_fmpz()
    return NAN if below is None or ball(x).contains_integer() else -ONE if below % 2 else ONE


def lift(z: Number) -> arb:
    """An upper bound of Gamma(x)/|Gamma(x + iy)| for x > 0, which is the product of |1 + iy/(x + k)|."""
    if type(z) is not acb:
        return arb(1)
    height = z.imag.abs_upper()
    return (height * height * _real(1, z.real.lower()) / 2).exp().upper() if z.real > 0 else NAN


def _gamma(x: Number) -> Number:
    budget.check(30)
    if type(x) is fmpq and x.q == 1 and x <= 0:
        budget.note_obstacle(f"the gamma function has a pole at {x}")
    return elementary.gamma(x)


_any_gamma = method(_gamma, acb.gamma, _gamma_on_tail)


def gamma(x: Number) -> Number:
    # Conjugate formulas are little but this case, which takes less time than counting it would.
    if type(x) is fmpq and budget.precision < _CHEAP_BITS and (size := arb(x)) > 0:
        return size.gamma()
    return _any_gamma(x)


log_gamma = method(
    lambda x: _real(-1, x), lambda z: z.lgamma() if z.real > 0 else NAN, lambda z: _on_tail(-1, z)
)
polygamma = method(
    lambda order, x: NAN if (m := _order(order)) is None else _real(m, x),
    _polygamma_on_box,
    lambda order, z: None if (m := _order(order)) is None else _on_tail(m, z),
)
