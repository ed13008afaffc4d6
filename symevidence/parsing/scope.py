"""The symbols that a formula may use, and the ways in which LaTeX spells each."""

import re
from collections.abc import Iterable

import sympy
from sympy.printing.latex import greek_letters_set

from symevidence.errors import ParseError, unknown_name
from symevidence.parsing.source import spell

LETTERS = {*greek_letters_set, *(name.title() for name in greek_letters_set), "ell", "hbar", "aleph"}
LETTERS |= {"lambda", "Lambda", "varepsilon", "varphi", "vartheta", "varrho", "varsigma", "varpi"}
FONTS = ("mathrm", "mathit", "textit", "textrm", "text", "operatorname", "mbox")
ACCENTS = {name: name for name in ("bar", "hat", "tilde", "dot", "ddot", "vec", "check", "breve", "acute")}
ACCENTS |= {"overline": "bar", "widehat": "hat", "widetilde": "tilde", "mathcal": "cal"}
ACCENTS |= {"boldsymbol": "bm", "mathbf": "bf"}

_FONT = re.compile(rf"\\(?:{'|'.join(FONTS)}|rm|it)(?![A-Za-z])")
_ACCENTED = re.compile(rf"\\({'|'.join(ACCENTS)})(?![A-Za-z])[\s{{]*(\\[A-Za-z]+|[^\W\d_]+)")
_STEM = re.compile(r"([^\W\d_]*)(.*)", re.DOTALL)
_LOOK_ALIKES = {"varepsilon": "epsilon", "varphi": "phi", "varrho": "rho"}
_LOOK_ALIKES |= {plain: variant for variant, plain in _LOOK_ALIKES.items()}


def flatten(latex: str) -> str:
    """A name in LaTeX as plain text: `\\bar{x}_{1}` is xbar_1."""
    latex = _FONT.sub("", latex)
    for _ in range(2):  # \hat{\bar{x}}
        latex = _ACCENTED.sub(lambda match: match[2] + ACCENTS[match[1]], latex)
    return "".join(map(spell, re.sub(r"[\s{}\\,]", "", latex))).replace("'", "prime")


def _key(name: str) -> tuple[str, str]:
    """n1, n_1 and n_{1} are all written alike."""
    match = _STEM.fullmatch(name)
    assert match
    stem, subscript = match[1], match[2].replace("_", "")
    return (stem + subscript, "") if subscript in ACCENTS else (stem, subscript)


class Scope:
    def __init__(self, symbols: Iterable[sympy.Symbol]) -> None:
        self.declared = set(symbols)
        self._symbols: dict[tuple[str, str], list[sympy.Symbol]] = {}
        for symbol in self.declared:
            self._symbols.setdefault(_key(flatten(symbol.name)), []).append(symbol)
        self._stems = {stem for stem, _ in self._symbols}

    def bind(self, name: str) -> None:
        """Admit the variable of an integral or a sum."""
        self._symbols.setdefault(_key(name), [sympy.Symbol(name)])
        self._stems.add(_key(name)[0])

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._symbols

    def find(self, name: str) -> sympy.Expr:
        stem, subscript = _key(name)
        found = self._symbols.get((stem, subscript)) or self._symbols.get(
            (_LOOK_ALIKES.get(stem, ""), subscript)
        )
        if name == "pi" or (name == "e" and not found):
            return sympy.pi if name == "pi" else sympy.E
        if not found:
            raise self.unknown(name)
        if len(found) > 1:
            raise ParseError(f"{name} could be {' or '.join(sorted(symbol.name for symbol in found))}")
        return found[0]

    def check(self, expr: sympy.Expr) -> None:
        """Refuse a symbol that is neither declared nor bound by an integral or a sum."""
        if strangers := expr.free_symbols - self.declared:
            raise self.unknown(min(map(str, strangers)))

    def unknown(self, name: str) -> ParseError:
        return ParseError(f"{unknown_name('symbol', name[:40], [symbol.name for symbol in self.declared])}")

    def split(self, letters: str, subscript: str) -> list[str]:
        """Letters that stand side by side, as the names they are made of. The last one has the subscript."""
        stems = self._stems | {"e", "pi"}
        # readings[i]: up to two ways to read the letters from i on, each as (first name, the rest)
        readings: dict[int, list[tuple]] = {len(letters): [()]}
        for start in reversed(range(len(letters))):
            readings[start] = [
                (stem, rest)
                for stem in stems
                if stem and letters.startswith(stem, start)
                if self._knows(stem + subscript * (start + len(stem) == len(letters)))
                for rest in readings[start + len(stem)]
            ][:2]
        if len(readings[0]) > 1:
            raise ParseError(
                f"{letters[:40]} is ambiguous: put spaces between symbols, or a word in \\mathrm{{}}"
            )
        if not readings[0]:
            strangers = [letter for letter in letters if not any(letter in stem for stem in stems)]
            is_product = len(letters) < 4 and len(strangers) == 1 and not letters.endswith(strangers[0])
            raise self.unknown(strangers[0] if is_product else letters + subscript)
        names, reading = [], readings[0][0]
        while reading:
            name, reading = reading
            names.append(name)
        return names

    def _knows(self, name: str) -> bool:
        return name in self or name in ("e", "pi")
