"""The readings of a reported number: each is a design, a prior, a direction and a quantity."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from symevidence.parsing.printed import parse_printed
from symevidence.scan.choices import Choice, Doubt, Reason, Standing, Weight
from symevidence.scan.cues import Cue, favoured
from symevidence.scan.kinds import KINDS
from symevidence.scan.kinds.base import INCLUSION, Design, Sides, TestKind
from symevidence.scan.paper import Declared, Finding, Setting, Tie
from symevidence.scan.priors import EFFECT_SIZE, RAW, Given, candidates

TWO_SIDED = "two-sided"
BESIDE_ONE_SIDED = "beside"  # the scope of Bayes factors that stand with a one-sided p-value or such words
BIC = "the BIC approximation"
_OPPOSITE = {"greater": "less", "less": "greater"}
_SCALES = {"": "", "log": "a natural logarithm", "log10": "a logarithm to base 10"}
_INTERVAL_NULL = Doubt(
    Reason.OTHER_METHOD, "the paper names an interval null, which has several tests", Weight.QUESTION
)
_UNREAD_NULL = Doubt(Reason.OTHER_METHOD, "the paper names an interval null without its ends")
_CLEAR_T = 2
_MAX_UNUSUAL_CHOICES = 2
_LEAST_DIGITS, _SPARE_DIGITS, MAX_SEARCH_DIGITS = 12, 6, 30


@dataclass(frozen=True, eq=False)
class Reading:
    kind: TestKind
    design: Design
    prior: str | None  # None for a p-value, and for the BIC
    alternative: str
    quantity: str  # that of the number as a claim states it
    choices: tuple[Choice, ...]
    is_a_guess: bool  # at the test or its sample, so that a match may be luck
    digits: int  # that tell whether it gives the number

    def choice(self, aspect: str) -> Choice | None:
        return next((choice for choice in self.choices if choice.aspect == aspect), None)

    @property
    def is_contradicted(self) -> bool:
        return any(choice.standing is Standing.CONTRADICTED for choice in self.choices)


def readings_of(finding: Finding, given: Given, p_is_one_sided: bool) -> tuple[list[Reading], list[Doubt]]:
    """The readings, the likeliest first, and why there may be none."""
    if finding.is_factor and finding.label.unusual and (finding.result.tests or finding.result.parts[1:]):
        return [], [Doubt(Reason.OTHER_METHOD, f"{finding.value.name} is not the plain quantity")]
    readings, lacks = [], []
    quantities = list(_quantities(finding))
    longest = max(sum(map(str.isdigit, mention.number)) for mention in (finding.value, *finding.result.tests))
    digits = min(max(longest + _SPARE_DIGITS, _LEAST_DIGITS), MAX_SEARCH_DIGITS)
    for kind in KINDS:
        offers = list((kind.factors if finding.is_factor else kind.p_values)(finding))
        lacks += [offer for offer in offers if isinstance(offer, Doubt)]
        designs = [d for offer in offers if isinstance(offer, Design) for d in _nulls(finding, kind, offer)]
        stated = (
            candidates(finding, kind.priors, given) if designs and kind.priors and finding.is_factor else {}
        )
        for design in designs:
            is_a_guess = (
                finding.tie is Tie.LOOSE
                or Cue.OTHER_TEST in finding.sentence
                or any(d.weight > Weight.QUESTION for d in design.doubts)
            )
            for (prior, of_prior), (alternative, of_sides), (quantity, of_label) in product(
                _priors(finding, kind, design, stated),
                _sides(finding, kind, design, p_is_one_sided),
                quantities,
            ):
                if design.quantity == INCLUSION and quantity != "bf10":
                    continue  # a claim cannot state its reciprocal or its logarithm
                if finding.is_factor and prior is None:
                    if alternative != TWO_SIDED or quantity.startswith("log"):
                        continue
                    quantity = f"bic_{quantity}"
                choices = (*design.choices, *of_prior, *of_sides, *of_label)
                if _is_worth_trying(design, choices):
                    choices = tuple(map(_in_need_of_a_habit, choices)) if is_a_guess else choices
                    readings.append(
                        Reading(kind, design, prior, alternative, quantity, choices, is_a_guess, digits)
                    )
    readings.sort(
        key=lambda reading: sum(max(choice.standing - Standing.DEFAULT, 0) for choice in reading.choices)
    )
    return readings, lacks


def _in_need_of_a_habit(choice: Choice) -> Choice:
    """Where the test itself is a guess, one of many ordinary readings would often match by luck."""
    return choice._replace(standing=Standing.UNSUGGESTED) if choice.standing is Standing.ORDINARY else choice


def _is_worth_trying(design: Design, choices: tuple[Choice, ...]) -> bool:
    unusual = [choice for choice in choices if choice.standing >= Standing.ORDINARY]
    if design.is_plain and any(choice.aspect in ("prior", "sides") for choice in unusual):
        return False
    unsuggested = sum(choice.standing >= Standing.UNSUGGESTED for choice in unusual)
    return len(unusual) <= _MAX_UNUSUAL_CHOICES and unsuggested <= 1


def _nulls(finding: Finding, kind: TestKind, design: Design) -> Iterator[Design]:
    """The design against each interval null that is declared, and against its own point."""
    is_open = finding.is_factor and kind.priors and design.model in ("t", "correlation")
    declared = finding.declared(Setting.NULL, _family(kind)) if is_open else None
    if not declared:
        yield design
        return
    for interval in filter(None, declared):
        choice = Choice(
            "null",
            _family(kind),
            f"the interval null {interval}",
            declared.standing(interval, Standing.ORDINARY),
        )
        choices, doubts = (*design.choices, choice), (*design.doubts, _INTERVAL_NULL)
        yield replace(design, null=interval, choices=choices, doubts=doubts, sides=Sides.NONE, has_bic=False)
    choice = Choice("null", _family(kind), "a point null", declared.standing("0", Standing.SUGGESTED))
    doubts = (*design.doubts, _UNREAD_NULL if declared.binds and not any(declared) else _INTERVAL_NULL)
    yield replace(design, choices=(*design.choices, choice), doubts=doubts)


def _family(kind: TestKind) -> str:
    """A prior on the raw scale is a rival to those on the effect size."""
    return (EFFECT_SIZE if kind.priors is RAW else kind.priors).name if kind.priors else ""


def _priors(
    finding: Finding, kind: TestKind, design: Design, stated: dict[str, Standing]
) -> Iterator[tuple[str | None, tuple[Choice, ...]]]:
    if not (finding.is_factor and kind.priors):
        yield None, ()
        return
    topic, cues = _family(kind), finding.paper.cues
    is_settled = Standing.STATED in stated.values() or Standing.CONTRADICTED in stated.values()
    # A paper that also names priors or their software uses the BIC for only some tests.
    names_priors = finding.paper.statements or Cue.DEFAULTS in cues or Cue.BAYESFACTOR in cues
    is_bic = not (is_settled or names_priors) and finding.declared(Setting.METHOD, topic).binds
    for prior, standing in (stated if design.priors is None else design.priors).items():
        standing = Standing.CONTRADICTED if design.priors and is_settled else standing
        standing = max(standing, Standing.UNSUGGESTED) if is_bic and design.has_bic else standing
        yield prior, (Choice("prior", topic, f"the prior {prior}", standing),)
    if design.has_bic:
        standing = Standing.ORDINARY if Cue.BIC in cues else Standing.UNSUGGESTED
        yield None, (Choice("prior", topic, BIC, Standing.SUGGESTED if is_bic else standing),)


def _sides(
    finding: Finding, kind: TestKind, design: Design, p_is_one_sided: bool
) -> Iterator[tuple[str, tuple[Choice, ...]]]:
    # Beside one-sided p-values, authors give one-sided Bayes factors throughout, or two-sided ones.
    label, is_beside = (
        finding.label,
        finding.is_factor and (p_is_one_sided or Cue.ONE_SIDED in finding.nearby),
    )
    scope = BESIDE_ONE_SIDED if is_beside else (finding.study, finding.is_factor)

    declared = finding.declared(Setting.SIDES, _family(kind)) if finding.is_factor else Declared()

    def side(alternative: str, words: str, standing: Standing) -> tuple[str, tuple[Choice, ...]]:
        is_obvious = alternative == TWO_SIDED and Cue.ONE_SIDED not in finding.own and "1" not in declared
        return alternative, (Choice("sides", scope, words, standing, obvious=is_obvious),)

    if design.sides is Sides.NONE:
        if not label.direction:
            yield (TWO_SIDED, ())
        return
    two, one = _declared_sides(finding, declared, _family(kind), p_is_one_sided)
    with_effect, against = "a one-sided test", "a one-sided test against the direction of the effect"
    if label.direction:
        words = with_effect if label.direction == design.observed else against
        yield side(label.direction, words, Standing.STATED)
        if design.sides is Sides.EITHER:
            yield side(
                _OPPOSITE[label.direction], "the opposite sign of t", _of_the_other_sign(finding, design)
            )
        else:
            yield side(_OPPOSITE[label.direction], "a test in the other direction", Standing.CONTRADICTED)
        yield side(TWO_SIDED, "a two-sided test", Standing.CONTRADICTED)
        return
    sides = [side(TWO_SIDED, "a two-sided test", two), side(design.observed, with_effect, one)]
    yield from reversed(sides) if one < two else sides
    # The prediction may have failed. To other results this is one more one-sided test.
    standing = max(one, Standing.SUGGESTED) if one <= Standing.DEFAULT else Standing.UNSUGGESTED
    _, (choice,) = side(_OPPOSITE[design.observed], with_effect, standing)
    if one <= Standing.DEFAULT or (one < Standing.DENIED and finding.value.relation == "="):
        yield _OPPOSITE[design.observed], (choice._replace(detail=against.removeprefix(with_effect)),)


def _of_the_other_sign(finding: Finding, design: Design) -> Standing:
    """The sign of t is arbitrary, unless the words say which way a clear effect went."""
    t, own = design.inputs.get("t"), finding.own
    cues = (Cue.AS_PREDICTED, Cue.AGAINST_PREDICTION)
    as_signed, other = cues if finding.label.direction == design.observed else reversed(cues)
    is_told = t and t.size.lower > _CLEAR_T and own.only(as_signed, other) and Cue.DENIAL not in own
    return Standing.UNSUGGESTED if is_told else Standing.SUGGESTED


def _declared_sides(
    finding: Finding, declared: Declared, family: str, p_is_one_sided: bool
) -> tuple[Standing, Standing]:
    """The standings of a two-sided and a one-sided test. `declared` speaks of Bayes factors as such."""
    two, one = _standings_of_sides(finding, p_is_one_sided)
    if finding.label.sides or (Standing.STATED in (two, one) and not declared):
        return two, one
    is_noted = Cue.ONE_SIDED in (finding.sentence if finding.table is None else finding.nearby)
    if not declared:
        tests = finding.declared(Setting.SIDES_OF_TESTS if finding.is_factor else Setting.SIDES_OF_P, family)
        is_ruled_out = tests.binds and "1" not in tests and not (is_noted or p_is_one_sided)
        return two, max(one, Standing.UNSUGGESTED) if is_ruled_out else one
    if declared.binds and "1" not in declared:  # a note beside a one-sided p-value may be about that alone
        return two, Standing.DENIED if not is_noted else Standing.UNSUGGESTED if p_is_one_sided else one
    if two is Standing.STATED or finding.paper.marks_directions:
        return max(two, Standing.SUGGESTED) if "1" in declared else two, declared.standing("1", one)
    return declared.standing("2", two), declared.standing("1", one)


def _standings_of_sides(finding: Finding, p_is_one_sided: bool) -> tuple[Standing, Standing]:
    """Those of a two-sided and a one-sided test."""
    own, paper, sides = finding.own, finding.paper.cues, finding.label.sides
    if sides == 1 or (not sides and not finding.is_factor and own.only(Cue.ONE_SIDED, Cue.TWO_SIDED)):
        return Standing.CONTRADICTED if sides else Standing.UNSUGGESTED, Standing.STATED
    if sides == 2 or own.only(Cue.TWO_SIDED, Cue.ONE_SIDED):
        return (
            Standing.STATED,
            Standing.UNSUGGESTED if finding.is_factor and not sides else Standing.CONTRADICTED,
        )
    if finding.is_factor:
        if p_is_one_sided or Cue.ONE_SIDED in finding.nearby:
            return Standing.SUGGESTED, Standing.DEFAULT
        return Standing.SUGGESTED, Standing.ORDINARY if Cue.ONE_SIDED in paper else Standing.UNSUGGESTED
    study = finding.study.cues
    if Cue.ONE_SIDED not in paper:
        return Standing.SUGGESTED, Standing.CONTRADICTED if Cue.TWO_SIDED in paper else Standing.UNSUGGESTED
    is_noted = Cue.ONE_SIDED in (finding.sentence if finding.table is None else finding.nearby)
    if Cue.TWO_SIDED_UNLESS_NOTED in paper and not is_noted:
        return Standing.SUGGESTED, Standing.UNSUGGESTED
    if finding.study.name and study.apart_from_power.only(Cue.TWO_SIDED, Cue.ONE_SIDED):
        return Standing.SUGGESTED, Standing.UNSUGGESTED
    return (
        Standing.SUGGESTED,
        Standing.SUGGESTED if Cue.ONE_SIDED in paper.apart_from_power else Standing.ORDINARY,
    )


def _quantities(finding: Finding) -> Iterator[tuple[str, tuple[Choice, ...]]]:
    if not finding.is_factor:
        yield "p_value", ()
        return
    label, (number, is_reciprocal) = finding.label, finding.claimed
    is_large = parse_printed(number).value >= (label.scales == ("",))
    for order, scale in product(("01", "10") if label.order == "01" else ("10", "01"), label.scales):
        if label.order:
            standing = Standing.STATED if order == label.order else Standing.CONTRADICTED
        elif label.worded_order:
            standing = Standing.SUGGESTED if order == label.worded_order else Standing.UNSUGGESTED
        else:
            usual = Standing.DEFAULT if order == "10" else Standing.ORDINARY
            standing = finding.declared(Setting.ORDER).standing(order, usual)
        # Some authors give each factor the way round that is above 1. Tables of ANOVAs often give the factor
        # for dropping a term, beside t tests that give that for the effect.
        is_for_null = (order == "01") == (is_large != is_reciprocal)
        if not label.order and (said := favoured(finding.quote[2])) and finding.value.relation == "=":
            standing = Standing.SUGGESTED if is_for_null == (said == "null") else Standing.CONTRADICTED
        scope = None if label.order else (bool(finding.result.test("F")), is_for_null)
        choices = [Choice("label", scope, f"that it is BF{order}", standing)]
        if len(label.scales) > 1:
            of_base = finding.declared(Setting.BASE).standing(scale, Standing.DEFAULT)
            choices.append(Choice("base", "logarithm", _SCALES[scale], of_base))
        yield f"{scale}_bf{order[::-1] if is_reciprocal else order}".lstrip("_"), tuple(choices)
