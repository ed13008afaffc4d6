"""A t statistic, by its noncentral t density. The parameter is the standardised effect size.

In place of t, give Cohen's d, or means and standard deviations. `df` overrides the degrees of freedom.
Lists for t and the sizes are several studies with a common effect.
"""

from dataclasses import dataclass
from typing import Any

from sympy import Expr, S, Symbol, exp, gamma, oo, pi, sqrt

from symevidence.balls.compiler import Guard
from symevidence.calculus.context import Context
from symevidence.calculus.families import POSITIVE, REAL, SIZE, Argument, argument
from symevidence.errors import InputError
from symevidence.models.base import GrowingEstimate, Model, Resize, Wording
from symevidence.models.several_t import SeveralT
from symevidence.special import Hh, IfLess
from symevidence.special.outcomes import NoncentralBelow

_FREE_OF_SIZES = ("p_value", "min_bf01", "ev_asymptotic")


def _is_list(given: Any) -> bool:
    return hasattr(given, "__len__") and not isinstance(given, str)


@dataclass(frozen=True, repr=False)
class T(Model):
    name = "t"
    wording = Wording(
        "a t test",
        (
            "Groups of {n1} and {n2} normal draws give the statistic {t}. The standardised effect is {_}.",
            "A sample of {n1} normal draws gives the statistic {t}. The standardised effect is {_}.",
            "The statistic is {t}, with {df} degrees of freedom, from a sample of size {n1}. "
            "The standardised effect is {_}.",
            "The statistic is {t}, with {df} degrees of freedom. The standardised effect is {_}.",
        ),
        "df=nu mean=xbar sd=s mean1=xbar_1 mean2=xbar_2 sd1=s_1 sd2=s_2",
        "{t} is a t statistic with {df} degrees of freedom and noncentrality {_}.",
        for_several="Several studies share the standardised effect {_}: {call}.",
    )
    parameter = Symbol("delta")
    space = (-oo, oo)
    statistic = "t"
    totally_positive = True
    keeps_central_mode = True  # as a shifted normal over a random scale
    size = "n1"
    t: Argument = argument(REAL, None)
    n1: Argument = argument(SIZE, None)
    n2: Argument = argument(SIZE, None)
    d: Argument = argument(REAL, None)
    mean: Argument = argument(REAL, None)
    sd: Argument = argument(POSITIVE, None)
    mean1: Argument = argument(REAL, None)
    sd1: Argument = argument(POSITIVE, None)
    mean2: Argument = argument(REAL, None)
    sd2: Argument = argument(POSITIVE, None)
    df: Argument = argument(POSITIVE, None)

    def __new__(cls, *arguments: Any, **named: Any) -> Any:
        statistic = arguments[0] if arguments else named.get("t")
        if _is_list(statistic):
            return SeveralT.called(arguments, named)
        if statistic is None and any(map(_is_list, named.values())):
            raise InputError(
                "several studies are given by their t values, as in t(t=[2.1, 0.4], n1=[30, 45]): t is"
                " d*sqrt(n1), or for two groups d*sqrt(n1*n2/(n1 + n2))"
            )
        return super().__new__(cls)

    def __post_init__(self) -> None:
        super().__post_init__()
        groups = ("n1",) if self.n2 is None else ("n1", "n2")
        summary = ("mean", "sd") if self.n2 is None else ("mean1", "sd1", "mean2", "sd2")
        forms = [("t", *groups), ("d", *groups), (*summary, *groups), ("t", "df"), ("t", *groups, "df")]
        self.check_form(forms)

    def _sizes(self) -> tuple[Expr, Expr]:
        """The degrees of freedom and the effective sample size."""
        if self.n1 is None:
            return self.df, self.df + 1
        if self.n2 is None:
            return self.df or self.n1 - 1, self.n1
        return self.df or self.n1 + self.n2 - 2, self.n1 * self.n2 / (self.n1 + self.n2)

    def standard(self, context: Context) -> "T":
        nu, size = self._sizes()
        context.require(nu, ">", 0, "t needs at least 1 degree of freedom, not {a}")
        if self.t is not None:
            return self
        if self.sd1 is not None:
            pooled = ((self.n1 - 1) * self.sd1**2 + (self.n2 - 1) * self.sd2**2) / nu
            d = (self.mean1 - self.mean2) / sqrt(pooled)
        else:
            d = self.mean / self.sd if self.d is None else self.d
        return self.substituted(t=context.define("t", d * sqrt(size), "The t statistic.", real=True))

    def check_question(self, context: Context, quantity: str, null: object) -> None:
        is_point = isinstance(null, Expr)
        if is_point and (self.mean is not None or self.mean1 is not None):
            mean = "mean" if self.n2 is None else "mean1"
            message = (
                "the null of t is an effect size, and with data as means {a} could be a mean too. To test a"
                f" raw value, take it from the data, as in {mean}=... - {{a}}, with null 0. To test an"
                " effect size, give the data as t or d"
            )
            context.require(null, "==", 0, message)
        needs_sizes = self.n1 is None and not (null == 0 and quantity in _FREE_OF_SIZES)
        if needs_sizes and not context.check(Guard(self.df, "whole")):
            raise InputError(
                f"df = {context.show(self.df)} is not that of one sample, and an effect size needs the"
                " sizes: for Welch's test give t(t=..., n1=..., n2=..., df=...)"
            )

    def least_squares(self) -> tuple[Expr, Expr, Expr]:
        nu, _ = self._sizes()
        return nu + 1 if self.n1 is None else self.n1 + (self.n2 or 0), S.One, nu / (nu + self.t**2)

    def least_size(self) -> int:
        return 2

    def resized(self, size: Expr) -> "T":
        """Two groups are planned to be equal."""
        return self.substituted(n1=size, n2=self.n2 and size, df=None)

    def density(self, context: Context, theta: Symbol) -> Expr:
        nu, size = self._sizes()
        nu = context.define("nu", nu, "The degrees of freedom.", positive=True)
        size = context.define("N", size, "The effective sample size.", positive=True)
        spread = nu + self.t**2
        constant = (
            nu ** (nu / 2) * spread ** (-(nu + 1) / 2) / (sqrt(pi) * 2 ** ((nu - 1) / 2) * gamma(nu / 2))
        )
        return (
            constant
            * exp(-nu * size * theta**2 / (2 * spread))
            * Hh(nu, self.t * sqrt(size) * theta / sqrt(spread))
        )

    def lower_tail(self, theta: Expr, x: Expr) -> Expr:
        nu, size = self._sizes()
        return NoncentralBelow(nu, theta * sqrt(size), x)

    def over_sizes(self, null: Expr, first: Resize, last: Resize) -> GrowingEstimate | None:
        """The ratio is a multiple of E exp(delta sqrt(N) x U), for x = t/sqrt(nu + t^2) and U a chi.

        Here nu < (E U)^2 < nu + 1. The estimate t/sqrt(N) is a function of a normal mean and of a chi-square
        over nu. Each has for density a constant that rises with the size, times a factor that falls with it.
        """
        if null != 0 or self.df is not None or self.n1 is None:
            return None
        groups = [size for size in (self.n1, self.n2) if size is not None]
        nu, size = sum(groups) - len(groups), 1 / sum(1 / group for group in groups)
        constant = sqrt(size) * (nu / 2) ** (nu / 2) * exp(-nu / 2) / gamma(nu / 2)

        def outcome(score: Expr, at: Resize) -> Expr:
            """The t, at the last size, of the estimate that has sqrt(N nu) x = score at this size."""
            room = at(size) - score**2 / at(nu)
            return IfLess(S.Zero, room, score * sqrt(last(size) / at(size) / room), oo)

        def carried(t: Expr, own: Resize) -> tuple[Expr, Expr]:
            root = t * sqrt(own(size) / (own(nu) + t**2))
            least = root * sqrt(own(nu) * first(nu / (nu + 1)))
            return outcome(root * sqrt(own(nu + 1)), first), outcome(least, last)

        return GrowingEstimate(first(constant) / last(constant), carried, last(size))

    def lost_df(self) -> Argument:
        return 1
