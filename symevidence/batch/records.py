"""Rows that are already in Python: mappings, or a pandas DataFrame."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import lru_cache, partial
from typing import Any

from symevidence.batch.answers import Answer, Row, added_columns, answer_row, make_room
from symevidence.batch.layout import Layout, read_flags, read_ignored
from symevidence.errors import InputError
from symevidence.limits import DEFAULT_DIGITS
from symevidence.tables.cells import read_mark
from symevidence.workers import map_in_order


def evaluate_rows(
    rows: Any,
    *,
    digits: int = DEFAULT_DIGITS,
    decimal: str | None = None,
    ignore: str | Collection[str] = (),
    executor: Executor | None = None,
    workers: int | None = None,
    **flags: object,
) -> Any:
    """Each row with its `value` and `error`, and its `verdict` and `diagnosis` if it has `printed`.

    Mappings give an iterator of new dicts, in order. A DataFrame gives a new DataFrame. What is added is
    text, which keeps every proved digit, or None. The other arguments are those of `evaluate_file`.
    """
    stated, ignored = read_flags(flags), read_ignored(ignore)
    mark = "." if decimal is None else read_mark(decimal)

    @lru_cache(maxsize=64)
    def layout_of(header: tuple[object, ...]) -> Layout:
        return Layout(header, stated, mark, decimal is not None, ignored)

    def answered(items: Iterable[Row]) -> Iterator[tuple[Row, Answer]]:
        work = partial(answer_row, digits=digits)
        return map_in_order(work, items, executor, workers)

    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(rows, pandas.DataFrame):
        layout = layout_of(tuple(rows.columns))
        answers = [answer for _, answer in answered((layout, cells) for cells in _cells_of(rows))]
        added = added_columns(layout)
        frame = rows.set_axis(make_room(rows.columns, added), axis="columns")
        return frame.assign(**{name: [getattr(answer, name) for answer in answers] for name in added})
    return (_joined(*pair) for pair in answered(_laid_out(rows, layout_of)))


def _cells_of(frame: Any) -> Iterator[Sequence[object]]:
    # By column, since a row would turn whole numbers into floats and show a float32 with 17 digits.
    columns = [
        (None if missing else cell for cell, missing in zip(column.array, column.isna(), strict=True))
        for _, column in frame.items()
    ]
    return zip(*columns, strict=True)


def _laid_out(rows: Iterable[object], layout_of: Callable[[tuple[object, ...]], Layout]) -> Iterator[Row]:
    known: tuple[object, ...] = ()
    for row in rows:
        if not isinstance(row, Mapping):
            raise InputError(f"a row maps the names of columns to cells; this is a {type(row).__name__}")
        header = tuple(row)
        try:
            layout = layout_of(header)
            known = header
        except InputError:
            if not known:
                raise
            # An earlier row had the columns that this one lacks, so here they are empty cells.
            layout = layout_of((*header, *(name for name in known if name not in row)))
        yield layout, [row.get(name) for name in layout.header]


def _joined(row: Row, answer: Answer) -> dict[object, object]:
    layout, cells = row
    added = added_columns(layout)
    return dict(zip([*make_room(layout.header, added), *added], [*cells, *answer], strict=False))
