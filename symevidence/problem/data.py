"""Observed data, from text, a table file, a mapping or a DataFrame."""

import os
import re
import sys
from collections import deque
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import combinations, islice, pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symevidence.errors import InputError
from symevidence.limits import MAX_SAMPLE_SIZE
from symevidence.parsing.arithmetic import Scalar, is_infinite
from symevidence.parsing.plain import parse_scalar
from symevidence.parsing.source import spell
from symevidence.problem.columns import check_size, column_of
from symevidence.special.samples import Column
from symevidence.tables.cells import is_blank
from symevidence.tables.headings import column_called, listing, name_of

if TYPE_CHECKING:
    from symevidence.tables.table import Numbered

_FILE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm")
_ASSIGNMENT = re.compile(r"[\s;]*([^\W\d]\w*)\s*=[ \t]*(?:\[([^\[\]]*)\][ \t\r]*|([^;\n]*))(?:[;\n]|\Z)")
_SUMMARY = re.compile(r"(?:grand )?(?:totals?|sum|mean|average|median|sd|std\.? ?dev|summe|gesamt)\W*", re.I)
_MOST_SUMMARY_ROWS = 4
_EXAMPLE = '"y = [1.2, 0.4]; k = 8"'


@dataclass(frozen=True)
class Cells:
    """A list of data as it was given, with the digits that were typed."""

    name: str
    cells: Sequence[object]
    lines: Sequence[int] | None = None  # in a file
    mark: str | None = "."

    def column(self) -> Column:
        if not self.cells:
            raise InputError(f"{self.name} has no numbers")
        return column_of(self.cells, self._place, self.mark)

    def _place(self, index: int) -> str:
        return f"{self.name}, {f'line {self.lines[index]}' if self.lines else f'row {index + 1}'},"


def read_data(
    given: object,
    names: Collection[str] | None = None,
    counts: Collection[str] = (),
    latent: Collection[str] = (),
) -> dict[str, Scalar | Column | tuple[Scalar, ...]]:
    """Each name's number or list.

    A file, mapping or DataFrame may hold more than the problem uses, so only `names` are looked for there.
    Text is read whole. A name that is not found is left out. The lists in `counts` may hold symbols.
    The names in `latent` need no data, so a column in another letter case may or may not be meant for one.
    """
    try:
        entries = entries_of(given, names, latent)
        return {name: _read(name, entry, name in counts) for name, entry in entries.items()}
    except InputError as error:
        raise type(error)(f"data: {error}") from None


def file_named(given: object) -> Path | None:
    """The table file that `given` names, if it is not the data themselves."""
    if isinstance(given, str):
        text = given.strip()
        is_name = text.lower().endswith(_FILE_SUFFIXES) or not re.search(r"[=\[\n]", text)
        return Path(text) if text and is_name else None
    return Path(given) if isinstance(given, PathLike) else None


def located(data: str, source: Path | None) -> str:
    """`data` as it stands in the file `source`, beside which a file that it names is looked for."""
    path = file_named(data)
    return data if path is None or source is None else str(source.parent / path)


def entries_of(
    given: object, names: Collection[str] | None, latent: Collection[str] = ()
) -> dict[str, object]:
    """Each name's `Cells`, or its single value, still unread."""
    if (path := file_named(given)) is not None:
        return _from_file(path, names, latent)
    if isinstance(given, str):
        return _from_text(given)
    pandas = sys.modules.get("pandas")
    is_frame = pandas is not None and isinstance(given, pandas.DataFrame)
    if not is_frame and not isinstance(given, Mapping):
        raise InputError(
            f"expected text such as {_EXAMPLE}, a table file, a DataFrame or a mapping such as "
            f"{{'y': values}}, not a {type(given).__name__}"
        )
    if is_frame and len(labels := given.index) > 1 and _SUMMARY.fullmatch(str(labels[-1])):  # type: ignore[attr-defined]
        raise InputError(f"the last row, {labels[-1]!r}, is a summary and not data; drop it")
    items = list(given.items())  # type: ignore[attr-defined]
    found = _columns([heading for heading, _ in items], names, latent)
    _refuse_crossed_labels({name: items[at][1] for name, at in found.items()})
    return {name: _entry(name, items[at][1], is_frame) for name, at in found.items()}


