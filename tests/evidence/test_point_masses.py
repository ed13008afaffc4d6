"""Relative belief where priors in statements have point masses. The values are by hand."""

from math import exp, sqrt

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
