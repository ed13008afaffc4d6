"""Level sets, sums and bounds where they are hard: two modes, edges, poles, ties, and a billion trials."""

from fractions import Fraction
from math import comb

import mpmath
import pytest
from mpmath import mpf, ncdf, npdf

import symevidence as se


def close(value, expected, tolerance=1e-13):
    return mpmath.almosteq(mpf(str(value)), expected, tolerance, 0)


def test_two_modes_give_two_intervals_of_the_right_mass():
    region = se.evaluate("hpd_region", "normal(10, 1, 1)", "mixture(0.5, normal(0, 0.05), normal(0, 2))")

    def joint(x):
        return npdf(1, x, 1 / mpmath.sqrt(10)) * (npdf(x, 0, 0.05) + npdf(x, 0, 2))

    ends = [[mpf(str(end)) for end in interval] for interval in region]
    assert len(ends) == 2
    assert all(close(joint(end), joint(ends[0][0]), 1e-11) for pair in ends for end in pair)
    assert close(
        sum(mpmath.quad(joint, pair) for pair in ends) / mpmath.quad(joint, [-5, -0.4, 0, 0.4, 6]),
        0.95,
        1e-11,
    )


def test_a_posterior_with_two_poles():
    problem = {"model": "binomial(0, 0)", "prior": "beta(0.5, 0.5)", "null": 0.25}
    assert close(se.evaluate("ev", **problem), mpf(1) / 3)
    (zero, a), (b, one) = se.evaluate("hpd_region", **problem, level=Fraction(2, 3))
    assert [float(end) for end in (zero, a, b, one)] == pytest.approx([0, 0.25, 0.75, 1])
    with pytest.raises(se.UndefinedError, match="no single maximiser"):
        se.evaluate("map", **problem)


@pytest.mark.parametrize(
    "problem",
    [
        ("binomial(10, 5)", "beta(2, 2)", 0.5),
        ("t(0, 20)", "cauchy(0, 1)", 0),
        ("correlation(0, 20)", "stretched_beta(1)", 0),
        ("normal(4, 0.35, 1)", "laplace(0.3, 0.1)", 0.3),
        ("poisson(5, 2)", "gamma(1, 1)", "[1, 2]"),
        ("binomial(9, 0)", "beta(0.5, 0.5)", "[0, 0.1]"),
    ],
)
def test_a_null_at_the_mode_has_an_e_value_of_exactly_one(problem):
    assert (str(se.evaluate("ev", *problem, digits=3)), str(se.evaluate("ev_against", *problem))) == (
        "1.00",
        "0",
    )


@pytest.mark.parametrize("k", [1, 10**9 - 1])
def test_a_root_too_near_an_end_to_write_down(k):
    n = 10**9
    with mpmath.workdps(40):
        # The far tail of beta(2, n), beside which the near one is nothing.
        assert close(
            se.evaluate("ev", se.models.binomial(n, k), "flat", 0.5, digits=30),
            (n + 2) / mpf(2) ** (n + 1),
            1e-29,
        )


@pytest.mark.parametrize("n", [1, 2, 3, 7, 20])
def test_bias_sums_count_ties_on_both_sides(n):
    belief = {k: Fraction((n + 1) * comb(n, k), 2**n) for k in range(n + 1)}
    problem = {"model": se.models.binomial(n, 0), "prior": "beta(1, 1)", "null": 0.5, "at": 0.25}
    chance = {k: Fraction(comb(n, k) * 3 ** (n - k), 4**n) for k in belief}
    assert se.evaluate("bias_against", **problem).exact == sum(chance[k] for k in belief if belief[k] <= 1)
    assert se.evaluate("bias_in_favor", **problem).exact == sum(chance[k] for k in belief if belief[k] >= 1)


