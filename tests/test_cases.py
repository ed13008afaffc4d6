"""Values found independently, in mpmath, and numbers that other software has printed."""

from pathlib import Path

import pytest

from symevidence.claims import load_claims, verify_claim

CLAIMS = load_claims(Path(__file__).parent / "cases")


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_a_case_gets_its_expected_verdict(claim):
    outcome = verify_claim(claim, diagnose=False)
    assert outcome.verdict == claim.expect, outcome.computed
