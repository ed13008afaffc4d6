"""A proof that a function is nowhere negative, or a point at which it is."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from flint import arb, ctx

from symevidence.balls import budget
from symevidence.balls.curve import GUARD_BITS, End, Line, Range, cut_at_roots
from symevidence.balls.numbers import NAN, ONE, ZERO, Function, Plain, ball, sign

_MOST_PARTS = 20_000


class _Proof:
    """Each pending task takes one part of the range, and says whether it found a negative value."""

    def __init__(self, value: Function, slope: Function) -> None:
        self.value, self.slope = value, slope
        self.pending: deque[Callable[[], bool]] = deque()
        self.doubt = ""

    def between(self, span: Range, a: arb, b: arb) -> bool:
        box, cut = a.union(b), span.cut(a, b)
        at_cut = ball(self.value(cut))
        if not (at_cut < 0 or self.value(box) >= ZERO or at_cut + self.slope(box) * (box - cut) >= 0):
            if sign(at_cut) and a < cut < b:
                self.pending += [partial(self.between, span, a, cut), partial(self.between, span, cut, b)]
            else:
                self.doubt = f"near {float(cut):.6g}"
        return bool(at_cut < 0)

    def towards(self, span: Range, end: End, points: Iterator[arb], previous: arb | None) -> bool:
        if (x := next(points, None)) is None:
            self.doubt = f"towards {end}"
            return False
        if previous is not None:
            self.pending.append(partial(self.between, span, *sorted((x, previous))))
        signs = {tail.sign() if tail.terms else 1 for tail in end.tails(self.value, x)}
        if 1 not in signs:
            self.pending.append(partial(self.towards, span, end, points, x))
        return -1 in signs


def least_sign(value: Function, slope: Function, lines: tuple[Line, ...], lo: Plain, hi: Plain) -> Plain:
    """1 if the function is nowhere negative from lo to hi, -1 if it is somewhere, or nan.

    Exact zeros must be at the ends or at roots of the lines. Wide parts come first, to find a dip early.
    """
    proof = _Proof(value, slope)
    with ctx.workprec(ctx.prec + GUARD_BITS):
        for span in (Range(*ends) for ends in cut_at_roots(lines, lo, hi)):
            if not span.is_resolved:
                return NAN
            proof.pending.append(partial(proof.between, span, *(end.start for end in span.ends)))
            proof.pending += [partial(proof.towards, span, end, end.approach(), None) for end in span.ends]
        for _ in range(_MOST_PARTS):
            budget.check(100)
            if not proof.pending:
                break
            if proof.pending.popleft()():
                return -ONE
    if proof.doubt or proof.pending:
        place = proof.doubt or "in all its range"
        budget.note_obstacle(
            f"a custom expression may be negative {place}; if it is a square, write it as one"
        )
        return NAN
    return ONE
