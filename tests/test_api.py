import builtins
import pickle
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from math import comb

import flint
import mpmath
import pytest
import sympy

import symevidence as se

NORMAL = {"model": "normal(n, xbar, sigma)", "prior": "normal(0, tau)", "null": 0}
T_TEST = {"model": "t(t=2.5, n1=50)", "prior": "cauchy(0, sqrt(2)/2)", "null": 0}


def test_typed_objects_and_text_give_the_same_value():
    typed = {"model": se.models.t(t=2.5, n1=50), "prior": se.priors.cauchy(0, "sqrt(2)/2"), "null": 0}
    for problem in (T_TEST, typed):
        value = se.evaluate("bf10", **problem, digits=16)
        assert str(value) == "2.539804634615990"
        assert float(value) == pytest.approx(2.53980463461599, rel=1e-14)


@pytest.mark.parametrize(
    "text",
    [
        "t(t=-2.5, n1=50, n2=7)",
        "custom(likelihood=x^3*exp(-s*x), parameter=x, lo=0, hi=inf)",
        "normal(n, z/sqrt(n), 1/3)",
        "multinomial([1, 2, k])",
    ],
)
def test_a_model_prints_as_it_is_read(text):
    model = se.models.read_model(text)
    assert se.models.read_model(str(model)) == model


def test_a_formula_is_plain_sympy_and_evaluates():
    formula = se.derive("bf01", **NORMAL)
    n, xbar, sigma, tau = sympy.symbols("n xbar sigma tau")
    assert formula.symbols == (n, xbar, sigma, tau)
    assert formula.conditions == (n >= 1, sigma > 0, tau > 0)
    assert formula.expr.subs({n: 3, xbar: 1, sigma: 1, tau: 1}) == 2 * sympy.exp(sympy.Rational(-9, 8))
    assert {"likelihood", "prior", "gaussian"} <= {step.name for step in formula.steps}
    assert all(step.reason for step in formula.steps)
    assert formula._repr_latex_().startswith("$") and formula.latex() in formula._repr_latex_()
    value = formula.evaluate(digits=16, n=50, xbar="1.96/sqrt(50)", sigma=1, tau=20)
    assert str(value) == "20.71928296469201"


def test_symbols_given_from_sympy_come_back_as_they_were():
    tau, h = sympy.Symbol("tau", positive=True), sympy.Symbol("h", real=True)
    formula = se.derive(
        "bf01", "normal(3, 1, 1)", se.priors.truncated(se.priors.normal(h, tau), "-inf", "inf"), h
    )
    assert formula.symbols == (h, tau)
    assert formula.expr.subs({tau: 1, h: 0}) == 2 * sympy.exp(sympy.Rational(-9, 8))


def test_any_name_is_a_symbol():
    formula = se.derive("bf01", "poisson(N, S)", "gamma(beta, E)", "lambda")
    value = formula.evaluate(**{"N": 0, "S": 1, "beta": 1, "E": 1, "lambda": 1})
    assert float(value) == pytest.approx(2 / mpmath.e)


def test_values_outside_the_conditions_get_a_formula_of_their_own():
    formula = se.derive("map", "binomial(n, k)", "beta(a, b)")
    assert formula.evaluate(n=10, k=3, a=2, b=2).exact == Fraction(1, 3)
    assert formula.evaluate(n=10, k=0, a=0.5, b=2).exact == 0
    assert formula.evaluate(n=10, k=10, a=2, b=1).exact == 1
    with pytest.raises(se.InputError, match=r"k \(11\) cannot exceed 10"):
        formula.evaluate(n=10, k=11, a=2, b=2)


def test_samples_that_break_an_earlier_condition_are_not_evaluated():
    formula = se.derive("ev", "normal(n, xbar, s)", "laplace(0, b)", "[-c, c]")
    expected = se.evaluate("ev", "normal(9, 1, 1)", "laplace(0, 2)", 0.1)
    assert str(formula.evaluate(n=9, xbar=1, s=1, b=2, c=0.1)) == str(expected)


