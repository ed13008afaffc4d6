"""A derivation as numbered steps with a reason each, and the LaTeX document that holds it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from textwrap import fill
from typing import Protocol

import sympy

from symevidence.render.arrange import chained_conditions
from symevidence.render.escape import escape_latex
from symevidence.render.latex import expression_latex
from symevidence.render.layout import ARTICLE_WIDTH, Display, Equation, Layout
from symevidence.render.measure import width
from symevidence.render.notation import glossary
from symevidence.render.text import case_rows, expression_text
from symevidence.special import Label
from symevidence.special.samples import element_at

TEXT_COLUMNS = 100
_GREEK = ("delta", "theta", "lambda", "kappa", "mu", "nu", "rho", "sigma", "tau")
_LIST_INDENT = 2.5
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage{amsmath}
\setlength{\textwidth}{16cm}
\setlength{\oddsidemargin}{0cm}
\setlength{\textheight}{24cm}
\setlength{\topmargin}{-1.3cm}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5ex}
\allowdisplaybreaks"""
DOCUMENT_WIDTH = 45.0  # ems in a line under this preamble


Prose = Sequence[str | sympy.Basic]  # a sentence, with formulas among its words
Definitions = Sequence[tuple[sympy.Basic, sympy.Basic]]


def sentence_of(prose: Prose, text: Callable[[str], str], formula: Callable[[sympy.Basic], str]) -> str:
    """A medium may strip its text, so the spaces around a formula are kept here."""

    def words(piece: str) -> str:
        return (
            " " * piece.startswith(" ") + text(piece.strip()) + " " * (piece.endswith(" ") and piece != " ")
        )

    pieces = [prose] if isinstance(prose, str) else prose
    return "".join(words(piece) if isinstance(piece, str) else formula(piece) for piece in pieces)


class Step(Protocol):
    """What is shown of a step. The engine's own class lies in a higher layer."""

    @property
    def reason(self) -> str: ...
    @property
    def before(self) -> sympy.Basic: ...
    @property
    def after(self) -> sympy.Basic: ...
    @property
    def conditions(self) -> tuple[sympy.Basic, ...]: ...


@dataclass(frozen=True)
class Passage:
    """A sentence, an equation, and its conditions: short ones as inline LaTeX, long ones displayed."""

    sentence: Prose
    equation: Equation | None = None
    conditions: tuple[str | Equation, ...] = ()
    notation: tuple[tuple[str, str], ...] = ()
    definitions: tuple[str, ...] = ()  # short ones, as inline LaTeX

    def blocks(
        self, text: Callable[[str], str], inline: Callable[[str], str], display: Callable[[Display], str]
    ) -> list[str]:
        """Runs of prose and displays in turn, given how a medium writes text and mathematics."""

        def equation(shown: Equation) -> list[str]:
            where = ["where"] if shown.definitions else []
            return [display(shown.display), *where, *map(display, shown.definitions)]

        blocks = [sentence_of(self.sentence, text, lambda formula: inline(expression_latex(formula)))]
        blocks += equation(self.equation) if self.equation else []
        named = [inline(latex) for latex in self.definitions]
        listed = " and ".join(filter(None, [", ".join(named[:-1]), *named[-1:]]))
        short = ", ".join(inline(condition) for condition in self.conditions if isinstance(condition, str))
        long = [block for c in self.conditions if isinstance(c, Equation) for block in equation(c)]
        where = f"{'and' if self.equation and self.equation.definitions else 'where'} {listed}" * bool(named)
        if self.conditions:
            provided = f"provided that {short}{' and' * bool(short) if long else '.'}"
            blocks.append(f"{where}, {provided}" if where else provided)
        elif where:
            blocks.append(f"{where}.")
        blocks += long
        if self.notation:
            clauses = (f"{inline(latex)} {text(words)}".strip() for latex, words in self.notation)
            sentence = f"Here {'; '.join(clauses)}."
            blocks[-1:] = (
                [f"{blocks[-1]} {sentence}"]
                if (self.conditions or where) and not long
                else [blocks[-1], sentence]
            )
        return [block for block in blocks if block]

    def latex(self) -> str:
        return "\n".join(self.blocks(escape_latex, lambda latex: f"${latex}$", Display.latex))


