"""Student's t prior, shifted and scaled."""

from dataclasses import dataclass

from sympy import S, beta, sqrt

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import POSITIVE, REAL, Argument, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior


@dataclass(frozen=True, repr=False)
class StudentT(Prior):
    name = "student_t"
    df: Argument = argument(POSITIVE)
    loc: Argument = argument(REAL)
    scale: Argument = argument(POSITIVE)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        x = sampling.parameter
        kernel = (1 + (x - self.loc) ** 2 / (self.df * self.scale**2)) ** (-(self.df + 1) / 2)
        return Density.of(x, kernel / (self.scale * sqrt(self.df) * beta(self.df / 2, S.Half)))
