"""Whether a reading gives a printed number, and the claim that shows it.

Each quantity here is monotone in its statistic on either side of zero, so the corners of the inputs bound it.
The search only chooses the claim. The verdict on that claim is proved by `verify_claim`.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from symevidence.budget import SECOND, spent
from symevidence.claims import Claim
from symevidence.claims.outcome import exact_text
from symevidence.claims.search import ABOVE, BELOW, WITHIN, find_witness
from symevidence.errors import InputError, UnprovedError
from symevidence.formula.api import evaluate
from symevidence.models import MODELS
from symevidence.parsing.printed import Printed, sampled_text
from symevidence.priors.usual import USUAL_PRIORS
from symevidence.scan.choices import Standing
from symevidence.scan.kinds.base import EXPONENTIAL, INCLUSION, Arguments, Design
from symevidence.scan.numerals import Span, short
from symevidence.scan.priors import parsed_prior
from symevidence.scan.readings import MAX_SEARCH_DIGITS, TWO_SIDED, Reading

ROUGH = Context(prec=MAX_SEARCH_DIGITS, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
_SPLIT_NODES = 4  # a Bayes factor rises and then falls with the split, so its ends alone do not bound it
Point = tuple[Fraction, ...]


def as_decimal(number: Decimal | Fraction) -> Decimal:
    """A printed number may be a fraction, as in p < 1/1000."""
    return number if isinstance(number, Decimal) else ROUGH.divide(number.numerator, number.denominator)


class Band(NamedTuple):
    """The least and the most that a reading gives."""

    lower: Decimal
    upper: Decimal

    def side(self, printed: Printed) -> int:
        is_strict = printed.relation in ("<", ">")
        if self.upper < printed.lower or (is_strict and self.upper == printed.lower):
            return BELOW
        return ABOVE if self.lower > printed.upper or (is_strict and self.lower == printed.upper) else WITHIN


class Search:
    """Evaluates the readings of a paper, each problem once."""

    def __init__(self) -> None:
        self._values: dict[tuple[object, ...], Decimal | Exception] = {}
        self._bands: dict[tuple[object, ...], Band] = {}

    def fit(self, reading: Reading, printed: Printed, slack: float = 0) -> Reading | None:
        """The reading, with its most even split that gives the number. Raises if it cannot be evaluated."""
        splits = reading.design.splits or range(1)
        if reading.prior and reading.alternative not in (TWO_SIDED, reading.design.observed):
            # Against the effect BF10 is below 1, and slow to compute where the effect is large.
            ends = sorted(_as_quantity(reading.quantity, Decimal(end)) for end in (0, 2))
            if Band(*ends).side(printed) != WITHIN:
                return None

        def side(size: int) -> int:
            return self.band(_split(reading, size), slack).side(printed)

        nodes = sorted({splits[(len(splits) - 1) * at // _SPLIT_NODES] for at in range(_SPLIT_NODES + 1)})
        if side(nodes[-1]) == WITHIN:
            return _split(reading, nodes[-1])
        for more, less in pairwise(reversed(nodes)):
            if (start := side(more)) != side(less):
                sizes = range(more, less - 1, -1)
                size = sizes[bisect_left(sizes, True, key=lambda size: side(size) != start)]
                if side(size) == WITHIN:
                    return _split(reading, size)
        return None

    def band(self, reading: Reading, slack: float | None = None) -> Band:
        """With a `slack`, even 0, it is widened by that share or by the design's tolerance."""
        design = reading.design
        key = (design, reading.prior, reading.alternative)
        if key not in self._bands:
            values = [self._value(reading, point) for point in _corners(design)]
            numbers = [value for value in values if isinstance(value, Decimal)]
            refusals = [value for value in values if isinstance(value, Exception)]
            for refusal in refusals:
                if isinstance(refusal, UnprovedError):
                    raise refusal
            if not numbers:
                raise refusals[0]
            self._bands[key] = Band(min(numbers), max(numbers))
        lower, upper = self._bands[key]
        if slack is not None and (share := max(slack, design.tolerance)):
            lower, upper = ROUGH.divide(lower, Decimal(1 + share)), ROUGH.multiply(upper, Decimal(1 + share))
        return Band(*sorted(_as_quantity(reading.quantity, end) for end in (lower, upper)))

    def claim(self, reading: Reading, printed: Printed) -> Claim:
        """With the inputs as printed if they were only rounded, and else with those that come nearest."""
        design = reading.design
        spans = _spans(design)
        side = self.band(reading).side(printed)
        if all(span.typed for span in spans.values()) and not design.derive:
            typed = {name: span.typed for name, span in spans.items()}
            claim = replace(_claim(reading, {**design.inputs, **typed}), rounded=tuple(spans))
        else:
            claim = _claim(reading, _arguments(design, self._nearest(reading, printed, side)))
        text = printed.text
        if side != WITHIN and self.band(reading, 0).side(printed) == WITHIN:
            text = _with_tolerance(printed, reading)
        return replace(claim, printed=text)

    def _nearest(self, reading: Reading, printed: Printed, side: int) -> Point:
        def value_at(point: Point) -> Decimal | None:
            value = self._value(reading, point)
            return _as_quantity(reading.quantity, value) if isinstance(value, Decimal) else None

        def side_at(point: Point) -> int | None:
            return None if (value := value_at(point)) is None else Band(value, value).side(printed)

        corners = list(_corners(reading.design))
        middle = tuple(
            span.middle if span.typed else short(span.middle) for span in _spans(reading.design).values()
        )
        witness = find_witness(side_at, [middle, *corners], spent() + SECOND) if side == WITHIN else None
        values = {point: value for point in corners if (value := value_at(point)) is not None}
        return (
            witness
            if witness is not None
            else (max if side == BELOW else min)(values, key=values.__getitem__)
        )

    def _value(self, reading: Reading, point: Point) -> Decimal | Exception:
        """The p-value or BF10 at these inputs."""
        design, prior = reading.design, _prior(reading)
        arguments = _arguments(design, point)
        if design.model == EXPONENTIAL:
            return ROUGH.exp(Decimal(exact_text(arguments["x"])))
        quantity = "p_value" if reading.quantity == "p_value" else design.quantity if prior else "bic_bf10"
        key = (
            quantity,
            design.model,
            repr(arguments),
            prior,
            design.null,
            repr(design.options),
            reading.alternative,
            reading.digits,
        )
        if key not in self._values:
            try:
                model = MODELS[design.model](**arguments)
                null = design.null if design.null != "0" else 0
                value = evaluate(
                    quantity,
                    model,
                    prior and parsed_prior(prior),
                    null,
                    reading.alternative,
                    digits=reading.digits,
                    **design.options,
                )
                self._values[key] = Decimal(str(value))
            except (InputError, UnprovedError) as refusal:
                self._values[key] = refusal
        return self._values[key]


