import random

import mpmath as mp
import pytest
from flint import arb, ctx
from flint import fmpq as Q

from symevidence.balls.functions import g_mixture, g_prior_short, half_cauchy_hh

HALF = Q(1, 2)


def t_test(t, n):
    return Q(n, 4), HALF, Q(n, 2), Q(t * t) / (n - 1 + t * t)


def mixture_by_definition(a, p, m, x):
    def integrand(s):
        h = mp.exp(s)
        return mp.sqrt(a / (mp.pi * h)) * mp.exp(-a / h) * (1 + h) ** -p * (1 - x * h / (1 + h)) ** -m

    start = mp.log(a)
    height = max(integrand(start + k) for k in range(30))
    points = [start + k for k in (-6, -2, 0, 2, 5, 9, 14, 20, 30, 50, 130)]
    return height * mp.quad(lambda s: integrand(s) / height, points, method="gauss-legendre")


@pytest.mark.parametrize(
    "arguments",
    [
        t_test(Q(5, 2), 50),
        t_test(3, 400),
        t_test(0, 2),
        t_test(6, 8),
        t_test(Q(5, 2), 11),
        t_test(40, 27),
        (Q(1, 4), HALF, Q(37, 10), Q(1, 5)),
        t_test(1100, 2),
        t_test(4, 10**9),
        (Q(1, 10**6), HALF, 20, Q(1, 5)),
        (Q(25, 4), Q(3, 2), Q(99, 2), Q(3, 10)),
        (Q(5, 4), 2, Q(19, 2), Q(99, 100)),
        (Q(10**6, 16), 1, Q(10**6 - 1, 2), Q(3, 10**7)),
        (Q(30), 50, 200, Q(9, 10)),
    ],
)
def test_g_mixture(agrees, arguments):
    agrees(g_mixture, mixture_by_definition, *arguments)


@pytest.mark.parametrize("x", [Q(0), Q(1, 50), Q(2, 5), Q(999, 1000)])
@pytest.mark.parametrize(("a", "m"), [(Q(1, 8), Q(1)), (Q(1, 2), Q(7, 2)), (Q(5, 2), Q(5))])
def test_the_series_in_a_covers_its_rest(a, m, x):
    value = g_prior_short.entire_series(arb(a), int(2 * m), x, int(max(6 * a, m)) + 1)
    with mp.workdps(25):
        expected = mixture_by_definition(*(mp.mpf(int(q.p)) / int(q.q) for q in (a, HALF, m, x)))
    assert value.is_finite() and value.rel_accuracy_bits() < 50
    assert value.contains(arb(str(expected)))


def test_random_problems_are_stable(is_stable):
    draw = random.Random(2)
    for _ in range(30):
        n = int(10 ** draw.uniform(0.5, draw.choice([3, 9])))
        is_stable(g_mixture, *t_test(Q(draw.randint(0, draw.choice([600, 110_000])), 100), n))
        r2 = draw.choice([Q(draw.randint(1, 99), 100), 1 - Q(1, 10**12)])
        is_stable(g_mixture, Q(n, 16), Q(draw.randint(1, 9), 2), Q(n - 1, 2), r2)


@pytest.mark.parametrize(("p", "m", "x"), [(HALF, 25, Q(3, 100)), (HALF, 3, Q(0)), (Q(5, 2), 40, Q(1, 20))])
def test_a_range_of_narrow_priors(p, m, x):
    lo, hi = Q(1, 10**4), Q(12, 10**5)
    value = g_mixture(arb(lo).union(arb(hi)), p, m, x)
    assert value.rad() < 0.01
    with mp.workdps(20):
        for a in (lo, hi):
            expected = mixture_by_definition(*(mp.mpf(int(Q(q).p)) / int(Q(q).q) for q in (a, p, m, x)))
            assert value.contains(arb(str(expected)))


@pytest.mark.parametrize("x", [Q(7, 100), Q(-3, 10), Q(1, 2)])
def test_a_range_of_narrow_one_sided_priors(x):
    lo, hi = Q(1, 10**4), Q(12, 10**5)
    value = half_cauchy_hh(9, x, arb(lo).union(arb(hi)))
    assert value.rad() < 0.02
    assert all(value.contains(half_cauchy_hh(9, x, a)) for a in (lo, (lo + hi) / 2, hi))


def test_wide_balls(spans):
    spans(lambda x: g_mixture(100, HALF, 200, x), Q(0), Q(1, 100))
    spans(lambda x: g_mixture(6, 2, 50, x), Q(3, 10), Q(31, 100))
    spans(lambda a: g_mixture(a, HALF, 25, Q(1, 10)), Q(12), Q(13), slack=5)
    spans(lambda x: half_cauchy_hh(49, x, 12), Q(-1, 10), Q(1, 10))


def test_a_thousand_digits_by_two_routes():
    with ctx.workprec(3400):
        series = g_mixture(*t_test(2, 20))
        nearby = g_mixture(5, HALF + Q(1, 2**3500), 10, Q(4, 23))
        assert min(series.rel_accuracy_bits(), nearby.rel_accuracy_bits()) > 3390
        assert series.overlaps(nearby)


@pytest.mark.parametrize(
    "arguments", [(9, HALF, Q(5, 2)), (49, -Q(9, 10), 12), (3, Q(0), 1), (120, Q(9, 10), 300)]
)
def test_half_cauchy_hh(agrees, arguments):
    def reference(nu, x, a):
        # Integrating the effect size out of the normal mixture leaves a Student tail, as a 2F1.
        def tail(y):
            return mp.hyp2f1(nu + 1, 1, (nu + 3) / 2, (1 + y) / 2)

        height = tail(x)
        integral = mp.quad(
            lambda s: mp.exp(-s) * tail(x / mp.sqrt(1 + s / a)) / (height * mp.sqrt(1 + s / a)),
            [0, 1, 3, 8, 20, 45, 95],
            method="gauss-legendre",
        )
        return integral * height / (tail(0) * mp.sqrt(mp.pi * a))

    agrees(half_cauchy_hh, reference, *arguments)


def test_half_cauchy_hh_is_the_mean_that_defines_it():
    nu, x, scale = 5, -0.6, 2

    def integrand(t):
        ratio = mp.exp(-((x * t) ** 2) / 4) * mp.pcfd(-nu - 1, -x * t) / mp.pcfd(-nu - 1, 0)
        return mp.exp(-(1 - x * x) * t * t / 2) * ratio * 2 * scale / (mp.pi * (scale**2 + t * t))

    with mp.workdps(15):
        expected = float(mp.quad(integrand, [0, 3, 10], method="gauss-legendre"))
    assert float(half_cauchy_hh(nu, Q(-3, 5), 2)) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("x", [Q(-1, 3), Q(1, 3)])
def test_half_cauchy_hh_covers_rounded_inputs(x):
    nudge = Q(9, 10**26)
    assert half_cauchy_hh(49, x + arb(0, 1e-25), 12).contains(half_cauchy_hh(49, x + nudge, 12))
    assert half_cauchy_hh(49, x, arb(12, 1e-25)).contains(half_cauchy_hh(49, x, 12 + nudge))


def test_half_cauchy_hh_at_large_sizes(is_stable):
    is_stable(half_cauchy_hh, 10**9, Q(-1, 10**4), 10**15)
    is_stable(half_cauchy_hh, 10**6, Q(3, 4), 250_000)
    assert not half_cauchy_hh(10**6, Q(-3, 4), 250_000).is_finite()
