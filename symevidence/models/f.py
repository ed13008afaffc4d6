"""An F statistic, by its noncentral density. The parameter is the noncentrality."""

from dataclasses import dataclass

from sympy import Expr, S, Symbol, beta, exp, oo

from symevidence.calculus.context import Context
from symevidence.calculus.families import NOT_NEGATIVE, POSITIVE, Argument, argument
from symevidence.models.base import Model, Wording
from symevidence.special.confluent import Hyp1F1


@dataclass(frozen=True, repr=False)
class F(Model):
    name = "f"
    wording = Wording(
        "an F test",
        ("The statistic is {f}, on {df1} and {df2} degrees of freedom, with noncentrality {_}.",),
        "f=F df1=nu_1 df2=nu_2",
    )
    parameter = Symbol("lambda")
    space = (S.Zero, oo)
    includes_ends = True
    statistic = "f"
    size = None
    totally_positive = True
    default_null = 0
    test_has_sides = False
    f: Argument = argument(NOT_NEGATIVE)
    df1: Argument = argument(POSITIVE)
    df2: Argument = argument(POSITIVE)

    def density(self, context: Context, theta: Symbol) -> Expr:
        a, b, spread = self.df1 / 2, self.df2 / 2, self.df2 + self.df1 * self.f
        central = self.df1**a * self.df2**b * self.f ** (a - 1) * spread ** (-a - b) / beta(a, b)
        return central * exp(-theta / 2) * Hyp1F1(a + b, a, a * self.f * theta / spread)

    def outcomes(self, theta: Expr) -> tuple[Expr, Expr]:
        return S.Zero, oo

    def least_squares(self) -> tuple[Expr, Expr, Expr]:
        """As for one factor between groups."""
        return self.df1 + self.df2 + 1, self.df1, self.df2 / (self.df2 + self.df1 * self.f)
