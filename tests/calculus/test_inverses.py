"""Inverses and derivatives, against the values of the functions themselves."""

import mpmath
import pytest
import sympy
from sympy import Rational, atan, exp, log, sqrt, tanh

from symevidence.calculus.inverses import inverse
from symevidence.special.variables import differentiated

x, y = sympy.symbols("x y")
ONE_TO_ONE = [  # for x between 0 and 1
    log(x / (1 - x)),
    (2 * x + 1) / (x + 3),
    3 * (x - 1) ** 2,
    2**x - 5,
    1 / (1 + exp(-x)),
    sqrt(1 + atan(x)),
    tanh(x**3),
]
POINTS = [Rational(1, 7), Rational(5, 6)]


@pytest.mark.parametrize("expr", ONE_TO_ONE, ids=str)
def test_an_inverse_takes_a_value_back_to_its_point(expr):
    found = inverse(expr, x, y, lambda base: int(sympy.sign(base.subs(x, POINTS[0]))))
    for point in POINTS:
        assert float(found.subs(y, expr.subs(x, point))) == pytest.approx(float(point))


def test_a_root_of_unknown_sign_is_declined():
    assert inverse(x**2, x, y, lambda base: None) is None


@pytest.mark.parametrize("expr", [*ONE_TO_ONE, x**x * exp(-(x**2)) * (1 - x) ** Rational(3, 2)], ids=str)
def test_a_derivative_is_the_numerical_one(expr):
    function = sympy.lambdify(x, expr, "mpmath")
    for point in POINTS:
        slope = float(mpmath.diff(function, float(point)))
        assert float(differentiated(expr, x).subs(x, point)) == pytest.approx(slope)
