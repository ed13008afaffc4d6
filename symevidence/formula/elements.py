"""The values of symbols as arrays, lists and pandas columns, broadcast to one shape."""

from collections.abc import Mapping
from contextlib import suppress
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from symevidence.balls.arrays.arithmetic import FloatArray, Indices
from symevidence.errors import InputError, LimitError
from symevidence.limits import MAX_ARRAY_SIZE

if TYPE_CHECKING:
    import pandas

_SHOWN_CHARACTERS = 40


class Elements:
    """Copies of the arrays. An element is counted in the order of `flat`; `index` is that of any Series."""

    def __init__(self, given: Mapping[str, object]) -> None:
        arrays = {name: _array(name, value) for name, value in given.items()}
        try:
            self.shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
        except ValueError:
            shapes = ", ".join(f"{name} has shape {array.shape}" for name, array in arrays.items())
            raise InputError(f"the arrays do not broadcast to one shape: {shapes}") from None
        self.size = prod(self.shape)
        if self.size > MAX_ARRAY_SIZE:
            raise LimitError(f"the arrays make {self.size:,} values, and the limit is {MAX_ARRAY_SIZE:,}")
        self._arrays = {name: np.broadcast_to(array, self.shape) for name, array in arrays.items()}
        index = _common_index(given)
        self.index = index if index is not None and self.shape == (len(index),) else None

    def at(self, position: int) -> dict[str, object]:
        return {name: array.item(position) for name, array in self._arrays.items()}

    def missing_at(self, position: int) -> list[str]:
        """The names whose cell is empty: None, masked, nan or pandas's NA."""
        return [name for name, cell in self.at(position).items() if _is_missing(cell)]

    def floats(self, name: str, positions: Indices) -> FloatArray:
        """Floats that show the same numbers as these elements, and nan where there is none."""
        cells = self._arrays[name].flat[positions]
        if cells.dtype == np.float64:
            return cells
        if cells.dtype.kind in "iu":
            return np.where(np.abs(floats := cells.astype(float)) < 2.0**53, floats, np.nan)
        return np.array(list(map(_as_float, cells.tolist())), float)

    def name_of(self, position: int) -> str:
        place = ", ".join(map(str, np.unravel_index(position, self.shape)))
        label = str(position if self.index is None else self.index[position])
        label = "" if label == str(position) else f", labelled {label}"
        values = ", ".join(f"{name} = {str(x)[:_SHOWN_CHARACTERS]}" for name, x in self.at(position).items())
        return f"element [{place}]{label}, where {values}"


def _array(name: str, given: Any) -> NDArray[np.generic]:
    # The parts of a DataFrame or of a list are read one by one, so that each keeps its type and its mask.
    if hasattr(given, "columns") and len(set(given.dtypes)) > 1:
        return _array(name, [column for _, column in given.items()]).T
    if isinstance(given, list | tuple) and not set(map(type, given)) <= {int, float, str}:
        given = [_array(name, x) if isinstance(x, list | tuple) or np.ndim(x) else x for x in given]
    try:
        # In a list each number keeps its type, or a large whole number beside a float would be rounded.
        array = np.array(given, dtype=object if isinstance(given, list | tuple | range) else None)
    except ValueError:
        raise InputError(f"the lists in {name} differ in length") from None
    # As a Python float, a float32 that shows 0.1 would show 17 digits; and a date would become a count.
    if array.dtype.kind in "mM":
        raise InputError(f"{name} holds dates or times, not numbers")
    if array.dtype.kind == "f" and array.dtype != np.float64:
        array = array.astype(str)
    return np.where(np.ma.getmaskarray(given), None, array) if np.ma.is_masked(given) else array  # type: ignore[call-overload]


def _is_missing(cell: object) -> bool:
    return type(cell) is not int and str(cell) in ("None", "nan", "<NA>")


def _as_float(cell: object) -> float:
    if isinstance(cell, float) or (type(cell) is int and abs(cell) < 2**53):
        return cell
    if type(cell) is str:
        with suppress(ValueError):
            if cell in (shown := repr(float(cell)), shown.removesuffix(".0")):
                return float(cell)
    return np.nan


def _common_index(given: Mapping[str, object]) -> "pandas.Index | None":
    """Elements are paired by position, so columns whose labels would pair them otherwise are refused."""
    labelled = [(name, x.index) for name, x in given.items() if hasattr(x, "iloc")]  # type: ignore[attr-defined]
    for name, index in labelled[1:]:
        if not index.equals(labelled[0][1]):
            raise InputError(
                f"{labelled[0][0]} and {name} have different indexes; "
                "align them, or pair them by position with .to_numpy()"
            )
    return labelled[0][1] if labelled else None
