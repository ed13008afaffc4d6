"""Textbook models in statements: their derivations are short, and what is shown has the right value."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import sympy
from scipy import stats

import symevidence as se
from symevidence.calculus.domain import Domain
from symevidence.calculus.tidy import cancelled_gammas, tidy
from symevidence.special import quantiles
from symevidence.special.samples import Element, SampleSize, SampleSum

Y = [1.5, 3, 4, 8, 2.25]
N, MEAN, SQUARES = len(Y), np.mean(Y), np.var(Y) * len(Y)
NORMAL, VAGUE = "y[i] ~ normal(mu, sigma)", "mu ~ flat; sigma ~ jeffreys"
TWO_NORMALS = {
    "model": "x[i] ~ normal(mu1, s1); y[j] ~ normal(mu2, s2)",
    "prior": "mu1 ~ flat; mu2 ~ flat; s1 ~ jeffreys; s2 ~ jeffreys",
}
HOFF = {
    "model": "y[i] ~ normal(theta, sqrt(v))",
    "prior": "theta ~ normal(mu0, sqrt(v/kappa0)); v ~ inverse_gamma(nu0/2, nu0*s0^2/2)",
}
HOFF_SQUARES = 3 * 0.5**2 + SQUARES + 2 * N / (2 + N) * (MEAN - 1) ** 2
FAMILIES = {
    quantiles.NormalQuantile: stats.norm,
    quantiles.StudentQuantile: stats.t,
    quantiles.BetaQuantile: stats.beta,
    quantiles.GammaQuantile: stats.gamma,
}


def value_shown(expr, account, numbers):
    """By the definitions that the account prints, and scipy's quantiles."""
    for name, meaning in reversed(account.definitions):
        expr = expr.xreplace({name: meaning})
    expr = expr.replace(SampleSize, lambda _: N).xreplace({sympy.Symbol(x): v for x, v in numbers.items()})
    expr = expr.replace(SampleSum, lambda term: sum(term.replace(Element, lambda _, y=y: y) for y in Y))
    for kind, family in FAMILIES.items():
        expr = expr.replace(kind, lambda *args, family=family: sympy.Float(family.ppf(*map(float, args))))
    return float(expr)


@pytest.mark.parametrize(
    ("problem", "numbers", "law"),
    [
        (
            {**HOFF, "of": "theta"},
            {"mu0": 1, "kappa0": 2, "nu0": 3, "s0": 0.5},
            stats.t(3 + N, (2 + N * MEAN) / (2 + N), np.sqrt(HOFF_SQUARES / (3 + N) / (2 + N))),
        ),
        ({"model": NORMAL, "prior": VAGUE, "of": "sigma^2"}, {}, stats.invgamma(2, scale=SQUARES / 2)),
        (
            {"model": NORMAL, "prior": "mu ~ normal(m, tau)", "of": "exp(mu)"},
            {"m": 1, "tau": 2, "sigma": 2},
            stats.lognorm(2 / np.sqrt(N + 1), scale=np.exp((1 + N * MEAN) / (N + 1))),
        ),
        (
            {"model": "k ~ binomial(M, p)", "prior": "p ~ beta(a, b)", "of": "p/(1 - p)"},
            {"k": 3, "M": 10, "a": 2, "b": 1},
            stats.betaprime(5, 8),
        ),
    ],
)
def test_the_interval_of_a_named_posterior_is_in_its_quantiles(problem, numbers, law):
    account = se.derive("credible_interval", **problem).derivation()
    ends = account.expr.args[0].args
    assert all(end.has(quantiles.Quantile) and not end.has(sympy.gamma, sympy.beta) for end in ends)
    assert [value_shown(end, account, numbers) for end in ends] == pytest.approx(law.interval(0.95))


def test_a_normal_inverse_gamma_posterior_has_its_usual_names():
    text = se.derive("posterior_mean", **HOFF, of="v").derivation().text()
    assert "E(v | y) = nu_n*s_n^2/(nu_n - 2)\n" in text
    assert "kappa_n = kappa0 + n" in text and text.endswith("n + nu0 > 2")


def test_cases_with_no_value_are_one_line_of_conditions():
    account = se.derive("posterior_mean", **TWO_NORMALS, of="s1^2/s2^2").derivation()
    text, latex = account.text(), account.latex()
    assert "E(s1^2/s2^2 | data) = S_xx*(m - 1)/(S_yy*(n - 3))\n" in text
    assert text.endswith("provided that S_xx > 0, S_yy > 0, n > 3")
    assert "no value" not in text and "y[i]" not in text and "f(y_j)" in text
    assert r"\sum_{j} y_{j}" in latex and r"out $\mu_{1}$." in latex and "textasciicircum" not in latex


def test_equal_cases_are_one_row_of_one_table():
    text = se.derive("bf01", "uniform(n, x)", "pareto(a, b)", "c").derivation().text()
    assert (text.count("  0 if"), text.count("  0 if c < x\n")) == (1, 1)


