"""Why a number that no reading gives may still be right, whatever its kind of test."""

from collections.abc import Iterator

from symevidence.scan.choices import Doubt, Reason, Standing, Weight
from symevidence.scan.cues import Cue
from symevidence.scan.paper import Finding, Tie
from symevidence.scan.priors import RAW, Given, candidates
from symevidence.scan.readings import Reading

_SOFTWARE_LIMITS = ("inf", "infinity", "∞", "2.2e-16", "2e-16", "2.2 × 10^-16", "2 × 10^-16")
_OF_TIE = {Tie.LIKELY: Weight.QUESTION, Tie.POSSIBLE: Weight.UNLESS_HABIT, Tie.LOOSE: Weight.BAR}


def doubts_about(finding: Finding, reading: Reading, is_too_large: bool, given: Given) -> Iterator[Doubt]:
    value = finding.value
    if finding.tie is not Tie.FIRM:
        yield Doubt(Reason.UNSURE_TIE, "it may belong to another test", _OF_TIE[finding.tie])
    for mention in (value, *finding.result.tests):
        if mention.damaged:
            yield Doubt(Reason.UNREADABLE, f"the number in {mention} may be cut short")
        if mention.relation == "≈":
            yield Doubt(Reason.OTHER_METHOD, f"{mention} is only rough", Weight.UNLESS_GROSS)
    if finding.printed.lower() in _SOFTWARE_LIMITS:
        yield Doubt(Reason.OTHER_METHOD, "software prints this at the end of its range", Weight.UNLESS_GROSS)
    if finding.label.unusual:
        yield Doubt(Reason.CORRECTED, f"{value.name} is not the plain quantity")
    if Cue.OTHER_TEST in finding.sentence:
        yield Doubt(Reason.OTHER_METHOD, "the sentence names another method", Weight.UNLESS_GROSS)
    elif Cue.OTHER_TEST in finding.nearby:
        yield Doubt(Reason.OTHER_METHOD, "another method is named just before it", Weight.QUESTION)
    yield from reading.design.doubts
    yield from _of_a_factor(finding, reading, given) if finding.is_factor else _of_p(finding, is_too_large)


def _of_p(finding: Finding, is_too_large: bool) -> Iterator[Doubt]:
    """A correction makes a p-value larger, and is seldom applied to an F with several df."""
    is_omnibus = (f := finding.result.test("F")) and f.degrees[:1] != ("1",)
    beside = finding.sentence if is_omnibus else finding.nearby
    is_named = any(cue in finding.sentence for cue in (Cue.CORRECTED, Cue.MULTIPLICITY, Cue.SPHERICITY))
    if is_named or (is_too_large and Cue.MULTIPLICITY in beside):
        weight = Weight.BAR if is_too_large else Weight.QUESTION
        yield Doubt(Reason.CORRECTED, "a correction is named beside it", weight)
    elif is_too_large and Cue.MULTIPLICITY in finding.paper.cues:
        weight = Weight.QUESTION if is_omnibus else Weight.BAR
        yield Doubt(Reason.CORRECTED, "the paper names a correction that would make it larger", weight)
    if any(
        test.name.startswith("T") or "," in test.name for test in finding.result.tests if test.symbol == "t"
    ):
        yield Doubt(Reason.OTHER_METHOD, "its statistic is not written as a t is", Weight.QUESTION)


def _of_a_factor(finding: Finding, reading: Reading, given: Given) -> Iterator[Doubt]:
    family, paper = reading.kind.priors, finding.paper
    if finding.label.inclusion and not finding.result.test("F"):
        yield Doubt(Reason.NEEDS_DATA, "an inclusion factor depends on the other terms", Weight.UNLESS_GROSS)
    if family is None or family.name in given or finding.label.raw_prior:
        return
    if unread := [statement for statement in paper.statements if statement.unread]:
        is_its_own = any(
            s.study == finding.study.name and (s.family == family.name or family is RAW) for s in unread
        )
        words = "the paper names a prior that could not be read; give it with --prior"
        yield Doubt(
            Reason.UNREAD_PRIOR,
            words,
            Weight.UNLESS_ALONE if is_its_own and finding.study.name else Weight.UNLESS_HABIT,
        )
    prior = reading.choice("prior")
    if prior and prior.standing is not Standing.STATED and finding.nearby.only(Cue.OWN_PRIOR, Cue.DEFAULTS):
        yield Doubt(Reason.UNREAD_PRIOR, "the words beside it may mean another prior", Weight.QUESTION)
    if family is not RAW and Cue.DIENES in paper.cues and Cue.DEFAULTS not in paper.cues:
        yield Doubt(
            Reason.UNREAD_PRIOR,
            "the paper cites Dienes, whose priors are on the raw scale",
            Weight.UNLESS_USUAL,
        )
    if family is not RAW and candidates(finding, RAW, {}):
        yield Doubt(Reason.NO_STATISTIC, "the paper names a prior on the raw scale", Weight.UNLESS_HABIT)
    if reading.prior is None:
        yield Doubt(Reason.OTHER_METHOD, "the BIC approximation has several forms", Weight.UNLESS_HABIT)
    elif Cue.BIC in paper.cues or Cue.OTHER_SOFTWARE in paper.cues:
        yield Doubt(
            Reason.OTHER_METHOD, "the paper names another way to compute Bayes factors", Weight.UNLESS_HABIT
        )
