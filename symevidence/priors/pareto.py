"""The Pareto prior, from `scale` upwards."""

from dataclasses import dataclass

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import POSITIVE, Argument, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior


@dataclass(frozen=True, repr=False)
class Pareto(Prior):
    name = "pareto"
    shape: Argument = argument(POSITIVE)
    scale: Argument = argument(POSITIVE)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        x = sampling.parameter
        return Density.of(x, self.shape * self.scale**self.shape * x ** (-self.shape - 1), self.scale)
