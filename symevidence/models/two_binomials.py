"""k1 successes in n1 trials at one rate, and k2 in n2 at another."""

from dataclasses import dataclass
from typing import Self

from sympy import Expr, Mul, S, binomial

from symevidence.calculus.context import Context
from symevidence.calculus.families import COUNT, Argument, argument
from symevidence.models.several import SeveralParameters


@dataclass(frozen=True, repr=False)
class TwoBinomials(SeveralParameters):
    name = "two_binomials"
    space = (S.Zero, S.One)
    includes_ends = True
    named_nulls = ("equal",)
    n1: Argument = argument(COUNT)
    k1: Argument = argument(COUNT)
    n2: Argument = argument(COUNT)
    k2: Argument = argument(COUNT)

    def standard(self, context: Context) -> Self:
        context.require(self.k1, "<=", self.n1, "k1 ({a}) cannot exceed n1 ({b}) in two_binomials")
        context.require(self.k2, "<=", self.n2, "k2 ({a}) cannot exceed n2 ({b}) in two_binomials")
        return self

    def joint_density(self, *parameters: Expr) -> Expr:
        groups = zip((self.n1, self.n2), (self.k1, self.k2), parameters, strict=True)
        return Mul(
            *(binomial(n, k, evaluate=False) * rate**k * (1 - rate) ** (n - k) for n, k, rate in groups)
        )
