"""Formulas that differ from a right one only in a part that is easy to pass over."""

import pytest

from symevidence.claims import Claim, verify_claim

COUNTS = {"quantity": "posterior_mean", "model": "y[i] ~ poisson(r)", "prior": "r ~ gamma(a, b)"}
TWO = COUNTS | {"model": "x[i] ~ poisson(r); y[j] ~ poisson(r)"}
RANGE = {"quantity": "mle", "model": "y[i] ~ uniform(0, t)", "prior": "t ~ flat"}
MEAN = {"quantity": "posterior_mean", "model": "y[i] ~ normal(mu, 1)", "prior": "mu ~ normal(0, 1)"}
COIN = {"quantity": "bf01", "model": "binomial(n, k)", "prior": "beta(1, 1)", "null": 0.5}
NULL = COIN | {"quantity": "posterior_null"}
TOP = {"quantity": "posterior_density", "model": "uniform(n, x)", "prior": "pareto(a, b)", "at": "t"}
CELLS = {"expression": "a1 + a2 + a3"}
EXCESS = {"expression": "abs(x)"}
NORMAL_MEAN = {"quantity": "posterior_mean", "model": "normal(n, x, 1)", "prior": "flat"}
INTERVAL = NORMAL_MEAN | {"quantity": "credible_interval"}
SHRINKING = {"quantity": "bf01", "model": "normal(1, 0, 1)", "prior": "normal(0, sqrt(g))", "null": 0}
LINDLEY = SHRINKING | {"model": "normal(n, x, 1)", "limit": "n -> inf"}
RATE = COIN | {"quantity": "posterior_mean"}
SHAPE = COIN | {"quantity": "posterior_density", "at": "theta"}
BOX = {"quantity": "prior_density", "model": "poisson(k)", "prior": "uniform(0, 2)", "at": "x"}
ODDS = r"(n+1)2^{-n}\binom{n}{k}"


def over_n(total):
    return rf"\frac{{a + {total}}}{{b + n}}"


def verdict(problem, formula):
    return verify_claim(Claim.from_mapping(problem | {"formula": formula})).verdict


@pytest.mark.parametrize(
    ("problem", "formula"),
    [
        (COUNTS, over_n(r"\sum_{1 \le i \le n} y_i")),
        (COUNTS, over_n(r"y_1 + y_2 + \cdots + y_n")),
        (TWO, r"\frac{a + n\bar x + m\bar y}{b + n + m}"),
        (
            TWO,
            r"\frac{a + \sum_{i=1}^n (x_i + 1) + \sum_{j=1}^m (y_j + 1) - n - m}{b + n + m}",
        ),
        (RANGE, r"\max_{i = 1, \ldots, n} y_i = \max(y_1, \ldots, y_n)"),
        (CELLS, r"\sum_{i=1}^K a_i"),
        (
            COUNTS | {"quantity": "prior_density", "at": "v"},
            r"\int_0^v \frac{b^a v^{a-2}}{\Gamma(a)} e^{-bv} du",
        ),
        (COUNTS, over_n("s^2") + r", \quad s^2 = \sum y_i"),
        ({"expression": "alpha - 1", "assume": [r"\alpha \geq e^{0}"]}, r"\abs{1 - \alpha}"),
        (COUNTS, over_n(r"\Sigma y_i") + r"\quad \text{(Gelman, 2013)}"),
        (COUNTS, over_n(r"\sum_{i \le n} y_i") + r"\text{ under } H_1"),
        (COIN, r"\frac{2^{-n}}{-\int_0^1 t^k (1-t)^{n-k} \frac{t-1}{1-t} dt}"),
        ({"expression": "log(2)"}, r"\int_1^2 dt/t"),
        (COIN, rf"\frac{{p(k|H_1)}}{{p(k|H_0)}} = 1/({ODDS})"),
        (NULL, f"P(H_1|k) = 1/(1 + {ODDS})"),
        (NULL, rf"P(\theta \neq 0.5|k) = 1/(1 + {ODDS})"),
        ({"expression": "abs(x)"}, r"x \text{ if } x > 0, \text{ and } -x \text{ otherwise}"),
        ({"expression": "x"}, r"\sqrt[3]{x^3}"),
        (COIN, rf"{ODDS} \sum_{{j=0}}^k 1/(k+1)"),
        (TOP, r"\propto t^{-a-n-1}"),
        (COIN | {"model": "binomial(n, 0)", "limit": "n -> inf"}, r"\lim_{n \to \infty} BF_{01} = 0"),
        ({"expression": "1"}, r"P(|Z| > -1)"),
    ],
)
def test_the_right_form_holds(problem, formula):
    assert verdict(problem, formula) == "holds"


