"""Functions of the parameter as points to draw, over the range in which the problem has something to show."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import groupby, pairwise
from math import isfinite, isnan, nan
from typing import Any

from symevidence.errors import InputError, SymevidenceError, UndefinedError, UnprovedError
from symevidence.evidence import QUANTITIES
from symevidence.figures.axis import Axis
from symevidence.figures.canvas import LABEL_DIGITS, ROUGH
from symevidence.formula import api
from symevidence.formula.value import Region, Value
from symevidence.parsing import parse_scalar, to_sympy
from symevidence.problem.data import read_data
from symevidence.problem.problem import Problem

Span = tuple[float, float]

_SURPRISES = {"flat": "posterior_density", "prior": "rb_at"}  # what each reference makes of it
_CURVE_DIGITS = 6
PLACE_DIGITS = 12  # a billion observations leave a posterior that is narrow beside its mean
_ROUGH_DIGITS = 4
_BULK = "0.99"
_FAINT_LIKELIHOOD = "0.03"
_MARGIN = 0.25
_GRID = 24
_HALVINGS = 6
_FLAT_ENOUGH = 0.002  # of the curve's height
_NEAR_A_POLE = 0.03  # of the width


class Subject:
    """A problem with a number for each input."""

    def __init__(self, stated: Mapping[str, Any]) -> None:
        self.stated = dict(stated)
        self._of = self.stated.pop("of", None)
        self.problem = Problem.read(**self.stated, options={"of": self._of})
        if stated.get("data") is not None:
            self.stated["data"] = read_data(stated["data"], self.problem.data)  # so that a file is read once
        if self.problem.symbols:
            names = ", ".join(sorted(map(str, self.problem.symbols)))
            raise InputError(f"this figure needs a number for {names}; to vary an input, plot a curve")

    @cached_property
    def axis(self) -> Axis:
        return Axis.of(self.problem)

    def value(self, quantity: str, digits: int = LABEL_DIGITS, **options: Any) -> Any:
        if "of" in QUANTITIES[quantity].options:
            options["of"] = self._of
        return api.evaluate(quantity, digits=digits, **self.stated, **options)

    def value_if_any(self, quantity: str, **options: Any) -> Value | None:
        try:
            return self.value(quantity, **options)
        except UndefinedError:
            return None

    def region(self, quantity: str, **options: object) -> list[Span]:
        """Digits may be costly, so more are taken only where its ends lie close together."""
        for digits in (_ROUGH_DIGITS, PLACE_DIGITS):
            region: Region = self.value(quantity, digits, **options)
            spans = [(float(lo), float(hi)) for lo, hi in region.intervals]
            ends = [end for span in spans for end in span if isfinite(end)]
            if len(ends) > 1 and all(b - a > max(-a, b) / 10 for a, b in pairwise(ends)):
                break
        return spans

    def null(self) -> Span | None:
        """Its ends, which are one number for a point."""
        null = self.axis.null
        return null and (to_float(null[0]), to_float(null[1]))


@dataclass(frozen=True)
class Window:
    """The range to draw, and the places in it that must be among the points."""

    lo: float
    hi: float
    seeds: tuple[float, ...]

    @classmethod
    def around(cls, subject: Subject, marked: Iterable[Span], span: tuple[object, object]) -> "Window":
        """The bulk of the posterior, the null and the `marked` spans, unless `span` gives an end."""
        least, most = map(to_float, subject.axis.space)
        bulk = _bulk(subject, (least, most))
        ends = [end for each in (*bulk, *marked, subject.null() or ()) for end in each if isfinite(end)]
        margin = _MARGIN * (max(ends) - min(ends))
        lo, hi = max(least, min(ends) - margin), min(most, max(ends) + margin)
        if hi - lo > (most - least) / 2:
            lo, hi = least, most
        lo = lo if span[0] is None else max(least, to_float(span[0]))
        hi = hi if span[1] is None else min(most, to_float(span[1]))
        if not (lo < hi and isfinite(hi - lo)):
            raise InputError(f"cannot draw the parameter from {lo:g} to {hi:g}")
        seeds = [*ends, *_spread(lo, hi, _GRID), *(x for each in bulk for x in _spread(*each, _GRID // 2))]
        return cls(lo, hi, tuple(sorted({x for x in seeds if lo <= x <= hi})))


class Curve:
    """One of the engine's functions of the parameter, with more points where it bends."""

    def __init__(self, subject: Subject, quantity: str, window: Window, **options: object) -> None:
        self._evaluate = _Function(subject, quantity, options)
        exact = {x: self._evaluate(x) for x in window.seeds}
        if not any(y is not None for y in exact.values()):
            raise self._evaluate.refusal or UndefinedError(f"{quantity} is nowhere finite")
        power = max(y for y in exact.values() if y is not None).adjusted()
        self.power = power if abs(power) > 100 else 0  # heights are in units of 10^power, to fit a float
        self._heights = {x: self.scaled(y) for x, y in exact.items()}
        self._window = window
        for left, right in pairwise(window.seeds):
            self._refine(left, right, _HALVINGS, self.top() * _FLAT_ENOUGH)

    def points(self, lo: float = -float("inf"), hi: float = float("inf")) -> tuple[list[float], list[float]]:
        xs = sorted(x for x in self._heights if lo <= x <= hi)
        return xs, [self._heights[x] for x in xs]

    def at(self, x: float) -> float:
        return self._heights[x] if x in self._heights else self.scaled(self._evaluate(x))

    def highest_on(self, span: Span) -> tuple[float, float]:
        """The place and height of the highest point drawn on `span`, or of an end of it."""
        places = [*self.points(*span)[0], *filter(isfinite, span)]
        return max(
            ((x, self.at(x)) for x in places), key=lambda point: point[1] if isfinite(point[1]) else -1
        )

    def above(self, level: float) -> list[Span]:
        """Where the line that is drawn lies over `level`. The crossings join its points."""
        for (x0, y0), (x1, y1) in pairwise(zip(*self.points(), strict=True)):
            if min(y0, y1) < level < max(y0, y1):
                self._heights[x0 + (x1 - x0) * (level - y0) / (y1 - y0)] = level
        steps = pairwise(zip(*self.points(), strict=True))
        runs = (list(run) for over, run in groupby(steps, lambda s: max(s[0][1], s[1][1]) > level) if over)
        return [(run[0][0][0], run[-1][1][0]) for run in runs]

    def scaled(self, height: Decimal | None) -> float:
        return nan if height is None else float(ROUGH.scaleb(height, -self.power))

    def top(self) -> float:
        """The greatest height, away from any pole."""
        points = list(zip(*self.points(), strict=True))
        runs = (run for way in (points, points[::-1]) for run in zip(way, way[1:], way[2:], strict=False))
        poles = [x for (_, before), (_, last), (x, y) in runs if isnan(y) and last > before]
        near = _NEAR_A_POLE * (self._window.hi - self._window.lo)
        clear = (y for x, y in self._heights.items() if all(abs(x - pole) > near for pole in poles))
        return max((y for y in clear if isfinite(y)), default=1.0)

    def _refine(self, left: float, right: float, halvings: int, tolerance: float) -> None:
        middle = (left + right) / 2
        self._heights[middle] = self.scaled(self._evaluate(middle))
        bend = self._heights[middle] - (self._heights[left] + self._heights[right]) / 2
        defined = isfinite(self._heights[left]) or isfinite(self._heights[right])
        if halvings and defined and not abs(bend) <= tolerance:
            self._refine(left, middle, halvings - 1, tolerance)
            self._refine(middle, right, halvings - 1, tolerance)