def test_sums_over_a_hundred_million_outcomes_are_nearly_normal():
    n = 10**8
    edge = mpmath.sqrt(mpmath.log(2 * n / mpmath.pi))
    assert close(se.evaluate("bias_against", se.models.binomial(n, 0), "flat", 0.5), 2 * ncdf(-edge), 1e-3)
    assert close(
        se.evaluate("p_value", se.models.binomial(n, n // 2 + 10**4), None, 0.5), 2 * ncdf(-1.9999), 1e-6
    )
    assert str(se.evaluate("p_value", se.models.binomial(n + 1, n // 2), None, 0.5, digits=2)) == "1.0"


def test_sample_size_is_the_first_that_will_do():
    def biases(n):
        favoured = [k for k in range(n + 1) if (n + 1) * comb(n, k) >= 2**n]
        against = sum(comb(n, k) for k in range(n + 1) if (n + 1) * comb(n, k) <= 2**n) / 2**n
        return against, sum(comb(n, k) * 0.7**k * 0.3 ** (n - k) for k in favoured)

    found = se.evaluate("sample_size", "binomial(n, k)", "beta(1, 1)", 0.5, at=0.7, target=0.1)
    assert found.exact == next(n for n in range(1, 200) if max(biases(n)) <= 0.1)


def test_a_sample_size_in_the_millions():
    def in_favour(n):
        edge, shift = mpmath.sqrt((1 + mpf(1) / n) * mpmath.log(1 + n)), mpmath.sqrt(n) / 1000
        return ncdf(edge - shift) - ncdf(-edge - shift)

    n = int(se.evaluate("sample_size", "normal(n, xbar, 1)", "normal(0, 1)", 0, at=0.001).exact)
    assert in_favour(n) <= 0.05 < in_favour(n - 1)


def test_cells_of_width_delta():
    def mass(j, mean, sd):
        return ncdf((j + 0.5) / 10, mean, sd) - ncdf((j - 0.5) / 10, mean, sd)

    after = {j: mass(j, mpf(3) / 8, 0.5) for j in range(-45, 45)}
    belief = {j: after[j] / mass(j, 0, 1) for j in after}
    problem = {"model": "normal(3, 0.5, 1)", "prior": "normal(0, 1)", "null": 0, "delta": 0.1}
    assert belief[0] > 1 and close(se.evaluate("rb", **problem), belief[0])
    assert close(se.evaluate("strength", **problem), sum(after[j] for j in after if belief[j] <= belief[0]))
    assert close(
        se.evaluate("strength_directional", **problem), sum(after[j] for j in after if belief[j] >= belief[0])
    )


@pytest.mark.parametrize(
    ("model", "null", "likelihood", "reach"),
    [
        ("normal(1, 1.96, 1)", 0, lambda x: npdf(x, 1.96), 6),
        ("normal(1, 1, 1)", 0, lambda x: npdf(x, 1), 6),
        ("binomial(30, 21)", 0.5, lambda x: x**21 * (1 - x) ** 9, 0.5),
        ("binomial(20, 11)", 0.5, lambda x: x**11 * (1 - x) ** 9, 0.5),
        ("poisson(9, 2)", 2, lambda x: x**9 * mpmath.exp(-2 * x), 2),
    ],
)
def test_lower_bounds_over_symmetric_priors(model, null, likelihood, reach):
    steps = [mpf(reach) * k / 1000 for k in range(1001)]
    means = [(likelihood(null - d) + likelihood(null + d)) / 2 / likelihood(mpf(null)) for d in steps]
    averages, total = [1], 0
    for k in range(1, 1001):
        total += (means[k - 1] + means[k]) / 2
        averages.append(total / k)
    assert close(se.evaluate("min_bf01", model, null=null, over="symmetric"), 1 / max(means), 1e-4)
    assert close(
        se.evaluate("min_bf01", model, null=null, over="unimodal_symmetric"), 1 / max(averages), 1e-4
    )


def test_lower_bounds_in_closed_form():
    z, p = mpf("1.96"), 2 * ncdf(-mpf("1.96"))
    expected = {
        "all": mpmath.exp(-z * z / 2),
        "normal": z * mpmath.exp((1 - z * z) / 2),
        "sellke": -mpmath.e * p * mpmath.log(p),
    }
    for over, bound in expected.items():
        assert close(se.evaluate("min_bf01", "normal(1, 1.96, 1)", null=0, over=over), bound)
    for over in ("normal", "sellke"):
        assert se.evaluate("min_bf01", "normal(1, 0.5, 1)", null=0, over=over).exact == 1


@pytest.mark.parametrize(
    ("model", "prior", "likelihood", "density"),
    [
        (
            "custom(Phi(x)^7*(1 - Phi(x))^13, x)",
            "normal(0, 1)",
            lambda x: ncdf(x) ** 7 * ncdf(-x) ** 13,
            npdf,
        ),
        (
            "custom((1 + erf(x))^3*erfc(x)^2, x)",
            "normal(0, 1)",
            lambda x: mpmath.erfc(-x) ** 3 * mpmath.erfc(x) ** 2,
            npdf,
        ),
        (
            "normal(1, 0.5, 1)",
            "custom(exp(-1/x^2)/x^2, x)",
            lambda x: npdf(x, 0.5),
            lambda x: mpmath.exp(-1 / x**2) / x**2,
        ),
        (
            "normal(1, 0.5, 1)",
            "custom(log(1 + 2/x^2), x)",
            lambda x: npdf(x, 0.5),
            lambda x: mpmath.log(1 + 2 / x**2),
        ),
        ("normal(1, 0.5, 1)", "custom(1/cosh(x), x)", lambda x: npdf(x, 0.5), mpmath.sech),
        (
            "custom(3^x/gamma(x)^4, x, 0, inf)",
            "gamma(2, 1)",
            lambda x: 3**x * mpmath.rgamma(x) ** 4,
            lambda x: x * mpmath.exp(-x) if x > 0 else 0,
        ),
    ],
)
def test_custom_families_that_people_use(model, prior, likelihood, density):
    cuts = [-mpmath.inf, -2, 0, 2, mpmath.inf]
    with mpmath.workdps(20):
        joint = mpmath.quad(lambda x: density(x) and likelihood(x) * density(x), cuts)
        assert close(se.evaluate("marginal", model, prior), joint / mpmath.quad(density, cuts))
    assert 0 < float(se.evaluate("ev", model, prior, 0.4)) < 1


def test_a_larger_null_has_no_smaller_an_e_value():
    model, prior = "normal(10, 0.5, 1)", "mixture(0.5, uniform(-1, 1), uniform(0.2, 1))"
    assert str(se.evaluate("ev", model, prior, "[-1, 0.2]")) == str(se.evaluate("ev", model, prior, 0.2))
    assert se.evaluate("ev", model, "uniform(0, 0.4)", "[0.4, 2]").exact == 1
    assert se.evaluate("ev", model, "uniform(0, 1)", 0).exact == 0


def test_an_estimate_that_is_tied_is_refused():
    with pytest.raises(se.UndefinedError, match="no single maximiser"):
        se.evaluate("mrbe", "normal(10, 0.5, 1)", "mixture(0.5, point(0), point(1))")


def test_an_irrational_is_seen_to_equal_itself():
    sides = [
        se.evaluate("bf01", "normal(10, 0.5, 1)", "uniform(log(2), 3)", "log(2)", side)
        for side in ("greater", None)
    ]
    assert str(sides[0]) == str(sides[1])


def test_a_formula_in_symbols_is_the_usual_case():
    assert se.derive("map", "binomial(N, k)", "jeffreys").to_mpmath()(11, 3) == 0.25
    assert str(se.derive("mrbe", "normal(n, x, s)", "uniform(-b, c)").expr) == "x"


@pytest.mark.parametrize("power", [14, 60])
def test_a_root_of_an_even_power_is_not_negative(power):
    model = f"custom(sqrt((x - 2)^{power})*exp(-x), x)"
    assert se.evaluate("likelihood", model, at=0).exact == 2 ** (power // 2)


def test_custom_likelihoods_with_negative_parts():
    expected = mpmath.quad(lambda x: (x - 2) ** 14 * x, [0, 1])
    assert close(se.evaluate("marginal", "custom((x - 2)^14*x, x, 0, 1)", "flat"), expected)
    expected = 1 / mpmath.sqrt(3) - 1 / mpmath.sqrt(20)
    assert close(se.evaluate("marginal", "custom(exp(-x^2) - exp(-2*x^2)/2, x)", "normal(0, 1)"), expected)


def test_a_tie_in_the_middle_of_a_large_sum():
    value = se.evaluate("bias_against", "binomial(100000, k)", "flat", "[0, 0.5]", at=0.5)
    assert close(value, (1 + mpmath.binomial(10**5, 5 * 10**4) / mpf(2) ** 10**5) / 2)


def test_a_case_that_numbers_rule_out_is_not_shown():
    formula = se.derive("berger_bound", "normal(4, 0.5, 1)", null=0.5)
    assert close(formula.to_mpmath()(), mpmath.sqrt(2 * mpmath.log(1.05)) / 2)


@pytest.mark.parametrize(
    ("quantity", "model", "prior", "options", "expected"),
    [
        ("ev", "poisson(3, 1)", "inverse_gamma(3, 1)", {}, 0),
        ("ev", "poisson(2, 1)", "inverse_gamma(1, 1)", {}, 0),
        ("ev", "normal(4, 1, 1)", "inverse_gamma(3, 1)", {"null": "[-1, 0]"}, 0),
        ("ev", "poisson(3, 1)", "gamma(1, 1)", {"reference": "inverse_gamma(1, 1)"}, 1),
        ("ev", "binomial(4, 0)", "mixture(0.5, beta(2, 2), jeffreys)", {}, 1),
        ("likelihood", "normal_variance(3, 1)", None, {"at": 0}, 0),
        ("prior_density", "binomial(1, 1)", "mixture(0.25, beta(2, 1), beta(1, 3))", {"at": 1}, 0.5),
        ("surprise", "binomial(1, 0)", "flat", {"at": 1, "reference": "beta(2, 2)"}, 1 / 3),
        ("bf01", "custom((1 - exp(-x))/x, x, 0, inf)", "gamma(2, 1)", {}, 2),
        ("bf01", "custom(exp(-1/x), x, 0, inf)", "gamma(2, 1)", {}, 0),
        ("bf01", "custom(x/(exp(x) - 1), x, 0, inf)", "gamma(1, 1)", {}, 1 / (mpmath.zeta(2) - 1)),
    ],
)
def test_a_density_at_the_edge_is_its_limit(quantity, model, prior, options, expected):
    assert float(se.evaluate(quantity, model, prior, **{"null": 0} | options)) == pytest.approx(
        expected, rel=1e-14
    )


def test_a_pole_that_is_met_from_both_sides_is_one_place():
    model = "normal(5, 1, 1)"
    assert se.evaluate("map", model, "custom(log(1 + 4/theta^2))") == 0
    with pytest.raises(se.UndefinedError, match="two places"):
        se.evaluate("map", model, "custom(exp(-theta^2)/sqrt(abs(theta*(theta - 1))))")
