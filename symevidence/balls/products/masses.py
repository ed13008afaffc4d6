"""The integral of a product: Taylor panels outwards from a mode, until the slope bounds what is left."""

from itertools import pairwise
from math import ceil, exp, inf, log, sqrt
from typing import NamedTuple

from flint import arb, arb_poly, arb_series, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.functions.method import are_real
from symevidence.balls.numbers import NAN, UNIT, Number, around_zero, ball, is_infinite, sign
from symevidence.balls.products.factors import HEAD, Declined, Germ, RealRoot
from symevidence.balls.products.product import Product, or_none

_WIDEST = 0.7  # the greatest ratio of a panel's reach to the radius of its disc
_MOST_PANELS = 60  # on one side of the mode, at 60 bits
_SHORT = 7  # widths, in a range that is marched from its end
_STRETCH = 1.25  # by which a panel may pass its usual reach
_LEAST_SPARE_NATS = 8
_LOST_BITS = 7  # by which a result may fall short of the accuracy asked for
_MARGIN = 1 + 2**-10  # on the reach of a panel, for the rounding of floats


class Panel(NamedTuple):
    """Within `reach` of the centre, at w from it, an antiderivative is |w|^power polynomial(w) + error."""

    centre: arb
    reach: arb
    power: arb | None
    polynomial: arb_poly
    length: int  # of the series whose integral that is
    error: arb
    log_heights: tuple[float, float]  # roughly, at its two ends

    def _antiderivative(self, x: arb) -> arb:
        w = x - self.centre
        if not abs(w) < self.reach:
            raise Declined
        if self.power is None:
            return self.polynomial(w)
        if w.contains(0):
            return around_zero(self.polynomial(w) * self.reach**self.power)
        return self.polynomial(w) * abs(w) ** self.power

    def height(self, x: arb) -> arb:
        """The integrand within reach, if there is no power. Integration scaled its error by reach/length."""
        return self.polynomial.derivative()(x - self.centre) + self.error * self.length / self.reach

    def between(self, a: arb, b: arb) -> arb:
        return self._antiderivative(b) - self._antiderivative(a) + 2 * self.error


Step = tuple[Panel, arb, arb]  # where it stops, and its part of the integral


def _usual_terms(bits: int) -> float:
    """The length that a panel's series is made to need. Balls widen along a long one, so it grows slowly."""
    return min(0.95 * bits, 40 + 0.3 * bits)


def _log(x: arb) -> float:
    return float(x.mid().log()) if x > 0 else -inf


def _growth(product: Product, centre: arb, disc: arb, head: arb_series, germs: list[Germ]) -> tuple[arb, arb]:
    """The slope at the centre, and a bound of log |f(centre + w)/f(centre)| for |w| <= disc.

    `head` is the start of the series of the elementary slope. On the circle, where w = u + iv, the terms up
    to second order make a parabola in u, as v^2 = disc^2 - u^2. Later terms are bounded by their sizes.
    """
    slope, curvature, across, rest, square = head[0], head[1], arb(0), arb(0), disc * disc
    for k in range(HEAD, 2, -1):
        rest = (rest + abs(head[k - 1]) / k) * disc
    rest *= square
    for root in product.roots:
        rest += root.past_head(centre, disc)
    for germ in germs:
        tilt, lift, constant = germ.growth(disc)
        slope, across, rest = slope + tilt, across + lift, rest + constant
    pull, bend = slope.abs_upper(), (across / 2 - curvature).lower()
    is_rising = bend <= 0 or pull >= 2 * bend * disc
    along = pull * disc - bend * square if is_rising else pull * pull / (4 * bend)
    return slope, (rest + along + (across - curvature) * square / 2).upper()


