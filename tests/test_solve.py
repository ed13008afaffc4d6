"""solve: the ends against mpmath's roots of formulas written by hand, and what it says where it has none."""

import json
import pickle
from math import comb, exp, inf, log, pi, sqrt

import mpmath
import pytest
from click.testing import CliRunner
from flint import arb, ctx, fmpq
from mpmath import fp

import symevidence as se
from symevidence.balls.functions.g_prior import g_mixture, half_cauchy_hh
from symevidence.balls.functions.g_prior_tails import g_mixture_tail, half_cauchy_hh_tail
from symevidence.balls.tails import Frame
from symevidence.cli import main

DEFAULT = "cauchy(0, sqrt(2)/2)"


def numbers(solution):
    return [float(x) for found in solution for x in (found if isinstance(found, tuple) else [found])]


def root(function, lo, hi):
    return fp.findroot(function, (lo, hi), solver="anderson", verify=False)


def jzs(t, n, r):
    def integrand(u):  # g = exp(u)
        spread = 1 + n * exp(u)
        ratio = (1 + t * t / (spread * (n - 1))) / (1 + t * t / (n - 1))
        return spread**-0.5 * ratio ** (-n / 2) * r / sqrt(2 * pi) * exp(-u / 2 - r * r / 2 * exp(-u))

    return fp.quad(integrand, list(range(-20, 50, 5)))


def test_a_robustness_region():
    found = se.solve("bf10 > 3", "r", "t(2.9, 50)", "cauchy(0, r)", 0)
    wanted = [root(lambda r: jzs(2.9, 50, r) - 3, *span) for span in ((0.01, 0.3), (0.3, 3))]
    assert numbers(found) == pytest.approx(wanted, rel=1e-9)
    assert found.is_complete


@pytest.mark.parametrize(
    ("condition", "t", "wanted"),
    [
        ("bf10 > 1", 2.9, lambda: [0, root(lambda r: jzs(2.9, 50, r) - 1, 1, 9)]),
        ("3 < bf01", 1.1, lambda: [root(lambda r: 3 * jzs(1.1, 50, r) - 1, 0.1, 9), inf]),
        ("bf10 > 30", 2.9, list),
    ],
)
def test_the_narrowest_and_widest_priors_are_settled(condition, t, wanted):
    found = se.solve(condition, "r", f"t({t}, 50)", "cauchy(0, r)", 0)
    assert numbers(found) == pytest.approx(wanted(), rel=1e-9)
    assert found.is_complete


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("x", [fmpq(-2, 5), fmpq(1, 100), fmpq(1, 2)])
def test_the_tails_of_the_default_factors_hold_their_values(order, x):
    functions = [
        (
            lambda a: g_mixture(a, fmpq(3, 2), fmpq(10), x * x),
            lambda a: g_mixture_tail(a, fmpq(3, 2), fmpq(10), x * x),
        ),
        (lambda a: half_cauchy_hh(fmpq(9), x, a), lambda a: half_cauchy_hh_tail(fmpq(9), x, a)),
    ]
    with ctx.workprec(100):
        a = Frame(arb(2) ** -16, 3).power(order, fmpq(1))
        for function, tail in functions:
            # Scaled so that a bound on the whole tail says something at each point of it.
            power = fmpq(-1, 4) if order > 0 else fmpq(3, 2) if function is functions[0][0] else fmpq(1, 2)
            bounds = ((tail(a) - (order > 0)) * a**power).range()
            assert bounds.is_finite()
            for point in (fmpq(2) ** (-order * depth) for depth in (16, 17, 22)):
                assert bounds.overlaps((function(point) - (order > 0)) * arb(point) ** power)


def test_the_statistic_that_a_factor_needs():
    t = root(lambda t: jzs(t, 40, sqrt(0.5)) - 10, 2, 4)
    assert numbers(se.solve("bf10 = 10", "t", "t(t, 40)", DEFAULT, 0)) == pytest.approx([-t, t], rel=1e-9)
    found = se.solve("log_bf01 <= -log(10)", "d", "t(d=d, n1=40)", DEFAULT, 0, start=0)
    assert numbers(found) == pytest.approx([t / sqrt(40), inf], rel=1e-9)


def test_a_prior_under_an_integral():
    def factor(s):
        def integrand(x):
            return ((1 + (5 - x) ** 2 / 120) / (1 + 25 / 120)) ** -15.5 * exp(-x * x / (2 * s * s))

        return fp.quad(integrand, [0, 2, 5, 10, 20, inf]) * sqrt(2 / pi) / s

    found = se.solve("bf10 > 3", "s", "estimate(5, 2, 30)", "normal(0, s)", 0, "greater", digits=10)
    assert numbers(found) == pytest.approx(
        [root(lambda s: factor(s) - 3, *span) for span in ((0.5, 5), (5, 50))]
    )
    assert found.is_complete


