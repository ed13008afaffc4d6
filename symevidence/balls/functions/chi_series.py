"""The Maclaurin series of K(y) = E[exp(uy)] and of its logarithm, for a chi variable u on n df."""

import math
from collections.abc import Callable
from functools import lru_cache

from flint import arb, arb_poly, arb_series, ctx

_LEAST_PRECISION = 191
_MAX_LOG_TERMS = 160  # past this, K itself is quicker

_Terms = Callable[[int, int, int, list[arb]], list[arb]]  # the last argument is the first terms, if known


def _terms(top: int, bottom: int, length: int, known: list[arb]) -> list[arb]:
    terms = known or [arb(1), (arb(top) / (2 * bottom)).rising(0.5) * arb(2).sqrt()]
    for j in range(len(terms) - 2, length - 2):
        terms.append(terms[j] * (top + j * bottom) / ((j + 1) * (j + 2) * bottom))
    return terms


def _log_terms(top: int, bottom: int, length: int, known: list[arb]) -> list[arb]:
    """They are smaller than those of K by a factor of up to about 4n each, which cancels."""
    length += length // 3  # as they are all made again for one more
    cap, ctx.cap = ctx.cap, length
    try:
        with ctx.workprec(ctx.prec + length * ((top // bottom).bit_length() + 2)):
            terms = arb_series(_terms(top, bottom, length, [])).log().coeffs()
    finally:
        ctx.cap = cap
    return [+term for term in terms]


class _Series:
    """For n = top/bottom. It is kept at the greatest precision that was asked for, and grows as needed."""

    def __init__(self, terms: _Terms, top: int, bottom: int) -> None:
        self._terms, self._top, self._bottom = terms, top, bottom
        self._precision, self._series = 0, arb_poly()
        self._known: list[arb] = []

    def up_to(self, length: int) -> arb_poly:
        if ctx.prec > self._precision:
            self._precision, self._known = max(ctx.prec, _LEAST_PRECISION), []
        if length > len(self._known):
            with ctx.workprec(self._precision):
                self._known = self._terms(self._top, self._bottom, length, self._known)
            self._series = arb_poly(self._known)
        return self._series.truncate(length)


_series = lru_cache(maxsize=1024)(_Series)


def chi_series(top: int, bottom: int, length: int, is_log: bool = False) -> arb_poly:
    """The first terms of K or of log K, for n = top/bottom."""
    return _series(_log_terms if is_log else _terms, top, bottom).up_to(length)


def log_length(n: float, reach: float, nats: float) -> int:
    """The terms of log K that leave an error of at most exp(-nats) for |y| <= reach, or 0 if it is too far.

    Let m = n - 1/2 >= 7/2, q = sqrt(m + y^2/4) and e = K'/K - y/2 - q. As K'' = yK' + nK, we have
    e' = -q' - 2qe - e^2. In the strip (Im y)^2 <= 3m, Re q >= sqrt(m)/2 and |q'| <= sqrt(3)/2 < m/4. So from
    the far left, where e vanishes, |e| cannot rise through sqrt(m)/2. In the disc of radius R = sqrt(3m),
    then, |K'/K - y/2| <= 1.83 sqrt(m). By Cauchy's estimate, the term k >= 3 of log K is at most
    (3.2 m/k) |y/R|^k.
    """
    m = n - 0.5
    if n < 4 or (ratio := reach / math.sqrt(3 * m) + 1e-9) > 0.9:
        return 0
    length = max(3, 1 + int((nats + math.log(1.1 * m / (1 - ratio))) / -math.log(ratio)))
    return length if length <= _MAX_LOG_TERMS else 0
