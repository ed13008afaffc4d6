from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symevidence.errors import InputError, LimitError, UndefinedError, UnprovedError
from symevidence.finite import Space, examples

DIE = Space.uniform(range(1, 7))
EVEN, HIGH = {2, 4, 6}, {4, 5, 6}


def test_measures_of_evidence_on_a_die():
    assert DIE.probability(EVEN, given=HIGH) == F(2, 3)
    assert DIE.rb(EVEN, HIGH) == F(4, 3)
    assert DIE.bayes_factor(EVEN, HIGH) == 2
    assert DIE.carnap(EVEN, HIGH) == F(1, 6)
    assert [DIE.evidence(EVEN, c) for c in (HIGH, {1, 2, 3}, {1, 2})] == ["in favour", "against", "neither"]
    assert DIE.bayes_factor(EVEN, 2) == sympy.oo


def test_an_event_is_a_label_a_collection_or_a_test():
    assert DIE.probability(3) == F(1, 6)
    assert DIE.rb(iter(EVEN), iter(HIGH)) == DIE.rb(lambda face: face % 2 == 0, range(4, 7)) == F(4, 3)
    assert Space.uniform("aab").probability("a") == F(2, 3)
    assert Space([0.1, "0.2", F(7, 10)]).probability([0, 1]) == F(3, 10)


@pytest.mark.parametrize(
    ("host", "preference", "switching"),
    [("knowing", "1/2", F(2, 3)), ("knowing", 1, F(1, 2)), ("knowing", 0, 1), ("ignorant", "1/2", F(1, 2))],
)
def test_monty_hall(host, preference, switching):
    game = examples.monty_hall(host, preference)
    seen = game.information(lambda o: (o[1], o[0] == o[1]), (3, False))
    assert game.probability(lambda o: o[0] == 2, given=seen) == switching


def test_the_crime_in_symbols():
    m, m1, n, n1 = sympy.symbols("m m1 n n1")
    town, local = examples.crime(), {"local student", "other local"}
    assert town.rb("local student", local) == m / m1
    assert town.rb({"local student", "other student"}, local) == n1 * m / (m1 * n)
    with pytest.raises(UnprovedError, match="depends on the sign"):
        town.evidence({"local student", "other student"}, local)


def test_evidence_for_a_part_and_against_the_whole():
    town, local = examples.crime(1000, 100, 200, 5), {"local student", "other local"}
    assert town.evidence("local student", local) == "in favour"
    assert town.evidence({"local student", "other student"}, local) == "against"


def test_a_symbol_has_no_sign_unless_one_is_stated():
    table = {"both": "1/4 + d", "a": "1/4 - d", "c": "1/4 - d", "neither": "1/4 + d"}
    events = {"both", "a"}, {"both", "c"}
    with pytest.raises(UnprovedError):
        Space(table).evidence(*events)
    assert Space(table, positive="d").evidence(*events) == "in favour"
    assert Space(table, positive=["-d"]).evidence(*events) == "against"


def test_surds_are_exact():
    space = Space(["1/sqrt(2)", "1 - sqrt(2)/2"])
    assert space.rb(0, 0) == sympy.sqrt(2)
    assert space.evidence(1, 0) == "against"


subsets = st.sets(st.integers(0, 5), min_size=1)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 9), min_size=6, max_size=6), subsets, subsets, subsets)
def test_symmetry_and_additivity(counts, a, b, c):
    space = Space.from_counts(counts)

    def size(event):
        return sum(counts[outcome] for outcome in event)

    assert space.rb(a, c) == space.rb(c, a) == F(size(a & c) * sum(counts), size(a) * size(c))
    assert sum(space.additivity(a, b, c)) == space.rb(a | b, c)


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: Space({"a": 0.5, "b": 0.4}), InputError, "sums to 9/10, not 1"),
        (lambda: Space([1 / 3] * 3), InputError, 'write a third as "1/3"'),
        (lambda: Space({"a": 1.5, "b": -0.5}), InputError, "entry 'b' is negative"),
        (lambda: Space({"a": "1/0"}), InputError, "entry 'a'.*division by zero"),
        (lambda: Space({"a": None}), InputError, "entry 'a'"),
        (lambda: Space({"a": "inf"}), InputError, "infinite"),
        (lambda: Space({}), InputError, "empty"),
        (lambda: Space("ab"), InputError, "mapping or a list"),
        (lambda: Space.from_counts([0, 0]), InputError, "every count is 0"),
        (lambda: Space(range(10**12)), LimitError, "at most"),
        (lambda: Space(["(a + b + c + d)^100", "1 - (a + b + c + d)^100"]), LimitError, "multiplied out"),
        (lambda: Space(["p^(10^8)", "1 - p^(10^8)"]), LimitError, "multiplied out"),
        (lambda: DIE.probability({7}), InputError, "unknown outcome 7"),
        (lambda: DIE.information(lambda face: face % 2, 2), InputError, "choose from: 1, 0"),
        (lambda: DIE.probability(1, given=[]), UndefinedError, "probability 0"),
        (lambda: DIE.rb([], HIGH), UndefinedError, "probability 0"),
        (lambda: DIE.bayes_factor([], HIGH), UndefinedError, "prior probability 0"),
        (lambda: examples.crime(10, 3, 4, 5), InputError, "negative"),
        (lambda: examples.monty_hall("knows"), InputError, "did you mean 'knowing'"),
        (lambda: examples.monty_hall("knowing", 2), InputError, "between 0 and 1"),
    ],
)
def test_refusals(action, error, message):
    with pytest.raises(error, match=message):
        action()
