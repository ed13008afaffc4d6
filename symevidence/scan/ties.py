"""Which test each Bayes factor and p-value belongs to.

A tie is firm when nothing but punctuation, the test's own details and words about evidence stand between the
two. Any other tie is loose: it can confirm a number, and never fails one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from symevidence.limits import MAX_RESULT_NUMBERS
from symevidence.scan.mentions import CHECKED, TESTS, Kind, Mention
from symevidence.scan.passages import Passage
from symevidence.scan.statistics import same_test

_ASIDES = re.compile(
    r"(?:\d\d(?:\.\d)?\s?%\s?)?(?:CI|HDI|CrI|HPD|(?:confidence|credible)\sinterval)(?:\s?95%?)?[\s=:]{0,3}"
    r"(?:[\[(][^\[\]()]{0,50}[\])]|[-\d.\s]{1,12}(?:to|,)[-\d.\s]{1,12})?"
    r"|\[[-+\d.,;\s∞]{1,50}\]|±\s?[\d.]{1,12}|\d\d\s?%|^\s?(?:to|-)\s?-?[\d.]{1,12}|\^\w{1,3}|%"
    r"|(?i:(?:one|two|1|2)[-\s]{1,2}(?:tailed|sided)|(?:cohen|hedges|pearson|spearman|welch|student)'?s?"
    r"|\b(?:partial|generali[sz]ed|effect|ms|s|ns|JZS|default|scaled|bayesian)\b|n\.s\.)"
)
_EVIDENCE_WORDS = re.compile(
    r"(?:a|an|the|and|with|which|this|that|of|for|in|to|by|is|was|corresponding|corresponds|associated"
    r"|but|(?:al)?though|however|yet|there|were|as|its|data|analysis"
    r"|bayes|factor|evidence|null|alternative|hypothesis|h0|h1|favou?r(?:ing|s|ed)?|against|over|only|very"
    r"|anecdotal|weak|moderate|substantial|strong|decisive|extreme|inconclusive|support(?:ing|s|ed)?"
    r"|giv(?:ing|es)|gave|(?:yield|provid|indicat|suggest|show)(?:ing|e?s|ed))"
)
_NEW_CLAUSE = {"and", "but", "yet", "although", "though", "however", "evidence", "support", "was"}
_CLAUSE = re.compile(r"[)\]]?[^.,;()\n]{0,80}")
_MAX_GAP = 200


class Gap(Enum):
    """What stands between two named numbers."""

    COMMA = auto()
    SEMICOLON = auto()
    WORDS = auto()  # about evidence, and about nothing else
    BREAK = auto()


@dataclass
class Result:
    """A test, and what was reported with it."""

    tests: list[Mention]  # r and its t are one test
    parts: list[Mention] = field(default_factory=list)
    leading: set[Kind] = field(default_factory=set)  # kinds that stand before the test
    blurred: bool = False  # what follows may belong to something else

    def all(self, kind: Kind) -> list[Mention]:
        return [part for part in self.parts if part.kind is kind]


@dataclass
class Tie:
    value: Mention
    result: Result | None = None
    firm: bool = False


def ties(passage: Passage, found: list[Mention]) -> list[Tie]:
    """One for each Bayes factor and p-value, in the order of the text."""
    tied = {mention: Tie(mention) for mention in found if mention.kind in CHECKED}
    results: list[Result] = []
    for chain in _chains(passage, found):
        results += _tie_chain(chain, tied)
    for result in results:
        _loosen_repeats(result, tied)
    _offer_r_squared(passage, results, found)
    _tie_loosely(passage, results, [tie for tie in tied.values() if tie.result is None])
    for tie in tied.values():
        tie.firm = tie.firm and not (passage.unsure_layout or tie.value.listed)
    return list(tied.values())


def _chains(passage: Passage, found: list[Mention]) -> Iterator[list[tuple[Gap, Mention]]]:
    chain: list[tuple[Gap, Mention]] = []
    for mention in found:
        gap = _gap(passage.text, chain[-1][1], mention) if chain else Gap.BREAK
        if gap is Gap.BREAK and chain:
            yield chain
            chain = []
        chain.append((gap, mention))
    yield chain


def _gap(text: str, before: Mention, after: Mention) -> Gap:
    between = text[before.end : after.start]
    if len(between) > _MAX_GAP or between == "\n":
        return Gap.BREAK
    between = _ASIDES.sub("", between)
    words = re.findall(r"\w+", between.lower())
    if re.search(r"[^\w\s,;()\[\]-]", between) or not _about_evidence(words):
        return Gap.BREAK
    if _NEW_CLAUSE & set(words) or (after.kind is Kind.FACTOR and len(after.link) > len(" was ")):
        # In "and evidence for the null (BF01 = 5) in the other group", the subject comes last.
        clause = _CLAUSE.match(text, after.end)
        around = re.findall(r"\w+", f"{after.link} {clause[0] if clause else ''}".lower())
        return Gap.WORDS if after.kind not in CHECKED or _about_evidence(around) else Gap.BREAK
    if words:
        return Gap.WORDS
    return Gap.SEMICOLON if ";" in between or re.search(r"[)\]]\s?,?\s?[(\[]", between) else Gap.COMMA


def _about_evidence(words: list[str]) -> bool:
    return all(map(_EVIDENCE_WORDS.fullmatch, words))


def _tie_chain(chain: list[tuple[Gap, Mention]], tied: dict[Mention, Tie]) -> list[Result]:
    results: list[Result] = []
    waiting: list[Mention] = []
    commas = False
    for (gap, mention), ahead, after in zip(chain, _test_ahead(chain), [*chain[1:], None], strict=False):
        current = results[-1] if results else None
        if mention.kind in TESTS:
            sized = after is not None and after[1].kind is Kind.SIZE
            if not (current and not waiting and gap is Gap.COMMA and _absorbs(current, mention, sized)):
                # "t(20) = 2.1 and t(22) = 3.1, p < .05" reports on both.
                shared = current is not None and not current.parts and current.tests[0].kind is mention.kind
                results.append(Result([mention], leading={part.kind for part in waiting}, blurred=shared))
                for part in waiting:
                    _attach(results[-1], part, tied)
                waiting, commas = [], False
        elif ahead and (waiting or not current or gap is not Gap.COMMA or mention.kind in current.leading):
            waiting.append(mention)
        elif current:
            new_subject = gap is not Gap.COMMA and commas and mention.kind not in CHECKED
            repeated = mention.kind is Kind.P and bool(current.all(Kind.P))
            current.blurred |= new_subject or repeated or mention.kind is Kind.UNKNOWN
            commas |= gap is Gap.COMMA
            _attach(current, mention, tied)
    return results


def _test_ahead(chain: list[tuple[Gap, Mention]]) -> list[bool]:
    """For each link, whether only commas part it from a later test."""
    ahead = [False]
    for gap, mention in reversed(chain[1:]):
        ahead.append(gap is Gap.COMMA and (mention.kind in TESTS or ahead[-1]))
    return ahead[::-1]


def _absorbs(result: Result, test: Mention, sized: bool) -> bool:
    """Take in a statistic that is no new test: the t of a correlation, or r as an effect size."""
    if len(result.tests) == 1 and not result.all(Kind.FACTOR) and same_test(result.tests[0], test):
        result.tests.append(test)
    elif test.name == "r" and result.tests[0].kind is not Kind.R and not sized:
        result.blurred |= not test.number.lstrip("0").startswith((".707", ".71"))  # the usual prior scale
    else:
        return False
    return True


def _attach(result: Result, part: Mention, tied: dict[Mention, Tie]) -> None:
    if len(result.parts) == MAX_RESULT_NUMBERS:
        return
    result.parts.append(part)
    if part in tied:
        tied[part].result, tied[part].firm = result, not result.blurred


def _loosen_repeats(result: Result, tied: dict[Mention, Tie]) -> None:
    """Of two BF10 with one test, either may be another test's."""
    named: dict[str, list[Tie]] = {}
    for part in result.parts:
        if part in tied:
            named.setdefault(part.name, []).append(tied[part])
    for group in named.values():
        for tie in group:
            tie.firm &= len(group) == 1


