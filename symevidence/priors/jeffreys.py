"""Jeffreys' prior: the square root of the model's Fisher information."""

from dataclasses import dataclass

from sympy import Mul

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.sampling import Sampling
from symevidence.distributions.base import Prior
from symevidence.errors import UndefinedError
from symevidence.special import Label
from symevidence.special.variables import depends


@dataclass(frozen=True, repr=False)
class Jeffreys(Prior):
    name = "jeffreys"

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        x = sampling.parameter
        information = sampling.information()
        if information is None:
            raise UndefinedError(
                "jeffreys needs the Fisher information, and none was found for this model"
                ": state the prior with custom"
            )
        reason = "Jeffreys' prior is the root of the Fisher information, here up to a constant factor."
        context.step("fisher information", reason, Label("I", "I"), information)
        pairs = (part.as_base_exp() for part in Mul.make_args(information) if depends(part, x))
        kernel = Mul(*(base ** (power / 2) for base, power in pairs))
        return Density.of(x, kernel, *sampling.space, normalised=False)
