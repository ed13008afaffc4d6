"""Text and tables in HTML, for reports and notebooks."""

from collections.abc import Iterable
from html import escape

from symevidence.render.escape import one_line


class Markup(str):
    """HTML that is written as it is. Any other text is escaped."""


def html_text(text: object) -> str:
    return text if isinstance(text, Markup) else escape(one_line(str(text)))


def html_row(cells: Iterable[object], attributes: str = "", cell_attributes: str = "") -> str:
    return _tagged("tr", "".join(_tagged("td", html_text(x), cell_attributes) for x in cells), attributes)


def html_table(heading: Iterable[str], rows: Iterable[str]) -> str:
    """Of rows from `html_row`. The classes keep a notebook's MathJax away from LaTeX that a cell quotes."""
    head = _tagged("thead", _tagged("tr", "".join(_tagged("th", html_text(name)) for name in heading)))
    return _tagged("table", "\n".join(["", head, *rows, ""]), 'class="tex2jax_ignore mathjax_ignore"')


def _tagged(tag: str, content: str, attributes: str = "") -> str:
    return f"<{tag} {attributes}".rstrip() + f">{content}</{tag}>"
