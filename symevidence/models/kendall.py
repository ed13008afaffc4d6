"""Kendall's tau of n pairs, by the normal approximation of van Doorn, Ly, Marsman and Wagenmakers (2018).

The standardised statistic is taken to be normal, with mean 3 sqrt(n) tau/2 and variance 1.
"""

from dataclasses import dataclass

from sympy import Expr, S, Symbol, sqrt

from symevidence.calculus.context import Context
from symevidence.calculus.families import REAL, Argument, argument, whole_from
from symevidence.distributions.normal import Normal
from symevidence.models.base import GrowingEstimate, Model, Resize, Wording


@dataclass(frozen=True, repr=False)
class Kendall(Model):
    name = "kendall"
    wording = Wording(
        "Kendall's tau",
        ("{n} pairs have Kendall's tau of {tau}, taken to be normal. The true one is {_}.",),
        "tau=t",
    )
    parameter = Symbol("tau")
    space = (S.NegativeOne, S.One)
    statistic = "tau"
    totally_positive = True
    tau: Argument = argument(REAL)  # other data, in a bias or a p-value, follow the normal past -1 and 1
    n: Argument = argument(whole_from(2))

    def check_question(self, context: Context, quantity: str, null: object) -> None:
        for relation, end in ((">=", -1), ("<=", 1)):
            context.require(self.tau, relation, end, "tau in kendall must be from -1 to 1, not {a}")

    def density(self, context: Context, theta: Symbol) -> Expr:
        reason = "The variance of tau under independence."
        sd = sqrt(context.define("v", self._variance, reason, positive=True))
        return Normal.of(3 * sqrt(self.n) * sd * theta / 2, sd).density(self.tau)

    @property
    def _variance(self) -> Expr:
        return 2 * (2 * self.n + 5) / (9 * self.n * (self.n - 1))

    def over_sizes(self, null: Expr, first: Resize, last: Resize) -> GrowingEstimate:
        """As for a normal mean, which tau is once it is divided by its slope in the parameter."""
        n, slope = self.n, 3 * sqrt(self.n * self._variance) / 2

        def carried(tau: Expr, own: Resize) -> tuple[Expr, Expr]:
            score = own(n) * (tau / own(slope) - null)
            return last(slope) * (null + score / first(n)), last(slope) * (null + score / last(n))

        return GrowingEstimate(sqrt(first(n) / last(n)), carried, last(9 * n / 4))
