import math

import pytest

NORMAL = {"quantity": "bf01", "model": "normal(n, xbar, 1)", "prior": "normal(0, sigma)", "null": 0}
RIGHT = "sqrt(1 + n*sigma^2) * exp(-(n*sigma*xbar)^2 / (2*(1 + n*sigma^2)))"


@pytest.mark.parametrize(
    "formula",
    [
        RIGHT,
        r"e^{-\frac{(n\sigma\bar{x})^2}{2(1+n\sigma^2)}}\sqrt{1+n\sigma^2}",
        "sigma * sqrt(n + 1/sigma^2) * exp(-n*xbar^2/2) * exp(n*xbar^2/(2 + 2*n*sigma^2))",
    ],
)
def test_a_right_formula_holds_in_any_form(check, formula):
    outcome = check(NORMAL, formula=formula)
    assert outcome.verdict == "holds"
    assert {symbol.name for symbol in outcome.read_as.free_symbols} == {"n", "sigma", "xbar"}


def test_a_wrong_formula_is_refuted_with_both_values(check):
    outcome = check(NORMAL, formula="sqrt(1 + n*sigma^2)")
    n, sigma, xbar = (outcome.witness[name] for name in ("n", "sigma", "xbar"))
    stated = math.sqrt(1 + n * sigma**2)
    right = stated * math.exp(-((n * sigma * xbar) ** 2) / (2 * stated**2))
    assert outcome.verdict == "fails"
    assert n > 0 and sigma > 0
    assert f"{stated:#.10g}" in outcome.diagnosis
    assert f"{right:.9e}".split("e")[0].replace(".", "") in outcome.diagnosis.replace(".", "")


@pytest.mark.parametrize("change", ["+ 1e-40", "* (1 + 1e-40)", "+ 1e-300", "+ exp(-5000)"])
def test_no_difference_is_too_small(check, change):
    assert check(NORMAL, formula=f"{RIGHT} {change}").verdict == "fails"


@pytest.mark.parametrize(
    ("expression", "formula", "assume", "verdict"),
    [
        ("abs(x)", "x", [], "fails"),
        ("abs(x)", "x", ["x > 0"], "holds"),
        ("max(x, 1/10)", "x", ["x > 0"], "fails"),
        ("x", "x + 1", ["1000 < x < 1000.01"], "fails"),
        ("x", "x + 1", ["x > 1", "x < 0"], "undecided"),
        ("x", "x", ["x is big"], "error"),
    ],
)
def test_only_valid_points_count(check, expression, formula, assume, verdict):
    assert check(expression=expression, formula=formula, assume=assume).verdict == verdict


def test_counts_are_whole_and_in_order(check):
    claim = {"quantity": "marginal", "model": "binomial(n, k)", "prior": "beta(1, 1)"}
    assert check(claim, formula="1/(n + 1)").verdict == "holds"
    assert check(claim, formula="cos(2*pi*k) * abs(n - k + 1)/((n - k + 1)*(n + 1))").verdict != "fails"
    assert check(claim, formula="1/(n + 2)").verdict == "fails"


def test_agreement_is_no_proof(check):
    outcome = check(expression="atan(x) + atan(1/x)", formula="pi/2", assume="x > 0")
    assert outcome.verdict == "undecided"
    assert outcome.diagnosis == "Agrees to 50 digits at 20 points; no proof found."


def test_a_symbol_outside_the_problem_is_an_error(check):
    outcome = check(NORMAL, formula="sqrt(1 + n*tau^2)")
    assert outcome.verdict == "error"
    assert "tau" in outcome.diagnosis


def test_latex_between_double_quotes_gets_a_hint(check):
    assert "single quotes" in check(NORMAL, formula="2\frac{1}{n}").diagnosis
