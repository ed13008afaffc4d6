"""Models in statements, against formulas worked by hand, numpy and mpmath."""

import random
from fractions import Fraction
from math import factorial

import mpmath as mp
import numpy as np
import pytest
from sympy import Integral

import symevidence as se

NORMAL = "y ~ normal(mu, sigma)"
PROPER_MEAN = "mu ~ normal(0, 1); sigma ~ jeffreys"
REFERENCE = "mu ~ flat; sigma ~ jeffreys"
SAMPLE = {"y": [1.2, -0.4, 2.1, 1.6, 0.9]}


def near(expected, tolerance=1e-10):
    return pytest.approx(float(expected), rel=tolerance)


@pytest.mark.parametrize(
    ("model", "prior", "null", "data", "message"),
    [
        (NORMAL, "mu ~ normal(0, 1)", "mu = 0", SAMPLE, r"sigma, in `y ~ normal\(.*no prior"),
        (NORMAL, "mu ~ normal(sigma, 1); sigma ~ gamma(mu, 1)", "mu = 0", SAMPLE, "cycle|circle"),
        ("y ~ normal(b*x, 1)", "b ~ normal(0, 1)", "b = 0", {**SAMPLE, "x": [1, 2]}, "5.*2|2.*5"),
        (NORMAL, PROPER_MEAN, "mu = 0", {"y": [1, None, 2]}, "empty"),
        ("y ~ gamma(2, b)", "b ~ gamma(1, 1)", "b = 1", SAMPLE, "positive"),
        ("y ~ poisson(b)", "b ~ gamma(1, 1)", "b = 1", {"y": [1, 2.5]}, "whole"),
        ("y ~ binomial(4, p)", "p ~ flat", "p = 0.5", {"y": [1, 5]}, "binomial"),
        (NORMAL, REFERENCE, "mu = 0", SAMPLE, "mu ~ flat.*improper|improper.*mu ~ flat"),
        (NORMAL, "mu ~ normal(0, 1); sigma ~ cauchy(0, 1)", "mu = 0", SAMPLE, "must be positive"),
        ("y ~ poisson(r*t)", "r ~ gamma(2, 2)", "r = 1", {"y": [1, 3], "t": [0, 2]}, "impossible"),
        ("y ~ poisson(r*t)", "r ~ gamma(2, 2)", "r = 1", {"y": 1, "t": 0}, "whatever the parameters"),
        ("y ~ binomial(5, p*t)", "p ~ flat", "p = 0.5", {"y": [1, 3], "t": [1, 1.1]}, "from 0 to 1"),
        (NORMAL, "normal(0, 1)", "mu = 0", SAMPLE, "leaves mu, sigma free"),
        (NORMAL, PROPER_MEAN, "m = 0", SAMPLE, "nothing in m = 0 has a prior"),
    ],
)
def test_bad_statements_are_refused_with_the_cause(model, prior, null, data, message):
    with pytest.raises(se.InputError, match=message):
        se.evaluate("bf10", model, prior, null, data=data)


def test_a_moment_that_does_not_exist_is_refused():
    with pytest.raises(se.InputError, match="not exist"):  # two values give a Cauchy posterior
        se.evaluate("posterior_mean", NORMAL, REFERENCE, data={"y": [1, 2]}, of="mu")


def test_the_default_t_test_reaches_the_route_of_the_named_model():
    prior = "mu ~ cauchy(0, 0.707*sigma); sigma ~ jeffreys"
    stated = se.derive("bf10", NORMAL, prior, "mu = 0", data={"y": [1, 2, 3, 6]})
    named = se.derive("bf10", "t(sqrt(54/7), 4)", "cauchy(0, 0.707)", 0)
    n, t = 4, mp.sqrt(mp.mpf(54) / 7)

    def given_g(g):
        prior = 0.707 / mp.sqrt(2 * mp.pi) * g**-1.5 * mp.exp(-(0.707**2) / (2 * g))
        return prior * (1 + n * g) ** -0.5 * (1 + t * t / (1 + n * g) / (n - 1)) ** (-n / 2)

    rouder = mp.quad(given_g, [0, 0.1, 1, 10, mp.inf]) / (1 + t * t / (n - 1)) ** (-n / 2)
    assert float(stated.evaluate()) == near(rouder, 1e-8)
    standardised = ("y ~ normal(d*s, s)", "d ~ cauchy(0, 0.707); s ~ jeffreys", "d = 0")
    assert float(se.evaluate("bf10", *standardised, data={"y": [1, 2, 3, 6]})) == near(rouder, 1e-8)
    assert stated.expr.atoms(Integral).pop().as_dummy() == named.expr.atoms(Integral).pop().as_dummy()


