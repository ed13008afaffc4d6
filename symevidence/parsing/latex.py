"""Formulas as papers print them, read against the problem's own symbols.

Knowing the symbols settles `n(1+x)` against `\\Phi(1-c)`. What readers could take in two ways, such as
`a/bc` or `\\log 2x`, is refused.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import sympy
from lark import Lark, Token, Tree, UnexpectedInput
from lark.lexer import Lexer

from symevidence import limits
from symevidence.errors import ParseError
from symevidence.parsing import arithmetic
from symevidence.parsing.arithmetic import Scalar, to_sympy
from symevidence.parsing.functions import FUNCTIONS
from symevidence.parsing.latex_tokens import LETTER_FUNCTIONS, SUBSCRIPTED, tokenize
from symevidence.parsing.plain import parse_in_scope
from symevidence.parsing.scope import Scope
from symevidence.parsing.source import (
    BUILD_ERRORS,
    Located,
    check_length,
    locate,
    refuse,
    syntax_error,
    too_deep,
    within_reading_time,
)

_GRAMMAR = r"""
    ?whole: sum | sum OVER sum -> over | sum CHOOSE sum -> choose
    sum: [SIGN] product (SIGN product)*
    product: run ((TIMES | DIVIDE) [SIGN] run)*
    run: (factor | function | series)+
    function: FUNCTION [_SUB group] [POWER group]
    series: SUM _SUB BEGIN SYMBOL _EQUALS sum _END POWER group
    ?factor: postfix | postfix POWER group -> power | postfix SUPERSCRIPT -> superscript
    ?postfix: atom | atom BANG -> factorial
    ?atom: NUMBER -> value
         | SYMBOL -> value
         | group
         | OPEN whole (_COMMA whole)* CLOSE -> brackets
         | FRAC group group -> fraction
         | BINOM group group -> binomial
         | SQRT [_INDEX group] group -> root
         | INT _SUB group POWER group sum DIFFERENTIAL -> integral
    group: BEGIN whole _END

    %declare NUMBER SYMBOL FUNCTION SIGN TIMES DIVIDE POWER SUPERSCRIPT BANG OPEN CLOSE BEGIN _END _SUB _COMMA
    %declare FRAC BINOM SQRT _INDEX OVER CHOOSE INT DIFFERENTIAL SUM _EQUALS
"""
_DECORATION = re.compile(
    r"\$|(?<!\\)\\[][()]|\\(?:begin|end)\{(?:equation|align|aligned|gather|multline|split|displaymath)\*?\}"
    r"|\\(?:tag\*?|label)\{[^{}]*\}"
)
_GROUPING = re.compile(r"\\[A-Za-z]+|\\?[][(){}]|:?=|.", re.DOTALL)
_OPERATION = re.compile(r"[-+−*/<>!]|\\(?:[dt]?frac|sqrt|cdot|times)")
_ENCLOSING = {r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceiling"}
_NAMED: dict[str, Callable[..., Scalar]] = {
    "Beta": FUNCTIONS["beta"],
    "K": FUNCTIONS["besselk"],
    "H": FUNCTIONS["hh"],
    "T": lambda nu, *x: FUNCTIONS["studentmass"](nu, -sympy.oo, *x),
    "I": lambda x, *shapes: FUNCTIONS["betamass"](*shapes, 0, x),
    "P": lambda shape, *x: FUNCTIONS["gammamass"](shape, 0, *x),
    "Q": lambda *arguments: FUNCTIONS["gammamass"](*arguments, sympy.oo),
}


def parse_formula(text: str, symbols: Iterable[sympy.Symbol]) -> sympy.Expr:
    """LaTeX or plain text. `e` is Euler's number unless it is one of `symbols`."""
    symbols = tuple(symbols)
    if any(mark in text for mark in "\\{$"):
        return parse_latex(text, symbols)
    try:
        check_length(text)
        start, end = _formula_span(text)
        return parse_in_scope(" " * start + text[start:end], Scope(symbols))
    except Located as refusal:
        raise refusal.within(text) from None
    except ParseError as error:
        try:
            return parse_latex(text, symbols)  # n(1+x) and 2n are LaTeX with no command in it
        except ParseError:
            raise error from None


