"""What binds a variable or states a condition: integrals, sums, products, cases and indicators."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING

import sympy
from sympy.logic.boolalg import Boolean

from symevidence.errors import LimitError, ParseError
from symevidence.limits import MAX_FUNCTION_NESTING
from symevidence.parsing import arithmetic, latex_names
from symevidence.parsing.arithmetic import Scalar, to_sympy
from symevidence.parsing.functions import FUNCTIONS
from symevidence.parsing.latex_notation import OPERATORS
from symevidence.parsing.latex_tokens import Cursor, Token, descendants, grouped, refusal, spelled, split_at
from symevidence.parsing.sample_sums import is_small
from symevidence.parsing.scope import UnknownSymbol, flatten, key_of
from symevidence.parsing.source import Located
from symevidence.special import Label
from symevidence.special.samples import SampleMax, SampleMin, SampleSum, elements_of

if TYPE_CHECKING:
    from symevidence.parsing.latex_reader import Reader

EXTREMES = {"max": SampleMax, "min": SampleMin}
RELATIONS = {"<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge, "!=": sympy.Ne, "=": sympy.Eq}
_MAX_WRITTEN_OUT = 12  # terms of a sum or product whose index is a subscript
_INFINITE = (-sympy.oo, sympy.oo)
_SPACE = r"(?:[Tt]heta|Omega|Lambda|[A-Z](?:cal)?)(?:_1)?"  # all of a parameter's values
_SETS = {"Rbb": (-sympy.oo, sympy.oo), "Rbb^+": (0, sympy.oo), "Rbb_+": (0, sympy.oo)}


def read_limits(cursor: Cursor) -> tuple[Token | None, Token | None]:
    found: dict[str, Token] = {}
    while len(found) < 2 and (mark := cursor.accept("_", "^")):
        sign = cursor.accept("+", "-")
        script = cursor.argument()
        found[mark.text] = grouped([sign, script]) if sign else script
    return found.get("_"), found.get("^")


def _variable(reader: "Reader", name: str) -> sympy.Symbol:
    """The variable of an integral or a sum, kept apart from any symbol of the same name."""
    is_taken = name in reader.definitions.scope or key_of(name) in reader.bound
    return sympy.Dummy(name) if is_taken else sympy.Symbol(name)


def read_integral(reader: "Reader", sign: Token, cursor: Cursor) -> Scalar:
    below, above = read_limits(cursor)
    rest = cursor.tokens[cursor.at :]
    if found := _differential(reader, rest):
        start, stop, name = found
        body, after = (rest[:start], rest[stop:]) if start else _split_term(rest[stop:])
        body = body[:-1] if body and body[-1].is_mark("*") else body
        body = [replace(sign, kind="number", text="1")] * bool(body and body[0].is_mark("/")) + body
    else:
        body, after, name = _differential_elsewhere(reader, sign, rest)
    cursor.tokens[cursor.at :] = [grouped([sign, *rest[: len(rest) - len(after)]]), *after]
    cursor.take()
    if name in OPERATORS:
        raise refusal(f"a differential of {name} is not read: write it out, with dx", sign)
    x = meaning = _variable(reader, name)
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
        if argument != x or sympy.false in needed or not is_free or set(ends) & {*_INFINITE} - {hi}:
            raise refusal(
                "a density is read only within its support: narrow the limits, or write it out", sign
            )
        reader.definitions.within_support |= dict.fromkeys(sorted(needed, key=str))


def _end(reader: "Reader", script: Token) -> Scalar:
    """A limit, which may name its variable: g = 0."""
    return reader.read(split_at(script.children, lambda token: token.is_mark("="))[-1], script.end)


def _split_term(tokens: Sequence[Token]) -> tuple[list[Token], list[Token]]:
    """The tokens up to the next plus or minus that joins two terms, and the rest."""
    bars = 0
    for index, (before, token) in enumerate(pairwise(tokens), start=1):
        bars += before.is_mark("|")
        if token.is_mark("+", "-", ",", ";") and not before.is_mark("*", "/", "^", "_") and not bars % 2:
            return list(tokens[:index]), list(tokens[index:])
    return list(tokens), []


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
    body, after = _split_term(tokens)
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


def read_series(reader: "Reader", sign: Token, cursor: Cursor) -> Scalar:
    """A sum or a product: over a range, over numbered symbols, or over the sample."""
    below, above = read_limits(cursor)
    body, _ = _split_term(cursor.tokens[cursor.at :])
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
    k = _variable(reader, index)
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
    x = _variable(reader, written)
    inner = reader.binding({key_of(written): x})
    sides = [inner.read(side, bracket.end) for side in split_at(parts[0], lambda token: token.is_mark("="))]
    body = reduce(lambda a, b: arithmetic.add([a, arithmetic.negate(b)]), sides)
    lo, hi = (reader.read(part, bracket.end) for part in parts[2:])
    return (
        FUNCTIONS[name](body, x, lo, hi) if name in FUNCTIONS else _product(reader, to_sympy(body), x, lo, hi)
    )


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
