"""Sampling properties of the normal mean: its variance, a test that looks twice, and an empty interval."""

from sympy import Expr, Integral, S, Symbol, exp, oo, pi, sqrt

from symevidence import models, priors
from symevidence.calculus.domain import Domain
from symevidence.calculus.identity.proof import is_identity
from symevidence.calculus.steps import Step
from symevidence.calculus.tidy import tidy
from symevidence.errors import InputError, UnprovedError
from symevidence.formula.api import derive, formula_of
from symevidence.formula.formula import Formula
from symevidence.special import Label, Phi, Root
from symevidence.theory.arguments import fresh, read, required
from symevidence.theory.cases import Pick, by_cases
from symevidence.theory.conclusions import conclude


@by_cases
def mean_variance(pick: Pick, n: object = "n", sigma: object = "sigma") -> Formula:
    """The variance of the mean of n normal draws."""
    size, sd = read(n=n, sigma=sigma)
    mean = fresh("xbar", size, sd)
    density = pick(derive("likelihood", model=models.normal(size, mean, sd), at=0))
    label = Label(r"\mathrm{Var}(\bar{X})", "Var(mean)")
    variance = tidy(-1 / tidy(density.expr.diff(mean) / density.expr).diff(mean))
    reason = "A normal density's variance is −1 over the curvature of its logarithm."
    return conclude(label, [Step("curvature", reason, label, variance)], [density])


def two_stage_error(n: object = "n", m: object = "m", alpha: object = "0.05") -> Formula:
    """The error rate of a z test at level alpha after n draws and, unless it rejects, after m more."""
    first, more, level = read(n=n, m=m, alpha=alpha)
    conditions = required(
        (first > 0, "n must be positive"), (more > 0, "m must be positive"), *_probability("alpha", level)
    )
    z, c = (fresh(name, first, more, level) for name in "zc")
    cutoff = Root(2 * Phi(-c) - level, c, 0, oo)
    beyond = Phi(tidy(sqrt(first / more)) * z - tidy(sqrt(1 + first / more)) * c)
    second = sqrt(2 / pi) * Integral(exp(-(z**2) / 2) * beyond, (z, -c, c))
    label = Label(r"\mathrm{error}", "error")
    steps = [
        Step("cutoff", "Each stage rejects when |z| is past the value whose p is α.", c, cutoff),
        Step(
            "second statistic",
            "Given z, the second statistic is normal with mean z √(n/(n + m)) and variance m/(n + m).",
            Label(r"P(z_2 > c \mid z)", "P(z2 > c | z)"),
            beyond,
        ),
        Step(
            "second stage",
            "Average this over the z that did not reject. The lower tail gives as much again.",
            Label(r"P(\text{only the second rejects})", "P(only the second rejects)"),
            second,
        ),
        Step("sum", "Add the first stage.", label, level + second.xreplace({c: cutoff})),
    ]
    return conclude(label, steps, conditions=conditions)


@by_cases
def mixture_coverage(pick: Pick, c: object = "c", theta: object = "theta") -> Formula:
    """P(1 - c <= x <= c) when x is normal(1, 1) with probability theta, and otherwise normal(0, 1)."""
    end, weight = read(c=c, theta=theta)
    conditions = required(
        (end > S.Half, "c must be above 1/2"),
        *((bound, "theta must be in [0, 1]") for bound in (weight >= 0, weight <= 1)),
    )
    # Under a flat prior the posterior of a normal mean is the sampling distribution, moved to the data.
    first, second = (
        pick(derive("posterior_inside", models.normal(1, mean, 1), priors.flat(), (1 - end, end)))
        for mean in (0, 1)
    )
    event = r"(1 - c \le x \le c)"
    label = Label(rf"P_\theta{event}", "coverage")
    mixed = (1 - weight) * first.expr + weight * second.expr
    steps = [
        Step(
            "first", "The mass of the interval under normal(0, 1).", Label(f"P_0{event}", "P_0"), first.expr
        ),
        Step("second", "Its mass under normal(1, 1).", Label(f"P_1{event}", "P_1"), second.expr),
        Step("mixture", "Weight the two.", label, mixed),
    ]
    if is_identity(first.expr, second.expr, Domain.of(conditions)):
        reason = "As Φ(−x) = 1 − Φ(x), the two are equal, and the weight θ drops out."
        steps.append(Step("symmetry", reason, label, first.expr))
    return conclude(label, steps, conditions=conditions)


@by_cases
def mixture_cutoff(pick: Pick, level: object = "0.95") -> Formula:
    """The c at which that probability is `level`. By symmetry it is the same for every theta."""
    (wanted,) = read(level=level)
    conditions = required(*_probability("level", wanted))
    c: Symbol = fresh("c", wanted)
    coverage = pick(mixture_coverage(c, 0), given=[c > S.Half], throughout=[c])
    label = Label("c", "c")
    step = Step(
        "root", "The coverage rises from 0 to 1 with c.", label, Root(coverage.expr - wanted, c, S.Half, oo)
    )
    return conclude(label, [*coverage.steps, step], conditions=conditions)


def mixture_region(x: object, level: object = "0.95") -> tuple[int, int] | None:
    """The confidence region for theta after seeing x: all of (0, 1), or None for the empty set."""
    (seen,) = read(x=x)
    room = formula_of(mixture_cutoff(level).expr - S.Half - abs(seen - S.Half))
    if room.symbols:
        raise InputError("a region needs numbers for x and level")
    value = room.evaluate(digits=1)
    if value.lower < 0 <= value.upper:
        raise UnprovedError("could not prove on which side of the cutoff x lies")
    return (0, 1) if value.lower >= 0 else None


def _probability(name: str, value: Expr) -> list[tuple[Expr, str]]:
    message = f"{name} must be between 0 and 1, not {value}"
    return [(value > 0, message), (value < 1, message)]
