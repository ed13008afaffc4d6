"""The numbers of a test statistic: its value and its degrees of freedom."""

import math
import re
from decimal import Decimal

from symevidence.parsing.printed import parse_printed
from symevidence.scan.mentions import Kind, Mention
from symevidence.scan.numerals import canonical

_NUMERAL = re.compile(r"-?\d{0,12}\.?\d{1,20}(?:[eE][-+]?\d{1,2})?")
_DEGREES = re.compile(
    r"(?:[(\[](?:df ?= ?)?|(?<=[A-Za-z]))\s?(\d[\d.,;\s]*)(?:[Nn]\s?=[^)\]]*)?[)\]]?$", re.I
)
_ONE_DEGREE = re.compile(r"\d{1,12}(?:\.\d{1,6})?|[1-9]\d{0,2}(?:,\d{3}){1,3}(?:\.\d{1,6})?")


def numeral(mention: Mention, decimal_comma: bool = False) -> str | None:
    """The number as a model's argument, with the digits that were printed. None for a bound."""
    decimal_comma |= mention.kind in (Kind.T, Kind.R, Kind.Z, Kind.R2)  # these never reach a thousand
    text = canonical(mention.number, decimal_comma).replace(",", "").replace(" × 10^", "e")
    if mention.relation != "=" or not _NUMERAL.fullmatch(text):
        return None
    return re.sub(r"^(-?)\.", r"\g<1>0.", text)


def degrees(test: Mention) -> list[str]:
    """What stands in t(48), F(2, 97) or F2,97: as many numbers as the test has, or none."""
    found = _DEGREES.search(re.sub(r"^(?:[χXx]|(?i:chi))\s?\^?\s?2\s?", "X", test.name))
    if not found:
        return []
    text = found[1].strip(" \n,")
    if test.kind is Kind.F:
        parts = re.split(r";|,\s" if re.search(r";|,\s", text) else ",", text, maxsplit=1)
    else:
        parts = [text]
    # t(47,3) has a decimal comma; t(1,48) is an F's pair of numbers, or a slip.
    parts = [re.sub(r"^(\d\d+|[2-9]),(\d\d?)$", r"\1.\2", part.strip()) for part in parts]
    if len(parts) != 1 + (test.kind is Kind.F) or not all(map(_ONE_DEGREE.fullmatch, parts)):
        return []
    return [str(Decimal(part.replace(",", ""))) for part in parts]


def same_test(one: Mention, other: Mention) -> bool:
    """Whether the two are a correlation and its t."""
    pair = {mention.kind: mention for mention in (one, other)}
    if set(pair) != {Kind.T, Kind.R}:
        return False
    t, r, df = numeral(pair[Kind.T]), numeral(pair[Kind.R]), degrees(pair[Kind.T])
    if not (t and r and df and float(df[0])) or degrees(pair[Kind.R]) not in (df, []):
        return False
    return _overlap(r.lstrip("-"), [x / math.hypot(x, math.sqrt(float(df[0]))) for x in _ends(t.lstrip("-"))])


def fits_whole_model(r2: str, f: str, df1: int, df2: int, adjusted: bool) -> bool:
    """Whether F tests this R^2 against zero, and not one term of a larger model."""
    return _overlap(r2, [df1 * (x - adjusted) / (df1 * x + df2) for x in _ends(f)])


def _ends(number: str) -> list[float]:
    printed = parse_printed(number)
    return [max(float(printed.lower), 0), max(float(printed.upper), 0)]


def _overlap(number: str, ends: list[float]) -> bool:
    lower, upper = _ends(number)
    return lower <= ends[1] and ends[0] <= upper
