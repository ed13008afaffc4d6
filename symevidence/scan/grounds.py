"""What a miss amounts to: undecided, suspect or a failure, given how the rest of the paper fares."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from symevidence.claims.search import BELOW, WITHIN
from symevidence.errors import InputError, UnprovedError
from symevidence.parsing.printed import parse_printed
from symevidence.scan.choices import Doubt, Reason, Standing, Weight
from symevidence.scan.cues import Cue
from symevidence.scan.doubts import doubts_about
from symevidence.scan.numerals import other_readings
from symevidence.scan.priors import Given
from symevidence.scan.procedure import Case, Habits
from symevidence.scan.readings import TWO_SIDED, Reading
from symevidence.scan.search import ROUGH, Band, Search, as_decimal
from symevidence.scan.slips import Slip, is_inverted

_MIN_SUPPORT = 2  # other results that establish a choice
_FAR = 0.5  # the share by which a Bayes factor must miss every reading, if none is stated or established
_GROSS_FACTOR, _GROSS_P = 30, 10  # how many times off
_EVIDENCE = Decimal(3)  # the usual step, at which a Bayes factor is said to support a hypothesis
_MISREAD_TABLE = Doubt(Reason.UNSURE_TIE, "most p-values of its table miss, so it may have been misread")


class Grounds:
    def __init__(self, cases: Sequence[Case], habits: Habits, search: Search, given: Given) -> None:
        self._habits, self._search, self._given = habits, search, given
        # Of the results that could be checked, how many were confirmed and how many were not.
        self._record: dict[object, Counter[bool]] = defaultdict(Counter)
        for case in cases:
            if case.printed.relation == "=" and (case.is_confirmed or self._is_sure(case)):
                self._record[_peers(case)][case.is_confirmed] += 1
                self._record[_peers(case), case.finding.study][case.is_confirmed] += 1
        # The same for the Bayes factors that each doubt hangs over: it is idle if they match in spite of it.
        self._in_spite_of: dict[str, Counter[bool]] = defaultdict(Counter)
        for case in (case for case in cases if case.finding.is_factor and case.printed.relation == "="):
            with suppress(InputError, UnprovedError):
                reading = case.match if case.match and case.is_confirmed else self.expected(case)
                for doubt in self._own_doubts(case, reading):
                    self._in_spite_of[doubt.words][case.is_confirmed] += 1

    def expected(self, case: Case) -> Reading:
        """The likeliest reading, or the one that its own p-value or its reciprocal points to."""
        allowed = [reading for reading, objections in self._habits.ranked(case) if not objections]
        sides = case.p.sides if case.p else TWO_SIDED
        alike = (reading for reading in allowed if sides != TWO_SIDED and reading.alternative == sides)
        if case.match and any(objection.aspect == "label" for objection in case.objections):
            alike = (reading for reading in allowed if reading.choices[:-1] == case.match.choices[:-1])
        return next(alike, (allowed or case.readings)[0])

    def band(self, case: Case, reading: Reading) -> Band:
        """What the reading gives; or, where it stands for a range of designs, what they all give."""

        def apart_from_design(one: Reading) -> object:
            return one.prior, one.alternative, one.quantity, one.choice("sample")

        bands = [self._search.band(reading, 0)]
        for other in case.readings:
            is_open = other.design.is_range and all(
                c.standing <= Standing.DEFAULT for c in other.design.choices if c.aspect == "design"
            )
            if is_open and apart_from_design(other) == apart_from_design(reading):
                with suppress(InputError, UnprovedError):
                    bands.append(self._search.band(other, 0))
        return Band(min(band.lower for band in bands), max(band.upper for band in bands))

    def doubts(self, case: Case, expected: Reading) -> list[Doubt]:
        finding, record = case.finding, self._record[_peers(case)]
        doubts = self._own_doubts(case, expected) + [
            Doubt(Reason.UNREADABLE, f"{why}, and {other} would fit")
            for other, why in other_readings(
                finding.printed, finding.value.number, finding.value.raised, finding.decimal_comma
            )
            if self.band(case, expected).side(parse_printed(other)) == WITHIN
        ]
        is_misread = finding.table is not None and not finding.is_factor and _mostly_misses(record)
        return doubts + [_MISREAD_TABLE] * is_misread

    def bars(self, case: Case, expected: Reading, doubt: Doubt) -> bool:
        """Whether the doubt leaves the number undecided."""
        both_miss = case.partner and not case.partner.is_confirmed and case.partner.printed.relation == "="
        if doubt.reason is Reason.NO_SAMPLE and both_miss and case.finding.result.test("r"):
            return True  # p and the Bayes factor both turn on n, so the borrowed n is the likelier fault
        if doubt.weight in (Weight.QUESTION, Weight.BAR):
            return doubt.weight is Weight.BAR
        record = self._record[_peers(case)]
        sample = expected.choice("sample")
        is_far_fetched = doubt.reason is Reason.NO_SAMPLE and doubt.weight is Weight.UNLESS_HABIT
        if self._is_gross(case, expected) and not is_far_fetched:
            return False
        if doubt.weight is Weight.UNLESS_USUAL:
            return record[False] > max(record[True], 1)
        confirmed = sum(self._record[peers][True] for peers in {_peers(case), _peers(case, sure_ones=True)})
        is_habit = confirmed >= max(_MIN_SUPPORT if expected.is_a_guess else 1, record[False])
        if (
            is_habit
            and case.printed.digits > 1
            and not expected.design.is_range
            and is_inverted(case, expected, self._search)
        ):
            return False
        if doubt.weight is Weight.UNLESS_ALONE:
            return not is_habit or self._record[_peers(case), case.finding.study][False] > 1
        if doubt.reason is Reason.NO_SAMPLE and sample:
            if case.p and case.p.is_confirmed and sample in case.p.votes:
                return False
            is_another = any(objection.aspect == "sample" for objection in case.objections)
            is_habit = is_habit and not is_another and self._habits.prevails(case, sample)
        if doubt.weight is Weight.UNLESS_GROSS:
            others = self._in_spite_of[doubt.words]
            return not case.finding.is_factor or others[True] < _MIN_SUPPORT * max(others[False], 1)
        return not is_habit

    def room(self, case: Case, expected: Reading, slip: Slip) -> list[str]:
        """What, besides its doubts, keeps a number from failing."""
        finding, objection = case.finding, next(iter(case.objections), None)
        is_open = objection and objection.standing < Standing.DENIED
        is_denied = objection and objection.standing is Standing.DENIED
        is_shared = objection and self._habits.support(case, objection)
        is_unpinned = (
            finding.is_factor and slip.reason is not Reason.INVERTED and not self._is_pinned(case, expected)
        )
        reasons = {
            "the paper does not rule out another reading": is_open
            or (slip.reason is Reason.INVERTED and not (finding.label.order or is_denied)),
            "the paper's words rule that out, unless they were meant for other results": is_denied,
            "the difference is slight": slip.is_innocent,
            "other results depart from the stated analysis in the same way": is_shared and not is_open,
            "most such results miss, so the analysis may be another": _mostly_misses(
                self._record[_peers(case)]
            ),
            "its p-value misses too, so the statistic may be misprinted": finding.is_factor
            and self.partner_misses(case),
            "the paper does not state its prior": is_unpinned,
        }
        return [words for words, applies in reasons.items() if applies]

    def partner_misses(self, case: Case) -> bool:
        return bool(case.partner and not case.partner.is_confirmed and self._is_sure(case.partner))

    def changes_the_decision(self, case: Case, expected: Reading) -> bool:
        """Whether the printed number and the right one lie on different sides of alpha, or of 3, 1 or 1/3."""
        least, most, lower, upper = self._as_ratios(case, expected)
        if case.printed.relation == "=" and "log" not in expected.quantity:
            least = most = as_decimal(case.printed.value)
        steps = (
            (_EVIDENCE, Decimal(1), 1 / _EVIDENCE)
            if case.finding.is_factor
            else (Decimal(case.finding.paper.alpha),)
        )
        return any((most <= step < lower) or (upper <= step <= least and most > step) for step in steps)

    def _own_doubts(self, case: Case, expected: Reading) -> list[Doubt]:
        is_too_large = self._search.band(expected).side(case.printed) == BELOW
        doubts = [*case.refusals, *doubts_about(case.finding, expected, is_too_large, self._given)]
        if case.p and case.p.is_confirmed and case.p.votes and case.finding.table is not None:
            # The row's own p-value shows that its cells stand under their heads.
            return [
                d._replace(weight=Weight.QUESTION) if d.reason is Reason.UNSURE_TIE else d for d in doubts
            ]
        return doubts

    def _is_sure(self, case: Case) -> bool:
        """Whether a miss would tell against our reading of the paper."""
        with suppress(InputError, UnprovedError):
            return all(
                doubt.weight < Weight.UNLESS_GROSS for doubt in self._own_doubts(case, self.expected(case))
            )
        return False

    def _is_pinned(self, case: Case, expected: Reading) -> bool:
        """Whether the prior is stated or established, or the number is far from every reading."""
        prior = expected.choice("prior")
        if (
            prior is None
            or prior.standing is Standing.STATED
            or self._habits.support(case, prior) >= _MIN_SUPPORT
        ):
            return True
        if Cue.OTHER_TEST in case.finding.paper.cues:
            return False
        for reading in case.readings:
            with suppress(InputError):
                if not reading.is_contradicted and self._search.fit(reading, case.printed, _FAR):
                    return False
        return True

    def _is_gross(self, case: Case, expected: Reading) -> bool:
        """Whether it points the other way, and by more than any usual method could make it."""
        finding = case.finding
        if finding.is_factor and not finding.label.order:
            return False
        least, most, lower, upper = self._as_ratios(case, expected)
        factor, step = (
            (_GROSS_FACTOR, Decimal(1)) if finding.is_factor else (_GROSS_P, Decimal(finding.paper.alpha))
        )
        is_far_below = most <= step < lower and ROUGH.multiply(most, factor) < lower
        return is_far_below or (upper < step <= least and ROUGH.multiply(upper, factor) < least)

    def _as_ratios(self, case: Case, expected: Reading) -> list[Decimal]:
        """The printed ends and the right ones, off any logarithmic scale."""
        ends = [
            as_decimal(end) for end in (case.printed.lower, case.printed.upper, *self.band(case, expected))
        ]
        if "log" not in expected.quantity:
            return [max(end, Decimal(0)) for end in ends]
        return [ROUGH.power(10, end) if "log10" in expected.quantity else ROUGH.exp(end) for end in ends]


def _peers(case: Case, sure_ones: bool = False) -> object:
    """The results that one misreading of ours would make miss together. Guesses stand apart."""
    finding, first = case.finding, case.readings[0]
    table = None if finding.is_factor else finding.table
    return finding.is_factor, first.kind.name, table, first.is_a_guess and not sure_ones


def _mostly_misses(record: Counter[bool]) -> bool:
    """Not counting the result in question."""
    return record[False] - 1 > max(record[True], 1)
