from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symevidence.errors import InputError, LimitError, UndefinedError
from symevidence.finite import Belief, Model, Space, examples, minimal_sufficient_partition

MODEL = Model({"a": ["1/2", "1/4", "1/4"], "b": ["1/4", "1/4", "1/2"], "c": ["1/8", "3/8", "1/2"]})
BELIEF = Belief(MODEL, {"a": "1/8", "b": "3/8", "c": "1/2"})
PSI = {"a": "first", "b": "rest", "c": "rest"}


def test_a_worked_table():
    # At x = 0 the joint probabilities are 2/32, 3/32 and 2/32.
    assert BELIEF.predictive()[0] == F(7, 32)
    assert BELIEF.posterior(0) == {"a": F(2, 7), "b": F(3, 7), "c": F(2, 7)}
    assert BELIEF.rb(0) == {"a": F(16, 7), "b": F(8, 7), "c": F(4, 7)}
    assert (BELIEF.mrbe(0), BELIEF.map(0), MODEL.mle(0)) == (("a",), ("b",), ("a",))
    assert [BELIEF.strength(0, v) for v in "abc"] == [1, F(5, 7), F(2, 7)]
    assert [BELIEF.strength_directional(0, v) for v in "abc"] == [F(2, 7), F(5, 7), F(2, 7)]
    assert (BELIEF.plausible_region(0), BELIEF.plausible_content(0)) == (("a", "b"), F(5, 7))
    assert BELIEF.plausible_region(0, q="8/7") == ("a",)
    assert BELIEF.bayes_factor(0, "a") == F(14, 5)
    assert [BELIEF.rb_region(0, level) for level in ("1/4", "2/7", "0.95")] == [
        ("a",),
        ("a", "b"),
        tuple("abc"),
    ]
    assert [BELIEF.hpd_region(0, level) for level in ("3/7", "1/2")] == [("b",), tuple("abc")]
    assert (BELIEF.bias_against("a"), BELIEF.bias_in_favor("a", at="c")) == (F(1, 2), F(1, 8))


def test_a_marginal_parameter():
    belief = Belief(MODEL, ["1/8", "3/8", "1/2"], psi=PSI)
    assert belief.rb(0) == {"first": F(16, 7), "rest": F(40, 49)}
    assert belief.predictive("rest")[0] == F(5, 28)
    assert belief.bias_in_favor("first", at="rest") == F(5, 28)
    assert MODEL.profile_likelihood(0, PSI) == {"first": F(1, 2), "rest": F(1, 4)}
    assert sum(MODEL.profile_likelihood(x, PSI)["rest"] for x in range(3)) == F(
        9, 8
    )  # so it is no likelihood


def test_ties_count_in_both_biases_and_in_the_estimates():
    belief = Belief([["1/2", "1/2", 0], ["1/2", 0, "1/2"]], "uniform")
    assert belief.bias_against(0) == belief.bias_in_favor(0, at=1) == F(1, 2)
    assert belief.mrbe(0) == belief.model.mle(0) == (0, 1)


def test_likelihood_and_frequentist_regions():
    assert MODEL.relative_likelihood(0) == {"a": 1, "b": F(1, 2), "c": F(1, 4)}
    assert MODEL.likelihood_region(0, "1/2") == ("a", "b")
    assert MODEL.likelihood_region(0, "0.6", psi=PSI) == ("first",)
    assert [MODEL.p_value(0, theta) for theta in "abc"] == [1, F(1, 2), F(1, 8)]
    assert MODEL.p_value(1, "c", statistic=lambda x: x) == F(7, 8)
    assert MODEL.confidence_region(0, "7/8") == ("a", "b")


def test_a_diagnostic_test_in_symbols():
    s, f, p = sympy.symbols("s f p")
    model = Model({"ill": {"+": s, "-": 1 - s}, "well": {"+": f, "-": 1 - f}}, positive=["s - f"])
    belief = Belief(model, [p, 1 - p])
    assert belief.bayes_factor("+", "ill") == s / f
    assert sympy.cancel(belief.rb("+")["ill"] - s / (s * p + f * (1 - p))) == 0
    assert belief.bias_against("ill") == 1 - s
    assert model.mle("-") == ("well",)
    assert belief.mrbe("+") == ("ill",)


