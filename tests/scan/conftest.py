import pytest

from symevidence.scan import scan
from symevidence.scan.findings import read_paper


@pytest.fixture
def paper(tmp_path):
    def paper(text, suffix=".txt"):
        file = tmp_path / f"paper{suffix}"
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return file

    return paper


@pytest.fixture
def found():
    """Each Bayes factor and p-value of a file, with the number of the test that it is firmly tied to."""

    def found(file):
        findings = read_paper(file, {}).findings
        return [(f.printed, f.result.tests[0].number if f.firm else None) for f in findings]

    return found


@pytest.fixture
def last(paper):
    """The outcome of the last number in a text."""
    return lambda text, **options: scan(paper(text), **options)[-1]
