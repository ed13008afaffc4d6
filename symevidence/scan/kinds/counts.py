"""Chi-square statistics, and Bayes factors from counts such as "12 of 40"."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from symevidence.scan import priors
from symevidence.scan.choices import Choice, Doubt, Reason, Standing, Weight
from symevidence.scan.cues import Cue
from symevidence.scan.kinds.base import Design, Notation, Sides, TestKind
from symevidence.scan.kinds.samples import NO_SAMPLE, Sample
from symevidence.scan.numerals import Span, between
from symevidence.scan.paper import Finding, Setting

_SQUARE = r"\s?\^?\s?2"
_COUNT = re.compile(
    r"(?<![\d.,=])(?<!= )(?<!against )(\d{1,7})"
    r"(?:(?: [a-z]+)? (?:out )?of (?:the )?| ?/ ?)(\d{1,7})(?![.,]?\d)"
)
_SAMPLING = {"rows": "fixed group sizes", "total": "a fixed total", "none": "no fixed total"}


def _p_values(symbol: str, finding: Finding) -> Iterator[Design | Doubt]:
    if not (test := finding.result.test(symbol)) or not test.span:
        return
    if test.span.upper < 0:
        yield Doubt(Reason.IMPOSSIBLE, f"{test} is negative")
    elif degrees := finding.result.degrees(test.symbol):
        statistic = test.span._replace(lower=max(test.span.lower, Fraction(0)))
        yield Design("chi_square", {"chi2": statistic, **Sample(degrees).inputs("df")})
        if degrees == ("1",) and finding.nearby.only(Cue.ONE_SIDED, Cue.TWO_SIDED):
            choice = Choice("design", None, "the z test that it is the square of", Standing.SUGGESTED)
            z = between(float(statistic.lower) ** 0.5, float(statistic.upper) ** 0.5)
            yield Design("estimate", {"value": z, "se": 1}, (choice,), sides=Sides.EITHER)
    else:
        yield NO_SAMPLE


def _counts(finding: Finding) -> list[tuple[int, int]]:
    """Those before it in its sentence, if its result has no statistic that they could not give."""
    if any(test.symbol not in ("χ²", "z") for test in finding.result.tests):
        return []
    found = [(int(k), int(n)) for k, n in _COUNT.findall(finding.quote[0])]
    return [(k, n) for k, n in found if k <= n > 3]


def _table(finding: Finding) -> Iterator[Design | Doubt]:
    counts, test = _counts(finding)[-2:], finding.result.test("χ²")
    if len(counts) < 2:
        if test:
            yield Doubt(Reason.NEEDS_DATA, f"{test} gives no Bayes factor without its counts")
        return
    table = [[k, n - k] for k, n in counts]
    is_its_own = bool(
        test and test.span and any(test.span.meets(_chi_square(table, yates)) for yates in (0, 1))
    )
    weight = Weight.QUESTION if is_its_own else Weight.BAR
    doubt = Doubt(Reason.NEEDS_DATA, "the counts in its sentence may not be its table", weight)
    declared = finding.declared(Setting.SAMPLING)
    for fixed, words in _SAMPLING.items():
        standing = declared.standing(fixed, Standing.DEFAULT)
        choice = Choice("design", "sampling", words, standing, " for the counts {counts}")
        yield Design(
            "contingency", {"counts": table, "fixed": fixed}, (choice,), (doubt,), null="independence"
        )


def _chi_square(table: list[list[int]], yates: int) -> Span:
    (a, b), (c, d) = table
    total, margins = a + b + c + d, (a + b) * (c + d) * (a + c) * (b + d)
    value = total * max(abs(a * d - b * c) - Fraction(yates * total, 2), Fraction(0)) ** 2 / (margins or 1)
    return Span(value, value)


def _binomial(finding: Finding) -> Iterator[Design]:
    counts, is_named = _counts(finding), Cue.BINOMIAL in finding.nearby
    if not counts or (len(counts) > 1 and not is_named) or not (finding.is_factor or is_named):
        return
    (k, n), declared = counts[-1], finding.declared(Setting.CHANCE)
    weight = Weight.QUESTION if Cue.BINOMIAL in finding.sentence and finding.is_factor else Weight.BAR
    doubt = Doubt(Reason.NEEDS_DATA, "the count in its sentence may not be what was tested", weight)
    if finding.is_factor and Cue.PROPORTION_BF in finding.paper.cues:
        doubt = Doubt(Reason.OTHER_METHOD, "proportionBF has a prior on the log odds")
    for chance in dict.fromkeys([*declared, "1/2"]):
        standing = declared.standing(chance, Standing.SUGGESTED)
        choices = (
            Choice("design", None, f"a test of {k} in {n}", Standing.SUGGESTED),
            Choice("null", "chance", f"a chance level of {chance}", standing),
        )
        is_below = k < Fraction(chance) * n
        yield Design(
            "binomial", {"n": n, "k": k}, choices, (doubt,), Sides.SIGNED, chance, is_negative=is_below
        )


def _needs_ranks(finding: Finding) -> Iterator[Doubt]:
    if test := finding.result.test("W"):
        yield Doubt(Reason.NEEDS_DATA, f"it cannot be recomputed from {test}")


def _needs_studies(finding: Finding) -> Iterator[Doubt]:
    if test := finding.result.test("Q"):
        yield Doubt(Reason.NEEDS_DATA, f"{test} gives no Bayes factor without the studies")


# H is Kruskal and Wallis's. A chi that has no Unicode comes as a stray character.
CHI_SQUARE = TestKind(
    "chi-square test",
    Notation(
        "χ²", rf"Δ?\s?[χΧXG\ue000-\uf8ff]{_SQUARE}|(?i:chi|x)(?:{_SQUARE}|[-\s]?squared?)|H(?=\s?\(\d)", 1
    ),
    priors.TABLE,
    partial(_p_values, "χ²"),
    _table,
)
HETEROGENEITY = TestKind(
    "Q test",
    Notation("Q", r"Q(?:[-\s]?(?i:between|within|total|model|res\w*|bet|[bwemt])\b)?", 1),
    p_values=partial(_p_values, "Q"),
    factors=_needs_studies,
)
BINOMIAL = TestKind("binomial test", None, priors.PROPORTION, _binomial, _binomial)
RANK_TEST = TestKind("rank test", Notation("W", r"[WUVHJ]", 1), None, _needs_ranks, _needs_ranks)
