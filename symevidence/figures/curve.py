"""Any quantity against any symbol: the Lindley curve, bias against n, a Bayes factor against prior width."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import cycle
from math import isclose, isfinite, nan
from typing import TYPE_CHECKING, Any

from symevidence.errors import InputError
from symevidence.evidence import QUANTITIES
from symevidence.figures.canvas import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PINK,
    ROUGH,
    axes_or_new,
    legend_above,
    symbol_label,
    typeset,
)
from symevidence.figures.sampling import to_float
from symevidence.figures.tabulation import WIDE_RATIO, Tabulation, is_wide, tabulate
from symevidence.formula.api import quantity_named
from symevidence.formula.formula import Formula
from symevidence.formula.solve import Solution, read_condition, solve
from symevidence.formula.value import Value
from symevidence.parsing.arithmetic import Scalar

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_STYLES = ((BLUE, "-"), (ORANGE, "--"), (GREEN, "-."), (PINK, ":"))
_NO_EVIDENCE = {"bf01": 1, "bf10": 1, "rb": 1, "min_bf01": 1, "log_bf10": 0}
_DRAWN_DIGITS = 8
_FLOAT_DECADES = 100  # past this the logarithm is drawn, as matplotlib's own scales overflow
_FEW_POINTS = 25


def plot_curve(
    quantity: str | Sequence[str],
    ax: "Axes | None" = None,
    *,
    log_x: bool | None = None,
    log_y: bool | None = None,
    label: str | None = None,
    mark: str | None = None,
    **arguments: Any,
) -> "Axes":
    """Draw what `tabulate` gives for the same arguments. Left to itself, a wide range gets a log axis.

    Further calls on the same Axes add curves in other colours, and `label` tells them apart. `mark` is a
    condition, such as "bf10 > 3", whose solutions are shaded.
    """
    table = tabulate(quantity, log_x=log_x, **{"digits": _DRAWN_DIGITS, **arguments})
    xs = [to_float(x) for x in table.inputs]
    series = {name: _ends(table, name) for name in table.columns}
    sizes = [y for ends in series.values() for end in ends for y in end if y is not None and y.is_finite()]
    positive = [y for y in sizes if y > 0]
    if log_y and not positive:
        raise InputError("a logarithmic axis needs values above 0")
    past_floats = any(y.adjusted() > _FLOAT_DECADES for y in positive)
    ax = axes_or_new(ax)
    if log_y is None:
        ratios = len(positive) == len(sizes) > 0 and all(_NO_EVIDENCE.get(name) == 1 for name in series)
        wide = ratios and ROUGH.divide(max(positive), min(positive)) >= WIDE_RATIO / 5
        log_y = wide or past_floats or ax.get_yscale() == "log"
    by_exponent = log_y and any(abs(y.adjusted()) > _FLOAT_DECADES for y in positive)

    drawn = sum(artist.get_gid() == "quantity" for artist in ax.lines)
    styles = cycle(_STYLES[drawn % len(_STYLES) :] + _STYLES[: drawn % len(_STYLES)])
    names = [_name(formula) for formula in table.formulas]
    for name, ends, (colour, dashes) in zip(names, series.values(), styles, strict=False):
        heights = [[_height(y, log_y, by_exponent) for y in end] for end in ends]
        entry = ", ".join(part for part in (name if len(names) > 1 else None, label) if part)
        _draw(ax, xs, heights, entry, color=colour, linestyle=dashes)

    if is_wide(min(xs), max(xs)) if log_x is None else log_x:
        ax.set_xscale("log")
    elif all(x.is_integer() for x in xs):
        ax.locator_params(axis="x", integer=True)
    if by_exponent:
        ax.yaxis.set_major_formatter(lambda exponent, _: f"$10^{{{exponent:.0f}}}$")
        ax.locator_params(axis="y", integer=True)
    elif log_y:
        ax.set_yscale("log")
    for level in {_NO_EVIDENCE[name] for name in series if name in _NO_EVIDENCE}:
        ax.axhline(_height(Decimal(level), log_y, by_exponent), color=GREY, linestyle=":", linewidth=1)
    ax.set_xlabel(symbol_label(table.symbol))
    ax.set_ylabel(names[0] if len(names) == 1 else "")
    if mark is not None:
        _mark(ax, mark, table, arguments)
        name, _, bound = read_condition(mark)
        if name.lower() in series:
            ax.axhline(_height(Decimal(float(bound)), log_y, by_exponent), color=GREEN, linewidth=0.8)
    if len(names) > 1 or label or mark:
        legend_above(ax, columns=3)
    return ax


def _mark(ax: "Axes", condition: str, table: Tabulation, arguments: dict[str, Any]) -> None:
    """Shade the intervals, or draw a line at each root or at the least whole solution, in the range drawn."""
    taken = {"model", "data", "prior", "null", "alternative"}
    taken.update(quantity_named(read_condition(condition)[0], {}).options)
    problem = {name: value for name, value in arguments.items() if name in taken}
    start, stop = min(table.inputs, key=to_float), max(table.inputs, key=to_float)
    solution = solve(condition, table.symbol.name, start=start, stop=stop, digits=_DRAWN_DIGITS, **problem)
    entry = f"{condition}: {_rounded(solution, (start, stop)) or 'none here'}".replace("$", "")
    for found in solution:
        if isinstance(found, tuple):
            ax.axvspan(*map(float, found), color=GREEN, alpha=0.15, linewidth=0, label=entry)
        else:
            ax.axvline(float(found), color=GREEN, linewidth=0.8, label=entry)
        entry = "_"
    if not solution:
        ax.plot([], [], " ", label=entry)


def _rounded(solution: Solution, drawn: tuple[Scalar, Scalar]) -> str:
    """An interval may go on past the range that is drawn, so an end at its edge is not given as a number."""

    def end(value: Value) -> str:
        is_edge = any(isclose(float(value), to_float(x), rel_tol=10**-_DRAWN_DIGITS * 10) for x in drawn)
        return "the edge" if is_edge else f"{value:.3g}"

    parts = (f"{end(x[0])} to {end(x[1])}" if isinstance(x, tuple) else f"{x:.6g}" for x in solution)
    return ", ".join([*parts, *[solution.caveat] * bool(solution.caveat)])


def _name(formula: Formula) -> str:
    """Its notation, unless that would leave a reader guessing."""
    words = formula.quantity.replace("_", " ").capitalize()
    if formula.quantity.startswith(("bias_", "sample_")) or QUANTITIES[formula.quantity].is_region:
        return words.replace("Hpd", "HPD").replace("Rb", "RB")
    return typeset(formula.label.latex, words)


def _ends(table: Tabulation, name: str) -> list[list[Decimal | None]]:
    """One line for a number; for a region, one for each end of each of its intervals."""
    cells: Sequence[Any] = table.columns[name]  # values, or else regions
    if not QUANTITIES[name].is_region:
        return [[None if value is None else value.upper for value in cells]]
    rows = [[] if c is None else [end.upper for interval in c.intervals for end in interval] for c in cells]
    return [[row[at] if at < len(row) else None for row in rows] for at in range(max(map(len, rows)))]


def _height(y: Decimal | None, log: bool, by_exponent: bool) -> float:
    if y is None or (log and y <= 0):
        return nan
    height = float(ROUGH.log10(y) if by_exponent else y)
    return height if isfinite(height) else nan


def _draw(ax: "Axes", xs: list[float], heights: list[list[float]], entry: str, **style: Any) -> None:
    marker = "o" if len(xs) <= _FEW_POINTS else None
    for at, ys in enumerate(heights):
        first: dict[str, Any] = {"label": entry, "gid": "quantity"} if at == 0 else {}
        ax.plot(xs, ys, marker=marker, markersize=3.5, **style, **first)
    for lower, upper in zip(heights[::2], heights[1::2], strict=False):
        ax.fill_between(xs, lower, upper, color=style["color"], alpha=0.2, linewidth=0)
