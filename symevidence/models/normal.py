"""The mean of n normal draws with a known standard deviation."""

from dataclasses import dataclass

from sympy import Expr, Symbol, exp, oo, pi, sqrt

from symevidence.calculus.context import Context
from symevidence.calculus.families import POSITIVE, REAL, SIZE, argument
from symevidence.models.base import Model
from symevidence.parsing.arithmetic import Scalar


@dataclass(frozen=True, repr=False)
class Normal(Model):
    name = "normal"
    space = (-oo, oo)
    statistic = "mean"
    n: Scalar = argument(SIZE)
    mean: Scalar = argument(REAL)
    sd: Scalar = argument(POSITIVE)

    def density(self, context: Context, theta: Symbol) -> Expr:
        kernel = exp(-self.n * (self.mean - theta) ** 2 / (2 * self.sd**2))
        return sqrt(self.n) / (sqrt(2 * pi) * self.sd) * kernel
