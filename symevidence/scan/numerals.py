"""Numbers in running text, with the damage that typesetting and text extraction do to them."""

import re

_MANTISSA = r"[1-9]\d{0,2}(?:[, ]\d{3}){1,130}(?:\.\d+)?(?![\d%])|\d+,\d+(?!\.?\d)|\d*\.\d+|\d+"
# Extraction flattens 3 × 10^5 to 3 × 105, which nobody writes for 315.
_POWER = r"\s?[×xX·]\s?10(?:\s?\^\s?\(?[-+]?\s?\d+\)?|\s?[-+]\s?\d+|\s?[1-9]\d*)"
_EXPONENT = rf"[eE]\d+|\s?[eE]\s?[-+]\s?\d+|{_POWER}"
_MULTIPLES = {"thousand": "e3", "million": "e6", "billion": "e9", "trillion": "e12"}
NUMBER = (
    r"(?>(?:[-+]\s?)?(?:10\s?\^\s?\(?[-+]?\d+\)?|1\s?/\s?\d+(?:\.\d+)?|∞|[Ii]nf(?:inity)?\b"
    rf"|(?:{_MANTISSA})(?:{_EXPONENT}|\s(?:{'|'.join(_MULTIPLES)}))?))"
)
_DECIMAL_COMMA = re.compile(r"-?(?:0,\d|\d{4,},\d|\d+,(?!\d{3}(?!\d)))")
_CUT_SHORT = re.compile(r"\s?[×·/]|[a-zA-Z%]|[.,]\d| \.?\d+(?![\d.]* ?%)")
_WHOLE_CUT_SHORT = re.compile(r"(?:\s\.?|[.:]\s?)\d")


def canonical(number: str, decimal_comma: bool) -> str:
    """As `parse_printed` reads it. With `decimal_comma`, 1,234 is a little over one."""
    number = re.sub(r"[\s()]", "", number).removeprefix("+")
    number = re.sub("|".join(_MULTIPLES), lambda word: _MULTIPLES[word[0]], number)
    number = re.sub(r"[×xX·]10\^?", " × 10^", number)
    if number.count(",") == 1 and "." not in number and (decimal_comma or has_decimal_comma(number)):
        return number.replace(",", ".")
    return number


def has_decimal_comma(number: str) -> bool:
    return bool(_DECIMAL_COMMA.match(number))


def is_damaged(number: str, text: str, end: int) -> bool:
    """Whether what follows suggests that the number is only a part of the one that was printed."""
    whole = number.lstrip("-").isdigit()
    return bool(_CUT_SHORT.match(text, end) or (whole and _WHOLE_CUT_SHORT.match(text, end)))
