"""LaTeX as tokens for the grammar: names resolved against the scope, and every argument put in braces."""

import re
import unicodedata
from typing import Any

import sympy
from lark import Token

from symevidence import limits
from symevidence.errors import InputError, ParseError
from symevidence.parsing.arithmetic import numeral
from symevidence.parsing.functions import FUNCTIONS, find_function
from symevidence.parsing.scope import ACCENTS, FONTS, LETTERS, Scope, flatten
from symevidence.parsing.source import Located, spell, too_deep

_END = "(?![A-Za-z])"
_SPACE = rf"(?:\s|[~&]|\\[,;:! \\]|\\(?:q?quad|displaystyle|textstyle|limits|nonumber|notag){_END})*+"
_SIZE = rf"(?:\\(?P<side>left|right|[bB]igg?[lrm]?){_END}\s*)?"
_SKIP = re.compile(_SPACE)
_MARK = re.compile(rf"{_SIZE}(?P<mark>[0-9]+\.?[0-9]*|\.[0-9]+|\\[A-Za-z]+|\\.|⁻?[⁰¹²³⁴-⁹]+|.)", re.DOTALL)
_OPENS = re.compile(rf"{_SPACE}\{{?\s*{_SIZE}(?:[(\[]|\\\{{)")
_LETTER_RUN = re.compile(r"[A-Za-z]+|.")
_SUFFIX = re.compile(r"'+|[₀-₉]+")
_DIGITS = re.compile("[0-9]+")
_UNBRACED = re.compile(r"[0-9]|\.[0-9]")
_SCIENTIFIC = re.compile(r"[eE][-+]?[0-9]")
_HYPERGEOMETRIC = re.compile(r"(?:\{\s*\})?\s*_(?:2|\{2\})\s*F_(?:1|\{1\})")
_VARIABLE = r"((?:\\[A-Za-z]++|[A-Za-z])(?:_(?:\w|\{\w+\}))?)"
_DIFFERENTIAL = re.compile(rf"(?:(?<![A-Za-z\\])d|\\mathrm\s*\{{d\}})\s*{_VARIABLE}")
_INDEX = re.compile(rf"\\sum(?:\\limits)?\s*_\{{\s*{_VARIABLE}\s*=")

