"""Every value of one variable at which a formula, given by cases, has a certain sign.

The range is cut where a linear test changes. Each part is bisected until ball arithmetic gives the sign on
every box, or the boxes that are left are too narrow to show in the digits. Towards an end the search goes by
powers of ten, until the rest is settled at once. If it never is, the answer says how far the search got.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from symevidence.balls import budget, exact
from symevidence.balls.curve import End, Range
from symevidence.balls.numbers import INF, NAN, ZERO, Function, Plain, ball, hull, is_infinite, is_zero, sign
from symevidence.balls.searches import refine
from symevidence.balls.solution_sets import (
    NARROW,
    NO_VALUE,
    UNSEARCHED,
    Pairs,
    Span,
    State,
    answer,
    read_spans,
)
from symevidence.balls.tails import Tail
from symevidence.budget import SECOND, Budget, OutOfWork, spent
from symevidence.errors import SymevidenceError, UndefinedError

LARGEST_WHOLE = 10**9  # a whole number is sought up to here
_MOST_BOXES = 128  # of one width, in one power of ten; 16 times as many once most of that is settled
_CLUSTER = 64  # narrow spans within this many widths of each other count as one
_DECADES, _DECADES_WITH_TAILS = 6, 60  # searched towards an end: the latter while a tail may yet settle it
_TAIL_TERMS = 3
_BOX_BITS = 12  # of precision, beyond those to which a box gives the unknown
_TAIL_WORK, _DECADE_WORK, _WHOLE_WORK = SECOND / 20, 4 * SECOND, 5 * SECOND

_UNDEFINED = arb.nan()  # the value at a point where there is none, as opposed to one that is not known


class Test(NamedTuple):
    """`line` is the intercept and the slope of a linear one."""

    function: Function
    signs: frozenset[int]
    is_choice: bool
    line: tuple[Plain, Plain] | None


class Case(NamedTuple):
    """`scaled` has the sign of the gap and the derivative `slope`. `direction` has the sign of that.

    The gap may jump where one of `steps` does, or anywhere if it sums over a set of counts and so `may_jump`.
    """

    gap: Function
    scaled: Function
    slope: Function | None
    direction: Function | None
    tests: Sequence[Test]
    takes_tails: bool
    may_jump: bool
    steps: Sequence[Function]
    screens: Sequence[Function]


Place = Plain | Tail  # a point, a ball, or the way to an end


def _value(function: Function | None, x: Place) -> Place:
    """nan for a failure, which on a ball may be only the ball's. A tail is worth only a little work."""
    try:
        with Budget(_TAIL_WORK if type(x) is Tail else inf, "bound the quantity"):
            return NAN if function is None else exact.plain(function(x))
    except (SymevidenceError, ZeroDivisionError) as error:
        budget.check()  # raises again, if it is the whole search that is out of work
        is_undefined = type(x) is fmpq and isinstance(error, UndefinedError | ZeroDivisionError)
        return _UNDEFINED if is_undefined else NAN


def _sign(value: Place) -> State:
    if value is _UNDEFINED:
        return NO_VALUE
    return sign(value) or (0 if is_zero(value) or (type(value) is Tail and not value.terms) else None)


def _cases(fields: Sequence[tuple[Any, ...]]) -> list[Case]:
    cases = [Case(*parts) for parts in fields]
    return [case._replace(tests=[Test(*test) for test in case.tests]) for case in cases]


def _applying(cases: Sequence[Case], x: Place) -> list[Case] | None:
    """The cases that may apply on x. None if there may be a value on only some of it."""
    found, is_covered = [], True
    for case in cases:
        signs = [(test, _sign(_value(test.function, x))) for test in case.tests]
        if all(known is None or known in test.signs for test, known in signs):
            undecided = [test for test, known in signs if known is None]
            if not undecided:
                return [case]
            found.append(case)
            is_covered &= all(test.is_choice for test in undecided)
    return found if is_covered else None


def _state(cases: Sequence[Case], x: Place) -> State:
    budget.check()
    applying = _applying(cases, x)
    if not applying:
        return None if applying is None else NO_VALUE
    signs = {_sign_on(case, x) for case in applying}
    return signs.pop() if len(signs) == 1 else None


def _is_worth_trying(case: Case, x: Place) -> bool:
    """An integral or a search takes no tail, and is slow and loose on a ball that spans a factor of 2."""
    return case.takes_tails or (
        type(x) is not Tail and not abs(ball(x)).upper() > 2 * abs(ball(x)).lower() > 0
    )


def _sign_on(case: Case, x: Place) -> State:
    for screen, side in zip(case.screens, (1, -1), strict=False):
        if _value(screen, x) > 0:
            return side
    if not _is_worth_trying(case, x):
        return None
    known = _sign(_value(case.gap, x))
    return _sign(_value(case.scaled, x)) if known is None and case.scaled is not case.gap else known


