"""LaTeX as a tree of tokens, nested by its braces and brackets, and without what only shapes the page."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symevidence import limits
from symevidence.errors import ParseError
from symevidence.parsing.latex_spellings import respelled
from symevidence.parsing.scope import ACCENTS, FONTS, LETTERS, flatten
from symevidence.parsing.source import Located, spell, too_deep

_END = "(?![A-Za-z])"
_BRACED = r"\s*\{[^{}]*\}"
_DISPLAYS = "equation|(?:fl)?align(?:ed|at)?|gather|gathered|multline|split|displaymath|eqnarray|math|array"
_SKIPPED = (
    rf"\s|(?<!\d)%(?:[ %]*[A-Za-z]{{3}}.*?|\s*?)(?:\n|$)"
    rf"|[~$`\u200b\u2061\u2062]|\\[,;:!> ]|\\[][()]|\\begin\{{(?:array|alignat\*?)\}}{_BRACED}"
    rf"|\\(?:begin|end)\{{(?:{_DISPLAYS})\*?\}}|\\(?:tag\*?|label|color|textcolor|hspace\*?|[hv]?phantom){_BRACED}"
    r"|\\l?eqno\s*(?:\([\w.]+\)|\{[\w.()]+\})"
    r"|\\(?:(?:display|text|(?:script){1,2})style|(?:no)?limits|nonumber|notag|mathstrut|strut|(?:neg)?thinspace"
    rf"|enspace|allowbreak|ensuremath|smash|[lL]arge|small|rm|it|sf|bf|cal|(?:under|over)brace(?!\s*\{{)){_END}"
)
_SIZE = rf"\\(?P<side>left|right|middle|[bB]igg?[lrm]?){_END}\s*"
_KEYWORDS = "where|with|and|or|for all|for|if|when|whenever|provided|otherwise|else|elsewhere"
_KEYWORDS += "|given|assuming|such that|[Ll]et|[Tt]hen|is|are|being|denotes?|under|as(?= +[}$\\\\A-Za-z])"
_IN_A_WORD = "\ue000"  # takes the place of each letter of prose
IMPLIES = rf"\\(?:(?:R|Longr|Leftr|Longleftr)ightarrow|implies|iff|therefore){_END}|[⇒⟹⇔]"
_BARE_COMMAND = rf"(?<![A-Za-z])(?:int|sum|prod)(?=_[^A-Za-z]|_[a-z]\b)|(?<=\^)inf{_END}"  # int_0^inf
_SMALL = [*map(chr, (*range(0xAA, 0x2E5), *range(0x1D2C, 0x1DC0), *range(0x2070, 0x209D), 0x2C7C, 0x2C7D))]
_RAISED, _LOWERED = (
    "".join(c for c in _SMALL if unicodedata.decomposition(c).startswith(tag)) for tag in ("<super>", "<sub>")
)
_TOKEN = re.compile(
    rf"(?P<cases>\\begin\{{d?cases\*?\}}|\\left\\\{{\s*\\begin\{{(?:array\}}{_BRACED}|matrix\}}|aligned\}}))"
    r"|(?P<end_cases>\\end\{d?cases\*?\}|\\end\{(?:array|matrix|aligned)\}\s*\\right\s*\.)"
    rf"|(?P<skipped>{_SKIPPED}|\\(?:left|right)\s*\.)"
    rf"|(?P<row>\\\\(?:\[[-\d. ]+[a-z]{{2}}\])?|\\(?:cr|newline){_END})|(?P<gap>\\q?quad{_END})"
    rf"|(?P<keyword>(?<![A-Za-z\\_])(?:{_KEYWORDS}|Where|With){_END}|{IMPLIES}|\\forall{_END})"
    rf"|(?P<word>{_IN_A_WORD}+)"
    r"|(?P<number>[1-9][0-9]{0,2}(?:(?:\\,|\{,\})[0-9]{3})+(?![0-9])(?:\.[0-9]+)?"
    r"|[0-9]+(?:(?:\.|\{,\})[0-9]+)?|\.[0-9]+)"
    rf"|(?P<script>[{_RAISED}]+|[{_LOWERED}]+)"
    rf"|(?:{_SIZE})?(?P<mark>{_BARE_COMMAND}|\\[A-Za-z]+|\\.|:=|=:|<=|>=|!=(?=\s)|\*\*|\.\.\.|.[\u0300-\u0308]?)",
    re.DOTALL,
)
_REMARK = re.compile(r"\s*\{\s*\([A-Z][a-z]+[\w\s.,&-]*\d{4}[\w\s.,-]*\)[\s.]*\}")  # (Jeffreys, 1961)
_HEADING = re.compile(r"\s*\{[A-Za-z\s-]+:\s*\}")  # Posterior mean:
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\D+\d{3})+(?:\.\d+)?")
_STACKED_ON = re.compile(r"\s*\{?\s*(?:=|\\(?:to|(?:long)?rightarrow|approx|sim|equiv|propto|[lg]eq?))\s*\}?")
_PROSE = re.compile(rf"[\s,;.(~]*(?:{_KEYWORDS}|Where|With){_END}")
_PROSE_WORD = re.compile(r"\$[^$]*\$|\\[A-Za-z]+|(?<![\w{])([A-Za-z]{2,})(?![\w(])")
_TEX_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:-[A-Za-z]+)*")

_SYNONYMS = {
    "-": "− – ‐",
    "*": r"× · ⋅ ∗ ∙ \cdot \times \ast \star \centerdot",
    "/": r"÷ ⁄ ∕ \div",
    "^": "**",
    "'": r"′ ’ \prime",
    "|": r"∣ \vert \mid \given",
    "=": r":= =: ≡ \equiv \triangleq \coloneqq",
    "≈": r"\approx \simeq \doteq \cong \sim ≃ ≅",
    "∝": r"\propto",
    "<": r"\lt",
    ">": r"\gt",
    "<=": r"≤ \le \leq \leqslant",
    ">=": r"≥ \ge \geq \geqslant",
    "!=": r"≠ \ne \neq",
    "...": r"… \dots \ldots \cdots",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\sqrt": r"√ \surd",
    r"\infty": "∞ inf",
    r"\int": r"∫ int \smallint",
    r"\sum": "∑ sum",
    r"\prod": "∏ prod",
    r"\to": r"→ ⟶ \rightarrow \longrightarrow",
    r"\in": "∈",
    r"\pm": "±",
}
_USUAL = {synonym: mark for mark, synonyms in _SYNONYMS.items() for synonym in synonyms.split()}
_COMBINING = {"\u0304": "bar", "\u0305": "bar", "\u0302": "hat", "\u0303": "tilde"}
_CLOSERS = {"(": ")", "[": "]", r"\{": r"\}", r"\lvert": r"\rvert", r"\lfloor": r"\rfloor"}
_CLOSERS |= {r"\lceil": r"\rceil", "{": "}", "cases": "end_cases"}
_UPRIGHT = {"exp", "log", "ln", "min", "max", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf"}
_UPRIGHT |= {"erfc", "Pr", "arcsin", "arccos", "arctan", "sec", "sech", "logit", "det"}


@dataclass(frozen=True)
class Token:
    """`kind` is number, letter, name, mark, keyword, word, gap, row or phrase; or group, bracket or cases."""

    kind: str
    text: str
    start: int
    end: int
    children: tuple["Token", ...] = field(default=(), repr=False)
    closer: str = ""
    is_upright: bool = False  # set in a text font, as a function is

    def is_mark(self, *marks: str) -> bool:
        return self.kind == "mark" and self.text in marks


def refusal(cause: str, token: Token) -> Located:
    return Located(ParseError(cause), token.start)


def is_plain(text: str) -> bool:
    """Whether it is typed without TeX, whose rules for scripts then do not apply."""
    return not any(mark in text for mark in "\\{$")


def source(text: str, tokens: Sequence[Token]) -> str:
    """The tokens as they are written."""
    return text[tokens[0].start : tokens[-1].end] if tokens else ""


def split_at(tokens: Sequence[Token], is_separator: Callable[[Token], bool]) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if is_separator(token):
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def descendants(tokens: Iterable[Token]) -> Iterable[Token]:
    for token in tokens:
        yield token
        yield from descendants(token.children)


def tokenize(text: str, phrases: Iterable[str] = ()) -> list[Token]:
    """Each of `phrases` is one token wherever it stands, however it is spaced."""
    places: dict[int, tuple[int, str]] = {}
    for phrase in sorted(phrases, key=len):
        for match in re.finditer(r"\s*".join(map(re.escape, "".join(phrase.split()))), text):
            places[match.start()] = match.end(), phrase
    return _nested(_scan(respelled(text), places), len(text.rstrip()))


def _scan(text: str, phrases: Mapping[int, tuple[int, str]], at: int = 0) -> Iterable[Token]:
    while match := _TOKEN.match(text, at):
        start, at, kind = at, match.end(), str(match.lastgroup)
        if start in phrases:
            at, phrase = phrases[start]
            yield Token("phrase", phrase, start, at)
        elif kind == "script":
            yield Token("mark", "_" if match[0][0] in _LOWERED else "^", start, start)
            script = " " * start + unicodedata.normalize("NFKC", match[0])  # each character keeps its place
            inner = tuple(_nested(_scan(script, {}, start), at))
            yield Token("group", "{", start, at, inner)
        elif kind == "number":
            is_grouped = _THOUSANDS.fullmatch(match[0])
            yield Token(
                kind,
                re.sub(r"[^0-9.]", "", match[0] if is_grouped else match[0].replace(",", ".")),
                start,
                at,
            )
        elif kind != "mark":
            yield from [Token(kind, match[0].lower(), start, at)] * (kind != "skipped")
        elif (command := match["mark"].removeprefix("\\")) in (*FONTS, *ACCENTS):
            at += text.startswith("*", at)
            end = _argument_end(text, at)
            name = flatten(text[start:end]).replace("*", "")
            if command in FONTS and (_REMARK.fullmatch(text, at, end) or _HEADING.fullmatch(text, at, end)):
                at = end
            elif command in FONTS and _PROSE.match(text[at:end].lstrip("{ ")):
                text = text[:start] + " " * (at - start) + _without_prose(text[at:end]) + text[end:]
            elif not name:
                at = end
            elif command in ACCENTS or _WORD.fullmatch(name):
                at = end
                word = re.sub(r"(?<=[A-Za-z])-(?=[A-Za-z]{2})", "", name)  # Inv-Gamma, and not x-y
                yield Token("name", word, start, at, is_upright=command in FONTS)
            elif name in ".;":
                at = end
        elif command in ("abs", "norm") and text.startswith(("{", "*{"), at):
            opening, end = text.index("{", at), _argument_end(text, text.index("{", at))
            at, text = opening, f"{text[:opening]}({text[opening + 1 : end - 1]}){text[end:]}"
            yield Token("name", "abs", start, at, is_upright=True)
        elif command in ("iint", "iiint"):
            yield from [Token("mark", r"\int", start, at)] * command.count("i")
        elif command in ("boxed", "deqn", "eqn"):
            end = _argument_end(text, at)
            if "=" in (boxed := text[at:end]) and "{" in boxed:
                text = text[:at] + boxed.replace("{", " ", 1)[:-1] + " " + text[end:]
        elif command in ("underbrace", "overbrace", "overset", "stackrel", "underset"):
            end = _argument_end(text, at)
            label = re.compile(r"\s*_" if command.startswith("under") else r"\s*\^").match(text, end)
            if command.endswith("brace"):  # its label is blanked
                stop = _argument_end(text, label.end()) if label else end
                text = text[:end] + " " * (stop - end) + text[stop:]
            else:
                body = _argument_end(text, end)
                if not _STACKED_ON.fullmatch(text, end, body):
                    advice = rf"\{command} is read only on a relation: write limits with _ and ^"
                    raise Located(ParseError(advice), start)
                at, text = end, text[:end] + re.sub("[{}]", " ", text[end:body]) + text[body:]
        else:
            yield _mark(match["mark"], match["side"] or "", start, at)


def _mark(mark: str, side: str, start: int, end: int) -> Token:
    mark = _USUAL.get(mark, mark)
    if mark == "|" and (side in ("left", "right") or side.endswith(("l", "r"))):
        mark = r"\lvert" if side == "left" or side.endswith("l") else r"\rvert"
    mark = {("]", "left"): "(", ("[", "right"): ")"}.get((mark, side), mark)  # an open interval in French
    if mark[0] == "\\":
        is_name = mark[1:] in LETTERS or mark[1:] in _UPRIGHT
        upright = mark[1:] in _UPRIGHT
        return (
            Token("name", mark[1:], start, end, is_upright=upright)
            if is_name
            else Token("mark", mark, start, end)
        )
    if not mark[0].isalpha():
        return Token("mark", mark, start, end)
    letter, *accents = list(unicodedata.normalize("NFKD", mark))
    name = spell(letter) + "".join(_COMBINING.get(accent, accent) for accent in accents)
    return Token("letter" if name.isascii() and len(name) == 1 else "name", name, start, end)


def _argument_end(text: str, start: int) -> int:
    """Where one of TeX's arguments ends."""
    level = 0
    for piece in _TEX_TOKEN.finditer(text, start):
        level += (piece[0] == "{") - (piece[0] == "}")
        if level == 0 and piece[0][1:] not in (*FONTS, *ACCENTS) and not piece[0].isspace():
            return piece.end()
    raise Located(ParseError("a brace is not closed" if level else "an argument is missing"), start)


