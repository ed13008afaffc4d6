"""Very large samples, and data very far from what the prior expects."""

import pytest
from mpmath import mp

import symevidence as se


@pytest.mark.parametrize("a", [0.5, 2.5, 30])
def test_a_large_table_with_both_margins_fixed(a):
    w, x, y, z = 4000, 9000, 3100, 7000
    got = se.evaluate(
        "bf10", f"contingency([[{w}, {x}], [{y}, {z}]], both)", f"dirichlet({a})", "independence"
    )
    with mp.workdps(25):
        w, x, y, z, a = map(mp.mpf, (w, x, y, z, a))
        total = 1
        for first, second, third, fourth in ((w, z, x, y), (x, y, w, z)):  # two cells rise, and two fall
            weight = 1
            for k in range(int(min(third, fourth))):
                weight *= (first + k + a) / (first + k + 1) * (second + k + a) / (second + k + 1)
                weight *= (third - k) / (third - k - 1 + a) * (fourth - k) / (fourth - k - 1 + a)
                total += weight
        null = mp.binomial(w + x, w) * mp.binomial(y + z, y) / mp.binomial(w + x + y + z, w + y)
        assert abs(mp.mpf(str(got)) * total * null - 1) < 1e-14


def test_a_table_of_billions_with_both_margins_fixed():
    """Under dirichlet(2) the weight of the table with the diagonal k is (k + 1)^2 (2n - k + 1)^2."""
    n = 10**9
    factors = [
        se.evaluate("bf10", f"contingency([[{n}, {n}], [{n}, {n}]], both)", f"dirichlet({a})", "independence")
        for a in (1, 2)
    ]
    total = ((2 * n + 2) ** 5 - (2 * n + 2)) // 30
    assert float(factors[1]) / float(factors[0]) == pytest.approx(
        (n + 1) ** 4 * (2 * n + 1) / total, rel=1e-13
    )


def test_a_relative_belief_region_far_from_the_kink_of_the_prior():
    """The posterior is normal, with its mean moved by 1/2 towards zero. The region is centred on the data."""
    ((lo, hi),) = se.evaluate("rb_region", "normal(1, -120, 1)", "laplace(0, 2)")
    half = mp.findroot(lambda w: mp.ncdf(w - 0.5) - mp.ncdf(-w - 0.5) - 0.95, 2)
    assert [float(lo), float(hi)] == pytest.approx([-120 - half, -120 + half], rel=1e-13)
