"""What the sentences of a paper say of its priors."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from symevidence.errors import InputError
from symevidence.priors.usual import USUAL_PRIORS
from symevidence.scan.paper import Force, Statement
from symevidence.scan.priors import (
    ANOVA,
    CORRELATION,
    EFFECT_SIZE,
    PROPORTION,
    RAW,
    REGRESSION,
    Family,
    parsed_prior,
)
from symevidence.scan.text.clauses import NOT_ALONE, clauses, phrases, subjects_of, voices
from symevidence.scan.text.passages import study_name

_WIDTH_NAMES = ("medium", "wide", "ultrawide")
_ROUNDED_SCALES = {
    r"0\.(?:7|70|71|707\d*)|1/sqrt\(2\)|sqrt\(0\.5\)": "sqrt(2)/2",
    r"1\.4(?:1|14\d*)?": "sqrt(2)",
    r"0\.35[34]\d*": "sqrt(2)/4",
    r"0\.33+": "1/3",
    r"0\.50*": "1/2",
    r"1\.0+": "1",
}

_DECIMAL = r"(?:0,\d{1,9}|\d{0,3}\.\d{1,9}|\d{1,3})(?!\d)"
_ROOT = r"(?:√|sqrt)\s?\(?\s?(?:\d\d?|0?\.5)\)?"
_SCALE = rf"(?>(?:{_ROOT}|{_DECIMAL})(?:\s?/\s?(?:{_ROOT}|{_DECIMAL})|(?<=2)\s2\b)?)(?!\s?%)"
_IS = (
    r"(?:\s(?:parameter|factor|value|r|γ|κ|kappa|of|was|is|were|set|fixed|equal|to|at|the|default)s?\b"
    r"|(?:\sfor)?(?:\sthe)?\sfixed\seffects?"
    r"|\s?[=:(,≈]|\s?\([rγκ]\)){0,6}\s?"
)
_SCALES = re.compile(
    rf"(?:\b(?:r?\s?scales?|(?:(?<=prior\s)|(?<=\(r\)\s))scaled|rscale(?:Fixed|Cont)|scaling|widths?|spread|kappa|κ|γ){_IS}"
    r"|\b(?:priors?|Cauchy|default)\s(?:of|set\s(?:to|at))\s|JZS\sprior\s\((?=0?\.\d)"
    rf"|(?:prior|Cauchy|JZS|distribution|Bayes factor)[^=<>]{{0,40}}?\br\s?(?:=|of)\s?"
    rf"|BF\S{{0,3}}(?:\s?=\s?\S{{1,20}})?\s?\(r\s?=\s?|Cauchy\s?\((?={_SCALE}\)))"
    rf"({_SCALE}(?:(?:,\s|,?\s(?:and|or|to)\s)(?:r\s?=\s?)?{_SCALE}){{0,9}})(?!,\s?[pn]\b)",
    re.IGNORECASE,
)
_IN_A_STUDY = re.compile(rf"(?<![\w.])({_SCALE})\)?\s(?:in|for)\s((?:Study|Experiment)\s\d)")
_KEYWORD = r"(?:\w{1,9}\s?=\s?)?"
_PAIR = rf"(?:\s(?:prior|distribution)){{0,2}}\s?\({_KEYWORD}(-?{_DECIMAL})[,;]\s?{_KEYWORD}({_SCALE})\)"
_CAUCHY_CALL = re.compile(rf"Cauchy{_PAIR}", re.IGNORECASE)
_NORMAL_CALL = re.compile(rf"\b(?:[Nn]ormal|N){_PAIR}")
_LOCATION = re.compile(
    rf"\b(?:cent(?:e?red|er|re)(?:\s(?:on|around))?|location|mean|μ)(?:\s?[δd]\b)?{_IS}(-?{_DECIMAL})"
)
_SD = re.compile(rf"\b(?:standard deviation|SD|sd|σ){_IS}({_SCALE})")
_DF = re.compile(r"\b(\d\d?) (?:degrees? of freedom|df\b)|\b(?:df|degrees of freedom|ν) ?(?:=|of) ?(\d\d?)\b")
_NAMED_SCALE = re.compile(
    r"\b(?:(?<=scale = ['\"“‘])|(?<=scale=['\"“‘])|(?=[-\w]{4,12}['\"”]?\s(?:Cauchy|JZS|prior|r?\s?scale)))"
    r"(medium|ultra-?wide|wide)\b"
)
_BETA_CALL = re.compile(rf"\bbeta\s?\(({_SCALE}),\s?({_SCALE})\)", re.IGNORECASE)
_HYPER_G = re.compile(
    rf"hyper.g\b(?!\s?/)(?:[^.;=]{{0,40}}\b(?:a|α|alpha)\s?=\s?({_DECIMAL}))?", re.IGNORECASE
)
_FLAT = re.compile(
    r"\b(?:(?:uniform|flat) prior|prior was (?:uniform|flat))\b"
    r"(?!.{0,14}(?:on|for) (?!(?:the )?(?:rho|ρ|corr)))",
    re.IGNORECASE,
)
# Names that mean one prior in the textbooks, although some authors give them to the default.
_BY_NAME = {
    "normal(0, 1)": re.compile(
        r"unit.information|standard normal (?:prior|.{0,20}effect.size)", re.IGNORECASE
    ),
    "student_t(3, 0.35, 0.102)": re.compile(r"Oosterwijk"),
}
_STANDARDISED = re.compile(r"(?:on|for|over) (?:the )?(?:effect.size|δ|standardi[sz]ed)|δ ?~")
_SETTING = re.compile(
    r"default|uniform|\b(?:medium|wide|ultrawide)\b"
    r"|(?:[=(√]|\b(?:of|to|at|was|were|is|scale|width)) ?\.?\d(?!\d{3})"
)

_OTHER_SENSES = re.compile(
    r"\bprior (?:to|work|research|stud|experi|find|know|liter)|(?:rating|Likert|point|response|time) scales?",
    re.IGNORECASE,
)
_ABOUT_PRIORS = re.compile(
    r"\bpriors?\b|Cauchy|\bJZS\b|half.?normal|"
    r"(?:alternative|H1|predictions?)\b.{0,60}(?:uniform|normal) distrib|"
    r"\br ?scale|hyper.g\b|default (?:setting|Bayes)|(?:BF|Bayes factor).{0,40}\br ?=",
    re.IGNORECASE,
)
_SCALED = re.compile(r"Cauchy|JZS|Zellner|stretched|beta prior|r ?scale|prior (?:scale|width)|Bayes|BF", re.I)
_OTHER_PRIOR = re.compile(
    r"\b(?:normal|Gaussian|informed|informative|moment|Laplace|Oosterwijk|unit.information|subjective"
    r"|narrow|custom)\b(?<!non-informative)[-\w ]{0,16} priors?\b|half.?normal"
    r"|\bpriors?\b.{0,40}(?:normal|Gaussian|\bt).distribution|(?:normal|uniform) distribution.{0,40}\bprior",
    re.IGNORECASE,
)
_BESIDE_THE_DEFAULT = re.compile(r"(?:;|, and|, but|, while|whereas|otherwise)[^.;\d]{0,80}\bdefault[^\d]*$")
_RAW_NUMBER = r"-?\d{0,6}\.?\d{1,6}"
_UNIFORM = re.compile(
    rf"uniform.{{0,100}}?(?:from|between|(?:lower (?:limit|bound)|minimum)(?: of| ?=)|[(\[]) ?({_RAW_NUMBER})"
    rf"[^\d]{{0,14}}?(?: to| and|,|-)(?: an?)?"
    rf"(?: (?:upper (?:limit|bound)|maximum)(?: of| ?=))? ?\+?({_RAW_NUMBER})",
    re.IGNORECASE,
)
_RAW_SD = re.compile(rf"\b(?:standard deviation|SD|sd|σ|scale)(?: \(SD\))?{_IS}({_RAW_NUMBER})")


def statements_in(text: str, sentence: int, study: str, factors: Sequence[str]) -> Iterator[Statement]:
    """What a sentence says of priors. It also reports the Bayes factors with the numbers `factors`."""
    if not (_ABOUT_PRIORS.search(text) and _ABOUT_PRIORS.search(text := _OTHER_SENSES.sub("", text))):
        return
    blank = Statement(sentence, study, "", (), Force.FIRM, local=bool(factors))
    if len(factors) > 1 and (each := _phrase_of_each(text, factors)):
        for factor, phrase in each.items():
            yield from _of_a_clause(phrase, text, replace(blank, factor=factor))
        return
    # Beside a result, a bare r may be its correlation.
    named = re.search("scale|width|Cauchy" if factors else "prior|Cauchy|JZS|scale", text, re.IGNORECASE)
    by_study = _IN_A_STUDY.findall(text) if named and not factors else []
    if len(by_study) > 1:
        families = _families(text, text)
        for family, (scale, name) in product(filter(None, families), by_study):
            priors = tuple(filter(_is_prior, map(family.with_width, _scales(scale))))
            force = Force.FIRM if len(families) == 1 else Force.ASIDE
            yield Statement(sentence, study_name(name), family.name, priors, force, local=False)
        return
    is_alone = named and len(factors) <= 1 and not NOT_ALONE.search(text)
    for clause in clauses(text, _SETTING):
        yield from _of_a_clause(clause, text, blank if is_alone else replace(blank, force=Force.ASIDE))


def _phrase_of_each(text: str, factors: Sequence[str]) -> dict[str, str]:
    """The words of each Bayes factor, if each has its own and they give its prior."""
    found = [phrase for phrase in phrases(text) if _SCALES.search(phrase)]
    is_dealt = len(found) == len(set(factors)) == len(factors) and all(map(str.__contains__, found, factors))
    return dict(zip(factors, found, strict=True)) if is_dealt else {}


def _families(clause: str, sentence: str) -> list[Family | None]:
    """A Cauchy prior may be that of the t tests whatever else is named, unless they have their own clause."""
    families = subjects_of(clause)
    if None in families and clause != sentence and not re.search("fixed", clause, re.IGNORECASE):
        return [None]
    if not families or ("cauchy" in clause.lower() and EFFECT_SIZE not in subjects_of(sentence)):
        families.append(EFFECT_SIZE)
    return families


def _of_a_clause(clause: str, sentence: str, blank: Statement) -> Iterator[Statement]:
    """`blank` holds what the whole sentence settles."""
    families, (text, cited, rejected) = _families(clause, sentence), voices(clause)
    is_scaled = bool(_SCALED.search(sentence))
    is_bounded = families in ([CORRELATION], [PROPORTION])
    is_standardised = _STANDARDISED.search(text) and _other_priors(text)
    if raw := () if is_bounded or is_standardised else _raw_priors(f"{text} {cited}"):
        yield replace(blank, family=RAW.name, priors=raw, force=Force.ASIDE)
    for family in filter(None, families):
        said = replace(blank, family=family.name, force=blank.force if len(families) == 1 else Force.ASIDE)
        priors, of_others, unused = (
            _priors(words, family, is_scaled, is_bounded) for words in (text, cited, rejected)
        )
        is_default = "default" in text.lower()
        if of_others:
            yield replace(said, priors=of_others, force=Force.CITED)
        if unused:
            yield replace(said, priors=unused, force=Force.REJECTED, unread=not (priors or is_default))
        if priors and _BESIDE_THE_DEFAULT.search(text):
            priors += (family.with_width(USUAL_PRIORS[family.prior].defaults[0]),)
        is_approximate = "BIC" in sentence or "approximat" in sentence
        is_read = raw or is_approximate or (family is EFFECT_SIZE and _other_priors(text))
        unread = not is_read and bool(_OTHER_PRIOR.search(f"{text} {cited}"))
        by_name = tuple(prior for prior, name in _BY_NAME.items() if name.search(text))
        if by_name and family is EFFECT_SIZE and not (priors or is_default or is_approximate):
            loosely = Force.LOOSE if said.force is Force.FIRM else said.force
            yield replace(said, priors=by_name, force=loosely, unread=unread)
        elif priors or unread:
            # So wide a prior is on some model's coefficients, and not on a standardised effect.
            is_wide = family is EFFECT_SIZE and any(re.search(r", (?:[2-9]|\d\d)", p) for p in priors)
            is_of_any_term = family is ANOVA and "fixed" not in text.lower()
            force = Force.ASIDE if is_wide or is_of_any_term or not priors else said.force
            yield replace(said, priors=priors, force=force, unread=unread)
        elif is_default:
            yield replace(said, force=Force.FIRM, local=False, factor="")


def _priors(text: str, family: Family, is_scaled: bool, is_bounded: bool) -> tuple[str, ...]:
    """`is_bounded` says that the words are about a correlation or a proportion alone."""
    found: list[str] = []
    if family is EFFECT_SIZE:
        found = _other_priors(text)
    elif family is REGRESSION:
        found = [f"hyper_g({_exact(a or '3')})" for a in _HYPER_G.findall(text)]
    elif family is PROPORTION:
        found = [f"beta({_exact(a)}, {_exact(b)})" for a, b in _BETA_CALL.findall(text)]
    if not found and is_scaled and family is not PROPORTION:
        # A later clause leaves out the word, as in "and r = 0.5 for fixed effects".
        found = list(_scaled_priors(re.sub(r"^[,;]? (?:\w+ )?(?=r ?= ?[\d.]+ for)", "prior ", text), family))
    if not found and is_bounded and _FLAT.search(text):
        found = [family.with_width("1")]
    return tuple(dict.fromkeys(filter(_is_prior, found)))


def raw_prior(family: str, first: str, second: str) -> str:
    """The prior of Dienes's notation, as in BH(0, 20), BN(5, 2.5) or BU(-8, 8); or nothing."""
    arguments = f"{_exact(first)}, {_exact(second)}"
    prior = {"U": f"uniform({arguments})", "N": f"normal({arguments})"}.get(
        family, f"truncated(normal({arguments}), {_exact(first)}, inf)"
    )
    return prior if _is_prior(prior) else ""