def test_a_symbol_that_drops_out_needs_no_value():
    assert se.derive("mle", "normal(n, xbar, sigma)").evaluate(xbar=0.25).exact == Fraction(1, 4)
    with pytest.raises(se.InputError, match="needed for tau"):
        se.derive("bf01", **NORMAL).evaluate(n=1, xbar=1, sigma=1)
    with pytest.raises(se.InputError, match="did you mean 'tau'"):
        se.derive("bf01", **NORMAL).evaluate(n=1, xbar=1, sigma=1, taus=1)


def test_rationals_stay_exact_and_ties_round_to_even():
    value = se.evaluate("bf01", "binomial(200, 115)", "beta(1, 1)", 0.5)
    assert value.exact == Fraction(201 * comb(200, 115), 2**200)
    tie = se.evaluate("bf10", "binomial(7, 6)", "beta(0.5, 0.5)", 0.5, digits=4)
    assert (str(tie), tie.exact) == ("2.062", Fraction(33, 16))
    assert str(se.evaluate("log_bf10", "binomial(1, 1)", "beta(1, 1)", 0.5)) == "0"
    assert se.evaluate("bf10", **T_TEST).exact is None


def test_ten_thousand_digits():
    value = se.derive("bf01", **NORMAL).evaluate(digits=10_000, n=3, xbar=1, sigma=1, tau=1)
    with mpmath.workdps(10_020):
        expected = 2 * mpmath.exp(mpmath.mpf(-9) / 8)
        assert str(value) == mpmath.nstr(expected, 10_000, strip_zeros=False)
    assert value.upper - value.lower < Decimal("1e-10000")


def test_data_that_rule_out_the_null_give_infinity():
    problem = {"model": "binomial(5, 2)", "prior": "beta(1, 1)", "null": 0}
    found = [str(se.evaluate(name, **problem)) for name in ("bf10", "bf01", "posterior_null", "ev")]
    assert found == ["inf", "0", "0", "0"]


def test_huge_data_are_shown_without_being_worked_out():
    formula = se.derive("bf01", "binomial(104490000, 52263758)", "beta(1, 1)", 0.5)
    assert "52263759" in formula.latex() and len(str(formula)) < 200


def test_export_to_mpmath():
    with mpmath.workdps(30):
        closed = se.derive("bf01", **NORMAL).to_mpmath()(3, 1, sigma=1, tau=1)
        assert mpmath.almosteq(closed, 2 * mpmath.exp(mpmath.mpf(-9) / 8))
        assert se.derive("bf01", "binomial(1, 1)", "beta(beta, 3)", 0.5).to_mpmath()(beta=3) == pytest.approx(
            1
        )
        integral = se.derive("bf10", "t(t, 63)", "cauchy(0, sqrt(2)/2)", 0).to_mpmath()("2.31")
        assert mpmath.almosteq(integral, mpmath.mpf("1.61558888175222629102608468699"), 1e-29)


def test_an_enclosure_over_a_box_holds_its_values():
    lo, hi = se.derive("bf10", "t(t, 20, 20)", "cauchy(0, 0.707)", 0).enclose(t=("3.45", "3.55"))
    assert 20 < lo < 23.9 and 29.9 < hi < 35


def test_a_value_pickles_and_formats():
    value = pickle.loads(pickle.dumps(se.evaluate("bf10", **T_TEST, digits=6)))
    assert (str(value), f"{value:.2f}", value.exact) == ("2.53980", "2.54", None)
    assert value.lower <= Decimal("2.539804634615990") <= value.upper


def test_threads_get_their_own_precision_and_leave_arb_as_it_was():
    formula, before = se.derive("bf01", **NORMAL), flint.ctx.prec
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda d: str(formula.evaluate(d, n=3, xbar=1, sigma=1, tau=1)), range(1, 300)))
    with mpmath.workdps(320):
        truth = 2 * mpmath.exp(mpmath.mpf(-9) / 8)
        assert found == [mpmath.nstr(truth, d, strip_zeros=False) for d in range(1, 300)]
    assert flint.ctx.prec == before