def _refuse_crossed_labels(lists: Mapping[str, Any]) -> None:
    """Lists are matched by position, which is not what two Series mean if their labels match otherwise."""
    labelled = [(name, x.index) for name, x in lists.items() if hasattr(x, "iloc")]
    for (first, a), (second, b) in combinations(labelled, 2):
        if len(a) == len(b) and not a.equals(b) and not set(a).isdisjoint(b):
            raise InputError(
                f"{first} and {second} have different indexes; "
                "align them, or take them by position with .to_numpy()"
            )


def _read(name: str, entry: object, is_counts: bool) -> Scalar | Column | tuple[Scalar, ...]:
    if isinstance(entry, Cells):
        has_symbols = is_counts and not entry.lines and any(str(cell).isidentifier() for cell in entry.cells)
        return tuple(map(parse_scalar, entry.cells)) if has_symbols else entry.column()
    if isinstance(entry, Column):
        return entry
    try:
        value = parse_scalar(int(entry) if isinstance(entry, bool) else entry)
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None
    if is_infinite(value):
        raise InputError(f"{name} must be finite")
    return value


def _from_text(text: str) -> dict[str, object]:
    entries: dict[str, object] = {}
    position, end = 0, len(text.rstrip("; \t\r\n"))
    while position < end:
        if not (found := _ASSIGNMENT.match(text, position, end)):
            raise InputError(f"cannot read {text[position : position + 40].strip()!r}; write like {_EXAMPLE}")
        name, inside, single = spell(found[1]), found[2], found[3]
        if name in entries:
            raise InputError(f"{name} is given twice")
        entries[name] = _single(name, single) if inside is None else _listed(name, inside)
        position = found.end()
    return entries


def _single(name: str, text: str) -> str:
    if not text.strip():
        raise InputError(f"{name} has no value")
    if "[" in text or "=" in text:
        raise InputError(
            f"cannot read the value of {name}; a list stands in one pair of square brackets, "
            f"and a semicolon parts two names, as in {_EXAMPLE}"
        )
    if "," in text and not re.search(r"\w\(", text.replace("c(", "")):
        raise InputError(f"{name}: a list needs square brackets, and a decimal needs a point: {_EXAMPLE}")
    return text.strip()


def _listed(name: str, inside: str) -> Cells:
    check_size(inside.count(","))
    cells = list(map(str.strip, inside.split(",")))
    # [1,5, 2,5] is two numbers to its writer, and would be four to us.
    pairs = re.fullmatch(r"\s*+-?\d++(?:,\d++)?+(?:,\s++-?\d++(?:,\d++)?+)++\s*+", inside)
    if pairs and ", " in inside and re.search(r"\d,\d", inside):
        raise InputError(f"{name}: some commas look like decimal marks; write decimals with a point")
    if spaced := next(
        (cell for cell in cells if " " in cell and re.search(r"[\d.] +[-+]?[\d.]", cell)), None
    ):
        raise InputError(f"{name}: a comma is missing in {spaced[:40]!r}")
    return Cells(name, cells if cells[-1] else cells[:-1])


def _columns(
    header: Sequence[object], names: Collection[str] | None, latent: Collection[str]
) -> dict[str, int]:
    """The position of each name's column. A column N serves n only if no name is N."""
    headings = list(map(name_of, header))
    wanted = [name for name in headings if name] if names is None else names
    found = {name: at for name in wanted if (at := column_called(name, headings)) is not None}
    found = {name: at for name, at in found.items() if name == headings[at] or headings[at] not in found}
    for name in (name for name in latent if name in found and headings[found[name]] != name):
        raise InputError(
            f"the column {headings[found[name]]} may or may not be the {name} of the model: call it {name} if"
            f" {name} is observed, and rename or drop it if {name} is latent"
        )
    if not found:
        raise InputError(
            f"no column is called {' or '.join(sorted(wanted)) or 'anything'}; {listing(headings)}"
        )
    return found