def _raw_priors(text: str) -> tuple[str, ...]:
    """Priors that may be on the scale of the measure."""
    priors = [raw_prior("U", *ends) for ends in _UNIFORM.findall(text)]
    location = _LOCATION.search(text) or re.search(rf"({_RAW_NUMBER})[^\d]{{0,6}} as the mean", text)
    sd = _RAW_SD.search(text) or re.search(rf"({_RAW_NUMBER})[^\d]{{0,6}} as the (?:standard dev|SD)", text)
    if sd and re.search(r"half.?normal", text, re.IGNORECASE):
        priors.append(raw_prior("H", "0", sd[1]))
    elif sd and re.search("normal|Gaussian", text, re.IGNORECASE):
        priors.append(raw_prior("N", location[1] if location else "0", sd[1]))
    return tuple(filter(None, priors))


def _scaled_priors(text: str, family: Family) -> Iterator[str]:
    centre = _LOCATION.search(re.sub(r"\bmean\b", "", text))  # a Cauchy has none: it is the data's
    pairs = _CAUCHY_CALL.findall(text)
    for listed in _SCALES.findall(_CAUCHY_CALL.sub("", text)):
        pairs += [(centre[1] if centre else "0", scale) for scale in re.findall(_SCALE, listed)]
    for location, scale in pairs:
        for exact in _scales(scale):
            shifted = family is EFFECT_SIZE and float(_exact(location))
            yield f"cauchy({_exact(location)}, {exact})" if shifted else family.with_width(exact)
    for name in _NAMED_SCALE.findall(text) if not pairs else []:
        yield family.with_width(USUAL_PRIORS[family.prior].named[_WIDTH_NAMES.index(name.replace("-", ""))])


