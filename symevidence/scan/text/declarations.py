"""What the sentences of a paper say of its analysis, besides the priors: sides, labels, nulls and plans."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction

from symevidence.scan.choices import Standing
from symevidence.scan.cues import Cue, Cues
from symevidence.scan.paper import Declaration, Setting
from symevidence.scan.text.clauses import NOT_ALONE, SPREAD, clauses, phrases, subjects_of, voices

Said = tuple[Setting, str, Standing]  # with the option, and the standing that it leaves the others

_MAX_LENGTH = 1500  # a longer sentence is a table that lost its shape
_ANY_SETTING = re.compile(
    r"sided|tail|direction|half|fold|truncat|restrict|[>˃<] ?0(?!\.?\d)|interval|rope\b|bayes|\bbf|chance"
    r"|against|test value|multi|poisson"
)
_HEDGE = re.compile(
    r"\b(?:some|if|where|either|both|can|may|might|except|supplement\w*|appendix|plotted|explorator\w+)\b"
    r"|\bfor (?:the |our |these |those )?(?:directional|hypothes[ie]s|h\d|prediction)|\be\.g\."
    r"|\b(?:this|these)\b(?! (?:stud|paper|article|experiment|work))|(?:sided|tailed) for (?!all)|otherwise"
)
_UNIVERSAL = re.compile(r"\b(?:all|every|throughout|always)\b")
_FACTORS = r"(?:bayes(?:ian)? factors?|bfs?\b)"
_BAYESIAN = re.compile(r"bayes|\bbf|\bprior|cauchy")

_ONE = r"(?:(?:one|1|single|left|right)[- ]{0,2}(?:sided|tailed)|(?<!non-)(?<!non )\bdirectional)"
_TWO = r"(?:(?:two|2)[- ]{0,2}(?:sided|tailed)|non[- ]?directional)"
_SIDES_OF_FACTORS = (
    r"(?<![\d)] ){0}(?: (?:default|paired|independent)[-\w]{{0,10}})? (?:bayes|bf|jzs|cauchy|prior)"
    r"|(?:(?:bayes|\bbfs\b)[-\w ]{{0,40}}(?:\(bf\w{{0,3}}\))?|\bpriors?(?: distributions?)?)"
    r" (?:was|were|is|are)(?: all| always)? {0}"
)
_HALF_PRIOR = re.compile(
    r"(?:half|folded)[- ]?cauchy"
    r"|(?:cauchy|\bpriors?\b(?! to)).{0,60}(?:truncated|restricted|folded)"
    r" (?:at (?:zero|0(?!\.?\d))|to (?:\w+ )?(?:posi|nega)tive)"
    r"|\bh ?[1a+-]\)? ?: ?[δdρ] ?[<>] ?0(?!\.?\d)|nullinterval ?= ?c\((?:0, ?inf|-inf, ?0)\)"
)
_OF_FACTORS = {
    "1": re.compile(_SIDES_OF_FACTORS.format(_ONE)),
    "2": re.compile(_SIDES_OF_FACTORS.format(_TWO)),
}
_SIDES = re.compile(f"({_ONE})|{_TWO}")
_ONE_TEST = re.compile(rf"\b(?:an?|the|this) (?:{_ONE}|{_TWO}) (?:bayes|bf)")
_ORDER_RESTRICTION = re.compile(r"order[- ](?:restrict|constrain)")
_TESTS = re.compile(r"tests\b|analyses|testing")
_FREQUENTIST = re.compile(r"frequentist|classical|\bp[- ]?values?|significance|nhst")
_PREDICTION = re.compile(
    r"(?:hypothes[ie]s|predictions?) (?:was|were|is|are) directional|directional (?:hyp|pred)"
)

_HYPOTHESIS = r"(?:the )?(?:(null|h ?0)|alternative|h ?[1a])\b"
_BARE = rf"{_FACTORS}(?: \(bfs?\))?(?! ?\(?(?:bf)? ?[01+-])"
_DEFINED = re.compile(
    rf"{_BARE} (?:always )?"
    r"(?:denotes?|refers? to|stands? for|means?|(?:is|are) (?:\w+ as )?) ?(?:the )?bf ?(10|01)"
)
_IN_FAVOUR = re.compile(
    rf"{_BARE} (?:is|are|was|were) (?:\w+ )?(?:reported|expressed|given|stated|presented)"
    rf"(?: as(?: the)? \w+)? (?:in favou?r of|for) {_HYPOTHESIS}"
)
_LARGE = re.compile(
    rf"(?:all bayes factors|{_BARE}(?: values?)? (?:above|>|(?:great|larg)er than) ?[13]\b(?![./]\d))"
    r"(?:(?!against|below|less|<|null)[^.]){0,60}?"
    r"(?:(?:for|favou?r(?:s|ing| of)?|support(?:s|ing)?) (?:the )?(null|h ?0)|alternative|h ?[1a])\b"
)
_EITHER = re.compile(rf"{_HYPOTHESIS}(?: hypothesis)?(?: \(\w{{1,4}}\))? (?:or|and) (?:for )?{_HYPOTHESIS}")
_BASE = re.compile(r"(natural log|base[- ]e\b)|base[- ]10|(?:common|decimal|decadic) log")

_END = r"\d?\.?\d{1,4}"
_INTERVAL_NULL = re.compile(
    r"interval[- ]null|null[- ]?(?:interval|region)(?! ?= ?c\((?:0, ?inf|-inf))"
    r"|(?:bayes factor|\bbf)[^,;]{0,40} (?:against|for|with|using) (?:an?|the) "
    r"(?:\brope\b|region of practical equivalence|equivalence (?:region|interval))"
)
_IS_NO_TITLE = re.compile(r"\b(?:we|was|were|is|are|had|used|an|the)\b")  # as in a list of references
_ENDS = re.compile(
    rf"(-{_END}) ?(?:[<≤] ?[δdρ] ?[<≤]|,|;|to|and) ?(?:[δdρ] ?= ?)?\+?({_END})"
    rf"|(?:±|\|[δdρ]\| ?[<≤]) ?({_END})"
)
_RATE = r"(\d\d?(?:\.\d{1,4})? ?%|0?\.\d{1,4}|1/[2-9](?!\d))"
_CHANCE = re.compile(
    rf"(?:chance(?:[- ](?:level|rate|performance|accuracy))?|test value)"
    rf"(?:(?<!chance) of| ?=|,| was| is| at)? \(?(?:i\.e\.,? )?{_RATE}|{_RATE} chance level"
    rf"|(?:binomial|sign) tests?[^.;]{{0,20}} (?:against|versus|vs\.?) (?:a \w+ of )?{_RATE}"
)
_PLANS = {
    "rows": re.compile(r"independent multinomial|indepmulti"),
    "total": re.compile(r"joint multinomial|jointmulti"),
    "none": re.compile(r"poisson sampling|sampletype ?= ?.poisson"),
}
_MODELS = re.compile(r"model|g?lmm")


def declarations_in(
    text: str, sentence: int, study: str, factors: int, numbers: int
) -> Iterator[Declaration]:
    """The sentence also reports `numbers` results, of which `factors` are Bayes factors."""
    if len(text) > _MAX_LENGTH or not _ANY_SETTING.search(lowered := text.lower()):
        return
    is_hedged = factors > 1 or NOT_ALONE.search(text) or _HEDGE.search(lowered)
    for clause in clauses(text, _SETTING):
        own, cited, rejected = (words.lower() for words in voices(clause))
        families = frozenset(family.name if family else "" for family in subjects_of(clause))
        said = [each for reader in _READERS for each in reader(own, numbers > 0)]
        said += [(*each[:2], Standing.SUGGESTED) for reader in _READERS for each in reader(cited, False)]
        said += _other_sides(rejected) if not any(each[0] is Setting.SIDES for each in said) else []
        for setting, option, rivals in said:
            rivals = Standing.SUGGESTED if is_hedged else rivals
            yield Declaration(sentence, study, setting, option, rivals, families, local=numbers > 0)


def _rivals(words: str, is_local: bool) -> Standing:
    """Words that speak neither of this result nor of all may have been meant for only some."""
    return Standing.DENIED if is_local or _UNIVERSAL.search(words) else Standing.UNSUGGESTED


def _sides(words: str, is_local: bool) -> Iterator[Said]:
    if "power" in words:  # the test that planned the sample need not be the one that was run
        return
    for option, pattern in _OF_FACTORS.items():
        if pattern.search(words):
            is_one_of_many = not is_local and _ONE_TEST.search(words)
            yield Setting.SIDES, option, Standing.SUGGESTED if is_one_of_many else _rivals(words, is_local)
    if _HALF_PRIOR.search(words) and not re.search(SPREAD, words):
        yield Setting.SIDES, "1", _rivals(words, is_local)
    if _ORDER_RESTRICTION.search(words):
        yield Setting.SIDES, "1", Standing.SUGGESTED
    for phrase in phrases(_PREDICTION.sub("", words)):
        for found in _SIDES.finditer(phrase):
            # One-sided tests often come with two-sided Bayes factors, but seldom the other way round.
            is_a_rule = not found[1] and _TESTS.search(phrase) and not _BAYESIAN.search(phrase)
            said = "1" if found[1] else "2", Standing.UNSUGGESTED if is_a_rule else Standing.SUGGESTED
            yield Setting.SIDES_OF_P, *said
            if not (is_local or _FREQUENTIST.search(phrase)):
                yield Setting.SIDES_OF_TESTS, *said


def _other_sides(rejected: str) -> list[Said]:
    """To reject one-sided tests is to declare two-sided ones."""
    said = [(setting, option) for setting, option, _ in _sides(rejected, False)]
    return [(setting, "2", Standing.UNSUGGESTED) for setting, option in said if option == "1"]


def _labels(words: str, is_local: bool) -> Iterator[Said]:
    for order in _DEFINED.findall(words):
        yield Setting.ORDER, order, Standing.DENIED
    for pattern, rivals in ((_IN_FAVOUR, Standing.DENIED), (_LARGE, Standing.UNSUGGESTED)):
        for null in pattern.findall(words) if not _EITHER.search(words) else ():
            yield Setting.ORDER, "01" if null else "10", rivals
    is_of_factors = re.search(_FACTORS, words) and "transformed" not in words
    for natural in _BASE.findall(words) if is_of_factors else ():
        yield Setting.BASE, "log" if natural else "log10", Standing.DENIED


def _nulls(words: str, is_local: bool) -> Iterator[Said]:
    if named := _INTERVAL_NULL.search(words):
        ends = _ENDS.search(words, named.start())
        lower, upper = (ends[1] or f"-{ends[3]}", ends[2] or ends[3]) if ends else ("0", "0")
        interval = f"[{float(lower):g}, {float(upper):g}]" if float(lower) < 0 < float(upper) else ""
        if ends or is_local or _IS_NO_TITLE.search(words):
            yield Setting.NULL, interval, _rivals(words, is_local)
    for rates in _CHANCE.findall(words):
        if 0 < (rate := _rate("".join(rates))) < 1:
            yield Setting.CHANCE, str(rate), _rivals(words, is_local)


def _rate(text: str) -> Fraction:
    """With 33% for a third."""
    rate = Fraction(text.rstrip(" %")) / (100 if "%" in text else 1)
    simple = rate.limit_denominator(9)
    return simple if abs(simple - rate) < Fraction(1, 200) else rate


def _methods(words: str, is_local: bool) -> Iterator[Said]:
    for plan, pattern in _PLANS.items():
        if pattern.search(words):
            yield Setting.SAMPLING, plan, Standing.DENIED
    if Cue.BIC in Cues(words) and not _MODELS.search(words):
        yield Setting.METHOD, "BIC", Standing.UNSUGGESTED


_READERS: tuple[Callable[[str, bool], Iterator[Said]], ...] = (_sides, _labels, _nulls, _methods)
_SETTING = re.compile(f"{_SIDES.pattern}|half.cauchy|interval|BIC|multinomial", re.IGNORECASE)
