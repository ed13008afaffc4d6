"""The F test: of a term in an ANOVA, or of a whole regression.

One factor between or within subjects is computed as such, and so is a factorial table that is given whole.
For any other term of a larger design, the Bayes factor is close to that of one factor with the same F and
df, under a prior whose width is scaled by the root of the observations in each of the term's cells.
Software that gives subjects no random slopes also pools the error terms, which changes F itself. The paper
reports neither, so each is tried over a range.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from symevidence.scan import priors
from symevidence.scan.choices import Choice, Doubt, Reason, Standing, Weight
from symevidence.scan.cues import Cue
from symevidence.scan.kinds.base import Arguments, Design, Notation, TestKind
from symevidence.scan.kinds.factorial import SAMPLING_ERROR, comparisons, table_of
from symevidence.scan.kinds.samples import NO_SAMPLE, Sample, samples_of
from symevidence.scan.kinds.t import PART_OF_A_TABLE
from symevidence.scan.numerals import Span, between, short
from symevidence.scan.paper import Finding, Mention, Role

_F = Notation("F", r"Δ?F(?:[-\s]?(?i:value|change)|\s?'?s\b|[12](?=\s?\())?", 2)
_UNEQUAL_GROUPS = 0.1  # the share by which they move a Bayes factor, and F
_STATED_ERRORS = 5  # BayesFactor's sampling error is up to this many times what it states
_INCLUSION = 3  # an inclusion factor averages over models
_CELL_WIDTHS = {
    "a main effect": 1,
    "a two-way interaction": math.sqrt(1 / 2),
    "a three-way interaction": 1 / 2,
}
_POOLED_F = (0.4, 3)
_POOLINGS = ((1, 1), (7, 1), (1, 1 / 2))  # the factor on the error df, and that on the width
_SUBJECTS_F = Span(Fraction(1), Fraction(1000))
_MAX_GUESSED_SAMPLES = 3
_MAX_TERMS = 7  # of three factors


def _statistic(finding: Finding) -> Iterator[tuple[Span, Sample] | Doubt]:
    if not (test := finding.result.test("F")) or not test.span:
        return
    if test.span.upper < 0:
        yield Doubt(Reason.IMPOSSIBLE, f"{test} is negative")
        return
    samples = samples_of(finding, test)[:_MAX_GUESSED_SAMPLES]
    if not samples:
        yield NO_SAMPLE
    yield from ((test.span._replace(lower=max(test.span.lower, Fraction(0))), sample) for sample in samples)


def _p_values(finding: Finding) -> Iterator[Design | Doubt]:
    for found in _statistic(finding):
        if isinstance(found, Doubt):
            yield found
            continue
        f, sample = found
        yield Design("f", {"f": f, **sample.inputs("df1", "df2")}, *sample[1:])
        df1 = Fraction(sample.degrees[0])
        if sample.is_whole and df1 > 1 and sample.df % df1 == 0 and not sample.choices:
            yield _corrected_for_sphericity(finding, f, int(df1), sample.df)


def _corrected_for_sphericity(finding: Finding, f: Span, df1: int, df2: int) -> Design:
    """Papers often print the df before the correction, and p after it."""

    def derive(inputs: Arguments) -> Arguments:
        return {
            "f": inputs["f"],
            "df1": short(inputs["epsilon"] * df1),
            "df2": short(inputs["epsilon"] * df2),
        }

    is_repeated = Cue.REPEATED in finding.paper.cues
    has_epsilon = any(part.name == "ε" for part in finding.result.all(Role.DETAIL))
    is_named = has_epsilon or Cue.SPHERICITY in finding.paper.cues
    standing = (
        Standing.SUGGESTED if is_named else Standing.UNSUGGESTED if is_repeated else Standing.CONTRADICTED
    )
    choice = Choice(
        "design", "sphericity", "a correction for sphericity", standing, ", to df {df1} and {df2}"
    )
    return Design("f", {"f": f, "epsilon": between(1 / df1, 1)}, (choice,), derive=derive, is_range=True)


def _factors(finding: Finding) -> Iterator[Design | Doubt]:
    for found in () if finding.label.raw_prior else _statistic(finding):
        if isinstance(found, Doubt):
            yield found
        elif not _whole_regression(finding, *found):
            f, sample = found
            is_model = Cue.MODEL in finding.sentence and Cue.ANOVA not in finding.sentence
            is_model |= "." in sample.degrees[1] and "." not in sample.degrees[0]
            weight = Weight.UNLESS_GROSS if is_model else Weight.QUESTION
            doubt = PART_OF_A_TABLE._replace(weight=weight)
            stated = _STATED_ERRORS * finding.value.error
            for design in _designs(finding, f, sample):
                least = _INCLUSION if finding.label.inclusion and not design.options else stated
                yield replace(
                    design,
                    choices=(*sample.choices, *design.choices),
                    doubts=(*(design.doubts or (doubt,)), *sample.doubts),
                    tolerance=max(design.tolerance, least),
                )


def _designs(finding: Finding, f: Span, sample: Sample) -> Iterator[Design]:
    study, nearby = finding.study.cues, finding.nearby
    cues = study if Cue.REPEATED in study or Cue.BETWEEN in study else finding.paper.cues
    df1, df2 = math.ceil(Fraction(sample.degrees[0])), sample.df
    is_corrected = "." in sample.degrees[0] and not sample.is_whole
    is_total = df1 + df2 + 1 in finding.study.sizes
    subjects = round(Fraction(sample.degrees[1]) / Fraction(sample.degrees[0]))  # their df, if it is repeated
    is_repeated = subjects + 1 in finding.paper.whole.sizes
    may_repeat = is_corrected or is_repeated or Cue.REPEATED in cues or not (is_total or Cue.BETWEEN in cues)
    is_within = Cue.REPEATED in nearby or (is_repeated and not is_total and Cue.BETWEEN not in nearby)
    is_within = is_within and may_repeat and not finding.sentence.only(Cue.BETWEEN, Cue.REPEATED)
    may_cross = Cue.FACTORIAL in nearby or (Cue.ONE_WAY not in nearby and Cue.FACTORIAL in finding.paper.cues)

    if not is_corrected:
        table = None if is_within or sample.choices else table_of(finding)
        yield from comparisons(finding, table) if table else ()
        is_settled = table is not None and table.is_sure
        are_equal = df2 % (df1 + 1) == 0 and not is_within and not is_settled
        choice = Choice("design", None, "one factor between equal groups", Standing.SUGGESTED)
        inputs = {"f": f, "df1": df1, "df2": df2}
        yield Design("anova", inputs, (choice,), has_bic=True, priors=None if are_equal else {})
        if is_settled:
            return
        uneven = _one_factor(f.times(1 - _UNEQUAL_GROUPS / 2, 1 + _UNEQUAL_GROUPS / 2), df1, df2)
        if not (may_cross or is_within or (are_equal and Cue.EQUAL_GROUPS in study)):
            yield _ranged("one factor between groups", uneven, _UNEQUAL_GROUPS)
        for words, width in _CELL_WIDTHS.items() if may_cross and not is_within else ():
            yield _ranged(f"{words} between groups", uneven, SAMPLING_ERROR, width)
        if may_cross and not is_within and (others := _other_terms(finding, df2)):
            alone = _one_factor(f.times(1 / (1 + others / df2) / (1 + _UNEQUAL_GROUPS), 1), df1, df2)
            yield _ranged("a main effect with the other terms left in the error", alone, SAMPLING_ERROR)
    if not may_repeat:
        return
    for levels in (df1 + 1, df1 + 2) if is_corrected else (df1 + 1,):
        error = (levels - 1) * subjects if is_corrected else df2
        if subjects and error == (levels - 1) * subjects:
            of_subjects = _subjects_f(finding, f, levels, subjects)
            within = {"f": f, "subject": of_subjects, "levels": levels, "n": subjects + 1}
            yield replace(_ranged("one factor within subjects", within, _UNEQUAL_GROUPS), derive=_within)
        for terms, width in _POOLINGS if may_cross and error else ():
            pooled = _one_factor(f.times(*_POOLED_F), levels - 1, terms * error)
            yield _ranged("a term of a repeated-measures design", pooled, SAMPLING_ERROR, width)


def _other_terms(finding: Finding, df2: int) -> float:
    """The squares of the terms that are reported around it, in units of the error's mean square."""
    squares = 0.0
    for other in finding.study.neighbours(finding.result, "F")[:_MAX_TERMS]:
        test, degrees = other.test("F"), other.degrees("F")
        if (
            other is not finding.result
            and test
            and test.span
            and test.span.typed
            and degrees[1:] == (str(df2),)
        ):
            squares += max(float(test.span.upper), 0) * float(degrees[0])
    return squares


