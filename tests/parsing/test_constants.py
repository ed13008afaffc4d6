"""Constants on which sympy's floating point goes wrong, against mpmath at 500 digits."""

import random
import re
import subprocess
import sys

import mpmath as mp
import pytest
import sympy

import symevidence as se
from symevidence.calculus.substitution import with_values
from symevidence.parsing import parse_expression, parse_formula


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("abs(acos(1 - 10^-8))", lambda: mp.acos(1 - mp.mpf(10) ** -8)),
        ("abs(loggamma(1 + 10^-6))", lambda: -mp.loggamma(1 + mp.mpf(10) ** -6)),
        ("sin(loggamma(1 + 10^-20))", lambda: mp.sin(mp.loggamma(1 + mp.mpf(10) ** -20))),
        ("exp(loggamma(1.000001))", lambda: mp.gamma(mp.mpf("1.000001"))),
        ("abs(gamma(-2.0000001))", lambda: -mp.gamma(mp.mpf("-2.0000001"))),
        ("abs(log(Phi(30)))", lambda: -mp.log(mp.ncdf(30))),
        ("abs(log(cos(10^-100)))", lambda: -mp.log(mp.cos(mp.mpf(10) ** -100))),
        ("abs(acos(0.9999) - 0.0141422)", lambda: abs(mp.acos(mp.mpf("0.9999")) - mp.mpf("0.0141422"))),
        ("floor(Phi(30))", lambda: 0),
        ("ceiling(exp(10^-200))", lambda: 2),
        ("floor(3*sqrt(2))", lambda: 4),
    ],
)
def test_a_constant_is_not_settled_in_floating_point(text, expected):
    with mp.workdps(500):
        wanted = float(expected())
    assert float(se.formula_of(text).evaluate()) == pytest.approx(wanted, rel=1e-12, abs=0)


# Each is nearly zero for a small h: in plain text, in LaTeX and in mpmath.
NEARLY_ZERO = [
    ("acos(1 - h)", r"\arccos(1 - h)", lambda h: mp.acos(1 - h)),
    ("loggamma(1 + h)", r"\log \Gamma(1 + h)", lambda h: mp.loggamma(1 + h)),
    ("log(cos(h))", r"\log(\cos(h))", lambda h: mp.log(mp.cos(h))),
    ("exp(h) - 1 - h", r"e^{h} - 1 - h", lambda h: mp.exp(h) - 1 - h),
    ("sin(h) - h", r"\sin(h) - h", lambda h: mp.sin(h) - h),
    ("1/gamma(h - 2)", r"\frac{1}{\Gamma(h - 2)}", lambda h: mp.rgamma(h - 2)),
    ("beta(-1/2, 1/2 + h)", r"\mathrm{B}(-1/2, 1/2 + h)", lambda h: mp.beta(-0.5, 0.5 + h)),
    ("Phi(h) - 1/2", r"\Phi(h) - 1/2", lambda h: mp.ncdf(h) - 0.5),
    ("tanh(log(h)) + 1", r"\tanh(\log(h)) + 1", lambda h: mp.tanh(mp.log(h)) + 1),
    ("sqrt(1 + h) - 1 - h/2", r"\sqrt{1 + h} - 1 - h/2", lambda h: mp.sqrt(1 + h) - 1 - h / 2),
    ("1/atanh(h - 1)", r"\frac{1}{\operatorname{artanh}(h - 1)}", lambda h: 1 / mp.atanh(h - 1)),
]
# In each, sympy decides something about c.
DECISIONS = [
    ("abs(c)", r"|c|", abs),
    ("sqrt(c^2)", r"\sqrt{c^2}", abs),
    ("floor(3 + c)", r"\lfloor 3 + c \rfloor", lambda c: mp.floor(3 + c)),
    ("ceiling(c - 3)", r"\lceil c - 3 \rceil", lambda c: mp.ceil(c - 3)),
    ("max(c, 2*c)", r"\max(c, 2 c)", lambda c: max(c, 2 * c)),
    ("sin(c)", r"\sin(c)", mp.sin),
    ("exp(c) - 1", r"\exp(c) - 1", mp.expm1),
    ("log(abs(c))", r"\log(|c|)", lambda c: mp.log(abs(c))),
    ("asin(sin(pi/2 + c)) - pi/2", r"\arcsin(\sin(\pi/2 + c)) - \pi/2", lambda c: -abs(c)),
]


