"""Power, prior conflict and sample sizes, against sums and integrals written out by hand."""

from fractions import Fraction
from math import ceil, comb, exp, factorial, inf, lgamma, log, log1p, pi, sqrt

import numpy as np
import pytest
from mpmath import fp, mp
from scipy import special

import symevidence as se
from symevidence.balls import sizes
from symevidence.balls.numbers import ball

T, CAUCHY = "t(t=t, n1=50, n2=50)", "cauchy(0, 0.707)"


def value(*problem, **options):
    return float(se.evaluate(*problem, digits=10, **options))


def phi(z):
    return fp.erfc(-z / sqrt(2)) / 2


def t_ratio_at_infinity(delta):
    """The likelihood ratio of two values as t grows: the mean of the positive part of a normal variable."""
    shift = delta * sqrt(2)
    return exp(-shift * shift / 2) + sqrt(2 * pi) * shift * phi(shift)


def beta_binomial(n, k, a, b):
    return comb(n, k) * exp(
        lgamma(a + k) + lgamma(b + n - k) - lgamma(a + b + n) + lgamma(a + b) - lgamma(a) - lgamma(b)
    )


@pytest.mark.parametrize(
    ("quantity", "side", "options", "wanted"),
    [
        ("power", "greater", {"threshold": 6, "at": 0.5}, 0.514343579),
        ("power", "two-sided", {"threshold": 10, "at": "normal(0.5, 0.1)"}, 0.337458299),
        ("power_null", "two-sided", {}, 0.687753114),
    ],
)
def test_the_default_t_test(quantity, side, options, wanted):
    """The values are mpmath's, from the critical t and the noncentral t distribution."""
    assert value(quantity, T, CAUCHY, 0, side, **options) == pytest.approx(wanted, rel=2e-9)


def test_evidence_that_no_data_can_give_has_no_probability():
    assert value("bf01", "t(0, 50, 50)", CAUCHY, 0) < 5
    assert se.evaluate("power_null", T, CAUCHY, 0, threshold=5).exact == 0


def test_a_factor_that_equals_the_threshold_counts():
    """Five successes in five give 32/6, and so do none."""
    assert se.evaluate("power", "binomial(5, k)", "flat", 0.5, at=0.5, threshold="16/3").exact == Fraction(
        1, 16
    )


def test_counts_under_a_design_prior():
    wanted = sum(beta_binomial(40, k, 6, 4) for k in range(41) if 2**40 / 41 / comb(40, k) >= 3)
    assert value("power", "binomial(40, k)", "beta(1, 1)", 0.5, at="beta(6, 4)") == pytest.approx(wanted)


def test_a_normal_mean_under_a_uniform_design_prior():
    edge = sqrt(2 * fp.log(3 * sqrt(101)) * 1.01)
    wanted = fp.quad(lambda mean: phi(10 * mean - edge) + phi(-10 * mean - edge), [0.1, 0.3]) / 0.2
    assert value("power", "normal(100, x, 1)", "normal(0, 1)", 0, at="uniform(0.1, 0.3)") == pytest.approx(
        wanted
    )


def test_a_t_test_under_any_design_prior():
    """With 2 degrees of freedom the noncentral t has an elementary distribution function."""

    def below(c, shift):
        x = c / sqrt(2 + c * c)
        return phi(-shift) + x * exp(-shift * shift / (2 + c * c)) * phi(x * shift)

    share = (1 - (2 / 3) ** (2 / 3)) * 4 / 3  # t^2/(2 + t^2), where the factor is 3/4
    c = sqrt(2 * share / (1 - share))
    wanted = fp.quad(lambda d: 1 - below(c, d * sqrt(3)) + below(-c, d * sqrt(3)), [-1, 2]) / 3
    got = value("power", "t(t, 3)", "normal(0, 1)", 0, at="uniform(-1, 2)", threshold=0.75)
    assert got == pytest.approx(wanted)


def test_conflict_for_counts():
    chances = [beta_binomial(20, k, 0.5, 0.7) for k in range(21)]
    wanted = sum(chance for chance in chances if chance <= chances[3])
    assert value("prior_conflict", "binomial(20, 3)", "beta(0.5, 0.7)") == pytest.approx(wanted)
    assert se.evaluate("prior_conflict", "binomial(20, 3)", "beta(1, 1)") == 1


def test_conflict_for_counts_with_two_modes_and_no_end():
    chances = [(exp(-2) * 2**k + exp(-15) * 15**k) / factorial(k) / 2 for k in range(100)]
    wanted = sum(chance for chance in chances if chance <= chances[8])
    assert value("prior_conflict", "poisson(8)", "mixture(0.5, point(2), point(15))") == pytest.approx(wanted)


