"""Where a product with a single mode is highest, and where it is above a level."""

from math import inf, sqrt

from flint import arb

from symevidence.balls import budget
from symevidence.balls.functions.method import are_real
from symevidence.balls.numbers import Number, around_zero, ball, hull, sign
from symevidence.balls.products.factors import NIL, Declined
from symevidence.balls.products.product import Product, inside, or_none
from symevidence.balls.signs import Stretch

_MOST_STEPS = 60
_NEAR_NATS = 0.01


def _rough_edge(product: Product, origin: float, gap: float, far: float, way: int) -> float:
    """Roughly where the logarithm is `gap` less than at the origin, on the way to `far`."""
    _, slope, curvature, spread = product.guess(origin, origin)
    slope, bend, near = slope * way, max(-curvature, spread / 4), origin
    x = origin + way * (slope + sqrt(slope * slope + 2 * bend * gap)) / bend
    for _ in range(_MOST_STEPS):
        if not (x - near) * way > 0 < (far - x) * way:
            x = inside(*sorted((near, far)))
        rise, slope, curvature, _ = product.guess(x, origin)
        near, far = (x, far) if rise + gap > 0 else (near, x)
        if slope * way < 0:
            step = (rise + gap) / slope
            x -= step / max(1 - curvature * step / (2 * slope), 0.5)  # Halley's step
            if abs(curvature * step) < -0.02 * slope * way and (far - x) * way > 0:
                return x
    raise Declined


def _edge(product: Product, level: arb, origin: float, gap: float, end: Number, way: int, aim: arb) -> Number:
    """The root past the mode, on the way from the origin; or the end, if it is above the level.

    Iteration proposes x. If the slope keeps one sign on a box around x, and Newton's step by every such
    slope stays in the box, then by the mean value theorem those steps hold a root.
    """
    near, far = origin, float(end)
    if abs(far) < inf and not product.root_at(end) and product.point(ball(end)).size > level:
        return end
    # A search for a level comes back with one that is near the last.
    point = product.last_points.get(way)
    if not (point and abs((point.size / level).log()) < _NEAR_NATS and (float(point.x) - near) * way > 0):
        point = product.point(arb(_rough_edge(product, origin, gap, far, way)))
    for _ in range(_MOST_STEPS):
        budget.check(100)
        x, height, slope = product.last_points[way] = point
        excess, place = (height / level).log(), float(x)
        step = excess / slope
        if abs(step) < abs(x) * aim or excess.contains(NIL):
            box = x + around_zero(4 * step)
            least, most, _ = product.bounds(box.lower(), box.upper())
            root = x - excess / (slopes := least.union(most))
            # The general method can tell whether a root is exactly zero.
            if slopes * way < NIL and sign(root) and box.contains(root) and (end - box) * way > NIL:
                return root
            break
        near, far = (place, far) if excess > NIL else (near, place)
        x = (x - excess / (slope - product.guess(place, place)[2] * step.mid() / 2)).mid()
        is_inside = (near - float(x)) * way <= 0 <= (far - float(x)) * way and float(x) != float(end)
        point = product.point(x if is_inside else arb(inside(*sorted((near, far)))))
    raise Declined


def _is_below(product: Product, top: arb, lo: arb, hi: arb, gap: arb) -> bool:
    """Whether the true mode is so near `top` that the gap there stays negative."""
    step = product.width(float(top)) * min(0.5, sqrt(-float(gap)) / 2)
    a, b = (top - step).mid(), (top + step).mid()
    if (lo < a and not product.point(a).slope > 0) or (b < hi and not product.point(b).slope < 0):
        return False
    a, b = a if lo < a else lo, b if b < hi else hi
    return bool(gap + hull(*product.bounds(a, b)[:2]) * (hull(a, b) - top) < 0)


@or_none
def mode(product: Product, lo: Number, hi: Number) -> Number:
    """Where its size is greatest: with no trough, between any point where it rises and one where it falls."""
    product.start_work()
    if not (are_real(lo, hi) and lo < hi and product.sign_between(lo, hi) and product.has_no_trough(lo, hi)):
        raise Declined
    if (top := product.rough_mode(lo, hi)) is lo or top is hi:
        if product.slope_sign(ball(top)) != (1 if top is hi else -1):
            raise Declined
        return top
    x, _, slope = product.point(top)
    curvature, tolerance = arb(product.guess(float(x), float(x))[2]), arb((1, -product.precision))
    for _ in range(_MOST_STEPS + product.precision // 8):
        budget.check(100)
        step = slope / curvature
        if slope.contains(NIL) or abs(step) < abs(x) * tolerance:
            box = x + around_zero(4 * step.abs_upper() + abs(x) * tolerance)
            a, b = box.lower(), box.upper()
            # The general method can tell whether a mode is exactly zero.
            if sign(box) and lo < a < b < hi and product.point(a).slope > NIL > product.point(b).slope:
                return a.union(b)
            break
        last, before, x = x, slope, (x - step).mid()
        if not lo < x < hi:
            break
        slope = product.point(x).slope
        if (secant := (slope - before) / (x - last)).rel_accuracy_bits() > 10:
            curvature = secant.mid()
    raise Declined


@or_none
def peak(product: Product, lo: Number, hi: Number) -> arb:
    """Its greatest size."""
    if (x := mode(product, lo, hi)) is None:
        raise Declined
    bits = product.start_work()
    if (size := product.point(ball(x)).size).rel_accuracy_bits() < bits:
        raise Declined
    return size


@or_none
def level_set(
    product: Product, level: Number, lo: Number, hi: Number, anchor: Number = None
) -> list[Stretch]:
    """The signs of the product's size less the level, which it equals at the anchor."""
    aim, level = arb((1, -product.start_work() - 6)), ball(level)
    if not are_real(lo, hi):
        raise Declined
    product.sign_between(lo, hi)
    if not (level.rad() < level * 2**-10 and product.has_no_trough(lo, hi)):
        raise Declined
    if anchor is None:
        top, height, _ = product.summit(lo, hi)
        gap = (height / level).log()
        if gap < 0 and _is_below(product, top, ball(lo), ball(hi), gap):
            return [Stretch(lo, hi, -1)]
        if not gap > 0:
            raise Declined
        a, b = (_edge(product, level, float(top), float(gap), *side, aim) for side in ((lo, -1), (hi, 1)))
    else:
        anchor = lo if anchor == lo else hi if anchor == hi else anchor
        if not (lo <= anchor <= hi and (way := product.slope_sign(ball(anchor)))):
            raise Declined
        if anchor is (end := hi if way > 0 else lo):
            return [Stretch(lo, hi, -1)]
        a, b = (anchor, _edge(product, level, float(anchor), 0.0, end, way, aim))[::way]
    parts = Stretch(lo, a, -1), Stretch(a, b, 1), Stretch(b, hi, -1)
    return [part for part in parts if part.lo is not part.hi]
