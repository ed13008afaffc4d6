"""Rational functions in lowest terms, and their factors. FLINT is far quicker at this than sympy."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, reduce
from math import inf, prod
from operator import add, mul
from typing import ClassVar, Self

from flint import fmpq_mpoly, fmpq_mpoly_ctx, fmpz_mpoly, fmpz_mpoly_ctx
from sympy import Add, Expr, Integer, Mul, Pow, Rational, S, default_sort_key

_MAX_DEGREE = 12
_MAX_TERMS = 400


class _TooLarge(Exception):
    pass


class RationalFunction:
    """A quotient of polynomials with whole coefficients. Equal functions have the same two parts."""

    __slots__ = ("_hash", "denom", "numer")
    max_terms: ClassVar[float] = inf  # of a sum or a product, before it is reduced

    def __init__(self, numer: fmpz_mpoly, denom: fmpz_mpoly | None = None) -> None:
        """The two must have no common factor."""
        if denom is None:
            denom = numer.context().constant(1)
        elif denom.is_zero():
            raise ZeroDivisionError
        elif denom.leading_coefficient() < 0:
            numer, denom = -numer, -denom
        self.numer, self.denom, self._hash = numer, denom, 0

    @classmethod
    @cache
    def generators(cls, count: int) -> tuple[Self, ...]:
        return tuple(map(cls, fmpz_mpoly_ctx.get(("x", count), "lex").gens()))

    def constant(self, value: int) -> Self:
        """A whole number, in the same generators."""
        return type(self)(self.numer.context().constant(value))

    def _reduced(self, numer: fmpz_mpoly, denom: fmpz_mpoly) -> Self:
        if len(numer) + len(denom) > self.max_terms:
            raise _TooLarge
        if denom.is_one() or denom.is_zero():
            return type(self)(numer, denom)
        common = numer.gcd(denom)
        return type(self)(numer / common, denom / common)

    def __add__(self, other: Self | int) -> Self:
        numer, denom = _parts(other)
        return self._reduced(self.numer * denom + numer * self.denom, self.denom * denom)

    def __mul__(self, other: Self | int) -> Self:
        numer, denom = _parts(other)
        return self._reduced(self.numer * numer, self.denom * denom)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Self | int) -> Self:
        numer, denom = _parts(other)
        return self._reduced(self.numer * denom, self.denom * numer)

    def __neg__(self) -> Self:
        return type(self)(-self.numer, self.denom)

    def __sub__(self, other: Self) -> Self:
        return self + -other

    def __pow__(self, power: int) -> Self:
        numer, denom = (self.numer, self.denom) if power >= 0 else (self.denom, self.numer)
        return type(self)(numer ** abs(power), denom ** abs(power))

    def __bool__(self) -> bool:
        return not self.numer.is_zero()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RationalFunction | int) and (self.numer, self.denom) == _parts(other)

    def __hash__(self) -> int:
        self._hash = self._hash or hash((str(self.numer), str(self.denom)))  # FLINT's have no hash
        return self._hash

    @property
    def sides(self) -> tuple[Self, Self]:
        """The numerator and the denominator."""
        return type(self)(self.numer), type(self)(self.denom)

    @property
    def whole_number(self) -> int | None:
        is_whole = self.denom.is_one() and self.numer.is_constant()
        return int(self.numer.leading_coefficient()) if is_whole else None

    def holds(self, index: int) -> bool:
        """Whether it depends on the generator with this index."""
        return not (self.numer.derivative(index).is_zero() and self.denom.derivative(index).is_zero())

    def whole_multiple(self, index: int) -> int:
        """The floor of the coefficient of one generator, alone, in the polynomial part."""
        count = self.numer.context().nvars()
        rationals = fmpq_mpoly_ctx.get(("x", count), "lex")
        quotient = fmpq_mpoly(self.numer, rationals) // fmpq_mpoly(self.denom, rationals)
        return int(quotient[tuple(int(k == index) for k in range(count))].floor())

    def terms(self) -> Iterator[tuple[int, dict[int, int]]]:
        """Each coefficient of the numerator, with the power of each generator in its term."""
        for degrees, coefficient in self.numer.terms():
            yield int(coefficient), {index: int(k) for index, k in enumerate(degrees) if k}

    def as_expr(self, meanings: Sequence[Expr]) -> Expr:
        """With a formula for each generator that it holds."""
        numer = Add(
            *(Mul(Integer(c), *(meanings[x] ** k for x, k in powers.items())) for c, powers in self.terms())
        )
        return numer if self.denom.is_one() else numer / self.sides[1].as_expr(meanings)

    def factors(
        self, is_workable: Callable[[fmpz_mpoly], bool] | None = None
    ) -> tuple[int, list[tuple[Self, int]]]:
        """The numerator as a whole number times powers. What is not workable gives up only a monomial."""
        if is_workable:
            monomial = self.numer.term_content() * (-1 if self.numer.leading_coefficient() < 0 else 1)
            if not is_workable(rest := self.numer / monomial):
                content, factors = type(self)(monomial).factors()
                return content, [*factors, (type(self)(rest), 1)]
        whole, powers = self.numer.factor()
        return int(whole), [(type(self)(base), int(k)) for base, k in powers]


def _parts(x: RationalFunction | int) -> tuple[fmpz_mpoly | int, fmpz_mpoly | int]:
    return (x, 1) if isinstance(x, int) else (x.numer, x.denom)


def dense_size(polynomial: fmpz_mpoly) -> int:
    """The words that it would take with all its zeros. Factoring and reducing cost about as much."""
    words = 1 + max(c.bit_length() for c in polynomial.coeffs()) // 64
    return words * prod(int(degree) + 1 for degree in polynomial.degrees() if degree)


class _Short(RationalFunction):
    __slots__ = ()
    max_terms = _MAX_TERMS


def _is_small_power(expr: Expr) -> bool:
    return expr.is_Pow and expr.exp.is_Integer and abs(expr.exp) <= _MAX_DEGREE


def _is_root(expr: Expr) -> bool:
    """Whether this is a whole power of the square root of a symbol."""
    if not (expr.is_Pow and expr.base.is_Symbol and expr.exp.is_Rational):
        return False
    return expr.exp.q == 2 and abs(expr.exp) <= _MAX_DEGREE


def _collect(expr: Expr, leaves: set[Expr]) -> None:
    if expr.is_Add or expr.is_Mul:
        for argument in expr.args:
            _collect(argument, leaves)
    elif _is_small_power(expr):
        _collect(expr.base, leaves)
    elif not expr.is_Rational:
        leaves.add(Pow(expr.base, S.Half) if _is_root(expr) else expr)


@lru_cache(maxsize=4096)
def factored(expr: Expr) -> tuple[Rational, tuple[tuple[Expr, int], ...]] | None:
    """expr as a rational times powers of irreducible polynomials in its other parts; None if too large."""
    found: set[Expr] = set()
    _collect(expr, found)
    roots = {leaf.base: leaf for leaf in found if _is_root(leaf)}
    leaves = sorted(found - set(roots), key=default_sort_key)
    ring = _Short.generators(max(1, len(leaves)))
    generators = dict(zip(leaves, ring, strict=False))
    generators |= {symbol: generators[root] ** 2 for symbol, root in roots.items()}

    def fraction(part: Expr) -> _Short:
        if part in generators:
            return generators[part]
        if part.is_Rational:
            return ring[0].constant(part.p) / part.q
        if not part.is_Pow:
            return reduce(mul if part.is_Mul else add, map(fraction, part.args))
        base = generators[roots[part.base]] if _is_root(part) else fraction(part.base)
        if max(len(base.numer), len(base.denom)) ** abs(part.exp.p) > _MAX_TERMS**2:
            raise _TooLarge
        return base**part.exp.p

    try:
        (top, above), (bottom, below) = (side.factors() for side in fraction(expr).sides)
    except (_TooLarge, ZeroDivisionError):
        return None
    powers = [*above, *((base, -k) for base, k in below)]
    return Rational(top, bottom), tuple((base.as_expr(leaves), k) for base, k in powers)
