"""Asymptotic series of the hypergeometric function, and of the mean over g behind the default tests."""

from typing import TYPE_CHECKING

from sympy import Add, Dummy, Expr, Integral, Mul, Poly, Pow, S, factorial, gamma, oo, pi, rf, sqrt

from symevidence.calculus.asymptotics.series import Series, constant
from symevidence.calculus.context import KnownSigns, Undecidable
from symevidence.calculus.integrals import recognise
from symevidence.calculus.kernels import kernel_of
from symevidence.calculus.tidy import as_factors
from symevidence.errors import UnprovedError
from symevidence.special import GMixture
from symevidence.special.rewriting import inert_gamma
from symevidence.special.variables import depends, has_one_range, with_value

if TYPE_CHECKING:
    from symevidence.calculus.asymptotics.expansion import Expander

# How many corrections to a mean over g are taken, by the length of a series. They grow fast.
_ORDERS = {1: 0, 2: 1, 4: 1}


def _times(expander: "Expander", front: Expr, series: Series) -> Series:
    return expander.arithmetic.multiply(expander.expand(front), series)


def hypergeometric(expander: "Expander", a: Expr, b: Expr, c: Expr, z: Expr) -> Series:
    """2F1(a, b; c; z), as c grows, or a, or all three together, or as z tends to 0 or 1."""
    x, arithmetic = expander.x, expander.arithmetic
    a, b = (b, a) if depends(b, x) and not depends(a, x) else (a, b)
    point, rest = arithmetic.limit(expander.expand(z)), as_factors(c - a - b)
    lower = as_factors(c - a), as_factors(c - b)
    if not any(depends(parameter, x) for parameter in (a, b, c)):
        if point == 0:
            return _termwise(expander, a, b, c, z)
        if point == 1 and (side := arithmetic.sign(rest)):
            # Gauss's value, after Euler's transformation if need be.
            value = gamma(c) * gamma(side * rest) / Mul(*map(gamma, lower if side > 0 else (a, b)))
            # The next term is smaller by a power of 1 - z, and so by more than a power of log x.
            series = Series(constant(value).terms, (0, -1))
            return series if side > 0 else _times(expander, Pow(1 - z, rest), series)
    elif not depends(z, x) and arithmetic.sign(1 - z) > 0:
        grows = [arithmetic.limit(expander.expand(parameter)) == oo for parameter in (a, c)]
        if grows[1] and not (depends(a, x) or depends(b, x)):
            return _termwise(expander, a, b, c, z)
        if grows[1] and not any(depends(parameter, x) for parameter in lower):
            return _times(expander, Pow(1 - z, rest), _termwise(expander, *lower, c, z))
        if grows[0] and not (depends(b, x) or depends(c, x)) and min(map(arithmetic.sign, (z, b, c))) > 0:
            # Of the two solutions about z = 1, the other is smaller by a factor of (1 - z)^a.
            front = (
                inert_gamma(-rest) / inert_gamma(a) * gamma(c) / gamma(b) * Pow(1 - z, rest) * z ** (b - c)
            )
            return _times(expander, front, _termwise(expander, 1 - b, c - b, rest + 1, 1 - 1 / z))
    raise UnprovedError("no rule expands this hypergeometric function")


def _termwise(expander: "Expander", a: Expr, b: Expr, c: Expr, z: Expr) -> Series:
    """The power series, which is asymptotic where z/c tends to 0 and a and b are fixed."""
    arithmetic = expander.arithmetic
    terms = [rf(a, k) * rf(b, k) * z**k / (rf(c, k) * factorial(k)) for k in range(arithmetic.length + 1)]
    remainder = Series({}, expander.expand((z / c) ** (arithmetic.length + 1)).size)
    return arithmetic.add(*map(expander.expand, terms), remainder)


def integral(expander: "Expander", node: Integral) -> Series:
    """An integral that the rules know, once the signs are those that hold in the end."""
    if not has_one_range(node) or node.limits[0][1:] != (0, oo):
        raise UnprovedError("no rule expands this integral")
    g = Dummy("g", positive=True)
    integrand = with_value(node.function, node.variables[0], g)

    def signs(expr: Expr) -> set[int]:
        if depends(expr, g):
            raise Undecidable
        return {expander.eventual_sign(expr)}

    value = recognise(KnownSigns(signs), integrand, g, S.Zero, oo, S.Zero, oo).value
    if value.has(Integral) or value is oo:
        raise UnprovedError("no rule expands this integral")
    return expander.expand(kernel_of(integrand, g).constant * value)


def mean_over_g(expander: "Expander", node: GMixture) -> Series:
    """GMixture(a, p, m, x) as a grows, with m/a bounded, p fixed, and x kept from 1.

    With g = a/G for G gamma(1/2), and w = 1/(1 - x), it is w^m a^-p times the mean of G^p h(G/a), where
    h(e) = (1 + e)^(m - p) (1 + w e)^-m is at most 1. The term -m (w - 1) e of log h joins the gamma density's
    own exponent. What is left is a series in 1/a whose remainder is bounded by a polynomial in G, so it is
    integrated term by term.
    """
    (a, p, m, share), arithmetic = node.args, expander.arithmetic
    ends = [arithmetic.limit(expander.expand(part)) for part in (a, m / a, share)]
    if depends(p, expander.x) or ends[0] != oo or {oo, -oo} & set(ends[1:]) or ends[2] == 1:
        raise UnprovedError("no rule expands the mean over g in this limit")
    if min(map(expander.eventual_sign, (p, m, share))) < 0 or expander.eventual_sign(1 - share) <= 0:
        raise UnprovedError("no rule expands the mean over g for these signs")
    order, w = _ORDERS.get(arithmetic.length, 2), as_factors(1 / (1 - share))
    rate, small, draw = 1 + as_factors(m * (w - 1) / a), Dummy(), Dummy()
    weights = [Dummy() for _ in range(order)]
    exponent = Add(*(p * (-small * draw) ** k / k for k in range(1, order + 1)))
    exponent += Add(
        *((-small) ** k * weight * draw ** (k + 1) / (k + 1) for k, weight in enumerate(weights, 1))
    )
    values = {weight: m / a * (1 - w ** (k + 1)) for k, weight in enumerate(weights, 1)}
    polynomial = Poly(Add(*(exponent**j / factorial(j) for j in range(order + 1))), small, draw)
    terms = [
        c.xreplace(values) * a**-i * rf(p + S.Half, j) / rate**j
        for (i, j), c in polynomial.terms()
        if i <= order
    ]
    series = arithmetic.add(*map(expander.expand, terms), Series({}, expander.expand(a ** -(order + 1)).size))
    front = Pow(1 - share, -m) * Pow(a, -p) * gamma(p + S.Half) / sqrt(pi) * Pow(rate, -p - S.Half)
    return _times(expander, front, series)
