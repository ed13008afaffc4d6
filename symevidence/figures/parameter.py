"""Figures over the parameter: the posterior, the relative belief ratio and the surprise function.

Each takes a problem as `symevidence.evaluate` does, draws on `ax` or on a new figure, and returns the Axes.
`lo` and `hi` replace the ends of the range, which by default holds the null and the bulk of the posterior.
"""

from typing import TYPE_CHECKING, Any

from symevidence.errors import InputError, UndefinedError, UnprovedError
from symevidence.figures.canvas import (
    BLUE,
    GREY,
    ORANGE,
    SHADE,
    axes_or_new,
    legend_above,
    number_latex,
    symbol_label,
)
from symevidence.figures.sampling import PLACE_DIGITS, Curve, Span, Subject, Window, to_float

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DOT: dict[str, Any] = {"marker": "o", "markersize": 5, "color": ORANGE, "zorder": 5}


def plot_posterior(
    ax: "Axes | None" = None, *, lo: object = None, hi: object = None, **problem: Any
) -> "Axes":
    """The prior and the posterior. At a point null their ratio is the Bayes factor (Savage-Dickey)."""
    subject = Subject(problem)
    window = Window.around(subject, [], (lo, hi))
    posterior = Curve(subject, "posterior_density", window)
    try:
        prior = Curve(subject, "prior_density", window)
    except UndefinedError:  # an improper prior has no scale
        prior = None
    null = subject.null()
    # With other parameters, the ratio of the densities is the Bayes factor only under some priors for them.
    is_rb = subject.axis.is_one_of_several and null is not None and null[0] == null[1]
    factor = subject.value_if_any("rb" if is_rb else "bf01") if null else None

    ax = axes_or_new(ax)
    ax.plot(*posterior.points(), color=BLUE, label="Posterior")
    if prior:
        ax.plot(*prior.points(), color=GREY, linestyle="--", label="Prior")
    if null:
        name = r"\mathrm{RB}" if is_rb else r"\mathrm{BF}_{01}"
        stated = f"${name} = {number_latex(factor)}$" if factor is not None else ""
        if not is_rb and (against := subject.value_if_any("bf10")) is not None:
            stated += rf", $\mathrm{{BF}}_{{10}} = {number_latex(against)}$"
        if null[0] == null[1] and prior and stated:
            heights = [posterior.at(null[0]), prior.at(null[0])]
            ax.plot(null, heights, label=f"Savage–Dickey ratio: {stated}", **_DOT)
        else:
            _mark_null(ax, null, window, f"Null: {stated}" if stated else "Null")
    _finish(ax, subject, window, [posterior, *([prior] if prior else [])], "Density", columns=2)
    return ax


def plot_rb(
    ax: "Axes | None" = None, *, q: object = 1, lo: object = None, hi: object = None, **problem: Any
) -> "Axes":
    """The relative belief ratio, with the plausible region, where it exceeds `q`."""
    subject = Subject(problem)
    region = subject.region("plausible_region", q=q)
    content = subject.value("plausible_content", q=q)
    window = Window.around(subject, [*region, *_peak_of_rb(subject)], (lo, hi))
    curve = Curve(subject, "rb_at", window)
    null = subject.null()

    ax = axes_or_new(ax)
    ax.plot(*curve.points(), color=BLUE)
    _shade(ax, curve, region, f"Plausible region, of posterior probability ${number_latex(content)}$")
    ax.axhline(to_float(q) * 10.0 ** -max(curve.power, -300), color=GREY, linestyle=":", linewidth=1)
    if null:
        ratio, strength = subject.value("rb"), subject.value_if_any("strength")
        label = rf"Null: $\mathrm{{RB}} = {number_latex(ratio)}$"
        label += f", strength ${number_latex(strength)}$" if strength is not None else ""
        if null[0] == null[1]:
            ax.plot(null[0], curve.at(null[0]), linestyle="", label=label, **_DOT)
        else:
            _mark_null(ax, null, window, label)
    _finish(ax, subject, window, [curve], "Relative belief ratio")
    return ax


