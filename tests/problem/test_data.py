from datetime import date
from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sympy import Symbol

from symevidence.errors import InputError, LimitError
from symevidence.problem import columns
from symevidence.problem.data import read_data
from symevidence.special.samples import Column


def read(given, names=None):
    return {
        name: [value[at] for at in range(len(value))] if isinstance(value, Column) else value
        for name, value in read_data(given, names).items()
    }


def exact(*texts):
    return [Fraction(text) for text in texts]


def test_text():
    text = "y = [1.2, -.4,\n 1/3, 2E-3, −5,]; k = 8\r\nθ = 2*m;"
    assert read(text) == {"y": exact("1.2", "-.4", "1/3", ".002", "-5"), "k": 8, "theta": 2 * Symbol("m")}


def test_a_list_may_be_longer_than_a_formula():
    assert read(f"y = {list(range(20_000))}") == {"y": list(range(20_000))}


@pytest.mark.parametrize("wrap", [list, tuple, iter, np.array, pd.Series, lambda xs: list(np.array(xs))])
def test_a_float_is_the_decimal_that_it_shows(wrap):
    random = Random(1)
    floats = [random.gauss(0, 1) * 10.0 ** random.randint(-30, 30) for _ in range(300)] + [0.1, -0.0, 5e-324]
    assert read({"y": wrap(floats)}) == {"y": exact(*map(repr, floats))}


def test_other_types_of_number():
    given = {
        "a": np.array([0.1, 2.5e-9], dtype="float32"),
        "b": np.array([True, False]),
        "c": [Decimal("0.10"), Fraction(1, 3), 2, "0.5"],
        "d": pd.Series([1, 2], dtype="Int64"),
        "k": np.int64(8),
    }
    expected = {"a": exact("0.1", "2.5e-9"), "b": [1, 0], "c": exact("0.1", "1/3", "2", ".5"), "d": [1, 2]}
    assert read(given) == expected | {"k": 8}


def test_only_the_names_are_read_from_a_frame():
    frame = pd.DataFrame({"id": ["a", "b"], "Y": [1.5, 2.0], "x": [3, None], "N": [1, 2]})
    assert read(frame, ["y", "x", "n", "N", "mu"]) == {"y": exact("1.5", "2"), "x": [3], "N": [1, 2]}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("y = [1, , 2]", "y, row 2, is empty"),
        ("y = [1, NA]", "y, row 2, holds 'NA'"),
        ("y = [1, .-5]", "y, row 2, is unclear"),
        ("y = [1 200 300]", "a comma is missing"),
        ("y = [1,5, 2,5]", "decimals with a point"),
        ("y = 1, 2", "square brackets"),
        ("y = [1, 2], k = 3", "a semicolon parts"),
        ("y = [1, 2", "square brackets"),
        ("y = []", "y has no numbers"),
        ("y = 1; y = 2", "given twice"),
        ("y = inf", "finite"),
        ("[1, 2]", "cannot read"),
        ("absent.csv", "there is no file absent.csv"),
        ([1, 2], "a mapping such as"),
        ({"y": [1.0, float("nan")]}, "y, row 2, is empty"),
        ({"y": np.array([1.0, np.inf])}, "y, row 2, holds 'inf'"),
        ({"y": np.ones((2, 2))}, "one list"),
        ({"y": [date(2024, 12, 25)]}, "y, row 1, .* is a date"),
        ({"y": np.array(["2024-12-25"], dtype="datetime64[ns]")}, "y, row 1"),
        (pd.DataFrame({"y": [1, None, 2]}), "y, row 2, is empty"),
        ({"z": [1]}, "no column is called y; the columns are z"),
    ],
)
def test_bad_data_name_the_cause(given, message):
    with pytest.raises(InputError, match=f"^data: .*{message}"):
        read(given, ["y"])


def test_limits(monkeypatch):
    with pytest.raises(LimitError, match="one denominator"):
        read({"y": [Fraction(1, k) for k in range(1, 50_000)]})
    monkeypatch.setattr(columns, "MAX_SAMPLE_SIZE", 3)
    with pytest.raises(LimitError, match="at most 3"):
        read({"y": range(4)})


@pytest.mark.parametrize(
    "text",
    [
        "id,x,y\na,1.5,2\nb,2.25,3\nc,,4\n",
        "\ufeffSleep study\r\n\r\nID;X;Y\r\na;1,5;2\r\nb;2,25;3\r\n\r\nc;;4\r\n",
        "y\tx\n2\t1.5\n3\t2.25\n4\n",
    ],
)
def test_columns_of_a_file_may_end_early(tmp_path, text):
    (path := tmp_path / "d.csv").write_bytes(text.encode())
    assert (
        read(path, ["x", "y"]) == read(str(path), ["x", "y"]) == {"x": exact("1.5", "2.25"), "y": [2, 3, 4]}
    )


def test_a_gap_in_a_file_names_its_line(tmp_path):
    (path := tmp_path / "d.csv").write_text("x,y\n1,2\n,3\n2,4\n")
    with pytest.raises(InputError, match="column x, line 3, is empty"):
        read(path, ["x", "y"])
    path.write_text("x\n1\n2\n\n3\n")
    with pytest.raises(InputError, match="line 4, is empty"):
        read(path, ["x"])


def test_a_total_is_no_observation(tmp_path):
    (path := tmp_path / "d.csv").write_text("size,y\naverage,1\ntall,2\naverage,4\n")
    assert read(path, ["y"]) == {"y": [1, 2, 4]}
    path.write_text(path.read_text() + "Total:,7\n")
    with pytest.raises(InputError, match="line 5: 'Total:' marks a summary"):
        read(path, ["y"])


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Trial"], ["who", "y"], ["a", 0.1], ["b", 2]):
        book.active.append(row)
    book.save(path := tmp_path / "d.xlsx")
    assert read(path, ["y"]) == {"y": exact("0.1", "2")}


def test_row_names_under_one_heading_are_not_read_as_decimals(tmp_path):
    (path := tmp_path / "rows.csv").write_text('y\n"1",5\n"2",7\n')
    with pytest.raises(InputError, match="line 2"):
        read_data(path, ["y"])


def test_a_repeated_header_is_no_missing_value(tmp_path):
    (path := tmp_path / "joined.csv").write_text("y\n1\n2\ny\n3\n")
    assert read(path, ["y"]) == {"y": [1, 2, 3]}
