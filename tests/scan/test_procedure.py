"""Whole papers. The right Bayes factors come from Rouder's integral, summed here."""

import math
import random
import tomllib
from pathlib import Path

import pytest

from symevidence.claims import verify
from symevidence.scan import claims_text, reviews, scan
from symevidence.scan.choices import Reason

PASSAGES = tomllib.loads(Path(__file__).with_name("passages.toml").read_text(encoding="utf-8"))["passage"]


def jzs_bf10(t, n1, n2=None, scale=0.5**0.5):
    """By the trapezoid rule in log g."""
    size, df = (n1 * n2 / (n1 + n2), n1 + n2 - 2) if n2 else (n1, n1 - 1)

    def likelihood(g):
        spread = 1 + size * scale**2 * g
        return spread**-0.5 * (1 + t * t / (spread * df)) ** (-(df + 1) / 2)

    gs = (math.exp(step / 4) for step in range(-24, 160))
    total = sum(likelihood(g) * math.exp(-1 / (2 * g)) / math.sqrt(2 * math.pi * g) for g in gs)
    return total / 4 / likelihood(0)


def sentences(ts, factors, df, label="BF10"):
    return " ".join(
        f"It changed, t({df}) = {t:.2f}, {label} = {bf:.3f}." for t, bf in zip(ts, factors, strict=True)
    )


@pytest.mark.parametrize("passage", PASSAGES, ids=lambda passage: passage["id"])
def test_passage(paper, passage):
    outcomes = scan(paper(passage["text"]))
    verdicts = {outcome.printed: outcome.verdict for outcome in outcomes}
    for printed, wanted in passage["want"].items():
        assert verdicts.get(printed) in (wanted or [None])
    if outcomes:
        again = verify(paper(claims_text(outcomes), ".toml"))
        assert [outcome.verdict for outcome in again] == [outcome.verdict for outcome in outcomes]


@pytest.mark.parametrize("seed", range(24))
def test_the_one_wrong_number_is_flagged_whatever_the_procedure(paper, seed):
    draw = random.Random(seed)
    n1, n2 = draw.randint(15, 60), draw.choice([None, None, draw.randint(15, 60)])
    scale, label = draw.choice([0.5**0.5, 0.5**0.5, 1, 0.5]), draw.choice(["BF10", "BF01", "BF"])
    ts = [round(draw.uniform(0.2, 3.5), 2) for _ in range(6)]
    factors = [jzs_bf10(t, n1, n2, scale) ** (-1 if label == "BF01" else 1) for t in ts]
    methods = f"We tested {n1} patients and {n2} controls." if n2 else "Everyone did both tasks."
    df = n1 + n2 - 2 if n2 else n1 - 1
    assert {o.verdict for o in scan(paper(f"{methods}\n\n{sentences(ts, factors, df, label)}"))} == {
        "consistent"
    }

    wrong = draw.randrange(6)
    factors[wrong] *= draw.choice([1.2, 2, 10])
    outcomes = scan(paper(f"{methods}\n\n{sentences(ts, factors, df, label)}"))
    assert [o.verdict in ("fails", "suspect") for o in outcomes] == [at == wrong for at in range(6)]


def test_the_reading_is_stated_and_each_result_held_to_it(paper):
    ts = [2.1, 3.05, 0.42, 2.71]
    factors = [jzs_bf10(t, 32) for t in ts[:3]] + [jzs_bf10(ts[3], 32, scale=1)]
    (review,) = reviews(paper(f"We used JASP. {sentences(ts, factors, 31)}"))
    assert review.reading == [
        "The paper names JASP.",
        "3 Bayes factors from t tests match a one-sample or paired test, with a Cauchy prior of scale 0.707.",
    ]
    (flagged,) = review.flagged
    assert (flagged.id, flagged.verdict, flagged.slip) == ("bf-4", "suspect", "a Cauchy prior of scale 1")
    assert "3 other t tests in the paper match this reading" in flagged.diagnosis


