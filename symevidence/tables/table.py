"""A table whose header has been found among the titles and blank rows that people leave around it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path

from symevidence.errors import InputError
from symevidence.limits import MAX_HEADER_ROW
from symevidence.tables.cells import is_blank, is_numeral, marks_shown
from symevidence.tables.headings import name_of

SAMPLE_ROWS = 1000

Cells = list[object]
Numbered = tuple[int, Cells]  # with the number of its line in a text file, or of its row in a sheet


@dataclass(frozen=True)
class Dialect:
    """How a text file is written."""

    separator: str = ","
    byte_order_mark: bool = False


@dataclass(frozen=True)
class Table:
    line: int  # of the header
    header: Cells
    sample: list[Cells]  # the first rows, which `rows` gives too
    rows: Iterator[Numbered]  # as wide as the header, unless they have more to say
    dialect: Dialect | None  # None for a sheet
    repeats: list[int]  # the lines, among those read so far, that repeat the header and are left out

    def decimal_mark(self, columns: Collection[int]) -> str | None:
        """The mark that the first rows of these columns show, or None if they leave it open."""
        separator = self.dialect.separator if self.dialect else None
        marks = marks_shown(cells[column] for column in columns for cells in self.sample)
        if not marks and separator != ",":
            others = [cell for cells in self.sample for cell in cells]
            marks = marks_shown(others)
            # Another column may hold labels, such as the df 1,38 or the section 2.1.
            is_usual = marks == {"," if separator == ";" else "."}
            if marks and not (is_usual or marks_shown(filter(_is_measurement, others))):
                return None
        if not marks and separator != ";":  # a spreadsheet turns to semicolons when the comma is taken
            marks = {"."}
        return marks.pop() if len(marks) == 1 else None


def _is_measurement(cell: object) -> bool:
    """Whether the cell begins as no label does: with a minus sign, or with a fraction."""
    return isinstance(cell, str) and re.match(r"\s*(?:[-−]|0?[.,])", cell) is not None


def filled(rows: Iterable[Numbered]) -> Iterator[Numbered]:
    return (row for row in rows if not all(map(is_blank, row[1])))


def find_header(rows: Sequence[Numbered], sought: set[str]) -> tuple[int, int]:
    """The position of the first row that holds the most of the names `sought`, and how many it holds."""
    counts = [len(sought.intersection(_names(cells))) for _, cells in rows[:MAX_HEADER_ROW]]
    return (counts.index(max(counts)), max(counts)) if counts else (0, 0)


def table_from(
    rows: Iterator[Numbered], sought: set[str], dialect: Dialect | None, path: Path
) -> Table | None:
    """The table in rows that are not blank, or None if there are none."""
    first = list(islice(rows, MAX_HEADER_ROW + SAMPLE_ROWS))
    if not first:
        return None
    at, _ = find_header(first, sought)
    (line, header), *sample = first[at:]
    names = sought.intersection(_names(header))
    if (above := _table_among(first[:at], names)) is not None:
        raise _two_tables(path, above, line)
    repeats: list[int] = []
    sample = list(_under_one_header(sample, first[at], names, path, repeats))
    rows = _under_one_header(rows, first[at], names, path, repeats)
    widest = max(_width(cells) for cells in (header, *(cells for _, cells in sample)))
    # In a text file, cells past the header's end are more likely one cell split in two than a column.
    header = _fitted(header, widest if dialect is None else min(widest, len(header)))
    fitted = ((number, _fitted(cells, len(header))) for number, cells in chain(sample, rows))
    return Table(line, header, [_fitted(cells, len(header)) for _, cells in sample], fitted, dialect, repeats)


def _names(cells: Cells) -> list[str]:
    return [name_of(cell).lower() for cell in cells[: _width(cells)]]


def _table_among(titles: Sequence[Numbered], names: set[str]) -> int | None:
    """The line on which a table starts, among rows that would be dropped as titles."""
    for (line, cells), (_, below) in pairwise(titles):
        shared = [under for name, under in zip(_names(cells), below, strict=False) if name in names]
        if not any(map(is_numeral, cells)) and (any(map(is_numeral, shared)) or len(shared) > 1):
            return line
        if any("(" in str(cell) for cell in shared):
            return line
    with_numbers = [line for line, cells in titles if sum(map(is_numeral, cells)) > 1]
    return with_numbers[0] if len(with_numbers) > 1 else None


def _under_one_header(
    rows: Iterable[Numbered], header: Numbered, names: set[str], path: Path, repeats: list[int]
) -> Iterator[Numbered]:
    """The rows without repeats of the header. Under another header, the columns would mean other things."""
    typed = [cell for cell in header[1] if isinstance(cell, str) and name_of(cell).lower() in names]
    spellings = {spelt(cell) for cell in typed for spelt in (str, str.strip, str.lower, str.upper, str.title)}
    for row in rows:
        line, cells = row
        if not spellings.isdisjoint(cells) and not any(map(is_numeral, cells)):
            if _names(cells) == _names(header[1]):
                repeats.append(line)
                continue
            if len(names.intersection(_names(cells))) >= min(2, len(names)):
                raise _two_tables(path, header[0], line)
        yield row


def _two_tables(path: Path, first: int, second: int) -> InputError:
    return InputError(
        f"{path} has one table at line {first} and another at line {second}; "
        "give them one header, or a file or sheet each"
    )


def _width(cells: Cells) -> int:
    width = len(cells)
    while width and is_blank(cells[width - 1]):
        width -= 1
    return width


def _fitted(cells: Cells, width: int) -> Cells:
    if len(cells) > width:
        return cells[: max(width, _width(cells))]
    return cells if len(cells) == width else cells + [None] * (width - len(cells))
