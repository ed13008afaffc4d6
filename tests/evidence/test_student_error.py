"""Powers and biases of an estimate with a Student error, and the integrals with tails that they rest on."""

from itertools import pairwise

import pytest
from mpmath import fp, mp

import symevidence as se
from symevidence.balls import student_sets


def student(df, scale, ctx=fp):
    constant = ctx.gamma((df + 1) / 2) / ctx.gamma(df / 2) / ctx.sqrt(df * ctx.pi) / scale
    return lambda e: constant * (1 + (e / scale) ** 2 / df) ** (-(df + 1) / 2)


def bell(t):
    return fp.exp(-t * t / 2)


def marginal(error, prior, *ranges, atom=0):
    """Under the prior cut to the ranges, with the share `atom` at 0."""

    def total(f, x):
        cuts = ([lo, *sorted(t for t in {0, x - 1, x, x + 1} if lo < t < hi), hi] for lo, hi in ranges)
        return sum(fp.quad(f, points) for points in cuts)

    mass = total(prior, 0)
    return lambda x: atom * error(x) + (1 - atom) * total(lambda t: error(x - t) * prior(t), x) / mass


def chance_above(ratio, level, density):
    """The probability of ratio > level, and the number of crossings, from a grid out to 40."""
    grid = [fp.sinh(step / 8 + 0.01) for step in range(-35, 36)]
    signs, cuts = [ratio(x) > level for x in grid], []
    for (a, b), (first, second) in zip(pairwise(grid), pairwise(signs), strict=True):
        if first != second:
            cuts.append(fp.findroot(lambda x: ratio(x) - level, (a, b), solver="anderson", tol=1e-18))
    parts = list(pairwise([-fp.inf, *cuts, fp.inf]))[not signs[0] :: 2]
    return sum(fp.quad(density, part) for part in parts), len(cuts)


LINE, ERROR = (-fp.inf, fp.inf), student(6, 0.5)
INNER, OUTER = [(-0.2, 0.2)], [(-fp.inf, -0.2), (0.2, fp.inf)]


@pytest.mark.parametrize(
    ("quantity", "prior", "null", "side", "marginals", "level", "crossings"),
    [
        ("power", "normal(0, 1)", 0, "two-sided", (marginal(ERROR, bell, LINE), ERROR), 3, 4),
        ("bias_against", "normal(0, 1)", 0, "two-sided", (marginal(ERROR, bell, LINE), ERROR), 1, 2),
        ("power", "normal(0, 1)", 0, "greater", (marginal(ERROR, bell, (0, fp.inf)), ERROR), 3, 2),
        (
            "power_null",
            "cauchy(0, 1)",
            0,
            "less",
            (ERROR, marginal(ERROR, student(1, 1), (-fp.inf, 0))),
            3,
            2,
        ),
        (
            "bias_in_favor",
            "uniform(-1, 2)",
            0,
            "two-sided",
            (ERROR, marginal(ERROR, lambda t: 1, (-1, 2))),
            1,
            3,
        ),
        (
            "power",
            "mixture(0.2, point(0), cauchy(1, 1))",
            0,
            "two-sided",
            (marginal(ERROR, lambda t: student(1, 1)(t - 1), LINE, atom=0.2), ERROR),
            3,
            2,
        ),
        (
            "power",
            "normal(0, 1)",
            "[-0.2, 0.2]",
            "two-sided",
            (marginal(ERROR, bell, *OUTER), marginal(ERROR, bell, *INNER)),
            3,
            4,
        ),
    ],
)
def test_the_probability_is_that_of_the_estimates_found_on_a_grid(
    quantity, prior, null, side, marginals, level, crossings
):
    top, bottom = marginals
    wanted, found = chance_above(lambda x: top(x) / bottom(x), level, lambda x: ERROR(x - 0.7))
    got = se.evaluate(quantity, "estimate(0, 0.5, 6)", prior, null, side, at=0.7, digits=10)
    assert found == crossings
    assert float(got) == pytest.approx(wanted, rel=1e-7)


