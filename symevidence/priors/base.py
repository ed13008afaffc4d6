"""What a prior must state."""

from dataclasses import dataclass
from typing import Any

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import Family, Kind, read_family
from symevidence.calculus.sampling import Sampling

PRIORS: dict[str, type["Prior"]] = {}


@dataclass(frozen=True, repr=False)
class Prior(Family):
    """A subclass is known by its `name` as soon as it is defined."""

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            PRIORS[cls.name] = cls

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        """The density of the model's parameter."""
        raise NotImplementedError


def read_prior(given: Any) -> Prior:
    return read_family(given, Prior, PRIORS)


PRIOR = Kind("a prior", read=read_prior)