def _ranged(words: str, inputs: Arguments, tolerance: float, width: float = 1) -> Design:
    choice = Choice("design", None, words, Standing.SUGGESTED)
    return Design("anova", inputs, (choice,), tolerance=tolerance, is_range=True, is_plain=True, width=width)


def _one_factor(f: Span, df1: int, df2: int) -> Arguments:
    """With the nearest sample that makes equal groups."""
    return {"f": f, "df1": df1, "df2": (df1 + 1) * max(round(df2 / (df1 + 1)), 1)}


def _within(inputs: Arguments) -> Arguments:
    ratios = {"A": inputs["f"], "subject": inputs["subject"]}
    return {"within": {"A": inputs["levels"]}, "n": inputs["n"], "f": ratios}


def _subjects_f(finding: Finding, f: Span, levels: int, df: int) -> Span:
    """Generalised eta squared is the factor's share of all the squares, so it gives the subjects' F."""
    printed = [eta.span for eta in finding.result.all(Role.ETA) if re.search("[gG]", eta.name) and eta.span]
    if not printed or printed[0].lower <= 0 or not f.lower:
        return _SUBJECTS_F
    least, most = (
        (levels - 1) * (end * (1 / eta - 1) - df) / df
        for end, eta in ((f.lower, printed[0].upper), (f.upper, printed[0].lower))
    )
    return between(max(float(least), 0.1), float(most)) if most > 0.1 else _SUBJECTS_F


