"""The sum of squares of n normal draws about their known mean. The parameter is the variance."""

from dataclasses import dataclass

from sympy import Expr, S, Symbol, exp, gamma, oo

from symevidence.calculus.context import Context
from symevidence.calculus.families import POSITIVE, SIZE, Argument, argument
from symevidence.models.base import Model


@dataclass(frozen=True, repr=False)
class NormalVariance(Model):
    name = "normal_variance"
    parameter = Symbol("v")
    space = (S.Zero, oo)
    statistic = "ss"
    n: Argument = argument(SIZE)
    ss: Argument = argument(POSITIVE)

    def density(self, context: Context, theta: Symbol) -> Expr:
        half = self.n / 2
        return self.ss ** (half - 1) * theta**-half * exp(-self.ss / (2 * theta)) / (2**half * gamma(half))

    def outcomes(self, theta: Expr) -> tuple[Expr, Expr]:
        return S.Zero, oo
