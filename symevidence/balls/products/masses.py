"""The integral of a product: Gauss's rule on panels outwards from a mode, until the slope bounds the rest."""

from itertools import pairwise
from math import asinh, ceil, inf, log, sqrt
from operator import mul

from flint import arb, arb_poly, fmpq

from symevidence.balls.functions.method import are_real
from symevidence.balls.numbers import UNIT, ZERO, Number, around_zero, ball, is_infinite, sign
from symevidence.balls.products.factors import FARTHEST_NODE, NIL, Declined, Ellipse, Factor, RealRoot
from symevidence.balls.products.product import Product, or_none
from symevidence.balls.products.rules import is_gaussian, rule_for
from symevidence.balls.quadrature import rule_size

_MOST_PANELS = 60  # on one side of the mode, at 60 bits
_MOST_TRIES = 60  # for one panel
_SHRINK = 0.62  # of a panel that would need too many nodes
_STRETCH = 1.3  # by which a panel may pass its usual length, to reach the end
_SHORT = 12  # widths, in a range that is marched from its end
_SLIVER = 0.1  # widths
_LEAST_NATS = 8  # for which a panel is planned
_LOST_BITS = 7  # by which a result may fall short of the accuracy asked for

Step = tuple[arb, arb]  # where a panel stops, and the height there unless that is a root


def _log(x: arb) -> float:
    return float(x.mid().log()) if x > NIL else -inf


def _growth(factors: list[Factor], centre: arb, half: arb, minor: arb) -> tuple[arb, arb]:
    """A bound of log |f/f(centre)| in the ellipse with foci at centre +- half; and its rho, as in `Rule`."""
    top = minor * minor
    square = top + half * half
    reach, height, slope, bend = square.sqrt(), NIL, NIL, NIL
    ellipse = Ellipse(centre, reach, top, top / square)
    for factor in factors:
        first, second, third = factor.ceiling(ellipse)
        height, slope, bend = height + first, slope + second, bend + third
    pull, bend = slope.abs_upper(), bend.upper()
    is_rising = bend >= NIL or pull >= -2 * bend * reach
    along = pull * reach + bend * square if is_rising else pull * pull / (-4 * bend)
    return (height + along).upper(), (reach + minor) / half


class _Integration:
    """The integral of a product's size over a range in which it has no zero."""

    def __init__(self, product: Product, bits: int) -> None:
        self.product, self.nats, self.tolerance = product, bits * log(2), arb((1, 3 - bits))
        self.total = self.blur = NIL  # the second is what the radii of the limits add

    def _length(self, x: float, way: int, room: float, fall: float) -> tuple[float, float]:
        """How far from x the logarithm falls this much, or the room if that is near; and the width at x."""
        _, slope, curvature, spread = self.product.guess(x, x)
        slope, bend, width = slope * way, max(-curvature, spread / 4), 1 / (abs(slope) + sqrt(spread))
        root = sqrt(slope * slope + 2 * bend * fall)
        length = (root + slope) / bend if slope > 0 else 2 * fall / (root - slope)
        if length > 2 * room:
            return room, width
        for _ in range(3):
            length = min(length, room / _STRETCH)
            rise, slope, _, _ = self.product.guess(x + way * length, x)
            if slope * way < 0 and not -fall - 2 < rise < -fall:
                step = (rise + fall + 1) / (slope * way)
                length = min(length - step, 3 * length) if rise > -4 * fall else length / 2
            elif rise < -fall:
                break
            else:
                length *= 2
            if length * _STRETCH > room:
                return room, width
        return length, width

    def _panel(self, edge: arb, end: arb, way: int, root: RealRoot | None, known: float, fall: float) -> Step:
        """Add the longest panel that is worth having, over which the logarithm falls by no more than `fall`.

        `known` is roughly the logarithm of the total so far over the height at the edge.
        """
        x, room = float(edge), float((end - edge) * way)
        length, width = self._length(x, way, room, fall)
        for _ in range(_MOST_TRIES):
            half, is_last = length / 2, length == room
            rise, slope, _, spread = self.product.guess(x + way * half, x)
            # The panel's mass is at least about that beside its edge, and that around its middle.
            beside, around = log(min(width, half)), rise - log(abs(slope) + sqrt(spread) + 1 / half)
            nats = self.nats + log(half) + rise - max(known, beside, around)
            planned = max(self.nats + min(log(half) + max(rise, 0) - known, 0), _LEAST_NATS)
            minor = min(sqrt(planned / spread), planned / (abs(slope) + 1e-300), 1e6 * half)
            stop = end if is_last else arb(x + way * length)
            if step := self._add(edge, stop, root if is_last else None, minor, nats, planned):
                return step
            length *= _SHRINK
        raise Declined

    def _add(
        self, edge: arb, stop: arb, root: RealRoot | None, minor: float, nats: float, planned: float
    ) -> Step | None:
        """Add a panel, unless it needs too many nodes. `root` is that at its stop, if there is one.

        The accuracy is `nats` beside the height in the middle, and `planned` beside the greatest height.
        """
        factors, fraction = self.product.factors, ZERO
        if root and not root.is_polynomial:
            whole = RealRoot(root.root, fmpq(int(float(root.power))))
            factors, fraction = [whole if x is root else x for x in factors], root.exponent - whole.exponent
        first, last = edge.mid(), stop if root else stop.mid()
        centre, reach = (first + last) / 2, (first - last) / 2
        middle, half = float(centre), abs(float(reach))
        for factor in factors:
            minor = min(minor, factor.clearance(middle, half, planned))
        gain, most = (2, self.nats + 20) if is_gaussian(fraction) else (1, self.nats / 10 + 44)
        if planned > 0.8 * most * gain * asinh(minor / half):
            return None
        growth, rho = _growth(factors, centre, abs(reach), arb(minor))
        size = ((nats + float(growth) + log(8 / float(rho - 1))) / log(float(rho)) + 2) / gain
        if not size <= most:
            return None
        nodes, weights, degree, norm = rule_for(rule_size(size), fraction)
        ends = [(edge - centre) / reach, NIL if root else (stop - centre) / reach]
        if not (abs(ends[0]) < FARTHEST_NODE and abs(ends[1]) < FARTHEST_NODE):
            raise Declined
        line = arb_poly([centre, reach])
        *heights, in_middle, at_edge, at_stop = self.product.sizes(line, [*nodes, NIL, *ends], planned)
        error = 2 * norm * in_middle * growth.exp() / (rho**degree * (rho - 1))
        self.total += sum(map(mul, weights, heights), around_zero(error)) * abs(reach)
        self.blur += at_edge * edge.rad() + (NIL if root else at_stop * stop.rad())
        return stop, at_stop

    def _add_rest(self, edge: arb, height: arb, end: arb, way: int) -> bool:
        """If it is negligible. It is at most the height at the edge, times the length or over the slope."""
        a, b = (edge, end) if way > 0 else (end, edge)
        least, most, _ = self.product.bounds(a, b)
        fall = -most if way > 0 else least
        if not (fall > 0 or end.is_finite()):
            return False
        if not (fall > 0 or (self.product.slope_sign(edge) == -way and self.product.has_no_trough(a, b))):
            return False
        is_steep = fall > 0 and not (end.is_finite() and fall * (b - a) < 1)
        rest = height / fall if is_steep else height * (b - a)
        if is_negligible := rest < self.total * self.tolerance:
            self.total += rest.upper() * UNIT
        return is_negligible

    def march(self, edge: arb, end: Number, way: int) -> None:
        """Add the integral from the edge to the end, which is to its right if `way` is 1."""
        product, root, end = self.product, self.product.root_at(end), ball(end)
        known, fall = -inf, self.nats
        if root and not root.power > 0:
            raise Declined
        for _ in range(ceil(_MOST_PANELS * max(1, self.nats / 42))):
            edge, height = self._panel(edge, end, way, root, known, fall)
            if edge is end:
                return
            if not (end - edge) * way > 0:
                break
            known = _log(self.total / height)
            fall = min(self.nats, self.nats + log(product.width(float(edge))) - known)
            if fall < 2 and self._add_rest(edge, height, end, way):
                return
            fall = fall + 1 if fall > 0 else self.nats if fall < -4 else 4
        raise Declined


