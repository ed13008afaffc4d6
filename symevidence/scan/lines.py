"""A line of a paper, and where it stands."""

from typing import NamedTuple

CELL = "\t"  # between the cells of a table's row


class Line(NamedTuple):
    text: str
    place: str  # such as "line 12" or "page 3"
