"""Seeded, well-posed problems from the whole catalogue, at sizes from 1 to a billion.

A problem is the arguments of `symevidence.evaluate`. It may also have `same_as`: changes to them that put the
same question to another model. One with a `condition` is for `solve`, and one with `columns` is for arrays.
"""

from collections.abc import Callable
from fractions import Fraction
from math import exp, log, sqrt, tanh
from random import Random
from typing import Any

FACTORS = ["bf10", "bf01", "log_bf10", "posterior_null", "rb"]
POINT_ONLY = [
    "strength",
    "strength_directional",
    "p_value",
    "berger_bound",
    "min_bf01",
    "ev_asymptotic",
    "sev",
]
ANY_NULL = [*FACTORS, *FACTORS, "ev", "ev_against", "posterior_below", "posterior_above"]
ANY_NULL += ["bias_against", "bias_in_favor"]
ESTIMATES = ["marginal", "mle", "map", "mrbe", "plausible_region", "plausible_content", "rb_region"]
ESTIMATES += ["hpd_region", "likelihood_region", "credible_interval", "posterior_quantile"]


class Draw(Random):
    def spread(self, lo: float, hi: float) -> float:
        """Uniform in the logarithm, to three digits."""
        return float(f"{exp(self.uniform(log(lo), log(hi))):.3g}")

    def size(self, least: int = 1) -> int:
        return least - 1 + round(exp(self.uniform(0, log(self.choice([30, 1e3, 1e9])))))

    def score(self) -> float:
        """How many standard errors the data are from the null."""
        return self.choice([self.gauss(0, 2), self.gauss(0, 2), self.gauss(0, 8), self.gauss(0, 300)])

    def count(self, n: int, rate: float) -> int:
        near = round(n * rate + self.score() * sqrt(n * rate * (1 - rate)))
        return self.choice([0, n, self.randint(0, n), *[min(n, max(0, near))] * 5])

    def shape(self) -> float:
        return self.choice([1, 0.5, 2, self.spread(0.1, 20), self.spread(0.1, 20), self.spread(1, 9000)])

    def line_prior(self) -> str:
        loc, scale = self.choice([0, 0, round(self.gauss(0, 1), 2)]), self.spread(0.02, 20)
        one = [f"{name}({loc}, {scale})" for name in ("normal", "cauchy", "cauchy", "laplace", "moment")]
        one += [
            f"student_t({self.spread(0.7, 30)}, {loc}, {scale})",
            f"uniform({-1 - scale:.4g}, {2 + scale:.4g})",
        ]
        return self.choice([*one, f"mixture(0.3, {one[0]}, normal(0.2, 2))", f"truncated({one[1]}, -1, 2)"])

    def unit_prior(self) -> str:
        beta = f"beta({self.shape()}, {self.shape()})"
        normal = f"truncated(normal(0.4, {self.spread(0.02, 5)}), 0, 1)"
        return self.choice([beta, beta, beta, "flat", normal, f"mixture(0.4, {beta}, beta(3, 2))"])

    def positive_prior(self) -> str:
        a, b = self.shape(), self.spread(0.01, 100)
        half_cauchy = f"truncated(cauchy(0, {b}), 0, inf)"
        return self.choice(
            [f"gamma({a}, {b})", f"inverse_gamma({a}, {b})", half_cauchy, f"pareto({a}, 0.01)"]
        )


def _text(x: float) -> str:
    return f"{x:.11g}"


