"""hh(nu, y), the integral of u^nu exp(-(u - y)^2 / 2) over u > 0: the core of the noncentral t density.

Below, k(y) = exp(y^2 / 2) hh(nu, y) is the integral of u^nu exp(uy - u^2 / 2), and n = nu + 1. Under that
weight E[u^2] = y E[u] + n, so k'/k = E[u] is at most (y + sqrt(y^2 + 4n)) / 2.
"""

import math
from functools import lru_cache

from flint import acb, arb, arb_poly, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.elementary import power, whole_power
from symevidence.balls.functions.chi_series import chi_series, log_length
from symevidence.balls.functions.precision import (
    DECLINED,
    GUARD_BITS,
    Real,
    exact_ends,
    is_accurate,
    is_narrow,
    with_guard_bits,
)
from symevidence.balls.numbers import HALF, ONE, UNIT, Number, around_zero

_MAX_POLYNOMIAL_BITS = 1000  # above this Arb's summation beats a stored polynomial
_MAX_LOG_TERMS = 32  # past this, making them costs more than the series of k
_LEAST_LOG_ORDER = 200  # below it, an integral needs the series of k too
_SHORT_REACH = 12  # up to which one value is quickest by the series of k
_ARB_MAX_ORDER = 32
_MAX_PLACE = 1e150  # its square is a float


def _reach(n: float, y: float) -> float:
    """About log(k(|y|) / k(0)): it sets the length of the Maclaurin series."""
    return abs(y) * (math.sqrt(n) + abs(y) / 2)


def _cancelled_bits(n: float, y: float) -> int:
    """log2 of k(|y|) / k(y), from above."""
    return int(1.45 * -y * (2 * math.sqrt(n) - y / 2)) if y < 0 else 0


def _moment(n: Real) -> arb:
    """The integral of u^(n-1) exp(-u^2 / 2)."""
    half = arb(n) / 2
    return half.gamma() * 2 ** (half - 1)


@lru_cache(maxsize=256)
def _stored(top: int, bottom: int, length: int, is_log: bool, precision: int) -> tuple[arb_poly, arb_poly]:
    """For n = top/bottom: the first terms of k/k(0) or of its logarithm, and their derivative."""
    with ctx.workprec(precision):
        series = chi_series(top, bottom, length, is_log)
        return series, series.derivative()


@lru_cache(maxsize=256)
def _at_zero(top: int, bottom: int, precision: int) -> arb:
    with ctx.workprec(precision):
        return _moment(fmpq(top, bottom))


def _maclaurin_length(n: float, y: float, nats: float) -> int:
    """Enough terms of k for this accuracy, after which pairs of terms halve."""
    far, nats = abs(y) + 1e-300, nats - y * math.sqrt(n) * (0.8 if y > 0 else 1.1)
    length = 16 * (2 + int(_reach(n, y) / 10))
    while (
        2.1 * (n + length) * far * far > length * (length - 1)
        or math.lgamma(length - 1) - (length - 2) * math.log(far * math.sqrt(n + length / 2)) < nats
    ):
        length += 16 if length < 64 else 32
    return length


