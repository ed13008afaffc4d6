import math
import re

import pytest

NORMAL = {"quantity": "bf10", "model": "normal(n=16, mean=1.5, sd=2)", "prior": "normal(0, 3)", "null": 0}


def bf10(sd=2, tau=3, mean=1.5):
    ratio = 16 * tau**2 / sd**2
    return math.exp(8 * mean**2 / sd**2 * ratio / (1 + ratio)) / math.sqrt(1 + ratio)


def phi(x):
    return math.erfc(-x / math.sqrt(2)) / 2


@pytest.mark.parametrize(
    ("printed", "sentence"),
    [
        ("3.1415", "Truncated, not rounded: it should read 3.1416."),
        ("3.1418", "Wrong in the last digit only: it should read 3.1416."),
        ("3.14261", "Right to 3 digits."),
        ("-3.14", "The sign is wrong."),
        ("4.712", "Too large by 50%."),
        ("0.0314", "Too small by a factor of 100."),
        ("< 3", "The value is not below 3."),
        ("0.00", "The value is not zero."),
    ],
)
def test_how_far_off(check, printed, sentence):
    assert check(expression="pi", printed=printed).diagnosis == sentence


def test_steps_of_the_scale(check):
    assert 10 < bf10() < 30
    assert "other side of 1." in check(NORMAL, printed="0.912").diagnosis
    assert "other side of 10, a step of Jeffreys' scale" in check(NORMAL, printed="9.12").diagnosis
    assert "other side" not in check(NORMAL, printed="18.2").diagnosis


@pytest.mark.parametrize(
    ("number", "cause"),
    [
        (1 / bf10(), "BF01 in place of BF10"),
        (bf10() / 10, "a misplaced decimal point"),
        (math.log(bf10()), "ln BF10 in place of BF10"),
        (-math.log10(bf10()), "log10 BF01 in place of BF10"),
        (1 / round(1 / bf10(), 2), "the reciprocal of a rounded BF01"),
        (bf10() * 2 * phi(3 * math.sqrt(36 / 37)), "a one-sided test (greater)"),
        (bf10(sd=math.sqrt(2)), "the model's SD taken for a variance"),
        (bf10(tau=9), "the prior's variance taken for an SD"),
        (bf10(tau=1), "another usual prior (sd = 1)"),
    ],
)
def test_only_the_slip_that_reproduces_the_number_is_offered(check, number, cause):
    assert f"Possible cause: {cause}." in check(NORMAL, printed=f"{number:.5f}").diagnosis


def test_no_slip_is_offered_without_one_that_fits(check):
    assert "Possible" not in check(NORMAL, printed="123.456").diagnosis


def test_a_slip_is_found_through_rounded_inputs(check):
    outcome = check(NORMAL, printed=f"{1 / bf10(mean=1.53):.5f}", rounded=["mean"])
    assert outcome.verdict == "fails"
    assert "BF01 in place of BF10" in outcome.diagnosis


def test_the_width_that_is_offered_gives_the_number(check):
    printed = f"{bf10(tau=5.3):.3f}"
    width = re.search(r"sd = ([\d.]+) would give it", check(NORMAL, printed=printed).diagnosis)[1]
    assert f"{bf10(tau=float(width)):.3f}" == printed


def test_the_e_value_against(check):
    outcome = check(NORMAL, quantity="ev", prior="flat", printed=f"{1 - 2 * phi(-3):.5f}")
    assert "the e-value against the null" in outcome.diagnosis


def test_a_tail_that_leaves_out_the_outcome_seen(check):
    claim = {"quantity": "p_value", "model": "binomial(n=10, k=8)", "null": "0.5", "alternative": "greater"}
    assert "> for ≥" in check(claim, printed=f"{(10 + 1) / 1024:.5f}").diagnosis


def test_degrees_of_freedom_for_n(check):
    # With 1 degree of freedom t is Cauchy, and P(|T| > 1) = 1/2.
    outcome = check(quantity="p_value", model="t(t=1, n1=3)", null=0, printed="0.5000")
    assert "degrees of freedom confused (n1 = 2)" in outcome.diagnosis


def test_one_logarithm_for_another(check):
    diagnosis = check(NORMAL, quantity="log10_bf01", printed=f"{math.log(bf10()):.4f}").diagnosis
    assert "Possible cause: ln BF10 in place of log10 BF01." in diagnosis
    assert "other side of 1." in diagnosis


def test_a_bound_is_offered_only_the_swap(check):
    assert check(NORMAL, printed="< 1").diagnosis.endswith("Possible cause: BF01 in place of BF10.")


SLEEP = {
    "quantity": "ev_against",
    "model": "t(mean1=3/4, sd1=sqrt(5761/1800), n1=10, mean2=233/100, sd2=sqrt(4009/1000), n2=10)",
    "prior": "cauchy(0, sqrt(2)/2)",
    "null": 0,
}


def test_a_small_miss_is_put_down_to_sampling_first(check):
    # The vignette of the R package fbst prints this from 100,000 draws.
    outcome = check(**SLEEP, printed="0.8307837")
    sentences = outcome.diagnosis.split(". ")
    assert outcome.verdict == "fails" and "sampling error" in sentences[1]
    assert check(**SLEEP, printed=sentences[1].split('"')[1]).verdict == "consistent"


def test_a_large_miss_is_not_put_down_to_sampling(check):
    coin = {"model": "binomial(2, 1)", "prior": "beta(1, 1)", "null": 0.5}
    assert "sampling" not in check(quantity="posterior_null", **coin, printed="0.50").diagnosis  # 3/5
    assert "sampling" not in check(quantity="bf01", **coin, printed="1.70").diagnosis  # 3/2
    assert "sampling" in check(quantity="bf01", **coin, printed="1.53").diagnosis