def _one_parameter(draw: Draw, name: str) -> tuple[str, str, float, float]:
    """The model, a prior, a null, and the standard error."""
    n, z = draw.size(3 if name == "correlation" else 2 if name == "t" else 1), draw.score()
    if name == "normal":
        sd, null = draw.spread(0.01, 100), draw.choice([0, 0, 0.37])
        return f"normal({n}, {_text(null + z * sd / sqrt(n))}, {sd})", draw.line_prior(), null, sd / sqrt(n)
    if name == "t":
        groups = draw.choice([f"{n}", f"{n}, {draw.size()}"])
        return f"t({z:.3f}, {groups})", draw.line_prior(), 0, 1 / sqrt(n)
    if name == "correlation":
        r = max(-0.9999, min(0.9999, tanh(z / sqrt(n))))
        prior = draw.choice(
            [f"stretched_beta({draw.spread(0.05, 2)})", "stretched_beta(1)"] * 2
            + ["truncated(normal(0.2, 0.3), -1, 1)"]
        )
        return f"correlation({r:.6g}, {n})", prior, 0, 1 / sqrt(n)
    if name == "kendall":
        prior = draw.choice([f"kendall_beta({draw.spread(0.1, 2)})", "truncated(normal(0.2, 0.3), -1, 1)"])
        return f"kendall({tanh(z / sqrt(n)) * 0.9999:.6g}, {n + 2})", prior, 0, 1 / sqrt(n)
    if name == "estimate":
        error, df = draw.spread(0.01, 30), draw.choice(["", f", {n + 1}"])
        return f"estimate({z * error:.6g}, {error}{df})", draw.line_prior(), 0, error
    if name in ("binomial", "negative_binomial"):
        null = draw.choice([0.5, round(draw.uniform(0.02, 0.98), 2)])
        k = draw.count(n, null)
        data = f"{n}, {k}" if name == "binomial" else f"{max(k, 1)}, {n}"
        return f"{name}({data})", draw.unit_prior(), null, 0.4 / sqrt(n)
    null, factor = draw.spread(0.1, 50), exp(max(-8, min(8, z / sqrt(n))))
    data = {
        "poisson": f"{draw.choice([0, *[round(n * factor)] * 7])}, {_text(n / null)}",
        "exponential": f"{n}, {_text(n * factor / null)}",
        "normal_variance": f"{n}, {_text(n * factor * null)}",
        "uniform": f"{n}, {_text(null * exp(-min(2, abs(z) / n)) * (1 - 1e-10))}",
    }
    return f"{name}({data[name]})", draw.positive_prior(), null, null / (n if name == "uniform" else sqrt(n))


def one_parameter(name: str) -> Callable[[Draw], dict[str, Any]]:
    def problem(draw: Draw) -> dict[str, Any]:
        model, prior, null, error = _one_parameter(draw, name)
        quantity = draw.choice(ANY_NULL + POINT_ONLY + ESTIMATES)
        found = {"quantity": quantity, "model": model, "prior": prior, "null": null}
        step = min(error * draw.spread(0.1, 5), 0.015)
        if quantity in ANY_NULL and draw.random() < 0.25:
            found["null"] = f"[{_text(null - step)}, {_text(null + step)}]"
        elif quantity not in ESTIMATES and not (name == "uniform" and draw.random() < 0.9):
            found["alternative"] = draw.choice(["two-sided", "two-sided", "greater", "less"])
        if quantity.startswith("bias"):
            found["at"] = _text(null + step / 2)
        if quantity.startswith("ev") and quantity != "ev_asymptotic" and draw.random() < 0.2:
            found["reference"] = "prior"
        if quantity == "min_bf01" and found.get("alternative") == "two-sided" and name != "uniform":
            found["over"] = draw.choice(["all", "symmetric", "unimodal_symmetric", "sellke"])
        if quantity in ("rb", "strength") and found["null"] == null and draw.random() < 0.3:
            found["delta"] = _text(step)
        return found

    return problem


def design(draw: Draw) -> dict[str, Any]:
    n, scale = draw.size(3), draw.spread(0.1, 2)
    model, prior, null, error = draw.choice(
        [
            (f"t(1, {n}, {n})", f"cauchy(0, {scale})", 0, 1.4),
            (f"t(1, {n})", f"normal(0, {scale})", 0, 1),
            (f"normal({n}, 0, 2)", f"cauchy(0, {scale})", 0, 2),
            (f"estimate(0, {_text(1 / sqrt(n))}, {n})", draw.line_prior(), 0, 1),
            (f"correlation(0, {n})", f"stretched_beta({scale})", 0, 0.4),
            (f"binomial({n}, 1)", f"beta({scale}, {scale})", 0.5, 0.2),
        ]
    )
    at = _text(null + draw.uniform(0, 4) * error / sqrt(n))
    side = draw.choice(["two-sided", "greater"])
    options = {"at": at, "threshold": draw.choice([1, 3, 10]), "alternative": side}
    return {"quantity": "power", "model": model, "prior": prior, "null": null, **options}


