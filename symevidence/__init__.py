"""Exact statistical evidence: derived in symbols, evaluated with proved digits."""

from typing import TYPE_CHECKING

from symevidence.errors import (
    InputError,
    LimitError,
    MissingExtraError,
    ParseError,
    SymevidenceError,
    UndefinedError,
    UnprovedError,
)
from symevidence.lazy import on_first_use

if TYPE_CHECKING:
    from symevidence import batch, claims, figures, finite, models, priors, scan, theory
    from symevidence.formula.anova_tables import anova_tables
    from symevidence.formula.api import derive, evaluate, formula_of, posterior
    from symevidence.formula.formula import Formula
    from symevidence.formula.solve import Solution, solve
    from symevidence.formula.value import Region, Value
    from symevidence.formula.value_array import ValueArray

__all__ = [
    "Formula", "InputError", "LimitError", "MissingExtraError", "ParseError", "Region", "Solution",
    "SymevidenceError", "UndefinedError", "UnprovedError", "Value", "ValueArray", "anova_tables", "batch",
    "claims", "derive", "evaluate", "figures", "finite", "formula_of", "models", "posterior", "priors",
    "scan", "solve", "theory",
]  # fmt: skip

# sympy takes a third of a second to import, so nothing that needs it is loaded until it is used.
_HOMES = {
    "derive": "formula.api",
    "evaluate": "formula.api",
    "formula_of": "formula.api",
    "posterior": "formula.api",
    "Formula": "formula.formula",
    "anova_tables": "formula.anova_tables",
    "solve": "formula.solve",
    "Solution": "formula.solve",
    "Region": "formula.value",
    "Value": "formula.value",
    "ValueArray": "formula.value_array",
}
__getattr__ = on_first_use(__name__, {name: _HOMES.get(name, name) for name in __all__})


def __dir__() -> list[str]:
    return __all__
