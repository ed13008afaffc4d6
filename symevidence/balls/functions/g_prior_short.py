"""Two short series for the t test's integral: that of `g_prior_series` with p = 1/2.

One is in powers of a, and the other suits a large a. Their steps run on a ball or an array of balls.
"""

import math
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from flint import arb, arb_poly, ctx

from symevidence.balls.functions.precision import DECLINED, Real
from symevidence.balls.numbers import ONE, UNIT, Number

if TYPE_CHECKING:
    from symevidence.balls.arrays.arithmetic import BallArray, FloatArray
    from symevidence.balls.arrays.rough import RoughArray

Ball = TypeVar("Ball", arb, "BallArray", "RoughArray")
Floats = TypeVar("Floats", float, "FloatArray")

_ZERO, _HALF, _ONE, _TWO, _EITHER_SIGN = arb(0), arb(0.5), arb(1), arb(2), arb(0, 1)


def alternating_ratio(a: Floats, m: Floats, odds: Floats, bits: int) -> Floats:
    """About the factor by which one of the `alternating_steps` shrinks the error, on the way to `bits`."""
    k = 0.25 * bits
    quotient = k + 0.5 * a + (a * (k + 0.25 * a)) ** 0.5
    term, fraction = odds * (m + k), k * k / quotient
    return (term * term + fraction * fraction) ** 0.5 / quotient


@lru_cache(maxsize=256)
def _partial_numerators(first: int, last: int) -> tuple[arb, ...]:
    return tuple(arb(k * (k - 0.5)) for k in range(first, last, -1))


def alternating_steps(
    a: Ball, m: Ball, odds: Ball, first: int, last: int = 0, so_far: tuple[Ball, Ball] | None = None
) -> tuple[Ball, Ball]:
    """Two balls whose ratio, once `last` is 0, is the integral for p = 1/2 over (1 + y)^m, for y = x/(1 - x).

    With Tricomi's U(k) = U(k, 3/2, a), that is the sum of (m)_k (-y)^k U(k + 1), which expands it in 1 - w.
    Each remainder lies between 0 and the next term, as for the binomial series.
    The quotients q(k) = U(k - 1) / U(k) obey q(k) = 2k + a - 3/2 - k (k - 1/2) / q(k + 1), with
    q(k + 1) >= k and U(0) = 1. Run backwards from a crude ball, this contracts.
    """
    diagonal, weight = a + (2 * first + 0.5), (m + first) * odds
    total: Number
    total, quotient = so_far or (UNIT, diagonal - (first + 0.5) * UNIT)
    for numerator in _partial_numerators(first, last):
        weight -= odds
        total = _ONE - weight * total / quotient
        diagonal -= _TWO
        quotient = diagonal - numerator / quotient
    return total, quotient


def alternating_series(a: Real, m: Real, x: Real) -> arb:
    """The integral for p = 1/2 by `alternating_steps`; nan if they are many, as they are when a is small."""
    wanted = ctx.prec
    ctx.prec = wanted + 16
    a, m, odds = arb(a), arb(m), x / arb(ONE - x)
    ratio = alternating_ratio(float(a), float(m), float(odds), wanted)
    value = DECLINED
    if 0 < ratio < 1 and (length := wanted / -math.log2(ratio)) < 100 + wanted // 8:
        total, quotient = alternating_steps(a, m, odds, int(length) + 1)
        value = total / quotient * (m * odds.log1p()).exp()
    ctx.prec = wanted
    return value


@lru_cache(maxsize=1024)
def entire_length(quarters: int, bits: int) -> int:
    """The terms that `entire_coefficients` needs for a up to this many quarters."""
    a, length = quarters / 4, 1
    while length * math.log(a) - math.lgamma(length + 1) + a > -bits * math.log(2) or length <= 6 * a:
        length += 1
    return length


