"""The plain-text grammar. It reads a template, a text with # for each literal, into a function of them."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any, TypeAlias

import sympy
from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from symevidence import limits
from symevidence.errors import InputError, ParseError
from symevidence.parsing import arithmetic
from symevidence.parsing.arithmetic import Scalar, numeral
from symevidence.parsing.functions import FUNCTIONS, find_function
from symevidence.parsing.scope import Scope
from symevidence.parsing.source import (
    BUILD_ERRORS,
    Located,
    locate,
    refuse,
    spell,
    syntax_error,
    too_deep,
    within_reading_time,
)


@dataclass(frozen=True, slots=True)
class Call:
    """A model or prior as written, with its name and keywords in lower case."""

    name: str
    args: "tuple[Term, ...]"
    kwargs: "dict[str, Term]"


Term: TypeAlias = "Scalar | Call | tuple[Term, ...] | dict[str, Term] | str"
_Builder: TypeAlias = Callable[[Sequence[str]], Any]

_GRAMMAR = r"""
    ?sum: product (SIGN product)*
    ?product: unary (TIMES unary)*
    ?unary: power | SIGN unary -> signed
    ?power: postfix | postfix POWER unary
    ?postfix: atom | atom BANG -> factorial | atom SUPERSCRIPT -> superscript
    ?atom: LITERAL -> literal
         | NAME -> name
         | NAME OPEN [items] CLOSE -> call
         | OPEN [items] CLOSE -> brackets
         | BRACE [entry ("," entry)* ","?] "}" -> mapping
         | ROOT atom -> root
    items: item ("," item)* ","?
    ?item: sum | sum EQUALS sum -> equation
    entry: sum ((":" | "=") sum)+

    SIGN: /[-+−–]/
    TIMES: /\*(?!\*)|[\/×·⋅÷]/
    POWER: /\^|\*\*/
    EQUALS: "="
    BANG: "!"
    ROOT: "√"
    OPEN: /[(\[]/
    CLOSE: /[)\]]/
    BRACE: "{"
    LITERAL: "#"
    SUPERSCRIPT: /⁻?[⁰¹²³⁴-⁹]+/
    NAME: /∞|[^\W\d⁰-ⁿ¹²³ʰ-ˤᴬ-ᵡᶛ-ᶿ][^\W⁰-ⁿ¹²³ʰ-ˤᴬ-ᵡᶛ-ᶿ]*/
    %ignore /\s+/
"""
_CONSTANTS = {"pi": sympy.pi, "inf": sympy.oo, "∞": sympy.oo}
_FAMILIES = {"beta": 2, "gamma": 1, "binomial": 2, "logistic": 1}  # also functions, of so many arguments
_QUICK_OPERATIONS = 8  # so few signs and square roots need no clock
_QUICK_LITERALS = 400  # one such as 7e19000 takes most of a millisecond
_TAKE_FAMILIES = ("truncated", "mixture", "posterior")


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr", lexer="basic")


@lru_cache(maxsize=512)
def compile_template(pieces: tuple[str, ...], as_term: bool, scope: Scope | None) -> _Builder:
    """`pieces` are the text around the literals. A refusal's position is in the template."""
    template = "#".join(pieces)
    if template.count("#") >= len(pieces):
        raise Located(ParseError("unexpected character '#'"), " ".join(pieces).index("#"))
    try:
        tree = _parser().parse(template)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type in ("LITERAL", "NAME", "OPEN", "ROOT"):
            cause = "an operator such as * or a comma is missing"
            raise Located(ParseError(cause), error.token.start_pos) from None
        raise syntax_error(error, template) from None
    compiler = _Compiler(scope)
    build = compiler.term(tree, 0, families=True) if as_term else compiler.scalar(tree, 0)
    is_quick = compiler.operations <= _QUICK_OPERATIONS and compiler.literals_seen <= _QUICK_LITERALS
    return build if is_quick else partial(within_reading_time, build)


