"""The only place where text becomes an expression. The grammars load on first use."""

from typing import TYPE_CHECKING

from symevidence.lazy import on_first_use

if TYPE_CHECKING:
    from symevidence.parsing.arithmetic import Scalar, to_sympy
    from symevidence.parsing.latex import parse_formula, parse_latex
    from symevidence.parsing.plain import Call, Term, parse_expression, parse_scalar, parse_term

__all__ = [
    "Call",
    "Scalar",
    "Term",
    "parse_expression",
    "parse_formula",
    "parse_latex",
    "parse_scalar",
    "parse_term",
    "to_sympy",
]

_HOMES = {"Scalar": "arithmetic", "to_sympy": "arithmetic", "parse_formula": "latex", "parse_latex": "latex"}
__getattr__ = on_first_use(__name__, dict.fromkeys(__all__, "plain") | _HOMES)