class _Part:
    """An open range on which no linear test changes."""

    def __init__(self, cases: Sequence[Case], lo: Plain, hi: Plain) -> None:
        self.range = Range(lo, hi)
        inner = self.range.ends[0].start
        self.cases = [
            case._replace(tests=[test for test in case.tests if test.line is None])
            for case in cases
            if all(
                test.line is None or _sign(_value(test.function, inner)) in test.signs for test in case.tests
            )
        ]
        self.finest = arb((1, budget.spare_bits - ctx.prec - 2))

    def spans(self) -> list[Span]:
        lo, hi = self.range.lo, self.range.hi
        if not self.range.is_resolved:
            return [Span(lo, hi, None)]
        if not self.cases:
            return [Span(lo, hi, NO_VALUE)]
        low, high = (self._marks(end) for end in self.range.ends)
        a, b = next(low), next(high)
        middle = self._between(a, b) if a < b else []
        first, last = self._outwards(self.range.ends[0], a, low), self._outwards(self.range.ends[1], b, high)
        return self._joined([*first[::-1], *middle, *last])

    def _joined(self, spans: list[Span]) -> list[Span]:
        """With narrow spans that are all but touching made one, as they are around a root."""
        joined: list[Span] = []
        latest = None
        for span in spans:
            if span.state == NARROW:
                if latest is not None and span.lo - joined[latest].hi < _CLUSTER * self.finest * abs(
                    ball(span.lo)
                ):
                    span = span._replace(lo=joined[latest].lo)
                    del joined[latest:]
                latest = len(joined)
            joined.append(span)
        return joined

    def _marks(self, end: End) -> Iterator[fmpq]:
        """Exact points ever nearer to an end, each a power of ten from the finite end beside it."""
        other = self.range.hi if end.inward > 0 else self.range.lo
        if end.infinite:
            return (
                _exact(other) - end.inward * fmpq(10) ** power for power in range(2 * _DECADES_WITH_TAILS)
            )
        first = 0
        if not is_infinite(other):
            first = int(ball(abs(other - end.point) / 2).log_base(10).lower().floor().fmpz())
        powers = range(first, min(first, 0) - 2 * _DECADES_WITH_TAILS, -1)
        return (_exact(end.point) + end.inward * fmpq(10) ** power for power in powers)

    def _outwards(self, end: End, x: fmpq, marks: Iterator[fmpq]) -> list[Span]:
        """The spans from x to the end, in that order."""
        spans: list[Span] = []
        for mark in marks:
            state, is_promising = self._to_the_end(end, x)
            if state is not None:
                return [*spans, Span(*end.ordered(x), state)]
            if end.reach(ball(x)) * 10 ** (_DECADES_WITH_TAILS if is_promising else _DECADES) < 1.5:
                break
            is_resolved = end.infinite or end.reach(ball(mark)) > self.finest * abs(mark)
            further = self._decade(*sorted((x, mark)))[:: -end.inward] if is_resolved else []
            if not further:
                break
            spans, x = spans + further, mark
        return [*spans, Span(*end.ordered(x), UNSEARCHED)]

    def _decade(self, a: fmpq, b: fmpq) -> list[Span]:
        """The spans on the way to an end; none if some of it cannot be decided with a share of the work."""
        try:
            with Budget(_DECADE_WORK * max(1, ctx.prec / 100) ** 2, "search"):
                spans = self._between(a, b)
        except OutOfWork:
            budget.check()
            return []
        return [] if any(span.state is None for span in spans) else spans

    def _to_the_end(self, end: End, x: fmpq) -> tuple[State, bool]:
        """The state from x to the end, and whether there is hope of it from further on."""
        boxes: list[Place] = [end.variable(ball(x), _TAIL_TERMS)[0]]
        if not end.infinite:
            boxes.append(hull(end.point, x))
        is_promising = False
        for box in boxes:
            if (state := _state(self.cases, box)) is not None:
                return state, True
            if (case := self._only_case(box)) is None:
                continue
            value = _value(case.gap, box)
            is_promising |= type(value) is Tail and value.is_known
            inwards = end.inward * self._direction(case, box)
            here = _sign_on(case, x)
            # Monotone, and either moving away from zero or reaching it just at the end.
            is_root = type(box) is arb and is_zero(_value(case.gap, end.point))
            if inwards and here in (1, -1) and (here != inwards or is_root):
                return here, True
        return None, is_promising

    def _only_case(self, box: Place) -> Case | None:
        """The case that applies on all of the box, if there is one and it is worth bounding there."""
        cases = _applying(self.cases, box) or []
        return cases[0] if len(cases) == 1 and _is_worth_trying(cases[0], box) else None

    def _direction(self, case: Case, box: Place) -> int:
        return sign(_value(case.direction or case.slope, box))

    def _between(self, a: fmpq, b: fmpq) -> list[Span]:
        """Bisect, a level at a time, so that a formula whose bounds do not narrow is soon given up."""
        spans: list[Span] = []
        boxes = [(a, b)]
        while boxes and (len(boxes) <= _MOST_BOXES or 8 * sum(hi - lo for lo, hi in boxes) < b - a):
            if len(boxes) > 16 * _MOST_BOXES:
                break
            waiting, boxes = boxes, []
            for lo, hi in waiting:
                if found := self._on_box(lo, hi):
                    spans += found
                elif hi - lo < self.finest * max(abs(lo), abs(hi)):
                    spans.append(Span(lo, hi, NARROW))
                else:
                    cut = self.range.cut(ball(lo), ball(hi)).fmpq()
                    boxes += [(lo, cut), (cut, hi)]
        spans += [Span(lo, hi, None) for lo, hi in boxes]
        return sorted(spans, key=lambda span: _exact(span.lo))

    def _on_box(self, lo: fmpq, hi: fmpq) -> list[Span] | None:
        box = hull(lo, hi)
        with ctx.workprec(min(ctx.prec, budget.spare_bits + _BOX_BITS + max(0, box.rel_accuracy_bits()))):
            if (state := _state(self.cases, box)) is not None:
                return [Span(lo, hi, state)]
            case = self._only_case(box)
            if case is None or not (case.direction or case.slope):
                return None
            slope = _value(case.slope, box)
            if not (sign(slope) or sign(_value(case.direction, box))):
                centre = box.mid()
                known = ball(slope).is_finite() and sign(_value(case.scaled, centre) + slope * (box - centre))
                return [Span(lo, hi, known)] if known else None
        ends = [(ball(x).mid(), ball(_value(case.scaled, x))) for x in (lo, hi)]
        first, last = (sign(value) for _, value in ends)
        if not (first and last):
            return None
        if first == last:
            return [Span(lo, hi, first)]
        with ctx.workprec(ctx.prec + 32):
            root = refine(case.scaled, self.range, *ends[::last])
        a, b = max(lo, root.lower().fmpq()), min(hi, root.upper().fmpq())
        return [Span(lo, a, first), Span(a, b, NARROW), Span(b, hi, last)]

    def is_continuous(self, box: arb) -> bool:
        """Whether the gap has no jump in a narrow box: it is one formula with no step, and is small."""
        cases = _applying(self.cases, box) or []  # none if it may have no value somewhere, as at a pole
        if len(cases) != 1 or (case := cases[0]).may_jump:
            return False
        is_smooth = all(ball(_value(step, box)).is_integer() for step in case.steps)
        return is_smooth and abs(ball(_value(case.scaled, box))) < self.finest.sqrt() * 1e3


