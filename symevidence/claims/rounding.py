"""The verdict on a number that is wrong for the inputs as typed, when those were rounded."""

from dataclasses import replace
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from functools import cached_property

from symevidence.budget import SECOND, spent
from symevidence.claims.inputs import Point, RoundedInputs
from symevidence.claims.outcome import Outcome, assignments
from symevidence.claims.ranges import Extreme
from symevidence.claims.search import ABOVE, BELOW, WITHIN, Enclosure, Samples, find_witness, side_of
from symevidence.errors import InputError
from symevidence.formula.value import Value
from symevidence.limits import WORK_SECONDS
from symevidence.parsing.printed import Printed

NO_WITNESS = "No inputs within their rounding give it."
_RANGE_DIGITS = 4
_RANGE_SECONDS = 0.25  # for each end; the range is proved, if less tight, when the work runs out


class RoundingCheck:
    """Looks for a witness among the rounded inputs, or proves that there is none."""

    def __init__(self, inputs: RoundedInputs, printed: Printed, digits: int, at_centre: Value | None) -> None:
        self._inputs = inputs
        self._printed = printed
        self._samples = Samples(inputs.at, digits)
        self._samples.known[inputs.centre] = at_centre
        self._side = self._samples.side(printed)
        self._stop = spent() + WORK_SECONDS * SECOND

    def is_defined(self) -> bool:
        """Whether the quantity exists somewhere in the box, as it does for r = 1.00."""
        return any(self._samples.value(point) is not None for point in self._inputs.landmarks())

    def outcome(self, computed: str | None) -> Outcome:
        claim = self._inputs.claim
        witness = find_witness(self._side, self._inputs.landmarks(), self._stop)
        if witness is None:
            refuted, witness = self._search_whole_box()
            if refuted:
                is_partial = isinstance(self._samples.refusal, InputError)
                left_out = f" Some of them give no value: {self._samples.refusal}." * is_partial
                return Outcome(claim, "fails", computed, NO_WITNESS + left_out)
        if witness is None:
            tried = f"None of {len(self._samples.known)} points within the rounding of the inputs gives it"
            return Outcome(claim, "undecided", computed, f"{tried}, but no proof covers all of them.")
        witness = self._off_the_edge(witness)
        named = self._inputs.named(witness)
        diagnosis = (
            f"Within the rounding of the inputs: {assignments(named)} gives {self._samples.value(witness)}."
        )
        return Outcome(claim, "consistent", computed, diagnosis, witness=named)

    def with_range(self, outcome: Outcome) -> Outcome:
        """The outcome with a proved range of the quantity over the box, where one is found."""
        ends: Enclosure = (self._tight_bound(BELOW), self._tight_bound(ABOVE))
        if not all(end.is_finite() for end in ends):
            return outcome
        sentence = f"Over the rounded inputs the value stays between {ends[0]:g} and {ends[1]:g}."
        return replace(outcome, range=ends, diagnosis=f"{outcome.diagnosis} {sentence}")

    @cached_property
    def _extremes(self) -> dict[int, Extreme]:
        return {direction: Extreme(self._inputs, direction) for direction in (BELOW, ABOVE)}

    def _search_whole_box(self) -> tuple[bool, Point | None]:
        """Push towards the printed number, until a bound falls short of it or a point reaches it."""
        sides = ((point, self._side(point)) for point in self._inputs.landmarks())
        start, side = next(((point, side) for point, side in sides if side is not None), (None, None))
        if start is None or side is None:
            return False, None
        extreme = self._extremes[-side]
        middles = extreme.tighten(self._stop)
        while side_of(self._printed, extreme.bound, extreme.bound) != side:
            if (middle := next(middles, None)) is None:
                return False, None
            if self._side(middle) in (WITHIN, -side):
                return False, find_witness(self._side, [middle, start], self._stop)
        return True, None

    def _off_the_edge(self, witness: Point) -> Point:
        """A number on the edge of the box is a tie. One just inside it makes a plainer witness."""
        if not any(number in ends for number, ends in zip(witness, self._inputs.box, strict=True)):
            return witness
        inside = tuple(x + (centre - x) / 5 for x, centre in zip(witness, self._inputs.centre, strict=True))
        return inside if self._side(inside) == WITHIN else witness

    def _tight_bound(self, direction: int) -> Decimal:
        extreme = self._extremes[direction]
        rounding = ROUND_CEILING if direction == ABOVE else ROUND_FLOOR
        outwards = Context(_RANGE_DIGITS, rounding, MIN_EMIN, MAX_EMAX)
        furthest = max if direction == ABOVE else min
        values = [self._samples.value(point) for point in (*self._inputs.landmarks(), *self._samples.known)]
        reached = furthest(outwards.plus(value.lower) for value in values if value is not None)
        for middle in extreme.tighten(spent() + _RANGE_SECONDS * SECOND):
            if (value := self._samples.value(middle)) is not None:
                reached = furthest(reached, outwards.plus(value.lower))
            if furthest(reached, extreme.bound) == reached:
                break
        shown = outwards.plus(extreme.bound)
        # Rounding outwards must not take in a printed number that the bound leaves out.
        while side_of(self._printed, shown, shown) != side_of(self._printed, extreme.bound, extreme.bound):
            outwards.prec += 1
            shown = outwards.plus(extreme.bound)
        return shown