@pytest.mark.parametrize("seed", range(3))
def test_a_regression_is_a_ratio_of_determinants(seed):
    rng = np.random.default_rng(seed)
    x, z, y = rng.normal(size=(3, 9 + seed)).round(2)

    def marginal(*columns):
        design = np.column_stack(columns)
        covariance = np.eye(len(y)) + design @ design.T
        return np.linalg.det(covariance) ** -0.5 * (y @ np.linalg.solve(covariance, y)) ** (-len(y) / 2)

    prior = "a ~ normal(0, s); b ~ normal(0, s); c ~ normal(0, s); s ~ jeffreys"
    found = se.evaluate("bf10", "y ~ normal(a + b*x + c*z, s)", prior, "c = 0", data={"x": x, "y": y, "z": z})
    assert float(found) == near(marginal(x**0, x, z) / marginal(x**0, x))


@pytest.mark.parametrize("seed", range(4))
def test_evidence_in_two_stages_multiplies(seed):
    rng = random.Random(seed)
    n1, n2 = rng.randint(1, 30), rng.randint(1, 30)
    k1, k2 = rng.randint(0, n1), rng.randint(0, n2)
    first, prior = f"binomial({n1}, {k1})", "beta(2, 3)"
    second = se.evaluate("bf10", f"binomial({n2}, {k2})", f"posterior({first}, {prior})", 0.5).exact
    both = se.evaluate("bf10", f"binomial({n1 + n2}, {k1 + k2})", prior, 0.5).exact
    assert second * se.evaluate("bf10", first, prior, 0.5).exact == both


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_statements_and_of_observations_does_not_matter(seed):
    rng = random.Random(seed)
    counts, statements = [rng.randint(0, 9) for _ in range(5)], ["r ~ gamma(2, 1)", "s ~ gamma(3, 2)"]
    data = {"a": rng.sample(counts[:3], 3), "b": rng.sample(counts[3:], 2)}
    found = se.evaluate(
        "bf10", "a ~ poisson(r); b ~ poisson(s)", "; ".join(rng.sample(statements, 2)), "r = s", data=data
    )

    def marginal(sample, shape, rate):
        total = shape + sum(sample)
        return rate**shape * mp.gamma(total) / mp.gamma(shape) / mp.mpf(rate + len(sample)) ** total

    assert float(found) == near(
        marginal(counts[:3], 2, 1) * marginal(counts[3:], 3, 2) / marginal(counts, 3, 2)
    )


def test_a_symbol_in_a_statement_is_not_kept_to_whole_numbers():
    formula = se.derive("bf01", "k ~ poisson(r)", "r ~ gamma(1, 1)", "r = c", data={"k": 0})
    assert float(formula.evaluate(c=0.5)) == near(2 * mp.exp(-0.5))


def test_the_standardised_e_value_counts_dimensions():
    problem = ("multinomial([5, 6, 7, 9])", "dirichlet(1)", "equal")
    against = float(se.evaluate("ev_against", *problem))

    def lower(df, x):
        return mp.gammainc(df / 2, 0, x / 2, regularized=True)

    for options, (m, h) in [({}, (3, 0)), ({"dimensions": [4, 1]}, (4, 1))]:
        quantile = mp.findroot(lambda x, m=m: lower(m, x) - against, (0.01, 20), solver="anderson")
        assert float(se.evaluate("sev", *problem, **options)) == near(1 - lower(m - h, quantile))


SPIKE = "mixture(0.5, point(0.5), beta(1, 1))"


@pytest.mark.parametrize("null", ["(0.5, 1]", "theta > 0.5", "0.5 < theta <= 1", "[0, 0.5)"])
def test_an_open_end_at_a_point_mass_is_refused(null):
    with pytest.raises(se.InputError, match="point mass on a boundary"):
        se.evaluate("bf01", "binomial(1, 1)", SPIKE, null)


