"""The estimates at which a Bayes factor is above a level, when their error is Student's t.

That density is not totally positive: a wild estimate says nothing, so the set may have several parts.

Estimates y and effects t are measured from a centre in the null, and y >= 0, as each side is charted in its
turn. The error's density is a multiple of f(e) = (1 + e^2/a^2)^-k. A hypothesis has the marginal G(y) f(y),
where G is the mean of L = f(y - t)/f(y) over its prior. Far out, G is bounded by the prior's moments and
heights. Elsewhere its values at points settle it, as the curvature of its logarithm has a bound below.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, reduce
from itertools import pairwise

from flint import arb, ctx

from symevidence.balls import budget
from symevidence.balls.curve import GUARD_BITS, End, Range
from symevidence.balls.extrema import Piece, Pieces
from symevidence.balls.numbers import INF, ONE, ZERO, Function, Plain, ball, hull, is_infinite, sign
from symevidence.balls.searches import SEARCH_BITS, measured, refine
from symevidence.balls.signs import Stretch, merged

_NIL = arb(0)
_LONG_STRIDE = 16  # times as far out, where the moments allow it
_MOST_HALVINGS = 40
_BOXES = 8  # on which the curvature of a prior is bounded

Pair = tuple[arb, arb]  # a least and a greatest value; either may be infinite
# G; the prior's terms; for each, the integral of (u + v t + w t^2) times it from a to b; the point masses.
Fields = tuple[Function, Pieces, tuple[Callable[..., Plain], ...], tuple[tuple[Plain, Plain], ...]]


def _product(first: Pair, second: Pair) -> Pair:
    """Balls would lose the sign of a product of wide ranges."""
    corners = [x * y for x in first for y in second]
    return reduce(arb.min, corners), reduce(arb.max, corners)


class _Error:
    """f, with `df` degrees of freedom and the scale `se`."""

    def __init__(self, df: Plain, se: Plain) -> None:
        self.k, self.a = ball(df + 1) / 2, ball(df).sqrt() * se
        self.square = self.a * self.a
        self.total = self.a * arb.pi().sqrt() * (ball(df / 2).lgamma() - self.k.lgamma()).exp()
        self.unit = arb(0.98 * float(self.a / (2 * self.k).sqrt()))  # about the width of its peak

    def __call__(self, e: arb) -> arb:
        return (-self.k * (e * e / self.square).log1p()).exp()

    def fall(self, e: arb) -> arb:
        """-f'/f, which is odd, rises up to e = a, and then falls."""
        return 2 * self.k * e / (self.square + e * e)

    def falls(self, lo: arb, hi: arb) -> Pair:
        """Its range, for 0 <= lo <= hi."""
        return self.fall(lo).min(self.fall(hi)), self.fall(self.a.max(lo).min(hi))

    def bends(self, lo: arb, hi: arb) -> Pair:
        """The range of f''/f, which is 2k w (2k + 1 - (2k + 2) a^2 w) for w = 1/(a^2 + e^2)."""
        k, far, near = self.k, 1 / (self.square + hi * hi), 1 / (self.square + lo * lo)
        least, most = (2 * k + 1 - (2 * k + 2) * self.square * w for w in (near, far))
        return _product((2 * k * far, 2 * k * near), (least, most))

    def most_curvature(self, lo: arb, hi: arb) -> arb:
        """Of log f. It is least at 0, rises through 0 at e = a up to e^2 = 3 a^2, and then falls to 0."""
        e = (self.a * arb(3).sqrt()).max(lo).min(hi)
        size = self.square + e * e
        return 2 * self.k * (e * e - self.square) / (size * size)

    def reach(self, y: arb) -> arb:
        """Effects this near the centre change log f(y - t) by about 1."""
        return ((self.square + y * y) / (2 * self.k * (y + self.unit))).min((y + self.unit) / 2).mid()


@dataclass
class _Moments:
    """Of the prior within `reach` of the centre, and its mass below and above that."""

    reach: arb
    mass: arb
    first: arb
    second: arb
    below: arb
    above: arb


