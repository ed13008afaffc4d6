"""The normal prior, by its mean and standard deviation."""

from dataclasses import dataclass

from sympy import exp, pi, sqrt

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import POSITIVE, REAL, Argument, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior


@dataclass(frozen=True, repr=False)
class Normal(Prior):
    name = "normal"
    mean: Argument = argument(REAL)
    sd: Argument = argument(POSITIVE)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        x = sampling.parameter
        return Density.of(x, exp(-((x - self.mean) ** 2) / (2 * self.sd**2)) / (sqrt(2 * pi) * self.sd))
