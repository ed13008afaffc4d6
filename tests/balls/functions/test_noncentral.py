import itertools

import mpmath as mp
import pytest
from flint import acb, arb
from flint import fmpq as Q

from symevidence.balls.functions import hh, hh_lift, hh_slope


def by_definition(nu, y):
    peak = (y + mp.sqrt(y * y + 4 * (nu + 1))) / 2
    width = peak / mp.sqrt(nu + 1 + peak * peak)
    top = nu * mp.log(peak) - (peak - y) ** 2 / 2
    points = sorted({max(0, peak + k * width) for k in (-90, -14, -4, 0, 4, 14, 90)})
    return mp.exp(top) * mp.quad(lambda u: mp.exp(nu * mp.log(u) - (u - y) ** 2 / 2 - top), points)


def by_cylinder_function(nu, y):
    return mp.gamma(nu + 1) * mp.exp(-y * y / 4) * mp.pcfd(-nu - 1, -y)


@pytest.mark.parametrize(
    ("nu", "y"), list(itertools.product([0, Q(1, 3), 5, 80], [-50, -4, 0, Q(5, 8), 9, 300]))
)
def test_small_orders(agrees, nu, y):
    agrees(hh, by_cylinder_function, nu, y)


@pytest.mark.parametrize(("nu", "y"), [(10**4, -30), (10**9, Q(1, 1024)), (10**9, 1100)])
def test_large_orders(agrees, nu, y):
    with mp.workdps(50):
        agrees(hh, by_definition, nu, y)


@pytest.mark.parametrize(("nu", "y"), [(0, -3), (0, 20), (Q(1, 2), 1), (7, -20), (90, 40)])
def test_slope(agrees, nu, y):
    def reference(nu, y):
        with mp.workdps(150):
            return by_cylinder_function(nu + 1, y) / by_cylinder_function(nu, y) - y

    agrees(hh_slope, reference, nu, y)


def test_balls(spans):
    spans(lambda y: hh(9, y), Q(-1), Q(1))
    spans(lambda y: hh_slope(9, y), Q(-30), Q(30))
    for y in (-7, 7):
        assert hh(9, arb(y, 1e-25)).contains(hh(9, y + Q(9, 10**26)))
        assert hh(9, arb(y, 1e-25)).rel_accuracy_bits() > 77


@pytest.mark.parametrize(("nu", "x", "radius"), [(4, -3, 1), (30, 1, 0.5), (1, 1000, 200)])
def test_bound_is_above_the_box_and_close_to_it(nu, x, radius):
    slope = hh_slope(nu, x).mid()
    bound = float(hh(nu, x) * hh_lift(nu, acb(arb(x, radius), arb(0, radius))))
    shifts = [mp.mpc(*shift) for shift in itertools.product([-radius, 0, radius], repeat=2)]
    largest = max(abs(by_cylinder_function(nu, x + z) * mp.exp(-float(slope) * z)) for z in shifts)
    assert largest <= bound <= 2 * largest