def _without_prose(braced: str) -> str:
    """Text such as {where the sum is $S = 1$}, at its old length, with each other word as a blank one."""
    inner = braced.replace("{", " ", 1)[:-1] + " "
    is_keyword = re.compile(f"{_KEYWORDS}|as", re.IGNORECASE).fullmatch
    return _PROSE_WORD.sub(lambda m: _IN_A_WORD * len(m[0]) if m[1] and not is_keyword(m[1]) else m[0], inner)


def _only_groups(stack: Sequence[tuple[Token, list[Token]]]) -> bool:
    """Whether the brace around the open bracket follows a name, and so is no script or argument."""
    if len(stack) < 2 or stack[-2][0].text != "{":
        return False
    return bool(before := stack[-2][1]) and before[-1].kind in ("letter", "name")


def _nested(tokens: Iterable[Token], end: int) -> list[Token]:
    stack: list[tuple[Token, list[Token]]] = []
    level: list[Token] = []
    for token in tokens:
        mark = token.kind if token.kind.endswith("cases") else token.text if token.kind == "mark" else ""
        if mark in _CLOSERS.values() and mark != r"\rvert" and stack and stack[-1][0].text == r"\lvert":
            bar, outer = stack.pop()  # x \left| y \right., as a condition is sometimes set
            level = [*outer, replace(bar, text="|"), *level]
        if mark in _CLOSERS:
            if len(stack) >= 2 * limits.MAX_NESTING:  # sympy's LaTeX has braces around its brackets
                raise too_deep(token.start)
            stack.append((replace(token, text=mark), level))
            level = []
        elif mark in _CLOSERS.values():
            opening = stack[-1][0].text if stack else ""
            if _CLOSERS.get(opening) == mark or opening + mark in ("(]", "[)"):
                first, outer = stack.pop()
                kind = {"{": "group", "cases": "cases"}.get(opening, "bracket")
                if kind != "cases" and [inner.kind for inner in level] == ["group"] and level[0].children:
                    level = list(level[0].children)  # braces that hold all there is add nothing
                level = [*outer, Token(kind, opening, first.start, token.end, tuple(level), mark)]
            elif mark == r"\rvert":
                level.append(replace(token, text="|"))
            elif mark == "}" and _only_groups(stack):  # {(a}), which TeX sets as (a)
                (_, outer), (bracket, between) = stack[-2:]
                stack[-2:] = [(bracket, [*outer, *between])]
            elif mark == "}" and stack:
                raise Located(
                    ParseError(f"a bracket is not closed: {_CLOSERS[opening]} is missing"), token.start
                )
            elif mark != "end_cases":
                raise refusal(f"{mark} has no opening bracket to match", token)
        else:
            level.append(token)
    if stack:
        missing = _CLOSERS[stack[-1][0].text].replace("end_cases", r"\end{cases}")
        raise Located(ParseError(f"a bracket is not closed: {missing} is missing"), end)
    return level


