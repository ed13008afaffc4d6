"""Whether linear inequalities contradict each other, by Fourier and Motzkin's elimination."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice, product
from math import ceil, floor, gcd
from typing import NamedTuple

from symevidence.budget import spend

_MAX_ROWS = 150

Slope = tuple[tuple[int, int], ...]  # each variable's number with its coefficient, in order


class Row(NamedTuple):
    """slope . x + constant is at least 0, and above 0 unless `is_weak`. Of two rows, the less says more."""

    slope: Slope
    constant: Fraction | int
    is_weak: bool


def row(coefficients: Mapping[int, int], constant: Fraction | int, is_weak: bool) -> Row:
    """With coefficients that have no common factor."""
    slope = sorted(pair for pair in coefficients.items() if pair[1])
    if (divisor := gcd(*coefficients.values())) > 1:
        slope = [(variable, c // divisor) for variable, c in slope]
        constant = Fraction(constant, divisor) if constant % divisor else constant // divisor
    return Row(tuple(slope), constant, is_weak)


def are_contradictory(rows: Iterable[Row], whole: set[int]) -> bool:
    """True only if no values meet all rows. The variables in `whole` are integers.

    Each new row is a sum of positive multiples of two others, rounded if all its variables are whole.
    Rows past the limit are dropped, which can hide a contradiction and never makes one.
    """
    kept: dict[Slope, Row] = {}
    while True:
        for one in rows:
            if not one.slope:
                if one.constant < 0 or (one.constant == 0 and not one.is_weak):
                    return True
                continue
            if (
                whole
                and not (one.is_weak and type(one.constant) is int)
                and all(variable in whole for variable, _ in one.slope)
            ):
                one = Row(one.slope, floor(one.constant) if one.is_weak else ceil(one.constant) - 1, True)
            if one.slope not in kept or one < kept[one.slope]:
                kept[one.slope] = one
        spend(10 + 3 * len(kept))
        if not kept:
            return False
        uses: dict[int, tuple[list[Slope], list[Slope]]] = {}
        for slope in kept:
            for variable, c in slope:
                if variable not in uses:
                    uses[variable] = [], []
                uses[variable][c < 0].append(slope)
        # A variable that is bounded on one side only can meet all its rows, whatever the others are.
        if idle := {slope for up, down in uses.values() if not (up and down) for slope in up or down}:
            kept, rows = {slope: one for slope, one in kept.items() if slope not in idle}, ()
            continue
        _, _, gone = min((len(up) * len(down), v in whole, v) for v, (up, down) in uses.items())
        up, down = ([(dict(slope), kept.pop(slope)) for slope in side] for side in uses[gone])
        pairs = islice(product(up, down), max(_MAX_ROWS - len(kept), 0))
        rows = [_without(gone, *a, *b) for a, b in pairs]
        spend(8 * len(rows))


def _without(gone: int, a: dict[int, int], first: Row, b: dict[int, int], second: Row) -> Row:
    p, q = -b[gone], a[gone]
    summed = {variable: p * c for variable, c in a.items()}
    for variable, c in b.items():
        summed[variable] = summed.get(variable, 0) + q * c
    return row(summed, p * first.constant + q * second.constant, first.is_weak and second.is_weak)
