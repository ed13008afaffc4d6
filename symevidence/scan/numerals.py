"""Numbers in running text, with the damage that typesetting and text extraction do to them."""

import re
from collections.abc import Iterator

_MANTISSA = r"[1-9]\d{0,2}(?:[, ]\d{3}){1,130}(?:\.\d+)?(?![\d%])|\d+,\d+(?!\.?\d)|\d*\.\d+|\d+"
# Extraction flattens 3 × 10^5 to 3 × 105, which nobody writes for 315.
_POWER = r"\s?[×xX·]\s?10(?:\s?\^\s?\(?[-+]?\s?\d+\)?|\s?[-+]\s?\d+|\s?[1-9]\d*)"
_EXPONENT = rf"[eE]\d+|\s?[eE]\s?[-+]\s?\d+|{_POWER}"
_MULTIPLES = {"thousand": "e3", "million": "e6", "billion": "e9", "trillion": "e12"}
NUMBER = (
    r"(?>(?:[-+]\s?)?(?:10\s?\^\s?\(?[-+]?\d+\)?|1(?:\s?/\s?|:)\d+(?:\.\d+)?|∞|[Ii]nf(?:inity)?\b"
    rf"|(?:{_MANTISSA})(?:{_EXPONENT}|\s(?:{'|'.join(_MULTIPLES)}))?))"
)
_DECIMAL_COMMA = re.compile(r"-?(?:0,\d|\d{4,},\d|\d+,(?!\d{3}(?!\d)))")
_WITH_POWER = re.compile(r"(.*\^[-+]?)(\d+)")
_MAX_MARK_LENGTH = 2
_POINT_IN_THOUSANDS = re.compile(r"(?:\S )?[1-9]\d{0,2}\.\d{3}")
_CUT_SHORT = re.compile(r"\s?[×·/]|[a-zA-Z%]|[.,]\d| \.?\d+(?![\d.]* ?%)")
_WHOLE_CUT_SHORT = re.compile(r"(?:\s\.?|[.:]\s?)\d")


def canonical(number: str, decimal_comma: bool) -> str:
    """As `parse_printed` reads it. With `decimal_comma`, 1,234 is a little over one."""
    number = re.sub(r"[\s()]", "", number).removeprefix("+").replace(":", "/")
    number = re.sub("|".join(_MULTIPLES), lambda word: _MULTIPLES[word[0]], number)
    number = re.sub(r"[×xX·]10\^?", " × 10^", number)
    if number.count(",") == 1 and "." not in number and (decimal_comma or has_decimal_comma(number)):
        return number.replace(",", ".")
    return number


def other_readings(printed: str, raised: str, decimal_comma: bool) -> Iterator[tuple[str, str]]:
    """What else a canonical number may stand for, and why. `raised` is a superscript that follows it."""
    if power := _WITH_POWER.fullmatch(printed):
        base, exponent = power.groups()
        for length in range(1, min(len(exponent), _MAX_MARK_LENGTH) + 1):
            rest = (base + exponent[:-length]).removesuffix("^")
            if not rest.endswith(("× 10", "-", "+")):
                yield rest, f"the raised {exponent[-length:]} may be the mark of a note"
    elif raised and re.fullmatch(r"(?:\S )?[\d.]+", printed):
        yield f"{printed}e{raised}", f"the raised {raised} may be a power of ten"
    if decimal_comma and _POINT_IN_THOUSANDS.fullmatch(printed):
        yield printed.replace(".", ""), "beside decimal commas its point may part the thousands"


def has_decimal_comma(number: str) -> bool:
    return bool(_DECIMAL_COMMA.match(number))


def is_damaged(link: str, number: str, text: str, end: int) -> bool:
    """Whether the number, which follows `link` and stops at `end`, may not be the one that was printed."""
    if link.isspace() or _CUT_SHORT.match(text, end):
        return True
    # After "BF10 =" at the foot of a column comes "3 See the appendix".
    of_a_note = link.endswith("\n") and text[end : end + 1].isspace()
    return number.lstrip("-").isdigit() and (of_a_note or bool(_WHOLE_CUT_SHORT.match(text, end)))