@pytest.mark.parametrize(("m", "n"), [(0, 1), (3, 3), (4, 19), (10, 99)])
def test_broads_rule(m, n):
    assert examples.broad_urn(m, n).posterior(m)[n] == F(m + 1, n + 1)


def test_the_word_model_and_its_pooled_rows():
    full, pooled = examples.word_model(3, 3, "1/10"), examples.word_neighbourhood()
    relative = {word: height for word, height in full.relative_likelihood("ab").items() if height}
    assert relative == {"ab": 1, "a": F(13, 21)}
    assert pooled.relative_likelihood("x")["r(x)"].subs({"k": 3, "delta": F(1, 10)}) == F(13, 21)
    assert full.probability(lambda x: x != "" and x[:-1] == "a", "a") == F(3, 4) - F(1, 10)
    assert examples.word_model(2, 2, "delta").mle("a") == ("a",)


rows = st.lists(st.integers(1, 4), min_size=4, max_size=4).map(lambda r: [F(w, sum(r)) for w in r])


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(rows, min_size=4, max_size=4), rows, st.integers(0, 3))
def test_identities_against_the_joint_space(table, prior, x):
    belief, whole = Belief(table, prior, psi=lambda theta: theta % 2), Belief(table, prior)
    joint = Space({(t, y): prior[t] * table[t][y] for t in range(4) for y in range(4)})
    rb = belief.rb(x)
    assert rb[0] == joint.rb(lambda o: o[0] % 2 == 0, lambda o: o[1] == x)
    assert rb[0] == belief.predictive(0)[x] / belief.predictive()[x]
    assert rb[0] == sum(prior[t] * whole.rb(x)[t] for t in (0, 2)) / belief.prior[0]
    assert sum(belief.prior[v] * rb[v] for v in rb) == sum(belief.posterior(x)[v] / rb[v] for v in rb) == 1
    assert (rb[0] < 1) == (rb[1] > 1)
    cell_of = {y: cell for cell in minimal_sufficient_partition(whole.model) for y in cell}
    reduced = Belief(whole.model.marginal(cell_of), prior)
    assert reduced.bayes_factor(cell_of[x], [0, 2]) == belief.bayes_factor(x, 0)


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: Model({"a": [1], "b": [0.5, 0.6]}), InputError, "the row for 'b' sums to 11/10"),
        (lambda: Model([[1], [0.5, 0.5]]), InputError, "rows differ in length"),
        (lambda: Model([0.5, 0.5]), InputError, "the row for 0 must be a mapping or a list"),
        (lambda: Model([["p", "q"]]), InputError, r"sums to p \+ q"),
        (lambda: Belief(MODEL, [0.5, 0.5]), InputError, "2 entries, and the model has 3 rows"),
        (lambda: Belief(MODEL, {"d": 1}), InputError, "unknown parameter value in the prior 'd'"),
        (lambda: Belief(MODEL, "uniform", psi={"a": 1}), InputError, "psi has no value for 'b'"),
        (lambda: Belief(MODEL, "uniform", psi=lambda t: [t]), InputError, "hashable"),
        (lambda: BELIEF.rb(3), InputError, "unknown outcome 3"),
        (lambda: BELIEF.strength(0, "d"), InputError, "unknown value of psi"),
        (lambda: BELIEF.rb_region(0, 95), InputError, "between 0 and 1"),
        (lambda: Belief(MODEL, {"a": 1}).strength(0, "b"), UndefinedError, "prior probability 0"),
        (lambda: Belief(MODEL, {"a": 1}).bayes_factor(0, "b"), UndefinedError, "prior probability 0"),
        (lambda: Belief([[1, 0], [0, 1]], [1, 0]).rb(1), UndefinedError, "no posterior"),
        (lambda: Model([[1, 0]]).mle(1), UndefinedError, "under every parameter value"),
        (lambda: examples.broad_urn(5, 4), InputError, "larger than the population"),
        (lambda: examples.word_model(26, 20, 0.1), LimitError, "at most"),
        (lambda: examples.word_model(2, 2, 0.9), InputError, "delta must be"),
    ],
)
def test_refusals(action, error, message):
    with pytest.raises(error, match=message):
        action()
