"""Each name stands before the right formula for the quantity, so is right only if it means that."""

import pytest

from symevidence.claims import Claim, verify_claim

COIN = {"model": "binomial(n, k)", "prior": "beta(1, 1)", "null": 0.5}
NORMAL = {"model": "normal(1, x, 1)", "prior": "flat"}
BF01 = r"(n+1)2^{-n}\binom{n}{k}"
CLAIMS = {
    "bf01": (COIN, BF01),
    "rb": (COIN, BF01),
    "log10_bf01": (COIN, rf"\log_{{10}}({BF01})"),
    "posterior_null": (COIN, f"1/(1 + 1/({BF01}))"),
    "marginal": (COIN, "1/(n + 1)"),
    "posterior_mean": (COIN, r"\frac{k + 1}{n + 2}"),
    "posterior_sd": (NORMAL | {"model": "normal(4, x, 1)"}, "1/2"),
    "posterior_density": (NORMAL | {"at": "theta"}, r"\phi(\theta - x)"),
    "posterior_above": (NORMAL | {"null": "c"}, r"\Phi(x - c)"),
    "p_value": (NORMAL | {"null": 0, "alternative": "greater"}, r"\Phi(-x)"),
    "min_bf01": (NORMAL | {"null": 0}, "e^{-x^2/2}"),
    "ev": (NORMAL | {"null": 0}, r"2\Phi(-|x|)"),
    "mle": (NORMAL, "x"),
}
RIGHT = {
    "bf01": r"""K ; BF01 ; B^\pi_{01}(n, k) ; BF[H_0 : H_1] ; BF(H_0 | k) ; 1/B_{10} ; BF_{10}^{-1}
        ; m_0(k)/m_1(k)
        ; \frac{f(k | \theta_0)}{\int f(k | \theta) \pi(\theta) d\theta} ; K = B_{01} = e^{\ln B_{01}}
        ; \frac{P(H_0 | D)/P(H_1 | D)}{P(H_0)/P(H_1)}
        ; \frac{p(\theta = 0.5 | k, H_1)}{p(\theta = 0.5 | H_1)}""",
    "rb": r"RB(\theta_0 | k) ; \frac{\pi(\theta_0 | k)}{\pi(\theta_0)}",
    "log10_bf01": r"\log_{10} B_{01} ; -\log_{10} BF_{10} ; L",
    "posterior_null": r"""P(H_0 | k) ; 1 - P(H_1 | k) ; \Pr(\theta = 0.5 | k)
        ; P(H_0|D) = \frac{B_{01}}{1 + B_{01}}
        ; P(H_0 | k) = \frac{p(k|H_0) P(H_0)}{p(k|H_0) P(H_0) + p(k|H_1) P(H_1)}""",
    "marginal": r"p(k | H_1) ; P(X = k) ; m(k) = \int_0^1 f(k | \theta) \pi(\theta) \, d\theta",
    "posterior_mean": r"E(\theta | k) ; \hat\theta ; \int \theta p(\theta | k) d\theta",
    "posterior_sd": r"\tau_n ; \mathrm{sd}(\theta | x) ; \sqrt{\mathrm{Var}(\theta | x)}",
    "posterior_density": r"p(\theta | x) ; \pi(\theta | x) = \frac{f(x | \theta) \pi(\theta)}{m(x)}",
    "posterior_above": r"P(\theta > c | x) ; P(c < \theta | x)",
    "p_value": r"p ; P(X \geq x | H_0)",
    "min_bf01": r"\underline{B} ; \min B_{01} ; \frac{f(x | \theta_0)}{\sup_\theta f(x | \theta)}",
    "ev": r"\mathrm{ev}(H_0)",
    "mle": r"\hat\theta ; \hat\theta = \arg\max_\theta f(x | \theta)",
}
WRONG = {
    "bf01": r"""BF_{10;k} ; BF(H_1 : H_0) ; BF[M_a : M_0] ; B^{10} ; BF_{H_1 H_0} ; LR_{10} ; BF(H_1 | k)
        ; 1 - B_{01}
        ; \sqrt{B_{01}} ; 0.5 BF_{01} ; BF_{01}^{1/2} ; \frac{p(k|H_0)}{2 p(k|H_1)} ; K = BF_{10} ; lnBF01
        ; BF_{H_1} ; BF(k;H_1, H_0) ; B_{1|0} ; \text{Bayes factor}_{10} ; BF_{A0} ; \exp(K)
        ; \frac{p(\theta_0 | H_1)}{p(\theta_0 | k, H_1)}
        ; \frac{\int f(k|\theta) \pi(\theta) d\theta}{f(k|\theta_0)}""",
    "log10_bf01": r"\ln B_{01} ; BF_{01}",
    "posterior_null": r"P(H_1 | k) ; 1 - P(H_0 | k)",
    "marginal": r"\log p(k)",
    "posterior_mean": r"2 \mu_n",
    "posterior_sd": r"\mathrm{Var}(\theta | x) ; V(\theta | x) ; 1/\tau_n^2",
    "min_bf01": r"\max B_{10}",
}
UNKNOWN = {
    "bf01": r"""B_{01}(2k) ; B_{01}(0) ; B_{01}(n = 3) ; \Phi(B_{01}) ; n B_{01} ; nB_{01} ; g(B_{01})
        ; P(H_0 | k) ; B_{01}^n
        ; \lim_{n \to \infty} B_{01} ; \max_k B_{01} ; \min B_{01} ; \underline{B} ; O_{10} ; BF_{0+}
        ; BF_1 ; B_{01}' ; n
        ; p_value ; posterior_null ; \text{posterior probability}
        ; \Delta BIC
        ; \sqrt{h} ; E(B)
        ; BF_{01} = BF_{10} ; B_{01} = \frac{p(k|H_1)}{p(k|H_0)} ; p(k | H_0) ; \frac{\partial B}{\partial n}
        ; \frac{f(k | \theta_0)}{\int_0^{1/2} f(k | \theta) \pi(\theta) d\theta}""",
    "log10_bf01": r"\log B_{01}",
    "posterior_null": r"""P(k | H_0) ; P(H_0) ; P(H_0|k)/P(H_1|k) ; BF_{01} ; P(\theta = 0.7 | k)
        ; P(H_0^c | k) ; P(\theta > 0.5 | k)
        ; P(H_0|k) = \frac{1}{1 + B_{01}} ; \mathrm{logit}\, P""",
    "marginal": r"p(k | H_0) ; m_0 ; p(k | \theta) ; p(\theta | k)",
    "posterior_mean": r"""E(\theta^2 | k) ; E(\log\theta | k) ; E(1/\theta | k) ; \mu_n^2
        ; \mathrm{Var}(\theta | k)
        ; E(k | \theta) ; \hat\theta_{MAP} ; E(\theta | k, H_0)""",
    "posterior_sd": r"V_n ; E(\theta | x) ; \mathrm{Var}(2\theta | x) ; \mathrm{Skew}(\theta | x)",
    "posterior_density": r"p(x | \theta) ; p(\theta^3 | x) ; p(-\theta | x) ; p(\theta^2 | x)",
    "posterior_above": r"P(\theta < c | x) ; P(\theta > 0 | x) ; P(\theta^2 > c | x) ; 2 P(\theta > c | x)",
    "p_value": r"P(X < x) ; P(H_0 | x) ; P(X > x | H_1) ; P(|X| > x)",
    "min_bf01": r"\max B_{01} ; \frac{f(x | \theta_0)}{\inf_\theta f(x | \theta)}",
    "ev": r"\overline{\mathrm{ev}}(H_0) ; \mathrm{ev}(H_1)",
    "mle": r"\arg\min_\theta f(x | \theta)",
}


