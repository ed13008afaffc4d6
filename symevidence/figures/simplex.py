"""The surprise function of three genotype frequencies, with the Hardy-Weinberg curve."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy

from symevidence.figures.canvas import BLUE, GREY, ORANGE, SHADE, legend_above, number_latex
from symevidence.figures.sampling import Subject
from symevidence.formula import api

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Field = Callable[[Any, Any], Any]  # the log of the surprise, up to a constant, at points of the plane
Box = tuple[float, float, float, float]  # left, right, bottom, top

_HEIGHT = 3**0.5 / 2
_WHOLE: Box = (0, 1, 0, _HEIGHT)
_GRID = 301
_EDGE = 1e-12  # keeps logarithms finite on the sides
_DROPS = (8, 4.5, 2, 0.5)  # below the peak: 4 to 1 standard deviations, were it normal
_TOO_SMALL = 0.12  # to be seen without an inset


def plot_simplex(ax: "Axes", subject: Subject, reference: object) -> "Axes":
    support, against = (subject.value(name, reference=reference) for name in ("ev", "ev_against"))
    field = _log_surprise(subject, reference)
    tangent = _highest_in_equilibrium(field)
    box = _box_around(field, float(field(*tangent)))

    _draw(ax, field, box, tangent)
    stated = rf"$\overline{{\mathrm{{ev}}}} = {number_latex(against)}$"
    ax.fill([], [], color=SHADE, label=f"Tangential set, of posterior probability {stated}")
    ax.lines[0].set_label("Hardy–Weinberg equilibrium")
    ax.lines[1].set_label(rf"Greatest surprise on it: $\mathrm{{ev}} = {number_latex(support)}$")
    _frame(ax)
    legend_above(ax, columns=1)
    left, right, bottom, top = box
    if (side := max(right - left, top - bottom)) < _TOO_SMALL:
        x, y = (left + right - side) / 2, (bottom + top - side) / 2
        corner = (0.7 if x > 0.5 else 0, 0.64, 0.3, 0.33)
        inset = ax.inset_axes(corner, xlim=(x, x + side), ylim=(y, y + side), xticks=[], yticks=[])
        inset.set_aspect("equal")
        _draw(inset, field, box, tangent)
        ax.indicate_inset_zoom(inset, edgecolor=GREY, linewidth=0.6)
    return ax


def _log_surprise(subject: Subject, reference: object) -> Field:
    cells = sympy.symbols("plotted_1:4")
    formula = api.derive("surprise", **subject.stated, at=cells, reference=reference)
    varying = [factor for factor in sympy.Mul.make_args(formula.expr) if factor.has(*cells)]
    logarithm = sympy.Add(*(sympy.expand_log(sympy.log(factor), force=True) for factor in varying))
    at_cells = sympy.lambdify(cells, logarithm, "numpy")

    def field(x: Any, y: Any) -> Any:
        second = y / _HEIGHT
        shares = np.maximum([1 - x - second / 2, second, x - second / 2], _EDGE)
        return at_cells(*(shares / shares.sum(axis=0))) + np.zeros_like(second)

    return field


def _equilibrium(allele: Any) -> tuple[Any, Any]:
    """The point of (p², 2p(1 - p), (1 - p)²), for 1 - p = `allele`."""
    return allele, 2 * allele * (1 - allele) * _HEIGHT


def _highest_in_equilibrium(field: Field) -> tuple[float, float]:
    lo, hi = 0.0, 1.0
    for _ in range(4):
        alleles = np.linspace(lo, hi, _GRID)
        best = int(np.argmax(field(*_equilibrium(alleles))))
        lo, hi = alleles[max(best - 1, 0)], alleles[min(best + 1, _GRID - 1)]
    return _equilibrium(alleles[best])


def _mesh(field: Field, box: Box) -> tuple[Any, Any, Any]:
    x, y = np.meshgrid(np.linspace(box[0], box[1], _GRID), np.linspace(box[2], box[3], _GRID))
    return x, y, field(x, y)


def _peak_inside(x: Any, y: Any, height: Any) -> float:
    """The greatest height that is clear of the sides, where a pole would draw every contour to itself."""
    step = max(x[0, 1] - x[0, 0], y[1, 0] - y[0, 0])
    return height[(y > step) & (y < 2 * _HEIGHT * np.minimum(x, 1 - x) - 2 * step)].max()


def _box_around(field: Field, level: float) -> Box:
    """Close in on the tangential set and the contours, which large counts shrink to a speck."""
    box = _WHOLE
    for _ in range(4):
        x, y, height = _mesh(field, box)
        step = 3 * max(x[0, 1] - x[0, 0], y[1, 0] - y[0, 0])
        inside = y <= 2 * _HEIGHT * np.minimum(x, 1 - x) + step
        shown = inside & (height >= min(level, _peak_inside(x, y, height) - _DROPS[0]))
        box = (
            x[shown].min() - step,
            x[shown].max() + step,
            max(y[shown].min() - step, 0),
            y[shown].max() + step,
        )
    return box


def _draw(ax: "Axes", field: Field, box: Box, tangent: tuple[float, float]) -> None:
    x, y, height = _mesh(field, box)
    level, peak = float(field(*tangent)), height.max()
    (triangle,) = ax.fill(
        [0, 1, 0.5], [0, 0, _HEIGHT], fill=False, edgecolor="black", linewidth=0.8, zorder=3
    )
    layers = []
    if peak > level:
        layers.append(ax.contourf(x, y, height, [level, peak + 1], colors=[SHADE]))
        layers.append(ax.contour(x, y, height, [level], colors=BLUE, linestyles="solid", linewidths=1.3))
    top = _peak_inside(x, y, height)
    if levels := [top - drop for drop in _DROPS if top - drop > height.min()]:
        layers.append(ax.contour(x, y, height, levels, colors=GREY, linestyles="solid", linewidths=0.4))
    for layer in layers:
        layer.set_clip_path(triangle)
    alleles = np.union1d(np.linspace(0, 1, _GRID), np.clip(np.linspace(box[0], box[1], 20), 0, 1))
    ax.plot(*_equilibrium(alleles), color=ORANGE, linewidth=1.3)
    ax.plot(*tangent, marker="o", markersize=5, linestyle="", color=ORANGE, zorder=5)


def _frame(ax: "Axes") -> None:
    corners = {
        r"$\theta_1 = 1$ (AA)": (0, -0.02, "left", "top"),
        r"$\theta_2 = 1$ (Aa)": (0.5, _HEIGHT + 0.01, "center", "bottom"),
        r"$\theta_3 = 1$ (aa)": (1, -0.02, "right", "top"),
    }
    for text, (x, y, across, up) in corners.items():
        ax.text(x, y, text, ha=across, va=up)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.08, _HEIGHT + 0.07), aspect="equal")
    ax.set_axis_off()
