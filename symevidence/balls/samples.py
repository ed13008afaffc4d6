"""Sums and extremes over the rows of a sample. What is found from the data alone is kept with them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, reduce
from itertools import cycle, product, repeat
from math import comb, prod
from operator import mul
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, ref

from flint import arb, arb_poly, ctx, fmpq

from symevidence.balls import budget, elementary, exact
from symevidence.balls.cubature.intervals import Interval
from symevidence.balls.numbers import ONE, ZERO, Function, Number, ball
from symevidence.budget import spend, spent
from symevidence.errors import InputError
from symevidence.special.samples import Column

Columns = tuple[Column, ...]

_FACTORS_AT_ONCE = 32  # whole numbers multiplied exactly, before their product becomes a ball
_ROOTS_AT_ONCE = 16  # of one polynomial; more cost more to multiply out than they save
_FEW_VALUES = 3
_MEMORY: WeakKeyDictionary[Column, dict[Hashable, Any]] = WeakKeyDictionary()


_Found = TypeVar("_Found")


def _kept(columns: Columns, what: Hashable, find: Callable[[], _Found]) -> _Found:
    """find(), which is called once for as long as these columns live."""
    memory, key = _MEMORY.setdefault(columns[0], {}), (what, *map(ref, columns[1:]))
    if key not in memory:
        if len({len(column) for column in columns}) > 1:
            raise InputError("lists that are summed together must be equally long")
        memory[key] = find()
    return memory[key]


def remembered(formula: Hashable, values: tuple[Any, ...], find: Callable[[], Number]) -> Number:
    """find(), which is `formula` at these values. Its last result serves all programs, if precise enough."""
    numbers = [x for x in values if type(x) is not Column]
    if not all(type(x) is fmpq for x in numbers):
        return find()
    last: list[Any] = _kept(
        tuple(x for x in values if type(x) is Column)[:1], formula, lambda: [None, 0, None, 0]
    )
    key = [ref(x) if type(x) is Column else x for x in values]
    if key != last[0] or (type(last[2]) is not fmpq and ctx.prec > last[1]):
        start = spent()
        last[:] = key, ctx.prec, exact.plain(find()), spent() - start
    else:
        spend(last[3])  # so that the count does not depend on what was asked before
    return last[2]


class Rows:
    """The different rows of some columns, and how often each occurs."""

    def __init__(self, columns: Columns) -> None:
        lists = [column.numerators for column in columns]
        tally = Counter(lists[0] if len(lists) == 1 else zip(*lists, strict=True))
        self._numerators: list[Any] = [list(tally)] if len(lists) == 1 else list(zip(*tally, strict=True))
        self._denominators = [column.denominator for column in columns]
        self.counts = list(tally.values())
        self.are_distinct = len(tally) == len(lists[0])

    @cached_property
    def values(self) -> list[list[fmpq]]:
        """A list for each column."""
        return [
            list(map(fmpq, tops, repeat(bottom)))
            for tops, bottom in zip(self._numerators, self._denominators, strict=True)
        ]


def rows(*columns: Column) -> Rows:
    return _kept(columns, Rows, lambda: Rows(columns))


class Groups:
    """Rows in groups of neighbours. A sum over these holds the true sum, however large the sample."""

    are_distinct = False

    def __init__(self, sample: Rows, count: int) -> None:
        columns = sample.values
        groups = [list(range(len(sample.counts)))]
        # Columns of few values are parted first, so that those stay exact.
        few = [column for column in columns if len(set(map(float, column))) <= _FEW_VALUES]
        for column in few:
            groups = [
                [i for i in group if column[i] == x] for group in groups for x in {column[i] for i in group}
            ]
        for column in cycle([column for column in columns if column not in few]):
            if len(groups) >= count:
                break
            ordered = (sorted(group, key=column.__getitem__) for group in groups)
            groups = [half for x in ordered for half in (x[: len(x) // 2], x[len(x) // 2 :]) if half]
        # Outliers would leave the outer groups wide, so the widest are parted again.
        for values in (list(map(float, column)) for column in columns if column not in few):
            for _ in range(count // 2):
                spans = [(min(x), max(x)) for x in ([values[i] for i in group] for group in groups)]
                index, (lo, hi) = max(enumerate(spans), key=lambda pair: pair[1][1] - pair[1][0])
                is_low = {i: values[i] <= (lo + hi) / 2 for i in groups.pop(index)}
                halves = ([i for i in is_low if is_low[i] == side] for side in (True, False))
                groups += filter(None, halves)
        self.counts = [sum(sample.counts[i] for i in group) for group in groups]
        self.values = [[_span([column[i] for i in group]) for group in groups] for column in columns]


def _span(values: list[fmpq]) -> Number:
    lo, hi = min(values), max(values)
    return lo if lo == hi else Interval.of(lo).hull(Interval.of(hi))


def groups(columns: Columns, count: int) -> Rows | Groups:
    sample = rows(*columns)
    return sample if len(sample.counts) <= count else _kept(columns, count, lambda: Groups(sample, count))


def each(term: Callable[..., Number], *lists: Sequence[Number]) -> list[Number]:
    values = list(map(term, *lists))
    budget.check(len(values) * (3 if type(values[0]) in (arb, fmpq) else 40))
    return values


def total(sample: Rows | Groups, terms: Sequence[Number]) -> Number:
    if not sample.are_distinct:
        terms = [x if count == 1 else x * fmpq(count) for x, count in zip(terms, sample.counts, strict=True)]
    return sum(terms[1:], terms[0])


def total_of_logs(sample: Rows, values: Sequence[Number]) -> Number:
    """The sum of the logarithms: by one logarithm, where a product of the values loses nothing."""
    first = values[0]
    if type(first) is fmpq or (type(first) is arb and first.rel_accuracy_bits() > 30):
        powers = values if sample.are_distinct else map(elementary.whole_power, values, sample.counts)
        whole = prod(powers, start=arb(1))
        if type(whole) is arb and whole.rel_accuracy_bits() > 10 and all(x > ZERO for x in values):
            return whole.log()
    return total(sample, [elementary.log(exact.inexact(x)) for x in values])


def log_of_shifted_product(sample: Rows, shifts: Sequence[Number]) -> Function:
    """The sum of log(x + shift) as a function of x > 0, for shifts that are not negative.

    The factors are multiplied out once, so that Arb runs the loop. No term is negative, so none cancels.
    """
    budget.check(3 * len(shifts))
    roots = defaultdict(list)
    for shift, count in zip(shifts, sample.counts, strict=True):
        roots[count].append(-ball(shift))
    products = [
        (count, [arb_poly.from_roots(x[i : i + _ROOTS_AT_ONCE]) for i in range(0, len(x), _ROOTS_AT_ONCE)])
        for count, x in roots.items()
    ]

    def value(x: Number) -> arb:
        budget.check(len(shifts) / 2)
        at = ball(x)
        logs = [prod([part(at) for part in parts], start=arb(1)).log() * count for count, parts in products]
        return sum(logs, arb(0))

    return value


def total_of_linear_logs(column: Column, a: Number, b: Number) -> Number:
    """The sum of log(a + b y). With rational a and b it is the logarithm of a product of whole numbers."""
    if type(a) is not fmpq or type(b) is not fmpq or not min(a + b * end for end in extremes(column)) > 0:
        sample = rows(column)
        return total_of_logs(sample, each(lambda y: a + b * y, *sample.values))
    shift, scale, bottom = int(a.p * b.q) * column.denominator, int(b.p * a.q), a.q * b.q * column.denominator
    tops = column.numerators if (shift, scale) == (0, 1) else [shift + scale * y for y in column.numerators]
    with ctx.workprec(ctx.prec + 32):
        starts = range(0, len(tops), _FACTORS_AT_ONCE)
        whole = prod((prod(tops[start : start + _FACTORS_AT_ONCE]) for start in starts), start=arb(1))
        ratio = whole / arb(bottom) ** len(tops)
        return ZERO if ratio == 1 else ratio.log()


def extremes(column: Column) -> tuple[fmpq, fmpq]:
    """The least and the greatest element."""

    def find() -> tuple[fmpq, fmpq]:
        least, greatest = (fmpq(pick(column.numerators), column.denominator) for pick in (min, max))
        return least, greatest

    return _kept((column,), extremes, find)


def greatest(values: Sequence[Number]) -> Number:
    return reduce(elementary.larger, values)


def least(values: Sequence[Number]) -> Number:
    return reduce(elementary.smaller, values)


def power_sum(columns: Columns, powers: tuple[int, ...]) -> fmpq:
    """The sum over the rows of the product of each column to its power."""
    used = [(column, power) for column, power in zip(columns, powers, strict=True) if power]
    if not used:
        return fmpq(len(columns[0]))

    def find() -> fmpq:
        factors = [column for column, power in used for _ in range(power)]
        terms = reduce(lambda a, b: map(mul, a, b), (iter(column.numerators) for column in factors))
        return fmpq(sum(terms), prod(column.denominator for column in factors))

    return _kept(tuple(column for column, _ in used), tuple(power for _, power in used), find)


def mean(column: Column) -> fmpq:
    return power_sum((column,), (1,)) / len(column)


def centred_power_sum(columns: Columns, powers: tuple[int, ...]) -> fmpq:
    """`power_sum` of the deviations from the means, by the binomial theorem."""
    result = ZERO
    for kept in product(*(range(power + 1) for power in powers)):
        weights = (
            comb(power, k) * (-mean(column)) ** (power - k)
            for column, power, k in zip(columns, powers, kept, strict=True)
        )
        result += prod(weights, start=ONE) * power_sum(columns, kept)
    return result
