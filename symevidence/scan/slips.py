"""The likely slip behind a number that the paper's reading does not give."""

from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from symevidence.claims.search import WITHIN
from symevidence.parsing.printed import Printed
from symevidence.scan.choices import Reason
from symevidence.scan.cues import Cue
from symevidence.scan.numerals import Span
from symevidence.scan.paper import Finding
from symevidence.scan.procedure import Case
from symevidence.scan.readings import Reading
from symevidence.scan.search import ROUGH, Search, as_decimal

_OF_ASPECT = {"label": Reason.INVERTED, "sides": Reason.SIDES, "prior": Reason.PRIOR}
_NEAR = 0.05  # the share by which software's own approximations may move a Bayes factor
_MAX_SHIFT = 3  # powers of ten
_MIN_TELLING_DIGITS = 2


class Slip(NamedTuple):
    reason: Reason
    words: str = ""
    is_innocent: bool = False  # the number itself may be as the software gave it


def likely_slip(case: Case, expected: Reading, twin: Finding | None, search: Search) -> Slip:
    """`twin` is a result that is right with the same number."""
    printed, band = case.printed, search.band(expected)
    is_of_design = any(choice.aspect == "design" for choice in case.objections)
    if not (is_of_design and case.finding.result.test("r")) and (near := _near_miss(case, expected, search)):
        return near
    if is_inverted(case, expected, search):
        order = (_reciprocal(expected.quantity) if case.finding.claimed[1] else expected.quantity)[-2:]
        return Slip(Reason.INVERTED, f"BF{order[::-1]} in place of BF{order}")
    if case.match and case.objections and not expected.design.is_range:
        (choice,) = case.objections
        words = choice.described(case.match.design.inputs)
        return Slip(_OF_ASPECT.get(choice.aspect, Reason.DESIGN), words.removeprefix("that "))
    if printed.relation != "=":
        return (
            Slip(Reason.MISMATCH)
            if case.finding.value.number == "ns"
            else _of_a_bound(printed, band.lower, band.upper, Cue.DENIAL in case.finding.own)
        )
    if printed.digits < _MIN_TELLING_DIGITS and case.finding.is_factor:
        return Slip(Reason.MISMATCH)
    for power in (sign * size for size in range(1, _MAX_SHIFT + 1) for sign in (1, -1)):
        if not expected.design.is_range and band.side(_shifted(printed, power)) == WITHIN:
            return Slip(Reason.DECIMAL, "a misplaced decimal point")
    if twin and printed.digits > _MIN_TELLING_DIGITS:
        return Slip(Reason.COPIED, f"the number of {twin.result} ({twin.place}) was copied")
    return Slip(Reason.MISMATCH)


def is_inverted(case: Case, expected: Reading, search: Search) -> bool:
    band, even = search.band(expected), 0 if "log" in expected.quantity else 1
    points_the_other_way = band.upper < even if case.printed.value > even else band.lower > even

    if not (case.finding.is_factor and points_the_other_way):
        return False
    return bool(search.fit(replace(expected, quantity=_reciprocal(expected.quantity)), case.printed))


def _reciprocal(quantity: str) -> str:
    """bf01 for bf10, and log_bf10 for log_bf01."""
    return quantity[:-2] + quantity[-2:][::-1]


def _near_miss(case: Case, expected: Reading, search: Search) -> Slip | None:
    printed, design, is_factor = case.printed, expected.design, case.finding.is_factor
    band = search.band(expected)
    is_slight = is_factor or printed.digits > _MIN_TELLING_DIGITS
    if printed.unit and any(
        0 <= ROUGH.subtract(end, as_decimal(printed.value)) < printed.unit for end in band
    ):
        return Slip(Reason.LAST_DIGIT, "it was cut off, and not rounded", is_slight)
    wider = {name: _cut_off(given) for name, given in design.inputs.items() if isinstance(given, Span)}
    if search.fit(replace(expected, design=replace(design, inputs={**design.inputs, **wider})), printed):
        return Slip(Reason.LAST_DIGIT, "its statistic was cut off, and not rounded", is_innocent=True)
    if printed.unit and is_factor and search.fit(expected, _off_by_one(printed), _NEAR):
        return Slip(Reason.LAST_DIGIT, "rounding, or a slightly different sample", is_innocent=True)
    if printed.unit and printed.digits > 1 and band.side(_off_by_one(printed)) == WITHIN:
        return Slip(Reason.LAST_DIGIT, "a slip in the last digit", is_slight)
    return None


def _of_a_bound(printed: Printed, lower: Decimal, upper: Decimal, is_denied: bool) -> Slip:
    """Whatever misses a bound meets its opposite, so only a bound that is near tells of a slip."""
    bound = as_decimal(printed.value)
    if ROUGH.multiply(lower, Decimal("0.98")) <= bound <= ROUGH.multiply(upper, Decimal("1.02")):
        return Slip(Reason.RELATION, f"{printed.relation} in place of =")
    if is_denied and printed.relation == "<" and bound == Decimal("0.05") and lower > 2 * bound:
        return Slip(Reason.RELATION, "< in place of >")
    return Slip(Reason.MISMATCH)


def _cut_off(span: Span) -> Span:
    """With the numbers that would print so if they were truncated."""
    half = (span.upper - span.lower) / 2 if "." in span.typed else 0
    return Span(span.lower - half, span.upper) if span.middle < 0 else Span(span.lower, span.upper + half)


def _off_by_one(printed: Printed) -> Printed:
    step = (printed.unit or Decimal(0)) / (1 if printed.digits > 1 else 10)
    return replace(printed, lower=as_decimal(printed.lower) - step, upper=as_decimal(printed.upper) + step)


def _shifted(printed: Printed, power: int) -> Printed:
    lower, upper = (ROUGH.scaleb(as_decimal(end), power) for end in (printed.lower, printed.upper))
    return replace(printed, lower=lower, upper=upper)
