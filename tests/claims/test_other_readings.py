"""Right formulas whose most literal reading is wrong."""

import pytest

from symevidence.claims import Claim, verify_claim

COIN = {"quantity": "bf10", "model": "binomial(n, x)", "prior": "beta(a, b)", "null": 0.5}
REGRESSION = {"quantity": "bf10", "model": "regression(R2, n, p)", "prior": "hyper_g(a)", "null": 0}
T_TEST = {"quantity": "bf10", "model": "t(t, n)", "prior": "cauchy(0, 1)", "null": 0}
CELLS = {"quantity": "bf10", "model": "multinomial([x_1, x_2, x_3])", "null": "equal"}
CELLS["prior"] = "dirichlet([a_1, a_2, a_3])"
TABLE = {"quantity": "bf10", "model": "contingency([[y_11, y_12], [y_21, y_22]])", "prior": "dirichlet(1)"}
AVERAGE = r"B_{10} = 2^n \int_0^1 \theta^x (1-\theta)^{n-x} \pi(\theta) \, d\theta"
RATIO = r"2^n \frac{B(a+x, b+n-x)}{B(a,b)}"
MARGINS = "(y_{11}+y_{12})! (y_{21}+y_{22})! (y_{11}+y_{21})! (y_{12}+y_{22})!"


def outcome(problem, formula):
    return verify_claim(Claim.from_mapping(problem | {"formula": formula}), diagnose=False)


@pytest.mark.parametrize(
    ("problem", "formula", "guess"),
    [
        (COIN, AVERAGE, "prior density"),
        (REGRESSION, r"\int_0^\infty (1+g)^{(n-1-p)/2} [1+(1-R^2)g]^{-(n-1)/2} p(g) \, dg", "prior density"),
        (COIN, RATIO + r"\hspace{2cm}(12)", "number of the equation"),
        (COIN, RATIO + "~~~~(2.3)", "number of the equation"),
    ],
)
def test_it_is_right_on_a_guess_that_is_named(problem, formula, guess):
    found = outcome(problem, formula)
    assert found.verdict == "consistent"
    assert guess in found.diagnosis


@pytest.mark.parametrize(
    ("problem", "formula"),
    [
        (COIN, AVERAGE.replace("2^n", "3^n")),
        (
            T_TEST,
            r"(1 + t^2/(n-1))^{n/2} \int_0^\infty (1+ng)^{-1/2}"
            r"(1 + \frac{t^2}{(1+ng)(n-1)})^{-n/2} \pi(g) dg",
        ),
    ],
)
def test_a_density_that_is_not_defined_decides_nothing(problem, formula):
    found = outcome(problem, formula)
    assert found.verdict == "undecided"
    assert "define it" in found.diagnosis


@pytest.mark.parametrize(
    ("problem", "formula", "slip"),
    [
        (
            CELLS,
            r"3^n \frac{\prod_{i=1}^3 \Gamma(a_i+x_i) \Gamma(\sum_{i=1}^3 a_i)}"
            r"{\prod_{i=1}^3 \Gamma(a_i) \Gamma(\sum_{i=1}^3 (a_i+x_i))}, n = \sum x_i",
            ("3^n", "2^n"),
        ),
        (
            CELLS,
            r"\prod_{i=1}^3 \Gamma(a_i+x_i) \cdot \frac{\Gamma(A)}{\Gamma(A+n)} "
            r"\cdot \frac{3^n}{\prod \Gamma(a_i)}, n = \sum x_i, A = \sum a_i",
            ("A+n", "A+n+1"),
        ),
        (
            TABLE,
            r"\frac{6 \prod_{i,j} y_{ij}! \, (N+1)!^2}{(N+3)! " + MARGINS + r"}, N = \sum_{i,j} y_{ij}",
            ("N+3", "N+2"),
        ),
        (COIN | {"prior": "beta(1, 1)"}, r"\frac{1}{(n+1) \mathrm{Bin}(x; 1/2, n)}", ("n+1", "n+2")),
        (COIN, r"2^n \frac{a^{[x]} b^{[n-x]}}{(a+b)^{[n]}}", ("2^n", "3^n")),
    ],
)
def test_it_holds_and_a_slip_in_it_fails(problem, formula, slip):
    assert outcome(problem, formula).verdict == "holds"
    assert outcome(problem, formula.replace(*slip)).verdict == "fails"


SAMPLE = {
    "quantity": "bf01",
    "model": "x[i] ~ normal(mu, 1)",
    "prior": "mu ~ normal(0, tau)",
    "null": "mu = 0",
}
MEAN = SAMPLE | {"model": "normal(n, xbar, 1)", "prior": "normal(0, tau)", "null": 0}
SHAPE = COIN | {"quantity": "posterior_density", "at": "theta"}
DECAY = r"e^{-\frac{n^2 \tau^2 \bar x^2}{2(1+n\tau^2)}}"
KERNEL = r"\theta^{a+x-1} (1-\theta)^{b+n-x-1}"


def test_a_value_for_the_mean_of_a_sample_is_a_condition():
    assert outcome(SAMPLE, r"B_{01} = \sqrt{1+n\tau^2} \text{ if } \bar x = 0").verdict != "fails"
    assert outcome(SAMPLE | {"assume": [r"\bar x = 0"]}, r"\sqrt{1+n\tau^2}").verdict != "fails"
    assert outcome(SAMPLE, r"B_{01} = \sqrt{2+n\tau^2} \text{ if } \bar x = 0").verdict == "fails"


