"""Exact tests on counts: the probability of the outcomes that are no more probable than the one seen."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import comb, factorial, lcm, perm, prod

from flint import arb, ctx, fmpq

from symevidence.balls import budget
from symevidence.errors import LimitError, UnprovedError
from symevidence.limits import MAX_MULTINOMIAL_WORK

# While no factorial is past this one, a p-value is summed in rationals.
_EXACT_FACTORIAL = 4000
# Two outcomes this near are compared in rationals when balls cannot tell them apart.
_EXACT_DISTANCE = 20_000
_COMPARISON_BITS = 400


def fisher_p_value(n1: int, k1: int, n2: int, k2: int, side: int) -> fmpq | arb:
    """Fisher's test. `side` is 1 or -1 for a first rate that is greater or less, and 0 for either."""
    cells = k1, n1 - k1, k2, n2 - k2
    seen = _factorials([n1, n2, k1 + k2, n1 + n2 - k1 - k2], [n1 + n2, *cells])
    return _Outcomes(cells, (1, -1, -1, 1), fmpq(1), seen).p_value(side)


def hardy_weinberg_p_value(first: int, mixed: int, second: int) -> fmpq | arb:
    """Haldane's test, which is conditional on the numbers of the two alleles."""
    n = first + mixed + second
    seen = _factorials([n, 2 * first + mixed, 2 * second + mixed], [2 * n, first, mixed, second])
    seen *= type(seen)(2) ** mixed
    return _Outcomes((first, mixed, second), (1, -2, 1), fmpq(1, 4), seen).p_value(0)


def multinomial_p_value(counts: Sequence[int], probabilities: Sequence[fmpq]) -> fmpq | arb:
    """The exact multinomial test, for positive probabilities."""
    n = sum(counts)
    if len(counts) == 2:
        seen = _factorials([n], counts)
        seen *= prod(type(seen)(p) ** count for p, count in zip(probabilities, counts, strict=True))
        return _Outcomes(counts, (1, -1), probabilities[0] / probabilities[1], seen).p_value(0)
    # Each half of the cells is listed on its own, and the two lists are joined by a search.
    half = len(counts) // 2
    denominator = lcm(*(int(p.q) for p in probabilities))
    weights = [int(p * denominator) for p in probabilities]
    words = 1 + n * denominator.bit_length() // 1000
    if comb(n + len(counts) - half, n) * words > MAX_MULTINOMIAL_WORK:
        raise LimitError(
            f"the exact multinomial test has too many outcomes for {n} observations in {len(counts)} cells; "
            "ev_asymptotic uses the likelihood-ratio test instead"
        )
    observed = factorial(n) // prod(map(factorial, counts)) * prod(map(pow, weights, counts))
    left, right = _partial_outcomes(weights[:half], n), _partial_outcomes(weights[half:], n)
    total = 0
    for m in range(n + 1):
        budget.check()
        values = sorted(right[n - m])
        sums = [0, *accumulate(value * right[n - m][value] for value in values)]
        ways = comb(n, m)
        for value, times in left[m].items():
            total += ways * value * times * sums[bisect_right(values, observed // (ways * value))]
    return fmpq(total, denominator**n)


def _partial_outcomes(weights: Sequence[int], n: int) -> list[Counter[int]]:
    """For each total up to n, how often each term of (Σ weights)^total occurs."""
    terms = [Counter({weights[0] ** m: 1}) for m in range(n + 1)]
    for weight in weights[1:]:
        extended: list[Counter[int]] = [Counter() for _ in terms]
        for m, before in enumerate(terms):
            budget.check()
            factor = 1
            for count in range(n - m + 1):
                for value, times in before.items():
                    extended[m + count][value * factor] += times
                factor = factor * weight * (m + count + 1) // (count + 1)
        terms = extended
    return terms


def _factorials(above: Sequence[int], below: Sequence[int]) -> fmpq | arb:
    if max(*above, *below) <= _EXACT_FACTORIAL:
        return fmpq(prod(map(factorial, above)), prod(map(factorial, below)))
    return (_log_factorials(above) - _log_factorials(below)).exp()


def _log_factorials(numbers: Sequence[int]) -> arb:
    return sum((arb(number + 1).lgamma() for number in numbers), arb(0))


@dataclass(frozen=True)
class _Outcomes:
    """Outcome j has the cells counts + j·steps, and a probability in proportion to odds^j/∏ cell!.

    That is log-concave in j. Outcome 0 was observed, and has probability `seen`.
    """

    counts: Sequence[int]
    steps: Sequence[int]
    odds: fmpq
    seen: fmpq | arb

    def p_value(self, side: int) -> fmpq | arb:
        if side and not self._end(-side):
            return fmpq(1)
        if side:
            rising = self._ratio(0, side) > 1
            return 1 - self._tail(-side, -side) if rising else self._tail(0, side)
        inward = next((way for way in (1, -1) if self._ratio(0, way) > 1), None)
        if inward is None:
            return fmpq(1)
        ahead = range(inward, self._end(inward) + inward, inward)
        first = bisect_left(ahead, True, key=self._is_no_more_probable)
        return self._tail(0, -inward) + (self._tail(ahead[first], inward) if first < len(ahead) else 0)

    def _cells(self, j: int) -> list[int]:
        return [count + j * step for count, step in zip(self.counts, self.steps, strict=True)]

    def _end(self, way: int) -> int:
        pairs = zip(self.counts, self.steps, strict=True)
        return way * min(count // abs(step) for count, step in pairs if step * way < 0)

    def _ratio(self, j: int, move: int) -> fmpq:
        """The probability of outcome j + move over that of outcome j."""
        above = below = 1
        for count, step in zip(self.counts, self.steps, strict=True):
            cell, change = count + j * step, move * step
            if change < 0:
                above *= perm(cell, -change)
            else:
                below *= perm(cell + change, change)
        return self.odds**move * above / below

    def _relative(self, j: int) -> arb:
        """`_ratio(0, j)` as a ball."""
        return (
            j * arb(self.odds).log() + _log_factorials(self.counts) - _log_factorials(self._cells(j))
        ).exp()

    def _is_no_more_probable(self, j: int) -> bool:
        with ctx.workprec(_COMPARISON_BITS):
            relative = self._relative(j)
        if not relative.contains(1):
            return bool(relative < 1)
        if self.odds == 1 and sorted(self._cells(j)) == sorted(self.counts):
            return True
        if abs(j) > _EXACT_DISTANCE:
            raise UnprovedError("could not prove whether two outcomes of the exact test are equally probable")
        return bool(self._ratio(0, j) <= 1)

    def _tail(self, start: int, way: int) -> fmpq | arb:
        """The probability from `start` to the end, where the outcomes get less probable all the way."""
        exact = isinstance(self.seen, fmpq)
        total = term = self.seen * (self._ratio(0, start) if exact else self._relative(start))
        for j in range(start, self._end(way), way):
            ratio = self._ratio(j, way)
            if j % 64 == 0 and not exact and ratio < 1:
                budget.check()
                rest = term / (1 - ratio)
                if rest < arb(total).mid() * arb(2) ** -ctx.prec:
                    return total + arb(0).union(rest)
            term *= ratio
            total += term
        return total
