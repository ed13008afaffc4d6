"""Every Bayes factor and p-value of a paper, with all that the paper says about it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from symevidence.errors import LimitError
from symevidence.limits import MAX_PAPER_NUMBERS
from symevidence.scan.cues import Cues
from symevidence.scan.documents import read_lines
from symevidence.scan.mentions import TESTS, Kind, Mention, mentions
from symevidence.scan.numerals import canonical, has_decimal_comma
from symevidence.scan.passages import passages
from symevidence.scan.priors import PaperPriors, Statement
from symevidence.scan.statements import statements_in
from symevidence.scan.statistics import numeral
from symevidence.scan.ties import Result, ties


@dataclass(frozen=True)
class Finding:
    value: Mention
    result: Result | None
    firm: bool  # no other test could own the value
    place: str
    quote: str
    sentence_number: int
    sentence: Cues
    only_test: bool  # in its sentence, whose words therefore describe it

    @property
    def decimal_comma(self) -> bool:
        around = [*self.result.tests, *self.result.parts] if self.result else []
        return any(has_decimal_comma(m.number) or (m.kind is Kind.T and "," in m.number) for m in around)

    @property
    def printed(self) -> str:
        relation = "" if self.value.relation in "=≈" else f"{self.value.relation} "
        return relation + canonical(self.value.number, self.decimal_comma)


@dataclass(frozen=True)
class Paper:
    findings: list[Finding]
    cues: Cues
    priors: PaperPriors


def read_paper(file: Path, given_priors: Mapping[str, list[str]]) -> Paper:
    findings: list[Finding] = []
    statements: list[Statement] = []
    sentences: list[Cues] = []
    room = MAX_PAPER_NUMBERS
    for passage in passages(read_lines(file)):
        found = list(islice(mentions(passage.text), room + 1))
        if (room := room - len(found)) < 0:
            raise LimitError(f"{file}: a paper may have at most {MAX_PAPER_NUMBERS:,} named numbers")
        first = len(sentences)
        sentences += map(Cues, passage.sentences)
        tests = Counter(passage.sentence_at(m.start) for m in found if m.kind in TESTS and m.name != "r")
        tied = ties(passage, found)
        # An untied BF10 > 3 is a threshold, and no result.
        reported = (tie.value for tie in tied if tie.result or tie.value.relation == "=")
        factors = Counter(passage.sentence_at(m.start) for m in reported if m.kind is Kind.FACTOR)
        for at, text in enumerate(passage.sentences):
            statements += statements_in(text, first + at, factors[at])
        for tie in tied:
            if tie.result or _may_be_evidence(tie.value):
                start = tie.value.start
                at = passage.sentence_at(start)
                place, quote, cues = passage.place(start), passage.quote(start), sentences[first + at]
                findings.append(
                    Finding(tie.value, tie.result, tie.firm, place, quote, first + at, cues, tests[at] == 1)
                )
    whole = Cues(" ".join(sentence.text for sentence in sentences))
    return Paper(findings, whole, PaperPriors(given_priors, statements))


def _may_be_evidence(value: Mention) -> bool:
    """Away from any test, p = 3 counts predictors."""
    number = numeral(value)
    return value.kind is Kind.FACTOR or number is None or 0 <= float(number) <= 1