class _Function:
    """A quantity at a point, or None where it is not finite.

    The marginal likelihood may be an integral. It is paid for once, and other points are found in proportion.
    """

    def __init__(self, subject: Subject, quantity: str, options: Mapping[str, Any]) -> None:
        self._subject, self._quantity, self._options = subject, quantity, options
        self._like = _SURPRISES.get(str(options.get("reference")), quantity)
        self._constant: Decimal | None = None
        self.refusal: SymevidenceError | None = None

    def __call__(self, x: float) -> Decimal | None:
        kernel = self._unnormalised(x)
        if kernel and self._constant:
            return ROUGH.multiply(self._constant, kernel)
        height = self._direct(self._quantity, x, **self._options)
        if kernel and height:
            self._constant = ROUGH.divide(height, kernel)
        return height

    def _unnormalised(self, x: float) -> Decimal | None:
        if self._like not in _SURPRISES.values() or self._subject.axis.is_derived:
            return None
        prior = self._direct("prior_density", x)
        if not prior or not (likelihood := self._direct("likelihood", x)):
            return None
        return likelihood if self._like == "rb_at" else ROUGH.multiply(likelihood, prior)

    def _direct(self, quantity: str, x: float, **options: object) -> Decimal | None:
        try:
            height = self._subject.value(quantity, _CURVE_DIGITS, at=x, **options).upper
        except (InputError, UnprovedError) as refusal:  # at a pole, or at an open end of the range
            self.refusal = refusal
            return None
        return height if height.is_finite() else None


def _bulk(subject: Subject, space: Span) -> list[Span]:
    try:
        return subject.region("hpd_region", level=_BULK)
    except (UndefinedError, UnprovedError):  # a flat posterior has no highest part
        if isfinite(space[1] - space[0]):
            return [space]
        return subject.region("likelihood_region", level=_FAINT_LIKELIHOOD)


def to_float(number: object) -> float:
    expr = to_sympy(parse_scalar(number))
    if expr.free_symbols:
        raise InputError(f"{number} is not a number")
    return float(expr)


def _spread(lo: float, hi: float, steps: int) -> list[float]:
    return [*(lo + (hi - lo) * step / steps for step in range(steps)), hi] if isfinite(hi - lo) else []
