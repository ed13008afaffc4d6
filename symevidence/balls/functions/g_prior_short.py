"""Short series for the t test's integral, that of `g_prior_series` with p = 1/2, and for its odd part.

One is in powers of a, and the others suit a large a. Their steps run on a ball or an array of balls.
"""

import math
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from flint import arb, arb_poly, ctx, fmpq

from symevidence.balls.functions.hypergeometric import gauss_series
from symevidence.balls.functions.precision import DECLINED
from symevidence.balls.numbers import HALF, ONE, UNIT, Number, Real

if TYPE_CHECKING:
    from symevidence.balls.arrays.arithmetic import BallArray, FloatArray

Ball = TypeVar("Ball", arb, "BallArray")
Floats = TypeVar("Floats", float, "FloatArray")

_SMALL_RATE, _LARGE_RATE = 3, 12  # the a below which the series in a may serve, at many bits and at few
_MOST_ODD_STEPS = 50
_MANY_BITS = 128  # from here on `t_series`, in integers, is quicker than a long series in a
_ZERO, _HALF, _ONE, _TWO, _EITHER_SIGN = arb(0), arb(0.5), arb(1), arb(2), arb(0, 1)
_MINUS_TWO = arb(-2)


def alternating_ratios(a: Floats, m: Floats, odds: Floats, bits: Floats | int) -> tuple[Floats, Floats]:
    """About the factors by which a term falls, and a step shrinks the error, in `alternating_steps`."""
    k = bits * (0.05 + 0.011 * bits / (a + 0.01) + 0.3 * odds)  # a typical step on the way to `bits`, fitted
    quotient = k + 0.5 * a + (a * (k + 0.25 * a)) ** 0.5
    term, fraction = odds * (m + k) / quotient, k * k / (quotient * quotient)
    return 1.2 * term, (term * term + fraction * fraction) ** 0.5


@lru_cache(maxsize=32)
def _numerators_to(most: int) -> list[arb]:
    return [arb(k * (0.5 - k)) for k in range(most + 1)]


def _quotient_at(a: arb, first: int, last: int) -> arb:
    """q(last + 1) in `alternating_steps`, from a crude ball for q(first + 1)."""
    diagonal = a + (2 * first + 0.5)
    quotient = diagonal - (first + 0.5) * UNIT
    for numerator in _numerators_to(first | 63)[first:last:-1]:
        diagonal += _MINUS_TWO
        quotient = diagonal + numerator / quotient
    return quotient


def alternating_steps(a: Ball, m: Ball, odds: Ball, total: Ball, quotient: Ball, first: int) -> Ball:
    """The integral over (1 + y)^m, for the odds y = x/(1 - x).

    With Tricomi's U(k) = U(k, 3/2, a), that is the sum of (m)_k (-y)^k U(k + 1), which expands it in 1 - w.
    `total` is the sum from the term `first` on, over that term: between 0 and 1, as for the binomial series.
    The quotients q(k) = U(k - 1) / U(k) obey q(k) = 2k + a - 3/2 - k (k - 1/2) / q(k + 1), with
    q(k + 1) >= k and U(0) = 1. Run backwards, this contracts. `quotient` is q(first + 1).
    """
    diagonal, weight = a + (2 * first + 0.5), (-first - m) * odds  # arrays add faster than they subtract
    for numerator in _numerators_to(first | 63)[first:0:-1]:
        weight += odds
        total = weight * total / quotient + _ONE
        diagonal += _MINUS_TWO
        quotient = diagonal + numerator / quotient
    return total / quotient