class _Hypothesis:
    def __init__(self, error: _Error, fields: Fields) -> None:
        self.error, (self.ratio, pieces, self.integrals, self.atoms) = error, fields
        self.pieces = [Piece.of(piece) for piece in pieces]
        self.trends = [piece.trend() for piece in self.pieces]
        self.is_centre = not pieces and all(point == 0 for _, point in self.atoms)  # then G is 1
        self.known: list[_Moments] = []

    def log_ratio(self, y: arb) -> arb:
        return ball(self.ratio(y)).log()

    def _integral(self, order: int, lo: Plain, hi: Plain) -> arb:
        weights, total = [ONE if power == order else ZERO for power in range(3)], _NIL
        for piece, integral in zip(self.pieces, self.integrals, strict=True):
            if not (hi <= piece.lo or piece.hi <= lo):
                a, b = lo if piece.lo < lo else piece.lo, hi if hi < piece.hi else piece.hi
                is_ordered = (a is lo or lo <= a) and (b is hi or b <= hi)
                total += ball(integral(*weights, a, b)) if is_ordered else arb.nan()
        for weight, point in self.atoms:
            if not (point < lo or hi < point):
                total += ball(weight * point**order) if lo < point < hi else arb.nan()
        return total

    def _first_moment(self, reach: arb, y: arb) -> arb:
        """It may cancel to zero, and must then be small beside the second over y."""
        with ctx.workprec(budget.spare_bits + SEARCH_BITS + 3 * int(float((1 + y / self.error.unit).log()))):
            return self._integral(1, -reach, reach)

    def moments(self, y: arb, renew: bool = False) -> _Moments:
        """For at most the reach at y. The shortest that leaves out next to nothing serves best."""
        reach, far = self.error.reach(y), (y + self.error.a) * _LONG_STRIDE**2
        fitting = sorted((known for known in self.known if known.reach <= reach), key=lambda one: one.reach)
        for known in fitting:
            if (known.below + known.above) * far * far < known.second:
                if renew and not (sign(known.first) or known.first.rad() * far < known.second):
                    known.first = self._first_moment(known.reach, y)
                return known
        if fitting and not (renew and fitting[-1].reach * 1.9 < reach):
            return fitting[-1]
        reach = reach.min(8 * fitting[-1].reach).mid() if fitting else reach
        with ctx.workprec(budget.spare_bits + SEARCH_BITS):
            mass, second = (self._integral(order, -reach, reach) for order in (0, 2))
            outer = self._integral(0, -INF, -reach), self._integral(0, reach, INF)
        self.known.append(_Moments(reach, mass, self._first_moment(reach, y), second, *outer))
        return self.known[-1]

    def _heights(self, way: int, lo: arb, hi: arb) -> Pair:
        """The range of the prior's density from lo to hi, on the side `way`."""
        lo, hi = (lo.lower(), hi.upper()) if way > 0 else (-hi.upper(), -lo.lower())
        least = most = _NIL
        for piece, trend in zip(self.pieces, self.trends, strict=True):
            heights = []
            for start, stop, known in trend:
                if not (hi < start or stop < lo):
                    a, b = lo if start < lo else start, hi if hi < stop else stop
                    heights += [piece.over(a, a), piece.over(b, b)] if known else [piece.over(a, b)]
            if not all(height.is_finite() for height in heights):
                most = INF
            elif heights:
                most += max(height.upper() for height in heights)
                least += min(height.lower() for height in heights) if piece.lo < lo < hi < piece.hi else 0
        return least, most

    def _most_within(self, way: int, lo: arb, hi: arb) -> arb:
        """A bound of the integral of f(y - t) against the prior from lo to hi, at any y."""
        atoms = (ball(weight) for weight, point in self.atoms if not (way * point < lo or hi < way * point))
        return sum(atoms, self.error.total * self._heights(way, lo, hi)[1])

    def _decays(self, way: int, start: arb) -> Iterator[Pair]:
        """For each term that passes `start`, the range from there on of -t times its logarithm's slope."""
        x = way * start
        for piece in self.pieces:
            near, far = (piece.lo, piece.hi)[::way]
            if not way * far < start:
                if is_infinite(far) and way * near < start:
                    *_, rate = End(far, -way, x / 1000).rates(piece.slope, x)
                    yield rate.bounds()
                else:
                    yield -INF, INF

    def least_by_height(self, way: int, p: arb, q: arb) -> arb:
        """A bound below G from p to q: the effects from y to y + d alone give d f(d)/f(y) times the density.

        With no end q: if the density falls no faster than t^-r, and -y f'/f >= r, their share rises with y.
        """
        error, d = self.error, self.error.unit
        if is_infinite(q):
            if not all(most < p * error.fall(p) for _, most in self._decays(way, p)):
                return _NIL
            q = p
        return d * error(d) * self._heights(way, p, q + d)[0] / error(p)

    def _swing(self, p: arb, q: arb, cut: arb) -> arb:
        """A bound of L and 1/L for effects within the cut. With no end q, the cut grows in step with y."""
        error, near = self.error, (p - cut).max(_NIL)
        return (cut * (2 * error.k / near if is_infinite(q) else error.falls(near, q + cut)[1])).exp()

    def _past_cut(self, way: int, p: arb, q: arb, cut: arb) -> arb:
        """A bound of the part of G from the effects between the cut and 2y, by the prior's greatest height.

        With no end q: if the density falls at least as t^-2k, the bound at each y and its cut falls with y.
        """
        error = self.error
        if not is_infinite(q):
            return self._most_within(way, cut, (2 * q).max(cut)) / error(q)
        is_light = all(least > 2 * error.k for least, _ in self._decays(way, cut))
        if not (is_light and all(way * point < cut for _, point in self.atoms)):
            return INF
        return self._most_within(way, cut, cut) / error(p)

    def excess(self, way: int, p: arb, q: arb, renew: bool) -> Pair:
        """The range of G - 1 from p to q.

        Within the moments' reach, Taylor's theorem gives L - 1 = t (-f'/f)(y) + t^2 L(s) (f''/f)(y - s)/2 for
        some s there. Beyond it L > 0. Also L <= 1 for t < 0 and for t > 2y, which leaves the effects up to a
        cut and those past it.
        """
        if self.is_centre:
            return _NIL, _NIL
        error, reach, known = self.error, self.error.reach(p), self.moments(p, renew)
        near, swing = (p - known.reach).max(_NIL), self._swing(p, q, known.reach)
        if not is_infinite(q):
            falls, bends = error.falls(p, q), error.bends(near, q + known.reach)
        elif near > error.a:
            falls, bends = (_NIL, error.fall(p)), (_NIL, 2 * error.k * (2 * error.k + 1) / (near * near))
        else:
            return -INF, INF
        behind, ahead = (known.below, known.above)[::way]
        first = _product((way * known.first,) * 2, falls)
        second = _product((known.second / (2 * swing), known.second * swing / 2), bends)
        cuts = [reach, p / 2][: 1 + (reach < p / 4)]
        outer = min(
            (ahead * (self._swing(p, q, cut) - 1) + self._past_cut(way, p, q, cut)).upper() for cut in cuts
        )
        return first[0] + second[0] - behind - ahead, first[1] + second[1] + outer

    def _most_bend(self, way: int, lo: arb, hi: arb) -> arb:
        """A bound above minus the curvature of each term's logarithm, if none has an end or a mass here."""
        cuts = [way * (lo + (hi - lo) * step / _BOXES) for step in range(_BOXES + 1)]
        whole, most = hull(cuts[0], cuts[-1]), _NIL
        if any(whole.overlaps(ball(point)) for _, point in self.atoms):
            return INF
        for piece in (piece for piece in self.pieces if not (whole < piece.lo or piece.hi < whole)):
            if not piece.lo < whole < piece.hi:
                return INF
            most = reduce(arb.max, (-ball(piece.curvature(hull(*ends))) for ends in pairwise(cuts)), most)
        return most.upper()

    def concavity(self, way: int, lo: arb, hi: arb) -> arb:
        """K >= 0, such that (log G)'' >= -K from lo to hi, where lo >= -hi.

        The curvature of an integral's logarithm is at least the mean of that of its integrand's. For
        log f(y - t) that is at least -2k/a^2, and is positive unless t is within a of y. The posterior's
        share there is bounded through the marginal, which is at least the prior's mass near the centre times
        the least f.

        Or let the effects within a of y move with y, and those up to w further at a rate that falls linearly
        to 0. Then f adds nothing negative, the prior its own curvature at most, and the Jacobian -1/w^2.
        """
        if self.is_centre:
            return _NIL
        error = self.error
        bounds = [2 * error.k / error.square]
        if lo > error.a:
            known, start, stop, w = self.moments(lo), lo - error.a, hi + error.a, (lo - error.a) / 2
            share = self._most_within(way, start, stop) / (known.mass * error(hi + known.reach))
            bounds += bounds[0] * share, self._most_bend(way, start - w, stop + w) + 1 / (w * w)
        least = min(bound.upper() for bound in bounds if bound.is_finite())
        return (least + error.most_curvature(lo.max(_NIL), hi)).max(_NIL).upper()