def summary(draw: Draw) -> dict[str, Any]:
    """Under priors that have the moments."""
    model, prior, _, _ = _one_parameter(draw, name := draw.choice(["normal", "t", "binomial", "kendall"]))
    quantities = ["posterior_mean", "posterior_sd"] + ["prior_conflict"] * (name in ("normal", "binomial"))
    return {"quantity": draw.choice(quantities), "model": model, "prior": prior}


def noncentrality(draw: Draw) -> dict[str, Any]:
    df, mean = draw.randint(1, 30), abs(draw.score()) + 0.01
    model = draw.choice([f"chi_square({df * mean:.4g}, {df})", f"f({mean:.4g}, {df}, {draw.size(3)})"])
    prior = draw.choice([f"gamma({df / 2 + 1}, {draw.spread(0.01, 2)})", draw.positive_prior()])
    quantity = draw.choice([*FACTORS[:4], "p_value", "posterior_quantile", "min_bf01"])
    return {"quantity": quantity, "model": model, "prior": prior, "null": 0}


def anova(draw: Draw) -> dict[str, Any]:
    n, scale = draw.size(2), draw.spread(0.05, 2)
    found = {"quantity": draw.choice(["bf10", "log_bf01", "p_value"]), "prior": f"jzs({scale})", "null": 0}
    if draw.random() < 0.25:
        t = round(draw.score(), 2)
        same = {"model": f"t({t}, {n}, {n})", "prior": f"cauchy(0, sqrt(2)*{scale})"}
        return found | {"model": f"anova(f=({t})^2, df1=1, df2={2 * n - 2})", "same_as": same}
    a, b = draw.randint(2, 6), draw.randint(2, 4)
    factors, rows = draw.choice(
        [
            (f"between={{A: {a}, B: {b}}}", ["A", "B", "A*B"]),
            (f"within={{A: {a}}}", ["A", "subject"]),
            (f"between={{B: {b}}}, within={{A: {a}}}", ["A", "B", "A*B", "subject"]),
        ]
    )
    table = ", ".join(f"{row}: {draw.score() ** 2 / 4 + 0.01:.4g}" for row in rows)
    found["model"] = f"anova({factors}, n={n}, f={{{table}}})"
    if draw.random() < 0.3:
        return found | {"quantity": "bf_inclusion", "of": "A", "models": draw.choice(["all", "matched"])}
    return found | {"null": "A*B = 0" if "B" in rows else 0}


def contingency(draw: Draw) -> dict[str, Any]:
    rows, columns, n = draw.choice([2, 2, 3, 6]), draw.choice([2, 2, 4]), draw.size()
    cells = [[1 + draw.count(n, 0.3) for _ in range(columns)] for _ in range(rows)]
    fixed = draw.choice(["none", "total", "rows", "columns", *["both", "rows"] * (rows == columns == 2)])
    quantity = draw.choice(["bf10", "log_bf01", "p_value", "bic_bf01" if fixed == "total" else "bf01"])
    found = {"quantity": quantity, "model": f"contingency({cells}, {fixed})", "null": "independence"}
    if fixed == "rows" and rows == columns == 2 and quantity != "p_value":
        counts = ", ".join(f"{sum(row)}, {row[0]}" for row in cells)
        same = {"model": f"two_binomials({counts})", "prior": "beta(1, 1)", "null": "equal"}
        return found | {"prior": "dirichlet(1)", "same_as": same}
    return found | {"prior": f"dirichlet({draw.choice([1, 1, 2.5])})"}


