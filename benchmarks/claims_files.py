"""Generated claims, no two of which have the same numbers.

A tenth are wrong, a fifth have a rounded input, and one in twenty is a formula.
"""

from pathlib import Path
from random import Random

import symevidence as se
from symevidence.claims import dump_claims

# The quantities, the model, the prior, the null, and the input that may have been rounded.
_PROBLEMS = (
    ("bf10 bf01 log_bf10 p_value", "t(t={z}, n1={n})", "cauchy(0, {r})", "0", "t"),
    ("bf10 bf01 posterior_null", "t(t={z}, n1={n}, n2={m})", "cauchy(0, sqrt(2)/2)", "0", "t"),
    ("bf10", "t(t={z}, n1={n})", "normal(0.3, {r})", "0", "t"),
    ("bf10 p_value", "correlation(r={p}, n={n})", "stretched_beta(1)", "0", "r"),
    ("bf01 rb ev posterior_mean", "binomial(n={n}, k={k})", "beta({a}, {a})", "0.5", None),
    ("bf01 ev strength min_bf01", "normal(n={n}, mean={p}, sd=2)", "normal(0, {r})", "0", "mean"),
    ("bf10 posterior_sd", "poisson({k}, {n})", "gamma({a}, {r})", "0.5", None),
    ("bf10", "regression(r2={p}, n={n}, p={a})", "zellner_siow({r})", "0", "r2"),
    ("bf10", "anova(f={z}, df1=2, df2={df})", "jzs", "0", "f"),
    ("bf10", "contingency([[{k}, {n}], [{a}, {m}]], fixed=rows)", "dirichlet(1)", "independence", None),
    ("bf10", "two_binomials({n}, {k}, {m}, {a})", "beta(1, 1)", "equal", None),
    ("bf01 posterior_mean", "y ~ normal(mu, 1)", "mu ~ normal(0, {r})", "mu = 0", None),
)
_FORMULAS = (
    ("normal({n}, x, 1)", "normal(0, s)", "0", r"\sqrt{{1+{n}s^2}}\,e^{{-{n}^2x^2s^2/(2+2\cdot {n}s^{j})}}"),
    ("binomial({n}, k)", "beta(a, b)", "0.5", r"B_{{01}} = \frac{{B(a, b)}}{{{j}^{{{n}}} B(a+k, b+{n}-k)}}"),
)


def draw_claim(random: Random) -> dict[str, object]:
    n, is_wrong = random.randint(12, 300), random.random() < 0.1
    numbers = {"n": n, "m": random.randint(12, 300), "k": random.randint(n // 3, 2 * n // 3), "df": 3 * n}
    numbers |= {"a": random.randint(1, 5), "j": 2 + is_wrong}
    ranges = {"z": (0.2, 4), "p": (0.05, 0.5), "r": (0.4, 1.4)}
    numbers |= {name: f"{random.uniform(*ends):.2f}" for name, ends in ranges.items()}
    if random.random() < 0.05:
        texts = (text.format(**numbers) for text in random.choice(_FORMULAS))
        return {"quantity": "bf01", **dict(zip(("model", "prior", "null", "formula"), texts, strict=True))}
    quantities, model, prior, null, rounded = random.choice(_PROBLEMS)
    claim = {"quantity": random.choice(quantities.split()), "model": model.format(**numbers)}
    claim |= {"prior": prior.format(**numbers), "null": null}
    if "~" in model:
        claim["data"] = f"y = {[round(random.gauss(0.4, 1), 2) for _ in range(8)]}"
    value = float(se.evaluate(**claim, digits=6)) * (1.5 if is_wrong else 1)
    is_rounded = rounded and random.random() < 0.35
    return claim | {"printed": f"{value:.2e}", "rounded": [rounded] if is_rounded else None}


def write_claims(path: Path, count: int, random: Random) -> None:
    path.write_text(dump_claims(draw_claim(random) for _ in range(count)), encoding="utf-8")
