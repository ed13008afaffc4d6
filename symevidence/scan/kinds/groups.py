"""Whether a t test had one sample or two groups, and how large the groups were."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from symevidence.scan.choices import Choice, Standing
from symevidence.scan.cues import Cue, Cues
from symevidence.scan.kinds.base import Arguments, Design, Sides
from symevidence.scan.kinds.samples import Sample
from symevidence.scan.numerals import Span
from symevidence.scan.paper import Finding, Result, Role

_PAIRED, _TWO_GROUPS = "a one-sample or paired test", "two groups"
GROUP_SIZES = " of {n1} and {n2}"
_NEARLY_EVEN = 0.4  # the least share of the smaller group that random assignment commonly leaves
_UNEVEN_SHARES = (_NEARLY_EVEN, 0.3, 0.22, 0.15, 0.1, 0.05)
_LEAST_NAMED_SHARE = 0.15  # a smaller number beside a large one counts those who were left out
SLACK = 0.03  # for Hedges's correction, and for df in the place of n
_MAX_SIZES = 10  # among more, some two would add up to any total
_MAX_LOST = 3  # subjects that one test may lack


def t_designs(
    finding: Finding, statistic: Arguments, sample: Sample, is_plain: bool = False
) -> Iterator[Design]:
    """One sample, then the groups that the paper names, then nearly equal groups, then any."""
    total = sample.df + 2
    paired, even = _standings(finding, total, statistic.get("t"))
    scope = (finding.study, total)

    def design(choice: Choice, sizes: Arguments, splits: range | None = None) -> Design:
        # Between designs that are both allowed, that of the paper's other tests is the likelier.
        layout = Choice(
            "layout",
            None if is_plain else "t",
            "two" if "n2" in sizes else "one",
            Standing.SUGGESTED,
            obvious=True,
        )
        choices, inputs = (*sample.choices, layout, choice), {**statistic, **sizes}
        return Design(
            "t", inputs, choices, sample.doubts, Sides.EITHER, splits=splits, is_plain=is_plain, has_bic=True
        )

    def groups(choice: Choice, least: int, most: int) -> Iterator[Design]:
        least = max(least, 2)
        if least <= most and (choice.standing < Standing.UNSUGGESTED or not (is_plain or sample.choices)):
            yield design(choice, {"n1": most, "n2": total - most}, range(least, most + 1))

    own = finding.result.sizes
    if own.get("n1", 0) + own.get("n2", 0) == total:
        choice = Choice("design", scope, _TWO_GROUPS, Standing.STATED, GROUP_SIZES)
        yield design(choice, {"n1": own["n1"], "n2": own["n2"]})
        return
    counts = (
        finding.study.of_a_sex | finding.paper.studies[""].of_a_sex if Cue.SEX in finding.sentence else ()
    )
    for smaller in sorted({min(count, total - count) for count in counts if count < total})[:_MAX_SIZES]:
        yield from groups(
            Choice("design", None, "the two sexes", Standing.SUGGESTED, ", {n1} and {n2}"), smaller, smaller
        )
    for smaller in _single_groups(finding, total):
        yield from groups(
            Choice("design", None, _TWO_GROUPS, Standing.SUGGESTED, GROUP_SIZES), smaller, smaller
        )
    yield design(Choice("design", scope, _PAIRED, paired, " with n = {n1}"), {"n1": total - 1})
    two = Choice("design", scope, _TWO_GROUPS, even, GROUP_SIZES)
    for smaller, lost in _named_groups(finding, total):
        yield from groups(two, smaller - lost, min(smaller, total // 2))
    moderate = min(math.ceil(_NEARLY_EVEN * total), total // 2)
    yield from groups(two, total // 2 if is_plain or sample.choices else moderate, total // 2)
    if Cue.PAIRED not in finding.nearby and (shown := _split_that_d_shows(finding.result, total)):
        yield from groups(two, *shown)
    # Results that share an uneven split must agree on it roughly, so each run is a choice of its own.
    for most, least in pairwise(math.ceil(share * total) for share in _UNEVEN_SHARES):
        run = Choice(
            "design",
            scope,
            "two very unequal groups",
            max(even, Standing.UNSUGGESTED),
            GROUP_SIZES,
            variant=most,
        )
        yield from groups(run, least, min(most, moderate) - 1)


def _named_design(finding: Finding) -> Cue | None:
    """The one design that its own words name, or else those that introduce its test."""
    own, is_turned = finding.own, Cue.CONTRAST in finding.own and Cue.CONTRAST in Cues(finding.quote[0])
    for words in (Cues("") if is_turned else own.before_contrast, Cues(finding.result.introduction)):
        if named := [cue for cue in (Cue.PAIRED, Cue.TWO_GROUPS) if cue in words]:
            return named[0] if len(named) == 1 else None
    return None


def _standings(finding: Finding, total: int, t: Span | None) -> tuple[Standing, Standing]:
    """Those of one sample and of two groups, by the strongest sign that the paper gives."""
    effects = finding.result.all(Role.EFFECT)
    d = finding.result.exact(Role.EFFECT)
    d_is_paired, d_is_of_groups = (
        bool(t and d and t.size.times(factor * (1 - SLACK), factor * (1 + SLACK)).meets(d.size))
        for factor in (1 / math.sqrt(total - 1), 2 / math.sqrt(total))
    )
    named, sizes = _named_design(finding), finding.study.sizes
    if named is Cue.TWO_GROUPS:
        return Standing.UNSUGGESTED, Standing.SUGGESTED
    is_said = named is Cue.PAIRED
    if any(effect.name.endswith("z") for effect in effects) or (is_said and d_is_paired):
        return Standing.STATED, Standing.CONTRADICTED
    if is_said:
        return Standing.STATED, Standing.UNSUGGESTED
    if d_is_paired and not d_is_of_groups:
        return Standing.SUGGESTED, Standing.UNSUGGESTED
    has_pair = any(not lost for _, lost in _named_groups(finding, total))
    if total - 1 in sizes and total not in sizes and not has_pair:
        is_between = Cue.BETWEEN in finding.study.cues or Cue.TWO_GROUPS in finding.paper.cues
        return Standing.DEFAULT, Standing.ORDINARY if is_between else Standing.UNSUGGESTED
    # A paired test that lacks one subject has the df of two groups.
    is_total = total in sizes and (Cue.BETWEEN in finding.study.cues or Cue.TWO_GROUPS in finding.paper.cues)
    if (has_pair or is_total or d_is_of_groups) and total - 1 not in sizes:
        is_within = Cue.REPEATED in finding.study.cues or Cue.PAIRED in finding.paper.cues or not has_pair
        return Standing.ORDINARY if is_within else Standing.UNSUGGESTED, Standing.DEFAULT
    return Standing.DEFAULT, Standing.DEFAULT


def _named_groups(finding: Finding, total: int) -> list[tuple[int, int]]:
    """The smaller of each two groups that make up the total, and how many of the two this test lacks."""
    studies = (finding.study, finding.paper.studies[""])
    pairs = {(pair[0], sum(pair) - total) for study in studies for pair in study.groups}
    sizes = finding.study.sizes
    if len(sizes) <= _MAX_SIZES:
        pairs |= {(size, 0) for size in sizes if size < total - size and total - size in sizes}
    fitting = (
        (smaller, lost)
        for smaller, lost in pairs
        if 0 <= lost <= min(_MAX_LOST, total // 20) and smaller >= _LEAST_NAMED_SHARE * total
    )
    return sorted(fitting, key=lambda pair: pair[::-1])[:3]


def _single_groups(finding: Finding, total: int) -> list[int]:
    """The smaller of two groups, where the sentence gives the size of one."""
    spans = [mention.span for mention in finding.earlier if mention.role is Role.SIZE and mention.span]
    sizes = [int(span.typed) for span in spans if span.typed.isdigit()]
    return [min(size, total - size) for size in sizes if len(sizes) == 1 and size < total - 1]


def _split_that_d_shows(result: Result, total: int) -> tuple[int, int] | None:
    """For two groups (t/d)^2 is n1 n2/(n1 + n2)."""
    test, d = result.test("t"), result.exact(Role.EFFECT)
    if not (test and test.span and d and d.size.lower > Fraction(1, 10)):
        return None
    t = test.span.size
    least, most = (
        total / 2 - math.sqrt(max(total**2 / 4 - total * float(ratio) ** 2, 0))
        for ratio in (t.lower / d.size.upper, t.upper / d.size.lower)
    )
    return math.ceil(least), min(math.floor(most), total // 2)
