"""The mean and the standard deviation (with divisor n - 1) of n normal draws.

The parameters are the true mean, which is tested, and the variance, which is a nuisance.
"""

from dataclasses import dataclass

from sympy import Expr, Symbol, exp, gamma, oo, pi, sqrt

from symevidence.calculus.families import POSITIVE, REAL, Argument, argument, whole_from
from symevidence.models.several import SeveralParameters


@dataclass(frozen=True, repr=False)
class NormalUnknownSd(SeveralParameters):
    name = "normal_unknown_sd"
    parameter = Symbol("mu")
    space = (-oo, oo)
    n: Argument = argument(whole_from(2))
    mean: Argument = argument(REAL)
    sd: Argument = argument(POSITIVE)

    def joint_density(self, *parameters: Expr) -> Expr:
        (mu, v), half = parameters, (self.n - 1) / 2
        of_mean = sqrt(self.n / (2 * pi * v)) * exp(-self.n * (self.mean - mu) ** 2 / (2 * v))
        of_sd = (
            2 * half**half * self.sd ** (self.n - 2) * v**-half * exp(-half * self.sd**2 / v) / gamma(half)
        )
        return of_mean * of_sd
