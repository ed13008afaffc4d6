"""Every example in the README and the docs runs, and prints what the page shows."""

import doctest
import re
import runpy
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import symevidence as se
from symevidence.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_python(source, namespace, page):
    if ">>>" not in source:
        exec(source, namespace)
        return
    example = doctest.DocTestParser().get_doctest(source, namespace, page.name, str(page), 0)
    assert not doctest.DocTestRunner(optionflags=FLAGS).run(example, clear_globs=False).failed
    namespace.update(example.globs)


def run_console(source):
    for entry in source.replace("\\\n", "").split("$ ")[1:]:
        command, _, expected = entry.partition("\n")
        program, *arguments = shlex.split(command)
        if program == "cat":
            output = Path(*arguments).read_text(encoding="utf-8")
        else:
            assert program == "symevidence"
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
            output = result.stdout + result.stderr
            assert expected or result.exit_code != 2, output
        assert not expected or doctest.OutputChecker().check_output(expected, output, FLAGS), (
            f"{command}\n{output}"
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for register, name in (
        (se.models.MODELS, "rayleigh"),
        (se.priors.PRIORS, "stretched_exponential"),
        (se.priors.PRIORS, "maxwell"),
    ):
        monkeypatch.setitem(register, name, None)  # so that what the page adds is taken away again
    (tmp_path / "derivations").symlink_to(ROOT / "derivations")
    text, namespace = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    for language, title, source in BLOCK.findall(text):
        if title:
            Path(title).write_text(source, encoding="utf-8")
        elif language == "python":
            run_python(source, namespace, page)
        elif language == "console":
            run_console(source)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_the_links_of_a_page(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for name, anchor in re.findall(r'(?:\]\(|src=")([\w./-]*)(?:#([\w-]+))?[)"]', prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        headings = (
            re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE) if anchor else [""]
        )
        assert anchor in [
            re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
        ], name


def test_the_catalogue_is_what_the_code_gives():
    generator = runpy.run_path(str(ROOT / "docs" / "catalogue.py"))
    assert set(map(generator["name"], generator["MODELS"])) == set(se.models.MODELS)
    assert generator["page"]() == generator["PAGE"].read_text(encoding="utf-8")
