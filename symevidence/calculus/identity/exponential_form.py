"""A normal form in which the laws of powers, roots and logarithms are plain algebra.

A value is a quotient of sums of terms c·exp(t), where c and t are rational functions of generators. A
generator is a symbol, the logarithm of an irreducible polynomial, or a function that is left unopened. So
b^e is exp(e·log b), and a product of powers adds exponents. Logarithms are principal, and one is split
only over factors that are known to be positive.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeAlias

import sympy

from symevidence import limits
from symevidence.balls.polynomials import RationalFunction, dense_size
from symevidence.budget import spend

Terms: TypeAlias = dict[RationalFunction, RationalFunction]  # t -> c

MAX_EXPANDED_POWER = 32
_MAX_DENSE_SIZE = 200_000  # what a greatest common divisor costs grows with the product of the degrees
_MAX_FACTORED_SIZE = 5_000
_MAX_COEFFICIENT_BITS = 4_000


class GiveUp(Exception):
    """The proof would cost too much, or a formula is undefined."""


class OutOfGenerators(Exception):
    """The caller should start again with more."""


@dataclass(frozen=True)
class Form:
    above: Terms
    below: Terms


class Algebra:
    """`sign` gives 1 or -1 for a formula that is proved never to have the other sign, and else None."""

    def __init__(self, generators: int, sign: Callable[[sympy.Expr], int | None]) -> None:
        self.generators, self._sign_of = RationalFunction.generators(generators), sign
        self.zero, self.one = map(self.generators[0].constant, (0, 1))
        self._indices: dict[Hashable, int] = {}
        self.meanings: list[sympy.Expr] = []
        self._logarithms: dict[int, RationalFunction] = {}  # generator -> that of which it is the logarithm
        self._maybe_complex: set[int] = set()
        self._unit: Terms = {self.zero: self.one}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._indices

    def generator(self, key: Hashable, meaning: sympy.Expr) -> RationalFunction:
        """`meaning` is its value, from which its sign is found."""
        index = self._indices.setdefault(key, len(self._indices))
        if index >= len(self.generators):
            raise OutOfGenerators
        if index == len(self.meanings):
            self.meanings.append(meaning)
        return self.generators[index]

    def meaning(self, value: RationalFunction) -> sympy.Expr:
        return value.as_expr(self.meanings)

    def form(self, value: RationalFunction) -> Form:
        return Form({self.zero: self._checked(value)} if value else {}, self._unit)

    def rational(self, value: Form) -> RationalFunction:
        """The value with a generator for each exp(t), so that it can be an exponent or an argument."""
        above, below = self.zero, self.zero
        for t, c in value.above.items():
            above = self._checked(above + c * self._exponential_generator(t))
        for t, c in value.below.items():
            below = self._checked(below + c * self._exponential_generator(t))
        return self._checked(above / below)

    def add(self, a: Form, b: Form) -> Form:
        if a.below == b.below:
            return Form(self._plus(a.above, b.above), a.below)
        above = self._plus(self._times(a.above, b.below), self._times(b.above, a.below))
        return Form(above, self._times(a.below, b.below))

    def multiply(self, a: Form, b: Form) -> Form:
        return Form(self._times(a.above, b.above), self._times(a.below, b.below))

    def power(self, base: Form, exponent: RationalFunction) -> Form:
        whole = exponent.whole_number
        if whole is None or abs(whole) > MAX_EXPANDED_POWER:
            return self.exp(self._checked(exponent * self.log(base)))
        result, factor = self.form(self.one), base if whole > 0 else self._reciprocal(base)
        for _ in range(abs(whole)):
            result = self.multiply(result, factor)
        return result

    def exp(self, t: RationalFunction) -> Form:
        return Form(dict([self._term(t, self.one)]), self._unit)

    def log(self, value: Form) -> RationalFunction:
        if not value.above:
            raise GiveUp
        if len(value.above) == 1 and value.below == self._unit:
            ((t, c),) = value.above.items()
            if self._is_real(t):
                return self._checked(t + self._log_rational(c))
        return self._log_rational(self.rational(value))

    def absolute(self, value: Form) -> Form:
        if not value.above:
            return value
        return self.exp(self.log(self.multiply(value, value)) / 2)

    def _checked(self, value: RationalFunction) -> RationalFunction:
        spend(150 + 60 * len(value.numer) * len(value.denom))
        for polynomial in (value.numer, value.denom):
            if len(polynomial) > limits.MAX_IDENTITY_TERMS or (
                len(polynomial) > 1 and dense_size(polynomial) > _MAX_DENSE_SIZE
            ):
                raise GiveUp
        return value

    def _plus(self, a: Terms, b: Terms) -> Terms:
        total = dict(a)
        for t, c in b.items():
            total[t] = self._checked(total[t] + c) if t in total else c
        return {t: c for t, c in total.items() if c}

    def _times(self, a: Terms, b: Terms) -> Terms:
        if a is self._unit or b is self._unit:
            return b if a is self._unit else a
        total: Terms = {}
        for s, c in a.items():
            for t, d in b.items():
                total = self._plus(total, dict([self._term(self._checked(s + t), self._checked(c * d))]))
        return total

    def _reciprocal(self, value: Form) -> Form:
        if not value.above:
            raise GiveUp
        if len(value.above) > 1:
            return Form(value.below, value.above)
        ((t, c),) = value.above.items()
        return Form(self._times(value.below, dict([self._term(-t, c**-1)])), self._unit)

    def _term(self, t: RationalFunction, c: RationalFunction) -> tuple[RationalFunction, RationalFunction]:
        """c·exp(t), with whole multiples of logarithms moved out of t: x^(3/2) is x·x^(1/2)."""
        for index, base in self._logarithms.items():
            if t.holds(index) and (whole := t.whole_multiple(index)):
                logarithm, prime = self.generators[index], base.whole_number
                if prime and abs(whole) * prime.bit_length() <= _MAX_COEFFICIENT_BITS:
                    t, c = t - whole * logarithm, c * base**whole
                elif abs(whole) <= MAX_EXPANDED_POWER:
                    t -= whole * logarithm
                    for _ in range(abs(whole)):
                        c = self._checked(c * base if whole > 0 else c / base)
        return t, c

    def _exponential_generator(self, t: RationalFunction) -> RationalFunction:
        if not t:
            return self.one
        meaning = sympy.exp(self.meaning(t), evaluate=False) if self._is_real(t) else sympy.Dummy()
        return self.generator(("exp", t), meaning)

    def _is_real(self, t: RationalFunction) -> bool:
        return not any(map(t.holds, self._maybe_complex))

    def _log_rational(self, value: RationalFunction) -> RationalFunction:
        total, rest = self.zero, self.one
        for polynomial, direction in zip(value.sides, (1, -1), strict=True):
            # A polynomial that stays whole can cost a proof, but never give a false one.
            content, factors = polynomial.factors(
                lambda p: dense_size(p) <= _MAX_FACTORED_SIZE and max(p.degrees()) <= MAX_EXPANDED_POWER
            )
            rest *= 1 if content > 0 else -1
            for prime, count in _primes(abs(content)).items():
                total += direction * count * self._logarithm(self.one * prime)
            for base, count in factors:
                count, sign = direction * count, self._sign_of(self.meaning(base))
                if sign:
                    total += count * self._logarithm(sign * base)
                    rest *= sign ** (count % 2)
                else:
                    total += count // 2 * self._logarithm(self._checked(base**2)) if count // 2 else 0
                    rest = self._checked(rest * base ** (count % 2))
        return total if rest == 1 else total + self._logarithm(rest, real=False)

    def _logarithm(self, base: RationalFunction, real: bool = True) -> RationalFunction:
        logarithm = self.generator(
            ("log", base), sympy.log(self.meaning(base), evaluate=False) if real else sympy.Dummy()
        )
        index = self._indices["log", base]
        self._logarithms[index] = base
        if not real:
            self._maybe_complex.add(index)
        return logarithm


def _primes(number: int) -> dict[int, int]:
    if number.bit_length() > _MAX_COEFFICIENT_BITS:
        return {number: 1}
    return {int(p): int(count) for p, count in sympy.factorint(number, limit=2**12).items()}
