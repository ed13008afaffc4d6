"""A report as one HTML file: formulas are MathML, and nothing is fetched or run."""

from collections.abc import Sequence

from symevidence.render.derivation import DOCUMENT_WIDTH, Passage
from symevidence.render.html import Markup, html_row, html_table, html_text
from symevidence.render.layout import Display
from symevidence.reports.content import COLUMNS, Fact, Row
from symevidence.reports.mathml import mathml

_STYLE = """
:root { color-scheme: light dark; --rule: #8885; --fails: light-dark(#b3261e, #ff8a80); }
body { max-width: 50em; margin: 2em auto; padding: 0 1em; font: 1.05rem/1.45 Georgia, serif;
  overflow-wrap: anywhere; }
h2 { margin-top: 2em; border-bottom: 1px solid var(--rule); }
h3 { margin: 2em 0 0.5em; }
a { color: inherit; }
table { width: 100%; border-collapse: collapse; font: 0.9rem/1.4 system-ui, sans-serif; }
th, td { padding: 0.25em 0.6em; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
th, td:first-child, td:last-child { white-space: nowrap; }
:is(.fails, .suspect) td:last-child, h3.fails, h3.suspect { color: var(--fails); font-weight: bold; }
dl { display: grid; grid-template-columns: 6.5em 1fr; margin: 0; font: 0.95rem/1.45 system-ui, sans-serif; }
dt { opacity: 0.7; }
dd { margin: 0; }
p { margin: 0.5em 0; }
summary { margin-top: 0.7em; font-style: italic; cursor: pointer; }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; font-size: 1.08em; }
mtd { text-align: left; text-align: -webkit-left; }
.display { overflow-x: auto; overflow-y: hidden; padding: 0.3em 0; }
.display > div { display: grid; grid-template-columns: auto auto; gap: 0.6em 0; align-items: baseline;
  width: max-content; margin: auto; }
.display math { math-style: normal; }
.display math:nth-child(odd) { justify-self: end; }
.display math:nth-child(even) { justify-self: start; }
"""


class Html:
    line_width = DOCUMENT_WIDTH - 5

    def document(self, title: str, pieces: Sequence[str]) -> str:
        return "\n".join(["<!DOCTYPE html>", head(title, _STYLE), *pieces, "</body>\n</html>\n"])

    def section(self, title: str) -> str:
        return f"<h2>{html_text(title)}</h2>"

    def heading(self, row: Row) -> str:
        return f'<h3 id="claim-{row.number}" class="{row.verdict}">{row.number}. {html_text(row.claim)}</h3>'

    def paragraph(self, text: str) -> str:
        return f"<p>{html_text(text)}</p>"

    def table(self, rows: Sequence[Row]) -> str:
        def line(row: Row) -> str:
            link = Markup(f'<a href="#claim-{row.number}">{html_text(row.claim)}</a>')
            return html_row(row._replace(claim=link), f'class="{row.verdict}"')

        return html_table(COLUMNS, map(line, rows))

    def facts(self, facts: Sequence[Fact]) -> str:
        values = (f"<code>{html_text(f.text)}</code>" if f.is_code else html_text(f.text) for f in facts)
        items = (f"<dt>{fact.label}</dt><dd>{value}</dd>" for fact, value in zip(facts, values, strict=True))
        return "\n".join(["<dl>", *items, "</dl>"])

    def passage(self, passage: Passage) -> str:
        blocks = passage.blocks(html_text, mathml, _display)
        return "\n".join(block if block.startswith("<div") else f"<p>{block}</p>" for block in blocks)

    def derivation(self, steps: Sequence[Passage], title: str, first: int) -> str:
        items = "\n".join(f"<li>{self.passage(step)}</li>" for step in steps)
        return f'<details open><summary>{title}</summary>\n<ol start="{first}">\n{items}\n</ol></details>'


def head(title: str, style: str) -> str:
    """A page from after its doctype to its first heading."""
    return (
        '<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html_text(title)}</title>\n<style>{style}</style>\n</head>\n<body>\n<h1>{html_text(title)}</h1>"
    )


def _display(display: Display) -> str:
    cells = "".join(mathml(left or "{}") + mathml("{}" + right) for left, right in display.rows)
    return f'<div class="display"><div>{cells}</div></div>'