def odd_sum(a: Ball, m: Ball, odds: Ball, gauss: Ball, steps: int) -> Ball:
    """The integral of exp(-av) w H(xw), where H is 2F1(m + 1/2, 1; 3/2) and `gauss` is H(x).

    It is expanded as in `alternating_steps`, into the sum of (-1)^k d(k) U(k + 1, 1, a). Here d(k) is x^k
    times the k-th derivative of H, which is positive and rises; so each remainder lies between 0 and the
    next term. The d(k) come from x (1 - x) H' + (1/2 - (m + 1/2) x) H = 1/2. The quotients of these U obey
    q(k) = 2k + a - 1 - k^2 / q(k + 1), with q(k + 1) >= k.
    """
    weight, half = m * odds, odds * _HALF
    terms, carried = [gauss], half + _HALF
    for k in range(steps):
        following = terms[k] * (weight - (k + 0.5)) + carried
        carried = terms[k] * (weight + half) * (k + 1)
        weight += odds
        terms.append(following)
    diagonal = a + (2 * steps + 1)
    total, quotient = terms[steps] * UNIT, diagonal - (steps + 1) * UNIT
    for k in range(steps, 0, -1):
        total = terms[k - 1] - total / quotient
        diagonal -= _TWO
        quotient = diagonal - k * k / quotient
    return total / quotient


@lru_cache(maxsize=1024)
def entire_length(quarters: int, bits: int) -> int:
    """The terms that `entire_coefficients` needs for a up to this many quarters."""
    a, length = quarters / 4, 1
    while length * math.log(a) - math.lgamma(length + 2) + a > -bits * math.log(2) or length <= 6 * a:
        length += 1
    return length


@lru_cache(maxsize=64)
def _entire_constants(length: int, precision: int) -> list[tuple[arb, ...]]:
    """From j = 1 on: j - 1/2, 1/(j (j + 1/2)), s(j), j - 1 and 1/(j (j - 1/2))."""
    rows: list[tuple[arb, ...]] = []
    source = _ONE
    for j in range(1, length + 1):
        source /= j
        rows.append(
            (arb(j - 0.5), _ONE / (j * (j + 0.5)), source / (j + 0.5), arb(j - 1), _ONE / (j * (j - 0.5)))
        )
    return rows


def entire_factors(m: Ball, length: int) -> list[tuple[Ball, arb]]:
    """The r(j) and s(j) from j = 1 on, for which n(j) = r(j) x n(j - 1) + s(j) in `entire_coefficients`."""
    rows = _entire_constants(length | 63, ctx.prec)[:length]
    return [((m + shift) * scale, source) for shift, scale, source, _, _ in rows]


def entire_coefficients(factors: list[tuple[Ball, arb]], x: Ball, start: Ball) -> list[Ball]:
    """The n(j) for which the integral is e^a (sqrt(pi/a) 1F1(m; 1/2; -ax) - C sum n(j) (-a)^j).

    Here C = (1 - x)^(1 - m). Put the power series of each E(k + 1/2) into `t_series`: then -C j! n(j) is
    M(j), the finite part of the integral of w^(-j - 3/2) (1 - xw)^-m over (0, 1). By parts,
    (j + 1/2) M(j) = x (j + m - 1/2) M(j - 1) - C. `start` is x (m - 1/2) M(-1) / C.

    The last coefficient covers the rest of the sum if there are at least 6a factors, and m of them. For then
    each later a^j (|n(j)| + s(j)) is at most a (2 + m/j)/j <= 1/2 of the one before.
    """
    coefficient = (_ONE - start) * _TWO
    coefficients = [coefficient]
    for ratio, source in factors:
        coefficient = coefficient * x * ratio + source
        coefficients.append(coefficient)
    coefficients[-1] = coefficient + coefficient * _EITHER_SIGN + source * _EITHER_SIGN
    return coefficients


def next_start(start: Ball, twice_m: "int | Ball", x: Ball, rest: Ball) -> Ball:
    """The `start` for m + 1, from that for m, by parts. It is 0 at m = 1/2, and sqrt(x) atanh(sqrt(x)) at 1.

    `rest` is 1 - x.
    """
    return (x + rest * start) * (twice_m + 1) / twice_m


