import re

import pytest
import sympy
from sympy import E, Rational, S, beta, binomial, exp, factorial, gamma, log, oo, pi, sqrt

from symevidence.errors import LimitError, ParseError
from symevidence.parsing import parse_formula, read_formula
from symevidence.special import BetaMass, Held, Hyp2F1, Phi
from symevidence.special.samples import Element, SampleMax, SampleSum

SYMBOLS = sympy.symbols("a b c k n N x z xbar sigma tau theta_0 pi_0 n1 sd lambda gamma")
a, b, c, k, n, N, x, z, xbar, sigma, tau, theta_0, pi_0, n1, sd, lam, gam = SYMBOLS
u, j = sympy.symbols("u j")
half = S.Half
TOTAL = SampleSum(Element(x))

READINGS = [
    (
        r"$$BF(H_0|x) = e^{-\frac{(n\sigma\bar{x})^2}{2(1+n\sigma^2)}}\sqrt{1+n\sigma^2}$$",
        exp(-((n * sigma * xbar) ** 2) / (2 + 2 * n * sigma**2)) * sqrt(1 + n * sigma**2),
    ),
    (
        r"P_{\vartheta|Y}(H_0) = \left[1 + \frac{1 - \pi_0}{\pi_0} \cdot "
        r"\frac{\exp[z^2/(2\sigma^2)]}{(2\pi\sigma^2/n)^{-1/2}}\right]^{-1} \tag{9}",
        1 / (1 + (1 - pi_0) / pi_0 * exp(z**2 / (2 * sigma**2)) * sqrt(2 * pi * sigma**2 / n)),
    ),
    (r"(0.024)z^{-1}\sigma/\sqrt{n}", Rational(3, 125) * sigma / z / sqrt(n)),
    (r"\Phi(c)-\Phi(1-c)", Phi(c) - Phi(1 - c)),
    (r"n(1+x)", n * (1 + x)),
    (r"\gamma(1+x)", gam * (1 + x)),
    (r"\theta_0^k(1-\theta_0)^{n-k}", theta_0**k * (1 - theta_0) ** (n - k)),
    (r"\theta^2_0 \pi_{0} \pi", theta_0**2 * pi_0 * pi),
    (r"\frac{B(a+k, b)}{\mathrm{B}\left(a,b\right)}", beta(a + k, b) / beta(a, b)),
    (r"\dbinom nk \Gamma(a)^2 {n \choose 2}", binomial(n, k) * gamma(a) ** 2 * binomial(n, 2)),
    (r"\frac12 \dfrac ab \sqrt2\pi", a / b * sqrt(2) * pi / 2),
    (r"\sqrt[3]{x} + \sqrt[n] a", x ** Rational(1, 3) + a ** (1 / n)),
    (r"\log x + \ln(1+n) - \log_2 a + \log^2 b", log(x) + log(1 + n) - log(a) / log(2) + log(b) ** 2),
    (r"\log x^2 \log\Gamma(a)", log(x**2) * log(gamma(a))),
    (r"\log{\left(x \right)}^{2}", log(x) ** 2),
    (r"\exp\left\{-\tfrac{1}{2}z^2\right\}\,\mathrm{e}", E * exp(-(z**2) / 2)),
    (r"\bigl(a+b\bigr) \times \Bigl[c\Bigr] \big/ 2", (a + b) * c / 2),
    (r"|x| + \left|a-|b|\right| + 2\lvert c\rvert", abs(x) + abs(a - abs(b)) + 2 * abs(c)),
    (r"\frac{n!}{k!(n-k)!}", factorial(n) / factorial(k) / factorial(n - k)),
    (r"\bar x^2 + \overline{x} + xbar", xbar**2 + 2 * xbar),
    (r"N+n+n_1+n_{1}+n1", N + n + 3 * n1),
    (r"nk\,sd + \mathrm{sd}^2", n * k * sd + sd**2),
    (r"\operatorname{erfc}(x) \max(a, b)", sympy.erfc(x) * sympy.Max(a, b)),
    (r"\[ 6 \times 10^{-7} λ σ² . \]", Rational(6, 10**7) * lam * sigma**2),
    (r"a \cdot -b + {a \over b}", -a * b + a / b),
    ("xⁿ⁻¹ 2ⁿ⁺¹ zᵃ⁻²ᵏ", x ** (n - 1) * 2 ** (n + 1) * z ** (a - 2 * k)),
    ("xⁿᵏ θ₀⁽ᵃ⁺ᵇ⁾ᶜ n₁⁻¹²", x ** (n * k) * theta_0 ** ((a + b) * c) / n1**12),
    (r"e^xa", exp(x) * a),
    (
        r"K_{1/2}(x) I_x(a, b) {}_2F_1(a, b; c; z)",
        sympy.besselk(half, x) * BetaMass(a, b, 0, x) * Hyp2F1(a, b, c, z),
    ),
    (r"\int_0^\infty u^a e^{-u}\,du", sympy.Integral(u**a * exp(-u), (u, 0, oo))),
    (r"x^\frac12", sympy.sqrt(x)),
    (r"ab, \quad a, b > 0, \quad k = 0, 1, \ldots, n - 1.", a * b),
    (r"\sum_{j=0}^{k} \binom{n}{j} x^j", sympy.Sum(binomial(n, j) * x**j, (j, 0, k))),
]


