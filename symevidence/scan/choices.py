"""What a reading assumes, and why a number that no reading gives may still be right."""

from collections.abc import Mapping
from enum import Enum, IntEnum, auto
from typing import NamedTuple


class Standing(IntEnum):
    """How far the words of the paper bear a choice out."""

    STATED = auto()
    SUGGESTED = auto()  # something points to it, so it may always be used
    DEFAULT = auto()  # used unless several other results agree on something else
    ORDINARY = auto()  # used if other results share it, or none says otherwise
    UNSUGGESTED = auto()  # used only if other results share it
    DENIED = auto()  # never used, but the words against it may have been meant otherwise: a match is suspect
    CONTRADICTED = auto()  # never used; a match only names the slip


class Choice(NamedTuple):
    """One thing that a reading settles. Authors make the same choice for all results with the same topic."""

    aspect: str  # "design", "layout", "sample", "prior", "null", "sides", "label" or "base"
    scope: object  # with the aspect, it makes the topic; None if each result has its own
    words: str
    standing: Standing
    detail: str = ""  # follows the words, with the model's arguments in its braces
    obvious: bool = False  # it goes without saying, as a two-sided test does
    variant: int = 0  # tells apart choices with the same words

    @property
    def topic(self) -> tuple[str, object]:
        return self.aspect, self.scope

    @property
    def option(self) -> tuple[str, int]:
        return self.words, self.variant

    def described(self, arguments: Mapping[str, object]) -> str:
        """With its detail, if the arguments that it names are known."""
        try:
            return self.words + self.detail.format_map(arguments)
        except KeyError:
            return self.words


class Reason(Enum):
    """Why a number got its verdict. Each value is the code, and then its words in the line of counts."""

    EXACT = "exact", "right as printed"
    ROUNDING = "rounding", "right within the rounding"
    ASSUMED = "assumed", "right under a named reading"
    RANGE = "range", "in the range that the paper allows"

    INVERTED = "inverted", "inverted"
    SIDES = "sides", "with other sides"
    PRIOR = "prior", "with another prior"
    DESIGN = "design", "with another design"
    DECIMAL = "decimal", "off by a power of ten"
    COPIED = "copied", "the same as another result"
    RELATION = "relation", "with the sign reversed"
    STATISTIC = "statistic", "with a doubtful statistic"
    LAST_DIGIT = "last-digit", "slightly off"
    MISMATCH = "mismatch", "unexplained"

    NO_STATISTIC = "no-statistic", "without a statistic"
    NO_SAMPLE = "no-sample", "without a sample size"
    NEEDS_DATA = "needs-data", "in need of the data"
    OTHER_METHOD = "other-method", "by another method"
    CORRECTED = "corrected", "corrected for multiplicity"
    UNREAD_PRIOR = "unread-prior", "with an unread prior"
    UNSURE_TIE = "unsure-tie", "not surely tied to a test"
    UNREADABLE = "unreadable", "unreadable"
    IMPOSSIBLE = "impossible", "with an impossible statistic"
    UNPROVED = "unproved", "beyond the work budget"

    def __init__(self, code: str, words: str) -> None:
        self.code, self.words = code, words


class Weight(IntEnum):
    """What a doubt makes of a number that no reading gives."""

    QUESTION = auto()  # it is suspect, and does not fail
    UNLESS_USUAL = auto()  # the same, but undecided if most results of its kind miss
    UNLESS_HABIT = auto()  # undecided, unless other results show that our reading is the paper's
    UNLESS_ALONE = auto()  # the same, and no other result of its study may miss
    # Undecided, unless it points the other way by far, or others with the same doubt match.
    UNLESS_GROSS = auto()
    BAR = auto()  # undecided


class Doubt(NamedTuple):
    reason: Reason
    words: str
    weight: Weight = Weight.BAR
