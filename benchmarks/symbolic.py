"""Many digits beside mpmath, and derivations beside sympy.integrate."""

import multiprocessing
import signal
from random import Random
from time import process_time

import mpmath
import sympy
from mpmath import mpf
from timing import correct_digits, duration, heading, row, seconds_each

import symevidence as se

_SYMPY_SECONDS = 10  # of processor time

CLOSED_FORMS = {
    "Berger's posterior probability": (
        ("posterior_null", "normal(n, x/sqrt(n), 1)", "normal(0, s)", 0),
        lambda random: {"n": random.randint(5, 999), "x": random.uniform(0, 3), "s": random.uniform(0.5, 2)},
    ),
    "binomial Bayes factor": (
        ("bf10", "binomial(n, k)", "beta(s, 2)", 0.3),
        lambda random: {"n": random.randint(50, 99), "k": random.randint(0, 50), "s": random.uniform(0.5, 2)},
    ),
    "one-sided normal Bayes factor": (
        ("bf10", "normal(n, x, 1)", "normal(0, s)", 0, "greater"),
        lambda random: {
            "n": random.randint(5, 99),
            "x": random.uniform(-0.5, 0.5),
            "s": random.uniform(0.5, 2),
        },
    ),
}


def t_test_by_hand(t: float, n: int) -> mpf:
    nu, t2, a = n - 1, mpf(str(t)) ** 2, mpf(n) / 4

    def integrand(g: mpf) -> mpf:
        ratio = (1 + t2 / nu) / (1 + t2 / ((1 + g) * nu))
        return ratio ** (mpf(n) / 2) * mpmath.exp(-a / g) / mpmath.sqrt((1 + g) * g**3)

    return mpmath.sqrt(a / mpmath.pi) * mpmath.quad(integrand, [0, a, mpmath.inf])


def student_prior_by_hand(z: float, n: int) -> mpf:
    mean = mpf(str(z)) / 8

    def integrand(x: mpf) -> mpf:
        return mpmath.exp(n * x * (mean - x / 2)) / (1 + x * x / 3) ** 2

    return mpmath.quad(integrand, [-mpmath.inf, mean, mpmath.inf]) * 2 / (mpmath.pi * mpmath.sqrt(3))


def e_value_by_hand(k: int, n: int) -> mpf:
    def gap(x: mpf) -> mpf:
        return k * mpmath.log(2 * x) + (n - k) * mpmath.log(2 - 2 * x)

    other = mpmath.findroot(gap, (mpf(k) / n, mpf("0.9999")), solver="anderson")
    return sum(mpmath.betainc(k + 1, n - k + 1, *ends, regularized=True) for ends in ((0, 0.5), (other, 1)))


def cauchy_e_value_by_hand(z: float, n: int) -> mpf:
    mean = (abs(mpf(str(z))) + 1) / 8

    def log_density(x: mpf) -> mpf:
        return n * x * (mean - x / 2) - mpmath.log1p(x * x)

    other = mpmath.findroot(log_density, 2 * mean)
    ends = -mpmath.inf, 0, other, mpmath.inf
    below, inside, above = (
        mpmath.quad(lambda x: mpmath.exp(log_density(x)), ends[k : k + 2]) for k in range(3)
    )
    return (below + above) / (below + inside + above)


def _statistic(random: Random) -> tuple:
    return round(random.gauss(0, 2.5), 3), random.randint(10, 200)


INTEGRALS = {
    "default t test": (("bf10", "t(a, b)", "cauchy(0, sqrt(2)/2)", 0), _statistic, t_test_by_hand),
    "normal with a Student prior": (
        ("bf10", "normal(b, a/8, 1)", "student_t(3, 0, 1)", 0),
        _statistic,
        student_prior_by_hand,
    ),
    "binomial e-value": (
        ("ev", "binomial(b, a)", "beta(1, 1)", 0.5),
        lambda random: (round((n := random.randint(30, 200)) * random.uniform(0.55, 0.7)), n),
        e_value_by_hand,
    ),
    "e-value with a Cauchy prior": (
        ("ev", "normal(b, (abs(a) + 1)/8, 1)", "cauchy(0, 1)", 0),
        _statistic,
        cauchy_e_value_by_hand,
    ),
}


