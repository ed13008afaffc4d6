"""Integrals that a search asks for again and again, with limits that move less each time."""

from dataclasses import dataclass, field
from typing import NamedTuple

from flint import arb, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.curve import Line
from symevidence.balls.functions.method import are_real
from symevidence.balls.numbers import NAN, ZERO, Function, Number, ball, is_infinite
from symevidence.balls.quadrature import integrate

_KEPT = 6
_LOST_BITS = 3  # that a sum may lose by cancelling


class _Known(NamedTuple):
    lo: Number
    hi: Number
    precision: int
    value: arb

    def is_near(self, lo: Number, hi: Number) -> bool:
        """Whether the limits differ only by finite steps, and the ranges overlap."""
        pairs = (self.lo, lo), (self.hi, hi)
        return (
            self.lo < hi
            and lo < self.hi
            and all(a == b or not (is_infinite(a) or is_infinite(b)) for a, b in pairs)
        )


@dataclass
class _History:
    parameters: tuple[Number, ...]
    known: list[_Known] = field(default_factory=list)

    def is_for(self, parameters: tuple[Number, ...]) -> bool:
        pairs = zip(self.parameters, parameters, strict=True)
        return all(a is b or (type(a) is type(b) is fmpq and a == b) for a, b in pairs)


# A name and the parameters, which settle the integrand, and what `integrate` takes for it.
Named = tuple[object, tuple[Number, ...], tuple[Function, ...], tuple[Line, ...]]


def integrate_again(integrand: Named, lo: Number, hi: Number) -> Number:
    """`integrate`, from an earlier result if one is near."""
    name, parameters, functions, lines = integrand
    history = budget.scratch.get(name)
    if not are_real(lo, hi, *parameters):
        return NAN
    if lo == hi:
        return ZERO
    if history is None or not history.is_for(parameters):
        budget.scratch[name] = _History(parameters)
        return integrate(functions, lines, lo, hi)

    def moved(known: _Known) -> arb:
        steps = (lo, known.lo), (known.hi, hi)
        return sum((integrate(functions, lines, *step) for step in steps), known.value)

    near = [known for known in history.known if known.is_near(lo, hi)]
    near.sort(key=lambda known: bool(known.lo == lo or known.hi == hi))
    if near and near[-1].precision >= ctx.prec and (value := moved(near[-1])).is_finite():
        lost = near[-1].value / value.mid()
        if abs(lost) < 2 ** (_LOST_BITS + min(near[-1].precision - ctx.prec, 100)):
            return value
    # A search raises its precision step by step, so at the first step go to the last.
    is_rising = near and near[-1].precision < ctx.prec
    precision = max(ctx.prec, budget.precision) if is_rising else ctx.prec
    a, b = (end.mid() if type(end) is arb else end for end in (lo, hi))
    with ctx.workprec(precision):
        known = _Known(a, b, precision, ball(integrate(functions, lines, a, b)))
    if not known.value.is_finite():
        return known.value
    history.known = [*history.known[-_KEPT:], known]
    value = moved(known)
    return value if value.is_finite() else integrate(functions, lines, lo, hi)
