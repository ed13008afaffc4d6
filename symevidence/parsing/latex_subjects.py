"""Forms of a chain that name a quantity and do not compute it: 2 ln B_{10}, or p(x | H_0)/p(x | H_1).

Such a form is read like any other, with a placeholder for each name. What the names mean is for the claim.
"""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace

from sympy import Dummy, Expr

from symevidence.limits import MAX_FUNCTION_NESTING
from symevidence.parsing import latex_names
from symevidence.parsing.arithmetic import to_sympy
from symevidence.parsing.functions import FUNCTIONS
from symevidence.parsing.latex_clauses import name_in
from symevidence.parsing.latex_conditions import RELATIONS
from symevidence.parsing.latex_definitions import Definitions
from symevidence.parsing.latex_equations import written_name
from symevidence.parsing.latex_notation import OPERATORS
from symevidence.parsing.latex_reader import COMMANDS, Choices, Reader
from symevidence.parsing.latex_tokens import (
    Cursor,
    Token,
    descendants,
    grouped,
    read_limits,
    source,
    spelled,
    split_at,
)
from symevidence.parsing.scope import key_of
from symevidence.parsing.source import Located

EVIDENCE = re.compile(r"(?:B|L?BF|RB|K|LR|H|M|D|ev|Pr|data)(?:cal|bf)?(?:_.*|[01]{2})?|m_[01]")
VARIABLE = Dummy("variable", positive=True)  # of an integral over the parameter

_GENERAL_FUNCTIONS = ("p", "P", "Pr", "f", "m", "pi", "L", "g", "h")
_LONGEST_NAME = 24  # in tokens
_LOGARITHMS = ("log", "ln", "log10", "log2")
_OVER_A_RANGE = {r"\int", r"\lim", r"\sup", r"\inf", r"\arg", r"\argmax", "argmax", "sup", "max", "min"}
_LABEL = re.compile(r"[01+-]{2}|[+-]|\(?[A-Za-z][A-Za-z0-9]*\)?|\(\d\)")  # a superscript that is no power


@dataclass(frozen=True)
class Mention:
    """A name without typesetting. An integral, a limit or an extreme has its range for `arguments`."""

    name: str
    arguments: str | None = None
    first_argument: str = ""  # as it is written
    operand: Expr | None = None


@dataclass(frozen=True)
class Subject:
    text: str
    expr: Expr  # in the placeholders of `mentions`
    mentions: Mapping[Expr, Mention]
    relation: str = "="  # to the first subject of its chain


def is_name(text: str, form: Sequence[Token], definitions: Definitions) -> bool:
    """Whether a form has the shape of a name. 2x and log x are formulas if x is a symbol."""
    name = name_in(text, form)
    is_bare = written_name(text, form) == (name, [])
    return name is not None and (is_bare or not (name == "e" or name in definitions.scope))


def may_be_computed(text: str, form: Sequence[Token]) -> bool:
    """Whether what has the shape of a name is better read as a formula, as Phi(x) and P(Z > c) are."""
    head = (name_in(text, form) or "").removesuffix("()")
    is_function = head in OPERATORS or (len(head) > 1 and head in FUNCTIONS)
    is_call = any(token.kind == "bracket" for token in descendants(form))
    return (is_function and is_call) or any(token.is_mark(*RELATIONS) for token in descendants(form))


def is_abstract(text: str, tokens: Sequence[Token], definitions: Definitions) -> bool:
    """Whether a form is in functions that the source has not defined, such as m(x) or p(x | H_0)."""
    for level in (tokens, *(token.children for token in descendants(tokens))):
        for index, token in enumerate(level):
            found = token.kind in ("letter", "name") and written_name(
                text, level[index : index + _LONGEST_NAME]
            )
            if not found or (index and level[index - 1].is_mark("_", "^")) or definitions.function(found[0]):
                continue
            name, rest = found
            inner = rest[0].children if rest and rest[0].text == "(" else ()
            argument = written_name(text, inner)
            is_applied = argument is not None and not argument[1] and not (rest[1:] and rest[1].is_mark("^"))
            is_general = name.partition("_")[0] in _GENERAL_FUNCTIONS
            if is_general and (is_applied or sum(t.is_mark("|") for t in inner) % 2):
                return True
            is_known = name in definitions.scope or definitions.find(name)
            if EVIDENCE.fullmatch(name) and not inner and not is_known:
                return True
    return False


def read_subject(text: str, form: Sequence[Token], definitions: Definitions) -> Subject | None:
    """None if the form is more than arithmetic on names."""
    if sum(token.text in _OVER_A_RANGE for token in descendants(form)) > MAX_FUNCTION_NESTING:
        return None
    names = _Names(text, definitions, is_name(text, form, definitions))
    try:
        expr = names.read(form)
    except Located:
        return None
    return Subject(source(text, form), expr, names.mentions) if names.mentions else None


