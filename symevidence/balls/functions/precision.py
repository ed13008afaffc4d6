"""What the special functions share: exact ends of balls, ranges by monotonicity, and guard bits."""

from collections.abc import Callable, Sequence
from functools import reduce

from flint import arb, ctx, fmpq

from symevidence import limits
from symevidence.balls import budget
from symevidence.balls.numbers import ZERO, Number, Rational, Real, hull

DECLINED = arb.nan()
GUARD_BITS = 24
RISING, FALLING = 1, -1
_FAR = arb((1, 5000))  # above every input
_NEAR = 1 / _FAR


def size_bits(x: Rational) -> int:
    """About log2 |x| for large x, and never negative."""
    return max(int(x.numerator.bit_length() - x.denominator.bit_length()) + 1, 0)


def is_accurate(value: arb, bits: int) -> bool:
    """Whether `value` has nearly `bits` bits of relative accuracy."""
    return value.is_finite() and value.rel_accuracy_bits() >= bits - 4


def is_narrow(x: arb) -> bool:
    """Whether the radius of x looks like rounding error, so that a crude bound on a derivative covers it."""
    return x.rel_accuracy_bits() >= ctx.prec * 3 // 4


def exact_ends(x: Real) -> tuple[fmpq, fmpq] | None:
    """Rationals that enclose x, or None if there are none of a workable size."""
    if not isinstance(x, arb):
        exact = fmpq(x)
        return exact, exact
    if not x.is_finite():
        return None
    if x.abs_upper() < _NEAR and not x.is_zero() and -x.abs_upper().man_exp()[1] > limits.MAX_EXACT_BITS:
        return (ZERO if x > 0 else -_NEAR.fmpq()), (ZERO if x < 0 else _NEAR.fmpq())
    low, high = (x, x) if x.is_exact() else (x.lower(), x.upper())
    if max(abs(low.man_exp()[1]), abs(high.man_exp()[1])) > limits.MAX_EXACT_BITS:
        return None
    return low.fmpq(), high.fmpq()


def over_corners(function: Callable[..., arb], arguments: Sequence[Real], trends: Sequence[int]) -> arb:
    """The range of a function of rationals that is RISING or FALLING in each argument."""
    least, greatest = [], []
    for argument, trend in zip(arguments, trends, strict=True):
        ends = exact_ends(argument)
        if ends is None:
            return DECLINED
        least.append(ends[trend == FALLING])
        greatest.append(ends[trend == RISING])
    budget.check(200 if least == greatest else 400)
    low = function(*least)
    if least == greatest or not low.is_finite():
        return low
    return low.union(function(*greatest))


def saturating(function: Callable[[Real], arb], x: Number, limits: tuple[int, int]) -> arb:
    """A monotone function with these limits at -inf and inf, for an x that may be too large to work with."""
    if not isinstance(x, arb) or not x.is_finite() or x.abs_upper() < _FAR:
        return function(x)
    ends = (x.lower(), x.upper())
    near = [function(end if abs(end) < _FAR else _FAR if end > 0 else -_FAR) for end in ends]
    return reduce(hull, near + [arb(limits[end > 0]) for end in ends if not abs(end) < _FAR])


def with_guard_bits(function: Callable[[], arb], guard: int = GUARD_BITS, tries: int = 5) -> arb:
    """Call a function of exact inputs with ever more guard bits, until cancellation leaves enough."""
    wanted = ctx.prec
    for _ in range(tries):
        with ctx.workprec(wanted + guard):
            value = function()
        if is_accurate(value, wanted):
            break
        budget.check()
        guard = 2 * guard + wanted
    return value


def log_beta(a: Real, b: Real) -> arb:
    return arb(a).lgamma() + arb(b).lgamma() - arb(a + b).lgamma()
