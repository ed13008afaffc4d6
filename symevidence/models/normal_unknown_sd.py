"""The mean and the standard deviation (with divisor n - 1) of n normal draws.

The parameters are the true mean mu, which is tested, and the variance v or its root sigma.
"""

from dataclasses import dataclass
from typing import Any

from sympy import Expr, S, Symbol, sqrt

from symevidence.calculus.context import Context
from symevidence.calculus.families import POSITIVE, REAL, Argument, argument, whole_from
from symevidence.distributions.base import Prior
from symevidence.distributions.nakagami import Nakagami
from symevidence.distributions.normal import Normal
from symevidence.distributions.statements import Law, Name
from symevidence.errors import UndefinedError
from symevidence.models.base import Model, Wording
from symevidence.models.several import Recipe, Sharp
from symevidence.models.t import T
from symevidence.priors.flat import Flat
from symevidence.priors.jeffreys import Jeffreys
from symevidence.priors.normal_inverse_gamma import NormalInverseGamma

MU, V, SIGMA = Name("mu"), Name("v"), Name("sigma")


@dataclass(frozen=True, repr=False)
class NormalUnknownSd(Recipe):
    name = "normal_unknown_sd"
    wording = Wording(
        "a normal mean with unknown variance",
        (
            "{n} normal draws have mean {mean} and standard deviation {sd}. Their true mean is {_}, "
            "and their variance {v}.",
        ),
        "mean=xbar sd=s",
    )
    parameter = Symbol("mu")
    parameters = (MU, V)
    n: Argument = argument(whole_from(2))
    mean: Argument = argument(REAL)
    sd: Argument = argument(POSITIVE)

    def observations(self) -> dict[Name, tuple[Law, Any]]:
        return {
            Name("mean"): (Normal.of(MU, sqrt(V / self.n)), self.mean),
            Name("sd"): (Nakagami.of((self.n - 1) / 2, V), self.sd),
        }

    def priors(self, prior: Prior) -> dict[Name, Law]:
        if isinstance(prior, NormalInverseGamma):
            return {MU: prior.mean_given(V), V: prior.variance()}
        return {MU: prior, V: prior if isinstance(prior, Flat) else Jeffreys()}

    def definitions(self, given: frozenset[Name]) -> dict[Name, Expr]:
        return {V: SIGMA**2} if SIGMA in given else {SIGMA: sqrt(V)}

    def sharp_null(
        self, context: Context, null: Any, prior: Prior | None, null_prior: Prior | None
    ) -> Sharp | None:
        if null_prior is None and isinstance(prior, NormalInverseGamma) and type(null) is not tuple:
            null_prior = prior.variance_given(null)
        return None if null_prior is None or type(null) is tuple else Sharp({MU: null}, {V: null_prior})

    def test(self, context: Context, null: Any, alternative: str) -> tuple[Model, Expr]:
        if not isinstance(null, Expr):
            raise UndefinedError("the p-value is defined for a point null of the mean, such as 0")
        t = context.define("t", (self.mean - null) * sqrt(self.n) / self.sd, real=True)
        return T(0, 2).substituted(t=t, n1=self.n), S.Zero

    def lost_df(self) -> Argument:
        return 1
