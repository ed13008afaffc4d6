"""Rules of quadrature on (-1, 1), for (1 + t)^fraction times an analytic function g."""

from functools import lru_cache
from typing import NamedTuple

from flint import arb, arb_mat, ctx

from symevidence.balls import budget
from symevidence.balls.numbers import HALF, Number, ball
from symevidence.balls.quadrature import legendre_nodes, rule_cost


class Rule(NamedTuple):
    """Exact if g is a polynomial of this degree. The weights are for the whole integrand.

    `norm` is the integral for g = 1, plus the sizes of the rule's terms for it. Let |g| <= M in the ellipse
    whose foci are -1 and 1, and whose semi-axes add up to rho. The Chebyshev series of g, cut at the degree,
    then errs by at most 2 M rho^-degree/(rho - 1), and the rule by `norm` times that.
    """

    nodes: list[arb]
    weights: list[arb]
    degree: int
    norm: arb


def is_gaussian(fraction: Number) -> bool:
    """Whether its rules have twice the degree that their size assures."""
    return not fraction or fraction == HALF


def rule_for(size: int, fraction: Number) -> Rule:
    precision = -(-ctx.prec // 64) * 64
    budget.check_once((size, precision, is_gaussian(fraction)), rule_cost(size))
    if is_gaussian(fraction):
        return _gauss_rule(size, precision, bool(fraction))
    return _interpolating_rule(size, precision, ball(fraction))


@lru_cache(maxsize=128)
def _gauss_rule(size: int, precision: int, is_half: bool) -> Rule:
    """For the fraction 1/2, put 1 + t = 2 u^2: the integrand is then analytic and even in u."""
    with ctx.workprec(precision):
        if is_half:
            pairs = [(2 * u * u - 1, 4 * u * weight) for u, weight in legendre_nodes(2 * size, precision)]
        else:
            pairs = [(t * side, weight) for t, weight in legendre_nodes(size, precision) for side in (1, -1)]
    return Rule([t for t, _ in pairs], [weight for _, weight in pairs], 2 * size - 1 - is_half, arb(4))


@lru_cache(maxsize=16)
def _legendre_weights(size: int, precision: int) -> arb_mat:
    """From values at the Gauss nodes to Legendre coefficients, transposed. The recurrence widens balls."""
    rows = []
    with ctx.workprec(precision := precision + 2 * size):
        for t, weight in zip(*_gauss_rule(size, precision, False)[:2], strict=True):
            row = [weight, weight * t]
            for k in range(1, size - 1):
                row.append(((2 * k + 1) * t * row[k] - k * row[k - 1]) / (k + 1))
            rows.append([term * (k + 0.5) for k, term in enumerate(row)])
    return arb_mat(rows)


def _interpolating_rule(size: int, precision: int, fraction: arb) -> Rule:
    """It integrates the polynomial through g at the Gauss nodes, by the moments of Legendre's polynomials."""
    budget.check(size * size)
    moments, nodes = [2 ** (fraction + 1) / (fraction + 1)], _gauss_rule(size, precision, False).nodes
    for k in range(size - 1):
        moments.append(moments[k] * (fraction - k) / (fraction + k + 2))
    terms = (_legendre_weights(size, precision) * arb_mat(size, 1, moments)).entries()
    weights = [term / (1 + t) ** fraction for term, t in zip(terms, nodes, strict=True)]
    return Rule(nodes, weights, size - 1, sum(map(abs, terms), moments[0]))