class _Side:
    """The signs of G0 - level G1 on one side of the centre, from there to `edge`."""

    def __init__(self, hypotheses: list[_Hypothesis], level: Plain, way: int) -> None:
        self.hypotheses, self.level, self.way = hypotheses, level, way
        self.stretches: list[Stretch] = []
        self.edge = _NIL
        self._logs = cache(self._logs_at)

    def _logs_at(self, y: Plain) -> list[arb]:
        return [measured(one.log_ratio, self.way * arb(y)) for one in self.hypotheses]

    def _gap(self, y: arb) -> arb:
        null, other = (one.log_ratio(self.way * y) for one in self.hypotheses)
        return null - other - ball(self.level).log()

    def _by_bounds(self, p: arb, q: arb, may_renew: bool = True) -> int:
        floors = [one.least_by_height(self.way, p, q) - 1 for one in self.hypotheses]
        for renew in (False, True)[: 1 + may_renew]:
            null, other = (one.excess(self.way, p, q, renew) for one in self.hypotheses)
            if any(low - self.level * other[1] > self.level - 1 for low in (null[0], floors[0])):
                return 1
            if any(null[1] - self.level * low < self.level - 1 for low in (other[0], floors[1])):
                return -1
        return 0

    def _by_values(self, p: arb, q: arb) -> list[Stretch] | None:
        """Where v'' >= -K, v' from p to q = p + h is at least v's mean slope over the step before, less
        3Kh/2, and at most that over the step after, plus 3Kh/2.
        """
        h = q - p
        logs = zip(*(self._logs(y.fmpq()) for y in (p - h, p, q, q + h)), strict=True)
        changes, ends = [], []
        for one, (before, first, last, after) in zip(self.hypotheses, logs, strict=True):
            slack = 1.5 * one.concavity(self.way, p - h, q + h) * h * h
            changes.append((first - before - slack, after - last + slack))
            ends.append((first, last))
        least, most = changes[0][0] - changes[1][1], changes[0][1] - changes[1][0]
        at_p, at_q = (null - other - ball(self.level).log() for null, other in zip(*ends, strict=True))
        is_monotone, known = least > 0 or most < 0, sign(at_p)
        if known * sign(at_q) < 0 and is_monotone:
            root = refine(self._gap, Range(ZERO, INF), *[(p, at_p), (q, at_q)][::-known])
            return [Stretch(p, root, known), Stretch(root, q, -known)]
        if known * sign(at_q) <= 0:
            return None
        # To reach zero it needs some share of the step from each end.
        leaving, arriving = (least.abs_upper(), most.abs_upper())[::known]
        return (
            [Stretch(p, q, known)] if is_monotone or abs(at_p) / leaving + abs(at_q) / arriving > 1 else None
        )

    def _chart(self, p: arb, q: arb, halvings: int = 0) -> list[Stretch]:
        budget.check(1500)
        if known := self._by_bounds(p, q):
            return [Stretch(p, q, known)]
        if found := self._by_values(p, q):
            return found
        if halvings == _MOST_HALVINGS:
            return [Stretch(p, q, 0)]
        middle = ((p + q) / 2).mid()
        return self._chart(p, middle, halvings + 1) + self._chart(middle, q, halvings + 1)

    def extend(self) -> None:
        p, error = self.edge, self.hypotheses[0].error
        for q in (INF, p * _LONG_STRIDE) if p > error.a else ():
            budget.check(3000)
            if known := self._by_bounds(p, q, may_renew=False):
                self.stretches, self.edge = merged([*self.stretches, Stretch(p, q, known)]), q
                return
        self.edge = (2 * p).max(error.unit).mid()
        self.stretches = merged(self.stretches + self._chart(p, self.edge))

    def placed(self, centre: Plain) -> list[Stretch]:
        """The stretches as estimates, from the centre outwards, with the rest of the side as unknown."""
        rest = [] if is_infinite(self.edge) else [Stretch(self.edge, INF, 0)]
        moved = (
            (centre + self.way * a, centre + self.way * b, known) for a, b, known in self.stretches + rest
        )
        return [Stretch(a, b, known) if self.way > 0 else Stretch(b, a, known) for a, b, known in moved]