def test_the_effect_that_a_power_needs():
    edge = sqrt(2 * log(3 * sqrt(51)) * 1.02)
    at = root(
        lambda d: sum(fp.erfc((edge + side * d * sqrt(50)) / sqrt(2)) for side in (1, -1)) / 2 - 0.8, 0, 1
    )
    found = se.solve("power >= 0.8", "d", "normal(50, x, 1)", "normal(0, 1)", 0, at="d")
    assert numbers(found) == pytest.approx([-inf, -at, at, inf])
    problem = "t(t, 50, 50)", DEFAULT, 0
    (at,) = se.solve("power = 0.8", "d", *problem, "greater", at="d", digits=10)
    assert float(se.evaluate("power", *problem, "greater", at=str(at))) == pytest.approx(0.8)
    (k,) = se.solve("power = 0.8", "k", *problem, at=0.8, threshold="k", digits=10)
    assert float(se.evaluate("power", *problem, at=0.8, threshold=str(k))) == pytest.approx(0.8)


def test_every_root_of_a_quantity_with_two_modes():
    def gap(x):
        return exp(-((x - 3) ** 2)) + exp(-((x + 3) ** 2)) / 2 - 0.25

    found = se.solve("likelihood = 1/4", "a", "custom(exp(-(theta - 3)^2) + exp(-(theta + 3)^2)/2)", at="a")
    assert numbers(found) == pytest.approx([root(gap, a, a + 2) for a in (-5, -3, 1, 3)])


def test_the_cases_of_a_formula_are_joined():
    problem = "normal(1, x, 1)", None, 2, "greater"
    assert numbers(se.solve("mle <= 3", "x", *problem)) == [-inf, 3]
    assert numbers(se.solve("mle > 2", "x", *problem)) == [2, inf]
    with pytest.raises(se.UndefinedError, match="whole interval"):
        se.solve("mle = 2", "x", *problem)


def test_a_root_at_zero_is_exact():
    assert str(se.solve("posterior_mean = 1/2", "m", "normal(1, 1, 1)", "normal(m, 1)")) == "0"


def test_any_number_of_digits():
    (z,) = se.solve("p_value = 0.05", "z", "normal(1, z, 1)", null=0, alternative="greater", digits=40)
    with mpmath.workdps(50):
        assert str(z) == mpmath.nstr(mpmath.sqrt(2) * mpmath.erfinv("0.9"), 40)


def test_the_least_whole_number():
    wanted = next(k for k in range(50, 101) if 3 * 101 * comb(100, k) < 2**100)
    assert se.solve("bf10 > 3", "k", "binomial(100, k)", "beta(1, 1)", 0.5, start=50) == wanted
    wanted = next(n for n in range(2, 200) if jzs(0.3 * sqrt(n), n, 1) > 10)
    assert int(se.solve("bf10 > 10", "n", "t(d=0.3, n1=n)", "cauchy(0, 1)", 0)) == wanted
    assert str(se.solve("bf10 > 1e40", "k", "binomial(100, k)", "beta(1, 1)", 0.5)) == "no solution"


def test_degrees_of_freedom_that_must_be_whole():
    wanted = next(df for df in range(1, 99) if jzs(3.2, df + 1, 0.707) > 10)
    assert se.solve("bf10 > 10", "df", "t(t=3.2, df=df)", "cauchy(0, 0.707)", 0) == wanted


def test_no_size_has_power_on_the_untested_side():
    with pytest.raises(se.UndefinedError, match="no size will do"):
        se.solve("power >= 0.8", "n", "t(t, n)", DEFAULT, 0, "greater", at=-0.5)


def test_a_model_in_statements():
    """The factor is that of a normal mean: exp(z^2 v/(2 + 2v))/sqrt(1 + v), for v = n s^2."""
    problem = "y ~ normal(mu, 1)", "mu ~ normal(0, s)", "mu = 0"
    found = se.solve("bf10 = 3", "s", *problem, data="y = [1, 2, 1, 2]")
    roots = [
        root(lambda v: 4.5 * v / (1 + v) - log(3 * sqrt(1 + v)), *span) for span in ((0.1, 5), (5, 2000))
    ]
    assert numbers(found) == pytest.approx([sqrt(v) / 2 for v in roots])
    problem = "y ~ weibull(1.5, s)", "s ~ truncated(cauchy(0, 1), 0, inf)", "s = c"
    (c,) = se.solve("bf10 = 3", "c", *problem, data="y = [1, 2]", start=0.1, stop=1, digits=9)
    assert float(se.evaluate("bf10", *problem[:2], f"s = {c}", data="y = [1, 2]")) == pytest.approx(3)