def test_a_threshold_above_the_greatest_factor_has_no_power():
    """With a light prior the factor rises to about 1.6, and then falls to 1."""
    error = student(3, 1)
    assert max(marginal(error, bell, LINE)(x / 2) / error(x / 2) for x in range(40)) < 2
    assert se.evaluate("power", "estimate(0, 1, 3)", "normal(0, 1)", 0, at=1).exact == 0


def test_with_many_degrees_of_freedom_the_power_is_near_that_for_a_normal_error():
    found = (
        se.evaluate("power", f"estimate(0, 1e-4{df})", "normal(0, 1)", 0, at=3e-4) for df in ("", ", 1e9")
    )
    assert float(next(found)) == pytest.approx(float(next(found)), rel=1e-6)


@pytest.mark.parametrize(("df", "side", "lo"), [(1.5, "two-sided", -mp.inf), (9, "greater", 0)])
def test_a_product_with_tails_that_fall_as_powers(df, side, lo):
    got = se.evaluate("marginal", f"estimate(-3, 0.5, {df})", "student_t(2, 1, 2)", 0, side, digits=30)
    with mp.workdps(40):
        error, prior = student(mp.mpf(df), 0.5, mp), student(mp.mpf(2), 2, mp)
        points = [lo, *(t for t in (-30, -3, 1, 30) if t > lo), mp.inf]
        wanted = mp.quad(lambda t: error(3 + t) * prior(t - 1), points)
        assert abs(mp.mpf(str(got)) * mp.quad(lambda t: prior(t - 1), points) / wanted - 1) < 1e-28


def test_the_posterior_of_g_for_a_billion_cases():
    """The two large powers in its density nearly cancel."""
    problem = "regression(4e-9, 1e9, 3)", "zellner_siow(1/2)"
    mean, median = (
        se.evaluate(name, *problem, digits=20) for name in ("posterior_mean", "posterior_quantile")
    )
    with mp.workdps(40):
        n, rest = mp.mpf(10**9), 1 - mp.mpf("4e-9")

        def density(v):  # of v = sqrt(n/g)
            g = n / v**2
            return (1 + g) ** ((n - 4) / 2) * (1 + rest * g) ** ((1 - n) / 2) * mp.exp(-v * v / 8)

        total, cut = mp.quad(density, [0, 4, 10, 40]), mp.sqrt(n / mp.mpf(str(median)))
        assert (
            abs(mp.quad(lambda v: density(v) * n / v**2, [0, 4, 10, 40]) / total / mp.mpf(str(mean)) - 1)
            < 1e-19
        )
        assert abs(mp.quad(density, [0, cut]) / total - 0.5) < 1e-19


@pytest.mark.parametrize(
    ("model", "prior", "null"),
    [
        ("estimate(0, 0.02, 5)", "laplace(0.3, 1)", 0),
        ("estimate(0, 0.15, 9)", "student_t(12, 0, 0.1)", "[-0.06, 0.06]"),
        ("estimate(0, 1, 2)", "moment(0, 0.1)", 0),
    ],
)
def test_the_bounds_on_each_stretch_hold_the_integrals(monkeypatch, model, prior, null):
    kind, checked = student_sets._Hypothesis, []
    excess, concavity = kind.excess, kind.concavity

    def watched_excess(self, way, p, q, renew):
        least, most = excess(self, way, p, q, renew)
        if len(checked) % 3 == 0 and p < 1e4:
            for y in p, q.min(7 * p + 1).mid():
                ratio = self.log_ratio(way * y).exp()
                assert not (ratio - 1 < least or ratio - 1 > most or ratio < self.least_by_height(way, p, q))
        checked.append(excess)
        return least, most

    def watched_concavity(self, way, lo, hi):
        bound, step = concavity(self, way, lo, hi), (hi - lo) / 2
        if len(checked) % 3 == 0:
            first, middle, last = (self.log_ratio(way * (lo + step * index).mid()) for index in range(3))
            assert not first - 2 * middle + last < -bound * step * step
        checked.append(concavity)
        return bound

    monkeypatch.setattr(kind, "excess", watched_excess)
    monkeypatch.setattr(kind, "concavity", watched_concavity)
    assert 0 < se.evaluate("bias_against", model, prior, null, at=0.1, digits=5) < 1
    assert min(checked.count(excess), checked.count(concavity)) > 10
