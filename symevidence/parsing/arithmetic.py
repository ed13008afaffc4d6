"""Exact arithmetic for both grammars. Each operation refuses what is undefined or too large to build."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import gcd, isqrt, log2
from typing import TypeAlias

import sympy

from symevidence import limits
from symevidence.balls import sympy_decisions
from symevidence.balls.constants import rough_value
from symevidence.errors import LimitError, ParseError
from symevidence.special import Defined, Held
from symevidence.special.domains import conditions_in, conditions_of

sympy_decisions.install()  # every constant of a user's comes in through this module

Scalar: TypeAlias = int | Fraction | sympy.Expr

HALF = Fraction(1, 2)
MAX_BITS = int(limits.MAX_NUMBER_DIGITS * log2(10)) + 1
MAX_RADICAND_BITS = int(limits.MAX_RADICAND_DIGITS * log2(10)) + 1
_TRIAL_DIVISION_BELOW = 2**32
_HIGH_ROOT = 100
_HARD_BITS = 400
_EASY_DEPTH = 3
_NOT_REAL = (sympy.nan, sympy.zoo, sympy.I)


def too_large() -> LimitError:
    return LimitError(f"an exact number would have more than {limits.MAX_NUMBER_DIGITS:,} digits")


def is_rational(value: object) -> bool:
    # isinstance on Fraction goes through the slow abstract base classes.
    return type(value) is int or type(value) is Fraction


def bits(value: int | Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def rational(value: int | Fraction) -> int | Fraction:
    """A rational within the size limit, as an int if it is whole."""
    if bits(value) > MAX_BITS:
        raise too_large()
    return value.numerator if value.denominator == 1 else value


def numeral(text: str) -> int | Fraction:
    """The exact value of a well-formed decimal numeral."""
    if len(text) < 24 and "e" not in text and "E" not in text:
        whole, _, decimals = text.partition(".")
        if not decimals.strip("0"):
            return int(whole + "0") // 10
        return Fraction(int(whole + decimals), 10 ** len(decimals))
    exponent = text.lower().partition("e")[2]
    if exponent and abs(float(exponent)) > limits.MAX_NUMBER_DIGITS:
        raise too_large()
    return rational(Fraction(Decimal(text)))


def to_sympy(value: Scalar) -> sympy.Expr:
    if type(value) is int:
        whole = sympy.Integer(value)
        if value.bit_length() > MAX_RADICAND_BITS:
            _leave_primality_open(whole)
        return whole
    if type(value) is Fraction:
        return sympy.Rational.from_coprime_ints(value.numerator, value.denominator)
    return value


def _leave_primality_open(number: sympy.Rational) -> None:
    """sympy tries facts in random order, of a number and of a `Max` of it, and this one takes minutes."""
    _ = number.is_extended_positive  # which also gives the number a record of its own
    for fact in ("prime", "composite"):
        number._assumptions.setdefault(fact, None)


def from_sympy(expr: sympy.Expr) -> Scalar:
    """A result of sympy's as a scalar, if it is real and within the size limit."""
    if expr.is_Rational:
        return rational(Fraction(expr.p, expr.q))
    for term in sympy.Add.make_args(expr):
        for factor in sympy.Mul.make_args(term):
            if factor.is_Rational:
                if (size := bits(factor)) > MAX_BITS:
                    raise too_large()
                if size > MAX_RADICAND_BITS:
                    _leave_primality_open(factor)
            elif factor in _NOT_REAL or isinstance(factor, sympy.AccumBounds):
                raise ParseError("this is not a real number")
    return expr


def constant(value: Scalar) -> float | None:
    """The rough value of a constant, or None if it has symbols or would be slow to find."""
    if is_rational(value):
        return float(max(-1e300, min(value, 1e300)))
    expr = to_sympy(value)
    return rough_value(expr) if expr.is_number else None


def moderate(value: Scalar) -> float | None:
    """`constant`, for an exponent or argument, on whose size the cost of every later step depends."""
    rough = constant(value)
    if rough is not None and abs(rough) > 10.0**limits.MAX_ARGUMENT_DIGITS and not is_infinite(value):
        raise LimitError(f"an exponent or argument is beyond 1e{limits.MAX_ARGUMENT_DIGITS}")
    return rough


@lru_cache(maxsize=4096)
def _depth(expr: sympy.Basic) -> int:
    if isinstance(expr, Held):
        return _depth(expr.value)
    is_level = expr.is_Function or (expr.is_Pow and not expr.exp.is_Integer)
    return bool(is_level) + max(map(_depth, expr.args), default=0)


