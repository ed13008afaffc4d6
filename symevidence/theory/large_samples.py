"""What happens as the sample or the prior's width grows. The model is normal, and the null is at 0."""

from operator import sub
from typing import Any

import sympy
from sympy import Expr, S, Symbol, oo, sqrt

from symevidence import models, priors
from symevidence.calculus.level_sets import expanded_log
from symevidence.calculus.steps import Step
from symevidence.calculus.tidy import tidy
from symevidence.errors import InputError, choice
from symevidence.formula.api import derive
from symevidence.formula.formula import Formula
from symevidence.options import OPTIONS
from symevidence.special import GammaMass, Label, Phi
from symevidence.special.variables import differentiated
from symevidence.theory.arguments import fresh, read, required
from symevidence.theory.cases import Pick, by_cases
from symevidence.theory.conclusions import combined, conclude
from symevidence.theory.formulas import limit_of


def lindley_limit(
    quantity: object = "bf01",
    grow: object = "n",
    z: object = "z",
    n: object = "n",
    sigma: object = "sigma",
    tau: object = "tau",
    **options: object,
) -> Formula:
    """Jeffreys and Lindley: a quantity's limit as n or tau grows, while the z statistic stays the same."""
    score, size, sd, width = read(z=z, n=n, sigma=sigma, tau=tau)
    for option in options:
        choice("option", option, OPTIONS)
    growing = {"n": size, "tau": width}[choice("thing to grow", grow, ("n", "tau"))]
    if not isinstance(growing, Symbol):
        raise InputError(f"{grow} grows without bound, so it takes no value")
    return limit_of(
        _normal_mean(quantity, size, score * sd / sqrt(size), sd, width, null=0, **options), growing, oo
    )


def interval_limit(
    quantity: object = "posterior_null",
    z: object = "z",
    b: object = "b",
    sigma: object = "sigma",
    tau: object = "tau",
) -> Formula:
    """The same for the null [-b, b] as n grows, with the sample mean z standard errors above b."""
    score, edge, sd, width = read(z=z, b=b, sigma=sigma, tau=tau)
    required((edge > 0, f"b must be positive, not {edge}"))
    n = fresh("n", score, edge, sd, width)
    return limit_of(
        _normal_mean(quantity, n, edge + score * sd / sqrt(n), sd, width, null=(-edge, edge)), n, oo
    )


def bias_limit(at: object = 0, sigma: object = "sigma", tau: object = "tau") -> Formula:
    """The probability of evidence against the null as n grows, when the true mean is `at`."""
    truth, sd, width = read(at=at, sigma=sigma, tau=tau)
    n = fresh("n", truth, sd, width)
    return limit_of(_normal_mean("bias_against", n, 0, sd, width, null=0, at=truth), n, oo)


@by_cases
def bias_cutoff(pick: Pick, n: object = "n", sigma: object = "sigma", tau: object = "tau") -> Formula:
    """The |z| past which the data are evidence against the null."""
    size, sd, width = read(n=n, sigma=sigma, tau=tau)
    z = fresh("z", size, sd, width)
    rb = pick(_normal_mean("rb", size, z * sd / sqrt(size), sd, width, null=0))
    logarithm = expanded_log(rb.expr)
    square = tidy(-2 * logarithm.subs(z, 0) / differentiated(differentiated(logarithm, z), z))
    label = Label("c_n", "c_n")
    steps = [
        Step("logarithm", "The logarithm is a parabola in z.", Label(r"\ln \mathrm{RB}", "ln RB"), logarithm),
        Step(
            "root",
            "RB is at most 1 outside the zeros of the parabola.",
            label,
            sqrt(sympy.expand_log(square, force=True)),
        ),
    ]
    return conclude(label, steps, [rb])


@by_cases
def ev_asymptotic_error(
    pick: Pick, model: object, prior: object, null: object, reference: object = None
) -> Formula:
    """The exact e-value less the large-sample one that the likelihood ratio test implies, for any problem."""
    exact = pick(derive("ev", model=model, prior=prior, null=null, reference=reference))
    approximate = pick(derive("ev_asymptotic", model=model, prior=prior, null=null))
    label = Label(r"(\mathrm{ev} - \mathrm{ev}_{\infty})", "(ev - ev_asymptotic)")
    tail = _as_normal_tail(approximate.expr)
    step = Step("difference", "Subtract the approximation.", label, combined(sub, exact.expr, tail))
    return conclude(label, [step], [exact, approximate])


def _as_normal_tail(expr: Expr) -> Expr:
    """The chi-square tail of z^2 on one degree of freedom, in the form that can cancel the exact value's."""
    if not (isinstance(expr, GammaMass) and expr.args[::2] == (S.Half, oo)):
        return expr
    scale, square = expr.args[1].as_coeff_Mul()
    return 2 * Phi(-sqrt(2 * scale) * abs(square.base)) if square.is_Pow and square.exp == 2 else expr


def _normal_mean(quantity: object, n: Expr, mean: Expr | int, sd: Expr, tau: Expr, **problem: Any) -> Formula:
    return derive(str(quantity), model=models.normal(n, mean, sd), prior=priors.normal(0, tau), **problem)
