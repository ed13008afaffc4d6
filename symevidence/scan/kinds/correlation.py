"""Pearson's r and Kendall's tau."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction

from symevidence.scan import priors
from symevidence.scan.choices import Choice, Doubt, Reason, Standing, Weight
from symevidence.scan.cues import Cue
from symevidence.scan.kinds.base import Design, Notation, Sides, TestKind
from symevidence.scan.kinds.samples import (
    NO_SAMPLE,
    Sample,
    degrees_near,
    guessed,
    stated_sizes,
)
from symevidence.scan.numerals import Span, between
from symevidence.scan.paper import Finding, Mention, Role

_SCALE = re.compile(r"0?\.(?:50*|707\d*|71)|1(?:\.0+)?")
_NEARLY_ONE = 1 - Fraction(1, 10**6)
# Wetzels and Wagenmakers (2012) test a correlation as a regression; so does BayesFactor's regressionBF.
_AS_A_REGRESSION = dict.fromkeys(map(priors.REGRESSION.with_width, ("1", "sqrt(2)/4")), Standing.ORDINARY)
_NOT_PEARSON = Doubt(
    Reason.OTHER_METHOD, "a rank or partial correlation has a test of its own", Weight.UNLESS_GROSS
)


def _pearson(finding: Finding) -> Iterator[Design | Doubt]:
    if not (test := finding.result.test("r")) or not test.span:
        yield from _from_t(finding)
        return
    if not (r := _inside_its_range(test.span)):
        yield _impossible(test)
        return
    is_bare = not (finding.result.degrees("r") or finding.result.sizes or finding.result.all(Role.P))
    if is_bare and _SCALE.fullmatch(test.number) and Cue.OWN_PRIOR in finding.nearby:
        yield Doubt(Reason.NO_STATISTIC, f"{test} may be the scale of a prior")
        return
    doubts = (_NOT_PEARSON,) * bool(re.match(r"r\s?[sSp]|rho|ρ", test.name) and test.relation == "=")
    doubts += (_NOT_PEARSON._replace(weight=Weight.QUESTION),) * (Cue.RANKS in finding.paper.cues)
    samples = _sizes(finding, test)
    if not samples:
        yield NO_SAMPLE
    for sample in samples:
        n, choices = sample.df, sample.choices
        yield Design(
            "correlation", {"r": r, "n": n}, choices, (*doubts, *sample.doubts), Sides.SIGNED, has_bic=True
        )
        if finding.is_factor and Cue.CORRELATION_BF not in finding.paper.cues:
            inputs = {"r2": Span(r.size.lower**2, r.size.upper**2), "n": n, "p": 1}
            yield Design("regression", inputs, choices, (*doubts, *sample.doubts), priors=_AS_A_REGRESSION)


def _from_t(finding: Finding) -> Iterator[Design]:
    """A correlation that is reported by its t alone."""
    test = finding.result.test("t")
    if finding.is_factor and test and test.span and Cue.CORRELATION in finding.sentence:
        for df in filter(str.isdigit, finding.result.degrees(test.symbol)):
            choice = Choice("design", None, "that the t is that of a correlation", Standing.SUGGESTED)
            inputs = {"r": correlation_of(test.span, int(df)), "n": int(df) + 2}
            yield Design("correlation", inputs, (choice,), sides=Sides.SIGNED, is_plain=True)


def correlation_of(t: Span, df: float) -> Span:
    return between(*(float(end) / math.hypot(end, math.sqrt(df)) for end in (t.lower, t.upper)))


def _kendall(finding: Finding) -> Iterator[Design | Doubt]:
    if not (test := finding.result.test("τ")) or not test.span:
        return
    if not (tau := _inside_its_range(test.span)):
        yield _impossible(test)
        return
    samples = _sizes(finding, test)
    if not samples:
        yield NO_SAMPLE
    # Software takes the exact distribution, or allows for ties, in the p-value alone.
    ties = Doubt(Reason.NEEDS_DATA, "Kendall's p-value depends on the ties", Weight.UNLESS_GROSS)
    for sample in samples:
        doubts = sample.doubts if finding.is_factor else (*sample.doubts, ties)
        yield Design("kendall", {"tau": tau, "n": sample.df}, sample.choices, doubts, Sides.SIGNED)


def _sizes(finding: Finding, test: Mention) -> list[Sample]:
    """Each sample's `degrees` holds its n."""
    result = finding.result
    degrees = next(filter(None, (result.degrees(each.symbol) for each in (test, *result.tests))), ("",))[0]
    own = [Sample((str(int(degrees) + 2),))] if degrees.isdigit() else []
    if "n" in (sizes := result.sizes):
        return [*own, Sample((str(sizes["n"]),))]
    if own and test.degrees:
        standing = Standing.ORDINARY if int(degrees) in finding.study.sizes else Standing.UNSUGGESTED
        choice = Choice(
            "design", test.symbol, "that the number in its brackets is n, and not the df", standing
        )
        return [*own, Sample((degrees,), (choice,))]
    if own or test.degrees:
        return own
    others = finding.study.neighbours(result, test.symbol)
    likely = [other.sizes.get("n") or round(float(other.degrees(test.symbol)[0])) + 2 for other in others]
    likely += stated_sizes(finding)
    tested = degrees_near(finding.study, result, "t")
    likely += [int(df) + lost for (df,) in tested[:1] if df.isdigit() for lost in (1, 2)]
    is_near = bool(others) and others[0].sentence == result.sentence
    return guessed(finding, [(str(n),) for n in likely if n > 3], is_near, "n = {}")


def _inside_its_range(span: Span) -> Span | None:
    """r = 1.00 has no Bayes factor, but the numbers that round to it have."""
    lower, upper = max(span.lower, -_NEARLY_ONE), min(span.upper, _NEARLY_ONE)
    return Span(lower, upper, span.typed) if lower <= upper else None


def _impossible(test: Mention) -> Doubt:
    return Doubt(Reason.IMPOSSIBLE, f"{test} is no correlation")


CORRELATION = TestKind(
    "correlation", Notation("r", r"rho|r\s?[sSp]?|ρ", 1), priors.CORRELATION, _pearson, _pearson
)
KENDALL = TestKind(
    "Kendall correlation",
    Notation("τ", r"(?:r\s?)?(?:τ|[tT]au)(?:[-\s]?[bB])?", 1),
    priors.RANK_CORRELATION,
    _kendall,
    _kendall,
)
