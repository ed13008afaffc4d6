"""Proved numbers and regions."""

import operator
import pickle
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import (
    MAX_EMAX,
    MIN_EMIN,
    ROUND_CEILING,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    Context,
    Decimal,
    localcontext,
)
from fractions import Fraction
from functools import cached_property, lru_cache
from numbers import Rational, Real
from typing import Any, TypeVar

from symevidence.balls import evaluator
from symevidence.balls.compiler import Program
from symevidence.balls.evaluator import Input
from symevidence.balls.numbers import Number
from symevidence.errors import LimitError, UnprovedError
from symevidence.limits import MAX_DIGITS
from symevidence.special.outcomes import LeastSize
from symevidence.special.samples import Column

Rounded = TypeVar("Rounded")
Bounds = tuple[Decimal, Decimal]

_SPARE_DIGITS = 5
_FURTHER_DIGITS = (5, 30, 120)  # tried in turn, beyond those that a format or a comparison needs
_PRECISION_AND_TYPE = re.compile(r".*?(?:\.(\d+))?([a-zA-Z%]?)", re.DOTALL)


class Value:
    """A real number. `str` gives `digits` significant digits, correctly rounded, with ties to even.

    It keeps its formula and inputs, so formats and comparisons prove as many more digits as they need.
    `end` is its place in a region: the interval, and 0 or 1.
    """

    def __init__(
        self,
        text: str,
        digits: int,
        ball: Number,
        programs: Sequence[Program] = (),
        inputs: Sequence[Input] = (),
        end: tuple[int, int] | None = None,
    ) -> None:
        self._text, self.digits, self._ball, self._end = text, digits, ball, end
        self._programs, self._inputs = programs, inputs
        if programs and type(programs[0].expr) is LeastSize and self._whole is not None:
            self._text = str(self._whole)

    @cached_property
    def _bounds(self) -> Bounds:
        found = evaluator.bounds(self._ball, self.digits + _SPARE_DIGITS)
        assert found is not None
        return found

    @property
    def lower(self) -> Decimal:
        """A number that is proved to be no more than the true value."""
        return self._bounds[0]

    @property
    def upper(self) -> Decimal:
        """A number that is proved to be no less than the true value."""
        return self._bounds[1]

    @cached_property
    def exact(self) -> Fraction | None:
        """The value as a fraction, if it is proved to be one."""
        return evaluator.rational(() if self._end else self._programs, self._inputs, self._ball)

    @property
    def _whole(self) -> int | None:
        return None if self.exact is None or self.exact.denominator > 1 else self.exact.numerator

    @cached_property
    def _float(self) -> float:
        return evaluator.nearest_float(self._ball)

    def __float__(self) -> float:
        """The nearest float to the middle of the enclosure; inf or 0.0 beyond the range of floats."""
        return self._float

    def __int__(self) -> int:
        return self._proved(int, self._digits_to(0))

    def __round__(self, places: int | None = None) -> int | Decimal:
        if places is None:
            return self._proved(round, self._digits_to(0))
        return self._proved(lambda end: round(end, places), self._digits_to(places))

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Value('{self._text}')"

    def _repr_latex_(self) -> str:
        return f"${digits_latex(self._text)}$"

    def __format__(self, specification: str) -> str:
        """As for a Decimal, with every digit proved. Without a precision, the digits are those of `str`."""
        if not specification:
            return self._text
        if self.lower.is_infinite():
            return format(float(self), specification)
        precision, kind = _PRECISION_AND_TYPE.fullmatch(specification).groups()  # type: ignore[union-attr]
        if kind == "d" and self._whole is not None:
            return format(self._whole, specification)
        specification += "" if kind else "g"
        places = {"f": 0, "F": 0, "%": 2}.get(kind)
        if precision is None:
            if places is None or self._digits_to(places) <= self.digits:
                return format(Decimal(self._text), specification)
            precision, specification = "0", f"{specification[:-1]}.0{kind}"  # or zeros would fill it out
        needed = int(precision) + 1 if places is None else self._digits_to(places + int(precision))
        zero = Decimal(0).scaleb(-int(precision) * (kind in ("e", "E")))  # a plain one would show as 0.00e+2
        return self._proved(lambda end: format(end or zero, specification), needed)

    def _digits_to(self, places: int) -> int:
        """How many significant digits reach to this decimal place."""
        return max(1, self.upper.adjusted() + 1 + places) if self.upper else 1

    def _proved(self, rounding: Callable[[Decimal], Rounded], needed: int) -> Rounded:
        """A rounding never falls as its argument rises, so what it gives at both bounds it gives between."""
        if needed > MAX_DIGITS:
            raise LimitError(f"that would take {needed:,} digits, and digits is limited to {MAX_DIGITS:,}")
        for lower, upper in self._enclosures(needed):
            with localcontext(Context(2 * MAX_DIGITS, ROUND_HALF_EVEN, MIN_EMIN, MAX_EMAX)):
                if (result := rounding(lower)) == rounding(upper):
                    return result
        raise UnprovedError(f"could not prove which way {self} rounds: it may be exactly a tie")

    def _enclosures(self, needed: int) -> Iterator[Bounds]:
        """Ever tighter bounds, the later ones with more than `needed` digits."""
        yield self._bounds
        for further in _FURTHER_DIGITS:
            digits = min(max(needed, self.digits) + further, MAX_DIGITS)
            if (exact := self.exact) is not None:
                below, above = (
                    Context(digits + _SPARE_DIGITS, way, MIN_EMIN, MAX_EMAX).divide(*exact.as_integer_ratio())
                    for way in (ROUND_FLOOR, ROUND_CEILING)
                )
                yield below, above
            else:
                yield self._to(digits)._bounds

    def _to(self, digits: int) -> "Value":
        if not (proved := evaluator.prove(self._programs, self._inputs, digits)):
            raise UnprovedError(f"{self} has no formula from which to prove more digits")
        result = result_of(proved, digits, self._programs, self._inputs)
        return result if isinstance(result, Value) else result[self._end[0]][self._end[1]]  # type: ignore[index]

    def __bool__(self) -> bool:
        return self._text != "0"

    def __eq__(self, other: object) -> bool:
        return self._compared(operator.eq, other)

    def __lt__(self, other: object) -> bool:
        return self._compared(operator.lt, other)

    def __le__(self, other: object) -> bool:
        return self._compared(operator.le, other)

    def __gt__(self, other: object) -> bool:
        return self._compared(operator.gt, other)

    def __ge__(self, other: object) -> bool:
        return self._compared(operator.ge, other)

    def __hash__(self) -> int:
        """That of the number, if one is proved equal to it. If not, only the same formula can be."""
        return hash(self._identity)

    @cached_property
    def _identity(self) -> object:
        if self.lower == self.upper:
            return self.lower
        if self.exact is not None:
            return self.exact
        if not self._programs:
            return id(self)
        *others, last = self._programs
        program = next((one for one in others if evaluator.prove([one], self._inputs, 1)), last)
        return _formula_key(program), tuple(map(_input_key, self._inputs)), self._end

    def _compared(self, relation: Callable[[int, int], bool], other: object) -> bool:
        if isinstance(other, Value):
            return relation(self._order_with_value(other), 0)
        if not isinstance(other, Real | Decimal):
            return NotImplemented
        if other != other:
            return False
        if isinstance(other, Rational):
            return relation(self._order_with(Fraction(int(other.numerator), int(other.denominator))), 0)
        if isinstance(other, float) and self.lower <= Decimal(other) <= self.upper and self.exact == other:
            return relation(0, 0)
        # As everywhere, a float is the decimal that it shows: a p-value of 1/20 is not below 0.05.
        return relation(self._order_with(Decimal(str(other))), 0)

    def _order_with(self, number: Decimal | Fraction) -> int:
        """-1, 0 or 1, as the value is below, at or above the number."""
        for lower, upper in self._enclosures(len(number.as_tuple().digits) if type(number) is Decimal else 1):
            if not lower <= number <= upper or lower == upper:
                return (lower > number) - (upper < number)
            if self.exact is not None:
                return (self.exact > number) - (self.exact < number)
        raise _inseparable(self, number)

    def _order_with_value(self, other: "Value") -> int:
        needed = max(self.digits, other.digits)
        for ours, theirs in zip(self._enclosures(needed), other._enclosures(needed), strict=True):
            if ours[1] < theirs[0] or theirs[1] < ours[0]:
                return 1 if ours[0] > theirs[1] else -1
            if other.exact is not None:
                return self._order_with(other.exact)
            if self._identity == other._identity:
                return 0
        raise _inseparable(self, other)

    def __getstate__(self) -> dict[str, object]:
        """Balls do not pickle. Programs go as bytes, since to load one is to compile it."""
        known = ("_text", "digits", "_end", "_inputs", "_bounds", "_float", "exact")
        if "_programs" in vars(self):
            self._pickled = _pickled(tuple(self._programs))
        return {name: getattr(self, name) for name in (*known, "_pickled")}

    @cached_property
    def _programs(self) -> Sequence[Program]:
        return _unpickled(self._pickled)