@pytest.mark.parametrize(("text", "expected"), READINGS)
def test_reads_what_papers_print(text, expected):
    assert parse_formula(text, SYMBOLS) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"a+b)c", "no opening bracket"),
        (r"(a+b]", "no opening bracket"),
        (r"\foo x", r"unknown command \foo"),
        (r"\input{x}", "unknown command"),
        (r"\hat{x}", "unknown symbol 'xhat'"),
        (r"\theta", "did you mean 'theta_0'"),
        (r"\sigma^T", "unknown symbol 'T'"),
        (r"$a/bc$", "ambiguous"),
        (r"\sigma^2/2n", "ambiguous"),
        (r"\log 2\pi", "unclear"),
        (r"\ln(1+x)^2", "ambiguous"),
        (r"\log^{-1} x", "inverse"),
        (r"2\frac{1}{2}", "mixed number"),
        (r"$x^23$", "braces"),
        (r"$x^2^3$", "unexpected"),
        (r"5e-7 \sigma", "ambiguous"),
        (r"n!!", "unexpected"),
        (r"a \cdot 1,96", "a comma stands in a number"),
        (r"a.b", "neither part of the formula"),
        (r"a < b", "inequality"),
        (r"v, v = a + 1, v = a", "defined twice"),
        (r"2(a, b)", "comma"),
        (r"\frac{a}{0}", "division by zero"),
        (r"\frac{a}", "argument"),
        (r"\frac{a", "not closed"),
        (r"a +", "ends too early"),
        (r"$ $", "nothing to read"),
        (r"\sum_{j=0}^n j + j", "unknown symbol 'j'"),
    ],
)
def test_refuses_with_the_cause(text, cause):
    with pytest.raises(ParseError, match=re.escape(cause)):
        parse_formula(text, SYMBOLS)


def test_gives_the_place():
    with pytest.raises(ParseError, match="at character 10 of"):
        parse_formula(r"\frac{a}{\mu}", SYMBOLS)


def test_letters_that_split_in_two_ways_are_ambiguous():
    s, d = sympy.symbols("s d")
    with pytest.raises(ParseError, match="ambiguous"):
        parse_formula("$sd$", [s, d, sd])
    assert parse_formula(r"s d \mathrm{sd}", [s, d, sd]) == s * d * sd


