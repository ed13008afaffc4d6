"""From papers to reviews."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from symevidence.claims import KEYS, Outcome, Outcomes, dump_claims
from symevidence.errors import InputError, MissingExtraError, SymevidenceError
from symevidence.limits import DEFAULT_DIGITS
from symevidence.scan.formats import papers_in, read_document
from symevidence.scan.formats.glyphs import lost_tests
from symevidence.scan.formats.lines import Document
from symevidence.scan.priors import Given, by_family
from symevidence.scan.review import Checked, Review
from symevidence.scan.search import Search
from symevidence.scan.stamps import stamped
from symevidence.scan.text.reader import read_paper
from symevidence.scan.verdicts import Judge
from symevidence.scan.wording import reading_of
from symevidence.workers import map_in_order

Paths = str | Path | Iterable[str | Path]


def scan(
    paths: Paths,
    *,
    priors: Iterable[object] = (),
    digits: int = DEFAULT_DIGITS,
    on_unreadable: Callable[[Exception], object] | None = None,
) -> Outcomes[Checked]:
    """Check each Bayes factor and p-value in papers, and in folders of them.

    `priors` take the place of those that a paper states. An outcome's `claim` is the reading that was
    checked, with the sentence as its `note`. A paper that cannot be read raises, unless `on_unreadable`
    takes the error.
    """
    outcomes: Outcomes[Checked] = Outcomes()
    for review in reviews(paths, priors=priors, digits=digits):
        for note in review.notes:
            warnings.warn(f"{review.source}: {note}", stacklevel=2)
        if review.error and on_unreadable is None:
            raise review.error
        if review.error and on_unreadable:
            on_unreadable(review.error)
        outcomes += review.outcomes
    return outcomes


def reviews(
    paths: Paths,
    *,
    priors: Iterable[object] = (),
    digits: int = DEFAULT_DIGITS,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Iterator[Review]:
    """A review of each paper, in order. `workers` and `executor` are as for tables."""
    given = by_family([priors] if isinstance(priors, str) else priors)
    files = papers_in(map(Path, [paths] if isinstance(paths, str | Path) else paths))
    work = partial(_review, given, digits, Path.cwd())
    if_fatal = _ended_its_process if len(files) > 1 else None
    with closing(map_in_order(work, files, executor, workers, if_fatal)) as done:
        yield from (review for _, review in done)


def claims_text(outcomes: Iterable[Outcome]) -> str:
    """A claims file on which `verify` gives these verdicts. Where papers share an id, it names the paper."""
    outcomes = list(outcomes)
    is_one_paper = len({outcome.source for outcome in outcomes}) == 1
    body = dump_claims(
        {key: getattr(outcome.claim, key, None) or None for key in KEYS if key != "expect"}
        | dict(outcome.claim.options)
        | {"id": outcome.id if is_one_paper else f"{outcome.id} ({outcome.source})"}
        | {"where": f"{outcome.source}, {outcome.where}"}
        for outcome in outcomes
    )
    return stamped(body, "# {}")


def _review(given: Given, digits: int, folder: Path, file: Path) -> Review:
    """`folder` is the caller's working one, which a worker's need not be."""
    try:
        return _judged(file, read_document(file if folder == Path.cwd() else folder / file), given, digits)
    except (InputError, MissingExtraError, OSError) as error:
        return Review(file, error=error)
    except Exception as fault:  # a fault of ours on one paper must not cost a folder's results
        failure = SymevidenceError(f"{file}: the scan broke down on this paper ({fault!r})")
        failure.__cause__ = fault
        return Review(file, error=failure)


def _ended_its_process(file: Path) -> Review:
    words = (
        "the process that read this paper died. The file may be damaged, or too large for the memory; "
        'or a script started workers outside `if __name__ == "__main__":`'
    )
    return Review(file, error=SymevidenceError(f"{file}: {words}"))


def _judged(file: Path, document: Document, given: Given, digits: int) -> Review:
    paper, notes = read_paper(file, document.lines), document.notes
    judge = Judge(paper, given, digits, Search())
    outcomes = []
    counts: Counter[str] = Counter()
    for finding in paper.findings:
        prefix = "bf" if finding.is_factor else "p"
        counts[prefix] += 1
        outcome = judge.outcome(finding)
        outcomes.append(
            replace(outcome, claim=replace(outcome.claim, id=f"{prefix}-{counts[prefix]}", source=file))
        )
    review = Review(file, outcomes, reading_of(paper, judge.cases.values()), notes)
    if document.is_partial and not outcomes:
        return replace(
            review, error=InputError(f"{file}: no result was found, and a part of it was not read")
        )
    lost, tests = lost_tests(paper.cues.text)
    words = f"the signs of {lost} of its {tests} t and F tests could not be read"
    if lost and 2 * lost >= tests:
        return replace(
            review, error=InputError(f"{file}: {words}; scan another copy, such as its HTML or source")
        )
    return replace(review, notes=(*notes, words)) if lost else review
