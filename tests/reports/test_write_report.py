import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from symevidence.claims import Claim, load_claims, verify_claim
from symevidence.errors import InputError
from symevidence.reports import write_report

DERIVATIONS = Path(__file__).parents[2] / "derivations"
MARKUP = r"<script>alert(1)</script> ![a](http://example.org) \input{x} $a_b$ *c* | 50% & #1 中 " + "W" * 80
LINDLEY = {"quantity": "posterior_null", "prior": "normal(0, 1)", "null": "0"}


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(attributes)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def outcomes():
    claims = [
        {"id": "right", "model": "normal(50, 1.96/sqrt(50), 1)", "printed": "0.52", **LINDLEY},
        {"id": "wrong", "model": "normal(1000, 1.96/sqrt(1000), 1)", "printed": "0.80", **LINDLEY},
        {"id": "formula", "model": "normal(n, xbar, 1)", "formula": r"\frac{\bar x}{n}", **LINDLEY},
        {"id": MARKUP, "where": MARKUP, "note": MARKUP, "model": MARKUP, "printed": MARKUP, **LINDLEY},
    ]
    return [verify_claim(Claim.from_mapping(claim), digits=300) for claim in claims]


@pytest.fixture(scope="module")
def papers():
    return [verify_claim(claim, diagnose=False) for claim in load_claims(DERIVATIONS)[::2]]


def written(outcomes, path):
    write_report(outcomes, path)
    return path.read_text(encoding="utf-8")


def overfull_lines(path):
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.name]
    run = subprocess.run(
        command, cwd=path.parent, capture_output=True, text=True, errors="replace", check=False
    )
    assert run.returncode == 0, run.stdout[-1500:]
    return re.findall("Overfull.*", run.stdout)


@pytest.mark.parametrize("suffix", [".tex", ".md", ".HTML"])
def test_errata_come_first_with_problem_values_and_derivation(suffix, outcomes, tmp_path):
    report = written(outcomes, tmp_path / f"report{suffix}")
    errata = report[report.index("Errata") : report.index("Claims that hold")]
    for expected in (
        "normal(1000, 1.96/sqrt(1000), 1)",
        "0.80",
        "0.8228090614",
        "fails",
        "square",
        "read as",
    ):
        assert expected in errata
    assert "0.5206820826" in report[report.index("Claims that hold") :]


def test_html_is_self_contained_and_keeps_text_as_text(outcomes, tmp_path):
    page = Page(written(outcomes, tmp_path / "report.html"))
    assert {"math", "mfrac", "msqrt"} <= set(page.tags)
    assert not {"script", "img", "link"} & set(page.tags)
    assert all(value.startswith("#") for name, value in page.attributes if name in ("href", "src"))
    assert MARKUP in page.text


def test_markdown_keeps_text_as_text(outcomes, tmp_path):
    page = Page(MarkdownIt().enable("table").render(written(outcomes, tmp_path / "report.md")))
    assert not {"script", "img", "a"} & set(page.tags)
    assert page.tags.count("td") == 5 * len(outcomes)
    assert f"Note: {MARKUP}" in page.text


def test_no_latex_is_left_in_the_papers_mathml(papers, tmp_path):
    formulas = re.findall("<math>.*?</math>", written(papers, tmp_path / "report.html"))
    assert len(formulas) > 100
    assert [formula for formula in formulas if "\\" in formula] == []


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_reports_compile_within_the_margins(outcomes, papers, tmp_path):
    write_report([*outcomes, *papers], tmp_path / "report.tex")
    assert overfull_lines(tmp_path / "report.tex") == []


def test_a_failure_leaves_the_old_report(outcomes, tmp_path, monkeypatch):
    path = tmp_path / "report.md"
    path.write_text("old")
    real = Path.write_text

    def disk_fills(self, text, **options):
        real(self, text[:10], **options)
        raise OSError("no space left")

    monkeypatch.setattr(Path, "write_text", disk_fills)
    with pytest.raises(OSError, match="no space"):
        write_report(outcomes, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_refuses_another_format(tmp_path):
    with pytest.raises(InputError, match=r"\.html"):
        write_report([], tmp_path / "report.pdf")


def test_steps_already_shown_are_cited_and_the_numbering_goes_on(tmp_path):
    problem = {"model": "normal(n, xbar, 1)", **LINDLEY, "quantity": "bf01"}
    claims = [{"formula": "1", **problem}, {"limit": "xbar -> inf", "printed": "0", **problem}]
    outcomes = [verify_claim(Claim.from_mapping(claim)) for claim in claims]
    count = len(outcomes[0].formula.steps)
    report = written(outcomes, tmp_path / "report.md")
    assert report.count("Complete the square") == 1
    assert f"after steps 1 to {count} of claim 1*\n\n**Step {count + 1}.**" in report


def test_claims_that_share_a_derivation_keep_their_own_numbers(tmp_path):
    problem = {"quantity": "bf10", "prior": "cauchy(0, 0.7)", "null": 0, "printed": "> 0"}
    claims = [Claim.from_mapping(problem | {"model": f"t(2.5, {n})"}) for n in (41, 77)]
    write_report([*map(verify_claim, claims)], report := tmp_path / "report.md")
    first, second = report.read_text(encoding="utf-8").split("### 2.")
    assert (r"\nu = 40" in first, r"\nu = 76" in second, r"\nu = 40" in second) == (True, True, False)
