"""A paper as it was read: its studies, its results, and the findings that are to be checked."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from functools import cached_property
from itertools import chain

from symevidence.scan.choices import Standing
from symevidence.scan.cues import Cues
from symevidence.scan.numerals import Span, canonical, has_decimal_comma, odds, span_of


class Role(Enum):
    FACTOR = auto()
    P = auto()
    TEST = auto()
    DF = auto()
    SIZE = auto()
    R2 = auto()
    EFFECT = auto()  # Cohen's d and its kin
    ETA = auto()
    BIC = auto()  # a difference between two models
    DIFFERENCE = auto()
    MEAN = auto()
    SE = auto()
    COEFFICIENT = auto()
    DETAIL = auto()  # says something else of the same test
    UNKNOWN = auto()


CHECKED = (Role.FACTOR, Role.P)
UNREADABLE = "?"  # the relation of a number whose sign did not extract
NOT_SIGNIFICANT = "ns"
_MAX_NEIGHBOURS = 20  # on either side
_MAX_STATEMENTS = 200
_MIN_SAMPLE = 5
_MAX_EXCLUDED = 4  # a size that is this many times below the largest counts those left out, or a subgroup


@dataclass(frozen=True, eq=False)
class Mention:
    """A named number, such as t(48) = 2.50, p < .001 or d = 0.35."""

    role: Role
    name: str  # as typed, with any degrees of freedom
    link: str  # what stands between the name and the number
    relation: str
    number: str
    start: int
    end: int
    symbol: str = ""  # of a test's notation, such as "t"
    degrees: tuple[str, ...] = ()
    damaged: bool = False  # the number may be only a part of what was printed
    listed: bool = False  # one of several numbers after one name
    followers: tuple["Mention", ...] = ()  # the others, if it is the first
    raised: str = ""  # what stands above its end: the mark of a note, or a power of ten without the ten
    error: float = 0  # the share that follows it, as in ± 5%

    @cached_property
    def span(self) -> Span | None:
        if self.relation == UNREADABLE:
            return None
        # These never reach a thousand, so a lone comma is a decimal one.
        is_small = self.symbol in ("t", "r", "z", "τ") or self.role in (Role.R2, Role.EFFECT, Role.ETA)
        return span_of(self.number, self.relation, is_small)

    def __str__(self) -> str:
        words = self.name if self.number == NOT_SIGNIFICANT else f"{self.name} {self.relation} {self.number}"
        return re.sub(r"(?<=[χXηR]) ?\^? ?2 ?", "²", " ".join(words.split()), count=1).replace("²=", "² =")


@dataclass(eq=False)
class Result:
    """What was reported together: a test, if there is one, and its other numbers."""

    tests: list[Mention] = field(default_factory=list)  # r and its t are one test
    parts: list[Mention] = field(default_factory=list)
    text: str = ""  # from its first number to the words just after its last
    lead: str = ""  # the words of its sentence before its test and after any other, in lower case
    introduction: str = ""  # the words before its test that describe no other, in lower case
    sentence: int = 0  # counted through the paper

    def test(self, symbol: str) -> Mention | None:
        return next((test for test in self.tests if test.symbol == symbol), None)

    def all(self, role: Role) -> list[Mention]:
        return [part for part in self.parts if part.role is role]

    def degrees(self, symbol: str) -> tuple[str, ...]:
        """The degrees of freedom that the result itself gives for this statistic."""
        test = self.test(symbol)
        listed = tuple(part.span.typed for part in self.all(Role.DF) if part.span and part.span.typed)
        degrees = test.degrees or (listed if len(listed) == 1 + (symbol == "F") else ()) if test else ()
        return degrees if all(float(df) >= 1 for df in degrees) else ()

    @cached_property
    def sizes(self) -> dict[str, int]:
        """n, n1 and n2, as far as they are given once each."""
        named = [
            (name.replace(" ", ""), int(part.span.typed))
            for part in self.all(Role.SIZE)
            for name in re.findall(r"n ?\d?", part.name.lower())
            if part.span and part.span.typed.isdigit()
        ]
        return dict(named) if len(dict(named)) == len(named) else {}

    def exact(self, role: Role) -> Span | None:
        """The first such number that is no bound."""
        return next((part.span for part in self.all(role) if part.span and part.span.typed), None)

    def __str__(self) -> str:
        telling = (Role.EFFECT, Role.DIFFERENCE, Role.SE, Role.BIC, Role.SIZE, Role.P)
        shown = self.tests or [part for part in self.parts if part.role in telling][:2]
        if len(self.tests) == 1 and not shown[0].degrees and (degrees := self.degrees(shown[0].symbol)):
            return str(replace(shown[0], name=f"{shown[0].name}({', '.join(degrees)})"))
        return ", ".join(map(str, shown)) or "the count"


class Tie(IntEnum):
    """How surely a number belongs to its result."""

    FIRM = auto()  # no other test could own it
    LIKELY = auto()
    POSSIBLE = auto()  # a few sentences on, with no test between
    LOOSE = auto()  # a match confirms it, and a miss says nothing


@dataclass(frozen=True)
class Label:
    """What the name of a Bayes factor or p-value says: BF01, log(BF+0), BH(0, 20), p(Holm)."""

    order: str = ""  # "10" or "01"
    worded_order: str = ""  # the same, as in "the Bayes factor for the null", which some authors mean loosely
    scales: tuple[str, ...] = ("",)  # "log", "log10", or both
    sides: int = 0  # 1 or 2, if it says
    direction: str = ""  # "greater" or "less"
    inclusion: bool = False
    raw_prior: str = ""
    unusual: bool = False  # such as an adjusted p, which no reading of ours need give


class Force(Enum):
    """How a sentence puts a prior forward."""

    FIRM = auto()  # no other prior is used where it applies
    LOOSE = auto()  # the same, by a name that some authors give to other priors
    ASIDE = auto()  # one of several, as in a robustness check
    CITED = auto()  # that of other authors
    REJECTED = auto()


@dataclass(frozen=True)
class Statement:
    """What one clause says of the priors for a family of tests."""

    sentence: int
    study: str
    family: str
    priors: tuple[str, ...]  # none for "the default priors"
    force: Force
    local: bool  # it comes with a result, and so does not speak for the others
    unread: bool = False  # it speaks of a prior that we could not read
    factor: str = ""  # the number that it is about, if its sentence gives each its own prior


class Setting(Enum):
    """What a paper may declare, and the options."""

    SIDES = auto()  # of Bayes factors: "1" or "2"
    SIDES_OF_P = auto()
    SIDES_OF_TESTS = auto()  # which may or may not take in the Bayesian ones
    ORDER = auto()  # of a bare BF: "10" or "01"
    BASE = auto()  # "log" or "log10"
    NULL = auto()  # an interval, or nothing if its ends are not given
    CHANCE = auto()  # a fraction
    SAMPLING = auto()  # what is fixed in a table of counts
    METHOD = auto()  # "BIC"


@dataclass(frozen=True)
class Declaration:
    """What one clause says of a setting."""

    sentence: int
    study: str
    setting: Setting
    option: str
    rivals: Standing  # the best that it leaves the other options
    families: frozenset[str]  # of the tests that it names; none if it speaks of any
    local: bool


class Declared(dict[str, Standing]):
    """The options that are declared for a result, each with the standing that it leaves the others."""

    @property
    def binds(self) -> bool:
        return any(rivals > Standing.SUGGESTED for rivals in self.values())

    def standing(self, option: str, otherwise: Standing) -> Standing:
        if option in self:
            return min(
                otherwise, Standing.SUGGESTED if self[option] > Standing.SUGGESTED else Standing.ORDINARY
            )
        return max([otherwise, *self.values()]) if self.binds else otherwise


@dataclass(eq=False)
class Study:
    """The text under a heading such as "Experiment 2". The one without a name holds all the rest."""

    name: str
    cues: Cues
    sizes: Counter[int] = field(default_factory=Counter)  # of the samples that it names
    groups: Counter[tuple[int, int]] = field(default_factory=Counter)  # sizes that it names together
    of_a_sex: set[int] = field(default_factory=set)  # counts, as in "40 students (37 female)"
    results: list[Result] = field(default_factory=list)  # those with a test, in order

    def neighbours(self, result: Result, symbol: str) -> list[Result]:
        """Results with this statistic that give their df or n, the nearest first."""
        sized = self._sized.get(symbol, [])
        at = bisect_right(sized, result.sentence, key=lambda other: other.sentence)
        around = sized[max(at - _MAX_NEIGHBOURS, 0) : at + _MAX_NEIGHBOURS]
        return sorted(around, key=lambda other: abs(other.sentence - result.sentence + 0.5))

    def restating(self, test: Mention) -> Result | None:
        """A result that gives the same value of the statistic with its df."""
        return self._by_value.get((test.symbol, test.number)) if test.relation == "=" else None

    @cached_property
    def likely_sizes(self) -> list[int]:
        """The most often named first, and then the last named. Two groups also give their total."""
        counts = Counter({size: count for size, count in reversed(self.sizes.items()) if size >= _MIN_SAMPLE})
        for pair, count in reversed(self.groups.items()):
            counts[sum(pair)] += count
        least = max(self.sizes, default=0) / _MAX_EXCLUDED
        return sorted(counts, key=lambda size: (size < least, -counts[size]))[:_MAX_NEIGHBOURS]

    @cached_property
    def _sized(self) -> dict[str, list[Result]]:
        sized: dict[str, list[Result]] = defaultdict(list)
        for result in self.results:
            for test in result.tests:
                sized[test.symbol] += [result] if result.degrees(test.symbol) or "n" in result.sizes else []
        return sized

    @cached_property
    def _by_value(self) -> dict[tuple[str, str], Result]:
        return {(t.symbol, t.number): r for r in self.results for t in r.tests if r.degrees(t.symbol)}


@dataclass(eq=False)
class Paper:
    studies: dict[str, Study]
    whole: Study  # all of them as one
    alpha: str  # what "ns" is above
    said_in: dict[int, list[Statement]] = field(default_factory=dict)  # by sentence
    declarations: list[Declaration] = field(default_factory=list)
    findings: list["Finding"] = field(default_factory=list)

    @property
    def cues(self) -> Cues:
        return self.whole.cues

    @cached_property
    def statements(self) -> list[Statement]:
        """Of the sentences that say the same, the first stands for all."""
        distinct: dict[Statement, Statement] = {}
        for statement in chain.from_iterable(self.said_in.values()):
            distinct.setdefault(replace(statement, sentence=0), statement)
        return list(distinct.values())[:_MAX_STATEMENTS]

    @cached_property
    def declared_in(self) -> dict[tuple[Setting, int | None], list[Declaration]]:
        """By their setting, and by their sentence if they speak only of its results."""
        found: dict[tuple[Setting, int | None], dict[Declaration, None]] = defaultdict(dict)
        for each in self.declarations:
            found[each.setting, each.sentence if each.local else None][replace(each, sentence=0)] = None
        return {key: list(distinct)[:_MAX_STATEMENTS] for key, distinct in found.items()}

    @cached_property
    def marks_directions(self) -> bool:
        """Whether it writes BF+0, so that its BF10 is two-sided."""
        return any(finding.label.direction for finding in self.findings)


@dataclass(frozen=True, eq=False)
class Finding:
    """A Bayes factor or p-value, with all that the paper says about it."""

    value: Mention
    label: Label
    result: Result
    tie: Tie
    paper: Paper
    study: Study
    place: str
    quote: tuple[str, str, str]  # its sentence: before the number, the number, and after it
    sentence_number: int
    sentence: Cues
    own: Cues  # the words that can describe no other test
    nearby: Cues  # its sentence and those just before it, or its row and the table's caption
    earlier: tuple[Mention, ...]  # the named numbers before it in its sentence
    table: int | None  # which one, counted through the paper

    @property
    def is_factor(self) -> bool:
        return self.value.role is Role.FACTOR

    def declared(self, setting: Setting, family: str = "") -> Declared:
        """By its own sentence; or else by its study and the text outside the studies; or else by any."""
        own, general = (
            [
                d
                for d in self.paper.declared_in.get((setting, at), ())
                if not (family and d.families) or family in d.families
            ]
            for at in (self.sentence_number, None)
        )
        near = [d for d in general if d.study == self.study.name and d.rivals > Standing.SUGGESTED]
        near = [d for d in general if d.study in (self.study.name, self.study.name if near else "")]
        # Labels keep their meaning through a paper, but each study has its own analysis.
        is_a_label = setting in (Setting.ORDER, Setting.BASE)
        far = general if is_a_label else [replace(d, rivals=Standing.SUGGESTED) for d in general]
        return Declared((d.option, d.rivals) for d in sorted(own or near or far, key=lambda d: d.rivals))

    @cached_property
    def decimal_comma(self) -> bool:
        around = [*self.result.tests, *self.result.parts]
        return any(has_decimal_comma(m.number) or (m.symbol == "t" and "," in m.number) for m in around)

    @cached_property
    def printed(self) -> str:
        """The number as it stands."""
        value = self.value
        if value.number == NOT_SIGNIFICANT:
            return value.number
        number = " ".join(value.number.split()) if odds(value.number) else self._canonical
        return number if value.relation in "=≈" else f"{value.relation} {number}"

    @cached_property
    def claimed(self) -> tuple[str, bool]:
        """The number as a claim states it, and whether it is that of the reciprocal, as 6 is in 1/6."""
        value = self.value
        if value.number == NOT_SIGNIFICANT:
            return f"≥ {self.paper.alpha}", False
        if self.is_factor and self._canonical.startswith("1/") and self.label.scales == ("",):
            relation = value.relation.translate(str.maketrans("<>≤≥", "><≥≤", "=≈"))
            return f"{relation} {self._canonical[2:]}".strip(), True
        return f"{value.relation.strip('=≈')} {self._canonical}".strip(), False

    @property
    def _canonical(self) -> str:
        return canonical(self.value.number, self.decimal_comma)
