import itertools

import mpmath as mp
import pytest
from flint import acb, arb
from flint import fmpq as Q

from symevidence.balls.functions import half_correlation, hyp2f1, hyp2f1_bound

HALF = Q(1, 2)


@pytest.mark.parametrize(
    "arguments",
    [
        (Q(49, 2), Q(49, 2), 26, Q(9, 100)),
        (1, 1, Q(5, 2), 1 - Q(1, 2**40)),
        (Q(99, 2), 1, Q(5, 2), Q(99, 100)),
        (2, 1, Q(7, 2), HALF),
        (HALF, HALF, Q(5, 2), Q(99, 100)),
        (Q(3, 2), Q(3, 2), Q(61, 2), Q(7, 10)),
        (200, Q(5, 3), 4, Q(999, 1000)),
        (300, 70, 90, -20),
        (-Q(7, 2), 2, Q(1, 3), -3),
        (3, 4, 5, 0),
    ],
)
def test_against_mpmath(agrees, arguments):
    agrees(hyp2f1, mp.hyp2f1, *arguments)


@pytest.mark.parametrize(
    ("n", "z"), list(itertools.product([3, 40, 1000, 10**9], [Q(3, 10**7), HALF, 1 - Q(1, 10**12)]))
)
def test_correlation_and_regression_at_any_size(is_stable, n, z):
    is_stable(hyp2f1, Q(n - 1, 2), Q(n - 1, 2), Q(n + 2, 2), z)
    is_stable(hyp2f1, Q(n - 1, 2), 1, Q(5, 2), z)
    is_stable(hyp2f1, HALF, HALF, n - HALF, z)
    is_stable(hyp2f1, 3 * HALF, 3 * HALF, n + HALF, z)


def test_balls(spans):
    spans(lambda z: hyp2f1(50, 50, Q(103, 2), z), Q(1, 10), Q(2, 10))
    spans(lambda z: hyp2f1(HALF, HALF, 10, z), Q(-1, 10), Q(9, 10))
    spans(lambda c: hyp2f1(50, 1, c, HALF), Q(2), Q(3))
    rounded = hyp2f1(HALF, HALF, 10, arb(3, 1e-25) / 4)
    assert rounded.contains(hyp2f1(HALF, HALF, 10, Q(3, 4) + Q(1, 5 * 10**25)))
    assert rounded.rad() < 1e-24
    assert not hyp2f1(1, 2, 3, arb(1, 0.1)).is_finite()


@pytest.mark.parametrize(("x", "y"), [(0.5, 0), (-3, 1), (1.5, 0.5), (0.7, -2)])
@pytest.mark.parametrize("parameters", [(0.5, 0.5, 1.5), (1.5, 1.5, 20.5), (6, 1, 2.5)])
def test_bound_on_a_box(parameters, x, y):
    bound = hyp2f1_bound(*(Q(*p.as_integer_ratio()) for p in parameters), acb(arb(x, 0.25), arb(y, 0.25)))
    assert bound.is_finite()
    for dx, dy in itertools.product([-0.25, 0, 0.25], repeat=2):
        assert abs(mp.fp.hyp2f1(*parameters, complex(x + dx, y + dy))) <= float(bound)


def test_no_bound_on_the_cut():
    assert not hyp2f1_bound(HALF, HALF, 5, acb(arb(1, 0.1), arb(0, 0.1))).is_finite()


@pytest.mark.parametrize(
    "arguments", [(20, Q(3, 10), Q(19, 2)), (60, -Q(8, 10), 31), (4, Q(6, 10), 1), (200, Q(9, 10), 99)]
)
def test_half_correlation(agrees, arguments):
    def reference(n, r, e):
        def integrand(p):
            return (1 - p * p) ** e * (1 - r * p) ** (1.5 - n) * mp.hyp2f1(0.5, 0.5, n - 0.5, (1 + r * p) / 2)

        height = max(integrand(0), integrand(r))
        return height * mp.quad(lambda p: integrand(p) / height, [0, 0.8, 0.9, 1])

    agrees(half_correlation, reference, *arguments)


def test_half_correlation_on_a_wide_ball(spans):
    spans(lambda r: half_correlation(30, r, Q(29, 2)), Q(-1, 20), Q(1, 20))
