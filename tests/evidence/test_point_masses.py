"""Relative belief where priors in statements have point masses. The values are by hand."""

from math import exp, log, sqrt

import pytest

import symevidence as se

RATES = {"model": "k1 ~ binomial(2, p1); k2 ~ binomial(2, p2)", "data": "k1 = 2; k2 = 1"}
SPIKE = "mixture(0.5, point(0.5), beta(1, 1))"
POINTS = "mixture(0.5, point(0.25), point(0.5))"
WEIGHED = {
    "model": "y ~ normal(m, 1); k ~ bernoulli(w)",
    "prior": "m ~ mixture(w, point(0), normal(0, 1)); w ~ beta(1, 1)",
    "data": "y = 1; k = 1",
}
AT_SPIKE, IN_SLAB = exp(-1 / 2) / 3, exp(-1 / 4) / sqrt(2) / 6  # the shares of the marginal likelihood


@pytest.mark.parametrize(
    ("first", "second", "null", "expected"),
    [
        (SPIKE, "beta(1, 1)", "p1 = p2", 81 / 70),
        (SPIKE, "beta(1, 1)", "p2 = p1", 81 / 70),
        (SPIKE, SPIKE, "p1 = p2", 36 / 35),
        (SPIKE, SPIKE, "p1 - p2 = 0", 36 / 35),
        (POINTS, POINTS, "p1 = p2", 38 / 35),
        (SPIKE, "beta(1, 1)", "p1 = 0.25; p2 = 0.5", 9 / 28),
        (SPIKE, "beta(1, 1)", "p1 = 0.5; p2 = 0.5", 9 / 7),
    ],
)
def test_two_rates(first, second, null, expected):
    found = se.evaluate("rb", prior=f"p1 ~ {first}; p2 ~ {second}", null=null, **RATES)
    assert float(found) == pytest.approx(expected)


def test_a_difference_with_three_values():
    problem = RATES | {"prior": f"p1 ~ {POINTS}; p2 ~ {POINTS}"}
    assert float(se.evaluate("strength", null="p1 = p2", **problem)) == pytest.approx(23 / 35)
    assert float(se.evaluate("rb_at", of="p1 - p2", at=0.25, **problem)) == pytest.approx(48 / 35)
    assert se.evaluate("mrbe", of="p1 - p2", **problem) == 0.25


def test_a_spike_whose_weight_is_a_parameter():
    found = se.evaluate("rb", null="m = 0", **WEIGHED)
    assert float(found) == pytest.approx(2 * AT_SPIKE / (AT_SPIKE + IN_SLAB))
    assert se.evaluate("strength", null="m = 0", **WEIGHED) == 1
    assert se.evaluate("mrbe", of="m", **WEIGHED) == 0


def test_a_null_outside_a_moving_support():
    model, prior = "y ~ normal(m, 1); k ~ poisson(h)", "m ~ uniform(0, h); h ~ uniform(1, 2)"
    with pytest.raises(se.UndefinedError, match="outside the support"):
        se.evaluate("rb", model, prior, "m = 1.5; h = 1.2", data="y = 1; k = 1")


def test_a_point_mass_at_a_scale_of_zero_is_named():
    prior = "m ~ normal(0, t); t ~ mixture(0.5, point(0), exponential(1))"
    with pytest.raises(se.UndefinedError, match="point mass t = 0"):
        se.evaluate("posterior_mean", "y ~ normal(m, 1)", prior, data="y = 1", of="t")


def test_a_pole_inside_an_inner_integral_does_not_cut_the_outer_range():
    problem = {
        "model": "y ~ normal(0, a + b)",
        "prior": "a ~ uniform(1, 2); b ~ uniform(1, 2)",
        "data": "y = 0",
    }
    # The likelihood is 1/(a + b). Its mean is log(1.4) where b - a = 0.5, and 10 log 2 - 6 log 3 in all.
    found = se.evaluate("rb", null="b - a = 0.5", digits=4, **problem)
    assert float(found) == pytest.approx(log(1.4) / (10 * log(2) - 6 * log(3)), rel=1e-3)


def test_a_relative_belief_that_jumps_at_the_null_is_refused():
    with pytest.raises(se.UndefinedError, match="jumps at 0"):
        se.evaluate(
            "rb",
            prior="p1 ~ beta(1, 1); p2 ~ mixture(0.5, point(0), beta(1, 1))",
            null="p1 = p2",
            **RATES | {"data": "k1 = 0; k2 = 0"},
        )


def test_an_equation_has_its_parameter_on_the_left():
    with pytest.raises(se.InputError, match="on the left"):
        se.evaluate("p_value", "y ~ normal(m, 1)", "m ~ flat", "0 = m", "greater", data="y = [1, 1]")


def test_an_inequality_names_one_cell():
    with pytest.raises(se.InputError, match="several cells"):
        se.evaluate("ev", "y ~ multinomial(p)", "p ~ jeffreys", "p > 0.5", data="y = [2, 2, 2]")
