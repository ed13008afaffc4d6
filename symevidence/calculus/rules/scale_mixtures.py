"""Scale mixtures of normals, which lie behind the default t test and the Zellner-Siow prior."""

from typing import NamedTuple

from sympy import Dummy, Expr, Integral, S, exp, oo, pi, sqrt

from symevidence.calculus.kernels import parabola
from symevidence.calculus.rules.base import Closed, Task
from symevidence.calculus.rules.gaussian import noncentral_factor
from symevidence.calculus.rules.powers import monomials
from symevidence.calculus.rules.transforms import half_line_powers
from symevidence.calculus.tidy import as_factors, tidy
from symevidence.special import GMixture, HalfCauchyHh, Hh


def g_mixture(task: Task) -> Closed | None:
    """x^(-3/2) exp(-scale/x) (1 + d x)^q (1 + e x)^r."""
    terms = monomials(task) or {}
    if set(terms) != {-1} or (found := half_line_powers(task)) is None or found[1] != -3 * S.Half:
        return None
    (constant, _, first, second), scale = found, -terms[S.NegativeOne]
    if not task.context.less(0, scale):
        return None
    share = as_factors(1 - second.slope / first.slope)
    mean = GMixture(tidy(scale * first.slope), tidy(-second.power - first.power), -second.power, share)
    reason = "What remains is a mean over an inverse gamma density, with no closed form."
    return Closed("integral", reason, constant * sqrt(pi / scale) * mean)


class GaussianCauchy(NamedTuple):
    """exp(curvature x^2)/base, where the base is top (1 + x^2/squared_scale)."""

    base: Expr
    top: Expr
    squared_scale: Expr
    curvature: Expr


def gaussian_cauchy(task: Task, *others: Expr) -> GaussianCauchy | None:
    """The kernel without these other factors, if it is a centred Gaussian times a centred Cauchy."""
    kernel = task.kernel.without(*others)
    if list(kernel.powers.values()) != [-1]:
        return None
    (base,) = kernel.powers
    cauchy, gaussian = parabola(base, kernel.x), parabola(kernel.exponent, kernel.x)
    if cauchy is None or gaussian is None or (cauchy.centre, gaussian.centre, gaussian.top) != (0, 0, 0):
        return None
    squared = tidy(cauchy.top / cauchy.curvature)
    return (
        GaussianCauchy(base, cauchy.top, squared, gaussian.curvature)
        if task.context.less(0, squared)
        else None
    )


def cauchy_mixture(task: Task) -> Closed | None:
    """A centred Gaussian, a centred Cauchy and Hh."""
    kernel, x, factor = task.kernel, task.kernel.x, noncentral_factor(task)
    if factor is None or (found := gaussian_cauchy(task, factor[0])) is None:
        return None
    (base, top, squared, curvature), (_, nu, slope) = found, factor
    if (task.a, task.b) in ((0, oo), (-oo, 0)):
        size = as_factors(slope**2 - 2 * curvature)
        share = tidy((slope if task.b is oo else -slope) / sqrt(size))
        value = pi * sqrt(squared) / (2 * top) * Hh(nu, 0) * HalfCauchyHh(nu, share, size * squared / 2)
        return Closed("integral", "Over one side the integral has no closed form.", value)
    if not task.is_whole_line:
        return None
    g = Dummy("g", positive=True)
    mixing, normal = squared / (2 * top) * exp(-squared / (2 * g)) / g**2, exp(-(x**2) / (2 * g))
    reason = "The Cauchy is a normal whose variance g has an inverse gamma distribution."
    task.context.step("scale mixture", reason, 1 / base, Integral(mixing * normal, (g, 0, oo)))
    inner = task.integrate(kernel.without(base).rest * normal, x, -oo, oo)
    reason = "Exchange the two integrals, as the integrand is positive."
    return Closed("scale mixture", reason, task.integrate(tidy(mixing * inner), g, S.Zero, oo))