@pytest.mark.parametrize(
    "text",
    [
        "{" * 5000 + "x" + "}" * 5000,
        "(" * 5000 + "x" + ")" * 5000,
        r"\log" * 4000 + " x",
        r"\sqrt" * 3000 + " x",
        "9^{9^{9^9}}",
    ],
    ids=range(5),
)
def test_limits(text):
    with pytest.raises(LimitError):
        parse_formula(text, SYMBOLS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt(1 + n*tau^2)*e^(-z^2/2)", sqrt(1 + n * tau**2) * exp(-(z**2) / 2)),
        ("BF01 = a/b*c", a * c / b),
        ("2n(1+x)", 2 * n * (1 + x)),
        ("nk", n * k),
        ("x^23", x**23),
        ("gamma(gamma)", gamma(gam)),
        ("e", E),
        (r"\tau^2", tau**2),
    ],
)
def test_formula_tells_plain_text_from_latex(text, expected):
    assert parse_formula(text, SYMBOLS) == expected


def test_formula_uses_the_given_symbols_and_no_others():
    e = sympy.Symbol("e", positive=True)
    assert parse_formula("e^2", [e]) == parse_formula("e^{2}", [e]) == e**2
    with pytest.raises(ParseError, match="unknown symbol 'sigm'; did you mean 'sigma'"):
        parse_formula("2*sigm", SYMBOLS)


