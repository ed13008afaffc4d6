"""The number formats of a workbook, which hold the zeros at the end of 2.50, 80.0% and 2.00E+05."""

import re
from decimal import Decimal
from functools import lru_cache
from operator import eq, ge, gt, le, lt, ne
from typing import NamedTuple

from symevidence.parsing.printed import EXACT

# Quoted and escaped text, a colour or a currency in brackets, and the characters that only make room
_DECORATION = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_SECTION = re.compile(r'((?:"[^"]*"|\\.|[^;"\\])*);')
_CONDITION = re.compile(r"\[(<=|>=|<>|[<>=]) *([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\]")
_RELATIONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "<>": ne}
_PIECE = re.compile(r'"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|([#0?.][#0?,.]*(?:[Ee][-+]0+)?%?|General)|(.)')
_PATTERN = re.compile(r"([#0?,]*)(?:\.([#0?]*))?(E[-+])?", re.IGNORECASE)


class Scientific(Decimal):
    """A number written with an exponent. As a plain Decimal 1.200E+03 is 1200, whose zeros may be padding."""

    def __str__(self) -> str:
        return f"{self:E}"


class _Digits(NamedTuple):
    decimals: int  # that are always shown
    exponent_step: int  # 0 without an exponent, and 3 in engineering notation


def as_shown(value: int | float, number_format: str | None) -> int | Decimal | str:
    """The stored number, with the last zeros that its format shows. It is never rounded.

    It is text if the format adds what changes its meaning, as in "<"0.000 or 0.00"%".
    """
    section = _section_for(value, number_format or "")
    number = _with_zeros(value, _digits_of(section))
    return number if (template := _telling_text(section)) is None else template.replace("\0", str(number))


@lru_cache(maxsize=256)
def _telling_text(section: str) -> str | None:
    """What the format shows, with a null character for the number, if that is more than a unit."""
    pieces = _PIECE.findall(section)
    shown = "".join(
        quoted + escaped + "\0" * bool(digits) + other for quoted, escaped, digits, other in pieces
    )
    is_replaced = "\0" not in shown and any(quoted for quoted, *_ in pieces) and shown.strip(" -–")
    is_telling = (
        is_replaced
        or re.search(r"[<>≤≥×]|\d\0|\0 *(?:[xEe]? *[-+]?\d)", shown)
        or re.search(r'"[^"]*%[^"]*"|\\%', section)
    )
    return shown.strip() if is_telling and "/" not in shown else None


def _with_zeros(value: int | float, digits: _Digits | None) -> int | Decimal:
    number = Decimal(repr(value).removesuffix(".0"))
    if digits is None or not number.is_finite():
        return value if isinstance(value, int) else number
    step = digits.exponent_step
    place = (number.adjusted() // step * step if step else 0) - digits.decimals
    padded = EXACT.quantize(number, Decimal(f"1e{place}"))
    if step:
        return Scientific(padded if padded == number else EXACT.normalize(number))
    return padded if padded == number else number


def _section_for(value: int | float, number_format: str) -> str:
    """Sections are for positive numbers, negative ones and zero, unless they state conditions: [<0.001]."""
    if ";" not in number_format:
        return number_format
    sections = _SECTION.findall(number_format + ";")[:3] or [""]
    usual = [(gt if len(sections) > 2 else ge, 0.0), (lt, 0.0)]
    for section, (relation, bound) in zip(sections[:-1], usual, strict=False):
        if stated := _CONDITION.search(section):
            relation, bound = _RELATIONS[stated[1]], float(stated[2])
        if relation(value, bound):
            return section
    return sections[-1]


@lru_cache(maxsize=256)
def _digits_of(section: str) -> _Digits | None:
    code = _DECORATION.sub("", section)
    shown = next((found for found in _PATTERN.finditer(code) if re.search("[#0?]", found[0])), None)
    if shown is None or "/" in code or shown[1].endswith(","):  # a fraction, or a number of thousands
        return None
    decimals = (shown[2] or "").rfind("0") + 1 + 2 * code.count("%")
    return _Digits(decimals, max(1, len(shown[1].replace(",", ""))) if shown[3] else 0)


def format_showing(numeral: str) -> str:
    """A format under which a sheet shows the last zeros of the numeral."""
    mantissa, has_exponent, _ = numeral.partition("E")
    decimals = mantissa.partition(".")[2]
    if not decimals.endswith("0"):
        return "General"
    return f"0.{'0' * len(decimals)}{'E+00' if has_exponent else ''}"
