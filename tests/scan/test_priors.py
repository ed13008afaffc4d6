import pytest

from symevidence.scan.findings import read_paper
from symevidence.scan.priors import USUAL


@pytest.fixture
def candidates(paper):
    return lambda text, family="t": read_paper(paper(text), {}).priors.candidates(family, 99)


@pytest.mark.parametrize(
    ("text", "priors"),
    [
        ("We used a Cauchy prior with a scale of 1 on the effect size.", ["cauchy(0, 1)"]),
        ("We kept the default Cauchy prior (r = .707).", ["cauchy(0, sqrt(2)/2)", "cauchy(0, 0.707)"]),
        ("The prior was δ ~ Cauchy(0, √2/2).", ["cauchy(0, sqrt(2)/2)"]),
        (r"All tests had JZS priors (r scale $= 1/\sqrt{2}$).", ["cauchy(0, 1/sqrt(2))"]),
        ("The Cauchy width was set to 0.3.", ["cauchy(0, 0.3)"]),
        ("We chose a wide Cauchy prior.", ["cauchy(0, 1)"]),
        ("The prior was a Cauchy distribution centred on 0.3 with scale 0.2.", ["cauchy(0.3, 0.2)"]),
        ("We put a normal prior with mean 0 and SD 0.5 on the effect size.", ["normal(0, 0.5)"]),
        (
            "An informed prior: a t-distribution with location 0.35, scale 0.102 and 3 degrees of freedom.",
            ["student_t(3, 0.35, 0.102)"],
        ),
    ],
)
def test_a_stated_prior_replaces_the_usual_ones(candidates, text, priors):
    found = candidates(text)
    assert (list(found.stated), found.usual, found.unread) == (priors, (), False)


@pytest.mark.parametrize(
    "text",
    [
        "The Bayesian ANOVA had Cauchy priors with r scale = 0.3 for fixed effects.",
        "As a robustness check we set the Cauchy scale to 0.3.",
        "In Experiment 2 the Cauchy prior had a scale of 0.3.",
        "The t tests had default priors, and the regression a Cauchy scale of 0.3.",
        "We used the default priors. The pilot had a Cauchy prior with a scale of 0.3.",
        "Prior work on Bayes used a rating scale of 1 to 7.",
        "The results were the same with a wide prior.",
        "Correlations and t tests had a prior width of 1.",
        "Each weight had a Cauchy(0, 2.5) prior.",
        "Correlations had a stretched beta prior of width 0.3.",
    ],
)
def test_a_prior_for_something_else_leaves_the_usual_ones(candidates, text):
    assert USUAL["t"][0] in candidates(text).usual


def test_priors_of_other_families(candidates):
    assert candidates("We used a stretched beta prior width of 0.5.", "correlation").stated == (
        "stretched_beta(0.5)",
    )
    assert candidates("The regression had a JZS prior with r scale 0.5.", "regression").stated == (
        "zellner_siow(0.5)",
    )


def test_a_prior_that_cannot_be_read_is_noticed(candidates):
    assert candidates("H1 was a half-normal prior with an SD of 20 ms.").unread
