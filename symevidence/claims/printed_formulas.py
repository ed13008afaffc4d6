"""The verdict on a formula as it is printed, with its name, its chain of forms and its conditions.

It holds only if every part was read and proved. It fails only if no part that was not read could excuse it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import sympy
from sympy import Basic, Expr

from symevidence.balls.compiler import Guard
from symevidence.calculus.domain import Domain
from symevidence.claims.claim import Claim
from symevidence.claims.formulas import symbols_of
from symevidence.claims.left_side import LeftSide, usual_name
from symevidence.claims.left_side.meanings import is_approach_of
from symevidence.claims.left_side.naming import DENSITIES
from symevidence.claims.links import NUMBER, LinkChecker, problem_text, rank
from symevidence.claims.outcome import Outcome
from symevidence.claims.points import lists_in
from symevidence.claims.rounded_constants import with_exact_constants
from symevidence.errors import InputError, SymevidenceError, unknown_name
from symevidence.formula.cases import conditions_text
from symevidence.formula.formula import Formula
from symevidence.parsing.latex import PrintedFormula, Purpose, read_formula
from symevidence.parsing.latex_names import TAKEN_AS_PRODUCT
from symevidence.parsing.latex_readings import Link, Reading
from symevidence.parsing.latex_subjects import Mention, Subject
from symevidence.render import expression_latex
from symevidence.special import Binder, IfLess, Label
from symevidence.special.samples import Element, SampleSize, SampleSum

_LONGEST_QUOTE = 60
_EULER = re.compile(r"\be\b")
_EQUATION_NUMBER = re.compile(r"(?<=[\s~,;}])(\(\d[\d.]*[a-z]?\))[\s.,$]*$")
_RAISED_POINT = re.compile(r"(?<=\d)(?:·|\\cdot)(?=\d)")
_UNDEFINED_DENSITY = re.compile(rf"`(\\pi|π|pi?)(?![A-Za-z_])[^`]*` {TAKEN_AS_PRODUCT}")
_TWO_SIDED_FACTOR = re.compile(r"BF?_?(?:01|10)")


def check_formula(claim: Claim, text: str, diagnose: bool = True) -> Outcome:
    has_symbol_e = _EULER.search(problem_text(claim))
    typeset = [x for x in claim.assume if re.search(r"[\\{|]", x) or (_EULER.search(x) and not has_symbol_e)]
    if typeset:  # read as `let` is
        plain = tuple(entry for entry in claim.assume if entry not in typeset)
        outcome = check_formula(replace(claim, assume=plain, let=(*claim.let, *typeset)), text, diagnose)
        return replace(outcome, claim=claim)
    outcome = _check_as_written(claim, text, diagnose)
    mended = _mended(claim, text) if outcome.verdict == "fails" else _with_the_prior(claim, text, outcome)
    for exact, guess in mended:
        with suppress(InputError):
            if (other := _check_as_written(claim, exact, diagnose=False)).verdict in ("holds", "undecided"):
                is_right = other.verdict == "holds"
                diagnosis = f"It is right if {guess}." if is_right else f"If {guess}: {other.diagnosis}"
                verdict = "consistent" if is_right else "undecided"
                return replace(outcome, verdict=verdict, diagnosis=diagnosis, witness={})
    return outcome


def _mended(claim: Claim, text: str) -> Iterator[tuple[str, str]]:
    """The text as its author may have meant it, and what that assumes."""
    yield from with_exact_constants(text, problem_text(claim))
    common = re.sub(
        r"\\log(?![a-z_])|(?<![\\\w])log(?=\()", lambda m: m[0] + "_{10}" if "\\" in m[0] else "log10", text
    )
    if common != text and (claim.quantity or "").startswith("log10"):
        yield common, "log is to base 10"
    if _RAISED_POINT.search(text):
        yield _RAISED_POINT.sub(".", text), "the raised dot is a decimal point"
    if number := _EQUATION_NUMBER.search(text):
        yield text[: number.start()], f"{number[1]} is the number of the equation"


def _with_the_prior(claim: Claim, text: str, outcome: Outcome) -> Iterator[tuple[str, str]]:
    """The text with a pi(theta) or a p(theta) that it leaves undefined as the density of the prior."""
    names = set(_UNDEFINED_DENSITY.findall(outcome.diagnosis))
    if outcome.verdict != "undecided" or len(names) != 1 or not claim.prior:
        return
    problem = problem_text(claim)
    if free := [letter for letter in "uvwz" if not re.search(rf"\b{letter}\b", problem)]:
        with suppress(SymevidenceError):
            prior = replace(claim, quantity="prior_density", options={"at": free[0]}, limit=None).derive()
            density = f"{names.pop()}({free[0]}) = {expression_latex(prior.expr)}"
            yield rf"{text} \quad {density}", f"it means the prior density, {density}"


def _check_assumed(claim: Claim, known: Iterable[Basic]) -> None:
    """An inequality on a name that stands nowhere else is a slip of the pen, and would assume nothing."""
    equations = (condition for condition in claim.conditions() if isinstance(condition, sympy.Eq))
    names = {x.name for x in sympy.Tuple(*known, *equations).free_symbols}
    if claim.quantity and (
        strangers := {x.name for x in sympy.Tuple(*claim.conditions()).free_symbols} - names
    ):
        raise InputError(f"assume: {unknown_name('symbol', min(strangers), names)}")


def _check_as_written(claim: Claim, text: str, diagnose: bool) -> Outcome:
    derived = claim.derive()
    before_limit = replace(claim, limit=None).derive() if claim.limit else derived
    variable = claim.options.get("at") if claim.quantity in DENSITIES else None
    symbols = sorted({*symbols_of(claim, derived), *before_limit.symbols}, key=str)
    purpose = Purpose(usual_name(claim.quantity or ""), variable)
    printed = read_formula(text, symbols, claim.let, _lengths(derived), _own_phrases(derived, text), purpose)
    _check_assumed(claim, (*before_limit.symbols, *before_limit.conditions, *derived.symbols))
    label = expression_latex(derived.label)
    side = LeftSide.of([subject for subject in printed.subjects if subject.text != label], claim, symbols)
    assumed = (*printed.conditions, *_proper_ranges(derived, printed), *_support(claim, derived, printed))
    assumed = tuple(dict.fromkeys(assumed))
    unchecked, provisos = [*side.unchecked, *printed.unchecked], list(printed.provisos)
    has_arrow = any(link.is_limit for link in printed.links)
    if printed.approach and not (is_approach_of(claim, printed.approach) or (has_arrow and not claim.limit)):
        provisos.append(printed.approach)
        unchecked += [printed.approach] * bool(claim.limit)
    is_chain = len(printed.links) + len(printed.subjects) > 1
    results: list[tuple[Link, Outcome]] = []
    for link, own_side in _equations(claim, printed, side):
        if not (derived.symbols or own_side.is_quantity) and "." in link.text:
            link = replace(link, relation="≈")  # rounding does not carry over to what is worked out from it
        is_aside = has_arrow and link.is_limit != bool(claim.limit)
        try:
            limit = (printed.approach if link.is_limit else None) if is_aside else claim.limit
            if is_aside and limit == claim.limit:
                raise InputError("nothing says what tends to a limit")
            subject = replace(claim, limit=limit, stated=assumed)
            if limit:
                _check_free_of(limit, link)
            formula = subject.derive() if limit else before_limit
            checker = LinkChecker(subject, formula, diagnose, printed.abbreviations)
            solved = own_side.solved(link)
            found = checker.check(solved, is_chain, not own_side.is_quantity)
            if link.equals_last and link.relation != "=" and formula.symbols and results:
                found = _if_equal_to_last(checker, solved, found, results[-1][1])
            if limit and found.verdict == "fails":
                found = _unless_held_fixed(limit, printed, found)
            results.append((link, found))
        except SymevidenceError:
            if not is_aside or len(printed.links) == 1:
                raise
            unchecked.append(link.text)
    results += _factors_beside(claim, printed, assumed)
    outcome = _worst(results)
    notes = [outcome.diagnosis, *_notes_on_names(claim, side)]
    if assumed and outcome.verdict != "fails":
        notes.append(f"Checked where {conditions_text(assumed)}.")
    outcome = replace(outcome, claim=claim, diagnosis=" ".join(filter(None, notes)))
    return _allowing_for(outcome, unchecked, [*provisos, *(() if side.is_known else side.unchecked)])


def _if_equal_to_last(checker: LinkChecker, link: Link, outcome: Outcome, last: Outcome) -> Outcome:
    """Two forms that are both near the quantity, or proportional to it, need not equal each other."""
    are_accepted = {outcome.verdict, last.verdict} <= {"holds", "consistent"}
    if not are_accepted or last.read_as is None or checker.equates(last.read_as, link):
        return outcome
    return replace(outcome, verdict="undecided", diagnosis="It is not shown to equal the form before it.")


def _moving(limit: str) -> str:
    return re.split("->|→", limit)[0].strip()


def _unless_held_fixed(limit: str, printed: PrintedFormula, failure: Outcome) -> Outcome:
    """A statistic that is defined through n, such as z, may be what the author holds fixed as n grows."""
    for name, expr in printed.abbreviations.items():
        if len(names := {x.name for x in expr.free_symbols}) > 1 and _moving(limit) in names:
            doubt = f"It is wrong if {name} moves; to hold {name} fixed, put it into the model."
            return replace(failure, verdict="undecided", diagnosis=doubt, witness={})
    return failure


def _check_free_of(limit: str, link: Link) -> None:
    moving = _moving(limit)
    if all(any(x.name == moving for x in reading.expr.free_symbols) for reading in link.readings):
        raise InputError(
            f"a limit as {moving} moves cannot hold {moving}: put what stays fixed into the model"
        )


def _equations(claim: Claim, printed: PrintedFormula, side: LeftSide) -> Iterator[tuple[Link, LeftSide]]:
    """Each form with what it stands for. B_10 beside B_01 is no free name, even where it is defined."""
    yield from ((link, side) for link in printed.links)
    names = (mention.name for subject in printed.subjects for mention in subject.mentions.values())
    if any(map(_TWO_SIDED_FACTOR.fullmatch, names)):
        for name, expr in printed.abbreviations.items():
            x = sympy.Dummy(positive=True)
            own = LeftSide.of([Subject(name, x, {x: Mention(name)})], claim, ())
            if _TWO_SIDED_FACTOR.fullmatch(name) and not own.unchecked:
                yield Link(name, "=", (Reading(expr),)), own


def _factors_beside(
    claim: Claim, printed: PrintedFormula, assumed: tuple[Basic, ...]
) -> Iterator[tuple[Link, Outcome]]:
    """A B_10 from which the probability of the null is worked out must be that Bayes factor."""
    for name, expr in printed.abbreviations.items() if claim.quantity == "posterior_null" else ():
        if _TWO_SIDED_FACTOR.fullmatch(name):
            options = {key: text for key, text in claim.options.items() if key != "prior_null"}
            own = replace(claim, quantity=f"bf{name[-2:]}", options=options, limit=None, stated=assumed)
            link = Link(name, "=", (Reading(expr),))
            outcome = LinkChecker(own, own.derive(), False, {}).check(link, False, False)
            if outcome.verdict == "fails":
                yield link, outcome


def _worst(results: Sequence[tuple[Link, Outcome]]) -> Outcome:
    """A formula that is shown to be an approximation does not weigh against an exact form beside it."""
    weighed = [
        (link, outcome)
        for link, outcome in results
        if (link.relation, outcome.verdict) != ("≈", "consistent") or NUMBER.fullmatch(link.text)
    ]
    decisive, outcome = min(reversed(weighed or results), key=lambda pair: rank(pair[1]))
    notes = [
        f"{_quoted([link.text])}: {other.diagnosis}" if len(results) > 1 else other.diagnosis
        for link, other in sorted(results, key=lambda pair: pair[0] is not decisive)
        if other.diagnosis
        and (link is decisive or other.verdict != outcome.verdict or other.verdict == "holds")
    ]
    if outcome.verdict in ("fails", "undecided") and any(other.verdict == "holds" for _, other in results):
        notes.append("Another form in the chain is right.")
    return replace(outcome, diagnosis=" ".join(dict.fromkeys(notes)))


def _notes_on_names(claim: Claim, side: LeftSide) -> Iterator[str]:
    if not side.is_quantity:
        yield f"It is an equation for {_quoted([side.text])}, which was solved for {claim.quantity}."
    elif side.guessed:
        yield f"The left side, {_quoted(side.guessed)}, is taken to be {claim.quantity or 'the expression'}."


def _allowing_for(outcome: Outcome, unchecked: Sequence[str], provisos: Sequence[str]) -> Outcome:
    """The verdict on the whole text, from that on the part that was read."""
    subject = outcome.claim.quantity or "the expression"
    if outcome.verdict == "fails" and provisos:
        doubt = f"Not understood, though it may change what is claimed: {_quoted(provisos)}."
        advice = (
            f"Leave it out, or state it as an inequality or a definition. Without it, as {subject}, it fails."
        )
    elif outcome.verdict in ("holds", "consistent") and unchecked:
        doubt = f"Not checked: {_quoted(unchecked)}."
        advice = f"Leave it out, or make it a claim of its own. The rest, as {subject}, is right."
    else:
        note = f"Not checked: {_quoted(unchecked)}." if unchecked else ""
        return replace(outcome, diagnosis=f"{outcome.diagnosis} {note}".strip())
    return replace(
        outcome, verdict="undecided", diagnosis=f"{doubt} {advice} {outcome.diagnosis}".strip(), witness={}
    )


def _lengths(derived: Formula) -> dict[sympy.Symbol, Expr]:
    """The length of each list: a symbol if it has one, and the same for lists that are equally long."""
    domain, lengths = Domain.of(derived.requirements), {}
    counts = {
        x: SampleSize(Element(x)) for x in sorted(lists_in(derived.piecewise, *derived.conditions), key=str)
    }
    names = [x for x in derived.symbols if x not in counts] if counts else []
    for x, count in counts.items():
        equal = (
            y for y in (*names, *counts.values()) if y == count or domain.implies(Guard(y - count, "=="))
        )
        lengths[x] = next(equal)
    return lengths


def _proper_ranges(derived: Formula, printed: PrintedFormula) -> Iterator[Basic]:
    """A sum or product up to a real symbol is meant for the values at which it counts terms."""
    exprs = [link.readings[0].expr for link in printed.links] + [derived.piecewise] * (
        derived.problem is None
    )
    sums = (limit[1:] for expr in exprs for total in expr.atoms(sympy.Sum) for limit in total.limits)
    real = {x for x in derived.symbols if not derived.assumptions[x].is_integer}
    known = Domain.of(derived.requirements)
    for first, last in sorted({*sums, *printed.ranges}, key=str):
        ends = [x for end in (first, last) if (x := end.as_coeff_Add()[1]) in real]
        yield from (sympy.Contains(x, sympy.S.Integers) for x in ends)
        is_free = (last - first).free_symbols <= set(derived.symbols)
        if ends and is_free and not known.implies(Guard(last - first + 1, ">=")):
            yield last >= first - 1


def _support(claim: Claim, derived: Formula, printed: PrintedFormula) -> list[Basic]:
    """A density is not meant at the ends of its support, nor beyond unless it has cases or a range."""
    at = [x for x in derived.symbols if x.name == claim.options.get("at")]
    outside = ([c for c in case.when if c.has(*at)] for case in derived.cases if case.expr == 0) if at else ()
    edges = [own[0] for own in outside if len(own) == 1 and getattr(own[0], "rel_op", "==")[0] in "<>"]
    readings = (reading.expr for link in printed.links for reading in link.readings)
    has_range = any(condition.has(*at) for condition in printed.conditions)
    if has_range or all(_has_cases(expr, at) for expr in readings):
        meant = [sympy.Ne(*edge.args) for edge in edges if claim.quantity in DENSITIES]
    else:
        meant = [sympy.Gt(edge.lts, edge.gts) for edge in edges]
    return [] if meant and Domain.of((*claim.conditions(), *printed.conditions, *meant)).is_empty else meant


def _has_cases(density: Expr, at: Sequence[sympy.Symbol]) -> bool:
    """A product over a sample is no part of them, and may have no value where they make the density 0."""
    is_likelihood = any(total.has(*at) for total in density.atoms(SampleSum))
    return density.has(sympy.Piecewise) or (density.has(IfLess) and not is_likelihood)


def _quoted(texts: Iterable[str]) -> str:
    tidy = dict.fromkeys(" ".join(text.split()) for text in texts)
    return ", ".join(f"`{x if len(x) <= _LONGEST_QUOTE else x[: _LONGEST_QUOTE - 3] + '...'}`" for x in tidy)


def _own_phrases(derived: Formula, text: str) -> dict[str, Expr]:
    """Roots, suprema and level sets are read as they are exported, and in no other form."""
    if not re.search(r"\\(?:in|sup|arg|min|max|text|mathrm)(?![a-z])|\\;", text):
        return {}
    return {expression_latex(node): node for node in derived.piecewise.atoms(Binder, Label)}
