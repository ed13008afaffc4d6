"""The special functions and densities of the literature, each defined in the notation that it extends.

A head gives the arguments and what separates the first from the rest, and the support of a
density. A bar and a semicolon are alike unless both are listed. Where authors differ, each convention has
its own entry, the most usual first.
"""

import re
from dataclasses import dataclass
from functools import cache

_NORMAL = "N Normal Norm phi varphi Gaussian NormalPDF"
_GAMMA = "Gamma Ga Gam G"
_INVERSE_GAMMA = "IG InvGamma InverseGamma InvGam IGamma"
_BINOMIAL = "Bin Binom Binomial Bi"
_COUNTS = "NB NegBin NegBinom Negbin Nb"
_STUDENT = "t St Student T"
_VARIANCE, _SD = "a normal's second argument as its variance", "a normal's second argument as its sd"
_SQUARED, _SCALE = "a t density's last argument as a squared scale", "a t density's last argument as a scale"
_CDF, _DENSITY = "T as Student's distribution function", "T as Student's density"
_NONCENTRAL = "t with one further argument as noncentral"
_GONEN = "T(t | a, b) as the density of Y/sqrt(U/nu), with Y normal of mean a and variance b"

# names, head, meaning, and the convention if there are several
_TABLE: tuple[tuple[str, ...], ...] = (
    ("Gamma varGamma", "(x)", "gamma(x)"),
    ("Gamma", "(s, x)", "gamma(s)*GammaMass(s, x, inf)"),
    ("gamma", "(s, x)", "gamma(s)*GammaMass(s, 0, x)"),
    ("P", "(s, x)", "GammaMass(s, 0, x)"),
    ("Q", "(s, x)", "GammaMass(s, x, inf)"),
    ("Q", "(x)", "Phi(-x)"),
    ("psi Psi", "(x)", "digamma(x)"),
    ("B Beta Be beta", "(a, b)", "beta(a, b)"),
    ("B", "(x; a, b)", "beta(a, b)*BetaMass(a, b, 0, x)", "B as the incomplete beta function"),
    ("B", "(x; a, b) on 0..1", "dbeta(x | a, b)", "B as the beta density"),
    ("B", "(k; n, p)", "dbinom(k | n, p)", "B as the binomial probability"),
    ("B", "_x(a, b)", "beta(a, b)*BetaMass(a, b, 0, x)"),
    ("B beta", "(a, b, c)", "beta(a, b)*beta(a + b, c)"),
    ("B beta", "(a, b, c, d)", "beta(a, b)*beta(a + b, c)*beta(a + b + c, d)"),
    ("I", "_x(a, b)", "BetaMass(a, b, 0, x)"),
    ("I pbeta", "(x; a, b)", "BetaMass(a, b, 0, x)"),
    ("I", "_v(x)", "besseli(v, x)"),
    ("K", "_v(x)", "besselk(v, x)"),
    ("H", "_v(y)", "Hh(v, y)"),
    ("D", "_v(x)", "exp(x^2/4)*Hh(-v - 1, -x)*exp(-x^2/2)/gamma(-v)"),
    ("C", "(n, k)", "binomial(n, k)"),
    ("2F1 F", "(a, b; c; z)", "Hyp2F1(a, b, c, z)"),
    ("1F1 M", "(a; b; z)", "Hyp1F1(a, b, z)"),
    ("0F1", "(b; z)", "Hyp0F1(b, z)"),
    (
        "3F2",
        "(a, b, c; d, f; z)",
        "integral(u^(c - 1)*(1 - u)^(f - c - 1)*Hyp2F1(a, b, d, z*u), u, 0, 1)/beta(c, f - c)",
    ),
    ("U Psi", "(a, b, z)", "HypU(a, b, z)"),
    ("logit", "(p)", "log(p/(1 - p))"),
    ("expit", "(x)", "Logistic(x)"),
    ("blend", "(w; a, b)", "Logistic(w)*a + Logistic(-w)*b"),
    ("det", "(x)", "x"),
    ("sec", "(x)", "1/cos(x)"),
    ("sech", "(x)", "1/cosh(x)"),
    ("sign sgn", "(x)", "x/abs(x)"),
    ("Phi varPhi pnorm", "(x)", "Phi(x)"),
    ("Phibar", "(x)", "Phi(-x)"),
    ("Phi", "(x | m, v)", "Phi((x - m)/sqrt(v))", _VARIANCE),
    ("Phi", "(x | m, s)", "Phi((x - m)/s)", _SD),
    ("pnorm", "(x, m, s)", "Phi((x - m)/s)"),
    ("qnorm", "(p)", "sqrt(2)*erfinv(2*p - 1)"),
    ("phi varphi dnorm", "(x)", "exp(-x^2/2)/sqrt(2*pi)"),
    (_NORMAL, "(x | m, v)", "exp(-(x - m)^2/(2*v))/sqrt(2*pi*v)", _VARIANCE),
    (_NORMAL, "(x | m, s)", "exp(-(x - m)^2/(2*s^2))/(s*sqrt(2*pi))", _SD),
    ("N", "_x(m, v)", "N(x | m, v)"),
    ("phi varphi", "_v(x)", "N(x | 0, v)"),
    ("dnorm", "(x, m, s)", "phi((x - m)/s)/s"),
    (
        "Beta Bet Be dbeta B beta",
        "(x | a, b) on 0..1",
        "x^(a - 1)*(1 - x)^(b - 1)/beta(a, b)",
        "B as the beta density",
    ),
    ("B", "(k | n, p)", "dbinom(k | n, p)", "B as the binomial probability"),
    (f"{_BINOMIAL} dbinom", "(k | n, p)", "binomial(n, k)*p^k*(1 - p)^(n - k)", "a binomial's size as first"),
    (_BINOMIAL, "(k | p, n)", "dbinom(k | n, p)", "a binomial's size as last"),
    ("Bern Bernoulli Ber", "(k | p)", "p^k*(1 - p)^(1 - k)"),
    ("BetaBin BetaBinomial BB Bb", "(k | n, a, b)", "binomial(n, k)*beta(a + k, b + n - k)/beta(a, b)"),
    ("Poisson Pois Poi Po Pn dpois", "(k | m)", "m^k*exp(-m)/factorial(k)"),
    (
        "Exp Exponential Expon dexp",
        "(x | b) on 0..inf",
        "b*exp(-b*x)",
        "an exponential's argument as its rate",
    ),
    ("Exp Exponential Expon", "(x | m) on 0..inf", "dexp(x | 1/m)", "an exponential's argument as its mean"),
    (
        f"{_GAMMA} dgamma",
        "(x | a, b) on 0..inf",
        "b^a*x^(a - 1)*exp(-b*x)/gamma(a)",
        "a gamma's second argument as its rate",
    ),
    (
        _GAMMA,
        "(x | a, s) on 0..inf",
        "x^(a - 1)*exp(-x/s)/(s^a*gamma(a))",
        "a gamma's second argument as its scale",
    ),
    (_INVERSE_GAMMA, "(x | a, b) on 0..inf", "b^a*x^(-a - 1)*exp(-b/x)/gamma(a)"),
    ("Cauchy C Ca dcauchy", "(x | m, s)", "s/(pi*(s^2 + (x - m)^2))"),
    ("Cauchy", "(x | s)", "Cauchy(x | 0, s)"),
    ("IC", "(x | v, w) on 0..inf", "IG(x | v/2, v*w/2)"),
    ("Pareto Pa", "(x | b, a) on b..inf", "a*b^a/x^(a + 1)", "a Pareto's scale as its first argument"),
    ("Pareto Pa", "(x | a, b) on b..inf", "a*b^a/x^(a + 1)", "a Pareto's shape as its first argument"),
    (_COUNTS, "(k | r, p)", "gamma(k + r)/(gamma(r)*factorial(k))*p^r*(1 - p)^k", "p as the chance to stop"),
    (_COUNTS, "(k | r, p)", "gamma(k + r)/(gamma(r)*factorial(k))*p^k*(1 - p)^r", "p as the chance to go on"),
    (_COUNTS, "(k | r, b)", "gamma(k + r)/(gamma(r)*factorial(k))*b^r/(1 + b)^(k + r)", "a gamma's rate"),
    ("Laplace Lap", "(x | m, s)", "exp(-abs(x - m)/s)/(2*s)"),
    ("dchisq", "(x, k) on 0..inf", "x^(k/2 - 1)*exp(-x/2)/(2^(k/2)*gamma(k/2))"),
    ("pchisq", "(x, k)", "GammaMass(k/2, 0, x/2)"),
    ("pt", "(x, v)", "StudentMass(v, -inf, x)"),
    ("dt", "(x, v)", "(1 + x^2/v)^(-(v + 1)/2)/(sqrt(v)*beta(v/2, 1/2))"),
    (
        "dt",
        "(x, v, c)",
        "v^(v/2)*exp(-v*c^2/(2*(v + x^2)))*Hh(v, c*x/sqrt(v + x^2))"
        "/(sqrt(pi)*gamma(v/2)*2^((v - 1)/2)*(v + x^2)^((v + 1)/2))",
    ),
    ("T", "_v(x)", "pt(x, v)", _CDF),
    ("T", "_v(x)", "dt(x, v)", _DENSITY),
    ("F Ft Psi", "_v(x)", "pt(x, v)", "F as Student's distribution function"),
    ("F Fchi", "_v(x)", "pchisq(x, v)", "F as the chi-square distribution function"),
    ("t St", "_v(x)", "dt(x, v)"),
    ("T t NCT nct", "_v(x | c)", "dt(x, v, c)", _NONCENTRAL),
    ("T", "_v(x | a, b)", "dt(x/sqrt(b), v, a/sqrt(b))/sqrt(b)", _GONEN),
    (_STUDENT, "_v(x | m, w)", "dt((x - m)/sqrt(w), v)/sqrt(w)", _SQUARED),
    (_STUDENT, "_v(x | m, s)", "dt((x - m)/s, v)/s", _SCALE),
    ("t", "_v(x | a, b)", "dt(x/sqrt(b), v, a/sqrt(b))/sqrt(b)", _GONEN),
)
INVERSES = {"Phi": "qnorm", "erf": "erfinv", "logit": "expit", "tanh": "atanh", "sinh": "asinh"}
INVERSES |= {"sin": "asin", "cos": "acos", "tan": "atan"}
# These take what follows them without brackets.
OPERATORS = {"exp", "log", "ln", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc", "sec", "sech"}
OPERATORS |= {"arcsin", "arccos", "arctan", "arctanh", "artanh", "logit", "sqrt", "Gamma", "Phi"}


@dataclass(frozen=True)
class Notation:
    parameters: tuple[str, ...]  # the subscript first, if there is one
    has_subscript: bool
    separator: str
    meaning: str
    convention: str
    support: tuple[str, ...]  # the ends of the range beyond which a density is 0, if it has any


@cache
def _by_name() -> dict[str, list[Notation]]:
    table: dict[str, list[Notation]] = {}
    for names, head, meaning, *convention in _TABLE:
        head, _, support = head.partition(" on ")
        separator = "".join(re.findall("[,;|]", head)[:1])
        parameters, ends = tuple(re.findall("[a-z]", head)), tuple(filter(None, support.split("..")))
        entry = Notation(parameters, head[0] == "_", separator, meaning, "".join(convention), ends)
        for name in names.split():
            table.setdefault(name, []).append(entry)
    return table


def is_notation(name: str) -> bool:
    return name in _by_name()


def notations(name: str, has_subscript: bool, count: int, separator: str) -> list[Notation]:
    """The meanings of a name with `count` arguments, the subscript included."""
    shaped = [
        n for n in _by_name().get(name, []) if (n.has_subscript, len(n.parameters)) == (has_subscript, count)
    ]
    exact = [entry for entry in shaped if entry.separator == separator]
    # P(x | y) is a probability, and no incomplete gamma function.
    return exact or [entry for entry in shaped if separator != "|" or entry.separator != ","]
