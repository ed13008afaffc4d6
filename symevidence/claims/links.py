"""The verdict on one form of a printed chain, under each way of reading it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice

import sympy
from sympy import Basic, Expr

from symevidence.calculus.branches import needs
from symevidence.calculus.cases import Leaf
from symevidence.calculus.domain import Domain
from symevidence.calculus.identity.estimates import Estimates, is_ordinary, typical_point
from symevidence.calculus.substitution import with_values
from symevidence.claims.approximations import judge_approximation
from symevidence.claims.claim import Claim
from symevidence.claims.edits import find_edit
from symevidence.claims.formulas import NO_VALUE, judge
from symevidence.claims.gaps import with_gaps
from symevidence.claims.numbers import check_printed
from symevidence.claims.outcome import Outcome, assignments
from symevidence.claims.points import lists_in, numbers_at, valid_points, value_at
from symevidence.errors import InputError
from symevidence.formula.cases import Case, LeftOut, as_piecewise
from symevidence.formula.formula import Formula
from symevidence.formula.given import GivenFormula, Statement, stated
from symevidence.limits import DEFAULT_DIGITS
from symevidence.parsing.latex_readings import Link, Reading
from symevidence.render import expression_latex, expression_text
from symevidence.special import Defined, Parts, Span

WORST_FIRST = ("fails", "undecided", "consistent", "holds")
NUMBER = re.compile(r"-?[\d.,{}\\ ]+(?:\\(?:times|cdot)\s*10\^\{?-?\d+\}?|[eE][-+]?\d+)?")
_DECIMAL = re.compile(r"\d*\.\d+")
_BOUND_POINTS, _BOUND_DIGITS = 20, 10
_BOUNDS = ("min_bf01", "max_bf10", "min_posterior_null")
_EDITED_READINGS, _EDIT_POINTS = 2, 10


def rank(outcome: Outcome) -> int:
    return WORST_FIRST.index(outcome.verdict)


def problem_text(claim: Claim) -> str:
    parts = claim.model, claim.prior, claim.null, claim.expression, *claim.options.values()
    return " ".join(filter(None, parts))


@dataclass(frozen=True)
class LinkChecker:
    _claim: Claim
    _derived: Formula
    _diagnose: bool
    _abbreviations: Mapping[str, Expr]

    def check(self, link: Link, is_chain: bool, is_solved: bool) -> Outcome:
        link = replace(link, readings=tuple(map(self._without_met_conditions, link.readings)))
        claim, first = self._claim, link.readings[0].expr
        is_constant = not self._derived.symbols and not first.free_symbols
        is_rounded = link.relation == "≈" or (
            link.relation == "=" and is_chain and bool(re.search("[.,]", link.text))
        )
        if is_constant and is_rounded and not is_solved and NUMBER.fullmatch(link.text):
            number = re.sub(r"\\(?:times|cdot)\s*10\^", "e", link.text)
            number = re.sub(r"[{}\\ ]", "", number.replace("\\,", ""))
            outcome = check_printed(
                replace(claim, formula=None, printed=number), number, DEFAULT_DIGITS, self._diagnose
            )
            if outcome.verdict != "fails" or link.relation == "=":
                return replace(outcome, read_as=first)
        if claim.is_region:
            if link.relation not in "=≈":
                raise InputError("a region is checked only as an equation")
            outcome = _best(link.readings, self._region)
            return (
                replace(outcome, verdict="undecided")
                if (link.relation, outcome.verdict) == ("≈", "fails")
                else outcome
            )
        if isinstance(first, Span):
            raise InputError("this is an interval, and the quantity is a number")
        if link.relation == "∝":
            return _best(link.readings, self._proportional)
        is_bound = link.relation[0] in "<>"
        outcome = self._identical(link.readings, link.relation == "=")
        if outcome.verdict == "holds" and link.relation in ("<", ">") and claim.quantity not in _BOUNDS:
            return replace(outcome, verdict="fails", diagnosis="The two sides are equal.")
        side = ">" if (claim.quantity or "").startswith("min") else "<"
        if outcome.verdict == "holds" and is_bound and claim.quantity in _BOUNDS and link.relation[0] != side:
            doubt = f"The right side is {claim.quantity}, but the sign points the other way."
            return replace(outcome, verdict="undecided", diagnosis=doubt)
        if outcome.verdict == "holds":
            return outcome
        if is_bound:
            return self._as_bound(link, outcome)
        if link.relation == "≈":
            return judge_approximation(outcome, self._derived, self._domain())
        return self._allowing_for_rounding(link, outcome) if is_constant else outcome

    def equates(self, expr: Expr, link: Link) -> bool:
        """Whether the link is proved to equal expr, in each case in which the quantity is not just zero."""
        leaves = [case.leaf for case in _nonzero_cases(self._derived.parts_on(self._domain()))]
        given = GivenFormula([Leaf(leaf.forks, leaf.needs, Statement(expr)) for leaf in leaves])
        checker = LinkChecker(replace(self._claim, quantity=None), given, False, {})
        return checker.check(replace(link, relation="="), True, False).verdict == "holds"

    def _without_met_conditions(self, reading: Reading) -> Reading:
        """What is left of sqrt(n)^2 need not be shown where the problem makes n positive."""
        if not (marks := reading.expr.atoms(Defined)):
            return reading
        domain = Domain.of(self._derived.requirements)
        met = (mark for mark in marks if domain.implies(next(needs(mark))))
        return replace(reading, expr=reading.expr.xreplace(dict.fromkeys(met, sympy.S.One)))

    def _domain(self) -> Domain:
        return Domain.of(self._claim.conditions())

    def _first_case(self) -> Case | None:
        return next((part for part in self._derived.parts_on(self._domain()) if isinstance(part, Case)), None)

    def _judged(self, reading: Reading, *assumed: Basic) -> Outcome:
        """Where printed cases overlap, each that applies must be right."""
        expr = reading.expr
        outcome = judge(self._claim, self._derived, expr, assumed, self._diagnose)
        is_partial = any(cases.args[-1][1] is not sympy.true for cases in expr.atoms(sympy.Piecewise))
        if outcome.verdict == "fails" and is_partial and NO_VALUE in outcome.diagnosis:
            doubt = f"Its cases may leave some values out: say which in `assume`. {outcome.diagnosis}"
            return replace(outcome, verdict="undecided", diagnosis=doubt, witness={})
        if outcome.verdict != "holds":
            return outcome
        for turned in _with_each_case_first(expr) if expr != self._derived.piecewise else ():
            if (other := judge(self._claim, self._derived, turned, assumed)).verdict != "holds":
                return replace(other, read_as=expr, diagnosis=f"Its cases overlap. {other.diagnosis}")
        return with_gaps(outcome, reading, self._derived, Domain.of((*self._claim.conditions(), *assumed)))

    def _identical(self, readings: Sequence[Reading], is_accused: bool) -> Outcome:
        case = self._first_case() if len(readings) > 1 else None
        likeliest = list(readings)
        if case is not None:
            point = _point(case, *(reading.expr for reading in readings))
            right = point(case.expr)
            likeliest.sort(key=lambda reading: not abs(point(reading.expr) - right) <= 1e-3 * abs(right))
        outcome = _best(readings, self._judged, likeliest)
        edit = self._edit(readings) if outcome.verdict == "fails" and self._diagnose and is_accused else ""
        return replace(outcome, diagnosis=f"{edit} {outcome.diagnosis}".strip())

    def _edit(self, readings: Sequence[Reading]) -> str:
        if (case := self._first_case()) is None:
            return ""
        for reading in readings[:_EDITED_READINGS]:
            points = _ordinary_points(case, reading.expr)
            edit = find_edit(
                reading.expr,
                case.expr,
                points,
                lambda expr: replace(self, _diagnose=False)._judged(Reading(expr)).verdict == "holds",
            )
            if edit is not None:
                return f"It is right if {edit.in_words(reading.expr, self._abbreviations)}."
        return ""

    def _as_bound(self, link: Link, outcome: Outcome) -> Outcome:
        """A bound that is not the quantity itself fails only at a point where it is crossed."""
        case, side = self._first_case(), 1 if link.relation[0] == ">" else -1
        bounds = [GivenFormula([stated(reading.expr)]) for reading in link.readings]
        symbols = sorted({*self._derived.symbols, *(x for bound in bounds for x in bound.symbols)}, key=str)
        for point in valid_points(symbols, case.domain, _BOUND_POINTS, lists_in(case.expr)) if case else ():
            right, *values = (value_at(formula, point, _BOUND_DIGITS) for formula in (self._derived, *bounds))
            if right is not None and all(
                v is not None and (right.upper < v.lower if side > 0 else v.upper < right.lower)
                for v in values
            ):
                witness = numbers_at(point)
                place = f"At {assignments(witness)} the" if witness else "The"
                diagnosis = f"{place} bound is {values[0]}, and the right value is {right}."
                return replace(outcome, verdict="fails", diagnosis=diagnosis, witness=witness)
        diagnosis = "It is a bound. No point was found that crosses it, and only equations are proved."
        return replace(outcome, verdict="undecided", diagnosis=diagnosis, witness={})

    def _region(self, reading: Reading) -> Outcome:
        """An interval is judged end by end. Any other set is known only as it is exported."""
        printed, parts = reading.expr, self._derived.parts_on(self._domain())
        cases, whole = [part for part in parts if isinstance(part, Case)], as_piecewise(parts)
        rows = [value for value, _ in printed.args] if printed.is_Piecewise else [printed]
        outcome = Outcome(self._claim, "holds", expression_text(whole), "", printed)
        outcome = _if_all_derived(outcome, parts)
        if [expression_latex(row) for row in rows] == [expression_latex(case.expr) for case in cases] and (
            len(rows) == 1
            or all(_same_conditions(when, case) for (_, when), case in zip(printed.args, cases, strict=True))
        ):
            return outcome
        spans = [_as_span(case.expr) for case in cases]
        if (span := _as_span(printed)) is None or None in spans:
            raise InputError(
                "a region can be compared only as one interval with explicit ends, such as [a, b]"
            )
        judged = []
        for index, side in enumerate(("lower", "upper")):
            ends = [
                Leaf(case.leaf.forks, case.leaf.needs, Statement(own.args[index]))
                for case, own in zip(cases, spans, strict=True)
                if own
            ]
            checker = replace(self, _claim=replace(self._claim, quantity=None), _derived=GivenFormula(ends))
            end = checker._judged(replace(reading, expr=span.args[index]))
            judged.append(replace(end, diagnosis=f"The {side} end: {end.diagnosis}" * bool(end.diagnosis)))
        worst = min(*judged, outcome, key=rank)
        return replace(outcome, verdict=worst.verdict, diagnosis=worst.diagnosis, witness=worst.witness)

    def _proportional(self, reading: Reading) -> Outcome:
        at = [x for x in self._derived.symbols if x.name == self._claim.options.get("at")]
        parts = self._derived.parts_on(self._domain())
        cases = _nonzero_cases(parts)
        if not at or not cases:
            raise InputError(
                "a formula with ∝ is checked as a function of the option `at`: give that a symbol"
            )
        return _if_all_derived(min((self._scaled(reading, case, at[0]) for case in cases), key=rank), parts)

    def _scaled(self, reading: Reading, case: Case, x: sympy.Symbol) -> Outcome:
        """The formula is scaled to be right at one value of x in the case, and must be so at every other."""
        kernel = reading.expr
        bounds = Domain().where(*(fact for fact in case.domain.facts if fact.expr.free_symbols == {x}))
        place = {x: sympy.Rational(next(valid_points([x], bounds, 1), {x: 1})[x])}
        inside = case.domain.resolved(kernel)
        scaled = replace(reading, expr=kernel * with_values(case.expr / inside, place))
        rest = [condition for condition in case.when if not condition.has(x)]
        outcome = replace(self._judged(scaled, *rest), read_as=kernel)
        if outcome.verdict != "holds":
            return replace(
                outcome, diagnosis=f"It is scaled to be right at {x} = {place[x]}. {outcome.diagnosis}"
            )
        if case.domain.strict_sign(with_values(inside, place)) != 1:
            doubt = "It has the right shape, but its constant factor is not shown to be positive."
            return replace(outcome, verdict="undecided", diagnosis=doubt)
        return replace(outcome, diagnosis=f"Up to a constant. {outcome.diagnosis}".strip())

    def _allowing_for_rounding(self, link: Link, outcome: Outcome) -> Outcome:
        """Working in decimals that the problem does not give, such as 0.005956/0.004975, is rounded."""
        if outcome.verdict != "fails" or NUMBER.fullmatch(link.text):
            return outcome
        problem = problem_text(self._claim)
        rounded = [Decimal(text) for text in _DECIMAL.findall(link.text) if text not in problem]
        if not rounded:
            return outcome

        def within(numbers: Sequence[Decimal], units: float) -> Outcome:
            shares = (Decimal(1).scaleb(int(x.as_tuple().exponent)) / x for x in numbers if x)
            return judge_approximation(outcome, self._derived, self._domain(), units * float(sum(shares)))

        near = within([x for x in rounded if len(x.as_tuple().digits) > 2], 1)
        if near.verdict == "consistent":
            return near
        near = within(rounded, 0.5)  # numbers of one or two digits allow too much to confirm
        if near.verdict == "consistent":
            return replace(
                near, verdict="undecided", diagnosis=f"{near.diagnosis} Rounding may explain that."
            )
        return outcome


def _nonzero_cases(parts: Sequence[Case | LeftOut]) -> list[Case]:
    return [part for part in parts if isinstance(part, Case) and part.expr != 0]


def _best(
    readings: Sequence[Reading], judged: Callable[[Reading], Outcome], likeliest: Sequence[Reading] = ()
) -> Outcome:
    """A formula holds if it does under one reading, which is named, and fails only if it does under all."""
    outcomes: dict[Reading, Outcome] = {}
    for reading in likeliest or readings:
        outcomes[reading] = outcome = judged(reading)
        if reading.is_unusual and outcome.verdict == "holds":
            outcomes[reading] = replace(
                outcome, verdict="undecided", diagnosis="Only an unusual reading is right."
            )
        if outcomes[reading].verdict == "holds":
            break
    reading = max((reading for reading in readings if reading in outcomes), key=lambda r: rank(outcomes[r]))
    outcome, notes = outcomes[reading], []
    if outcome.verdict == "fails" and len(readings) > 1:
        notes.append("No other way of reading it is right.")
    elif reading.choices:
        notes.append(
            f"It can be read in several ways. This takes {'; '.join(dict.fromkeys(reading.choices))}."
        )
    if reading.guesses:
        outcome = replace(outcome, verdict="undecided", witness={}) if outcome.verdict == "fails" else outcome
        notes += dict.fromkeys(reading.guesses)
    return replace(outcome, diagnosis=" ".join(filter(None, (outcome.diagnosis, *notes))))


def _if_all_derived(outcome: Outcome, parts: Sequence[Case | LeftOut]) -> Outcome:
    unknown = next((part for part in parts if isinstance(part, LeftOut) and part.is_unknown), None)
    if unknown is None or outcome.verdict != "holds":
        return outcome
    return replace(outcome, verdict="undecided", diagnosis=f"Right where it is derived, but it is {unknown}.")


def _with_each_case_first(expr: Expr) -> Iterator[Expr]:
    for cases in sorted(expr.atoms(sympy.Piecewise), key=sympy.default_sort_key):
        for at, row in enumerate(rows := cases.args):
            if row[1] is not sympy.true and any(not Domain.of([row[1], r[1]]).is_empty for r in rows[:at]):
                yield expr.xreplace(
                    {cases: sympy.Piecewise(row, *rows[:at], *rows[at + 1 :], evaluate=False)}
                )


def _as_span(region: Expr) -> Span | None:
    only = region.args[0] if isinstance(region, Parts) and len(region.args) == 1 else region
    return only if isinstance(only, Span) else None


def _same_conditions(printed: Basic, case: Case) -> bool:
    first, second = Domain.of([printed]), Domain.of(case.when)
    return all(map(first.implies, second.facts)) and all(map(second.implies, first.facts))


def _point(case: Case, *formulas: Expr, seed: int = 0) -> Estimates:
    return typical_point((case.expr, *formulas), case.domain, seed)


def _ordinary_points(case: Case, formula: Expr) -> list[Estimates]:
    """Two points, if possible not so far in a tail that floating point loses its digits."""
    points = (_point(case, formula, seed=seed) for seed in range(_EDIT_POINTS))
    ordinary = list(islice((point for point in points if is_ordinary(point(case.expr))), 2))
    return ordinary if len(ordinary) == 2 else [_point(case, formula, seed=seed) for seed in (0, 1)]
