"""What a model with several parameters must state."""

from dataclasses import dataclass

from sympy import Expr

from symevidence.models.base import Model


@dataclass(frozen=True, repr=False)
class SeveralParameters(Model):
    """`space` is the range of the parameter of interest, or of each one."""

    statistic = None

    def joint_density(self, *parameters: Expr) -> Expr:
        """The density, or probability, of the data."""
        raise NotImplementedError
