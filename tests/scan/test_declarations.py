"""A number passes only under an analysis that the paper's words allow.

The values are those of R's BayesFactor package, and of R's `integrate` for normal and t priors.
"""

import pytest

from symevidence.scan import scan

PASSES, FLAGGED = ("holds", "consistent"), ("fails", "suspect")
DEFAULT, WIDE, NARROW, ONE_SIDED = "3.29", "2.72", "3.70", "6.52"
PAIRED = "A paired t test showed a gain, t(29) = 2.60, p = .015, BF10 = {}."
NO_EFFECT = "A paired t test showed little, t(29) = 0.50, p = .62, {}."
COUNT = "In all, 14 of 30 dogs found the food (binomial test{})."
TABLE = "It helped 9 of 30 men and 20 of 30 women, χ2(1) = 8.08, BF10 = {}."
ANOVA = "We had 15 per group. A one-way between-subjects ANOVA gave F(2, 42) = 6.10, BF10 = {}."
REGRESSION = "The regression explained much, R2 = .200, F(2, 77) = 9.63, BF10 = {}."
CORRELATION = "Age went with speed, r(58) = .400, BF10 = {}."
BY_KIND = "Priors were the defaults (t tests: Cauchy scale = 0.707; correlations: stretched beta width = 1)."


@pytest.fixture
def verdicts(last):
    return lambda methods, result, *numbers: [
        last(f"{methods}\n\n{result.format(number)}").verdict for number in numbers
    ]


@pytest.mark.parametrize(
    ("methods", "right", "wrong"),
    [
        ("Instead of the default scale of 0.707, we chose a Cauchy prior with scale 1.", WIDE, DEFAULT),
        ("The Cauchy prior had a scale of 1, not the usual scale of 0.707.", WIDE, DEFAULT),
        ("The default Cauchy scale is 0.707, but we set the scale to 0.5.", NARROW, DEFAULT),
        ("We did not use the default Cauchy prior (r = 0.707) but one with scale 0.5.", NARROW, DEFAULT),
        ("Unlike Lee (2019), who used a Cauchy scale of 1, we set the scale to 0.5.", NARROW, WIDE),
        ("Lee et al. used a Cauchy prior with scale 1. Our Cauchy prior had scale 0.5.", NARROW, WIDE),
        ("The prior had scale 0.5 for t tests and ANOVAs, and width 1 for correlations.", NARROW, None),
        ("For t tests, the Cauchy scale was 0.5, and for correlations, the width was 1.", NARROW, WIDE),
        (BY_KIND, DEFAULT, WIDE),
        ("We called ttestBF with rscale = 'wide'.", WIDE, DEFAULT),
        ("The prior on the effect size was normal, with mean 0.3 and SD 0.15.", "13.3", DEFAULT),
        ("The prior was a t distribution (location 0.35, scale 0.102, 3 df).", "15.3", DEFAULT),
        ("Every Bayes factor was one-tailed.", ONE_SIDED, DEFAULT),
        ("We computed directional Bayes factors.", ONE_SIDED, DEFAULT),
        ("The Cauchy prior was restricted to positive effects.", ONE_SIDED, DEFAULT),
        ("We tested H+: δ > 0.", ONE_SIDED, DEFAULT),
        ("We set nullInterval = c(0, Inf).", ONE_SIDED, DEFAULT),
        ("We never used one-tailed tests.", DEFAULT, ONE_SIDED),
        ("We ran two-sided rather than one-sided tests.", DEFAULT, ONE_SIDED),
        ("Our predictions were directional, but all tests were two-tailed.", DEFAULT, ONE_SIDED),
        ("Classical tests were one-sided, and Bayes factors were two-sided.", DEFAULT, ONE_SIDED),
        ("Bayes factors were one-sided for correlations and two-sided for t tests.", DEFAULT, None),
    ],
)
def test_the_stated_prior_and_sides_rule_out_others(verdicts, methods, right, wrong):
    assert verdicts(methods, PAIRED, right)[0] in PASSES
    assert not wrong or verdicts(methods, PAIRED, wrong)[0] in FLAGGED


