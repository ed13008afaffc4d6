import operator
from decimal import Decimal
from fractions import Fraction

import mpmath as mp
import numpy as np
import pytest

import symevidence as se
from symevidence.balls.arrays import elementary, series
from symevidence.balls.arrays.arithmetic import BallArray, exact_product, exact_sum
from symevidence.balls.arrays.evaluator import arrays_in_use

exactly = BallArray.exactly


@pytest.fixture(autouse=True)
def precisions():
    with arrays_in_use(), mp.workdps(60):
        yield


def is_known(balls):
    return np.isfinite(balls.radius) & np.isfinite(balls.high)


def centre(balls, at):
    return Fraction(balls.high[at]) + Fraction(balls.low[at])


def check_against(balls, reference, *arguments, bits):
    assert is_known(balls).all()
    for at in range(balls.high.size):
        expected = reference(*(mp.mpf(x[at]) for x in arguments))
        assert abs(mp.mpf(balls.high[at]) + balls.low[at] - expected) <= balls.radius[at], at
        assert balls.radius[at] <= (abs(expected) + (bits > 70)) * 2.0**-bits, at


def awkward_pair(draw, size=600):
    """Operands of every size, some of which cancel, underflow or overflow."""
    scales = draw.choice([1, 1, 1, 20, 160, 308], (2, size))
    highs = draw.choice([-1, 1], (2, size)) * 10.0 ** (draw.uniform(-1.04, 1, (2, size)) * scales)
    highs[1, ::4] = highs[0, ::4] * draw.choice([1, -1, 1 + 2**-52, -1 - 2**-40], size // 4)
    highs[0, ::50] = 0
    lows = highs * draw.uniform(-1, 1, (2, size)) * 2.0**-53
    radii = abs(highs) * draw.choice([0, 0, 0, 1e-30, 1e-10, 0.9, 2], (2, size))
    return map(BallArray, highs, lows, radii)


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_arithmetic_holds_every_corner(operation):
    a, b = awkward_pair(np.random.default_rng(1))
    result = operation(a, b)
    assert is_known(result).mean() > 0.75
    for at in np.flatnonzero(is_known(result)):
        ends = [[centre(x, at) + side * Fraction(x.radius[at]) for side in (-1, 1)] for x in (a, b)]
        assert operation is not operator.truediv or ends[1][0] * ends[1][1] > 0
        errors = [abs(operation(x, y) - centre(result, at)) for x in ends[0] for y in ends[1]]
        assert max(errors) <= result.radius[at], at


@pytest.mark.parametrize(("routine", "operation"), [(exact_sum, operator.add), (exact_product, operator.mul)])
def test_no_radius_means_exact(routine, operation):
    a, b = (exactly(x.high) for x in awkward_pair(np.random.default_rng(2)))
    is_usual = np.minimum(a.magnitude, b.magnitude) > 1e-100  # these are all found by the short way
    for x, y in ((a, b), (a[is_usual], b[is_usual])):
        result = routine(x, y)
        assert (result.radius == 0).mean() > 0.8
        for at in np.flatnonzero(result.radius == 0):
            assert centre(result, at) == operation(centre(x, at), centre(y, at))


@pytest.mark.parametrize(
    ("routine", "reference", "lo", "hi", "bits"),
    [
        (elementary.exp, mp.exp, -20, 2.8, 88),
        (lambda x: elementary.exp(-x), lambda x: mp.exp(-x), -20, 2.8, 88),
        (elementary.log, mp.log, -250, 250, 92),
        (elementary.sqrt, mp.sqrt, -250, 250, 92),
        (elementary.log_gamma, mp.loggamma, -3, 10, 72),
    ],
)
def test_functions(routine, reference, lo, hi, bits):
    x = np.append(10 ** np.random.default_rng(3).uniform(lo, hi, 150), [1, 2, 30, 30.5])
    check_against(routine(exactly(x)), reference, x, bits=bits)


@pytest.mark.parametrize(
    ("routine", "reference"),
    [
        (elementary.exp, mp.exp),
        (elementary.log, mp.log),
        (elementary.sqrt, mp.sqrt),
        (elementary.log_gamma, mp.loggamma),
    ],
)
def test_functions_hold_the_ends_of_balls_with_low_parts(routine, reference):
    draw = np.random.default_rng(7)
    high = np.append(10 ** draw.uniform(-3, 2.8, 200), np.arange(1, 1200, 19) / 2)
    low = high * draw.uniform(-1, 1, high.size) * 2.0**-53 * (high % 0.5 != 0)
    radius = high * draw.choice([0, 0, 1e-25, 1e-17, 1e-4], high.size)
    balls = routine(BallArray(high, low, radius))
    assert is_known(balls)[radius < 1e-16 * high].all()
    for at in np.flatnonzero(is_known(balls)):
        for side in (-1, 1):
            expected = reference(mp.mpf(high[at]) + low[at] + side * radius[at])
            assert abs(mp.mpf(balls.high[at]) + balls.low[at] - expected) <= balls.radius[at], at


def test_outside_a_domain_nothing_is_known():
    x = exactly(np.array([0, -1.5, np.nan, np.inf, -1e300]))
    for routine in (elementary.log, elementary.sqrt, elementary.log_gamma):
        assert not is_known(routine(x)).any()
    assert not is_known(elementary.exp(exactly(np.array([700, -700, 1e300, np.nan])))).any()


def test_a_float_is_the_decimal_that_it_shows():
    draw = np.random.default_rng(4)
    floats = draw.normal(size=2000) * 10.0 ** draw.integers(-30, 30, 2000)
    short = [float(f"{x:.{digits}g}") for x, digits in zip(floats, draw.integers(1, 17, 2000), strict=True)]
    edges = np.concatenate([2.0 ** np.arange(-80, 80), 10.0 ** np.arange(-25, 25)])
    floats = np.concatenate(
        [floats, short, edges, np.nextafter(edges, 0), np.nextafter(edges, np.inf), [5e-324]]
    )
    balls = elementary.decimals(floats)
    assert is_known(balls)[:4000].mean() > 0.98
    for at in np.flatnonzero(is_known(balls)):
        assert abs(Fraction(Decimal(repr(floats.item(at)))) - centre(balls, at)) <= balls.radius[at]
        assert balls.radius[at] <= abs(floats[at]) * 1e-27


def test_digits_are_not_claimed_beside_a_tie_or_a_power_of_ten():
    highs = np.array([0.125, 0.125 + 1e-9, 0.126, 100.0, -0.126, 0.0, 0.126])
    balls = BallArray(highs, np.zeros(7), np.array([0, 1e-8, 1e-8, 1e-20, 0, 0, 0.002]))
    assert elementary.has_digits(balls, 2).tolist() == [False, False, True, False, True, False, False]


def t_mixture(a, m, x):
    """The series of positive terms, which the arrays do not use."""
    with mp.workdps(60 + int(a)):
        total, weight, k, integral = 0, mp.mpf(1), 0, mp.exp(a) * mp.expint(0.5, a)
        while weight > total * mp.mpf(10) ** -35:
            total += weight * integral
            weight, integral, k = weight * (m + k) * x / (k + 1), (1 - a * integral) / (k + 0.5), k + 1
        return total * mp.sqrt(a / mp.pi)


@pytest.fixture(params=[series._FLOAT_BITS, 100])
def every_element(monkeypatch, request):
    monkeypatch.setattr(series, "_CALL_COST", 20)
    monkeypatch.setattr(series, "_FLOAT_BITS", request.param)  # with 100, the bounds in floats do nearly all
    return 40 if request.param == 100 else 100  # the bits that can be reached


# With few bits the series are cut short, and the bounds on their rests are all that holds the values.
@pytest.mark.parametrize(("bits", "reached"), [(61, 52), (8, -3)])
def test_t_mixtures(every_element, bits, reached):
    draw = np.random.default_rng(5)
    n = np.round(2 * 200 ** draw.uniform(size=80))
    a, t = (
        n * draw.choice([1 / 4, 1 / 16, 1 / 2], 80),
        draw.uniform(0, 3, 80) * 10.0 ** draw.choice([0, 0, -4], 80),
    )
    x = t * t / (n - 1 + t * t)
    balls = series.g_mixture(bits, *map(exactly, (a, np.full(80, 0.5), n / 2, x)))
    known = is_known(balls)
    assert known.mean() > 0.9
    check_against(balls[known], t_mixture, a[known], n[known] / 2, x[known], bits=min(reached, every_element))


def one_sided(nu, x, a):
    """The mean over a half-Cauchy noncentrality of the series of positive powers, term by term."""
    with mp.workdps(80 + int(a)):
        m, total = (nu + 1) / 2, 0
        for half in (mp.mpf(0), mp.mpf(0.5)):
            weight, integral, k = (
                mp.rf(m, half) / mp.gamma(1 + half),
                mp.exp(a) * mp.expint(half + 0.5, a),
                half,
            )
            weight *= x if half else 1
            while abs(weight) > 1e-40 or k < 3:
                total += weight * integral
                weight, integral, k = (
                    weight * (m + k) * x * x / (k + 1),
                    (1 - a * integral) / (k + 0.5),
                    k + 1,
                )
        return total * mp.sqrt(a / mp.pi)


@pytest.mark.parametrize(("bits", "reached"), [(61, 50), (8, -3)])
def test_one_sided_t_mixtures(every_element, bits, reached):
    draw = np.random.default_rng(8)
    n, t = np.round(8 * 50 ** draw.uniform(size=40)), draw.uniform(-3, 3, 40)
    arguments = n - 1, t / np.sqrt(n - 1 + t * t), n * draw.choice([1 / 4, 1 / 8, 1 / 2], 40)
    balls = series.half_cauchy_hh(bits, *map(exactly, arguments))
    known = is_known(balls)
    assert known.mean() > 0.8
    check_against(
        balls[known], one_sided, *(x[known] for x in arguments), bits=min(reached, every_element - 10)
    )


@pytest.mark.parametrize(("bits", "reached"), [(61, 44), (8, -3)])
def test_gauss_series(every_element, bits, reached):
    draw = np.random.default_rng(6)
    a, b, c = 10 ** draw.uniform(-1, 1.3, (3, 90))
    n = np.round(3 * 100 ** draw.uniform(size=45))
    a[::2], b[::2], c[::2], z = (n - 1) / 2, (n - 1) / 2, n / 2 + 1, draw.uniform(0, 0.8, 90) ** 2
    balls = series.hyp2f1(bits, *map(exactly, (a, b, c, z)))
    known = is_known(balls)
    assert known.mean() > 0.8
    check_against(
        balls[known], mp.hyp2f1, a[known], b[known], c[known], z[known], bits=min(reached, every_element)
    )


@pytest.mark.parametrize("side", ["greater", "less"])
def test_one_sided_t_tests_are_found_together(side):
    formula, draw = se.derive("bf10", "t(t, n)", "cauchy(0, 0.7)", 0, side), np.random.default_rng(1)
    t, n = draw.uniform(-5, 5, 400).round(2), draw.integers(2, 400, 400)
    values = formula.evaluate(t=t, n=n)
    assert values.astype(str).tolist() == [str(formula.evaluate(t=a, n=b)) for a, b in zip(t, n, strict=True)]
    assert len(values._results.singly) < 100