def test_an_uneven_split_needs_the_paper_or_other_results(paper):
    ts = [2.5, 0.7, 3.1]
    factors = [jzs_bf10(t, 8, 42) for t in ts]
    one = sentences(ts[1:2], factors[1:2], 48)
    texts = (one, f"There were 8 patients and 42 controls. {one}", sentences(ts, factors, 48))
    assert [scan(paper(text))[0].verdict for text in texts] == ["suspect", "consistent", "consistent"]


def test_a_doubt_is_idle_where_the_other_results_match_in_spite_of_it(paper):
    results = [f"The slope rose, t(31) = {t}, BF10 = {jzs_bf10(t, 32):.3f}." for t in (2.11, 0.42)]
    wrong = "The slope fell, t(31) = 3.05, BF10 = 17."
    assert [scan(paper(" ".join([*others, wrong])))[-1].verdict for others in ([], results)] == [
        "undecided",
        "suspect",
    ]


def test_one_sided_p_values_do_not_excuse_a_doubled_bayes_factor(paper):
    """A one-sided factor is nearly twice the two-sided one, which the other results show to be the custom."""
    results = [(2.11, 1), (2.71, 1), (3.05, 1.99)]
    text = " ".join(
        f"It rose, t(31) = {t}, one-tailed, BF10 = {k * jzs_bf10(t, 32):.2f}." for t, k in results
    )
    assert [outcome.reason for outcome in scan(paper(text))] == ["assumed", "assumed", "sides"]


def test_lists_are_dealt_out_in_order(paper):
    factors = " and ".join(f"{jzs_bf10(t, 24):.3f}" for t in (1.1, 0.4))
    outcomes = scan(paper(f"Neither rose, t(23) = 1.10 and 0.40, BF10 = {factors}, respectively."))
    assert [(o.verdict, o.claim.model) for o in outcomes] == [
        ("consistent", f"t(t={t}, n1=24)") for t in ("1.10", "0.40")
    ]


def test_the_sexes_are_groups_where_a_sentence_compares_them(last):
    result = f"t(30) = 0.55, BF10 = {jzs_bf10(0.55, 12, 20):.4f}"
    text = f"We ran paired t tests on 32 adults (20 female). Sex had no effect, {result}."
    assert last(text).claim.model == "t(t=0.55, n1=12, n2=20)"


def test_the_scale_of_a_prior_is_no_correlation(last):
    text = "We had 49 adults, t(48) = 2.50. A Bayesian test with a Cauchy prior (r = 0.707) gave BF10 = 2.55."
    assert last(text).claim.model == "t(t=2.50, n1=49)"


def test_each_study_has_its_own_sample(paper):
    result = f"It changed, t = 2.50, BF10 = {jzs_bf10(2.5, 20):.2f}."
    text = f"Experiment 1\nWe had twenty adults. {result}\nExperiment 2\nWe had ninety adults. {result}"
    first, second = scan(paper(text))
    assert (first.verdict, first.claim.model) == ("consistent", "t(t=2.50, n1=20)")
    assert second.verdict in ("suspect", "undecided")


def test_nothing_fails_where_most_results_miss(paper):
    ts = [2.1, 3.05, 0.42, 2.71]
    text = sentences(ts, [20 * jzs_bf10(t, 32) for t in ts], 31)
    assert {outcome.verdict for outcome in scan(paper(text))} == {"suspect"}
    assert {outcome.verdict for outcome in scan(paper(f"We used brms. {text}"))} == {"undecided"}


def test_one_sentence_may_give_each_study_its_prior(paper):
    first, second = (sentences([t], [jzs_bf10(t, 30, scale=s)], 29) for t, s in ((2.2, 0.707), (0.5, 0.4)))
    methods = "The Cauchy scale was set to 0.707 in Experiment 1 and to 0.4 in Experiment 2."
    outcomes = scan(paper(f"{methods}\nExperiment 1\n{first}\nExperiment 2\n{second}"))
    assert [(o.verdict, o.claim.prior) for o in outcomes] == [
        ("consistent", "cauchy(0, sqrt(2)/2)"),
        ("consistent", "cauchy(0, 0.4)"),
    ]


