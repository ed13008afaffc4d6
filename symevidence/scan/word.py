"""The text of a Word document: paragraphs, tables, equations and notes, with tracked changes accepted."""

import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from symevidence.errors import LimitError, ParseError, import_extra
from symevidence.limits import MAX_PAPER_BYTES
from symevidence.scan.lines import CELL, Line

# lxml's errors are SyntaxErrors, bzip2's are OSErrors, and a missing part is a KeyError.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, KeyError, ValueError, SyntaxError, RuntimeError)
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_HIDDEN = {f"{_W}del", f"{_W}moveFrom", f"{_W}pPr", _FALLBACK}
_MARKS = {f"{_W}tab": " ", f"{_W}br": " ", f"{_W}cr": " ", f"{_W}noBreakHyphen": "-"}
_AROUND = {
    f"{_W}p": ("", " "),
    f"{_M}sup": ("^", " "),
    f"{_M}den": ("/", ""),
    f"{_M}rad": ("√", ""),
    f"{_M}d": ("(", ")"),
}
_SYMBOL_FONT = {
    0x2D: "-",
    0x3C: "<",
    0x3D: "=",
    0x3E: ">",
    0x63: "χ",
    0x68: "η",
    0xA3: "≤",
    0xB3: "≥",
    0xB4: "×",
}


def read_word(file: Path) -> list[Line]:
    docx = import_extra("docx", "scan")
    content = BytesIO(file.read_bytes())
    try:
        with ZipFile(content) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= MAX_PAPER_BYTES:
            return list(_lines(docx, docx.Document(content)))
    except _DAMAGE as error:
        raise ParseError(f"{file}: damaged, encrypted or not a Word document ({error})") from error
    raise LimitError(f"{file}: a paper may unpack to at most {MAX_PAPER_BYTES:,} bytes")


def _lines(docx: Any, document: Any) -> Iterator[Line]:
    counts = {f"{_W}p": 0, f"{_W}tbl": 0}
    for block in _outermost(document.element, *counts):
        counts[block.tag] += 1
        if block.tag == f"{_W}p":
            yield Line(_text(block), f"paragraph {counts[block.tag]}")
        else:
            for number, row in enumerate(_outermost(block, f"{_W}tr"), 1):
                cells = map(_cell, _outermost(row, f"{_W}tc"))
                yield Line(CELL.join(cells), f"table {counts[block.tag]}, row {number}")
        yield Line("", "")
    for relation in document.part.rels.values():
        if relation.reltype.endswith(("/footnotes", "/endnotes")):
            for note in docx.oxml.parse_xml(relation.target_part.blob):
                yield Line(_text(note), f"{note.tag.removeprefix(_W)} {note.get(f'{_W}id')}")
                yield Line("", "")


def _outermost(element: Any, *tags: str) -> Iterator[Any]:
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _HIDDEN:
            yield from _outermost(child, *tags)


def _cell(cell: Any) -> str:
    """A merged cell is followed by an empty one for each further column, of Word's 63."""
    return _text(cell) + CELL * (min(cell.grid_span, 63) - 1)


def _text(element: Any) -> str:
    if element.tag in (f"{_W}t", f"{_M}t"):
        return (element.text or "").replace(CELL, " ")
    if element.tag == f"{_W}sym":
        return _SYMBOL_FONT.get(int(element.get(f"{_W}char", "0"), 16) & 0xFF, "?")
    if element.tag in _MARKS or element.tag in _HIDDEN:
        return _MARKS.get(element.tag, "")
    before, after = _AROUND.get(element.tag, ("", ""))
    text = "".join(map(_text, element))
    # Word may cut one superscript into several runs.
    if text.strip() and _is_raised(element) and not _is_raised(element.getprevious()):
        before = "^"
    return before + text + after


def _is_raised(run: Any) -> bool:
    if run is None or run.tag != f"{_W}r":
        return False
    return any(level.get(f"{_W}val") == "superscript" for level in run.iter(f"{_W}vertAlign"))
