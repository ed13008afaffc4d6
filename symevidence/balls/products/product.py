"""A product as a whole: its values, its slope, and whether it has a single mode."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce, wraps
from itertools import repeat
from math import inf, sqrt
from operator import mul
from typing import Any, NamedTuple, ParamSpec, TypeVar

from flint import arb, arb_poly, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.numbers import NAN, UNIT, Number, ball, is_zero, sign
from symevidence.balls.products.factors import (
    NIL,
    Bounds,
    ComplexRoots,
    Declined,
    Factor,
    Gaussian,
    RealRoot,
    Transcendental,
)

_GUARD_BITS, _LEAST_BITS = 24, 10
_LARGE_POWER = 2000  # from which a logarithm is quicker than the repeated squares that Arb would take
_MOST_BOXES = 400
_MOST_STEPS = 80

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Numbers = tuple[Number, ...]


class Point(NamedTuple):
    x: arb
    size: arb
    slope: arb


def _kept(
    method: Callable[["Product", Number, Number], Result],
) -> Callable[["Product", Number, Number], Result]:
    """The method, which keeps its result for the last range. The very same ball is the same number."""

    @wraps(method)
    def call(product: "Product", lo: Number, hi: Number) -> Result:
        last = product.kept.get(method)
        if last is None or last[0] != (lo, hi):
            last = product.kept[method] = (lo, hi), method(product, lo, hi)
        return last[1]

    return call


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


def _raised(bases: Iterable[arb], power: arb) -> Iterable[arb]:
    if abs(float(power)) < _LARGE_POWER:
        return map(pow, bases, repeat(power))
    return map(arb.exp, map(mul, map(arb.log, bases), repeat(power)))


class Product:
    """exp(a quadratic), times powers of polynomials, times special factors. Its methods are for its size.

    Polynomials are given by their three coefficients, lowest first; a power follows those of its base.
    """

    def __init__(self, exponent: Numbers, powers: Sequence[Numbers], specials: list[Transcendental]) -> None:
        self.precision = ctx.prec  # that of its numbers
        self.bits = self.start_work()
        is_flat = is_zero(exponent[1]) and is_zero(exponent[2])
        self.gaussian = None if is_flat else Gaussian(exponent[1], 2 * exponent[2])
        self.constant, self.bases = ball(exponent[0]).exp(), [x for x in powers if not is_zero(x[3])]
        self.roots: list[RealRoot | ComplexRoots] = []
        self.kept: dict[object, tuple[Numbers, Any]] = {}
        self.last_mass: tuple[Number, Number, arb] = NAN, NAN, NAN  # with its limits first
        self.last_points: dict[int, Point] = {}  # of the searches for a level, to the left and the right
        for base in self.bases:
            self._add_roots(*base)
        self._others = [self.gaussian, *specials] if self.gaussian else specials
        self.factors: list[Factor] = [*self.roots, *self._others]

    def _add_roots(self, low: Number, middle: Number, high: Number, power: Number) -> None:
        degree = 2 if not is_zero(high) else 0 if is_zero(middle) else 1
        if not (leading := abs(arb((low, middle, high)[degree]))) > NIL:
            raise Declined
        self.constant *= leading**power
        if degree == 1:
            self._add_root(-low / middle, power)
        elif degree == 2:
            place = middle / (-2 * high)
            if (square := place * place - low / high) < NIL:
                self.roots.append(ComplexRoots(place, -square, power))
                return
            if not square >= NIL:
                raise Declined
            is_square = type(square) is fmpq and (square.p * square.q).is_square()
            half = (square if is_square else arb(square)).sqrt()
            self._add_root(place - half, power)
            self._add_root(place + half, power)

    def _add_root(self, root: Number, power: Number) -> None:
        if same := self.root_at(root):
            self.roots.remove(same)
            power += same.exponent
        self.roots.append(added := RealRoot(root, power))
        if not added.sign:  # the product may still change its sign there
            raise Declined

    def root_at(self, x: Number) -> RealRoot | None:
        for root in self.roots:
            if type(root) is RealRoot and root.root == x:
                return root
        return None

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
        for low, middle, high, power in self.bases:
            if not (value := (x * high + middle) * x + low) > NIL:
                if not (value < 0 and type(power) is fmpq and power.q == 1):
                    raise Declined
                result *= -1 if power.p % 2 else 1
        return result

    def point(self, x: arb) -> Point:
        size, slope = self.constant, NIL
        for factor in self.factors:
            value, change = factor.at(x)
            size, slope = size * value, slope + change
        return Point(x, size, slope)

    def sizes(self, line: arb_poly, nodes: list[arb], nats: float) -> list[arb]:
        """At line(node), to this accuracy, and without the constant."""
        budget.check(200 + 12 * len(nodes) * len(self.factors))
        powers: list[tuple[arb_poly, arb]] = []
        for root in self.roots:
            is_shared = powers and powers[-1][1] == root.power
            powers.append((root.base(line) * powers.pop()[0] if is_shared else root.base(line), root.power))
        columns = [_raised(map(base, nodes), power) for base, power in powers]
        columns += [factor.sizes(line, nodes, nats) for factor in self._others]
        return list(reduce(partial(map, mul), columns or [[arb(1)] * len(nodes)]))

    def bounds(self, a: arb, b: arb) -> Bounds:
        least = most = curvature = NIL
        for factor in self.factors:
            low, high, bend = factor.bounds(a, b)
            least, most, curvature = least + low, most + high, curvature + bend
        return least, most, curvature

    def slope_sign(self, x: arb) -> int:
        """0 where it is not proved."""
        least, most, _ = self.bounds(x, x)
        return 1 if least > NIL else -1 if most < NIL else sign(self.point(x).slope)

    def guess(self, x: float, origin: float) -> tuple[float, float, float, float]:
        """As for a factor; and then the curvature if none of the factors' curvatures cancelled."""
        rise = slope = curvature = 0.0
        spread = 1e-300
        for factor in self.factors:
            height, change, bend = factor.guess(x, origin)
            rise, slope, curvature = rise + height, slope + change, curvature + bend
            spread += abs(bend)
        return rise, slope, curvature, spread

    @_kept
    def has_no_trough(self, lo: Number, hi: Number) -> bool:
        """Whether it is proved that the curvature is negative wherever the slope is zero.

        The slope then changes sign at most once, and downwards.
        """
        boxes = [(ball(lo), ball(hi))]
        for _ in range(_MOST_BOXES):
            budget.check(60)
            a, b = boxes.pop()
            least, most, curvature = self.bounds(a, b)
            if not (curvature < NIL or least > NIL or most < NIL or self._is_monotone_tail(a, b)):
                if not a < (cut := arb(inside(float(a), float(b)))) < b or self._seems_a_trough(float(cut)):
                    return False
                boxes += (a, cut), (cut, b)
            if not boxes:
                return True
        return False

    def _seems_a_trough(self, x: float) -> bool:
        _, slope, curvature, _ = self.guess(x, x)
        return 20 * slope * slope < curvature

    def _is_monotone_tail(self, a: arb, b: arb) -> bool:
        """For a product of powers alone, whose slope vanishes at infinity though x times it does not."""
        if self._others or a.is_finite() == b.is_finite() or not (a > NIL or b < NIL):
            return False
        inverse = UNIT / (a if a.is_finite() else b)
        return bool(sign(sum([root.elasticity(inverse) for root in self.roots], NIL)))

    def rough_mode(self, lo: Number, hi: Number) -> Number:
        """Roughly where it is locally highest: an exact point between lo and hi, or one of those."""
        a, b = float(lo), float(hi)
        for end, x, inward in ((lo, a, 1), (hi, b, -1)):
            if abs(x) < inf and not self.root_at(end) and self.guess(x, x)[1] * inward <= 0:
                return end
        x = inside(a, b)
        for step in range(_MOST_STEPS):
            _, slope, curvature, _ = self.guess(x, x)
            a, b = (x, b) if slope > 0 else (a, x)
            last, x = x, x - slope / curvature if curvature < 0 else inf
            if slope * slope <= -1e-3 * curvature and lo < (top := arb(x if a < x < b else last)) < hi:
                return top
            x = x if a < x < b and step % 6 != 5 else inside(a, b)  # Newton's steps alone can cycle
        raise Declined

    @_kept
    def summit(self, lo: Number, hi: Number) -> Point:
        return self.point(ball(self.rough_mode(lo, hi)))

    def width(self, x: float) -> float:
        """Roughly the distance from x over which the logarithm changes by 1."""
        _, slope, _, spread = self.guess(x, x)
        return 1 / (abs(slope) + sqrt(spread))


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
    # A likelihood and its posterior share their special factors, and so the series that those keep.
    if (last := budget.scratch.get(Product)) is None or last[0] != (ctx.prec, specials):
        last = budget.scratch[Product] = (ctx.prec, specials), [kind(*rest) for kind, *rest in specials]
    return Product(exponent, powers, last[1])
