"""Seeded, well-posed problems from the whole catalogue, at sizes from 1 to a billion."""

from collections.abc import Callable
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
ESTIMATES += ["hpd_region", "likelihood_region"]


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
_KINDS += [regression, two_binomials, multinomial, normal_unknown_sd]


def draw_problem(seed: int) -> dict[str, Any]:
    """Arguments for `symevidence.evaluate`."""
    return _KINDS[seed % len(_KINDS)](Draw(seed))