def many_digits(random: Random) -> None:
    heading("Many digits", "work", "digits", "ours", "mpmath", "÷ ours", "right digits")

    def report(
        name: str, digits: int, formula: se.Formula, named: list[dict], by_hand, inputs: list[tuple]
    ) -> None:
        ours, truths = seconds_each(
            lambda values: str(formula.evaluate(digits, **values)), [(x,) for x in named]
        )
        with mpmath.workdps(digits):
            theirs, results = seconds_each(lambda *arguments: str(by_hand(*arguments)), inputs)
        row(
            name,
            digits,
            duration(ours),
            duration(theirs),
            f"{theirs / ours:.3g}",
            correct_digits(results, truths, digits),
        )

    for name, (problem, draw) in CLOSED_FORMS.items():
        formula = se.derive(*problem)
        function = sympy.lambdify(formula.symbols, formula.expr, "mpmath")
        for digits in (50, 1000):
            named = [{key: round(x, 3) for key, x in draw(random).items()} for _ in range(15_000 // digits)]
            inputs = [tuple(str(values[symbol.name]) for symbol in formula.symbols) for values in named]
            report(
                f"{name}, by `lambdify`",
                digits,
                formula,
                named,
                lambda *x, f=function: f(*map(mpf, x)),
                inputs,
            )
    for name, (problem, draw, by_hand) in INTEGRALS.items():
        inputs = [draw(random) for _ in range(15)]
        report(
            f"{name}, by hand",
            50,
            se.derive(*problem),
            [{"a": a, "b": b} for a, b in inputs],
            by_hand,
            inputs,
        )


PAIRS = [
    *(("normal(n, x, s)", f"{name}(m, b)") for name in ("normal", "laplace", "cauchy", "moment", "uniform")),
    ("normal(n, x, s)", "truncated(normal(0, b), 0, inf)"),
    ("binomial(n, k)", "beta(a, b)"),
    ("poisson(k, s)", "gamma(a, b)"),
    ("exponential(n, s)", "gamma(a, b)"),
    ("normal_variance(n, s)", "inverse_gamma(a, b)"),
    ("normal_variance(n, s)", "gamma(a, b)"),
]


def _ours(model: str, prior: str) -> tuple[float, int]:
    se.derive("marginal", "uniform(n, x)", "pareto(a, b)")  # imports and the grammar
    start = process_time()
    expr = se.derive("marginal", model, prior).expr
    return process_time() - start, sympy.count_ops(expr)


def _give_up(*_: object) -> None:
    raise TimeoutError


def _theirs(model: str, prior: str) -> tuple[float, int] | None:
    is_line, name = model.startswith("normal("), prior.partition("(")[0]
    factors = [se.derive(quantity, model, prior, at="theta") for quantity in ("likelihood", "prior_density")]
    known = factors[1].assumptions | {
        sympy.Symbol("theta"): sympy.Symbol("theta", real=True, positive=not is_line or None)
    }
    theta, m, b = (known.get(sympy.Symbol(text)) for text in ("theta", "m", "b"))
    likelihood, density = (factor.expr.xreplace(known) for factor in factors)
    density = sympy.exp(-abs(theta - m) / b) / (2 * b) if name == "laplace" else density
    whole = (-sympy.oo if is_line and name != "truncated" else 0, sympy.oo)
    signal.signal(signal.SIGPROF, _give_up)
    signal.setitimer(signal.ITIMER_PROF, _SYMPY_SECONDS)
    start = process_time()
    result = sympy.integrate(
        likelihood * density, (theta, *{"beta": (0, 1), "uniform": (m, b)}.get(name, whole))
    )
    return None if result.has(sympy.Integral) else (process_time() - start, sympy.count_ops(result))


def derivations(_: Random) -> None:
    heading(
        "Marginal likelihoods, each in a new process",
        "model",
        "prior",
        "ours",
        "operations",
        "sympy",
        "÷ ours",
        "operations",
    )
    for pair in PAIRS:
        found = []
        for route in (_ours, _theirs):
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                try:
                    found.append(pool.apply(route, pair))
                except TimeoutError:
                    found.append(None)
        (ours, size), theirs = found
        other = (
            (duration(theirs[0]), f"{theirs[0] / ours:.3g}", theirs[1])
            if theirs
            else ("no closed form", "", "")
        )
        row(*(f"`{text.partition('(')[0]}`" for text in pair), duration(ours), size, *other)
