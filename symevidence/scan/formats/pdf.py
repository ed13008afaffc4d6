"""The text of a PDF, with its superscripts marked and its page furniture taken out."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from ctypes import c_double, create_string_buffer
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import Any

from symevidence.errors import InputError, ParseError, import_extra
from symevidence.scan.formats.glyphs import STAND_INS
from symevidence.scan.formats.lines import Document, Line

_PDFIUM = Lock()  # the library is not thread-safe
# Where PDFium's text may hide a change of level: it runs 10^5 together, as it does "13." and the mark of a
# note, and breaks the line around R^2.
_JOINTS = re.compile(r"(?<=\S)\r\n(?=\S)|(?<=[\d.,;)])(?=[-−–+\d])")
# A glyph without Unicode comes as its code in the font. Inside a word, code 2 is PDFium's hyphen.
_UNMAPPED = re.compile(r"[\x01\x03-\x08\x0b\x0c\x0e-\x1f]|(?<![A-Za-z])[\x02\ufffe]")
_MIN_RISE, _MAX_RISE = 1.5, 6.5  # points between a script and its line
# PDFium joins the halves of a hyphenated word, even where a line's number stands between them.
_LINE_END = re.compile(r"\r\n|[\r\n]|(?<=[A-Za-z])[\x02\ufffe](?=\d{1,5} [a-z])")
_EDGE_LINES = 2  # at the top and bottom of a page
_MIN_NUMBERED_LINES = 5
_LINE_NUMBERS = (re.compile(r"^(\d{1,5})(?: |$)"), re.compile(r"(?:^| )(\d{1,5})$"))
_THOUSANDS = r"(?:,\s{1,2}\d{3})+"
_END = r"\.\d|[;)\]]|[.,](?:\s|$)(?!\s?(?:and\s+)?\d|\s?respectively)"  # of a number that starts no list


def _closed_up(number: re.Match[str]) -> str:
    return re.sub(r",\s+", ",", number[0])


# TeX sets a space after a comma in a formula, and a subscript under a superscript starts a new line.
_TYPESET: dict[re.Pattern[str], str | Callable[[re.Match[str]], str]] = {
    re.compile(rf"(?<!df )= \d{{1,3}}{_THOUSANDS}(?=\.\d)"): _closed_up,
    re.compile(rf"\bB ?F ?(?:10|01)?\s?[=<>≈]\s?[1-9]\d{{0,2}}{_THOUSANDS}(?={_END})"): _closed_up,
    re.compile(rf"\bt ?\([1-9]\d{{0,2}}{_THOUSANDS}(?=[).])"): _closed_up,
    re.compile(r"(F ?\(\d{1,3}, \d{1,3}), (\d{3}[).])"): r"\1,\2",
    re.compile(r"\bdf ?\^?(?:GG|HF)\r?\n([12])\b"): r"df\1",
    re.compile(r"ηˆ ?\^?2\r?\n([pG])\b"): r"η2\1",
}


def read_pdf(file: Path) -> Document:
    pdfium = import_extra("pypdfium2", "scan")
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(file.read_bytes())) as document:
            glyphs: dict[tuple[bytes, str], str] = {}
            texts = [_page_text(pdfium.raw, page, glyphs) for page in document]
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(f"{file}: this PDF is encrypted; save a copy without the password") from error
        raise ParseError(f"{file}: damaged, or not a PDF ({error})") from error
    for pattern, plain in _TYPESET.items():
        texts = [pattern.sub(plain, text) for text in texts]
    pages = _without_running_lines(_without_line_numbers([_LINE_END.split(text) for text in texts]))
    blank = [str(number) for number, page in enumerate(pages, 1) if not "".join(page).strip()]
    if len(blank) == len(pages):
        raise InputError(f"{file}: this PDF has no text; if its pages are scanned images, run OCR on it")
    lines = [Line(text, f"page {number}") for number, page in enumerate(pages, 1) for text in page]
    return Document(lines, (f"no text on page {', '.join(blank)}; images are not read",) if blank else ())


def _page_text(raw: Any, page: Any, glyphs: dict[tuple[bytes, str], str]) -> str:
    """`glyphs` gives a stand-in to each font's glyphs that have no Unicode, the same on every page."""
    characters = page.get_textpage()
    # Without a count, pypdfium2 4.30 answers from another function, whose positions differ.
    text: str = characters.get_text_range(count=characters.count_chars())
    # PDFium counts UTF-16 units, so a mathematical italic letter takes two.
    units = "".join(map(chr, memoryview(text.encode("utf-16-le")).cast("H")))

    def index(position: int) -> int:
        return raw.FPDFText_GetCharIndexFromTextIndex(characters.raw, position)

    def origin(position: int) -> tuple[float, float]:
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(characters.raw, index(position), x, y)
        return x.value, y.value

    def stand_in(code: re.Match[str]) -> str:
        font = create_string_buffer(200)
        raw.FPDFText_GetFontInfo(characters.raw, index(code.start()), font, len(font), None)
        return glyphs.setdefault((font.value, code[0]), STAND_INS[min(len(glyphs), len(STAND_INS) - 1)])

    def mend(joint: re.Match[str]) -> str:
        (x0, y0), (x1, y1) = origin(joint.start() - 1), origin(joint.end())
        if abs(y1 - y0) > _MAX_RISE or x1 < x0 - _MAX_RISE:
            return joint[0]
        if y1 - y0 > _MIN_RISE and x1 > x0 and units[joint.start() - 1] in "0123456789.,;)":
            return "^" if units[joint.end()] in "-−–+0123456789" else " "
        return " " if joint[0] else ""

    units = _UNMAPPED.sub(stand_in, units)
    mended = _JOINTS.sub(mend, units)
    page.close()
    return mended.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _without_line_numbers(pages: list[list[str]]) -> list[list[str]]:
    """A manuscript under review has its lines counted in the margin. Figures and tables are not counted."""
    for pattern in _LINE_NUMBERS:
        counted = [_counted(pattern, page) for page in pages]
        pairs = list(zip(pages, counted, strict=True))
        if any(len(numbers) >= max(_MIN_NUMBERED_LINES, len(page) / 2) for page, numbers in pairs):
            # Where few pages are so, they hold a numbered list or table, and the others stay.
            is_manuscript = 3 * sum(map(len, counted)) >= sum(map(len, pages))
            return [
                [
                    pattern.sub("", line) if (n := pattern.search(line)) and int(n[1]) in numbers else line
                    for line in page
                ]
                if is_manuscript or len(numbers) >= max(_MIN_NUMBERED_LINES, len(page) / 2)
                else page
                for page, numbers in pairs
            ]
    return pages


def _counted(pattern: re.Pattern[str], lines: list[str]) -> set[int]:
    numbers = [int(found[1]) for line in lines if (found := pattern.search(line))]
    return {n for pair in pairwise(numbers) if pair[1] == pair[0] + 1 for n in pair}


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """Drop page numbers and running heads, which would stand inside a result that spans two pages."""

    def edges(page: list[str]) -> dict[int, str]:
        return {
            at: re.sub(r"\d+", "#", line.strip())
            for at, line in enumerate(page)
            if min(at, len(page) - 1 - at) < _EDGE_LINES and not re.search(r"[=<>]|[.,]\d|BF|Bayes f", line)
        }

    seen = Counter(pattern for page in pages for pattern in set(edges(page).values()))
    kept = []
    for page in pages:
        running = {
            at
            for at, pattern in edges(page).items()
            if (at in (0, len(page) - 1) if pattern == "#" else seen[pattern] > 1)
        }
        kept.append([line for at, line in enumerate(page) if at not in running])
    return kept
