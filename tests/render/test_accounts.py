import re

import pytest
from click.testing import CliRunner

import symevidence as se
from symevidence.claims import Claim, verify_claim
from symevidence.cli import main
from symevidence.errors import InputError
from symevidence.render import expression_latex, expression_text

PROBLEMS = [
    ("t(t, n1, n2)", "cauchy(0, r)", 0, "two-sided"),
    ("t(t, n)", "cauchy(0, r)", 0, "greater"),
    ("t(t, n)", "normal(lambda, s)", 0, "two-sided"),
    ("t(t, n)", "moment(0, tau)", 0, "two-sided"),
    ("regression(R2, n, p)", "zellner_siow(r)", 0, "two-sided"),
    ("normal_unknown_sd(n, xbar, s)", "normal_inverse_gamma(m, kappa, a, b)", 0, "two-sided"),
]


@pytest.mark.parametrize(("model", "prior", "null", "alternative"), PROBLEMS)
def test_the_result_in_the_fields_names_is_the_derived_formula(model, prior, null, alternative):
    problem = {"model": model, "prior": prior, "null": null, "alternative": alternative}
    account = se.derive("bf01", **problem).derivation()
    let = [f"{expression_latex(name)} = {expression_latex(meaning)}" for name, meaning in account.definitions]
    claim = {"quantity": "bf01", "formula": expression_latex(account.expr), "let": let, **problem}
    assert verify_claim(Claim.from_mapping(claim)).verdict == "holds"


def test_gonens_test_is_a_ratio_of_t_densities():
    text = se.derive("bf01", "t(t, n1, n2)", "normal(lambda, s)", 0).derivation().text()
    assert "bf01 = T_nu(t | 0, 1)/T_nu(t | lambda*sqrt(N), 1 + N*s^2)\nwhere nu = n1 + n2 - 2, N =" in text


def test_data_come_in_last_and_leave_no_long_numbers():
    account = se.derive("bf10", "t(3.5, 20, 20)", "cauchy(0, 0.707)", 0).derivation(digits=5)
    *steps, last = account.text().split("\n\n")
    assert steps[0].startswith("The Bayes factor against the null hypothesis")
    assert not re.search(r"\d{3}", "".join(steps))
    assert (
        last == "With t = 3.5, n1 = 20, n2 = 20 and r = 0.707, this gives nu = 38, N = 10 and bf10 = 26.743."
    )


def test_any_symbol_can_be_renamed():
    formula = se.derive("bf01", "t(t, n)", "cauchy(0, r)", 0)
    account = formula.derivation(rename="delta=eta, nu=df, g=h")
    assert not re.search(r"\b(delta|nu)\b|\bg,", account.text())
    assert r"\delta" not in account.latex()
    assert expression_text(account.definitions[0][0]) == "df"
    for rename, cause in (("delta=r", "another symbol"), ("q=z", "unknown symbol"), ("delta=}", "two names")):
        with pytest.raises(InputError, match=cause):
            formula.derivation(rename=rename)


def test_the_command_takes_limits_and_expansions():
    problem = ["derive", "bf10", "--model", "t(t, n)", "--prior", "cauchy(0, r)", "--null", "0"]
    assert "lim(r -> inf) bf10 = 0" in CliRunner().invoke(main, [*problem, "--limit", "r -> inf"]).stdout
    first = CliRunner().invoke(main, [*problem, "--limit", "n -> inf", "--first", "1"]).stdout
    assert "sqrt(2)/(r*sqrt(pi*n))*exp(t^2/2)" in first


def test_a_product_over_a_sample_is_printed_as_one_and_reads_back():
    keys = {"model": "k[i] ~ poisson(u[i]*t[i]); u[i] ~ gamma(a, b)", "prior": "b ~ point(2)"}
    formula = se.derive("marginal", **keys)
    assert "prod(" in str(formula)
    assert "log" not in str(formula)
    for text in (expression_text(formula.expr), expression_latex(formula.expr)):
        claim = Claim.from_mapping({"quantity": "marginal", "formula": text, **keys})
        assert verify_claim(claim).verdict == "holds"
    # With a = 1 each count is geometric: (2/3)(1/3) for k = t = 1, and 1/2 for k = 0 and t = 2.
    assert formula.to_mpmath()(a=1, k=[1, 0], t=[1, 2]) == pytest.approx(1 / 9)


def test_sums_over_a_sample_are_set_without_needless_brackets():
    latex = se.derive("marginal", "y[i] ~ normal(mu, s[i])", "mu ~ normal(0, tau)").derivation().latex()
    assert r"\frac{\sum_{i} \frac{y_{i}}{s_{i}^{2}}}{\sum_{i} \frac{1}{s_{i}^{2}}}" in latex
    assert ("m(y)" in latex, "m(x)" in latex, "{[}" in latex) == (True, False, False)


def test_the_steps_give_each_statistic_a_name_of_its_own():
    model, data = "x ~ poisson(l); y ~ poisson(l*r)", "x = [2, 1, 0, 3, 2]; y = [4, 2, 3, 5]"
    formula = se.derive("bf10", model, "l ~ gamma(a, 1); r ~ gamma(3, 3)", "r = 1", data=data)
    names = [step.before for step in formula.steps if step.name == "notation"]
    assert len(set(names)) == len(names) > 1


def test_a_conjugate_derivation_states_each_prior_and_names_the_posterior_after_it():
    prior = "normal_inverse_gamma(mu_0, kappa_0, alpha_0, beta_0)"
    text = se.derive("marginal", "normal_unknown_sd(n, ybar, s)", prior).derivation().text()
    assert "mu ~ N(mu_0, v/kappa_0); v ~ inverse gamma(alpha_0, beta_0)" in text
    assert text.index("pi(mu | v) =") < text.index("alpha_n = alpha_0 + n/2")


def test_a_new_name_reaches_the_sentences_and_the_names_made_from_it():
    formula = se.derive(
        "bf10", "score ~ exponential(rate)", "rate ~ gamma(2, 3)", "rate = 0.4", data="score = [1, 2]"
    )
    text = formula.derivation(rename="rate=lambda, score=y").text()
    assert "Integrate out lambda." in text and "lambda_0" in text and "T_y" in text
    assert "score" not in text and "rate_0" not in text
