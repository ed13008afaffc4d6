"""Arithmetic on asymptotic series in x, as x grows without bound."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count, islice
from math import inf

import sympy
from sympy import Expr, S

from symevidence.balls.polynomials import factored
from symevidence.budget import spend
from symevidence.calculus.tidy import as_factors, size
from symevidence.errors import UnprovedError
from symevidence.parsing.arithmetic import check_power

# (p, q) is x^p log(x)^q, so that a larger tuple grows faster.
Scale = tuple[Fraction | float, Fraction | float]
Terms = Mapping[Scale, Expr]

ONE: Scale = (0, 0)
LOG: Scale = (0, 1)
EXACT: Scale = (-inf, 0)


class TooShort(Exception):
    """The known terms cancel, or do not reach far enough. Longer series may succeed."""


class Vanishes(Exception):
    """The coefficient in `args[0]` is 0, though it does not look it. A series without it may succeed."""


@dataclass(frozen=True)
class Series:
    """exp(growth) (terms + O(error)). Terms are in falling order, and `growth` has only unbounded ones."""

    terms: Terms
    error: Scale = EXACT
    growth: Terms = field(default_factory=dict)

    @property
    def is_zero(self) -> bool:
        return not self.terms and self.error == EXACT

    @property
    def size(self) -> Scale:
        return next(iter(self.terms), self.error)

    def lead(self) -> tuple[Scale, Expr]:
        if not self.terms:
            raise TooShort
        return self.size, self.terms[self.size]


def constant(value: Expr | int) -> Series:
    return Series({ONE: S(value)} if value != 0 else {})


def as_formula(terms: Terms, x: Expr) -> Expr:
    return sympy.Add(*(c * x ** S(p) * sympy.log(x) ** S(q) for (p, q), c in terms.items()))


class Arithmetic:
    """Operations that keep `length` terms. `sign_of` settles a coefficient's sign, and `zeros` are 0."""

    def __init__(self, length: int, sign_of: Callable[[Expr], int], zeros: Collection[Expr] = ()) -> None:
        self.length, self._sign_of, self.zeros = length, sign_of, zeros

    def sign(self, coefficient: Expr) -> int:
        if sign := self._sign_of(coefficient):
            return sign
        raise Vanishes(coefficient)

    def eventual_sign(self, series: Series) -> int:
        return 0 if series.is_zero else self.sign(series.lead()[1])

    def add(self, *parts: Series) -> Series:
        parts = tuple(part for part in parts if not part.is_zero)
        if not parts:
            return constant(0)
        growth = parts[0].growth
        for part in parts[1:]:
            if self._outgrows(part.growth, growth):
                growth = part.growth
        kept = [part for part in parts if not self._gap(part.growth, growth)]
        error = max(part.error for part in kept)
        if len(kept) < len(parts):  # the others are smaller than any power
            error = max(error, (max(part.size for part in kept)[0] - 2 * self.length, 0))
        return self._cut((term for part in kept for term in part.terms.items()), error, growth)

    def multiply(self, a: Series, b: Series) -> Series:
        if a.is_zero or b.is_zero:
            return constant(0)
        products = [(_times(s, t), c * d) for s, c in a.terms.items() for t, d in b.terms.items()]
        error = max(_times(a.error, b.size), _times(b.error, a.size))
        return self._cut(products, error, self._collect([*a.growth.items(), *b.growth.items()]))

    def scaled(self, series: Series, factor: Expr | int) -> Series:
        return self.multiply(constant(factor), series)

    def power(self, series: Series, exponent: sympy.Rational) -> Series:
        if series.is_zero and exponent > 0:
            return series
        if exponent.is_Integer and 0 < exponent <= 4:
            return series if exponent == 1 else self.multiply(series, self.power(series, exponent - 1))
        (p, q), coefficient, rest = self._factored(series)
        if self.sign(coefficient) < 0 and not exponent.is_Integer:
            raise UnprovedError("it takes a root of a number that becomes negative")
        check_power(coefficient, exponent)
        power = Fraction(exponent.p, exponent.q)
        growth = {scale: c * exponent for scale, c in series.growth.items()}
        front = Series({(p * power, q * power): coefficient**exponent}, EXACT, growth)
        return self.multiply(front, self.taylor((sympy.binomial(exponent, k) for k in count()), rest))

    def log(self, series: Series) -> Series:
        (p, q), coefficient, rest = self._factored(series)
        if q or self.sign(coefficient) < 0:
            raise UnprovedError("it holds the logarithm of a logarithm, or of a negative number")
        front = self._collect([*series.growth.items(), (LOG, S(p)), (ONE, sympy.log(coefficient))])
        mercator = (-((-S.One) ** k) / k if k else S.Zero for k in count())
        return self.add(Series(front), self.taylor(mercator, rest))

    def exp(self, series: Series) -> Series:
        is_slow = not series.growth and any(ONE < scale < LOG for scale in series.terms)
        if (is_slow or series.error >= ONE) and not series.growth and (bound := self._exp_bound(series)):
            return bound
        if is_slow:
            raise UnprovedError("it holds a factor that grows more slowly than any power")
        growth, level, rest = self.split(series)
        front = Series({ONE: sympy.exp(level)}, EXACT, growth)
        return self.multiply(front, self.taylor((1 / sympy.factorial(k) for k in count()), rest))

    def taylor(self, coefficients: Iterable[Expr], small: Series) -> Series:
        """The sum of coefficient k times small^k, for a series that tends to 0."""
        power, parts = constant(1), []
        for coefficient in islice(coefficients, self.length + 1):
            parts.append(self.scaled(power, coefficient))
            power = self.multiply(power, small)
        return self.add(*parts, Series({}, power.size))

    def split(self, series: Series) -> tuple[Terms, Expr, Series]:
        """The unbounded terms, the constant and the vanishing rest."""
        if series.growth:
            if self._outgrows(series.growth, {}):
                raise UnprovedError("it holds a function of something that grows exponentially")
            return {}, S.Zero, self._negligible()
        if series.error >= ONE:
            raise TooShort
        unbounded = {scale: c for scale, c in series.terms.items() if scale > ONE}
        rest = {scale: c for scale, c in series.terms.items() if scale < ONE}
        return unbounded, series.terms.get(ONE, S.Zero), Series(rest, series.error)

    def limit(self, series: Series) -> Expr:
        if next(iter(series.growth), None) == LOG:  # a power in symbols
            is_growing = self.sign(series.growth[LOG] + S(series.lead()[0][0])) > 0
            return self.eventual_sign(series) * S.Infinity if is_growing else S.Zero
        if self._outgrows(series.growth, {}) if series.growth else series.size > ONE:
            return self.eventual_sign(series) * S.Infinity
        return self.split(series)[1]

    def _exp_bound(self, series: Series) -> Series | None:
        """A bound on the exponential of a series that falls without bound, from its first term alone."""
        scale, coefficient = series.lead()
        if scale <= ONE or self.sign(coefficient) > 0:
            return None
        if scale == LOG and coefficient.is_Rational:
            return Series({}, (Fraction(coefficient.p, 2 * coefficient.q), 0))
        return self._negligible() if scale > LOG else Series({}, (0, -2 * self.length))

    def _negligible(self) -> Series:
        """Something smaller than every power."""
        return Series({}, (-2 * self.length, 0))

    def _factored(self, series: Series) -> tuple[Scale, Expr, Series]:
        """Scale, coefficient and rest, where the terms are coefficient * scale * (1 + rest)."""
        if series.is_zero:
            raise UnprovedError("it divides by 0, or takes its logarithm")
        (p, q), coefficient = series.lead()
        rest = [(_times(scale, (-p, -q)), c / coefficient) for scale, c in series.terms.items()][1:]
        return (p, q), coefficient, Series(self._collect(rest), _times(series.error, (-p, -q)))

    def _gap(self, a: Terms, b: Terms) -> Terms:
        return self._collect([*a.items(), *((scale, -c) for scale, c in b.items())])

    def _outgrows(self, a: Terms, b: Terms) -> bool:
        gap = Series(self._gap(a, b))
        if gap.size == LOG:
            raise UnprovedError(f"it depends on the power {gap.terms[LOG]}, which is not a rational number")
        return self.eventual_sign(gap) > 0

    def _collect(self, terms: Iterable[tuple[Scale, Expr]]) -> dict[Scale, Expr]:
        groups: dict[Scale, list[Expr]] = {}
        for scale, coefficient in terms:
            spend(300)
            groups.setdefault(scale, []).append(coefficient)
        sums = ((scale, _sum(groups[scale])) for scale in sorted(groups, reverse=True))
        return {scale: c for scale, c in sums if c != 0 and c not in self.zeros}

    def _cut(self, terms: Iterable[tuple[Scale, Expr]], error: Scale, growth: Terms) -> Series:
        known = list(self._collect(term for term in terms if term[0] > error).items())
        if len(known) > self.length:
            known, error = known[: self.length], known[self.length][0]
        power = growth.get(LOG)
        if power is None or not power.is_Rational:
            return Series(dict(known), error, growth)
        shift = (Fraction(power.p, power.q), 0)
        rest = {scale: c for scale, c in growth.items() if scale != LOG}
        return Series({_times(scale, shift): c for scale, c in known}, _times(error, shift), rest)


def _times(a: Scale, b: Scale) -> Scale:
    return EXACT if EXACT in (a, b) else (a[0] + b[0], a[1] + b[1])


def _sum(coefficients: list[Expr]) -> Expr:
    """A sum in a form in which cancellation shows."""
    whole = sympy.Add(*coefficients)
    if len(coefficients) == 1 or not whole.is_Add:
        return whole
    spend(20 * size(whole))
    whole = sympy.expand_log(whole) if whole.has(sympy.log) else whole
    if factored(whole):
        return as_factors(whole)
    spend(size(whole) ** 2)
    above, below = whole.as_numer_denom()
    return sympy.expand(above) / below