class _Names:
    """In a form that `is_name`, a name is taken for a quantity's even if it is also a symbol."""

    def __init__(self, text: str, definitions: Definitions, is_name: bool) -> None:
        self._text, self._is_name = text, is_name
        self._phrases: dict[str, Expr] = {}
        self._definitions = copy(definitions)
        self._definitions.phrases = self._phrases
        self.mentions: dict[Expr, Mention] = {}

    def read(self, tokens: Sequence[Token], variable: str = "") -> Expr:
        bound = {key_of(variable): VARIABLE} if variable else {}
        reader = Reader(self._text, self._definitions, Choices({}), bound)
        return to_sympy(reader.read(self._replaced(tokens), len(self._text)))

    def _replaced(self, tokens: Sequence[Token]) -> list[Token]:
        cursor, level = Cursor(tokens, len(self._text)), []
        while cursor:
            if cursor.peek().kind == "group" and self._is_name:
                latex_names.unwrap_name(cursor)
            start, token = cursor.at, cursor.peek()
            is_macro = token.text[1:].isalpha() and token.text[0] == "\\" and token.text not in COMMANDS
            if token.text in _OVER_A_RANGE and (token.text[0] == "\\" or cursor.peek(1).kind != "bracket"):
                level.append(self._over_a_range(cursor))
            elif token.kind in ("letter", "name") or (is_macro and cursor.at == 0 and self._is_name):
                level += self._named(cursor) or cursor.tokens[start : cursor.at]
            elif cursor.take().is_mark("_") or (token.is_mark("^") and self._is_name):
                level += [token, cursor.take()]
            elif not token.is_mark("'"):
                level.append(replace(token, children=tuple(self._replaced(token.children))))
        return level

    def _placeholder(self, mention: Mention, first: Token) -> Token:
        placeholder = Dummy(positive=True)
        self.mentions[placeholder] = mention
        self._phrases[key := str(len(self.mentions))] = placeholder
        return Token("phrase", key, first.start, first.end)

    def _named(self, cursor: Cursor) -> list[Token]:
        """A placeholder and its power; nothing for a name that the reader knows."""
        first = cursor.peek()
        stem = "".join(token.text for token in latex_names.take_stem(cursor)).lstrip("\\")
        if stem in _LOGARITHMS and not (cursor.peek().kind == "number" and cursor.touches()):
            return []
        scripts = latex_names.take_scripts(self._text, cursor, True)
        name, power, end = scripts.name(stem), scripts.power, cursor.at
        if power is None and cursor.accept("^"):
            sign = cursor.accept("+", "-")
            script = [*filter(None, [sign]), *([cursor.take()] if cursor.peek().kind == "number" else [])]
            power = grouped(script) if script else cursor.argument()
        label = spelled([power]) if power else ""
        if _LABEL.fullmatch(label) and label != "-1" and label.strip("()") not in self._definitions.scope:
            name, power = f"{name}_{label}", None
        call = cursor.peek()
        while call.kind == "group" and len(call.children) == 1:
            call = call.children[0]
        is_call = call.kind == "bracket"
        is_function = (
            name in _LOGARITHMS
            or (name in OPERATORS and is_call)
            or (stem in FUNCTIONS and not self._is_name)
        )
        is_known = name in self._definitions.scope or self._definitions.find(name) is not None
        is_general = stem in _GENERAL_FUNCTIONS or not is_known
        is_evidence = bool(EVIDENCE.fullmatch(name)) and not is_known
        if is_function or not (self._is_name or is_evidence or (is_call and is_general)):
            cursor.at = end
            return []
        mention = Mention(name)
        if is_call:
            cursor.take()
            argument = split_at(call.children, lambda token: token.is_mark("|", ",", ";"))[0]
            mention = Mention(name, spelled(call.children), source(self._text, argument))
        exponent = [token for token in power.children if not token.is_mark("*", "'")] if power else []
        raised = [Token("mark", "^", first.start, first.start), grouped(exponent)] if exponent else []
        return [self._placeholder(mention, first), *raised]

    def _over_a_range(self, cursor: Cursor) -> Token:
        """An integral reaches to its differential, and the others to the end."""
        sign, variable = cursor.take(), ""
        name = sign.text.lstrip("\\") + (cursor.take().text if sign.text == r"\arg" else "")
        limits = ",".join(spelled([end]) for end in read_limits(cursor) if end)
        body = cursor.tokens[cursor.at :]
        cursor.at += len(body)
        if name == "int":
            at = max((at for at, token in enumerate(body[:-1]) if spelled([token]) == "d"), default=0)
            variable, rest = written_name(self._text, body[at + 1 :]) or ("", [])
            body, cursor.at = body[:at], cursor.at - len(rest)
        return self._placeholder(Mention(name, limits, operand=self.read(body, variable)), sign)
