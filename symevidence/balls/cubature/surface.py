"""An integrand in two variables, moved onto the whole plane by a change of each variable."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import inf
from typing import NamedTuple

from flint import arb

from symevidence.balls import budget, elementary
from symevidence.balls.numbers import INF, ONE, ZERO, Function, Number, ball, is_infinite

# Of the outer variable and its distances from its ends: the inner range's ends and width, and a function
# of the inner variable and its distances from those ends.
Nested = Callable[[Number, Number, Number], tuple[Number, Number, Number, Callable[..., Number]]]


class Integrand(NamedTuple):
    """`log_size` is log |value| for Taylor models. `rough_log_size` is that with the sample in a few groups.

    `kinks` gives, for each variable, all the points at which `log_size` takes an `unfolded` absolute value.
    `doubts` is for `domain.prove_defined`, or None if the integrand is known to be defined.
    """

    value: Nested
    log_size: Nested
    rough_log_size: Callable[[Number], Nested]
    kinks: tuple[list[Number], list[Number]]
    names: tuple[str, str]
    doubts: Nested | None = None
    sample_size: int = 0


@dataclass(frozen=True)
class Axis:
    """A range as a function of u: logistic between two ends, exponential beyond one, and sinh with none.

    A power of the distance from an end, or of the variable far out, then falls exponentially with u.
    """

    has_lo: bool
    has_hi: bool
    centre: Number = ZERO
    scale: Number = 1

    @property
    def is_line(self) -> bool:
        return not (self.has_lo or self.has_hi)

    def place(
        self, u: Number, lo: Number, hi: Number, width: Number
    ) -> tuple[Number, Number, Number, Number]:
        """The variable, its distances from the ends, and its derivative."""
        up = u.exp()
        down = 1 / up
        if self.is_line:
            return self.centre + (up - down) * self.scale, ZERO, ZERO, (up + down) * self.scale
        if not self.has_hi:
            return lo + up, up, ZERO, up
        if not self.has_lo:
            return hi - down, ZERO, down, down
        share, to_hi = 1 / (1 + down), width / (1 + up)
        from_lo = width * share
        return lo + from_lo, from_lo, to_hi, to_hi * share

    def position(self, x: Number, lo: Number, hi: Number) -> arb:
        """The u of x, which is infinite at and beyond an end."""
        if x <= lo or x >= hi:
            return -INF if x <= lo else INF
        if self.is_line:
            return ball((x - self.centre) / (2 * self.scale)).asinh()
        return ball(x - lo if self.has_lo else 1).log() - ball(hi - x if self.has_hi else 1).log()


@dataclass(frozen=True)
class Surface:
    """The integrand times the derivatives of both changes, as a function of u and v.

    It has the derivative of just those `dimensions` that are integrated over: both; v alone, for a marginal;
    or none, for a supremum.
    """

    integrand: Integrand
    lo: Number
    hi: Number
    axes: tuple[Axis, Axis]
    dimensions: int = 2
    _heights: dict[tuple[float, float], float] = field(default_factory=dict, init=False)

    @staticmethod
    def over(integrand: Integrand, lo: Number, hi: Number, dimensions: int) -> "Surface":
        outer = Axis(not is_infinite(lo), not is_infinite(hi))
        ends = Surface(integrand, lo, hi, (outer, outer)).inner_ends()
        return Surface(integrand, lo, hi, (outer, Axis(*(not is_infinite(end) for end in ends))), dimensions)

    def with_axes(self, *axes: Axis) -> "Surface":
        return replace(self, axes=(axes[0], axes[1]))

    def _across(self, function: Nested, u: Number) -> tuple[Number, ...]:
        x, from_lo, to_hi, slope = self.axes[0].place(u, self.lo, self.hi, self.hi - self.lo)
        return slope if self.dimensions == 2 else ONE, *function(x, from_lo, to_hi)

    def inner_ends(self) -> tuple[Number, ...]:
        """Those of the inner range, at one value of the outer variable."""
        return self._across(self.integrand.value, arb(0))[1:3]

    def outer_variable(self, u: arb) -> arb:
        return self.axes[0].place(u, self.lo, self.hi, self.hi - self.lo)[0]

    def variables(self, u: arb, v: arb) -> tuple[arb, arb]:
        return self.outer_variable(u), self.axes[1].place(v, *self._across(self.integrand.value, u)[1:4])[0]

    def row(self, u: arb) -> Function:
        """The values at u, as a function of v."""
        outer_slope, lo, hi, width, inner = self._across(self.integrand.value, u)
        place, has_slope = self.axes[1].place, self.dimensions > 0

        def value(v: arb) -> arb:
            y, from_lo, to_hi, slope = place(v, lo, hi, width)
            return inner(y, from_lo, to_hi) * (slope * outer_slope if has_slope else ONE)

        return value

    def height(self, u: Number, v: Number) -> float:
        """Roughly the logarithm of the size at a point. It only guides the work."""
        point = float(u), float(v)
        if point not in self._heights:
            budget.check(100)
            size = abs(self.row(arb(point[0]))(arb(point[1])))
            self._heights[point] = float(size.mid().log()) if size > 0 else -inf
        return self._heights[point]

    def log_size(self, u: Number, v: Number, *, groups: int | None = None) -> Number:
        """On enclosures of u and v. With `groups` the sample is taken in that many intervals."""
        function = self.integrand.log_size if groups is None else self.integrand.rough_log_size(groups)
        value, *slopes = self.at(function, u, v)
        return value + sum(map(elementary.log, slopes[: self.dimensions]))

    def at(self, function: Nested, u: Number, v: Number) -> tuple[Number, Number, Number]:
        """Its value on enclosures of u and v, and the derivatives of the inner and the outer change."""
        budget.check(1200)
        outer_slope, lo, hi, width, inner = self._across(function, u)
        y, from_lo, to_hi, slope = self.axes[1].place(v, lo, hi, width)
        return inner(y, from_lo, to_hi), slope, outer_slope

    def towards(self, axis: int, direction: float) -> str:
        """Words for where a coordinate leads."""
        is_finite = self.axes[axis].has_hi if direction > 0 else self.axes[axis].has_lo
        end = ("its upper limit", "its lower limit") if is_finite else ("infinity", "minus infinity")
        return f"{self.integrand.names[axis]} goes to {end[direction < 0]}"