@pytest.mark.parametrize(
    ("root", "taken"),
    [(r"{1+n\tau^2}^{1/2}", "braces as brackets"), (r"\sqrt{1+{n\tau}^2}", "as TeX prints them")],
)
def test_braces_are_read_both_ways_and_the_right_one_is_named(root, taken):
    found = outcome(MEAN, root + DECAY)
    assert found.verdict == "holds"
    assert taken in found.diagnosis


@pytest.mark.parametrize(
    ("problem", "formula", "verdict"),
    [
        (MEAN, rf"B_{{01}} \approx \sqrt{{n\tau^2}} {DECAY} = \sqrt{{1+n\tau^2}} {DECAY}", "undecided"),
        (MEAN, rf"B_{{01}} \approx \sqrt{{n\tau^2}} {DECAY} = \tau \sqrt n {DECAY}", "consistent"),
        (SHAPE, rf"\pi(\theta|x) \propto {KERNEL} = \frac{{{KERNEL}}}{{B(a,b)}}", "undecided"),
        (
            SHAPE,
            rf"\pi(\theta|x) \propto \theta^x (1-\theta)^{{n-x}}"
            rf"\theta^{{a-1}} (1-\theta)^{{b-1}} = {KERNEL}",
            "holds",
        ),
    ],
)
def test_an_equation_after_a_weaker_sign_is_checked(problem, formula, verdict):
    assert outcome(problem, formula).verdict == verdict


def test_a_raised_decimal_point_and_a_plain_tex_number_are_read():
    assert outcome({"expression": "x/2"}, r"0\cdot5 x \eqno(4)").verdict == "holds"


COUNTS = {"quantity": "posterior_mean", "model": "y[i] ~ poisson(theta)", "prior": "theta ~ gamma(a, b)"}
Z_TEST = {"quantity": "bf01", "model": "normal(n, z/sqrt(n), 1)", "prior": "normal(0, 1)", "null": 0}
TOSSES = {"quantity": "bf01", "model": "binomial(20, 15)", "prior": "beta(1, 1)", "null": 0.5}


@pytest.mark.parametrize(
    "total",
    [
        r"\mathop \sum \limits_{i = 1}^n {y_i} + a",
        r"\mathop {\sum}\nolimits_{i = 1}^n {{y_i}} + a",
        r"{\sum }_{i=1}^{n}{y}_{i}+a",
        r"\underset{i=1}{\overset{n}{\mathop \sum }}\,{{y}_{i}}+a",
        r"\sum\limits_{i = 1}^n {{y_i} + a}",
        r"n \stackrel{-}{y} + \mathrm{e}\mathrm{x}\mathrm{p}\left( {\mathrm{l}\mathrm{n} a} \right)",
        r"(n \bar y + a{)}^{2 \mathord{\left/ {\vphantom {2 2}} \right. \kern-\nulldelimiterspace} 2}",
        r"n \bar y + \left( {\begin{array}{*{20}{c}} a \\ 1 \end{array}} \right)",
        r"n \bar y + \left(\genfrac{}{}{0pt}{}{a}{1}\right)",
    ],
)
def test_an_equation_editors_spelling_is_read(total):
    assert outcome(COUNTS, rf"\frac{{{{{total}}}}}{{{{n + b}}}}").verdict == "holds"
    assert outcome(COUNTS, rf"\frac{{{{{total}}}}}{{{{n + 2b}}}}").verdict == "fails"


@pytest.mark.parametrize(
    ("problem", "formula", "verdict"),
    [
        (
            COUNTS | {"quantity": "posterior_density", "at": "theta"},
            r"p(\theta|y) \propto \text{Gamma}(\theta|a,b) \prod_{i=1}^n \text{Poisson}(y_i|\theta)",
            "holds",
        ),
        (COIN, r"\frac{\pi(1/2)}{\text{Beta}(1/2|a+x,b+n-x)}", "consistent"),
        (COIN, AVERAGE.replace(r"\pi(\theta)", r"\pi\left({\theta}\right)"), "consistent"),
        (Z_TEST | {"quantity": "ev", "prior": "flat"}, "1 - F_1(z^2)", "holds"),
        (Z_TEST | {"quantity": "log_bf01"}, r"\log B_{01} \approx \frac12 \log n - z^2/2", "consistent"),
        (Z_TEST | {"quantity": "log_bf01"}, r"\log B_{01} \approx \frac12 \log n + z^2/2", "undecided"),
        (Z_TEST | {"quantity": "posterior_null"}, r"P \approx [1 + n^{-1/2} e^{z^2/2}]^{-1}", "consistent"),
        (Z_TEST | {"quantity": "posterior_null"}, r"P \approx [1 + n^{-1/2} e^{-z^2/2}]^{-1}", "undecided"),
        (MEAN, rf"\sqrt{{1+n\tau^2}} {DECAY} \to \infty \text{{ as }} n \to \infty", "fails"),
        (
            MEAN,
            r"\sqrt{1+n\tau^2} e^{-\frac{n \tau^2 z^2}{2(1+n\tau^2)}} \to \infty \text{ as } n \to \infty,"
            r" z = \sqrt n \bar x",
            "undecided",
        ),
        (TOSSES, r"BF_{01} = \frac{0.015}{0.048} = 0.31", "undecided"),
        (TOSSES, r"BF_{01} = \frac{0.018}{0.048} = 0.31", "fails"),
        (TOSSES, r"BF_{01} = 21 \binom{20}{15} 2^{-20} \approx 0.325", "consistent"),
        (TOSSES, r"BF_{01} = 0\cdot31", "consistent"),
    ],
)
def test_the_verdict_allows_for_what_the_author_may_mean(problem, formula, verdict):
    assert outcome(problem, formula).verdict == verdict