def kummer_coefficients(m: Ball, length: int) -> list[Ball]:
    """Those of 1F1(m; 1/2; z). The last covers the rest if `length` is at least m and 6|z|.

    For then each later term is at most 1/3 of the one before.
    """
    coefficients: list[Number] = [_ONE]
    for _, _, _, shift, scale in _entire_constants(length | 63, ctx.prec)[:length]:
        coefficients.append(coefficients[-1] * (m + shift) * scale)
    coefficients[-1] *= _HALF + UNIT
    return coefficients


@lru_cache(maxsize=512)
def _entire_tables(twice_m: int, length: int, precision: int) -> tuple[list[tuple[arb, arb]], arb_poly]:
    return entire_factors(_HALF * twice_m, length), arb_poly(kummer_coefficients(_HALF * twice_m, length))


def entire_series(a: arb, twice_m: int, x: Real, length: int) -> arb:
    """`length` is at least m."""
    factors, kummer = _entire_tables(twice_m, length | 7, ctx.prec)
    rest, x, turn = arb(ONE - x), arb(x), -a
    log_root = _HALF * rest.log()
    start = _ZERO if twice_m % 2 else (root := x.sqrt()) * ((_ONE + root).log() - log_root)
    for earlier in range(2 - twice_m % 2, twice_m, 2):
        start = next_start(start, earlier, x, rest)
    regular = arb_poly(entire_coefficients(factors[:length], x, start))(turn) * (a / arb.pi()).sqrt()
    value = kummer(turn * x) * a.exp() - regular * (a + log_root * (2 - twice_m)).exp()
    return value if a * 6 <= length else DECLINED


def short_odd_series(a: fmpq, m: fmpq, x: fmpq) -> arb:
    """`odd_sum` for a, m > 0 and 0 <= x < 1; or nan if it is long."""
    wanted, odds = ctx.prec, x / (ONE - x)
    _, ratio = alternating_ratios(float(arb(a)), float(arb(m)), float(arb(odds)), wanted)
    if not 0 < ratio < 2 ** (-wanted / _MOST_ODD_STEPS):
        return DECLINED
    with ctx.workprec(wanted + 8):
        gauss = gauss_series(m + HALF, 1, 3 * HALF, x, 10 * wanted)
        return odd_sum(arb(a), arb(m), arb(odds), gauss, int(wanted / -math.log2(ratio)) + 3)


def short_series(a: Real, m: Real, x: Real) -> arb:
    """The integral times sqrt(a/pi), by the shorter series. It is nan if both are long, or x is negative."""
    wanted, value = ctx.prec, DECLINED
    ctx.prec = wanted + 16
    scale, exponent, share = arb(a), arb(m), arb(x)
    if exponent > _ZERO and scale > _ZERO and _ZERO <= share < _ONE:
        rate, power, steps, terms = float(scale), float(exponent), math.inf, math.inf
        largest = _LARGE_RATE if wanted < _MANY_BITS else _SMALL_RATE
        has_entire = rate < largest and power < 30 and power % 0.5 == 0 and exponent == power
        if rate > _SMALL_RATE or not has_entire:
            odds = share / (_ONE - share)
            fall, ratio = alternating_ratios(rate, power, float(odds), wanted)
            steps = wanted / -math.log2(ratio) if 0 < ratio < 1 else steps
        if has_entire:
            terms = max(entire_length(int(4 * rate) + 1, wanted), int(power) + 1)
        if 0.65 * (terms + power) + 10 < steps:  # fitted to their times
            cancelled = 2.9 * (rate + (rate * power * float(share)) ** 0.5)
            ctx.prec = (wanted + 4 + int(cancelled)) // 64 * 64 + 64  # whole words
            value = entire_series(arb(a), int(2 * power), x, int(terms))
        elif steps < 70 + wanted // 4:
            count = int(wanted / -math.log2(fall) if 0 < fall < ratio else steps) + 1
            quotient = _quotient_at(scale, int(steps) + 1, count)
            value = alternating_steps(scale, exponent, odds, UNIT, quotient, count)
            value *= (exponent * odds.log1p()).exp() * (scale / arb.pi()).sqrt()
    ctx.prec = wanted
    return value
