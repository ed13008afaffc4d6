"""k successes in n trials."""

from dataclasses import dataclass

from sympy import Expr, S, Symbol, binomial

from symevidence.calculus.context import Context
from symevidence.calculus.families import COUNT, Argument, argument
from symevidence.models.base import Model


@dataclass(frozen=True, repr=False)
class Binomial(Model):
    name = "binomial"
    space = (S.Zero, S.One)
    statistic = "k"
    includes_ends = True
    n: Argument = argument(COUNT)
    k: Argument = argument(COUNT)

    def density(self, context: Context, theta: Symbol) -> Expr:
        return binomial(self.n, self.k, evaluate=False) * theta**self.k * (1 - theta) ** (self.n - self.k)

    def outcomes(self, theta: Expr) -> tuple[Expr, Expr]:
        return S.Zero, self.n
