import pytest
import sympy
from sympy import oo

import symevidence as se
from symevidence import theory
from symevidence.calculus.asymptotics.limit import limit
from symevidence.errors import InputError, LimitError, UndefinedError, UnprovedError
from symevidence.parsing import parse_expression

x, a, p = sympy.symbols("x a p")


def take(text, point="inf", conditions=()):
    return limit(parse_expression(text), x, parse_expression(point), [p > 0, *conditions])


def cases(text, point="inf", conditions=()):
    found = theory.limit_of(se.formula_of(text), "x", point, conditions)
    return {str(case.when): case.expr for case in (*found.cases, *found.left_out)}


@pytest.mark.parametrize(
    ("text", "point", "expected"),
    [
        ("(3*x^2 + a)/(x^2 - 1)", "inf", "3"),
        ("sqrt(x^2 + a*x) - x", "inf", "a/2"),
        ("sqrt(x^2 + x) + x", "-inf", "-1/2"),
        ("(1 + a/x)^x", "inf", "exp(a)"),
        ("x*((1 + 1/x)^x - exp(1))", "inf", "-exp(1)/2"),
        ("x^100*exp(-p*x)", "inf", "0"),
        ("log(x)^5/x^(1/10)", "inf", "0"),
        ("1/log(x) - log(x)", "inf", "-inf"),
        ("(exp(x) + x^9)/(2*exp(x) - 1)", "inf", "1/2"),
        ("log(exp(x) + 1) - x", "inf", "0"),
        ("(sin(x) - x)/x^3", "0", "-1/6"),
        ("(x^2 - a^2)/(x - a)", "a", "2*a"),
        ("1/x^2", "0", "inf"),
        ("x*(atan(x) - pi/2)", "inf", "-1"),
        ("x*exp(x^2/2)*Phi(-x)", "inf", "1/sqrt(2*pi)"),
        ("x^2*(1 - sqrt(2*pi)*x*exp(x^2/2)*(1 - Phi(x)))", "inf", "1"),
        ("sqrt(x*log(x))*Phi(-sqrt(log(1 + x)))", "inf", "1/sqrt(2*pi)"),
        ("NormalMass(a - x, a + x)/x", "0", "2*exp(-a^2/2)/sqrt(2*pi)"),
        ("BetaMass(2, 3, 1/2 - x, 1/2 + x)*beta(2, 3)/x", "0", "1/4"),
        ("binomial(2*x, x)*sqrt(x)/4^x", "inf", "1/sqrt(pi)"),
        ("x*(gamma(x + 1)/(sqrt(2*pi*x)*x^x*exp(-x)) - 1)", "inf", "1/12"),
        ("gamma(x + p)/(gamma(x)*x^p)", "inf", "1"),
        ("x*gamma(x)", "0", "1"),
        ("abs(a*x + 1)/x", "inf", "abs(a)"),
        ("min(x, 5) + max(1/x, -1)", "inf", "5"),
    ],
)
def test_textbook_limits(text, point, expected):
    found = take(text, point)
    assert (
        found.value == parse_expression(expected)
        or sympy.simplify(found.value - parse_expression(expected)) == 0
    )


def test_the_leading_term_gives_the_rate():
    assert take("sqrt(1 + p^2*x)*exp(-x/(1 + x))").leading == p * sympy.sqrt(x) / sympy.E


def test_an_unknown_sign_gives_a_case_for_each():
    assert cases("Phi(a*x)") == {"(a > 0,)": 1, "(a < 0,)": 0, "(Eq(a, 0),)": sympy.S.Half}
    assert cases("Phi(a*x - 1) + Phi(-a*x - 1)") == {
        "(Ne(a, 0),)": 1,
        "(Eq(a, 0),)": parse_expression("2*Phi(-1)"),
    }
    assert cases("(a*x + 1)/(a*x + 2)") == {"(Ne(a, 0),)": 1, "(Eq(a, 0),)": sympy.S.Half}
    assert cases("p^x", conditions=[p > 0]) == {"(p > 1,)": oo, "(p < 1,)": 0, "(Eq(p, 1),)": 1}
    assert take("Phi((a - 1)*x)", conditions=[a < 1]).value == 0


def test_a_case_without_a_limit_is_named():
    found = cases("a*abs(x)/x + 1", "0")
    assert found["(Eq(a, 0),)"] == 1
    assert [str(value) for when, value in found.items() if "Eq" not in when] == ["not derived"]


def test_a_power_follows_the_stated_size_of_its_base():
    assert [take("p^x", conditions=[stated]).value for stated in (p < 1, p > 1)] == [0, oo]


def test_conditions_choose_the_side():
    assert take("1/(1 - x)", "1", [x < 1]).value == oo
    assert take("x*log(x)", "0", [x > 0]).value == 0
    with pytest.raises(UnprovedError, match="-oo from above and oo from below"):
        take("1/(1 - x)", "1")
    with pytest.raises(UndefinedError, match="does not hold"):
        take("x", "inf", [x < 1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sin(x)", "oscillates"),
        ("besselk(1, x)", "no rule expands besselk"),
        ("x^a", "depends on the sign of a"),
        ("exp(exp(x))", "grows exponentially"),
        ("sqrt(1 - x)", "becomes negative"),
        ("exp(x)*(sin(1/x)^2 + cos(1/x)^2 - 1)", "cancel"),
    ],
)
def test_what_is_out_of_reach_is_refused(text, message):
    with pytest.raises(UnprovedError, match=message):
        take(text)


def test_a_huge_coefficient_is_not_worked_out():
    with pytest.raises(LimitError):
        take("(3*x + 1)^(10^9)/x^(10^9)")


def test_the_point_is_free_of_the_symbol():
    with pytest.raises(InputError, match="cannot tend"):
        take("x", "x + 1")
