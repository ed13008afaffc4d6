"""Sums, products and extremes in a formula: over a range, over numbered symbols or over a sample."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING

import sympy

from symevidence.errors import ParseError
from symevidence.parsing import arithmetic, latex_names
from symevidence.parsing.arithmetic import Scalar, to_sympy
from symevidence.parsing.functions import FUNCTIONS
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
from symevidence.parsing.sample_sums import is_small
from symevidence.parsing.scope import UnknownSymbol, flatten, key_of
from symevidence.parsing.source import Located
from symevidence.special.samples import SampleMax, SampleMin, SampleSum, elements_of

if TYPE_CHECKING:
    from symevidence.parsing.latex_reader import Reader

EXTREMES = {"max": SampleMax, "min": SampleMin}
_MAX_WRITTEN_OUT = 12  # terms of a sum or product whose index is a subscript


def read_series(reader: "Reader", sign: Token, cursor: Cursor) -> Scalar:
    """A sum or a product: over a range, over numbered symbols, or over the sample."""
    below, above = read_limits(cursor)
    reader.drops_braces(cursor, sign.text == r"\prod" and len(cursor.peek().children) > 1)
    body, _ = split_term(cursor.tokens[cursor.at :])
    head, start, above = _index_range(below, above)
    indices = [token.text for token in head if token.kind in ("letter", "name")]
    if not indices:
        start = [head] if head else []
        indices = [next((letter for letter in "ijk" if _is_subscript(reader, letter, body)), "i")]
    body = _operand(reader, sign, indices, body)
    cursor.at += len(body)
    first = reader.read(start[0], sign.end) if start else None
    return _series(reader, sign, indices, first, above, body)


def _index_range(
    below: Token | None, above: Token | None
) -> tuple[list[Token], list[list[Token]], Token | None]:
    """The indices, their first value and their last, from i = 1, i >= 0, 1 <= i <= n or i = 1, ..., n."""
    tokens = list(below.children) if below else []
    if len(chain := split_at(tokens, lambda token: token.is_mark("<="))) == 3 and all(chain) and not above:
        head, start, above = chain[1], [chain[0]], grouped(chain[2])
    elif len(chain) == 2 and all(chain) and not above:
        head, start, above = chain[0], [], grouped(chain[1])
    else:
        head, *start = split_at(tokens, lambda token: token.is_mark("=", ">="))
    if len(start) == 1 and not above and (run := re.fullmatch(r"1,(?:2,)?\.\.\.,(\w)", spelled(start[0]))):
        start, above = [start[0][:1]], grouped(start[0][-len(run[1]) :])
    is_plain = all(token.kind in ("letter", "name") or token.is_mark(",") for token in head)
    if below and (len(start) > 1 or not (is_plain or (len(tokens) == 1 and tokens[0].kind == "number"))):
        raise refusal("only a range such as i = 1 is read under a sum, a product or a maximum", below)
    return head, start, above


def _is_subscript(reader: "Reader", letter: str, tokens: Sequence[Token]) -> bool:
    """Whether the letter numbers a name in the tokens, as in x_i or x[i]."""
    for before, token in pairwise(descendants(tokens)):
        is_index = before.is_mark("_") or (token.text == "[" and len(token.children) == 1)
        if is_index and any(t.text == letter for t in descendants([token])):
            return True
    return False


def _operand(reader: "Reader", sign: Token, indices: Sequence[str], term: Sequence[Token]) -> list[Token]:
    """The part of a term that a sum or product takes in. Factors after its last index may lie outside."""

    def is_sibling(below: Token | None) -> bool:
        """Whether another sum or product with this lower limit has an index of the same name."""
        return below is None or any(token.text in indices for token in below.children[:1])

    def is_indexed(tokens: Sequence[Token]) -> bool:
        cursor = Cursor(tokens, 0)
        while cursor:
            token = cursor.take()
            if token.is_mark(r"\sum", r"\prod") and is_sibling(
                read_limits(Cursor(cursor.tokens[cursor.at :], 0))[0]
            ):
                return False
            if token.text in indices or is_indexed(token.children):
                return True
        return False

    cursor, ends, last = Cursor(term, 0), [], None
    while cursor:
        start, token = cursor.at, cursor.take()
        if token.is_mark(r"\sum", r"\prod"):
            if is_sibling(read_limits(cursor)[0]) and start:
                break
            continue
        arity = {r"\frac": 2, r"\binom": 2, r"\sqrt": 1}.get(token.text, 0)
        cursor.at += arity
        while cursor.peek().is_mark("_", "^", "!", "'") or (
            cursor.peek().kind == "bracket" and token.kind != "bracket" and cursor.at == start + 1
        ):
            cursor.at += 1 + cursor.peek().is_mark("_", "^")
        if not (token.is_mark("*", "/") or (token.is_upright and cursor.at == start + 1 and cursor)):
            ends.append(min(cursor.at, len(term)))
            last = len(ends) - 1 if is_indexed(term[start : cursor.at]) else last
    if not ends:
        raise refusal(f"{sign.text} needs an argument", sign)
    ends = ends[-1:] if last is None or sign.text == r"\sum" else ends[last:]
    options = [f"`{reader.source(sign, term[end - 1])}` as the whole product" for end in ends]
    return list(term[: ends[reader.choose(sign, options)]])


def _series(
    reader: "Reader",
    sign: Token,
    indices: Sequence[str],
    first: Scalar | None,
    above: Token | None,
    body: list[Token],
) -> Scalar:
    (index, *inner), is_sum = indices, sign.text == r"\sum"

    def term(values: "Reader") -> Scalar:
        return _series(values, sign, inner, first, above, body) if inner else values.read(body, body[-1].end)

    def last() -> Scalar | None:
        try:
            return reader.inside(above) if above else None
        except Located as refused:
            is_name = above is not None and len(above.children) == 1
            if isinstance(refused.error, UnknownSymbol) and is_numbered and is_name:
                return None  # the symbols themselves say how many
            raise

    is_numbered = _is_subscript(reader, index, body)
    top = last()
    unknown_top = spelled([above]) if above and top is None else None
    if is_numbered and first is None and top is None and _has_term_zero(reader, index, term):
        first = 1 - reader.choose(sign, [f"{index} to start at {start}" for start in (1, 0)], key="start")
    if is_numbered and (terms := _written_out(reader, index, first, top, term)):
        if unknown_top:
            reader.definitions.count_as(unknown_top, len(terms) - 1 + (1 if first is None else first))
        return (arithmetic.add if is_sum else arithmetic.multiply)(terms)
    if is_numbered or first is None or top is None:
        value = to_sympy(term(replace(reader, sample_index=index)))
        if unknown_top:
            reader.definitions.count_as(unknown_top, reader.definitions.length(value) or "the sample size")
        if not elements_of(value) and "_" not in reader.text[sign.end : body[0].start] and top is None:
            raise refusal(f"write the index of the term, as in {sign.text} x_i, or give limits", sign)
        return over_sample(reader, value, is_sum, first, top)
    if not is_sum and type(first) is int and type(top) is int and top - first < _MAX_WRITTEN_OUT:
        return arithmetic.multiply([term(reader.binding({key_of(index): k})) for k in range(first, top + 1)])
    k = reader.variable(index)
    value = to_sympy(term(reader.binding({key_of(index): k})))
    return FUNCTIONS["sum"](value, k, first, top) if is_sum else _product(reader, value, k, first, top)


def _has_term_zero(reader: "Reader", index: str, term: "Callable[[Reader], Scalar]") -> bool:
    with suppress(Located), reader.definitions.admitting(False):
        return term(reader.binding({key_of(index): 0})) is not None
    return False


def _written_out(
    reader: "Reader", index: str, first: Scalar | None, top: Scalar | None, term: "Callable[[Reader], Scalar]"
) -> list[Scalar]:
    """The terms for numbered symbols such as y_1, y_2, y_3; none if the first has an unknown name."""
    terms: list[Scalar] = []
    start = 1 if first is None else first
    if type(start) is not int or not (top is None or type(top) is int):
        return terms
    for number in range(start, start + _MAX_WRITTEN_OUT + 1):
        if top is not None and number > top:
            return terms
        try:
            with reader.definitions.admitting(False):
                terms.append(term(reader.binding({key_of(index): number})))
        except Located as refused:
            if not isinstance(refused.error, UnknownSymbol) or (terms and top is not None):
                raise
            return terms
    raise ParseError(
        f"a sum or product over numbered symbols needs its upper limit, of at most {_MAX_WRITTEN_OUT}"
    )


def _whole_sample(
    reader: "Reader", term: sympy.Expr, first: Scalar | None, top: Scalar | None
) -> Scalar | None:
    """The number of terms, if the range is that of the lists in the term."""
    size = top if top is not None and not elements_of(term) else reader.definitions.length(term)
    is_named = size is None and isinstance(top, sympy.Symbol)
    if first not in (None, 1) or not (top in (None, size) or is_named):
        raise ParseError(f"a sum, product or maximum over this sample runs from 1 to {size or 'n'}")
    if is_named and elements_of(term):
        reader.definitions.count_as(f"the length of {min(map(str, elements_of(term)))}", top)
    return size if top is None else top


def over_sample(
    reader: "Reader", term: Scalar, is_sum: bool, first: Scalar | None = None, top: Scalar | None = None
) -> Scalar:
    expr = to_sympy(term)
    size = _whole_sample(reader, expr, first, top)
    if not elements_of(expr) and size is None:
        raise ParseError("this sum or product needs its limits")
    if is_sum:
        return SampleSum(expr) if elements_of(expr) else arithmetic.multiply([term, size])
    logarithm = sympy.log(expr)
    return sympy.exp(SampleSum(logarithm)) if elements_of(logarithm) else arithmetic.power(term, size)


def _product(reader: "Reader", term: sympy.Expr, k: sympy.Symbol, first: Scalar, last: Scalar) -> Scalar:
    """A product over a range. Linear factors make rising factorials."""
    if not all(end.is_Number or is_small(end) for end in map(to_sympy, (first, last))):
        raise ParseError("the limits of a product must be simple, such as 1 and n - k")
    reader.definitions.ranges.append((to_sympy(first), to_sympy(last)))
    lo, count = to_sympy(first), to_sympy(FUNCTIONS["max"](to_sympy(last) - to_sympy(first) + 1, 0))

    def of_factor(factor: sympy.Expr) -> sympy.Expr:
        base, power = factor.as_base_exp()
        slope = base.diff(k)
        if not factor.has(k):
            return to_sympy(arithmetic.power(arithmetic.from_sympy(factor), arithmetic.from_sympy(count)))
        if power.has(k) or not slope.is_Rational or not slope:
            return sympy.exp(sympy.Sum(sympy.log(factor), (k, lo, lo + count - 1)))
        least = base.xreplace({k: lo if slope > 0 else lo + count - 1}) / abs(slope)
        return (abs(slope) ** count * sympy.gamma(least + count) / sympy.gamma(least)) ** power

    return sympy.Mul(*map(of_factor, sympy.Mul.make_args(term)))


def read_over_sample(
    reader: "Reader", cursor: Cursor, head: Token, name: str, subscript: Token | None
) -> Scalar | None:
    """sum(x[i]), prod(x[i]), max_i x_i or max(x_1, ..., x_n); None for the functions of those names."""
    if name not in ("sum", "prod", "product", *EXTREMES):
        return None
    token = cursor.peek()
    parts = split_at(token.children, lambda t: t.is_mark(",")) if token.kind == "bracket" else [[token]]
    is_listed = any(t.is_mark("...") for part in parts for t in part)
    if len(parts) > 1 and not is_listed:
        return None
    indices, start, above = _index_range(subscript, None)
    inner = replace(reader, sample_index=indices[0].text if indices else "i")
    first, top = reader.read(start[0], head.end) if start else None, reader.inside(above) if above else None
    if is_listed or (len(parts[0]) == 1 and token.kind == "bracket"):
        cursor.take()
        listed = re.fullmatch(r"([A-Za-z]+)(?:_1,(?:\1_2,)?\.\.\.,\1_(\w))?", spelled(token.children))
        if not listed:
            raise refusal("a sample is listed as x_1, ..., x_n", token)
        term: Scalar = reader.definitions.element(listed[1])
        top = latex_names.lookup(reader, listed[2]) if listed[2] else top
    else:
        term = inner.inside(cursor.take()) if token.kind == "bracket" else inner.factor(cursor)
    if name not in EXTREMES:
        return over_sample(reader, term, name == "sum", first, top)
    _whole_sample(reader, to_sympy(term), first, top)
    if not elements_of(to_sympy(term)):
        raise refusal(f"{name} takes two or more arguments, or a term such as x_i", head)
    return EXTREMES[name](term)


def read_plain_binder(
    reader: "Reader", name: str, parts: Sequence[Sequence[Token]], bracket: Token
) -> Scalar:
    """integral(f, x, lo, hi), and sum, prod and root likewise."""
    if len(parts) != 4 or not parts[1]:
        raise ParseError(f"{name} takes 4 arguments, not {len(parts)}")
    written = flatten(reader.source(parts[1][0], parts[1][-1]))
    x = reader.variable(written)
    inner = reader.binding({key_of(written): x})
    sides = [inner.read(side, bracket.end) for side in split_at(parts[0], lambda token: token.is_mark("="))]
    body = reduce(lambda a, b: arithmetic.add([a, arithmetic.negate(b)]), sides)
    lo, hi = (reader.read(part, bracket.end) for part in parts[2:])
    return (
        FUNCTIONS[name](body, x, lo, hi) if name in FUNCTIONS else _product(reader, to_sympy(body), x, lo, hi)
    )
