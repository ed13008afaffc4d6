"""Kernels with a Gaussian factor."""

from sympy import Add, Expr, Mul, S, Symbol, exp, oo, pi, sqrt

from symevidence.calculus.kernels import coefficients, parabola
from symevidence.calculus.rules.base import Closed, Task, mapped
from symevidence.calculus.tidy import as_factors, size, tidy
from symevidence.special import Hh, NormalMass, Voigt
from symevidence.special.variables import depends

_MAX_MOMENT = 8


def as_normal(task: Task) -> tuple[Expr, Expr, Expr] | None:
    """The exponential as area times a normal density: the area, the mean and the sd."""
    found = parabola(task.kernel.exponent, task.kernel.x)
    if found is None or not task.context.less(found.curvature, 0):
        return None
    sd = sqrt(-1 / (2 * found.curvature))
    return sqrt(2 * pi) * sd * exp(found.top), found.centre, sd


def _standard_score(end: Expr, mean: Expr, sd: Expr) -> Expr:
    score = tidy(mapped(end, mean, sd))
    return score if end in (oo, -oo) else min(score, tidy(as_factors(end - mean) / sd), key=size)


def gaussian(task: Task) -> Closed | None:
    powers, z = task.kernel.powers, Symbol("z")
    if not all(power.is_Integer and power > 0 for power in powers.values()):
        return None
    factor = Mul(*(base**power for base, power in powers.items()))
    if coefficients(factor, task.kernel.x, _MAX_MOMENT) is None or (found := as_normal(task)) is None:
        return None
    area, mean, sd = found
    lo, hi = (_standard_score(end, mean, sd) for end in (task.a, task.b))
    if not powers:
        reason = "Complete the square: the kernel is that of a normal density."
        return Closed("gaussian", reason, area * NormalMass(lo, hi), ("normal", (mean, sd), -oo, oo))
    weights = coefficients(factor.xreplace({task.kernel.x: mean + sd * z}), z, _MAX_MOMENT) or []
    reason = "Complete the square: what remains is a moment of a normal density."
    return Closed("gaussian moments", reason, area * _moments(weights, lo, hi))


def _moments(weights: list[Expr], lo: Expr, hi: Expr) -> Expr:
    """The integral of a polynomial times the standard normal density, by parts from the top term down."""
    weights, boundary = list(weights), [S.Zero] * len(weights)
    for degree in range(len(weights) - 1, 0, -1):
        boundary[degree - 1] = weights[degree]
        if degree > 1:
            weights[degree - 2] += (degree - 1) * weights[degree]

    def edge(end: Expr) -> Expr:
        if end in (oo, -oo):
            return S.Zero
        return tidy(Add(*(c * end**k for k, c in enumerate(boundary)))) * exp(-(end**2) / 2) / sqrt(2 * pi)

    return tidy(weights[0]) * NormalMass(lo, hi) + edge(lo) - edge(hi)


def voigt(task: Task) -> Closed | None:
    if not task.is_whole_line or list(task.kernel.powers.values()) != [-1]:
        return None
    (base,) = task.kernel.powers
    lorentz = parabola(base, task.kernel.x)
    if (
        lorentz is None
        or (found := as_normal(task)) is None
        or not task.context.less(0, lorentz.top / lorentz.curvature)
    ):
        return None
    area, mean, sd = found
    width = sqrt(lorentz.top / lorentz.curvature)
    profile = Voigt((mean - lorentz.centre) / (sqrt(2) * sd), width / (sqrt(2) * sd))
    value = area * sqrt(pi / 2) * profile / (sd * width * lorentz.curvature)
    return Closed("voigt", "A normal density convolved with a Cauchy is the Voigt profile.", value)


def noncentral_factor(task: Task) -> tuple[Expr, Expr, Expr] | None:
    """The kernel's factor Hh(nu, slope x), with nu and the slope."""
    if (factor := task.kernel.only(Hh)) is None:
        return None
    nu, y = factor.args
    line = coefficients(y, task.kernel.x, 1)
    return None if line is None or line[0] != 0 or depends(nu, task.kernel.x) else (factor, nu, line[1])


def noncentral(task: Task) -> Closed | None:
    factor = noncentral_factor(task)
    if (
        not task.is_whole_line
        or factor is None
        or len(task.kernel.powers) > 1
        or not (found := as_normal(task))
    ):
        return None
    (_, nu, slope), (area, mean, sd) = factor, found
    spread = tidy(1 + slope**2 * sd**2)
    reason = "Integrate under the integral that defines H: a normal shift only rescales it."
    return Closed("noncentral", reason, area * spread ** (nu / 2) * Hh(nu, slope * mean / sqrt(spread)))
