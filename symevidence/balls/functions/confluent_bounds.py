"""0F1(b; z) and 1F1(a; b; z) with arguments of any sign, on complex boxes, and at infinity."""

from flint import acb, arb

from symevidence.balls.exact import inexact
from symevidence.balls.functions.confluent import (
    confluent,
    confluent_curvature,
    confluent_slope,
    raised,
    slope_at_zero,
)
from symevidence.balls.functions.method import Routine, are_real, disk, method, roughly
from symevidence.balls.functions.precision import DECLINED, exact_ends, with_guard_bits
from symevidence.balls.numbers import NAN, ONE, ZERO, Number, around_zero, ball, box, hull, is_zero
from symevidence.balls.tails import Tail

_ARB_MAX_SIZE = 500  # beyond this Arb's own functions may stall or give up


def _of_arb(*arguments: Number) -> Number:
    *upper, b, z = arguments
    if not all(abs(x) < _ARB_MAX_SIZE for x in arguments):
        return DECLINED
    z = z if type(z) is acb else ball(z)
    return z.hypgeom_1f1(upper[0], b) if upper else z.hypgeom_0f1(b)


def _real(*arguments: Number) -> arb:
    *upper, b, z = arguments
    if (ends := exact_ends(z)) is None:
        return DECLINED
    if all(a > 0 for a in (*upper, b)) and ends[1] >= 0:
        right = confluent(*arguments)  # which stops at zero
        # By the series, |F(z) - 1| <= F(|z|) - 1.
        return right if ends[0] >= 0 else right.union(1 + around_zero(confluent(*upper, b, -ends[0]) - 1))
    if upper and z < 0 < b and b - upper[0] > 0:  # Kummer's transformation
        return with_guard_bits(lambda: ball(z).exp() * confluent(b - upper[0], b, -z), tries=1)
    return with_guard_bits(lambda: _of_arb(*arguments), tries=3)


def _on_box(*arguments: Number) -> Number:
    """By the mean value theorem: with positive parameters, |F'(z)| <= F'(|z|)."""
    *parameters, z = arguments
    if not (are_real(*parameters) and parameters[-1] > 0):
        return NAN
    centre = z.real.mid()
    if not (parameters[0] > 0 and centre >= 0):
        return _of_arb(*arguments)
    steepest = slope_at_zero(parameters) * roughly(confluent, *raised(parameters), z.abs_upper())
    return roughly(confluent, *parameters, centre) + disk(steepest * (z - centre).abs_upper())


def _on_tail(*arguments: Number) -> Tail | None:
    """By its Taylor series, where z is bounded. That lets an integral leave off early at a branch point."""
    *parameters, z = arguments
    if not (are_real(*parameters) and all(x > 0 for x in parameters) and z.range().is_finite()):
        return None

    def taylor(x: Number, length: int) -> list[Number]:
        factor: Number = ONE
        coefficients, shifted = [], parameters
        for k in range(1, length + 1):
            coefficients.append(factor if is_zero(x) else factor * _real(*shifted, inexact(x)))
            shifted, factor = raised(shifted), factor * slope_at_zero(shifted) / k
        return coefficients

    return z.through(taylor)


def _quotient(*arguments: Number) -> arb:
    *parameters, z = arguments
    return slope_at_zero(parameters) * _real(*raised(parameters), z) / _real(*arguments)


def _from_quotients(*arguments: Number) -> arb:
    *parameters, z = arguments
    first = _quotient(*arguments)
    return first * (_quotient(*raised(parameters), z) - first)


def _on_both_sides(on_the_right: Routine, anywhere: Routine) -> Routine:
    """A function from a tight routine for positive parameters, which takes z for 0 where it is below."""

    def routine(*arguments: Number) -> arb:
        *parameters, z = arguments
        if z < 0 or not all(parameter > 0 for parameter in parameters):
            return anywhere(*arguments)
        value = on_the_right(*arguments)
        return value if z >= 0 else value.union(anywhere(*parameters, hull(z.lower(), ZERO)))

    return routine


def _slope_on_box(*arguments: Number) -> acb:
    *parameters, z = arguments
    return box(slope_at_zero(parameters) * _on_box(*raised(parameters), z) / _on_box(*arguments))


def _slope_on_tail(*arguments: Number) -> Number | None:
    """As z grows, the slope moves steadily to 0 for 0F1, and to 1 for 1F1."""
    *parameters, z = arguments
    if type(z) is not Tail or not are_real(*parameters) or z.range().is_finite():
        return None
    least = z.bounds()[0]
    if not all(x > 0 for x in (*parameters, least)):
        return NAN
    if len(parameters) == 2:
        return confluent_slope(*parameters, least).union(arb(1))
    # With s(b) the slope, 1/s(b) = b + z s(b + 1) and s(b + 1) <= s(b). So 1/s(b) <= b + sqrt(z), and that
    # bound on 1/s(b + 1) gives 1/s(b) >= sqrt(z) - 1.
    return 1 / (z.sqrt() + hull(-1, parameters[0]))


def _curvature_on_box(*arguments: Number) -> acb:
    *parameters, z = arguments
    first = _slope_on_box(*arguments)
    return first * (_slope_on_box(*raised(parameters), z) - first)


value = method(_real, _on_box, _on_tail)
slope = method(_on_both_sides(confluent_slope, _quotient), _slope_on_box, _slope_on_tail)
curvature = method(_on_both_sides(confluent_curvature, _from_quotients), _curvature_on_box)
