"""The routine for each node in several parameters. It gets the node's arguments, with tuples as tuples."""

from collections.abc import Callable, Sequence

from flint import fmpq

from symevidence.balls.joint import exact_tests
from symevidence.balls.joint.ordering import beta_exceeds
from symevidence.balls.joint.surprise import surprise_mass
from symevidence.balls.numbers import Plain, ball
from symevidence.errors import UnprovedError
from symevidence.special import joint

Row = Sequence[Plain]


def _rationals(row: Row) -> list[fmpq]:
    rationals = [x for x in row if type(x) is fmpq]
    if len(rationals) < len(row):
        raise UnprovedError("could not prove: an exact test needs rational numbers, to settle its ties")
    return rationals


def _counts(row: Row) -> list[int]:
    return [int(x.p) for x in _rationals(row)]


def _fisher(first: Row, second: Row, side: Plain) -> Plain:
    k1, rest1, k2, rest2, way = _counts([*first, *second, side])
    return exact_tests.fisher_p_value(k1 + rest1, k1, k2 + rest2, k2, way)


def surprise(level: Plain, upper: bool, gammas: Sequence[Row], powers: Sequence[Row]) -> Plain:
    return surprise_mass(gammas, powers, ball(level).log(), upper)


ROUTINES: dict[type, Callable[..., Plain]] = {
    joint.BetaExceeds: beta_exceeds,
    joint.FisherTest: _fisher,
    joint.HaldaneTest: lambda counts: exact_tests.hardy_weinberg_p_value(*_counts(counts)),
    joint.MultinomialTest: lambda counts, null: exact_tests.multinomial_p_value(
        _counts(counts), _rationals(null)
    ),
}
