"""Sufficient and ancillary statistics of a finite model, each as the partition of outcomes that it makes."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from math import lcm

import sympy

from symevidence.errors import LimitError
from symevidence.finite.exact import ratio, total
from symevidence.finite.model import Model
from symevidence.finite.tables import Key, Label, Statistic, fibres
from symevidence.limits import MAX_ANCILLARIES, MAX_ANCILLARY_OUTCOMES
from symevidence.parsing import Scalar, to_sympy

Cell = tuple[Label, ...]
Partition = tuple[Cell, ...]


def minimal_sufficient_partition(model: Model) -> Partition:
    """The outcomes grouped by their likelihood function, up to a constant factor."""

    def normalised_likelihood(x: Label) -> tuple[tuple[Label, Scalar], ...]:
        heights = {theta: height for theta, height in model.likelihood(x).items() if height != 0}
        size = total(heights.values())
        return tuple((theta, ratio(height, size)) for theta, height in heights.items())

    return tuple(map(tuple, fibres(normalised_likelihood, model.outcomes, "the likelihood").values()))


def is_sufficient(model: Model, statistic: Statistic) -> bool:
    """Whether the statistic, a function or mapping of the outcome, determines the minimal sufficient one."""
    cell_of = {x: cell for cell, xs in enumerate(minimal_sufficient_partition(model)) for x in xs}
    return all(
        len({cell_of[x] for x in xs}) == 1 for xs in fibres(statistic, cell_of, "the statistic").values()
    )


def is_ancillary(model: Model, statistic: Statistic) -> bool:
    """Whether the statistic has one distribution under every parameter value."""
    first, *others = model.marginal(statistic).rows.values()
    return all(row == first for row in others)


def ancillaries(model: Model, maximal: bool = False) -> list[Partition]:
    """Every ancillary partition, the trivial one included; with `maximal`, those that none refines."""
    outcomes = model.outcomes
    if len(outcomes) > MAX_ANCILLARY_OUTCOMES:
        raise LimitError(
            f"the search for ancillaries takes at most {MAX_ANCILLARY_OUTCOMES} outcomes, and this model has "
            f"{len(outcomes)}; is_ancillary checks one statistic at any size"
        )
    # A set of outcomes is a bit mask, and is its own index in `sums`.
    sums = [0]
    for code in _codes(model):
        sums += [partial + code for partial in sums]
    events = _bounded(mask for mask, code in enumerate(sums) if mask and not code)
    if maximal:
        events = _smallest(events)
    return [
        tuple(tuple(x for at, x in enumerate(outcomes) if mask >> at & 1) for mask in cover)
        for cover in _bounded(_covers(len(sums) - 1, events))
    ]


def _codes(model: Model) -> list[int]:
    """An integer for each outcome, such that an event is ancillary just when its integers sum to 0."""
    outcomes = model.outcomes
    first, *others = model.rows.values()
    codes = [0] * len(outcomes)
    for row in others:
        for equation in _rational_equations([row.get(x, 0) - first.get(x, 0) for x in outcomes]):
            scale = lcm(*(entry.denominator for entry in equation))
            digits = [int(entry * scale) for entry in equation]
            base = 2 * sum(map(abs, digits)) + 1
            codes = [code * base + digit for code, digit in zip(codes, digits, strict=True)]
    return codes


def _rational_equations(differences: Sequence[Scalar]) -> list[list[Fraction]]:
    """The coefficients of each monomial: formulas sum to 0 for all values of their symbols if these do."""
    exprs = [to_sympy(difference) for difference in differences]
    common = sympy.lcm_list([sympy.denom(sympy.together(expr)) for expr in exprs])
    terms = [sympy.expand(sympy.cancel(expr * common)).as_coefficients_dict() for expr in exprs]
    monomials = {monomial for term in terms for monomial in term}
    return [[Fraction(term.get(monomial, 0)) for term in terms] for monomial in monomials]


def _smallest(events: list[int]) -> list[int]:
    smallest: list[int] = []
    for event in events:  # a subset has a lower mask, so it comes first
        if all(inner & ~event for inner in smallest):
            smallest.append(event)
    return smallest


def _covers(rest: int, events: list[int]) -> Iterator[tuple[int, ...]]:
    """Every way to split `rest` into the events, all of which lie within it."""
    if not rest:
        yield ()
    for event in events:
        if event & rest & -rest:
            for cover in _covers(rest ^ event, [other for other in events if not other & event]):
                yield (event, *cover)


def _bounded(found: Iterator[Key]) -> list[Key]:
    listed = list(islice(found, MAX_ANCILLARIES + 1))
    if len(listed) > MAX_ANCILLARIES:
        raise LimitError(f"this model has more than {MAX_ANCILLARIES:,} ancillaries, too many to list")
    return listed
