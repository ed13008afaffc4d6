import json
from fractions import Fraction
from math import log

import mpmath
import numpy
import pytest
from click.testing import CliRunner

import symevidence as se
from symevidence.cli import main
from symevidence.formula.anova_tables import anova_tables
from symevidence.models.factorial import Factorial

TWO_WAY = "anova(between={A: 2, B: 3}, n=12, f={A: 13.7, B: 2.29, A*B: 2.87})"
MIXED = "anova(between={G: 2}, within={A: 3}, n=12, ss={G: 14, subject: 66, A: 9, G*A: 2, A*subject: 22})"

# Seeded data: the sums of squares from R's aov, and lmBF in BayesFactor 0.9.12-4.4, with its stated error.
# fmt: off
SAMPLED = [
    (
        "anova(between={A: 4}, n=9, ss={A: 10.236, error: 37.906})",
        "A", 1.5913, 6.5e-08,
    ),
    (
        "anova(between={A: 2, B: 3}, n=10, ss={A: 4.068, B: 10.162, A*B: 1.735, error: 52.071})",
        "A + B + A*B", 2.7774, 0.012,
    ),
    (
        "anova(between={A: 3, B: 2, C: 2}, n=5, ss={A: 0.182, B: 1.062, C: 1.044, A*B: 4.855, A*C: 2.871,"
        " B*C: 3.601, A*B*C: 0.819, error: 54.241})",
        "A + B + C + A*C", 0.0097112, 0.015,
    ),
    (
        "anova(within={A: 3}, n=12, ss={subject: 60.063, A: 3.386, subject*A: 37.341})",
        "A", 0.37149, 0.005,
    ),
    (
        "anova(between={G: 2}, within={A: 3}, n=8, ss={G: 2.663, subject: 80.384, A: 9.013, G*A: 9.482, "
        "subject*A: 28.912})",
        "G + A + G*A", 3.2085, 0.0067,
    ),
    (
        "anova(within={A: 2, B: 3}, n=8, ss={subject: 75.674, A: 0.583, subject*A: 6.42, B: 1.818, "
        "subject*B: 10.34, A*B: 9.001, subject*A*B: 14.711})",
        "A + B + A*B", 2.4217, 0.14,
    ),
    (
        "anova(within={A: 2, B: 3}, n=8, slopes=0, ss={subject: 86.06, A: 1.506, subject*A: 7.099, B: "
        "3.181, subject*B: 17.116, A*B: 1.043, subject*A*B: 11.223})",
        "A + B", 0.25113, 0.0085,
    ),
    (
        "anova(between={G: 2}, within={A: 2, B: 2}, n=6, ss={G: 22.189, subject: 80.187, A: 8.959, G*A: "
        "1.803, subject*A: 5.841, B: 0.253, G*B: 4.205, subject*B: 12.005, A*B: 0.024, G*A*B: 0.016, "
        "subject*A*B: 7.076})",
        "G + A + B + G*A", 2.8816, 0.028,
    ),
    (
        "anova(between={G: 2, H: 2}, within={A: 2}, n=5, ss={G: 11.727, H: 0.658, G*H: 5.704, subject: "
        "25.185, A: 0.161, G*A: 0.225, H*A: 0.087, G*H*A: 0.007, subject*A: 10.651})",
        "G + H + G*H", 2.4351, 0.012,
    ),
    (
        "anova(within={A: 2, B: 2, C: 2}, n=5, ss={subject: 133.965, A: 5.065, subject*A: 15.786, B: "
        "0.341, subject*B: 1.484, C: 0.672, subject*C: 1.734, A*B: 6.641, subject*A*B: 7.482, A*C: 1.717,"
        " subject*A*C: 4.307, B*C: 0.1, subject*B*C: 3.395, A*B*C: 0.451, subject*A*B*C: 1.478})",
        "A + B + A*B", 0.61986, 0.087,
    ),
]
# fmt: on


def value(quantity, model, null=None, **options):
    return float(se.evaluate(quantity, model, "jzs", null, digits=10, **options))


@pytest.mark.parametrize(("model", "terms", "sampled", "error"), SAMPLED)
def test_as_in_bayes_factor(model, terms, sampled, error):
    exact = float(se.evaluate("bf10", model, "jzs", terms=terms, digits=5))
    assert abs(log(exact / sampled)) < 4 * error + 1e-3