def test_a_search_that_cannot_reach_the_end_says_so():
    found = se.solve("power >= 0.9", "n", "normal(n, x, 1)", "normal(0, 1)", 0, at=0)
    assert not found and not found.is_complete
    assert str(found) == "no solution (searched from 1 to 1000000000; nothing is proved beyond)"


def test_a_bound_that_is_only_touched_is_not_guessed_at():
    with pytest.raises(se.UnprovedError, match="could not prove that there is no solution"):
        se.solve("likelihood >= 1", "a", "custom(exp(-(theta - 1/3)^2))", at="a")


def test_the_statistic_keeps_to_the_data_that_are_allowed():
    assert se.solve("bf10 > 3", "x", "kendall(x, 45)", "flat", 0, "greater", digits=5)[0][1] == 1


def test_a_solution_pickles():
    found = se.solve("bf10 > 3", "s", "normal(50, 0.4, 1)", "normal(0, s)", 0)
    assert str(pickle.loads(pickle.dumps(found))) == str(found)


@pytest.mark.parametrize(
    ("condition", "unknown", "options", "message"),
    [
        ("bf10", "r", {}, "compares one quantity with one number"),
        ("1 < bf10 < 3", "r", {}, "compares one quantity with one number"),
        ("bf10 != 3", "r", {}, "compares one quantity with one number"),
        ("power >= 80", "r", {}, "between 0 and 1"),
        ("bf10 > k", "r", {}, "must be a number"),
        ("bf11 > 3", "r", {}, "unknown quantity"),
        ("hpd_region > 3", "r", {}, "is a region"),
        ("bf10 > 3", "s", {}, "no symbol s: its symbols are r"),
        ("bf10 > 3", "r", {"start": 2, "stop": 1}, "lower to a higher"),
        ("bf10 > 3", "r", {"stop": -1}, "scale in cauchy must be"),
        ("bf10 > 3", "r", {"null": "m"}, "a number is needed for m"),
        ("bf10 > 3", "r", {"model": "t(t, 50)"}, "a number is needed for t"),
    ],
)
def test_bad_input(condition, unknown, options, message):
    with pytest.raises(se.InputError, match=message):
        se.solve(condition, unknown, **{"model": "t(2.9, 50)", "prior": "cauchy(0, r)", "null": 0, **options})


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        (
            ["bf10 > 3", "--for", "r", "--model", "t(2.9, 50)", "--prior", "cauchy(0, r)", "--to", "1"],
            [["0.0390739", "1.00000"]],
        ),
        (["bf10 = 10", "--for", "t", "--model", "t(t, 40)", "--prior", DEFAULT], ["-3.10441", "3.10441"]),
        (["bf10 > 30", "--for", "r", "--model", "t(2.9, 50)", "--prior", "cauchy(0, r)"], []),
        (
            [
                "power >= 0.95",
                "--for",
                "n",
                "--model",
                "t(t=t, n1=n, n2=n)",
                "--prior",
                DEFAULT,
                "--alternative=greater",
                "--at=0.5",
                "--threshold=6",
            ],
            "144",
        ),
    ],
)
def test_the_command(arguments, wanted):
    result = CliRunner().invoke(main, ["solve", *arguments, "--null", "0", "--digits", "6", "--json"])
    assert result.exit_code == 0, result.output
    (entry,) = json.loads(result.stdout)
    assert (entry["value"], entry["complete"]) == (wanted, True)


def test_a_curve_marks_the_region():
    problem = {"model": "t(2.9, 50)", "prior": "cauchy(0, r)", "null": 0}
    ax = se.figures.plot_curve("bf10", lo=0.1, hi=4, points=5, mark="bf10 > 3", **problem)
    (patch,) = ax.patches
    corners = patch.get_patch_transform().transform(patch.get_path().vertices)[:, 0]
    assert (min(corners), max(corners)) == pytest.approx((0.1, 1.87284535))


def test_an_equation_for_a_sample_size_is_refused_with_the_remedy():
    with pytest.raises(se.InputError, match="use >="):
        se.solve("power = 0.8", "n", "t(t=t, n1=n)", "cauchy(0, 0.707)", 0, at=0.5)


def test_a_bound_of_one_which_narrow_priors_approach():
    def solved(t, side="two-sided"):
        return se.solve("bf10 > 1", "r", f"t({t}, 50)", "cauchy(0, r)", 0, side, digits=8)

    assert not solved(1.23) and solved(1.23).is_complete
    assert numbers(solved(1.5)) == pytest.approx([0, root(lambda r: jzs(1.5, 50, r) - 1, 0.05, 0.2)])
    assert solved(0.5, "greater").is_complete
