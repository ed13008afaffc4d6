"""Sets of the outcomes of a continuous statistic."""

from collections.abc import Callable
from functools import reduce

from flint import arb, ctx, fmpq_poly

from symevidence.balls import budget
from symevidence.balls.curve import GUARD_BITS, Curve, End
from symevidence.balls.numbers import ZERO, Function, Plain, ball
from symevidence.balls.signs import Settled, Stretch, beside, chart


def _multiplied_out(constant: Plain, top: Function, bottom: Function) -> Function | None:
    """A quotient of polynomials with its numerator expanded exactly, so that what cancels far out is gone."""
    try:
        weights = fmpq_poly(top(fmpq_poly([0, 1]))).coeffs()
    except TypeError:  # a coefficient is not rational
        return None
    return lambda x: (
        constant * reduce(lambda total, weight: total * x + weight, weights[::-1], ZERO) / bottom(x)
    )


def excess_set(
    excess: Function,
    slope: Function,
    mass: Callable[[Plain, Plain], Plain],
    lo: Plain,
    hi: Plain,
    rational_slope: tuple[Plain, Function, Function] | tuple[()],
    takes_tails: bool,
) -> list[Stretch]:
    """The signs of a difference of two densities, but for stretches of next to no `mass`.

    The difference has a finite integral. So if it is monotone all the way to infinity it tends to zero, and
    has the sign that its slope has on the way in. That settles tails too heavy to be left out.
    """
    slope = (_multiplied_out(*rational_slope) if rational_slope else None) or slope
    negligible = arb((1, budget.spare_bits - ctx.prec - 8))

    def settle(end: End) -> Settled:
        for x in end.approach():
            for rate in end.rates(slope, x) if end.infinite and takes_tails else ():
                if inwards := rate.sign():
                    return beside(end, x, inwards), x
            if ball(mass(*end.ordered(x))) < negligible:
                break
        return beside(end, x, 0), x

    with ctx.workprec(ctx.prec + GUARD_BITS):
        return chart(Curve(excess, slope), lo, hi, settle)
