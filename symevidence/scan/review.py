"""What a scan finds: an outcome for each number, and a review of each paper."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from symevidence.claims import Outcome
from symevidence.claims.outcome import FLAGGED
from symevidence.scan.choices import Reason

VERDICTS = ("holds", "consistent", *FLAGGED, "undecided")
_READING = ("quantity", "model", "prior", "alternative")


@dataclass(frozen=True)
class Checked(Outcome):
    """The outcome for a number in a paper. Its `claim` is the reading that was checked."""

    cause: Reason = Reason.EXACT
    as_printed: str = ""
    label: str = ""  # the number with its name, as BF10 = 2.54
    quote: tuple[str, str, str] = ("", "", "")  # its sentence: before the number, the number, and after it
    test: str = ""  # the kind, such as "t test"
    decision_error: bool = False
    # For a number that fails or is suspect:
    right_value: str = ""
    slip: str = ""
    grounds: str = ""  # why the reading is taken to be the paper's, and what may speak for the number
    question: str = ""

    @property
    def printed(self) -> str:
        return self.as_printed

    @property
    def reason(self) -> str:
        return self.cause.code

    @property
    def is_factor(self) -> bool:
        return self.claim.quantity != "p_value"

    @property
    def stakes(self) -> str:
        return (
            f"{'changes' if self.verdict == 'fails' else 'would change'} the decision" * self.decision_error
        )

    def to_json(self) -> dict[str, object]:
        optional = {key: getattr(self.claim, key) for key in _READING}
        optional |= {key: getattr(self, key) for key in ("test", "right_value", "slip", "question")}
        return {
            **super().to_json(),
            "reason": self.reason,
            "decision_error": self.decision_error,
            "sentence": self.claim.note,
            **{key: text for key, text in optional.items() if text},
        }


@dataclass(frozen=True)
class Review:
    """One paper. With an `error` it could not be read, or not all of it."""

    source: Path
    outcomes: list[Checked] = field(default_factory=list)
    reading: list[str] = field(default_factory=list)  # what the paper did, in sentences
    notes: tuple[str, ...] = ()  # what was left out or repaired
    error: Exception | None = None

    @property
    def flagged(self) -> list[Checked]:
        """What fails, then what is suspect; of each, errors of decision first and slight ones last."""
        flagged = (outcome for outcome in self.outcomes if outcome.verdict in FLAGGED)
        return sorted(
            flagged,
            key=lambda outcome: (
                FLAGGED.index(outcome.verdict),
                not outcome.decision_error,
                outcome.cause is Reason.LAST_DIGIT,
            ),
        )

    @property
    def status(self) -> str:
        if self.error:
            return "unreadable"
        is_judged = any(outcome.verdict != "undecided" for outcome in self.outcomes)
        return "flagged" if self.flagged else "nothing flagged" if is_judged else "nothing checked"

    def counts(self) -> str:
        """One line: the numbers by verdict, and the undecided ones by reason."""
        if not self.outcomes:
            return "It could not be read." if self.error else "No Bayes factor or p-value was found."
        verdicts = Counter(outcome.verdict for outcome in self.outcomes)
        reasons = Counter(outcome.cause for outcome in self.outcomes if outcome.verdict == "undecided")
        factors = sum(outcome.is_factor for outcome in self.outcomes)
        found = [counted(factors, "Bayes factor"), counted(len(self.outcomes) - factors, "p-value")]
        plural = {"holds": "hold", "fails": "fail"}
        parts = [
            f"{n} {plural.get(verdict, verdict) if n > 1 else verdict}"
            for verdict in VERDICTS
            if (n := verdicts[verdict])
        ]
        why = ", ".join(f"{count} {reason.words}" for reason, count in reasons.most_common())
        return f"{' and '.join(found)}: {', '.join(parts)}{f' ({why})' * bool(why)}."

    def row(self) -> dict[str, object]:
        """Its row of the summary."""
        counts = Counter((outcome.is_factor, outcome.verdict) for outcome in self.outcomes)
        row: dict[str, object] = {"paper": str(self.source)}
        row["status"] = self.status
        for prefix, is_factor in (("bf", True), ("p", False)):
            row[f"{prefix}_found"] = sum(counts[is_factor, verdict] for verdict in VERDICTS)
            row |= {f"{prefix}_{verdict}": counts[is_factor, verdict] for verdict in VERDICTS}
        row["decision_errors"] = sum(outcome.decision_error for outcome in self.outcomes)
        if self.error and not self.outcomes:  # nothing was counted, which is not a count of 0
            row |= dict.fromkeys(list(row)[2:], "")
        row["reading"] = " ".join(self.reading)
        return row | {"notes": "; ".join(self.notes), "error": str(self.error or "")}


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def overall(reviews: Sequence[Review]) -> str:
    statuses = Counter(review.status for review in reviews)
    parts = (
        f"{count} {'with ' * status.startswith('nothing')}{status}"
        for status, count in statuses.most_common()
    )
    return f"{counted(len(reviews), 'paper')}: {', '.join(parts)}."
