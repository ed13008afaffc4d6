"""The report of a scan, as one HTML page that fetches and runs nothing, or as Markdown."""

from collections.abc import Iterator, Sequence
from html import escape

from symevidence.claims.outcome import FLAGGED
from symevidence.render.escape import one_line
from symevidence.render.html import html_row, html_table, html_text
from symevidence.reports.html import head
from symevidence.reports.markdown import Markdown
from symevidence.scan import Checked, Review
from symevidence.scan.review import overall

_KEY = (
    "A number fails if it is proved wrong under the analysis that the paper states or that its other results"
    " show. It is suspect if no ordinary analysis gives it, though the paper leaves room for another."
    " Either may come from a misprint in the statistic. An undecided number could not be checked, and may be"
    " right or wrong."
)
_COLUMNS = ("Number", "Place", "Verdict", "Remarks")
_STYLE = """
:root { color-scheme: light dark; --rule: #8885; --soft: light-dark(#5c5c5c, #aaa);
  --fails: light-dark(#b3261e, #ff8a80); --suspect: light-dark(#8a5a00, #f2c14e); }
body { max-width: 48em; margin: 2em auto; padding: 0 1em; font: 1rem/1.5 system-ui, sans-serif;
  overflow-wrap: anywhere; }
h1 { font-size: 1.6em; line-height: 1.25; }
h2 { margin-top: 2em; border-bottom: 1px solid var(--rule); font-size: 1.25em; }
h3 { margin: 1.6em 0 0.4em; font-size: 1.05em; }
a { color: inherit; }
ul { padding-left: 1.2em; }
.fails { --flag: var(--fails); } .suspect { --flag: var(--suspect); }
article { margin: 1.4em 0; padding: 0.1em 0 0.1em 0.9em; border-left: 4px solid var(--flag);
  break-inside: avoid; }
h4 { margin: 0; font-size: 1em; }
h4 b, .error { color: var(--flag, var(--fails)); }
h4 small, dt, footer { color: var(--soft); font-weight: normal; }
h4 small { display: inline-block; }
blockquote { margin: 0.6em 0; font-family: Georgia, serif; }
mark { padding: 0 0.15em; background: light-dark(#ffe58a, #6b5600); color: inherit; font-weight: bold; }
dl { display: grid; grid-template-columns: 8em 1fr; gap: 0.25em 0.8em; margin: 0; }
dd { margin: 0; }
summary { margin-top: 1.4em; cursor: pointer; }
table { width: 100%; border-collapse: collapse; font-size: 0.88em; }
th, td { padding: 0.3em 0.8em 0.3em 0; border-bottom: 1px solid var(--rule); text-align: left;
  vertical-align: top; }
td:not(:last-child) { overflow-wrap: normal; min-width: 6.5em; }
footer { margin-top: 2.5em; font-size: 0.88em; }
@media (max-width: 34em) {
  dl { display: block; } dd { margin-bottom: 0.4em; } dt { font-size: 0.85em; }
  tr { display: block; padding: 0.3em 0; border-bottom: 1px solid var(--rule); } thead { display: none; }
  td { display: inline-block; padding-block: 0; border: 0; }
  td:last-child { display: block; color: var(--soft); }
}
"""


def html_page(reviews: Sequence[Review]) -> str:
    """All but the doctype."""
    lines = [head(_title(reviews), _STYLE)]
    if len(reviews) > 1:
        links = (
            f'<li><a href="#paper-{number}">{html_text(str(review.source))}</a>: '
            f"{html_text(review.status)}</li>"
            for number, review in enumerate(reviews, 1)
        )
        lines += [f"<p>{html_text(overall(reviews))}</p>", "<ul>", *links, "</ul>"]
    for number, review in enumerate(reviews, 1):
        lines += [f'<h2 id="paper-{number}">{html_text(str(review.source))}</h2>'] * (len(reviews) > 1)
        lines += _html_review(review)
    return "\n".join([*lines, f"<footer>{_KEY}</footer>\n</body>\n</html>\n"])


def _html_review(review: Review) -> Iterator[str]:
    if review.error:
        yield f'<p class="error">{html_text(str(review.error))}</p>'
    yield f"<p>{html_text(review.counts())}</p>"
    if reading := _reading(review):
        yield from (
            "<h3>How the paper was read</h3>\n<ul>",
            *(f"<li>{html_text(line)}</li>" for line in reading),
            "</ul>",
        )
    yield "<h3>Numbers to ask about</h3>" * bool(review.flagged)
    for outcome in review.flagged:
        before, number, after = (escape(one_line(f"|{part}|")[1:-1]) for part in outcome.quote)
        yield f'<article class="{outcome.verdict}">'
        yield f"<h4><b>{outcome.verdict.capitalize()}:</b> {html_text(outcome.label)}"
        yield f"<small>{html_text(_aside(outcome))}</small></h4>"
        yield f"<blockquote>{before}<mark>{number}</mark>{after}</blockquote>\n<dl>"
        yield from (f"<dt>{name}</dt><dd>{html_text(text)}</dd>" for name, text in _facts(outcome))
        yield "</dl>\n</article>"
    if rows := _other_rows(review):
        yield f"<details><summary>The other numbers ({len(rows)})</summary>"
        yield from (html_table(_COLUMNS, map(html_row, rows)), "</details>")


def markdown_page(reviews: Sequence[Review]) -> str:
    markdown = Markdown()
    text = markdown.paragraph
    pieces = [text(overall(reviews))] * (len(reviews) > 1)
    for review in reviews:
        pieces += [markdown.section(str(review.source))] * (len(reviews) > 1)
        pieces += [f"**{text(str(review.error))}**"] * bool(review.error) + [text(review.counts())]
        if reading := _reading(review):
            pieces += ["### How the paper was read", "\n".join(f"- {text(line)}" for line in reading)]
        for outcome in review.flagged:
            before, number, after = (text(f"({part})")[1:-1] for part in outcome.quote)
            pieces += [
                f"### {outcome.verdict.capitalize()}: {text(f'{outcome.label} ({_aside(outcome)})')}",
                f"> {before}<mark>{number}</mark>{after}",
                "\n".join(f"- **{name}:** {text(words)}" for name, words in _facts(outcome)),
            ]
        if rows := _other_rows(review):
            table = (
                f"| {' | '.join(map(text, row))} |" for row in (_COLUMNS, ["---"] * len(_COLUMNS), *rows)
            )
            pieces += ["### The other numbers", "\n".join(table)]
    return markdown.document(_title(reviews), [*pieces, _KEY])


def _title(reviews: Sequence[Review]) -> str:
    return f"Statistics in {reviews[0].source.name if len(reviews) == 1 else f'{len(reviews)} papers'}"


def _reading(review: Review) -> list[str]:
    return [*review.reading, *(f"Note: {note}." for note in review.notes)]


def _aside(outcome: Checked) -> str:
    return ", ".join([outcome.where, outcome.id, *filter(None, [outcome.stakes])])


def _facts(outcome: Checked) -> list[tuple[str, str]]:
    facts = {
        "Right value" if outcome.verdict == "fails" else "We obtain": outcome.right_value,
        "Likely slip" if outcome.verdict == "fails" else "Possible cause": outcome.slip,
        "Grounds": outcome.grounds,
        "To the authors": outcome.question,
    }
    return [(name, text) for name, text in facts.items() if text]


def _other_rows(review: Review) -> list[tuple[str, ...]]:
    others = (outcome for outcome in review.outcomes if outcome.verdict not in FLAGGED)
    return [(outcome.label, outcome.where, outcome.verdict, outcome.diagnosis) for outcome in others]
