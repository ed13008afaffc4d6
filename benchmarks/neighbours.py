"""Informed priors, e-values, strengths and regions for t and r, beside scipy by hand.

uv run --group bench python benchmarks/neighbours.py
"""

import warnings
from collections.abc import Callable
from math import inf, sqrt
from random import Random

from peers import CAUCHY, r_input, t_input
from scipy import integrate, optimize, special, stats
from timing import correct_digits, duration, heading, row, seconds_each

import symevidence as se

COUNT = 45  # inputs for each row

Density = Callable[[float], float]


def t_likelihood(t: float, n: int) -> Density:
    return lambda delta: stats.nct.pdf(t, n - 1, delta * sqrt(n))


def r_likelihood(r: float, n: int) -> Density:
    return lambda rho: (
        (1 - rho**2) ** ((n - 1) / 2)
        * (1 - r * rho) ** (1.5 - n)
        * special.hyp2f1(0.5, 0.5, n - 0.5, (1 + r * rho) / 2)
    )


def mass(density: Density, lo: float, hi: float) -> float:
    return integrate.quad(density, lo, hi)[0]


def informed(df: int, loc: float, scale: float, lo: float) -> Callable:
    def bayes_factor(t: float, n: int) -> float:
        likelihood = t_likelihood(t, n)
        marginal = mass(lambda delta: likelihood(delta) * stats.t.pdf(delta, df, loc, scale), lo, inf)
        return marginal / stats.t.sf(lo, df, loc, scale) / stats.t.pdf(t, n - 1)

    return bayes_factor


def below_null(height: Density, posterior: Density, lo: float, hi: float) -> float:
    """The posterior probability that a unimodal height is no more than it is at zero."""
    mode = optimize.minimize_scalar(lambda x: -height(x), bounds=(lo, hi), method="bounded").x
    level = height(0)
    other = optimize.brentq(lambda x: height(x) - level, mode, hi if mode > 0 else lo)
    a, b = sorted((0, other))
    outside = mass(posterior, lo, a) + mass(posterior, b, hi)
    return outside / (outside + mass(posterior, a, b))


def t_by_hand(is_strength: bool) -> Callable:
    def probability(t: float, n: int) -> float:
        likelihood = t_likelihood(t, n)

        def posterior(delta: float) -> float:
            return likelihood(delta) * stats.cauchy.pdf(delta, 0, sqrt(0.5))

        reach = 2 * abs(t) + 10
        ends = ((t + side * reach) / sqrt(n) for side in (-1, 1))
        return below_null(likelihood if is_strength else posterior, posterior, *ends)

    return probability


def r_by_hand(is_strength: bool, prior: Density = lambda rho: stats.beta.pdf(rho, 3, 3, -1, 2)) -> Callable:
    def probability(r: float, n: int) -> float:
        likelihood = r_likelihood(r, n)

        def posterior(rho: float) -> float:
            return likelihood(rho) * prior(rho)

        return below_null(likelihood if is_strength else posterior, posterior, -1, 1)

    return probability


T, R = "t(a, b)", "correlation(a, b)"
STUDENT, SHIFTED, BETA = "student_t(3, 0.35, 0.102)", "cauchy(0.3, 0.707)", "stretched_beta(1/3)"
# Our problem, in the symbols a and b for the inputs in order; the inputs; the same by hand.
ROWS: dict[str, tuple[tuple, Callable, Callable | None]] = {
    "t, Student prior": (("bf10", T, STUDENT, 0), t_input, informed(3, 0.35, 0.102, -inf)),
    "the same, one-sided": (("bf10", T, STUDENT, 0, "greater"), t_input, informed(3, 0.35, 0.102, 0)),
    "t, shifted Cauchy prior": (("bf10", T, SHIFTED, 0), t_input, informed(1, 0.3, 0.707, -inf)),
    "that, one-sided": (("bf10", T, SHIFTED, 0, "greater"), t_input, informed(1, 0.3, 0.707, 0)),
    "t, e-value": (("ev", T, CAUCHY, 0), t_input, t_by_hand(False)),
    "t, strength": (("strength", T, CAUCHY, 0), t_input, t_by_hand(True)),
    "t, HPD region": (("hpd_region", T, CAUCHY, 0), t_input, None),
    "t, RB region": (("rb_region", T, CAUCHY, 0), t_input, None),
    "r, e-value": (("ev", R, BETA, 0), r_input, r_by_hand(False)),
    "the same, with no `scipy.stats`": (
        ("ev", R, BETA, 0),
        r_input,
        r_by_hand(False, lambda x: (1 - x * x) ** 2),
    ),
    "r, strength": (("strength", R, BETA, 0), r_input, r_by_hand(True)),
    "r, HPD region": (("hpd_region", R, BETA, 0), r_input, None),
    "r, RB region": (("rb_region", R, BETA, 0), r_input, None),
}


def compare(random: Random) -> None:
    warnings.simplefilter("ignore")
    sizes = "n = 10", "1e6", "1e9"
    heading(
        "Neighbours, 15 proved digits", "work", "n = 10 to 100", "scipy", "÷ ours", "right digits", *sizes
    )
    for name, (problem, draw, by_hand) in ROWS.items():
        formula = se.derive(*problem)

        def ours(a: float, b: int, formula: se.Formula = formula) -> str:
            return str(formula.evaluate(a=a, b=b))

        # At larger sizes scipy's noncentral t density is often nan, and `quad` then runs to its limit.
        inputs = [draw(random, random.randint(10, 100)) for _ in range(COUNT)]
        seconds, truths = seconds_each(ours, inputs)
        cells = [""] * 3
        if by_hand:
            theirs, results = seconds_each(by_hand, inputs)
            cells = [duration(theirs), f"{theirs / seconds:.3g}", correct_digits(results, truths, 15)]
        others = ([draw(random, n) for _ in range(COUNT // 3)] for n in (10, 10**6, 10**9))
        row(name, duration(seconds), *cells, *(duration(seconds_each(ours, x)[0]) for x in others))


if __name__ == "__main__":
    compare(Random(2027))
