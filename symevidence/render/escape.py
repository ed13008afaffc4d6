"""Any text as LaTeX that stays text and that pdflatex can set in its default fonts."""

import re
import unicodedata

from sympy.printing.latex import translate

_SPECIAL = {character: "\\" + character for character in "#%&_{}"} | {
    "$": r"\ensuremath{\$}",  # the text dollar needs a font that a basic installation lacks
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "`": "{`}",
    '"': r"\texttt{\char34}",
    "–": "--{}",
    "—": "---{}",
    "‘": "{`}",
    "’": "'",
    "“": "{``}",
    "”": "''",
}
_SPECIAL |= {
    letter: rf"\{name}{{}}"
    for letter, name in zip(
        "ßøØæÆœŒłŁı", ("ss", "o", "O", "ae", "AE", "oe", "OE", "l", "L", "i"), strict=True
    )
}
_MATH = {
    "−": "-",
    "×": r"\times",
    "·": r"\cdot",
    "±": r"\pm",
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
    "≈": r"\approx",
    "∞": r"\infty",
    "→": r"\to",
    "√": r"\surd",
    "∈": r"\in",
    "∫": r"\int",
    "∑": r"\sum",
    "§": r"\mathsection",
    "°": r"{}^\circ",
    "′": "{}'",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (?:FINAL )?([A-Z]+)")
_CHARACTER = re.compile("(.)([\u0300-\u036f]*)")


def escape_latex(text: str, ems: float = 20) -> str:
    """A word wider than `ems` may break. A character that the fonts lack is shown as [U+4E2D]."""
    return " ".join(_word(word, ems) for word in unicodedata.normalize("NFD", text).split())


def one_line(text: str) -> str:
    """Text without line breaks, and with control characters spelt out."""
    line = " ".join(text.split())
    return line if line.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


def _word(word: str, ems: float) -> str:
    written, used = "", 0.0
    for character, marks in _CHARACTER.findall(word):
        piece = _accented(character, marks)
        is_narrow = character.isascii() and not character.isupper() and character not in "mw#%&+<=>@"
        wide = (
            0.56 if is_narrow and "U+" not in piece else 1.1 * len(unicodedata.normalize("NFKC", character))
        )
        wide += 5.5 * piece.count("U+")
        if used and used + wide > ems:
            written, used = written + r"\hskip0pt{}", 0.0
        written += "{}-" if piece == "-" and written.endswith("-") else piece
        used = 0.0 if piece == "-" else used + wide
    return written


def _accented(character: str, marks: str) -> str:
    if not marks:
        return _character(character)
    if character.isascii() and character.isalpha() and marks in _ACCENTS:
        return rf"\{_ACCENTS[marks]}{{{character}}}"
    return "".join(map(_character, unicodedata.normalize("NFC", character + marks)[:3]))


def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if " " <= character <= "~":
        return character
    if character in _MATH:
        return rf"\ensuremath{{{_MATH[character]}}}"
    greek = _GREEK.fullmatch(unicodedata.name(character, "").replace("LAMDA", "LAMBDA"))
    if greek and ord(character) < 0x3CA and ord(character) > 0x390:
        return rf"\ensuremath{{{translate(greek[2].lower() if greek[1] == 'SMALL' else greek[2].title())}}}"
    plain = unicodedata.normalize("NFKC", character)
    if plain == character:
        return f"{{[}}U+{ord(character):04X}{{]}}"
    written = "".join(map(_character, plain))
    script = unicodedata.decomposition(character).split()[:1]
    if script in (["<super>"], ["<sub>"]):
        return rf"\text{script[0][1:-1]}script{{{written}}}"
    return written
