"""Gauss's hypergeometric function 2F1(a, b; c; z) for real z < 1."""

from flint import acb, arb, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.functions.masses import beta_mass
from symevidence.balls.functions.method import are_real, disk, method
from symevidence.balls.functions.power_integral import power_integral
from symevidence.balls.functions.precision import (
    DECLINED,
    FALLING,
    GUARD_BITS,
    RISING,
    Rational,
    Real,
    is_accurate,
    is_narrow,
    log_beta,
    over_corners,
    size_bits,
    with_guard_bits,
)
from symevidence.balls.functions.series import Quadratic, series_sum
from symevidence.balls.numbers import HALF, ONE, ZERO, Number, ball
from symevidence.errors import UndefinedError

_ARB_MAX_PARAMETER = 64  # beyond this Arb's own function may stall or give up
_RANGE_TERMS = 300
_LONGEST_SERIES = 100_000  # terms, where nothing else applies


def gauss_ratios(
    a: Rational, b: Rational, c: Rational, z: fmpq, start: Rational = 1
) -> tuple[Quadratic, Quadratic]:
    """The top and the bottom of (a + k) (b + k) z / ((c + k) (start + k))."""
    a1, a2, b1, b2 = int(a.numerator), int(a.denominator), int(b.numerator), int(b.denominator)
    c1, c2, d1, d2 = int(c.numerator), int(c.denominator), int(start.numerator), int(start.denominator)
    up, down = int(z.p) * c2 * d2, int(z.q) * a2 * b2
    return (
        (up * a1 * b1, up * (a1 * b2 + a2 * b1 + a2 * b2), 2 * up * a2 * b2),
        (down * c1 * d1, down * (c1 * d2 + c2 * d1 + c2 * d2), 2 * down * c2 * d2),
    )


def gauss_series(a: Rational, b: Rational, c: Rational, z: fmpq, max_terms: int, start: Rational = 1) -> arb:
    """The sum of (a)_k (b)_k z^k / ((c)_k (start)_k) for positive parameters and 0 <= z < 1, or nan."""
    top, bottom = gauss_ratios(a, b, c, z, start)
    tail_bits = bottom[2].bit_length() - (bottom[2] - top[2]).bit_length()  # its bound has a factor 1/(1 - z)
    return series_sum(top, bottom, ctx.prec + tail_bits, max_terms)


def _power(base: fmpq, exponent: Rational) -> arb:
    wanted = ctx.prec
    ctx.prec += 8 + size_bits(exponent)
    power = arb(base) ** exponent
    ctx.prec = wanted
    return power


def _suits_arb(*parameters: Real) -> bool:
    return all(-_ARB_MAX_PARAMETER < x < _ARB_MAX_PARAMETER for x in parameters)


def _by_series_on_ranges(a: Real, b: Real, c: Real, z: Real) -> arb:
    """On wide balls Arb's function would turn to a quadrature, so its series is called directly."""
    if z < 0:  # Pfaff's transformation
        return arb(1 - z) ** -a * acb(1 - 1 / (1 - z)).hypgeom([a, c - b], [c], n=_RANGE_TERMS).real
    return acb(z).hypgeom([a, b], [c], n=_RANGE_TERMS).real


def _arb_function(a: Real, b: Real, c: Real, z: Real) -> arb:
    if not (_suits_arb(a, b, c) and z < 1):
        return DECLINED
    # Arb must be told which differences are whole numbers when rounding hides it.
    differences = {"ab": a - b, "ac": a - c, "bc": b - c, "abc": a + b - c}
    whole = {name: not isinstance(x, arb) and x.denominator == 1 for name, x in differences.items()}
    budget.check(2000)
    if any(isinstance(x, arb) and x.rel_accuracy_bits() < 20 for x in (a, b, c, z)):
        return _by_series_on_ranges(a, b, c, z)
    return with_guard_bits(lambda: arb(z).hypgeom_2f1(a, b, c, **whole), tries=3)


def _by_incomplete_beta(a: Rational, c: Rational, z: fmpq) -> arb:
    """2F1(a, 1; c; z) for a + 1 > c > 1."""
    first, second = c - 1, a - c + 1
    mass = beta_mass(first, second, 0, z)
    with ctx.workprec(ctx.prec + GUARD_BITS + size_bits(a)):
        return (
            mass * first * (log_beta(first, second) - first * arb(z).log() - second * arb(1 - z).log()).exp()
        )


def _by_euler_integral(a: Rational, b: Rational, c: Rational, z: fmpq) -> arb:
    with ctx.workprec(ctx.prec + GUARD_BITS + size_bits(abs(fmpq(a)) + c)):
        integral = power_integral(0, [(0, b - 1), (1, c - b - 1), (1 / z, -a)], fmpq(0), fmpq(1))
        return integral * (-a * arb(abs(z)).log() - log_beta(b, c - b)).exp()


