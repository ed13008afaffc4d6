"""The verdict on each finding of a paper, under the procedure that its results share."""

from collections import Counter
from dataclasses import fields, replace
from typing import Any

from symevidence.claims import Claim, Outcome, verify_claim
from symevidence.claims.outcome import FLAGGED
from symevidence.errors import InputError, UnprovedError
from symevidence.parsing.printed import parse_printed
from symevidence.scan import wording
from symevidence.scan.choices import Doubt, Reason
from symevidence.scan.grounds import Grounds
from symevidence.scan.paper import UNREADABLE, Finding, Paper, Result, Tie
from symevidence.scan.priors import Given
from symevidence.scan.procedure import Case, settle
from symevidence.scan.readings import TWO_SIDED, Reading, readings_of
from symevidence.scan.review import Checked
from symevidence.scan.search import Search
from symevidence.scan.slips import Slip, likely_slip

_NO_STATISTIC = Doubt(Reason.NO_STATISTIC, "no test statistic was found beside it")
_NO_SUCH_FORM = Doubt(Reason.OTHER_METHOD, "its test has no such form")
_TOO_CLOSE = "it lies too close to the edge of the rounding to call"


class Judge:
    """Settles the procedure of a paper, and then gives each finding its verdict."""

    def __init__(self, paper: Paper, given: Given, digits: int, search: Search) -> None:
        self._given, self._digits, self._search = given, digits, search
        self._lacks: dict[Finding, list[Doubt]] = {}
        # The p-values come first, as they show the sides and the sample of each test.
        p_values = self._cases([finding for finding in paper.findings if not finding.is_factor], {})
        settle(p_values, search)
        p_of = {case.finding.result: case for case in reversed(p_values)}
        factors = self._cases([finding for finding in paper.findings if finding.is_factor], p_of)
        habits = settle(factors, search, p_values)
        for case in factors:
            if case.partner and case.printed.relation == "=":
                case.partner.partner = case
        # A p-value that needed an unlikely sample may have it, if its Bayes factor needs the same.
        if again := {case: None for case in p_values if case.partner and case.objections}:
            habits = settle(
                list(again), search, [case for case in (*p_values, *factors) if case not in again]
            )
        self.cases = {case.finding: case for case in (*p_values, *factors)}
        self._grounds = Grounds([*p_values, *factors], habits, search, given)
        confirmed = [case for case in self.cases.values() if case.match and case.is_confirmed]
        self._support = Counter(_procedure(case.match) for case in confirmed if case.match)
        self._right = {(case.finding.is_factor, case.finding.printed): case.finding for case in confirmed}

    def outcome(self, finding: Finding) -> Checked:
        if case := self.cases.get(finding):
            try:
                return (
                    self._confirmed(case, case.match)
                    if case.match and case.is_confirmed
                    else self._missed(case)
                )
            except (InputError, UnprovedError) as refusal:
                reason = Reason.UNPROVED if isinstance(refusal, UnprovedError) else Reason.IMPOSSIBLE
                self._lacks[finding] = [Doubt(reason, str(refusal))]
        number, is_reciprocal = finding.claimed
        order = finding.label.order or "10"
        quantity = f"bf{order[::-1] if is_reciprocal else order}" if finding.is_factor else "p_value"
        return _undecided(
            finding, Claim("", quantity=quantity, printed=number), self._lacks[finding], "Not checked: "
        )

    def _cases(self, findings: list[Finding], p_of: dict[Result, Case]) -> list[Case]:
        cases = []
        for finding in findings:
            lacks = [
                Doubt(Reason.UNREADABLE, f"the sign or number in {mention} could not be read")
                for mention in (finding.value, *finding.result.tests)
                if mention.relation == UNREADABLE or (mention is not finding.value and mention.span is None)
            ]
            try:
                printed = parse_printed(finding.claimed[0])
            except InputError as error:
                lacks.append(Doubt(Reason.UNREADABLE, str(error)))
            if not lacks:
                p = p_of.get(finding.result)
                readings, lacks = readings_of(finding, self._given, bool(p and p.sides != TWO_SIDED))
                cases += [Case(finding, printed, readings, p)] if readings else []
            self._lacks[finding] = lacks or [_NO_SUCH_FORM if finding.result.tests else _NO_STATISTIC]
        return cases

    def _confirmed(self, case: Case, match: Reading) -> Checked:
        finding, claim = case.finding, self._search.claim(match, case.printed)
        guesses = [f"that it belongs to {finding.result}"] * (finding.tie is not Tie.FIRM)
        guesses += [claim.guessed] if claim.guessed else []
        if not guesses and not claim.rounded and finding.result.tests:
            guesses.append(f"{claim.model}, which {finding.result} allows")
        outcome = verify_claim(replace(claim, guessed=", ".join(guesses)), self._digits, diagnose=False)
        if outcome.verdict not in ("holds", "consistent"):
            raise UnprovedError(outcome.diagnosis if outcome.verdict != "fails" else _TOO_CLOSE)
        if match.design.is_range:
            band = wording.band(self._grounds.band(case, match), 2)
            diagnosis = f"Assuming {outcome.claim.guessed}. What the paper leaves open allows {band}."
            return _checked(
                finding, replace(outcome, diagnosis=diagnosis), Reason.RANGE, test=match.kind.name
            )
        reason = (
            Reason.ASSUMED if guesses else Reason.EXACT if outcome.verdict == "holds" else Reason.ROUNDING
        )
        return _checked(finding, outcome, reason, test=match.kind.name)

    def _missed(self, case: Case) -> Checked:
        finding, grounds = case.finding, self._grounds
        expected = grounds.expected(case)
        claim, band = self._search.claim(expected, case.printed), grounds.band(case, expected)
        doubts = grounds.doubts(case, expected)
        barring = [doubt for doubt in doubts if grounds.bars(case, expected, doubt)]
        twin = self._right.get((finding.is_factor, finding.printed))
        slip = None if barring else likely_slip(case, expected, twin, self._search)
        if slip and slip.is_innocent and finding.is_factor:  # a borrowed sample may be a few subjects off
            barring = [doubt for doubt in doubts if doubt.reason is Reason.NO_SAMPLE]
        if barring or not slip:
            right = wording.value(finding, expected.quantity, band, case.printed)
            gives = f"{wording.source(finding, expected)} gives {right}"
            return _undecided(finding, claim, barring, f"{gives}, but ", expected.kind.name)

        if grounds.partner_misses(case) and slip.reason in (Reason.MISMATCH, Reason.RELATION):
            slip = Slip(
                Reason.STATISTIC, "a misprint in the statistic, which gives neither p nor the Bayes factor"
            )
        room = [doubt.words for doubt in doubts] + grounds.room(case, expected, slip)
        outcome = None if room else verify_claim(claim, self._digits, diagnose=False)
        if outcome is None or outcome.verdict == "undecided":
            doubt = wording.sentence("; ".join(dict.fromkeys(room)) or "no proof covers the whole rounding")
            outcome = verify_claim(claim := replace(claim, doubt=doubt), self._digits, diagnose=False)
        if outcome.verdict not in FLAGGED:
            raise UnprovedError(outcome.diagnosis if outcome.verdict == "error" else _TOO_CLOSE)
        texts = wording.flag(
            finding, expected, claim, band, case.printed, slip, self._support[_procedure(expected)]
        )
        outcome = replace(outcome, diagnosis=texts.pop("diagnosis"))
        is_decisive = grounds.changes_the_decision(case, expected)
        return _checked(
            finding, outcome, slip.reason, test=expected.kind.name, decision_error=is_decisive, **texts
        )


def _procedure(reading: Reading) -> object:
    design = reading.choice("design")
    return (
        reading.kind,
        reading.quantity == "p_value",
        reading.prior,
        reading.alternative == TWO_SIDED,
        design and design.scope and design.words,
    )


def _undecided(finding: Finding, claim: Claim, doubts: list[Doubt], opening: str, test: str = "") -> Checked:
    reasons = "; ".join(dict.fromkeys(doubt.words.rstrip(".") for doubt in doubts))
    return _checked(
        finding, verify_claim(replace(claim, unchecked=f"{opening}{reasons}.")), doubts[0].reason, test=test
    )


def _checked(finding: Finding, outcome: Outcome, reason: Reason, **more: Any) -> Checked:
    claim = replace(outcome.claim, where=finding.place, note="".join(finding.quote))
    known: dict[str, Any] = {field.name: getattr(outcome, field.name) for field in fields(outcome)} | {
        "claim": claim
    }
    return Checked(
        **known,
        cause=reason,
        as_printed=finding.printed,
        label=wording.label(finding),
        quote=finding.quote,
        **more,
    )
