"""The noncentral t distribution function, as a function of its shift that can stand in an integrand."""

from flint import acb, arb, arb_poly, ctx

from symevidence.balls import budget
from symevidence.balls.functions.masses import beta_mass
from symevidence.balls.functions.method import disk, real_part
from symevidence.balls.functions.moving_ends import phi
from symevidence.balls.numbers import (
    HALF,
    ONE,
    UNIT,
    ZERO,
    Function,
    Number,
    around_zero,
    ball,
    is_zero,
    sign,
)
from symevidence.balls.tails import Tail

_MOST_TERMS = 3000


def _series(nu: Number, c: Number) -> tuple[arb_poly, arb] | None:
    """For c > 0: the coefficients I_x((k + 1)/2, nu/2)/(k/2)!, where x = c^2/(nu + c^2), and an error.

    With z = shift/sqrt(2), the probability is Phi(-shift) plus exp(-z^2)/2 times their power series in z.
    The I fall with k, and the sum of |z|^k/(k/2)! is at most 2 exp(z^2): so the last I bounds the rest.
    """
    key = _series, ctx.prec, *(part.fmpq() for x in (ball(nu), ball(c)) for part in (x.mid(), x.rad()))
    if key in budget.scratch:
        return budget.scratch[key]
    x, b = ball(c * c / (nu + c * c)), ball(nu) / 2
    masses = [ball(beta_mass(a, nu / 2, ZERO, x)) for a in (HALF, ONE)]
    # I(a) - I(a + 1) is x^a (1 - x)^b/(a B(a, b)).
    steps = [2 * x.sqrt() * b.rising(HALF) / arb.const_sqrt_pi() * (1 - x) ** b, x * b * (1 - x) ** b]
    weights, found = [arb(1), 2 / arb.const_sqrt_pi()], None
    terms: list[arb] = []
    for k in range(_MOST_TERMS):
        side, a = k % 2, HALF * (k + 1)
        if not masses[side] > arb((1, -ctx.prec)):
            found = arb_poly(terms), around_zero(masses[side])
            break
        terms.append(masses[side] * weights[side])
        masses[side] -= steps[side]
        steps[side] *= x * (a + b) / (a + 1)
        weights[side] /= a + HALF
    budget.check(10 * len(terms))
    budget.scratch[key] = found
    return found


def noncentral_below(nu: Number, shift: Number, c: Number, by_integral: Function) -> Number:
    """P(Z + shift < c U), where nu U^2 is chi-square. On a wide ball, a box or a tail of shifts, a bound.

    c U - Z has a mean of at most max(c, 0), and is Lipschitz in normal variables with the constant
    sqrt(1 + c^2/nu), so its tail is within a normal's of that scale. An imaginary part y of the shift
    multiplies the size of the normal density by exp(y^2/2).
    """
    if type(shift) not in (acb, Tail) and ball(shift).rad() < 2**-20:
        if is_zero(c):
            return phi(-ball(shift))
        series = _series(nu, abs(c)) if sign(c) else None
        if series is None:
            budget.allow_double_integral()
            return by_integral(shift)
        y = ball(shift) * sign(c)
        polynomial, error = series
        budget.check(polynomial.length())
        return phi(-ball(shift)) + sign(c) * ((y * y / -2).exp() * polynomial(y / arb(2).sqrt()) / 2 + error)
    least = shift if type(shift) is Tail else ball(real_part(shift)).lower()
    excess = least - ball(c).max(arb(0)).upper()
    bound = (excess * excess / (-2 * (1 + ball(c) * c / nu).upper())).exp() if excess > 0 else arb(1)
    if type(shift) is not acb:
        return bound * UNIT
    height = shift.imag.abs_upper()
    return disk(bound * (height * height / 2).exp())
