"""The prior conflict check where it needs more than a short sum, against its definition."""

import mpmath as mp
import numpy as np
import pytest

import symevidence as se


def value(*problem):
    return float(se.evaluate("prior_conflict", *problem))


def from_ratios(ratios):
    """Logarithms of terms, up to a constant."""
    return np.concatenate([[0], np.cumsum(np.log(ratios))])


@pytest.mark.parametrize(
    ("a", "b", "k"),
    [
        (2, 3, 16_001),
        (2, 3, 40),
        (2, 2, 7000),
        (0.5, 0.7, 4000),
        (0.5, 0.5, 9000),
        (1, 4, 9000),
        (3, 0.5, 25_000),
    ],
)
def test_many_binomial_trials(a, b, k):
    n = 30_000
    j = np.arange(n)
    logs = from_ratios((n - j) * (a + j) / ((j + 1) * (b + n - j - 1)))
    expected = np.exp(logs[logs <= logs[k] + 1e-10]).sum() / np.exp(logs).sum()
    assert value(f"binomial({n}, {k})", f"beta({a}, {b})") == pytest.approx(expected, rel=1e-10)


def test_a_flat_prior_makes_all_counts_equally_likely():
    assert se.evaluate("prior_conflict", "binomial(10^9, 17)", "beta(1, 1)") == 1


@pytest.mark.parametrize("seen", [3100, 30_000])
def test_many_negative_binomial_trials(seen):
    k, a, b = 3000, 2, 3
    n = np.arange(k, 10**6)
    logs = from_ratios(n * (b + n - k) / ((n - k + 1) * (a + b + n)))
    first = float(mp.beta(a + k, b) / mp.beta(a, b))
    expected = 1 - first * np.exp(logs[logs > logs[seen - k]]).sum()
    assert value(f"negative_binomial({k}, {seen})", f"beta({a}, {b})") == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(("r", "n", "shape", "is_central"), [(0.6, 10, 1, True), (0.3, 50, 3, False)])
def test_correlation(r, n, shape, is_central):
    """A flat prior makes large correlations the likeliest, and a peaked one small ones."""
    nodes, weights = np.polynomial.legendre.leggauss(100)

    def predictive(x):
        z, k = (1 + x * nodes) / 2, np.arange(200)[:, None]
        series = 1 + np.cumprod((k + 0.5) ** 2 / ((n - 0.5 + k) * (k + 1)) * z, axis=0).sum(axis=0)
        density = (1 - nodes**2) ** ((n - 1) / 2) * (1 - x * nodes) ** (1.5 - n) * series
        constant = (n - 2) * mp.gamma(n - 1) / mp.gamma(n - 0.5) / mp.sqrt(2 * mp.pi)
        prior = (1 - nodes**2) ** (shape - 1) / float(mp.beta(0.5, shape))
        return float(constant) * (1 - x * x) ** (n / 2 - 2) * weights @ (density * prior)

    central = r * weights @ [predictive(r * x) for x in nodes]
    found = value(f"correlation({r}, {n})", f"stretched_beta(1/{shape})")
    assert found == pytest.approx(central if is_central else 1 - central, rel=1e-10)


def test_t_with_a_cauchy_prior():
    """Given the prior's variance g, t is Student's with a scale of sqrt(1 + n g)."""
    t, n = mp.mpf("2.5"), 12

    def integrand(z):  # g is 1/(2 z^2) for a standard normal z
        share = (n - 1) / (n - 1 + t * t / (1 + n / (2 * z * z)))
        return 2 * mp.npdf(z) * mp.betainc((n - 1) / 2, 0.5, 0, share, regularized=True)

    expected = float(mp.quad(integrand, [0, 1, 3, 10], method="gauss-legendre"))
    assert value("t(2.5, 12)", "cauchy(0, sqrt(2)/2)") == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("mean", [0.37, 3.96, 5])
def test_a_normal_mean_under_a_uniform_prior_whose_predictive_density_is_all_but_flat(mean):
    def beyond(z):  # the integral of a normal's upper tail, from z on
        return mp.npdf(z) - z * mp.ncdf(-z)

    got = se.evaluate("prior_conflict", f"normal(100, {mean}, 0.2)", "uniform(-3, 4)")
    with mp.workdps(30):
        edge = 0.5 + abs(mp.mpf(str(mean)) - 0.5)
        wanted = 2 * (beyond((edge - 4) * 50) - beyond((edge + 3) * 50)) / (7 * 50)
        assert abs(mp.mpf(str(got)) / wanted - 1) < 1e-14
