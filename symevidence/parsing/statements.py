"""Text in statements: `y[i] ~ normal(mu, sigma)`, `delta = mu/sigma`, `-0.1 < delta < 0.1`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sympy import Expr, Symbol

from symevidence.errors import InputError, ParseError
from symevidence.parsing.plain import parse_expression, parse_term
from symevidence.parsing.source import check_length, spell
from symevidence.parsing.templates import Term

_NAME = r"[^\W\d]\w*"
_STATEMENT = re.compile(rf"({_NAME})\s*(?:\[\s*(\w+)\s*\])?\s*([~∼]|=|<-)(.*)", re.DOTALL)
_SUBSCRIPT = re.compile(rf"({_NAME})\s*\[\s*(\w+)\s*\]")
_RELATION = re.compile(r"(<=|>=|==|!=|[<>=≤≥≠])")
_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">="}


class Written(NamedTuple):
    """One statement. `indices` has the letter of each name that was written as name[i]."""

    text: str
    name: Symbol
    is_random: bool
    term: Term
    indices: dict[Symbol, str]


def is_statements(given: object) -> bool:
    return isinstance(given, str) and ("~" in given or "∼" in given)


def is_relations(given: object) -> bool:
    return isinstance(given, str) and _RELATION.search(given) is not None


def _split(text: str, separators: str) -> Iterator[str]:
    """The parts between the separators that stand outside all brackets, without comments."""
    check_length(text)
    depth, part = 0, ""
    for character in re.sub(r"#.*", "", text) + ";":
        depth += (character in "([{") - (character in ")]}")
        if character == ";" or (character in separators and depth <= 0):
            yield from [part.strip()] * bool(part.strip())
            part = ""
        else:
            part += character


def _name(text: str) -> Symbol:
    name = parse_expression(text)
    if not isinstance(name, Symbol):
        raise ParseError(f"{text} is a constant, so it cannot name a variable: choose another name")
    return name


def _without_subscripts(text: str, indices: dict[Symbol, str]) -> str:
    """y[i] becomes y, noted in `indices`; and p[2], the second cell of p, becomes p_2."""

    def plain(found: re.Match[str]) -> str:
        if found[2].isdigit():
            return f"{found[1]}_{found[2]}"
        indices[_name(found[1])] = spell(found[2])
        return found[1]

    if re.search(r"\w\s*\[[^\[\],]*\[", text):
        raise ParseError("an index cannot be a list: give each group its own names, such as mu1 and mu2")
    return _SUBSCRIPT.sub(plain, text)


def cells_in(text: str) -> frozenset[str]:
    return frozenset(f"{spell(name)}_{cell}" for name, cell in _SUBSCRIPT.findall(text) if cell.isdigit())


def parse_statements(text: str) -> list[Written]:
    statements = []
    for part in _split(text, "\n,"):
        try:
            statements.append(_statement(part))
        except InputError as error:
            raise type(error)(f"in `{part}`: {error}") from None
    return statements


def _statement(text: str) -> Written:
    found = _STATEMENT.fullmatch(text)
    if found is None or not found[4].strip():
        raise ParseError("expected a statement, such as y ~ normal(mu, sigma) or delta = mu/sigma")
    if found[2] and found[2].isdigit():
        raise ParseError(f"an index is a letter, as in {found[1]}[i]; for one value, use a plain name")
    name, is_random = _name(found[1]), found[3] in "~∼"
    indices = {name: spell(found[2])} if found[2] else {}
    right = _without_subscripts(found[4].strip(), indices)
    if len(set(indices.values())) > 1:
        raise ParseError("one statement goes element by element, so it has one index")
    is_term = is_random or right.startswith("[")
    return Written(text, name, is_random, parse_term(right) if is_term else parse_expression(right), indices)


def parse_formula_of_names(text: str) -> Expr:
    """A formula in which p[2] is a cell."""
    return parse_expression(_without_subscripts(text, {}))


def parse_relations(text: str) -> list[tuple[Term, str, Term]]:
    """Each link of each chain, with "=", "<", "<=", ">" or ">=" between its sides."""
    relations: list[tuple[Term, str, Term]] = []
    for part in _split(re.sub(r"\band\b|&+", ";", text), "\n,"):
        pieces = [piece.strip() for piece in _RELATION.split(_without_subscripts(part, {}))]
        signs = [_SPELLINGS.get(sign, sign) for sign in pieces[1::2]]
        if not signs or not all(pieces) or {"!=", "≠"} & set(signs):
            raise ParseError(f"expected a null such as mu = 0, p1 = p2 or -0.1 < mu < 0.1, not {part!r}")
        sides = [parse_term(side) if side[0] == "[" else parse_expression(side) for side in pieces[::2]]
        relations += zip(sides, signs, sides[1:], strict=False)
    return relations
