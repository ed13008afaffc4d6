"""LaTeX, Markdown and HTML markup taken off a text, line by line so that places are kept."""

import html
import re
from unicodedata import lookup

from symevidence.limits import MAX_MACRO_LENGTH
from symevidence.scan.lines import CELL, Line

_GREEK = ("beta", "gamma", "delta", "Delta", "epsilon", "eta", "kappa", "mu", "rho", "sigma", "tau", "chi")
_SIGNS = {
    command: sign
    for commands, sign in {
        "times texttimes": "×",
        "le leq leqslant": "≤",
        "ge geq geqslant": "≥",
        "lt textless ll": "<",
        "gt textgreater gg": ">",
        "approx simeq sim": "≈",
        "quad qquad thinspace xspace newline": " ",
        "cdot": "·",
        "pm": "±",
        "infty": "∞",
        "sqrt": "√",
        "textminus": "-",
        "textsuperscript": "^",
        "log": "log",
        "ln": "ln",
        "item": "• ",
    }.items()
    for command in commands.split()
} | {name: lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name}") for name in _GREEK}
_STYLE = re.compile(
    r"(?:text|math)(?:rm|it|bf|sf|tt|sc|sl|up|cal|normal|subscript)?|emph|[mh]box|operatorname|ensuremath|num"
    r"|rm|it|bf|em|bm|boldsymbol|(?:wide)?hat|bar|left|right|[bB]igg?[lr]?|(?:top|mid|bottom)rule|hline"
    r"|(?:script|display)style|underline|addlinespace|nobreak"
)
_COMMAND = re.compile(r"\\([a-zA-Z]+|.?)")
_GROUP = r"\{((?:[^{}]|\{[^{}]{0,40}\}){0,40})\}"
_FRACTION = re.compile(rf"\\(?:[dts]|nice)?frac ?{_GROUP} ?{_GROUP}")
_UNPRINTED = re.compile(
    r"\\(?:begin|end|label|phantom|hspace|c(?:line|midrule)(?:\(\w*\))?"
    rf"|(?:documentclass|usepackage)(?:\[[^\[\]]{{0,200}}\])?){_GROUP}"
)
_SPANNING = re.compile(rf"\\multicolumn\{{(\d\d?)\}}{_GROUP}{_GROUP}")
_NOTE = re.compile(r"\\footnote(?=\{)")
_COMMENT = re.compile(r"(\\.)|%.*")
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|def)\*? ?\{?\\([a-zA-Z]+)\}?"
    r"(?:\[(\d)\]|(?:#\d)*) ?\{"
)
_MACRO_DEPTH = 3

_TAG = re.compile(
    r"<(/?)(sub|sup|i|b|u|em|strong|span|br|p|t[dhr]|thead|tbody)(?: [^<>]{0,200})?/?>", re.IGNORECASE
)
_TAG_MARKS = {"sup": "^", "br": " ", "p": " ", "/td": CELL, "/th": CELL}
_SUBSCRIPT = re.compile(r"(?<=[^\s~])~([^\s~=<>]{1,20})~")
_RULE = re.compile(r"[-|:+= ]*")
_QUOTE = re.compile(r"(?:> ?)+")
_MAX_ROW_LENGTH = 5_000  # past this, a <tr> was never closed

_Macros = dict[str, tuple[int, str]]  # the number of arguments, and the body


def from_latex(texts: list[str]) -> list[Line]:
    lines: list[Line] = []
    notes: list[Line] = []
    macros: _Macros = {}
    for number, source in enumerate(texts, 1):
        text = _COMMENT.sub(r"\1", source)
        if source.lstrip().startswith("%") or _define(macros, text):
            continue
        for _ in range(_MACRO_DEPTH):
            text = _expand(macros, text)
        text, bodies = _without_notes(text.replace("~", " "))
        for body in bodies:
            notes += [Line("", ""), Line(_without_commands(body), f"line {number}")]
        text = re.sub(r"& ?(?=[=<>] ?&)|(?<=[=<>]) ?&|&(?==)", "", text.replace("\t", " "))
        text = re.sub(r"(?<!\\)&", CELL, _SPANNING.sub(lambda span: span[3] + "&" * (int(span[1]) - 1), text))
        rows = re.split(r"\\\\", text) if CELL in text else [text]
        shown = [row for row in map(_without_commands, rows) if row.strip()]
        lines += [Line(row, f"line {number}") for row in (shown if source.strip() else [""])]
    return lines + notes


