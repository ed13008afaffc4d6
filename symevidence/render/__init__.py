"""Formulas and derivations as plain text and as LaTeX."""

from symevidence.render.derivation import derivation_latex, derivation_text, document
from symevidence.render.escape import escape_latex
from symevidence.render.latex import expression_latex
from symevidence.render.text import expression_text

__all__ = [
    "derivation_latex",
    "derivation_text",
    "document",
    "escape_latex",
    "expression_latex",
    "expression_text",
]