def parse_latex(text: str, symbols: Iterable[sympy.Symbol]) -> sympy.Expr:
    """The formula in `text`, with or without math delimiters and a leading name such as `BF_{01} =`."""
    check_length(text)
    scope = Scope(symbols)
    bare = _DECORATION.sub(lambda match: " " * len(match[0]), text)
    try:
        start, end = _formula_span(bare)
        try:
            tree = _parser().parse(tokenize(bare, start, end, scope))
        except UnexpectedInput as error:
            raise syntax_error(error, bare[:end]) from None
        expr = to_sympy(within_reading_time(_read, tree, 0))
    except Located as refusal:
        raise refusal.within(text) from None
    scope.check(expr)
    return expr


def _formula_span(text: str) -> tuple[int, int]:
    """Where the formula lies, after any names that it is set equal to and before a final full stop."""
    start = depth = 0
    is_name = True
    for piece in _GROUPING.finditer(text):
        depth += (piece[0][-1] in "([{") - (piece[0][-1] in ")]}")
        if depth > 2 * limits.MAX_NESTING:  # sympy's LaTeX has braces around its brackets
            raise too_deep(piece.start())
        if depth == 0 and piece[0] in ("=", ":="):
            if not is_name or text[start : piece.start()].strip()[:1].isdigit():
                raise Located(ParseError("only a name may stand before =; give one formula"), piece.start())
            start = piece.end()
        elif depth == 0 and _OPERATION.fullmatch(piece[0]):
            is_name = False
    body = text.rstrip()
    is_punctuated = body.endswith((".", ",", ";")) and not body[:-1].endswith(("\\", r"\right"))
    return start, max(start, len(body) - is_punctuated + body.endswith("\\") * (len(body) < len(text)))


class _Pretokenized(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[Token]:  # type: ignore[override]
        yield from tokens


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="whole", parser="lalr", lexer=_Pretokenized)


def _first_token(tree: Tree) -> Token:
    node: Any = tree
    while isinstance(node, Tree):
        node = next(child for child in node.children if child is not None)
    return node


def _read(tree: Any, depth: int) -> Scalar:
    """The value of a node. A refusal is placed at the innermost node that it came from."""
    depth += tree.data in ("group", "brackets", "integral")
    if depth > limits.MAX_NESTING:
        raise too_deep(_first_token(tree).start_pos or 0)
    try:
        return _value(tree, depth)
    except BUILD_ERRORS as error:
        raise locate(error, _first_token(tree).start_pos or 0) from None


def _value(tree: Any, depth: int) -> Scalar:
    children = tree.children
    match tree.data:
        case "value":
            return children[0].value
        case "sum":
            terms = zip(children[::2], children[1::2], strict=True)
            return arithmetic.add([_signed(sign, _read(term, depth)) for sign, term in terms])
        case "product":
            return _product(children, depth)
        case "run":
            return arithmetic.multiply(_factors(children, depth))
    operands = [_read(child, depth) for child in children if isinstance(child, Tree)]
    match tree.data:
        case "brackets" if len(operands) > 1:
            raise ParseError("a comma belongs between the arguments of a function")
        case "brackets" if children[0].value in _ENCLOSING:
            return FUNCTIONS[_ENCLOSING[children[0].value]](*operands)
        case "fraction" | "over":
            return arithmetic.multiply([operands[0], arithmetic.reciprocal(operands[1])])
        case "binomial" | "choose":
            return FUNCTIONS["binomial"](*operands)
        case "factorial":
            return FUNCTIONS["factorial"](*operands)
        case "power":
            return arithmetic.power(*operands)
        case "superscript":
            return arithmetic.power(operands[0], children[1].value)
        case "root" if len(operands) == 2:
            return arithmetic.power(operands[1], arithmetic.reciprocal(operands[0]))
        case "root":
            return arithmetic.square_root(*operands)
        case "integral":
            return FUNCTIONS["integral"](operands[2], children[-1].value, *operands[:2])
    return operands[0]


def _signed(sign: Token | None, value: Scalar) -> Scalar:
    return value if sign is None or sign == "+" else arithmetic.negate(value)


