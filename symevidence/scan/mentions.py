"""Named numbers in a text: t(48) = 2.50, p < .001, BF10 = 2.54, d = 0.35."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from symevidence.scan.numerals import NUMBER, is_damaged


class Kind(Enum):
    FACTOR = auto()
    P = auto()
    T = auto()
    F = auto()
    R = auto()
    Z = auto()
    CHI2 = auto()
    OTHER_TEST = auto()
    DF = auto()
    SIZE = auto()
    R2 = auto()
    COEFFICIENT = auto()
    DETAIL = auto()  # says more of the same test, such as an effect size
    UNKNOWN = auto()


TESTS = (Kind.T, Kind.F, Kind.R, Kind.Z, Kind.CHI2, Kind.OTHER_TEST)
CHECKED = (Kind.FACTOR, Kind.P)

_SQUARE = r"\s?\^?\s?2"
_DF = r"\s?[(\[](?:(?i:df)\s?=\s?)?\s?\d[\d.,;\s]{0,24}(?:[Nn]\s?=\s?[\d,]{1,12})?[)\]]|\s?\d[\d.,\s]{0,16}"
_QUALIFIER = r"(?:\s?\([^()]{1,40}\))?"
_BAYES_FACTOR = r"(?i:Bayes(?:'|ian)?[-\s]?fac(?:-\s)?tors?)"
_LOG = r"(?:2\s?[×·]?\s?)?(?i:ln|lo?g)\s?(?:10|e|2)?[-\s(]{0,2}"
DIRECTION = r"(?:10|01|[-+]\s?0|0\s?[-+]|1[, /:]0|0[, /:]1)(?!\.?\d)"
_FACTOR = (
    rf"(?:{_LOG}|1\s?/\s?|(?i:inverse)\s)?(?:JZS[-\s]?)?"
    rf"(?:{_BAYES_FACTOR}(?:,?\s?\(?(?:{_LOG})?BF?)?|(?i:bf)|B(?=\s?{DIRECTION}|[HNU]\s?\())s?"
    rf"(?:\s?[(^]?{DIRECTION}(?:,\s?U|\^-1)?|\s?(?i:[ie][nx]cl[a-z]{{0,5}})|[-+\da-z]{{1,12}}|[HMNU]\d?|JZS)?'?s?"
    rf"(?:\s?\)){{0,2}}{_QUALIFIER}(?:\s?\[[^\[\]]{{1,40}}\])?"
)
_ADJUSTMENT = (
    r"(?i:adj|corr?|unc|bonf|holm|tukey|scheffe|fdr|fwe|gg|hf|perm|boot|tost|one|two|exact|raw)[-\w]{0,12}"
)
_NAMES = {
    Kind.FACTOR: _FACTOR,
    Kind.P: (
        r"[pP](?:[-\s.]?(?i:val(?:ue)?))?"
        rf"(?:'?s|[12]|[-\s.]?{_ADJUSTMENT}|[A-Z][A-Za-z]{{1,9}})?{_QUALIFIER}"
    ),
    Kind.T: rf"[tT](?:[-\s]?(?i:value|stat(?:istic)?|welch)|'?s)?(?:{_DF})?",
    Kind.F: rf"Δ?F(?:[-\s]?(?i:value|change)|'?s|[12](?=\s?\())?(?:{_DF})?",
    Kind.R2: (
        r"(?:Δ\s?|(?i:adj(?:usted|\.)?|partial)\s?)?[Rr]\s?(?:adj\.?)?"
        rf"(?:{_SQUARE}|-squared?)(?:\s?(?:adj\w{{0,5}}|change))?"
    ),
    Kind.R: rf"(?:r\s?[sSp]?|rho|ρ)(?:{_DF})?",
    Kind.Z: r"[zZ](?:[-\s]?(?:value|score)|s)?",
    Kind.CHI2: rf"(?:[χX]{_SQUARE}|(?i:chi|x)(?:{_SQUARE}|[-\s]?squared?))(?:{_DF})?",
    Kind.OTHER_TEST: rf"(?:[WUVHQJτ]|tau|Tau)[-\s]?b?(?:{_DF})?",
    Kind.DF: r"(?i:df|d\.f\.|dof)\s?[12]?",
    Kind.SIZE: r"n\s?1\s?=\s?n\s?2|[nN]\s?[12]?",
    Kind.COEFFICIENT: r"[bBβ]\d?|(?i:beta|estimate|slope)",
    Kind.DETAIL: (
        rf"(?:[ηωε]|eta|n(?=\s?p|{_SQUARE}\s?p))\s?[pPG]?(?:{_SQUARE})?(?:\s?(?:partial|[pPG]))?"
        rf"|[dg]\s?(?:z|s|av|rm|unb)?|δ|f(?:{_SQUARE})?|Δ?M(?:diff\w{{0,6}}|dn|D|SE?|Se)?"
        r"|S[DE]M?|(?:CI|HDI)(?:95%?)?|(?i:error\s?%?|mean|median|difference|size|cohen'?s?d|power|scale|width|rscale)|κ"
    ),
    Kind.UNKNOWN: rf"[^\W\d][\w^%']{{0,20}}{_QUALIFIER}",
}
_RELATIONS = {
    "<": r"<<?|(?:less|smaller|lower)\sthan|below|under",
    ">": r">>?|(?:greater|larger|more|higher)\sthan|above|over|exceed(?:ed|s|ing)",
    "≤": r"≤|at\smost",
    "≥": r"≥|at\sleast",
    "≈": r"≈|~|about|around|approximately|approx\.|ca\.|roughly|nearly|almost",
}
_ANY_RELATION = "|".join(_RELATIONS.values())
_VERB = (
    r"(?:(?:was|is|were|are)(?:\sall|\s(?:found|estimated)\sto\sbe)?"
    r"|came\sto|equal(?:s|l?ed|\sto)|reached|ranged\sfrom|between)"
)
_FILLER = r"(?:\s(?!prior|scale|width|thresh)[-\w']{1,20}){1,10}?"
_SUBJECT = rf"\s(?:for|in|against)(?:{_FILLER})?\s(?:[A-Za-z]{{3,20}}|H[01])(?<!scale)(?<!width)(?<!prior)"
_SIGN = r"\s?(?:=\s?[<>≈~=]?|[<>]{1,2}|[≤≥≈~])\s?"
_IN_WORDS = (
    rf"(?:(?:\s(?:value|statistic|score)s?)?\sof|\s?:|\s{_VERB}|(?=\s(?:{_ANY_RELATION})))"
    rf"\s(?:(?:{_ANY_RELATION}|only|just)\s?)?"
)
# In e^12.4 and 10^5.37, the number that was rounded is a logarithm.
_BASE = r"e\^?\(?|exp\s?\(|10\^\(?(?=[-+]?\d+\.\d)"
_HEDGE = rf"(?:{_RELATIONS['≈']})\s?|[(\[](?=\d*\.\d)"
_LINKS = {
    Kind.FACTOR: rf"{_SIGN}(?:{_BASE}|{_HEDGE})?|,?{_IN_WORDS}(?:{_BASE})?|"
    rf"{_SUBJECT}(?:{_SIGN}|:\s(?=\d*\.\d))|"
    rf"{_FILLER}\s{_VERB}\s(?:(?:{_ANY_RELATION})\s?)?|\s(?=\d*\.\d)"
    r"|(?<=F10|F01)\s(?=\d)",
    Kind.P: rf"{_SIGN}|(?<=[eEl]){_IN_WORDS}|\s?:\s?(?=0?\.\d)",
}
_MENTION = re.compile(
    r"(?<![^\W])(?:"
    + "|".join(
        rf"(?P<{kind.name}>{name})(?:{_LINKS.get(kind, _SIGN)})(?=[-+]?\s?[.\d∞Ii])"
        for kind, name in _NAMES.items()
    )
    + rf")(?P<number>{NUMBER})"
)
_NAME = re.compile("|".join(rf"(?P<{kind.name}>{name})" for kind, name in _NAMES.items()))
_RELATION = re.compile(
    r"(?:\b|(?=\W))(?:"
    + "|".join(f"({spellings})" for spellings in _RELATIONS.values())
    + r")\s?(?:e\^?|exp\s?|10\^)?[(\[]?$"
)
_GLUED_FACTOR = re.compile(rf"BF{DIRECTION}")  # as in meanBF10
_FLAT_POWER = re.compile(r"\s?-\s?\d{1,3}")
_RAISED = re.compile(r"(?:\s?\(10\))?\^[eE]?([-+]?\d{1,3})")
_NEXT_IN_LIST = re.compile(
    rf"(?:,\s(?:and\s)?|\s(?:and|to|or|vs\.?)\s|\s?-\s?|\s(?=\d))({NUMBER})"
    r"(?=[,;)\]\n]|\.(?!\d)|$|\s(?:and|respectively|for|in|\d))"
)


@dataclass(frozen=True)
class Mention:
    kind: Kind
    name: str  # as typed, with any degrees of freedom
    link: str  # what stands between the name and the number
    number: str
    start: int
    end: int
    damaged: bool = False  # the number may be only a part of what was printed
    listed: bool = False  # one of several numbers after one name
    raised: str = ""  # what stands above its end: the mark of a note, or a power of ten without the ten

    @property
    def relation(self) -> str:
        found = _RELATION.search(self.link[-20:])
        return list(_RELATIONS)[found.lastindex - 1] if found and found.lastindex else "="

    def __str__(self) -> str:
        return " ".join(f"{self.name} {self.relation} {self.number}".split())


def mentions(text: str) -> Iterator[Mention]:
    position = 0
    while found := _MENTION.search(text, position):
        kind = next(kind for kind in Kind if found[kind.name])
        link, number, end = text[found.end(kind.name) : found.start("number")], found["number"], found.end()
        if kind is Kind.P and number == "10" and (power := _FLAT_POWER.match(text, end)):
            number, end = f"10^{power[0]}", power.end()
        if kind is Kind.R2 and text.startswith("%", end):
            number, end = f"{number}e-2", end + 1
        name, damaged = found[kind.name].strip(), is_damaged(link, number, text, end)
        if kind is Kind.UNKNOWN and _GLUED_FACTOR.search(name):
            kind = Kind.FACTOR
        raised = above[1] if (above := _RAISED.match(text, end)) else ""
        members = [Mention(kind, name, link, number, found.start(), end, damaged, raised=raised)]
        while kind in CHECKED and (further := _NEXT_IN_LIST.match(text, end)):
            end = further.end()
            members.append(Mention(kind, name, link, further[1], further.start(1), end))
        yield from (replace(member, listed=len(members) > 1) for member in members)
        position = end


def kind_of_name(name: str) -> Kind | None:
    """What a column with this head holds, if it is anything that we know."""
    found = _NAME.fullmatch(name)
    kind = next((kind for kind in Kind if found and found[kind.name]), None)
    return None if kind is Kind.UNKNOWN else kind
