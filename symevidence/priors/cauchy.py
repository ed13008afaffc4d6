"""The Cauchy prior."""

from dataclasses import dataclass

from sympy import pi

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import POSITIVE, REAL, Argument, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior


@dataclass(frozen=True, repr=False)
class Cauchy(Prior):
    name = "cauchy"
    loc: Argument = argument(REAL)
    scale: Argument = argument(POSITIVE)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        x = sampling.parameter
        return Density.of(x, self.scale / (pi * (self.scale**2 + (x - self.loc) ** 2)))
