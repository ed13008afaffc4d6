import zipfile
from datetime import datetime

import openpyxl
import pytest

from symevidence.batch import evaluate_file
from symevidence.errors import InputError
from symevidence.tables.formats import as_shown

ECHO = {"quantity": "mle", "model": "normal(n=1, mean=x, sd=1)", "digits": 6}


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_the_table_is_found_on_any_sheet_and_its_cells_keep_their_types(tmp_path):
    day = datetime(2024, 1, 5)
    rows = [["Title"], [], [None, "X", "id", "day"], [None, 1.234, "007", day], [], [None, "2,5", 0.1 + 0.7]]
    evaluate_file(workbook(tmp_path / "in.XLSX", notes=[["Read me"]], data=rows), tmp_path / "o.xlsx", **ECHO)
    assert list(openpyxl.load_workbook(tmp_path / "o.xlsx").active.values) == [
        (None, "X", "id", "day", "value", "error"),
        (None, 1.234, "007", day, 1.234, None),
        (None, "2,5", 0.1 + 0.7, None, 2.5, None),
    ]


def test_two_tables_need_a_choice(tmp_path):
    source = workbook(tmp_path / "in.xlsx", a=[["x"], [1]], b=[["x"], [2]])
    with pytest.raises(InputError, match="a, b; choose one with --sheet"):
        evaluate_file(source, tmp_path / "out.csv", **ECHO)
    evaluate_file(source, tmp_path / "out.csv", sheet="b", **ECHO)
    assert (tmp_path / "out.csv").read_text() == "x,value,error\n2,2.00000,\n"


def test_a_format_gives_back_the_last_zero_and_never_rounds(tmp_path):
    book = openpyxl.Workbook()
    for row in ["x"], [2.5], [2.567]:
        book.active.append(row)
    book.active["A2"].number_format = book.active["A3"].number_format = "0.00"
    book.save(tmp_path / "in.xlsx")
    evaluate_file(tmp_path / "in.xlsx", tmp_path / "out.csv", **ECHO)
    assert (tmp_path / "out.csv").read_text().split()[1:] == ["2.50,2.50000,", "2.567,2.56700,"]


def test_a_formula_gives_its_saved_result_or_an_error(tmp_path):
    unsaved = workbook(tmp_path / "a.xlsx", data=[["x"], [1], ["=1+2"], ["=2+2"]])
    with zipfile.ZipFile(unsaved) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v></v>", b"<v/>").replace(b"<v />", b"<v/>")
            new.writestr(name, part.replace(b"1+2</f><v/>", b"1+2</f><v>3</v>"))
    evaluate_file(tmp_path / "b.xlsx", tmp_path / "out.csv", **ECHO)
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines[2] == "3,3.00000,"
    assert lines[3].startswith("'=2+2,,") and "not a number" in lines[3]


def test_text_stays_text_and_no_digit_is_lost(tmp_path):
    (tmp_path / "in.csv").write_text("x,a,b,c\n1/3,=1+1,007,2.50\n1e400,#N/A,\x07,12345678901234567\n")
    evaluate_file(tmp_path / "in.csv", tmp_path / "out.xlsx", **ECHO | {"digits": 15})
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert list(sheet.values)[1:] == [
        ("1/3", "=1+1", "007", 2.5, 0.333333333333333, None),
        ("1e400", "#N/A", "_x0007_", "12345678901234567", "1.00000000000000e+400", None),
    ]
    assert (sheet["B2"].data_type, sheet["D2"].number_format) == ("s", "0.00")


def test_a_file_that_is_no_workbook_is_named(tmp_path):
    (tmp_path / "in.xlsx").write_text("x\n1\n")
    with pytest.raises(InputError, match=r"in\.xlsx cannot be read as"):
        evaluate_file(tmp_path / "in.xlsx", **ECHO)


@pytest.mark.parametrize(
    ("stored", "number_format", "typed"),
    [
        (200000, "0.00E+00", "2.00E+5"),
        (1200, "0.000E+00", "1.200E+3"),
        (12000, "##0.0E+0", "1.20E+4"),
        (0.8, "0.0%", "0.800"),
        (0.8, "0%", "0.80"),
        (0.8, "#.000", "0.800"),
        (0.8, ".000", "0.800"),
        (0.8, "0.00##", "0.80"),
        (0.8, '"p.1 = "0.00_);[Red]\\(0.0\\)', "0.80"),
        (-0.8, "0.0;[Red]-0.000", "-0.800"),
        (1234.5, "[$-407]#,##0.00", "1234.50"),
        (0.5, "# ?/?", "0.5"),
        (2.0, "General", "2"),
    ],
)
def test_every_format_keeps_the_zeros_that_it_shows(tmp_path, stored, number_format, typed):
    book = openpyxl.Workbook()
    for row in ["x"], [stored]:
        book.active.append(row)
    book.active["A2"].number_format = number_format
    book.save(tmp_path / "in.xlsx")
    evaluate_file(tmp_path / "in.xlsx", tmp_path / "again.xlsx", **ECHO)
    for name in ("in.xlsx", "again.xlsx"):
        evaluate_file(tmp_path / name, tmp_path / "out.csv", **ECHO)
        assert (tmp_path / "out.csv").read_text().splitlines()[1].split(",")[0] == typed


def test_a_sheet_gets_the_verdicts_of_a_text_file(tmp_path):
    book = openpyxl.Workbook()
    for row in ["x", "printed"], [0.83, 0.8], [0.83, 0.8], [230000, 200000]:
        book.active.append(row)
    book.active["B3"].number_format, book.active["B4"].number_format = "0.0%", "0.00E+00"
    book.save(tmp_path / "in.xlsx")
    evaluate_file(tmp_path / "in.xlsx", tmp_path / "out.xlsx", **ECHO)
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert [row[4] for row in rows[1:]] == ["holds", "fails", "fails"]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.05, '[<0.001]"<.001";0.000', "0.050"),
        (0.05, "[>0.1]0.00;0.000", "0.050"),
        (0.5, "[>0.1]0.00;0.000", "0.50"),
        (0, '0.0";";-0.00;0.000', "0.000"),
    ],
)
def test_a_format_with_conditions_shows_the_zeros_of_its_section(value, number_format, shown):
    assert str(as_shown(value, number_format)) == shown


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.001, '"<"0.000', "<0.001"),
        (0, '[<0.001]"<.001";.000', "<.001"),
        (4.55, '0.00"%"', "4.55%"),
        (0.8, "0.0 %", "0.800"),
        (3, '0.0" m2"', "3.0"),
    ],
)
def test_text_in_a_format_counts_where_it_changes_the_meaning(value, number_format, shown):
    assert str(as_shown(value, number_format)) == shown
