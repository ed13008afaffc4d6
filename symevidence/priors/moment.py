"""The moment prior, which vanishes at its centre: z^2 times a normal density, where z = (x - loc)/scale."""

from dataclasses import dataclass, replace

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import POSITIVE, REAL, Argument, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior
from symevidence.priors.normal import Normal


@dataclass(frozen=True, repr=False)
class Moment(Prior):
    name = "moment"
    loc: Argument = argument(REAL)
    scale: Argument = argument(POSITIVE)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        normal = Normal(0, 1).substituted(mean=self.loc, sd=self.scale).distribution(context, sampling)
        return replace(normal.times((sampling.parameter - self.loc) ** 2 / self.scale**2), normalised=True)
