"""The verdict on one finding: it fails only when it is firmly tied, and no reading gives it."""

from dataclasses import replace
from decimal import Decimal

from symevidence.claims import Claim, Outcome, verify_claim
from symevidence.claims.rounding import NO_WITNESS
from symevidence.errors import InputError, UnprovedError
from symevidence.parsing.printed import parse_printed
from symevidence.scan.designs import Designs, designs_of
from symevidence.scan.findings import Finding, Paper
from symevidence.scan.labels import Label, label_of
from symevidence.scan.mentions import Kind
from symevidence.scan.numerals import other_readings
from symevidence.scan.readings import TWO_SIDED, Reading, readings_of
from symevidence.scan.splits import Search

_SOFTWARE_LIMITS = ("inf", "infinity", "∞", "2.2e-16", "2e-16", "2.2 × 10^-16", "2 × 10^-16")


def judge(paper: Paper, finding: Finding, digits: int) -> Outcome:
    label = label_of(finding.value)
    unread = Claim("", quantity=next(iter(label.quantities)), printed=finding.printed)
    if finding.result is None:
        return _undecided(unread, ["it could not be tied to a test"])
    found = designs_of(finding, finding.result)
    readings = readings_of(paper, finding, label, found.designs)
    if not readings:
        return _undecided(unread, found.doubts or ["its test has no such one-sided form"])
    doubts = _doubts(paper, finding, label, found)
    if found.exploratory or not finding.firm or (label.unusual and finding.value.kind is Kind.FACTOR):
        readings = [reading for reading in readings if reading.plain]
    first = _evenest(readings[0], finding.printed)
    try:
        search = Search(finding.printed)
        if claim := _first_fit(search, readings, doubts):
            if not finding.firm:
                tied = f"that it belongs to {finding.result.tests[0]}"
                claim = replace(claim, guessed=", ".join(filter(None, (tied, claim.guessed))))
            return _checked(claim, digits, diagnose=False)
        if not doubts:
            first = _with_hypotheses_swapped(search, readings) or first
            outcome = _checked(first, digits, diagnose=False)
            if outcome.verdict != "fails":
                return outcome
            if not (
                doubts := _may_be_adjusted(paper, finding, outcome) or _may_be_misread(finding, readings)
            ):
                return _failure(first, _tried(readings), digits)
    except (InputError, UnprovedError) as refusal:
        doubts.append(str(refusal))
    return _undecided(first, doubts, "No reading gives it, but {}. " + _tried(readings))


def _first_fit(search: Search, readings: list[Reading], doubts: list[str]) -> Claim | None:
    for reading in readings:
        try:
            if claim := search.fit(reading):
                return claim
        except (InputError, UnprovedError) as refusal:
            # An impossible guess, such as n = 2 for r(2), is no reading at all.
            if isinstance(refusal, UnprovedError) or reading is readings[0]:
                doubts.append(str(refusal))
    return None


def _with_hypotheses_swapped(search: Search, readings: list[Reading]) -> Claim | None:
    """The commonest slip shows under one design only, so that is the design to diagnose."""
    for reading in readings:
        if reading.plain and reading.prior:
            swapped = reading.quantity[:-2] + reading.quantity[:-3:-1]
            if claim := search.fit(replace(reading, quantity=swapped)):
                return replace(claim, quantity=reading.quantity)
    return None


def _doubts(paper: Paper, finding: Finding, label: Label, found: Designs) -> list[str]:
    """Why a number that no reading gives may still be right."""
    value, factor = finding.value, finding.value.kind is Kind.FACTOR
    unread = factor and paper.priors.candidates(found.designs[0].family, finding.sentence_number).unread
    reasons = {
        "it may belong to another test": not finding.firm,
        "the number may be cut short": value.damaged,
        "it is given only roughly": value.relation == "≈",
        "software prints this at the end of its range": finding.printed.lower() in _SOFTWARE_LIMITS,
        f"{value.name} is not the plain quantity": label.unusual,
        "the sentence names another method": finding.sentence.other_method,
        "the sentence names a correction": not factor and finding.sentence.corrected,
        "the paper names a prior that could not be read; give it with --prior": unread,
        "the paper names another way to compute Bayes factors": factor and paper.cues.approximated,
    }
    return [*found.doubts, *(reason for reason, applies in reasons.items() if applies)]


def _may_be_adjusted(paper: Paper, finding: Finding, outcome: Outcome) -> list[str]:
    """A correction named anywhere in the paper can have made a p-value larger, but not smaller."""
    if finding.value.kind is Kind.P and paper.cues.adjusted and outcome.computed:
        larger = parse_printed(finding.printed).lower >= Decimal(outcome.computed)
        return ["the paper names a correction that would make it larger"] if larger else []
    return []


def _may_be_misread(finding: Finding, readings: list[Reading]) -> list[str]:
    return [
        f"{reason}, and {other} would fit"
        for other, reason in other_readings(finding.printed, finding.value.raised, finding.decimal_comma)
        if _first_fit(Search(other), readings, [])
    ]


def _evenest(reading: Reading, printed: str) -> Claim:
    return reading.claim(reading.design.sizes[-1], printed)


def _checked(claim: Claim, digits: int, diagnose: bool) -> Outcome:
    """A number that the engine refuses is not the user's bad input."""
    outcome = verify_claim(claim, digits, diagnose)
    return _undecided(claim, [outcome.diagnosis]) if outcome.verdict == "error" else outcome


def _failure(claim: Claim, tried: str, digits: int) -> Outcome:
    outcome = _checked(claim, digits, diagnose=True)
    shown = ", ".join(filter(None, (claim.model, claim.prior, claim.alternative)))
    details = outcome.diagnosis.removeprefix(NO_WITNESS).strip()
    diagnosis = f"No reading gives it. Computed for {shown}: {details} {tried}"
    return replace(outcome, diagnosis=diagnosis) if outcome.verdict == "fails" else outcome


def _undecided(claim: Claim, reasons: list[str], frame: str = "Not checked: {}.") -> Outcome:
    return verify_claim(replace(claim, unchecked=frame.format("; ".join(dict.fromkeys(reasons)))))


def _tried(readings: list[Reading]) -> str:
    designs = {}
    for reading in readings:  # the widest run of sizes comes last
        design = reading.design
        run = f"every split of {design.total} into two groups" if design.total else "two equal groups"
        designs[design.model] = run if len(design.sizes) > 1 else design.filled(design.model, design.sizes[0])
    priors = dict.fromkeys(reading.prior for reading in readings if reading.prior)
    sides = dict.fromkeys(r.alternative if r.alternative == TWO_SIDED else "one-sided" for r in readings)
    quantities = dict.fromkeys(reading.quantity for reading in readings)
    groups = (designs.values(), priors, sides, quantities if len(quantities) > 1 else ())
    return f"Tried: {'; '.join(' or '.join(group) for group in groups if group)}."
