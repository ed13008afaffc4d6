"""A formula's values over arrays."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from symevidence.balls.arrays import evaluator
from symevidence.balls.arrays.arithmetic import BallArray, FloatArray, Indices, Mask
from symevidence.balls.compiler import Program
from symevidence.balls.evaluator import Input
from symevidence.errors import InputError, SymevidenceError
from symevidence.formula.derivation import Cases, read_input
from symevidence.formula.elements import Elements
from symevidence.formula.value import Region, Value

if TYPE_CHECKING:
    import pandas

_CHUNK = 16_384  # elements at a time, which bounds the memory
_FEWEST = 60  # for which numpy's calls can pay


class _Results:
    """Each element is in `singly`, or else was proved in an array, and has its ball in `balls`."""

    def __init__(self, elements: Elements, inputs: Sequence[Input | str], digits: int) -> None:
        self.elements, self.inputs, self.digits = elements, inputs, digits
        self.balls = BallArray.unknown(elements.size)
        self.singly: dict[int, Value | Region] = {}
        self.programs: Sequence[Program] = ()

    def __getitem__(self, position: int) -> Value | Region:
        if position in self.singly:
            return self.singly[position]
        cells = self.elements.at(position)
        inputs = [read_input(cells[x]) if isinstance(x, str) else x for x in self.inputs]
        text, ball = evaluator.element(self.balls, position, self.digits)
        return Value(text, self.digits, ball, self.programs, inputs)

    def find_singly(self, position: int, evaluate: Callable[[Mapping[str, object]], Value | Region]) -> None:
        try:
            found = self.singly[position] = evaluate(self.elements.at(position))
        except SymevidenceError as error:
            cause = "; ".join(f"{name} is missing" for name in self.elements.missing_at(position)) or error
            raise type(error)(f"{self.elements.name_of(position)}: {cause}") from None
        if isinstance(found, Value):
            self.balls.high[position] = float(found)

    def find_together(self, positions: Indices, program: Program) -> Indices | None:
        """Those that are left, or None if arrays have no method for the program."""
        inputs = [
            evaluator.balls_of(self.elements.floats(x, positions)) if isinstance(x, str) else x
            for x in self.inputs
        ]
        if (found := evaluator.prove(program, inputs, positions.size, self.digits)) is None:
            return None
        balls, is_proved = found
        self.balls[positions[is_proved]] = balls[is_proved]
        return positions[~is_proved]


def values_over(
    elements: Elements,
    cases: Cases,
    inputs: Sequence[Input | str],
    digits: int,
    evaluate: Callable[[Mapping[str, object]], Value | Region],
) -> "ValueArray | Value | Region":
    """`evaluate` at each element. `inputs` are those of the cases, with a name for each that is an array."""
    results, unfit = _Results(elements, inputs, digits), set()
    for start in range(0, elements.size, _CHUNK):
        pending, tried = np.arange(start, min(start + _CHUNK, elements.size)), 0
        while pending.size:
            if inputs and pending.size >= _FEWEST and tried < len(cases.programs):
                program, tried = cases.programs[tried], tried + 1
                if program in unfit or (left := results.find_together(pending, program)) is None:
                    unfit.add(program)
                else:
                    pending = left
            else:  # this derives the element's case, if it is new
                results.find_singly(int(pending[0]), evaluate)
                pending = pending[1:]
    results.programs = cases.programs
    return ValueArray(results, np.arange(elements.size).reshape(elements.shape), elements.index)[()]


class ValueArray:
    """An array of `Value`s, or of `Region`s. numpy and pandas read it as floats."""

    def __init__(self, results: _Results, positions: Indices, index: "pandas.Index | None" = None) -> None:
        self._results, self._positions, self.index = results, positions, index
        self.shape, self.ndim, self.size = positions.shape, positions.ndim, positions.size
        self.digits = results.digits

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, key: Any) -> Any:
        """By position, as in numpy."""
        if (at := self._positions[key]).ndim == 0:
            return self._results[int(at)]
        is_labelled = self.index is not None and at.ndim == 1
        return ValueArray(self._results, at, self.index[np.arange(len(self))[key]] if is_labelled else None)  # type: ignore[index]

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """Floats, or with dtype `object` the values themselves, or with `str` their digits."""
        kind = np.dtype(dtype).kind
        if kind not in "OU":
            return self._floats().astype(dtype, copy=False)
        values = np.fromiter(
            (self._results[at] for at in self._positions.ravel().tolist()), object, self.size
        )
        return (values if kind == "O" else np.array(list(map(str, values)), str)).reshape(self.shape)

    def _floats(self) -> FloatArray:
        if np.isnan(floats := self._results.balls.high[self._positions]).any():
            raise InputError("these values are regions, and a region is not a float; take each one's ends")
        return floats

    def astype(self, dtype: DTypeLike) -> NDArray[Any]:
        return self.__array__(dtype)

    def tolist(self) -> list[Any]:
        return self.astype(object).tolist()

    def to_series(self, dtype: DTypeLike = float) -> "pandas.Series":
        """With the index of the columns that were given."""
        import pandas

        if self.ndim != 1:
            raise InputError(f"a Series has one dimension, and these values have the shape {self.shape}")
        return pandas.Series(self.astype(dtype), self.index)

    def _compared(self, relation: Callable[[Any, Any], Mask], other: object) -> Mask:
        """Each comparison is proved, as for one value."""
        return relation(self.astype(object), np.asarray(other, object))

    def __lt__(self, other: object) -> Mask:
        return self._compared(operator.lt, other)

    def __le__(self, other: object) -> Mask:
        return self._compared(operator.le, other)

    def __gt__(self, other: object) -> Mask:
        return self._compared(operator.gt, other)

    def __ge__(self, other: object) -> Mask:
        return self._compared(operator.ge, other)

    def __eq__(self, other: object) -> Mask:  # type: ignore[override]
        return self._compared(operator.eq, other)

    def __ne__(self, other: object) -> Mask:  # type: ignore[override]
        return ~self._compared(operator.eq, other)

    def __str__(self) -> str:
        return self._text("")

    def __repr__(self) -> str:
        return f"ValueArray({self._text('ValueArray(')})"

    def _text(self, prefix: str) -> str:
        shown = {"int": lambda at: str(self._results[int(at)])}
        return np.array2string(self._positions, separator=", ", prefix=prefix, threshold=100, formatter=shown)  # type: ignore[arg-type]
