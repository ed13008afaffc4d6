"""The search for a sample size, and the bounds with which it skips runs of sizes."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.exact import inexact
from symevidence.balls.numbers import INF, NAN, ZERO, Function, Number, Plain, ball, hull
from symevidence.balls.signs import Stretch
from symevidence.balls.whole_searches import Undecided, is_at_most

_FLOOR_BITS = 6
_HARMLESS_BITS = 16  # of a size


class Run(NamedTuple):
    """The probability of an interval of outcomes, or of the rest, at the sizes from `first` to `last`.

    Each function takes a size first. `has_ends` is false on a side where the interval runs on for ever.
    """

    interval: Callable[[fmpq], list[Stretch]]
    outcomes: Callable[[fmpq], tuple[Plain, Plain]]
    mass: Callable[[fmpq, Plain, Plain], Plain]
    inside: bool
    has_ends: tuple[bool, bool]
    first: fmpq
    last: fmpq

    def ends(self) -> list[Plain | None] | None:
        """If `inside`, points of the interval at the first size. Else points outside it at the last.

        None stands for a side with no end, and for the whole where the interval is empty.
        """
        stretches = self.interval(self.first if self.inside else self.last)
        if self.inside:
            found = next((list(stretch[:2]) for stretch in stretches if stretch.sign > 0), None)
        else:
            low, high = stretches[0], stretches[-1]
            is_split = len(stretches) > 1
            found = [
                low.hi if is_split and low.sign < 0 else None,
                high.lo if is_split and high.sign < 0 else None,
            ]
        return found and [end if has_end else None for end, has_end in zip(found, self.has_ends, strict=True)]

    def between(self, size: fmpq, a: Plain | None, b: Plain | None) -> Plain:
        """The probability from a to b, either of which may be past the outcomes, or None for no end."""
        lo, hi = self.outcomes(size)
        a, b = lo if a is None or a < lo else a, hi if b is None or b > hi else b
        return ZERO if a > b else inexact(self.mass(size, a, b))


def sum_floor(fields: tuple[Any, ...], mean: Function, is_count: bool) -> Plain:
    """The ends move with the mean under the null, and the sum is least at first and greatest at last."""
    run = Run(*fields)
    if (ends := run.ends()) is None:
        return ZERO
    (low, high), shift = ends, inexact(mean(run.last)) - inexact(mean(run.first))
    if is_count:
        shift = fmpq((shift if type(shift) is fmpq else shift.upper().fmpq()).ceil())
    if run.inside:
        below = ZERO if low is None else run.between(run.first, None, low + shift - is_count)
        return 1 - below - (ZERO if high is None else run.between(run.last, high + is_count, None))
    below = ZERO if low is None else run.between(run.last, None, low - shift)
    return below + (ZERO if high is None else run.between(run.first, high, None))


def estimate_floor(fields: tuple[Any, ...], share: Plain, carried: Function) -> Plain:
    """A share of the probability, at the last size, of the estimates that are in the set at every size."""
    run = Run(*fields)
    if (ends := run.ends()) is None:
        return ZERO

    def moved(end: Plain | None, upwards: bool) -> arb | None:
        if end is None:
            return None
        reach = hull(*carried(end))
        return reach.upper() if upwards else reach.lower()

    low, high = moved(ends[0], run.inside), moved(ends[1], not run.inside)
    if any(end is not None and not ball(end).is_finite() for end in (low, high)):
        return ZERO
    if run.inside:
        return share * run.between(run.last, low, high)
    tails = [(None, low)] * (low is not None) + [(high, None)] * (high is not None)
    return share * sum((run.between(run.last, *tail) for tail in tails), ZERO)


def least_size(
    functions: tuple[Function, ...],
    floors: tuple[tuple[Callable[[fmpq, fmpq], Plain], ...], ...],
    on_balls: bool,
    start: fmpq,
    stop: Number,  # a whole number, or infinity
    bound: Plain,
    strictly: bool,
) -> Plain:
    """The first whole number from `start` to `stop` at which every function is at most the bound, or inf.

    They need not be monotone, so every smaller number is ruled out. A run of them is, if a function's floor
    over that run is above the bound. One that can be run `on_balls` is its own floor.
    """
    budget.allow_double_integral()  # a search of searches
    if on_balls:
        floors = tuple((partial(_on_ball, function),) for function in functions)
    order = list(range(len(functions)))

    def rules_out(index: int, first: fmpq, last: fmpq) -> bool:
        # For one size, the function itself costs no more than its closest floor, which comes last.
        tried = floors[index][: -1 if first == last else None] if floors else ()
        # A floor must resolve the run's share of the size, and a large size cancels bits of its own.
        bits = last.height_bits()
        bits += max(0, bits - _HARMLESS_BITS) - (last - first + 1).height_bits()
        with ctx.workprec(budget.spare_bits + _FLOOR_BITS + bits):
            if any(inexact(floor(first, last)) > bound for floor in tried):
                return True
        return first == last and not is_at_most(functions[index], first, bound, strictly)

    n, stride, growth = start, 1.0, 4.0
    try:
        while n <= stop:
            budget.check()
            last = min(n + int(stride) - 1, stop) if floors else n
            index = next((index for index in order if rules_out(index, n, last)), None)
            if index is not None:
                order.sort(key=index.__ne__)  # the one that decided is likely to decide again
                n, stride, growth = last + 1, stride * growth if floors else 1.0, min(4.0, growth + 0.03)
            elif last == n:
                return n
            else:
                stride, growth = max(1.0, stride / 2), 1.0
    except Undecided:
        return NAN
    return INF


def _on_ball(function: Function, first: fmpq, last: fmpq) -> Plain:
    return function(hull(first, last))
