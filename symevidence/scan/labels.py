"""What the name of a Bayes factor or p-value says: BF01, log(BF+0), p(Holm)."""

import re
from dataclasses import dataclass

from symevidence.scan.mentions import DIRECTION, Kind, Mention

_LOG = re.compile(r"(2\s?[×·]?\s?)?(ln|lo?g)\s?(10|e|2)?", re.IGNORECASE)
_SIDES = re.compile(r"(one|two|[12](?=[-\s]?(?:sided|tail))|(?<=^p)[12])[-\s]?(?:sided|tailed|tail)?", re.I)
_PLAIN_WORDS = re.compile(r"bayes(?:'|ian)?|fac(?:-\s)?tors?|bf?|jzs|'?s\b|,\s?u|[\s(),.^-]", re.IGNORECASE)
_PLAIN_P = re.compile(r"^p|val(?:ue)?|unc\w*|'?s$|[\s().-]", re.IGNORECASE)
_BASE = re.compile(r"\b(?:e\^?|exp\s?|(10)\^)\(?$")  # of a power whose exponent is the number
_SCALE = re.compile(r"\((?:r|scale)\s?=[^()]*\)")


@dataclass(frozen=True)
class Label:
    quantities: dict[str, str]  # what it may name, each with the guess that this takes
    one_sided: bool = False
    direction: str | None = None  # "greater" or "less"
    unusual: bool = False  # such as BFincl or an adjusted p, which no reading of ours need give


def label_of(value: Mention) -> Label:
    if value.kind is not Kind.FACTOR:
        return _p_value(value.name)
    if base := _BASE.search(value.link):
        return _factor(f"{'log10' if base[1] else 'ln'} {value.name}")
    return _factor(value.name)


def _p_value(name: str) -> Label:
    sides = _SIDES.search(name)
    unusual = bool(_PLAIN_P.sub("", _SIDES.sub("", name)))
    return Label({"p_value": ""}, bool(sides and sides[1].lower() in ("one", "1")), unusual=unusual)


def _factor(name: str) -> Label:
    log = _LOG.search(name)
    rest = _SCALE.sub("", _LOG.sub("", name))
    found = re.search(DIRECTION, rest)
    index = re.sub(r"[\s,/:]", "", found[0]) if found else ""
    rest = re.sub(DIRECTION, "", rest, count=1)
    sides = _SIDES.search(rest)

    orders = {"01" if index.startswith("0") else "10": ""} if index else {"10": "BF10", "01": "BF01"}
    if log is None:
        scales = {"bf": ""}
    elif log[2].lower() == "ln" or log[3]:
        scales = {"log10_bf" if log[3] == "10" else "log_bf": ""}
    else:
        scales = {"log_bf": "a natural logarithm", "log10_bf": "a logarithm to base 10"}
    quantities = {
        scale + order: ", ".join(filter(None, (meant and f"that it is {meant}", base)))
        for order, meant in orders.items()
        for scale, base in scales.items()
    }
    direction = "greater" if "+" in index else "less" if "-" in index else None
    one_sided = bool(direction or (sides and sides[1].lower() in ("one", "1")))
    unusual = bool((log and (log[1] or log[3] == "2")) or _PLAIN_WORDS.sub("", _SIDES.sub("", rest)))
    return Label(quantities, one_sided, direction, unusual)
