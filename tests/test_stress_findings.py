"""Problems on which the stress sweep once got a refusal. Each is proved, and two precisions agree."""

import pytest

import symevidence as se
from benchmarks.problems import draw_problem


@pytest.mark.parametrize("seed", [50, 399, 502, 585, 753, 2225, 2588, 2686, 3106, 4609, 4652, 7545, 12737])
def test_a_finding_of_the_sweep(seed):
    rough, fine = (se.evaluate(**draw_problem(seed), digits=digits) for digits in (8, 14))
    pairs = (
        zip(sum(rough, ()), sum(fine, ()), strict=True) if isinstance(rough, se.Region) else [(rough, fine)]
    )
    assert all(a.lower <= b.upper and b.lower <= a.upper for a, b in pairs)
