"""Formulas as papers print them: a chain of equal forms, then definitions and conditions.

A formula is read against the problem's own symbols, which settles `n(1+x)` against `\\Phi(1-c)`.
Whatever is printed ends up in a `PrintedFormula`, if only among the parts that could not be read.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sympy import Basic, Expr, Symbol

from symevidence.errors import InputError, LimitError, ParseError
from symevidence.parsing.arithmetic import mirrored
from symevidence.parsing.latex_clauses import LINKS, clauses_of, is_consequence, name_in, restricting_words
from symevidence.parsing.latex_conditions import RELATIONS, read_side_conditions
from symevidence.parsing.latex_definitions import Definitions
from symevidence.parsing.latex_equations import Equation, define, ties
from symevidence.parsing.latex_notation import is_notation
from symevidence.parsing.latex_reader import Choices, Reader
from symevidence.parsing.latex_readings import Link, read_link
from symevidence.parsing.latex_subjects import (
    EVIDENCE,
    Subject,
    is_abstract,
    is_name,
    may_be_computed,
    read_subject,
)
from symevidence.parsing.latex_tokens import Token, descendants, refusal, source, spelled, split_at
from symevidence.parsing.scope import Scope
from symevidence.parsing.source import Located, check_length, within_reading_time

_ARROW = r"\to"


@dataclass(frozen=True)
class PrintedFormula:
    links: tuple[Link, ...]
    subjects: tuple[Subject, ...] = ()  # the forms that name the quantity
    conditions: tuple[Basic, ...] = ()
    abbreviations: Mapping[str, Expr] = field(default_factory=dict)  # the defined names that it uses
    ranges: tuple[tuple[Expr, Expr], ...] = ()  # the ends of its products
    approach: str | None = None  # of a limit, such as n -> inf
    unchecked: tuple[str, ...] = ()  # parts that were not read, and may say something false
    provisos: tuple[str, ...] = ()  # parts that were not read, and may narrow or change what is claimed


@dataclass(frozen=True)
class Purpose:
    """What a formula is for, as far as that bears on how it is read."""

    name: re.Pattern[str] | None = None  # of the equation that is meant, if there are several
    variable: str | None = None  # of a density, which Beta(a, b) leaves out


_ANY_PURPOSE = Purpose()


def parse_formula(text: str, symbols: Iterable[Symbol], let: Iterable[str] = ()) -> Expr:
    """The last form in LaTeX or plain text, which must have one reading. `e` is Euler's unless a symbol."""
    links = read_formula(text, symbols, let).links
    link = [link for link in links if link.is_limit == links[0].is_limit][-1]
    if link.doubt:
        raise link.doubt
    if link.relation[0] in "<>":
        raise ParseError("this is an inequality: give one formula")
    return link.readings[0].expr


def read_formula(
    text: str,
    symbols: Iterable[Symbol],
    let: Iterable[str] = (),
    lists: Iterable[Symbol] = (),
    phrases: Mapping[str, Expr] | None = None,
    purpose: Purpose = _ANY_PURPOSE,
) -> PrintedFormula:
    """`let` holds definitions, `lists` the symbols that are samples, and `phrases` texts of known meaning."""
    let = tuple(let)
    check_length("".join((text, *let)))
    definitions = Definitions(Scope(symbols), lists, phrases)
    try:
        return within_reading_time(_read, text, let, definitions, purpose)
    except Located as refused:
        raise refused.within(text) from None


def as_approach(range_of_limit: str) -> str:
    """`n\\to\\infty`, without typesetting, as a claim states it."""
    variable, _, end = range_of_limit.partition(_ARROW)
    return f"{variable} -> " + end.replace(r"\infty", "inf").lstrip("+").removesuffix("^+")


