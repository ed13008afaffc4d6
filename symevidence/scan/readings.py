"""The reasonable readings of a reported number: a design, a prior, a direction and a quantity."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symevidence.claims import Claim
from symevidence.scan.designs import JZS_CORRELATION, Design
from symevidence.scan.findings import Finding, Paper
from symevidence.scan.labels import Label
from symevidence.scan.mentions import Kind
from symevidence.scan.priors import CORRELATION

TWO_SIDED = "two-sided"
_OPPOSITE = {"greater": "less", "less": "greater"}


@dataclass(frozen=True)
class Reading:
    quantity: str
    design: Design
    prior: str | None
    alternative: str
    guesses: tuple[str, ...]
    plain: bool  # the likeliest prior and direction

    def claim(self, size: int, printed: str) -> Claim:
        design = self.design
        guesses = filter(None, (design.filled(design.guess, size), *self.guesses))
        return Claim(
            "",
            quantity=self.quantity,
            model=design.filled(design.model, size),
            prior=self.prior,
            null=str(design.null),
            alternative=None if self.alternative == TWO_SIDED else self.alternative,
            printed=printed,
            rounded=design.rounded,
            guessed=", ".join(guesses),
        )


def readings_of(paper: Paper, finding: Finding, label: Label, designs: list[Design]) -> list[Reading]:
    """The likeliest first: an odd split of the sample comes after another usual prior."""
    readings = []
    for design in designs:
        for rank, (alternative, side_guess, any_split) in enumerate(_sides(paper, finding, label, design)):
            for order, (prior, prior_guess) in enumerate(_priors(paper, finding, design)):
                for quantity, quantity_guess in label.quantities.items():
                    plain = rank == order == 0 and design.guess != JZS_CORRELATION
                    guesses = (prior_guess, side_guess, quantity_guess)
                    reading = Reading(quantity, design.evenest, prior, alternative, guesses, plain)
                    readings.append(((0, 0) if plain else (2, rank), reading))
                    if len(design.sizes) > 1 and any_split:
                        moderate = replace(design, sizes=design.sizes[len(design.sizes) // 2 :])
                        if plain and design.total:
                            readings.append(((1, 0), replace(reading, design=moderate, plain=False)))
                        readings.append(((3, rank), replace(reading, design=design, plain=False)))
    return [reading for _, reading in sorted(readings, key=lambda ranked: ranked[0])]


def _priors(paper: Paper, finding: Finding, design: Design) -> list[tuple[str | None, str]]:
    if finding.value.kind is Kind.P:
        return [(None, "")]
    if (
        design.guess == JZS_CORRELATION
        and not paper.priors.candidates(CORRELATION, finding.sentence_number).usual
    ):
        return []
    candidates = paper.priors.candidates(design.family, finding.sentence_number)
    return [
        *((prior, "") for prior in candidates.stated),
        *((prior, f"the prior {prior}") for prior in candidates.usual),
    ]


def _sides(paper: Paper, finding: Finding, label: Label, design: Design) -> Iterator[tuple[str, str, bool]]:
    """Each alternative, the guess that it takes, and whether it is worth trying with every split."""
    observed = "less" if design.negative else "greater"
    said = label.one_sided or (finding.sentence.one_sided and finding.only_test)
    if design.sides in ("none", "upper"):
        if not label.direction:
            yield (TWO_SIDED if design.sides == "none" else "greater"), "", True
    elif label.direction:
        yield label.direction, "", True
        if design.sides == "either":
            yield _OPPOSITE[label.direction], "the opposite sign of t", True
    else:
        sides = [
            (TWO_SIDED, "a two-sided test" * said, True),
            (observed, "a one-sided test" * (not said), True),
        ]
        yield from reversed(sides) if said else sides
        if said or paper.cues.one_sided:
            yield _OPPOSITE[observed], "a one-sided test against the direction of the effect", said
