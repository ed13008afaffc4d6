"""An improper prior is noticed even where a likelihood of zero makes the formula a constant."""

import pytest

import symevidence as se

STEEP = "custom(exp(theta)/theta^2, lo=0, hi=3)"


@pytest.mark.parametrize(
    "problem",
    [
        ("bf01", "poisson(3)", "custom(1/log(2 + theta), lo=0, hi=inf)", 0),
        ("rb", "binomial(3, 2)", "custom(1/sin(theta), lo=0, hi=1)", 0),
        ("bf10", "uniform(3, 4)", STEEP, 5),
        ("bf10", "uniform(3, 4)", f"mixture(0.5, {STEEP}, uniform(4, 6))", 5),
        ("bf01", "uniform(3, 2)", "custom((theta - 0.3)^-2, lo=0.3, hi=3)", 1),
    ],
)
def test_a_divergent_normaliser_is_refused(problem):
    with pytest.raises(se.UndefinedError, match="improper"):
        se.evaluate(*problem)


def test_so_it_is_in_statements():
    with pytest.raises(se.UndefinedError, match="improper"):
        se.evaluate("bf10", "y ~ uniform(0, theta)", f"theta ~ {STEEP}", "theta = 5", data="y = 4")


def test_a_symbolic_end_may_be_the_pole():
    formula = se.derive("bf01", "uniform(3, 2)", "custom(theta^a, lo=l, hi=3)", 1)
    assert formula.evaluate(a=-2, l=1) == 0
    with pytest.raises(se.UndefinedError, match="improper"):
        formula.evaluate(a=-2, l=0)


def test_a_proper_prior_still_gives_zero():
    assert se.evaluate("bf01", "poisson(3)", "custom(exp(-theta)/log(2 + theta), lo=0, hi=inf)", 0) == 0
