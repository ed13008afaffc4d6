"""Any quantity against any symbol, as a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from math import ceil, floor, isfinite, log10
from os import PathLike
from pathlib import Path
from typing import Any

import sympy

from symevidence.batch.output import is_workbook, table_writer
from symevidence.errors import InputError, LimitError, SymevidenceError, unknown_name
from symevidence.evidence import QUANTITIES
from symevidence.figures.sampling import to_float
from symevidence.formula import api
from symevidence.formula.formula import Formula, data_symbols
from symevidence.formula.value import Region, Value
from symevidence.limits import DEFAULT_DIGITS, MAX_CURVE_POINTS
from symevidence.options import OPTIONS
from symevidence.parsing.source import spell
from symevidence.tables.table import Dialect
from symevidence.tables.workbook import as_number

_POINTS = 61
_WHOLE_POINTS = 200  # up to here none is skipped, since a bias for counts is a sawtooth
WIDE_RATIO = 100  # a positive range at least this wide is spaced by its logarithm


@dataclass(frozen=True)
class Tabulation:
    """Proved values of quantities at values of one symbol. Where one is None, `errors` has the reason."""

    symbol: sympy.Symbol
    formulas: tuple[Formula, ...]
    inputs: tuple[Any, ...]
    columns: dict[str, tuple[Value | Region | None, ...]]  # by quantity
    errors: tuple[str | None, ...]

    def rows(self) -> list[dict[str, str | None]]:
        """As text, which keeps every digit."""
        table = {self.symbol.name: self.inputs, **self.columns, "error": self.errors}
        return [
            {name: None if cell is None else str(cell) for name, cell in zip(table, cells, strict=True)}
            for cells in zip(*table.values(), strict=True)
        ]

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .csv, .tsv or .xlsx file."""
        rows, target = self.rows(), Path(path)
        with table_writer(target, Dialect()) as write:
            write(list(rows[0]))
            for row in rows:
                write([as_number(cell, ".") if is_workbook(target) else cell for cell in row.values()])


def tabulate(
    quantity: str | Sequence[str],
    *,
    vary: str | sympy.Symbol | None = None,
    lo: object = None,
    hi: object = None,
    points: int | None = None,
    log_x: bool | None = None,
    values: Iterable[Any] | None = None,
    digits: int = DEFAULT_DIGITS,
    **problem: Any,
) -> Tabulation:
    """One quantity or several against the symbol in a problem, at `values` or at `points` from `lo` to `hi`.

    The points are short decimals, or whole numbers for a symbol that counts something.
    """
    names = [quantity] if isinstance(quantity, str) else quantity
    formulas = _derive([name.strip().lower() for name in names], problem)
    symbol = _varied(formulas, vary)
    if (values is None) == (lo is None and hi is None) or (lo is None) != (hi is None):
        raise InputError(f"give both ends of the range of {symbol}, or else a list of its values")
    if values is None:
        whole = any(formula.assumptions.get(symbol, symbol).is_integer for formula in formulas.values())
        values = _grid(to_float(lo), to_float(hi), points, log_x, whole)
    inputs = tuple(values)
    _check_count(len(inputs), 1)

    columns = {name: [_evaluate(f, symbol, x, digits) for x in inputs] for name, f in formulas.items()}
    for cells in columns.values():
        if all(isinstance(cell, SymevidenceError) for cell in cells):
            raise cells[0]
    refusals = (
        [c for c in cells if isinstance(c, Exception)] for cells in zip(*columns.values(), strict=True)
    )
    return Tabulation(
        symbol,
        tuple(formulas.values()),
        inputs,
        {name: tuple(None if isinstance(c, Exception) else c for c in cs) for name, cs in columns.items()},
        tuple(str(found[0]) if found else None for found in refusals),
    )


def is_wide(lo: float, hi: float) -> bool:
    return lo > 0 and hi >= WIDE_RATIO * lo


def _derive(quantities: Sequence[str], problem: dict[str, Any]) -> dict[str, Formula]:
    """Each quantity gets the options that it takes. One that none takes is left for the engine to refuse."""
    if not quantities:
        raise InputError("name a quantity")
    for name in quantities:
        if name not in QUANTITIES:
            raise unknown_name("quantity", name, QUANTITIES)
    shared = {option for name in quantities for option in QUANTITIES[name].options} & OPTIONS.keys()
    return {
        name: api.derive(
            name, **{k: v for k, v in problem.items() if k not in shared or k in QUANTITIES[name].options}
        )
        for name in quantities
    }


def _varied(formulas: dict[str, Formula], vary: str | sympy.Symbol | None) -> sympy.Symbol:
    symbols = {symbol.name: symbol for formula in formulas.values() for symbol in formula.symbols}
    if not symbols:
        raise InputError('write the input to vary as a symbol, like r in "cauchy(0, r)"')
    if len(symbols) > 1:  # a power or a bias does not use the statistic, which is then written as a symbol
        used = {symbol.name for formula in formulas.values() for symbol in formula.expr.free_symbols}
        data = {name for f in formulas.values() if f.problem for name in data_symbols(f.problem)}
        symbols = {
            name: symbol for name, symbol in symbols.items() if name in used or name not in data
        } or symbols
    name = next(iter(symbols)) if vary is None else spell(str(vary))
    if name not in symbols:
        raise unknown_name("symbol", name, symbols)
    if len(symbols) > 1:
        raise InputError(
            f"one symbol can vary, and the problem has {', '.join(symbols)}; give the rest values"
        )
    return symbols[name]


def _evaluate(formula: Formula, symbol: sympy.Symbol, x: Any, digits: int) -> Any:
    try:
        return formula.evaluate(digits=digits, **({symbol.name: x} if symbol in formula.symbols else {}))
    except SymevidenceError as refusal:
        return refusal


def _check_count(count: int, least: int) -> None:
    if not least <= count <= MAX_CURVE_POINTS:
        raise LimitError(f"a curve has from {least} to {MAX_CURVE_POINTS:,} points, not {count:,}")


def _grid(lo: float, hi: float, points: int | None, log: bool | None, whole: bool) -> list[int | Decimal]:
    if not (lo < hi and isfinite(hi - lo)):
        raise InputError(f"the range must be finite and run upwards, not from {lo:g} to {hi:g}")
    if log and lo <= 0:
        raise InputError("a logarithmic range must start above 0")
    if points is None and whole and hi - lo <= _WHOLE_POINTS:
        return list(range(ceil(lo), floor(hi) + 1))
    points = _POINTS if points is None else points
    _check_count(points, 2)
    shares = [step / (points - 1) for step in range(points)]
    if log or (log is None and is_wide(lo, hi)):
        exact = [lo ** (1 - share) * hi**share for share in shares]
    else:
        exact = [lo * (1 - share) + hi * share for share in shares]
    # Each is rounded to about a hundredth of the step before it, to make the table easy to read.
    inner = [round(x, 1 - floor(log10(x - before or 1))) for before, x in pairwise(exact[:-1])]
    grid = [lo, *inner, hi]
    if whole:
        return sorted({round(x) for x in grid if lo <= round(x) <= hi})
    return [int(x) if x.is_integer() and abs(x) < 1e15 else Decimal(repr(x)) for x in sorted(set(grid))]
