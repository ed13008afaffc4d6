"""A report for pdflatex. It needs amsmath and longtable, which every LaTeX installation has."""

from collections.abc import Sequence

from symevidence.claims.outcome import FLAGGED
from symevidence.render.derivation import DOCUMENT_WIDTH, Passage, document, numbered_latex
from symevidence.render.escape import escape_latex
from symevidence.reports.content import COLUMNS, Fact, Row

_UNBROKEN_CHARACTERS = 1_000  # so few facts are kept on one page
_WIDTHS = (2.0, 13.0, 7.5, 12.0, 5.0)  # of the columns, in ems
_SETUP = r"\raggedright\makeatletter\@beginparpenalty=10000\makeatother"  # a list stays with its heading
_FACTS = (
    r"\begin{list}{}{\leftmargin=6.5em \labelwidth=6em \labelsep=0.5em \itemsep=0pt \parsep=0pt \topsep=0pt}"
)


class Tex:
    line_width = DOCUMENT_WIDTH

    def document(self, title: str, pieces: Sequence[str]) -> str:
        return document("\n\n".join([_SETUP, *pieces]), title, packages=("longtable",))

    def section(self, title: str) -> str:
        return rf"\section*{{{escape_latex(title)}}}"

    def heading(self, row: Row) -> str:
        return rf"\subsection*{{{row.number}.\enspace {escape_latex(row.claim)}}}"

    def paragraph(self, text: str) -> str:
        return escape_latex(text)

    def table(self, rows: Sequence[Row]) -> str:
        columns = "".join(f"p{{{ems}em}}" for ems in _WIDTHS)
        lines = [rf"\begin{{longtable}}{{@{{}}{columns}@{{}}}}", r"\hline"]
        lines += [" & ".join(rf"\textbf{{{name}}}" for name in COLUMNS) + r" \tabularnewline \hline \endhead"]
        for row in rows:
            cells = [escape_latex(str(cell), ems) for cell, ems in zip(row, _WIDTHS, strict=True)]
            if row.verdict in FLAGGED:
                cells[-1] = rf"\textbf{{{cells[-1]}}}"
            lines.append(" & ".join(rf"\raggedright {cell}" for cell in cells) + r" \tabularnewline")
        return "\n".join([*lines, r"\hline", r"\end{longtable}"])

    def facts(self, facts: Sequence[Fact]) -> str:
        is_short = sum(len(fact.text) for fact in facts) < _UNBROKEN_CHARACTERS
        values = (rf"\texttt{{{escape_latex(f.text)}}}" if f.is_code else escape_latex(f.text) for f in facts)
        items = (
            rf"\item[\textit{{{f.label}}}\hfill] {value}" for f, value in zip(facts, values, strict=True)
        )
        return "\n".join([_FACTS + r"\samepage" * is_short, *items, r"\end{list}"])

    def passage(self, passage: Passage) -> str:
        return passage.latex()

    def derivation(self, steps: Sequence[Passage], title: str, first: int) -> str:
        return rf"\textit{{{title}}}" + "\n" + numbered_latex(steps, first)
