"""The beta prior on (0, 1)."""

from dataclasses import dataclass

from sympy import beta

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import POSITIVE, Argument, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior


@dataclass(frozen=True, repr=False)
class Beta(Prior):
    name = "beta"
    a: Argument = argument(POSITIVE)
    b: Argument = argument(POSITIVE)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        x = sampling.parameter
        area = beta(self.a, self.b) if 1 not in (self.a, self.b) else 1 / (self.a * self.b)
        return Density.of(x, x ** (self.a - 1) * (1 - x) ** (self.b - 1) / area, 0, 1)