def normal(value, mean, variance):
    return exp(-((value - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)


R2, y1, y2, thetahat, nu = MORE = sympy.symbols("R2 y1 y2 thetahat nu")
AT = {symbol: Rational(3 + index, 29) for index, symbol in enumerate((*SYMBOLS, *MORE))}
AS_AUTHORS_WRITE = [
    (r"\frac{1}{2^n\mathcal{B}(a+k, b+f)}, \quad \text{where } f=n-k", 1 / (2**n * beta(a + k, b + n - k))),
    (r"A + C \text{ with $A = 2C$ and } C = \sqrt{n}.", 3 * sqrt(n)),
    (r"v z \qquad v = n - 1 \quad (3)", (n - 1) * z),
    (
        r"v z, \text{ where the degrees of freedom are } v = n - 1 \text{ and } z \text{ is the score}",
        (n - 1) * z,
    ),
    (r"\begin{align} K &= A z, \\ A &= n + 1 \\ &= 1 + n \end{align}", (n + 1) * z),
    (
        r"\begin{align} K &= \left( a + \right. \\ & \left. b \right) \times \\ &\times z \end{align}",
        (a + b) * z,
    ),
    ("sqrt(v)*exp(-z^2/2) where v = 1 + n*tau^2", sqrt(1 + n * tau**2) * exp(-(z**2) / 2)),
    ("B(a', b')/B(a, b), a' = a + k, b' = b + n - k", beta(a + k, b + n - k) / beta(a, b)),
    (r"a^{\prime} n_1' b^{*}, a' = 2, n'_1 = 3, b^\ast = 5", 30),
    (
        r"\tau_n, \quad \frac{1}{\tau_n^2} = \frac{1}{\tau^2} + \frac{n}{\sigma^2}",
        1 / sqrt(1 / tau**2 + n / sigma**2),
    ),
    (r"s_n^2 \text{ where } m s_n^2 = a + b,\ m = n + 1", (a + b) / (n + 1)),
    (r"h(z)/h(0), \text{ with } h(u) = 1 + u^2", 1 + z**2),
    (r"BF_{01} = \frac{m_0(x)}{m_1(x)} = \frac{p(x \mid H_0)}{p(x|H_1)} = a z = 1/BF_{10}", a * z),
    (r"2\ln B_{10}(n, z) := n z", n * z),
    (r"(1 - R^2)^{n} R", (1 - R2) ** n * sqrt(R2)),
    (r"\phi(z)/\varphi\left(\frac{z}{2}\right)", normal(z, 0, 1) / normal(z / 2, 0, 1)),
    (
        r"N(\hat\theta\mid 0,\sigma^2) \mathcal{N}(x; a, \tau^2)",
        normal(thetahat, 0, sigma**2) * normal(x, a, tau**2),
    ),
    (r"\text{Beta}(x \,|\, a, b) \operatorname{Beta}(a, b)", x ** (a - 1) * (1 - x) ** (b - 1)),
    (r"\mathrm{Bin}\left(k \middle| n, x\right)", binomial(n, k) * x**k * (1 - x) ** (n - k)),
    (r"t_\nu(z)", gamma((nu + 1) / 2) / gamma(nu / 2) / sqrt(nu * pi) * (1 + z**2 / nu) ** (-(nu + 1) / 2)),
    (
        r"T_\nu(z \mid 0, 1)",
        gamma((nu + 1) / 2) / gamma(nu / 2) / sqrt(nu * pi) * (1 + z**2 / nu) ** (-(nu + 1) / 2),
    ),
    (r"{}_{2}\mathrm{F}_{1}\Bigl(a,1;b;x\Bigr) \,_2F_1(a, b, c, z)", Hyp2F1(a, 1, b, x) * Hyp2F1(a, b, c, z)),
    (r"a{_2F_1}(a,1;b;x) F(a, b; c; z)", a * Hyp2F1(a, 1, b, x) * Hyp2F1(a, b, c, z)),
    (r"\Gamma(a, x) + \gamma(a, x) + \Gamma^2(b) + B^{-1}(a, b)", gamma(a) + gamma(b) ** 2 + 1 / beta(a, b)),
    (r"\Phi^{-1}(\Phi(x)) + \tanh^{-1} z", x + sympy.atanh(z)),
    (r"{}^nC_k + C(n, k) + C_n^k", 3 * binomial(n, k)),
    (r"\binom{n}{y_1, y_2}", factorial(n) / factorial(y1) / factorial(y2)),
    (r"\prod_{i=1}^{K} \Gamma(a + y_i) \sum_i y_i", gamma(a + y1) * gamma(a + y2) * (y1 + y2)),
    (r"\sum_{i=1}^2 m_i^2, \quad m_i = y_i + a", (y1 + a) ** 2 + (y2 + a) ** 2),
    (r"\prod_{j=0}^{2} (a + j)", a * (a + 1) * (a + 2)),
    (
        r"\underbrace{\frac ab}_{\text{odds}} \cdot \boxed{{\rm e}^{-z}} \color{red}{1{,}000}",
        1000 * a / b * exp(-z),
    ),
    ("√(1 + nτ²)·exp(−x̄²/2)", sqrt(1 + n * tau**2) * exp(-(xbar**2) / 2)),
    (r"\sqrt(1+n) x^(n-1) z^-1 \exp -\frac{z}{2}", sqrt(1 + n) * x ** (n - 1) / z * exp(-z / 2)),
    (r"-e x \log x + \min\{1, z\} + (a - b)_+", -E * x * log(x) + z),
    (r"{\theta}_{0}^{2} {\Gamma}(a) \hat{\theta}", theta_0**2 * gamma(a) * thetahat),
    (r"\int_0^1 u^a \mathrm{d}u \int_0^1 dv\, v + \int_1^2 \frac{dw}{w}", 1 / (2 * a + 2) + log(2)),
    (r"\int_0^1\int_0^1 u v^2\,du\,dv", Rational(1, 6)),
    (r"\int_0^1 x^2 dx + x", Rational(1, 3) + x),
    (r"\int u^{a}(1-u)^{b}du", beta(a + 1, b + 1)),
    (r"\int_0^1 A\,du, \text{ where } A = 1 + n u", 1 + n / 2),
    (r"\begin{cases} a & \text{if } |z| > 1 \\ b, & \text{otherwise.} \end{cases}", b),
    (r"\left\{\begin{array}{ll} a & 0 < z \le 1 \\ b & z \in (1, \infty) \end{array}\right.", a),
    (r"a\,\mathbb{1}(z > 1) + b\,I_{\{z \le 1\}}", b),
]


@pytest.mark.parametrize(("text", "expected"), AS_AUTHORS_WRITE)
def test_reads_the_notation_of_the_literature(text, expected):
    read = parse_formula(text, (*SYMBOLS, *MORE))
    opened = read.xreplace({held: held.value for held in read.atoms(Held)})
    assert abs((opened - expected).subs(AT).doit().evalf(20)) < 1e-12


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"e^{-n/2x}", {exp(-n / (2 * x)), exp(-n * x / 2)}),
        (r"\log 2\pi", {log(2 * pi), pi * log(2)}),
        (r"\log n/2", {log(n) / 2, log(n / 2)}),
        (r"N(x \mid 0, a)", {normal(x, 0, a), exp(-(x**2) / (2 * a**2)) / (a * sqrt(2 * pi))}),
    ],
)
def test_an_ambiguous_text_has_every_reading(text, expected):
    (link,) = read_formula(text, SYMBOLS).links
    assert {reading.expr for reading in link.readings} == expected


