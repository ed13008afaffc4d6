"""Events in a finite probability space, and the evidence that one gives about another."""

from collections.abc import Iterable

from sympy import oo

from symevidence.errors import InputError, UndefinedError
from symevidence.finite.exact import normal_form, ratio, total
from symevidence.finite.order import Order, read_order
from symevidence.finite.tables import (
    Entries,
    Event,
    Label,
    Statistic,
    Table,
    fibres,
    labelled,
    members,
    read_distribution,
    read_weights,
    require_label,
)
from symevidence.parsing import Scalar


class Space:
    """Outcomes with their probabilities. An event is an outcome, a collection of them or a test of one.

    An entry that holds symbols is taken to be positive, as is every formula listed in `positive`.
    """

    def __init__(self, probabilities: Entries, positive: Iterable[object] = ()) -> None:
        self.probabilities: Table = read_distribution(probabilities, "the table of probabilities")
        self._order = read_order(positive, self.probabilities.values())

    @classmethod
    def from_counts(cls, counts: Entries, positive: Iterable[object] = ()) -> "Space":
        """Probabilities in proportion to counts or other weights."""
        weights = read_weights(counts, "the table of counts")
        if (size := total(weights.values())) == 0:
            raise InputError("every count is 0")
        known = read_order(positive, [*weights.values(), size]).positive
        return cls({outcome: ratio(weight, size) for outcome, weight in weights.items()}, known)

    @classmethod
    def uniform(cls, outcomes: Iterable[Label]) -> "Space":
        """Equally likely draws from a list. An outcome that is listed twice is twice as likely."""
        if not isinstance(outcomes, Iterable):
            raise InputError(f"uniform takes a list of outcomes, such as range(6), not {outcomes!r}")
        listed = labelled(iter(outcomes), "the list of outcomes")
        return cls.from_counts({key: len(at) for key, at in fibres(listed, listed, "the list").items()})

    def __repr__(self) -> str:
        return f"Space({self.probabilities})"

    def event(self, event: Event) -> frozenset[Label]:
        return members(event, self.probabilities, "outcome")

    def information(self, generator: Statistic, value: Label) -> frozenset[Label]:
        """What is learnt when the information generator, a function of the outcome, shows `value`."""
        groups = fibres(generator, self.probabilities, "the information generator")
        require_label(value, groups, "value of the information generator")
        return frozenset(groups[value])

    def probability(self, event: Event, given: Event | None = None) -> Scalar:
        if given is None:
            return total(self.probabilities[outcome] for outcome in self.event(event))
        condition = self.event(given)
        if (mass := self.probability(list(condition))) == 0:
            raise UndefinedError("the event that is given has probability 0, so nothing is conditional on it")
        return ratio(self.probability(list(self.event(event) & condition)), mass)

    def rb(self, event: Event, given: Event) -> Scalar:
        """The relative belief ratio P(A | C)/P(A)."""
        before, after = self._beliefs(event, given)
        if before == 0:
            raise UndefinedError("the event has probability 0, so it has no relative belief ratio")
        return ratio(after, before)

    def bayes_factor(self, event: Event, given: Event) -> Scalar:
        """The odds of A given C, over the odds of A."""
        return odds_ratio(*self._beliefs(event, given))

    def carnap(self, event: Event, given: Event) -> Scalar:
        """Carnap's difference P(A | C) - P(A)."""
        before, after = self._beliefs(event, given)
        return normal_form(after - before)

    def evidence(self, event: Event, given: Event) -> str:
        """The principle of evidence: "in favour", "against" or "neither"."""
        condition = list(self.event(given))
        before, after = self._beliefs(event, condition)
        order = Order([*self._order.positive, self.probability(condition)])
        return ("neither", "in favour", "against")[order.compare(after, before)]

    def additivity(self, first: Event, second: Event, given: Event) -> tuple[Scalar, Scalar, Scalar]:
        """The three terms whose sum is RB(A or B | C).

        Each is an RB times that event's share of the union: of A, of B, and negated, of both at once.
        """
        a, b, condition = self.event(first), self.event(second), list(self.event(given))

        def term(part: list[Label]) -> Scalar:
            share = self.probability(part, list(a | b))
            return 0 if share == 0 else normal_form(share * self.rb(part, condition))

        return term(list(a)), term(list(b)), normal_form(-term(list(a & b)))

    def _beliefs(self, event: Event, given: Event) -> tuple[Scalar, Scalar]:
        outcomes = list(self.event(event))
        return self.probability(outcomes), self.probability(outcomes, given)


def odds_ratio(before: Scalar, after: Scalar) -> Scalar:
    """The Bayes factor of a hypothesis, from its probability before and after the data."""
    if before in (0, 1):
        raise UndefinedError(
            f"the hypothesis has prior probability {before}, and a Bayes factor needs one between 0 and 1"
        )
    return oo if after == 1 else ratio(after * (1 - before), (1 - after) * before)
