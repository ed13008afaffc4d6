"""Where a product with a single mode is above a level."""

from math import inf, sqrt

from flint import arb

from symevidence.balls import budget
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

    Iteration proposes x. If the slope keeps one sign on a box around x, and Newton's step by every such
    slope stays in the box, then by the mean value theorem those steps hold a root.
    """
    near, far = mode, float(end)
    if abs(far) < inf and not product.root_at(end) and product.at(ball(end))[0] > log_level:
        return end
    x = arb(guess if (guess - near) * way > 0 and (far - guess) * way > 0 else inside(*sorted((near, far))))
    for _ in range(_MOST_STEPS):
        budget.check(100)
        height, slope = product.at(x)
        gap, place = height - log_level, float(x)
        step = gap / slope
        if abs(step) < abs(x) * aim or gap.contains(0):
            box = x + around_zero(4 * step)
            slopes = hull(*product.bounds(box.lower(), box.upper())[:2])
            root = x - gap / slopes
            # The general method can tell whether a root is exactly zero.
            if slopes * way < 0 and sign(root) and box.contains(root) and (end - box) * way > 0:
                return root
            break
        near, far = (place, far) if gap > 0 else (near, place)
        x = (x - gap / (slope - product.guess(place)[1] * step.mid() / 2)).mid()  # Halley's step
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
    if not (log_level.rad() < 2**-10 and product.has_no_trough(ball(lo), ball(hi))):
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
        if not lo <= anchor <= hi:
            raise Declined
        x = ball(anchor)
        if not (way := sign(hull(*product.bounds(x, x)[:2])) or sign(product.at(x)[1])):
            raise Declined
        end, place = hi if way > 0 else lo, float(anchor)
        if anchor is end:
            return [Stretch(lo, hi, -1)]
        a, b = (anchor, _edge(product, log_level, mode, 2 * mode - place, end, way, aim))[::way]
    parts = Stretch(lo, a, -1), Stretch(a, b, 1), Stretch(b, hi, -1)
    return [part for part in parts if part.lo is not part.hi]