def _between_zeros(product: Product, lo: Number, hi: Number, bits: int) -> arb:
    known, a, b = product.sign_between(lo, hi), float(lo), float(hi)
    work = _Integration(product, bits)
    is_short = b - a < inf and (b - a) * sqrt(product.guess(middle := (a + b) / 2, middle)[3]) < _SHORT
    top = lo if is_short and not product.root_at(lo) else product.rough_mode(lo, hi)  # a cut costs a panel
    for end, way in ((hi, 1), (lo, -1)):
        if top is not end:
            work.march(ball(top), end, way)
    if work.total.rel_accuracy_bits() < min(bits, product.bits) - _LOST_BITS:
        raise Declined
    return (work.total + around_zero(work.blur)) * product.constant * known


def _over(product: Product, lo: Number, hi: Number, bits: int) -> arb:
    roots = (root.root for root in product.roots if type(root) is RealRoot)
    zeros = sorted([x for x in roots if type(x) is fmpq and lo < x < hi])
    return sum([_between_zeros(product, a, b, bits) for a, b in pairwise([lo, *zeros, hi])], NIL)


@or_none
def _from_last(product: Product, lo: Number, hi: Number, bits: int) -> arb | None:
    """The last whole integral, and a sliver beside it. The search for a quantile moves one limit a little."""
    a, b, value = product.last_mass
    if not (a == lo or b == hi) or value.rel_accuracy_bits() < bits - 3:
        return None
    start, stop = (b, hi) if a == lo else (lo, a)
    gap = ball(stop) - ball(start)
    if not (gap.rel_accuracy_bits() > 20 and 0 < abs(float(gap)) < _SLIVER * product.width(float(stop))):
        return None
    sliver = _over(product, start, stop, bits) if gap > NIL else -_over(product, stop, start, bits)
    return value + sliver if 2 * abs(sliver) < abs(value) else None


@or_none
def mass(product: Product, lo: Number, hi: Number) -> arb:
    """The integral from lo to hi."""
    if not (are_real(lo, hi) and lo < hi):
        raise Declined
    bits, gaussian = product.start_work(), product.gaussian
    for end in (lo, hi):
        if is_infinite(end) and not (gaussian and (gaussian.bend < 0 or gaussian.tilt * sign(end) < 0)):
            raise Declined  # no slope bounds a tail that falls as a power
    if (found := _from_last(product, lo, hi, bits)) is None:
        product.last_mass = lo, hi, (found := _over(product, lo, hi, bits))
    return found
