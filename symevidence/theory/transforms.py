"""A monotone change of variable on an interval: its inverse, its range and its Jacobian."""

import sympy
from sympy import Expr, Symbol

from symevidence.calculus.asymptotics.limit import limit
from symevidence.calculus.domain import Domain
from symevidence.calculus.inverses import inverse
from symevidence.calculus.steps import Step
from symevidence.calculus.tidy import tidy
from symevidence.errors import InputError
from symevidence.special.variables import differentiated
from symevidence.theory.arguments import inside


class Transform:
    """`new` = `formula`, for `old` between lo and hi."""

    def __init__(self, formula: Expr, old: Symbol, lo: Expr, hi: Expr, new: Symbol) -> None:
        self.formula, self.old, self.new, self._ends = formula, old, new, (lo, hi)
        domain = Domain.of(inside(old, lo, hi))
        if formula.free_symbols != {old}:
            raise InputError(f"psi must be a formula in {old} alone, such as log({old}), not {formula}")
        slope = differentiated(formula, old)
        self._direction = domain.strict_sign(slope) or 0
        if not (self._direction and domain.gives_a_value(formula) and domain.gives_a_value(slope)):
            raise InputError(
                f"psi must be one-to-one, and {formula} is not seen to be monotone on ({lo}, {hi})"
            )
        solved = inverse(sympy.logcombine(formula, force=True), old, new, domain.strict_sign)
        if solved is None:
            raise InputError(f"no rule inverts {formula} on ({lo}, {hi})")
        self.inverse = tidy(solved)
        self.range = self.image(lo, hi)
        self.jacobian = tidy(self._direction * differentiated(self.inverse, new))
        self.step = Step("inverse", "Solve for the old parameter.", old, self.inverse)

    def forward(self, point: Expr) -> Expr:
        if point not in self._ends:
            return self.formula.xreplace({self.old: point})
        return limit(self.formula, self.old, point, inside(self.old, *self._ends)).value

    def image(self, a: Expr, b: Expr) -> tuple[Expr, ...]:
        return (self.forward(a), self.forward(b))[:: self._direction]

    def substituted(self, expr: Expr) -> Expr:
        return tidy(expr.xreplace({self.old: self.inverse}))
