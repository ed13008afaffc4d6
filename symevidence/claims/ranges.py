"""Proved bounds of a quantity over the box of its rounded inputs, by branch and bound."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import count

from symevidence.budget import spent
from symevidence.claims.inputs import Box, Point, RoundedInputs
from symevidence.claims.search import ABOVE, Enclosure, short_middle
from symevidence.errors import SymevidenceError
from symevidence.formula.formula import Formula
from symevidence.limits import MAX_BOX_SPLITS
from symevidence.parsing.printed import EXACT, INFINITY

_MAX_MISSES = 66  # parts in a row without an enclosure, after which smaller ones will get none either


class Extreme:
    """A bound on the highest or the lowest value in the box. It is proved at every stage."""

    def __init__(self, inputs: RoundedInputs, direction: int) -> None:
        self._claim = inputs.in_symbols()
        self._inputs, self._symbols = inputs.inputs, inputs.symbols
        self._direction = direction
        self._order, self._misses = count(), 0
        self._heap: list[tuple[Decimal, int, Box]] = []  # the part that may reach furthest comes first
        self._push(inputs.box, -INFINITY)

    @property
    def bound(self) -> Decimal:
        return EXACT.multiply(self._heap[0][0], -self._direction)

    def tighten(self, stop: float) -> Iterator[Point]:
        """Split the part that sets the bound, again and again, and give the middle of each."""
        for splits in range(MAX_BOX_SPLITS):
            is_unbounded = 2 * splits >= _MAX_MISSES and self.bound.is_infinite()
            if spent() > stop or is_unbounded or self._misses > _MAX_MISSES:
                return
            key, _, box = heapq.heappop(self._heap)
            middle = tuple(short_middle(*ends) for ends in box)
            shares = [
                (hi - lo) / (one.upper - one.lower) for (lo, hi), one in zip(box, self._inputs, strict=True)
            ]
            axis = shares.index(max(shares))
            for half in ((box[axis][0], middle[axis]), (middle[axis], box[axis][1])):
                self._push((*box[:axis], half, *box[axis + 1 :]), key)
            yield middle

    @cached_property
    def _formula(self) -> Formula | None:
        try:
            return None if self._claim is None else self._claim.derive()
        except SymevidenceError:  # the numbers have a value, but symbols in their place have no formula
            return None

    def _push(self, box: Box, parent_key: Decimal) -> None:
        lower, upper = self._enclose(box) or (-INFINITY, INFINITY)
        is_missed = (upper if self._direction == ABOVE else lower).is_infinite()
        self._misses = self._misses + 1 if is_missed else 0
        key = EXACT.minus(upper) if self._direction == ABOVE else lower
        heapq.heappush(self._heap, (max(key, parent_key), next(self._order), box))

    def _enclose(self, box: Box) -> Enclosure | None:
        if self._formula is None:
            return None
        ranges = {symbol.name: ends for symbol, ends in zip(self._symbols, box, strict=True)}
        with suppress(SymevidenceError):
            return self._formula.enclose(**ranges)
        return None
