"""A scan in the terminal: what fails or is suspect, and then a line of counts for each paper."""

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from symevidence.claims.outcome import FLAGGED
from symevidence.render.escape import one_line
from symevidence.reports.terminal import print_lines, width_of, wrapped
from symevidence.scan import Checked, Review
from symevidence.scan.review import overall

_STYLES = {
    "holds": "green",
    "consistent": "cyan",
    "fails": "bold red",
    "suspect": "bold yellow",
    "undecided": "dim",
}
_INDENT = " " * 4


def print_reviews(reviews: Sequence[Review], whole: bool = False) -> None:
    """With `whole`, every other number follows those that are flagged."""
    width = width_of(console := Console())
    is_one = len(reviews) == 1
    lines: list[Text] = []
    for review in reviews:
        rest = [outcome for outcome in review.outcomes if whole and outcome.verdict not in FLAGGED]
        if not is_one and (review.flagged or rest):
            lines.append(Text(one_line(str(review.source)), "bold underline"))
        for outcome in review.flagged:
            lines += [*_entry(outcome, width, True), Text()]
        for outcome, before in zip(rest, [None, *rest], strict=False):
            lines += _entry(outcome, width, before is None or before.claim.note != outcome.claim.note)
        lines += [Text()] * bool(rest)
        if is_one or whole:
            lines += (Text(line) for sentence in review.reading for line in wrapped(sentence, width, ""))
    for review in reviews:
        lines.append(
            Text(
                one_line(review.counts() if is_one else f"{review.source}: {review.counts()}"),
                "bold" * is_one,
            )
        )
    lines += [] if is_one else [Text(overall(reviews), "bold")]
    print_lines(console, lines)


def _entry(outcome: Checked, width: int, quoting: bool) -> Iterator[Text]:
    is_flagged = outcome.verdict in FLAGGED
    verdict = outcome.verdict.upper() if is_flagged else outcome.verdict
    yield Text.assemble(
        (verdict, _STYLES[outcome.verdict]),
        f"  {outcome.id}, {one_line(outcome.where)}: ",
        (one_line(outcome.label), "bold"),
        ""
        if is_flagged or not outcome.computed or outcome.reason == "range"
        else f"  computed {outcome.computed}",
        (outcome.stakes and f"  {outcome.stakes}", _STYLES[outcome.verdict]),
    )
    yield from (
        Text(line, "italic") for line in wrapped(outcome.claim.note, width, f"{_INDENT}| ") if quoting
    )
    yield from map(Text, wrapped(outcome.diagnosis, width, _INDENT))