def _entry(name: str, value: Any, may_end_early: bool) -> object:
    if isinstance(value, Mapping | Set | bytes | bytearray):
        raise InputError(f"{name} must be a number or a list, not a {type(value).__name__}")
    if isinstance(value, str | Column) or not hasattr(value, "__iter__") or getattr(value, "ndim", 1) == 0:
        return value.item() if hasattr(value, "__iter__") and hasattr(value, "item") else value
    if getattr(value, "ndim", 1) > 1:
        raise InputError(f"{name} must be one list, not an array of shape {value.shape}")
    cells = _array_cells(value) if hasattr(value, "dtype") else list(islice(value, MAX_SAMPLE_SIZE + 1))
    return Cells(name, _without_end(cells) if may_end_early else cells)


def _array_cells(array: Any) -> list[object]:
    """The elements of a numpy array or a Series as Python's own types, with None for a missing one."""
    check_size(len(array))
    kind = array.dtype.kind
    # As a Python float, a float32 that shows 0.1 would show 17 digits; and a date would become a count.
    is_narrow = kind == "f" and array.dtype.itemsize != 8
    cells = (array.astype(str) if is_narrow or kind in "mM" else array).tolist()
    if hasattr(array, "isna") and (missing := array.isna()).any():
        return [None if is_missing else cell for cell, is_missing in zip(cells, missing, strict=True)]
    return cells


def _without_end(cells: list[object]) -> list[object]:
    """A column that ends before the others is a shorter sample."""
    while cells and is_blank(cells[-1]):
        cells.pop()
    return cells


def _from_file(path: Path, names: Collection[str] | None, latent: Collection[str]) -> dict[str, object]:
    from symevidence.tables.reading import open_table

    if not os.path.exists(path) or path.is_dir():  # Path.exists raises on a name that is too long
        raise InputError(f"there is no file {str(path)[:200]}; give a table file, or text such as {_EXAMPLE}")
    with open_table(path, {name.lower() for name in names or ()}) as table:
        try:
            found = _columns(table.header, names, latent)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        lines: list[int] = []
        last: deque[Numbered] = deque(maxlen=_MOST_SUMMARY_ROWS)
        columns: dict[int, list[object]] = {at: [] for at in found.values()}
        for line, cells in islice(table.rows, MAX_SAMPLE_SIZE + 1):
            if len(cells) > len(table.header):
                raise InputError(f"{path}, line {line}: the row has more cells than the header")
            lines.append(line)
            last.append((line, cells))
            for at, column in columns.items():
                column.append(cells[at])
        check_size(len(lines))
        if len(table.header) == 1:
            _refuse_blank_rows(path, sorted([table.line, *table.repeats, *lines]))
        _refuse_summary_rows(path, last, table.sample[: len(lines) - len(last)])
        mark = table.decimal_mark(columns)
    return {
        name: Cells(f"{path}, column {name}", _without_end(columns[at]), lines, mark)
        for name, at in found.items()
    }


def _refuse_blank_rows(path: Path, lines: Sequence[int]) -> None:
    """In a table of one column, a blank row is a missing value, unless every row has one."""
    steps = [after - before for before, after in pairwise(lines)]
    if len(set(steps)) > 1:
        raise InputError(f"{path}, line {lines[steps.index(max(steps))] + 1}, is empty; fill it or delete it")


def _refuse_summary_rows(path: Path, last: Sequence["Numbered"], earlier: Sequence[Sequence[object]]) -> None:
    """A total under a column would pass for one more observation. A label that recurs is that of a group."""
    labels = [cell for cells in (*earlier, *(cells for _, cells in last)) for cell in cells]
    for line, cells in last:
        for cell in cells:
            if isinstance(cell, str) and _SUMMARY.fullmatch(cell.strip()) and labels.count(cell) == 1:
                raise InputError(f"{path}, line {line}: {cell!r} marks a summary, not data; delete that row")
