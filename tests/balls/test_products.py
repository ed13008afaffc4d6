"""Products against mpmath. At a few bits truncation errors are large, so too small a bound shows."""

import itertools
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from random import Random

import mpmath as mp
import pytest
import sympy
from flint import arb, arb_poly, ctx, fmpq

import symevidence as se
from symevidence.balls import budget
from symevidence.balls.compiler import Program
from symevidence.balls.evaluator import prove
from symevidence.balls.functions import hh_with_slope
from symevidence.balls.numbers import INF, ONE, ZERO
from symevidence.balls.products.factors import ComplexRoots, Declined, Ellipse, Gaussian, RealRoot
from symevidence.balls.products.levels import level_set, mode, peak
from symevidence.balls.products.masses import mass
from symevidence.balls.products.product import product_of
from symevidence.balls.products.rules import rule_for
from symevidence.balls.products.special_factors import Hypergeometric, Noncentral


@pytest.fixture(autouse=True)
def digits():
    with mp.workdps(30):
        yield


def real(x):
    return mp.mpf(int(x.p)) / int(x.q) if type(x) is fmpq else mp.mpf(float(x))


def rational(x):
    return fmpq(*Fraction(f"{float(x):.12g}").as_integer_ratio())


def holds(ball, expected):
    with ctx.workprec(100):
        return ball.is_finite() and ball.overlaps(arb(mp.nstr(expected, 22)) * arb(1, 1e-19))


def hh(nu, y):
    """By the trapezoid rule in log u, which serves every nu."""
    with mp.workdps(mp.mp.dps + 12):
        peak = (y + mp.sqrt(y * y + 4 * nu + 4)) / 2
        step = min(0.3 / mp.sqrt(nu + 1 + peak * peak), mp.mpf(1) / 12)
        height = lambda s: (nu + 1) * s - (mp.exp(s) - y) ** 2 / 2  # noqa: E731
        top, total = height(mp.log(peak)), mp.mpf(1)
        for move in (step, -step):
            s, term = mp.log(peak), 1
            while term > 1e-24:
                s += move
                total += (term := mp.exp(height(s) - top))
        return total * step * mp.exp(top)


def hh_near_zero(nu, reach):
    """The same for |y| <= reach, and far quicker, by its Maclaurin series."""
    size = float(reach * (mp.sqrt(nu + 1) + reach))
    with mp.workdps(digits := 30 + int(size)):
        terms = [mp.gamma(mp.mpf(nu + 1 + k) / 2) * mp.sqrt(2) ** (nu + k - 1) for k in (0, 1)]
        for j in range(50 + int(4 * size)):
            terms.append(terms[j] * (nu + 1 + j) / ((j + 1) * (j + 2)))

    def value(y):
        with mp.workdps(digits):
            return reduce(lambda total, term: total * y + term, reversed(terms)) * mp.exp(-y * y / 2)

    return value


def gauss(function, points):
    """Twenty nodes between neighbouring points."""
    nodes = [(mp.mpf(x.mid().str(30, radius=False)), mp.mpf(w.mid().str(30, radius=False))) for x, w in NODES]
    halves = [((a + b) / 2, (b - a) / 2) for a, b in pairwise(points)]
    return mp.fsum(h * w * function(c + h * x) for c, h in halves for x, w in nodes)


with ctx.workprec(128):
    NODES = [arb.legendre_p_root(20, k, weight=True) for k in range(20)]


def points_around(lo, hi, *scales):
    """Cuts from lo to hi: near each (centre, width) about that far apart, and further apart away from it."""
    steps = [0, 1, 2, 3.5, 5.5, 8, 12, *(20 * 2**k for k in range(12))]
    cuts = {centre + side * width * step for centre, width in scales for step in steps for side in (1, -1)}
    return [mp.mpf(x) for x in (lo, *sorted(x for x in cuts if lo < x < hi), hi)]


