"""Files and folders of papers, read as lines of plain notation."""

from collections.abc import Callable
from pathlib import Path

from symevidence.claims.files import files_at, read_utf8
from symevidence.errors import InputError, LimitError, ParseError
from symevidence.limits import MAX_PAPER_BYTES, MAX_PAPER_CHARACTERS
from symevidence.scan.lines import Line
from symevidence.scan.markup import from_latex, from_markdown
from symevidence.scan.notation import plain
from symevidence.scan.pdf import read_pdf
from symevidence.scan.word import read_word


def papers_in(path: Path) -> list[Path]:
    """The file itself, or the papers below a folder."""
    return files_at(path, _READERS)


def read_lines(file: Path) -> list[Line]:
    if file.suffix.lower() not in _READERS:
        raise InputError(f"{file}: not a kind of file that can be scanned; use {', '.join(_READERS)}")
    if file.stat().st_size > MAX_PAPER_BYTES:
        raise LimitError(f"{file}: a paper may have at most {MAX_PAPER_BYTES:,} bytes")
    lines = _READERS[file.suffix.lower()](file)
    _check_length(file, sum(len(line.text) for line in lines))
    return [Line(plain(line.text), line.place) for line in lines]


def _read_text(file: Path) -> list[str]:
    text = read_utf8(file)
    if "\0" in text:
        raise ParseError(f"{file}: holds NUL bytes, so it is not UTF-8 text; save it as UTF-8")
    _check_length(file, len(text))
    return text.split("\n")


def _check_length(file: Path, characters: int) -> None:
    if characters > MAX_PAPER_CHARACTERS:
        raise LimitError(f"{file}: a paper may have at most {MAX_PAPER_CHARACTERS:,} characters")


_READERS: dict[str, Callable[[Path], list[Line]]] = {
    ".txt": lambda file: from_markdown(_read_text(file)),
    ".md": lambda file: from_markdown(_read_text(file)),
    ".tex": lambda file: from_latex(_read_text(file)),
    ".docx": read_word,
    ".pdf": read_pdf,
}