def _other_priors(text: str) -> list[str]:
    """Normal and t priors, where they are on the standardised effect and not on a raw difference."""
    if not re.search(r"effect.size|δ|standardi[sz]ed|informed|Oosterwijk|\bt.distribution", text):
        return []
    # The second number of N(0, 2) is a variance to some authors, and an SD to others.
    normals = [
        f"normal({_exact(mean)}, {spread.format(_exact(second))})"
        for mean, second in _NORMAL_CALL.findall(text)
        for spread in ("{}", "sqrt({})")
    ]
    location, sd, df, scale = (pattern.search(text) for pattern in (_LOCATION, _SD, _DF, _SCALES))
    centre = _exact(location[1]) if location else "0"
    if sd and re.search("(?<!half.)(?<!half)normal|Gaussian", text, re.IGNORECASE):
        normals.append(f"normal({centre}, {_exact(sd[1])})")
    elif location and df and scale and "Cauchy" not in text:
        return [f"student_t({df[1] or df[2]}, {centre}, {_exact(re.findall(_SCALE, scale[1])[0])})"]
    return [*normals, *_scaled_priors(text, EFFECT_SIZE)] if normals else []


def _scales(text: str) -> list[str]:
    """A stated 0.707 may have been typed into the software, or may stand for sqrt(2)/2."""
    exact = _exact(text)
    usual = [full for short, full in _ROUNDED_SCALES.items() if re.fullmatch(short, exact)]
    return usual if usual and re.fullmatch(r".*sqrt.*|0\.50*|1\.0+", exact) else [*usual, exact]


def _exact(text: str) -> str:
    text = re.sub(r"(?<=2)\s2$", "/2", text).replace(",", ".")  # a PDF loses the bar of a fraction
    text = re.sub(r"(?:√|sqrt)\(?([\d.]+)\)?", r"sqrt(\1)", re.sub(r"\s", "", text.lower()))
    return re.sub(r"(?<!\d)\.", "0.", text)


def _is_prior(text: str) -> bool:
    try:
        parsed_prior(text)
    except InputError:
        return False
    return True
