"""A derivation as numbered steps with a reason each, and the LaTeX document that holds it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from textwrap import fill
from typing import Protocol

import sympy

from symevidence.render.escape import escape_latex
from symevidence.render.latex import expression_latex
from symevidence.render.layout import ARTICLE_WIDTH, Display, Equation, Layout
from symevidence.render.measure import width
from symevidence.render.notation import glossary
from symevidence.render.text import expression_text

_TEXT_COLUMNS = 100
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

    sentence: str
    equation: Equation
    conditions: tuple[str | Equation, ...] = ()
    notation: tuple[tuple[str, str], ...] = ()

    def blocks(
        self, text: Callable[[str], str], inline: Callable[[str], str], display: Callable[[Display], str]
    ) -> list[str]:
        """Runs of prose and displays in turn, given how a medium writes text and mathematics."""

        def equation(shown: Equation) -> list[str]:
            where = ["where"] if shown.definitions else []
            return [display(shown.display), *where, *map(display, shown.definitions)]

        blocks = [text(self.sentence), *equation(self.equation)]
        short = ", ".join(inline(condition) for condition in self.conditions if isinstance(condition, str))
        long = [block for c in self.conditions if isinstance(c, Equation) for block in equation(c)]
        if self.conditions:
            blocks.append(f"provided that {short}{' and' * bool(short) if long else '.'}")
        blocks += long
        if self.notation:
            clauses = (f"{inline(latex)} {text(words)}".strip() for latex, words in self.notation)
            sentence = f"Here {'; '.join(clauses)}."
            blocks[-1:] = (
                [f"{blocks[-1]} {sentence}"] if self.conditions and not long else [blocks[-1], sentence]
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
) -> tuple[list[Passage], Passage]:
    """The steps and the result, ready for any medium that shows LaTeX math."""
    formulas = [label, expr, *conditions, *(f for s in steps for f in (s.before, s.after, *s.conditions))]
    layout = Layout(formulas, line_width - _LIST_INDENT)

    def passage(sentence: str, left: sympy.Basic, right: sympy.Basic, when: Sequence[sympy.Basic]) -> Passage:
        equation = layout.equation(left, right)
        written = ((condition, expression_latex(condition)) for condition in when)
        shown = (latex if width(latex) < line_width / 2 else layout.equation(None, c) for c, latex in written)
        return Passage(sentence, equation, tuple(shown))

    passages = [passage(_sentence(s.reason), s.before, s.after, s.conditions) for s in steps]
    layout.restate_names()
    result = passage("Therefore" if steps else "", label, expr, conditions)
    return passages, replace(result, notation=glossary(formulas))


def derivation_latex(
    label: sympy.Basic,
    expr: sympy.Basic,
    steps: Sequence[Step],
    conditions: Sequence[sympy.Basic],
    line_width: float = ARTICLE_WIDTH,
) -> str:
    """A body for any document that loads amsmath. No line is wider than `line_width` ems."""
    return passages_latex(*typeset(label, expr, steps, conditions, line_width))


def passages_latex(passages: Sequence[Passage], result: Passage) -> str:
    items = [rf"\item {passage.latex()}" for passage in passages]
    listed = [r"\begin{enumerate}\raggedright", *items, r"\end{enumerate}"] if items else []
    return "\n".join([*listed, r"{\raggedright", result.latex(), r"\par}"])


def derivation_text(
    label: sympy.Basic, expr: sympy.Basic, steps: Sequence[Step], conditions: Sequence[sympy.Basic]
) -> str:
    lines = []
    for number, step in enumerate(steps, start=1):
        marker = f"{number}. "
        indent = " " * len(marker)
        lines.append(
            fill(_sentence(step.reason), _TEXT_COLUMNS, initial_indent=marker, subsequent_indent=indent)
        )
        lines += [indent + "  " + line for line in _equation_text(step.before, step.after, step.conditions)]
        lines.append("")
    result = f"{expression_text(label)} = {expression_text(expr)}"
    return "\n".join([*lines, result, *_conditions_text(conditions)])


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


def _equation_text(left: sympy.Basic, right: sympy.Basic, conditions: Sequence[sympy.Basic]) -> list[str]:
    before, after = expression_text(left), expression_text(right)
    on_one_line = len(before) + len(after) < _TEXT_COLUMNS - 8 or len(before) < 20
    return ([f"{before} = {after}"] if on_one_line else [before, f"  = {after}"]) + _conditions_text(
        conditions
    )


def _conditions_text(conditions: Sequence[sympy.Basic]) -> list[str]:
    return [f"provided that {', '.join(map(expression_text, conditions))}"] if conditions else []
