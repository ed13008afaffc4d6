"""The tests that papers report, beside pingouin and R's BayesFactor."""

import warnings
from collections.abc import Callable
from math import sqrt, tanh
from random import Random

import mpmath
import pingouin
from timing import correct_digits, duration, heading, in_r, row, seconds_each

import symevidence as se

_R_LOOP = """rows <- rbind({rows})
f <- function(x) tryCatch(suppressMessages(suppressWarnings({call})), error = function(e) NaN)
apply(rows[1:3, ], 1, f); start <- proc.time(); spent <- rounds <- 0
while (spent < 0.05) {{  # its clock counts milliseconds
  logs <- apply(rows, 1, f); rounds <- rounds + 1; spent <- sum((proc.time() - start)[1:2])
}}
cat(spent / rounds / nrow(rows), sprintf("%.17g", logs))"""
# correlationBF wants the data themselves, so larger samples go to the routine inside it.
_R_CORRELATION = """if (x[2] > 1000) BayesFactor:::.bf10Exact(x[2], x[1], 1)$bf else {
  u <- 2 * pi * seq_len(x[2]) / x[2]
  correlationBF(cos(u), cos(u - acos(x[1])), rscale = 1)@bayesFactor$bf }"""
_R_SIDES = "ttest.tstat(x[1], x[2], nullInterval = c(-0.1, 0.1), complement = {})$bf"


def bayes_factor_in_r(call: str, inputs: list[tuple]) -> tuple[float, list]:
    """`call` gives the log Bayes factor of the row x."""
    rows = ",\n".join(f"c{arguments}" for arguments in inputs)
    seconds, *logs = in_r(_R_LOOP.format(rows=rows, call=call))[0].replace("NA", "nan").split()
    with mpmath.workdps(30):
        return float(seconds), [mpmath.exp(mpmath.mpf(float(text))) for text in logs]


def t_input(random: Random, n: int) -> tuple:
    return round(random.gauss(0, 2.5), 3), n


def r_input(random: Random, n: int) -> tuple:
    return round(tanh(random.gauss(0, 2.5) / sqrt(n)), 7), n


def k_input(random: Random, n: int) -> tuple:
    return min(n, max(0, round(n / 2 + random.gauss(0, 1.2) * sqrt(n)))), n


def r2_input(random: Random, n: int) -> tuple:
    return round(min(0.9, random.uniform(1, 30) / n), 12), n, random.randint(1, min(6, n - 2))


def table_input(random: Random, n: int) -> tuple:
    return *k_input(random, n), *k_input(random, n)


CAUCHY = "cauchy(0, sqrt(2)/2)"
LOGISTIC = "custom(theta*(1-theta)/(theta^2+(1-theta)^2)^2)"
# Our problem, in the symbols a, b, c and d for the inputs in order; the inputs; pingouin's call; R's.
TESTS: dict[str, tuple[tuple, Callable, Callable | None, str | None]] = {
    "t": (
        ("t(a, b)", CAUCHY, 0),
        t_input,
        lambda t, n: pingouin.bayesfactor_ttest(t, n, r=sqrt(0.5)),
        "ttest.tstat(x[1], x[2])$bf",
    ),
    "t, one-sided": (
        ("t(a, b)", CAUCHY, 0, "greater"),
        t_input,
        None,
        "ttest.tstat(x[1], x[2], nullInterval = c(0, Inf))$bf",
    ),
    "t, interval": (
        ("t(a, b)", CAUCHY, "[-0.1, 0.1]"),
        t_input,
        None,
        " - ".join(map(_R_SIDES.format, "TF")),
    ),
    "binomial": (("binomial(b, a)", "beta(1, 1)", 0.5), k_input, pingouin.bayesfactor_binom, None),
    "proportion": (
        ("binomial(b, a)", LOGISTIC, 0.5),
        k_input,
        None,
        "proportionBF(x[1], x[2], 0.5)@bayesFactor$bf",
    ),
    "correlation": (
        ("correlation(a, b)", "stretched_beta(1)", 0),
        r_input,
        pingouin.bayesfactor_pearson,
        _R_CORRELATION,
    ),
    "regression": (
        ("regression(a, b, c)", "zellner_siow(sqrt(2)/4)", 0),
        r2_input,
        None,
        "linearReg.R2stat(x[2], x[3], x[1])$bf",
    ),
    "two rates": (
        ("two_binomials(b, a, d, c)", "beta(1, 1)", "equal"),
        table_input,
        None,
        "contingencyTableBF(cbind(x[c(1, 3)], x[c(2, 4)] - x[c(1, 3)]), 'indepMulti', 'rows')@bayesFactor$bf",
    ),
}
SIZES = {
    "10 to 500": (10, 500),
    "8 to 12": (8, 12),
    "1e3": (10**3,) * 2,
    "1e6": (10**6,) * 2,
    "1e9": (10**9,) * 2,
}


def compare(random: Random) -> None:
    warnings.simplefilter("ignore")
    columns = ("time", "÷ ours", "right digits")
    heading(
        "Bayes factors, 15 proved digits",
        "test",
        "n",
        "ours",
        "pingouin",
        *columns[1:],
        "BayesFactor",
        *columns[1:],
    )
    for name, (problem, draw, in_pingouin, r_call) in TESTS.items():
        formula = se.derive("bf10", *problem)
        for label, sizes in SIZES.items():
            count = 100 if name in ("t, interval", "proportion") else 1000
            inputs = [draw(random, random.randint(*sizes)) for _ in range(count)]
            named = [(dict(zip("abcd", arguments, strict=False)),) for arguments in inputs]
            ours, _ = seconds_each(lambda values, f=formula: str(f.evaluate(**values)), named)
            truths = [str(formula.evaluate(18, **values)) for (values,) in named]
            cells = []
            for found in (
                in_pingouin and seconds_each(in_pingouin, inputs),
                r_call and bayes_factor_in_r(r_call, inputs[:100]),
            ):
                seconds, results = found or (None, [])
                digits = results and correct_digits(results, truths[: len(results)], 16)
                cells += [duration(seconds), f"{seconds / ours:.3g}", digits] if found else [""] * 3
            row(name, label, duration(ours), *cells)
