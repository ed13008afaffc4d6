"""From papers to outcomes."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from symevidence.claims import KEYS, Outcome, dump_claims
from symevidence.errors import InputError, MissingExtraError
from symevidence.limits import DEFAULT_DIGITS
from symevidence.scan.documents import papers_in
from symevidence.scan.findings import read_paper
from symevidence.scan.mentions import Kind
from symevidence.scan.priors import by_family
from symevidence.scan.verdicts import judge


def scan(
    paths: str | Path | Iterable[str | Path],
    *,
    priors: Iterable[Any] = (),
    digits: int = DEFAULT_DIGITS,
    on_unreadable: Callable[[Exception], object] | None = None,
) -> list[Outcome]:
    """Check each Bayes factor and p-value in papers, and in folders of them.

    `priors` take the place of those that a paper states. An outcome's `claim` is the reading that was
    checked, with the sentence as its `note`. A paper that cannot be read raises, unless `on_unreadable`
    takes the error.
    """
    given = by_family([priors] if isinstance(priors, str) else priors)
    listed = [paths] if isinstance(paths, str | Path) else paths
    files = {file.resolve(): file for path in listed for file in papers_in(Path(path))}
    outcomes = []
    counts: Counter[str] = Counter()
    for file in files.values():
        try:
            paper = read_paper(file, given)
        except (InputError, MissingExtraError, OSError) as error:
            if on_unreadable is None:
                raise
            on_unreadable(error)
            continue
        for finding in paper.findings:
            prefix = "p" if finding.value.kind is Kind.P else "bf"
            counts[prefix] += 1
            outcome = judge(paper, finding, digits)
            name = f"{prefix}-{counts[prefix]}"
            claim = replace(outcome.claim, id=name, source=file, where=finding.place, note=finding.quote)
            outcomes.append(replace(outcome, claim=claim))
    return outcomes


def claims_text(outcomes: Iterable[Outcome]) -> str:
    """A claims file on which `verify` gives these verdicts."""
    body = dump_claims(
        {key: getattr(outcome.claim, key, None) or None for key in KEYS if key != "expect"}
        | {"where": f"{outcome.source}, {outcome.where}"}
        for outcome in outcomes
    )
    return _stamped(body.encode(errors="replace").decode())  # a file's name may not be Unicode


def is_replaceable(claims: Path) -> bool:
    """Whether the file holds nobody's work: it is empty, or just as a scan wrote it."""
    text = claims.read_text(encoding="utf-8", errors="replace")
    return not text.strip() or text == _stamped(text.partition("\n")[2])


def _stamped(body: str) -> str:
    checksum = sha256(body.encode()).hexdigest()[:12]
    return f"# Written by symevidence scan ({checksum}). Once you edit it, no scan will replace it.\n{body}"
