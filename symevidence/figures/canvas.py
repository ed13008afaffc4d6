"""What all figures share: the Axes, the colours, numbers in labels, and saving."""

import re
from decimal import MAX_EMAX, MIN_EMIN, Context
from functools import partial
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sympy import Expr

from symevidence.errors import InputError, import_extra
from symevidence.files import replacing
from symevidence.formula.value import Value, digits_latex
from symevidence.render import expression_latex

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LABEL_DIGITS = 3
ROUGH = Context(prec=17, Emax=MAX_EMAX, Emin=MIN_EMIN)  # a float's digits, without its limits on size

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart
BLUE, ORANGE, GREEN, PINK, GREY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#666666"
SHADE = "#C3DEEF"

# No dates and no random ids, so that the same figure is the same file
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_SAVING = {"svg.hashsalt": "symevidence", "pdf.fonttype": 42}  # journals refuse Type 3 fonts


def axes_or_new(ax: "Axes | None", size: tuple[float, float] = (5.6, 3.7)) -> "Axes":
    """A new figure is made without pyplot, so it needs no display and leaves no global state."""
    if ax is not None:
        return ax
    figure = import_extra("matplotlib.figure", "plot").Figure(figsize=size, layout="constrained")
    made: Axes = figure.add_subplot()
    made.spines[["top", "right"]].set_visible(False)
    vars(made)["_repr_png_"] = partial(_png, figure)  # without pyplot, a notebook would not show it
    return made


def _png(figure: "Figure") -> bytes:
    content = BytesIO()
    figure.savefig(content, format="png", dpi=100, bbox_inches="tight")
    return content.getvalue()


def legend_above(ax: "Axes", columns: int = 2) -> None:
    """There it never hides a curve."""
    ax.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1.02),
        ncols=columns,
        frameon=False,
        fontsize="small",
        borderpad=0,
        borderaxespad=0,
    )


def typeset(latex: str, plain: str) -> str:
    """A label in mathematics, or in plain text if it is beyond the part of LaTeX that matplotlib knows."""
    label = "$" + re.sub(r"\\([lg]e)\b", r"\\\1q", latex) + "$"
    try:
        import_extra("matplotlib.mathtext", "plot").MathTextParser("path").parse(label)
    except ValueError:
        return plain
    return label


def symbol_label(symbol: Expr) -> str:
    return typeset(expression_latex(symbol), str(symbol))


def number_latex(value: Value) -> str:
    return digits_latex(str(value))


def figure_format(path: str | PathLike[str]) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        raise InputError(f"cannot write a figure to {path}; name a .png, .svg or .pdf file")
    return kind


def save_figure(ax: "Axes", path: str | PathLike[str]) -> None:
    """Write the figure that holds `ax` as PNG, SVG or PDF, whole or not at all."""
    kind = figure_format(path)
    figure: Any = ax.figure
    with import_extra("matplotlib", "plot").rc_context(_SAVING), replacing(Path(path)) as draft:
        figure.figure.savefig(draft, format=kind, dpi=300, bbox_inches="tight", metadata=_METADATA[kind])
