"""Hypergeometric series of positive terms, summed in integers: several times faster than in balls."""

from collections.abc import Iterator
from itertools import accumulate, count, islice
from typing import Any

from flint import arb, fmpq, fmpz

from symevidence.balls import budget
from symevidence.balls.functions.precision import DECLINED
from symevidence.balls.numbers import Rational

# The k-th value is first + step * k + bend * k * (k - 1) / 2.
Quadratic = tuple[int, int, int]

_GUARD_BITS = 28  # covers the rounding of some 10,000 terms
_GMP_FROM_BITS = 1500  # Python's own integers are the faster ones below this
_MAX_STORED_BITS = 1 << 31


def _values(quadratic: Quadratic) -> Iterator[int]:
    first, step, bend = quadratic
    return accumulate(count(step, bend), initial=first) if bend else count(first, step)


def binomial_bits(m: Rational, x: fmpq) -> float:
    """About log2 of (1 - x)^-m. It guides the choice of precision, and proves nothing."""
    return 1.4427 * float(m * arb(x / (1 - x)).log1p())


def scaled_terms(
    top: Quadratic, bottom: Quadratic, accuracy: int, max_terms: int, sum_bits: int = 0
) -> tuple[list[int], int, int] | None:
    """The terms of T(0) = 1, T(k+1) = T(k) top(k) / bottom(k), until they fall below 2^(sum_bits - accuracy).

    Returns (terms, scale, slack): the integers `terms` differ from 2^scale T(k), all omitted terms included,
    by at most `slack` in all. None if that takes over `max_terms`. No coefficient of `bottom` is negative.

    Proof. top - bottom is concave and does not start by rising from below zero, so the terms rise and
    then fall. Hence T(k) / T(j) <= max(1, T(k)) for j <= k, and k roundings cost k max(1, T(k)) units.
    Past the last term, top / bottom is at most the largest ratio of their coefficients there.
    """
    (top_first, top_step, top_bend), (bottom_first, bottom_step, bottom_bend) = top, bottom
    if top_bend > bottom_bend or (top_first < bottom_first and top_step > bottom_step):
        return None
    if top_first > bottom_first:
        half = max_terms // 2
        rise = top_step - bottom_step + (top_bend - bottom_bend) * (half // 2)
        if top_first + rise * half > bottom_first:  # the terms are still growing half way through
            return None
    scale = accuracy + _GUARD_BITS
    term: Any = 1 << scale  # an int or an fmpz
    if scale > _GMP_FROM_BITS:
        term = fmpz(term)
        max_terms = min(max_terms, _MAX_STORED_BITS // (scale + sum_bits))
    negligible = 1 << min(_GUARD_BITS + sum_bits, scale - 1)
    terms = []
    for up, down in zip(islice(_values(top), max_terms), _values(bottom)):  # noqa: B905 (a keyword is slow)
        terms.append(term)
        term = term * up // down
        if term < negligible:
            break
    else:
        return None
    length = len(terms)
    top_step += top_bend * (length - 1)
    bottom_step += bottom_bend * (length - 1)
    if top_step * down > bottom_step * up:
        up, down = top_step, bottom_step
    if top_bend * down > bottom_bend * up:
        up, down = top_bend, bottom_bend
    if term < 0 or up >= down:
        return None
    rounding = length * length * (2 * (max(terms) >> scale) + 2)
    return terms, scale, rounding + (term + length) * down // (down - up) + 1


def series_sum(top: Quadratic, bottom: Quadratic, accuracy: int, max_terms: int) -> arb:
    """The sum of the series that `scaled_terms` describes, or nan."""
    found = scaled_terms(top, bottom, accuracy, max_terms)
    if found is None:
        return DECLINED
    terms, scale, slack = found
    budget.check(2 * len(terms))
    return arb(sum(terms), slack) / (1 << scale)
