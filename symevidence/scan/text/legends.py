"""Numbers that are no results: thresholds, legends, definitions, and other things called p."""

import re
from functools import lru_cache

from symevidence.scan.numerals import canonical
from symevidence.scan.paper import NOT_SIGNIFICANT, Mention, Role

_LANDMARKS = {
    Role.FACTOR: re.compile(
        r"(?:1/)?(?:[01356]|3\.2|10|20|30|100|150|300|1,?000)(?:\.0+)?|0?\.(?:3|33+|10?|0[13]|033+|001|167?|17|05)|∞"
    ),
    Role.P: re.compile(r"0?\.(?:0{0,3}[15]|10)"),
}
_DEFINING = {
    Role.FACTOR: re.compile(
        r"interpret|consider|criteri|threshold|stopping|until|convention|regard|\btak(?:e|en|ing)\b|deem|classif"
        r"|cut-?off|guideline|benchmark|rule of|denot|represent|\bmeans? that|\bif\b|\bwhen\b|planned"
        r"|range[sd]? from|\bvalues?\b|Jeffreys|Wagenmakers|Raftery|supports? the \w+ hypothesis"
        r"|\b(?:indicates?|provides?|supports?|reflects?|expresses|suggests?"
        r"|implies|is|are|as|constitut\w+) (?:\w+ ){0,3}(?:evidence|support|equival)",
        re.IGNORECASE,
    ),
    Role.P: re.compile(
        r"threshold|\balpha|α|criteri|\bset (?:at|to)|consider|significance (?:level|at)|deem"
        r"|level of significance|denot|asterisk|\bbold|cut-?off|regard|defined as|^\W*(?:Note\W+)?p\s?[<≤]",
        re.IGNORECASE,
    ),
}
_SUPPOSING = re.compile(r"for (?:example|instance)|e\.g\.|\bwould\b|suppose|\bsay\b", re.IGNORECASE)
_IN_A_CHAIN = re.compile(r"\d\s?[<>≤≥]\s?$")  # 1/3 < BF < 3
_ALPHA = re.compile(
    r"(?:(?:\balpha|α)(?: level)?|significance (?:level|threshold)|level of significance)"
    r"(?: (?:was|is|of|set|at|to|p|[=<]))+ ?(0?\.(?:0[015]5?|10?))(?!\d)"
)
_UNIT = re.compile(r"\s?[A-Za-zμ%]")


def is_legend(value: Mention, quote: tuple[str, str, str], values: list[Mention]) -> bool:
    """Whether a number without a test only defines terms. `values` are those of its sentence."""
    (before, _, after), sentence = quote, "".join(quote)
    if value.number == NOT_SIGNIFICANT:
        return True
    if value.role is Role.FACTOR and (
        _SUPPOSING.search(before) or after.startswith((" would", " indicate ", " means ", " = "))
    ):
        return True
    if not _is_landmark(value):
        if value.role is not Role.FACTOR or not value.listed or not _DEFINING[value.role].search(sentence):
            return False
        return any(_is_landmark(other) for other in values if other.role is value.role)
    if value.relation == "=" and value.role is Role.FACTOR and _SUPPOSING.search(sentence):
        return True
    peers = [other for other in values if other.role is value.role]
    is_scale = len({other.number for other in peers}) > 1 and all(map(_is_landmark, peers))
    # A result stands in brackets after what it shows, among words much like a definition's.
    is_aside = bool(re.search(r"[(\[][^()\[\]]*$", before))
    is_extreme = value.number in ("100", "1000", "1,000")
    defining = _DEFINING[value.role].search(sentence) and not (is_aside and is_extreme)
    if value.role is Role.FACTOR and value.relation != "=" and value.link.strip(" =")[:1].isalpha():
        return not (is_aside or is_extreme or "all" in value.link)
    return bool(is_scale or defining or _IN_A_CHAIN.search(before[: -len(value.name + value.link)]))


def is_no_probability(value: Mention, after: str, has_test: bool) -> bool:
    """As p = 3 predictors, or P = 6.3 mg. Beside a test, a bare p = 1.03 is a slip."""
    if value.role is not Role.P or value.span is None or value.relation != "=":
        return False
    return not 0 <= value.span.middle <= 1 and not (has_test and value.name == "p" and not _UNIT.match(after))


def alpha_in(text: str) -> str:
    """The level of significance, if the paper names just one. Cronbach's alpha is never so small."""
    levels = {level.lstrip("0") for level in _ALPHA.findall(text)}
    return levels.pop() if len(levels) == 1 else ".05"


def _is_landmark(value: Mention) -> bool:
    return _is_round(value.role, value.number)


@lru_cache(maxsize=1024)  # each number of a sentence asks about all the others
def _is_round(role: Role, number: str) -> bool:
    return bool(_LANDMARKS[role].fullmatch(canonical(number)))