@pytest.mark.parametrize(
    ("methods", "result", "right", "wrong"),
    [
        ("In this paper, BF stands for BF10.", NO_EFFECT, "BF = 0.218", "BF = 4.58"),
        ("Bayes factors are given in favour of the null.", NO_EFFECT, "BF = 4.58", "BF = 0.218"),
        ("A BF greater than 3 supports the null.", NO_EFFECT, "BF = 4.58", "BF = 0.218"),
        ("Bayes factors are natural logarithms.", NO_EFFECT, "log BF10 = -1.52", "log BF10 = -0.66"),
        ("The null interval was [-0.2, 0.2].", NO_EFFECT, "BF01 = 11.0", "BF01 = 4.58"),
        ("We used an interval null of |δ| < 0.2.", NO_EFFECT, "BF01 = 11.0", "BF01 = 4.58"),
        ("", "A one-tailed Bayesian test gave paired t(29) = 2.60, BF10 = {}.", ONE_SIDED, DEFAULT),
        ("", "As predicted, it rose, paired t(29) = 2.60, BF+0 = {}.", ONE_SIDED, "0.061"),
        ("Chance performance was 25%.", COUNT, ", BF10 = 5.94", ", BF10 = 0.238"),
        ("", COUNT, " against 1/4, BF10 = 5.94", " against 1/4, BF10 = 0.238"),
        ("The prior was a uniform Beta(1, 1).", COUNT, ", p = .86, BF10 = 0.238", ", p = .86, BF10 = 0.5"),
        ("We assumed joint multinomial sampling.", TABLE, "24.9", "16.9"),
        ("The prior's r scale for fixed effects was 1.", ANOVA, "7.37", "9.63"),
        ("The JZS scale was 0.707 for t tests and r = 0.354 for regressions.", REGRESSION, "142", "91.6"),
        (BY_KIND, CORRELATION, "21.5", "24.6"),
        ("Correlations had a flat prior.", CORRELATION, "21.5", "28.9"),
        ("We used correlationBF with its default prior.", CORRELATION, "28.9", "21.5"),
    ],
)
def test_other_settings_rule_out_their_rivals(verdicts, methods, result, right, wrong):
    found = verdicts(methods, result, right, wrong)
    assert found[0] in PASSES and found[1] in FLAGGED


@pytest.mark.parametrize(
    ("methods", "number"),
    [
        ("We followed Lee et al. (2019), who used a Cauchy prior with scale 1.", WIDE),
        ("We report Bayes factors rather than p values, with a Cauchy prior of scale 1.", WIDE),
        ("Instead of 0.707 a Cauchy scale of 1 was used.", WIDE),
        ("The default Cauchy scale is 0.707, but we also tried a scale of 1.", DEFAULT),
        ("The Cauchy scale was 0.707 for speed, but we used a scale of 1 for errors.", DEFAULT),
        ("The ANOVA had default priors (i.e., Cauchy priors with scale 0.5).", DEFAULT),
        ("We used Cauchy priors with scale 0.5, which is the default for ANOVAs.", DEFAULT),
        ("We used a standard Cauchy prior.", DEFAULT),
        ("We used a standard Cauchy prior.", WIDE),
        ("For directional hypotheses we used one-sided Bayes factors.", DEFAULT),
        ("We also computed one-sided Bayes factors.", DEFAULT),
        ("A one-sided Bayesian t test checked the manipulation.", DEFAULT),
        ("Bayes factors for correlations were one-sided.", DEFAULT),
        ("Bayes factors were one-sided for the first question and two-sided otherwise.", DEFAULT),
        ("Bayes factors were two-sided, except for the main prediction.", DEFAULT),
        ("Tests were two-sided, but the Bayes factors were one-sided.", ONE_SIDED),
        ("The SDs of random effects had half-Cauchy priors.", DEFAULT),
        ("The residual scale had a half-Cauchy prior.", DEFAULT),
        ("The prior on the standard deviation was truncated at zero.", DEFAULT),
        ("Prior to analysis, scores were truncated at zero.", DEFAULT),
        ("Before computing Bayes factors with Cauchy priors, ratings were scaled to 1.", DEFAULT),
        ("We report Bayes factors and the posterior mass in a ROPE from -0.1 to 0.1.", DEFAULT),
        ("We imposed an order restriction.", ONE_SIDED),
        ("We used a point null rather than an interval null.", DEFAULT),
        ("Bayes factors for mixed models were approximated from the BIC.", DEFAULT),
    ],
)
def test_words_that_leave_room_accuse_nobody(verdicts, methods, number):
    assert verdicts(methods, PAIRED, number)[0] in PASSES


