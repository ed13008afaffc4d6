"""Pearson's r of n bivariate normal pairs, by Fisher's exact density."""

from dataclasses import dataclass

from sympy import Expr, S, Symbol, gamma, pi, sqrt

from symevidence.calculus.context import Context
from symevidence.calculus.families import Argument, Kind, argument, whole_from
from symevidence.models.base import GrowingEstimate, Model, Resize, Wording
from symevidence.special import Hyp2F1


@dataclass(frozen=True, repr=False)
class Correlation(Model):
    name = "correlation"
    wording = Wording(
        "a correlation", ("{n} bivariate normal pairs have correlation {r}. The true correlation is {_}.",)
    )
    parameter = Symbol("rho")
    space = (S.NegativeOne, S.One)
    statistic = "r"
    totally_positive = True
    r: Argument = argument(Kind("between -1 and 1", ((">", -1), ("<", 1))))
    n: Argument = argument(whole_from(3))

    def density(self, context: Context, theta: Symbol) -> Expr:
        n, r = self.n, self.r
        constant = (n - 2) * gamma(n - 1) * (1 - r**2) ** (n / 2 - 2) / (sqrt(2 * pi) * gamma(n - S.Half))
        series = Hyp2F1(S.Half, S.Half, n - S.Half, (1 + r * theta) / 2)
        return constant * (1 - theta**2) ** ((n - 1) / 2) * (1 - r * theta) ** (3 * S.Half - n) * series

    def outcomes(self, theta: Expr) -> tuple[Expr, Expr]:
        return S.NegativeOne, S.One

    def least_squares(self) -> tuple[Expr, Expr, Expr]:
        return self.n, S.One, 1 - self.r**2

    def over_sizes(self, null: Expr, first: Resize, last: Resize) -> GrowingEstimate | None:
        """The ratio is a multiple of E exp(rho r W), and n - 2 < E W < n - 1: W is a product of two chis.

        Fisher's density is a constant that rises with n, times factors that fall with n.
        """
        n = self.n
        constant = (n - 2) * gamma(n - 1) / gamma(n - S.Half)

        def carried(r: Expr, own: Resize) -> tuple[Expr, Expr]:
            return r * own(n - 1) / first(n - 2), r * own(n - 2) / last(n - 1)

        return GrowingEstimate(first(constant) / last(constant), carried) if null == 0 else None

    def lost_df(self) -> Argument:
        return 2
