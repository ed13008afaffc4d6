"""`solve` and the powers at 15 digits. Each time is a first call's, with its derivation."""

from random import Random
from time import process_time

from timing import duration, heading, row

import symevidence as se

DEFAULT, INFORMED, GROUPS = "cauchy(0, sqrt(2)/2)", "student_t(3, 0.35, 0.102)", "t(t=t, n1=n, n2=n)"
BETWEEN = "anova(between={A: 2, B: 3}, n=12, f={A: 7.1, B: 2.4, A*B: 5.9})"
MIXED = "anova(between={A: 2}, within={B: 3}, n=12, f={A: 4.3, B: 7.1, A*B: 1.4, subject: 5})"
GREATER = {"alternative": "greater"}

REGIONS = [
    ("bf10 > 3", "r", "t(2.9, 50)", "cauchy(0, r)", 0, {}),
    ("bf01 > 3", "r", "t(0.7, 120, 95)", "cauchy(0, r)", 0, GREATER),
    ("bf10 > 10", "r", "t(4.4, 20000)", "cauchy(0, r)", 0, {}),
    ("bf10 > 3", "r", "t(2.4, 35, 35)", "student_t(3, 0.35, r)", 0, GREATER),
    ("bf10 > 3", "s", "estimate(12, 4.5, 44)", "normal(0, s)", 0, GREATER),
    ("bf10 > 3", "r", "regression(0.18, 90, 4)", "zellner_siow(r)", 0, {}),
    ("bf10 > 3", "r", "anova(f=5.3, df1=3, df2=76)", "jzs(r)", 0, {}),
    ("bf10 > 3", "r", BETWEEN, "jzs(r)", "A*B = 0", {}),
    ("bf10 > 3", "r", MIXED, "jzs(r)", 0, {}),
    ("bf10 > 3", "kappa", "correlation(0.33, 80)", "stretched_beta(kappa)", 0, {}),
    ("bf10 > 3", "a", "binomial(200, 124)", "beta(a, a)", 0.5, {}),
    ("bf10 = 10", "t", "t(t, 40)", DEFAULT, 0, {}),
]
SIZES = [
    ("power >= 0.95", "n", GROUPS, DEFAULT, 0, {**GREATER, "at": 0.5, "threshold": 6}),
    ("power >= 0.9", "n", GROUPS, DEFAULT, 0, {"at": 0.07, "threshold": 10}),
    ("power >= 0.8", "n", GROUPS, DEFAULT, 0, {**GREATER, "at": "normal(0.07, 0.02)", "threshold": 10}),
    ("power_null >= 0.8", "n", GROUPS, DEFAULT, 0, {"threshold": 25}),
    ("power >= 0.9", "n", GROUPS, INFORMED, 0, {**GREATER, "at": 0.07, "threshold": 10}),
    ("power >= 0.9", "n", "correlation(r, n)", "stretched_beta(1)", 0, {"at": 0.05, "threshold": 10}),
    ("power >= 0.9", "n", "binomial(n, k)", "beta(1, 1)", 0.5, {"at": 0.525, "threshold": 10}),
]


def compare(_: Random) -> None:
    se.solve("bf10 > 3", "s", "normal(9, 1, 1)", "normal(0, s)", 0)  # loads the package
    for title, questions in (("Robustness regions and critical values", REGIONS), ("Sample sizes", SIZES)):
        heading(title, "condition", "model", "prior", "options", "answer", "time")
        for *problem, options in questions:
            start = process_time()
            found = se.solve(*problem, **options)
            seconds = process_time() - start
            parts = (f"{x[0]:.4g} to {x[1]:.4g}" if type(x) is tuple else f"{x:.6g}" for x in found)
            answer = ", ".join(parts) + " (range limited)" * (not found.is_complete)
            stated = ", ".join(f"{name} {value}" for name, value in options.items())
            row(*(f"`{text}`" for text in (problem[0], *problem[2:4])), stated, answer, duration(seconds))
