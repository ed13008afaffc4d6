"""Figures on a matplotlib Axes. Floats draw the curves; every number written on a figure is proved."""

from symevidence.figures.canvas import save_figure
from symevidence.figures.curve import plot_curve
from symevidence.figures.parameter import plot_posterior, plot_rb, plot_surprise
from symevidence.figures.tabulation import Tabulation, tabulate

__all__ = [
    "Tabulation",
    "plot_curve",
    "plot_posterior",
    "plot_rb",
    "plot_surprise",
    "save_figure",
    "tabulate",
]