def test_a_closed_end_holds_its_point_mass():
    for null in ("[0.5, 1)", "theta >= 0.5"):  # posterior odds 7 to 1, prior odds 3 to 1
        assert se.evaluate("bf01", "binomial(1, 1)", SPIKE, null).exact == Fraction(7, 3)
    stated = ("k ~ bernoulli(p)", f"p ~ {SPIKE}")
    assert se.evaluate("bf01", *stated, "p >= 0.5", data={"k": 1}).exact == Fraction(7, 3)
    with pytest.raises(se.InputError, match="point mass on a boundary"):
        se.evaluate("bf01", *stated, "p > 0.5", data={"k": 1})


def test_a_region_knows_the_numbers_in_it():
    region = se.evaluate("hpd_region", "binomial(10, 5)", "flat")
    assert 0.5 in region
    assert 0.1 not in region


def test_the_order_of_the_lists_does_not_matter():
    for data in ("y = [1, 2]; x = [3, 5]", "x = [3, 5]; y = [1, 2]"):
        mean = se.evaluate("posterior_mean", "y ~ normal(k*x, 1)", "k ~ normal(0, 1)", data=data)
        assert mean.exact == Fraction(3 + 10, 1 + 9 + 25)


def test_latent_rates_with_unequal_numbers_of_trials_close():
    model, data = "k[i] ~ binomial(n[i], p[i]); p[i] ~ beta(5*m, 5*(1 - m))", {"k": [0, 4], "n": [9, 4]}

    def likelihood(m):
        return mp.beta(5 * m, 14 - 5 * m) * mp.beta(5 * m + 4, 5 - 5 * m) / mp.beta(5 * m, 5 - 5 * m) ** 2

    found = se.evaluate("bf10", model, "m ~ beta(1, 1)", "m = 0.25", data=data)
    assert float(found) == near(mp.quad(likelihood, [0, 1]) / likelihood(0.25))


def test_the_counts_of_a_multinomial_may_be_symbols():
    formula = se.derive("marginal", "y ~ multinomial(p)", "p ~ dirichlet(1)", data="y = [a, b, 2]")
    assert formula.evaluate(a=1, b=0).exact == Fraction(1, 10)  # one of the ten ways to split 3


def test_a_sum_over_the_sample_survives_a_null_of_zero():
    problem = ("y ~ poisson(exp(b*x))", "b ~ normal(0, 1)", "b = 0")
    total = mp.quad(lambda b: mp.exp(7 * b - mp.exp(b) - mp.exp(2 * b)) * mp.npdf(b), [-9, 0, 1, 4])
    assert float(se.evaluate("rb", *problem, data={"x": [1, 2], "y": [1, 3]})) == near(mp.exp(-2) / total)


def test_a_formula_for_any_sample_has_one_case_and_serves_a_constant_one():
    proper = se.derive("bf01", "y[i] ~ normal(mu, 1)", "mu ~ normal(0, 1)", "mu = 0")
    assert len(proper.cases) == 1
    assert float(proper.evaluate(y=[2, 2, 2])) == near(2 * mp.exp(-4.5))


def test_conjugate_moments_are_as_in_a_textbook():
    formula = se.derive("posterior_mean", "y[i] ~ bernoulli(p)", "p ~ beta(a, b)")
    assert str(formula) == "posterior_mean = (a + sum(y[i]))/(a + b + n)"


def test_a_posterior_without_a_name_is_the_prior_of_the_next_study():
    first = se.posterior("y ~ normal(mu, 1)", "mu ~ cauchy(0, 1)", data={"y": [1, 2]})

    def moment(order):
        return mp.quad(lambda mu: mu**order * mp.exp(7 * mu - 1.5 * mu**2) / (1 + mu**2), [-9, 2, 12])

    mean = se.evaluate("posterior_mean", "y ~ normal(mu, 1)", first, data={"y": [4]})
    assert float(mean) == near(moment(1) / moment(0))


