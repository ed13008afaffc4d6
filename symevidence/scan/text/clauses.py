"""The scope of what a sentence says: its clauses, the tests that each names, and who ran them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from symevidence.scan.priors import ANOVA, CORRELATION, EFFECT_SIZE, PROPORTION, REGRESSION, Family

SPREAD = r"varian|residual|random|heterog|standard dev|\bsds?\b|sigma|σ|τ"  # often has a half-Cauchy prior
_SUBJECTS = {
    EFFECT_SIZE: re.compile(r"\bt[- ]?tests?\b|ttestBF|mean differences?", re.IGNORECASE),
    CORRELATION: re.compile(r"correlation|stretched|beta prior", re.IGNORECASE),
    REGRESSION: re.compile(r"regression|covariate|predictor|slope|hyper.g\b", re.IGNORECASE),
    ANOVA: re.compile(r"ANC?OVA|fixed[- ]effect", re.IGNORECASE),
    PROPORTION: re.compile(r"binomial|proportionBF|(?<!stretched.)\bbeta ?\(\d", re.IGNORECASE),
    None: re.compile(
        r"random[- ]effect|intercept|logistic|heterogeneity|meta-?(?:anal|BMA)"
        rf"|half.Cauchy.{{0,80}}(?:{SPREAD})|(?:{SPREAD}).{{0,80}}half.Cauchy",
        re.IGNORECASE,
    ),
}
# A sentence with such words speaks of one analysis among several, or of one that need not have been run.
NOT_ALONE = re.compile(
    r"robust|sensitiv|\b(?:also|additional|further|range|var(?:ied|ying))|(?:Study|Experiment) \d"
    r"|\b(?:similar|unchanged|remained|wider|narrower|repeat|re-?analy|when|would|could|recommend|suggest)"
    r"|the same (?:with|under|for)|for (?:example|instance)",
    re.IGNORECASE,
)
_JOINT = re.compile(r"(?:;|,? (?:and|but|while|whereas)|,) (?![-.\d√])")
_OPENS_A_CLAUSE = re.compile(r"\W*(?:(?:and|but|while|whereas) )?(?:for|in)\b")

_METHOD = (
    r"(?:default|prior|Cauchy|JZS|r?scale|width|r ?=|√|\d?\.\d|(?:one|two)[- ]?(?:sid|tail)|directional"
    r"|interval|half|BIC|natural|independent|joint|Poisson)"
)
_SOON_A_METHOD = rf"(?=(?: (?!with|using)[-\w']{{1,20}}){{0,3}}? {_METHOD})"
_TO_ITS_END = (
    r"(?:\([^()]{0,80}\)|(?<=\d),\d"
    r"|(?! (?:but|we|because|since|whereas|and (?![.\d]))\b|(?<=[\d)]) (?:an?|the) )[^,;:()]){0,160}+"
)
_REJECTED = re.compile(
    r"(?:\b(?:rather than|instead of|as opposed to|in place of|(?:depart|deviat)\w+ from)(?: using)?"
    r"|(?:\bnot|n't|\bnever) (?:use|r[au]n|report|appl|adopt|conduct|perform|comput|keep|test)\w{0,3}"
    rf"|(?:,|\band|\() ?not|\bno(?= (?:one|two)[- ]?(?:sid|tail))){_SOON_A_METHOD}{_TO_ITS_END}"
    r"|\b(?:one|two)[- ]?(?:sided|tailed) [\w ]{1,24} (?:was|were) (?:not|never) (?:used|run|reported)"
    r"|\b(?:was|were) not (?:one|two)[- ]?(?:sided|tailed)",
    re.IGNORECASE,
)
_CITED = re.compile(
    r"(?:et al\.|\(\d{4}[a-z]?\)|\[\d{1,3}\]"
    r"|\b(?i:original|previous|earlier|other|many|most)"
    r" (?:stud(?:y|ies)|authors|work|research|papers?))"
    r"(?:, who| who)?(?: ha(?:ve|s|d))? (?:used?|chose|set|placed|adopted|employed|specified)\b" + _TO_ITS_END
)
_CUSTOM = re.compile(
    rf"(?:\bdefault\b[^,;.]{{0,40}} (?:is|are)|\b(?:JASP|package|software) (?:uses|sets))\b{_TO_ITS_END}"
)
_BUT_WE = re.compile(
    r"\b(?:but|whereas|while|however,?)(?: here,?)? we\b|\bwe instead"
    r"|^(?:although|though|while|whereas|unlike|in contrast to)\b.{0,240}, (?:here,? )?we\b",
    re.IGNORECASE,
)


class Voices(NamedTuple):
    """The words of a clause, by whose analysis they describe."""

    own: str
    cited: str  # that of others, which the authors may have followed
    rejected: str


def voices(text: str) -> Voices:
    text, rejected = _without(_REJECTED, text)
    is_turned = _BUT_WE.search(text) and not NOT_ALONE.search(text)
    text, cited = _without(_CITED, text)
    if not is_turned:
        return Voices(text, cited, rejected)
    text, custom = _without(_CUSTOM, text)
    return Voices(text, "", "; ".join(filter(None, (rejected, cited, custom))))


def _without(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    return pattern.sub(" ", text), "; ".join(pattern.findall(text))


def subjects_of(text: str) -> list[Family | None]:
    """The families of tests that it names. None stands for parameters that the scan has no model of."""
    return [family for family, words in _SUBJECTS.items() if words.search(text)]


def phrases(text: str) -> list[str]:
    """The stretches between commas and conjunctions, each with the joint before it."""
    starts = [0, *(joint.start() for joint in _JOINT.finditer(text))]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


@dataclass
class _Clause:
    text: str = ""
    subject: int | None = None  # where the first stands
    setting: int | None = None

    @property
    def is_whole(self) -> bool:
        return self.subject is not None and self.setting is not None


def clauses(text: str, setting: re.Pattern[str]) -> list[str]:
    """The sentence, cut so that each part names some tests and gives them a setting of their own."""
    found = [_Clause()]
    is_beside_beta = "beta" in text  # only then does a Cauchy prior stand for the t tests
    for phrase in phrases(text):
        last, said = found[-1], setting.search(phrase)
        named = [at.start() for words in _SUBJECTS.values() if (at := words.search(phrase))]
        named += [phrase.index("Cauchy")] if is_beside_beta and "Cauchy" in phrase else []
        if last.subject is not None and last.setting is not None:
            # In "scale 1 for t tests and ANOVAs" the list of tests goes on.
            goes_on = not said and last.setting < last.subject and not _OPENS_A_CLAUSE.match(phrase)
            found += [] if goes_on else [_Clause()]
        clause = found[-1]
        if clause.subject is None and named:
            clause.subject = len(clause.text) + min(named)
        if clause.setting is None and said:
            clause.setting = len(clause.text) + said.start()
        clause.text += phrase
    if len(found) > 1 and not found[-1].is_whole:
        rest = found.pop()
        found[-1].text += rest.text
    return [clause.text for clause in found]
