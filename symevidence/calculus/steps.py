"""One line of a derivation."""

from dataclasses import dataclass

import sympy


@dataclass(frozen=True)
class Step:
    """`before` equals `after` by the rule `name`, wherever `conditions` hold."""

    name: str
    reason: str
    before: sympy.Basic
    after: sympy.Basic
    conditions: tuple[sympy.Basic, ...] = ()
