"""A product as a whole: its values, its slope, and whether it has a single mode."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property, wraps
from math import inf, sqrt
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from flint import arb, arb_poly, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.numbers import Number, ball, is_zero, sign
from symevidence.balls.products.factors import (
    Bounds,
    ComplexRoots,
    Declined,
    Factor,
    Gaussian,
    RealRoot,
    SpecialFactor,
)

if TYPE_CHECKING:
    from symevidence.balls.products.masses import Panel

_GUARD_BITS, _LEAST_BITS = 24, 10
_MOST_BOXES = 400
_MOST_STEPS = 80

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Numbers = tuple[Number, ...]


def or_none(function: Callable[Arguments, Result]) -> Callable[Arguments, Result | None]:
    """None if it declines, or if the floats that guide it leave their range."""

    @wraps(function)
    def call(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result | None:
        precision, cap = ctx.prec, ctx.cap
        try:
            return function(*arguments, **named)
        except (Declined, ArithmeticError, ValueError):
            return None
        finally:
            ctx.prec, ctx.cap = precision, cap

    return call


def _bits_wanted() -> int:
    return max(ctx.prec - budget.spare_bits, _LEAST_BITS)


class Product:
    """exp(a quadratic), times powers of polynomials, times special factors. Its methods are for its size.

    Polynomials are given by their three coefficients, lowest first; a power follows those of its base.
    """

    def __init__(self, exponent: Numbers, powers: Sequence[Numbers], specials: list[SpecialFactor]) -> None:
        self.precision = ctx.prec  # that of its numbers
        self.bits = self.start_work()
        self.gaussian, self.specials = Gaussian(exponent[1], 2 * exponent[2]), specials
        self.log_constant = ball(exponent[0])
        self.bases = [(arb_poly(base), power) for *base, power in powers if not is_zero(power)]
        self.roots: list[RealRoot | ComplexRoots] = []
        self.panels: list[Panel] = []
        self._last_range: tuple[tuple[arb, ...], bool] = (), False
        self._without: dict[RealRoot, Product] = {}
        for low, middle, high, power in powers:
            if not is_zero(power):
                self._add_roots(low, middle, high, power)
        self.factors: list[Factor] = [self.gaussian, *self.roots, *specials]

    def _add_roots(self, low: Number, middle: Number, high: Number, power: Number) -> None:
        leading = low if is_zero(middle) and is_zero(high) else middle if is_zero(high) else high
        if not (sign(leading) and sign(power)):
            raise Declined
        self.log_constant += abs(ball(leading)).log() * power
        if not is_zero(high):
            place = middle / (-2 * high)
            square = low / high - place * place
            if square > 0:
                self.roots.append(ComplexRoots(place, square, power))
                return
            if not square <= 0:
                raise Declined
            is_square = type(square) is fmpq and (-square.p * square.q).is_square()
            half = (-square if is_square else ball(-square)).sqrt()
            self._add_root(place - half, power)
            self._add_root(place + half, power)
        elif not is_zero(middle):
            self._add_root(-low / middle, power)

    def _add_root(self, root: Number, power: Number) -> None:
        if same := self.root_at(root):
            self.roots.remove(same)
            power += same.exponent
        if not sign(power):  # the product may still change its sign there
            raise Declined
        self.roots.append(RealRoot(root, power))

    def root_at(self, x: Number) -> RealRoot | None:
        return next((root for root in self.roots if type(root) is RealRoot and root.root == x), None)

    def without(self, root: RealRoot) -> "Product":
        if root not in self._without:
            rest = self._without[root] = copy(self)
            rest.roots = [other for other in self.roots if other is not root]
            rest.factors = [self.gaussian, *rest.roots, *self.specials]
            rest._last_range = (), False
            vars(rest).pop("elementary_slope", None)
        return self._without[root]

    def start_work(self) -> int:
        """Set its own precision, and return the bits that the caller wants right."""
        bits, precision = _bits_wanted(), self.precision + _GUARD_BITS
        ctx.prec = (
            precision - precision % 64 if precision % 64 <= 8 else precision
        )  # a word more costs a third
        return bits

    def sign_between(self, lo: Number, hi: Number) -> int:
        """Its sign. It declines unless it is real, analytic and nowhere zero there."""
        for factor in self.factors:
            factor.check(lo, hi)
        x, result = arb(inside(float(lo), float(hi))), 1
        if not lo < x < hi:
            raise Declined
        for base, power in self.bases:
            if not (value := base(x)) > 0:
                if not (value < 0 and type(power) is fmpq and power.q == 1):
                    raise Declined
                result *= -1 if power.p % 2 else 1
        return result

    @cached_property
    def elementary_slope(self) -> tuple[arb_poly, arb_poly]:
        """The slope without that of the special factors, as a ratio of polynomials."""
        top, bottom = arb_poly([self.gaussian.tilt, self.gaussian.bend]), arb_poly([1])
        for root in self.roots:
            top, bottom = top * root.polynomial + root.top * bottom, bottom * root.polynomial
        return top, bottom

    def log_elementary(self, x: arb) -> arb:
        total = self.log_constant + (self.gaussian.tilt + self.gaussian.bend * x / 2) * x
        for root in self.roots:
            total += abs(root.polynomial(x)).log() * root.power
        return total

    def at(self, x: arb) -> tuple[arb, arb]:
        """The logarithm, and its slope."""
        top, bottom = self.elementary_slope
        height, slope = self.log_elementary(x), top(x) / bottom(x)
        for special in self.specials:
            value, change = special.at(x)
            height, slope = height + value.log(), slope + change
        return height, slope

    def bounds(self, a: arb, b: arb) -> Bounds:
        least, most, curvature = self.gaussian.bounds(a, b)
        for factor in self.factors[1:]:
            low, high, bend = factor.bounds(a, b)
            least, most, curvature = least + low, most + high, curvature + bend
        return least, most, curvature

    def guess(self, x: float) -> tuple[float, float, float]:
        slope, curvature, radius = 0.0, 0.0, inf
        for factor in self.factors:
            change, bend, room = factor.guess(x)
            slope, curvature, radius = slope + change, curvature + bend, room if room < radius else radius
        return slope, curvature, radius

    def has_no_trough(self, lo: arb, hi: arb) -> bool:
        """Whether it is proved that the curvature is negative wherever the slope is zero.

        The slope then changes sign at most once, and downwards.
        """
        if (key := (lo.mid(), lo.rad(), hi.mid(), hi.rad())) != self._last_range[0]:
            self._last_range = key, self._proves_no_trough(lo, hi)
        return self._last_range[1]

    def _proves_no_trough(self, lo: arb, hi: arb) -> bool:
        boxes = [(lo, hi)]
        for _ in range(_MOST_BOXES):
            budget.check(60)
            a, b = boxes.pop()
            least, most, curvature = self.bounds(a, b)
            if not (curvature < 0 or least > 0 or most < 0):
                if not a < (cut := arb(inside(float(a), float(b)))) < b:
                    return False
                boxes += (a, cut), (cut, b)
            if not boxes:
                return True
        return False

    def rough_mode(self, lo: Number, hi: Number) -> Number:
        """Roughly where it is locally highest: an exact point between lo and hi, or one of those."""
        a, b = float(lo), float(hi)
        for end, x, inward in ((lo, a, 1), (hi, b, -1)):
            if abs(x) < inf and not self.root_at(end) and self.guess(x)[0] * inward <= 0:
                return end
        x = inside(a, b)
        for step in range(_MOST_STEPS):
            slope, curvature, _radius = self.guess(x)
            a, b = (x, b) if slope > 0 else (a, x)
            last, x = x, x - slope / curvature if curvature < 0 else inf
            if slope * slope <= -1e-3 * curvature and lo < (top := arb(x if a < x < b else last)) < hi:
                return top
            x = x if a < x < b and step % 6 != 5 else inside(a, b)  # Newton's steps alone can cycle
        raise Declined

    def width(self, x: float) -> float:
        """Roughly the distance from x over which the logarithm changes by 1."""
        slope, curvature, radius = self.guess(x)
        return 1 / (abs(slope) + sqrt(abs(curvature)) + 1 / radius)


def inside(lo: float, hi: float) -> float:
    """A point between the two. It is no round number, on which roots like to sit."""
    if lo == -inf:
        return 0.01 if hi == inf else hi - 1.01 * max(1, abs(hi))
    return lo + 1.01 * max(1, abs(lo)) if hi == inf else lo + (hi - lo) * 0.49


@or_none
def product_of(
    exponent: Numbers, powers: tuple[Numbers, ...], specials: tuple[tuple[Number, ...], ...]
) -> Product:
    """Each special factor is a class and its arguments. Numbers that are ranges are declined."""
    bits = _bits_wanted()
    for numbers in (exponent, *powers, *(arguments for _, *arguments in specials)):
        for x in numbers:
            if type(x) is not fmpq and not (
                type(x) is arb and x.is_finite() and x.rel_accuracy_bits() > bits
            ):
                raise Declined
    budget.check(100)
    return Product(exponent, powers, [kind(*arguments) for kind, *arguments in specials])
