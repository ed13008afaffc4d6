"""From one table file to another."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import partial
from itertools import tee
from os import PathLike
from pathlib import Path

from symevidence.batch import workbook
from symevidence.batch.answers import Answer, added_columns, answer_row, make_room
from symevidence.batch.cells import marks_shown, read_mark
from symevidence.batch.delimited import read_delimited
from symevidence.batch.layout import Layout, names_sought, read_flags
from symevidence.batch.output import is_workbook, table_writer
from symevidence.batch.table import Cells, Dialect, Table
from symevidence.batch.workers import map_in_order
from symevidence.errors import InputError
from symevidence.limits import DEFAULT_DIGITS


@dataclass
class Summary:
    rows: int = 0
    errors: int = 0  # rows with an error that they did not expect
    unexpected: int = 0  # other rows that did not get their expected verdict
    first_error: str | None = None

    def count(self, place: int, answer: Answer) -> None:
        self.rows += 1
        if answer.as_expected:
            return
        if answer.error is None:
            self.unexpected += 1
        else:
            self.errors += 1
            self.first_error = self.first_error or f"line {place}: {answer.error}"


def evaluate_file(
    source: str | PathLike[str],
    output: str | PathLike[str] | None = None,
    *,
    digits: int = DEFAULT_DIGITS,
    decimal: str | None = None,
    sheet: str | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    on_row: Callable[[], object] | None = None,
    **flags: object,
) -> Summary:
    """Write the rows of `source` with their answers to `output`, or to standard output.

    `flags` are keys of a claim, which stand in for missing columns and may refer to columns by name.
    The work is done here, or by `executor`, or by as many processes as `workers` says. With an executor,
    `workers` is its size, if that is not the number of cores.
    """
    source, target = Path(source), None if output is None else Path(output)
    if target is not None and target.exists() and target.samefile(source):
        raise InputError(f"the output {target} is the input; write to another file")
    stated = read_flags(flags)
    summary = Summary()
    with _read(source, names_sought(stated), sheet) as table:
        if table is None:
            raise InputError(f"{source} is empty")
        layout = _layout(table, stated, decimal, source)
        added = added_columns(layout)
        join = _joiner(table, layout, len(added), is_workbook(target))
        places, rows = tee(table.rows)
        answered = map_in_order(
            partial(answer_row, digits=digits),
            ((layout, cells) for _, cells in rows),
            executor,
            workers,
        )
        with table_writer(target, table.dialect or Dialect()) as write, closing(answered):
            write([*make_room(table.header, added), *added])
            for (place, cells), (_, answer) in zip(places, answered, strict=True):
                write(join(cells, answer))
                summary.count(place, answer)
                if on_row:
                    on_row()
    return summary


def _read(source: Path, sought: set[str], sheet: str | None) -> AbstractContextManager[Table | None]:
    if source.suffix.lower() in workbook.SUFFIXES:
        return workbook.read_workbook(source, sought, sheet)
    if sheet is not None:
        raise InputError(f"{source} is not an .xlsx workbook, so it has no sheets")
    return read_delimited(source, sought)


def _layout(table: Table, flags: dict[str, str], decimal: str | None, source: Path) -> Layout:
    try:
        layout = Layout(table.header, flags)
    except InputError as error:
        raise type(error)(f"{source}: {error}") from None
    if decimal is not None:
        layout.mark, layout.mark_stated = read_mark(decimal), True
        return layout
    separator = table.dialect.separator if table.dialect else None
    marks = marks_shown(cells[column] for column in layout.used_columns() for cells in table.sample)
    if not marks and separator != ",":
        marks = marks_shown(cell for cells in table.sample for cell in cells)
    if not marks and separator != ";":  # a spreadsheet turns to semicolons when the comma is taken
        marks = {"."}
    layout.mark = marks.pop() if len(marks) == 1 else None
    return layout


def _joiner(table: Table, layout: Layout, added: int, to_sheet: bool) -> Callable[[Cells, Answer], Cells]:
    """The function that makes a row of the output, with the value written as the table writes numbers."""
    width = len(table.header)

    def join(cells: Cells, answer: Answer) -> Cells:
        value: object = answer.value
        if to_sheet:
            value = workbook.as_number(value, ".")
            cells = [workbook.as_number(cell, layout.mark) for cell in cells] if table.dialect else cells
        elif layout.mark == "," and answer.value:
            value = answer.value.replace(",", ";").replace(".", ",")
        return [*cells[:width], value, *answer[1:added], *cells[width:]]

    return join
