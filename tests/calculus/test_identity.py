import random

import mpmath
import pytest
import sympy

from symevidence.calculus.domain import Domain
from symevidence.calculus.identity.proof import is_identity
from symevidence.parsing import parse_expression as read

ASSUMPTIONS = {
    sympy.Symbol(name): sympy.Symbol(name, positive=True) for name in ("a", "b", "sigma", "tau", "p")
}
ASSUMPTIONS |= {sympy.Symbol("n"): sympy.Symbol("n", positive=True, integer=True)}
ASSUMPTIONS |= {sympy.Symbol("k"): sympy.Symbol("k", nonnegative=True, integer=True)}
CONDITIONS = [read("p") < 1, read("k") <= read("n"), read("r") > -1, read("r") < 1]


def proves(left, right):
    return is_identity(read(left), read(right), Domain.of(CONDITIONS, ASSUMPTIONS))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("(x^2 - y^2)/(x - y)", "x + y"),
        (
            "sqrt(1 + n*tau^2/sigma^2)*exp(-n^2*tau^2*x^2/(2*sigma^2*(sigma^2 + n*tau^2)))",
            "(2*pi*sigma^2/n)^(-1/2)*exp(-x^2/(2*sigma^2/n))"
            "/((2*pi*(tau^2 + sigma^2/n))^(-1/2)*exp(-x^2/(2*(tau^2 + sigma^2/n))))",
        ),
        (
            "1/(1 + (1 - p)/p*exp(x^2/2)/sqrt(1 + n))",
            "p*sqrt(n + 1)*exp(-x^2/2)/(1 - p + p*sqrt(exp(-x^2)*(1 + n)))",
        ),
        ("sqrt((1 + 1/(n*sigma^2))*log(1 + n*sigma^2))", "sqrt((1 + n*sigma^2)*log(n*sigma^2 + 1)/n)/sigma"),
        ("log(sqrt(a/b)*exp(-x^2)*6^n)", "(log(a) - log(b))/2 - x^2 + n*log(2) + n*log(3)"),
        ("p^k*(1 - p)^(n - k)", "(p/(1 - p))^k*exp(n*log(1 - p))"),
        ("(1 - r^2)^((n - 1)/2)", "(1 - r)^(n/2)*(1 + r)^(n/2)/sqrt(1 - r^2)"),
        ("sqrt(x^2 - 2*x*y + y^2)*a", "abs(a*y - a*x)"),
        ("abs(n - k + a)", "n - k + a"),
        ("binomial(n, k)*beta(k + 1, n - k + 1)", "1/(n + 1)"),
        ("beta(a + 1, b)/beta(a, b)", "a/(a + b)"),
        ("gamma(n + 1/2)", "(2*n)!*sqrt(pi)/(4^n*n!)"),
        ("gamma(a/2)*gamma((a + 1)/2)", "2^(1 - a)*sqrt(pi)*gamma(a)"),
        ("log(beta(a, b))", "loggamma(a) + loggamma(b) - loggamma(a + b)"),
        ("beta(3, 4)", "1/60"),
        ("2*Phi(-abs(x)*sqrt(n)/sigma)", "2 - 2*Phi(sqrt(n*x^2/sigma^2))"),
        ("NormalMass(-x, x)", "erf(x/sqrt(2))"),
        ("erfc(x)", "2*Phi(-sqrt(2)*x)"),
        ("log(Phi(x)/Phi(y))", "log(Phi(x)) - log(Phi(y))"),
        ("BetaMass(a, b, p, 1)", "BetaMass(b, a, 0, 1 - p)"),
        ("BetaMass(2, 2, 0, p)", "3*p^2 - 2*p^3"),
        ("GammaMass(1/2, x^2/2, inf)", "2*Phi(-abs(x))"),
        ("GammaMass(2, a, inf)", "(1 + a)*exp(-a)"),
        ("StudentMass(n, -x, x)", "1 - 2*StudentMass(n, x, inf)"),
        ("Hyp2F1(a, b, n, r)", "(1 - r)^(n - a - b)*Hyp2F1(n - b, n - a, n, r)"),
        ("Hyp2F1(a, b, n, r)", "(1 - r)^-a*Hyp2F1(a, n - b, n, r/(r - 1))"),
        ("max(x, y) + min(x, y)", "x + y"),
        ("Logistic(2*x)", "(1 + tanh(x))/2"),
        ("integral(a*sqrt(u*b)*exp(-u), u, 0, inf)", "a*integral(exp(-v + log(b*v)/2), v, 0, inf)"),
        ("(1 - p)^1000000*p^5000", "exp(1000000*log(1 - p) + 5000*log(p) + x)/exp(x)"),
        ("(2*a + 2)^1000", "2^1000*(a + 1)^1000"),
    ],
)
def test_proves(left, right):
    assert proves(left, right)
    assert proves(right, left)
    assert not proves(left, f"({right})*(1 + 1e-40)")


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("sqrt(x^2)", "x"),
        ("abs(x*y)", "x*y"),
        ("log(x^2)", "2*log(x)"),
        ("sqrt(x*y)", "sqrt(x)*sqrt(y)"),
        ("sqrt(x^(2*k))", "x^k"),
        ("abs(x^k)", "x^k"),
        ("abs(x^101)", "x^101"),
        ("(x^2)^(k/2)", "x^k"),
        ("abs(log(p))", "log(p)"),
        ("abs(n - 2*k)", "n - 2*k"),
        ("abs(gamma(x))", "gamma(x)"),
        ("sqrt((a - b)^2)", "a - b"),
        ("integral(abs(u), u, -1, 1)", "integral(u, u, -1, 1)"),
        ("integral(u*x, u, 0, 1)", "integral(x*x, x, 0, 1)"),
        ("(a + b + x + y + p + r + 1)^30", "(a + b + x + y + p + r + 2)^30"),
    ],
)
def test_does_not_prove_what_is_false_somewhere(left, right):
    assert not proves(left, right)


def test_signs_need_their_conditions():
    assert not is_identity(read("abs(1 - p)"), read("1 - p"), Domain.of((), ASSUMPTIONS))
    assert proves("abs(1 - p)", "1 - p")


def test_agrees_with_numbers_on_laws_that_hold_only_for_some_signs():
    laws = [
        ("abs(A*B)", "A*B"),
        ("sqrt(A^2*B^4)", "A*B^2"),
        ("log(A^2/B^2)", "2*log(abs(A)) - log(B^2)"),
        ("(A^2)^(3/2)/abs(B)", "A^3/B"),
        ("abs(A + B)", "abs(A) + abs(B)"),
        ("max(A, B)", "A"),
    ]
    parts = [
        "a",
        "-b",
        "x",
        "1 - p",
        "p - 1",
        "a - b",
        "exp(x)",
        "log(p)",
        "log(1 + a)",
        "1 + r",
        "r",
        "x^2 + a",
    ]
    symbols, rng, proved = sympy.symbols("a b p r x"), random.Random(1), 0
    for _ in range(80):
        first, second = rng.sample(parts, 2)
        left, right = (
            side.replace("A", f"({first})").replace("B", f"({second})") for side in rng.choice(laws)
        )
        if proves(left, right):
            proved += 1
            gap = sympy.lambdify(symbols, read(left) - read(right), "mpmath")
            for _ in range(20):
                ranges = ((0, 3), (0, 3), (0, 1), (-1, 1), (-3, 3))
                assert abs(gap(*(mpmath.mpf(rng.uniform(*ends)) for ends in ranges))) < 1e-8, (left, right)
    assert proved > 15
