"""The search for inputs at which a quantity is proved to print as it was printed."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction

from symevidence.budget import spent
from symevidence.claims.claim import Claim
from symevidence.claims.inputs import Point
from symevidence.errors import InputError, UnprovedError
from symevidence.formula.value import Value
from symevidence.parsing.printed import Number, Printed

BELOW, WITHIN, ABOVE = -1, 0, 1
Side = Callable[[Point], int | None]  # None where the value is undefined, unproved or too close to call
Enclosure = tuple[Decimal, Decimal]


class Samples:
    """The values of a family of claims, each evaluated once."""

    def __init__(self, claim_at: Callable[[Point], Claim], digits: int) -> None:
        self._claim_at = claim_at
        self._digits = digits
        self.known: dict[Point, Value | None] = {}
        self.refusal: Exception | None = None  # the first that was met

    def value(self, point: Point) -> Value | None:
        if point not in self.known:
            try:
                value = self._claim_at(point).evaluate(self._digits)
            except (InputError, UnprovedError) as error:
                value, self.refusal = None, self.refusal or error
            self.known[point] = value if isinstance(value, Value) else None
        return self.known[point]

    def side(self, printed: Printed, convert: Callable[[Enclosure], Enclosure | None] | None = None) -> Side:
        """On which side of the printed number the value at a point lies, after an optional conversion."""

        def side_at(point: Point) -> int | None:
            if (value := self.value(point)) is None:
                return None
            if convert is None:
                return side_of_value(printed, value)
            converted = convert((value.lower, value.upper))
            return None if converted is None else side_of(printed, *converted)

        return side_at


def side_of(printed: Printed, lower: Number, upper: Number) -> int | None:
    decided = printed.decide(lower, upper)
    if decided is None:
        return None
    return WITHIN if decided else BELOW if upper <= printed.lower else ABOVE


def side_of_value(printed: Printed, value: Value) -> int | None:
    side = side_of(printed, value.lower, value.upper)
    if side is None and value.exact is not None:  # no enclosure settles a tie
        return side_of(printed, value.exact, value.exact)
    return side


def find_witness(side: Side, points: Iterable[Point], stop: float) -> Point | None:
    """One of the points, or one on the line between two that lie on opposite sides."""
    first: dict[int, Point] = {}
    for point in points:
        found = side(point)
        if found == WITHIN:
            return point
        if found is not None:
            first.setdefault(found, point)
        if len(first) == 2:
            return _bisect(side, first[BELOW], first[ABOVE], stop)
        if spent() > stop:
            break
    return None


def _bisect(side: Side, below: Point, above: Point, stop: float) -> Point | None:
    # A quantity of counts can jump over the printed number; 200 halvings resolve 50 digits.
    for _ in range(200):
        middle = tuple(map(short_middle, below, above))
        found = side(middle)
        if found == WITHIN:
            return middle
        if found is None or spent() > stop:
            break
        below, above = (middle, above) if found == BELOW else (below, middle)
    return None


def short_middle(one: Fraction, other: Fraction) -> Fraction:
    """A short decimal near the middle, so that a witness is easy to type."""
    if one == other:
        return one
    middle, slack = (one + other) / 2, abs(one - other) / 5
    places = (slack.denominator.bit_length() - slack.numerator.bit_length()) * 3 // 10 - 2
    while abs(round(middle, places) - middle) > slack:
        places += 1
    return round(middle, places)
