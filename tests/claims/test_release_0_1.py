"""The claims files of release 0.1, as they were written: its two papers, and those in its manual."""

import tomllib
from pathlib import Path

import pytest

from symevidence.claims import load_claims, verify_claim

FILES = sorted(Path(__file__).with_name("release_0_1").glob("*.toml"))
# The first two are right only under conditions that they do not assume. The manual's is a planted erratum.
NOT_AS_WRITTEN = {
    "map-moves": "fails",
    "theorem-8-elsewhere": "fails",
    "priming": "fails",
    "recall": "consistent",
}


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_each_file_opens_whole_and_each_claim_gets_its_verdict(file):
    written = tomllib.loads(file.read_text(encoding="utf-8"))["claim"]
    claims = load_claims(file)
    assert [claim.fault for claim in claims] == [None] * len(written)
    for claim, entry in zip(claims, written, strict=True):
        expected = NOT_AS_WRITTEN.get(claim.id, entry.get("expect", "holds"))
        assert verify_claim(claim, diagnose=False).verdict == expected, claim.id