@pytest.mark.parametrize(
    ("problem", "formula"),
    [
        (COUNTS, over_n(r"\sum y_i^2")),
        (COUNTS, over_n(r"\sum \sqrt{y_i}")),
        (TWO, r"\frac{a + n\bar x + n\bar y}{b + n + m}"),
        (TWO, r"\frac{a + \sum_i x_i + \sum_j (y_j + 1) - n}{b + n + m}"),
        (MEAN, r"\frac{\sum e^{\log y_i}}{n + 1}"),
        (COIN, r"\frac{2^{-n}}{\int_0^1 t^k (t-1)^{n-k} dt}"),
        (COIN, r"\frac{2^{-n}}{\int_{-1}^0 t^k (1+t)^{n-k} dt}"),
        (COIN, rf"\begin{{cases}} {ODDS} & k \leq n \\ 7 & k = n \end{{cases}}"),
        (COIN, rf"{ODDS} + \mathbb{{1}}(k = 0)"),
        (COIN, rf"\frac{{p(k|H_1)}}{{p(k|H_0)}} = {ODDS}"),
        (COIN, f"BF_{{1,0}} = {ODDS}"),
        (COIN, f"B_{{01}} < {ODDS}"),
        (NULL, f"P(H_1|k) = 1/(1 + 1/({ODDS}))"),
        ({"expression": "x"}, r"x, \text{ for } x > 0; \quad 2 \text{ otherwise}"),
        (COIN, rf"{ODDS} 2^{{1-k}} \prod_{{j=2}}^k 2"),
        (TOP, r"\propto t^{-a-n-1}, \quad t > 0"),
        (COIN, f"BF_{{01}}^2 = {ODDS}"),
    ],
)
def test_a_wrong_form_fails(problem, formula):
    assert verdict(problem, formula) == "fails"


@pytest.mark.parametrize(
    ("problem", "formula"),
    [
        (COUNTS, over_n(r"\sum_{i \neq 1} y_i")),
        (COUNTS, over_n(r"y_1 - y_2 + \cdots + y_n")),
        (COUNTS, over_n(r"y_1 + \cdots - y_n")),
        (COUNTS, over_n(r"y_1 + \cdots + y_n^2")),
        (COUNTS, over_n(r"2 y_1 + \cdots + y_n")),
        (TWO, r"\frac{a + \sum (x_i + y_i)}{b + n + m}"),
        (TWO, r"\frac{a + n\bar x + y_1 + \cdots + y_n}{b + n + m}"),
        (RANGE, r"\max_{i < n} y_i"),
        (RANGE, r"\max(y_2, \ldots, y_n)"),
        (CELLS, r"\sum_{i=1}^{K-1} a_i"),
        (COIN, r"\frac{2^{-n}}{\int_{t > 1/2} t^k (1-t)^{n-k} dt}"),
        (COIN, r"\frac{2^{-n}}{\int_0^1 t^k (1-t)^{n-k} \mathbb{1}(t < 0.9) dt}"),
        (COIN, rf"{ODDS} \text{{ for }} k > 0 \text{{ or }} n > 1"),
        ({"expression": "1"}, r"\int_0^\infty \mathrm{Beta}(t \mid 2, 2) dt"),
        (COIN, rf"{ODDS} \text{{ if not }} k > 0"),
        (COIN, rf"{ODDS} . \exp(k)"),
        ({"expression": "Phi(x)"}, r"\Phi'(x)"),
        ({"expression": "digamma(x)"}, r"\psi^{(1)}(x)"),
        ({"expression": "x"}, "x; 7"),
        ({"expression": "1"}, r"\int_0^1 \mathrm{Beta}(2t \mid 2, 2) dt"),
        (NORMAL_MEAN | {"let": ["x = x^2"]}, "x^2"),
        (LINDLEY | {"let": ["x = 2/sqrt(n)"]}, "0"),
        (LINDLEY, r"BF_{01} \to 0, \quad x = 2/\sqrt{n}"),
        (LINDLEY, r"e^{-z^2/2}, \quad z = x\sqrt{n}"),
    ],
)
def test_what_is_not_understood_is_refused(problem, formula):
    assert verdict(problem, formula) == "error"


