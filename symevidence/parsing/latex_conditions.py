"""Conditions, in cases and indicators or beside a formula: inequalities, and ranges."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import sympy
from sympy import Basic, Expr
from sympy.logic.boolalg import Boolean

from symevidence.parsing.arithmetic import Scalar, to_sympy
from symevidence.parsing.latex_tokens import Cursor, Token, descendants, refusal, spelled, split_at
from symevidence.parsing.scope import UnknownSymbol
from symevidence.parsing.source import Located
from symevidence.special import Label

if TYPE_CHECKING:
    from symevidence.parsing.latex_reader import Reader

RELATIONS = {"<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge, "!=": sympy.Ne, "=": sympy.Eq}
_INFINITE = (-sympy.oo, sympy.oo)
_NUMBERS = re.compile(r"(?P<kind>[RZN])(?:bb|bf)?(?P<part>[_^](?:\+|>0)|_(?:0|>=0))?")


def read_cases(reader: "Reader", cases: Token) -> Scalar:
    pairs = []
    for row in filter(None, split_at(cases.children, lambda token: token.kind == "row")):
        row = [token for token in row if token.kind != "gap"]
        breaks = (
            at
            for at, token in enumerate(row)
            if at and (token.is_mark("&", ",", ";") or token.kind == "keyword")
        )
        if (at := next(breaks, None)) is None:
            raise refusal("each case needs its condition, after &", row[0])
        value = to_sympy(reader.read(row[:at], row[at].start))
        if not isinstance(value, Label):  # an export's row for values that have no formula
            pairs.append((value, read_condition(reader, row[at:])))
    if not pairs:
        raise refusal("there are no cases", cases)
    if sum(when is sympy.true for _, when in pairs) > 1:
        raise refusal("more than one case says otherwise", cases)
    pairs.sort(key=lambda pair: pair[1] is sympy.true)
    return sympy.Piecewise(*pairs, evaluate=False)


def read_indicator(reader: "Reader", condition: Token) -> Scalar:
    while len(condition.children) == 1 and condition.children[0].children:
        condition = condition.children[0]
    return sympy.Piecewise((1, read_condition(reader, condition.children)), (0, True), evaluate=False)


def read_condition(reader: "Reader", tokens: Sequence[Token]) -> Boolean:
    """Chains of inequalities or memberships of intervals, joined by `and`, commas and `or`."""
    if any(token.kind == "keyword" and token.text in ("otherwise", "else", "elsewhere") for token in tokens):
        return sympy.true
    options = []
    for option in split_at(tokens, lambda token: (token.kind, token.text) == ("keyword", "or")):
        parts = split_at(option, lambda token: token.kind == "keyword" or token.is_mark(",", ";", "&", "."))
        relations = [relation for part in parts if Cursor(part, 0) for relation in _relations(reader, part)]
        if not relations:
            raise refusal("expected a condition such as x > 1", tokens[0])
        options.append(sympy.And(*relations))
    return sympy.Or(*options)


def _relations(reader: "Reader", tokens: Sequence[Token]) -> list[Boolean]:
    tokens = Cursor(tokens, 0).tokens
    end, last = tokens[-1].end, tokens[-1]
    if len(tokens) == 1 and last.kind in ("bracket", "group"):
        return [read_condition(reader, last.children)]
    if (
        len(tokens) > 2
        and tokens[-2].is_mark(r"\in")
        and last.text in ("(", "[")
        and len(ends := split_at(last.children, lambda t: t.is_mark(","))) == 2
    ):
        signs = ["<" if last.text == "(" else "<=", "<" if last.closer == ")" else "<="]
        sides = [ends[0], tokens[:-2], ends[1]]
    else:
        signs = [token.text for token in tokens if token.is_mark(*RELATIONS)]
        sides = split_at(tokens, lambda token: token.is_mark(*RELATIONS))
    if not signs:
        raise refusal("expected a condition such as x > 1", tokens[0])
    values = [to_sympy(reader.read(side, end)) for side in sides]
    if any(value.has(sympy.Piecewise) for value in values):
        raise refusal("a condition cannot hold cases or an indicator", tokens[0])
    return [
        RELATIONS[sign](a, b, evaluate=(a.is_Number and b.is_Number) or a in _INFINITE or b in _INFINITE)
        for sign, (a, b) in zip(signs, pairwise(values), strict=True)
    ]


def read_side_conditions(reader: "Reader", clause: Sequence[Token]) -> list[Basic] | None:
    """None for a condition that is not read: it is on names that the problem lacks, or on an unknown set."""
    has_set = any(token.is_mark(r"\in") for token in clause)
    try:
        if (found := _membership(reader, clause)) is None:
            if not any(token.is_mark(*RELATIONS, r"\in") for token in clause):
                return None
            found = list(sympy.And.make_args(read_condition(reader, clause)))
    except Located as refused:
        names = (token.text for token in descendants(clause) if token.kind in ("letter", "name"))
        is_known = any(name in reader.definitions.scope for name in names)
        if has_set or (isinstance(refused.error, UnknownSymbol) and not is_known):
            return None
        raise refused.within(reader.text) from None
    reader.refuse_doubts()
    return [part for part in found if part is not sympy.true]


def _membership(reader: "Reader", clause: Sequence[Token]) -> list[Basic] | None:
    sides = split_at(clause, lambda token: token.is_mark(r"\in"))
    if len(sides) != 2 or not all(sides):
        return None
    numbers, members = _NUMBERS.fullmatch(spelled(sides[1])), sides[1][-1]
    if not numbers and (len(sides[1]) > 1 or members.text != r"\{"):
        return None
    if (name := spelled(sides[0])) in ("i", "j", "k") and name not in reader.definitions.scope:
        return []  # the range of an index
    x = to_sympy(reader.read(sides[0], members.end))
    whole = sympy.Contains(x, sympy.S.Integers)
    if numbers:
        part = numbers["part"] or "^+" * (numbers["kind"] == "N")
        sign = [x > 0 if part[1] in "+>" and "=" not in part else x >= 0] if part else []
        return sign if numbers["kind"] == "R" else [whole, *sign]
    ends = _run(reader, members)
    return None if ends is None else [whole, x >= ends[0], *[x <= end for end in ends[1:]]]


def _run(reader: "Reader", members: Token) -> list[Expr] | None:
    """The first and any last member of a set of consecutive whole numbers."""
    parts = split_at(members.children, lambda token: token.is_mark(","))
    dots = next((at for at, part in enumerate(parts) if spelled(part) == "..."), len(parts))
    first, last = (
        [to_sympy(reader.read(p, members.end)) for p in run] for run in (parts[:dots], parts[dots + 1 :])
    )
    is_consecutive = all(x - run[0] == step for run in (first, last) for step, x in enumerate(run))
    if not first or not is_consecutive or (first[0].is_number and not first[0].is_Integer):
        return None
    return [first[0], *(first if dots == len(parts) else last)[-1:]]
