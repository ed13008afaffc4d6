"""Rows of tables written out as results: under t, df and BF10, `t = 2.5, df = 48, BF10 = 2.54`."""

import re
from itertools import dropwhile, takewhile

from symevidence.scan.lines import CELL
from symevidence.scan.mentions import CHECKED, Kind, kind_of_name
from symevidence.scan.numerals import NUMBER

_NUMBER_CELL = re.compile(rf"([<>≤≥=≈]?) ?({NUMBER})")
_NUMERIC = re.compile(r"[<>≤≥\[(]? ?-?\.?\d|∞|-$")
_WORD = re.compile(r"\[[^\[\]]{1,40}\]|[<>≤≥] \S+|\S+(?: [×x] \S+| \(\d[\d.]*\))?")
_HEAD_WORD = re.compile(
    r"Bayes [Ff]actor(?: \(BF\S*)?|[pt] value|Cohen's d|error %|\d\d% CI|\S+(?: \(\w+\))?"
)
_WITH_DF = re.compile(r"(\S+) ?(\([\d., ]+\))")
_MAX_HEAD_LENGTH = 200
_MAX_INTERRUPTIONS = 2  # lines of text, such as a subheading, after which a table may go on


class Tables:
    """Reads the lines of a paper in order, and remembers the heads of the table that it is in."""

    def __init__(self) -> None:
        self._columns: list[tuple[str, Kind | None]] = []
        self._ruled = False  # cells are marked; otherwise spaces part them, and an empty one is invisible
        self._rows = self._interruptions = 0
        self._unbroken = True

    def row(self, text: str) -> tuple[str, bool] | None:
        """A row as a result, and whether its cells are sure to be under their heads. None for other lines."""
        ruled = CELL in text
        if columns := _columns(text, ruled):
            self._columns, self._ruled, self._unbroken = columns, ruled, True
            self._rows = self._interruptions = 0
        elif self._columns:
            cells = text.split(CELL) if ruled else _WORD.findall(text)
            if ruled == self._ruled and self._is_row(cells):
                self._rows += 1
                self._interruptions = 0
                return self._written(cells), self._unbroken and self._lines_up(cells)
            self._interrupt(ruled, [cell for cell in cells if cell])
        return None

    def _is_row(self, cells: list[str]) -> bool:
        if not cells or kind_of_name(cells[0]) in CHECKED:  # a table that runs across
            return False
        if self._ruled:
            return any(map(_NUMERIC.match, cells)) and (not self._interruptions or self._lines_up(cells))
        last = cells[-min(sum(kind is not None for _, kind in self._columns), 2) :]
        return "=" not in cells and all(map(_NUMERIC.match, last)) and any("." in cell[:-1] for cell in cells)

    def _lines_up(self, cells: list[str]) -> bool:
        if self._ruled:
            return len(cells) == len(self._columns)
        numbers = list(takewhile(_NUMERIC.match, reversed(cells)))
        named = list(dropwhile(lambda column: column[1] is None, self._columns))
        return len(numbers) == len(named) and all(kind for _, kind in named)

    def _interrupt(self, ruled: bool, cells: list[str]) -> None:
        if ruled and (not self._rows or len(cells) <= 1):  # a second row of heads, or a subheading
            return
        self._unbroken = False
        self._interruptions += bool(cells)
        # A label alone on its line, with "= 3.01" on the next, heads no table.
        is_label = not self._rows and cells[:1] == ["="]
        if ruled or is_label or self._interruptions > _MAX_INTERRUPTIONS:
            self._columns = []

    def _written(self, cells: list[str]) -> str:
        # Labels stand on the left and vary in length, so the columns are counted from the right.
        columns = reversed(self._columns)
        written = []
        for cell in reversed(cells):
            head, kind = next(columns, ("", None))
            if head.endswith("(df)") and (both := _WITH_DF.fullmatch(cell)):
                head, cell = head.removesuffix("(df)") + both[2], both[1]
            if kind and (number := _NUMBER_CELL.match(cell)):
                written.append(f"{head} {number[1] or '='} {cell[number.start(2) :]},")
            elif cell and (not head or "=" in cell or not _NUMERIC.match(cell)):
                written.append(cell + "," * self._ruled)
        return " ".join(reversed(written)).removesuffix(",")


def _columns(text: str, ruled: bool) -> list[tuple[str, Kind | None]]:
    """The heads, if this line is a row of them with a Bayes factor or p-value among them."""
    if not ruled and (len(text) > _MAX_HEAD_LENGTH or "B" not in text or re.search(r"[=<>]|[.,;:]$", text)):
        return []
    heads = text.split(CELL) if ruled else _HEAD_WORD.findall(text)
    if any(map(_NUMBER_CELL.fullmatch, heads)):
        return []
    heads = [re.sub(r"(?<!R)\^[a-z1]$", "", head) for head in heads]  # the mark of a note
    kinds = [kind_of_name(head.removesuffix("(df)").removeprefix("Cohen's").strip()) for head in heads]
    known = [kind for kind in kinds if kind]
    named = set(known) & set(CHECKED) if ruled else Kind.FACTOR in known and 3 * len(known) >= len(heads)
    return list(zip(heads, kinds, strict=True)) if named else []
