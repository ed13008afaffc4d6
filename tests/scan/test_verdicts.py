"""The true values are from R's BayesFactor package and its distribution functions, and from pingouin.

t = 2.5: 2.5495 (n = 49), 3.3787 (25, 25), 3.4747 (10, 40); for n = 49, 2.0043 (scale 1), 3.4627 (scale 0.3),
5.0515 (greater), 0.04754 (less). r = -.31, n = 60: 2.7470, 4.1957 (kappa 1/3), 5.4452 (less), 1.8204 (JZS).
R^2 = .20, n = 100, p = 2: 1039.2.
"""

import pytest

from symevidence.scan import scan


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        (
            "t(48) = 2.50, BF10 = 2.55",
            "one-sample or paired test with n = 49, the prior cauchy(0, sqrt(2)/2)",
        ),
        ("t(48) = 2.50, BF10 = 2.57", "Within the rounding"),
        ("t(48) = -2.50, BF01 = 0.296", "two groups of 25 and 25"),
        ("t(48) = 2.50, BF10 = 2.00", "cauchy(0, 1)"),
        ("t(48) = 2.50, BF+0 = 5.05", "n = 49"),
        ("t(48) = 2.50, r = .34, BF10 = 2.55", "n = 49"),
        ("They were correlated, t(58) = -2.483, BF10 = 2.75", "that of a correlation"),
        ("t(48) = 2.50, BF0- = 21.0", "n = 49"),
        ("t(48) = 2.50, BF-0 = 5.05", "the opposite sign of t"),
        ("t(48) = 2.50, BF = 0.39", "that it is BF01"),
        ("t(48) = 2.50, log(BF10) = 0.94", "a natural logarithm"),
        ("t(48) = 2.50, log(BF10) = 0.41", "a logarithm to base 10"),
        ("t(48) = 2.50, ln BF01 = -0.94", "n = 49"),
        ("t(48) = 4.20, BF10 > 100", "n = 49"),
        ("t(48) = 6.10, BF10 = 8.4 × 10^4", "n = 49"),
        ("t = 3.5 (n1 = n2 = 20), BF10 = 24", "Within the rounding"),
        ("t(37.4) = 2.10, BF10 = 1.70", "Welch's test on about two groups"),
        ("r(58) = −.31, BF10 = 2.75", "stretched_beta(1)"),
        ("r = −.31, N = 60, BF10 = 4.2", "stretched_beta(1/3)"),
        ("r(58) = −.31, BF−0 = 5.4", "stretched_beta(1)"),
        ("r(58) = .310, BF10 = 1.82", "zellner_siow(1)"),
        ("R² = .20, F(2, 97) = 12.13, BF10 = 1,039.2", "zellner_siow(sqrt(2)/4)"),
        ("F(1, 48) = 6.25, BF10 = 3.38", "one factor between equal groups"),
        ("t(48) = 2.50, p = .016. The Bayes factor was 2.55.", "that it belongs to t(48) = 2.50"),
        ("Unlike the paired t-test above, groups differed, t(48) = 2.50, BF10 = 3.38", "two groups"),
        ("The paired t-test was null, whereas groups differed, t(48) = 2.50, BF10 = 3.38", "two groups"),
        (
            "A paired t-test was null, t(9) = 0.2, and groups differed, t(48) = 2.50, BF10 = 3.38",
            "two groups",
        ),
        (
            "It was null, t(9) = 0.2 (paired t-test), but groups differed, t(48) = 2.5, BF10 = 3.38",
            "two groups",
        ),
        ("Groups differed, t(48) = 2.50, BF10 = 3.38, whereas, later, a paired t-test did not", "two groups"),
        ("With a wide prior (scale 1), BF10 = 7.\n\nA paired t-test: t(48) = 2.50, BF10 = 2.55", "sqrt(2)/2"),
        ("t(48) = 2.500, BF10 = 3.463 (r = 0.3)", "cauchy(0, 0.3)"),
        ("With the default prior, the correlation was r = .31, BF10 = 2.75, N = 60", "stretched_beta(1)"),
    ],
)
def test_a_match_names_what_it_assumes(last, text, guess):
    outcome = last(text)
    assert outcome.verdict == "consistent"
    assert guess in outcome.diagnosis