def test_a_mixed_design_from_its_covariance_matrix():
    """The marginal likelihood of the raw data, with no strata, summed on a grid of g."""
    group, subject, level = numpy.indices((2, 3, 2)).reshape(3, -1)
    subject = 3 * group + subject
    y = numpy.random.default_rng(4).normal(size=12) + 0.4 * subject + level
    centring = numpy.linalg.svd(numpy.eye(12) - 1 / 12)[0][:, :11]
    same = [centring.T @ (x[:, None] == x) @ centring for x in (subject, group, level)]
    y = centring.T @ y
    u = numpy.arange(-6, 24, 0.6)

    def marginal(scales):
        grid = numpy.meshgrid(*[numpy.exp(u)] * len(scales), indexing="ij")
        covariance = numpy.eye(11) + sum(g[..., None, None] * z for g, z in zip(grid, same, strict=False))
        weight = numpy.prod(
            [
                0.6 * r * numpy.exp(-r * r / (2 * g)) / numpy.sqrt(2 * numpy.pi * g)
                for g, r in zip(grid, scales, strict=True)
            ],
            axis=0,
        )
        return (
            weight * numpy.linalg.det(covariance) ** -0.5 * (numpy.linalg.inv(covariance) @ y @ y) ** -5.5
        ).sum()

    between, g, a = (y @ z @ y / size for z, size in zip(same, (2, 6, 6), strict=True))
    ss = {"G": g, "subject": between - g, "A": a, "G*A": 0, "A*subject": y @ y - between - a}
    model = se.models.anova(between={"G": 2}, within={"A": 2}, n=3, ss=ss)
    exact = se.evaluate("bf10", model, "jzs(0.6, 0.9)", terms="G + A", digits=6)
    assert float(exact) == pytest.approx(marginal([0.9, 0.6, 0.6]) / marginal([0.9]), rel=1e-4)


def test_two_levels_are_a_t_test():
    expected = str(se.evaluate("bf10", "t(2.5, 20, 20)", "cauchy(0, sqrt(2)/2)", 0, digits=40))
    assert str(se.evaluate("bf10", "anova(6.25, 1, 38)", "jzs", digits=40)) == expected


@pytest.mark.parametrize(
    "table",
    [
        "f={G: 14/3, subject: 6, A: 9, A*G: 2}",
        "f={G: 14/3, A: 9, G:A: 2}, ss={Subjects: 660, subject*A: 220}",
        "f={subject: 6}, ss={G: 14, A: 9, G × A: 2, A*subject: 22}",
    ],
)
def test_the_ways_to_give_a_table_agree(table):
    model = f"anova(between={{G: 2}}, within={{A: 3}}, n=12, {table})"
    assert value("bf10", model) == value("bf10", MIXED)
    assert str(se.derive("bf10", model, "jzs").problem.model) == str(
        se.models.read_model(str(se.models.read_model(model)))
    )


def test_models_and_inclusion():
    assert [len(Factorial(tuple("ABCD"[:k]), ()).models) for k in (1, 2, 3, 4)] == [2, 5, 19, 167]
    a, b, both, full = (value("bf10", TWO_WAY, terms=terms) for terms in ("A", "B", "A + B", "A + B + A*B"))
    assert value("bf10", TWO_WAY, "A*B = 0") == pytest.approx(full / both)
    assert (
        value("bf10", TWO_WAY, "A*B = 0; B = 0")
        == value("bf10", TWO_WAY, "B = B*A = 0")
        == pytest.approx(full / a)
    )
    assert value("bf_inclusion", TWO_WAY, of="A") == pytest.approx((a + both + full) / 3 / ((1 + b) / 2))
    assert value("bf_inclusion", TWO_WAY, of="A", models="matched") == pytest.approx((a + both) / (1 + b))
    assert value("bf_inclusion", TWO_WAY, of="A*B", models="matched") == pytest.approx(full / both)

    tables, total = anova_tables(TWO_WAY, models="matched", digits=10), 1 + a + b + both + full
    assert list(map(float, tables.models[1][1:])) == pytest.approx([0.2, a / total, 4 * a / (total - a), a])
    expected = [0.4, 0.4, (b + both) / total, (1 + a) / total, (b + both) / (1 + a)]
    assert list(map(float, tables.effects[1][1:])) == pytest.approx(expected)


def test_the_command():
    result = CliRunner().invoke(main, ["anova", "--model", MIXED, "--json", "--digits", "10"])
    tables = json.loads(result.output)
    assert [row["model"] for row in tables["models"]] == ["Null model", "G", "A", "G + A", "G + A + G*A"]
    assert float(tables["effects"][1]["bf_inclusion"]) == pytest.approx(value("bf_inclusion", MIXED, of="A"))


def test_a_rounded_f_is_enclosed_closely():
    formula = se.derive(
        "bf10", "anova(between={A: 2, B: 3}, n=12, f={A: x, B: y, A*B: 2.87})", "jzs", "A*B = 0"
    )
    lo, hi = formula.enclose(x=("13.65", "13.75"), y=("2.285", "2.295"))
    assert lo < formula.evaluate(x="13.75", y="2.285").lower < hi < lo * 105 / 100


