"""The prior of 1/x, where x is gamma with this shape and with `scale` as its rate."""

from dataclasses import dataclass

from sympy import exp, gamma

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import POSITIVE, Argument, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior


@dataclass(frozen=True, repr=False)
class InverseGamma(Prior):
    name = "inverse_gamma"
    shape: Argument = argument(POSITIVE)
    scale: Argument = argument(POSITIVE)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        x = sampling.parameter
        kernel = x ** (-self.shape - 1) * exp(-self.scale / x)
        return Density.of(x, self.scale**self.shape / gamma(self.shape) * kernel, 0)
