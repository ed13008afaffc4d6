"""The integrals that a special function, or another integral, is known to equal."""

from collections.abc import Iterator

import sympy
from sympy import Dummy, Expr, Integral, Mul, S, beta, exp, gamma, oo, pi, sqrt

from symevidence import special
from symevidence.calculus.domain import Domain
from symevidence.calculus.identity.closing import closed
from symevidence.calculus.kernels import parabola
from symevidence.special.variables import depends, has_one_range

HAVE_INTEGRALS = (special.Special, sympy.besselk, sympy.erfc)


def integral_forms(node: Expr, domain: Domain) -> Iterator[Expr]:
    """Each is a constant times one integral, and equals the node throughout the domain."""
    for form in _definitions(node, domain):
        yield form
        constant, integral = form.as_independent(Integral, as_Add=False)
        if isinstance(integral, Integral) and (mixture := _as_scale_mixture(integral, domain)) is not None:
            yield constant * mixture


def _definitions(node: Expr, domain: Domain) -> Iterator[Expr]:
    u = Dummy("u", positive=True)

    def are_positive(*values: Expr) -> bool:
        return all(domain.strict_sign(value) == 1 for value in values)

    match node:
        case Integral():
            yield node
        case special.Hyp2F1(args=(a, b, c, z)):
            for first, second in ((a, b), (b, a)):
                if are_positive(second, c - second):
                    yield special.Hyp2F1(first, second, c, z).as_integral()
        case special.Hyp1F1(args=(a, c, z)) if are_positive(a, c - a):
            yield Integral(u ** (a - 1) * (1 - u) ** (c - a - 1) * exp(z * u), (u, 0, 1)) / beta(a, c - a)
        case special.HypU(args=(a, _, z)) if are_positive(a, z):
            yield node.as_integral()
        case sympy.besselk(args=(order, z)) if are_positive(z):
            yield Integral(u ** (order - 1) * exp(-z * (u + 1 / u) / 2), (u, 0, oo)) / 2
        case special.Phi(args=(z,)):
            yield Integral(exp(-((u - z) ** 2) / 2), (u, 0, oo)) / sqrt(2 * pi)
        case sympy.erfc(args=(z,)):
            yield 2 * Integral(exp(-((u + z) ** 2)), (u, 0, oo)) / sqrt(pi)
        case special.Voigt(args=(x, y)):
            w = Dummy("w", real=True)
            yield y / pi * Integral(exp(-(w**2)) / (y**2 + (x - w) ** 2), (w, -oo, oo))
        case special.Hh() | special.BetaMass() | special.GammaMass() | special.StudentMass():
            yield node.as_integral()


def _as_scale_mixture(integral: Integral, domain: Domain) -> Expr | None:
    """With a Student kernel q^-p as the integral of g^(-p - 1) exp(-q/g)/Gamma(p), in the other order."""
    if not has_one_range(integral):
        return None
    x, g = integral.variables[0], Dummy("g", positive=True)
    for factor in Mul.make_args(integral.function):
        base, power = factor.as_base_exp()
        quadratic = None if depends(power, x) else parabola(base, x)
        if quadratic is None:
            continue
        top, curvature, centre = quadratic
        if all(domain.strict_sign(part) == 1 for part in (top, curvature, -power)):
            rest = Mul(*(other for other in Mul.make_args(integral.function) if other != factor))
            normal = exp(-curvature * (x - centre) ** 2 / g)
            inner = closed(Integral(rest * normal, *integral.limits), domain.within(Domain.of((), {g: g})))
            if not inner.has(Integral):
                return Integral(inner * g ** (power - S.One) * exp(-top / g), (g, 0, oo)) / gamma(-power)
    return None
