"""Runs programs at rising precision until their digits are proved.

Arb's precision belongs to the whole process, so one lock covers every use of it and the setting is put back.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from threading import RLock
from typing import TypeAlias, TypeVar

from flint import arb, ctx, fmpq
from sympy import Expr

from symevidence.balls import budget, exact
from symevidence.balls.compiler import MISS, Program
from symevidence.balls.numbers import NAN, Number, ball, hull, is_infinite
from symevidence.balls.rounding import decimal_bounds, rounded
from symevidence.budget import OutOfWork, spend
from symevidence.errors import LimitError, UndefinedError, UnprovedError
from symevidence.limits import MAX_EXTRA_BITS, MAX_INPUT_EXPONENT
from symevidence.special import Held
from symevidence.special.samples import Column

Exact: TypeAlias = fmpq | Program  # an irrational is a program of no inputs
Input: TypeAlias = Exact | Column | tuple[Exact, Exact]  # a pair is a range
Outcome: TypeAlias = Number | list[tuple[Number, Number]]  # a list is a region
Digits: TypeAlias = str | list[tuple[str, str]]
Result = TypeVar("Result")

_LOCK = RLock()
_MARGIN_BITS = 11  # with these, a ball seldom holds two roundings
_SAME_OBSTACLE = 4  # attempts, after which more precision is not what a method lacks
_CALL_COST = 100  # of a formula with no loop in it, with what its callers do around it
_LONGEST_BALL = 200  # characters, in a message
_TOO_LARGE = 10**MAX_INPUT_EXPONENT
_BEYOND = f"a number in the problem is beyond 1e{MAX_INPUT_EXPONENT}"


def as_input(value: int | float | Fraction | Expr | Column) -> Input:
    """A float is the decimal that it shows."""
    if type(value) is int and abs(value) <= _TOO_LARGE:
        return fmpq(value)
    if type(value) is float:
        return fmpq(*Decimal(repr(value)).as_integer_ratio())
    return value if type(value) is Column else _exact(value)


def as_range(lo: int | Fraction | Expr, hi: int | Fraction | Expr) -> Input:
    return _exact(lo), _exact(hi)


def _exact(value: int | Fraction | Expr) -> Exact:
    if type(value) is not Fraction and type(value) is not int:
        return _constant(value)
    top, bottom = value.as_integer_ratio()
    if abs(top) > _TOO_LARGE and abs(value) > _TOO_LARGE:
        raise LimitError(_BEYOND)
    return fmpq(top, bottom)


@lru_cache(maxsize=1024)
def _constant(expr: Expr) -> Program:
    if expr.has(Held) and (size := expr.evalf(5)).is_Number and abs(size) > _TOO_LARGE:
        raise LimitError(_BEYOND)
    return Program((), expr)


def _number(given: Input, careful: bool) -> Number:
    if type(given) is Program:
        return given.careful() if careful else given.fast()
    return hull(*(_number(end, False) for end in given)) if type(given) is tuple else given


def ball_of(given: Input) -> arb:
    """At the present precision."""
    return ball(_number(given, False))


@contextmanager
def at_precision(bits: int) -> Iterator[None]:
    with _LOCK, ctx.workprec(bits):
        yield


def _run(programs: Sequence[Program], inputs: Sequence[Input], careful: bool) -> Number:
    """The result of the first program whose guards hold; nan if that is not decided, and MISS if none."""
    numbers = inputs
    for given in inputs:
        if type(given) is not fmpq:
            numbers = [_number(x, careful) for x in inputs]
            break
    outcome = MISS
    for program in programs:
        try:
            result = program.careful(*numbers) if careful else program.fast(*numbers)
        except ZeroDivisionError:
            raise UndefinedError("the formula divides by zero at these values") from None
        if result is NAN:
            outcome = NAN
        elif result is not MISS:
            return result
    return outcome


def _settle(
    programs: Sequence[Program],
    inputs: Sequence[Input],
    digits: int,
    read: Callable[[Outcome, int], Result | None],
) -> tuple[Result, Outcome] | None:
    """What `read` makes of the result, as soon as it can, and that result. None if no program applies."""
    needed = digits * 3322 // 1000 + 1
    if not programs:
        return None
    precision = needed + programs[0].spare_bits
    if programs[0].is_costly:
        # Avoid a second attempt: a count in an exponent costs as many bits as it has.
        numbers: Sequence[Number] = inputs
        precision += max([0, *(x.floor().bit_length() for x in numbers if type(x) is fmpq)])
    ceiling = 2 * precision + MAX_EXTRA_BITS // (10 if programs[0].is_costly else 1)
    careful, attempts, obstacles = False, 0, []
    with _LOCK, budget.for_value(digits, precision - needed - _MARGIN_BITS):
        saved = ctx.prec
        spend(_CALL_COST)
        try:
            while precision <= ceiling:
                ctx.prec = budget.precision = precision
                result = _run(programs, inputs, careful)
                if result is MISS:
                    return None
                if careful:
                    result = exact.plain(result)
                answer = read(result, digits)
                if answer is not None:
                    return answer, result
                budget.check()
                attempts += 1
                obstacles.append(budget.obstacle if type(result) is arb and not result.is_finite() else "")
                if obstacles[-1] and obstacles.count(obstacles[-1]) == _SAME_OBSTACLE:
                    break
                accuracy = result.rel_accuracy_bits() if type(result) is arb and result.is_finite() else 0
                if not careful and (accuracy <= 0 or attempts > 1):
                    careful, precision = True, precision + 32
                elif 0 < accuracy < needed and attempts < 3:
                    precision += needed - accuracy + 32
                else:
                    precision *= 2
        except OutOfWork as error:
            raise OutOfWork(f"{error}: {budget.obstacle}" if budget.obstacle else str(error)) from None
        finally:
            ctx.prec = saved
        raise UnprovedError(
            f"could not prove {digits} digits: {budget.obstacle or _unsettled(result, needed)}"
        )


def _unsettled(result: Number, needed: int) -> str:
    if type(result) is not arb or not result.is_finite():
        return "the value may be undefined or not unique, or two numbers may be equal for a reason not seen"
    if len(text := result.str(20)) > _LONGEST_BALL:
        return "the value is so large or so near zero that its exponent has hundreds of digits"
    if result.contains(0):
        cause = "it may be exactly zero"
    elif result.rel_accuracy_bits() > needed:
        cause = "it may be exactly halfway between two roundings"
    else:
        cause = "two numbers in the problem may be equal"
    return f"the value is in {text}, and {cause} for a reason not seen"


def _digits_of(result: Outcome, digits: int) -> Digits | None:
    if type(result) is not list:
        return rounded(result, digits)
    texts = [(a, b) for lo, hi in result if (a := rounded(lo, digits)) and (b := rounded(hi, digits))]
    return texts if len(texts) == len(result) else None


def prove(programs: Sequence[Program], inputs: Sequence[Input], digits: int) -> tuple[Digits, Outcome] | None:
    """The digits and the ball of the result: for a region, lists of pairs. None if no program applies."""
    return _settle(programs, inputs, digits, _digits_of)


def guards_hold(program: Program, inputs: Sequence[Input]) -> bool:
    """Whether the guards of a program with a rational result hold."""
    try:
        return _settle([program], inputs, 15, lambda result, _: type(result) is fmpq or None) is not None
    except UnprovedError as error:
        within = " within the work budget" * isinstance(error, OutOfWork)
        cause = budget.obstacle or f"two of the numbers in this problem cannot be told apart{within}"
        raise UnprovedError(f"could not prove: {cause}") from None


def _once(programs: Sequence[Program], inputs: Sequence[Input], careful: bool) -> Number:
    with _LOCK, ctx.workprec(128), budget.for_value(15):
        spend(_CALL_COST)
        budget.precision = ctx.prec
        try:
            return _run(programs, inputs, careful)
        except (UndefinedError, UnprovedError):
            return NAN


def rational(programs: Sequence[Program], inputs: Sequence[Input], known: Number) -> Fraction | None:
    """The result as a fraction, if it is proved to be one. `known` is its ball."""
    if type(known) is arb and known.is_finite() and known.is_exact() and abs(known.man_exp()[1]) < 10_000:
        known = known.fmpq()
    if type(known) is not fmpq and programs:
        known = exact.rational(_once(programs, inputs, True))
    return Fraction(int(known.p), int(known.q)) if type(known) is fmpq else None


def enclose(programs: Sequence[Program], inputs: Sequence[Input]) -> arb | None:
    """A ball that holds the result over ranges of the inputs, or nan. None if no program applies."""
    result = _once(programs, inputs, False)
    return None if result is MISS else ball(result) if type(result) in (arb, fmpq) else NAN


def bounds(x: Number, digits: int) -> tuple[Decimal, Decimal] | None:
    if type(x) is arb and not (x.is_finite() or is_infinite(x)):
        return None
    with _LOCK:
        return decimal_bounds(x, digits)


def nearest_float(x: Number) -> float:
    if type(x) is arb:
        return float(x)
    with at_precision(64):
        return float(ball(x))
