"""`formula.evaluate` on arrays, beside a sum written by hand in numpy and beside pingouin."""

from random import Random

import numpy as np
import pingouin
from timing import correct_digits, duration, heading, row, seconds_each

import symevidence as se

_STEP = 0.125
_LOG_G = np.arange(-5, 25, _STEP)
_ROWS = 256  # at a time, so that the grid stays in the cache
_CHECKED = 200


def t_tests_by_hand(t: np.ndarray, n: np.ndarray) -> np.ndarray:
    """The default Bayes factor, by the trapezoid rule in log g."""
    g = np.exp(_LOG_G)
    weights, parts = _STEP * np.exp(-1 / (4 * g)) / np.sqrt(4 * np.pi * g), []
    for start in range(0, t.size, _ROWS):
        size = n[start : start + _ROWS, None]
        share, spread = t[start : start + _ROWS, None] ** 2 / (size - 1), 1 + size * g
        parts.append(((1 + share) / (1 + share / spread)) ** (size / 2) / np.sqrt(spread) @ weights)
    return np.concatenate(parts)


def correlations_in_pingouin(r: np.ndarray, n: np.ndarray) -> list[float]:
    return list(map(pingouin.bayesfactor_pearson, r.tolist(), n.tolist()))


def compare(random: Random) -> None:
    draw = np.random.default_rng(random.randrange(10**9))
    tests = {
        "t": (("t(x, n)", "cauchy(0, sqrt(2)/2)"), lambda z, n: z, "numpy by hand", t_tests_by_hand),
        "correlation": (
            ("correlation(x, n)", "stretched_beta(1)"),
            lambda z, n: np.tanh(z / np.sqrt(n)),
            "pingouin",
            correlations_in_pingouin,
        ),
    }
    heading("Arrays, for each value", "test", "values", "ours", "peer", "its time", "÷ ours", "right digits")
    for name, (problem, statistic, peer, function) in tests.items():
        formula = se.derive("bf10", *problem, 0)
        for size, arrays in ((100, 50), (1000, 20), (10_000, 5), (100_000, 2)):
            sizes = draw.integers(10, 501, (arrays + 1, size))
            inputs = [(statistic(draw.normal(0, 2.5, size), n), n) for n in sizes]
            ours, _ = seconds_each(lambda x, n, f=formula: np.asarray(f.evaluate(x=x, n=n)), inputs)
            theirs, results = seconds_each(function, inputs)
            x, n = inputs[0]
            truths = formula.evaluate(25, x=x[:_CHECKED], n=n[:_CHECKED]).astype(str)
            digits = correct_digits(results[0][:_CHECKED], truths, 16)
            row(
                name,
                f"{size:,}",
                duration(ours / size),
                peer,
                duration(theirs / size),
                f"{theirs / ours:.2g}",
                digits,
            )
