import re

import pytest
import sympy
from sympy import E, Rational, S, beta, binomial, exp, factorial, gamma, log, oo, pi, sqrt

from symevidence.errors import LimitError, ParseError
from symevidence.parsing import parse_formula, parse_latex
from symevidence.special import BetaMass, Hyp2F1, Phi

SYMBOLS = sympy.symbols("a b c k n N x z xbar sigma tau theta_0 pi_0 n1 sd lambda gamma")
a, b, c, k, n, N, x, z, xbar, sigma, tau, theta_0, pi_0, n1, sd, lam, gam = SYMBOLS
u, j = sympy.symbols("u j")
half = S.Half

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
    (r"e^xa", exp(x) * a),
    (
        r"K_{1/2}(x) I_x(a, b) {}_2F_1(a, b; c; z)",
        sympy.besselk(half, x) * BetaMass(a, b, 0, x) * Hyp2F1(a, b, c, z),
    ),
    (r"\int_0^\infty u^a e^{-u}\,du", sympy.Integral(u**a * exp(-u), (u, 0, oo))),
    (r"\sum_{j=0}^{k} \binom{n}{j} x^j", sympy.Sum(binomial(n, j) * x**j, (j, 0, k))),
]


@pytest.mark.parametrize(("text", "expected"), READINGS)
def test_reads_what_papers_print(text, expected):
    assert parse_latex(text, SYMBOLS) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"a+b)c", "no opening bracket"),
        (r"(a+b]", "no opening bracket"),
        (r"\frac{1}{n}\sum x", "unexpected"),
        (r"\foo x", r"unknown command \foo"),
        (r"\input{x}", "unknown command"),
        (r"\hat{x}", "unknown symbol 'xhat'"),
        (r"\theta", "did you mean 'theta_0'"),
        (r"\phi(x)", "unknown symbol 'phi'"),
        (r"\sigma^T", "unknown symbol 'T'"),
        (r"a/bc", "ambiguous"),
        (r"\sigma^2/2n", "ambiguous"),
        (r"\log 2\pi", "unclear"),
        (r"\ln(1+x)^2", "ambiguous"),
        (r"\Phi^{-1}(x)", "inverse"),
        (r"\sin^{-1} x", "inverse"),
        (r"2\frac{1}{2}", "mixed number"),
        (r"x^23", "braces"),
        (r"x^-1", "braces"),
        (r"x^2^3", "unexpected"),
        (r"1\,000", "number follows"),
        (r"5e-7 \sigma", "ambiguous"),
        (r"n!!", "unexpected"),
        (r"(a, b)", "comma"),
        (r"\frac{a}{0}", "division by zero"),
        (r"\frac{a}", "argument"),
        (r"\frac{a", "not closed"),
        (r"a + b = c", "only a name"),
        (r"a +", "ends too early"),
        (r"$ $", "nothing to read"),
        (r"\sum_{j=0}^n j + j", "unknown symbol 'j'"),
    ],
)
def test_refuses_with_the_cause(text, cause):
    with pytest.raises(ParseError, match=re.escape(cause)):
        parse_latex(text, SYMBOLS)


def test_gives_the_place():
    with pytest.raises(ParseError, match="at character 10 of"):
        parse_latex(r"\frac{a}{\mu}", SYMBOLS)


def test_letters_that_split_in_two_ways_are_ambiguous():
    s, d = sympy.symbols("s d")
    with pytest.raises(ParseError, match="ambiguous"):
        parse_latex("sd", [s, d, sd])
    assert parse_latex(r"s d \mathrm{sd}", [s, d, sd]) == s * d * sd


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
        parse_latex(text, SYMBOLS)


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
