"""Which result each Bayes factor and p-value belongs to.

A tie is firm when nothing but punctuation, the test's own details and words about evidence stand between the
two. A number with no test of its own is offered to the nearest test that lacks such a number.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from symevidence.limits import MAX_RESULT_NUMBERS
from symevidence.scan.kinds.correlation import correlation_of
from symevidence.scan.paper import CHECKED, Mention, Result, Role, Tie
from symevidence.scan.text.passages import Passage

_ASIDES = re.compile(
    r"(?:\d\d(?:\.\d)?\s?%\s?)?(?:CI|HDI|CrI|HPD|(?:confidence|credible)\sinterval(?:\s\(CI\))?)(?:\s?95%?)?[\s=:]{0,3}"
    r"(?:[\[(][^\[\]()]{0,50}[\])]|[-\d.\s]{1,12}(?:to|,)[-\d.\s]{1,12})?"
    r"|\[[-+\d.,;\s∞]{1,50}\]|(?:±|\+/-)\s?[\d.]{1,12}|\d\d\s?%|^\s?(?:to|-)\s?-?[\d.]{1,12}|\^\w{1,3}|%"
    r"|(?i:(?:one|two|1|2)[-\s]{1,2}(?:tailed|sided)|(?:cohen|hedges|pearson|spearman|welch|student)'?s?"
    r"|\b(?:partial|generali[sz]ed|effect|mean|all|both|ms|s|ns|JZS|default|scaled|bayesian)\b|n\.s\.)"
)
_EVIDENCE_WORDS = re.compile(
    r"(?:a|an|the|and|with|which|this|that|of|for|in|to|by|is|was|corresponding|corresponds|associated"
    r"|but|(?:al)?though|however|yet|there|were|as|its|data|analysis"
    r"|bayes|factor|evidence|null|alternative|hypothesis|h0|h1|favou?r(?:ing|s|ed)?|against|over|only|very"
    r"|anecdotal|weak|moderate|substantial|strong|decisive|extreme|inconclusive|support(?:ing|s|ed)?"
    r"|giv(?:ing|es)|gave|(?:yield|produc|provid|indicat|suggest|show)(?:ing|e?s|ed))"
)
_NEW_CLAUSE = {"and", "but", "yet", "although", "though", "however", "evidence", "support", "was"}
_CLAUSE = re.compile(r"[)\]]?[^.,;()\n]{0,80}")
_EVIDENCE = re.compile(r"evidence|support|favou?r|null|alternative|indicat|suggest")
_OTHER_DATA = re.compile(r"\b(?:unlike|without|exclud|outlier|pool|combin|in contrast)", re.IGNORECASE)
_NEW_SUBJECT = re.compile(rf"{_OTHER_DATA.pattern}|\b(?:but|whereas|while|however|other|nor|neither)\b", re.I)
_MAX_GAP = 200
_MAX_SENTENCES_BACK = 3
_TRAILING_WORDS = 30  # characters after a result that may still describe it, as "one-tailed" does


class Gap(Enum):
    """What stands between two named numbers."""

    COMMA = auto()
    SEMICOLON = auto()
    WORDS = auto()  # about evidence, and about nothing else
    BREAK = auto()


@dataclass
class _Gathered:
    result: Result
    leading: set[Role] = field(default_factory=set)  # roles that stand before the test
    blur: Tie = Tie.FIRM  # the tie of what is still to come


@dataclass
class Ties:
    results: list[Result] = field(default_factory=list)
    of: dict[Mention, tuple[Result, Tie]] = field(default_factory=dict)

    def attach(self, gathered: _Gathered, part: Mention) -> None:
        if len(gathered.result.parts) < MAX_RESULT_NUMBERS:
            gathered.result.parts.append(part)
            self.of[part] = gathered.result, Tie.LOOSE if part.listed else gathered.blur
        else:
            self.of |= {each: (Result(parts=[each]), Tie.LOOSE) for each in (part, *part.followers)}

    def loosen(self, value: Mention, tie: Tie) -> None:
        self.of[value] = self.of[value][0], max(self.of[value][1], tie)


def ties(passage: Passage, found: list[Mention], first_sentence: int) -> Ties:
    tied = Ties()
    for chain in _chains(passage, found) if found else ():
        _tie_chain(chain, tied)
    tied.results = [each for result in tied.results for each in _with_lists_dealt_out(result, tied)]
    for result, after in zip(tied.results, [*tied.results[1:], None], strict=False):
        start, end = _extent(result)
        end = max(end, min(end + _TRAILING_WORDS, _extent(after)[0] if after else len(passage.text)))
        result.text = re.split(r"\.\s[A-Z]|\bbut\b", passage.text[start:end])[0].replace("\n", " ")
        result.sentence = first_sentence + passage.sentence_at(start)
        repeats = Counter(part.name for part in result.parts if part.role in CHECKED)
        seen: set[str] = set()
        for part in result.parts:  # of two BF10 with one test, either may be another test's
            if repeats[part.name] > 1:
                tied.loosen(part, Tie.LOOSE if part.name in seen or part.role is Role.P else Tie.POSSIBLE)
            seen.add(part.name)
    _offer_r_squared(tied.results)
    return tied


def _with_lists_dealt_out(result: Result, tied: Ties) -> list[Result]:
    """In "t = 1.1 and 0.4, p = .28 and .69", each test takes its own. Other lists stay whole."""
    further = [Result([test]) for first in result.tests[:1] for test in first.followers]
    for part in list(result.parts):
        is_dealt = len(part.followers) == len(further)
        if further:
            tied.of[part] = result, Tie.LIKELY if is_dealt else Tie.LOOSE
        for at, follower in enumerate(part.followers):
            owner = further[at] if is_dealt else result
            owner.parts.append(follower)
            tied.of[follower] = owner, tied.of[part][1]
    return [result, *further]


def tie_to_neighbours(passage: Passage, tied: Ties, untested: list[Mention]) -> None:
    """Offer each number to the test before it, or else after it, if that has none of its own."""
    tested = [result for result in tied.results if result.tests]
    at = 0
    for value in untested:
        while at < len(tested) and tested[at].tests[0].start < value.start:
            at += 1
        own = tied.of[value][0]
        for result in tested[max(at - 1, 0) : at + 1]:
            if any(result.all(part.role) for part in own.parts if part.role in CHECKED):
                continue
            if tie := _neighbourly(passage, result, value, own.sentence - result.sentence):
                for part in own.parts:
                    tied.of[part] = result, Tie.LOOSE if part.listed else tie
                result.parts += own.parts
                break


def _neighbourly(passage: Passage, result: Result, value: Mention, distance: int) -> Tie | None:
    words = passage.text[_extent(result)[1] : value.start]
    is_bayesian = value.role is Role.FACTOR and "bayes" in (words + value.name).lower()
    reach = _MAX_SENTENCES_BACK if is_bayesian else int(value.role is Role.FACTOR)
    if not 0 <= distance <= reach:
        return None
    is_about_it = is_bayesian or (not distance and _EVIDENCE.search(words))
    is_same = is_about_it and not (_OTHER_DATA if is_bayesian else _NEW_SUBJECT).search(words)
    if not (
        is_same
        and value.relation == "="
        and value.role is Role.FACTOR
        and result.tests[0].start < value.start
    ):
        return Tie.LOOSE
    return Tie.LIKELY if distance < _MAX_SENTENCES_BACK else Tie.POSSIBLE


def _extent(result: Result) -> tuple[int, int]:
    members = [*result.tests, *result.parts]
    return min(member.start for member in members), max(member.end for member in members)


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
    between = text[(before.followers or [before])[-1].end : after.start]
    if len(between) > _MAX_GAP or between == "\n":
        return Gap.BREAK
    between = _ASIDES.sub("", between)
    words = re.findall(r"\w+", between.lower())
    if re.search(r"[^\w\s,;()\[\]-]", between) or not _about_evidence(words):
        return Gap.BREAK
    if _NEW_CLAUSE & set(words) or (after.role is Role.FACTOR and len(after.link) > len(" was ")):
        # In "and evidence for the null (BF01 = 5) in the other group", the subject comes last.
        clause = _CLAUSE.match(text, after.end)
        around = re.findall(r"\w+", f"{after.link} {clause[0] if clause else ''}".lower())
        return Gap.WORDS if after.role not in CHECKED or _about_evidence(around) else Gap.BREAK
    if words:
        return Gap.WORDS
    return Gap.SEMICOLON if ";" in between or re.search(r"[)\]]\s?,?\s?[(\[]", between) else Gap.COMMA


def _about_evidence(words: list[str]) -> bool:
    return all(map(_EVIDENCE_WORDS.fullmatch, words))


def _tie_chain(chain: list[tuple[Gap, Mention]], tied: Ties) -> None:
    current: _Gathered | None = None
    waiting: list[Mention] = []
    commas = False
    for (gap, mention), ahead, after in zip(chain, _test_ahead(chain), [*chain[1:], None], strict=False):
        if mention.role is Role.TEST:
            sized = after is not None and after[1].role is Role.SIZE
            if current and not waiting and gap is Gap.COMMA and _absorbs(current, mention, sized):
                continue
            # "t(20) = 2.1 and t(22) = 3.1, p < .05" reports on both.
            shared = current and not current.result.parts and current.result.test(mention.symbol)
            leading = {part.role for part in waiting}
            current = _Gathered(Result([mention]), leading, Tie.LOOSE if shared else Tie.FIRM)
            tied.results.append(current.result)
            for part in waiting:
                tied.attach(current, part)
            waiting, commas = [], False
        elif ahead and (waiting or not current or gap is not Gap.COMMA or mention.role in current.leading):
            waiting.append(mention)
        else:
            if current is None or (not current.result.tests and _repeats(current.result, mention)):
                current = _Gathered(Result())
                tied.results.append(current.result)
            elif mention.role is Role.P and current.result.all(Role.P):
                current.blur = Tie.LOOSE
            elif ahead and mention.role is Role.FACTOR and current.result.all(Role.FACTOR):
                current.blur = Tie.LOOSE  # it may as well open the next result
            elif mention.role is Role.UNKNOWN or (
                gap is not Gap.COMMA and commas and mention.role not in CHECKED
            ):
                is_new = _repeats(current.result, mention) or (after is not None and after[0] is Gap.COMMA)
                current.blur = max(current.blur, Tie.LIKELY if is_new else Tie.FIRM)
            commas |= gap is Gap.COMMA
            tied.attach(current, mention)


def _repeats(result: Result, mention: Mention) -> bool:
    return any(part.name == mention.name for part in result.parts)


def _test_ahead(chain: list[tuple[Gap, Mention]]) -> list[bool]:
    """For each link, whether only commas part it from a later test."""
    ahead = [False]
    for gap, mention in reversed(chain[1:]):
        ahead.append(gap is Gap.COMMA and (mention.role is Role.TEST or ahead[-1]))
    return ahead[::-1]


def _absorbs(gathered: _Gathered, test: Mention, sized: bool) -> bool:
    """Take in a statistic that is no new test: the t of a correlation, or r as an effect size."""
    result = gathered.result
    if len(result.tests) == 1 and not result.all(Role.FACTOR) and _same_test(result.tests[0], test):
        result.tests.append(test)
    elif test.name == "r" and result.tests and not result.test("r") and not sized:
        is_scale = test.number.lstrip("0").startswith((".707", ".71"))  # of the usual prior
        gathered.blur = max(gathered.blur, Tie.FIRM if is_scale else Tie.LIKELY)
    else:
        return False
    return True


def _same_test(one: Mention, other: Mention) -> bool:
    """Whether the two are a correlation and its t."""
    pair = {mention.symbol: mention for mention in (one, other)}
    if set(pair) != {"t", "r"}:
        return False
    t, r, df = pair["t"].span, pair["r"].span, pair["t"].degrees
    if not (t and r and df and float(df[0])) or pair["r"].degrees not in (df, ()):
        return False
    return r.size.meets(correlation_of(t.size, float(df[0])))


def _offer_r_squared(results: list[Result]) -> None:
    """Give each F the R^2 of its sentence. Whether they belong together shows in their values."""
    in_sentence: dict[int, list[Mention]] = {}
    for result in results:
        in_sentence.setdefault(result.sentence, []).extend(result.all(Role.R2))
    for result in results:
        if result.test("F") and not result.all(Role.R2):
            result.parts += in_sentence[result.sentence][:MAX_RESULT_NUMBERS]
