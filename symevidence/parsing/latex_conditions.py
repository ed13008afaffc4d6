"""The conditions that come with a formula: inequalities, and ranges such as k in {0, 1, ..., n}."""

import re
from collections.abc import Sequence

import sympy
from sympy import Basic, Expr

from symevidence.parsing.arithmetic import to_sympy
from symevidence.parsing.latex_operators import RELATIONS, read_condition
from symevidence.parsing.latex_reader import Reader
from symevidence.parsing.latex_tokens import Token, descendants, spelled, split_at
from symevidence.parsing.scope import UnknownSymbol
from symevidence.parsing.source import Located

_NUMBERS = re.compile(r"(?P<kind>[RZN])(?:bb|bf)?(?P<part>[_^](?:\+|>0)|_(?:0|>=0))?")


def read_conditions(reader: Reader, clause: Sequence[Token]) -> list[Basic] | None:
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


def _membership(reader: Reader, clause: Sequence[Token]) -> list[Basic] | None:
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


def _run(reader: Reader, members: Token) -> list[Expr] | None:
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
