"""What a report says and in what order, whatever it is written in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple, Protocol

from symevidence.claims import Outcome
from symevidence.formula.formula import Formula
from symevidence.render.derivation import Passage, Step
from symevidence.render.layout import Layout

COLUMNS = ("", "Claim", "Printed", "Proved", "Verdict")  # of a `Row`

_SECTIONS = {
    "fails": "Errata",
    "suspect": "Suspect claims",
    "error": "Claims that could not be read",
    "undecided": "Undecided claims",
    "consistent": "Claims that hold within their rounding, sampling error or guesses",
    "holds": "Claims that hold",
}
_FEWEST_SHARED = 3  # a shorter run of steps is quicker to read again than to look up
_CELL_LENGTH = 48  # a longer value is left to the claim's own entry


class Row(NamedTuple):
    """A line of the opening table, which refers to the entry with the same number."""

    number: int
    claim: str
    printed: str
    proved: str
    verdict: str


@dataclass(frozen=True)
class Fact:
    label: str
    text: str
    is_code: bool = False


class Medium(Protocol):
    """A format. Each method takes plain text, or mathematics as LaTeX, and returns a finished piece."""

    line_width: float

    def document(self, title: str, pieces: Sequence[str]) -> str: ...
    def section(self, title: str) -> str: ...
    def heading(self, row: Row) -> str: ...
    def paragraph(self, text: str) -> str: ...
    def table(self, rows: Sequence[Row]) -> str: ...
    def facts(self, facts: Sequence[Fact]) -> str: ...
    def passage(self, passage: Passage) -> str: ...
    def derivation(self, steps: Sequence[Passage], title: str, first: int) -> str: ...


def compose(outcomes: Sequence[Outcome], medium: Medium) -> str:
    ordered = sorted(outcomes, key=lambda outcome: list(_SECTIONS).index(outcome.verdict))
    rows = [_row(number, outcome) for number, outcome in enumerate(ordered, start=1)]
    pieces = [medium.paragraph(_summary(ordered)), *([medium.table(rows)] if rows else [])]
    shown_under: dict[tuple[Step, ...], int] = {}
    for index, (row, outcome) in enumerate(zip(rows, ordered, strict=True)):
        if index == 0 or outcome.verdict != ordered[index - 1].verdict:
            pieces.append(medium.section(_SECTIONS[outcome.verdict]))
        pieces += [medium.heading(row), medium.facts(_facts(outcome))]
        pieces += map(medium.passage, _formulas(outcome, medium.line_width))
        if (formula := outcome.formula) is not None:
            pieces.append(_derivation(formula, medium, row.number, shown_under))
    return medium.document(_title(outcomes), pieces)


def _title(outcomes: Sequence[Outcome]) -> str:
    """With the name of the folder, which stands for the paper, if all claims come from one."""
    folders = {outcome.source.parent.name if outcome.source else "" for outcome in outcomes}
    return ": ".join(["Verification report", *filter(None, folders if len(folders) == 1 else ())])


def _formulas(outcome: Outcome, line_width: float) -> list[Passage]:
    """A claim's formula as it was read and, if it is wrong, the right one beside it."""
    if outcome.read_as is None:
        return []
    shown = {"The stated formula was read as": outcome.read_as}
    if outcome.verdict != "holds" and outcome.formula is not None and outcome.formula.steps:
        shown["and the derivation gives"] = outcome.formula.piecewise
    layout = Layout(list(shown.values()), line_width)
    return [Passage(sentence, layout.equation(None, expr)) for sentence, expr in shown.items()]


def _derivation(
    formula: Formula, medium: Medium, number: int, shown_under: dict[tuple[Step, ...], int]
) -> str:
    """`shown_under` gives the first claim whose derivation opens with each run of steps, and is added to."""
    account = formula.derivation()
    steps = tuple(account.steps)
    openings = [steps[: count + 1] for count in range(len(steps))]
    shared = len(list(takewhile(shown_under.__contains__, openings)))
    for opening in openings:
        shown_under.setdefault(opening, number)
    shared *= shared >= _FEWEST_SHARED or shared == len(steps)
    earlier = shown_under[steps[:shared]] if shared else None
    passages = account.passages(medium.line_width, shared)
    if shared < len(steps):
        title = f"Derivation, after steps 1 to {shared} of claim {earlier}" if shared else "Derivation"
        return medium.derivation(passages, title, shared + 1)
    lead = f"As derived for claim {earlier}," if shared else "In symbols,"
    return "\n\n".join(map(medium.passage, [replace(passages[0], sentence=lead), *passages[1:]]))


def _row(number: int, outcome: Outcome) -> Row:
    if outcome.claim.formula is not None:
        proved = {"holds": "identical", "fails": "different"}.get(outcome.verdict, "")
        return Row(number, outcome.id, "a formula", proved, outcome.verdict)
    cells = (
        text if len(text) <= _CELL_LENGTH else "see below"
        for text in (outcome.printed, outcome.computed or "")
    )
    printed, proved = cells
    return Row(number, outcome.id, printed, proved, outcome.verdict)


def _summary(outcomes: Sequence[Outcome]) -> str:
    counts = Counter(outcome.verdict for outcome in outcomes)
    tally = ", ".join(f"{verdict}: {count}" for verdict, count in counts.items())
    sentences = [f"Claims checked: {len(outcomes)}{f' ({tally})' if tally else ''}."]
    if surprises := sum(not outcome.as_expected for outcome in outcomes):
        sentences.append(f"Without their expected verdict: {surprises}.")
    sentences.append(
        "Each value was derived in symbols and evaluated in ball arithmetic, so its digits are proved."
    )
    return " ".join(sentences)


def _facts(outcome: Outcome) -> list[Fact]:
    claim = outcome.claim
    problem = {
        "Quantity": claim.quantity,
        "Expression": claim.expression,
        "Result": claim.result,
        "Model": claim.model,
        "Data": claim.data,
        "Prior": claim.prior,
        "Null": claim.null,
        "Alternative": claim.alternative,
        "Options": ", ".join(f"{name} = {value}" for name, value in claim.options.items()),
        "Limit": claim.limit,
        "Let": "; ".join(claim.let),
        "Assuming": ", ".join(claim.assume),
        "Rounded": ", ".join(claim.rounded),
    }
    file = outcome.source and f"{outcome.source.parent.name}/{outcome.source.name}".lstrip("/")
    expectation = "" if outcome.as_expected else f" (expected: {outcome.expected})"
    facts = [
        Fact("Where", f"{claim.where} ({file})" if claim.where and file else claim.where or file or ""),
        *(Fact(label, text or "", is_code=True) for label, text in problem.items()),
        Fact("Printed", claim.printed or (claim.formula or "" if outcome.read_as is None else "")),
        Fact("Proved", (outcome.computed or "") if claim.formula is None else ""),
        Fact("Verdict", ". ".join(filter(None, [outcome.verdict + expectation, outcome.diagnosis]))),
        Fact("Note", claim.note),
    ]
    return [fact for fact in facts if fact.text]
