"""The mean of n normal draws with a known standard deviation."""

from dataclasses import dataclass
from typing import Self

from sympy import Expr, Symbol, oo, sqrt

from symevidence.calculus.context import Context
from symevidence.calculus.families import POSITIVE, REAL, SIZE, Argument, argument
from symevidence.distributions import normal
from symevidence.models.base import GrowingEstimate, Model, Resize, Sample, Wording


@dataclass(frozen=True, repr=False)
class Normal(Model):
    name = "normal"
    wording = Wording(
        "a normal mean",
        (
            "The mean of {n} normal draws is {mean}. Their true mean is {_}, "
            "and their standard deviation is {sd}.",
        ),
        "mean=xbar sd=sigma",
        "{mean} is normal, with mean {_} and standard deviation {sd}.",
    )
    space = (-oo, oo)
    statistic = "mean"
    totally_positive = True
    n: Argument = argument(SIZE)
    mean: Argument = argument(REAL)
    sd: Argument = argument(POSITIVE)

    @classmethod
    def summarising(cls, sample: Sample) -> Self | None:
        law, theta, size, y, total, _ = sample
        is_mean = isinstance(law, normal.Normal) and law.mean == theta and not law.sd.has(theta)
        return cls.of(size, total(y) / size, law.sd) if is_mean else None

    def density(self, context: Context, theta: Symbol) -> Expr:
        return normal.Normal.of(theta, self.sd / sqrt(self.n)).density(self.mean)

    def over_sizes(self, null: Expr, first: Resize, last: Resize) -> GrowingEstimate:
        """The score is n (mean - null). The mean's density is sqrt(n) times a factor that falls with n."""

        def carried(x: Expr, own: Resize) -> tuple[Expr, Expr]:
            score = own(self.n) * (x - null)
            return null + score / first(self.n), null + score / last(self.n)

        return GrowingEstimate(sqrt(first(self.n) / last(self.n)), carried, last(self.n / self.sd**2))
