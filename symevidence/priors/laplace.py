"""The Laplace, or double exponential, prior."""

from dataclasses import dataclass

from sympy import Abs, exp

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import POSITIVE, REAL, Argument, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior


@dataclass(frozen=True, repr=False)
class Laplace(Prior):
    name = "laplace"
    loc: Argument = argument(REAL)
    scale: Argument = argument(POSITIVE)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        x = sampling.parameter
        return Density.of(x, exp(-Abs(x - self.loc, evaluate=False) / self.scale) / (2 * self.scale))
