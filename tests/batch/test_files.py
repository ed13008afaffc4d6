import csv
import os
import signal
import subprocess
import sys
from fractions import Fraction
from math import comb

import pytest
from click.testing import CliRunner

from symevidence.batch import evaluate_file
from symevidence.batch.layout import Layout
from symevidence.cli import main
from symevidence.errors import InputError

COIN = {"quantity": "bf01", "model": "binomial(n=n, k=k)", "prior": "beta(1, 1)", "null": "0.5"}
# The maximum-likelihood estimate is the cell itself, so a misread number shows.
ECHO = {"quantity": "mle", "model": "normal(n=n, mean=x, sd=1)", "digits": 6}


def coin(n, k):
    return pytest.approx(float(Fraction((n + 1) * comb(n, k), 2**n)), rel=1e-14)


@pytest.fixture
def run(tmp_path):
    def run(text, flags, separator=","):
        (tmp_path / "in.csv").write_bytes(text.encode())
        evaluate_file(tmp_path / "in.csv", tmp_path / "out.csv", **flags)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, delimiter=separator))

    return run


@pytest.mark.parametrize(
    "text",
    [
        "x,n\n2.5,10\n-1.25,20\n",
        "\ufeffx,n\r\n2.5,10\r\n-1.25,20",
        "x,n\r2.5,10\r-1.25,20\r",
        " X , N \n 2.5 , 10 \n\n,\n   \n-1.25,20.0\n,,\n",
        'Table 1; "results" for n\nExported,today\n\nx,n,\n2.5,10,\n-1.25,20\n',
        '"x", "n" \n"2,5", "10" \n"−1,25", "2e1" \n',
        "n\tx\n10\t2.5\n20\t-1.25\n",
        'x,n,note\n5/2,10\n-1.25,20,"two\nlines"\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(run, text):
    assert [row["value"].replace(",", ".") for row in run(text, ECHO)] == ["2.50000", "-1.25000"]


@pytest.mark.parametrize("top", ["", "sep=;\r\n", "Tabelle 1, neu;\n;\n"])
def test_semicolons_and_decimal_commas_are_written_back(run, top):
    rows = run(top + "x;n\n2,5;10\n1,234;20\n1.234;20\n", ECHO, ";")
    assert [row["value"] for row in rows] == ["2,50000", "1,23400", ""]
    assert "1.234 or 1234" in rows[2]["error"]


def test_thousands_are_never_guessed(run):
    text = 'x,n\n2.5,10\n"1,234",10\n'
    assert "--decimal" in run(text, ECHO)[1]["error"]
    assert run(text, ECHO | {"decimal": "point"})[1]["value"] == "1234.00"


def test_semicolons_alone_do_not_show_the_decimal_mark(run):
    assert all("--decimal" in row["error"] for row in run("x;n\n1,000;10\n1.000;10\n", ECHO, ";"))
    assert run("x;n;p\n1,000;10;0,5\n", ECHO, ";")[0]["value"] == "1,00000"


def test_labels_in_another_column_do_not_show_the_decimal_mark(run):
    assert "--decimal" in run("df\tx\tn\n1,38\t1,234\t20\n", ECHO)[0]["error"]
    assert "--decimal" in run("section;x;n\n2.1;1.234;20\n", ECHO, ";")[0]["error"]
    assert run("p;x;n\n0.04;1.234;20\n", ECHO, ";")[0]["value"] == "1.23400"


def test_one_column_needs_no_quotes(run):
    rows = run("model\nbinomial(n=20, k=8)\n", COIN | {"model": None})
    assert float(rows[0]["value"]) == coin(20, 8)


def test_a_negative_cell_is_one_operand(run):
    assert run("x,n\n-3,4\n", ECHO | {"model": "normal(n, x^2/n, 1)"})[0]["value"] == "2.25000"


def test_cells_come_before_flags_and_may_name_columns(run):
    text = (
        'Model,NULL,Prior null,Reference,a\n"binomial(a, 1)",,0.25,Smith,2\n"binomial(2, 1)","0,25",,Lee,\n'
    )
    flags = {"quantity": "posterior_null", "prior": "beta(1, 1)", "null": 0.5}
    # BF01 is 3/2 at prior odds 1/3, and then 9/8 at even odds.
    assert [float(row["value"]) for row in run(text, flags)] == pytest.approx([1 / 3, 9 / 17])


def test_a_column_that_a_flag_names_is_data_and_not_a_key(run):
    rows = run(
        "Sample size,k,prior,bf01\n20,8,1,x\n",
        COIN | {"model": "binomial(sample_size, k)", "prior": "beta(prior, 1)"},
    )
    assert float(rows[0]["value"]) == coin(20, 8)


def test_a_bad_row_gets_its_error_and_the_rest_go_on(run):
    rows = run('n,k\n20,21\n20,\nNA,3\n20,1,5\n"20, k=3",3\n10,3\n', COIN)
    assert all(row["error"] and not row["value"] for row in rows[:5])
    assert [rows[1]["error"], rows[2]["error"]] == [
        "column 'k' is empty",
        "column 'n' holds 'NA', which is not a number",
    ]
    assert rows[3][None] == ["5"]
    assert (float(rows[5]["value"]), rows[5]["error"]) == (coin(10, 3), "")


def test_late_rows_of_a_long_table_are_answered_like_early_ones(run):
    rows = run("n,k\n" + "20,8\n20,21\n2.5,1\n7,0\n" * 100, COIN | {"prior": "uniform(0, 1)"})
    assert rows == rows[:4] * 100
    assert [float(rows[-4]["value"]), float(rows[-1]["value"])] == [coin(20, 8), coin(7, 0)]


def test_other_columns_are_kept(run):
    (row,) = run('id,n,k,Value,error,input_value,note\n007,20,8,old,0.10,older,"a\rb"\n', COIN)
    assert list(row.values())[:7] == ["007", "20", "8", "old", "0.10", "older", "a\rb"]
    assert list(row)[3:] == ["input_input_Value", "input_error", "input_value", "note", "value", "error"]


def test_formulas_stay_text(run):
    (row,) = run("n,k,=a,b,c,d\n20,8,=1+1,@x,-2.5,+A1\n", COIN)
    assert [row[name] for name in ("'=a", "b", "c", "d")] == ["'=1+1", "'@x", "-2.5", "'+A1"]


def test_verdicts_use_the_digits_typed(run):
    # BF01 = 2 exp(-3 x^2 * 3/8): 0.6493 at x = 1, and 0.5786 to 0.7246 for x = 1.0 as rounded.
    flags = {"quantity": "bf01", "model": "normal(3, stat, 1)", "prior": "normal(0, 1)", "null": 0}
    text = "stat;Reported\n1,0;0,65\n1,0;0,70\n1,000;0,70\n1,0;\n1,0;oops\n"
    rows = run(text, flags | {"printed": "reported", "rounded": "stat", "digits": 4}, ";")
    assert [row["verdict"] for row in rows] == ["holds", "consistent", "fails", "", "error"]
    assert [row["value"] for row in rows[:4]] == ["0,6493"] * 4


def test_every_number_in_a_printed_cell_has_the_tables_decimal_mark(run):
    rows = run("x;n;printed\n2,5;1;1,500 ± 1,250\n12,5;1;1,500 ± 1,250\n2,5;1;< 2,600\n", ECHO, ";")
    assert [row["verdict"] for row in rows] == ["consistent", "fails", "holds"]


def test_an_expression_stands_in_for_a_model(run):
    rows = run("expression,printed\nsqrt(2),1.41\n1/8,\n", {"digits": 3})
    assert [(row["value"], row["verdict"]) for row in rows] == [("1.41", "holds"), ("0.125", "")]


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (b"", {}, "is empty"),
        ("n,k\n20,8\n".encode("utf-16"), {}, "not UTF-8"),
        (b"n,successes\n20,8\n", {}, "refers to 'k'.*n, successes"),
        (b"n,k,k\n20,8,9\n", {}, "columns 2 and 3"),
        (b'n,k\n20,"8\n10,3\n', {}, "line 2: a double quote"),
        (b"n,k\n" + b"1" * 3_000_000, {}, "a line has more"),
        (b"n,k\n20,8\n", {"quantity": "bf1O"}, "unknown quantity"),
        (b"n,k\n20,8\n", {"prior": "betta(1, 1)"}, "beta"),
        (b"n,k\n20,8\n", {"level": "0.9"}, "does not take"),
        (b"n,k,pi\n20,8,0.3\n", {"null": "pi"}, "constant"),
    ],
    ids=range(10),
)
def test_a_fault_in_the_whole_table_leaves_the_old_output(tmp_path, content, flags, message):
    (tmp_path / "in.csv").write_bytes(content)
    (tmp_path / "out.csv").write_text("good")
    with pytest.raises(InputError, match=message):
        evaluate_file(tmp_path / "in.csv", tmp_path / "out.csv", **COIN | flags)
    assert (tmp_path / "out.csv").read_text() == "good"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_an_interrupted_run_leaves_the_old_output(tmp_path, name):
    def interrupt():
        raise KeyboardInterrupt

    (tmp_path / "in.csv").write_text("n,k\n20,8\n")
    (tmp_path / name).write_text("good")
    with pytest.raises(KeyboardInterrupt):
        evaluate_file(tmp_path / "in.csv", tmp_path / name, on_row=interrupt, **COIN)
    assert (tmp_path / name).read_text() == "good"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_the_input_is_never_overwritten(tmp_path, link):
    (tmp_path / "in.csv").write_text("n,k\n20,8\n")
    link(tmp_path / "in.csv", tmp_path / "out.csv")
    with pytest.raises(InputError, match="is the input"):
        evaluate_file(tmp_path / "in.csv", tmp_path / "out.csv", **COIN)
    assert (tmp_path / "in.csv").read_text() == "n,k\n20,8\n"


