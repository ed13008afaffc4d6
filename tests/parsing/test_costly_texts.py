"""Texts on which sympy, the reader or the cubature once stalled or crashed. Values are worked out by hand."""

import math

import pytest
import sympy

import symevidence as se
from symevidence.budget import SECOND, Budget
from symevidence.calculus.substitution import with_values
from symevidence.claims import Claim
from symevidence.claims.left_side import LeftSide
from symevidence.errors import LimitError, UnprovedError
from symevidence.parsing import parse_expression, parse_formula, read_formula

x, n = sympy.symbols("x n")


@pytest.mark.parametrize(
    ("text", "at", "expected"),
    [
        ("log10((tanh(x^0.123456789))!)", 2, math.log10(math.gamma(1 + math.tanh(2**0.123456789)))),
        ("log(cosh(x^0.123456789))", 3, math.log(math.cosh(3**0.123456789))),
        ("log(cosh(((x + 1)^20 - x)^20))", 0, math.log(math.cosh(1))),
        ("sinh(tanh(x^999999937))", 1, math.sinh(math.tanh(1))),
        ("(x^(10^90) + 1)^(1/(x + 1))", 1, math.sqrt(2)),
        ("exp(exp(exp(1e45*x*log(0.001))*log(2))*log(3))", 0, 9),
        ("exp(2*log(1 + exp(60000*x*log(1e400))))", 0, 4),
    ],
)
def test_nothing_is_multiplied_out_to_see_whether_it_is_real(text, at, expected):
    assert float(se.formula_of(text).evaluate(x=at)) == pytest.approx(expected, rel=1e-12)


def test_sympy_still_splits_complex_formulas_and_low_powers():
    a, b = sympy.symbols("a b", real=True)
    assert sympy.re(x**2) == sympy.re(x) ** 2 - sympy.im(x) ** 2
    assert sympy.re((a + sympy.I * b) ** 60).coeff(a, 58) == -math.comb(60, 2) * b**2
    assert sympy.Abs(a**60) == a**60
    assert sympy.sinh(a + sympy.I * sympy.pi, evaluate=False).is_real
    assert sympy.cosh(a).is_positive


@pytest.mark.parametrize(
    "text", ["exp(" * 20 + "sqrt(x/1e-90)" + "*log(.001))" * 20, "Hh(" * 20 + "x" + ", 0)" * 20]
)
def test_deep_functions_reach_the_limit_on_depth(text):
    with pytest.raises(LimitError, match="nested more than 8"):
        parse_expression(text)


@pytest.mark.parametrize("text", ["asin(sin(x))", "acos(cos(x))", "atan(tan(x))"])
def test_an_inverse_of_an_angle_that_sympy_cannot_place(text):
    third = parse_expression("integral(u^2, u, 0, 1)")
    assert float(se.formula_of(with_values(parse_expression(text), {x: third})).evaluate()) == pytest.approx(
        1 / 3
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("integral(x, x, 0, x)", 4.5),
        ("integral(integral(x, x, 0, x), x, 0, x)", 4.5),
        ("sum(x^2, x, 1, x)", 14),
        ("root(x - 1, x, 0, x)", 1),
    ],
)
def test_the_name_of_a_variable_may_stand_in_its_range(text, expected):
    assert float(se.formula_of(text).evaluate(x=3)) == pytest.approx(expected)


def test_a_list_may_be_the_end_of_an_integral_over_its_name():
    model = "y ~ normal(a, integral(2*x, x, 0, x))"  # standard deviations 1 and 4
    mean = se.evaluate("posterior_mean", model, "a ~ flat", data="y = [0, 17]; x = [1, 2]")
    assert float(mean) == pytest.approx(1)


def test_a_definition_is_read_once_however_often_it_is_used():
    chain = ", ".join(f"w_{{{i}}} = w_{{{i + 1}}} + w_{{{i + 1}}}" for i in range(22))
    assert parse_formula(f"B = w_{{0}}, {chain}, w_{{22}} = x", [x]) == 2**22 * x


def test_a_definition_differs_with_its_arguments():
    assert parse_formula("B = h(x) h(n) h(x), h(u) = u + 1", [x, n]) == (x + 1) ** 2 * (n + 1)


def test_the_factors_of_a_definition_count_outside_the_case_that_first_used_it():
    text = r"B = \begin{cases} w & x > 0 \\ 0 & \text{otherwise} \end{cases} + w, w = \frac{n}{x - 1}"
    assert 1 / (x - 1) in read_formula(text, [x, n]).links[0].readings[0].factors


def test_definitions_that_double_the_formula_are_refused():
    with pytest.raises(LimitError, match="20,000 parts"):
        parse_formula("B = " + "h(" * 20 + "x" + ")" * 20 + ", h(u) = (u + 1)(u + 2)", [x])