def test_a_regression_through_the_origin_has_one_case():
    model, prior = "y[i] ~ normal(b*x[i], sigma)", "b ~ normal(0, sqrt(g)*sigma); sigma ~ jeffreys"
    formula = se.derive("bf10", model, prior, "b = 0", "greater")
    assert len(formula.cases) == 1 and not formula.expr.has(sympy.Integral)
    for y in ([2, 1, 5], [3, 3, 3]):
        x, y = np.array([1, 2, 4]), np.array(y)
        rest = y @ y - 2 * (x @ y) ** 2 / (1 + 2 * x @ x)
        t = np.sqrt(2 * 3 / (1 + 2 * x @ x) / rest) * (x @ y)
        wanted = 2 * stats.t.cdf(t, 3) * (y @ y / rest) ** 1.5 / np.sqrt(1 + 2 * x @ x)
        assert float(formula.evaluate(g=2, x=list(x), y=list(y))) == pytest.approx(wanted)


def test_gammas_and_equal_powers_cancel():
    k, a, b, s = sympy.symbols("k a b s", positive=True)
    one = (
        sympy.beta(k / 2, sympy.S.Half) * sympy.gamma((k + 1) / 2) / sympy.gamma(k / 2) / sympy.sqrt(sympy.pi)
    )
    assert cancelled_gammas(tidy(one * sympy.gamma(a))) == sympy.gamma(a)
    assert cancelled_gammas(ratio := sympy.beta(a + k, b + s) / sympy.beta(a, b)) == ratio
    assert tidy((s + (a - b) ** 2) ** k * (s + (b - a) ** 2) ** -k) == 1


def test_a_joint_posterior_prints_its_density_where_it_has_one():
    data = {"u": [23, 22, 25, 20, 31], "g": [0, 0, 0, 1, 1], "y": [-1, -3, -2, 5, 17]}
    prior = "a ~ flat; b ~ flat; c ~ flat; s ~ jeffreys"
    posterior = se.posterior("y ~ normal(a + b*u + c*g, s)", prior, data=data)
    assert (
        str(posterior).endswith("  if s > 0") and "det" not in str(posterior) and "\n" not in str(posterior)
    )
    design = np.c_[np.ones(5), data["u"], data["g"]]
    fit, (rss,), *_ = np.linalg.lstsq(design, data["y"], rcond=None)
    given_s = stats.multivariate_normal(fit, 4 * np.linalg.inv(design.T @ design))
    wanted = given_s.pdf([-20, 1, 10]) * stats.invgamma(1, scale=rss / 2).pdf(4) * 4
    point = dict(zip(sympy.symbols("a b c s"), (-20, 1, 10, 2), strict=True))
    assert float(posterior.formula.expr.xreplace(point)) == pytest.approx(wanted)


def test_the_interval_of_a_slope_is_that_of_least_squares():
    model, prior = "y ~ normal(a + b*x, sigma)", "a ~ flat; b ~ flat; sigma ~ jeffreys"
    x = [1, 2, 4, 7, 3]
    account = se.derive("credible_interval", model, prior, data={"x": x, "y": Y}, of="b").derivation()
    (s_xx, s_xy), (_, s_yy) = np.cov(x, Y) * (N - 1)
    numbers, fit = {"S_xx": s_xx, "S_xy": s_xy, "S_yy": s_yy, "n": N}, stats.linregress(x, Y)
    ends = [value_shown(end, replace(account, definitions=()), numbers) for end in account.expr.args[0].args]
    assert ends == pytest.approx(stats.t(N - 2, fit.slope, fit.stderr).interval(0.95))


@pytest.mark.parametrize("quantity", ["ev", "map"])
def test_joined_cases_keep_each_corner_with_its_own_formula(quantity):
    formula = se.derive(quantity, "binomial(n, k)", "beta(a, b)", "1/2" if quantity == "ev" else None)
    separate, shapes = formula.parts_on(Domain()), [sympy.S.Half, sympy.S.One, sympy.S(2)]
    assert len(separate) - len(formula.cases) == (quantity == "map")
    for values in product(shapes, shapes, [sympy.S.Zero], [sympy.S.Zero, sympy.S.One]):
        point = dict(zip(sympy.symbols("a b k n"), values, strict=True))
        joined, alone = (
            [part.expr for part in parts if all(condition.xreplace(point) for condition in part.when)]
            for parts in (formula.cases, separate)
        )
        assert joined == alone and len(joined) == 1


@pytest.mark.parametrize(("null", "distance"), [(0, "mu_n^2"), ("c", "(c - mu_n)^2")])
def test_a_null_is_measured_from_the_posterior_mean(null, distance):
    prior = "normal_inverse_gamma(mu0, kappa0, a0, b0)"
    text = se.derive("bf01", "normal_unknown_sd(n, xbar, s)", prior, null).derivation().text()
    assert f"(b_n + kappa_n*{distance}/2)^(a_n + 1/2)" in text
    assert "mu_n = (kappa0*mu0 + n*xbar)/kappa_n" in text