def _offer_r_squared(passage: Passage, results: list[Result], found: list[Mention]) -> None:
    """Give each F the R^2 of its sentence. Whether they belong together shows in their values."""
    in_sentence: dict[int, list[Mention]] = {}
    for mention in found:
        if mention.kind is Kind.R2:
            in_sentence.setdefault(passage.sentence_at(mention.start), []).append(mention)
    for result in results:
        if result.tests[0].kind is Kind.F and not result.all(Kind.R2):
            result.parts += in_sentence.get(passage.sentence_at(result.tests[0].start), [])[
                :MAX_RESULT_NUMBERS
            ]


def _tie_loosely(passage: Passage, results: list[Result], untied: list[Tie]) -> None:
    """Offer a number to the test before it, or else after it, if that has none of its own."""
    at = 0
    for tie in untied:
        value = tie.value
        while at < len(results) and results[at].tests[0].start < value.start:
            at += 1
        sentence = passage.sentence_at(value.start)
        follows_on = value.kind is Kind.FACTOR and "bayes" in passage.quote(value.start).lower()
        candidates = [(result, 0) for result in results[max(at - 1, 0) : at + 1]]
        candidates += [(results[at - 1], 1)] if at and follows_on else []
        for result, distance in candidates:
            near = sentence - passage.sentence_at(result.tests[0].start) == distance
            if near and value.relation in "=≈" and not result.all(value.kind):
                result.parts.append(value)
                tie.result = result
                break
