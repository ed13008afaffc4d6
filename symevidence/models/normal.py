"""The mean of n normal draws with a known standard deviation."""

from dataclasses import dataclass

from sympy import Expr, Symbol, exp, oo, pi, sqrt

from symevidence.calculus.context import Context
from symevidence.calculus.families import POSITIVE, REAL, SIZE, Argument, argument
from symevidence.models.base import Model


@dataclass(frozen=True, repr=False)
class Normal(Model):
    name = "normal"
    space = (-oo, oo)
    statistic = "mean"
    n: Argument = argument(SIZE)
    mean: Argument = argument(REAL)
    sd: Argument = argument(POSITIVE)

    def density(self, context: Context, theta: Symbol) -> Expr:
        kernel = exp(-self.n * (self.mean - theta) ** 2 / (2 * self.sd**2))
        return sqrt(self.n) / (sqrt(2 * pi) * self.sd) * kernel
