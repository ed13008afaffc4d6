import mpmath as mp
import pytest
from flint import fmpq as Q

from symevidence.balls.functions import bessel_k, voigt


@pytest.mark.parametrize(
    "arguments", [(0, Q(1, 10**9)), (-Q(7, 2), 3), (40, 35), (Q(1001, 3), 20), (2, 10**9), (150, 900)]
)
def test_bessel_k(agrees, arguments):
    agrees(bessel_k, mp.besselk, *arguments)


@pytest.mark.parametrize("x", [1, 10**9, 10**15])
def test_bessel_k_keeps_its_recurrence_at_huge_orders(x):
    order = 10**9
    step = bessel_k(order - 1, x) + bessel_k(order, x) * Q(2 * order, x)
    assert step.rel_accuracy_bits() > 90
    assert step.overlaps(bessel_k(order + 1, x))
    assert bessel_k(order + 1, x).is_finite()


@pytest.mark.parametrize(
    "arguments", [(0, 1), (-3, Q(1, 2)), (1000, Q(1, 10**9)), (8, Q(1, 10**40)), (2, 10**8), (10**7, 3)]
)
def test_voigt(agrees, arguments):
    def reference(x, y):
        with mp.workdps(150):
            z = mp.mpc(y, -x)
            return (mp.exp(z * z) * mp.erfc(z)).real

    agrees(voigt, reference, *arguments)


def test_wide_balls(spans):
    spans(lambda x: bessel_k(5, x), Q(2), Q(3))
    spans(lambda order: bessel_k(order, 2), Q(-1), Q(1))
    spans(lambda x: voigt(x, 1), Q(-1), Q(1))
    spans(lambda y: voigt(1, y), Q(3), Q(31, 10), slack=4)