class Cursor:
    """Tokens that are read from left to right."""

    def __init__(self, tokens: Iterable[Token], end: int) -> None:
        self.tokens = [t for t in tokens if t.kind not in ("gap", "row", "word") and not t.is_mark("&")]
        self.at, self.end = 0, end

    def __bool__(self) -> bool:
        return self.at < len(self.tokens)

    def peek(self, ahead: int = 0) -> Token:
        index = self.at + ahead
        return self.tokens[index] if index < len(self.tokens) else Token("end", "", self.end, self.end)

    def take(self) -> Token:
        token = self.peek()
        if token.kind == "end":
            raise refusal("the text ends too early", token)
        self.at += 1
        return token

    def accept(self, *marks: str) -> Token | None:
        return self.take() if self.peek().is_mark(*marks) else None

    def touches(self, ahead: int = 0) -> bool:
        """Whether a token follows the one before it with no space."""
        return self.at + ahead > 0 and self.peek(ahead - 1).end == self.peek(ahead).start

    def split_next(self, *tokens: Token) -> None:
        """Replace the next token by its parts, so that a reader that steps back meets each part once."""
        self.tokens[self.at : self.at + 1] = tokens

    def argument(self) -> Token:
        """What TeX takes for an argument, as a group: one digit, letter or command if it has no braces."""
        if not self or self.peek().is_mark("+", "-", "^", "_"):
            raise refusal("expected an argument in braces", self.peek())
        if (number := self.peek()).kind == "number" and len(number.text) > 1 and number.text[0] != ".":
            digit = replace(number, text=number.text[0], end=number.start + 1)
            self.split_next(digit, replace(number, text=number.text[1:], start=digit.end))
        token = self.take()
        parts = [token, *(self.argument() for _ in range({r"\frac": 2, r"\sqrt": 1}.get(token.text, 0)))]
        return token if token.kind == "group" else grouped(parts)


