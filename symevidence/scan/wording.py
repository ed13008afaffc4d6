"""A scan's findings in words: what the paper did, what is wrong, and what to ask the authors."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal

from symevidence.claims import Claim
from symevidence.parsing.printed import Printed
from symevidence.priors.usual import USUAL_PRIORS
from symevidence.scan.choices import Reason, Standing
from symevidence.scan.kinds.base import EXPONENTIAL
from symevidence.scan.paper import NOT_SIGNIFICANT, Finding, Force, Paper, Role
from symevidence.scan.priors import parsed_prior
from symevidence.scan.procedure import Case
from symevidence.scan.readings import TWO_SIDED, Reading
from symevidence.scan.review import counted
from symevidence.scan.search import Band
from symevidence.scan.slips import Slip

_SOFTWARE = re.compile(r"\b(?:JASP|jamovi|BayesFactor|[Pp]ingouin|brms|rstanarm|bain|BFpack|SPSS)\b")
_PLAIN_RANGE = (Decimal("1e-4"), Decimal("1e6"))
_PRIORS = {
    "cauchy": "a Cauchy prior of scale {}",
    "stretched_beta": "a stretched beta prior of width {}",
    "kendall_beta": "a stretched beta prior of width {}",
    "zellner_siow": "a JZS prior of scale {}",
    "jzs": "a JZS prior of scale {}",
}
_MAX_LISTED = 4
_NOT_ITS_OWN = (Force.CITED, Force.REJECTED)
_UNMATCHED = (Reason.DECIMAL, Reason.COPIED, Reason.MISMATCH)
_ASKED = {
    Reason.INVERTED: "Could the Bayes factor have been given the other way round?",
    Reason.SIDES: "The reported value matches {}. Was that the test, and if so could the paper say so?",
    Reason.PRIOR: "The reported value matches {}. Was that used here, and if so could the paper say so?",
    Reason.DESIGN: "The reported value matches {}. Was that the analysis, and if so could the paper say so?",
    Reason.DECIMAL: "Could the decimal point have slipped?",
    Reason.COPIED: "The same number stands with another result. Could it have been copied from there?",
    Reason.RELATION: "Could the sign before the reported value be a misprint?",
    Reason.STATISTIC: "Neither p nor the Bayes factor fits the statistic. Could the statistic be misprinted?",
    Reason.LAST_DIGIT: "The difference is small. Could you check the rounding?",
    Reason.MISMATCH: "Could you check both numbers, or say how the reported value was computed?",
}
_OPENING_WORDS = 6


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def in_words(words: str) -> str:
    """A usual prior as authors name it. Any other words stay."""
    if words.startswith("the prior "):
        prior = parsed_prior(words.removeprefix("the prior "))
        if prior.name in _PRIORS and not prior.arguments.get("loc"):
            (name,) = USUAL_PRIORS[prior.name].arguments
            return _PRIORS[prior.name].format(f"{float(prior.arguments[name]):.3g}")
    return words


def label(finding: Finding) -> str:
    name, printed = " ".join(finding.value.name.split()), finding.printed
    if printed == NOT_SIGNIFICANT:
        return printed
    name += ")" * (name.count("(") - name.count(")"))
    return f"{name} {printed}" if printed[0] in "<>≤≥" else f"{name} = {printed}"


def source(finding: Finding, reading: Reading) -> str:
    """The numbers from which the reading starts."""
    if reading.design.model == "binomial":
        return "the count"
    return str(finding.result.all(Role.BIC)[0] if reading.design.model == EXPONENTIAL else finding.result)


def band(ends: Band, digits: int) -> str:
    return " to ".join(dict.fromkeys(_number(end, digits) for end in ends))


def value(finding: Finding, quantity: str, ends: Band, printed: Printed) -> str:
    """To the digits that were printed, or to more if those would hide the difference."""
    name = re.sub(r"bf(\d\d)", r"BF\1", quantity.removeprefix("bic_")).replace("p_value", "p")
    if sign := {"greater": "+", "less": "-"}.get(finding.label.direction):
        name = name.replace("BF10", f"BF{sign}0").replace("BF01", f"BF0{sign}")
    digits = min(max(printed.digits, 2), 4)
    while digits < 12 and any(_rounded(end, digits) == printed.value for end in ends):
        digits += 1
    return f"{name.replace('log_', 'ln ').replace('_', ' ')} = {band(ends, digits)}"


def flag(
    finding: Finding, expected: Reading, claim: Claim, ends: Band, printed: Printed, slip: Slip, support: int
) -> dict[str, str]:
    """The texts of a number that fails or is suspect. `support` counts the results that match its reading."""
    right = value(finding, expected.quantity, ends, printed)
    is_open = expected.kind.name == "F test" and finding.is_factor and not expected.design.is_sure_table
    choices = [
        c
        for c in expected.choices
        if c.aspect not in ("label", "layout") and not (is_open and c.aspect == "design")
    ]
    sizes = {name: given for name, given in expected.design.inputs.items() if isinstance(given, int)}
    is_telling = not finding.is_factor or slip.reason is Reason.SIDES
    words = [in_words(choice.described(sizes)) for choice in choices if is_telling or not choice.obvious]
    reading = f"for {_listed(words)}, " if words else ""
    reading = f"over the usual designs of an ANOVA, with {_listed(words)}, " if is_open else reading
    opening = " ".join("".join(finding.quote).split()[:_OPENING_WORDS]).rstrip(",;:")
    place = finding.place if finding.table is not None else f"{finding.place}, “{opening} …”"
    others = counted(support, f"other {expected.kind.name}")
    grounds = [f"{others} in the paper {'match' if support > 1 else 'matches'} this reading."]
    grounds = grounds * bool(support and finding.is_factor) + [claim.doubt] * bool(claim.doubt)
    grounds += ["No other usual reading gives it."] * (
        finding.is_factor and not grounds and slip.reason in _UNMATCHED
    )
    slip = slip._replace(words=in_words(slip.words))
    cause = [f"Possible cause: {slip.words}."] if slip.words else []
    gives = f"{reading}{source(finding, expected)} gives {right}"
    return {
        "diagnosis": " ".join([sentence(gives) if reading else f"{gives}.", *cause, *grounds]),
        "right_value": right,
        "slip": slip.words,
        "grounds": " ".join(grounds),
        "question": (
            f"The paper reports {source(finding, expected)} with {label(finding)} ({place}). "
            f"{sentence(f'{reading}we obtain {right}')} {_ASKED[slip.reason].format(slip.words)}"
        ),
    }


def reading_of(paper: Paper, cases: Iterable[Case]) -> list[str]:
    """What the paper did, as far as it says so or its results show it."""
    software = list(dict.fromkeys(_SOFTWARE.findall(paper.cues.text)))
    priors = (prior for s in paper.statements if s.force not in _NOT_ITS_OWN for prior in s.priors)
    stated = list(dict.fromkeys(in_words(f"the prior {prior}") for prior in priors))
    said = [
        f"The paper names {_listed(software)}." if software else "",
        f"It states {_listed(stated[:_MAX_LISTED])}." if stated else "",
    ]
    said[1] = said[1] if software else said[1].replace("It", "The paper", 1)
    return [*filter(None, said), *_procedures(cases)]


def _procedures(cases: Iterable[Case]) -> Iterator[str]:
    factors: dict[str, list[Reading]] = defaultdict(list)
    unusual: Counter[tuple[str, str]] = Counter()
    for case in cases:
        if case.match and case.is_confirmed:
            thing = "Bayes factor" if case.finding.is_factor else "p-value"
            factors[case.match.kind.name] += [case.match] * case.finding.is_factor
            unusual[thing, "a one-sided test"] += case.match.alternative != TWO_SIDED
            for choice in case.match.choices:
                if choice.scope == "sphericity":
                    unusual[thing, choice.words] += 1
                elif choice.words == "that it is BF01" and choice.standing is not Standing.STATED:
                    unusual[thing, "BF01, where the label is only BF"] += 1
    for kind, readings in sorted(factors.items(), key=lambda item: -len(item[1])):
        shown = filter(None, (_shared(readings, aspect) for aspect in ("design", "prior")))
        if readings:
            source = f"{kind}s" if len(readings) > 1 else f"{'an' if kind[0] == 'F' else 'a'} {kind}"
            yield _matching(len(readings), "Bayes factor", f" from {source}", ", with ".join(shown))
    yield from (_matching(count, thing, "", words) for (thing, words), count in unusual.items() if count)


def _shared(readings: list[Reading], aspect: str) -> str:
    """The choice that they make, or the few that they do, each with its count."""
    counts = Counter(in_words(choice.words) for reading in readings if (choice := reading.choice(aspect)))
    common = counts.most_common(_MAX_LISTED)
    return " or ".join(words if len(counts) == 1 else f"{words} ({count})" for words, count in common)


def _matching(count: int, thing: str, source: str, words: str) -> str:
    return f"{counted(count, thing)}{source} {'match' if count > 1 else 'matches'} {words}."


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def _rounded(number: Decimal, digits: int) -> Decimal:
    return Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX).plus(number)


def _number(number: Decimal, digits: int) -> str:
    rounded = _rounded(number, digits)
    if not rounded or not rounded.is_finite():
        return f"{rounded:.0f}"
    if _PLAIN_RANGE[0] <= abs(rounded) < _PLAIN_RANGE[1]:
        return f"{number:,.0f}" if abs(rounded) >= 10**digits else f"{rounded:,f}"
    return f"{rounded:.{digits - 1}e}".replace("e+", "e").replace("e", " × 10^")
