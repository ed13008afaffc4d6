"""The t test: from t, from an F with one degree of freedom, from Cohen's d, from an interval or from p."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from symevidence.errors import SymevidenceError
from symevidence.formula.api import evaluate
from symevidence.models.t import T
from symevidence.scan.choices import Choice, Doubt, Reason, Standing, Weight
from symevidence.scan.cues import Cue
from symevidence.scan.kinds.base import Design, Notation, Sides, TestKind
from symevidence.scan.kinds.groups import GROUP_SIZES, SLACK, t_designs
from symevidence.scan.kinds.samples import (
    NO_SAMPLE,
    Sample,
    degrees_near,
    guessed,
    samples_of,
    stated_sizes,
)
from symevidence.scan.numerals import Span, between, short, span_of
from symevidence.scan.paper import Finding, Result, Role
from symevidence.scan.priors import EFFECT_SIZE

_WELCH_SLACK = 0.15  # between Welch's t and Student's, if the groups are unknown
_END = r"(-?\d*\.?\d+)%?"
_INTERVAL = re.compile(rf"95 ?% ?CI\]?[ =:]{{0,3}}(?:[-\d.%]{{1,9}} )?[\[(]? ?{_END} ?(?:[,;]|to) ?{_END}")


_WELCH = Doubt(Reason.NEEDS_DATA, "Welch's test does not reveal Student's t", Weight.QUESTION)
PART_OF_A_TABLE = Doubt(
    Reason.NEEDS_DATA, "an ANOVA's Bayes factor depends on its whole table", Weight.QUESTION
)


def _p_values(finding: Finding) -> Iterator[Design | Doubt]:
    test = finding.result.test("t")
    if test and test.span:
        samples = samples_of(finding, test)
        if not samples:
            yield NO_SAMPLE
        for sample in samples:
            yield Design("t", {"t": test.span, **sample.inputs("df")}, *sample[1:], Sides.EITHER)
    elif finding.nearby.only(Cue.ONE_SIDED, Cue.TWO_SIDED) and (root := root_of_f(finding.result)):
        choice = Choice("design", None, "the t test that this F is the square of", Standing.SUGGESTED)
        yield Design("t", {"t": root[0], "df": root[1]}, (choice,), sides=Sides.EITHER)


def _factors(finding: Finding) -> Iterator[Design | Doubt]:
    result = finding.result
    # After its t, an r may be only an effect size.
    if finding.label.raw_prior or (
        result.test("r") and (result.tests[0].symbol == "r" or Cue.CORRELATION in finding.sentence)
    ):
        return
    if (test := result.test("t")) and test.span:
        samples = samples_of(finding, test)
        if not samples:
            yield NO_SAMPLE
        for sample in samples:
            doubts = tuple(_doubts(finding, sample))
            is_welch = not sample.is_whole or Cue.WELCH in finding.own
            is_student = Fraction(sample.degrees[0]).denominator == 1
            doubts += (_WELCH,) * is_welch
            if is_student:
                for design in t_designs(finding, {"t": test.span}, sample):
                    yield replace(design, doubts=(*design.doubts, *doubts))
            else:
                yield from doubts[:1]
            if is_welch and not result.all(Role.COEFFICIENT):
                yield from _welch(finding, test.span, sample, doubts)
    elif root := root_of_f(result):
        for design in t_designs(finding, {"t": root[0]}, Sample((str(root[1]),)), is_plain=True):
            yield replace(design, sides=Sides.NONE, has_bic=False, doubts=(PART_OF_A_TABLE,))
    elif not result.tests and not result.all(Role.COEFFICIENT):
        yield from _without_t(finding)


def root_of_f(result: Result) -> tuple[Span, int] | None:
    test = result.test("F")
    degrees = result.degrees(test.symbol) if test else ()
    if not (test and test.span and test.span.upper > 0 and degrees[:1] == ("1",) and degrees[1].isdigit()):
        return None
    return between(math.sqrt(max(float(test.span.lower), 0)), math.sqrt(test.span.upper)), int(degrees[1])


def _doubts(finding: Finding, sample: Sample) -> Iterator[Doubt]:
    words = "the t may be that of a model, whose Bayes factor needs the data"
    sizes = finding.paper.whole.sizes
    if finding.result.all(Role.COEFFICIENT) or Cue.MODEL in finding.sentence:
        yield Doubt(Reason.NEEDS_DATA, words, Weight.UNLESS_GROSS)
    elif Cue.MODEL in finding.nearby:
        yield Doubt(Reason.NEEDS_DATA, words, Weight.UNLESS_HABIT)
    elif sizes and sample.df > 2 * max(sizes):
        yield Doubt(Reason.NEEDS_DATA, words, Weight.QUESTION)
    if Cue.WELCH in finding.paper.cues:
        yield Doubt(Reason.NEEDS_DATA, "the paper names Welch's test", Weight.QUESTION)


def _welch(finding: Finding, t: Span, sample: Sample, doubts: tuple[Doubt, ...]) -> Iterator[Design]:
    """The Bayes factor is that of Student's t, which is Welch's for equal groups, and near it otherwise."""
    df = sample.df
    pairs = [*finding.study.groups, *finding.paper.whole.groups]
    named = [pair for pair in dict.fromkeys(pairs) if pair[0] - 1 <= df <= sum(pair) - 2][:3]
    guesses = [
        (*pair, ratio, SLACK)
        for pair in named
        for ratio in _student_over_welch(*pair, float(sample.degrees[0]))
    ]
    for size in dict.fromkeys((df // 2 + 2, round(0.7 * df) + 2, df + 2)):
        guesses.append((size, size, 1, SLACK if named else _WELCH_SLACK))
    choice = Choice("design", None, "Welch's test on about two groups", Standing.SUGGESTED, GROUP_SIZES)
    for n1, n2, ratio, slack in guesses:
        inputs = {"t": t.times(ratio * (1 - slack), ratio * (1 + slack)), "n1": n1, "n2": n2}
        choices = (*sample.choices, choice)
        yield Design(
            "t", inputs, choices, doubts, Sides.EITHER, tolerance=SLACK, is_range=True, is_plain=True
        )


def _student_over_welch(n1: int, n2: int, df: float) -> list[float]:
    """With w the first group's share of the squared standard error, 1/df = w^2/(n1-1) + (1-w)^2/(n2-1)."""
    total = n1 + n2 - 2
    reach = math.sqrt((n1 - 1) * (n2 - 1) * max(total / df - 1, 0)) / total
    shares = [share for share in ((n1 - 1) / total + reach, (n1 - 1) / total - reach) if 0 <= share <= 1]
    pooled = (((n1 - 1) * n1 * share + (n2 - 1) * n2 * (1 - share)) / total for share in shares)
    return list(dict.fromkeys(round((variance * (1 / n1 + 1 / n2)) ** -0.5, 3) for variance in pooled))