@lru_cache(maxsize=4096)
def part_count(expr: sympy.Basic) -> int:
    """Its symbols, numbers and operations. A part that stands in many places is visited once."""
    return part_count(expr.value) if isinstance(expr, Held) else 1 + sum(map(part_count, expr.args))


def is_deep(operands: Sequence[Scalar]) -> bool:
    """Whether a function or root of these is left as written. sympy's time is exponential in the depth."""
    depth = 1 + max((_depth(x) for x in operands if not is_rational(x)), default=0)
    if depth > limits.MAX_FUNCTION_NESTING:
        raise LimitError(f"functions and roots are nested more than {limits.MAX_FUNCTION_NESTING} deep")
    return depth > _EASY_DEPTH


def held_if_constant(expr: sympy.Expr) -> sympy.Expr:
    return Held(expr) if expr.args and not expr.free_symbols else expr


def keeping_domain(result: Scalar, operands: Sequence[Scalar], call: sympy.Expr | None = None) -> Scalar:
    """The result, times a factor for each condition on the operands or the `call` that sympy has dropped.

    sympy takes sqrt(x)^2 for x, which has a value at -4.
    """
    needed = dict(conditions_of(call)) if call is not None else {}
    for operand in operands:
        if not is_rational(operand):
            needed |= conditions_in(operand)
    if not needed:
        return result
    kept = conditions_in(to_sympy(result))
    lost = [Defined(value, int(strict)) for value, strict in needed.items() if value not in kept]
    if not lost:
        return result
    return sympy.Mul(*lost) - 1 if result == 0 else sympy.Mul(to_sympy(result), *lost)


def is_infinite(value: Scalar) -> bool:
    return value is sympy.oo or value is sympy.S.NegativeInfinity


def negate(value: Scalar) -> Scalar:
    return -value if is_rational(value) else _scale(value, -1)


def add(terms: Sequence[Scalar]) -> Scalar:
    numbers, others = _split(terms)
    total: int | Fraction = 0
    for number in numbers:
        total = rational(total + number)
    return keeping_domain(from_sympy(sympy.Add(to_sympy(total), *others)), others) if others else total


def multiply(factors: Sequence[Scalar]) -> Scalar:
    numbers, others = _split(factors)
    product = numbers[0] if numbers else 1
    for number in numbers[1:]:
        product = rational(product * number)
    if not others:
        return product
    if len(others) == 1:
        return _scale(others[0], product) if product else keeping_domain(_scale(others[0], 0), others)
    _check_radicands([base for other in others for base, _ in _rational_powers(other)])
    for _, exponent in (pair for other in others for pair in _rational_powers(other)):
        moderate(exponent)
    joined = _by_primes([factor for other in others for factor in sympy.Mul.make_args(other)], sympy.S.One)
    result = sympy.Mul(to_sympy(product), *(others if joined is None else [joined]))
    return keeping_domain(from_sympy(result), others)


def reciprocal(value: Scalar) -> Scalar:
    if not is_rational(value):
        return power(value, -1)
    if not value:
        raise ParseError("division by zero")
    return rational(Fraction(value.denominator, value.numerator))


def square_root(value: Scalar) -> Scalar:
    return power(value, HALF)