def _read(text: str, let: Sequence[str], definitions: Definitions, purpose: Purpose) -> PrintedFormula:
    clauses = clauses_of(text, definitions, definitions.phrases)
    if not clauses:
        raise Located(ParseError("there is nothing to read"), 0)
    at, is_surely_main = _main_clause(text, clauses, purpose)
    main = clauses.pop(at)
    consequences = [source(text, clause) for clause in clauses if is_consequence(text, clause)]
    stated = [(text, clause) for clause in clauses]
    stated += [(entry, clause) for entry in let for clause in _clauses_of_let(entry, definitions)]
    equations = [Equation(entry, clause) for entry, clause in stated if _has(clause, "=")]
    defining_nothing = define(definitions, equations)
    conditions = ties(definitions, defining_nothing)
    unchecked, provisos, approach = consequences, restricting_words(" ".join((text, *let))), None
    for entry, clause in stated:
        if _has(clause, _ARROW) and not _has(clause, *LINKS) and approach is None:
            approach = as_approach(spelled(clause).removeprefix("as").strip("()"))
        elif not _has(clause, "="):
            found = read_side_conditions(Reader(entry, definitions, Choices({})), clause)
            conditions += found or ()
            provisos += [source(entry, clause)] * (found is None)
            unchecked += [source(entry, clause)] * (found is None and _may_assert(entry, clause, text, main))
    chain = _Chain(text, definitions, purpose).read(main)
    idle = [
        source(text, equation.tokens)
        for equation in equations
        if equation.text == text
        and equation not in defining_nothing
        and equation not in definitions.consulted
    ]
    return replace(
        chain,
        conditions=(*conditions, *definitions.within_support),
        abbreviations=definitions.used,
        ranges=tuple(definitions.ranges),
        approach=approach,
        unchecked=(*chain.unchecked, *unchecked, *idle, *definitions.passed_over),
        provisos=(*chain.provisos, *provisos, *(() if is_surely_main else idle), *definitions.passed_over),
    )


def _has(clause: Sequence[Token], *marks: str) -> bool:
    return any(token.is_mark(*marks) for token in clause)


def _clauses_of_let(entry: str, definitions: Definitions) -> list[list[Token]]:
    try:
        found = clauses_of(entry, definitions, ())
    except Located as refused:
        raise refused.within(entry) from None
    if not any(_has(clause, *RELATIONS, r"\in") for clause in found):
        raise InputError(f"let: write {entry[:60]!r} as a definition, such as 'nu = n - 1'")
    return found


def _may_assert(entry: str, clause: Sequence[Token], text: str, main: Sequence[Token]) -> bool:
    """Whether a clause that is not read is anything but a condition on some other name."""
    own = name_in(text, split_at(main, lambda token: token.is_mark(*LINKS))[0])
    sides = split_at(clause, lambda token: token.is_mark(*RELATIONS, r"\in"))
    names = [name for side in sides if (name := name_in(entry, side))]
    is_condition = len(sides) > 1 or _has(clause, r"\gg", r"\ll")
    return not is_condition or any(name == own or EVIDENCE.fullmatch(name) for name in names)


def _main_clause(text: str, clauses: Sequence[Sequence[Token]], purpose: Purpose) -> tuple[int, bool]:
    """The first equation whose name no other uses, if possible the quantity's usual name; and if it is."""
    heads = [split_at(clause, lambda token: token.is_mark(*LINKS))[0] for clause in clauses]
    rests = [spelled(clause[len(head) :]) for clause, head in zip(clauses, heads, strict=True)]
    if not rests[0] or name_in(text, heads[0]) is None:
        return 0, True
    named = {at: spelled(head) for at, head in enumerate(heads) if rests[at].startswith(("=", "≈")) or not at}
    free = [at for at, name in named.items() if not any(name in rest for rest in rests)]
    usual = [at for at in free if purpose.name and purpose.name.search(named[at])]
    is_used = 0 not in free and any(named[0] in rest for rest in rests[1:])
    return (usual[0], True) if usual else (free[0] if free and is_used else 0, False)