@pytest.mark.parametrize("seed", range(4))
def test_nearly_degenerate_constants_by_each_way_in(seed):
    draw = random.Random(seed)
    for _ in range(15):
        small, decision, k = (
            draw.choice(NEARLY_ZERO),
            draw.choice(DECISIONS),
            draw.choice([6, 9, 20, 70, 250]),
        )
        with mp.workdps(2000):
            wanted = decision[2](small[2](mp.mpf(10) ** -k))
        text, latex = (_put(decision[i], "c", small[i]) for i in (0, 1))
        ways = [
            parse_expression(_put(text, "h", f"10^-{k}")),
            parse_formula(_put(latex, "h", f"10^{{-{k}}}"), []),
            with_values(parse_expression(text), {sympy.Symbol("h"): sympy.Rational(1, 10**k)}),
        ]
        for expr in ways:
            found = mp.mpf(str(se.formula_of(expr).evaluate(12)))
            assert abs(found - wanted) <= abs(wanted) * 1e-11, (text, k, expr)


def _put(text, letter, value):
    return re.sub(rf"\b{letter}\b", lambda _: f"({value})", text)


def test_a_small_constant_in_a_prior_and_a_null():
    h = "abs(loggamma(1 + 10^-9))"
    with mp.workdps(50):
        size = -mp.loggamma(1 + mp.mpf(10) ** -9)
    rate = se.evaluate("posterior_mean", "y ~ exponential(r)", f"r ~ gamma(1, {h})", data="y = 0")
    assert float(rate) == pytest.approx(float(2 / size), rel=1e-12)
    factor = se.evaluate("bf01", "binomial(1, 1)", f"custom(1 + floor(1 - {h})*theta)", null=h)
    assert float(factor) == pytest.approx(float(2 * size), rel=1e-12, abs=0)


def test_what_sympy_guessed_before_the_import_is_forgotten():
    script = """
import sympy
angle = sympy.acos(1 - sympy.Rational(1, 10**8))
guess = angle.is_positive
import symevidence as se
print(guess, se.evaluate("bf01", "binomial(1, 1)", "beta(1, 1)", null=angle, digits=6), angle.is_positive)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.split()[1:] == ["0.000282843", "True"]  # twice the angle, which is sqrt(2e-8)


def test_no_decision_of_sympys_reaches_its_floating_point(monkeypatch):
    """A new sympy may decide in other places than the five that are replaced."""
    c = sympy.acos(1 - sympy.Rational(1, 10**11))  # 4.5e-6
    assert abs(c - 1) == 1 - c  # before the traps, as sympy 1.14 orders its terms by their values
    monkeypatch.setattr(sympy.core.evalf, "evalf", lambda *_: pytest.fail("sympy used evalf"))
    monkeypatch.setattr(sympy.Function, "_eval_evalf", lambda *_: pytest.fail("sympy used mpmath"))
    c = sympy.acos(1 - sympy.Rational(1, 10**13))  # of which nothing is known yet
    assert (c.is_positive, (c - 1).is_negative, c.is_zero, c.is_comparable) == (True, True, False, True)
    assert (sympy.Max(c, 2 * c), sympy.sign(-c)) == (2 * c, -1)
    assert (sympy.floor(c - 1), sympy.ceiling(c), int(c - 3), (c + 7) % 2) == (-1, 1, -2, c + 1)
    assert sympy.Piecewise((1, c > 0), (2, True)) == 1
    assert sympy.Eq(c, 0) is sympy.false


@pytest.mark.parametrize(
    ("text", "expected"), [("floor(log(8)/log(2))", 3), ("abs((1 + sqrt(2))^2 - 3 - sqrt(8))", 0)]
)
def test_a_tie_that_multiplies_out_is_settled(text, expected):
    assert se.formula_of(text).evaluate() == expected


def test_sympy_still_answers_for_constants_that_have_no_value_here():
    assert sympy.zeta(3) > 1
    assert sympy.floor(sympy.sqrt(2) + sympy.Float(0.75)) == 2
    assert (1 + sympy.I * sympy.pi).is_positive is False


def test_a_raised_letter_is_no_part_of_a_name():
    with pytest.raises(se.ParseError, match="unexpected character 'ⁿ'"):
        parse_expression("xⁿ⁻¹")
