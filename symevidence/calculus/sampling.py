"""A model as the rest of the engine sees it: the density of one statistic, given one parameter."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from sympy import Expr, S, Symbol

from symevidence.balls.slopes import log_slope
from symevidence.calculus.kernels import coefficients, kernel_of
from symevidence.calculus.tidy import as_factors
from symevidence.special.variables import depends


@dataclass(frozen=True)
class Sampling:
    """`density` gives that of `statistic`, which is a variable. A bare likelihood has no statistic."""

    parameter: Symbol
    space: tuple[Expr, Expr]
    size: Expr | None
    statistic: Symbol | None
    density: Callable[[], Expr]

    @cached_property
    def score(self) -> Expr:
        return log_slope(kernel_of(self.density(), self.parameter).rest, self.parameter)

    def typical_outcome(self) -> Expr | None:
        """The mean of the statistic, where the score is linear in it: the score has mean zero."""
        line = None if self.statistic is None else coefficients(self.score, self.statistic, 1)
        return as_factors(-line[0] / line[1]) if line and len(line) == 2 else None

    def information(self) -> Expr | None:
        """Fisher's information, where the score is linear in the statistic or free of it."""
        if self.statistic is None:
            return None
        if not depends(self.score, self.statistic):
            return as_factors(self.score ** S(2))
        mean = self.typical_outcome()
        return (
            None
            if mean is None
            else as_factors(-self.score.diff(self.parameter).xreplace({self.statistic: mean}))
        )
