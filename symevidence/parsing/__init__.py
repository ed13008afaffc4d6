"""The only place where text becomes an expression. The grammars load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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

_MODULES = {
    "Scalar": "arithmetic",
    "to_sympy": "arithmetic",
    "parse_formula": "latex",
    "parse_latex": "latex",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_MODULES.get(name, 'plain')}"), name)
    return globals()[name]
