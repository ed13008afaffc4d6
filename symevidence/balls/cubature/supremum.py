"""The greatest value of a surface, and its place.

On a small square about the top, Cauchy's estimates for the remainder of a Taylor model prove that the
logarithm is concave, with a curvature of at least m in every direction. From a point where its slope is g,
the top is then within |g|/m, and higher by at most g^2/(2 m). All else is proved to be lower, cell by cell.
"""

from math import inf

from flint import arb, ctx

from symevidence.balls import budget
from symevidence.balls.cubature.enclosures import TooWide
from symevidence.balls.cubature.intervals import below
from symevidence.balls.cubature.mode import Mode
from symevidence.balls.cubature.patches import Patch
from symevidence.balls.cubature.surface import Surface
from symevidence.balls.cubature.taylor import Taylor
from symevidence.balls.cubature.tiling import Rule, Tiling, frame_of
from symevidence.balls.numbers import UNIT, around_zero
from symevidence.errors import UnprovedError

_NO_SINGLE_TOP = "could not prove that a function of two variables has one smooth top inside its range"
_STEPS = 40  # towards the top, on ever smaller squares


def _newton_step(model: Taylor, along: float | arb, across: float | arb) -> list[arb]:
    """From a point with these slopes, by the model's curvature."""
    determinant = arb(4 * model.p * model.r - model.q**2)
    steps = model.q * across - 2 * model.r * along, model.q * along - 2 * model.p * across
    return [(step / determinant).mid() for step in steps]


def _least_curvature(model: Taylor) -> arb:
    """For |z|, |w| <= 1/2, where the remainder's second derivatives are at most 8 e, and 4 e if mixed."""
    p, q, r = map(arb, (model.p, model.q, model.r))
    return (-p - r - ((p - r) * (p - r) + q * q).nonnegative_part().sqrt() - 12 * arb(model.e)).lower()


def _square(surface: Surface, mode: Mode) -> tuple[Patch, Taylor]:
    """A square with the top near its middle, and a model that reaches twice as far and is nearly exact."""
    frame, half = frame_of(mode, may_tilt=True), 0.5
    s = (mode.u - frame.origin[0]) / frame.first[0]
    middle = [s, (mode.v - frame.origin[1] - s * frame.first[1]) / frame.second[1]]
    for _ in range(_STEPS):
        square = Patch(surface, frame, tuple((arb(x) - half, arb(x) + half) for x in middle), 0)
        try:
            model = square.taylor((2, 2))
        except TooWide:
            half /= 2
            continue
        steps = [float(x) for x in _newton_step(model, model.a, model.b)]
        if not max(map(abs, steps)) < inf:
            break
        if max(map(abs, steps)) > 0.05:
            middle = [x + 2 * half * max(-2, min(step, 2)) for x, step in zip(middle, steps, strict=True)]
        elif _least_curvature(model) > 24 * model.e:
            return square, model
        else:
            half /= 2
    raise UnprovedError(_NO_SINGLE_TOP)


def _polished(square: Patch, model: Taylor) -> tuple[list[arb], arb]:
    """Balls that hold s and t at the top of the square, and one that holds the logarithm there.

    A central difference of step h errs by at most h^2/6 times a third derivative, which is at most 48 e.
    """

    def place(z: list[arb]) -> list[arb]:
        return [(lo + hi) / 2 + (hi - lo) * x for (lo, hi), x in zip(square.spans, z, strict=True)]

    def height(*z: arb) -> arb:
        budget.check(100)
        u, v = square.frame(*place(list(z)))
        return square.surface.row(u)(v).log()

    z, curvature = [arb(0), arb(0)], _least_curvature(model)
    h = (height(*z).rad() + arb((1, -ctx.prec))).root(3).mid()
    for _ in range(ctx.prec):
        pairs = ((z[0] + h, z[1]), (z[0] - h, z[1])), ((z[0], z[1] + h), (z[0], z[1] - h))
        slopes = [(height(*a) - height(*b)) / (2 * h) + around_zero(8 * model.e * h * h) for a, b in pairs]
        size = abs(slopes[0]).abs_upper() + abs(slopes[1]).abs_upper()
        if not size > 8 * sum(slope.rad() for slope in slopes):
            balls = [x + around_zero(size / curvature) for x in z]
            if all(abs(x) + h < 0.5 for x in balls):
                return place(balls), height(*z) + UNIT * size * size / (2 * curvature)
            break
        z = [(x + step).mid() for x, step in zip(z, _newton_step(model, *slopes), strict=True)]
    raise UnprovedError(_NO_SINGLE_TOP)


class Supremum(Tiling):
    """`height` is the greatest value, and `place` holds the outer and the inner variable there."""

    def __init__(self, surface: Surface, mode: Mode) -> None:
        if any(surface.integrand.kinks):
            raise UnprovedError(_NO_SINGLE_TOP)
        self._square, model = _square(surface, mode)
        place, log_height = _polished(self._square, model)
        super().__init__(surface, mode, below(log_height))
        self.fill([self.whole])
        self.height, self.place = log_height.exp(), surface.variables(*self.frame(*place))

    def _keep(self, patch: Patch, rule: Rule | None, error: arb) -> None:
        pass

    def _settle(self, patch: Patch) -> list[Patch]:
        spans = list(zip(patch.spans, self._square.spans, strict=True))
        if all(start <= lo and hi <= end for (lo, hi), (start, end) in spans):
            return []
        if (
            all(start < hi and lo < end for (lo, hi), (start, end) in spans)
            and min(patch.steps) > self._square.steps[0] / 8
        ):
            return self._cut(patch, patch.longer_axis)
        if patch.log_guess > self.log_tolerance + 1e-6:
            raise UnprovedError(_NO_SINGLE_TOP)
        if patch.log_bound < self.log_tolerance:
            return []
        log_bound, axis = patch.log_bound_by_model(self.log_tolerance)
        if log_bound < self.log_tolerance:
            return []
        if max(patch.steps) < 4:
            return self._cut(patch, patch.longer_axis)
        return patch.finer(axis, self._cut, self.log_tolerance)