def _located(operation: Callable[..., Any], operands: Sequence[_Builder], token: Token) -> _Builder:
    position = token.start_pos or 0

    def build(literals: Sequence[str]) -> Any:
        try:
            return operation(*[operand(literals) for operand in operands])
        except BUILD_ERRORS as error:
            raise locate(error, position) from None

    return build


def _items(tree: Any) -> list[Any]:
    """What stands between a pair of brackets, which must match unless they are an interval's: [0, inf)."""
    opening, inside, closing = tree.children[-3:]
    items = inside.children if inside else []
    if opening + closing in ("(]", "[)") and (tree.data == "call" or len(items) != 2):
        raise refuse(f"{closing} does not match the opening {opening}", closing)
    return items


class _Compiler:
    """Turns the tree of a template into a function of its literals, which it meets from left to right."""

    def __init__(self, scope: Scope | None) -> None:
        self.scope = scope
        self.literals_seen = 0
        self.operations = 0  # roughly how much is asked of sympy

    def term(self, tree: Any, depth: int, families: bool = False) -> _Builder:
        """`families` says that `beta(a, b)` is the prior here, and not the function."""
        head = tree.children[0]
        if depth > limits.MAX_NESTING and isinstance(head, Token):
            raise too_deep(head.start_pos or 0)
        if tree.data == "literal":
            return self._literal(head, quoted=True)
        if tree.data == "brackets" and (head == "[" or len(_items(tree)) != 1):
            members = [self.term(item, depth + 1) for item in _items(tree)]
            return lambda literals: tuple([member(literals) for member in members])
        if tree.data == "mapping":
            return self._mapping(tree, depth + 1)
        if tree.data == "call":
            name, items = head.lower(), _items(tree)
            named = any(item.data == "equation" for item in items)
            is_family = name in _FAMILIES and (families or named or len(items) > _FAMILIES[name])
            if is_family or spell(head).lower() not in FUNCTIONS:
                return self._call(name, items, depth + 1)
        return self.scalar(tree, depth)

    def _mapping(self, tree: Any, depth: int) -> _Builder:
        """A key is a name, or names joined by * or, as in R, by a colon. It is kept as text: `A*B`."""
        brace, entries = tree.children[0], []
        for entry in filter(None, tree.children[1:]):
            *parts, value = entry.children
            entries.append(([name for part in parts for name in self._key(part)], self.term(value, depth)))

        def build(literals: Sequence[str]) -> dict[str, Any]:
            mapping: dict[str, Any] = {}
            for names, value in entries:
                key = "*".join([name(literals) for name in names])
                if key in mapping:
                    raise refuse(f"the key {key} is given twice in the braces", brace)
                mapping[key] = value(literals)
            return mapping

        return build

    def _key(self, tree: Any) -> list[_Builder]:
        token = next(child for child in tree.children if isinstance(child, Token))
        if tree.data == "name":
            return [lambda literals: str(token)]
        if tree.data == "literal":
            literal = self._literal(token, quoted=True)
            return [lambda literals: str(literal(literals))]
        if tree.data != "product" or any(operator in "/÷" for operator in tree.children[1::2]):
            raise refuse("a key must be a name, or names joined by *", token)
        return [name for factor in tree.children[::2] for name in self._key(factor)]

    def _call(self, name: str, items: list[Any], depth: int) -> _Builder:
        positional: list[_Builder] = []
        named: dict[str, _Builder] = {}
        for item in items:
            if item.data == "equation":
                left, equals, value = item.children
                if left.data != "name":
                    raise refuse("expected the name of an argument before =", equals)
                key = left.children[0]
                if key.lower() in named:
                    raise refuse(f"the argument {key.lower()} is given twice", key)
                named[key.lower()] = self.term(value, depth, name in _TAKE_FAMILIES)
            elif named:
                first = next(item.scan_values(lambda value: isinstance(value, Token)))
                raise refuse("an argument without a name follows a named one", first)
            else:
                positional.append(self.term(item, depth, name in _TAKE_FAMILIES))
        return lambda literals: Call(
            name,
            tuple([build(literals) for build in positional]),
            {key: build(literals) for key, build in named.items()},
        )

    def _literal(self, token: Token, quoted: bool) -> _Builder:
        index = self.literals_seen
        self.literals_seen += 1

        def build(literals: Sequence[str]) -> Any:
            text = literals[index]
            if text[0] in "\"'":
                if quoted:
                    return text[1:-1]
                raise refuse("quoted text cannot be part of a formula", token)
            try:
                return numeral(text.replace("−", "-"))
            except InputError as error:
                raise Located(error, token.start_pos or 0) from None

        return build

    def scalar(self, tree: Any, depth: int) -> _Builder:
        children = tree.children
        token = next(child for child in children if isinstance(child, Token))
        if depth > limits.MAX_NESTING:
            raise too_deep(token.start_pos or 0)
        match tree.data:
            case "literal":
                return self._literal(token, quoted=False)
            case "name":
                value = self._symbol(spell(str(token)))
                return lambda literals: value
            case "sum" | "product":
                return self._chain(tree, depth)
            case "equation":
                raise refuse("unexpected '='", token)
            case "mapping":
                raise refuse("expected one number or formula, not braces", token)
            case "brackets":
                if len(_items(tree)) != 1:
                    raise refuse("expected one number or formula, not a list", token)
                return self.scalar(_items(tree)[0], depth + 1)
        operands: list[Any] = (
            _items(tree) if tree.data == "call" else [c for c in children if isinstance(c, Tree)]
        )
        operation = _operation(tree.data, token)
        if operation is FUNCTIONS["root"] and operands and operands[0].data == "equation":
            left, equals, right = operands[0].children
            operands = [Tree("sum", [left, equals.update(value="-"), right]), *operands[1:]]
        parts = (part.data for one in operands for part in one.iter_subtrees_topdown())
        is_root = tree.data == "root" or token == "sqrt"
        is_quick = tree.data == "signed" or (is_root and {"root", "call"}.isdisjoint(parts))
        self.operations += 1 if is_quick else _QUICK_OPERATIONS + 1
        return _located(operation, [self.scalar(operand, depth + 1) for operand in operands], token)

    def _symbol(self, name: str) -> sympy.Expr:
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if self.scope is not None and (name in self.scope or name == "e"):
            return self.scope.find(name)
        return sympy.Symbol(name)

    def _chain(self, tree: Any, depth: int) -> _Builder:
        is_sum = tree.data == "sum"
        combine = arithmetic.add if is_sum else arithmetic.multiply
        operands = [self.scalar(tree.children[0], depth)]
        for operator, child in zip(tree.children[1::2], tree.children[2::2], strict=True):
            operand = self.scalar(child, depth)
            if operator in "-−–/÷":
                operand = _located(
                    arithmetic.negate if is_sum else arithmetic.reciprocal, [operand], operator
                )
            operands.append(operand)
        return _located(lambda *values: combine(values), operands, tree.children[1])


def _operation(kind: str, token: Token) -> Callable[..., Scalar]:
    if kind == "call":
        try:
            return find_function(spell(str(token)))
        except InputError as error:
            raise Located(error, token.start_pos or 0) from None
    if kind == "signed":
        return (lambda value: value) if token == "+" else arithmetic.negate
    if kind == "superscript":
        exponent = unicodedata.normalize("NFKC", token).replace("−", "-")
        return lambda base: arithmetic.power(base, numeral(exponent))
    operations: dict[str, Callable[..., Scalar]] = {
        "power": arithmetic.power,
        "root": arithmetic.square_root,
        "factorial": FUNCTIONS["factorial"],
    }
    return operations[kind]
