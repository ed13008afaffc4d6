"""At a few bits the truncation errors are large, so a bound that is too small shows."""

import random

import mpmath as mp
from flint import arb, ctx
from flint import fmpq as Q

from symevidence.balls.functions import bessel_k, g_mixture, gamma_mass, hh
from symevidence.balls.functions.hypergeometric import gauss_series
from symevidence.balls.functions.power_integral import power_integral


def holds(ball, expected):
    return ball.is_finite() and ball.contains(arb(mp.nstr(expected, 28)))


def test_series_tail():
    draw = random.Random(3)
    for _ in range(60):
        a, b, z = draw.randint(1, 40), draw.randint(1, 40), draw.randint(1, 95)
        c = draw.randint(1, 80)
        with ctx.workprec(12):
            ball = gauss_series(Q(a, 2), Q(b, 2), Q(c, 2), Q(z, 100), 10_000)
        assert holds(ball, mp.hyp2f1(a / 2, b / 2, c / 2, mp.mpf(z) / 100))


def test_quadrature_of_tricomi_integrals():
    draw = random.Random(4)
    for _ in range(30):
        a, b, rate = draw.randint(1, 80), draw.randint(-80, 80), draw.randint(1, 200)
        with ctx.workprec(12):
            ball = power_integral(Q(rate, 8), [(0, Q(a, 4) - 1), (-1, Q(b - a, 4) - 1)], Q(0), None)
        assert holds(ball, mp.gamma(a / 4) * mp.hyperu(a / 4, b / 4, rate / 8))


def test_rough_balls_hold_the_sharp_ones():
    draw = random.Random(5)
    for _ in range(40):
        n, y = draw.randint(2, 600), Q(draw.randint(1, 99), 8)
        for function, *arguments in [
            (hh, n, y - 6),
            (g_mixture, Q(n, 4), Q(1 + n % 3, 2), Q(n, 2), y * y / (n + y * y)),
            (gamma_mass, n, n + 20 * y, arb("inf")),
            (bessel_k, n, y),
        ]:
            with ctx.workprec(12):
                rough = function(*arguments)
            assert rough.is_finite()
            assert rough.contains(function(*arguments).mid())