def _by_signed_series(a: Rational, b: Rational, c: Rational, z: fmpq) -> arb:
    """The last resort, as Euler's integral diverges: the series, with guard bits for what cancels."""
    last = min((int(-x) for x in (a, b) if x <= 0 and x.denominator == 1), default=None)
    if last is None and z < -HALF:  # Pfaff's transformation
        return _power(1 - z, -a) * _by_signed_series(a, c - b, c, z / (z - 1))
    if c <= 0 and c.denominator == 1 and (last is None or last > -c):
        raise UndefinedError(f"Hyp2F1 has a pole at c = {c}")

    def total() -> arb:
        if last is not None:
            term = result = arb(1)
            for k in range(last):
                budget.check(10)
                term *= z * (a + k) * (b + k) / ((c + k) * (k + 1))
                result += term
            return result
        length = int((4 * sum(abs(fmpq(x)) for x in (a, b, c)) + ctx.prec) / (1 - abs(z))) + 1
        budget.check(10 * length)
        return acb(z).hypgeom([a, b], [c], n=length).real

    return with_guard_bits(total, tries=8)


def _at_rationals(a: Rational, b: Rational, c: Rational, z: fmpq) -> arb:
    if ZERO < z < HALF and (p := c - a) > ZERO and (q := c - b) > ZERO and p * q < c and p < b:
        # Euler's transformation gives terms that fall from the first, and Arb sums those fastest.
        return _power(ONE - z, p - b) * arb(z).hypgeom_2f1(p, q, c)
    if not 0 != z < 1:
        return arb(1) if z == 0 else DECLINED
    if a < b:
        a, b = b, a
    wanted = ctx.prec
    if b > 0:
        if z < 0:
            if c > b:  # Pfaff's transformation
                return _power(1 - z, -a) * _at_rationals(a, c - b, c, z / (z - 1))
        elif a < c < a + b:  # Euler's transformation
            return _power(1 - z, c - a - b) * _at_rationals(c - b, c - a, c, z)
        elif b == 1 and a + 1 > c > 1:
            return _by_incomplete_beta(a, c, z)
        elif c > 0:
            value = gauss_series(a, b, c, z, (4 if c < _ARB_MAX_PARAMETER else 50) * wanted)
            if is_accurate(value, wanted):
                return value
    value = _arb_function(a, b, c, z)
    if is_accurate(value, wanted):
        return value
    if c > b > 0:
        return _by_euler_integral(a, b, c, z)
    if c > a > 0:
        return _by_euler_integral(b, a, c, z)
    value = gauss_series(a, b, c, z, _LONGEST_SERIES) if b > 0 and c > 0 and z > 0 else value
    return value if is_accurate(value, wanted) else _by_signed_series(a, b, c, z)


def hyp2f1(a: Real, b: Real, c: Real, z: Real) -> arb:
    """2F1(a, b; c; z) for z < 1, or nan.

    For a, b > 0 and c above one of them, Euler's integral shows that it rises with z. Its series shows, for
    z >= 0, that it rises with a and b, falls with c, and has F'/F <= ab / (c (1 - z)) when a + b <= c.
    """
    if isinstance(a, arb) or isinstance(b, arb) or isinstance(c, arb):
        if a > 0 and b > 0 and c > 0 and z >= 0:
            return over_corners(_at_rationals, [a, b, c, z], [RISING, RISING, FALLING, RISING])
        return _arb_function(a, b, c, z)
    if not isinstance(z, arb):
        return _at_rationals(a, b, c, fmpq(z))
    if not (a > 0 and b > 0 and c > 0 and (c > min(a, b) or z >= 0)):
        return _arb_function(a, b, c, z)
    if a + b <= c and is_narrow(z) and 2**-64 < z < 1:
        return _at_rationals(a, b, c, z.mid().fmpq()) * arb(0, z.rad() * (a * b) / (c * (1 - z))).exp()
    return over_corners(lambda at: _at_rationals(a, b, c, at), [z], [RISING])


def hyp2f1_bound(a: Real, b: Real, c: Real, z: acb) -> arb:
    """An upper bound of |2F1(a, b; c; z)| on a complex box; nan if the box may meet the cut z >= 1.

    By Euler's integral it is a mean of (1 - zt)^-a over 0 < t < 1, and |1 - zt| is at least both
    1 - t Re z and |Im z| / |z|.
    """
    right = z.real.upper()
    if not z.is_finite() or (not right < 1 and z.imag.contains(0)):
        return DECLINED
    if not c > b:
        a, b = b, a
    if not (a > 0 and c > b > 0):
        return z.hypgeom_2f1(a, b, c).abs_upper() if _suits_arb(a, b, c) else DECLINED
    if right <= 0:
        return arb(1)
    if not right < 1:
        return ((z.abs_upper() / z.imag.abs_lower()) ** a).upper()
    if a + b <= c and a * b <= c:
        return ((1 - right) ** (-arb(a * b) / c)).upper()  # from the bound on F'/F
    return hyp2f1(a, b, c, right).upper()


def _on_box(a: Number, b: Number, c: Number, z: Number) -> acb:
    return disk(hyp2f1_bound(a, b, c, z) if are_real(a, b, c) else DECLINED)


def _on_tail(a: Number, b: Number, c: Number, z: Number) -> arb | None:
    """Up to z = 1, where Gauss's theorem gives the limit of a function that rises."""
    if not (are_real(a, b, c) and a > 0 and b > 0 and c > a + b and z < 1) or z.range() < 1:
        return None
    top = ball(c).lgamma() + ball(c - a - b).lgamma() - ball(c - a).lgamma() - ball(c - b).lgamma()
    return hyp2f1(a, b, c, z.range().lower()).union(top.exp())


gauss = method(hyp2f1, _on_box, _on_tail)