def student_set(
    df: Plain,
    se: Plain,
    centre: Plain,
    level: Plain,
    hypotheses: tuple[Fields, Fields],
    mass: Callable[[Plain, Plain], Plain],
) -> list[Stretch]:
    """Where the first hypothesis has more than `level` times the marginal of the second.

    A tail is left unknown once its `mass` is negligible beside that of each sign.
    """
    negligible = arb((1, budget.spare_bits - ctx.prec - 8))

    def weight(stretch: Stretch) -> arb:
        return measured(lambda _: mass(stretch.lo, stretch.hi), _NIL)

    with ctx.workprec(ctx.prec + GUARD_BITS):
        error = _Error(df, se)
        both = [_Hypothesis(error, fields) for fields in hypotheses]
        sides = [_Side(both, level, way) for way in (-1, 1)]
        unfinished, lighter = sides, arb(1)
        for _ in range(4 * ctx.prec):
            for side in unfinished:
                side.extend()
            left, right = (side.placed(centre) for side in sides)
            stretches = merged([*left[::-1], *right])
            tails = {side: weight(side.placed(centre)[-1]) for side in unfinished if side.edge < INF}
            if any(tail < negligible for tail in tails.values()):
                totals = (sum((weight(s) for s in stretches if s.sign == known), _NIL) for known in (-1, 1))
                lighter = reduce(arb.min, totals)
            if not (unfinished := [side for side, tail in tails.items() if not tail < negligible * lighter]):
                break
        return stretches