def test_the_quantiles_of_a_difference_of_cells():
    draws = np.random.default_rng(1).dirichlet([8, 6, 4], 400_000)
    problem = ("y ~ multinomial(p)", "p ~ dirichlet(1)")
    (ends,) = se.evaluate("credible_interval", *problem, data="y = [7, 5, 3]", of="p[1] - p[2]", digits=3)
    expected = np.quantile(draws[:, 0] - draws[:, 1], [0.025, 0.975])
    assert list(map(float, ends)) == pytest.approx(expected, abs=0.004)


def test_flat_keeps_to_the_range_of_a_complement():
    mean = se.evaluate("posterior_mean", "y ~ bernoulli(1 - t)", "t ~ flat", data="y = [0, 0, 1]")
    assert mean.exact == Fraction(3, 5)


def test_collinear_columns_under_flat_priors_are_named():
    model, prior = "y ~ normal(a + b*x + c*z, 1)", "a ~ flat; b ~ flat; c ~ flat"
    with pytest.raises(se.UndefinedError, match="collinear"):
        se.evaluate("posterior_mean", model, prior, data="y=[1,2,4,3]; x=[1,2,3,4]; z=[2,4,6,8]", of="b")


@pytest.mark.parametrize("quantity", ["bf01", "ev"])
@pytest.mark.parametrize("null", ["p = [0.33, 0.33, 0.33]", "p = [t^2, t*(1 - t), (1 - t)^2]"])
def test_the_probabilities_in_a_null_must_add_up(quantity, null):
    options = {"null_prior": "t ~ beta(1, 1)"} if "t" in null else {}
    with pytest.raises(se.InputError, match="add up to 1"):
        se.evaluate(quantity, "c ~ multinomial(p)", "p ~ dirichlet(1)", null, data="c = [5, 6, 7]", **options)


@pytest.mark.parametrize(
    ("model", "prior", "of", "message"),
    [
        ("y[i] ~ normal(t[i], 1); t[i] ~ normal(u, 1)", "u ~ flat", "t + u", "for each element"),
        ("y ~ normal(t, 1); t ~ normal(u, 1)", "u ~ flat", "t", "latent value"),
        ("y ~ normal(u, 1); w ~ normal(u, 1)", "u ~ flat", "w", "is an observation"),
        ("y ~ multinomial(p)", "p ~ dirichlet(1)", "p", "several cells"),
    ],
)
def test_only_parameters_can_be_asked_about(model, prior, of, message):
    with pytest.raises(se.InputError, match=message):
        se.evaluate("posterior_sd", model, prior, data="y = [1, 2]", of=of)


def test_a_rate_below_another_is_a_probability():
    prior = "a ~ uniform(0, 1); b ~ uniform(0, a)"
    marginal = se.evaluate("marginal", "k ~ bernoulli(b)", prior, data="k = 1")
    assert float(marginal) == near(1 / 4)


def test_the_posterior_of_two_rates_is_the_prior_of_a_replication():
    def b(successes, failures):
        return Fraction(factorial(successes) * factorial(failures), factorial(successes + failures + 1))

    first = "posterior(two_binomials(10, 7, 10, 2), beta(1, 1))"
    apart, together = b(19, 11) * b(7, 23) / (b(7, 3) * b(2, 8)), b(26, 34) / b(9, 11)
    assert se.evaluate("bf10", "two_binomials(20, 12, 20, 5)", first).exact == apart / together
    second = f"posterior(two_binomials(5, 3, 5, 1), {first})"
    assert se.evaluate("posterior_mean", "two_binomials(15, 9, 15, 4)", second, of="p1").exact == Fraction(
        5, 8
    )


def test_a_joint_posterior_makes_an_improper_prior_proper():
    model, old, new = "y ~ normal(mu, sigma)", [1.2, 0.4, 2.1, 1.6, 0.9], [0.3, 1.1, -0.2, 0.8]

    def marginals(y):
        n, squares = len(y), sum(x * x for x in y)
        about_mean = squares - sum(y) ** 2 / n
        free = mp.gamma((n - 1) / 2) * (mp.pi * about_mean) ** ((1 - n) / 2) / mp.sqrt(n)
        return free / (mp.gamma(n / 2) * (mp.pi * squares) ** (-n / 2))

    prior = se.posterior(model, "mu ~ flat; sigma ~ jeffreys", data={"y": old})
    formula = se.derive("bf10", model, prior, "mu = 0", data={"y": new})
    assert float(formula.evaluate()) == near(marginals(old + new) / marginals(old))
    assert "y_0 = [1.2, 0.4" in str(formula.derivation())


