"""A rectangle of the plane outside which the integral of a surface is proved to be negligible.

The plane is cut into eight cones at the top. Their edges are the axes and the diagonals, along which the
ridges of a likelihood leave in logarithmic coordinates. A piece is cut up until its bound is small, or until
it is bounded and found to matter: the rectangle then grows to hold it.
"""

from collections import deque
from itertools import pairwise, product
from math import inf

from flint import arb, ctx

from symevidence.balls import budget
from symevidence.balls.cubature.intervals import Interval
from symevidence.balls.cubature.mode import Mode
from symevidence.balls.cubature.patches import GROUPS, Frame, Patch
from symevidence.balls.cubature.surface import Surface
from symevidence.balls.numbers import INF
from symevidence.errors import UndefinedError, UnprovedError
from symevidence.limits import MAX_FAR_CUTS_PER_BIT

_FARTHEST = 2**36
_MARGIN = 6  # a point matters unless its logarithm is this far below the tolerance
_EDGES = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0))
_OUTWARDS = (arb(0), INF)
_PLATEAU = 64  # the distance beyond which a marginal that still matters is taken not to vanish
_THIN = 64  # strips of one over this width are tested for divergence
_CUTS_TO_REGROUP = 6  # after each such run of cuts the sample is taken in twice as many groups


def _cut(patch: Patch, axis: int) -> list[Patch]:
    lo, hi = patch.spans[axis]
    return patch.halves(axis, max(lo * (4 if lo > 32 else 2), arb(1)) if patch.sides[axis] else (lo + hi) / 2)


def _towards(patch: Patch, axis: int) -> str:
    edge = patch.frame[1 + axis]
    return " and ".join(patch.surface.towards(index, edge[index]) for index in (0, 1) if edge[index])


def _check_convergence(patch: Patch, axis: int) -> None:
    """Refuse if the integral is infinite on a thin strip along an edge of the patch."""
    lo = patch.spans[1 - axis][0]
    if patch.with_span(1 - axis, lo, lo + arb(1) / _THIN).diverges():
        raise UndefinedError(
            f"an integral diverges as {_towards(patch, axis)}: the prior or the posterior is improper"
        )


class Exterior:
    """`spans` are those of u and v in the rectangle; `bound` is that of the integral of the size outside.

    A marginal need not vanish at an end. The rectangle then `is_open` on that side, and runs to infinity.
    """

    def __init__(self, surface: Surface, mode: Mode, log_tolerance: float) -> None:
        self.log_tolerance, self.bound = log_tolerance, arb(0)
        self.is_open, self._far_cuts = [False, False], 0
        apex = round(_THIN * mode.u) / _THIN, round(_THIN * mode.v) / _THIN
        self.spans = [Interval(x - 1, x + 1) for x in apex]
        cones = (Frame(apex, *edges) for edges in pairwise(_EDGES))
        pending = deque((Patch(surface, frame, (_OUTWARDS,) * 2, GROUPS // 2), 0) for frame in cones)
        while pending:
            patch, cuts = pending.popleft()
            if cuts and not cuts % _CUTS_TO_REGROUP and patch.groups < 8 * GROUPS:
                patch = patch.regrouped()
            pieces = self._unbounded(patch, cuts % 2) if any(patch.sides) else self._bounded(patch)
            pending += [(piece, cuts + 1) for piece in pieces]

    def _is_dropped(self, log_bound: float) -> bool:
        if is_small := log_bound < self.log_tolerance:
            self.bound += arb(max(log_bound, self.log_tolerance - 30)).exp()
        return is_small

    def _matters(self, patch: Patch) -> bool:
        return patch.height(*(lo for lo, _ in patch.spans)) > self.log_tolerance - _MARGIN

    def _unbounded(self, patch: Patch, turn: int) -> list[Patch]:
        """No pieces if it is negligible, or else two. Where nothing shows a better cut, axes take turns."""
        axes = [axis for axis in (turn, 1 - turn) if patch.sides[axis]]
        start = patch.spans[axes[0]][0]
        if start > _FARTHEST:
            claim = "an integral converges" if patch.surface.dimensions else "a function falls away"
            raise UnprovedError(f"could not prove that {claim} as {_towards(patch, axes[0])}")
        matters = self._matters(patch)
        if not matters and self._is_dropped(patch.log_bound):
            return []
        if len(axes) == 1 and patch.surface.dimensions == 1 and not patch.frame[1 + axes[0]][1]:
            if start >= _PLATEAU and matters:
                self.is_open[patch.frame[1 + axes[0]][0] > 0] = True
                self.spans = self._widened(patch.with_span(axes[0], start, start))
                return []
        elif len(axes) == 1 and start >= 8 and patch.log_bound == inf and patch.surface.dimensions == 2:
            _check_convergence(patch, axes[0])
        if matters or patch.log_bound < inf:
            return _cut(patch, axes[0])
        for axis in axes:
            if patch.with_span(axis, 256 * (patch.spans[axis][0] + 4), INF).log_bound < self.log_tolerance:
                return _cut(patch, axis)
        return _cut(patch, turn)

    def _widened(self, patch: Patch) -> list[Interval]:
        corners = zip(*(patch.frame(*corner) for corner in product(*patch.spans)), strict=True)
        return [span.hull(*map(Interval.of, ends)) for span, ends in zip(self.spans, corners, strict=True)]

    def _bounded(self, patch: Patch) -> list[Patch]:
        spans = self._widened(patch)
        is_inside = all(
            (new.lo, new.hi) == (old.lo, old.hi) for new, old in zip(spans, self.spans, strict=True)
        )
        if is_inside or self._matters(patch):
            self.spans = spans
            return []
        if self._is_dropped(patch.log_bound):
            return []
        axis = patch.longer_axis
        if not any(patch.surface.integrand.kinks):
            log_bound, axis = patch.log_bound_by_model(self.log_tolerance)
            if self._is_dropped(log_bound):
                return []
        self._count_cut(patch)
        return patch.finer(axis, _cut, self.log_tolerance)

    def _count_cut(self, patch: Patch) -> None:
        """Far out, a smooth integrand needs few cuts. A ridge that narrows for ever would take all work."""
        axis = int(patch.spans[1][0] > patch.spans[0][0])
        self._far_cuts += bool(patch.spans[axis][0] >= _PLATEAU)
        if self._far_cuts > MAX_FAR_CUTS_PER_BIT * ctx.prec:
            cause = f"a double integrand has a ridge too narrow to follow as {_towards(patch, axis)}"
            budget.note_obstacle(cause)
            raise UnprovedError(f"could not prove: {cause}")
