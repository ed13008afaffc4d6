"""The order of probabilities that may be formulas."""

from collections.abc import Iterable, Mapping
from functools import cached_property, cmp_to_key

import sympy

from symevidence.balls.compiler import Guard
from symevidence.calculus.domain import Domain
from symevidence.errors import InputError, UnprovedError
from symevidence.finite.exact import normal_form
from symevidence.finite.tables import Key, fibres, read_number
from symevidence.parsing import Scalar, to_sympy
from symevidence.parsing.arithmetic import is_rational


class Order:
    """Compares numbers, given formulas that are known to be positive. It never guesses."""

    def __init__(self, positive: Iterable[Scalar]) -> None:
        self.positive = tuple(dict.fromkeys(value for value in positive if not is_rational(value)))

    def compare(self, left: Scalar, right: Scalar) -> int:
        """-1, 0 or 1 as `left` is below, at or above `right`."""
        difference = normal_form(left - right)
        if is_rational(difference):
            return (difference > 0) - (difference < 0)
        if sign := self._domain.strict_sign(difference):
            return sign
        unknown = self._domain.plainest(Guard(difference, ">")).expr
        raise UnprovedError(
            f"which of {left} and {right} is larger depends on the sign of {unknown}; "
            "give numbers, or list in `positive` what is known to be positive"
        )

    def levels(self, table: Mapping[Key, Scalar]) -> list[list[Key]]:
        """The labels from the largest value down, with ties together."""
        ties = fibres(table, table, "the table")
        return [ties[value] for value in sorted(ties, key=cmp_to_key(self.compare), reverse=True)]

    def largest(self, values: Iterable[Scalar]) -> Scalar:
        return max(values, key=cmp_to_key(self.compare))

    def maximisers(self, table: Mapping[Key, Scalar]) -> tuple[Key, ...]:
        top = self.largest(table.values())
        return tuple(key for key, value in table.items() if value == top)

    @cached_property
    def _domain(self) -> Domain:
        """Each formula without the factors that simpler ones show to be positive, so that few are left."""
        domain = Domain()
        for known in sorted(self.positive, key=sympy.count_ops):
            if (fact := domain.plainest(Guard(to_sympy(known), ">"))).expr.free_symbols:
                domain = domain.where(fact)
        return domain


def read_order(positive: Iterable[object] | str, entries: Iterable[Scalar]) -> Order:
    stated = [
        read_number(value, "positive")
        for value in ([positive] if isinstance(positive, str | sympy.Expr) else positive)
    ]
    for value in stated:
        if to_sympy(value).is_positive is False:
            raise InputError(f"positive: {value} is not positive")
    return Order([*stated, *entries])
