"""From the signs of a gap along a range, to the solutions of a condition on it."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from flint import arb, fmpq

from symevidence.balls.numbers import NAN, Plain, ball, hull
from symevidence.balls.signs import Stretch
from symevidence.errors import UndefinedError, UnprovedError

# The state of a gap is its sign, one of these, or None where it is not known.
NO_VALUE, NARROW, UNSEARCHED = 2, 3, 4
State = int | None
Pairs = list[tuple[Plain, Plain]]


class Span(NamedTuple):
    lo: Plain
    hi: Plain
    state: State


def from_stretches(stretches: list[Stretch], start: Plain, stop: Plain, signs: frozenset[int]) -> Pairs:
    """The answer from start to stop, for the stretches of a continuous gap, which is zero where they meet."""
    spans: list[Span] = []
    for lo, hi, known in stretches:
        if hi <= start or stop <= lo:
            continue
        if not (start < hi and lo < stop):
            return [(NAN, NAN)]
        if spans and known * (spans[-1].state or 0) == -1:
            spans.append(Span(lo, lo, NARROW))
        spans.append(Span(start if lo < start else lo, stop if stop < hi else hi, known or UNSEARCHED))
    return read_spans(spans, signs, lambda box: True)


def _unproved(span: Span) -> UnprovedError:
    lo, hi = (f"{float(ball(end)):.6g}" for end in span[:2])
    place = f"near {lo}" if lo == hi else f"between {lo} and {hi}"
    return UnprovedError(
        f"could not decide the condition {place}: the quantity may touch its bound or jump there,"
        " or may vary too little for its bounds to show; search a range without that place"
    )


def answer(whole: tuple[Plain, Plain], searched: Pairs, found: Pairs) -> Pairs:
    return [whole, (fmpq(len(searched)),) * 2, *searched, *found]


def read_spans(spans: list[Span], signs: frozenset[int], is_continuous: Callable[[arb], bool]) -> Pairs:
    """The answer, from spans that cover the range in order."""
    merged = []
    for state, group in groupby(spans, key=lambda span: span.state):
        run = list(group)
        merged.append(Span(run[0].lo, run[-1].hi, state))
    valued = [index for index, span in enumerate(merged) if span.state != NO_VALUE]
    if not valued:
        raise UndefinedError("the quantity has no value anywhere in the range")
    merged = merged[valued[0] : valued[-1] + 1]
    parts = []
    for is_searched, group in groupby(merged, key=lambda span: span.state != UNSEARCHED):
        run = list(group)
        for side in (0, -1):  # an undecided end is of no account
            if run and _is_point(run[side]) and run[side].state in (None, NO_VALUE):
                del run[side]
        if is_searched and (len(merged) == 1 or not all(map(_is_point, run))) and run:
            parts.append(run)
    if not parts:
        raise _unproved(Span(merged[0].lo, merged[-1].hi, None))
    found = [pair for part in parts for pair in _solutions_in(part, signs, is_continuous)]
    return answer((merged[0].lo, merged[-1].hi), [(part[0].lo, part[-1].hi) for part in parts], found)


def _solutions_in(merged: list[Span], signs: frozenset[int], is_continuous: Callable[[arb], bool]) -> Pairs:
    found: Pairs = []
    beside = [Span(NAN, NAN, NO_VALUE), *merged, Span(NAN, NAN, NO_VALUE)]
    for before, span, after in zip(beside, beside[1:], beside[2:], strict=False):
        if span.state == NARROW or (span.state is None and _is_point(span)):
            place = span.lo if _is_point(span) else hull(span.lo, span.hi)
            if signs == {0}:
                if (before.state or 0) * (after.state or 0) != -1 or not is_continuous(ball(place)):
                    raise _unproved(span)
                found.append((place, place))
            elif (before.state in signs) == (after.state in signs):
                raise _unproved(span)
            elif after.state in signs:
                found.append((place, place))
            else:
                found[-1] = found[-1][0], place
        elif span.state is None:
            raise _unproved(span)
        elif span.state in signs:
            if signs == {0} and not _is_point(span):
                raise UndefinedError("the equation holds on a whole interval: ask with >= or <= for its ends")
            is_joined = before.state in (*signs, NARROW, None)
            found.append((found.pop()[0] if is_joined else span.lo, span.hi))
    return found


def _is_point(span: Span) -> bool:
    return span.lo is span.hi
