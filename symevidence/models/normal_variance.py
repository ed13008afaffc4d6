"""The sum of squares of n normal draws about their known mean. The parameter is the variance."""

from dataclasses import dataclass
from typing import Self

from sympy import Expr, S, Symbol, oo

from symevidence.calculus.context import Context
from symevidence.calculus.families import POSITIVE, SIZE, Argument, argument
from symevidence.distributions import gamma, normal
from symevidence.models.base import Model, Sample, Wording


@dataclass(frozen=True, repr=False)
class NormalVariance(Model):
    name = "normal_variance"
    wording = Wording(
        "a normal variance",
        ("{n} normal draws of variance {_} have the sum of squares {ss} about their true mean.",),
        "ss=S",
    )
    parameter = Symbol("v")
    space = (S.Zero, oo)
    statistic = "ss"
    totally_positive = True
    parameter_is_variance = True
    n: Argument = argument(SIZE)
    ss: Argument = argument(POSITIVE)

    @classmethod
    def summarising(cls, sample: Sample) -> Self | None:
        law, theta, size, y, total, _ = sample
        is_variance = isinstance(law, normal.Normal) and law.sd**2 == theta and not law.mean.has(theta)
        return cls.of(size, total((y - law.mean) ** 2)) if is_variance else None

    def density(self, context: Context, theta: Symbol) -> Expr:
        return gamma.Gamma.of(self.n / 2, 1 / (2 * theta)).density(self.ss)

    def outcomes(self, theta: Expr) -> tuple[Expr, Expr]:
        return S.Zero, oo

    def lost_df(self) -> Argument:
        return 1