class _Integration:
    """The integral of a product's size over a range in which it has no zero."""

    def __init__(self, product: Product, bits: int) -> None:
        self.product, self.total, self.log_total = product, arb(0), -inf
        self.nats, self.terms = bits * log(2), _usual_terms(bits)
        self.tolerance = arb((1, 2 - bits))
        self.made: list[Panel] = []
        self.reach = 0.0  # of the last panel made on this march

    def _sizes(self, product: Product, x: float, nats: float) -> tuple[float, float]:
        """How far from x a series of the usual length has this accuracy, and the disc that shows it."""
        slope, curvature, radius = product.guess(x)
        slope, curvature, terms = abs(slope), abs(curvature), self.terms
        if size := slope + sqrt(slope * slope + 4 * curvature * terms):
            radius = min(radius, 2 * terms / size)
        reach = radius * min(exp(-(nats + radius * (slope + curvature * radius / 2)) / terms), _WIDEST)
        spare = max(product.precision * log(2) - nats, _LEAST_SPARE_NATS)  # that may cancel in a series
        if curvature * reach * reach > spare / 2:
            reach = sqrt(spare / 2 / curvature)
        for special in product.specials:
            reach = min(reach, special.most_reach(x, spare))
        return reach, radius

    def _panel(self, product: Product, centre: arb, reach: float, radius: float, power: arb | None) -> Panel:
        """Of the product g, times |w|^power.

        If |g| <= M in the disc, and q is |w| over its radius, then by Cauchy's estimate the terms of g from
        the N-th on add up to at most M q^N/(1 - q). That is integrated from the centre.
        """
        radius = min(radius, 1e6 * reach)
        ratio = reach * _MARGIN / radius
        if not ratio < 0.9:
            raise Declined
        near, disc, line = arb(reach * _MARGIN), arb(radius), arb_poly([centre, 1])
        top, bottom = product.elementary_slope
        top, bottom, value = top(line), bottom(line), product.log_elementary(centre).exp()
        germs = [special.near(centre, near) for special in product.specials]
        for germ in germs:
            value *= germ.value
        ctx.cap = HEAD
        slope, growth = _growth(product, centre, disc, head := arb_series(top) / arb_series(bottom), germs)

        order, log_value = 1.0 if power is None else float(power) + 1, _log(value)
        rise, drop = float(slope) * reach, float(head[1]) * reach * reach / 2
        log_share = (max(0, abs(rise) + drop) if power is None else 0) - log(order + abs(rise))
        nats = self.nats + 1 - max(log_share, self.log_total - log_value - order * log(reach))
        length = max(2, ceil((nats + float(growth) - log((1 - ratio) * self.terms)) / -log(ratio)))
        if length > 4 * self.terms:
            raise Declined
        budget.check(400 + 2 * length**1.5)

        ctx.cap = length
        series = (arb_series(top, prec=length - 1) / arb_series(bottom, prec=length - 1)).integral().exp()
        for germ in germs:
            series *= germ.series(length)
            value *= germ.blur
        share = near / disc
        error = value * growth.exp() * share**length / (1 - share) * near / length
        if power is None:
            polynomial = arb_poly(series.coeffs()).integral()
        else:
            polynomial = arb_poly([0, *(term / (power + k) for k, term in enumerate(series.coeffs(), 1))])
            error *= near**power
        heights = log_value + drop - rise, log_value + drop + rise
        self.made.append(Panel(centre, near, power, polynomial * value, length, around_zero(error), heights))
        return self.made[-1]

    def _add_rest(self, panel: Panel, edge: arb, end: arb, way: int) -> bool:
        """If it is negligible. It is at most the height at the edge, times the length or over the slope."""
        a, b = (edge, end) if way > 0 else (end, edge)
        least, most, _ = self.product.bounds(a, b)
        fall = -most if way > 0 else least
        if not (fall > 0 or end.is_finite()):
            return False
        if not (fall > 0 or (self.product.at(edge)[1] * way < 0 and self.product.has_no_trough(a, b))):
            return False
        is_steep = fall > 0 and not (end.is_finite() and fall * (b - a) < 1)
        length, allowed = 1 / fall if is_steep else b - a, 2 * self.total * self.tolerance
        rest = panel.height(edge) * length if panel.power is None else NAN
        if not (rest < allowed or (rest := self.product.at(edge)[0].exp() * length) < allowed):
            return False
        self.total += rest.upper() * UNIT
        return True

    def _by_known_panel(self, edge: arb, end: arb, way: int) -> Step | None:
        """One that was made for another integral, if it serves here."""
        for panel in reversed(self.product.panels):
            if abs(edge - panel.centre) < panel.reach:
                stop = (panel.centre + way * panel.reach / _MARGIN).mid()
                if abs(end - panel.centre) < panel.reach:
                    stop = end
                elif not (stop - edge) * way > panel.reach / 64:
                    continue
                part = panel.between(edge, stop) * way
                if panel.error.rad() < part.max(self.total) * self.tolerance:
                    return panel, stop, part
        return None

    def _by_new_panel(self, edge: arb, end: arb, way: int, root: RealRoot | None, nats: float) -> Step:
        """One that is made for this accuracy. `root` is that at the end, if there is one."""
        product, x, reach = self.product, float(edge), self.reach
        room = abs(float(end) - x)
        if root and room < 4 * _STRETCH * (reach or inf):
            most, radius = self._sizes(rest := product.without(root), float(end), nats)
            if room < most:
                panel = self._panel(rest, end, room, radius, root.power)
                return panel, end, panel.between(edge, end) * way
        reach = self._sizes(product, x + way * min(reach, room / 2), nats)[0]
        reach = room / 2 if 2 * _STRETCH * reach > room else reach
        while reach > _STRETCH * (sizes := self._sizes(product, x + way * reach, nats))[0]:
            reach = max(sizes[0], reach / _STRETCH**2)
        self.reach, panel = reach, self._panel(product, arb(x + way * reach), reach, sizes[1], None)
        stop = end if 2 * reach == room else arb(x + 2 * way * reach)
        return panel, stop, panel.between(edge, stop) * way

    def march(self, edge: arb, end: Number, way: int) -> None:
        """Add the integral from the edge to the end, which is to its right if `way` is 1."""
        product, root, end = self.product, self.product.root_at(end), ball(end)
        nats, self.reach = self.nats, 0.0
        if root and not root.power > 0:
            raise Declined
        for _ in range(ceil(_MOST_PANELS * max(1, self.nats / 42))):
            known = self._by_known_panel(edge, end, way)
            panel, stop, part = known or self._by_new_panel(edge, end, way, root, nats)
            self.total += part
            if stop is end:
                return
            edge, self.log_total, width = stop, _log(self.total), product.width(float(stop))
            if not (end - edge) * way > 0 or (not known and self.reach * _MOST_PANELS < 4 * width):
                break
            height = panel.log_heights[way > 0] + log(width)
            nats = self.nats + min(0, height - self.log_total)
            if nats < 2 and self._add_rest(panel, edge, end, way):
                return
            nats = max(nats, 2)
        raise Declined