def test_a_fault_of_ours_costs_one_row(run, monkeypatch):
    monkeypatch.setattr(Layout, "keys_of", lambda *args: 1 / 0)
    assert "internal error: ZeroDivisionError" in run("n,k\n20,8\n", COIN)[0]["error"]


@pytest.mark.parametrize(
    ("row", "status", "message"),
    [
        ("2,1,1.5,", 0, ""),
        ("2,1,1.7,fails", 0, ""),
        ("2,1,1.7,", 1, "did not get the expected verdict"),
        ("2,,1.5,", 2, "line 3: column 'k' is empty"),
    ],
)
def test_exit_status(tmp_path, row, status, message):
    (tmp_path / "in.csv").write_text(f"n,k,printed,expect\n\n{row}\n")
    flags = [f"--{name}={text}" for name, text in COIN.items()]
    result = CliRunner().invoke(main, ["batch", str(tmp_path / "in.csv"), *flags])
    assert result.exit_code == status
    assert result.stdout.startswith(f"n,k,printed,expect,value,error,verdict,diagnosis\n{row},")
    assert message in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "x,n\n1,10\n2,10\n\nx,n,null\n3,10,0\n",
        "x,n,null\n1,10,0\n\nStudy 2\nN,X\n10,3\n",
        "x,n\n" + "1,10\n" * 1200 + "n,x\n10,3\n",
        "mean,size\n1,10\n2,10\nx,n\n3,10\n",
    ],
    ids=range(4),
)
def test_no_row_of_two_stacked_tables_is_lost_or_misread(run, text):
    with pytest.raises(InputError, match=r"one table at line \d and another at line"):
        run(text, ECHO)


