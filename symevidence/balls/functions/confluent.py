"""0F1(b; z) and 1F1(a; b; z) for positive parameters and z >= 0, of any size.

Each function here takes (b, z) or (a, b, z). Call F the sum of c(k) z^k/k!. If the c(k) are log-concave or
log-convex, so is F. They are log-concave for 0F1 and for a >= b, and log-convex for a <= b.
"""

import math

from flint import acb, arb, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.functions.precision import (
    DECLINED,
    FALLING,
    GUARD_BITS,
    RISING,
    exact_ends,
    is_accurate,
    is_narrow,
    over_corners,
)
from symevidence.balls.numbers import ONE, Number, Real, around_zero


def _peak(upper: list[arb], b: arb, z: arb) -> float:
    """About the index of the greatest term: where (b + k)(k + 1) overtakes (a + k) z, or z."""
    linear, constant = (b + 1 - z, b - upper[0] * z) if upper else (b + 1, b - z)
    root = ((linear * linear - 4 * constant).sqrt() - linear) / 2
    return min(float(root), 1e18) if root > 0 else 0.0


def _at_rationals(*arguments: fmpq) -> arb:
    """Arb bounds the tail of the series, but has to be told its length. Far out, it has an asymptotic one."""
    wanted = ctx.prec
    if not arguments[-1]:
        return arb(1)
    with ctx.workprec(wanted + GUARD_BITS + int(sum(arguments, fmpq()).floor()).bit_length()):
        *upper, b, z = map(arb, arguments)
        if (z if upper else z.sqrt()) > (sum(upper) + b) ** 2 + 4 * wanted:
            budget.check(50)
            value = z.hypgeom_1f1(upper[0], b) if upper else z.hypgeom_0f1(b)
            if is_accurate(value, wanted):
                return value
        peak = _peak(upper, b, z)
        length = int(peak + 1.3 * math.sqrt(peak * wanted)) + wanted // 4
        while True:
            budget.check(100 + 1.5 * length)
            value = acb(z).hypgeom([*upper], [b], n=length).real
            if is_accurate(value, wanted):
                return value
            length += length // 2 + 1


def confluent(*arguments: Real) -> arb:
    """It rises with a and z, and falls with b. Its logarithm's slope is at most max(1, a/b), or 1/b."""
    *parameters, z = arguments
    if not all(parameter > 0 for parameter in parameters) or z < 0:
        return DECLINED
    blur = arb(1)
    if isinstance(z, arb) and is_narrow(z):
        steepest = arb(parameters[0] / parameters[1]).max(blur) if len(parameters) == 2 else 1 / parameters[0]
        z, blur = z.mid(), around_zero(z.rad() * steepest).exp()
    trends = [RISING, FALLING, RISING][-len(arguments) :]
    return (
        over_corners(lambda *at: _at_rationals(*at[:-1], max(at[-1], fmpq(0))), [*parameters, z], trends)
        * blur
    )


def _is_log_concave(parameters: list[Real]) -> bool:
    return len(parameters) == 1 or parameters[0] >= parameters[1]


def raised(parameters: list[Real]) -> list[Real]:
    """The derivative is `slope_at_zero` times the function with these parameters."""
    return [parameter + 1 for parameter in parameters]


def slope_at_zero(parameters: list[Number]) -> Real:
    return (parameters[0] if len(parameters) == 2 else ONE) / parameters[-1]


def _slope_at(parameters: list[Real], z: fmpq) -> arb:
    return slope_at_zero(parameters) * confluent(*raised(parameters), z) / confluent(*parameters, z)


def _ends(z: Real) -> list[fmpq]:
    """No ends if z is not finite, and one if it is exact."""
    return sorted({max(end, fmpq(0)) for end in exact_ends(z) or ()})


def confluent_slope(*arguments: Real) -> arb:
    """F'/F, which is monotone in z."""
    *parameters, z = arguments
    slopes = [_slope_at(parameters, end) for end in _ends(z)]
    return slopes[0].union(slopes[-1]) if slopes else DECLINED


def confluent_curvature(*arguments: Real) -> arb:
    """The derivative c of the slope s. It is s times the excess over s of the slope with raised parameters.

    On a wide ball that form cancels. By F's differential equation, z c' = -D (c + s (s - e)/D), where D = 1 +
    b + z (2s - e), and e is 0 for 0F1 and 1 for 1F1. If F is log-concave then s falls towards e. So D is
    positive, and c moves towards the values of -s (s - e)/D, by a share of at most the integral of D/z.
    """
    *parameters, z = arguments
    ends = _ends(z)
    if len(ends) < 2 or not _is_log_concave(parameters):
        slope = confluent_slope(*arguments)
        return slope * (confluent_slope(*raised(parameters), z) - slope)
    e, first, last = len(parameters) - 1, _slope_at(parameters, ends[0]), _slope_at(parameters, ends[-1])
    (lo, hi), b = ends, parameters[-1]
    start = first * (_slope_at(raised(parameters), lo) - first)
    least, greatest = 1 + b + lo * (2 * last - e), 1 + b + hi * (2 * first - e)
    share = (greatest * (hi - lo) / lo).min(arb(1)) if lo else 1
    moves = [
        share * (-slope * (slope - e) / pull - start) for slope, pull in ((first, least), (last, greatest))
    ]
    return start + moves[0].union(moves[1]).union(arb(0))


def confluent_tangent(*arguments: Real) -> tuple[arb, arb, arb]:
    """Near z: the height of F, the slope of its logarithm, and z as a ball."""
    *parameters, z = arguments
    place = arb(z).mid()
    slope = confluent_slope(*parameters, place)
    return confluent(*parameters, place) * (slope * (z - place)).exp(), slope, arb(z)


def confluent_bound(*arguments: Number, tangent: tuple[arb, arb, arb]) -> arb:
    """An upper bound of |F(z)| exp(-slope Re(z - z0)) on a complex box, for the tangent at z0.

    |F(z)| <= F(|z|), and |z| - Re z is greatest at the left corners. Where log F is concave it lies below its
    tangent, and where it is convex its excess over the tangent is greatest at an end.
    """
    *parameters, z = arguments
    (height, slope, place), box = tangent, acb(z)
    left = box.real.lower()
    if not _is_log_concave(parameters):
        for size in (box.abs_lower(), box.abs_upper()):
            height = height.max(confluent(*parameters, size) * (slope * (place - size)).exp())
    return (height * (slope * (abs(acb(left, box.imag.abs_upper())) - left)).exp()).upper()
