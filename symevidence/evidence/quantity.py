"""The register of quantities."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sympy import Expr

from symevidence.special import Label

Definition = Callable[[Any], Expr]


@dataclass(frozen=True, eq=False)
class Quantity:
    """`definition` takes a setting and gives the formula."""

    name: str
    label: Label
    summary: str
    options: tuple[str, ...]
    is_region: bool
    definition: Definition


QUANTITIES: dict[str, Quantity] = {}


def quantity(latex: str, *options: str, is_region: bool = False) -> Callable[[Definition], Definition]:
    """Register a definition under its function's name. The first line of its docstring is the summary."""

    def register(definition: Definition) -> Definition:
        name = definition.__name__.rstrip("_")
        summary = (definition.__doc__ or "").partition("\n")[0]
        QUANTITIES[name] = Quantity(name, Label(latex, name), summary, options, is_region, definition)
        return definition

    return register