def _without_t(finding: Finding) -> Iterator[Design | Doubt]:
    result = finding.result
    d, interval, p = result.exact(Role.EFFECT), _interval(result), result.exact(Role.P)
    is_modelled = Cue.MODEL in finding.nearby or "CrI" in result.text
    is_of_a_term = Cue.FACTORIAL in finding.sentence or finding.value.error or finding.value.listed
    is_of_a_count = Cue.BINOMIAL in finding.sentence and not (d or interval)
    if is_modelled or is_of_a_term or is_of_a_count or not (d or interval or (p and 0 < p.middle < 1)):
        return
    own = result.sizes
    sizes = [own["n1"] + own["n2"]] if {"n1", "n2"} <= set(own) else [own["n"]] if "n" in own else []
    tested = [] if sizes else degrees_near(finding.study, result, "t")
    likely = [(str(n - lost),) for n in sizes or stated_sizes(finding) for lost in (1, 2)]
    samples = [
        sample
        for sample in guessed(finding, tested + likely, bool(sizes), likeliest=1 if tested else 2)
        if sample.is_whole
    ]
    if not samples:
        yield NO_SAMPLE
    is_sure = d and (sizes or any(effect.name.endswith("z") for effect in result.all(Role.EFFECT)))
    weight = Weight.UNLESS_GROSS
    if is_sure:
        weight = Weight.UNLESS_HABIT if len(samples) > 2 else Weight.QUESTION
    for sample in samples:
        statistics = [("its d", {"d": d})] if d else []
        if interval and (critical := _t_at(0.05, sample.df)):
            statistics.append(("its interval", {"t": interval.times(critical)}))
        if p and not statistics and (ends := [_t_at(float(end), sample.df) for end in (p.upper, p.lower)])[1]:
            statistics.append(("its p-value", {"t": between(*ends)}))
        for source, statistic in statistics:
            doubt = Doubt(Reason.NO_STATISTIC, f"it has no t, and {source} may not give that", weight)
            choice = Choice("design", None, f"the t that {source} gives", Standing.SUGGESTED)
            for design in t_designs(finding, statistic, sample, is_plain=not is_sure):
                is_of_sample = not sizes or sum(design.inputs.get(n, 0) for n in ("n1", "n2")) == sizes[0]
                if is_of_sample:
                    yield replace(design, choices=(*design.choices, choice), doubts=(doubt, *sample.doubts))


def interval_ends(text: str) -> tuple[Span, Span] | None:
    """The ends of the last 95% interval in the text."""
    *_, found = None, *_INTERVAL.finditer(text)
    lower, upper = map(span_of, found.groups()) if found else (None, None)
    return (lower, upper) if lower and upper and lower.upper < upper.lower else None


def _interval(result: Result) -> Span | None:
    """The difference, in half-widths of its interval."""
    if not result.all(Role.DIFFERENCE) or (ends := interval_ends(result.text)) is None:
        return None
    ratios = [
        (hi + lo) / (hi - lo)
        for lo in (ends[0].lower, ends[0].upper)
        for hi in (ends[1].lower, ends[1].upper)
    ]
    return Span(short(min(ratios)), short(max(ratios)))


@lru_cache(maxsize=1024)
def _t_at(p: float, df: int) -> float:
    """Roughly the t with this two-sided p-value, by bisection; 0 if there is none."""
    lower, upper = 0.0, 64.0
    try:
        for _ in range(20 if 0 < p < 1 else 0):
            middle = (lower + upper) / 2
            is_short = float(evaluate("p_value", T(t=Fraction(middle), df=df), null=0, digits=8)) > p
            lower, upper = (middle, upper) if is_short else (lower, middle)
    except SymevidenceError:
        return 0
    return lower


T_TEST = TestKind(
    "t test",
    Notation("t", r"[tT](?:[-\s]?(?i:value|stat(?:istic)?|welch)|\s?'?s\b)?", 1),
    EFFECT_SIZE,
    _p_values,
    _factors,
)
