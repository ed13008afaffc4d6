"""A floor over a run of sizes for a sum whose tail is an incomplete gamma or beta function.

Such a tail is the probability that U, or U/V, is on one side of a threshold, where U and V are gamma
variables of mean 1. With the shape s, one has the density C(s) exp(-s (u - 1 - log u))/u. C rises with s and
the rest falls, so it is at least C(s)/C(S) times the density for any greater shape S. The loss is about the
run's share of the size, so the steps of a search grow only as the logarithm of its result.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

from flint import arb, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.exact import inexact
from symevidence.balls.functions.masses import beta_mass, gamma_mass
from symevidence.balls.numbers import INF, ONE, ZERO, Function, Plain, ball
from symevidence.balls.sizes import Run

_MOST_LISTED = 5000  # sizes whose counts are listed
_MARGIN = fmpq(1, 2**20)  # keeps a count off an end of the interval


def _log_constant(shapes: list[arb]) -> arb:
    return sum((shape * (shape.log() - 1) - shape.lgamma() for shape in shapes), arb(0))


@dataclass(frozen=True)
class _Tails:
    """`form(n, x)` gives the shapes and the threshold for the probability of x or more at the size n.

    At a fixed score, x - mean(n), the shapes are linear in n and the threshold is a quotient of lines. So
    all are extreme at the ends of the run. The tail falls with x, which need not be whole.
    """

    run: Run
    mean: Function
    form: Callable[[fmpq, Plain], tuple[Plain, ...]]
    is_below: bool  # whether that probability is of the side below the threshold
    is_count: bool

    def _cuts(self, score: fmpq) -> tuple[fmpq, fmpq]:
        """The least and the greatest score, over the run, of the first outcome above this score."""
        rate = inexact(self.mean(ONE))
        if not self.is_count or type(rate) is not fmpq:
            return score, score + self.is_count
        top, bottom, first = int(rate.p), int(rate.q), int(self.run.first.p)
        sizes = range(first, min(int(self.run.last.p) + 1, first + bottom))  # the scores then repeat
        if len(sizes) > _MOST_LISTED:
            return score, score + 1
        budget.check(len(sizes))
        start = int((score * bottom).floor()) + 1  # every score is a multiple of 1/bottom
        steps = [(-start - top * n) % bottom for n in sizes]
        return fmpq(start + min(steps), bottom), fmpq(start + max(steps), bottom)

    def bound(self, score: fmpq, is_upper: bool, is_least: bool) -> Plain:
        """Below or above the probability, at each size, of the outcomes on one side of a score."""
        cut = self._cuts(score)[is_upper == is_least]
        forms = [self.form(n, inexact(self.mean(n)) + cut) for n in (self.run.first, self.run.last)]
        *shapes, thresholds = ([ball(x) for x in pair] for pair in zip(*forms, strict=True))
        if not all(x > 0 and x.is_finite() for pair in (*shapes, thresholds) for x in pair):
            return ZERO if is_least else ONE
        small, large = (
            [arb.min(*pair).lower() for pair in shapes],
            [arb.max(*pair).upper() for pair in shapes],
        )
        share = (_log_constant(small) - _log_constant(large)).exp()
        is_below = self.is_below == is_upper
        threshold = reduce(arb.min if is_below == is_least else arb.max, thresholds)
        first, *second = large if is_least else small
        end, top = (
            first * threshold / (first * threshold + second[0] if second else 1),
            ONE if second else INF,
        )
        end = end.lower() if is_below == is_least else end.upper()
        mass = (beta_mass if second else gamma_mass)(
            first, *second, *((ZERO, end) if is_below else (end, top))
        )
        return mass * share if is_least else mass / share


def gamma_floor(
    fields: tuple[Any, ...], mean: Function, form: Callable, is_below: bool, is_count: bool
) -> Plain:
    """The run's interval is one of real outcomes, even for counts. Its ends move with the mean."""
    run = Run(*fields)
    tails, size = _Tails(run, mean, form, is_below, is_count), run.first if run.inside else run.last
    total = arb(0)
    with ctx.workprec(ctx.prec + run.last.height_bits() // 2):  # an outcome has more bits than its score
        if (ends := run.ends()) is None:
            return ZERO
        for end, is_upper in zip(ends, (False, True), strict=True):
            if end is not None:
                if not (score := ball(end - inexact(mean(size)))).is_finite():
                    return ZERO
                is_raised = is_upper != run.inside
                safe = score.upper().fmpq() + _MARGIN if is_raised else score.lower().fmpq() - _MARGIN
                total += tails.bound(safe, is_upper, is_least=not run.inside)
    return 1 - total if run.inside else total
