"""Rounding, integrals and roots, through `formula_of`."""

from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import symevidence as se
from symevidence.balls.rounding import rounded

near_powers = st.builds(
    lambda k, j, m: Fraction(10) ** k * (1 + Fraction(m, 10**j)), *(st.integers(a, 9) for a in (-9, 1, -9))
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.fractions().filter(bool) | near_powers, st.integers(1, 12))
def test_rounding_agrees_with_decimal(x, digits):
    expected = Context(digits, ROUND_HALF_EVEN).divide(Decimal(x.numerator), Decimal(x.denominator))
    exact = rounded(fmpq(x.numerator, x.denominator), digits)
    assert Decimal(exact) == expected and len(Decimal(exact).as_tuple().digits) == digits
    with ctx.workprec(80):
        assert rounded(arb(fmpq(x.numerator, x.denominator)), digits) in (exact, None)


@pytest.mark.parametrize(
    "ball", [arb("0.12499", "0.0002"), arb(1, 5), arb.nan(), arb(0, 1e-50), arb("0.9952", "0.0004")]
)
def test_a_ball_that_holds_two_roundings_gives_no_digits(ball):
    assert rounded(ball, 2) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("integral(exp(-x^2), x, -inf, inf)", lambda: mpmath.sqrt(mpmath.pi)),
        (
            "integral(exp(-x^2), x, 20, 30)",
            lambda: (mpmath.erfc(20) - mpmath.erfc(30)) * mpmath.sqrt(mpmath.pi) / 2,
        ),
        ("integral(1/(1 + x^2), x, -inf, inf)", lambda: +mpmath.pi),
        ("integral(1/sqrt(x*(1 - x)), x, 0, 1)", lambda: +mpmath.pi),
        ("integral(sqrt(x), x, 1, 4)", lambda: mpmath.mpf(14) / 3),
        ("integral(x^(-0.99)*exp(-x), x, 0, inf)", lambda: mpmath.gamma(mpmath.mpf(1) / 100)),
        ("integral(exp(-10^18*(x - 3)^2), x, 0, inf)", lambda: mpmath.sqrt(mpmath.pi) / 10**9),
        ("integral(exp(3*x - exp(x)), x, -inf, inf)", lambda: 2),
        ("integral(exp(3*x)/(1 + exp(x))^7, x, -inf, inf)", lambda: mpmath.beta(3, 4)),
        ("integral(abs(x - 1), x, 3, 0)", lambda: -2.5),
        ("integral(log(x)*x, x, 0, 1)", lambda: -0.25),
        ("integral(sin(20*x), x, 0, 3)", lambda: (1 - mpmath.cos(60)) / 20),
        ("root(x*exp(x) - 1, x, -inf, inf)", lambda: mpmath.lambertw(1).real),
        ("root(log(x) + 10^6, x, 0, 1)", lambda: mpmath.exp(-(10**6))),
        ("erfc(10^6/3)", lambda: mpmath.erfc(mpmath.mpf(10**6) / 3)),
    ],
)
def test_forty_digits(text, expected):
    with mpmath.workdps(60):
        assert mpmath.almosteq(mpmath.mpf(str(se.formula_of(text).evaluate(40))), expected(), 1e-39, 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("integral(1/x, x, 0, 1)", "diverges"),
        ("integral(1/(x - 1/3)^2, x, 0, 3)", "diverges at 0.333"),
        ("root(x^2 - 2, x, -2, 2)", "2 roots"),
        ("root(x^2 + 2, x, -2, 2)", "0 roots"),
    ],
)
def test_what_does_not_exist_is_refused(text, words):
    with pytest.raises(se.UndefinedError, match=words):
        se.formula_of(text).evaluate()


@pytest.mark.parametrize(
    "integrand", ["1/(x^2 - 2)^2", "exp(atan(tan(x)))", "exp(x + sqrt((log(4 - x) - 1)^2)/(log(4 - x) - 1))"]
)
def test_a_pole_or_a_hidden_jump_gives_no_digits(integrand, monkeypatch):
    monkeypatch.setattr("symevidence.balls.budget.WORK_SECONDS", 0.3)
    with pytest.raises(se.UnprovedError):
        se.formula_of(f"integral({integrand}, x, 0, 3)").evaluate()


def test_bounds_beyond_decimal_are_refused():
    with pytest.raises(se.LimitError, match="exponent"):
        _ = se.formula_of("exp(x)").evaluate(x="1e50").lower


def test_a_refusal_does_not_print_an_exponent_of_hundreds_of_digits():
    with pytest.raises(se.UnprovedError) as refusal:
        se.formula_of("exp(-exp(x))*(sin(y)**2 + cos(y)**2 - 1)").evaluate(x=600, y=1)
    assert len(str(refusal.value)) < 200