def _between_zeros(product: Product, lo: Number, hi: Number, bits: int) -> arb:
    known, top = product.sign_between(lo, hi), product.rough_mode(lo, hi)
    work = _Integration(product, max(bits, product.bits))
    if float(hi) - float(lo) < _SHORT * product.width(float(top)) and not product.root_at(lo):
        top = lo  # a cut at the top would cost a panel
    for end, way in ((hi, 1), (lo, -1)):
        if top is not end:
            work.march(ball(top), end, way)
    product.panels += work.made
    if (accuracy := work.total.rel_accuracy_bits()) < min(bits, product.bits) - _LOST_BITS:
        blurs = (x.rad() / product.width(float(x)) for x in (lo, hi) if type(x) is arb and x.is_finite())
        if not any(blur > arb((1, -accuracy - _LOST_BITS)) for blur in blurs):  # unless a limit explains it
            raise Declined
    return work.total * known


@or_none
def mass(product: Product, lo: Number, hi: Number) -> arb:
    """The integral from lo to hi."""
    if not (are_real(lo, hi) and lo < hi):
        raise Declined
    bits, gaussian = product.start_work(), product.gaussian
    if not gaussian.bend < 0 and any(is_infinite(x) and not gaussian.tilt * sign(x) < 0 for x in (lo, hi)):
        raise Declined  # no slope bounds a tail that falls as a power
    roots = (root.root for root in product.roots if type(root) is RealRoot)
    zeros = sorted(x for x in roots if type(x) is fmpq and lo < x < hi)
    return sum((_between_zeros(product, a, b, bits) for a, b in pairwise([lo, *zeros, hi])), arb(0))