def digits_latex(text: str) -> str:
    """What `str` gives for a value or a region, as LaTeX."""
    text = re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text)
    return text.replace("inf", r"\infty").replace(" U ", r" \cup ").replace("empty", r"\emptyset")


def _inseparable(value: Value, other: object) -> UnprovedError:
    return UnprovedError(
        f"could not compare {value} with {other}: they agree to over {_FURTHER_DIGITS[-1]} digits, "
        "but are not proved equal; compare them rounded, with str() or round()"
    )


def _formula_key(program: Program) -> object:
    inputs, expr, _, definitions = program.source
    return inputs, expr, frozenset(definitions.items())


def _input_key(given: Input) -> object:
    if isinstance(given, Column):
        return tuple(given.numerators), given.denominator
    return _formula_key(given) if isinstance(given, Program) else given


@lru_cache(maxsize=64)
def _pickled(programs: tuple[Program, ...]) -> bytes:
    return pickle.dumps(programs)


_unpickled = lru_cache(maxsize=64)(pickle.loads)


def result_of(
    proved: tuple[Any, Any], digits: int, programs: Sequence[Program], inputs: Sequence[Input]
) -> "Value | Region":
    """What `evaluator.prove` gave for these programs and inputs."""
    text, ball = proved
    if type(text) is str:
        return Value(text, digits, ball, programs, inputs)

    def end(at: int, side: int) -> Value:
        return Value(text[at][side], digits, ball[at][side], programs, inputs, (at, side))

    return Region(tuple((end(at, 0), end(at, 1)) for at in range(len(text))))


@dataclass(frozen=True)
class Region:
    """Disjoint intervals in order, each a pair of values."""

    intervals: tuple[tuple[Value, Value], ...]

    def __iter__(self) -> Iterator[tuple[Value, Value]]:
        return iter(self.intervals)

    def __len__(self) -> int:
        return len(self.intervals)

    def __contains__(self, number: Any) -> bool:
        return any(lo <= number <= hi for lo, hi in self.intervals)

    def __format__(self, specification: str) -> str:
        ends = (f"[{lo:{specification}}, {hi:{specification}}]" for lo, hi in self.intervals)
        return " U ".join(ends) or "empty"

    def __getitem__(self, index: int) -> tuple[Value, Value]:
        return self.intervals[index]

    def __str__(self) -> str:
        return format(self)

    def __repr__(self) -> str:
        return f"Region('{self}')"

    def _repr_latex_(self) -> str:
        return f"${digits_latex(str(self))}$"
