from fractions import Fraction as F
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy.utilities.iterables import multiset_partitions

from symevidence import finite
from symevidence.errors import InputError, LimitError, UndefinedError
from symevidence.finite import InferenceBase, Model

RATES = (F(1, 4), F(1, 2), F(2, 3))
TOSSES = Model({p: {"HH": p * p, "HT": p * (1 - p), "TH": (1 - p) * p, "TT": (1 - p) ** 2} for p in RATES})
HEADS = Model({p: [(1 - p) ** 2, 2 * p * (1 - p), p * p] for p in RATES})
WAITING = Model({p: {"H": p, "TH": (1 - p) * p, "TT": (1 - p) ** 2} for p in RATES})


def test_sufficiency():
    assert finite.minimal_sufficient_partition(TOSSES) == (("HH",), ("HT", "TH"), ("TT",))
    assert finite.is_sufficient(TOSSES, lambda x: x.count("H"))
    assert not finite.is_sufficient(TOSSES, lambda x: x[0])
    link = finite.sufficiency_relation(InferenceBase(TOSSES, "HT"), InferenceBase(HEADS, 1))
    assert link.matching == {("HH",): (2,), ("HT", "TH"): (1,), ("TT",): (0,)}
    assert finite.sufficiency_relation(InferenceBase(TOSSES, "HH"), InferenceBase(HEADS, 1)) is None


def test_two_stopping_rules_are_in_l_alone():
    pair = InferenceBase(HEADS, 1), InferenceBase(WAITING, "TH")
    assert finite.likelihood_relation(*pair).constant == 2
    assert finite.sufficiency_relation(*pair) is None
    assert finite.conditionality_relation(*pair) is None


def test_c_is_not_transitive():
    row, table, column = finite.examples.intransitive_conditionality()
    assert finite.conditionality_relation(table, row).matching == {(1, 1): (1, 1), (1, 2): (1, 2)}
    assert finite.conditionality_relation(column, table).constant == 3
    assert finite.conditionality_relation(row, column) is None
    assert finite.likelihood_relation(row, column).constant == F(2, 3)
    assert finite.ancillaries(table.model, maximal=True) == [
        (((1, 1), (1, 2)), ((2, 1), (2, 2))),
        (((1, 1), (2, 1)), ((1, 2), (2, 2))),
    ]


def assert_witnessed(link):
    """Check a witness against the definition, on the bare tables."""
    ours, theirs = link.first.model.rows, link.second.model.rows
    for theta in ours:
        if link.relation == "S":
            for cell, twin in link.matching.items():
                assert sum(ours[theta][x] for x in cell) == sum(theirs[theta][y] for y in twin)
        else:
            masses = (
                sum(ours[theta][x] for x in link.matching),
                sum(theirs[theta][y] for y in link.matching.values()),
            )
            assert max(masses) == 1 and masses[0] == link.constant * masses[1]
            assert all(ours[theta][x] == link.constant * theirs[theta][y] for x, y in link.matching.items())
            assert link.matching[link.first.observed] == link.second.observed


@pytest.mark.parametrize(
    ("chain", "relations"), [(finite.birnbaum_chain, "CSC"), (finite.conditionality_chain, "CCCC")]
)
@pytest.mark.parametrize("order", [1, -1])
def test_chains(chain, relations, order):
    first, second = (InferenceBase(HEADS, 1), InferenceBase(WAITING, "TH"))[::order]
    links = chain(first, second)
    assert "".join(link.relation for link in links) == relations
    assert links[0].first is first and links[-1].second is second
    assert all(one.second is following.first for one, following in pairwise(links))
    for link in links:
        assert_witnessed(link)


def test_chains_and_ancillaries_in_symbols():
    first = InferenceBase({1: ["a", "1 - a"], 2: ["b", "1 - b"]}, 0)
    second = InferenceBase({1: ["a/3", "1 - a/3"], 2: ["b/3", "1 - b/3"]}, 0)
    assert len(finite.conditionality_chain(first, second)) == 4
    mixture = finite.birnbaum_chain(first, second)[1].first.model
    coin = ((("first", 0), ("first", 1)), (("second", 0), ("second", 1)))
    assert finite.ancillaries(mixture, maximal=True) == [coin]


rows = st.lists(st.integers(1, 2), min_size=5, max_size=5).map(lambda r: [F(w, sum(r)) for w in r])


@settings(max_examples=20, derandomize=True, deadline=None)
@given(rows, st.permutations(range(5)))
def test_the_search_finds_what_brute_force_finds(row, shuffle):
    table = [row, [row[at] for at in shuffle]]
    expected = {
        frozenset(map(tuple, cells))
        for cells in multiset_partitions(list(range(5)))
        if all(sum(table[0][x] - table[1][x] for x in cell) == 0 for cell in cells)
    }
    model = Model(table)
    found = finite.ancillaries(model)
    assert len(found) == len(expected) and set(map(frozenset, found)) == expected
    assert all(finite.is_ancillary(model, {x: cell for cell in cells for x in cell}) for cells in found)


def test_refusals():
    assert not finite.is_ancillary(TOSSES, lambda x: x[0])
    with pytest.raises(UndefinedError, match="not proportional"):
        finite.birnbaum_chain(InferenceBase(HEADS, 0), InferenceBase(HEADS, 1))
    with pytest.raises(InputError, match="same parameter values"):
        finite.likelihood_relation(InferenceBase(HEADS, 0), InferenceBase([[1]], 0))
    with pytest.raises(LimitError, match="at most 20 outcomes"):
        finite.ancillaries(Model([["1/21"] * 21]))
    with pytest.raises(LimitError, match="too many to list"):
        finite.ancillaries(Model([["1/12"] * 12]))
