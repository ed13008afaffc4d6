from math import comb

import mpmath
import numpy
import pandas
import pytest

import symevidence as se
from symevidence.models.contingency import PLANS

# Seeded tables, a, and the log Bayes factors of contingencyTableBF in BayesFactor 0.9.12-4.4 for each plan.
TABLES = [
    ([[86, 86], [96, 70]], 2.5, [-0.4995316766, -0.6020144924, -0.7166107663, -0.7112488232, -0.8870843122]),
    ([[3, 4], [0, 1]], 2, [-0.2507315078, -0.3197243793, -0.2019413437, -0.3842629005, -0.1718502569]),
    ([[78, 71], [68, 80]], 1, [-0.6438089330, -0.9281632154, -1.3302782366, -1.3300097442, -2.0032227099]),
    ([[4, 1], [2, 0]], 1, [-0.0997645302, -0.2921364228, -0.4744579796, -0.2231435513, -0.3566749439]),
    (
        [[90, 85, 78], [94, 97, 84], [76, 90, 86]],
        1,
        [-4.6914509133, -6.0411017154, -7.2689472709, -7.2695859580],
    ),
    ([[0, 2, 1], [2, 2, 1], [2, 3, 2]], 2, [-0.4126342981, -0.7033978058, -0.8306721779, -0.8588430549]),
    (
        [[86, 86, 71], [104, 69, 68], [86, 90, 80]],
        1,
        [-2.6538373118, -4.0028085964, -5.2329689908, -5.2086564560],
    ),
    (
        [[91, 85, 96], [69, 82, 78], [76, 66, 79], [83, 87, 73]],
        2,
        [-7.4000417293, -8.3454823542, -8.9431383509, -8.8225567056],
    ),
]


@pytest.mark.parametrize(("counts", "a", "logs"), TABLES)
def test_as_in_bayes_factor(counts, a, logs):
    for plan, expected in zip(PLANS, logs, strict=False):
        value = se.evaluate("log_bf10", se.models.contingency(counts, plan), f"dirichlet({a})")
        assert float(value) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("plan", PLANS[:4])
def test_the_e_value_by_simulation(plan):
    counts, random, size = numpy.array([[9, 14, 23], [9, 18, 6]]), numpy.random.default_rng(1), 100_000
    powers = counts + 1
    draws = random.gamma(powers + 1, size=(size, 2, 3))
    best = numpy.outer(powers.sum(1), powers.sum(0)) / powers.sum()
    axes = {"rows": -1, "columns": -2}.get(plan, (-2, -1))
    draws, best = ((powers * numpy.log(x / x.sum(axes, keepdims=True))).sum((-2, -1)) for x in (draws, best))
    if plan == "none":  # the expected total has a gamma posterior, and is free under the null
        power = counts.sum() + 11
        ratio = random.gamma(power + 1, size=size) / power
        draws += power * (numpy.log(ratio) - ratio + 1)
    value = se.evaluate("ev", se.models.contingency(counts, plan), "dirichlet(2)", digits=4)
    assert float(value) == pytest.approx((draws <= best).mean(), abs=0.004)


def test_two_rates():
    table = se.models.contingency(pandas.DataFrame({"yes": [12, 5], "no": [8, 15]}), "rows")
    for quantity in ("bf10", "ev"):
        expected = se.evaluate(quantity, "two_binomials(20, 12, 20, 5)", "beta(1, 1)", "equal")
        assert str(se.evaluate(quantity, table, "dirichlet(1)")) == str(expected)


def test_p_values():
    statistic = 40 * (12 * 15 - 8 * 5) ** 2 / (20 * 20 * 17 * 23)
    pearson = se.evaluate("p_value", "contingency([[12, 8], [5, 15]])")
    assert float(pearson) == pytest.approx(float(mpmath.erfc((statistic / 2) ** 0.5)))
    fisher = se.evaluate("p_value", "contingency([[12, 8], [5, 15]], both)", alternative="greater")
    assert float(fisher) == pytest.approx(
        sum(comb(20, k) * comb(20, 17 - k) for k in range(12, 18)) / comb(40, 17)
    )


@pytest.mark.parametrize(
    ("model", "prior", "cause"),
    [
        ("contingency([[1, 2], [3]])", "dirichlet(1)", "equally long"),
        ("contingency([1, 2, 3, 4])", "dirichlet(1)", "expected rows"),
        ("contingency([[1, 2]])", "dirichlet(1)", "two rows"),
        ("contingency([[1, 2.5], [3, 4]])", "dirichlet(1)", "whole number"),
        ("contingency([[1, 2, 3], [3, 4, 5]], both)", "dirichlet(1)", "2 x 2"),
        ("contingency([[1, 2], [3, 4]], cols)", "dirichlet(1)", "columns"),
        ("contingency([[0, 0], [0, 0]], none)", "dirichlet(1)", "above zero"),
        ("contingency([[1, 2], [3, 4]])", "dirichlet(1/2)", "a above 0.5"),
        ("contingency([[1, 2], [3, 4]])", "beta(1, 1)", "dirichlet"),
    ],
)
def test_refusals(model, prior, cause):
    with pytest.raises(se.InputError, match=cause):
        se.evaluate("bf10", model, prior)


def test_the_margins_of_a_crosstab_are_not_counts():
    table = pandas.crosstab(pandas.Series([*"aabbbab"]), pandas.Series([*"xyxxyyy"]), margins=True)
    with pytest.raises(se.InputError, match="totals"):
        se.models.contingency(table)
