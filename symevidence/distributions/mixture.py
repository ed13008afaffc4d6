"""The first prior with probability w, and otherwise the second."""

from dataclasses import dataclass

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.families import REAL, Argument, Kind, argument
from symevidence.calculus.sampling import Sampling
from symevidence.distributions.base import PRIOR, UNIT_INTERVAL, Prior


@dataclass(frozen=True, repr=False)
class Mixture(Prior):
    name = "mixture"
    w: Argument = argument(UNIT_INTERVAL)
    first: Prior = argument(PRIOR)
    second: Prior = argument(PRIOR)

    @property
    def outcome(self) -> Kind:  # type: ignore[override]
        return self.first.outcome if self.first.outcome is self.second.outcome else REAL

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        parts = [
            prior.distribution(context, sampling)
            .proper(context, f"{prior.name}, in a mixture,", may_cancel=False)
            .times(weight)
            for weight, prior in ((self.w, self.first), (1 - self.w, self.second))
            if context.less(0, weight)
        ]
        terms, atoms = (
            tuple(item for part in parts for item in getattr(part, kind)) for kind in ("terms", "atoms")
        )
        return Density(sampling.parameter, terms, atoms)