def test_p_values_and_the_bic():
    within = "anova(within={A: 3}, n=20, f=4.36)"
    assert value("p_value", within) == pytest.approx(
        float(mpmath.betainc(19, 1, 0, 38 / 46.72, regularized=True))
    )
    assert value("p_value", MIXED, "G = 0") == value("p_value", "f(14/3, 1, 22)")
    assert value("bic_bf01", within) == pytest.approx(40 * (1 + 4.36 / 19) ** -20)
    assert value("bic_bf01", TWO_WAY, "A*B = 0") == pytest.approx(72 * (1 + 2 * 2.87 / 66) ** -36)
    pooled = 66 + 2 * 2.29 + 2 * 2.87
    assert value("bic_bf10", TWO_WAY, terms="A") == pytest.approx((1 + 13.7 / pooled) ** 36 / 72**0.5)


@pytest.mark.parametrize(
    "model",
    [
        "t(2, 12, 14)",
        "t(t=2, n1=12, n2=14, df=24)",
        "correlation(1/sqrt(7), 26)",
        "f(4, 1, 24)",
        "anova(4, 1, 24)",
        "regression(1/7, 26, 1)",
    ],
)
def test_the_bic_of_one_coefficient(model):
    assert float(se.evaluate("bic_bf01", model, None, 0)) == pytest.approx(26**0.5 * (7 / 6) ** -13)


def test_the_bic_from_a_likelihood():
    expected = 20**0.5 * 0.5**20 / (0.75**15 * 0.25**5)
    assert float(se.evaluate("bic_bf01", "binomial(20, 15)", None, Fraction(1, 2))) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        ("anova(4.5, 2, 58)", {}, "unbalanced: these degrees of freedom make 61 subjects in 3 groups"),
        ("anova(between={A: 2}, n=[12, 14], f=3)", {}, "must be balanced"),
        ("anova(between={A: 2, B: 3}, n=12, f={A: 9})", {}, r"lacks B, A\*B$"),
        ("anova(between={A: 2}, n=12, ss={A: 9})", {}, "lacks error"),
        ("anova(within={A: 3}, n=12, f={A: 9})", {}, "lacks subject. The Bayes factor depends"),
        ("anova(within={A: 3}, n=12, ss={A: 9, error: 3})", {}, r"residual rows are subject, A\*subject"),
        ("anova(between={A: 2}, n=12, ss={A: 9, error: 0})", {}, "error in anova must be positive"),
        ("anova(between={A: 2}, n=12, f={A: 9}, ss={A: 9})", {}, "row A twice"),
        ("anova(between={A: 2}, n=12, f={C: 9})", {}, "factor 'C'"),
        ("anova(between={A: 2}, n=12, f={A: -1})", {}, "zero or more"),
        ("anova(between={A: 2}, f=3)", {}, "needs n"),
        ("anova(between={A: 2}, within={A: 2}, n=5, f=3)", {}, "both between and within"),
        ("anova(between={A: 2, B: 2, C: 2, D: 2, E: 2}, n=5)", {}, "limited to 4 factors"),
        (TWO_WAY, {"terms": "A", "null": "B = 0"}, "not in the alternative"),
        (TWO_WAY, {"null": "A = 1"}, "sets terms to 0"),
        (TWO_WAY, {"alternative": "greater"}, "no sides"),
    ],
)
def test_refusals(model, options, cause):
    with pytest.raises(se.InputError, match=cause):
        se.evaluate("bf10", model, "jzs", **options)


def test_the_f_that_a_factor_needs():
    model = TWO_WAY.replace("2.87", "x")
    solution = se.solve("bf10 = 3", "x", model=model, prior="jzs", null="A*B = 0", digits=6)
    assert value("bf10", TWO_WAY.replace("2.87", str(solution).split()[0]), "A*B = 0") == pytest.approx(
        3, rel=1e-5
    )


@pytest.mark.parametrize(("null", "bound"), [(0, 3), ("A*B = 0", 1.2)])
def test_a_robustness_region_is_complete_and_ends_where_the_factor_crosses(null, bound):
    found = se.solve(f"bf10 > {bound}", "r", TWO_WAY, "jzs(r)", null, digits=5)
    assert found.is_complete
    ((lo, hi),) = found
    for r, is_inside in [(lo, 0), (lo, 1), (hi, 1), (hi, 0)]:
        inwards = 1.0002 if r is lo else 1 / 1.0002
        prior = se.priors.jzs(float(r) * inwards ** (1 if is_inside else -1))
        assert (float(se.evaluate("bf10", TWO_WAY, prior, null)) > bound) == is_inside


def test_the_unreported_spread_of_subjects_that_keeps_a_verdict():
    model = "anova(within={{A: 3}}, n=20, f={{A: 4.36, subject: {}}})".format
    found = se.solve("bf10 = 3", "x", model("x"), "jzs", start=1, stop=10, digits=8)
    assert found.is_complete
    (root,) = found
    assert float(se.evaluate("bf10", model(root), "jzs")) == pytest.approx(3, rel=1e-7)
