"""Exact statistical evidence: derived in symbols, evaluated with proved digits."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symevidence.errors import (
    InputError,
    LimitError,
    MissingExtraError,
    ParseError,
    SymevidenceError,
    UndefinedError,
    UnprovedError,
)

if TYPE_CHECKING:
    from symevidence import batch, claims, figures, finite, models, priors, scan, theory
    from symevidence.api import derive, evaluate, formula_of, posterior
    from symevidence.formula import Formula
    from symevidence.value import Region, Value

__all__ = [
    "Formula", "InputError", "LimitError", "MissingExtraError", "ParseError", "Region", "SymevidenceError",
    "UndefinedError", "UnprovedError", "Value", "batch", "claims", "derive", "evaluate", "figures", "finite",
    "formula_of", "models", "posterior", "priors", "scan", "theory",
]  # fmt: skip

# sympy takes a third of a second to import, so nothing that needs it is loaded until it is used.
_HOMES = {
    "derive": "api",
    "evaluate": "api",
    "formula_of": "api",
    "posterior": "api",
    "Formula": "formula",
    "Region": "value",
    "Value": "value",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f"{__name__}.{_HOMES.get(name, name)}")
    globals()[name] = getattr(module, name) if name in _HOMES else module
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