def test_no_text_reaches_eval_or_the_generated_code(monkeypatch):
    from sympy.parsing import sympy_parser

    seen, real_compile = [], builtins.compile
    monkeypatch.setattr(sympy_parser, "parse_expr", lambda *a, **k: pytest.fail("text reached sympify"))
    monkeypatch.setattr(
        builtins, "compile", lambda text, *a, **k: seen.append(text) or real_compile(text, *a, **k)
    )
    formula = se.derive("ev", "custom(canary^7*(1-canary)^marker/(2+canary), canary, 0, 1)", "flat", "0.3125")
    assert 0 < float(formula.evaluate(marker=4)) < 1 and formula.latex() and formula.steps
    assert seen and not any(word in str(text) for text in seen for word in ("canary", "marker", "3125"))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"model": "binomial(10, 11)"}, r"k \(11\) cannot exceed 10"),
        ({"model": "binomial(10.5, 1)"}, "n in binomial must be a whole number, at least 0, not 10.5"),
        ({"model": "normal(10, 1, -2)"}, "sd in normal must be positive, not -2"),
        ({"model": "normal(10, 1, 0)"}, "sd in normal must be positive, not 0"),
        ({"model": "normal(10, inf, 1)"}, "must be a real number, not inf"),
        ({"model": "normal(1e2000, 1, 1)"}, "beyond 1e1000"),
        ({"model": "binomal(10, 1)"}, "did you mean 'binomial'"),
        ({"model": "binomial(10)"}, "needs a value for k"),
        ({"model": "binomial(10, 1, 2)"}, "was given 3 arguments"),
        ({"model": "binomial(10, n=1)"}, "n twice"),
        ({"model": "binomial(n=10, kk=1)"}, "did you mean 'k'"),
        ({"model": "binomial([10], 1)"}, "expected a number"),
        ({"model": "t(2, 1)"}, "degree of freedom"),
        ({"model": "t(t=2, d=1, n1=5)"}, "t takes"),
        ({"model": "custom(x - 1/2, x, 0, 1)"}, "negative"),
        ({"model": "custom(integral(u, u, 0, x), x, 0, 1)"}, "inside an integral"),
        ({"model": 3}, "expected a model"),
        ({"null": 1.5}, r"the null is 1.5, outside the parameter space \[0, 1\]"),
        ({"null": "[0.6, 0.4]"}, "lo < hi"),
        ({"null": "[0, 1]"}, "gives the alternative no mass"),
        ({"null": None}, "needs a null"),
        ({"prior": None}, "needs a prior"),
        ({"prior": "normal(0, 1)"}, r"use truncated\(normal\(...\), 0, 1\)"),
        ({"prior": "custom(1/theta)", "model": "binomial(10, 0)"}, "improper"),
        ({"prior": "flat", "model": "normal(1, 1, 1)"}, "improper"),
        ({"alternative": "grater"}, "did you mean 'greater'"),
        ({"reference": "prior"}, "does not take reference"),
        ({"prior_nul": 0.2}, "did you mean 'prior_null'"),
        ({"digits": 0}, "digits must be"),
        ({"digits": 10_001}, "limited to 10,000"),
    ],
)
def test_bad_input_names_its_cause(changes, words):
    with pytest.raises(se.InputError, match=words):
        se.evaluate("bf10", **{"model": "binomial(10, 3)", "prior": "beta(1, 1)", "null": 0.5} | changes)


def test_what_cannot_be_proved_gives_no_digits():
    with pytest.raises(se.UnprovedError, match="could not prove"):
        se.formula_of("sin(1)^2 + cos(1)^2 - 1").evaluate()


def test_work_is_bounded(monkeypatch):
    monkeypatch.setattr("symevidence.balls.budget.WORK_SECONDS", 0.05)
    with pytest.raises(se.UnprovedError, match="work budget"):
        se.formula_of("sum(1/k^k, k, 1, 10^9)").evaluate()
