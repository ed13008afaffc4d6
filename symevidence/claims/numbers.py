"""Verdicts on printed numbers and regions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from symevidence.budget import SECOND, spent
from symevidence.claims.claim import Claim
from symevidence.claims.diagnosis import explain
from symevidence.claims.inputs import Point, RoundedInputs
from symevidence.claims.outcome import Outcome, assignments
from symevidence.claims.rounding import RoundingCheck
from symevidence.claims.search import WITHIN, find_witness, side_of_value
from symevidence.errors import InputError, LimitError, ParseError, UnprovedError
from symevidence.evidence import QUANTITIES
from symevidence.formula.value import Region, Value
from symevidence.limits import MAX_DIGITS, WORK_SECONDS
from symevidence.parsing.printed import (
    Printed,
    PrintedRegion,
    other_readings,
    parse_printed,
    parse_printed_region,
)

_SPARE_DIGITS = 5  # shown beyond the printed ones
_TIE_DIGITS = (30, 200)  # further digits tried when the value is too close to call
_WITHIN_ERROR = "The value is within the sampling error that was printed."
_PADDED = "Assuming that the zeros at its end are padding."


def check_printed(claim: Claim, text: str, digits: int, diagnose: bool) -> Outcome:
    if claim.is_region:
        return _check_region(claim, parse_printed_region(text), digits)
    outcome = _check_number(claim, parse_printed(text), digits, diagnose)
    for other in other_readings(text) if outcome.verdict == "fails" else ():
        if _check_number(claim, parse_printed(other), digits, False).verdict != "fails":
            doubt = f"It fails as it stands, but not if it means {other}: write it in one way or the other."
            outcome = Outcome(claim, "undecided", outcome.computed, doubt)
    if claim.quantity and (caveat := QUANTITIES[claim.quantity].caveat):
        return replace(outcome, diagnosis=f"{outcome.diagnosis} The value is the {caveat}.".strip())
    return outcome


def _check_number(claim: Claim, printed: Printed, digits: int, diagnose: bool) -> Outcome:
    needed = min(printed.digits + _SPARE_DIGITS, MAX_DIGITS)
    try:
        value = _value(claim, max(digits, needed))
    except UnprovedError as error:
        return _without_digits(claim, printed, error)
    except (ParseError, LimitError):
        raise
    except InputError:
        # r = 1.00 has no Bayes factor, but the numbers that round to it have.
        check = RoundingCheck(RoundedInputs(claim), printed, needed, None)
        if not check.is_defined():
            raise
        return check.outcome(None)
    inputs = RoundedInputs(claim)
    if _settled_side(claim, printed, value) == WITHIN:
        return _admitted(claim, str(value), [(printed, value)])
    outcome = Outcome(claim, "fails", str(value))
    if inputs.inputs:
        check = RoundingCheck(inputs, printed, needed, value)
        outcome = check.outcome(str(value))
        if diagnose:
            outcome = check.with_range(outcome)
    if diagnose and outcome.verdict != "consistent":
        outcome = replace(outcome, diagnosis=f"{outcome.diagnosis} {explain(inputs, printed, value)}".strip())
    return outcome


def _admitted(claim: Claim, computed: str, pairs: Sequence[tuple[Printed, Value]]) -> Outcome:
    """The verdict when each printed number admits its value: `holds` only if the value rounds to it."""
    if any(printed.sampled for printed, _ in pairs):
        return Outcome(claim, "consistent", computed, _WITHIN_ERROR)
    if any(printed.padded and side_of_value(printed.unpadded(), value) != WITHIN for printed, value in pairs):
        return Outcome(claim, "consistent", computed, _PADDED)
    return Outcome(claim, "holds", computed)


def _without_digits(claim: Claim, printed: Printed, error: UnprovedError) -> Outcome:
    """A value that is exactly zero may have no provable digit, and still an enclosure that decides."""
    ends = None if claim.rounded else claim.derive().enclose()
    if ends is None or (holds := printed.decide(*ends)) is None:
        raise error
    diagnosis = f"The value lies from {ends[0]:g} to {ends[1]:g}; {error}"
    is_strict = not printed.sampled and printed.unpadded().decide(*ends)
    return Outcome(
        claim, "fails" if not holds else "holds" if is_strict else "consistent", diagnosis=diagnosis
    )


def _value(claim: Claim, digits: int) -> Value:
    value = claim.evaluate(digits)
    if not isinstance(value, Value):
        raise InputError(f"the value is a region, {value}, and not one number")
    return value


def _settled_side(claim: Claim, printed: Printed, value: Value) -> int:
    side = side_of_value(printed, value)
    for digits in (min(value.digits + more, MAX_DIGITS) for more in _TIE_DIGITS):
        if side is None:
            side = side_of_value(printed, _value(claim, digits))
    if side is None:
        raise UnprovedError(
            f"the value is {value}: to {digits} digits, that is the edge of what prints as {printed.text}; "
            "could not prove on which side it lies"
        )
    return side


def _check_region(claim: Claim, printed: PrintedRegion, digits: int) -> Outcome:
    digits = min(max(digits, printed.digits + _SPARE_DIGITS), MAX_DIGITS)
    region = _region(claim, digits)
    inputs = RoundedInputs(claim)
    side, fault = _first_fault(printed, region)
    if side == WITHIN:
        return _admitted(claim, str(region), [*zip(chain(*printed.intervals), chain(*region), strict=True)])
    if not inputs.inputs:
        return Outcome(claim, "undecided" if side is None else "fails", str(region), fault)

    def side_at(point: Point) -> int | None:
        try:
            return _first_fault(printed, _region(inputs.at(point), digits))[0]
        except (InputError, UnprovedError):
            return None

    witness = find_witness(side_at, inputs.landmarks(), spent() + WORK_SECONDS * SECOND)
    if witness is None:
        tried = "No inputs tried within their rounding give it, but for a region no proof covers all of them."
        return Outcome(claim, "undecided", str(region), f"{fault} {tried}")
    named = inputs.named(witness)
    diagnosis = f"Within the rounding of the inputs: {assignments(named)} gives it."
    return Outcome(claim, "consistent", str(region), diagnosis, witness=named)


def _region(claim: Claim, digits: int) -> Region:
    region = claim.evaluate(digits)
    assert isinstance(region, Region)
    return region


def _first_fault(printed: PrintedRegion, region: Region) -> tuple[int | None, str]:
    """The side on which the first wrong end lies, and a sentence about it."""
    if surplus := len(region.intervals) - len(printed.intervals):
        counts = f"The number of intervals is {len(region.intervals)}, not {len(printed.intervals)}."
        return (1 if surplus > 0 else -1), counts
    unsettled = ""
    for printed_ends, ends in zip(printed.intervals, region.intervals, strict=True):
        for printed_end, end in zip(printed_ends, ends, strict=True):
            side = side_of_value(printed_end, end)
            if side is None:
                unsettled = f"The end {end} is too close to a tie to call; ask for more digits."
            elif side != WITHIN:
                return side, f"The end printed as {printed_end.text} is {end}."
    return (None, unsettled) if unsettled else (WITHIN, "")
