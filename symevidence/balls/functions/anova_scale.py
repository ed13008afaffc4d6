"""An ANOVA's marginal likelihood M as one quantity varies: its slope, and its ends for a prior's width."""

from collections.abc import Callable
from math import prod
from typing import Any

from flint import arb, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.functions.anova import GivenEffect, anova_marginal, df_of, flattened
from symevidence.balls.functions.g_prior import g_mixture
from symevidence.balls.functions.method import are_real
from symevidence.balls.functions.precision import DECLINED, exact_ends
from symevidence.balls.numbers import HALF, ONE, ZERO, Number, Rational, Real, ball, hull, is_zero
from symevidence.balls.tails import Tail

_TAIL_BITS = 10
_SECANT = fmpq(1, 8)  # its length, as a share of the ball's
Effects = tuple[GivenEffect, ...]


def _with(effect: GivenEffect, new: Callable[[Number], Number]) -> GivenEffect:
    """With `new` of each a and each sum of squares."""
    a, df, ss, inner = effect
    return new(a), df, new(ss), tuple(_with(other, new) for other in inner)


def anova_elasticity(error_df: Rational, error_ss: Number, effects: Effects, scale: Real) -> arb:
    """d log M/d log s at s = `scale`, where each a and each sum of squares is given as (b, c), for b + cs.

    Let k of the a be multiples of s, and the others constant. With the error's precision t brought back,
    M/s^(k/2) is a positive mixture of exp(-sum a/h - t sum ss/V). So its logarithm is convex in s, and its
    slope on a range lies between those of a secant before the range and one after it.
    """
    error: Any = ((ONE, ZERO), error_df, error_ss, effects)
    given: list[Any] = list(flattened(error))
    ends = exact_ends(scale) if are_real(scale) else None
    if ends is None or not 0 < ends[1] < 4 * ends[0]:
        return DECLINED
    if not all((is_zero(a[0]) or is_zero(a[1])) and ss[0] >= 0 and ss[1] >= 0 for a, _, ss, _ in given):
        return DECLINED
    (low, high), half = ends, sum(is_zero(a[0]) for a, *_ in given) * HALF
    bits = max(1, min(ctx.prec - budget.spare_bits, ball(scale).rel_accuracy_bits()))
    step = max((high - low) / high, fmpq(1, 2**bits)) * _SECANT

    def at(s: fmpq) -> arb:
        return anova_marginal(*_with(error, lambda line: line[0] + line[1] * s)[1:])

    def secant(first: fmpq, second: fmpq) -> arb:
        return ((at(second) / at(first)).log() - half * arb(second / first).log()) / (second - first)

    with ctx.workprec(budget.spare_bits + 2 * bits + 8):
        steepest, flattest = secant(low * (1 - step), low), secant(high, high * (1 + step))
        return half + (high * steepest).union(low * flattest)


def _without(effect: GivenEffect, is_pooled: bool) -> GivenEffect:
    """Without the inner effects whose a is a tail: their h is 0, or else infinite.

    An h of 0 pools the effect with its stratum. An infinite one takes away its sum of squares and those in
    its stratum, with their df.
    """
    a, df, ss, inner = effect
    kept: list[GivenEffect] = []
    for other in (_without(x, is_pooled) for x in inner):
        if type(other[0]) is not Tail:
            kept.append(other)
        elif is_pooled:
            df, ss = df + other[1], ss + other[2]
            kept += other[3]
    return a, df, ss, tuple(kept)


def marginal_or_tail(error_df: Rational, error_ss: Real, effects: Effects) -> Number:
    """`anova_marginal`, where some of the a may also run to zero, or else to infinity.

    Let an effect and those in its stratum have D degrees of freedom. Adding u to its h leaves at least
    (1 + u)^(-D/2) of the integrand. That is what raising a does, as h is stable: sqrt(a) adds over
    independent terms. So for a below A, M is at least M(0) times the mean of that factor under A, and at most
    M(A) over it.

    M a^(D/2) rises with a: see `anova_marginal`. It is at most what results if these variances are just h
    and their sums of squares are 0. The mean of (h/a)^(-D/2) is then Gamma((D + 1)/2)/sqrt(pi).
    """
    error = (ONE, error_df, error_ss, effects)
    given = list(flattened(error))
    moving = [effect for effect in given if type(effect[0]) is Tail]
    if not moving:
        return anova_marginal(error_df, error_ss, effects)
    if not all(a > 0 and type(df) is fmpq and are_real(ss) for a, df, ss, _ in given):
        return DECLINED
    tails: list[tuple[Tail, fmpq]] = [(effect[0], df_of(effect) * HALF) for effect in moving]  # type: ignore[misc]
    is_bounded = {a.bounds()[1].is_finite() for a, _ in tails}

    def at_end(end: int) -> arb:
        return anova_marginal(*_with(error, lambda x: x.bounds()[end] if type(x) is Tail else x)[1:])

    with ctx.workprec(min(ctx.prec, budget.spare_bits + _TAIL_BITS)):
        if is_bounded == {True}:
            left = prod(g_mixture(a.bounds()[1], half, half, ZERO) for a, half in tails)
            values = hull(anova_marginal(*_without(error, True)[1:]) * left, at_end(1) / left)
            return tails[0][0].frame.constant(values)
        if True in is_bounded or any(type(x[0]) is Tail for effect in moving for x in effect[3]):
            return DECLINED
        lost = 2 * sum(half for _, half in tails)
        limit = anova_marginal(error_df + lost, error_ss, _without(error, False)[3])
        limit *= prod(arb(half + HALF).gamma() / arb.const_sqrt_pi() for _, half in tails)
        values = hull(at_end(0) * prod(a.bounds()[0] ** half for a, half in tails), limit)
    return prod(a**-half for a, half in tails) * values
