"""The gamma prior, by its shape and rate."""

from dataclasses import dataclass

from sympy import exp, gamma

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import POSITIVE, Argument, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior


@dataclass(frozen=True, repr=False)
class Gamma(Prior):
    name = "gamma"
    shape: Argument = argument(POSITIVE)
    rate: Argument = argument(POSITIVE)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        x = sampling.parameter
        kernel = x ** (self.shape - 1) * exp(-self.rate * x)
        return Density.of(x, self.rate**self.shape / gamma(self.shape) * kernel, 0)
