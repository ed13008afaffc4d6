from random import Random

import mpmath
import numpy
import pytest
from flint import arb, ctx, fmpq

from symevidence.balls.functions.anova import anova_marginal
from symevidence.balls.functions.anova_scale import anova_elasticity, marginal_or_tail
from symevidence.balls.functions.anova_term import TermMean
from symevidence.balls.functions.g_prior import g_mixture
from symevidence.balls.tails import Frame


def effect(a, df, ss, *inner):
    return (*(x if isinstance(x, arb) else fmpq(*float(x).as_integer_ratio()) for x in (a, df, ss)), inner)


def marginal(df, ss, *effects):
    return anova_marginal(*effect(1, df, ss, *effects)[1:])


def on_a_grid(df, ss, *effects):
    """The defining mean over every h at once, in floats."""
    count = sum(1 + len(inner) for *_, inner in effects)
    u = numpy.arange(-6, 26, 0.3)
    axes = iter(numpy.meshgrid(*[numpy.exp(u)] * count, indexing="ij", sparse=True))
    weight, total, n = 1.0, float(ss), df
    for outer in effects:
        base = 1.0
        for index, (a, own_df, own_ss, _) in enumerate((outer, *outer[3])):
            a, h = float(a), next(axes)
            weight = weight * 0.3 * numpy.sqrt(a / (numpy.pi * h)) * numpy.exp(-a / h)
            weight, total = weight * (base + h) ** (-int(own_df) / 2), total + float(own_ss) / (base + h)
            base, n = base + h if index == 0 else base, n + int(own_df)
    return (weight * total ** (-n / 2)).sum()


@pytest.mark.parametrize(
    "design",
    [
        (66, 66, effect(4.5, 1, 13.75), effect(3, 2, 4.5), effect(1.5, 2, 0)),
        (66, 66, effect(4.5, 1, 900), effect(0.5, 60, 50)),
        (44, 29.5, effect(3, 2, 9.5), effect(1.5, 22, 73.5, effect(4.5, 1, 14.5))),
        (6, 4, effect(1, 6, 1, effect(2, 2, 300), effect(0.5, 3, 2))),
    ],
)
def test_the_defining_mean(design):
    with ctx.workprec(45):
        assert float(marginal(*design)) == pytest.approx(on_a_grid(*design), rel=1e-8, abs=0)


def test_one_term_by_both_series():
    random = Random(1)
    for _ in range(12):
        p, b, y = random.choice((1, 2, 5, 40)), 10 ** random.uniform(-3, 4), 10 ** random.uniform(-1, 3.5)

        def integrand(v, p=p, b=b, y=y):
            return v ** ((p - 1) / 2) * (1 + v) ** (-p / 2) * mpmath.exp(-b * v - y * v / (1 + v))

        with mpmath.workdps(24):
            cuts = [0, *((p + 1) / (b + y) * 4.0**k for k in range(-2, 12)), mpmath.inf]
            top = max(map(integrand, map(mpmath.mpf, cuts[1:-1]))) * cuts[3]
            expected = (
                mpmath.quad(lambda v, top=top: integrand(v) / top, cuts) * top * mpmath.sqrt(b / mpmath.pi)
            )
        value = TermMean(p, arb(b), arb(1), 50, 2)(arb(y))
        assert value.rel_accuracy_bits() >= 46
        assert value.overlaps(arb(str(expected)) * arb(1, 1e-18))


def test_one_term_is_the_mixture_of_a_regression():
    random = Random(2)
    for _ in range(40):
        df, own = random.choice((2, 30, 5000, 10**8)), random.choice((1, 3, 39, 400, 401, 5000))
        a, ss = fmpq(random.randint(1, 100) ** 4, 10**4), fmpq(own * random.randint(0, 60) ** 3, 1000)
        half = fmpq(df + own, 2)
        value = anova_marginal(fmpq(df), fmpq(df), ((a, fmpq(own), ss, ()),))
        expected = g_mixture(a, fmpq(own, 2), half, ss / (ss + df)) / arb(ss + df) ** half
        assert value.rel_accuracy_bits() >= ctx.prec - 8
        assert expected.is_finite()
        assert value.overlaps(expected)


def test_a_loose_bound_holds_the_tight_one():
    random = Random(3)
    for _ in range(8):
        df, f = random.choice((3, 20, 2000)), 10 ** random.uniform(-0.3, 2)
        inner = effect(df / 4, 2, 10 ** random.uniform(-2, 4))
        design = df, df, effect(df / 8, 1, 5), effect(1, df, f * df, inner)
        balls = []
        for bits in (8, 40):
            with ctx.workprec(bits):
                balls.append(marginal(*design))
            assert balls[-1].rel_accuracy_bits() >= bits - 6
        assert balls[0].contains(balls[1])


