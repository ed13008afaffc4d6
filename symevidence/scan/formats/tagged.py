"""HTML, JATS and TEI. They share most of their elements, so one walk reads all three.

No entity that a file declares is expanded, and nothing is fetched.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from symevidence.errors import ParseError, import_extra
from symevidence.scan.formats.latex import without_commands
from symevidence.scan.formats.lines import BLANK, CELL, Document, Element, Line, read_text

_UNREAD = {
    *("script", "style", "template", "noscript", "nav", "svg", "annotation", "annotation-xml", "del"),
    *("ref-list", "sub-article", "response", "object-id", "listbibl", "sourcedesc", "mphantom"),
}
_BLOCKS = {
    *("p", "div", "li", "dd", "dt", "blockquote", "section", "figcaption", "caption", "body", "abstract"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "title", "head", "sec", "list-item", "item", "figdesc"),
}
# These may stand inside a sentence of the source, and are printed elsewhere.
_FLOATS = {"table", "table-wrap", "fig", "figure", "fn", "note", "aside", "boxed-text", "pre"}
_ROWS, _CELLS = ("tr", "row"), ("td", "th", "cell")
_JOINTS = {"msup": "{}^{} ", "msubsup": "{} {}^{} ", "mfrac": "{}/{}"}
_TEX_BODY = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.DOTALL)
_HIDDEN_STYLE = re.compile(r"display: ?none")
_MAX_COLUMNS = 300  # a wider table holds data, and its further cells are not read
_MAX_SPAN = 100  # columns or rows of one cell


def read_html(file: Path) -> Document:
    etree = import_extra("lxml.etree", "scan")
    parser = etree.HTMLParser(encoding="utf-8", no_network=True)
    root = etree.fromstring(read_text(file).encode(), parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise ParseError(f"{file}: damaged, or nested too deeply ({parser.error_log.last_error.message})")
    body = None if root is None else root.find("body")
    return Document([]) if body is None else _walked(file, body)


def read_xml(file: Path) -> Document:
    etree = import_extra("lxml.etree", "scan")
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        root = etree.fromstring(file.read_bytes(), parser)
    except etree.XMLSyntaxError as error:
        raise ParseError(f"{file}: not valid XML ({error.msg})") from error
    if not any(_name(element) in ("article", "tei", "body") for element in root.iter()):
        raise ParseError(f"{file}: this XML is neither JATS nor TEI")
    return _walked(file, root)


def _walked(file: Path, root: Element) -> Document:
    try:
        return Document(list(_Walk().lines(root)))
    except RecursionError as error:
        raise ParseError(f"{file}: its elements are nested too deeply") from error


class _Walk:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def lines(self, element: Element) -> Iterator[Line]:
        """The element's paragraphs in order. What floats in one comes after it."""
        if _name(element) == "table" and not _is_layout(element):
            yield from self._table(element)
            return
        if _name(element) == "pre":
            place = self._place("paragraph")
            yield from (Line(text, place) for text in [*_text(element).splitlines(), ""])
            return
        texts: list[str] = []
        floats: list[Element] = []
        for piece in [*_content(element), None]:
            if isinstance(piece, str):
                texts.append(piece)
            elif piece is not None and _name(piece) in _FLOATS:
                floats.append(piece)
            else:
                if text := " ".join("".join(texts).split()):
                    yield from (Line(_without_tex(text), self._place("paragraph")), BLANK)
                for block in floats if piece is None else [*floats, piece]:
                    yield from self.lines(block)
                texts, floats = [], []

    def _table(self, table: Element) -> Iterator[Line]:
        place = self._place("table")
        for caption in (child for child in table if _name(child) in ("caption", "head")):
            yield from self.lines(caption)
        spanning: dict[int, tuple[str, int]] = {}  # by column: a cell from above, and its rows to come
        for number, row in enumerate((row for row in table.iter() if _name(row) in _ROWS), 1):
            cells: list[str] = []
            for cell in [*(cell for cell in row if _name(cell) in _CELLS), None]:
                if len(cells) > _MAX_COLUMNS:
                    break
                while len(cells) <= _MAX_COLUMNS and spanning.get(len(cells), ("", 0))[1]:
                    text, rows = spanning[len(cells)]
                    spanning[len(cells)] = text, rows - 1
                    cells.append(text)
                if cell is not None:
                    text = _without_tex(" ".join(_text(cell).split()))
                    for part in [text] + [""] * (_span(cell, "colspan", "cols") - 1):
                        spanning[len(cells)] = part, _span(cell, "rowspan", "rows") - 1
                        cells.append(part)
            yield Line(CELL.join(cells), f"{place}, row {number}")
        yield BLANK

    def _place(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind} {self._counts[kind]}"


