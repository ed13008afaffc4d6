"""What all enclosures of a function on a cell share, and exponentials that are kept by their exponent."""

from flint import arb, fmpq

from symevidence.balls import elementary
from symevidence.balls.numbers import ONE, ZERO, Number, ball, is_zero, sign
from symevidence.balls.operators import DerivedOperators

_MOST_FACTORS = 100  # of a rising factorial that is multiplied out


class TooWide(Exception):
    """A function is not proved analytic on a cell. `share` is how much of that is due to its first side."""

    def __init__(self, share: float) -> None:
        self.axis = int(share < 0.5)


class Enclosure(DerivedOperators):
    """A set of functions on a cell. Each operation gives a set that holds its result on every member."""

    __slots__ = ()

    is_constant = False  # whether it has no terms in the coordinates of the cell
    has_plain_exp = False  # whether `expanded_exp` loses next to nothing
    is_wide = False  # whether it is worth asking if its exponential outweighs another term

    def reciprocal(self) -> Number:
        raise NotImplementedError

    def log(self) -> Number:
        raise NotImplementedError

    def log_size(self) -> Number:
        raise NotImplementedError

    def lgamma(self) -> Number:
        raise NotImplementedError

    def log_phi(self) -> Number:
        raise NotImplementedError

    def __rtruediv__(self, other: Number) -> Number:
        return self.reciprocal() * other

    def __pow__(self, power: Number) -> Number:
        return elementary.exp(self.log() * power)

    def square(self) -> Number:
        return self * self

    def expanded(self) -> Number:
        return self

    def log_one_plus_square(self) -> Number:
        return elementary.log(self.square() + 1)

    def sqrt(self) -> Number:
        return self ** fmpq(1, 2)

    def exp(self) -> Number:
        return Exponential(ONE, self)


def expanded(x: Number) -> Number:
    return x.expanded() if type(x) is Exponential else x


def _exponential(factor: Number, exponent: Number) -> Number:
    if isinstance(exponent, Enclosure):
        return Exponential(factor, exponent)
    return factor * elementary.exp(exponent)


class Exponential(Enclosure):
    """factor * exp(exponent). Products, powers and logarithms of these lose nothing on a wide cell."""

    __slots__ = ("_expanded", "exponent", "factor")

    def __init__(self, factor: Number, exponent: Number) -> None:
        self.factor, self.exponent, self._expanded = factor, exponent, None

    def expanded(self) -> Number:
        """The same, in the arithmetic of the exponent."""
        if self._expanded is None:
            self._expanded = self.exponent.expanded_exp() * self.factor
        return self._expanded

    def __mul__(self, other: Number) -> Number:
        if type(other) is Exponential:
            factor = self.factor * other.factor
            return _exponential(factor, self.exponent + other.exponent)
        if isinstance(other, Enclosure) and not other.is_constant:
            return self.expanded() * other
        return ZERO if is_zero(other) else Exponential(self.factor * other, self.exponent)

    def __add__(self, other: Number) -> Number:
        if is_zero(other):
            return self
        exponents = [x.exponent for x in (self, other) if type(x) is Exponential]
        if not all(exponent.has_plain_exp for exponent in exponents):
            try:
                result = self._sum_of_like_signs(other)
                if result is None and any(exponent.is_wide for exponent in exponents):
                    result = self._sum_with_smaller(other)
                if result is not None:
                    return result
            except TooWide:
                pass
        return self.expanded() + expanded(other)

    __rmul__, __radd__ = __mul__, __add__

    def _sum_of_like_signs(self, other: Number) -> Number | None:
        """By e^a + e^b = exp(a + log(1 + e^(b - a)))."""
        is_exponential, side = type(other) is Exponential, sign(self.factor)
        if isinstance(other, Enclosure) and not (is_exponential or other.is_constant):
            return None
        if not side or side != sign(other.factor if is_exponential else other):
            return None
        larger, smaller = log_size(other), self.log_size()
        if is_exponential and smaller.rank() > larger.rank():
            larger, smaller = smaller, larger
        return _exponential(fmpq(side), larger + (smaller - larger).softplus())

    def _sum_with_smaller(self, other: Number) -> Number | None:
        for larger, smaller in ((self, other), (other, self)):
            if type(larger) is Exponential and (ratio := expanded(smaller / larger)).norm() < 0.5:
                return larger * Exponential(ONE, (ratio + 1).log())
        return None

    def reciprocal(self) -> Number:
        return Exponential(ONE / self.factor, -self.exponent)

    def log(self) -> Number:
        return self.exponent if self.factor is ONE else self.exponent + elementary.log(self.factor)

    def log_size(self) -> Number:
        return self.exponent if self.factor is ONE else self.exponent + log_size(self.factor)

    def exp(self) -> Number:
        return self.expanded().exp()

    def __abs__(self) -> Number:
        return Exponential(abs(self.factor), self.exponent)

    unfolded = __abs__

    def lgamma(self) -> Number:
        return (self.expanded() + 1).lgamma() - self.log()

    def log_one_plus_square(self) -> Number:
        if self.exponent.is_wide:
            return super().log_one_plus_square()
        return self.expanded().log_one_plus_square()

    def log_phi(self) -> Number:
        return self.expanded().log_phi()


def log_gamma(x: Number) -> Number:
    return x.lgamma() if isinstance(x, Enclosure) else ball(x).lgamma()


def log_rising(x: Number, a: Number) -> Number:
    """log gamma(x + a) - log gamma(x)."""
    if is_zero(a):
        return ZERO
    if type(a) is fmpq and a.q == 1 and 0 < a < _MOST_FACTORS:
        if type(x) is arb and x > 0:
            return x.rising(a).log()
        if type(x) is Exponential and x.exponent.is_wide:
            return sum((x + fmpq(j)).log() for j in range(int(a)))
    if isinstance(x, Enclosure) and a > 0 and (result := expanded(x).log_rising(ball(a))) is not None:
        return result
    return log_gamma(x + a) - log_gamma(x)


def log_size(x: Number) -> Number:
    """log |x|. Near a zero of x a Taylor model gives only an upper bound."""
    return x.log_size() if isinstance(x, Enclosure) else abs(ball(x)).log()