def grouped(tokens: Sequence[Token]) -> Token:
    return Token("group", "{", tokens[0].start, tokens[-1].end, tuple(tokens))


def spelled(tokens: Sequence[Token]) -> str:
    """Without braces, fonts and spaces."""
    return "".join(
        f"({spelled(t.children)})" if t.kind == "bracket" else spelled(t.children) or t.text
        for t in Cursor(tokens, 0).tokens
    )


def read_limits(cursor: Cursor) -> tuple[Token | None, Token | None]:
    """The subscript and the superscript of an integral or a sum, in either order."""
    found: dict[str, Token] = {}
    while len(found) < 2 and (mark := cursor.accept("_", "^")):
        sign = cursor.accept("+", "-")
        script = cursor.argument()
        found[mark.text] = grouped([sign, script]) if sign else script
    return found.get("_"), found.get("^")


def split_term(tokens: Sequence[Token]) -> tuple[list[Token], list[Token]]:
    """The tokens up to the next plus or minus that joins two terms, and the rest."""
    bars = 0
    for index, (before, token) in enumerate(pairwise(tokens), start=1):
        bars += before.is_mark("|")
        if token.is_mark("+", "-", ",", ";") and not before.is_mark("*", "/", "^", "_") and not bars % 2:
            return list(tokens[:index]), list(tokens[index:])
    return list(tokens), []