@pytest.mark.parametrize(
    "text",
    [
        "t(48) = 2.50, p = .016",
        "t(48) = 2.50, p = .008, one-tailed",
        "t(48) = 6.10, p = .000",
        "t(37.4) = 2.10, p = .043",
        "r(58) = −.31, p < .05",
        "F(2, 97) = 12.10, p = 2.0e-5",
        "F(2.4, 205.3) = 3.10, p = .038",
        "χ²(2, N = 90) = 6.20, p = .045",
        "z = −2.20, p = .028",
        "We used a Cauchy prior with scale 0.3. A paired t-test gave t(48) = 2.50, BF10 = 3.46.",
    ],
)
def test_holds_when_nothing_is_guessed(last, text):
    assert last(text).verdict == "holds"


@pytest.mark.parametrize(
    "text",
    [
        "A paired t test showed a gain, t(48) = 2.50, BF10 = {paired}, whereas mood was flat.",
        "A paired t test showed a gain, t(48) = 2.50, BF10 = {paired}, but not in the pilot, t(12) = 0.2.",
        "A paired t test showed no loss, t(48) = 0.20, p = .84, and a gain, t(48) = 2.50, BF10 = {paired}.",
        "An independent t test showed no loss, t(48) = 0.2, but a gain, t(48) = 2.50, BF10 = {groups}.",
        "A paired t test was null, t(9) = 0.2, and an unpaired t test not, t(48) = 2.50, BF10 = {groups}.",
        "Whereas mood was flat, a paired t test showed a gain, t(48) = 2.50, BF10 = {paired}.",
    ],
)
def test_a_design_is_heeded_wherever_the_sentence_goes_on(text, tmp_path):
    def verdict(**numbers):
        (paper := tmp_path / "paper.txt").write_text(
            "The Cauchy prior had scale 0.707. " + text.format(**numbers)
        )
        return next(outcome for outcome in scan(paper) if outcome.claim.quantity == "bf10").verdict

    assert verdict(paired=2.55, groups=3.38) in ("holds", "consistent")
    assert verdict(paired=3.38, groups=2.55) == "suspect"


