import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symevidence.errors import InputError
from symevidence.tables.cells import as_text, marks_shown, numeral_in, text_of


@pytest.mark.parametrize(
    ("cell", "mark", "numeral"),
    [
        (" 2.50 ", ".", "2.50"),
        ("2,50", ".", "2.50"),
        ("−0,123", None, "-0.123"),
        ("+2,5E-03", ",", "2.5E-03"),
        ("1.234", ".", "1.234"),
        ("1,234", ",", "1.234"),
        ("1,234.5", ",", "1234.5"),
        ("1.234,5", ".", "1234.5"),
        ("1\u00a0234,5", ",", "1234.5"),
        ("1'234", ".", "1234"),
        ("1,234,567", None, "1234567"),
        (1.234, ",", "1.234"),
        (Decimal("2.50"), None, "2.50"),
        ("1,23,4", ".", None),
        ("2.5*", ".", None),
        ("1_000", ".", None),
        ("２", ".", None),
        (True, ".", None),
    ],
)
def test_numerals_keep_their_digits(cell, mark, numeral):
    assert numeral_in(cell, mark) == numeral


@pytest.mark.parametrize(("cell", "mark"), [("1,234", "."), ("1.234", ","), ("-12.000", None)])
def test_two_readings_need_a_stated_mark(cell, mark):
    with pytest.raises(InputError, match="--decimal"):
        numeral_in(cell, mark)


def test_a_stated_mark_makes_the_other_one_thousands():
    assert numeral_in("1,234", ".", stated=True) == numeral_in("1.234", ",", stated=True) == "1234"


@pytest.mark.parametrize(
    "cell",
    ["(2.5)", "20-25", "2024-01-05", "1/2/2024", "03/2020", "2.5 × 10−3", "2.5*103", "2·5", "25²", "2.5!"],
)
def test_arithmetic_that_nobody_meant_is_refused(cell):
    with pytest.raises(InputError, match="not one plain number"):
        numeral_in(cell, ".")


def test_only_clear_numerals_show_the_mark():
    assert marks_shown(["1,234", "50", "a.b", 2.5, None]) == set()
    assert marks_shown(["0,234", "1.234"]) == {","}
    assert marks_shown(["1,234.5"]) == {"."}


@settings(max_examples=200, derandomize=True, database=None)
@given(st.text("=+-@ 1.,eA(", max_size=8))
def test_guarded_text_is_no_formula_and_reads_back(text):
    guarded = as_text(text.strip())
    assert text_of(guarded) == text.strip()
    if guarded.startswith(("=", "+", "-", "@")):
        assert re.fullmatch(r"[-+][1., ]*1[1., ]*(e[-+]?1+)?", guarded)