def power(base: Scalar, exponent: Scalar) -> Scalar:
    if is_rational(base):
        if type(exponent) is int:
            return _whole_power(base, exponent)
        if exponent is HALF and base > 0 and base.numerator * base.denominator < _TRIAL_DIVISION_BELOW:
            return _small_root(base.numerator, base.denominator)
        if type(exponent) is Fraction and base > 0 and bits(base) * abs(exponent) > MAX_BITS + bits(base):
            return multiply([_whole_power(base, exponent // 1), power(base, exponent % 1)])
    elif type(exponent) is int and exponent == -1 and (surd := _as_surd(base)):
        coefficient, root = surd
        return _scale(root, 1 / (Fraction(coefficient.p, coefficient.q) * root.base.p))
    return keeping_domain(_general_power(to_sympy(base), to_sympy(exponent)), (base, exponent))


def check_power(base: sympy.Expr, exponent: sympy.Expr) -> None:
    """Refuse a power whose rational part sympy would take too long to work out."""
    moderate(exponent)
    for inner in exponent.atoms(sympy.Pow):  # in an exponent, sympy takes common factors out of powers
        if inner.exp.is_Rational and abs(inner.exp) > _HIGH_ROOT:
            check_power(sympy.factor_terms(inner.base, clear=True), inner.exp)
        elif inner.base.is_Rational and not inner.exp.is_Rational:  # and it splits b^(k + c) in two
            _check_unaided_power(inner.base, inner.exp.as_coeff_Add(rational=True)[0])
    for factor in sympy.Mul.make_args(base):
        for value, _ in factor.args if factor.is_Piecewise else ():  # sympy raises each case by itself
            check_power(value, exponent)
            for number, inner in _rational_powers(value, whole=True):
                _check_unaided_power(number, inner * exponent)
    powers = _rational_powers(base, whole=True)
    for number, inner in powers:
        size = moderate(inner * exponent)
        if size and abs(size) * log2(max(abs(number.p), number.q)) > MAX_BITS:
            raise too_large()
    if not exponent.is_Integer:
        _check_radicands([number for number, _ in powers])


def _check_unaided_power(number: sympy.Rational, exponent: sympy.Expr) -> None:
    """For a power that sympy takes on its own, and not `_by_primes`: a high root costs as a high power."""
    if exponent.is_Rational and (bits(number) - 1) * max(abs(exponent.p), exponent.q) > MAX_BITS:
        raise too_large()


def _general_power(base: sympy.Expr, exponent: sympy.Expr) -> Scalar:
    if isinstance(base, sympy.exp) or base is sympy.E:
        moderate(exponent)
        return exponential(from_sympy(base.as_base_exp()[1] * exponent))
    check_power(base, exponent)
    if base == 0 and (constant(exponent) or 0) < 0:
        raise ParseError("division by zero")
    if (
        exponent.is_number
        and not exponent.is_integer
        and not exponent.has(Held)
        and (constant(base) or 0) < 0
    ):
        raise ParseError("a root or fractional power of a negative number is not real")
    if not exponent.is_Integer and is_deep((base, exponent)):
        return held_if_constant(sympy.Pow(base, exponent, evaluate=False))
    if base.is_Rational and base > 0 and exponent.is_Rational and _is_hard_root(base.p * base.q, exponent.q):
        return Held(sympy.Pow(base, exponent, evaluate=False))
    if exponent.is_Rational and (joined := _by_primes(sympy.Mul.make_args(base), exponent)) is not None:
        return from_sympy(joined)
    return from_sympy(sympy.Pow(base, exponent))


def _is_hard_root(number: int, degree: int) -> bool:
    """sympy would test what it cannot factor for primality, after raising it to a power below the degree."""
    unfactored = (number // gcd(number, 10 ** number.bit_length())).bit_length()
    return degree > 1 and unfactored > _HARD_BITS // min(degree - 1, 4)


def _by_primes(factors: Sequence[sympy.Expr], exponent: sympy.Rational) -> sympy.Expr | None:
    """The product to a power, prime by prime, if it holds a high root of a number.

    sympy would write 24^(p/q) as the q-th root of one number with about p digits.
    """
    pairs = [factor.as_base_exp() for factor in factors]
    numeric = {
        f: (b, e) for f, (b, e) in zip(factors, pairs, strict=True) if b.is_Rational and e.is_Rational and b
    }
    if all((inner * exponent).q <= _HIGH_ROOT for _, inner in numeric.values()):
        return None
    totals: dict[int, sympy.Rational] = {}
    rest = []
    for factor in factors:
        base, inner = numeric.get(factor, (sympy.S.One, 0))
        rest.append(sympy.sign(base) if factor in numeric else factor)
        for prime, count in sympy.factorrat(abs(base), limit=2**15, use_rho=False, use_pm1=False).items():
            totals[prime] = totals.get(prime, 0) + count * inner * exponent
    return sympy.Mul(sympy.Mul(*rest) ** exponent, *(sympy.Pow(*power) for power in totals.items()))


def exponential(value: Scalar) -> Scalar:
    argument = to_sympy(value)
    moderate(argument)
    for term in sympy.Add.make_args(argument):
        for logarithm in term.atoms(sympy.log):  # sympy turns exp(c log b) into b^c
            if logarithm.args[0].is_number or (term / logarithm).is_number:
                check_power(logarithm.args[0], term.xreplace({logarithm: sympy.S.One}))
    if not argument.has(sympy.log) or argument.has(sympy.oo, -sympy.oo):
        return from_sympy(sympy.exp(argument))
    argument = _holding_inner_logarithms(argument)
    pairs = {term: term.as_coeff_Mul() for term in sympy.Add.make_args(argument)}
    logs = {term: (c, rest.args[0]) for term, (c, rest) in pairs.items() if isinstance(rest, sympy.log)}
    multiples = (term for term in argument.atoms(sympy.Mul) if term.has(sympy.log) and term not in logs)
    if any(abs(term.as_coeff_Mul()[0]) > MAX_BITS for term in multiples):  # sympy would make powers of them
        return held_if_constant(sympy.exp(argument, evaluate=False))
    powers = [power(from_sympy(base), from_sympy(c)) for c, base in logs.values()]
    return multiply([from_sympy(sympy.exp(argument - sympy.Add(*logs))), *powers])


def _holding_inner_logarithms(argument: sympy.Expr) -> sympy.Expr:
    """Whenever it builds an exp, sympy works out b^c for each c log(b) that lies deeper than its terms."""
    held: dict[sympy.Expr, Held] = {}
    for multiple in argument.atoms(sympy.Mul).difference(sympy.Add.make_args(argument)):
        coefficient, factors = multiple.as_coeff_mul()
        logarithms = [factor for factor in factors if isinstance(factor, sympy.log) and factor.is_number]
        size = sum(bits(number) for factor in logarithms for number in factor.atoms(sympy.Rational))
        if size * abs(coefficient.p) > MAX_BITS:
            held |= {factor: Held(factor) for factor in logarithms}
    return argument.xreplace(held)


def _split(operands: Sequence[Scalar]) -> tuple[list[int | Fraction], list[sympy.Expr]]:
    numbers: list[int | Fraction] = []
    others: list[sympy.Expr] = []
    for operand in operands:
        (numbers if is_rational(operand) else others).append(operand)
    if len(others) > limits.MAX_OPERANDS:
        raise LimitError(f"a sum or product has more than {limits.MAX_OPERANDS:,} terms")
    if len(numbers) > 10 and sum(map(bits, numbers)) > 10 * MAX_BITS:
        raise too_large()
    return numbers, others


def _whole_power(base: int | Fraction, exponent: int) -> Scalar:
    if (bits(base) - 1) * abs(exponent) > MAX_BITS or bits(result := base ** abs(exponent)) > MAX_BITS:
        moderate(exponent)
        if bits(base) > MAX_RADICAND_BITS:  # sympy sorts a power by the text of its base
            raise too_large()
        return Held(sympy.Pow(to_sympy(base), exponent, evaluate=False))
    return rational(result) if exponent >= 0 else reciprocal(result)


@lru_cache(maxsize=1024)
def _small_root(numerator: int, denominator: int) -> Scalar:
    """The square root in sympy's normal form, without its general factoring, which is 50 times slower."""
    rest, outside, inside, prime = numerator * denominator, 1, 1, 2
    while prime**3 <= rest:
        while rest % prime == 0:
            rest //= prime
            if inside % prime:
                inside *= prime
            else:
                inside, outside = inside // prime, outside * prime
        prime += 1 + prime % 2
    if isqrt(rest) ** 2 == rest:  # what is left has at most two prime factors
        outside *= isqrt(rest)
    else:
        inside *= rest
    coefficient = rational(Fraction(outside, denominator))
    if inside == 1:
        return coefficient
    return _scale(sympy.Pow(sympy.Integer(inside), sympy.S.Half, evaluate=False), coefficient)


def _as_surd(expr: sympy.Expr) -> tuple[sympy.Rational, sympy.Pow] | None:
    """`expr` as a rational times the square root of a whole number, if it is one."""
    coefficient, root = expr.as_coeff_Mul()
    if root.is_Pow and root.exp is sympy.S.Half and root.base.is_Integer and coefficient.is_Rational:
        return coefficient, root
    return None


def _scale(expr: sympy.Expr, factor: int | Fraction) -> Scalar:
    if factor == 1:
        return expr
    surd = _as_surd(expr) if factor else None
    if surd is None:
        return from_sympy(to_sympy(factor) * expr)
    old, root = surd
    new = rational(Fraction(old.p * factor.numerator, old.q * factor.denominator))
    return root if new == 1 else sympy.Mul._from_args((to_sympy(new), root), is_commutative=True)


def _rational_powers(expr: sympy.Expr, whole: bool = False) -> list[tuple[sympy.Rational, sympy.Expr]]:
    """The factors of `expr` that are powers of rationals; with `whole`, its coefficient too."""
    pairs = (f.as_base_exp() for f in sympy.Mul.make_args(expr) if whole or not f.is_Rational)
    return [(base, exponent) for base, exponent in pairs if base.is_Rational]


def _check_radicands(numbers: Sequence[sympy.Rational]) -> None:
    if sum(map(bits, numbers)) > MAX_RADICAND_BITS:
        raise LimitError(f"the numbers under a root have more than {limits.MAX_RADICAND_DIGITS} digits")


def mirrored(relation: str) -> str:
    """The relation when its sides are swapped or negated: `<=` becomes `>=`."""
    return relation.translate(str.maketrans("<>", "><"))