_MARKS = {
    **dict.fromkeys(("+", "-", "−", "–"), "SIGN"),
    **dict.fromkeys(("*", "×", "·", "⋅", r"\cdot", r"\times", r"\ast"), "TIMES"),
    **dict.fromkeys(("/", "÷", r"\div"), "DIVIDE"),
    **dict.fromkeys((",", ";"), "_COMMA"),
    "!": "BANG",
    "=": "_EQUALS",
    r"\over": "OVER",
    r"\choose": "CHOOSE",
}
_BRACKETS = {
    "(": ")",
    "[": "]",
    r"\{": r"\}",
    r"\lvert": r"\rvert",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
}
_TWO_ARGUMENTS = dict.fromkeys(("frac", "dfrac", "tfrac", "cfrac", "nicefrac"), "FRAC")
_TWO_ARGUMENTS |= dict.fromkeys(("binom", "dbinom", "tbinom"), "BINOM")
_OPERATORS = {"exp", "log", "ln", "min", "max", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc"}
_OPERATORS |= {"arcsin", "arccos", "arctan"}
# These are functions only before a bracket, and only if the problem has no symbol of that name.
SUBSCRIPTED = ("K", "I", "T", "H")
LETTER_FUNCTIONS = {"Gamma", "Phi", "B", "Beta", "beta", "P", "Q", *SUBSCRIPTED}


def tokenize(text: str, start: int, end: int, scope: Scope) -> list[Token]:
    scanner = _Scanner(text, scope)
    scanner.scan(start, end)
    return scanner.tokens


class _Scanner:
    def __init__(self, text: str, scope: Scope) -> None:
        self.text, self.scope = text, scope
        self.tokens: list[Token] = []
        self.at = self.end = self.depth = self.open_integrals = 0
        self.closers: list[str] = []  # what each open bracket waits for
        for pattern in (_INDEX, _DIFFERENTIAL) if r"\int" in text else (_INDEX,):
            for match in pattern.finditer(text):
                scope.bind(flatten(match[1]))

    def scan(self, start: int, end: int) -> None:
        outer = self.end, self.closers
        self.at, self.end, self.closers = start, end, []
        while self._skip_space() < end:
            self._item(single=False)
        if self.closers:
            raise Located(ParseError(f"a bracket is not closed: {self.closers[-1]} is missing"), end)
        self.end, self.closers = outer

    def _skip_space(self) -> int:
        self.at += len(self._peek(_SKIP))
        return self.at

    def _peek(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.at, self.end)
        return match[0] if match else ""

    def _emit(self, kind: str, position: int, value: Any = None) -> None:
        token = Token(kind, self.text[position : max(self.at, position + 1)], position)
        token.value = str(token) if value is None else value
        self.tokens.append(token)

    def _item(self, single: bool) -> None:
        """`single` reads what TeX takes for an argument without braces: one digit, letter or command."""
        start = self.at
        self.depth += 1
        if self.depth + len(self.closers) > 2 * limits.MAX_NESTING:
            raise too_deep(start)
        try:
            if not self._phrase(start):
                self._dispatch(start, single)
        except InputError as error:
            raise Located(error, start) from None
        self.depth -= 1

    def _phrase(self, start: int) -> bool:
        """Read one of the tokens that take several marks to write, if one starts here."""
        if hypergeometric := self._peek(_HYPERGEOMETRIC):
            self.at += len(hypergeometric)
            self._emit("FUNCTION", start, "Hyp2F1")
        elif self.open_integrals and (differential := _DIFFERENTIAL.match(self.text, start, self.end)):
            is_spaced = self.text[:start].rstrip().endswith(r"\,")
            if self.text[start] != "d" or "d" not in self.scope or is_spaced:
                self.at, self.open_integrals = differential.end(), self.open_integrals - 1
                self._emit("DIFFERENTIAL", start, self.scope.find(flatten(differential[1])))
        return self.at > start

    def _dispatch(self, start: int, single: bool) -> None:
        match = _MARK.match(self.text, start, self.end)
        assert match
        mark, command = match["mark"], match["mark"][1:] if match["mark"][0] == "\\" else ""
        self.at = match.end()
        if mark in _BRACKETS or mark in _BRACKETS.values() or mark in ("|", r"\vert"):
            self._bracket(mark, match["side"] or "", start)
        elif match["side"] and mark not in ("/", "."):
            raise ParseError(f"\\{match['side']} needs a bracket after it")
        elif mark in _MARKS:
            self._emit(_MARKS[mark], start, mark)
        elif mark == "{":
            self.at = start
            self._argument()
        elif _UNBRACED.match(mark):
            self.at = start + 1 if single else self.at
            if self._peek(_SCIENTIFIC) and not single:
                raise ParseError(r"this e is ambiguous: write 5 \times 10^{-7}, or put a space before e")
            self._emit("NUMBER", start, numeral(mark[0] if single and mark[0] != "." else mark))
        elif mark in "^_":
            self._script(mark, start)
        elif mark[0] != "\\" and mark[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
            self._emit("SUPERSCRIPT", start, numeral(unicodedata.normalize("NFKC", mark).replace("−", "-")))
        elif mark in (r"\infty", "∞"):
            self._emit("SYMBOL", start, sympy.oo)
        elif mark.isalpha() or command in LETTERS or command in FONTS or command in ACCENTS:
            self._name(start, command, single)
        elif command or mark == "√":
            self._command(command or "sqrt", start)
        elif not match["side"]:  # `\right.` shows nothing
            raise ParseError(f"unexpected character {mark!r}")

    def _command(self, name: str, start: int) -> None:
        if name in _TWO_ARGUMENTS:
            self._emit(_TWO_ARGUMENTS[name], start)
            self._argument()
            self._argument()
        elif name == "sqrt":
            self._emit("SQRT", start)
            if self.text.startswith("[", self._skip_space(), self.end):
                self._emit("_INDEX", self.at)
                close = self.text.find("]", self.at, self.end)
                if close < 0:
                    raise ParseError("a bracket is not closed: ] is missing")
                self._group(self.at + 1, close)
            self._argument()
        elif name in ("int", "sum"):
            self.open_integrals += name == "int"
            self._emit(name.upper(), start)
        elif name in _OPERATORS:
            self._emit("FUNCTION", start, name)
        else:
            raise ParseError(f"unknown command \\{name[:40]}")

    def _bracket(self, mark: str, side: str, start: int) -> None:
        is_bar = mark in ("|", r"\vert")
        if is_bar:
            follows_operand = self.tokens[-1:] and self.tokens[-1].type in (
                "NUMBER",
                "SYMBOL",
                "CLOSE",
                "BANG",
                "_END",
            )
            by_context = follows_operand and self.closers[-1:] == [r"\rvert"]
            closes = (
                side == "right" or side.endswith("r") or (by_context and side != "left" and side[-1:] != "l")
            )
            mark = r"\rvert" if closes else r"\lvert"
        if mark in _BRACKETS:
            self.closers.append(_BRACKETS[mark])
            self._emit("OPEN", start, mark)
        elif self.closers[-1:] == [mark]:
            self.closers.pop()
            self._emit("CLOSE", start)
        else:
            raise ParseError(f"{'|' if is_bar else mark} has no opening bracket to match")

    def _script(self, mark: str, start: int) -> None:
        self._emit("POWER" if mark == "^" else "_SUB", start)
        braced = self.text.startswith("{", self._skip_space())
        self._argument()
        if not braced and self.text[self.at - 1].isdigit() and self._peek(_UNBRACED):
            raise ParseError(f"only one digit belongs to this {mark}: put the number in braces")

    def _argument(self) -> None:
        start = self._skip_space()
        if self.text.startswith("{", start, self.end):
            self._group(start + 1, self._skip_argument() - 1)
        elif start == self.end or self.text[start] in "+-−([}^_":
            raise Located(ParseError("expected an argument in braces"), start)
        else:
            self._emit("BEGIN", start)
            self._item(single=True)
            self._emit("_END", self.at - 1)

    def _group(self, start: int, end: int) -> None:
        self._emit("BEGIN", start - 1)
        self.scan(start, end)
        self.at = end + 1
        self._emit("_END", end, "}")

    def _skip_argument(self) -> int:
        """Move past one of TeX's arguments, unread."""
        start, level = self._skip_space(), 0
        for piece in re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL).finditer(self.text, start, self.end):
            level += (piece[0] == "{") - (piece[0] == "}")
            if level == 0 and piece[0][1:] not in (*FONTS, *ACCENTS) and not piece[0].isspace():
                self.at = piece.end()
                return self.at
        raise Located(ParseError("a brace is not closed" if level else "an argument is missing"), start)

    def _name(self, start: int, command: str, single: bool) -> None:
        if command in FONTS or command in ACCENTS:
            self._skip_argument()
        elif not command and not single:
            self.at = start
            self.at += len(self._peek(_LETTER_RUN))
        stem, stem_end = flatten(self.text[start : self.at]), self.at
        is_word = (command in FONTS and len(stem) > 1) or stem in (*_OPERATORS, "sqrt", "abs")
        if is_word and stem not in self.scope and (command == "operatorname" or stem.lower() in FUNCTIONS):
            find_function(stem)
            self._emit("FUNCTION", start, stem)
            return
        subscript, power = ("", None) if single else self._scripts(stem)
        opens = self._peek(_OPENS) or (stem in ("Gamma", "Phi") and stem not in self.scope)
        is_call = opens and stem in LETTER_FUNCTIONS and bool(subscript) == (stem in SUBSCRIPTED)
        if is_call and (stem + subscript not in self.scope or (stem == "B" and command)):
            self.at = stem_end
            self._emit("FUNCTION", start, stem)
            return
        if is_call and stem in ("Gamma", "Phi"):
            raise ParseError(f"{stem} could be the symbol or the function: write \\cdot for a product")
        if command in FONTS and stem == "e":
            self._emit("SYMBOL", start, sympy.E)
        else:
            names = (
                self.scope.split(stem, subscript) if self.text[start].isascii() and not command else [stem]
            )
            for name in [*names[:-1], names[-1] + subscript]:
                self._emit("SYMBOL", start, self.scope.find(name))
        if power:
            resume = self.at
            self.scan(*power)
            self.at = resume

    def _scripts(self, stem: str) -> tuple[str, tuple[int, int] | None]:
        """What completes a name, and the span of a superscript that came before its subscript: x^2_0."""
        suffix = self._peek(_SUFFIX)
        if not suffix and stem + self._peek(_DIGITS) in self.scope:
            suffix = self._peek(_DIGITS)
        self.at += len(suffix)
        suffix, name_end, power = spell("x" + suffix)[1:].replace("'", "prime"), self.at, None
        if self.text.startswith("^", self._skip_space(), self.end):
            caret, self.at = self.at, self.at + 1
            power = caret, self._skip_argument()
        if not self.text.startswith("_", self._skip_space(), self.end):
            self.at = name_end
            return suffix, None
        begin = self.at = self.at + 1
        end = self._skip_argument()
        return f"{suffix}_{flatten(self.text[begin:end])}", power