def typeset(
    label: sympy.Basic,
    expr: sympy.Basic,
    steps: Sequence[Step],
    conditions: Sequence[sympy.Basic],
    line_width: float,
    definitions: Definitions = (),
) -> list[Passage]:
    """The steps, of which the last states the result, for any medium that shows LaTeX math."""
    formulas = [label, expr, *conditions, *(f for s in steps for f in (s.before, s.after, *s.conditions))]
    layout = Layout(formulas, line_width - _LIST_INDENT)
    names = {symbol.name for formula in formulas for symbol in formula.atoms(sympy.Symbol)}
    explained: set[tuple[str, str]] = set()

    def passage(sentence: str, left: sympy.Basic, right: sympy.Basic, when: Sequence[sympy.Basic]) -> Passage:
        equation = layout.equation(left, right)
        shown: list[str | Equation] = []
        for chain in chained_conditions(when):
            latex = _chain(chain, expression_latex, r"\leq")
            shown += [latex] if width(latex) < line_width / 2 else [layout.equation(None, c) for c in chain]
        notation = [entry for entry in glossary([left, right]) if entry not in explained]
        explained.update(notation)
        return Passage(
            _with_symbols(_with_print_signs(sentence), names), equation, tuple(shown), tuple(notation)
        )

    # Where the last step states the result, it is not stated again.
    ends_in_result = bool(steps) and (steps[-1].before, steps[-1].after) == (label, expr)
    earlier = steps[:-1] if ends_in_result else steps
    passages = [passage(_sentence(s.reason), s.before, s.after, s.conditions) for s in earlier]
    layout.restate_names()
    sentence = _sentence(steps[-1].reason) if ends_in_result else "Therefore" if steps else ""
    result = passage(sentence, label, expr, conditions)
    assert result.equation
    stated = [
        (f"{expression_latex(name)} = {expression_latex(meaning)}", name, meaning)
        for name, meaning in definitions
    ]
    short = tuple(latex for latex, *_ in stated if width(latex) < line_width / 3)
    long = [layout.equation(name, meaning) for latex, name, meaning in stated if latex not in short]
    displays = (*result.equation.definitions, *(row for e in long for row in (e.display, *e.definitions)))
    return [
        *passages,
        replace(result, equation=Equation(result.equation.display, displays), definitions=short),
    ]


def derivation_latex(
    label: sympy.Basic,
    expr: sympy.Basic,
    steps: Sequence[Step],
    conditions: Sequence[sympy.Basic],
    line_width: float = ARTICLE_WIDTH,
) -> str:
    """A body for any document that loads amsmath. No line is wider than `line_width` ems."""
    return body_latex(typeset(label, expr, steps, conditions, line_width))


def body_latex(passages: Sequence[Passage], opening: Sequence[str] = ()) -> str:
    """A passage that stands alone gets no number."""
    if len(passages) == 1 and not opening:
        return "\n".join([r"{\raggedright", passages[0].latex(), r"\par}"])
    return numbered_latex(passages, opening=opening)


def numbered_latex(passages: Sequence[Passage], first: int = 1, opening: Sequence[str] = ()) -> str:
    """`opening` holds lines that stand before the steps, without a number."""
    counter = rf"\setcounter{{enumi}}{{{first - 1}}}" * (first > 1)
    items = [r"\item [] " + "\\\\\n".join(opening)] * bool(opening)
    items += [rf"\item {passage.latex()}" for passage in passages]
    return "\n".join([r"\begin{enumerate}\raggedright" + counter, *items, r"\end{enumerate}"])


