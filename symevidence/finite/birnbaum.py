"""Inference bases and Birnbaum's relations: likelihood (L), sufficiency (S) and conditionality (C)."""

from collections.abc import Mapping
from dataclasses import dataclass

from symevidence.errors import InputError, UndefinedError
from symevidence.finite.exact import normal_form, ratio
from symevidence.finite.model import Model
from symevidence.finite.statistics import minimal_sufficient_partition
from symevidence.finite.tables import Entries, Label, Table, fibres
from symevidence.parsing import Scalar


class InferenceBase:
    """A model, or its table, with the outcome that was observed."""

    def __init__(self, model: Model | Entries, observed: Label) -> None:
        self.model: Model = model if isinstance(model, Model) else Model(model)
        self.observed = observed
        self.likelihood: Table = self.model.likelihood(observed)

    def __repr__(self) -> str:
        return f"InferenceBase({self.model}, {self.observed!r})"


@dataclass(frozen=True)
class Link:
    """The witness that two bases are related. The first likelihood is `constant` times the second.

    For S, `matching` takes each minimal sufficient cell of the first model to its twin in the second.
    For C, it takes outcomes of the first to outcomes of the second. On one side these make up the ancillary
    event, and on the other they are the whole sample space.
    """

    relation: str
    first: InferenceBase
    second: InferenceBase
    constant: Scalar
    matching: Mapping[Label, Label] | None = None

    def __str__(self) -> str:
        return f"{self.first.observed!r} {self.relation} {self.second.observed!r}"


def likelihood_relation(first: InferenceBase, second: InferenceBase) -> Link | None:
    """L: the likelihoods are proportional, by one constant for all parameter values."""
    if first.likelihood.keys() != second.likelihood.keys():
        odd = next(iter(first.likelihood.keys() ^ second.likelihood.keys()))
        raise InputError(f"two bases must have the same parameter values, and only one has {odd!r}")
    pairs = [(height, second.likelihood[theta]) for theta, height in first.likelihood.items()]
    if any((ours == 0) != (theirs == 0) for ours, theirs in pairs):
        return None
    constants = {ratio(ours, theirs) for ours, theirs in pairs if theirs != 0}
    return Link("L", first, second, constants.pop()) if len(constants) == 1 else None


def sufficiency_relation(first: InferenceBase, second: InferenceBase) -> Link | None:
    """S: the minimal sufficient statistics have one model and one observed value, up to their labels."""
    if (link := likelihood_relation(first, second)) is None:
        return None
    matching = _embedding(_reduced(first), _reduced(second), 1)
    return None if matching is None else Link("S", first, second, link.constant, matching)


def conditionality_relation(first: InferenceBase, second: InferenceBase) -> Link | None:
    """C: one base is the other given an ancillary event, up to the labels of the outcomes.

    This needs no search, since the event's probability can only be the ratio of the likelihoods.
    """
    if (link := likelihood_relation(first, second)) is None:
        return None
    matching = _embedding(first, second, ratio(1, link.constant))
    if matching is None and (backwards := _embedding(second, first, link.constant)) is not None:
        matching = {ours: theirs for theirs, ours in backwards.items()}
    return None if matching is None else Link("C", first, second, link.constant, matching)


def birnbaum_chain(first: InferenceBase, second: InferenceBase) -> list[Link]:
    """Links C, S, C between two bases in L, through the experiment in which a fair coin chooses one."""
    _constant(first, second)
    parts = {"first": first, "second": second}
    rows = {
        theta: {
            (name, x): ratio(p, 2) for name, base in parts.items() for x, p in base.model.rows[theta].items()
        }
        for theta in first.likelihood
    }
    mixture = Model(rows, (*first.model.order.positive, *second.model.order.positive))
    left, right = (InferenceBase(mixture, (name, base.observed)) for name, base in parts.items())
    return _proved(
        conditionality_relation(first, left),
        sufficiency_relation(left, right),
        conditionality_relation(right, second),
    )


def conditionality_chain(first: InferenceBase, second: InferenceBase) -> list[Link]:
    """Four links of C alone between two bases in L, which shows that C generates all of L.

    Each base is embedded in a table with two ancillary events. One gives the base back, and the other
    gives a coin toss that is the same for both bases.
    """
    constant = _constant(first, second)
    left = _crossed(first, ratio(1, 2 + 2 * constant))
    right = _crossed(second, ratio(constant, 2 + 2 * constant))
    coin = InferenceBase(left.model.conditional([left.observed, "tails"]), left.observed)
    bases = (first, left, coin, right, second)
    return _proved(*map(conditionality_relation, bases, bases[1:]))


def _constant(first: InferenceBase, second: InferenceBase) -> Scalar:
    if (link := likelihood_relation(first, second)) is None:
        raise UndefinedError("the two likelihoods are not proportional, so no chain joins the bases")
    return link.constant


def _proved(*links: Link | None) -> list[Link]:
    found = [link for link in links if link is not None]
    assert len(found) == len(links), "the construction guarantees every link"
    return found


def _crossed(base: InferenceBase, weight: Scalar) -> InferenceBase:
    """The base is run with probability `weight` <= 1/2. Its observed outcome and "tails" make up 1/2."""
    rows = {}
    for theta, row in base.model.rows.items():
        heads = weight * base.likelihood[theta]
        rest = {"tails": ratio(1, 2) - heads, "other": ratio(1, 2) - weight + heads}
        rows[theta] = {("run", x): weight * p for x, p in row.items()} | rest
    return InferenceBase(Model(rows, base.model.order.positive), ("run", base.observed))


def _reduced(base: InferenceBase) -> InferenceBase:
    cell_of = {x: cell for cell in minimal_sufficient_partition(base.model) for x in cell}
    return InferenceBase(base.model.marginal(cell_of), cell_of[base.observed])


def _embedding(part: InferenceBase, whole: InferenceBase, scale: Scalar) -> dict[Label, Label] | None:
    """A one-to-one map of outcomes, observed to observed, that multiplies every probability by `scale`."""

    def column(base: InferenceBase, x: Label, factor: Scalar) -> tuple[Label, ...]:
        heights = base.model.likelihood(x)
        return (x == base.observed, *(normal_form(factor * heights[theta]) for theta in part.likelihood))

    free = fibres(lambda y: column(whole, y, 1), reversed(whole.model.outcomes), "the likelihood")
    matching = {}
    for x in part.model.outcomes:
        if not (twins := free.get(column(part, x, scale))):
            return None
        matching[x] = twins.pop()
    return matching
