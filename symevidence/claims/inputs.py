"""Rounded inputs: the box of numbers that the numerals in a model or prior stand for."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import count, product
from typing import NamedTuple

import sympy

from symevidence.calculus.families import REAL, Family, Kind
from symevidence.claims.claim import Claim
from symevidence.claims.outcome import exact_text
from symevidence.errors import InputError, LimitError, unknown_name
from symevidence.limits import MAX_NUMBER_DIGITS, MAX_ROUNDED_INPUTS
from symevidence.models import read_model
from symevidence.parsing.printed import parse_printed
from symevidence.priors import read_prior

Point = tuple[Fraction, ...]
Box = tuple[tuple[Fraction, Fraction], ...]

_UNSIGNED = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?"
# The sign belongs to a numeral that is a whole argument. In -2.5^2 it does not.
_NUMERAL = re.compile(rf"((?<=[=(,])\s*[-−]\s*{_UNSIGNED}(?=\s*[,)])|(?<![\w.]){_UNSIGNED})")
_STAND_IN = "numeral_"
READERS: dict[str, Callable[[str], Family]] = {"model": read_model, "prior": read_prior}


class _Argument(NamedTuple):
    positions: tuple[int, ...]  # of the numerals in it
    kind: Kind  # what such a numeral may be: an r2 of 0.00 stands for no negative number


@dataclass(frozen=True)
class Input:
    name: str
    part: str  # "model" or "prior"
    position: int  # among the numerals in the text of that part
    typed: Fraction
    lower: Fraction
    upper: Fraction

    @property
    def symbol(self) -> sympy.Symbol:
        return sympy.Symbol(f"rounded_{self.part}{self.position}")


class RoundedInputs:
    """The inputs that a claim names in `rounded`. If it names none, the box is a single point."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        found = {(one.part, one.position): one for name in claim.rounded for one in _inputs(claim, name)}
        if len(found) > MAX_ROUNDED_INPUTS:
            raise LimitError(f"a claim may have at most {MAX_ROUNDED_INPUTS} rounded numbers")
        self.inputs = tuple(found.values())
        self.centre: Point = tuple(one.typed for one in self.inputs)
        self.box: Box = tuple((one.lower, one.upper) for one in self.inputs)

    def landmarks(self) -> list[Point]:
        """The centre and the corners, between which the printed number usually lies."""
        return list(dict.fromkeys([self.centre, *product(*self.box)]))

    def at(self, point: Point) -> Claim:
        """The claim with exact inputs."""
        return self._with([exact_text(number) for number in point])

    def in_symbols(self) -> Claim:
        """The claim with each input's symbol in its place."""
        return self._with([one.symbol.name for one in self.inputs])

    def named(self, point: Point) -> dict[str, Fraction]:
        return {one.name: number for one, number in zip(self.inputs, point, strict=True)}

    def _with(self, texts: list[str]) -> Claim:
        pieces = {one.part: _NUMERAL.split(getattr(self.claim, one.part)) for one in self.inputs}
        for one, text in zip(self.inputs, texts, strict=True):
            pieces[one.part][2 * one.position + 1] = f"({text})" if text.startswith("-") else text
        parts: dict = {part: "".join(split) for part, split in pieces.items()}
        return replace(self.claim, rounded=(), **parts)


def _inputs(claim: Claim, name: str) -> list[Input]:
    """The numerals of one argument: its only one, or those with a decimal point, as in 1.96/sqrt(50)."""
    part, (positions, kind) = _find(claim, name.lower())
    numerals = _NUMERAL.findall(getattr(claim, part))
    if len(positions) > 1:
        positions = tuple(position for position in positions if "." in numerals[position])
    if not positions:
        raise InputError(f"rounded: {name!r} holds no decimal number whose digits could have been rounded")
    if kind.whole:
        return []  # no other whole number rounds to it
    inputs: list[Input] = []
    for position in positions:
        number = parse_printed(numerals[position]).unpadded()
        if abs(Decimal(str(number.value)).adjusted()) > MAX_NUMBER_DIGITS:
            raise LimitError(f"rounded: {name!r} would have more than {MAX_NUMBER_DIGITS:,} digits")
        typed, lower, upper = (Fraction(end) for end in (number.value, number.lower, number.upper))
        lower = max([lower, *(Fraction(end) for sign, end in kind.bounds if ">" in sign and end <= typed)])
        upper = min([upper, *(Fraction(end) for sign, end in kind.bounds if "<" in sign and end >= typed)])
        label = name if len(positions) == 1 else f"{name}[{len(inputs) + 1}]"
        inputs.append(Input(label, part, position, typed, lower, upper))
    return inputs


def _find(claim: Claim, name: str) -> tuple[str, _Argument]:
    known: list[str] = []
    for part in ("model", "prior"):
        if text := getattr(claim, part):
            arguments = _arguments(part, _NUMERAL.sub(_STAND_IN, text))
            if (bare := name.removeprefix(f"{part}.")) in arguments:
                return part, arguments[bare]
            known += [f"{part}.{argument}" if argument in known else argument for argument in arguments]
    raise unknown_name("rounded argument", name, known)


@lru_cache(maxsize=256)
def _arguments(part: str, shape: str) -> dict[str, _Argument]:
    """Read the text with a numbered symbol in the place of each numeral, and see where each one lands."""
    numbers = count()
    family = READERS[part](re.sub(_STAND_IN, lambda _: f"{_STAND_IN}{next(numbers)}", shape))
    return {
        name: _Argument(
            tuple(sorted({int(position) for position in re.findall(rf"{_STAND_IN}(\d+)", str(value))})),
            family.kind(name) if isinstance(value, sympy.Symbol) else REAL,
        )
        for name, value in family.arguments.items()
    }
