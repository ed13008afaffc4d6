"""Claims: what a paper printed, and whether it is right."""

from symevidence.claims.claim import KEYS, Claim
from symevidence.claims.files import dump_claims, input_files, load_claims
from symevidence.claims.outcome import Outcome, Outcomes, exit_status
from symevidence.claims.verdicts import verify, verify_claim

__all__ = [
    "KEYS",
    "Claim",
    "Outcome",
    "Outcomes",
    "dump_claims",
    "exit_status",
    "input_files",
    "load_claims",
    "verify",
    "verify_claim",
]
