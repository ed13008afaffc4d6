from statistics import NormalDist

import pytest

import symevidence as se


def test_an_end_of_an_interval_may_be_a_point_mass():
    spike, slab = (NormalDist(0, variance**0.5).pdf(0.8) for variance in (0.09, 1.09))
    within = NormalDist(0.8 / 1.09, (0.09 / 1.09) ** 0.5)
    prior = "mixture(0.5, point(0), normal(0, 1))"
    ((lo, hi),) = se.evaluate("credible_interval", "estimate(0.8, se=0.3)", prior).intervals
    assert lo == 0
    assert float(hi) == pytest.approx(within.inv_cdf(1 - 0.025 * (spike + slab) / slab))
