"""The symbols that a formula may use, and the ways in which LaTeX spells each."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import sympy
from sympy.printing.latex import greek_letters_set

from symevidence.errors import ParseError, unknown_name
from symevidence.parsing.source import spell

LETTERS = {*greek_letters_set, *(name.title() for name in greek_letters_set), "ell", "hbar", "aleph"}
LETTERS |= {"lambda", "Lambda", "varepsilon", "varphi", "vartheta", "varrho", "varsigma", "varpi"}
FONTS = {"mathrm", "mathit", "textit", "textrm", "text", "operatorname", "mbox", "hbox", "mathsf", "textsf"}
FONTS |= {"textnormal", "textup", "textsc", "texttt", "mathtt", "textbf", "emph", "mathop"}
ACCENTS = {name: name for name in ("bar", "hat", "tilde", "dot", "ddot", "vec", "check", "breve", "acute")}
ACCENTS |= {"overline": "bar", "widebar": "bar", "widehat": "hat", "widetilde": "tilde", "underline": "under"}
ACCENTS |= {"mathcal": "cal", "mathscr": "cal", "mathbb": "bb", "mathds": "bb", "mathbbm": "bb"}
ACCENTS |= {"boldsymbol": "bm", "bm": "bm", "mathbf": "bf"}

_FONT = re.compile(rf"\\(?:{'|'.join(FONTS)}|rm|it|sf|scriptscriptstyle|scriptstyle)(?![A-Za-z])")
_ACCENTED = re.compile(rf"\\({'|'.join(ACCENTS)})(?![A-Za-z])[\s{{]*(\\[A-Za-z]+|[^\W\d_]+|1)")
_DOT = re.compile(r"\\(?:cdot|bullet)(?![A-Za-z])|[·•]")
_MARKS = "|".join(sorted({*ACCENTS.values(), "prime", "star"}))
_MARKED = re.compile(rf"(.*?)((?:{_MARKS})*)", re.DOTALL)
_PART = re.compile(r"[^\W\d_]+|[^_]")
_OFTEN_SQUARED = (
    "R",
    "r",
    "s",
    "S",
    "sd",
    "se",
    "t",
    "z",
    "sigma",
    "tau",
    "chi",
    "eta",
    "omega",
    "gamma",
    "psi",
)
_TYPEFACES = ("bf", "bm", "cal")
_LOOK_ALIKES = {"varepsilon": "epsilon", "varphi": "phi", "varrho": "rho", "vartheta": "theta"}
_LOOK_ALIKES |= {plain: variant for variant, plain in _LOOK_ALIKES.items()}


class UnknownSymbol(ParseError):
    """A name that the problem does not have, and that nothing defines."""


class Key(NamedTuple):
    """What tells names apart: n1, n_1 and n_{1} are alike, and so are xbar1, x1bar and x_bar_1."""

    stem: str
    marks: tuple[str, ...]
    subscript: str


def flatten(latex: str) -> str:
    """A name in LaTeX as plain text: `\\bar{x}_{1}` is xbar_1."""
    latex = _DOT.sub(".", _FONT.sub("", latex))
    for _ in range(2):  # \hat{\bar{x}}
        latex = _ACCENTED.sub(lambda match: match[2] + ACCENTS[match[1]], latex)
    return "".join(map(spell, re.sub(r"\\[,;:!]|[\s{}\\,]", "", latex))).replace("'", "prime")


@lru_cache(maxsize=4096)
def key_of(name: str) -> Key:
    parts: list[str] = []
    marks: list[str] = []
    for part in _PART.findall(name) or [""]:
        first = part[: not parts]  # a name is never all marks
        match = _MARKED.fullmatch(part[len(first) :])
        assert match
        parts.append(first + match[1])
        marks += re.findall(_MARKS, match[2])
    return Key(parts[0], tuple(sorted(marks)), "".join(parts[1:]))


def spellings(name: str) -> Iterator[Key]:
    """The keys that a written name may mean, the surest first."""
    key = key_of(name)
    yield key
    if key.stem in _LOOK_ALIKES:
        yield key._replace(stem=_LOOK_ALIKES[key.stem])
    if key.subscript.isalpha():
        yield key._replace(stem=key.stem + key.subscript, subscript="")
    if key.subscript == "n" and "bar" in key.marks:
        yield key._replace(subscript="")
    if any(mark in _TYPEFACES for mark in key.marks):
        yield key._replace(marks=tuple(mark for mark in key.marks if mark not in _TYPEFACES))


class Scope:
    def __init__(self, symbols: Iterable[sympy.Symbol]) -> None:
        self.declared = set(symbols)
        self._symbols: dict[Key, list[sympy.Symbol]] = {}
        for symbol in self.declared:
            self._symbols.setdefault(key_of(flatten(symbol.name)), []).append(symbol)

    def __contains__(self, name: str) -> bool:
        return any(key in self._symbols for key in spellings(name))

    def declares(self, key: Key) -> bool:
        return key in self._symbols

    def find(self, name: str) -> sympy.Expr:
        found = next((self._symbols[key] for key in spellings(name) if key in self._symbols), None)
        if name == "pi" or (name == "e" and not found):
            return sympy.pi if name == "pi" else sympy.E
        if not found:
            raise self.unknown(name)
        exact = [symbol for symbol in found if symbol.name == name]
        if len(found) > 1 and not (exact and name.isalpha()):
            raise ParseError(f"{name} could be {' or '.join(sorted(symbol.name for symbol in found))}")
        return (exact or found)[0]

    def square(self, name: str) -> sympy.Symbol | None:
        """The symbol for the square of a name, as R2 is for R, and as s_2 and s2 beside s1 are not."""
        key = key_of(name)
        if any(key._replace(subscript=key.subscript + digit) in self._symbols for digit in "013"):
            return None
        squares = [key._replace(subscript=sub) for sub in ("2" + key.subscript, key.subscript + "2")]
        squares *= key.stem in _OFTEN_SQUARED
        squares += [key._replace(subscript=key.subscript + "sq"), key._replace(stem=key.stem + "sq")]
        found = (self._symbols[square][0] for square in squares if square in self._symbols)
        return next((x for x in found if "_2" not in x.name), None)

    def check(self, expr: sympy.Expr) -> None:
        """Refuse a symbol that is neither declared nor bound by an integral or a sum."""
        if strangers := expr.free_symbols - self.declared:
            raise self.unknown(min(map(str, strangers)))

    def unknown(self, name: str) -> UnknownSymbol:
        name = name[:40]
        refusal = str(unknown_name("symbol", name, [symbol.name for symbol in self.declared]))
        return UnknownSymbol(f'{refusal} (to define it, add let = ["{name} = ..."] to the claim)')
