"""A proof that a double integrand has a value on all its region.

The cubature does not show that: where the integrand is negligible, it bounds just the values that exist.
"""

from collections import deque
from math import inf

from symevidence.balls.cubature.enclosures import expanded
from symevidence.balls.cubature.intervals import LINE, Interval
from symevidence.balls.cubature.surface import Nested, Surface
from symevidence.balls.numbers import ONE, ZERO, Number
from symevidence.errors import UndefinedError, UnprovedError

_MOST_BOXES = 1000
_NEGATIVE = "a root, the logarithm or the gamma function of a negative number"


def doubt(argument: Number) -> Number:
    """0 if the argument of a root or the like is nowhere negative on a box, and 1 if that is not proved."""
    values = Interval.of(expanded(argument))
    if values.hi < 0:
        raise UndefinedError(f"a double integrand takes {_NEGATIVE}")
    return ZERO if values.lo >= 0 else ONE


def _halves(span: Interval) -> tuple[Interval, Interval]:
    if span.lo == -inf:
        cut = 0.0 if span.hi == inf else 2 * span.hi - 1
    else:
        cut = 2 * span.lo + 1 if span.hi == inf else (span.lo + span.hi) / 2
    return Interval(span.lo, cut), Interval(cut, span.hi)


def prove_defined(surface: Surface, doubts: Nested) -> None:
    """Cut the plane into boxes, until the sum of the `doubt` about all such arguments is zero on each."""
    pending = deque([(LINE, LINE)])
    for _ in range(_MOST_BOXES):
        u, v = pending.popleft()
        if surface.at(doubts, u, v)[0] != 0:
            pending += [(across, up) for across in _halves(u) for up in _halves(v)]
        if not pending:
            return
    raise UnprovedError(f"could not prove that a double integrand never takes {_NEGATIVE}")
