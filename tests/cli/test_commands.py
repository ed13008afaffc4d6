import json
import math
import os
import subprocess
import sys
from decimal import Decimal
from importlib.metadata import version

import pytest
from click.testing import CliRunner

from symevidence.cli import main

COIN = ["--model", "binomial(n=2, k=1)", "--prior", "beta(1, 1)", "--null", "0.5"]  # BF01 = 3/2
SYMBOLS = ["--model", "normal(n, xbar, sigma)", "--prior", "normal(0, tau)", "--null", "0"]
CLAIM = '[[claim]]\nid = "θ"\nexpression = "1/8"\nprinted = "0.125"\n'


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def python(*arguments, **keywords):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **keywords)


@pytest.fixture
def claims(tmp_path):
    def write(text):
        (tmp_path / "claims.toml").write_text(text, encoding="utf-8")
        return tmp_path / "claims.toml"

    return write


def test_help_lists_the_commands_without_loading_the_engine():
    result = python("-X", "importtime", "-m", "symevidence", "--help")
    assert all(name in result.stdout for name in ("eval", "derive", "verify", "scan", "batch", "plot"))
    assert not any(name in result.stderr for name in ("sympy", "flint", "rich"))


def test_version():
    assert version("symevidence") in run("--version").stdout


def test_eval():
    assert run("eval", "bf01", "BF10", *COIN, "--digits", 3).stdout == "bf01 = 1.50\nbf10 = 0.667\n"


def test_eval_json_with_a_negative_null():
    result = run("eval", "p_value", "--model", "normal(1, 0.5, 1)", "--null", "-0.5", "--json")
    [entry] = json.loads(result.stdout)
    assert float(entry["value"]) == pytest.approx(math.erfc(1 / math.sqrt(2)), abs=1e-14)
    assert (
        Decimal(entry["lower"]) <= Decimal("0.317310507862914102829534908735924") <= Decimal(entry["upper"])
    )


def test_eval_json_of_a_region():
    result = run(
        "eval", "hpd_region", "--model", "normal(1, 0, 1)", "--prior", "flat", "--digits", 3, "--json"
    )
    assert json.loads(result.stdout)[0]["value"] == [["-1.96", "1.96"]]


def test_an_option_goes_to_the_quantities_that_take_it():
    result = run("eval", "bf01", "posterior_null", *COIN, "--prior-null", "0.4", "--digits", 2)
    assert result.stdout.split() == ["bf01", "=", "1.5", "posterior_null", "=", "0.50"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["eval", "bf01", *COIN, "--at", "1"], "--at is not an option of bf01"),
        (["eval", "bf011", *COIN], "did you mean 'bf01'"),
        (["eval", "bf01"], "--model"),
        (["eval", "bf01", *COIN, "--digits", "0"], "--digits"),
        (["eval", "bf01", *COIN, "--null", "1/0"], "zero"),
        (["derive", "bf01", *COIN, "-o", "absent/out.tex"], "absent"),
        (["verify", "absent.toml"], "absent.toml"),
        (["verify", ".", "--report", "out.pdf"], ".html"),
    ],
)
def test_bad_input_exits_2_with_the_cause(arguments, cause):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_derive_in_each_form(tmp_path):
    [entry] = json.loads(run("derive", "bf01", *SYMBOLS, "--json").stdout)
    assert sorted(entry["symbols"]) == ["n", "sigma", "tau", "xbar"]
    assert entry["steps"][0]["reason"][1:20] in run("derive", "bf01", *SYMBOLS).stdout
    body = run("derive", "bf01", *SYMBOLS, "--latex").stdout
    assert r"\bar{x}" in body
    assert r"\documentclass" not in body
    run("derive", "bf01", *SYMBOLS, "--latex", "-o", tmp_path / "bf.tex")
    assert (tmp_path / "bf.tex").read_text() == run("derive", "bf01", *SYMBOLS, "--document").stdout
    assert r"\documentclass" in (tmp_path / "bf.tex").read_text()


@pytest.mark.parametrize(
    ("printed", "verdict", "status"), [("0.125", "holds", 0), ("0.2", "fails", 1), ("?", "error", 2)]
)
def test_verify_json_and_exit_status(claims, printed, verdict, status):
    result = run("verify", claims(CLAIM.replace("0.125", printed)), "--json")
    [entry] = json.loads(result.stdout)
    assert (entry["id"], entry["printed"], entry["verdict"]) == ("θ", printed, verdict)
    assert {"computed", "diagnosis"} <= entry.keys()
    assert result.exit_code == status


def test_verify_writes_a_report(claims, tmp_path):
    assert run("verify", claims(CLAIM), "--report", tmp_path / "report.md").exit_code == 0
    assert "0.125" in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_a_terminal_without_greek(claims):
    result = python(
        "-m", "symevidence", "verify", claims(CLAIM), env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "1 claim: 1 holds." in result.stdout


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "symevidence", "eval", "bf01", *COIN]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert result.stderr == b""