@pytest.mark.parametrize(
    ("methods", "result"),
    [
        ("Bayes factors were two-sided unless noted.", PAIRED.format("6.52 (one-sided)")),
        ("All Bayes factors were one-sided.", PAIRED.format(ONE_SIDED).replace(".015", ".015, two-tailed")),
        ("A Bayes factor above 3 was needed to reject the null.", NO_EFFECT.format("BF = 0.218")),
        ("BFs are given in favour of the alternative or the null.", NO_EFFECT.format("BF = 4.58")),
        ("The chance of 30% applied to rewards.", COUNT.format(", BF10 = 0.238")),
        ("Correlations had default priors, with a flat prior on the means.", CORRELATION.format("28.9")),
    ],
)
def test_words_about_something_else_accuse_nobody(last, methods, result):
    assert last(f"{methods}\n\n{result}").verdict in PASSES


@pytest.mark.parametrize(
    "methods",
    [
        "We tested an interval null with a Cauchy prior of scale 0.707.",
        "We used a unit-information prior.",
        "Bayes factors were approximated from the BIC.",
        "We used a prior of our own rather than the default Cauchy scale of 0.707.",
    ],
)
def test_the_default_value_is_undecided_under_a_method_that_is_only_named(verdicts, methods):
    assert verdicts(methods, PAIRED, DEFAULT) == ["undecided"]


@pytest.mark.parametrize(
    "methods",
    [
        "Lee's Cauchy prior had a scale of 0.707. Our Cauchy prior had a scale of 1.",
        "The Cauchy scale was 0.707. Some Bayes factors were one-sided.",
        "The Cauchy scale was 0.707. Some tests had an interval null.",
    ],
)
def test_a_number_does_not_hold_if_a_choice_was_guessed(verdicts, methods):
    assert verdicts(methods, PAIRED, DEFAULT) == ["consistent"]


def test_a_habit_outweighs_loose_words_but_not_a_rule_for_all(paper):
    results = " ".join([PAIRED.format(DEFAULT), NO_EFFECT.format("BF01 = 4.58")])
    found = [
        {o.verdict for o in scan(paper(f"{methods}\n\n{results}")) if o.is_factor}
        for methods in ("We used a half-Cauchy prior.", "All Bayes factors were one-sided.")
    ]
    assert found == [{"consistent"}, {"suspect"}]


def test_each_study_keeps_its_own_prior(paper):
    text = "".join(
        f"Study {study}\nThe Cauchy scale was {scale}. {PAIRED.format(WIDE)}\n"
        for study, scale in ((1, 0.5), (2, 1))
    )
    assert [o.verdict for o in scan(paper(text)) if o.is_factor] == ["suspect", "holds"]


def test_each_factor_of_a_sentence_keeps_its_own_prior(paper):
    numbers = "{} with a Cauchy scale of 0.5 and BF10 = {} with a scale of 1"
    texts = (PAIRED.format(numbers.format(*pair)) for pair in ((NARROW, WIDE), (WIDE, NARROW)))
    assert [scan(paper(text))[1].verdict in PASSES for text in texts] == [True, False]


def test_a_slight_miss_with_a_borrowed_sample_is_undecided(last):
    others = "We tested 60 adults. " + "Age went with speed, r = .400, BF10 = 21.5. " * 3
    assert [last(f"{others}So did mood, r = .400, BF10 = {n}.").verdict for n in ("22.2", "45")] == [
        "undecided",
        "suspect",
    ]