HALVED = "Speed rose, t(29) = 1.90, p = .034."
TWO_SIDED = "A rose, t(29) = 2.50, p = .018. B did not, t(29) = 1.00, p = .326."


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (f"Tests were one-tailed. {TWO_SIDED} {HALVED}", "consistent"),
        (f"A power analysis (one-tailed) set the sample. {TWO_SIDED} {HALVED}", "suspect"),
        (f"We sat behind a one-sided mirror. {HALVED}", "suspect"),
        (f"Study 1\nTests were one-tailed.\nStudy 2\nAll tests were two-tailed. {HALVED}", "suspect"),
        (f"{TWO_SIDED} It was not above chance, t(23) = -0.80, p = .784, BF10 = 0.13.", "consistent"),
        ("We used a half-Cauchy prior (scale 0.707). It rose, t(39) = 2.40, BF10 = 4.26.", "consistent"),
    ],
)
def test_what_suggests_a_one_sided_test(last, text, verdict):
    assert last(text).verdict == verdict


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Load mattered, F(2, 46) = 5.10, p = .020, ε = .71.", "consistent"),
        ("BF values above 1 favour the alternative. It held, t(23) = 0.40, BF = 4.33.", "suspect"),
        ("Bayes factors follow Masson (2011). It held, t(29) = 0.80, BF01 = 3.95.", "consistent"),
        (
            "Patients (N = 15) and controls (N = 45) differed, Welch t(18.3) = 2.19, BF10 = 4.93.",
            "consistent",
        ),
        ("We had 24 adults. Good learners (n = 6) outdid the rest, t(22) = 1.10, BF10 = 0.62.", "consistent"),
        ("We had 80 children. Across items, r = .20, p = .002, BF10 = 10.00.", "undecided"),
        ("The fuller model won, ΔBIC = 6.4, BF10 = 245.", "suspect"),
        ("Table 1 (N = 80)\nMeasure\tr (BF10)\nSpeed\t.40 (106.26)", "consistent"),
        ("Measure\tTest\tStatistic\tdf\tBF10\nRT\tStudent\t2.60\t23\t3.27", "consistent"),
        ("Measure t df BF10\nRecall 3.50 23 19.78a", "consistent"),
    ],
)
def test_words_and_heads_that_settle_a_reading(last, text, verdict):
    assert last(text).verdict == verdict


def test_every_reason_is_in_the_manual():
    manual = Path(__file__).parents[2].joinpath("docs", "scan.md").read_text(encoding="utf-8")
    assert [reason.code for reason in Reason if f"`{reason.code}`" not in manual] == []


@pytest.mark.parametrize(
    ("others", "words", "verdict"),
    [(4, "", "suspect"), (4, ", one-sided", "consistent"), (1, "", "consistent")],
)
def test_a_one_sided_p_value_does_not_excuse_a_lone_doubled_factor(last, others, words, verdict):
    """By BayesFactor: the p-values are one-sided, and the Bayes factors two-sided but for the last."""
    rows = [("2.20", ".017", "1.47"), ("2.50", ".008", "2.63"), ("2.80", ".004", "4.99")]
    rows = [*rows, ("3.40", ".0008", "20.5")][:others]
    rows.append(("3.10", ".002", f"19.7{words}"))
    results = (f"It rose, t(39) = {t}, p = {p}, BF10 = {factor}." for t, p, factor in rows)
    assert last("\n\n".join(["Tests were one-tailed.", "So. Well. Then.", *results])).verdict == verdict


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ("Tests were two-sided unless noted.", "suspect"),
        ("Unless otherwise stated, all tests are two-tailed.", "suspect"),
        ("Some tests were one-sided.", "consistent"),
    ],
)
def test_one_sided_tests_that_are_noted_do_not_excuse_the_others(paper, rule, verdict):
    text = f"{rule} Speed rose (one-sided), t(62) = 2.40, p = .010. So did mood, t(62) = 1.80, p = .038."
    text += " Recall rose, t(62) = 3.12, p = .003." * 6
    assert [outcome.verdict for outcome in scan(paper(text))][:2] == ["holds", verdict]


def test_paired_before_the_statistic_states_the_design(last):
    text = "We used a Cauchy prior of scale 1. Recall rose, paired t(48) = 2.50, BF10 = 2.00."
    assert last(text).verdict == "holds"
