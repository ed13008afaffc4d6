"""R^2 of a linear regression on p predictors and an intercept, under Zellner's g-prior for the slopes.

The parameter is g, so a prior is one for g, and the null g = 0 says that all slopes are zero. In place of
R^2, give F with its degrees of freedom. With `r2_null` and `p_null`, the null is that smaller model.
"""

from dataclasses import dataclass

from sympy import Dummy, Expr, Mul, S, Symbol, oo

from symevidence.calculus.context import Context
from symevidence.calculus.elimination import total
from symevidence.calculus.families import NOT_NEGATIVE, POSITIVE, SIZE, Argument, Kind, argument
from symevidence.calculus.products import Product
from symevidence.calculus.regions import Piece
from symevidence.calculus.signs import Variable
from symevidence.calculus.tidy import tidy
from symevidence.distributions.gamma import Gamma
from symevidence.errors import UndefinedError
from symevidence.models.base import Model, Wording

_SHARE = Kind("at least 0 and below 1", ((">=", 0), ("<", 1)))
_ANSWERED = (
    *(prefix + name for prefix in ("", "log_", "log10_", "bic_") for name in ("bf01", "bf10")),
    "posterior_null",
    "p_value",
)
_ABOUT_G = (
    "posterior_mean",
    "posterior_sd",
    "posterior_quantile",
    "credible_interval",
    "posterior_density",
    "prior_density",
)


def _squares(df: Expr, variance: Expr) -> Gamma:
    """The distribution of a sum of squares."""
    return Gamma.of(df / 2, 1 / (2 * variance))


@dataclass(frozen=True, repr=False)
class Regression(Model):
    name = "regression"
    wording = Wording(
        "a linear regression",
        (
            "{p} predictors explain the share {r2} of the variance of {n} cases. "
            "The slopes have a g-prior with factor {_}.",
            "{p} predictors explain the share {r2} of the variance of {n} cases, and {p_null} of them "
            "explain {r2_null}. In both models the slopes have a g-prior with factor {_}.",
        ),
        "r2=R2 f=F r2_null=R2_0 p_null=p_0",
    )
    parameter = Symbol("g")
    space = (S.Zero, oo)
    statistic = "r2"
    test_has_sides = False
    totally_positive = True
    includes_ends = True
    only_null = S.Zero
    r2: Argument = argument(_SHARE, None)
    n: Argument = argument(SIZE, None)
    p: Argument = argument(SIZE, None)
    f: Argument = argument(NOT_NEGATIVE, None)
    df1: Argument = argument(POSITIVE, None)
    df2: Argument = argument(POSITIVE, None)
    r2_null: Argument = argument(_SHARE, None)
    p_null: Argument = argument(SIZE, None)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_form([("r2", "n", "p"), ("f", "df1", "df2"), ("r2", "n", "p", "r2_null", "p_null")])

    def standard(self, context: Context) -> "Regression":
        if self.f is not None:
            r2 = context.define("R2", self.f * self.df1 / (self.f * self.df1 + self.df2), nonnegative=True)
            context.assume(r2, "<", 1)
            return self.substituted(r2=r2, n=self.df1 + self.df2 + 1, p=self.df1)
        context.require(self.n, ">=", self.p + 2, "regression needs n of at least p + 2 = {b}, not {a}")
        if self.p_null is not None:
            context.require(self.p_null, "<", self.p, "p_null ({a}) must be less than p ({b})")
            context.require(
                self.r2_null, "<=", self.r2, "r2_null ({a}) cannot exceed r2 ({b}) in a nested model"
            )
        return self

    def check_question(self, context: Context, quantity: str, null: object) -> None:
        of_one_model = ("marginal", "rb", *_ABOUT_G) if self.p_null is None else ()
        if quantity not in (*_ANSWERED, *of_one_model):
            raise UndefinedError(
                f"{quantity} is not defined for regression, whose slopes are integrated out: ask for a Bayes"
                " factor, posterior_null or p_value"
            )

    def nested(self) -> "tuple[Regression, Regression] | None":
        if self.p_null is None:
            return None
        smaller = self.substituted(r2=self.r2_null, p=self.p_null, r2_null=None, p_null=None)
        share = (self.r2 - self.r2_null) / (1 - self.r2_null)
        return smaller, smaller.substituted(r2=share, n=self.n - self.p_null, p=self.p - self.p_null)

    def least_squares(self) -> tuple[Expr, Expr, Expr]:
        return self.n, self.p - (self.p_null or 0), (1 - self.r2) / (1 - (self.r2_null or 0))

    def density(self, context: Context, theta: Symbol) -> Expr:
        """Given g and the error variance v, the explained and the residual sum of squares are independent.

        R^2 is the first one's share of the two, whose density is theirs with v integrated out under 1/v.
        """
        df = context.define("df2", self.n - 1 - self.p, positive=True)
        residual, explained = context.define("u", 1 - self.r2, positive=True), Dummy("R2", positive=True)
        v, g = Variable.on("v", S.Zero), Variable.on("g", S.Zero)
        sums = _squares(self.p, v * (1 + g)).density(explained) * _squares(df, v).density(residual)
        with context.unrecorded():
            parts = Product(context, total(context, [Piece(sums / v, (v,))]), thorough=True)
        powers = (base.xreplace({explained: 1 - residual}).expand() ** p for base, p in parts.powers.items())
        return tidy(parts.constant).xreplace({explained: self.r2}) * Mul(*powers).xreplace({g: theta})

    def outcomes(self, theta: Expr) -> tuple[Expr, Expr]:
        return S.Zero, S.One

    def lost_df(self) -> Argument:
        return None if self.p is None else self.p + 1