@pytest.mark.parametrize(
    ("text", "verdict", "reason", "said"),
    [
        ("t(48) = 2.50, BF10 = 25.5", "fails", "decimal", "gives BF10 = 2.52 to 2.58"),
        ("t(48) = 2.50, BF01 = 2.55", "fails", "inverted", "BF10 in place of BF01"),
        ("t(48) = 2.50, BF01 = 3.38", "fails", "inverted", "two groups of 25 and 25"),
        ("t(48) = 2.50, BF10 > 100", "fails", "mismatch", "No other usual reading"),
        ("t(99998) = 2.50, BF10 = 60", "fails", "mismatch", "n = 99999"),
        ("t(23) = 1.60, p < .05, BF10 = 3.27", "suspect", "statistic", "a misprint in the statistic"),
        ("t(48) = 0.40, BF = 5.97 in favour of the alternative", "suspect", "inverted", "BF01 in place"),
        ("The corrected recognition score rose, t(48) = 2.50, p = .16", "fails", "decimal", "p = 0.016"),
        ("It did not rise, t(30) = 1.10, p < .05", "fails", "relation", "< in place of >"),
        ("t(48) = 2.50, p = .16", "fails", "decimal", "p = 0.016"),
        ("F(1, 155) = 4.33, p = .03", "fails", "last-digit", "cut off"),
        ("It explained much (adjusted R² = 18%), F(2, 97) = 12.13, BF10 = 10.4", "fails", "decimal", "1,039"),
        ("r(58) = −.31, BF+0 = 5.4", "fails", "sides", "the other direction"),
        (
            "The Cauchy prior had scale 1. A paired t-test gave t(48) = 2.50, BF10 = 2.55.",
            "fails",
            "prior",
            "scale 0.707",
        ),
        (
            "Post hoc tests were Bonferroni corrected.\n\nt(30) = 1.10, p = .001",
            "fails",
            "mismatch",
            "p = 0.28",
        ),
        ("t(48) = 2.50, BF10 = 5.05", "suspect", "sides", "a one-sided test"),
        ("t(48) = 2.50, p = .008", "suspect", "sides", "a one-sided test"),
        ("t(48) = 2.50, BF10 = 4.3", "suspect", "mismatch", "does not state its prior"),
        ("t(4998) = 3.200000, BF10 = 7.3906", "suspect", "design", "groups of 700 and 4300"),
        ("t(87) = −1.47, p = 0.143", "suspect", "last-digit", "cut off"),
        ("F(2, 97) = 12.13, BF10 = 10.4", "suspect", "mismatch", "usual designs of an ANOVA"),
        ("t(37.4) = 2.10, BF10 = 170", "suspect", "mismatch", "Welch"),
        ("t(48) < 1, BF01 = 250", "fails", "mismatch", "t(48) < 1 gives"),
        ("b = 0.31, t(48) = 6.10, BF10 = 0.02", "suspect", "mismatch", "that of a model"),
    ],
)
def test_a_flag_names_the_right_value_and_the_likely_slip(last, text, verdict, reason, said):
    outcome = last(text)
    assert (outcome.verdict, outcome.reason) == (verdict, reason)
    assert said in outcome.diagnosis
    assert outcome.right_value in outcome.question


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("t(28) = 2.20, p = .06", True),
        ("t(28) = 2.20, ns", True),
        ("t(28) = 1.20, p < .05", True),
        ("t(28) = 2.20, p = .001", False),
        ("t(28) = 1.20, p = .70", False),
        ("We set alpha at .01. It was t(28) = 2.20, p = .001", True),
        ("t(48) = 2.50, BF10 = 25.5", True),
        ("t(48) = 6.10, BF10 = 840", False),
    ],
)
def test_an_error_that_changes_the_decision_is_marked(last, text, changes):
    outcome = last(text)
    assert (outcome.verdict, outcome.decision_error) == ("fails", changes)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("The evidence was strong, BF10 = 25.", "no test statistic"),
        ("t(48) = 2.50, p = .016, but older adults did not improve, BF01 = 25.", "another test"),
        ("t(48) = 2.50, BFincl = 25", "inclusion"),
        ("t(48) = 2.50, BF10 =\n31 See the appendix.\n2.55.", "cut short"),
        ("t(3024) = 57.42, BF10 = Inf", "end of its range"),
        ("b = 0.31, t(48) = 2.50, BF10 = 25", "that of a model"),
        ("C rose (t(48) = 2.50, p = .016), unlike D (BF01 = 4.33).", "another test"),
        ("t(48) = 2.50, p = .016; without the outlier, BF10 = 7.90.", "another test"),
        ("W = 310, BF10 = 25", "cannot be recomputed"),
        ("r = .31, BF10 = 25", "sample size"),
        ("rs(58) = .31, BF10 = 250", "rank or partial"),
        ("t(48) = 6.10, BF10 = 8.4 × ten thousand", "cut short"),
        ("t(48) = 2.50, pHolm = .048", "not the plain quantity"),
        ("Post hoc tests were Bonferroni corrected.\n\nt(48) = 2.50, p = .048", "correction"),
        ("We used a half-normal prior.\n\nt(48) = 2.50, BF10 = 25", "--prior"),
        ("Bayes factors were approximated from the BIC.\n\nt(48) = 2.50, BF10 = 25", "several forms"),
    ],
)
def test_doubt_is_never_an_accusation(last, text, reason):
    outcome = last(text)
    assert outcome.verdict == "undecided"
    assert reason in outcome.diagnosis


@pytest.mark.parametrize("text", ["r(58) = 2.31, BF10 = 3", "t(0) = 2.5, p = .5", "F(2, 97) = -1, p = .5"])
def test_impossible_statistics_are_undecided(last, text):
    assert last(text).verdict == "undecided"


def test_a_given_prior_outranks_the_paper_for_its_own_family(last):
    text = "We used a Cauchy prior with scale 1. A paired t-test gave t(48) = 2.50, BF10 = 3.46."
    assert last(text, priors=["cauchy(0, 0.3)"]).verdict == "holds"
    assert last("r(58) = −.31, BF10 = 2.75", priors=["cauchy(0, 0.3)"]).verdict == "consistent"


