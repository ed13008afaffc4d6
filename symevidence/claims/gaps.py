"""Where a formula that is proved right has no value, or the problem was not solved.

An identity is proved by cancelling, and so says nothing of the terms that cancel.
"""

from collections.abc import Iterator
from dataclasses import replace

import sympy
from sympy import Expr

from symevidence.balls.compiler import Guard
from symevidence.calculus.branches import needs, safeguards
from symevidence.calculus.domain import Domain
from symevidence.calculus.relations import negated
from symevidence.calculus.substitution import as_conditions, held
from symevidence.claims.outcome import Outcome
from symevidence.claims.points import Point, divergent_end_at, lists_in, point_text, valid_points, value_at
from symevidence.formula.cases import Case, LeftOut, conditions_text
from symevidence.formula.formula import Formula
from symevidence.formula.given import GivenFormula, stated
from symevidence.parsing.latex_readings import Reading
from symevidence.render import expression_text
from symevidence.special import Held
from symevidence.special.samples import OverSample
from symevidence.special.variables import free_symbols

_POINTS = 12


def with_gaps(outcome: Outcome, reading: Reading, derived: Formula, domain: Domain) -> Outcome:
    """A term with no value leaves it undecided. A division by 0 that cancels is only named."""
    parts = derived.parts_on(domain)
    notes = [
        f"It is not checked {_where(part)}: {part.reason}." for part in parts if isinstance(part, LeftOut)
    ]
    known = set(derived.symbols)
    factors = [x for x in dict.fromkeys(map(held, reading.factors)) if free_symbols(x) <= known]
    poles: dict[Guard, None] = {}
    for case in (part for part in parts if isinstance(part, Case)):
        gaps = _Gaps(derived, case)
        is_cut_off = case.expr == 0 and reading.expr.has(sympy.Piecewise)  # by an indicator
        for term in () if is_cut_off else _suspects(factors, reading.expr, case):
            if (point := gaps.without_value(term)) is not None:
                place = f" at {point_text(point)}" * bool(point)
                doubt = f"It is right only if {expression_text(term)} cancels, and that has no value{place}."
                return replace(outcome, verdict="undecided", diagnosis=doubt)
        poles |= dict.fromkeys(gaps.poles(factors))
    if poles:
        where = " or ".join(map(expression_text, as_conditions(map(negated, poles))))
        notes.append(f"Where {where} a term of it is infinite, and it is right once that is cancelled.")
    return replace(outcome, diagnosis=" ".join(filter(None, (outcome.diagnosis, *dict.fromkeys(notes)))))


def _where(part: LeftOut) -> str:
    return f"where {conditions_text(part.when)}" if part.when else "in one case"


def _suspects(factors: list[Expr], whole: Expr, case: Case) -> Iterator[Expr]:
    """What has cancelled as it was read, and the integrals and sums that may cancel in the proof."""
    cancelled = [x for x in factors if not held(whole).has(x)]
    for kind in (sympy.Integral, sympy.Sum):
        nodes = [x for x in factors if isinstance(_opened(x), kind)]
        if len(nodes) > 1 or not any(_opened(x).has(kind) for x in (whole, *whole.atoms(Held))):
            yield from (_opened(node) for node in nodes if not case.expr.has(node))
    yield from (x for x in cancelled if not _opened(x).has(sympy.Integral, sympy.Sum))


def _opened(expr: Expr) -> Expr:
    return expr.value if isinstance(expr, Held) else expr


class _Gaps:
    def __init__(self, derived: Formula, case: Case) -> None:
        self._derived, self._case = derived, case
        self._domain = case.domain if derived.problem else case.domain.where(*needs(case.expr))

    def _points(self, domain: Domain, count: int) -> Iterator[Point]:
        """Those at which the quantity is finite."""
        lists = lists_in(self._case.expr, *(fact.expr for fact in domain.facts))
        symbols = sorted(
            {*self._derived.symbols}.union(*(free_symbols(f.expr) for f in domain.facts)), key=str
        )
        for point in valid_points(symbols, domain, count, lists):
            if (value := value_at(self._derived, point, 3)) is not None and value.lower.is_finite():
                yield point

    def without_value(self, term: Expr) -> Point | None:
        if term.has(sympy.Integral):
            return next(
                (
                    at
                    for at in self._points(self._domain, _POINTS)
                    if _lacks_value(term, at) and divergent_end_at(term, at)
                ),
                None,
            )
        if isinstance(term, OverSample):
            domains = [self._domain] * any(True for _ in needs(term.term))
        elif term.has(sympy.Sum):
            domains = [self._domain] * term.has(sympy.oo)
        else:
            bases = (ways[-1][0] for ways in safeguards(term))
            negative = (Guard(need.expr, "<") for need in (*needs(term), *bases) if need.relation != "!=")
            domains = [self._domain.where(fact) for fact in negative if self._domain.allows(fact)]
        points = (point for domain in domains for point in self._points(domain, _POINTS))
        return next((point for point in points if _lacks_value(term, point)), None)

    def poles(self, factors: list[Expr]) -> Iterator[Guard]:
        """The divisors, and the arguments of logarithms, that are 0 at a valid point."""
        divisors = (need.expr for factor in factors for need in needs(factor) if need.relation in ("!=", ">"))
        logarithms = (x.args[0] for x in factors if isinstance(x, sympy.log) and not self._case.expr.has(x))
        for divisor in dict.fromkeys(
            x for x in (*divisors, *logarithms) if x.is_polynomial() and x.free_symbols
        ):
            zero = Guard(divisor, "==")
            if self._domain.allows(zero) and any(True for _ in self._points(self._domain.where(zero), 1)):
                yield Guard(divisor, "!=")


def _lacks_value(term: Expr, point: Point) -> bool:
    value = value_at(GivenFormula([stated(term)]), point, 3)
    return value is None or not value.lower.is_finite()