def _without_notes(text: str) -> tuple[str, list[str]]:
    """The line and its footnotes, which would otherwise part a number from its test."""
    pieces, bodies, done = [], [], 0
    for note in _NOTE.finditer(text):
        if note.start() < done:
            continue
        if not (group := _group(text, note.end())):  # it goes on in the next line
            break
        pieces.append(text[done : note.start()])
        body, done = group
        bodies.append(body)
    return " ".join([*pieces, text[done:]]), bodies


def from_markdown(texts: list[str]) -> list[Line]:
    """Plain text is read so too: it often holds a little Markdown or LaTeX."""
    lines: list[Line] = []
    quoted = in_row = False
    for number, text in enumerate(texts, 1):
        # After a line that ends in BF10, a > is a relation.
        quote = _QUOTE.match(text)
        quoted = bool(quote) and (quoted or not re.match(r"> ?[\d.]", text))
        text = text[quote.end() :] if quote and quoted else text
        if "--" in text and _RULE.fullmatch(text):
            continue
        if text.lstrip().startswith("|") or " | " in text:
            text = text.strip().removeprefix("|").removesuffix("|").replace("|", CELL)
        tags = {slash + name.lower() for slash, name in _TAG.findall(text)}
        text = _TAG.sub(lambda tag: _TAG_MARKS.get(tag[1] + tag[2].lower(), ""), text)
        text = _without_commands(html.unescape(_SUBSCRIPT.sub(r"\1", text)))
        # The cells of an HTML row may each have a line.
        if in_row and len(lines[-1].text) < _MAX_ROW_LENGTH:
            lines[-1] = Line(lines[-1].text + text, lines[-1].place)
        else:
            lines.append(Line(text, f"line {number}"))
        in_row = (in_row or "tr" in tags) and "/tr" not in tags
    return lines


def _without_commands(text: str) -> str:
    text = _FRACTION.sub(r"\1/\2", _UNPRINTED.sub("", text))
    text = re.sub(r"(?<=\d)\\,(?=\d{3})", ",", text)
    return re.sub(r"[{}$`]", "", _COMMAND.sub(_command_text, text))


def _command_text(command: re.Match[str]) -> str:
    name = command[1]
    if name in _SIGNS:
        return _SIGNS[name]
    if name.isalpha():
        return "" if _STYLE.fullmatch(name) else f" {name} "
    return "" if name in "()[]!-/" else " " if name in ",;: \\" else name


def _define(macros: _Macros, text: str) -> bool:
    """Record the macros that a line defines. Authors often make one for BF10, or for a whole result."""
    definitions = list(_DEFINITION.finditer(text))
    for definition in definitions:
        if body := _group(text, definition.end() - 1):
            arguments = max(
                int(digit) for digit in ["0", definition[2] or "0", *re.findall(r"#(\d)", body[0])]
            )
            macros[definition[1]] = (arguments, body[0])
    return bool(definitions) and text.lstrip().startswith(definitions[0][0]) and text.rstrip().endswith("}")


def _expand(macros: _Macros, text: str) -> str:
    pieces, done, room = [], 0, MAX_MACRO_LENGTH + 3 * len(text)
    for command in _COMMAND.finditer(text):
        if command.start() < done or command[1] not in macros:
            continue
        (count, body), end = macros[command[1]], command.end()
        arguments: dict[str, str] = {}
        while len(arguments) < count and (argument := _group(text, end)):
            arguments[f"#{len(arguments) + 1}"], end = argument
        body = "".join(arguments.get(piece, piece) for piece in re.split(r"(#\d)", body))
        if (room := room - len(body)) < 0:  # macros that call themselves
            break
        pieces += [text[done : command.start()], "{", body, "}"]
        done = end
    return "".join(pieces) + text[done:]


def _group(text: str, start: int) -> tuple[str, int] | None:
    """What the braces that open at `start` hold, and where they end."""
    depth = 0
    for end, character in enumerate(text[start : start + MAX_MACRO_LENGTH], start + 1):
        depth += (character == "{") - (character == "}")
        if depth <= 0:
            return (text[start + 1 : end - 1], end) if end - start > 1 else None
    return None
