"""Where a product with a single mode is above a level."""

from math import inf, sqrt

from flint import arb

from symevidence.balls.functions.method import are_real
from symevidence.balls.numbers import Number, around_zero, ball, hull, sign
from symevidence.balls.products.factors import Declined
from symevidence.balls.products.product import Product, inside, or_none
from symevidence.balls.signs import Stretch

_MOST_STEPS = 30


def _edge(
    product: Product, log_level: arb, mode: float, guess: float, end: Number, way: int, aim: arb
) -> Number:
    """The root on the side of the mode that `way` points to; or the end, if it is above the level.

    Steps in floats and then in balls propose x. If the slope keeps one sign on a box around x, and Newton's
    step by every such slope stays in the box, then by the mean value theorem those steps hold a root.
    """
    near, far = mode, float(end)
    if abs(far) < inf and not product.root_at(end) and product.at(ball(end))[0] > log_level:
        return end
    x = arb(guess if (guess - near) * way > 0 and (far - guess) * way > 0 else inside(*sorted((near, far))))
    previous = None
    for _ in range(_MOST_STEPS):
        height, slope = product.at(x)
        gap, place = height - log_level, float(x)
        step = gap / slope
        if abs(step) < abs(x) * aim or gap.contains(0):
            box = x + around_zero(4 * step)
            slopes = hull(*product.bounds(box.lower(), box.upper())[:2])
            root = x - gap / slopes
            if slopes * way < 0 and root.is_finite() and box.contains(root) and (end - box) * way > 0:
                return root
            break
        near, far = (place, far) if gap > 0 else (near, place)
        curvature = arb(product.guess(place)[1])
        if previous and abs(x - previous[0]) * abs(slope) < 0.01 and slope.rel_accuracy_bits() < product.bits:
            slope = (gap - previous[1]) / (x - previous[0]) + curvature * (x - previous[0]) / 2
        previous, slope = (x, gap), slope.mid()
        x = (x - gap / (slope - (curvature * gap / slope / 2).mid())).mid()
        if not (near - float(x)) * way <= 0 <= (far - float(x)) * way or float(x) == float(end):
            x = arb(inside(*sorted((near, far))))
    raise Declined


def _is_below(product: Product, top: arb, lo: arb, hi: arb, gap: arb) -> bool:
    """Whether the true mode is so near `top` that the gap there stays negative."""
    step = product.width(float(top)) * min(0.5, sqrt(-float(gap)) / 2)
    a, b = (top - step).mid(), (top + step).mid()
    if (lo < a and not product.at(a)[1] > 0) or (b < hi and not product.at(b)[1] < 0):
        return False
    a, b = a if lo < a else lo, b if b < hi else hi
    return bool(gap + hull(*product.bounds(a, b)[:2]) * (hull(a, b) - top) < 0)


@or_none
def level_set(
    product: Product, level: Number, lo: Number, hi: Number, anchor: Number = None
) -> list[Stretch]:
    """The signs of the product's size less the level, which it equals at the anchor."""
    aim = arb((1, -product.start_work() - 6))
    log_level = ball(level).log()
    if not are_real(lo, hi):
        raise Declined
    product.sign_between(lo, hi)
    if not (log_level.rad() < 2**-30 and product.has_no_trough(ball(lo), ball(hi))):
        raise Declined
    mode = float(top := product.rough_mode(lo, hi))
    if anchor is None:
        gap = product.at(ball(top))[0] - log_level
        if gap < 0 and _is_below(product, ball(top), ball(lo), ball(hi), gap):
            return [Stretch(lo, hi, -1)]
        if not gap > 0:
            raise Declined
        reach = product.width(mode) * sqrt(2 * float(gap))
        a = _edge(product, log_level, mode, mode - reach, lo, -1, aim)
        b = _edge(product, log_level, mode, mode + reach, hi, 1, aim)
    else:
        anchor = lo if anchor == lo else hi if anchor == hi else anchor
        way = sign(product.at(ball(anchor))[1]) if lo <= anchor <= hi else 0
        if not way:
            raise Declined
        end, place = hi if way > 0 else lo, float(anchor)
        if anchor is end:
            return [Stretch(lo, hi, -1)]
        a, b = (anchor, _edge(product, log_level, mode, 2 * mode - place, end, way, aim))[::way]
    if any(
        type(x) is arb and x.contains(0) and x is not anchor and x is not lo and x is not hi for x in (a, b)
    ):
        raise Declined  # the general method can tell whether it is exactly zero
    return [
        part for part in (Stretch(lo, a, -1), Stretch(a, b, 1), Stretch(b, hi, -1)) if part.lo is not part.hi
    ]
