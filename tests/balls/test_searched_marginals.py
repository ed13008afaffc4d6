"""A region of a parameter whose nuisance parameter is left as an integral, against sums in floats."""

import numpy as np
import pytest

import symevidence as se

SAMPLE = np.array([1.01, 1.59, 1.0, -0.96, 1.69, 1.14, -0.04, 1.3, 1.04, 0.95, 0.63, 1.26, -0.28, 0.4])
NODES, WEIGHTS = np.polynomial.legendre.leggauss(120)


def density(mu):
    """The posterior of a mean under the default t test's prior, by the trapezoid rule in log sigma."""
    sigma, mu = np.exp(np.arange(-4, 12, 0.02))[:, None], np.atleast_1d(mu)
    squares = ((SAMPLE[:, None] - mu) ** 2).sum(axis=0)
    terms = sigma ** (1.0 - len(SAMPLE)) * np.exp(-squares / (2 * sigma**2)) / (mu**2 + (0.707 * sigma) ** 2)
    return terms.sum(axis=0)


def mass(a, b):
    first, last = np.arctan([a, b])
    angles = (first + last + (last - first) * NODES) / 2
    return (last - first) / 2 * WEIGHTS @ (density(np.tan(angles)) / np.cos(angles) ** 2)


def test_hpd_region_of_a_mean():
    prior = "mu ~ cauchy(0, 0.707*sigma); sigma ~ jeffreys"
    region = se.evaluate("hpd_region", "y ~ normal(mu, sigma)", prior, data={"y": list(SAMPLE)}, of="mu")
    ((a, b),) = (map(float, part) for part in region)
    assert density(a) == pytest.approx(density(b), rel=1e-12)
    assert mass(a, b) / mass(-np.inf, np.inf) == pytest.approx(0.95, rel=1e-12)
