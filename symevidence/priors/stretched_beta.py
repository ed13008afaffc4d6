"""beta(1/kappa, 1/kappa), stretched to (-1, 1)."""

from dataclasses import dataclass

from sympy import S, beta

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import POSITIVE, Argument, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior


@dataclass(frozen=True, repr=False)
class StretchedBeta(Prior):
    name = "stretched_beta"
    kappa: Argument = argument(POSITIVE, 1)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        x = sampling.parameter
        area = 2 if self.kappa == 1 else beta(S.Half, 1 / self.kappa)
        return Density.of(x, (1 - x**2) ** (1 / self.kappa - 1) / area, -1, 1)