@pytest.mark.parametrize(
    ("quantity", "left", "verdict"),
    [
        (quantity, left.strip(), verdict)
        for verdict, table in {"holds": RIGHT, "fails": WRONG, "undecided": UNKNOWN}.items()
        for quantity, lefts in table.items()
        for left in lefts.split(" ; ")
    ],
)
def test_a_left_side_is_proved_or_refuted_or_said_to_be_unknown(quantity, left, verdict):
    problem, right = CLAIMS[quantity]
    claim = Claim.from_mapping(problem | {"quantity": quantity, "formula": f"{left} = {right}"})
    outcome = verify_claim(claim, diagnose=False)
    assert outcome.verdict == verdict, outcome.diagnosis


@pytest.mark.parametrize(("of", "verdict"), [("theta^2", "holds"), ("theta", "undecided")])
def test_an_expectation_is_of_what_the_claim_names(check, of, verdict):
    outcome = check(NORMAL, quantity="posterior_mean", of=of, formula=r"E(\mu^2 | x) = 1 + x^2")
    assert outcome.verdict == verdict


@pytest.mark.parametrize("model", ["chi_square(x, 2)", "Chi_Square (x, 2)"])
def test_a_test_without_sides_has_an_upper_tail_however_its_model_is_spelt(check, model):
    outcome = check({"model": model}, quantity="p_value", formula="P(X > x | H_0) = e^{-x/2}")
    assert outcome.verdict == "holds", outcome.diagnosis


def test_a_square_names_the_parameter_only_where_that_is_a_variance(check):
    of_a_mean = {"model": "normal(1, x, sqrt(2))", "prior": "flat"}
    assert check(of_a_mean, quantity="posterior_mean", formula=r"E(\sigma^2 | x) = x").verdict == "undecided"
    of_a_variance = {"model": "Normal_Variance(6, S)", "prior": "jeffreys"}
    assert (
        check(of_a_variance, quantity="posterior_mean", formula=r"E(\sigma^2 | S) = S/4").verdict == "holds"
    )