def test_a_repeated_header_is_skipped(run):
    assert [row["value"] for row in run("x,n\n1,10\nx,n\n2,10\n", ECHO)] == ["1.00000", "2.00000"]


@pytest.mark.parametrize(("encoding", "name"), [("cp1252", "Muñoz"), ("cp1250", "Dvořák"), ("cp932", "山田")])
def test_a_windows_code_page_passes_through(tmp_path, encoding, name):
    (tmp_path / "in.csv").write_bytes(f"{name},x,n\r\n{name},2.5,10\r\nb,{name},10\r\n".encode(encoding))
    evaluate_file(tmp_path / "in.csv", tmp_path / "out.csv", **ECHO)
    header, good, bad = (tmp_path / "out.csv").read_text(encoding).splitlines()
    assert (header, good) == (f"{name},x,n,value,error", f"{name},2.5,10,2.50000,")
    assert "CSV UTF-8" in bad
    with pytest.raises(InputError, match="CSV UTF-8"):
        evaluate_file(tmp_path / "in.csv", tmp_path / "out.xlsx", **ECHO)


@pytest.mark.skipif(os.name != "posix", reason="signals and limits on file size")
class TestAnEndFromOutside:
    @pytest.fixture(autouse=True)
    def table(self, tmp_path):
        (tmp_path / "in.csv").write_text("n,k\n" + "20,8\n" * 500)
        return tmp_path / "in.csv"

    @pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
    def test_a_signal_leaves_no_draft(self, tmp_path, table, name):
        number = getattr(signal, name)
        usual = signal.signal(number, signal.SIG_DFL)
        try:
            with pytest.raises(SystemExit):
                evaluate_file(table, tmp_path / "out.csv", on_row=lambda: signal.raise_signal(number), **COIN)
            assert signal.getsignal(number) is signal.SIG_DFL
        finally:
            signal.signal(number, usual)
        assert list(tmp_path.iterdir()) == [table]

    @pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
    def test_a_failed_write_names_the_file(self, tmp_path, table, name):
        import resource

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

        flags = [f"--{key}={text}" for key, text in COIN.items()]
        command = [sys.executable, "-Bm", "symevidence", "batch", table, "-o", tmp_path / name, *flags]
        result = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True)
        assert result.returncode == 2
        assert result.stderr.startswith(f"Error: {tmp_path / name}: ") and result.stderr.count("\n") == 1
        assert list(tmp_path.iterdir()) == [table]

    def test_a_closed_standard_output(self, table, monkeypatch):
        monkeypatch.setattr(sys, "stdout", None)
        with pytest.raises(InputError, match="standard output is closed"):
            evaluate_file(table, **COIN)

    def test_standard_output_is_never_the_input(self, table, monkeypatch):
        with table.open("a") as file, pytest.raises(InputError, match="standard output is the input"):
            monkeypatch.setattr(sys, "stdout", file)
            evaluate_file(table, **COIN)
