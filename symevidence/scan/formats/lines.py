"""What every reader gives: the lines of a paper, each with its place."""

from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from symevidence.claims.files import read_utf8
from symevidence.errors import LimitError, ParseError
from symevidence.limits import MAX_PAPER_CHARACTERS

Element: TypeAlias = Any  # of lxml, which ships no types

CELL = "\t"  # between the cells of a table's row


class Line(NamedTuple):
    text: str
    place: str  # such as "line 12" or "page 3"


BLANK = Line("", "")  # ends a paragraph


class Document(NamedTuple):
    lines: list[Line]
    notes: tuple[str, ...] = ()  # what was left out or repaired
    is_partial: bool = False  # a file that belongs to it was not read


def read_text(file: Path) -> str:
    text = read_utf8(file)
    if "\0" in text:
        raise ParseError(f"{file}: holds NUL bytes, so it is not UTF-8 text; save it as UTF-8")
    check_length(file, len(text))
    return text


def check_length(file: Path, characters: int) -> None:
    if characters > MAX_PAPER_CHARACTERS:
        raise LimitError(f"{file}: a paper may have at most {MAX_PAPER_CHARACTERS:,} characters")