def test_conflict_for_a_normal_mean():
    assert value("prior_conflict", "normal(10, 2, 1)", "normal(0, 1)") == pytest.approx(
        2 * phi(-2 / sqrt(1.1))
    )

    def beyond(z):  # the mean is 1 more than a Cauchy variable plus z
        return exp(-z * z / 2) / sqrt(2 * pi) * (0.5 - fp.atan(2 - z) / pi)

    wanted = 2 * fp.quad(beyond, [-inf, 0, 2, inf])
    assert value("prior_conflict", "normal(1, 3, 1)", "cauchy(1, 1)") == pytest.approx(wanted)
    assert value("prior_conflict", "normal(1, 2, 1)", "cauchy(0, 1)") == pytest.approx(wanted)


def test_conflict_for_a_t_statistic():
    """Under normal(0, 1), t is sqrt(1 + n) times a central t, here with 2 degrees of freedom."""
    assert value("prior_conflict", "t(5, 3)", "normal(0, 1)") == pytest.approx(1 - 2.5 / sqrt(2 + 2.5**2))


@pytest.mark.parametrize(
    ("model", "prior", "null", "side", "at"),
    [
        ("binomial(n, k)", "beta(2, 3)", 0.4, "two-sided", 0.55),
        ("negative_binomial(n, m)", "beta(1, 1)", 0.5, "less", 0.35),
        ("poisson(c, n)", "gamma(2, 2)", 1, "two-sided", "gamma(70, 50)"),
        ("exponential(n, s)", "gamma(2, 1)", 1, "greater", 1.4),
        ("normal(n, x, 2)", "cauchy(1, 1)", 0.5, "two-sided", "normal(1.2, 0.3)"),
        ("t(t, n, 2*n)", "normal(0.3, 0.5)", 0, "two-sided", -0.45),
        ("t(t, n)", "cauchy(0, 1)", 0, "greater", "normal(0.4, 0.1)"),
        ("correlation(r, n)", "stretched_beta(1)", 0, "two-sided", 0.35),
        ("binomial(n, k)", "beta(20, 30)", 0.437, "two-sided", 0.47),
        ("negative_binomial(n, m)", "beta(30, 30)", 0.5, "less", 0.47),
        ("poisson(c, n)", "gamma(90, 30)", 3, "two-sided", 2.8),
        ("exponential(n, s)", "gamma(60, 60)", 1, "two-sided", 1.1),
        ("normal_variance(n, s)", "inverse_gamma(30, 30)", 1, "greater", 1.15),
        ("uniform(n, x)", "gamma(200, 100)", 2, "two-sided", 1.98),
        ("kendall(tau, n)", "truncated(normal(0.1, 0.3), -1, 1)", 0.1, "two-sided", 0.3),
    ],
)
@pytest.mark.parametrize("quantity", ["power", "power_null"])
def test_a_floor_is_below_the_probability_at_each_size_that_it_skips(
    monkeypatch, quantity, model, prior, null, side, at
):
    """And the size found is a solution. The probabilities are found one size at a time, with no bound."""
    options, runs, search = {"at": at if quantity == "power" else null}, [], sizes.least_size

    def watched(functions, floors, *rest):
        def noting(floor):
            return lambda first, last: runs.append((first, last, ball(found := floor(first, last)))) or found

        return search(functions, tuple(tuple(map(noting, pair)) for pair in floors), *rest)

    monkeypatch.setattr(sizes, "least_size", watched)
    least = int(se.solve(f"{quantity} >= 0.7", "n", model, prior, null, side, **options))
    formula = se.derive(quantity, model, prior, null, side, **options)
    assert formula.evaluate(4, n=least) >= 0.7 > formula.evaluate(4, n=least - 1)
    long_runs = [run for run in runs if run[1] > run[0] > 4 and run[2] > 0.05]
    assert long_runs
    for first, last, floor in long_runs[:: 1 + len(long_runs) // 3]:
        for n in {int(first.p), int((first + last).p) // 2, int(last.p)}:
            assert not floor > 1 - float(formula.evaluate(8, n=n)) + 1e-7


def test_the_least_size_for_counts_comes_before_later_sizes_that_fail():
    def power(n):
        return sum(
            comb(n, k) * 0.6**k * 0.4 ** (n - k) for k in range(n + 1) if 2**n >= 3 * (n + 1) * comb(n, k)
        )

    wanted = next(n for n in range(1, 400) if power(n) >= 0.5)
    assert any(power(n) < 0.5 for n in range(wanted, wanted + 5))
    assert se.solve("power >= 0.5", "n", "binomial(n, k)", "beta(1, 1)", 0.5, at=0.6) == wanted


def test_a_sample_size_prints_as_a_whole_number():
    def biases(n):
        edge = sqrt((1 + 1 / n) * fp.log(n + 1))
        return 2 * phi(-edge), phi(edge - 0.05 * sqrt(n)) - phi(-edge - 0.05 * sqrt(n))

    wanted = next(n for n in range(1, 10_000) if max(biases(n)) <= 0.05)
    assert str(se.evaluate("sample_size", "normal(1, x, 1)", "normal(0, 1)", 0, at=0.05)) == str(wanted)


def test_no_size_detects_an_effect_on_the_untested_side():
    with pytest.raises(se.UndefinedError, match="no size will do"):
        se.evaluate("sample_size", "binomial(6, 6)", "beta(2, 2)", 0.5, "greater", at=0.15)


@pytest.mark.parametrize(("null", "at", "target"), [(0.5, 0.54, 0.05), (0.1371, 0.11, 0.2)])
def test_a_large_sample_size_for_counts_is_the_first_of_all_sizes(null, at, target):
    def is_enough(n):
        k = np.arange(max(0, int(n * null - 3 * sqrt(n))), min(n, int(n * null + 3 * sqrt(n))) + 1)
        kept = k[special.betaln(2 + k, 3 + n - k) + log(12) < k * log(null) + (n - k) * log(1 - null)]
        if not kept.size:
            return False
        favoured = special.bdtr(kept[-1], n, [null, at]) - special.bdtrc(n - kept[0], n, [1 - null, 1 - at])
        return 1 - favoured[0] <= target and favoured[1] <= target

    got = se.evaluate("sample_size", "binomial(1, 1)", "beta(2, 3)", null, at=at, target=target)
    assert got == next(n for n in range(1, 20_000) if is_enough(n)) > 1000


def test_a_sample_size_of_billions():
    """The greatest of n uniform values is at most the null with a probability of (null/at)^n."""
    got = se.evaluate("sample_size", "uniform(1, 1)", "pareto(2, 0.1)", 50, "greater", at="50.00000005")
    assert got == ceil(log(20) / log1p(1e-9))


@pytest.mark.parametrize(
    ("quantity", "model", "prior", "side", "ratio_at_end"),
    [
        ("power", "t(0, 4)", "normal(0, 0.5)", "two-sided", lambda: (1 + 4 * 0.5**2) ** 1.5),
        ("power", "t(0, 2)", "uniform(0, 1)", "greater", lambda: fp.quad(t_ratio_at_infinity, [0, 1])),
        (
            "power_null",
            "t(0, 2)",
            "uniform(0, 1)",
            "greater",
            lambda: 1 / fp.quad(t_ratio_at_infinity, [-1, 0]),
        ),
    ],
)
def test_a_power_is_zero_just_if_the_threshold_is_past_the_factor_at_the_end(
    quantity, model, prior, side, ratio_at_end
):
    power = se.derive(quantity, model, prior, 0, side, at=0.5, threshold="k")
    assert power.evaluate(k=ratio_at_end() * 1.001).exact == 0
    assert power.evaluate(5, k=ratio_at_end() * 0.999) > 0


def test_a_one_sided_correlation_of_four_pairs_cannot_give_strong_evidence():
    def mean(r):
        def weighted(rho):
            return (1 - rho**2) ** 3.5 * (1 - r * rho) ** -2.5 * fp.hyp2f1(0.5, 0.5, 3.5, (1 + r * rho) / 2)

        return fp.quad(weighted, [0, 0.99]) / fp.quad(lambda rho: (1 - rho**2) ** 2, [0, 1])

    assert mean(1) / fp.hyp2f1(0.5, 0.5, 3.5, 0.5) < 5
    assert (
        se.evaluate("power", "correlation(0, 4)", "stretched_beta(1/3)", 0, "greater", at=0.5, threshold=10)
        == 0
    )


def test_a_power_to_many_digits_where_the_density_has_a_branch_point():
    """With 1 df, chi-square is the square of a normal, and BF10 is elementary under gamma(1/2, b)."""
    got = se.evaluate("power", "chi_square(1, 1)", "gamma(1/2, 1/6)", 0, at=4, digits=100)
    with mp.workdps(110):
        edge = mp.sqrt(8 * mp.log(6) / 3)  # where exp(3 z^2/8)/2 is 3
        assert abs(mp.mpf(str(got)) - mp.ncdf(2 - edge) - mp.ncdf(-2 - edge)) < 1e-100


def test_a_factor_that_is_greatest_at_the_end_of_the_data_may_fall_short():
    """BF10 is least, about 0.3, near a sum of squares of 0."""
    least = 30**-0.5 * exp(lgamma(3.5) - lgamma(3))
    power = se.derive("power_null", "normal_variance(1, 1)", "inverse_gamma(3, 30)", 1, threshold="k")
    assert power.evaluate(k=1.01 / least).exact == 0
    assert power.evaluate(5, k=0.99 / least) > 0


def test_a_rough_integral_of_a_narrow_peak():
    got = se.evaluate("marginal", "normal(1e9, 0.3, 1)", "logistic(0, 1)", digits=4)
    assert float(got) == pytest.approx(exp(0.3) / (1 + exp(0.3)) ** 2, abs=5e-5)
