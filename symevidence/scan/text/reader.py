"""Reads a paper from beginning to end, before any number is judged."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from symevidence.errors import LimitError
from symevidence.limits import MAX_PAPER_NUMBERS
from symevidence.scan.cues import Cue, Cues, after_contrast
from symevidence.scan.formats.lines import Line
from symevidence.scan.paper import CHECKED, Finding, Mention, Paper, Result, Role, Study, Tie
from symevidence.scan.text.declarations import declarations_in
from symevidence.scan.text.labels import label_of
from symevidence.scan.text.legends import alpha_in, is_legend, is_no_probability
from symevidence.scan.text.mentions import mentions
from symevidence.scan.text.passages import Passage, passages
from symevidence.scan.text.samples import groups_among, of_a_sex, sizes_in
from symevidence.scan.text.statements import statements_in
from symevidence.scan.text.ties import tie_to_neighbours, ties

_NEARBY_SENTENCES = 2
_NEARBY_LENGTH = 600  # characters of each
_MAX_PEERS = 200  # named numbers of a sentence that bear on one of them
_NEW_CLAUSE = re.compile(r";|\b(?:and|but|while|whereas)\b")


def read_paper(file: Path, lines: Sequence[Line]) -> Paper:
    found = list(passages(lines))
    texts: dict[str, list[str]] = defaultdict(list, {"": []})
    for passage in found:
        texts[passage.study] += passage.sentences
    studies = {name: Study(name, Cues(" ".join(text))) for name, text in texts.items()}
    whole = " ".join(study.cues.text for study in studies.values())
    paper = Paper(studies, Study("", Cues(whole)), alpha_in(whole))
    sentences: list[str] = []
    room, study, start = MAX_PAPER_NUMBERS, "", 0  # `start` is the first sentence of the study
    for passage in found:
        named = list(islice(mentions(passage.text), room + 1))
        if (room := room - len(named)) < 0:
            raise LimitError(f"{file}: a paper may have at most {MAX_PAPER_NUMBERS:,} named numbers")
        first = len(sentences)
        sentences += passage.sentences
        start = start if passage.study == study else first
        study = passage.study
        findings = list(
            _findings(paper, passage, named, sentences[max(first - _NEARBY_SENTENCES, start) : first], first)
        )
        paper.findings += findings
        _note_methods(paper, passage, findings, first)
    paper.findings = _with_restated_tests(paper.findings)
    return paper


def _findings(
    paper: Paper, passage: Passage, named: list[Mention], lead: list[str], first: int
) -> Iterator[Finding]:
    """`lead` holds the sentences just before the passage, and `first` is the number of its own first."""
    study, row = paper.studies[passage.study], passage.row
    tied = ties(passage, named, first)
    named = [each for mention in named for each in (mention, *mention.followers)]
    for holder in (study, paper.whole):
        holder.results += [result for result in tied.results if result.tests]
    _note_leads(passage, tied.results)
    in_sentence: dict[int, list[Mention]] = defaultdict(list)
    for mention in named:
        in_sentence[passage.sentence_at(mention.start)].append(mention)

    quotes = {}
    for value in (mention for mention in named if mention.role in CHECKED):
        at, result = passage.sentence_at(value.start), tied.of[value][0]
        quote = passage.quote(max(value.start, value.end - len(value.number)), value.end)
        is_bare = not result.tests and all(part.role is value.role for part in result.parts) and not row
        if is_bare and is_legend(value, quote, in_sentence[at][:_MAX_PEERS]):
            continue
        if not is_no_probability(value, quote[2], bool(result.tests)):
            quotes[value] = quote
    tie_to_neighbours(passage, tied, [value for value in quotes if not tied.of[value][0].tests])

    cues = {at: Cues(passage.sentences[at]) for at in in_sentence}
    for value, quote in quotes.items():
        at, (result, tie) = passage.sentence_at(value.start), tied.of[value]
        peers = in_sentence[at][:_MAX_PEERS]
        is_alone = all(m in result.tests for m in peers if m.role is Role.TEST and m.name != "r")
        before = (
            [row.caption]
            if row
            else [*lead, *passage.sentences[max(at - _NEARBY_SENTENCES, 0) : at]][-_NEARBY_SENTENCES:]
        )
        yield Finding(
            value,
            label_of(value),
            result,
            max(tie, Tie.LOOSE) if row and not row.sure else tie,
            paper,
            study,
            passage.place(value.start),
            quote,
            first + at,
            cues[at],
            cues[at] if is_alone else Cues(result.text),
            Cues(" ".join(text[-_NEARBY_LENGTH:] for text in [*before, "".join(quote)])),
            tuple(m for m in peers if m.start < value.start),
            row.table if row else None,
        )


def _note_leads(passage: Passage, results: Iterable[Result]) -> None:
    last: Result | None = None
    for result in sorted((r for r in results if r.tests), key=lambda result: result.tests[0].start):
        start, end = result.tests[0].start, last.tests[-1].end if last else 0
        before = passage.quote(start, start)[0]
        result.lead = " ".join(min(before, passage.text[end:start], key=len).lower().split())
        result.introduction = _introduction(
            result, last if last and last.sentence == result.sentence else None
        )
        last = result


def _introduction(result: Result, last: Result | None) -> str:
    """`last` is the test before it in its sentence, whose introduction serves both if their df agree."""
    if last is None:
        return after_contrast(result.lead)
    _, *clauses = _NEW_CLAUSE.split(result.lead)  # the first may still describe the last test
    is_alike = last.tests[0].degrees == result.tests[0].degrees and Cue.CONTRAST not in Cues(result.lead)
    return after_contrast(" ".join([last.introduction] * is_alike + clauses[-1:]))


def _note_methods(paper: Paper, passage: Passage, findings: list[Finding], first: int) -> None:
    study = paper.studies[passage.study]
    numbers = Counter(finding.sentence_number for finding in findings)
    factors: dict[int, list[str]] = defaultdict(list)
    for finding in findings:
        factors[finding.sentence_number] += [finding.value.number] * finding.is_factor
    for number, text in enumerate(passage.sentences, first):
        if statements := list(statements_in(text, number, study.name, factors[number])):
            paper.said_in[number] = statements
        paper.declarations += declarations_in(text, number, study.name, len(factors[number]), numbers[number])
        for holder in (study, paper.whole) if (sizes := sizes_in(text)) else ():
            holder.sizes.update(sizes)
            holder.groups.update(groups_among(sizes))
        study.of_a_sex.update(of_a_sex(text))


def _with_restated_tests(findings: list[Finding]) -> list[Finding]:
    """A sentence that gives only p and a Bayes factor takes the test of the one row with that p-value."""
    rows: dict[str, list[Result]] = defaultdict(list)
    for finding in findings:
        if finding.is_factor and finding.table is not None and finding.result.tests:
            rows[_exact_p(finding.result)].append(finding.result)

    def restated(finding: Finding) -> Finding:
        same = rows[p] if (p := _exact_p(finding.result)) and not finding.result.tests else []
        return (
            replace(finding, result=same[0], tie=Tie.POSSIBLE)
            if finding.is_factor and len(same) == 1
            else finding
        )

    return list(map(restated, findings))


def _exact_p(result: Result) -> str:
    """With so many digits that another test is unlikely to share it. Software prints .001 for less, too."""
    p = result.exact(Role.P)
    return p.typed if p and len(p.typed) > len("0.05") and p.typed != "0.001" else ""
