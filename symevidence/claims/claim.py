"""One claim: a subject, and the number or formula that was printed for it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import date, time
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import sympy

from symevidence.claims.evaluation import PROBLEM_KEYS, read_question, value_of
from symevidence.errors import InputError, unknown_name
from symevidence.evidence import QUANTITIES, Quantity
from symevidence.formula import api
from symevidence.formula.formula import Formula
from symevidence.formula.value import Region, Value
from symevidence.options import OPTIONS
from symevidence.parsing import Scalar, parse_expression
from symevidence.problem.binding import Bound, Template
from symevidence.problem.data import located
from symevidence.problem.problem import Problem
from symevidence.problem.typed import TypedProblem
from symevidence.tables.cells import has_float, text_of

VERDICTS = ("holds", "consistent", "fails", "suspect", "undecided", "error")

_SUBJECTS = ("quantity", "expression", "result")
_PROBLEM = (*PROBLEM_KEYS, "data")
_LISTS = ("rounded", "assume", "let")
_STATEMENTS = ("printed", "formula")
_REMARKS = ("where", "note", "guessed", "doubt", "unchecked")
KEYS = ("id", *_REMARKS, *_SUBJECTS, *_PROBLEM, *OPTIONS, "limit", *_STATEMENTS, *_LISTS, "expect")
NO_MORE_ZEROS = (
    "that no zeros were lost: a float holds 0.80 as 0.8. To keep them, give numbers as text, "
    "as pandas.read_csv(..., dtype=str) does"
)


@dataclass(frozen=True)
class Claim:
    """The keys of a claim, as text. Build one with `from_mapping`."""

    id: str
    where: str = ""
    note: str = ""
    guessed: str = ""  # what the source does not state; such a claim is at best `consistent`
    doubt: str = ""  # why the source leaves room for another analysis; a miss is then `suspect`
    unchecked: str = ""  # why the claim is incomplete; its verdict is `undecided`
    quantity: str | None = None
    model: str | None = None
    prior: str | None = None
    null: str | None = None
    alternative: str | None = None
    data: str | None = None  # text, or the name of a file beside `source`
    options: Mapping[str, str] = field(default_factory=dict)
    expression: str | None = None
    result: str | None = None
    limit: str | None = None
    printed: str | None = None
    formula: str | None = None
    rounded: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()
    let: tuple[str, ...] = ()  # the definitions that `formula` uses
    expect: str = "holds"
    source: Path | None = None
    fault: str | None = None  # why an entry of a claims file is no claim; its verdict is `error`
    numerals: Mapping[str, str] = field(default_factory=dict)  # for symbols, from a row of a table
    stated: tuple[sympy.Basic, ...] = ()  # the conditions that were read from `formula` and `let`
    variant: Bound | None = field(default=None, repr=False)  # takes the place of the problem as typed

    @classmethod
    def from_mapping(
        cls, mapping: Mapping[str, Any], source: Path | None = None, numerals: Mapping[str, str] | None = None
    ) -> "Claim":
        """Read a claim's keys, in any letter case. None and empty text stand for an absent key."""
        keys: dict[str, Any] = {}
        lost_zeros = False
        for typed, value in mapping.items():
            key = plain_key(typed)
            if key not in KEYS:
                raise unknown_name("key", typed, KEYS)
            if key in keys:
                raise InputError(f"the key {key!r} is given twice")
            if value is not None and (read := _texts(key, value) if key in _LISTS else _text(key, value)):
                keys[key] = read.lower() if isinstance(read, str) and key in ("quantity", "expect") else read
            if key == "printed" and key in keys and has_float(value):
                keys[key], lost_zeros = text_of(value), True
        _check_keys(keys)
        if lost_zeros:
            keys["guessed"] = " and ".join(filter(None, [keys.get("guessed"), NO_MORE_ZEROS]))
        options = {name: keys.pop(name) for name in OPTIONS if name in keys}
        return cls(**{"id": "claim", **keys}, options=options, source=source, numerals=numerals or {})

    @property
    def is_region(self) -> bool:
        return self.quantity in QUANTITIES and QUANTITIES[self.quantity].is_region

    def derive(self) -> Formula:
        """The subject of the claim as a formula."""
        if self.quantity is not None:
            formula = Formula(self._question[0], self.bound.problem)
        elif self.expression is not None:
            formula = api.formula_of(self.expression, conditions=self.conditions())
        else:
            from symevidence.theory import derive_result

            formula = derive_result(str(self.result))
        return formula if self.limit is None else _limit(formula, self.limit, self.conditions())

    def evaluate(self, digits: int) -> Value | Region:
        if digits not in self._values:
            is_plain = self.quantity is not None and self.limit is None
            self._values[digits] = (
                value_of(self._question[0], self.bound, digits)
                if is_plain
                else self.derive().evaluate(digits)
            )
        return self._values[digits]

    @cached_property
    def _values(self) -> dict[int, Value | Region]:
        return {}

    def conditions(self) -> tuple[sympy.Basic, ...]:
        """Every constraint, whether it stands in `assume`, in `let` or beside the formula."""
        return (*(relation for text in self.assume for relation in _relations(text)), *self.stated)

    @property
    def data_given(self) -> str | None:
        return self.data and located(self.data, self.source)

    @cached_property
    def _question(self) -> tuple[Quantity, TypedProblem]:
        stated = {key: getattr(self, key) for key in ("quantity", *PROBLEM_KEYS)} | {"data": self.data_given}
        return read_question(
            {key: text for key, text in stated.items() if text is not None} | {**self.options}
        )

    @property
    def typed(self) -> TypedProblem:
        return self._question[1]

    @cached_property
    def bound(self) -> Bound:
        """The problem, parsed and with its numbers."""
        return self.variant or self.typed.bound(self.numerals)

    def with_numbers(self, numbers: Mapping[str, Scalar]) -> "Claim":
        """The claim with other numbers at these paths, such as `prior.scale`."""
        return self._varied(self.bound.changed(numbers))

    def with_problem(self, problem: Problem) -> "Claim":
        return self._varied(Bound(Template(problem)))

    def _varied(self, variant: Bound) -> "Claim":
        other = object.__new__(Claim)  # a search makes thousands, and each keeps what is parsed
        vars(other).update(vars(self), variant=variant, bound=variant, _values={})
        return other

    def __getstate__(self) -> dict[str, object]:
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}


