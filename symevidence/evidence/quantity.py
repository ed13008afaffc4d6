"""The register of quantities."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from sympy import Expr

from symevidence.special import Label

Definition = Callable[[Any], Expr]
Defining = TypeVar("Defining", bound=Definition)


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


def quantity(latex: str, *options: str, is_region: bool = False) -> Callable[[Defining], Defining]:
    """Register a definition under its function's name. The first line of its docstring is the summary."""

    def register(definition: Defining) -> Defining:
        name = definition.__name__.rstrip("_")
        summary = (definition.__doc__ or "").partition("\n")[0]
        QUANTITIES[name] = Quantity(name, Label(latex, name), summary, options, is_region, definition)
        return definition

    return register