@pytest.mark.parametrize("ss", [0, 14, 90])
def test_the_series_for_many_digits_agrees_with_the_trapezoid_rule(is_stable, ss):
    is_stable(anova_marginal, *effect(1, 66, 66, effect(4.5, 1, ss), effect(300, 2, ss / 4))[1:])


def test_ranges(spans):
    with ctx.workprec(40):
        spans(lambda ss: marginal(20, 20, effect(3, 2, 4), (fmpq(2), fmpq(1), ss, ())), fmpq(0), fmpq(1))
        spans(
            lambda a: marginal(20, 20, effect(3, 2, 4), (a, fmpq(1), fmpq(1), ())), fmpq(2), fmpq(21, 10), 4
        )


def scaled(kind, a):
    """Designs in which `a(c, p)` is c times the scale to the power p."""

    def term(c, p, df, ss, *inner):
        return a(fmpq(c), p), fmpq(df), fmpq(ss), inner

    designs = {
        "between": (term(4, 1, 1, 14), term(3, 1, 2, 1)),
        "inner": (term(3, 1, 2, 9), term(1, 0, 5, 20, term(4, 1, 1, 15))),
        "outer": (term(3, 0, 2, 9), term(1, 1, 3, 20, term(4, 0, 1, 15))),
    }
    return fmpq(30), fmpq(25), designs[kind]


@pytest.mark.parametrize("kind", ["between", "inner", "outer"])
@pytest.mark.parametrize("growth", [0, 2])
def test_the_elasticity_in_the_scale(kind, growth):
    """Each sum of squares is multiplied by 1 + growth s."""

    def each(effects, line):
        return tuple((line(*a), df, line(ss, growth * ss), each(inner, line)) for a, df, ss, inner in effects)

    df, ss, effects = scaled(kind, lambda c, p: (c * (1 - p), c * p))

    def slope(s):
        low, high = (
            on_a_grid(30, 25 + 9 * x, *each(effects, lambda b, c, x=x: float(b) + float(c) * x))
            for x in (s / 1.001, s * 1.001)
        )
        return numpy.log(high / low) / (2 * numpy.log(1.001))

    design = df, (ss, fmpq(9)), each(effects, lambda b, c: (b, c))
    ends = slope(0.5), slope(0.625)
    with ctx.workprec(24):
        assert float(anova_elasticity(*design, fmpq(1, 2))) == pytest.approx(ends[0], abs=1e-5)
        wide = anova_elasticity(*design, arb(0.5).union(arb(0.625)))
    assert all(map(wide.contains, ends))
    assert wide.rad() < 3


@pytest.mark.parametrize("kind", ["between", "inner", "outer"])
@pytest.mark.parametrize("order", [1, -1])
def test_the_ends_of_the_scale_hold_the_values_on_the_way(kind, order):
    reach = fmpq(1, 10**7)
    scale = Frame(arb(reach), 3).power(order, fmpq(1))
    power = 0 if order > 0 else {"between": 1.5, "inner": 1.5, "outer": 2}[kind]
    with ctx.workprec(30):
        tail = marginal_or_tail(*scaled(kind, lambda c, p: c * scale if p else c))
        bound = (tail * scale ** fmpq(int(2 * power), 2)).range()
        assert bound.rel_accuracy_bits() >= 2
        for s in ((reach / z) ** order for z in (1, 10, 10**8)):
            value = anova_marginal(*scaled(kind, lambda c, p, s=s: c * s if p else c))
            assert bound.overlaps(value * arb(s) ** power)


@pytest.mark.parametrize("f", [0.02, 0.99])
def test_a_stratum_of_ten_million_with_less_variance_than_the_error(f):
    """Its h is pressed to a narrow peak near zero, far from where the bounds of the tails serve."""
    df, ss = 10**7, int(f * 10**7)
    with mpmath.workdps(30):

        def log_integrand(u):
            h = mpmath.exp(u)
            return -u / 2 - 1 / h - df * mpmath.log1p(h) / 2 - 2 * df * mpmath.log(3 * df + ss / (1 + h))

        top = max(mpmath.linspace(-9, -2, 141), key=log_integrand)
        points = mpmath.linspace(top - 1, top + 1, 21)
        area = mpmath.quad(lambda u: mpmath.exp(log_integrand(u) - log_integrand(top)), points)
        wanted = log_integrand(top) + mpmath.log(area / mpmath.sqrt(mpmath.pi))
    with ctx.workprec(70):
        got = marginal(3 * df, 3 * df, effect(1, df, ss))
    with ctx.workprec(120):
        assert abs(got.log() - arb(mpmath.nstr(wanted, 28))) < 1e-11