def test_the_end_of_a_sum_is_taken_to_be_whole_and_that_is_said():
    claim = {"expression": "a*(a + 1)/2", "assume": ["a > 0"], "formula": r"\sum_{j=1}^a j"}
    outcome = verify_claim(Claim.from_mapping(claim))
    assert (outcome.verdict, outcome.diagnosis) == ("holds", "Checked where a is whole.")
    assert verdict(claim, r"\sum_{j=1}^a j^2") == "fails"


@pytest.mark.parametrize(
    ("problem", "formula", "part"),
    [
        (COIN, rf"B_{{01}} = {ODDS}, \quad B_{{10}} = 2", "B_{10} = 2"),
        (COIN, rf"B_{{01}} = {ODDS} \\ B_{{01}} = 2", "B_{01} = 2"),
        (COIN, rf"B_{{01}} = {ODDS}, \quad B_{{01}} > 5", "B_{01} > 5"),
        (COIN, rf"B_{{01}} = {ODDS}, \quad B_{{01}} \approx 5", r"B_{01} \approx 5"),
        (COIN, rf"B_{{01}} = \sqrt{{h}} = {ODDS}", r"\sqrt{h}"),
        (COIN, rf"B_{{01}} = {ODDS} \propto n", r"\propto n"),
        (COIN, rf"B_{{01}} = {ODDS} \to 7", "7"),
        (COIN, rf"w {ODDS}, \quad w = 1 = n", "w = 1 = n"),
        (COIN, rf"{ODDS} \text{{ if }} k > 0, \quad n \text{{ if }} k > 1", "n"),
        (COIN, rf"{ODDS}, \quad \mathrm{{Beta}}(n, k)", "Beta"),
        (COIN, rf"{ODDS}, \quad h + u = 2", "h + u = 2"),
        (COIN, rf"{ODDS} \text{{ where the result is doubled}}", "doubled"),
        (COIN, rf"{ODDS} \text{{ is }} n", "n"),
        (COIN, rf"B_{{01}} = {ODDS} \iff k = n", "k = n"),
        (COIN, r"2^{-n} (n+1), \text{ where } k \text{ is } n", "n"),
        (COIN | {"quantity": "marginal"}, r"1/(n+1) \text{ under } H_0", "H_0"),
        (NORMAL_MEAN | {"quantity": "min_bf01", "null": 0}, r"B_{01} \le e^{-nx^2/2}", "other way"),
        (EXCESS, r"x \text{ when there is a gain}", "gain"),
        (EXCESS, r"x \text{ if } x \text{ is a count}", "count"),
        (EXCESS, r"y = x \text{ supposing } x = 1", "supposing"),
        (EXCESS, r"x \text{ for positive } x", "positive"),
        (EXCESS, r"x, \quad x \in \{1, 3\}", r"x \in \{1, 3\}"),
        (EXCESS, r"x \text{ if } t > 0", "t > 0"),
        (EXCESS, r"x \text{ as } x \to \infty", "x -> inf"),
        (EXCESS, r"x, \quad x \gg 1", r"x \gg 1"),
        (EXCESS, r"u = 2, \quad y = |x|", "y = |x|"),
    ],
)
def test_what_is_passed_over_leaves_it_undecided_and_is_named(problem, formula, part):
    outcome = verify_claim(Claim.from_mapping(problem | {"formula": formula}))
    assert (outcome.verdict, part in outcome.diagnosis.split(". ")[0]) == ("undecided", True)


