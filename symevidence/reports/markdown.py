"""A report in Markdown, with formulas between dollar signs as GitHub, Jupyter and pandoc read them."""

from collections.abc import Sequence

from symevidence.claims.outcome import FLAGGED
from symevidence.render.derivation import DOCUMENT_WIDTH, Passage
from symevidence.render.markdown import escape_markdown, numbered_markdown, passage_markdown
from symevidence.reports.content import COLUMNS, Fact, Row


class Markdown:
    line_width = DOCUMENT_WIDTH

    def document(self, title: str, pieces: Sequence[str]) -> str:
        return "\n\n".join([f"# {escape_markdown(title)}", *pieces]) + "\n"

    def section(self, title: str) -> str:
        return f"## {escape_markdown(title)}"

    def heading(self, row: Row) -> str:
        return f"### {row.number}. {escape_markdown(row.claim)}"

    def paragraph(self, text: str) -> str:
        return escape_markdown(text)

    def table(self, rows: Sequence[Row]) -> str:
        lines = [f"|{' | '.join(COLUMNS)} |", "|--:|---|---|---|---|"]
        for row in rows:
            verdict = f"**{row.verdict}**" if row.verdict in FLAGGED else row.verdict
            lines.append(f"| {' | '.join(escape_markdown(str(cell)) for cell in row[:-1])} | {verdict} |")
        return "\n".join(lines)

    def facts(self, facts: Sequence[Fact]) -> str:
        return "\n".join(f"- **{fact.label}:** {escape_markdown(fact.text)}" for fact in facts)

    def passage(self, passage: Passage) -> str:
        return passage_markdown(passage)

    def derivation(self, steps: Sequence[Passage], title: str, first: int) -> str:
        return f"*{title}*\n\n{numbered_markdown(steps, first)}"