class _Chain:
    def __init__(self, text: str, definitions: Definitions, purpose: Purpose) -> None:
        self._text, self._definitions, self._variable = text, definitions, purpose.variable

    def read(self, tokens: Sequence[Token]) -> PrintedFormula:
        tokens, growth = self._before_growth(tokens)
        forms = split_at(tokens, lambda token: token.is_mark(*LINKS, _ARROW))
        signs = [token for token in tokens if token.is_mark(*LINKS, _ARROW)]
        if len(forms) == 2 and source(self._text, signs) == r"\sim" and (law := _density(*forms)):
            forms, signs = [law], []
        parts: dict[int, Link | Subject] = {}
        unread: list[int] = []
        for at, form in enumerate(forms):
            is_last = at == len(forms) - 1
            has_link = any(isinstance(part, Link) for part in parts.values())
            if (
                part := self._form(form, at == 0, is_last, has_link) if form or is_last else None
            ) is not None:
                parts[at] = part
            elif form:
                unread.append(at)
        anchor = next((at for at, part in parts.items() if isinstance(part, Subject)), 0)
        arrow = next((at for at, sign in enumerate(signs) if sign.is_mark(_ARROW)), len(forms))
        links, subjects = [], []
        for at, part in parts.items():
            relation = _relation(signs, anchor, at)
            if isinstance(part, Link):
                equals_last = isinstance(parts.get(at - 1), Link) and signs[at - 1].is_mark("=")
                links.append(replace(part, relation=relation, is_limit=at > arrow, equals_last=equals_last))
            else:
                subjects.append(replace(part, relation=relation))
        unchecked = [source(self._text, form) for form in (*(forms[at] for at in unread), growth) if form]
        doubtful = (
            forms[at]
            for at in unread
            if not (subjects and is_abstract(self._text, forms[at], self._definitions))
        )
        provisos = tuple(source(self._text, form) for form in doubtful)
        return PrintedFormula(tuple(links), tuple(subjects), unchecked=tuple(unchecked), provisos=provisos)

    def _before_growth(self, tokens: Sequence[Token]) -> tuple[Sequence[Token], Sequence[Token]]:
        """The chain, and what follows a further ∝, which is an order of growth unless it is for a density."""
        signs = [at for at, token in enumerate(tokens) if token.is_mark(*LINKS)]
        end = next((at for at in signs[1:] if tokens[at].text == "∝" and not self._variable), len(tokens))
        return tokens[:end], tokens[end:]

    def _form(
        self, form: Sequence[Token], is_first: bool, is_last: bool, has_link: bool
    ) -> Link | Subject | None:
        """None if it cannot be read. The last form must be, unless it is in undefined functions."""
        text, definitions = self._text, self._definitions
        may_name = has_link or not is_last
        is_named = is_first and may_name and is_name(text, form, definitions)
        is_general = may_name and is_abstract(text, form, definitions)
        if not (is_named or is_general) or (is_named and may_be_computed(text, form)):
            if self._variable and _lacks_its_variable(form, self._variable):
                form = _density([Token("name", self._variable, form[0].start, form[0].start)], form) or form
            try:
                return read_link(text, form, "=", definitions)
            except Located as refused:
                if is_last or isinstance(refused.error, LimitError):
                    raise
        return read_subject(text, form, definitions)


def _relation(signs: Sequence[Token], start: int, end: int) -> str:
    """The weakest relation on the way from one form of a chain to another."""
    relation = "="
    for token in signs[min(start, end) : max(start, end)]:
        sign = token.text if start < end else mirrored(token.text)
        if relation[0] == sign[0] in "<>":
            relation = min(relation, sign, key=len)
        elif "≈" in (relation, sign):
            relation = "≈"
        elif sign not in ("=", _ARROW):
            if relation not in ("=", sign):
                raise refusal("this chain has relations of different kinds: give one formula", token)
            relation = sign
    return relation


def _lacks_its_variable(form: Sequence[Token], variable: str) -> bool:
    """Whether the form may be a distribution as a whole, as Beta(a, b) is."""
    inner = form[-1].children if form else ()
    return (
        not _has(inner, "|", ";")
        and all(token.text != variable for token in descendants(form))
        and _law_name(form) is not None
    )


def _law_name(form: Sequence[Token]) -> str | None:
    """The name in a form such as Beta(a, b) or t_nu(m, s), if it is a known one."""
    head = form[:-3] if len(form) > 3 and form[-3].is_mark("_") else form[:-1]
    name = spelled(head).removesuffix("cal")
    return name if head and form[-1].text == "(" and is_notation(name) else None


def _density(left: Sequence[Token], right: Sequence[Token]) -> list[Token] | None:
    """x | y ~ Beta(a, b) as the density Beta(x | a, b)."""
    variable = split_at(left, lambda token: token.is_mark("|"))[0]
    if not variable or _law_name(right) is None:
        return None
    bar = Token("mark", "|", variable[-1].end, variable[-1].end)
    return [*right[:-1], replace(right[-1], children=(*variable, bar, *right[-1].children))]