@pytest.mark.parametrize("model", ["multinomial([5, 6, 7])", "two_binomials(3, 1, 3, 2)"])
def test_a_joint_posterior_serves_only_the_same_parameters(model):
    with pytest.raises(se.InputError, match="the same ones"):
        se.evaluate("bf10", model, "posterior(multinomial([1, 5]), flat)", "equal")


def test_the_shrinkage_of_a_regression():
    def weight(g):
        return (1 + g) ** (11 - 1.5) * (1 + 0.7 * g) ** -12

    wanted = mp.quad(lambda g: weight(g) * g / (1 + g), [0, 5, mp.inf]) / mp.quad(weight, [0, 5, mp.inf])
    found = se.evaluate("posterior_mean", "regression(0.3, 25, 2)", "hyper_g(3)", of="g/(1 + g)")
    assert float(found) == near(wanted, 1e-8)


def test_a_marginal_density_is_scaled_by_the_cheapest_order():
    def joint(mu, sigma):
        squares = sum((y - mu) ** 2 for y in SAMPLE["y"])
        return np.exp(-squares / (2 * sigma**2)) / sigma**5 / (mu**2 + sigma**2)

    steps = np.linspace(-7, 7, 701)
    mu, sigma = 1 + np.sinh(steps), np.exp(steps)
    total = np.cosh(steps) @ joint(mu[:, None], sigma) @ sigma * 0.02
    prior = "mu ~ cauchy(0, sigma); sigma ~ jeffreys"
    formula = se.derive("posterior_density", NORMAL, prior, data=SAMPLE, of="mu", at=0.7)
    assert float(formula.evaluate()) == near(joint(0.7, sigma) @ sigma / total, 1e-8)
    assert not any(
        part.function.has(Integral) or len(part.limits) > 1 for part in formula.expr.atoms(Integral)
    )


def test_a_regression_in_symbols_needs_only_a_response_that_varies():
    prior = "a ~ flat; b ~ normal(0, sigma); sigma ~ jeffreys"
    formula = se.derive("bf10", "y[i] ~ normal(a + b*x[i], sigma)", prior, "b = 0")
    assert "if max(y[i]) > min(y[i])\n  no value  if max(y[i]) = min(y[i])" in str(formula)
    assert formula.evaluate(x=[2, 2, 2], y=[1, 3, 2.5]) == 1
    # S_xx = S_yy = S_xy = 2 for a perfect fit.
    assert float(formula.evaluate(x=[1, 2, 3], y=[1, 2, 3])) == near(3**0.5)


def test_a_normal_mean_has_a_posterior_mean_from_three_observations():
    formula = se.derive("posterior_mean", "y[i] ~ normal(mu, sigma)", REFERENCE, of="mu")
    assert not any(case.expr.has(Integral) for case in formula.cases if hasattr(case.expr, "has"))
    assert formula.evaluate(y=[-1, 0, 1]) == 0
    with pytest.raises(se.UndefinedError, match="tails are too heavy"):
        formula.evaluate(y=[-1, 2])


@pytest.mark.parametrize(
    ("model", "prior", "of", "cause"),
    [
        ("y[i] ~ lognormal(mu, sigma)", REFERENCE, "exp(mu)", "tails are too heavy"),
        ("x ~ normal(a, 1); y ~ normal(b, 1)", "a ~ normal(0, 9); b ~ normal(0, 9)", "a/b", "divisor"),
        ("two_binomials(12, 9, 15, 4)", "beta(3, 2)", "1/(p1 - p2)", "divisor"),
    ],
)
def test_a_moment_that_never_exists_gets_no_formula(model, prior, of, cause):
    with pytest.raises(se.UndefinedError, match=cause):
        se.derive("posterior_mean", model, prior, of=of)


def test_a_prior_that_vanishes_at_a_pole_leaves_a_mean():
    found = se.evaluate("posterior_mean", "y ~ normal(b, 1)", "b ~ moment(0, 1)", data="y = 3", of="1/b")
    # Apart from the prior's b^2, b is normal with mean 3/2 and variance 1/2.
    assert float(found) == near(1.5 / (1.5**2 + 0.5))


