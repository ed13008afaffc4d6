"""A null in the names of the parameters: equations, or inequalities."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from sympy import Abs, Expr, Symbol

from symevidence.calculus.families import END, Family, Kind, Visit, as_text, visited
from symevidence.distributions.statements import Name, names_in, rewritten
from symevidence.errors import InputError
from symevidence.parsing.arithmetic import from_sympy
from symevidence.parsing.statements import cells_in, parse_relations


class Relation(NamedTuple):
    """The sign is "=", "<" or ">"."""

    left: Any
    sign: str
    right: Any


@dataclass(frozen=True, repr=False)
class Relations(Family):
    """As a family, its arguments are the sides: left1, right1, left2 and so on."""

    name = "relations"
    items: tuple[Relation, ...] = ()
    cells: frozenset[str] = frozenset()  # the names that were written as p[2]
    strict: tuple[bool, ...] = ()  # whether each item leaves out its boundary, as < does and <= does not

    def __post_init__(self) -> None:
        """The items are taken as they are."""

    @classmethod
    def read(cls, text: str) -> Self:
        items: list[Relation] = []
        strict: list[bool] = []
        for left, written, right in parse_relations(text):
            sign = written[0]
            left, right = (from_sympy(side) if isinstance(side, Expr) else side for side in (left, right))
            if sign != "=" and tuple in (type(left), type(right)):
                raise InputError(f"null: a list cannot stand in an inequality, as it does in {text!r}")
            if sign == "=" and type(left) is not tuple and not getattr(left, "free_symbols", None):
                raise InputError(f"null: put the parameter on the left of the equation in {text!r}")
            small: Any
            large: Any
            small, large = (right, left) if sign == ">" else (left, right)
            if sign != "=" and isinstance(small, Abs):
                items += [Relation(-large, "<", small.args[0]), Relation(small.args[0], "<", large)]
            else:
                items.append(Relation(left, sign, right))
            strict += [written in ("<", ">")] * (len(items) - len(strict))
        if len({item.sign == "=" for item in items}) != 1:
            raise InputError(f"null: give either equations or inequalities, not both as in {text!r}")
        return cls(tuple(items), cells_in(text), tuple(strict))

    @property
    def is_sharp(self) -> bool:
        return self.items[0].sign == "="

    @property
    def arguments(self) -> dict[str, Any]:
        numbered = enumerate(self.items, 1)
        return {f"{side}{at}": getattr(item, side) for at, item in numbered for side in ("left", "right")}

    def kind(self, name: str) -> Kind:
        return END

    def substituted(self, **sides: object) -> Self:
        both = self.arguments | sides
        numbered = enumerate(self.items, 1)
        items = tuple(Relation(both[f"left{k}"], r.sign, both[f"right{k}"]) for k, r in numbered)
        return replace(self, items=items)

    def mapped(self, visit: Visit) -> Self:
        return self.substituted(
            **{name: visited(side, END, "null", None, visit) for name, side in self.arguments.items()}
        )

    def with_names(self, names: Mapping[Symbol, Name]) -> Self:
        marked = {key: rewritten(side, lambda x: x.xreplace(names)) for key, side in self.arguments.items()}
        return self.substituted(**marked)

    @property
    def subject(self) -> Any:
        """The first side that holds a name."""
        return next((side for side in self.arguments.values() if names_in(side)), None)

    def __str__(self) -> str:
        return "; ".join(
            f"{as_text(left)} {sign}{'=' * (sign != '=' and not strict)} {as_text(right)}"
            for (left, sign, right), strict in zip(self.items, self.strict, strict=True)
        )

    __repr__ = __str__
