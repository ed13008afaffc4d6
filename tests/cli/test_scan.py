import json

import pytest
from click.testing import CliRunner

from symevidence.cli import main

RIGHT = "Recall rose, t(48) = 2.50, p = .016, BF10 = 2.55.\n"
MIXED = f'{RIGHT}Speed "rose", t(30) = 1.10, p = .28, BF10 = 33.\nA pilot gave BF01 = 4.\n'


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "right.txt").write_text(RIGHT)
    (tmp_path / "mixed.md").write_text(MIXED)
    return lambda *arguments: CliRunner().invoke(main, arguments)


def test_json_has_an_entry_for_each_number(run):
    result = run("scan", "mixed.md", "--json")
    entries = json.loads(result.stdout)
    assert result.exit_code == 1
    assert [(entry["id"], entry["printed"], entry["verdict"], entry["where"]) for entry in entries] == [
        ("p-1", ".016", "holds", "line 1"),
        ("bf-1", "2.55", "consistent", "line 1"),
        ("p-2", ".28", "holds", "line 2"),
        ("bf-2", "33", "fails", "line 2"),
        ("bf-3", "4", "undecided", "line 3"),
    ]
    assert entries[1]["computed"].startswith("2.5495")  # as R's BayesFactor has it
    assert entries[1]["sentence"] == RIGHT.strip()


def test_table_shows_the_line_and_the_sentence(run):
    result = run("scan", "right.txt")
    assert result.exit_code == 0
    assert result.stdout.count(f"line 1: {RIGHT.strip()}") == result.stdout.count("Recall") == 1


def test_verify_gives_the_verdicts_of_the_scan(run):
    scanned = json.loads(run("scan", "mixed.md", "--json", "--claims", "found.toml").stdout)
    verified = json.loads(run("verify", "found.toml", "--json").stdout)
    assert [(e["id"], e["verdict"], e["computed"]) for e in verified] == [
        (e["id"], e["verdict"], e["computed"]) for e in scanned
    ]


@pytest.mark.parametrize("target", ["right.txt", "mixed.md", "link.toml"])
def test_claims_never_overwrite_a_paper(run, tmp_path, target):
    (tmp_path / "link.toml").hardlink_to(tmp_path / "right.txt")
    result = run("scan", "right.txt", "--claims", target)
    assert (result.exit_code, "would overwrite" in result.stderr) == (2, True)
    assert [(tmp_path / name).read_text() for name in ("right.txt", "mixed.md")] == [RIGHT, MIXED]


def test_claims_are_replaced_only_until_they_are_edited(run, tmp_path):
    (file := tmp_path / "found.toml").touch()
    assert run("scan", "mixed.md", "--claims", "found.toml").exit_code == 1
    assert run("scan", "right.txt", "--claims", "found.toml").exit_code == 0
    assert "mixed.md" not in file.read_text()
    file.write_text(edited := file.read_text().replace("n1=49", "n1=25, n2=25"))
    result = run("scan", "right.txt", "--claims", "found.toml")
    assert (result.exit_code, "was edited" in result.stderr, file.read_text()) == (2, True, edited)


def test_one_bad_paper_does_not_stop_the_rest(run, tmp_path):
    (tmp_path / "broken.pdf").write_text("no PDF")
    result = run("scan", ".", "--json")
    assert (result.exit_code, len(json.loads(result.stdout))) == (2, 7)
    assert "broken.pdf: damaged" in result.stderr


def test_prior_flag(run):
    assert run("scan", "right.txt", "--prior", "cauchy(0, 30)").exit_code == 1
    assert "holds a symbol" in run("scan", "right.txt", "--prior", "cauchy(0, r)").stderr
    result = run("scan", "right.txt", "--prior", "couchy(0, 1)")
    assert (result.exit_code, "cauchy" in result.stderr) == (2, True)


def test_nothing_found(run, tmp_path):
    (tmp_path / "empty.txt").write_text("No numbers here.")
    assert json.loads(run("scan", "empty.txt", "--json").stdout) == []
    assert "No Bayes factor or p-value" in run("scan", "empty.txt").stdout
