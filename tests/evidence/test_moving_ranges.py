"""What statements need of their parameters is proved, where the range of one moves with another too."""

import pytest

import symevidence as se

NESTED = "a ~ uniform(0, 1); b ~ uniform(0, a)"


def test_a_share_of_a_moving_range_is_a_rate():
    # b/a is uniform and independent of a, so it has the posterior beta(4, 8), and b has half its mean.
    mean = se.evaluate("posterior_mean", "k ~ binomial(10, b/a)", NESTED, data="k = 3", of="b", digits=6)
    assert float(mean) == pytest.approx(1 / 6, rel=1e-5)


def test_a_difference_that_may_be_negative_is_no_rate():
    with pytest.raises(se.InputError, match="from 0 to 1"):
        se.evaluate("posterior_mean", "k ~ binomial(10, a - 2*b)", NESTED, data="k = 3", of="b")


@pytest.mark.parametrize("law", ["truncated(normal(0, 1), a, b)", "custom(exp(-y), lo=a, hi=b)"])
def test_ends_that_may_cross_are_refused(law):
    with pytest.raises(se.InputError, match="not proved for all values"):
        se.evaluate(
            "posterior_mean", f"y ~ {law}", "a ~ uniform(0, 2); b ~ uniform(1, 3)", data="y = 1.5", of="b"
        )


def test_a_column_in_another_case_does_not_make_a_latent_value_observed():
    model = "y ~ normal(t, 1); t ~ normal(u, 1)"
    with pytest.raises(se.InputError, match="call it t if t is observed"):
        se.evaluate("posterior_mean", model, "u ~ flat", data={"y": 1, "T": 9})
    assert se.evaluate("posterior_mean", model, "u ~ flat", data={"Y": 1}) == 1
    assert se.evaluate("posterior_mean", model, "u ~ flat", data={"Y": 1, "t": 9}) == 9


@pytest.mark.parametrize(("number", "expected"), [("2", 0.75), ("-1", -1.5), ("sqrt(2)", 1.5 / 2**0.5)])
def test_a_name_for_a_number_may_stand_in_a_formula(number, expected):
    mean = se.evaluate("posterior_mean", f"y ~ normal(a*t, 1); t = {number}", "a ~ flat", data="y = [1, 2]")
    assert float(mean) == pytest.approx(expected)