@pytest.mark.parametrize(
    ("problem", "formula", "expected", "note"),
    [
        (COIN, rf"B_{{01}}(k) = w {ODDS}, \quad w = 1", "holds", ""),
        (COIN, rf"{ODDS}, \quad k \in \{{1, 3\}}", "holds", ""),
        (COIN, rf"{ODDS}, \text{{ where }} n \text{{ and }} k \text{{ are counts}}", "holds", ""),
        (COIN, rf"B_{{01}} = 2 B_{{10}}, \quad B_{{10}} = {ODDS}/2", "fails", "`B_10`"),
        (COIN, rf"B_{{01}} = 1/B_{{10}}, \quad B_{{10}} = 1/({ODDS})", "holds", ""),
        (COIN, rf"{ODDS} + \mathbb{{1}}(k = 0), \quad k = 1, 2, \ldots, n", "holds", "k >= 1"),
        (COIN, rf"{ODDS} + \mathbb{{1}}(k = 0), \quad k \in \mathbb{{N}}", "holds", "k > 0"),
        (COIN, rf"B_{{01}} = {ODDS} \approx 1000", "undecided", "An approximation"),
        (COIN, rf"B_{{01}} = {ODDS} < 1/2", "fails", "the bound is"),
        (COIN, r"0 \le B_{01}", "undecided", "It is a bound"),
        (COIN, rf"{ODDS} \frac{{k}}{{k}}", "holds", "Where k = 0 a term of it is infinite"),
        (COIN, rf"{ODDS} + \int_0^1 dt/t - \int_0^1 dt/t", "undecided", "has no value"),
        (COIN, rf"{ODDS} + \int_0^1 t^{{k-1}} dt - \int_0^1 u^{{k-1}} du", "undecided", "k = 0"),
        (COIN, rf"{ODDS} + (k - 1)^{{n/3}} - (k - 1)^{{n/3}}", "fails", "has no value"),
        (COIN, rf"{ODDS} + \sum_{{j=1}}^\infty 1/j - \sum_{{j=1}}^\infty 1/j", "undecided", "has no value"),
        (COIN, rf"{ODDS} \Gamma(-k)/\Gamma(-k)", "undecided", "has no value"),
        (COUNTS, over_n(r"\sum y_i") + r" + \sum\log y_i - \log\prod y_i", "undecided", "has no value"),
        (TWO, r"\frac{a + \sum_{i=1}^N x_i + \sum_{j=1}^N y_j}{b + n + m}", "error", "N stands for"),
        (COUNTS, over_n(r"\sum_{i=1}^N y_i"), "holds", ""),
        (COUNTS, over_n(r"\overset{n}{\underset{i=2}{\sum}} y_i"), "error", "only on a relation"),
        (NORMAL_MEAN, r"|x|, \quad x^2 = n", "fails", "x = -"),
        (NORMAL_MEAN, r"1 - n, \quad x + n = 1", "holds", "Checked where"),
        (NORMAL_MEAN, r"1 - n \qquad x + n = 1", "holds", "Checked where"),
        (INTERVAL, r"[x + z_{0.975}/\sqrt{n}, x - z_{0.975}/\sqrt{n}]", "undecided", "unusual"),
        (INTERVAL, r"[x - z_{0.025}/\sqrt{n}, x + z_{0.975}/\sqrt{n}]", "fails", "end"),
        (RATE, r"\frac{k+1}{n+2} \to 0 \text{ as } n \to \infty, \quad k > n/2", "undecided", "`0`"),
        (RATE, r"\hat p \approx 2(k+1)/(2n+k)", "consistent", "tends to 1"),
        (RATE, r"\hat p \approx 2(k+1)/(2n+k), \quad k = n", "undecided", "An approximation"),
        (SHAPE, r"\propto (n - 2k) \theta^k (1-\theta)^{n-k}", "undecided", "positive"),
        (BOX, r"\frac12 \mathrm{Beta}(x \mid 1, 1)", "fails", ""),
        (
            BOX | {"prior": "mixture(1/2, beta(2, 1), gamma(2, 1))"},
            r"(\mathrm{Beta}(x|2, 1) + \mathrm{Gamma}(x|2, 1))/2, x \neq 1",
            "holds",
            "",
        ),
        ({"expression": "0"}, r"dexp(-1, 1) + \mathrm{Beta}(2 \mid 2, 2)", "holds", ""),
        (EXCESS, r"\begin{cases} x & x > 0 \\ -x & x < 0 \end{cases}", "undecided", "leave some values out"),
        ({"expression": "sqrt(pi)/2"}, r"\int e^{-u^2} du", "undecided", "no limits"),
        ({"expression": "x/2"}, r"x \int_0^1 A\,dx, \quad A = x", "holds", "bound variable"),
        (EXCESS | {"assume": ["x > 1/e"]}, "x", "holds", ""),
        (NORMAL_MEAN | {"assume": ["y > 0"]}, "|x|", "error", "unknown symbol 'y'"),
        (COIN | {"quantity": "log10_bf01"}, rf"\log({ODDS})", "consistent", "base 10"),
        (INTERVAL | {"level": "0.95"}, r"C_{0.95} = x \pm z_{0.025}/\sqrt{n}", "holds", ""),
        (INTERVAL | {"level": "0.95"}, r"C_{90} = x \pm z_{0.025}/\sqrt{n}", "undecided", "C_{90}"),
        ({"expression": "1 - R2"}, "1 - R^2", "holds", ""),
        ({"expression": "sigma_2"}, r"\sigma^2", "error", "unknown symbol"),
        ({"expression": "log2(x)"}, r"\log_2x", "holds", ""),
        ({"expression": "x - y"}, r"x - {} \\ &\quad - y", "holds", ""),
        ({"expression": "x - y"}, "x -\n- y", "holds", ""),
        ({"expression": "x + y"}, r"x - \\ - y", "fails", ""),
        ({"expression": "x + y"}, "$x -- y$", "error", "dash"),
        (COUNTS, over_n(r"\sum |y_i - 1|^2 - \sum y_i^2 + 3\sum y_i - n"), "holds", ""),
        (NULL, rf"B_{{10}}/(1 + B_{{10}}), \quad B_{{10}} = {ODDS}", "fails", "`B_10`"),
        ({"expression": "x"}, "dnorm(x, sd=2)", "error", "these arguments"),
        ({"expression": "exp(-x^4)"}, r"e^{-x^4} + \max(0, x - 10^9)", "undecided", ""),
        ({"expression": "x"}, "-K = x", "undecided", "`-K`"),
        ({"expression": "x", "assume": ["|x - 2| < 1"]}, "|x|", "holds", ""),
        (INTERVAL, r"[x + z_{0.025}/\sqrt{n}, x + z_{0.975}/\sqrt{n}]", "holds", "lower quantile"),
        (INTERVAL, r"[x + z_{0.025}/\sqrt{n}, x + z_{0.025}/\sqrt{n}]", "fails", "end"),
        (INTERVAL, r"C \approx x \pm 2/\sqrt{n}", "undecided", "end"),
        (INTERVAL, r"x \pm z_{0.975}/\sqrt{n} + 1 - 1", "error", "how far"),
        ({"expression": "2*exp(1) - 1 + x"}, "2e-1+x", "holds", "Euler's e"),
        ({"expression": "x + 1/5"}, "2e-1+x", "holds", "power of ten"),
        ({"expression": "sum(k^2, k, 1, n)"}, "n(n+1)(2n+1)/6", "holds", "n >= 0"),
        ({"expression": "factorial(n)"}, r"\prod_{j=1}^n j", "holds", "n is whole"),
        ({"expression": "e*exp(-x)"}, r"e \cdot e^{-x}", "holds", "Euler's number"),
        ({"expression": "x*sqrt(2*pi)"}, "x√2π", "holds", "√ (2π)"),
        ({"expression": "x*sqrt(23)"}, "x√23", "holds", ""),
        ({"expression": "1.5*x"}, "1·5*x", "holds", "as a decimal"),
        ({"expression": "binomial(3, 1)*p*(1 - p)^2"}, "B(1; 3, p)", "holds", "binomial probability"),
        ({"expression": "x/2"}, "0{,}500 x", "holds", ""),
        ({"expression": "1.961*x"}, "1{,}961 x", "holds", "as a decimal"),
        ({"expression": "1/2"}, r"\int_0^1 \sigma^2 d\sigma^2", "holds", ""),
        ({"expression": "x"}, r"\sin(x) = x", "fails", "Another form"),
        ({"expression": "a0 + a1 + a2"}, r"\sum_i a_i", "holds", "start at 0"),
        (
            {"expression": "x"},
            r"\begin{cases} x & x > 0 \\ 7 & x > 1 \\ x & x > -1 \\ x & \text{else}\end{cases}",
            "fails",
            "overlap",
        ),
        (SHRINKING, r"B_{01} = \sqrt{1+g} \to \infty \text{ as } g \to \infty", "holds", ""),
        (SHRINKING, r"B_{01} = \sqrt{1+g} \to 0 \quad (g \to \infty)", "fails", ""),
        (SHRINKING | {"limit": "g -> inf"}, r"B_{01} = 1 + g \to \infty", "fails", ""),
        (SHRINKING | {"limit": "g -> inf"}, r"B_{10} \to \infty", "fails", ""),
        (SHRINKING | {"limit": "g -> inf"}, r"\lim_{g \to 0} B_{01} = \infty", "undecided", ""),
        (COIN | {"model": "binomial(200, 115)"}, "K = 1.197", "holds", ""),
        (COIN | {"model": "binomial(200, 115)"}, "K = 1.198", "fails", ""),
    ],
)
def test_each_part_bears_on_the_verdict(problem, formula, expected, note):
    outcome = verify_claim(Claim.from_mapping(problem | {"formula": formula}))
    assert (outcome.verdict, note in outcome.diagnosis) == (expected, True), outcome.diagnosis