def bimodal(draw):
    """A normal likelihood times a Student prior that may be narrow or far away."""
    n, centre = rational(10 ** draw.uniform(0, 9)), rational(draw.gauss(0, 1))
    sd = float(n) ** -0.5
    loc, width = rational(centre + rational(sd * draw.gauss(0, 4))), rational(sd * 10 ** draw.uniform(-2, 1))
    power = rational(-(10 ** draw.uniform(0, 1)))
    numbers = (
        (-n * centre**2 / 2, n * centre, -n / 2),
        ((loc * loc + width * width, -2 * loc, ONE, power),),
        (),
    )

    def function(x):
        return mp.exp(-real(n) * (x - real(centre)) ** 2 / 2) * (
            (x - real(loc)) ** 2 + real(width) ** 2
        ) ** real(power)

    scales = (real(centre), sd), (real(loc), real(width) / 2)
    return (
        numbers,
        function,
        (-INF, INF),
        points_around(real(centre) - 30 * sd, real(centre) + 30 * sd, *scales),
    )


def correlation(draw):
    n, half = draw.choice([4, 6, 12, 40, 10**4, 10**9]), fmpq(1, 2)
    r = rational(draw.choice([draw.uniform(-1, 1), draw.uniform(0.95, 0.999)]))
    powers = (ONE, ZERO, -ONE, fmpq(n // 2)), (ONE, -r, ZERO, 3 * half - n)
    numbers = (ZERO,) * 3, powers, ((Hypergeometric, half, half, n - half, half, r / 2),)

    def function(x):
        with mp.workdps(32):
            z = (1 + real(r) * x) / 2
            series = mp.hyp2f1(0.5, 0.5, n - 0.5, z) if n < 100 else mp.nsum(lambda k: term(k, z), [0, 8])
            return (1 - x * x) ** (n // 2) * (1 - real(r) * x) ** (1.5 - n) * series

    def term(k, z):
        return mp.rf(0.5, k) ** 2 / mp.rf(n - 0.5, k) / mp.factorial(k) * z**k

    sd = (1 - real(r) ** 2) / mp.sqrt(n)
    lo, hi = (-1, 1) if n < 100 else (real(r) - 14 * sd, real(r) + 14 * sd)
    return numbers, function, (-ONE, ONE), points_around(lo, hi, (real(r), sd))


def noncentral(draw):
    nu, t = draw.choice([1, 2, 9, 60, 10**4, 10**9]), draw.uniform(-2.5, 2.5)
    rate, bend = rational(t / (nu + t * t) ** 0.5), rational(nu / (nu + t * t))
    numbers = (ZERO, ZERO, -bend / 2), (), ((Noncentral, fmpq(nu), ZERO, rate),)
    sd = float(bend) ** -0.5
    lo, hi = t - 10 * sd, t + 10 * sd
    series = hh_near_zero(nu, abs(real(rate)) * max(-lo, hi))

    def function(x):
        return mp.exp(-real(bend) * x * x / 2) * series(real(rate) * x)

    return numbers, function, (-INF, INF), points_around(lo, hi, (t, 2 * sd))


KINDS = [(bimodal, 10), (correlation, 6), (noncentral, 4)]


@pytest.mark.parametrize(("kind", "count"), KINDS)
def test_masses(kind, count):
    draw = Random(1)
    for _ in range(count):
        numbers, function, (lo, hi), points = kind(draw)
        cut = rational(float(points[len(points) // 2]))
        sides = [
            [x for x in points if x < real(cut)] + [real(cut)],
            [real(cut)] + [x for x in points if x > real(cut)],
        ]
        below, above = (gauss(function, side) for side in sides)
        for bits in (12, 24, 56):
            with ctx.workprec(bits + 50), budget.for_value(15, spare=50):
                product = product_of(*numbers)
                for ends, expected in (((lo, hi), below + above), ((lo, cut), below), ((cut, hi), above)):
                    found = mass(product, *ends)
                    assert holds(found, expected), (numbers, ends, bits)
                    assert found.rel_accuracy_bits() >= bits - 7


@pytest.mark.parametrize(("kind", "count"), KINDS)
def test_bounds_hold_the_slope_and_curvature(kind, count):
    draw = Random(2)
    for _ in range(count):
        numbers, function, (lo, hi), points = kind(draw)
        with ctx.workprec(128), budget.for_value(15):
            product = product_of(*numbers)
            for a, b in (sorted(draw.sample(points[1:-1], 2)) for _ in range(6)):
                x, step = a + (b - a) * draw.random(), (b - a) * 1e-6
                with mp.workdps(45):
                    left, middle, right = (mp.log(function(x + k * step)) for k in (-1, 0, 1))
                    slope, bend = (right - left) / (2 * step), (right - 2 * middle + left) / step**2
                a, b = arb(float(a)), arb(float(b))
                for ends in ((a, b), (arb(lo), b), (a, arb(hi))):
                    least, most, curvature = product.bounds(*ends)
                    assert least < float(slope) < most
                    assert float(bend) < curvature


@pytest.mark.parametrize(("kind", "count"), KINDS)
def test_level_sets(kind, count):
    draw, found = Random(3), 0
    for _ in range(count):
        numbers, function, (lo, hi), points = kind(draw)
        heights = [function(x) for x in points[1:-1]]
        level = max(heights) * draw.uniform(0.01, 0.9)
        with ctx.workprec(110), budget.for_value(15, spare=50):
            stretches = level_set(product_of(*numbers), arb(mp.nstr(level, 22)), lo, hi)
        if stretches is not None:  # it declines where there may be two modes
            found += 1
            assert [stretch.sign for stretch in stretches] == [-1, 1, -1]
            a, b = (mp.mpf(x.mid().str(22, radius=False)) for x in stretches[1][:2])
            assert all((a < x < b) == (y > level) for x, y in zip(points[1:], heights, strict=False))
            assert all(abs(function(x) / level - 1) < 1e-11 for x in (a, b))
    assert found >= count // 3


@pytest.mark.parametrize(("kind", "count"), KINDS)
def test_modes(kind, count):
    draw, found = Random(5), 0
    for _ in range(count):
        numbers, function, (lo, hi), points = kind(draw)
        with ctx.workprec(110), budget.for_value(15, spare=50):
            product = product_of(*numbers)
            if (top := mode(product, lo, hi)) is None:
                continue
            found, x = found + 1, mp.mpf(top.mid().str(30, radius=False))
            assert top.rel_accuracy_bits() > 60 and holds(peak(product, lo, hi), function(x))
            step = min(abs(a - b) for a, b in pairwise(points)) * 1e-5
            assert all(function(y) < function(x) for y in (x - step, x + step, *points[1:-1]))
            cut = rational(float(top) + product.width(float(top)) / 4)
            assert mode(product, cut, hi) is cut
    assert found >= count // 3


def test_two_modes_are_left_to_the_general_method():
    """exp(-(x - 4)^2/2)/(x^2 + 1e-4) has modes near 0 and 3.4."""
    with ctx.workprec(90), budget.for_value(15, spare=30):
        product = product_of((ZERO, fmpq(4), fmpq(-1, 2)), ((fmpq(1, 10**4), ZERO, ONE, -ONE),), ())
        assert level_set(product, fmpq(100), -INF, INF) is None


def test_a_tail_that_falls_as_a_power_has_no_trough():
    """(x^2 + 1)^-5 is 1/32 at 1 and -1."""
    with ctx.workprec(90), budget.for_value(15, spare=30):
        student = product_of((ZERO,) * 3, ((ONE, ZERO, ONE, fmpq(-5)),), ())
        _, (a, b, _), _ = level_set(student, fmpq(1, 32), -INF, INF)
        assert holds(a, -1) and holds(b, 1)
        powers = (ONE, ZERO, ONE, -ONE), (fmpq(401), fmpq(-40), ONE, -ONE)  # modes near 0 and 20
        assert not product_of((ZERO,) * 3, powers, ()).has_no_trough(-INF, INF)


def complex_factors(draw):
    """Each factor, with its logarithm at complex points."""
    place, power = draw.choice([-1, 1]) * draw.uniform(1.2, 4), 10 ** draw.uniform(-1, 3)
    root, square, whole = rational(place), rational(10 ** draw.uniform(-1, 1)), fmpq(draw.randint(1, 300))
    for at, p in ((root, rational(power)), (root, rational(-power)), (root / 4, whole)):
        yield RealRoot(at, p), lambda z, at=at, p=p: real(p) * mp.log(z - real(at))
        yield (
            ComplexRoots(at, square, p),
            lambda z, at=at, p=p: real(p) * mp.log((z - real(at)) ** 2 + real(square)),
        )
    yield Gaussian(root, -square), lambda z: real(root) * z - real(square) * z * z / 2
    nu, half = draw.choice([0, 1, 7, 40]), fmpq(1, 2)
    yield (
        Noncentral(fmpq(nu), root, square),
        lambda z: mp.log(mp.pcfd(-nu - 1, -(y := real(root) + real(square) * z))) - y * y / 4,
    )
    yield (
        Hypergeometric(half, half, 5 * half, half, 1 / root / 2),
        lambda z: mp.log(mp.hyp2f1(0.5, 0.5, 2.5, 0.5 + z / real(root) / 2)),
    )


def test_ceilings_lie_above_the_factors():
    draw, checked = Random(4), 0
    for _ in range(12):
        half, minor = draw.uniform(0.05, 1), draw.uniform(0.05, 1)
        with ctx.workprec(90):
            square = arb(half) ** 2 + (top := arb(minor) ** 2)
            ellipse = Ellipse(arb(0), square.sqrt(), top, top / square)
            for factor, logarithm in complex_factors(draw):
                with suppress(Declined):
                    ceiling, checked = arb_poly(list(factor.ceiling(ellipse))), checked + 1
                    for angle in (0, 0.5, 1.1, 1.6, 2.1, 2.7, mp.pi):
                        u = float(ellipse.reach) * mp.cos(angle)
                        rise = (logarithm(mp.mpc(u, minor * mp.sin(angle))) - logarithm(mp.mpc(0))).real
                        assert float(rise) < ceiling(arb(float(u))).upper() + 1e-9
    assert checked > 80


@pytest.mark.parametrize("fraction", [ZERO, fmpq(1, 2), fmpq(3, 10)])
def test_rules_are_exact_to_their_degree(fraction):
    with ctx.workprec(90), budget.for_value(15):
        nodes, weights, degree, norm = rule_for(8, fraction)
        for k in range(degree + 2):
            total = sum(w * (1 + t) ** (fraction + k) for t, w in zip(nodes, weights, strict=True))
            assert total.overlaps(arb(2) ** (fraction + k + 1) / (fraction + k + 1)) == (k <= degree)
        terms = (abs(w) * (1 + t) ** fraction for t, w in zip(nodes, weights, strict=True))
        assert not sum(terms) + arb(2) ** (fraction + 1) / (fraction + 1) > norm


def test_a_limit_that_moves_a_little():
    with ctx.workprec(90), budget.for_value(15, spare=30):
        product = product_of((ZERO, ZERO, fmpq(-1, 2)), (), ())
        for side, shift in itertools.product((1, -1), (0, 1, -1, 0, 1000)):
            x = 1 + fmpq(shift, 1000)
            found = mass(product, x, INF) if side > 0 else mass(product, -INF, x)
            assert holds(found, mp.sqrt(2 * mp.pi) * mp.ncdf(-side * real(x)))
            assert found.rel_accuracy_bits() > 53 and (shift != -1 or 1 in product.last_mass[:2])


def test_the_radius_of_a_limit_widens_a_mass():
    with ctx.workprec(90), budget.for_value(15, spare=30):
        found = mass(product_of((ZERO, -ONE, ZERO), (), ()), arb(1, 1e-6), arb(2, 1e-7))
        for side in (-1, 1):
            assert holds(found, mp.exp(-1 - side * mp.mpf(1e-6)) - mp.exp(-2 + side * mp.mpf(1e-7)))
        assert found.rad() < 4e-7


@pytest.mark.parametrize("nu", [1, 3, 30, 900, 10**6, 10**9])
def test_hh_and_its_slope(nu):
    draw = Random(nu)
    for y in (draw.gauss(0, scale) for scale in (3 / nu**0.5, 30 / nu**0.5, 1, 4)):
        value = hh(nu, mp.mpf(y))
        slope = nu * hh(nu - 1, mp.mpf(y)) / value
        for bits in (10, 56):
            with ctx.workprec(bits):
                found = hh_with_slope(fmpq(nu), arb(y))
            assert holds(found[0], value) and holds(found[1], slope)


@pytest.mark.parametrize(
    ("density", "lo", "hi", "expected"),
    [
        ("x*exp(-x^2)", -1, 2, "(exp(-1) - exp(-4))/2"),
        ("x/sqrt(x^2)", -1, 2, "1"),
        ("(x - 1)^3*(x + 1)^2", -2, 2, "-92/15"),
        ("sqrt(2 - x^2)", 0, 1, "1/2 + pi/4"),
        ("x^(5/2)*exp(-x)", 0, "oo", "15*sqrt(pi)/8"),
        ("x^(3/10)*(1 - x)^(17/10)", 0, 1, "gamma(13/10)*gamma(27/10)/6"),
        ("x^sqrt(2)*exp(-x)", 0, "oo", "gamma(1 + sqrt(2))"),
        ("1/(1 + x^2)", 0, "oo", "pi/2"),
    ],
)
def test_signs_zeros_and_tails(density, lo, hi, expected):
    x = sympy.Symbol("x", real=True)
    integral = sympy.Integral(sympy.sympify(density, {"x": x}), (x, lo, sympy.sympify(hi)))
    digits, _ = prove([Program((), integral)], (), 15)
    assert float(digits) == pytest.approx(float(sympy.sympify(expected)), rel=1e-14)


@pytest.mark.parametrize(("t", "n"), [(0.4, 2), (2.2, 25), (-4.5, 400), (7, 10**9)])
def test_regions_and_e_values_of_t(t, n):
    problem = f"t({t}, {n})", "cauchy(0, 0.7)", 0
    t, sd = mp.mpf(str(t)), mp.sqrt((1 + t * t / n) / n)
    rate, centre = t * mp.sqrt(n / (n - 1 + t * t)), t / mp.sqrt(n)
    lo, hi = min(centre, 0) - 11 * sd, max(centre, 0) + 11 * sd
    series = hh_near_zero(n - 1, abs(rate) * max(-lo, hi))

    def density(x):
        return mp.exp(-(n - rate**2) * x * x / 2) * series(rate * x) / (x * x + mp.mpf("0.49"))

    def between(a, b):
        return gauss(density, points_around(a, b, (centre, 1.5 * sd)))

    ((a, b),) = (map(mp.mpf, map(str, part)) for part in se.evaluate("hpd_region", *problem, digits=20))
    whole = between(lo, hi)
    assert abs(density(a) / density(b) - 1) < 1e-17 and abs(between(a, b) / whole - mp.mpf("0.95")) < 1e-17
    other = mp.findroot(lambda x: mp.log(density(x) / density(0)), (1.5 * centre, 2 * centre), tol=1e-36)
    tails = between(lo, min(0, other)) + between(max(0, other), hi)
    assert abs(mp.mpf(str(se.evaluate("ev", *problem))) * whole / tails - 1) < 6e-15