@pytest.mark.parametrize(
    ("text", "verdict", "words"),
    [
        ("t(48) = 6.10, BF10 = 8.4 × 10⁴³", "undecided", "8.4 × 10^4 would fit"),
        ("t(48) = 6.10, BF10 = 8.4 × 10⁴¹²", "undecided", "the raised 12"),
        ("t(48) = 6.10, p < 10⁻⁵¹", "undecided", "the raised 1"),
        ("t(48) = 6.10, BF01 = 1.2 × 10 5", "undecided", "the minus of its power"),
        ("t(48) = 3.10, BF10 = 10⁵", "undecided", "10 would fit"),
        ("t(48) = 6.10, BF10 = 8.4⁴", "undecided", "8.4e4 would fit"),
        ("t(48) = 6.10, BF01 = 1.2⁻⁵", "undecided", "a power of ten"),
        ("t(48) = 2.50, BF10 = 25.5²", "fails", "gives BF10"),
        ("t(48) = 6.10, BF10 = 8.4 × 10¹⁴", "fails", "gives BF10"),
        ("F(2, 97) = 12,13, R² = 0,20, BF10 = 1.039", "undecided", "1039 would fit"),
        ("F(2, 97) = 12.13, R² = 0.20, BF10 = 1.039", "fails", "gives BF10"),
    ],
)
def test_a_number_that_may_be_misread_is_not_accused(last, text, verdict, words):
    outcome = last(text)
    assert (outcome.verdict, words in outcome.diagnosis) == (verdict, True)


@pytest.mark.parametrize(
    ("number", "printed", "quantity"),
    [
        ("e^{11.3}", "11.3", "log_bf10"),  # ln 84,000 = 11.34
        ("exp(11.3)", "11.3", "log_bf10"),
        ("10^{4.92}", "4.92", "log10_bf10"),
        ("ca. 84,000", "84,000", "bf10"),
        ("(8.4e4)", "8.4e4", "bf10"),
    ],
)
def test_a_factor_is_not_lost_behind_a_base_or_a_hedge(last, number, printed, quantity):
    outcome = last(f"t(48) = 6.10, BF10 = {number}.")
    assert (outcome.printed, outcome.claim.quantity, outcome.verdict) == (printed, quantity, "consistent")


@pytest.mark.parametrize(
    "odds", ["BF10 = 1:3.01", "BF10 = 1 : 3.0", "B01 = 3.01-to-1", "BF10 = 1/3", "BF10 > 1/4"]
)
def test_odds_stand_as_printed(last, odds):
    outcome = last(f"t(30) = 1.10, {odds}.")
    assert (outcome.printed, outcome.verdict) == (odds.split(" ", 1)[1].removeprefix("= "), "consistent")


@pytest.mark.parametrize(
    "words",
    [
        "BF10 for recall =",
        "The Bayes factor for recovery was",
        "The Bayes factor in favour of the null =",
        "The Bayes factor for the effect:",
        "The Bayes factor, BF10, of",
        "BF10 was found to be",
        "BF10 [JZS] =",
        "BF1/0 =",
        "BF^10 ==",
    ],
)
def test_a_factor_is_listed_however_it_is_introduced(last, words):
    outcome = last(f"{words} 2.55.")
    assert (outcome.printed, outcome.verdict) == ("2.55", "undecided")


@pytest.mark.parametrize(
    "text", ["1/BF10 = 0.39", "inverse BF10 = 0.39", "BF10⁻¹ = 0.39", "log2(BF10) = 1.35"]
)
def test_a_transformed_factor_is_not_accused(last, text):
    assert "is not the plain quantity" in last(f"{text}, t(48) = 2.50.").diagnosis


def test_a_label_alone_on_its_line_heads_no_table(paper):
    text = "t(30) = -1.10,\nBF01\n= 3.01\nt(30) =\n-1.10,\nBF01 = 3.01."
    assert [outcome.verdict for outcome in scan(paper(text))] == ["consistent"] * 2


@pytest.mark.parametrize(("p", "is_flagged"), [("< 1/1000", True), ("= 1/20", True), ("< 1/2", False)])
def test_a_p_value_may_be_a_fraction(last, p, is_flagged):
    """The right value is 0.32."""
    assert (last(f"t(20) = 1.02, p {p}.").verdict in ("fails", "suspect")) is is_flagged