def _regression(finding: Finding) -> Iterator[Design]:
    for found in () if finding.label.raw_prior else _statistic(finding):
        if isinstance(found, Doubt) or not found[1].is_whole:
            continue
        f, sample = found
        inputs, doubts = {"f": f, **sample.inputs("df1", "df2")}, sample.doubts
        if r2 := _whole_regression(finding, f, sample):
            predictors = int(Fraction(sample.degrees[0]))
            if predictors > 1 and Cue.CATEGORY in finding.nearby:
                doubts += (
                    Doubt(
                        Reason.NEEDS_DATA, "a categorical predictor has another prior", Weight.UNLESS_GROSS
                    ),
                )
            if "adj" not in r2.name.lower():
                sizes = {"r2": r2.span, "n": predictors + sample.df + 1, "p": predictors}
                yield Design("regression", sizes, sample.choices, doubts, has_bic=True)
            yield Design("regression", inputs, sample.choices, doubts, has_bic=True)
        elif finding.nearby.only(Cue.REGRESSION, Cue.ANOVA):
            choice = Choice("design", None, "that F tests a whole regression", Standing.SUGGESTED)
            doubt = Doubt(Reason.NEEDS_DATA, "F may test only a part of a regression", Weight.UNLESS_GROSS)
            yield Design("regression", inputs, (*sample.choices, choice), (doubt, *doubts), has_bic=True)


def _whole_regression(finding: Finding, f: Span, sample: Sample) -> Mention | None:
    """The R^2, plain or adjusted, that this F tests against zero, unless it is that of an ANOVA."""
    if Cue.ANOVA in finding.sentence or finding.result.all(Role.ETA) or "Δ" in str(finding.result):
        return None
    df1, df2 = map(Fraction, sample.degrees)
    for r2 in finding.result.all(Role.R2):
        is_adjusted = "adj" in r2.name.lower()
        least, most = (df1 * (end - is_adjusted) / (df1 * end + df2) for end in (f.lower, f.upper))
        implied = Span(least, most)
        if (
            r2.span
            and r2.span.typed
            and r2.span.meets(implied)
            and not re.search("Δ|change|partial", r2.name)
        ):
            return r2
    return None


ANOVA = TestKind("F test", _F, priors.ANOVA, _p_values, _factors)
REGRESSION = TestKind("regression", _F, priors.REGRESSION, factors=_regression)
