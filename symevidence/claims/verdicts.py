"""From claims to outcomes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from symevidence.claims.claim import Claim
from symevidence.claims.files import QUOTES_HINT, load_claims
from symevidence.claims.numbers import check_printed
from symevidence.claims.outcome import Outcome, Outcomes
from symevidence.errors import InputError, UnprovedError
from symevidence.limits import DEFAULT_DIGITS

# Between double quotes, TOML turns the \t of \tau into a tab, and so on for \bar, \frac, \nu and \rho.
_EATEN_BACKSLASH = re.compile("[\b\t\n\f\r][a-z]")


def verify(paths: str | Path | Iterable[str | Path], digits: int = DEFAULT_DIGITS) -> Outcomes[Outcome]:
    """Check every claim in claims files, and in folders of them."""
    listed = [paths] if isinstance(paths, str | Path) else paths
    return Outcomes(verify_claim(claim, digits) for claim in load_claims(*listed))


def verify_claim(claim: Claim, digits: int = DEFAULT_DIGITS, diagnose: bool = True) -> Outcome:
    """The verdict on one claim. A malformed claim gets `error`, and raises nothing.

    `diagnose=False` gives the same verdict, without the search for slips and for the range.
    """
    if claim.fault is not None:
        return Outcome(claim, "error", diagnosis=claim.fault)
    if claim.unchecked:
        return Outcome(claim, "undecided", diagnosis=claim.unchecked)
    outcome = _check(claim, digits, diagnose)
    if claim.guessed and outcome.verdict in ("holds", "consistent"):
        diagnosis = f"Assuming {claim.guessed}. {outcome.diagnosis}".strip()
        return replace(outcome, verdict="consistent", diagnosis=diagnosis)
    if claim.doubt and outcome.verdict in ("fails", "undecided"):
        return replace(outcome, verdict="suspect", diagnosis=f"{claim.doubt} {outcome.diagnosis}".strip())
    return outcome


def _check(claim: Claim, digits: int, diagnose: bool) -> Outcome:
    try:
        if claim.printed is not None:
            return check_printed(claim, claim.printed, digits, diagnose)
        from symevidence.claims.printed_formulas import check_formula  # the LaTeX reader is slow to load

        return check_formula(claim, str(claim.formula), diagnose)
    except UnprovedError as error:
        return Outcome(claim, "undecided", diagnosis=str(error))
    except InputError as error:
        hint = f" ({QUOTES_HINT})" if _EATEN_BACKSLASH.search(claim.printed or claim.formula or "") else ""
        return Outcome(claim, "error", diagnosis=f"{error}{hint}")