def several_t(draw: Draw) -> dict[str, Any]:
    sizes, effect = [draw.size(2) for _ in range(draw.choice([2, 3, 8]))], draw.gauss(0, 2)
    t = [round(draw.gauss(effect * sqrt(n / max(sizes)), draw.choice([1, 1, 5])), 2) for n in sizes]
    quantity = draw.choice(["bf10", "bf10", "log_bf01", "posterior_below", "posterior_mean"])
    prior = draw.choice([f"cauchy(0, {draw.spread(0.1, 2)})", draw.line_prior()])
    side = "two-sided" if quantity.startswith("posterior") else draw.choice(["two-sided", "greater"])
    return {"quantity": quantity, "model": f"t({t}, {sizes})", "prior": prior, "null": 0, "alternative": side}


def statements(draw: Draw) -> dict[str, Any]:
    n, scale = draw.choice([3, 8, 40, 500]), draw.spread(0.01, 100)
    shift, prior = draw.score() / sqrt(n), draw.positive_prior()
    y = [round(draw.gauss(shift, 1) * scale, 5) for _ in range(n)]
    waits = [round(draw.expovariate(1 / scale), 6) + 1e-6 for _ in range(n)]
    total, squares = (sum(Fraction(str(x)) ** power for x in y) for power in (1, 2))
    t = f"({total})*sqrt({(n - 1) / (n * squares - total**2)})"
    quantity = draw.choice(["bf10", "bf10", "posterior_below", "ev", "credible_interval"])
    model, data, priors, null = draw.choice(
        [
            ("y ~ normal(m, s)", y, "m ~ cauchy(0, s/2); s ~ jeffreys", "m = 0"),
            (f"y ~ normal(m, {scale})", y, "m ~ laplace(0, 2)", "m = 0"),
            ("y ~ exponential(r)", waits, f"r ~ {prior}", "r = 1"),
            ("y ~ gamma(k, r)", waits, "k ~ gamma(2, 1); r ~ gamma(1, 1)", "k = 1"),
            ("y ~ lognormal(m, s)", waits, "m ~ normal(0, 3*s); s ~ jeffreys", "m = 0"),
            (f"y ~ logistic(m, {scale})", y[:40], f"m ~ normal(0, {scale})", "m = 0"),
        ]
    )
    found = {"quantity": quantity, "model": model, "prior": priors, "null": null, "data": {"y": data}}
    named = {
        f"y ~ normal(m, {scale})": (f"normal({n}, {total / n}, {scale})", "laplace(0, 2)", 0),
        "y ~ exponential(r)": (f"exponential({n}, {sum(Fraction(str(x)) for x in waits)})", prior, 1),
    }
    if quantity in ("bf10", "posterior_below"):
        named["y ~ normal(m, s)"] = f"t({t}, {n})", "cauchy(0, 1/2)", 0
    if model in named:
        found["same_as"] = dict(zip(("model", "prior", "null"), named[model], strict=True), data=None)
    return found


def reverse(draw: Draw) -> dict[str, Any]:
    n, t, scale = draw.size(3), round(draw.gauss(0, 3), 2), draw.spread(0.1, 2)
    found = {"condition": f"{draw.choice(['bf10', 'bf01'])} > {draw.choice([1, 3, 10])}", "null": 0}
    model, prior = draw.choice(
        [
            (f"t({t}, {n})", "cauchy(0, x)"),
            (f"t(x, {n}, {n})", f"cauchy(0, {scale})"),
            (f"estimate({t}, 1)", "normal(0, x)"),
            (f"anova(f={t * t + 0.1:.3f}, df1=2, df2={3 * n - 3})", "jzs(x)"),
            ("t(t, x)", f"cauchy(0, {scale})"),
        ]
    )
    if model == "t(t, x)":
        found |= {"condition": f"power >= {draw.choice([0.5, 0.8, 0.95])}", "at": draw.spread(0.03, 1.5)}
    return found | {"model": model, "prior": prior}