@pytest.mark.parametrize(
    ("expression", "printed", "expected"),
    [
        ("2.54", "1.66 ± 0.05 × 10^6", "error"),
        ("1.22e-9", "1.2e-9 ± 0.1", "error"),
        ("1.22e-9", "1.2e-9 ± 0.1e-9", "consistent"),
        ("0.6", "90% ± 1", "error"),
        ("0.6", "60 ± 2 %", "undecided"),
        ("0.615", "0.600 ± 2%", "undecided"),
        ("0.7", "0.600 ± 2%", "fails"),
        ("1.2341", "1,234", "undecided"),
    ],
)
def test_a_number_with_two_readings_is_not_judged_under_one(check, expression, printed, expected):
    assert check(expression=expression, printed=printed).verdict == expected


def test_rounded_inputs_that_the_problem_refuses_are_named():
    problem = {"quantity": "rb", "model": "binomial(4, 2)", "prior": "uniform(0, 0.52)", "null": "0.5"}
    outcome = verify_claim(Claim.from_mapping(problem | {"rounded": ["null"], "printed": "7.0"}))
    assert (outcome.verdict, "outside the support" in outcome.diagnosis) == ("fails", True)


def test_values_that_the_problem_refuses_are_named():
    problem = COIN | {"quantity": "rb", "prior": "uniform(0, b)", "model": "binomial(0, 0)", "formula": "1"}
    outcome = verify_claim(Claim.from_mapping(problem))
    assert (outcome.verdict, "outside the support" in outcome.diagnosis) == ("holds", True)
