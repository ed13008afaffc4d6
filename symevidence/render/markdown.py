"""Text and derivations in Markdown, with formulas between dollar signs as GitHub and Jupyter read them."""

import re
from collections.abc import Sequence

from symevidence.render.derivation import Passage
from symevidence.render.escape import one_line
from symevidence.render.layout import Display

# An underscore inside a word is no markup; a colon or full stop could complete a link.
_MARKUP = re.compile(r"[\\`*\[\]#|$~!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escape_markdown(text: str) -> str:
    return _MARKUP.sub(lambda match: "\\" + match[0], one_line(text)).translate(_ENTITIES)


def passage_markdown(passage: Passage) -> str:
    return "\n\n".join(passage.blocks(escape_markdown, lambda latex: f"${latex}$", _display))


def numbered_markdown(steps: Sequence[Passage], first: int = 1) -> str:
    return "\n\n".join(f"**Step {at}.** {passage_markdown(step)}" for at, step in enumerate(steps, first))


def _display(display: Display) -> str:
    if len(display.rows) == 1:
        return f"$$\n{display.line()}\n$$"
    return f"$$\n\\begin{{aligned}}\n{display.aligned()}\n\\end{{aligned}}\n$$"
