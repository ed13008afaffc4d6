"""A user's own prior. It need not be normalised, and its range is by default the parameter space."""

from dataclasses import dataclass

from sympy import Expr, Symbol

from symevidence.calculus.context import Context
from symevidence.calculus.custom import in_terms_of
from symevidence.calculus.densities import Density
from symevidence.calculus.families import END, EXPRESSION, VARIABLE, Argument, argument
from symevidence.calculus.sampling import Sampling
from symevidence.priors.base import Prior


@dataclass(frozen=True, repr=False)
class Custom(Prior):
    name = "custom"
    density: Expr = argument(EXPRESSION)
    parameter: Symbol = argument(VARIABLE, "theta")
    lo: Argument = argument(END, None)
    hi: Argument = argument(END, None)

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        x = sampling.parameter
        lo, hi = (
            end if given is None else given
            for given, end in zip((self.lo, self.hi), sampling.space, strict=True)
        )
        return Density.of(
            x, in_terms_of(context, self.density, self.parameter, x, lo, hi), lo, hi, normalised=False
        )