def arrays(draw: Draw) -> dict[str, Any]:
    sizes = [draw.size(3) for _ in range(draw.choice([300, 1500]))]
    scores = [round(draw.gauss(0, draw.choice([1, 1, 3])), draw.choice([2, 20])) for _ in sizes]
    shares = [tanh(z / sqrt(n)) for z, n in zip(scores, sizes, strict=True)]
    counts = [round(n * (1 + share) / 2) for share, n in zip(shares, sizes, strict=True)]
    scale = draw.spread(0.05, 2)
    model, prior, null, x = draw.choice(
        [
            ("t(x, n)", f"cauchy(0, {scale})", 0, scores),
            ("t(x, n, 25)", f"cauchy(0, {scale})", 0, scores),
            ("correlation(x, n)", f"stretched_beta({scale})", 0, shares),
            ("binomial(n, x)", f"beta({scale}, 2)", 0.5, counts),
            ("normal(n, x, 1)", f"normal(0, {scale})", 0, shares),
        ]
    )
    quantity = draw.choice(FACTORS)
    return {
        "quantity": quantity,
        "model": model,
        "prior": prior,
        "null": null,
        "columns": {"x": x, "n": sizes},
    }


def regression(draw: Draw) -> dict[str, Any]:
    p = draw.randint(1, 20)
    n = draw.size(p + 2)
    r2 = draw.choice([0, 0.99, 3e-7, round(draw.random(), 3) * 0.999, min(0.9, draw.spread(0.1, 50) * p / n)])
    scale = draw.spread(0.1, 2)
    prior = draw.choice([f"zellner_siow({scale})", f"hyper_g({2 + scale:.4g})", f"point({n})"])
    quantity = draw.choice([*FACTORS, "p_value"])
    return {"quantity": quantity, "model": f"regression({_text(r2)}, {n}, {p})", "prior": prior, "null": 0}


def two_binomials(draw: Draw) -> dict[str, Any]:
    n1, n2, rate = draw.size(), draw.size(), draw.uniform(0.05, 0.95)
    quantity = draw.choice(["bf10", "bf10", "posterior_null", "ev"])
    side = draw.choice(["two-sided", "greater", "less"]) if quantity != "ev" else "two-sided"
    model = f"two_binomials({n1}, {draw.count(n1, rate)}, {n2}, {draw.count(n2, rate)})"
    prior = draw.choice(["beta(1, 1)", "beta(2, 3.5)"])
    return {"quantity": quantity, "model": model, "prior": prior, "null": "equal", "alternative": side}


def multinomial(draw: Draw) -> dict[str, Any]:
    n = draw.size()
    counts = [draw.count(n, share) + (share == 0.5) for share in (0.25, 0.5, 0.25)]
    null, prior = (
        draw.choice(["hardy_weinberg", "[1/4, 1/2, 1/4]"]),
        draw.choice(["[1, 1, 1]", "[2, 1.5, 3]"]),
    )
    quantity = draw.choice(["bf10", "bf10", "posterior_null", "ev"])
    return {
        "quantity": quantity,
        "model": f"multinomial({counts})",
        "prior": f"dirichlet({prior})",
        "null": null,
    }


def normal_unknown_sd(draw: Draw) -> dict[str, Any]:
    n, sd = draw.size(2), draw.spread(0.01, 100)
    prior = f"normal_inverse_gamma(0, {draw.spread(0.1, 10)}, {draw.shape()}, {draw.spread(0.1, 10)})"
    model = f"normal_unknown_sd({n}, {_text(draw.score() * sd / sqrt(n))}, {sd})"
    return {"quantity": draw.choice([*FACTORS, "ev", "p_value"]), "model": model, "prior": prior, "null": 0}


_NAMES = ["normal", "t", "binomial", "correlation", "negative_binomial", "poisson", "exponential"]
_KINDS = [*map(one_parameter, [*_NAMES, "normal_variance", "uniform", "normal", "binomial"])]
_KINDS += [
    regression,
    two_binomials,
    multinomial,
    normal_unknown_sd,
    *map(one_parameter, ["kendall", "estimate"]),
]
_KINDS += [design, summary, noncentrality, anova, contingency, several_t, statements, reverse, arrays]


def draw_problem(seed: int) -> dict[str, Any]:
    return _KINDS[seed % len(_KINDS)](Draw(seed))
