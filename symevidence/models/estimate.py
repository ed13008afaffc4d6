"""An estimate with its standard error. The parameter is the effect on the raw scale.

The likelihood is normal or, with `df`, a shifted t. In place of `se`, give a confidence interval from `lo` to
`hi`, whose `level` is 0.95 unless stated.
"""

from dataclasses import dataclass

from sympy import Dummy, Expr, Rational, Symbol, erfinv, oo, sqrt

from symevidence.calculus.context import Context
from symevidence.calculus.families import POSITIVE, PROBABILITY, REAL, Argument, argument
from symevidence.distributions.normal import Normal
from symevidence.distributions.student_t import StudentT
from symevidence.errors import InputError
from symevidence.models.base import Model, Wording
from symevidence.special import Crossing, StudentMass


@dataclass(frozen=True, repr=False)
class Estimate(Model):
    name = "estimate"
    wording = Wording(
        "a raw effect",
        (
            "The estimate of {_} is {value}, with a normal error of standard deviation {se}.",
            "The estimate of {_} is {value}, with standard error {se} on {df} degrees of freedom.",
        ),
        "value=x se=s df=nu lo=l hi=u",
    )
    space = (-oo, oo)
    statistic = "value"
    size = None
    value: Argument = argument(REAL, None)
    se: Argument = argument(POSITIVE, None)
    df: Argument = argument(POSITIVE, None)
    lo: Argument = argument(REAL, None)
    hi: Argument = argument(REAL, None)
    level: Argument = argument(PROBABILITY, None)

    def __post_init__(self) -> None:
        super().__post_init__()
        given = self.arguments.keys() - {"df"}
        if given != {"value", "se"} and given - {"value", "level"} != {"lo", "hi"}:
            raise InputError(
                "estimate takes value and se, or an interval's lo and hi with an optional value and level;"
                f" either may have df. It was given ({', '.join(self.arguments)})"
            )

    @property
    def totally_positive(self) -> bool:  # type: ignore[override]
        return self.df is None  # under a shifted t, a wild estimate says nothing

    def student_error(self) -> tuple[Expr, Expr] | None:
        return None if self.df is None else (self.df, self.se)

    def standard(self, context: Context) -> "Estimate":
        if self.se is not None:
            return self
        context.require(self.lo, "<", self.hi, "lo ({a}) must be below hi ({b}) in estimate")
        level = self.level or Rational(19, 20)
        if self.df is None:
            quantile = sqrt(2) * erfinv(level)
        else:
            q = Dummy("q", positive=True)
            quantile = Crossing(StudentMass(self.df, -q, q) - level, q, 0, oo)
        quantile = context.define(
            "q", quantile, "The interval's half-width, in standard errors.", positive=True
        )
        se = context.define("se", (self.hi - self.lo) / (2 * quantile), "The standard error.", positive=True)
        if self.value is None:
            middle = context.define("value", (self.lo + self.hi) / 2, "The estimate.", real=True)
            return self.substituted(value=middle, se=se)
        for relation, end in ((">=", self.lo), ("<=", self.hi)):
            context.require(self.value, relation, end, "the estimate ({a}) lies outside its interval")
        return self.substituted(se=se)

    def density(self, context: Context, theta: Symbol) -> Expr:
        error = Normal.of(theta, self.se) if self.df is None else StudentT.of(self.df, theta, self.se)
        return error.density(self.value)