def _exact(x: Plain) -> fmpq:
    return x if type(x) is fmpq else ball(x).mid().fmpq()


def _cuts(cases: Sequence[Case], lo: Plain, hi: Plain) -> list[Plain]:
    lines = [test.line for case in cases for test in case.tests if test.line and not is_zero(test.line[1])]
    cuts = [lo]
    for root in sorted([ZERO, *(-intercept / slope for intercept, slope in lines)], key=_exact):
        if cuts[-1] < root < hi:
            cuts.append(root)
    return [*cuts, hi]


def solutions(fields: Sequence[tuple[Any, ...]], lo: Plain, hi: Plain, signs: frozenset[int]) -> Pairs:
    """Where the gap has one of the signs."""
    budget.allow_double_integral()
    cases = _cases(fields)
    spans: list[Span] = []
    parts: list[_Part] = []
    cuts = _cuts(cases, lo, hi)
    for cut, following in zip(cuts, [*cuts[1:], None], strict=True):
        if not is_infinite(cut):
            spans.append(Span(cut, cut, _state(cases, cut)))
        if following is not None:
            parts.append(_Part(cases, cut, following))
            spans += parts[-1].spans()

    def is_continuous(box: arb) -> bool:
        return any(part.is_continuous(box) for part in parts if part.range.lo < box < part.range.hi)

    return read_spans(spans, signs, is_continuous)


def least_whole(fields: Sequence[tuple[Any, ...]], lo: Plain, hi: Plain, signs: frozenset[int]) -> Pairs:
    """The least whole number at which the gap has one of the signs."""
    budget.allow_double_integral()
    cases, stop = _cases(fields), spent() + _WHOLE_WORK
    cuts = _cuts(cases, lo, hi)
    spans = [span for span in pairwise(cuts) if _Part(cases, *span).cases] or [(lo, lo)]
    if is_infinite(spans[0][0]):
        raise UndefinedError("there is no least whole number to start from: give the start of the range")
    first = n = fmpq(_exact(spans[0][0]).ceil())
    last, stride = spans[-1][1], 1
    while n <= last:
        rest = End(INF, -1, ball(n)).variable(ball(n), _TAIL_TERMS)[0] if n > 0 else NAN
        if is_infinite(last) and stride > 8 and _state(cases, rest) not in (None, *signs):
            break
        if (n > LARGEST_WHOLE and is_infinite(last)) or spent() > stop:
            return answer((first, last), [(first, n - 1)], [])
        end = min(n + stride - 1, fmpq(LARGEST_WHOLE if is_infinite(last) else _exact(last).floor()))
        state = _state(cases, n if end == n else hull(n, end))
        if state is not None and state not in signs:
            n, stride = end + 1, 2 * stride
        elif end > n:
            stride //= 2
        else:
            return answer((first, last), [(first, last)], [(n, n)]) if state in signs else [(NAN, NAN)]
    return answer((first, last), [(first, last)], [])