def derivation_text(
    label: sympy.Basic,
    expr: sympy.Basic,
    steps: Sequence[Step],
    conditions: Sequence[sympy.Basic],
    definitions: Definitions = (),
) -> str:
    lines = []
    for number, step in enumerate(steps, start=1):
        marker = f"{number}. "
        indent = " " * len(marker)
        lines.append(
            fill(_sentence(step.reason), TEXT_COLUMNS, initial_indent=marker, subsequent_indent=indent)
        )
        if number < len(steps) or (step.before, step.after) != (label, expr):  # the result is stated once
            lines += [
                f"{indent}  {line}" for line in _equation_text(step.before, step.after, step.conditions)
            ]
        lines.append("")
    named = [f"{expression_text(name)} = {expression_text(meaning)}" for name, meaning in definitions]
    separator = ", " if sum(map(len, named)) < TEXT_COLUMNS - 16 else ",\n      "
    where = [f"where {separator.join(named)}"] * bool(named)
    return "\n".join([*lines, *_equation_text(label, expr, ()), *where, *_conditions_text(conditions)])


def document(body: str, title: str, packages: Sequence[str] = ()) -> str:
    """A whole document around a LaTeX body. The title is plain text."""
    heading = rf"{{\Large\bfseries\raggedright {escape_latex(title)}\par}}\medskip"
    return "\n".join(
        [
            _PREAMBLE,
            *(rf"\usepackage{{{name}}}" for name in packages),
            r"\begin{document}",
            heading,
            body,
            r"\end{document}",
            "",
        ]
    )


def _sentence(reason: str) -> str:
    reason = reason.strip()
    first = reason.split(" ", 1)[0].rstrip(",:")
    opening = reason[:1].upper() if first.isascii() and first.isalpha() and first.islower() else reason[:1]
    return opening + reason[1:] + ("" if reason.endswith((".", ":")) or not reason else ".")


def _with_print_signs(sentence: str) -> str:
    """A sentence written for the terminal, with the signs that print has."""
    quoted = re.sub("`([^`]*)`", r"‘\1’", sentence)
    return re.sub(r"\^2(?![\d.]\d|\d)", "²", quoted).replace("<=", "≤").replace(">=", "≥")


def _with_symbols(sentence: str, names: set[str]) -> Prose:
    """A word that names a symbol is set as one. If it is also English, as beta is, only at a clause's end."""
    pieces: list[str | sympy.Basic] = [""]
    words = re.split(r"((?<![\w'’‘-])\w+(?:\[\w\]|'(?!\w)|(?![\w’-]|'s)))", sentence)
    for before, word, after in zip(["", "", *words], words, [*words[1:], ""], strict=False):
        is_named = before in ("of", "out") and after.startswith((".", ","))
        is_symbol = (len(word) == 1 or not word.isalpha() or word in _GREEK) and word not in "aAI"
        if element := re.fullmatch(r"(\w+)\[(\w)\]", word):
            pieces += [element_at(sympy.Symbol(element[1]), element[2]), ""]
        elif word == "2F1":
            pieces += [Label("{}_2F_1", word), ""]
        elif (word in names and (is_symbol or is_named)) or re.fullmatch(rf"(?:{'|'.join(_GREEK)})_\d", word):
            pieces += [sympy.Symbol(word), ""]
        else:
            pieces[-1] += word
    return tuple(filter(lambda piece: piece != "", pieces))


def _equation_text(left: sympy.Basic, right: sympy.Basic, conditions: Sequence[sympy.Basic]) -> list[str]:
    before, after = expression_text(left), expression_text(right)
    if isinstance(right, sympy.Piecewise) and len(before) + len(after) > TEXT_COLUMNS - 8:
        return [f"{before} =", *(f"  {row}" for row in case_rows(right)), *_conditions_text(conditions)]
    on_one_line = len(before) + len(after) < TEXT_COLUMNS - 8 or len(before) < 20
    return ([f"{before} = {after}"] if on_one_line else [before, f"  = {after}"]) + _conditions_text(
        conditions
    )


def _conditions_text(conditions: Sequence[sympy.Basic]) -> list[str]:
    chains = [_chain(chain, expression_text, "<=") for chain in chained_conditions(conditions)]
    return [f"provided that {', '.join(chains)}"] if chains else []


def _chain(chain: Sequence[sympy.Basic], write: Callable[[sympy.Basic], str], at_most: str) -> str:
    """One condition, or a lower and an upper bound as 0 < x < 1."""
    if len(chain) == 1:
        return write(chain[0])
    links = (f" {at_most if '=' in bound.rel_op else '<'} {write(bound.gts)}" for bound in chain)
    return write(chain[0].lts) + "".join(links)
