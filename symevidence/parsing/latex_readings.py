"""Every way of reading one form of a printed formula."""

import re
from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sympy import Expr, S

from symevidence.errors import LimitError, ParseError
from symevidence.limits import MAX_READINGS
from symevidence.parsing.arithmetic import to_sympy
from symevidence.parsing.latex_definitions import Definitions
from symevidence.parsing.latex_equations import foreign_sums, in_known_sums
from symevidence.parsing.latex_reader import Choices, Doubt, Reader, has_several_terms
from symevidence.parsing.latex_tokens import Token, refusal, source, split_at
from symevidence.parsing.plain import parse_in_scope
from symevidence.parsing.scope import UnknownSymbol
from symevidence.parsing.source import Located
from symevidence.special import Defined, Span

_UNCLEAR = re.compile(r"(?<![\w.])\d+(?:e[-+−]|·)\d|√(?!\()|\n")  # 2e-1, 1·5, √x², a break


@dataclass(frozen=True)
class Reading:
    expr: Expr
    choices: tuple[str, ...] = ()  # in words, how each ambiguous place was taken
    guesses: tuple[str, ...] = ()  # in words, what the text leaves out and the reader has supplied
    factors: tuple[Expr, ...] = ()  # as they are printed, before any of them cancels
    is_unusual: bool = False


@dataclass(frozen=True)
class Link:
    """One form in a chain. `relation` is the weakest between the quantity and it: =, ≈, ∝ or a bound."""

    text: str
    relation: str
    readings: tuple[Reading, ...]
    doubt: ParseError | None = None  # how to write it so that it has one reading
    is_limit: bool = False  # whether it follows an arrow
    equals_last: bool = False  # whether = joins it to the form before, which is a link too


def read_link(text: str, form: Sequence[Token], relation: str, definitions: Definitions) -> Link:
    """With every reading, the most usual first."""
    written = source(text, form)
    if (plain := _plain_reading(text, form, definitions)) is not None:
        return Link(written, relation, (plain,))
    readings: dict[Expr, Reading] = {}
    doubts: list[Doubt] = []
    refusals: list[Located] = []
    for choices in _combinations(form):
        try:
            expr = _value(Reader(text, definitions, choices), form)
            choices.factors[:] = (x for x in choices.factors if not x.has(*definitions.squares))
            reading = Reading(
                expr, choices.in_words(), tuple(choices.guesses), tuple(choices.factors), choices.is_unusual
            )
            readings.setdefault(expr, reading)
        except Located as refused:
            if isinstance(refused.error, LimitError):
                raise
            refusals.append(refused)
        doubts += choices.met.values()
    if not readings:
        raise refusals[0]
    if len(readings) == 1 and not refusals:  # the choices come to the same
        return Link(written, relation, tuple(replace(reading, choices=()) for reading in readings.values()))
    first = next((doubt for doubt in doubts if doubt.advice), None) if len(readings) > 1 else None
    error = Located(ParseError(first.advice), first.position).within(text) if first else None
    assert error is None or isinstance(error, ParseError)
    return Link(written, relation, tuple(sorted(readings.values(), key=lambda r: r.is_unusual)), error)


def _plain_reading(text: str, form: Sequence[Token], definitions: Definitions) -> Reading | None:
    """Text that the plain grammar accepts has that one meaning."""
    reader, written = Reader(text, definitions, Choices({})), source(text, form)
    if not reader.is_plain or definitions.lists or definitions.has_any or _UNCLEAR.search(written):
        return None
    try:
        expr = parse_in_scope(written, definitions.scope)
    except ParseError:
        return None
    with suppress(Located):
        _value(reader, form)
    return Reading(expr, factors=tuple(reader.choices.factors))


def _combinations(form: Sequence[Token]) -> Iterator[Choices]:
    """Each way of settling the doubts, which come to light as the caller reads under each."""
    pending: deque[dict[Hashable, int]] = deque([{}])
    for count in range(1, MAX_READINGS + 1):
        yield (choices := Choices(pending.popleft()))
        keys = [key for key in choices.met if key not in choices.settled]
        after = max((index + 1 for index, key in enumerate(keys) if key in choices.taken), default=0)
        pending += [
            {**choices.taken, key: n} for key in keys[after:] for n in range(1, len(choices.met[key].options))
        ]
        if not pending:
            return
        if count + len(pending) > MAX_READINGS:
            break
    doubt = next((doubt for doubt in choices.met.values() if doubt.advice), None)
    if doubt is None:
        raise refusal(f"this can be read in more than {MAX_READINGS} ways: add brackets", form[0])
    raise Located(ParseError(doubt.advice), doubt.position)


def _value(reader: Reader, form: Sequence[Token]) -> Expr:
    """An interval, or a formula with each sum over a sample that the problem lacks in its symbols."""
    ends = split_at(form[0].children, lambda token: token.is_mark(",", ";")) if len(form) == 1 else []
    if len(ends) == 2 and form[0].text in "([" and all(ends):
        return Span(*(_value(reader, end) for end in ends))
    if len(sides := split_at(form, lambda token: token.is_mark(r"\pm"))) == 2 and all(sides):
        if has_several_terms(sides[1]):
            raise refusal("it is unclear how far ± reaches: put what follows it in brackets", sides[1][0])
        centre, half = (_value(reader, side) for side in sides)
        return Span(centre - half, centre + half)
    expr = to_sympy(reader.read(form, form[-1].end if form else len(reader.text.rstrip())))
    expr = in_known_sums(expr, reader.definitions)
    if marks := [mark for mark in expr.atoms(Defined) if mark.args[0] in reader.definitions.squares]:
        expr = expr.xreplace(dict.fromkeys(marks, S.One))  # R^2 is R2 itself, and asks nothing of its sign
    if unknown := foreign_sums(expr, reader.definitions):
        node = min(unknown, key=str)
        advice = f'say what {node} is, as in let = ["S = {node}"] for a symbol S of the problem'
        raise Located(UnknownSymbol(f"the problem has no such sample: {advice}"), form[0].start)
    return expr
