"""Correct rounding. A digit is given only if every number in the ball rounds to it."""

from decimal import MAX_EMAX, Decimal
from functools import lru_cache
from math import floor, log10

from flint import arb, ctx, fmpq, fmpz

from symevidence.balls.numbers import Number, ball, is_infinite
from symevidence.errors import LimitError

_NIL, _HALF = arb(0), arb(0.5)  # as balls, they need no conversion
_SMALL_EXPONENT = 20_000
_FEW_DIGITS = 100  # which Python prints faster than FLINT does


@lru_cache(maxsize=2048)
def _ten_to(exponent: int) -> arb:
    return arb(fmpz(10) ** exponent)


def _shifted(x: arb, places: int) -> arb:
    if abs(places) > _SMALL_EXPONENT:
        return x * arb(10) ** places
    return x * _ten_to(places) if places >= 0 else x / _ten_to(-places)


def _exponent(size: arb) -> int:
    """The decimal exponent of a positive ball, give or take one."""
    rough = float(size)
    if 1e-300 < rough < 1e300:
        return floor(log10(rough))
    with ctx.workprec(64 + size.mid().man_exp()[1].bit_length()):
        return int(size.mid().log_base(10).mid().floor().fmpz())


def _ball_digits(size: arb, digits: int) -> tuple[str, int] | None:
    exponent = _exponent(size)
    for _ in range(3):
        scaled = _shifted(size, digits - 1 - exponent)
        raised = scaled + _HALF
        whole = raised.floor().unique_fmpz()
        if whole is None:
            return None
        if raised.is_integer():  # a tie, which goes to the even digit
            whole -= whole % 2
        text = str(int(whole) if digits < _FEW_DIGITS else whole)
        if len(text) > digits:
            if text[0] == "1" and len(text) == digits + 1 and not text[1:].strip("0"):
                return text[:digits], exponent + 1
            exponent += 1
        # Just below a power of ten the digits are ten times finer.
        elif len(text) < digits or (
            text[0] == "1" and not text[1:].strip("0") and not (whole - scaled) * 20 < 1
        ):
            exponent -= 1
        else:
            return text, exponent
    return None


def _rational_digits(size: fmpq, digits: int) -> tuple[str, int]:
    """Ties go to the even digit."""
    exponent = _exponent(arb(size)) + 1
    while size < fmpq(10) ** exponent:
        exponent -= 1
    scaled = size * fmpq(10) ** (digits - 1 - exponent)
    whole = (scaled + fmpq(1, 2)).floor()
    text = str(whole - 1 if scaled.q == 2 and whole % 2 else whole)
    return text[:digits], exponent + len(text) - digits


def rounded(x: Number, digits: int) -> str | None:
    """x to `digits` significant digits, or None if the ball does not settle them."""
    if type(x) is fmpq:
        if not x:
            return "0"
        found = _rational_digits(abs(x), digits)
        minus = "-" * (x < 0)
    elif x.is_finite() and ((is_positive := x > _NIL) or x < _NIL):
        minus = "" if is_positive else "-"
        found = _ball_digits(-x if minus else x, digits)  # type: ignore[assignment]
        if found is None:
            return None
    else:
        return "0" if x.is_zero() else ("inf" if x > 0 else "-inf") if is_infinite(x) else None
    text, exponent = found
    if not -5 < exponent < digits:
        return f"{minus}{text[0]}{'.' * (digits > 1)}{text[1:]}e{exponent:+d}"
    if exponent < 0:
        return f"{minus}0.{'0' * (-exponent - 1)}{text}"
    return f"{minus}{text[: exponent + 1]}.{text[exponent + 1 :]}".rstrip(".")


def decimal_bounds(x: Number, digits: int) -> tuple[Decimal, Decimal]:
    """Decimals of about `digits` digits, below and above every number in the ball."""
    if is_infinite(x) or ball(x).is_zero():
        return (Decimal(float(ball(x))),) * 2
    places = digits - 1 - _exponent(ball(x).abs_upper())
    if abs(places) + digits > MAX_EMAX:
        raise LimitError("the exponent of this value is beyond what Python's Decimal holds")
    with ctx.workprec(4 * digits + 128):
        if type(x) is fmpq:
            ends = [x * fmpq(10) ** places] * 2
        else:
            scaled = _shifted(x, places)
            ends = [scaled.lower().floor().fmpq(), scaled.upper().ceil().fmpq()]
        return Decimal(f"{ends[0].floor()}e{-places}"), Decimal(f"{ends[1].ceil()}e{-places}")
