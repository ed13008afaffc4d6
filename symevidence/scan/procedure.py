"""The simplest procedure that explains a paper's results together.

Authors keep to one procedure. Each result first takes its likeliest reading that gives its number. The
choices made are then counted, and each result chooses again: it now prefers what the others chose, and may
not use what they speak against.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from symevidence.budget import SECOND, spent
from symevidence.errors import InputError, UnprovedError
from symevidence.parsing.printed import Printed
from symevidence.scan.choices import Choice, Doubt, Reason, Standing
from symevidence.scan.cues import Cue
from symevidence.scan.paper import Finding
from symevidence.scan.readings import BESIDE_ONE_SIDED, TWO_SIDED, Reading
from symevidence.scan.search import Search

Option = tuple[str, int]
_ROUNDS = 4
_CASE_WORK = 4 * SECOND
_MIN_RIVALS = 2  # results that overrule a default
_MIN_TWO_SIDED = 4  # Bayes factors that show that theirs do not follow the sides of p
# An unusual choice is a habit if so many results make it, and they are such a share of all with its topic.
_HABITS = ((2, 1 / 3), (4, 1 / 8))


@dataclass(eq=False)
class Case:
    """A finding on its way to a verdict."""

    finding: Finding
    printed: Printed
    readings: list[Reading]
    partner: "Case | None" = None  # the p-value of the same result, or the Bayes factor
    refusals: list[Doubt] = field(default_factory=list)
    match: Reading | None = None  # it gives the number
    objections: tuple[Choice, ...] = ()  # the choices of `match` that the paper does not allow
    _fits: dict[Reading, Reading | None] = field(default_factory=dict)
    _work: float = 0

    @property
    def p(self) -> "Case | None":
        return self.partner if self.finding.is_factor else None

    @property
    def is_confirmed(self) -> bool:
        return self.match is not None and not self.objections

    @property
    def votes(self) -> tuple[Choice, ...]:
        """A bound would fit nearly any procedure, and so says nothing of it."""
        return self.match.choices if self.match and self.printed.relation == "=" else ()

    @property
    def sides(self) -> str:
        """The alternative, as far as the number shows it."""
        return self.match.alternative if self.match and self.votes and self.is_confirmed else TWO_SIDED

    def fit(self, reading: Reading, search: Search) -> Reading | None:
        if reading not in self._fits:
            start, self._fits[reading] = spent(), None
            try:
                if self._work > _CASE_WORK:
                    raise UnprovedError("not every reading could be tried within the work budget")
                self._fits[reading] = search.fit(reading, self.printed)
            except UnprovedError as refusal:
                self.refusals.append(Doubt(Reason.UNPROVED, str(refusal)))
            except InputError as refusal:  # an impossible guess, such as n = 2 for r(2), is no reading at all
                if reading is self.readings[0]:
                    self.refusals.append(Doubt(Reason.IMPOSSIBLE, str(refusal)))
            self._work += spent() - start
        return self._fits[reading]


class Habits:
    """How often each choice was made. A case's own votes never count for it."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self._counts: dict[tuple[str, object], Counter[Option]] = defaultdict(Counter)
        exact = [case for case in cases if case.printed.relation == "="]
        self._concerned = Counter(choice.topic for case in exact for choice in case.readings[0].choices)
        # Where several sure results speak to a topic, guesses have no say in it.
        sure = Counter(
            c.topic for case in exact if case.match and not case.match.is_a_guess for c in case.votes
        )
        self._own = {
            case: {
                (c.topic, c.option)
                for c in case.votes
                if not case.match.is_a_guess or sure[c.topic] < _MIN_RIVALS
            }
            for case in exact
            if case.match
        }
        for votes in self._own.values():
            for topic, option in votes:
                self._counts[topic][option] += 1

    def support(self, case: Case, choice: Choice) -> int:
        return self._others(case, choice).get(choice.option, 0)

    def prevails(self, case: Case, choice: Choice) -> bool:
        """Whether several other results make the choice, and they are most of those with its topic."""
        support = self.support(case, choice)
        return support >= _MIN_RIVALS and 2 * support >= self._concerned[choice.topic] - 1

    def ranked(self, case: Case) -> list[tuple[Reading, tuple[Choice, ...]]]:
        """The readings with at most one objection, each with it, the likeliest first."""
        choices = {choice for reading in case.readings for choice in reading.choices}
        barred = {choice for choice in choices if not self._allows(case, choice)}
        lags = {choice: self._lag(case, choice) for choice in choices}
        found = [(reading, tuple(c for c in reading.choices if c in barred)) for reading in case.readings]
        return sorted(
            (pair for pair in found if len(pair[1]) <= 1),
            key=lambda pair: (
                len(pair[1]),
                pair[0].is_contradicted,
                sum(map(lags.__getitem__, pair[0].choices)),
            ),
        )

    def _others(self, case: Case, choice: Choice) -> dict[Option, int]:
        own, counts = self._own.get(case, ()), self._counts[choice.topic]
        if choice.scope is None:
            return {}
        return {option: count - ((choice.topic, option) in own) for option, count in counts.items()}

    def _lag(self, case: Case, choice: Choice) -> int:
        """By how many results the commonest choice leads this one."""
        if choice.standing is Standing.STATED:
            return 0
        return max(self._others(case, choice).values(), default=0) - self.support(case, choice)

    def _stays_two_sided(self, case: Case, one_sided: Choice) -> bool:
        """Whether the other Bayes factors are two-sided even beside one-sided p-values."""
        if not case.finding.is_factor or Cue.ONE_SIDED in case.finding.own or self.support(case, one_sided):
            return False
        beside = self._others(case, one_sided._replace(scope=BESIDE_ONE_SIDED))
        return not beside.get(one_sided.option) and sum(beside.values()) >= _MIN_TWO_SIDED

    def _allows(self, case: Case, choice: Choice) -> bool:
        if not Standing.SUGGESTED < choice.standing < Standing.DENIED:
            return choice.standing < Standing.DENIED
        if choice.aspect == "sides" and self._stays_two_sided(case, choice):
            return False
        is_telling = choice.aspect == "sides" or (choice.aspect == "sample" and case.finding.result.test("r"))
        if choice.aspect == "sides" and case.p and case.p.match:
            is_telling = case.p.match.alternative != TWO_SIDED  # a two-sided p may stand with either
        if is_telling and case.partner and choice.option in (vote.option for vote in case.partner.votes):
            return True  # p and the Bayes factor agree on it
        others = self._others(case, choice)
        support = others.pop(choice.option, 0)
        rivals = sum(others.values())
        if choice.standing is Standing.DEFAULT:
            return bool(support) or max(others.values(), default=0) < _MIN_RIVALS
        concerned = self._concerned[choice.topic]
        is_habit = any(support + 1 >= max(count, share * concerned) for count, share in _HABITS)
        return is_habit or (choice.standing is Standing.ORDINARY and not rivals)


def settle(cases: Sequence[Case], search: Search, settled: Sequence[Case] = ()) -> Habits:
    """Give each case its match. Cases that are `settled` already still vote."""
    habits = Habits(settled)
    for _ in range(_ROUNDS):
        before = [(case.votes, case.objections) for case in cases]
        for case in cases:
            fits = ((case.fit(reading, search), objections) for reading, objections in habits.ranked(case))
            case.match, case.objections = next((pair for pair in fits if pair[0]), (None, ()))
        habits = Habits([*settled, *cases])
        if before == [(case.votes, case.objections) for case in cases]:
            break
    return habits