def _by_series(n: Real, y: arb, with_slope: bool = False) -> tuple[arb, arb] | None:
    """hh, and if asked for the derivative of its logarithm; None if neither series is short.

    Coefficients of k two apart have the ratio (n + j) / ((j + 1)(j + 2)), which falls with j from j = 1 on.
    So once pairs of terms halve, the last pair bounds the rest; and length + 3 times it over |y| bounds the
    derivative of the rest. For log k, one term more than `log_length` gives the derivative that accuracy too.
    """
    place, bits = float(y), ctx.prec + 8
    if isinstance(n, arb) or ctx.prec > _MAX_POLYNOMIAL_BITS or not abs(place) < _MAX_PLACE:
        return None
    size, top, bottom = float(n), int(n.numerator), int(n.denominator)
    reach, length = _reach(size, place), log_length(size, abs(place), 0.7 * bits)
    suits_log = size > _LEAST_LOG_ORDER and (with_slope or reach > _SHORT_REACH)
    if is_log := suits_log and 0 < length < _MAX_LOG_TERMS:
        length, precision = (
            24 if length < 24 else _MAX_LOG_TERMS,
            ctx.prec + GUARD_BITS + int(reach).bit_length(),
        )
    elif reach <= (3 if place > 0 else 1.5) * ctx.prec:
        length = _maclaurin_length(size, place, 0.7 * bits)
        precision = ctx.prec + GUARD_BITS + _cancelled_bits(size, place)
    else:
        return None
    stored = max(-(-(precision + top.bit_length()) // 64) * 64, 192)  # so that few are made
    series, derivative = _stored(top, bottom, length, is_log, stored)
    budget.check(length)
    with ctx.workprec(precision):
        if is_log:
            error = arb(0, (1, -bits))
            value, mean = (series(y) + error - y * y / 2).exp(), derivative(y) + error
        else:
            radius = abs(y)
            rest = (series[length - 2] + series[length - 1] * radius) * radius ** (length - 3)
            value = series(y) + around_zero(rest * radius)
            mean = (derivative(y) + around_zero(rest * (length + 3))) / value if with_slope else DECLINED
            value *= (y * y / -2).exp()
        return value * _at_zero(top, bottom, stored), mean - y


def _by_kummer(n: Real, y: arb, asymptotic: bool) -> arb:
    """k(y) by Arb's confluent hypergeometric functions."""
    half, z = arb(n) / 2, y * y / 2
    if asymptotic and y < 0:
        return arb(n).gamma() * z.hypgeom_u(half, HALF) / 2**half
    return _moment(n) * z.hypgeom_1f1(half, HALF) + _moment(n + 1) * y * z.hypgeom_1f1(half + HALF, 3 * HALF)


def _mean_bound(n: arb, y: arb) -> arb:
    root = (y * y + 4 * n).sqrt()
    return (y + root) / 2 if y > 0 else 2 * n / (root - y)


def _by_trapezoids(n: arb, y: arb, accuracy: int) -> arb:
    """k(y) by the trapezoid rule in s = log u.

    On the line Im s = angle the modulus integrates to cos(2 angle)^(-n/2) k(y stretch), where stretch is
    cos(angle) / sqrt(cos(2 angle)). With that `excess` over k(y), the rule's relative error is at most
    2 excess / (exp(2 pi angle / step) - 1). The integrand's logarithmic slope n + uy - u^2 is concave in u,
    which gives geometric bounds on both tails.
    """
    peak = _mean_bound(n, y).mid()
    nats = 0.7 * (accuracy + 4)
    angle = (nats / (n + (y * peak / 2 if y > 0 else 0))).sqrt().min(arb(0.625)).mid()
    squeeze = (2 * angle).cos()
    log_excess = -n * squeeze.log() / 2
    if y > 0:
        stretched = y * angle.cos() / squeeze.sqrt()
        log_excess += (stretched - y) * _mean_bound(n, stretched)
    step = (2 * arb.pi() * angle / (nats + log_excess)).mid()
    error = 2 * log_excess.exp() / (2 * arb.pi() * angle / step).expm1()

    # With v = u / sqrt(2), the logarithm of the integrand is n log u + v (sqrt(2) y - v).
    pull = y * arb(2).sqrt()
    centre = peak / arb(2).sqrt()
    height = centre * (pull - centre)
    total, tolerance = arb(1), arb(2) ** -(accuracy + 4)
    for move in (step, -step):
        v, power, growth, rise = centre, -height, move.exp(), n * move
        term = arb(1)
        while term > tolerance:
            budget.check(16)
            for _ in range(4):
                v *= growth
                power += rise
                term = (power + v * (pull - v)).exp()
                total += term
        slope = n + v * (pull - 2 * v)
        decay = -slope if move > 0 else slope.min(n)
        if not decay > 0:
            return DECLINED
        total += arb(0, term / (decay * step))
    return total * step * (n * peak.log() + height).exp() / arb(1, error)


def far_out(nu: Real, y: Number) -> Number:
    """hh for nu >= 0 and a ball or tail y, with an error that falls as |y| grows.

    On the left, Jensen's inequality bounds the mean of exp(-u^2/2). On the right u^nu is at most
    y^nu exp(nu (u - y)/y); half the normal mass has u > y, and all but 1/y of it has u > y - sqrt(y).
    """
    square = y * y
    if y < 0:
        exponent = (square + UNIT * (nu + 1) * (nu + 2) / square) / -2
        return arb(nu + 1).gamma() * power(-y, -nu - ONE) * exponent.exp()
    share = (UNIT * nu * nu / 2 / square).exp() / (1 + UNIT * 2 * (nu + 2) / y.sqrt())
    return share * power(y, nu * ONE) * (2 * arb.pi()).sqrt()


def _at_point(nu: Real, y: arb) -> arb:
    """hh at an exact y, for nu > -1."""
    wanted, n = ctx.prec, nu + 1
    size, place = float(n), float(y)
    if not abs(place) < _MAX_PLACE:
        return far_out(nu, y) if nu >= 0 else DECLINED
    if not size < _MAX_PLACE**2:  # the guard bits grow with its logarithm
        return DECLINED
    budget.check(100)
    if found := _by_series(n, y):
        return found[0]
    reach = _reach(size, place)
    guard = GUARD_BITS + int((abs(y * y) + n + 1).log_base(2).mid().floor().fmpz())
    if reach <= wanted or size <= _ARB_MAX_ORDER + wanted // 8:
        asymptotic = place * place > 2 * (wanted + guard) + 8 * size
        extra = 0 if asymptotic else _cancelled_bits(size, place)
        value = with_guard_bits(lambda: _by_kummer(n, y, asymptotic) * (y * y / -2).exp(), guard + extra, 1)
        if is_accurate(value, wanted) or (type(n) is arb and is_accurate(value, wanted // 2)):
            return value
    with ctx.workprec(wanted + guard):
        return _by_trapezoids(arb(n), y, wanted) * (y * y / -2).exp()


def _ball(y: Real) -> arb:
    if isinstance(y, arb):
        return y
    with ctx.workprec(2 * ctx.prec + 64):
        return arb(y)


def hh(nu: Real, y: Real) -> arb:
    """hh(nu, y) for nu > -1. Its logarithm is convex in nu. k rises with y, and so does hh if nu >= 0."""
    y = _ball(y)
    if not (y.is_finite() and nu > -1):
        return DECLINED
    if isinstance(nu, arb) and not is_narrow(nu):
        # A convex function lies above the extension of each chord, and below the chord itself.
        if (ends := exact_ends(nu)) is None:
            return DECLINED
        first, middle, last = (hh(order, y) for order in (ends[0], (ends[0] + ends[1]) / 2, ends[1]))
        return first.union(last).union(middle * middle / first.max(last))
    if y.is_exact():
        return _at_point(nu, y)
    if not nu >= 0:
        low, high = (_at_point(nu, end) * (end * end / 2).exp() for end in (y.lower(), y.upper()))
        return low.union(high) * (whole_power(y, 2) / -2).exp()
    if is_narrow(y):
        slope = arb(nu + 1).sqrt() - y if y < 0 else _mean_bound(arb(nu + 1), -y)
        return _at_point(nu, y.mid()) * arb(0, y.rad() * slope).exp()
    return _at_point(nu, y.lower()).union(_at_point(nu, y.upper()))


def _derivative(nu: Real, y: arb) -> arb:
    if nu > 0:
        return nu * _at_point(nu - 1, y)
    with ctx.workprec(2 * y.bits() + ctx.prec):
        exponent = y * y / -2
    return exponent.exp() if nu == 0 else DECLINED


def hh_with_slope(nu: Real, y: arb) -> tuple[arb, arb]:
    """hh and the derivative of its logarithm, at an exact y."""
    if not (y.is_finite() and nu >= 0):
        return DECLINED, DECLINED
    if nu > 0 and (found := _by_series(nu + 1, y, with_slope=True)):
        return found
    value = _at_point(nu, y)
    return value, _derivative(nu, y) / value


def hh_slope(nu: Real, y: Real) -> arb:
    """The derivative of log hh(nu, y) in y. It is positive and falls, at a rate below 1."""
    y = _ball(y)
    slopes = [hh_with_slope(nu, point)[1] for point in ((y,) if y.is_exact() else (y.lower(), y.upper()))]
    return slopes[0].union(slopes[-1])


def hh_lift(nu: Real, y: acb) -> arb:
    """An upper bound of |hh(nu, x + ib)| / hh(nu, x) on the complex box y.

    It is at most exp(b^2 / 2); and for |b| < x, turning the path of integration to the ray through y bounds
    it by ((x^2 + b^2) / (x^2 - b^2))^(n/2).
    """
    height, left = y.imag.abs_upper(), y.real.lower()
    lift = height * height / 2
    if left > height:
        lift = lift.min((nu + 1) * ((height / left) ** 2).atanh())
    return lift.exp().upper() if y.is_finite() else DECLINED
