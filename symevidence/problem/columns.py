"""Lists of cells as exact columns, quickly enough for a million of them."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from math import lcm
from typing import cast

from symevidence.errors import InputError, LimitError
from symevidence.limits import MAX_INPUT_EXPONENT, MAX_SAMPLE_DIGITS, MAX_SAMPLE_SIZE
from symevidence.parsing.arithmetic import is_rational
from symevidence.parsing.plain import parse_scalar
from symevidence.special.samples import Column
from symevidence.tables.cells import numeral_in, text_of

_PLAIN_LINES = re.compile(r"(?:[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:e[-+]?+[0-9]{1,2}+)?+\n)*+")
_LONGEST_PLAIN = 100
_TOO_LARGE = 10**MAX_INPUT_EXPONENT


def column_of(cells: Sequence[object], place: Callable[[int], str], mark: str | None = ".") -> Column:
    """The cells as exact numbers; a float is the decimal that its repr shows. `place` names a bad cell."""
    check_size(len(cells))
    types = set(map(type, cells))
    if types <= {int, bool}:
        numbers = list(map(int, cast(Sequence[int], cells)))
        if min(numbers) >= -_TOO_LARGE and max(numbers) <= _TOO_LARGE:
            return Column(numbers)
    elif types <= {int, float}:
        with suppress(ValueError):  # nan or inf, which is named below
            return _from_numerals(map(repr, cells))
    elif types == {str} and mark == "." and _are_plain(cast(Sequence[str], cells)):
        return _from_numerals(cast(Sequence[str], cells))
    exact = []
    for index, cell in enumerate(cells):
        try:
            exact.append(_exact(cell, mark))
        except InputError as error:
            raise type(error)(f"{place(index)} {error}") from None
    denominator = 1
    for bottom in {number.denominator for number in exact}:
        denominator = lcm(denominator, bottom)
        _check_digits(len(exact), denominator)
    return Column.of(exact)


def check_size(size: int) -> None:
    if size > MAX_SAMPLE_SIZE:
        raise LimitError(f"a list of data may have at most {MAX_SAMPLE_SIZE:,} numbers")


def _check_digits(size: int, denominator: int) -> None:
    digits = denominator.bit_length() * 3 // 10
    if digits > 10 * MAX_INPUT_EXPONENT or size * digits > MAX_SAMPLE_DIGITS:
        raise LimitError(f"over one denominator, each of the {size:,} numbers would have {digits:,} digits")


def _are_plain(texts: Sequence[str]) -> bool:
    lines = "\n".join(texts) + "\n"
    is_short = max(map(len, texts)) <= _LONGEST_PLAIN
    return is_short and lines.count("\n") == len(texts) and bool(_PLAIN_LINES.fullmatch(lines))


def _from_numerals(numerals: Iterable[str]) -> Column:
    texts = [f"{Decimal(text):f}" if "e" in text else text for text in numerals]
    places = [len(text.partition(".")[2]) for text in texts]
    most = max(places)
    _check_digits(len(texts), 10**most)
    scales = [10 ** (most - place) for place in range(most + 1)]
    digits = map(int, " ".join(texts).replace(".", "").split())
    return Column([top * scales[place] for top, place in zip(digits, places, strict=True)], 10**most)


def _exact(cell: object, mark: str | None) -> int | Fraction:
    if isinstance(cell, bool):
        return int(cell)
    if not (text := text_of(cell)):
        raise InputError("is empty")
    try:
        numeral = numeral_in(cell, mark)
    except InputError as error:
        cause, is_mark, _ = str(error).partition("; ")  # its remedy is a flag of batch
        remedy = "; write it without thousands marks, or save the table as .xlsx" if is_mark else ""
        raise InputError(f"is unclear: {cause}{remedy}") from None
    number = None
    with suppress(InputError):
        number = parse_scalar(numeral or (text if isinstance(cell, str) else cell))
    if not is_rational(number):
        remedy = "remove rows with missing values, and code groups as 0 and 1"
        raise InputError(f"holds {text[:60]!r}, which is not a decimal or a fraction; {remedy}")
    assert isinstance(number, int | Fraction)
    if abs(number) > _TOO_LARGE:
        raise LimitError(f"is beyond 1e{MAX_INPUT_EXPONENT}")
    return number
