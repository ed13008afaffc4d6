"""The uniform prior on an interval."""

from dataclasses import dataclass

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import REAL, Argument, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior


@dataclass(frozen=True, repr=False)
class Uniform(Prior):
    name = "uniform"
    lo: Argument = argument(REAL)
    hi: Argument = argument(REAL)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        context.require(self.lo, "<", self.hi, "uniform needs lo < hi, not {a} and {b}")
        return Density.of(sampling.parameter, 1 / (self.hi - self.lo), self.lo, self.hi)
