"""The text of a Word document as it prints: paragraphs, tables, equations, text boxes and notes.

Tracked changes are accepted, and hidden text is left out.
"""

import zlib
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from symevidence.errors import LimitError, ParseError, import_extra
from symevidence.limits import MAX_PAPER_BYTES
from symevidence.scan.formats.lines import BLANK, CELL, Document, Line

# lxml's errors are SyntaxErrors, bzip2's are OSErrors, and a missing part is a KeyError.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, KeyError, ValueError, SyntaxError, RuntimeError)
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_TEXT_BOX = f"{_W}txbxContent"
_OUTSIDE_THE_FLOW = {f"{_W}del", f"{_W}moveFrom", f"{_W}pPr", _FALLBACK, _TEXT_BOX}
_MARKS = {f"{_W}tab": " ", f"{_W}br": " ", f"{_W}cr": " ", f"{_W}noBreakHyphen": "-"}
_AROUND = {f"{_W}p": ("", " "), f"{_M}sup": ("^", " "), f"{_M}den": ("/", ""), f"{_M}rad": ("√", "")}
_DELIMITERS = {"begChr": "(", "sepChr": "|", "endChr": ")"}  # and the defaults of ECMA-376
_SYMBOL_FONT = dict(zip(b"-<=>ch\xa3\xb3\xb4", "-<=>χη≤≥×", strict=True))


def read_word(file: Path) -> Document:
    docx = import_extra("docx", "scan")
    content = BytesIO(file.read_bytes())
    try:
        with ZipFile(content) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= MAX_PAPER_BYTES:
            return Document(list(_lines(docx, docx.Document(content))))
    except _DAMAGE as error:
        raise ParseError(f"{file}: damaged, encrypted or not a Word document ({error})") from error
    raise LimitError(f"{file}: a paper may unpack to at most {MAX_PAPER_BYTES:,} bytes")


def _lines(docx: Any, document: Any) -> Iterator[Line]:
    reader = _Reader(document.styles.element)
    yield from reader.blocks(document.element)
    for number, box in enumerate(_text_boxes(document.element), 1):
        yield from reader.blocks(box, f"text box {number}, ")
    for relation in document.part.rels.values():
        if relation.reltype.endswith(("/footnotes", "/endnotes")):
            for note in docx.oxml.parse_xml(relation.target_part.blob):
                yield Line(reader.text(note), f"{note.tag.removeprefix(_W)} {note.get(f'{_W}id')}")
                yield BLANK


class _Reader:
    def __init__(self, styles: Any) -> None:
        self._styles = {style.get(f"{_W}styleId"): style for style in styles.iter(f"{_W}style")}

    def blocks(self, body: Any, within: str = "") -> Iterator[Line]:
        counts: Counter[str] = Counter()
        for block in _outermost(body, f"{_W}p", f"{_W}tbl"):
            counts[block.tag] += 1
            if block.tag == f"{_W}p":
                yield Line(self.text(block), f"{within}paragraph {counts[block.tag]}")
            else:
                for number, row in enumerate(_outermost(block, f"{_W}tr"), 1):
                    cells = map(self._cell, _outermost(row, f"{_W}tc"))
                    yield Line(CELL.join(cells), f"{within}table {counts[block.tag]}, row {number}")
            yield BLANK

    def text(self, element: Any) -> str:
        if element.tag in (f"{_W}t", f"{_M}t"):
            return (element.text or "").replace(CELL, " ")
        if element.tag == f"{_W}sym":
            return _SYMBOL_FONT.get(int(element.get(f"{_W}char", "0"), 16) & 0xFF, "?")
        if element.tag in _MARKS or element.tag in _OUTSIDE_THE_FLOW or self._is_hidden(element):
            return _MARKS.get(element.tag, "")
        if element.tag == f"{_M}d":
            before, between, after = (
                _value(element, f"{_M}dPr/{_M}{name}", _M, default) for name, default in _DELIMITERS.items()
            )
            return before + between.join(map(self.text, element.findall(f"{_M}e"))) + after
        before, after = _AROUND.get(element.tag, ("", ""))
        text = "".join(map(self.text, element))
        # Word may cut one superscript into several runs.
        if text.strip() and _is_raised(element) and not _is_raised(element.getprevious()):
            before = "^"
        return before + text + after

    def _cell(self, cell: Any) -> str:
        """A merged cell is followed by an empty one for each further column, of Word's 63."""
        columns = int(_value(cell, f"{_W}tcPr/{_W}gridSpan", default="1"))
        return self.text(cell) + CELL * (min(columns, 63) - 1)

    def _is_hidden(self, run: Any) -> bool:
        """A run's own setting decides, then that of its character style, then of its paragraph's style."""
        if run.tag not in (f"{_W}r", f"{_M}r"):
            return False
        paragraph = next(run.iterancestors(f"{_W}p"), run)
        sources = [
            run,
            *self._lineage(_value(run, f"{_W}rPr/{_W}rStyle")),
            *self._lineage(_value(paragraph, f"{_W}pPr/{_W}pStyle")),
        ]
        settings = (source.find(f"{_W}rPr/{_W}vanish") for source in sources)
        setting = next((setting for setting in settings if setting is not None), None)
        return setting is not None and setting.get(f"{_W}val") not in ("0", "false", "off")

    def _lineage(self, name: str) -> list[Any]:
        """A style, and those that it is based on."""
        styles: dict[str, Any] = {}
        while name in self._styles and name not in styles:
            styles[name] = self._styles[name]
            name = _value(styles[name], f"{_W}basedOn")
        return list(styles.values())


def _value(element: Any, path: str, namespace: str = _W, default: str = "") -> str:
    found = element.find(path)
    return default if found is None else found.get(f"{namespace}val", default)


def _outermost(element: Any, *tags: str) -> Iterator[Any]:
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _OUTSIDE_THE_FLOW:
            yield from _outermost(child, *tags)


def _text_boxes(element: Any) -> Iterator[Any]:
    for box in _outermost(element, _TEXT_BOX):
        yield box
        yield from _text_boxes(box)


def _is_raised(run: Any) -> bool:
    if run is None or run.tag != f"{_W}r":
        return False
    return _value(run, f"{_W}rPr/{_W}vertAlign") == "superscript"