@lru_cache(maxsize=256)
def _entire_constants(length: int, precision: int) -> tuple[tuple[arb, arb], ...]:
    steps = range(1, length + 1)
    return tuple((_ONE / (j * (j + 0.5)), _ONE / (j + 0.5) / math.factorial(j)) for j in steps)


def entire_coefficients(m: Ball, x: Ball, start: Ball, length: int) -> list[Ball]:
    """The n(j) for which the integral for p = 1/2 is e^a (sqrt(pi/a) 1F1(m; 1/2; -ax) - C sum n(j) (-a)^j).

    Here C = (1 - x)^(1 - m). Put the power series of each E(k + 1/2) into `t_series`: then -C j! n(j) is
    M(j), the finite part of the integral of w^(-j - 3/2) (1 - xw)^-m over (0, 1). By parts,
    (j + 1/2) M(j) = x (j + m - 1/2) M(j - 1) - C. `start` is x (m - 1/2) M(-1) / C.

    The last coefficient covers the rest of the sum if `length` is at least 6a and m. For with
    s(j) = 1/((j + 1/2) j!), each later a^j (|n(j)| + s(j)) is at most a (2 + m/j)/j <= 1/2 of the one before.
    """
    rate, coefficient = (m - _HALF) * x, (_ONE - start) * _TWO
    coefficients = [coefficient]
    for scale, source in _entire_constants(length, ctx.prec):
        rate += x
        coefficient = coefficient * rate * scale + source
        coefficients.append(coefficient)
    coefficients[-1] = coefficient + coefficient * _EITHER_SIGN + source * _EITHER_SIGN
    return coefficients


def next_start(start: Ball, twice_m: "int | Ball", x: Ball, rest: Ball) -> Ball:
    """The `start` for m + 1, from that for m, by parts. It is 0 at m = 1/2, and sqrt(x) atanh(sqrt(x)) at 1.

    `rest` is 1 - x.
    """
    return (x + rest * start) * (twice_m + 1) / twice_m


def kummer_coefficients(m: Ball, length: int) -> list[Ball | arb]:
    """Those of 1F1(m; 1/2; z). The last covers the rest if `length` is at least m and 6|z|.

    For then each later term is at most 1/3 of the one before.
    """
    coefficients: list[Ball] = [m * _TWO]
    for j in range(1, length):
        coefficients.append(coefficients[-1] * ((m + j) / ((j + 0.5) * (j + 1))))
    coefficients[-1] *= _HALF + UNIT
    return [_ONE, *coefficients]


@lru_cache(maxsize=512)
def _kummer_polynomial(twice_m: int, length: int, precision: int) -> arb_poly:
    return arb_poly(kummer_coefficients(_HALF * twice_m, length))


def entire_series(a: Real, m: Real, x: Real) -> arb:
    """The integral for p = 1/2 in powers of a, for a small a and any x; nan unless 2m is whole."""
    wanted, rough = ctx.prec, float(arb(a))
    twice_m, length = int(2 * min(float(arb(m)), 1e6)), entire_length(int(4 * rough) + 1, wanted)
    if not (twice_m <= 2 * length and m + m == twice_m):
        return DECLINED
    ctx.prec = precision = wanted + 16 + 16 * int(0.19 * (rough + (rough * twice_m / 2) ** 0.5) + 0.5)
    a, m, rest, x = arb(a), _HALF * twice_m, arb(ONE - x), arb(x)
    log_rest = rest.log()
    start = _ZERO if twice_m % 2 else (root := x.sqrt()) * ((_ONE + root).log() - _HALF * log_rest)
    for earlier in range(2 - twice_m % 2, twice_m, 2):
        start = next_start(start, earlier, x, rest)
    regular = arb_poly(entire_coefficients(m, x, start, length))(-a) * ((_ONE - m) * log_rest).exp()
    singular = (arb.pi() / a).sqrt() * _kummer_polynomial(twice_m, length, precision)(-a * x)
    value = (singular - regular) * a.exp() if a * 6 <= length else DECLINED
    ctx.prec = wanted
    return value
