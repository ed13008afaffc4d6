"""A monotone change of variable on an interval: its inverse, its range and its Jacobian."""

import sympy
from sympy import Expr, Symbol, exp, log, oo

from symevidence.calculus.asymptotics.limit import limit
from symevidence.calculus.domain import Domain
from symevidence.calculus.steps import Step
from symevidence.calculus.tidy import tidy
from symevidence.errors import InputError

_INVERSES = {exp: log, log: exp, sympy.atanh: sympy.tanh, sympy.tanh: sympy.atanh, sympy.atan: sympy.tan}


def inside(x: Expr, lo: Expr, hi: Expr) -> list[sympy.Basic]:
    """That x is between two ends, which may be infinite."""
    return [x > lo] * (lo is not -oo) + [x < hi] * (hi is not oo)


class Transform:
    """`new` = `formula`, for `old` between lo and hi."""

    def __init__(self, formula: Expr, old: Symbol, lo: Expr, hi: Expr, new: Symbol) -> None:
        self.formula, self.old, self.new, self._ends = formula, old, new, (lo, hi)
        self._domain = Domain.of(inside(old, lo, hi))
        if formula.free_symbols != {old}:
            raise InputError(f"psi must be a formula in {old} alone, such as log({old}), not {formula}")
        slope = formula.diff(old)
        self._direction = self._domain.strict_sign(slope) or 0
        if not (
            self._direction and self._domain.gives_a_value(formula) and self._domain.gives_a_value(slope)
        ):
            raise InputError(
                f"psi must be one-to-one, and {formula} is not seen to be monotone on ({lo}, {hi})"
            )
        self.inverse = tidy(self._solved(sympy.logcombine(formula, force=True), new))
        self.range = self.image(lo, hi)
        self.jacobian = tidy(self._direction * self.inverse.diff(new))
        self.step = Step("inverse", "Solve for the old parameter.", old, self.inverse)

    def forward(self, point: Expr) -> Expr:
        if point not in self._ends:
            return self.formula.xreplace({self.old: point})
        return limit(self.formula, self.old, point, inside(self.old, *self._ends)).value

    def image(self, a: Expr, b: Expr) -> tuple[Expr, ...]:
        return (self.forward(a), self.forward(b))[:: self._direction]

    def substituted(self, expr: Expr) -> Expr:
        return tidy(expr.xreplace({self.old: self.inverse}))

    def _solved(self, side: Expr, target: Expr) -> Expr:
        """The old variable, where side = target: undo one operation at a time."""
        x = self.old
        if side == x:
            return target
        if side.func in _INVERSES:
            return self._solved(side.args[0], _INVERSES[side.func](target))
        if side.is_Pow and not side.base.has(x):
            return self._solved(side.exp, log(target) / log(side.base))
        if side.is_Pow and side.exp == -1:
            return self._solved(side.base, 1 / target)
        if side.is_Pow and not side.exp.has(x) and (sign := self._domain.strict_sign(side.base)):
            return self._solved(side.base, sign * (target * sign**side.exp) ** (1 / side.exp))
        if side.is_Add or side.is_Mul:
            constant, rest = side.as_independent(x)
            if rest != side:
                return self._solved(rest, target - constant if side.is_Add else target / constant)
            above, below = side.as_numer_denom()
            line = sympy.expand_mul(above - target * below)
            if not line.diff(x).has(x):
                return -line.xreplace({x: 0}) / line.diff(x)
        raise InputError(f"no rule inverts {self.formula} on ({self._ends[0]}, {self._ends[1]})")
