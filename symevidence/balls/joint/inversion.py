"""The two tails of a random variable at 0, from its moment generating function M.

    P(Y > 0) = 1/(2πi) ∫ M(z) dz/z   up the line Re z = c > 0,

and with c < 0 the same integral is -P(Y <= 0). The line is moved to the saddle point, so nothing cancels
however small the tail is, and then bent towards the side on which M decays.
"""

from flint import acb, arb, ctx

from symevidence.balls import budget
from symevidence.balls.joint.transform import Transform
from symevidence.errors import UnprovedError

_GUARD_BITS = 32
_LEAST_BITS = 8  # with fewer, only more precision can help
# Sideways over upwards. Below 1, so that M also decays where it is still Gaussian.
_TILT = 0.5


def tail(transform: Transform, upper: bool) -> arb:
    """P(Y > 0) if `upper`, else P(Y <= 0), where Y has a density and `transform` is E[exp(zY)]."""
    mean = transform.jet(acb(0))[1].real
    side = 1 if mean.mid() < 0 else -1
    if not transform.growth.contains(0):
        smaller = _tail_from_saddle(transform, side)
    elif all(s * side < 0 for s in transform.singularities):
        # 0 may be the very end of Y's range, where there is no saddle. Chernoff's bound holds the tail.
        far = acb(side * 2 ** (ctx.prec // 2))
        smaller = arb(0).union(transform.log(far).real.exp().upper())
    else:
        return arb(0).union(1)
    return smaller if upper == (side > 0) else 1 - smaller


def _tail_from_saddle(transform: Transform, side: int) -> arb:
    goal = ctx.prec
    saddle = _saddle(transform, side)
    height = transform.log(acb(saddle)).real.exp()
    bend = transform.jet(acb(saddle))[2].real + 1 / saddle**2
    if not (height.is_finite() and bend.is_finite()) or height.rel_accuracy_bits() < _LEAST_BITS:
        return arb(0).union(1)
    distances = (abs(s - saddle).mid() for s in transform.singularities)
    width = min(abs(bend.mid()).rsqrt().mid(), *distances)
    tolerance = (width / abs(saddle)).mid() * arb(2) ** -min(goal, height.rel_accuracy_bits() + 8)
    lost = transform.size(abs(saddle) + goal * width) * (1 + abs(saddle) / width)
    with ctx.workprec(goal + _GUARD_BITS + int(lost.log_base(2).mid().ceil().fmpz())):
        unit = height.mid()
        return side * unit * _along_ray(transform.over(unit), saddle, width, tolerance).imag / arb.pi()


def _saddle(transform: Transform, side: int) -> arb:
    """A point on this side of 0 at which M(c)/|c| is near its least. Any point gives the right integral."""
    edge = min((abs(s).lower() for s in transform.singularities if s * side > 0), default=None)

    def place(u: float) -> arb:
        return (side * (arb(u).exp() if edge is None else edge / (1 + arb(-u).exp()))).mid()

    def outward_slope(u: float) -> arb:
        budget.check()
        c = place(u)
        return side * (transform.jet(acb(c))[1].real - 1 / c).mid()

    low, high = -1.0, 1.0
    while (at_low := outward_slope(low)) > 0 and low > -ctx.prec:
        low, high = 2 * low, low
    while (at_high := outward_slope(high)) < 0 and high < ctx.prec:
        low, high, at_low = high, 2 * high, at_high
    while low < (middle := (low + high) / 2) < high:
        # The logarithm is convex, so this bounds how far it is above its least value.
        if (at_high - at_low) * abs(place(high) - place(low)) < 0.25:
            break
        if (slope := outward_slope(middle)) < 0:
            low, at_low = middle, slope
        else:
            high, at_high = middle, slope
    return place(middle)


def _along_ray(transform: Transform, saddle: arb, width: arb, tolerance: arb) -> acb:
    """The upper half of the contour, in pieces that double in length until the rest is negligible."""
    growth = transform.growth.mid()
    steep = abs(growth.real) < _TILT * growth.imag
    direction = acb(-growth.real / growth.imag if steep else -_TILT * growth.real.sgn(), 1).mid()
    narrow = width * arb(2) ** -_GUARD_BITS

    def integrand(z: acb, analytic: bool) -> acb:
        try:
            budget.check()
        except UnprovedError:
            # An exception cannot pass through Arb. Zero ends its work, and the loop below raises again.
            return acb(0)
        if not analytic and z.rad() < narrow:
            return transform.log(z).exp() / z
        bound = (transform.log_bound(z).exp() / z.abs_lower()).upper()
        return acb(arb(0, bound), arb(0, bound)) if bound.is_finite() else acb(arb.nan())

    total, start, length = acb(0), acb(saddle), width
    while total.is_finite():
        rest = transform.ray_bound(start)
        if rest < tolerance:
            return total + acb(0, arb(0, rest.upper()))
        end = (saddle + direction * length).mid()
        total += acb.integral(integrand, start, end, abs_tol=tolerance.upper(), rel_tol=arb(2) ** -ctx.prec)
        budget.check()
        start, length = end, 2 * length
    return total
