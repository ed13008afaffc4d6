import random

import mpmath as mp
import pytest
from flint import arb, ctx
from flint import fmpq as Q

from symevidence.balls.functions import beta_mass, exact_beta_mass, gamma_mass, normal_mass

INF = arb("inf")


def beta_reference(a, b, lo, hi):
    with mp.workdps(200):
        return mp.betainc(a, b, lo, hi, regularized=True)


def peak_mass(log_density, lo, hi):
    top = max(log_density(lo), log_density(hi))
    return mp.exp(top) * mp.quad(lambda u: mp.exp(log_density(u) - top), mp.linspace(lo, hi, 5))


@pytest.mark.parametrize(
    ("lo", "hi"),
    [
        (-1, 2),
        (-INF, -500),
        (40, INF),
        (-INF, 3),
        (-30, -29),
        (842_000, INF),
        (40, 40 + Q(1, 2**100)),
        (2, 1),
    ],
)
def test_normal_mass(agrees, lo, hi):
    def reference(lo, hi):
        with mp.workdps(100):
            return mp.ncdf(-lo) - mp.ncdf(-hi) if lo > 0 else mp.ncdf(hi) - mp.ncdf(lo)

    agrees(normal_mass, reference, lo, hi)


@pytest.mark.parametrize(
    "arguments",
    [
        (10, 20, 0, Q(1, 3)),
        (Q(1, 2), Q(1, 2), Q(1, 10), Q(9, 10)),
        (Q(1, 1000), 7, Q(1, 10**9), Q(1, 2)),
        (5, Q(1, 1000), 0, 1 - Q(1, 2**20)),
        (9000, 1, 0, Q(1, 2)),
        (Q(3, 2), 100, Q(9, 10), 1),
        (3, 4, Q(1, 2), Q(1, 2) + Q(1, 2**120)),
    ],
)
def test_beta_mass(agrees, arguments):
    agrees(beta_mass, beta_reference, *arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        (Q(1, 2), 2, INF),
        (200, 0, 180),
        (200, 180, 300),
        (150, 400, INF),
        (Q(1, 1000), Q(1, 10**6), 1),
        (3, 10**5, INF),
    ],
)
def test_gamma_mass(agrees, arguments):
    agrees(gamma_mass, lambda s, lo, hi: mp.gammainc(s, lo, hi, regularized=True), *arguments)


def test_masses_near_the_peak_of_a_billion_observations(agrees):
    def beta(a, b, lo, hi):
        scale = mp.loggamma(a + b) - mp.loggamma(a) - mp.loggamma(b)
        return peak_mass(lambda u: (a - 1) * mp.log(u) + (b - 1) * mp.log(1 - u) + scale, lo, hi)

    def gamma(s, lo, hi):
        return peak_mass(lambda u: (s - 1) * mp.log(u) - u - mp.loggamma(s), lo, hi)

    with mp.workdps(50):
        agrees(beta_mass, beta, 10**9, 2 * 10**9, Q(33333, 10**5), Q(33335, 10**5))
        agrees(gamma_mass, gamma, 10**9, 10**9 - 10**4, 10**9 + 10**5)


def test_random_extremes_are_stable(is_stable):
    draw = random.Random(1)
    for _ in range(25):
        a, b, x = (Q(draw.randint(1, 99), 10) * Q(10) ** draw.randint(-3, 8) for _ in range(3))
        is_stable(beta_mass, a, b, 0, x / (x + b))
        is_stable(beta_mass, a, b, a / (a + b), 1)
        is_stable(gamma_mass, a, x, INF)
        is_stable(gamma_mass, a, min(a, x) / 2, a)


def test_ends_outside_the_support():
    assert normal_mass(-INF, INF) == beta_mass(2, 3, -1, 2) == gamma_mass(2, -INF, INF) == 1
    assert normal_mass(3, 3) == beta_mass(2, 3, 1, 2) == gamma_mass(2, -2, 0) == gamma_mass(2, 3, 3) == 0
    assert not beta_mass(0, 1, 0, 1).is_finite()


def test_wide_balls(spans):
    spans(lambda x: normal_mass(x, INF), Q(5), Q(6))
    spans(lambda x: beta_mass(300, 700, Q(1, 4), x), Q(29, 100), Q(31, 100))
    spans(lambda a: beta_mass(a, 700, Q(1, 3), 1), Q(290), Q(310))
    spans(lambda b: beta_mass(30, b, 0, Q(1, 3)), Q(50), Q(70))
    spans(lambda s: gamma_mass(s, 0, 40), Q(35), Q(45))


def test_a_thousand_digits():
    with ctx.workprec(3400):
        value = beta_mass(1000, 2000, 0, Q(1, 3))
        assert value.rel_accuracy_bits() > 3390
        assert value.overlaps(exact_beta_mass(1000, 2000, 0, Q(1, 3)))


def test_exact_beta_mass():
    assert exact_beta_mass(2, 2, Q(1, 4), 1) == 1 - (3 * Q(1, 4) ** 2 - 2 * Q(1, 4) ** 3)
    assert exact_beta_mass(2, 3, 0, Q(1, 2)) == Q(6 + 4 + 1, 16)
    assert exact_beta_mass(Q(1, 2), 1, Q(1, 9), Q(1, 4)) == Q(1, 2) - Q(1, 3)
    assert exact_beta_mass(1, Q(3, 2), 0, Q(3, 4)) == 1 - Q(1, 8)
    assert exact_beta_mass(10**9, 10**9, 0, Q(1, 2)) == Q(1, 2)
    assert exact_beta_mass(Q(1, 2), 1, 0, Q(1, 2)) is None
    assert exact_beta_mass(10**9, 3, 0, Q(1, 3)) is None