def test_a_chain_keeps_its_relations_conditions_and_ties():
    printed = read_formula(r"B = a + b = \frac{f(x)}{g(x)} \approx c \text{ for } z > 1, N = n - 1", SYMBOLS)
    assert [(link.relation, link.readings[0].expr) for link in printed.links] == [("=", a + b), ("≈", c)]
    assert [subject.text for subject in printed.subjects] == ["B", r"\frac{f(x)}{g(x)}"]
    assert set(printed.conditions) == {z > 1, sympy.Eq(N, n - 1)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"a^{\sum x_i}\Gamma(a + \sum_{i=1}^n x_i)", a**TOTAL * gamma(a + TOTAL)),
        (r"\frac{a}{\prod_j x_j!}", a * exp(-SampleSum(log(factorial(Element(x)))))),
        (r"\sum_i (x_i - \bar{x})^2", SampleSum((Element(x) - TOTAL / n) ** 2)),
        (
            "sum(x[i]) + sum(log(x[i])) + max(x[i])",
            TOTAL + SampleSum(log(Element(x))) + SampleMax(Element(x)),
        ),
        (r"x^T x + x^\top x + \mathbf{x}'\mathbf{x}", 3 * SampleSum(Element(x) ** 2)),
        (r"x_{(n)} + \max(x_1, \ldots, x_n) + \max_i x_i", 3 * SampleMax(Element(x))),
    ],
)
def test_sums_over_a_sample(text, expected):
    assert read_formula(text, (a, n, x), lists=[x]).links[0].readings[0].expr == expected


def test_sums_over_a_sample_that_the_problem_has_only_in_summary():
    let = [r"sd^2 = \frac{1}{n-1}\sum_i (x_i - \bar x)^2"]
    read = parse_formula(r"\sum x_i^2", (n, xbar, sd), let)
    assert sympy.expand(read - (n - 1) * sd**2 - n * xbar**2) == 0
    with pytest.raises(ParseError, match="no such sample"):
        parse_formula(r"\sum x_i^2", (n, xbar, sd))


def test_an_unknown_symbol_is_shown_how_to_be_defined():
    with pytest.raises(ParseError, match=re.escape('let = ["mu = ..."]')):
        parse_formula(r"\mu z", SYMBOLS)
    assert parse_formula(r"\mu z", SYMBOLS, ["mu = m + 1", r"m = \frac{n}{2}"]) == (n / 2 + 1) * z
    with pytest.raises(ParseError, match="in terms of itself"):
        parse_formula(r"\mu", SYMBOLS, ["mu = m + 1", "m = 2*mu"])


def test_a_left_side_of_endless_operators_is_left_unread():
    assert read_formula("1 - B_{01} - " + r"\inf " * 1000 + "B = a", SYMBOLS).unchecked
