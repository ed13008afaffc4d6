"""Formulas and derivations as plain text and as LaTeX. The layout of derivations loads on first use."""

from typing import TYPE_CHECKING

from symevidence.lazy import on_first_use
from symevidence.render.escape import escape_latex
from symevidence.render.latex import expression_latex
from symevidence.render.text import expression_text

if TYPE_CHECKING:
    from symevidence.render.derivation import derivation_latex, derivation_text, document

__all__ = [
    "derivation_latex",
    "derivation_text",
    "document",
    "escape_latex",
    "expression_latex",
    "expression_text",
]

__getattr__ = on_first_use(
    __name__, dict.fromkeys(("derivation_latex", "derivation_text", "document"), "derivation")
)
