"""What a cell says. A str is text as it was typed; any other type already knows what number it is."""

import re
from collections.abc import Iterable
from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Rational, Real

from symevidence.errors import InputError, unknown_name
from symevidence.parsing.numerals import plain_numeral, shown_mark, unclear_mark

MARKS = {"point": ".", "comma": ","}
NOT_UTF8 = 'not UTF-8 text; save the table as "CSV UTF-8" or as .xlsx'

_UNREAD_BYTE = re.compile("[\udc80-\udcff]")
_FORMULA_STARTS = ("=", "+", "-", "@")
# Each is valid arithmetic, which its author did not mean.
_LOOKALIKE = re.compile(
    r"\(\s*[\d.]+\s*\)"  # an accountant's negative
    r"|-?[\d.,]+(?:\s*[-–]\s*[\d.,]+)+"  # a range
    r"|\d+/\d+/\d+|0\d/\d+"  # a date
    r"|[-+]?[\d.·]+\s*[×*·⋅]\s*10\s*(?:[-–+]\s*\d+|[1-9]\d?)"  # a power of ten that has lost its superscript
    r"|[-+]?\d+·\d+"  # a raised decimal point
    r"|[-+]?(?!10\b|10[¹²³⁴-⁹])[\d.]+(?:[¹²³⁴-⁹]|!)"  # the mark of a footnote
)


def read_mark(name: str) -> str:
    if name not in MARKS:
        raise unknown_name("decimal mark", name, MARKS)
    return MARKS[name]


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def check_utf8(text: str) -> None:
    """Refuse a cell with bytes of another encoding, where it is to be read and not just passed on."""
    if not text.isascii() and _UNREAD_BYTE.search(text):
        raise InputError(f"{_UNREAD_BYTE.sub('?', text[:60])!r} is {NOT_UTF8}")


def text_of(cell: object) -> str:
    """The cell as the grammars read it; empty if it is missing."""
    if isinstance(cell, str):
        text = cell.strip()
        return text[1:] if text[:1] == "'" and text[1:2] in _FORMULA_STARTS else text  # see `as_text`
    if cell is None or (isinstance(cell, Real | Decimal) and cell != cell):
        return ""
    if isinstance(cell, list | tuple):
        return f"[{', '.join(map(text_of, cell))}]"
    # The zero in a float's 2.0 is no digit that anyone typed.
    return str(cell).removesuffix(".0") if has_float(cell) else str(cell)


def has_float(cell: object) -> bool:
    """Whether the cell is a binary number, which keeps no zeros at its end, or a list with one."""
    if isinstance(cell, list | tuple):
        return any(map(has_float, cell))
    return isinstance(cell, float) or (isinstance(cell, Real) and not isinstance(cell, Rational))


def numeral_in(cell: object, mark: str | None, stated: bool = False) -> str | None:
    """The numeral in the cell, with a decimal point and every digit typed, or None if it is not one.

    `1,234` has two readings. It is a decimal if the table's `mark` is a comma. It is in the thousands only
    if the user `stated` that the mark is a point, since one stray decimal comma looks just the same.
    """
    text = text_of(cell).replace("−", "-")
    if text.isascii() and text.isdigit():
        return text
    check_utf8(text)
    if not isinstance(cell, str):
        if isinstance(cell, date | time | timedelta) or _LOOKALIKE.fullmatch(text):
            raise InputError(f"{text!r} is a date or a time, not a number")
        return plain_numeral(text)
    if text[:1].isalpha():
        return None
    if not stated and (unclear := unclear_mark(text)) not in (None, mark):
        raise InputError(
            f"{text!r} may be {plain_numeral(text, unclear)} or {plain_numeral(text, None)}; "
            "state the decimal mark with --decimal point or --decimal comma"
        )
    if numeral := plain_numeral(text, mark):
        return numeral
    if _LOOKALIKE.fullmatch(text):
        raise InputError(f"{text!r} is not one plain number")
    return None


def marks_shown(cells: Iterable[object]) -> set[str]:
    """The decimal marks of those numerals that have one reading only."""
    texts = (cell.strip().replace("−", "-") for cell in cells if isinstance(cell, str))
    return set(filter(None, map(shown_mark, texts)))


def is_numeral(cell: object) -> bool:
    return plain_numeral(text_of(cell).replace("−", "-")) is not None


def as_text(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet that opens a CSV file would run it as a formula."""
    if text.lstrip().startswith(_FORMULA_STARTS) and not is_numeral(text):
        return "'" + text
    return text
