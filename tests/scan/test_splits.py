import math
import random
from dataclasses import replace

import pytest

from symevidence.scan.designs import Design
from symevidence.scan.readings import Reading
from symevidence.scan.splits import Search


def jzs_bf10(t, n1, n2):
    """Rouder's integral over g with r = 1, by the trapezoid rule in log g."""
    size, df = n1 * n2 / (n1 + n2), n1 + n2 - 2

    def likelihood(g):
        return (1 + size * g) ** -0.5 * (1 + t * t / ((1 + size * g) * df)) ** (-(df + 1) / 2)

    gs = (math.exp(step / 4) for step in range(-24, 160))
    total = sum(likelihood(g) * math.exp(-1 / (2 * g)) / math.sqrt(2 * math.pi * g) for g in gs)
    return total / 4 / likelihood(0)


@pytest.mark.parametrize("seed", range(40))
def test_bisection_finds_the_split_that_a_full_list_finds(seed):
    draw = random.Random(seed)
    total, t = draw.randint(8, 120), round(draw.uniform(0.2, 5), 2)
    sizes = range(1, total // 2 + 1)
    ranges = {n: [jzs_bf10(t + step, n, total - n) for step in (-0.005, 0.005)] for n in sizes}
    target = ranges[draw.choice([1, 2, 3, draw.choice(sizes)])][0] * draw.choice([0.7, 1.002, 1.002, 1.1])
    inverse = seed % 2
    printed = f"{1 / target if inverse else target:.7e}"
    fitting = [n for n, (lower, upper) in ranges.items() if lower <= target <= upper]

    design = Design("t", f"t(t={t:.2f}, n1={{n1}}, n2={{n2}})", ("t",), sizes=sizes, total=total)
    reading = Reading("bf01" if inverse else "bf10", design, "cauchy(0, 1)", "two-sided", (), True)
    claim = Search(printed).fit(reading)
    assert (claim and claim.model) == (design.filled(design.model, max(fitting)) if fitting else None)


def test_a_prior_off_zero_is_tried_split_by_split():
    design = Design("t", "t(t=2.5000, n1={n1}, n2={n2})", ("t",), sizes=range(1, 7), total=12)
    reading = Reading("bf10", design, "cauchy(1e-9, 1)", "two-sided", (), True)
    printed = f"{jzs_bf10(2.5, 3, 9):.4f}"
    assert Search(printed).fit(reading).model == "t(t=2.5000, n1=3, n2=9)"
    assert Search(printed).fit(replace(reading, design=design.evenest)) is None