def test_a_ratio_of_normals_is_split_at_the_sign_of_its_divisor():
    def below(b):
        return mp.npdf(b, 1) * (mp.ncdf(2 * b - 1) if b > 0 else mp.ncdf(1 - 2 * b))

    model, prior = "x ~ normal(a, 1); y ~ normal(b, 1)", "a ~ flat; b ~ flat"
    found = se.evaluate("posterior_inside", model, prior, "a/b < 2", data="x = 1; y = 1")
    assert float(found) == near(mp.quad(below, [-12, 0, 12]))


def test_the_behrens_fisher_quantile():
    model = "x ~ normal(m1, s1); y ~ normal(m2, s2)"
    prior, data = (
        "m1 ~ flat; m2 ~ flat; s1 ~ jeffreys; s2 ~ jeffreys",
        "x = [1, 3, 4, 8, 5]; y = [2, 2.5, 1, 3]",
    )
    c = float(se.evaluate("posterior_quantile", model, prior, data=data, of="m1 - m2", level=0.9, digits=6))

    def below(t):
        """m2 is 2.125 plus a multiple of a t on 3 degrees of freedom, and m1 is 4.2 plus one on 4."""
        u = (c + 2.125 + t * (2.1875 / 12) ** 0.5 - 4.2) / (26.8 / 20) ** 0.5
        return 6 * 3**0.5 / (mp.pi * (3 + t * t) ** 2) * (0.5 + u * (u * u + 6) / (2 * (u * u + 4) ** 1.5))

    assert float(mp.quad(below, [-mp.inf, -5, 0, 5, mp.inf])) == near(0.9, 1e-6)


@pytest.mark.parametrize(
    ("model", "data", "mean"),
    [
        ("c ~ multinomial([t^2, 2*t*(1 - t), (1 - t)^2])", "c = [5, 6, 7]", 17 / 38),
        ("k ~ binomial(10, 1/4 + t/2)", "k = 7", (8 / 12 - 1 / 4) * 2),
    ],
)
def test_flat_keeps_to_the_range_that_a_line_allows(model, data, mean):
    assert float(se.evaluate("posterior_mean", model, "t ~ flat", data=data)) == near(mean)


def test_a_list_with_no_data_is_not_taken_for_a_parameter():
    slope = se.derive("mle", "y[i] ~ normal(a + b*x[i], sigma)", of="b")
    assert slope.evaluate(x=[0, 1, 2], y=[1, 2, 5]) == 2


@pytest.mark.parametrize(
    ("model", "data"),
    [("y ~ normal(1, s)", [1, 1]), ("y ~ mixture(0.5, normal(0, 1), normal(1.2, s))", [1.2, 0.4, 2.1])],
)
def test_an_unbounded_likelihood_has_no_estimate(model, data):
    with pytest.raises(se.UndefinedError, match="unbounded"):
        se.evaluate("mle", model, data={"y": data})


def test_the_strength_and_the_mode_of_a_difference_of_rates():
    def density(d):
        """Of the difference of beta(2, 4) and beta(4, 2)."""
        ends = [max(0, d), min(1, 1 + d)]
        return 400 * mp.fp.quad(lambda p: p * (1 - p) ** 3 * (p - d) ** 3 * (1 - p + d), ends)

    far = mp.findroot(
        lambda d: density(float(d)) / (1 + d) - density(0), (-0.95, -0.6), "anderson", tol=1e-14
    )
    problem = "two_binomials(4, 1, 4, 3)", "beta(1, 1)", "p1 = p2"
    strength = 1 - mp.fp.quad(density, [float(far), 0])
    assert float(se.evaluate("strength", *problem, digits=3)) == near(strength, 1e-3)
    mode = max(np.arange(-0.6, -0.2, 0.002), key=density)
    assert float(se.evaluate("map", *problem, of="p1 - p2", digits=2)) == near(mode, 2e-2)


def test_a_letter_for_a_number_is_not_the_name_of_a_parameter():
    shown = str(
        se.derive("bf10", "y ~ normal(mu, 1)", "mu ~ normal(0.3, 2)", "mu = 0", data=SAMPLE).derivation()
    )
    assert "Prior: mu ~ N(mu_1, tau^2)" in shown and "L(mu)" in shown