def _spans(design: Design) -> dict[str, Span]:
    return {name: given for name, given in design.inputs.items() if isinstance(given, Span)}


def _corners(design: Design) -> Iterator[Point]:
    spans = _spans(design).values()
    return product(
        *((s.lower, Fraction(0), s.upper) if s.lower < 0 < s.upper else (s.lower, s.upper) for s in spans)
    )


def _arguments(design: Design, point: Point) -> Arguments:
    inputs = {**design.inputs, **dict(zip(_spans(design), point, strict=True))}
    return design.derive(inputs) if design.derive else inputs


def _split(reading: Reading, size: int) -> Reading:
    design = reading.design
    if design.splits is None or (len(design.splits) == 1 and design.inputs["n1"] == size):
        return reading
    return replace(reading, design=_with_split(design, size))


@lru_cache(maxsize=4096)
def _with_split(design: Design, size: int) -> Design:
    sizes = {"n1": size, "n2": design.inputs["n1"] + design.inputs["n2"] - size}
    return replace(design, inputs={**design.inputs, **sizes}, splits=None)


def _prior(reading: Reading) -> str | None:
    width = reading.design.width
    return _widened(reading.prior, width) if reading.prior and width != 1 else reading.prior


@lru_cache(maxsize=256)
def _widened(text: str, factor: float) -> str:
    prior = parsed_prior(text)
    (name,) = USUAL_PRIORS[prior.name].arguments
    return str(prior.replace(**{name: round(Fraction(float(getattr(prior, name)) * factor), 3)}))


def _as_quantity(quantity: str, value: Decimal) -> Decimal:
    value = ROUGH.divide(1, value) if quantity.endswith("01") else value
    if quantity.startswith("log10"):
        return ROUGH.log10(value)
    return ROUGH.ln(value) if "log" in quantity else value


def _with_tolerance(printed: Printed, reading: Reading) -> str:
    """The number with the error that the design allows it, as a claim states a sampled one."""
    factor = Decimal(1 + reading.design.tolerance)
    if "log" in reading.quantity:
        step = abs(_as_quantity(reading.quantity, factor))
        lower, upper = as_decimal(printed.lower) - step, as_decimal(printed.upper) + step
    else:
        lower, upper = (
            ROUGH.divide(as_decimal(printed.lower), factor),
            ROUGH.multiply(as_decimal(printed.upper), factor),
        )
    outwards = Context(3, "ROUND_CEILING", MIN_EMIN, MAX_EMAX)
    if printed.relation == "=":
        return sampled_text(value := as_decimal(printed.value), outwards.subtract(upper, value))
    return f"< {outwards.plus(upper):g}" if "<" in printed.relation else f"> {-outwards.minus(lower):g}"


def _claim(reading: Reading, arguments: Arguments) -> Claim:
    texts = {name: _written(value) for name, value in arguments.items()}
    guesses = [c for c in reading.choices if c.standing is not Standing.STATED and not c.obvious]
    guessed = ", ".join(choice.described(texts) for choice in guesses)
    if reading.design.model == EXPONENTIAL:
        power = _written(-arguments["x"] if reading.quantity.endswith("01") else arguments["x"])
        return Claim("", expression=f"exp({power})", guessed=guessed)
    return Claim(
        "",
        quantity=INCLUSION if reading.design.quantity == INCLUSION else reading.quantity,
        model=f"{reading.design.model}({', '.join(f'{name}={text}' for name, text in texts.items())})",
        prior=_prior(reading),
        null=reading.design.null,
        options=reading.design.options,
        alternative=None if reading.alternative == TWO_SIDED else reading.alternative,
        guessed=guessed,
    )


def _written(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{name}: {_written(number)}" for name, number in value.items()) + "}"
    return exact_text(value) if isinstance(value, Fraction) else str(value)
