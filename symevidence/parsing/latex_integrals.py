"""Integrals in a formula: the differential, the limits, and the range where those are left out."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import sympy

from symevidence.errors import LimitError, ParseError
from symevidence.limits import MAX_FUNCTION_NESTING
from symevidence.parsing import latex_names
from symevidence.parsing.arithmetic import Scalar, to_sympy
from symevidence.parsing.functions import FUNCTIONS
from symevidence.parsing.latex_notation import OPERATORS
from symevidence.parsing.latex_tokens import (
    Cursor,
    Token,
    descendants,
    grouped,
    read_limits,
    refusal,
    spelled,
    split_at,
    split_term,
)
from symevidence.parsing.scope import flatten, key_of
from symevidence.parsing.source import Located
from symevidence.special.samples import SampleSum

if TYPE_CHECKING:
    from symevidence.parsing.latex_reader import Reader

_SPACE = r"(?:[Tt]heta|Omega|Lambda|[A-Z](?:cal)?)(?:_1)?"  # all of a parameter's values
_SETS = {"Rbb": (-sympy.oo, sympy.oo), "Rbb^+": (0, sympy.oo), "Rbb_+": (0, sympy.oo)}


def read_integral(reader: "Reader", sign: Token, cursor: Cursor) -> Scalar:
    below, above = read_limits(cursor)
    rest = cursor.tokens[cursor.at :]
    if found := _differential(reader, rest):
        start, stop, name = found
        body, after = (rest[:start], rest[stop:]) if start else split_term(rest[stop:])
        body = body[:-1] if body and body[-1].is_mark("*") else body
        body = [replace(sign, kind="number", text="1")] * bool(body and body[0].is_mark("/")) + body
    else:
        body, after, name = _differential_elsewhere(reader, sign, rest)
    cursor.tokens[cursor.at :] = [grouped([sign, *rest[: len(rest) - len(after)]]), *after]
    cursor.take()
    if name in OPERATORS:
        raise refusal(f"a differential of {name} is not read: write it out, with dx", sign)
    x = meaning = reader.variable(name)
    if after[:1] and after[0].is_mark("^"):
        if spelled(after[1:2]) != "2":
            raise refusal("a power follows a differential: put the integral in brackets", after[0])
        cursor.at += 2
        x = sympy.Dummy(f"{name}2", positive=True)
        meaning = sympy.sqrt(x)
    earlier = len(reader.definitions.densities)
    integrand = reader.binding({key_of(name): meaning}).read(body, body[-1].end) if body else 1
    if any(node.has(x) and node.args[0].expr == 1 for node in to_sympy(integrand).atoms(sympy.Piecewise)):
        raise refusal("an indicator is not read under an integral: put its range into the limits", sign)
    if below and above:
        ends: tuple[Scalar, Scalar] = _end(reader, below), _end(reader, above)
    else:
        named = _SETS.get(flatten(reader.source(below, below))) if below else None
        if above or (
            below and not named and not re.fullmatch(f"{_SPACE}|{re.escape(name)}", spelled([below]))
        ):
            raise refusal("an integral needs both of its limits, or neither", sign)
        ends = named or _natural_range(to_sympy(integrand), x)
        if not named:
            run = f"from {ends[0]} to {ends[1]}".replace("oo", "inf")
            reader.choices.guesses.append(f"An integral has no limits: this takes {name} to run {run}.")
    _heed_supports(reader, sign, x, [*map(to_sympy, ends)], earlier)
    return FUNCTIONS["integral"](integrand, x, *ends)


def _heed_supports(reader: "Reader", sign: Token, x: sympy.Expr, ends: list[sympy.Expr], first: int) -> None:
    """A named density stands here as its formula, so the integral must stay where that holds."""
    for argument, lo, hi in (entry for entry in reader.definitions.densities[first:] if entry[0].has(x)):
        needed = {
            relation
            for end in ends
            for relation in (end is sympy.oo or end >= lo, hi is sympy.oo or end <= hi)
        } - {sympy.true, True}
        is_free = sympy.Tuple(*needed).free_symbols <= reader.definitions.scope.declared
        if argument != x or sympy.false in needed or not is_free or set(ends) & {-sympy.oo, sympy.oo} - {hi}:
            raise refusal(
                "a density is read only within its support: narrow the limits, or write it out", sign
            )
        reader.definitions.within_support |= dict.fromkeys(sorted(needed, key=str))


def _end(reader: "Reader", script: Token) -> Scalar:
    """A limit, which may name its variable: g = 0."""
    return reader.read(split_at(script.children, lambda token: token.is_mark("="))[-1], script.end)


def _differential(reader: "Reader", tokens: Sequence[Token]) -> tuple[int, int, str] | None:
    """Where this integral's `dx` starts and stops among the tokens, and the name of x."""
    cursor, inner, doubtful = Cursor(tokens, 0), 0, None
    while cursor:
        start, token = cursor.at, cursor.take()
        if (inner := inner + token.is_mark(r"\int")) > MAX_FUNCTION_NESTING:
            raise LimitError(f"integrals are nested more than {MAX_FUNCTION_NESTING} deep")
        letter = token.children[0] if token.kind == "group" and len(token.children) == 1 else token
        is_script = start > 0 and tokens[start - 1].is_mark("_", "^")
        if letter.text != "d" or is_script or cursor.peek().kind not in ("letter", "name"):
            continue
        if (
            not letter.is_upright
            and cursor.touches()
            and f"d{cursor.peek().text}" in reader.definitions.scope
        ):
            continue
        stem = cursor.take().text
        name = latex_names.take_scripts(reader.text, cursor, False).name(stem)
        if letter.is_upright or not latex_names.knows(reader, "d") or not latex_names.knows(reader, name):
            if not inner:
                return start, cursor.at, name
            inner -= 1
        else:
            doubtful = start, cursor.at, name
            cursor.at = start + 1
    return doubtful


