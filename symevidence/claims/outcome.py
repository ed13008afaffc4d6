"""What became of a claim."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import sympy

from symevidence.claims.claim import Claim
from symevidence.errors import SymevidenceError
from symevidence.formula.formula import Formula
from symevidence.render import expression_text
from symevidence.render.html import Markup, html_row, html_table

FLAGGED = ("fails", "suspect")  # the verdicts that a reader must look at


@dataclass(frozen=True)
class Outcome:
    claim: Claim
    verdict: str
    computed: str | None = None  # the proved digits, or the derived formula
    diagnosis: str = ""
    read_as: sympy.Expr | None = None  # the claim's formula, as it was understood
    witness: Mapping[str, Fraction] = field(default_factory=dict)  # inputs that prove the verdict
    range: tuple[Decimal, Decimal] | None = None  # holds every value that the rounded inputs allow

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def where(self) -> str:
        return self.claim.where

    @property
    def source(self) -> Path | None:
        return self.claim.source

    @property
    def printed(self) -> str:
        """The number or the formula, as typed."""
        return self.claim.printed or self.claim.formula or ""

    @property
    def expected(self) -> str:
        return self.claim.expect

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.expected or (self.verdict, self.expected) == ("consistent", "holds")

    @cached_property
    def formula(self) -> Formula | None:
        """The derivation of the claim's subject, where there is one."""
        if self.verdict == "error" or self.claim.unchecked:
            return None
        try:
            return self.claim.derive()
        except SymevidenceError:
            return None

    def read_as_text(self) -> str | None:
        return None if self.read_as is None else expression_text(self.read_as)

    def to_json(self) -> dict[str, Any]:
        """An entry of `verify --json`. Numbers are strings."""
        optional = {
            "where": self.where,
            "source": self.source and str(self.source),
            "read_as": self.read_as_text(),
            "witness": {name: exact_text(number) for name, number in self.witness.items()},
            "range": self.range and [f"{end:g}" for end in self.range],
        }
        return {
            "id": self.id,
            "verdict": self.verdict,
            "expected": self.expected,
            "printed": self.printed,
            "computed": self.computed,
            "diagnosis": self.diagnosis,
            **{key: value for key, value in optional.items() if value},
        }

    def _repr_html_(self) -> str:
        return Outcomes([self])._repr_html_()


AnyOutcome = TypeVar("AnyOutcome", bound=Outcome)


class Outcomes(list[AnyOutcome]):
    """A list that a notebook shows as a table."""

    def _repr_html_(self) -> str:
        rows = []
        for one in self:
            verdict = Markup(f"<b>{one.verdict}</b>") if one.verdict in FLAGGED else one.verdict
            cells = (verdict, one.id, one.printed, one.computed or "", one.diagnosis)
            rows.append(html_row(cells, cell_attributes='style="text-align: left"'))
        return html_table(("verdict", "claim", "printed", "computed", "diagnosis"), rows)


def exit_status(outcomes: Iterable[Outcome]) -> int:
    """0 if every claim got its expected verdict, 2 if one was bad input, else 1."""
    return max((2 if o.verdict == "error" else 1 for o in outcomes if not o.as_expected), default=0)


def exact_text(number: Fraction) -> str:
    """As a decimal if it has one, else as a fraction."""
    with localcontext(prec=number.numerator.bit_length() + number.denominator.bit_length()):
        decimal = Decimal(number.numerator) / number.denominator
    return f"{decimal:g}" if decimal == number else str(number)


def assignments(point: Mapping[str, Fraction]) -> str:
    return ", ".join(f"{name} = {exact_text(number)}" for name, number in point.items())