def plot_surprise(
    ax: "Axes | None" = None,
    *,
    reference: object = "flat",
    lo: object = None,
    hi: object = None,
    **problem: Any,
) -> "Axes":
    """The FBST's surprise function, with the tangential set shaded; for Hardy-Weinberg, on the simplex."""
    subject = Subject(problem)
    if subject.problem.null == "hardy_weinberg":
        if lo is not None or hi is not None:
            raise InputError("the simplex is drawn whole, so it takes no range")
        ax = axes_or_new(ax, size=(5.2, 5.0))  # first, as it names the extra that brings numpy too
        from symevidence.figures.simplex import plot_simplex

        return plot_simplex(ax, subject, reference)
    support, against = (subject.value(name, reference=reference) for name in ("ev", "ev_against"))
    window = Window.around(subject, _peak_of_rb(subject) if reference == "prior" else [], (lo, hi))
    curve = Curve(subject, "surprise", window, reference=reference)
    null = subject.null()
    if null is None:
        raise InputError("this figure needs a null that is a point or an interval of the parameter drawn")
    place, level = curve.highest_on(null)

    ax = axes_or_new(ax)
    ax.plot(*curve.points(), color=BLUE)
    stated = rf"$\overline{{\mathrm{{ev}}}} = {number_latex(against)}$"
    is_profile = subject.axis.is_one_of_several
    shaded = f"Extent of the tangential set. In all the parameters, {stated}" if is_profile else None
    _shade(ax, curve, curve.above(level), shaded or f"Tangential set, of posterior probability {stated}")
    ax.axhline(level, color=GREY, linestyle=":", linewidth=1)
    if null[0] < null[1]:
        _mark_null(ax, null, window, "Null")
    label = rf"Greatest surprise on the null: $\mathrm{{ev}} = {number_latex(support)}$"
    ax.plot(place, level, linestyle="", label=label, **_DOT)
    _finish(ax, subject, window, [curve], "Profile surprise" if is_profile else "Surprise")
    return ax


def _peak_of_rb(subject: Subject) -> list[Span]:
    """When the prior and the data conflict, it is a needle far from the posterior."""
    digits = PLACE_DIGITS // 2 if subject.axis.is_one_of_several else PLACE_DIGITS
    try:
        return [(peak := float(subject.value("mrbe", digits)), peak)]
    except (UndefinedError, UnprovedError):
        return []


def _mark_null(ax: "Axes", null: Span, window: Window, label: str) -> None:
    if null[0] == null[1]:
        ax.axvline(null[0], color=ORANGE, linewidth=1, label=label)
    else:
        lo, hi = max(null[0], window.lo), min(null[1], window.hi)
        ax.axvspan(lo, hi, color=ORANGE, alpha=0.15, linewidth=0, label=label)


def _shade(ax: "Axes", curve: Curve, spans: list[Span], label: str) -> None:
    ax.fill_between([], [], color=SHADE, linewidth=0, label=label)  # in the legend even if the set is empty
    for span in spans:
        ax.fill_between(*curve.points(*span), color=SHADE, linewidth=0)


def _finish(
    ax: "Axes", subject: Subject, window: Window, curves: list[Curve], height: str, columns: int = 1
) -> None:
    power = curves[0].power
    ax.set_xlim(window.lo, window.hi)
    ax.set_ylim(0, 1.06 * max(curve.top() for curve in curves) or 1)
    line: Any
    for line in ax.lines:  # a dot on the axis is drawn whole
        if line.get_marker() == _DOT["marker"]:
            line.set_clip_on(not all(ax.viewLim.contains(*point) for point in line.get_xydata()))
    ax.set_xlabel(symbol_label(subject.axis.label))
    ax.set_ylabel(f"{height} $/\\,10^{{{power}}}$" if power else height)
    ax.ticklabel_format(useOffset=False, useMathText=True, scilimits=(-4, 6))
    ax.locator_params(nbins=6)
    legend_above(ax, columns)