def _differential_elsewhere(
    reader: "Reader", sign: Token, tokens: Sequence[Token]
) -> tuple[list[Token], list[Token], str]:
    """The integrand, the rest and the variable, where the `dx` is in a numerator, or left out."""
    body, after = split_term(tokens)
    for index, token in enumerate(body):
        if token.kind == "group" and (
            found := _differential(reader, inner := Cursor(token.children, 0).tokens)
        ):
            start, stop, name = found
            kept = [*inner[:start], *inner[stop:]] or [Token("number", "1", token.start, token.end)]
            body[index] = replace(token, children=tuple(kept))
            return body, after, name
    with suppress(Located), reader.definitions.admitting() as unknowns:
        if tokens and not any(token.is_mark(r"\int") for token in descendants(tokens)):
            reader.read(tokens, sign.end)
        if len(unknowns) == 1:
            return list(tokens), [], next(iter(unknowns.values())).name
    raise refusal(r"this integral names no variable: end it with \, dx", sign)


def _natural_range(integrand: sympy.Expr, x: sympy.Symbol) -> tuple[Scalar, Scalar]:
    """For an integral without limits: all values at which the integrand is a density's kernel."""
    powers = [power for power in integrand.atoms(sympy.Pow) if power.base.has(x)]
    bases = {power.base for power in powers if not power.exp.is_Integer}
    if 1 - x**2 in bases or {1 - x, 1 + x} <= bases:
        return -1, 1
    if 1 - x in bases or (integrand.is_polynomial(x) and integrand.has(1 - x)):
        return 0, 1
    exponents = (power.exp for power in integrand.atoms(sympy.exp) if not power.has(SampleSum))
    exponent = sympy.Add(*exponents).as_poly(x)
    if x in bases or 1 + x in bases or (exponent is not None and exponent.degree() == 1):
        return 0, sympy.oo
    if exponent is not None and exponent.degree() == 2:
        return -sympy.oo, sympy.oo
    raise ParseError("this integral needs its limits")
