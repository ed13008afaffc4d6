"""Identities between quantities, and formulas against quadrature of their definitions, on seeded inputs."""

from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symevidence as se

quick = settings(max_examples=20, derandomize=True, deadline=None)
reals = st.fractions(-3, 3, max_denominator=50)
scales = st.fractions(Fraction(1, 10), 5, max_denominator=50)
rates = st.fractions(Fraction(1, 20), Fraction(19, 20), max_denominator=50)
sizes = st.integers(2, 40) | st.integers(2, 10**7)
counts = sizes.flatmap(lambda n: st.tuples(st.just(n), st.integers(1, n)))
binomials = st.builds(
    lambda c, a, b, p: (se.models.binomial(*c), se.priors.beta(a, b), p), counts, scales, scales, rates
)
line_priors = st.builds(
    lambda family, loc, scale: family(loc, scale),
    st.sampled_from([se.priors.normal, se.priors.cauchy, se.priors.laplace]),
    reals,
    scales,
)
normals = st.tuples(st.builds(se.models.normal, sizes, reals, scales), line_priors, reals)
problems = binomials | normals


def value(quantity, *problem, **options):
    return Decimal(str(se.evaluate(quantity, *problem, digits=22, **options)))


def agree(a, b):
    a, b = mpmath.mpf(str(a)), mpmath.mpf(str(b))
    return abs(a - b) <= 1e-14 * abs(b)


@quick
@given(problems)
def test_the_bayes_factor_is_the_ratio_of_posterior_to_prior_density(problem):
    after, before = (
        mpmath.mpf(str(value(q, *problem[:2], at=problem[2]))) for q in ("posterior_density", "prior_density")
    )
    assert value("bf01", *problem) == value("rb", *problem)
    assert agree(value("rb", *problem), after / before)


@quick
@given(problems)
def test_one_sided_factors_average_to_the_two_sided_one(problem):
    _, prior, null = problem
    no_data = "binomial(0, 0)" if prior.name == "beta" else "normal(1, 0, 1e30)"
    weights = [
        mpmath.mpf(str(value(q, no_data, prior, null))) for q in ("posterior_below", "posterior_above")
    ]
    sides = [mpmath.mpf(str(value("bf10", *problem, side))) for side in ("less", "greater")]
    assert agree(mpmath.fdot(weights, sides), value("bf10", *problem))


@quick
@given(problems)
def test_ev_against_the_prior_is_the_strength(problem):
    assert value("ev", *problem, reference="prior") == value("strength", *problem)
    assert agree(value("ev", *problem, reference=problem[1]), value("strength", *problem))


@quick
@given(st.integers(1, 10**5), scales, st.integers(1, 9), scales, reals)
def test_relative_belief_is_the_same_on_the_log_scale(count, exposure, shape, rate, null):
    plain = se.models.poisson(count, exposure * count), se.priors.gamma(shape, rate), f"exp({null})"
    values = {"k": count, "T": exposure * count, "a": shape, "b": rate, "h": null}
    for quantity in ("rb", "strength"):
        logs = se.derive(quantity, "custom(exp(k*u - T*exp(u)), u)", "custom(exp(a*u - b*exp(u)), u)", "h")
        assert agree(logs.evaluate(20, **values), value(quantity, *plain))


@quick
@given(binomials)
def test_the_stopping_rule_does_not_matter(problem):
    model, *rest = problem
    assert value("bf10", se.models.negative_binomial(model.k, model.n), *rest) == value("bf10", *problem)


@quick
@given(st.integers(1, 60), reals, scales, reals, scales)
def test_the_normal_formula_against_quadrature(n, xbar, sigma, m, tau):
    formula = se.derive("marginal", "normal(n, xbar, sigma)", "normal(m, tau)")
    values = {"n": n, "xbar": xbar, "sigma": sigma, "m": m, "tau": tau}
    with mpmath.workdps(20):
        xbar, sigma, m, tau = (mpmath.mpf(x.numerator) / x.denominator for x in (xbar, sigma, m, tau))
        error = sigma / mpmath.sqrt(n)
        top = (xbar * tau**2 + m * error**2) / (tau**2 + error**2)

        def joint(theta):
            return mpmath.npdf(xbar, theta, error) * mpmath.npdf(theta, m, tau)

        cuts = [top + min(error, tau) * k for k in (-12, -3, 0, 3, 12)]
        expected = mpmath.quad(lambda theta: joint(theta) / joint(top), cuts) * joint(top)
        assert agree(formula.expr.subs(values).evalf(20), expected)
        assert agree(formula.evaluate(20, **values), expected)


@pytest.mark.parametrize(
    ("ways", "prior"),
    [
        (["t(2, 16)", "t(d=0.5, n1=16)", "t(mean=3, sd=6, n1=16)", "t(t=2, df=15)"], "cauchy(0, 1)"),
        (
            ["t(2, 8, 8)", "t(d=1, n1=8, n2=8)", "t(mean1=6, sd1=1, mean2=1, sd2=7, n1=8, n2=8)"],
            "normal(0, 1)",
        ),
        (["regression(0.2, 43, 2)", "regression(f=5, df1=2, df2=40)"], "zellner_siow(1)"),
    ],
)
def test_every_way_to_give_the_data_gives_one_answer(ways, prior):
    for quantity in ("bf10", "p_value"):
        assert len({value(quantity, model, prior, 0) for model in ways}) == 1


def test_nested_regressions():
    both, prior = "regression(r2=0.4, n=30, p=3, r2_null=0.25, p_null=1)", "zellner_siow(0.354)"
    larger, smaller = (
        value("bf10", m, prior, 0) for m in ("regression(0.4, 30, 3)", "regression(0.25, 30, 1)")
    )
    assert agree(value("bf10", both, prior, 0), larger / smaller)
    # F = (0.15/2)/(0.6/26), and with two degrees of freedom above, its tail is a power.
    assert agree(value("p_value", both, None, 0), Decimal("0.8") ** 13)
