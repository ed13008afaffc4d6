"""Constants that sympy cannot work out in good time reach the evaluator as they were written."""

import pickle

import mpmath
import pytest

import symevidence as se
from symevidence.claims import Claim, verify_claim
from symevidence.parsing import parse_expression
from symevidence.render import derivation_latex, expression_latex, expression_text

# K_nu(x) is the integral of exp(-x cosh t) cosh(nu t), which has a narrow peak near 0.88 here.
CONSTANTS = {
    "gamma(10^6)": lambda: mpmath.gamma(10**6),
    "0.5^1000000": lambda: mpmath.mpf(2) ** -1000000,
    "0.5^1000000.5": lambda: mpmath.mpf(2) ** -1000000.5,
    "(-2)^100001": lambda: mpmath.mpf(-2) ** 100001,
    "1000000!/999999!": lambda: 10**6,
    "log(log(log(log(10^30))))": lambda: mpmath.log(mpmath.log(mpmath.log(30 * mpmath.log(10)))),
    "ln(besselk(1000, 1000))": lambda: (
        mpmath.log(
            mpmath.quad(
                lambda t: mpmath.exp(540 - 1000 * mpmath.cosh(t)) * mpmath.cosh(1000 * t),
                mpmath.linspace(0.5, 1.3, 9),
            )
        )
        - 540
    ),
}


@pytest.mark.parametrize("text", CONSTANTS)
def test_value_and_reading_back(text):
    with mpmath.workdps(25):
        assert abs(mpmath.mpf(str(se.formula_of(text).evaluate(15))) / CONSTANTS[text]() - 1) < 1e-14
    expr = parse_expression(text)
    assert pickle.loads(pickle.dumps(expr)) == expr
    assert str(se.formula_of(expression_text(expr)).evaluate()) == str(se.formula_of(expr).evaluate())


def test_printing_opens_them():
    formula = se.formula_of("(2^100000)^x")
    assert expression_latex(formula.expr) == "(2^{100000})^{x}"
    assert (
        "K_{" in derivation_latex(formula.label, parse_expression("besselk(99, 99)"), (), ()).split("Here")[1]
    )


def test_a_formula_that_holds_one_is_still_proved():
    claim = {"expression": "x*besselk(50, 50)^2", "formula": "x*besselk(50, 50)*besselk(-50, 50)"}
    assert verify_claim(Claim.from_mapping(claim)).verdict == "holds"


@pytest.mark.parametrize("size", ["10^50000", "9^9^9", "gamma(10^6)"])
def test_the_limit_on_data_still_holds(size):
    with pytest.raises(se.LimitError, match="beyond"):
        se.evaluate("p_value", model=f"binomial({size}, 3)", null=0.5)


def test_a_pole_is_still_an_error():
    with pytest.raises(se.ParseError, match="not a real number"):
        parse_expression("gamma(-10^6)")
