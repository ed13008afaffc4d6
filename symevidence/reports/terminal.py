"""Outcomes as a table for the terminal.

A number is never cut or broken across lines, so the lines are laid out here, and rich gives them colour.
"""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from symevidence.claims import Outcome
from symevidence.render.escape import one_line

_STYLES = {
    "holds": "green",
    "consistent": "cyan",
    "fails": "bold red",
    "suspect": "bold dark_orange",
    "undecided": "bold yellow",
    "error": "bold magenta",
}
_VERDICT_WIDTH = max(map(len, _STYLES))
_INDENT = " " * (_VERDICT_WIDTH + 2)
_PIPED_WIDTH = 110
_NAMED_IN_SUMMARY = 8
_GLANCE = 22  # so few lines are seen at once, and stay in the order of the file
_SCREEN = 50
_SOUND = "Right"


def print_outcomes(outcomes: Sequence[Outcome], console: Console | None = None, whole: bool = False) -> None:
    """What needs attention, then known errata, then the rest if it is short or `whole` asks for it."""
    console = console or Console()
    width = width_of(console)
    lines = _listing(outcomes, width)
    if len(lines) > _GLANCE:
        lines = []
        for title, members in _sections(outcomes).items():
            section = [Text(title, "bold"), *_listing(members, width)]
            if title == _SOUND and not whole and len(lines) + len(section) > _SCREEN:
                section = [
                    Text(f"The {len(members)} claims that are right are listed by --all.", "dim"),
                    Text(),
                ]
            lines += section
    print_lines(console, [*lines, *_summary(outcomes)])


def _listing(outcomes: Sequence[Outcome], width: int) -> list[Text]:
    lines = []
    for source, group in groupby(outcomes, key=lambda outcome: outcome.source):
        if source is not None:
            lines.append(Text(one_line(str(source)), "underline"))
        lines += [*_table(list(group), width), Text()]
    return lines


def _sections(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    sections: dict[str, list[Outcome]] = {"Needs attention": [], "Known errata": [], "Open": [], _SOUND: []}
    for outcome in outcomes:
        known = {"holds": _SOUND, "consistent": _SOUND, "fails": "Known errata"}.get(outcome.verdict, "Open")
        sections[known if outcome.as_expected else "Needs attention"].append(outcome)
    return {title: members for title, members in sections.items() if members}


def _table(outcomes: list[Outcome], width: int) -> Iterator[Text]:
    # Rows are admitted to the columns from the shortest up; the rest get a line for each value.
    columns = [len("claim"), len("printed"), len("computed")]
    in_columns = set()
    for outcome in sorted(outcomes, key=lambda outcome: sum(map(cell_len, _cells(outcome)))):
        widened = [max(known, cell_len(cell)) for known, cell in zip(columns, _cells(outcome), strict=True)]
        if outcome.read_as is None and len(_INDENT) + sum(widened) + 4 <= width:
            columns = widened
            in_columns.add(id(outcome))
    heading = ("claim", "printed", "computed") if in_columns else ("claim",)
    yield Text(f"{'verdict':{len(_INDENT)}}{_padded(heading, columns)}", "dim")
    for outcome in outcomes:
        plain = outcome.verdict in ("holds", "consistent")
        style = _STYLES[outcome.verdict]
        verdict = Text.assemble(
            ((outcome.verdict if plain else outcome.verdict.upper()).ljust(len(_INDENT)), style)
        )
        emphasis = "" if plain else "bold"
        if id(outcome) in in_columns:
            yield verdict.append(_padded(_cells(outcome), columns), emphasis)
        else:
            yield verdict.append(one_line(outcome.id), emphasis)
            yield from _stacked(outcome, width)
        for line in wrapped(_remarks(outcome), width, _INDENT + "  "):
            yield Text(line)


def _cells(outcome: Outcome) -> tuple[str, ...]:
    return tuple(one_line(text) for text in (outcome.id, outcome.printed, outcome.computed or ""))


def _padded(cells: Sequence[str], columns: Sequence[int]) -> str:
    padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(cells, columns, strict=False))
    return "  ".join(padded).rstrip()


def _stacked(outcome: Outcome, width: int) -> Iterator[Text]:
    rows = {"printed": outcome.printed, "computed": outcome.computed}
    if outcome.read_as is not None:
        rows = {
            "read as": outcome.read_as_text(),
            "derived": None if outcome.verdict == "holds" else outcome.computed,
        }
    for label, text in rows.items():
        margin = f"{_INDENT}  {label:10}"
        for number, line in enumerate(wrapped(text or "", width, " " * len(margin))):
            yield Text.assemble((margin, "dim"), line.lstrip()) if number == 0 else Text(line)


def _remarks(outcome: Outcome) -> str:
    if outcome.verdict == "holds" and outcome.as_expected and not outcome.diagnosis:
        return ""
    expectation = ""
    if outcome.expected != "holds":
        known = "Known erratum." if outcome.verdict == "fails" else "As expected."
        expectation = (
            known if outcome.as_expected else f"NOT AS EXPECTED: the file says {outcome.expected!r}."
        )
    return " ".join(filter(None, (outcome.where and f"[{outcome.where}]", expectation, outcome.diagnosis)))


def wrapped(text: str, width: int, indent: str) -> list[str]:
    room = max(width - len(indent), 20)
    lines = textwrap.wrap(one_line(text), room, break_long_words=False, break_on_hyphens=False)
    return [indent + line for line in lines]


def width_of(console: Console) -> int:
    return console.width if console.is_terminal else _PIPED_WIDTH


def print_lines(console: Console, lines: Sequence[Text]) -> None:
    """Text is never read as markup, and long lines stay whole."""
    console.print(Text("\n").join(lines), soft_wrap=True)


def _summary(outcomes: Sequence[Outcome]) -> Iterator[Text]:
    counts = Counter(outcome.verdict for outcome in outcomes)
    errata = sum(outcome.verdict == "fails" and outcome.as_expected for outcome in outcomes)
    parts = []
    for verdict, style in _STYLES.items():
        if count := counts[verdict]:
            word = (
                verdict
                if count == 1
                else {"holds": "hold", "fails": "fail", "error": "errors"}.get(verdict, verdict)
            )
            known = (
                f" ({errata} known {'erratum' if errata == 1 else 'errata'})"
                if verdict == "fails" and errata
                else ""
            )
            parts.append(Text(f"{count} {word}{known}", style))
    total = f"{len(outcomes)} claim{'s' * (len(outcomes) != 1)}"
    line = Text.assemble(total, ": " if parts else "", Text(", ").join(parts), ".")
    surprises = [one_line(outcome.id) for outcome in outcomes if not outcome.as_expected]
    if not surprises:
        yield line.append(" All as expected." if errata else "")
        return
    yield line
    more = len(surprises) - _NAMED_IN_SUMMARY
    named = ", ".join(surprises[:_NAMED_IN_SUMMARY]) + (f" and {more} more" if more > 0 else "")
    yield Text(f"Needs attention: {named}.", "bold")
