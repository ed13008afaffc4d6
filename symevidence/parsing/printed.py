"""Numbers as papers print them, read as the set of true values that would print so."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from symevidence.errors import LimitError, ParseError
from symevidence.limits import MAX_DIGITS, MAX_EXPONENT_DIGITS, MAX_FRACTION_DIGITS, MAX_TEXT_LENGTH
from symevidence.parsing.numerals import plain_numeral

# Decimal, since 1e+50000000 is an ordinary Bayes factor and far too large for a Fraction.
Number = Decimal | Fraction
INFINITY = Decimal("Infinity")
EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)  # for sums and products, which never round

_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in {
        r"[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+": r"^\g<0>",
        r"\$|\\left|\\right": "",
        r"\\[,;! ]": " ",
        r"\{,\}": ",",
        r"\\%": "%",
        r"≤|⩽|\\leq?(?:slant)?": "<=",
        r"≥|⩾|\\geq?(?:slant)?": ">=",
        r"≈|~|\\approx": "=",
        r"\+/[-−]|\+-|\\pm": "±",
        r"∞|\\infty|infinity": "inf",
        r"\*\*": "^",
        r"[×·⋅*]|\\times|\\cdot": "x",
        r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}": r"\1/\2",
        r"\s+": " ",
    }.items()
]
_CHARACTERS = str.maketrans("−–‐‑⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-----+0123456789")
_RELATION = re.compile(r"(<=|>=|<|>|=)? ?([-+]?) ?(.*)")
_NUMERAL = re.compile(
    r"""(?P<mantissa> (?!,\D) [\d.,] (?: [\d.,'’] | [ ](?=\d) )* (?<!,) )
        (?: (?: [ ]?e | [ ]?x[ ]?10[ ]?\^[ ]? ) (?P<exponent> [-+]?\d+ | \{[-+]?\d+\} | \([-+]?\d+\) ) )?
        [ ]?(?P<percent>%)?""",
    re.VERBOSE | re.ASCII,
)
_FRACTION = re.compile(r"(\d+) ?/ ?(\d+(?:[.,]\d+)?)", re.ASCII)
# 0.83 ± 0.01, 0.83 (± 0.01) or (8.3 ± 0.1) x 10^5
_SAMPLED = re.compile(r"\(?([^±]+?) ?\(?± ?([^±()]+?)(?:\)( ?(?:x ?10 ?\^|e|%).*)?)?")
_INTERVAL = re.compile(r"[\[(]([^\[\]()]*)[\])]")


@dataclass(frozen=True)
class Printed:
    """A printed number or bound. It is right when the true value lies from `lower` to `upper`."""

    text: str
    relation: str  # "=", "<", ">", "<=" or ">="
    value: Number  # as it stands
    lower: Number
    upper: Number
    digits: int  # significant ones
    unit: Decimal | None = None  # of the last digit; None for a fraction, a bound and inf
    padded: bool = False  # the zeros at the end of a whole number were allowed to be padding
    sampled: bool = False  # it came with its sampling error, as in 0.83 ± 0.01

    def admits(self, number: Number) -> bool:
        """Whether `number` may be printed so. An exact tie may round either way."""
        if self.relation in ("<", ">") and number == self.value:
            return False
        return self.lower <= number <= self.upper

    def decide(self, lower: Number, upper: Number) -> bool | None:
        """True if every number from `lower` to `upper` may be printed so, False if none may, else None."""
        ends = (self.admits(lower), self.admits(upper))
        if all(ends):
            return True
        if not any(ends) and (upper <= self.lower or lower >= self.upper):
            return False
        return None

    def unpadded(self) -> "Printed":
        """The reading in which every digit counts."""
        if not self.padded or self.unit is None:
            return self
        lower, upper = _around(Decimal(str(self.value)), self.unit)
        return replace(self, lower=lower, upper=upper, padded=False)


@dataclass(frozen=True)
class PrintedRegion:
    """A printed interval, or a union of them."""

    text: str
    intervals: tuple[tuple[Printed, Printed], ...]

    @property
    def digits(self) -> int:
        return max((end.digits for interval in self.intervals for end in interval), default=1)


@lru_cache(maxsize=1024)
def parse_printed(text: str) -> Printed:
    """Read `0.80`, `6 × 10^-7`, `1,234.5`, `5%`, `< 0.001`, `1/3`, `0.83 ± 0.01` and their like."""
    plain = _plain(text)
    if "±" in plain:
        return _read_sampled(text, plain)
    parts = _RELATION.fullmatch(plain)
    assert parts is not None  # the pattern matches any one line
    relation, sign, magnitude = parts.groups()
    number = _read_magnitude(text, magnitude)
    if sign == "-":
        value, lower, upper = (_negated(end) for end in (number.value, number.upper, number.lower))
        number = replace(number, value=value, lower=lower, upper=upper)
    if relation in (None, "="):
        return number
    lower, upper = (-INFINITY, number.value) if "<" in relation else (number.value, INFINITY)
    return Printed(text, relation, number.value, lower, upper, number.digits)


def parse_printed_region(text: str) -> PrintedRegion:
    """Read `[0.12, 0.45]`, `(-inf, 1.2) ∪ (3.4, inf)` or `empty`."""
    plain = _plain(text)
    if plain in ("empty", "∅", r"\emptyset", "[]", "{}"):
        return PrintedRegion(text, ())
    insides = _INTERVAL.findall(plain)
    between = re.sub(r"[\[\] ,;∪]|\\cup|and|or|u", "", _INTERVAL.sub("", plain))
    pairs = [inside.split(next((s for s in (";", ", ") if s in inside), ",")) for inside in insides]
    if between or not pairs or any(len(pair) != 2 for pair in pairs):
        raise ParseError(f"cannot read {_quoted(text)} as a region; write it like [0.12, 0.45]")
    intervals = [(parse_printed(lo.strip()), parse_printed(hi.strip())) for lo, hi in pairs]
    for (lo, hi), (first, last) in zip(pairs, intervals, strict=True):
        if re.search("[%ex]", hi) and not re.search("[%ex]", lo) and first.value > last.value:
            raise ParseError(f"the unit in {_quoted(text)} stands on one end only; write it on both")
    return PrintedRegion(text, tuple(sorted(intervals, key=lambda interval: interval[0].value)))


def sampled_text(value: Decimal, error: Decimal) -> str:
    """With a power of ten on both parts or on neither, so that it has one reading."""
    style = "e" if "e" in f"{value:g}{error:g}" else "g"
    return f"{value:{style}} ± {error:{style}}"


def other_readings(text: str) -> Iterator[str]:
    """What its author could also have meant by 1,234 or by 60 ± 2%, written so that it has one reading."""
    plain = _plain(text)
    if (decimal := re.sub(r"(?<![\d,.])([1-9]\d{0,2}),(\d{3})(?![\d,.])", r"\1.\2", plain)) != plain:
        yield decimal
    if (
        (parts := _SAMPLED.fullmatch(plain))
        and not parts[3]
        and "%" in parts[2]
        and not re.search("[%ex]", parts[1])
    ):
        error = parts[2].rstrip(" %")
        yield f"({parts[1]} ± {error})%"
        if abs(centre := Decimal(plain_numeral(parts[1].lstrip("= ")) or 2)) <= 1:
            yield f"({centre.scaleb(2):f} ± {error})%"


def _plain(text: str) -> str:
    """The text with one spelling for each sign."""
    if len(text) > MAX_TEXT_LENGTH:
        raise LimitError(f"a printed number may have at most {MAX_TEXT_LENGTH:,} characters")
    for spelling, plain in _SPELLINGS:
        text = spelling.sub(plain, text)
    return text.translate(_CHARACTERS).lower().strip()


def _read_sampled(text: str, plain: str) -> Printed:
    """The range is never narrower than the rounding: BayesFactor prints 2.54 ±0% for a tiny error."""
    parts = _SAMPLED.fullmatch(plain)
    if parts is None:
        raise _not_sampled(text)
    has_power, has_percent = (
        [bool(re.search(mark, part)) for part in parts.group(1, 2)] for mark in ("[ex]", "%")
    )
    is_exact = not re.search("[1-9]", parts[2])
    if not is_exact and (
        has_percent == [True, False] or (has_power[0] != has_power[1] and not has_percent[1])
    ):
        raise ParseError(
            f"it is unclear whether the unit in {_quoted(text)} is for both parts; write it on each,"
            " or like (1.2 ± 0.1) × 10^5 or (90 ± 1)%"
        )
    centre, error = (parse_printed(part + (parts[3] or "")).unpadded() for part in parts.group(1, 2))
    value, size = centre.value, error.value
    if (
        not (centre.unit and error.unit and isinstance(value, Decimal) and isinstance(size, Decimal))
        or size < 0
    ):
        raise _not_sampled(text)
    if "%" in parts[2] and "%" not in parts[1]:  # but in 83% ± 1%, these are points
        size = EXACT.multiply(size, value.copy_abs())
    if size and abs(size.adjusted() - value.adjusted()) > MAX_DIGITS:
        raise LimitError(f"the two parts of {_quoted(text)} differ by more than {MAX_DIGITS:,} digits")
    size = size or Decimal(f"0e{value.adjusted()}")
    lower, upper = min(centre.lower, EXACT.subtract(value, size)), max(centre.upper, EXACT.add(value, size))
    return replace(centre, text=text, lower=lower, upper=upper, sampled=True)


def _not_sampled(text: str) -> ParseError:
    return ParseError(f"cannot read {_quoted(text)}; write a sampled number like 0.83 ± 0.01 or 11.6 ±1.5%")


def _read_magnitude(text: str, magnitude: str) -> Printed:
    if magnitude == "inf":
        return Printed(text, "=", INFINITY, INFINITY, INFINITY, 1)
    numeral = _NUMERAL.fullmatch("1x" + magnitude if magnitude.startswith("10^") else magnitude)
    if numeral and (mantissa := plain_numeral(numeral["mantissa"])):
        return _read_numeral(text, mantissa, numeral)
    if fraction := _FRACTION.fullmatch(magnitude):
        return _read_fraction(text, *fraction.groups())
    raise ParseError(
        f"cannot read {_quoted(text)} as a printed number; write it like 0.80, 6e-7, 5%, 1/3 or < 0.001"
    )


def _read_numeral(text: str, mantissa: str, numeral: re.Match[str]) -> Printed:
    exponent = (numeral["exponent"] or "0").strip("{}()")
    if len(exponent.lstrip("+-")) > MAX_EXPONENT_DIGITS:
        raise LimitError(f"the exponent of {_quoted(text)} has more than {MAX_EXPONENT_DIGITS} digits")
    value = Decimal(f"{mantissa}e{int(exponent) - (2 if numeral['percent'] else 0)}")
    _, figures, place = value.as_tuple()
    if len(figures) > MAX_DIGITS:
        raise LimitError(f"{_quoted(text)} has more than {MAX_DIGITS:,} digits")
    unit = Decimal(f"1e{place}")
    whole = mantissa.isdigit() and not numeral["exponent"] and not numeral["percent"]
    if not (whole and value >= 100 and mantissa.endswith("0")):
        return Printed(text, "=", value, *_around(value, unit), len(figures), unit)
    # 1200 may be 1234 to two significant digits. But 1000 is not 600 to one: that would be 600.
    kept = mantissa.strip("0")
    zeros = len(figures) - len(kept)
    lower, _ = _around(value, Decimal(f"1e{zeros - (kept == '1')}"))
    _, upper = _around(value, Decimal(f"1e{zeros}"))
    return Printed(text, "=", value, lower, upper, len(figures), unit, padded=True)


def _read_fraction(text: str, top: str, bottom: str) -> Printed:
    """1/3 is exact; 1/7.3 is the reciprocal of a rounded number."""
    if max(len(top), len(bottom)) > MAX_FRACTION_DIGITS:
        raise LimitError(f"each part of a printed fraction may have at most {MAX_FRACTION_DIGITS:,} digits")
    divisor = parse_printed(bottom)
    if not divisor.value:
        raise ParseError(f"{_quoted(text)} divides by zero")
    ends = (divisor.upper, divisor.lower) if divisor.unit != 1 else (divisor.value, divisor.value)
    value, lower, upper = (int(top) / Fraction(end) for end in (divisor.value, *ends))
    return Printed(text, "=", value, lower, upper, divisor.digits)


def _around(value: Decimal, unit: Decimal) -> tuple[Decimal, Decimal]:
    half = EXACT.multiply(unit, Decimal("0.5"))
    return EXACT.subtract(value, half), EXACT.add(value, half)


def _negated(number: Number) -> Number:
    return EXACT.minus(number) if isinstance(number, Decimal) else -number


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:40] + "...")
