"""How wide pdflatex sets a formula, estimated from above, and where a line of it may break."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+ *|\\.|.", re.DOTALL)
# TeX's four styles. Small sizes are cut wider than their nominal 70% and 50%.
_DISPLAY, _TEXT, _SCRIPT, _SMALLEST = range(4)
_SCALES = (1.0, 1.0, 0.83, 0.73)
_OPERATIONS = ("+", "-", r"\times", r"\pm", r"\cup", r"\cdot")
_RELATIONS = (
    "=",
    "<",
    ">",
    r"\le",
    r"\ge",
    r"\leq",
    r"\geq",
    r"\neq",
    r"\in",
    r"\to",
    r"\approx",
    r"\mid",
    ":",
)
_WIDTHS = {  # ems
    **dict.fromkeys((*_OPERATIONS, *_RELATIONS), 0.78),
    **dict.fromkeys((*"|!.;,", r"\lvert", r"\rvert"), 0.28),
    **dict.fromkeys("()[]ilt", 0.39),
    **dict.fromkeys((*"0123456789/cejorsz", r"\theta", r"\delta", r"\{", r"\}"), 0.5),
    **dict.fromkeys((r"\int", r"\sum", r"\prod", r"\ldots"), 1.65),
    **dict.fromkeys((*"MNWH", r"\infty", r"\quad", r"\to", "&"), 1.09),
    **dict.fromkeys((r"\displaystyle", r"\limits", r"\hskip", r"\!", r"\middle", " "), 0.0),
    **dict.fromkeys("mw", 0.88),
    r"\,": 0.17,
    r"\qquad": 2.0,
}
_SPACING = {**dict.fromkeys(_OPERATIONS, 0.45), **dict.fromkeys(_RELATIONS, 0.56), ",": 0.17, ";": 0.17}
_WORDS = {"exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max", "lim", "sup", "inf"}
_WORDS |= {"arg", "arcsin", "arccos", "arctan"}
_WRAPPERS = {"text", "mbox", "textit", "mathrm", "mathit", "mathbf", "mathcal", "operatorname", "ensuremath"}
_WRAPPERS |= {"bar", "hat", "tilde", "overline", "dot", "vec", "boldsymbol"}
_SIGNS = ("+", "-", "=", "<", ">", r"\leq", r"\geq", r"\neq")


@dataclass(frozen=True)
class Box:
    """A piece of a formula that no line break can split."""

    latex: str
    width: float


def width(latex: str) -> float:
    """In ems of the surrounding text."""
    return sum(box.width for box in boxes(latex))


def boxes(latex: str) -> list[Box]:
    return list(_Reader(latex).row("", _DISPLAY))


def break_lines(latex: str, limit: float) -> list[str]:
    """Rows no wider than `limit`, broken before a sign outside all brackets where that is possible."""
    pieces = boxes(latex)
    if sum(box.width for box in pieces) <= limit:
        return [latex]
    rows, used = [""], 0.0
    for term in _split(pieces, lambda _, box: box.latex.strip() in _SIGNS):
        for piece, mark in _pieces(term, limit):
            if used and used + piece.width > limit:
                rows.append(mark)
                used = width(mark)
            rows[-1] += piece.latex
            used += piece.width
    return [row.strip() for row in rows if row.strip()]


def _pieces(term: list[Box], limit: float) -> Iterator[tuple[Box, str]]:
    """The term whole if it fits, or else by factors, each with the sign to put if it begins a row."""
    if _joined(term).width <= limit:
        yield _joined(term), ""
        return
    factors = _split(term, lambda before, box: box.latex == " " and before.latex not in (*_SIGNS, " ", r"\,"))
    for index, factor in enumerate(factors):
        mark = r"\times " if index else ""
        first, *rest = [_joined(factor)] if _joined(factor).width <= limit - 2 else map(_unpaired, factor)
        yield first, mark
        yield from ((box, "") for box in rest)


def _split(pieces: list[Box], is_start: Callable[[Box, Box], bool]) -> list[list[Box]]:
    """Runs of boxes that begin outside all brackets."""
    groups, depth = [pieces[:1]], 0
    for before, box in pairwise(pieces):
        depth += before.latex.startswith(("(", r"\left")) - before.latex.startswith((")", r"\right"))
        if depth == 0 and is_start(before, box):
            groups.append([])
        groups[-1].append(box)
    return groups


def _joined(pieces: list[Box]) -> Box:
    return Box("".join(box.latex for box in pieces), sum(box.width for box in pieces))


def _unpaired(box: Box) -> Box:
    """`\\left` and `\\right` must share a row, and brackets of a fixed size need not."""
    return Box(re.sub(r"^\\(l)eft|^\\(r)ight", lambda m: rf"\Big{m[1] or m[2]}", box.latex), box.width)


class _Reader:
    def __init__(self, latex: str) -> None:
        self.tokens = _TOKEN.findall(latex)
        self.at = 0

    def row(self, until: str, style: int) -> Iterator[Box]:
        while self.at < len(self.tokens):
            if self.tokens[self.at] == until:
                self.at += 1
                return
            start = self.at
            wide = self._atom(style)
            scripts = [0.0]
            while self.tokens[self.at : self.at + 1] in (["^"], ["_"]):
                self.at += 1
                scripts.append(self._atom(_SCRIPT if style < _SCRIPT else _SMALLEST) + 0.05)
            yield Box("".join(self.tokens[start : self.at]), wide + max(scripts))

    def _atom(self, style: int) -> float:
        if self.at == len(self.tokens):
            return 0.0
        token = self.tokens[self.at].rstrip(" ") or " "
        self.at += 1
        name, scale = token[1:], _SCALES[style]
        if token == "{":
            return sum(box.width for box in self.row("}", style))
        if token.startswith(r"\begin"):
            return self._table(token.replace("begin", "end"))
        if name in ("frac", "binom"):
            inner = min(style + 1, _SMALLEST)
            return max(self._atom(inner), self._atom(inner)) + (0.25 if name == "frac" else 1.5)
        if name == "sqrt":
            return self._atom(style) + 1.06
        if name in ("left", "right"):
            return self._atom(style) + (0.5 if name == "right" else 0.6)
        if name in _WRAPPERS:
            start = self.at
            inside = self._atom(style)
            return inside + 0.34 * (self.tokens[start : self.at].count(" ") + (name == "operatorname"))
        if name in _WORDS:
            return scale * (0.54 * len(name) + 0.2)
        glyph = _WIDTHS.get(token, 0.9 if token.lstrip("\\")[:1].isupper() else 0.62)
        return scale * glyph + (_SPACING.get(token, 0) if style < _SCRIPT else 0)

    def _table(self, end: str) -> float:
        widest: dict[int, float] = {}
        column, used = 0, 0.0
        for box in self.row(end, _DISPLAY):
            if box.latex in ("&", "\\\\"):
                column, used = column + 1 if box.latex == "&" else 0, 0.0
            else:
                used += box.width
                widest[column] = max(widest.get(column, 0.0), used)
        return sum(widest.values()) + len(widest) + 0.5