def test_a_ridge_that_narrows_for_ever_is_named():
    with pytest.raises(UnprovedError, match="ridge too narrow to follow as q"):
        se.evaluate(
            "mle", "y ~ normal(t, 0.5); t ~ student_t(2, 2.5, q)", "q ~ uniform(0, 0.5)", data="y = 0", of="q"
        )


def test_degrees_of_freedom_too_spread_for_a_series_give_our_own_error():
    data = "y = [-1.5, 0, 4]; x = [1e-90, 1, 1e90]"
    with pytest.raises(UnprovedError), Budget(SECOND / 5, "evaluate"):
        se.evaluate("map", "y ~ student_t(s*x, 0, s)", "s ~ inverse_gamma(1, 0.15)", data=data, of="s")


@pytest.mark.parametrize(
    ("left", "is_known"),
    [
        ("B_{10}^{0.95}", True),
        ("B_{10}^{10^{90}}", False),
        ("B_{10}^{999999937} + 1", False),
        ("2^{10^{90} B_{10}}", False),
    ],
)
def test_a_left_side_with_a_high_power_is_left_unchecked(left, is_known):
    problem = {"model": "binomial(n, x)", "prior": "beta(1, 1)", "null": "0.5", "formula": "0"}
    claim = Claim.from_mapping(problem | {"quantity": "bf10"})
    side = LeftSide.of(read_formula(f"{left} = x", [x]).subjects, claim, [x])
    assert (side.is_known, side.unchecked) == (is_known, () if is_known else (left,))


@pytest.mark.parametrize("exponent", ["(1 + n^2/3)^{499999969} - 1", "3^{n + 10^9}", "24^{n + 0.123456789}"])
def test_a_number_that_sympy_would_raise_within_an_exponent(exponent):
    with pytest.raises(LimitError, match="20,000 digits"):
        parse_formula(f"x^{{{exponent}}}", [x, n])


def test_a_power_of_e_may_hold_any_power():
    assert parse_formula("e^{(1 + n/1000)^{100000}}", [n]) == sympy.exp((1 + n / 1000) ** 100000)


def test_a_constant_that_a_statement_defines_acts_as_if_typed_in_its_place():
    def mean(model):
        return se.evaluate("posterior_mean", model, "a ~ flat", data="y = 3")

    assert float(mean("y ~ normal(a + gamma(t + 1)/gamma(t)/t, 1); t = 10^7")) == pytest.approx(2)
    with pytest.raises(LimitError, match="beyond 1e100"):
        mean("y ~ normal(a + 1e-90^t, 1); t = -1e400")


def test_a_huge_number_is_not_tested_for_primality():
    greatest = parse_expression("max(x, 1e600 + 543)")
    number = next(part for part in greatest.args if part.is_Integer)
    assert (number.is_prime, number.is_composite, number.is_positive) == (None, None, True)
    assert sympy.Integer(1_000_003).is_prime


@pytest.mark.parametrize("text", ["cos(atan(-1/7e19000))", "sin(acos(1/7e19000))", "cosh(asinh(1/7e19000))"])
def test_no_root_is_taken_of_a_long_number_inside_an_inverse_function(text):
    assert float(se.formula_of(text).evaluate()) == pytest.approx(1)


@pytest.mark.parametrize("exponent", ["10^{90}", "0.123456789"])
def test_a_number_that_sympy_would_raise_within_a_case(exponent):
    cases = r"\begin{cases} x & n > 1 \\ 24 & \text{otherwise} \end{cases}"
    assert parse_formula(cases + "^2", [x, n]).subs(n, 0) == 576
    with pytest.raises(LimitError, match="20,000 digits"):
        parse_formula(f"{cases}^{{{exponent}}}", [x, n])


@pytest.mark.parametrize("law", ["uniform(inf*a, a)", "uniform(a, 1 - inf*a)"])
def test_a_parameter_times_infinity_is_refused(law):
    with pytest.raises(se.InputError, match="not a multiple of inf"):
        se.evaluate("posterior_mean", f"y ~ {law}", "a ~ uniform(-1, 2)", data="y = 1")


def test_a_search_for_a_mode_that_runs_off_gives_our_own_error():
    model, data = "y ~ laplace(a + s*x, 1)", "y = [0.4, 1.2, 2.5]; x = 0"  # s has no bearing on y
    with pytest.raises(se.SymevidenceError), Budget(SECOND / 5, "evaluate"):
        se.evaluate("map", model, "a ~ flat; s ~ jeffreys", data=data, of="s")


def test_an_order_of_hh_beyond_floats_gives_our_own_error():
    with pytest.raises(se.SymevidenceError), Budget(SECOND / 5, "evaluate"):
        se.evaluate(
            "ev", "y ~ laplace(-1, Hh(exp(a), pi))", "a ~ flat", "a = 0.5", data="y = [1, 2, 3]", digits=3
        )