@lru_cache(maxsize=256)
def plain_key(typed: str) -> str:
    return re.sub(r"[- ]", "_", str(typed).strip().lower())


def _text(key: str, value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(_text(key, item) for item in value)}]"
    if key == "data" and isinstance(value, Mapping):
        listed = {name: list(x) if getattr(x, "ndim", 0) else x for name, x in value.items()}
        return "; ".join(f"{name} = {_text(name, numbers)}" for name, numbers in listed.items())
    if isinstance(value, bool | Mapping | date | time):
        raise InputError(f"{key} must be text or a number, not {value}")
    return str(value).strip()


def _texts(key: str, value: Any) -> tuple[str, ...]:
    if isinstance(value, list | tuple):
        items = value
    else:  # the commas of a definition are for its reader to judge
        items = [value] if key == "let" else re.split(r"[,;](?![^(]*\))", _unlisted(_text(key, value)))
    return tuple(text for item in items if (text := _text(key, item)))


def _unlisted(text: str) -> str:
    """A table holds the list ["t", "r"] as [t, r]."""
    return text[1:-1] if text.startswith("[") and text.endswith("]") else text


def _check_keys(keys: Mapping[str, Any]) -> None:
    if keys.get("expect", "holds") not in VERDICTS:
        raise unknown_name("verdict", keys["expect"], VERDICTS)
    if "unchecked" in keys:
        return
    for group in (_SUBJECTS, _STATEMENTS):
        if sum(key in keys for key in group) != 1:
            raise InputError(f"a claim needs exactly one of the keys {', '.join(group)}")
    needs = [("quantity", "model"), ("rounded", "printed"), ("let", "formula")]
    needs += [(key, "quantity") for key in (*_PROBLEM, *OPTIONS, "rounded")]
    needs += [] if "limit" in keys else [("assume", "formula")]
    for key, needed in needs:
        if key in keys and needed not in keys:
            raise InputError(f"a claim with {key!r} needs {needed!r} too")


def _relations(text: str) -> list[sympy.Basic]:
    """`0 < delta <= 1` as two relations."""
    parts = re.split(
        "(<=|>=|!=|<|>|=)", text.replace("==", "=").replace("≤", "<=").replace("≥", ">=").replace("≠", "!=")
    )
    if len(parts) == 1:
        raise InputError(f"assume: {text!r} is not a condition such as 'n > 0'")
    sides = [parse_expression(side) for side in parts[::2]]
    signs = ("==" if sign == "=" else sign for sign in parts[1::2])
    return [sympy.Rel(*sides[at : at + 2], sign) for at, sign in enumerate(signs)]


def _limit(formula: Formula, text: str, conditions: tuple[sympy.Basic, ...]) -> Formula:
    from symevidence.theory import limit_of

    parts = [part.strip() for part in re.split("->|→", text)]
    if len(parts) != 2:
        raise InputError(f"limit: write {text!r} like 'n -> inf'")
    return limit_of(formula, parts[0], parts[1], conditions)