def _product(children: list[Any], depth: int) -> Scalar:
    values = _factors(children[0].children, depth)
    for operator, sign, run in zip(children[1::3], children[2::3], children[3::3], strict=True):
        factors = _factors(run.children, depth)
        if operator.type == "DIVIDE":
            if len(factors) > 1:
                raise refuse(r"a/bc is ambiguous: write a/(bc), or use \frac", operator)
            factors = [arithmetic.reciprocal(factors[0])]
        values += [_signed(sign, factors[0]), *factors[1:]]
    return arithmetic.multiply(values)


def _is_number(node: Any) -> bool:
    """Whether the node is a bare numeral, perhaps in braces."""
    while node.data in ("group", "sum", "product", "run"):
        inner = [child for child in node.children if isinstance(child, Tree)]
        if len(inner) > 1:
            return False
        node = inner[0]
    return node.data == "value" and node.children[0].type == "NUMBER"


def _factors(nodes: list[Any], depth: int) -> list[Scalar]:
    """The factors that stand side by side, with each function applied to what follows it."""
    for previous, node in pairwise(nodes):
        token = _first_token(node)
        if (
            token.type == "NUMBER"
            and previous.data == "value"
            and (node.data == "value" or _is_number(previous))
        ):
            raise refuse(
                r"a number follows directly: write \cdot for a product, or braces for a subscript", token
            )
        if _is_number(previous) and node.data == "fraction" and all(map(_is_number, node.children[1:])):
            raise refuse(r"this could be a mixed number: write + or \cdot", token)
    pending, values = nodes[::-1], []
    while pending:
        values.append(_take(pending, depth))
    return values


def _take(pending: list[Any], depth: int) -> Scalar:
    """The next factor, removed from the end of `pending`."""
    node = pending.pop()
    if node.data not in ("function", "series"):
        return _read(node, depth)
    token = node.children[0]
    if depth > limits.MAX_NESTING:
        raise too_deep(token.start_pos)
    if not pending:
        raise refuse(f"{token.strip()} needs an argument", token)
    try:
        if node.data == "function":
            return _call(node, pending, depth + 1)
        *_, index, lo, _, hi = node.children
        body, pending[:] = arithmetic.multiply(_factors(pending[::-1], depth + 1)), []
        return FUNCTIONS["sum"](body, index.value, _read(lo, depth), _read(hi, depth))
    except BUILD_ERRORS as error:
        raise locate(error, token.start_pos) from None


def _call(node: Any, pending: list[Any], depth: int) -> Scalar:
    token, subscript, _, power = node.children
    name, operand = token.value, pending[-1]
    is_operator = name not in LETTER_FUNCTIONS and name != "exp"
    exponents = [] if power is None else [_read(power, depth)]
    if exponents == [-1]:
        raise ParseError(f"{name}^{{-1}} could be the inverse or the reciprocal")
    postfix = operand if operand.data in ("power", "superscript") else None
    inner = postfix.children[0] if postfix else operand
    if (listed := _argument_list(inner)) is not None:
        pending.pop()
        arguments = [_read(argument, depth) for argument in listed]
        if postfix and is_operator and inner.data == "brackets":
            raise ParseError(f"{name}(x)^a is ambiguous: write ({name}(x))^a or {name}((x)^a)")
        if postfix:
            last = postfix.children[-1]
            exponents.append(last.value if isinstance(last, Token) else _read(last, depth))
    else:
        arguments = [_take(pending, depth)]
        if pending and pending[-1].data != "function" and operand.data != "group":
            raise ParseError(f"it is unclear where the argument of {name} ends: put it in brackets")
    if subscript is not None:
        if name not in ("log", *SUBSCRIPTED):
            raise ParseError(f"{name} takes no subscript")
        arguments.insert(len(arguments) if name == "log" else 0, _read(subscript, depth))
    value = (_NAMED.get(name) or FUNCTIONS[name.lower()])(*arguments)
    for exponent in exponents:
        value = arithmetic.power(value, exponent)
    return value


def _argument_list(node: Any) -> list[Any] | None:
    """What stands in the brackets after a function. sympy puts braces around them."""
    while node.data in ("group", "sum", "product", "run"):
        inner = [
            child for child in node.children if child is not None and getattr(child, "type", "") != "BEGIN"
        ]
        if len(inner) > 1:
            return None
        node = inner[0]
    if node.data != "brackets" or node.children[0].value in _ENCLOSING:
        return None
    return node.children[1:-1]
