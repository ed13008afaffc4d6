"""A chi-square statistic, by its noncentral density. The parameter is the noncentrality."""

from dataclasses import dataclass

from sympy import Expr, S, Symbol, exp, oo

from symevidence.calculus.context import Context
from symevidence.calculus.families import NOT_NEGATIVE, POSITIVE, Argument, argument
from symevidence.distributions.gamma import Gamma
from symevidence.models.base import Model, Wording
from symevidence.special.confluent import Hyp0F1


@dataclass(frozen=True, repr=False)
class ChiSquare(Model):
    name = "chi_square"
    wording = Wording(
        "a chi-square test",
        ("The statistic is {chi2}, on {df} degrees of freedom, with noncentrality {_}.",),
        "chi2=x df=k",
    )
    parameter = Symbol("lambda")
    space = (S.Zero, oo)
    includes_ends = True
    statistic = "chi2"
    size = None
    totally_positive = True
    default_null = 0
    test_has_sides = False
    chi2: Argument = argument(NOT_NEGATIVE)
    df: Argument = argument(POSITIVE)

    def density(self, context: Context, theta: Symbol) -> Expr:
        central = Gamma.of(self.df / 2, S.Half).density(self.chi2)
        return central * exp(-theta / 2) * Hyp0F1(self.df / 2, self.chi2 * theta / 4)

    def outcomes(self, theta: Expr) -> tuple[Expr, Expr]:
        return S.Zero, oo
