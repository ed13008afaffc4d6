"""The hyper-g prior for regression."""

from dataclasses import dataclass

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import Argument, Kind, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior


@dataclass(frozen=True, repr=False)
class HyperG(Prior):
    name = "hyper_g"
    a: Argument = argument(Kind("above 2", ((">", 2),)))

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        g = sampling.parameter
        return Density.of(g, (self.a - 2) / 2 * (1 + g) ** (-self.a / 2), 0)
