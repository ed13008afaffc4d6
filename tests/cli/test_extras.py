import sys

import pytest
from click.testing import CliRunner

from symevidence.cli import main

COIN = ["--model=binomial(10, 3)", "--prior=beta(1, 1)", "--null=0.5"]


@pytest.mark.parametrize(
    ("module", "extra", "arguments"),
    [
        ("matplotlib.figure", "plot", ["plot", "posterior", *COIN, "-o", "figure.png"]),
        ("pypdfium2", "scan", ["scan", "paper.pdf"]),
        ("docx", "scan", ["scan", "paper.docx"]),
        ("lxml.etree", "scan", ["scan", "paper.html"]),
        ("openpyxl", "xlsx", ["scan", "paper.txt", "--summary=counts.xlsx", "--report=report.html"]),
        ("distributed", "dask", ["scan", "paper.txt", "--scheduler=unused"]),
    ],
)
def test_a_missing_extra_says_what_to_install(module, extra, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, module, None)
    for suffix in ("pdf", "docx", "html", "txt"):
        (tmp_path / f"paper.{suffix}").write_text("t(48) = 2.50, p = .016")
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2
    assert f'pip install ".[{extra}]"' in result.stderr
    assert {file.stem for file in tmp_path.iterdir()} == {"paper"}