def _content(element: Element) -> Iterator[str | Element]:
    """The text inside an element, and between its pieces the elements that are no part of that text."""
    yield element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""


def _pieces(element: Element) -> Iterator[str | Element]:
    name = _name(element)
    if not name:  # a comment, or an entity such as &nbsp; from a DTD that we do not load
        yield html.unescape(element.text) if getattr(element, "name", None) else ""
    elif name in _UNREAD or _is_hidden(element):
        return
    elif name in _BLOCKS or name in _FLOATS or name in _CELLS:
        yield element
    elif name == "alternatives":
        forms = sorted(element, key=lambda form: _name(form) not in ("math", "table"))
        yield from _pieces(forms[0]) if forms else ()
    elif name == "tex-math":
        body = _TEX_BODY.search(_text(element))
        yield without_commands(body[1] if body else _text(element))
    elif name == "sup" or element.get("rend") in ("sup", "superscript"):
        is_link = any(_name(child) in ("a", "xref", "ref") for child in element.iter())
        yield " " if is_link or _name(element.getparent()) in ("a", "xref") else f"^{_text(element).strip()}"
    elif name in _JOINTS and len(element) == _JOINTS[name].count("{}"):
        yield _JOINTS[name].format(*map(_formula, element))
    elif name == "mfenced":
        inside = (element.get("separators", ",") or "")[:1].join(map(_formula, element))
        yield element.get("open", "(") + inside + element.get("close", ")")
    elif name in ("math", "mrow", "msub", "mstyle", "semantics", "msqrt"):
        yield "√" * (name == "msqrt") + "".join(map(_formula, element))
    else:
        is_gap = name in ("br", "break", "lb", "mspace") or element.get("ref-type") in ("fn", "table-fn")
        yield from " " if is_gap else _content(element)
        yield " " * (name in ("label", "s", "mtd"))


def _formula(element: Element) -> str:
    """A part of MathML, in which the space between elements means nothing."""
    return "".join(piece for piece in _pieces(element) if isinstance(piece, str))


def _text(element: Element) -> str:
    return "".join(piece if isinstance(piece, str) else f" {_text(piece)} " for piece in _content(element))


def _without_tex(text: str) -> str:
    """Pages leave their formulas to a script, as LaTeX."""
    return without_commands(text) if "\\" in text or "$" in text else text


def _name(element: Element) -> str:
    return re.split("[}:]", element.tag)[-1].lower() if isinstance(element.tag, str) else ""


def _is_hidden(element: Element) -> bool:
    """KaTeX sets each formula twice: as MathML, and as boxes for the eye."""
    return (
        element.get("hidden") is not None
        or element.get("class") == "katex-html"
        or bool(_HIDDEN_STYLE.search(element.get("style", "")))
    )


def _is_layout(table: Element) -> bool:
    """A table that only lays out a page holds other tables, or headings."""
    return any(_name(inner) in ("table", "h1", "h2", "h3") for inner in table.iterdescendants())


def _span(cell: Element, *names: str) -> int:
    given = next(filter(None, map(cell.get, names)), "1")
    return min(max(int(given), 1), _MAX_SPAN) if re.fullmatch("[0-9]{1,4}", given) else 1
