"""An example of each distribution and of each model with several parameters, as text and on a grid."""

from dataclasses import dataclass
from math import comb, lgamma, log, pi

import numpy as np

STEPS = np.linspace(-1, 1, 601)
log_gamma = np.vectorize(lgamma)


def line(centre, width):
    """Points, and the weights of the trapezoid rule after a change of variable."""
    return centre + width * np.sinh(5 * STEPS), 5 * width * np.cosh(5 * STEPS) / 300


def half_line(centre):
    x = centre * np.exp(7 * STEPS)
    return x, 7 * x / 300


def unit():
    x = 1 / (1 + np.exp(-14 * STEPS))
    return x, 14 * x * (1 - x) / 300


def normal(x, mean, sd):
    return -((x - mean) ** 2) / (2 * sd**2) - np.log(sd) - log(2 * pi) / 2


def gamma(x, shape, rate):
    return shape * np.log(rate) - log_gamma(shape) + (shape - 1) * np.log(x) - rate * x


def inverse_gamma(x, shape, scale):
    return gamma(1 / x, shape, scale) - 2 * np.log(x)


def beta(x, a, b):
    return lgamma(a + b) - lgamma(a) - lgamma(b) + (a - 1) * np.log(x) + (b - 1) * np.log1p(-x)


def binomial(k, n, p):
    return log(comb(n, k)) + k * np.log(p) + (n - k) * np.log1p(-p)


def poisson(k, rate):
    return k * np.log(rate) - rate - lgamma(k + 1)


def logistic(x, loc, scale):
    return -2 * np.logaddexp((x - loc) / (2 * scale), (loc - x) / (2 * scale)) - np.log(scale)


@dataclass
class Example:
    """The functions are logarithms, of two parameters u and v; `of` is u, or None if only tests are defined.

    `at_null` gives u under the null, where v has the prior `null_prior`, or else its own.
    """

    model: str
    data: str | None
    prior: str
    null: str
    of: str | None
    axes: tuple
    likelihood: object
    prior_of_u: object
    prior_of_v: object
    at_null: object
    with_sets: bool = False  # whether ev and the median are checked, which take longer
    null_prior: object = None
    fixed_v: float | None = None  # where the null fixes that too

    def expected(self):
        """Each quantity's value, options and tolerance. A set's edge cuts through cells, so is less exact."""
        (u, du), (v, dv) = self.axes
        with np.errstate(over="ignore", divide="ignore"):
            height = self.likelihood(u[:, None], v) + self.prior_of_u(u[:, None], v) + self.prior_of_v(v)
            at_null = self.likelihood(self.at_null(v), self.fixed_v or v)
        mass = np.exp(height) * du[:, None] * dv
        total = mass.sum()
        null = (np.exp(at_null + (self.null_prior or self.prior_of_v)(v)) * dv).sum()
        marginal = mass.sum(axis=1) / total
        mean = marginal @ u
        median = np.interp(0.5, np.cumsum(marginal) - marginal / 2, u)
        found = {"bf10": (total / null, {}, 1e-5), "posterior_null": (null / (null + total), {}, 1e-5)}
        if self.of:
            found["posterior_mean"] = mean, {"of": self.of}, 1e-5
            found["posterior_sd"] = np.sqrt(marginal @ (u - mean) ** 2), {"of": self.of}, 1e-4
        if self.with_sets:
            top = (at_null + self.prior_of_u(self.at_null(v), v) + self.prior_of_v(v)).max()
            found["ev"] = mass[height <= top].sum() / total, {}, 2e-2
            found["posterior_quantile"] = median, {"of": self.of}, 1e-3
        return found


Y, K = [1.18, 1.41, 0.85, 0.55, 1.65, 2.98, 0.61], [3, 0, 2, 5, 1, 1, 4]
X, Z = [-0.8, 0.8, 1.5, -1.8, 0.6, -1.0, 0.1], [0, 1, 1, 0, 0, 1, 1]
SE = [0.2, 0.3, 0.25, 0.4, 0.35, 0.5, 0.2]
MEAN, SD = np.mean(Y), np.std(Y, ddof=1)


def over(density, *lists):
    return lambda u, v: sum(density(*row, u, v) for row in zip(*lists, strict=True))


def zero(*_):
    return 0


EXAMPLES = [
    Example(
        "y ~ normal(m, sqrt(v))",
        f"y = {Y}",
        "m ~ normal(0.5, sqrt(v)); v ~ inverse_gamma(3, 2)",
        "m = 0.6",
        "m",
        (line(1, 0.3), half_line(1)),
        over(lambda y, m, v: normal(y, m, v**0.5), Y),
        lambda m, v: normal(m, 0.5, v**0.5),
        lambda v: inverse_gamma(v, 3, 2),
        lambda v: 0.6,
        True,
    ),
    Example(
        f"normal_unknown_sd(7, {MEAN}, {SD})",
        None,
        "normal_inverse_gamma(0.5, 2, 3, 2)",
        "0.6",
        "mu",
        (line(1, 0.3), half_line(1)),
        over(lambda y, m, v: normal(y, m, v**0.5), Y),
        lambda m, v: normal(m, 0.5, (v / 2) ** 0.5),
        lambda v: inverse_gamma(v, 3, 2),
        lambda v: 0.6,
        True,
        lambda v: inverse_gamma(v, 3.5, 2.01),
    ),
    Example(
        "y ~ lognormal(m, s)",
        f"y = {Y}",
        "m ~ student_t(4, 0, s); s ~ jeffreys",
        "m = 0",
        "m",
        (line(0, 0.2), half_line(0.6)),
        over(lambda y, m, s: normal(log(y), m, s), Y),
        lambda m, s: log(3 / 8) - np.log(s) - 2.5 * np.log1p(m**2 / (4 * s**2)),
        lambda s: -np.log(s),
        zero,
    ),
    Example(
        "y ~ weibull(k, s)",
        f"y = {Y}",
        "k ~ gamma(3, 2); s ~ lognormal(0, 0.7)",
        "k = 1",
        "k",
        (half_line(0.1), half_line(1)),
        over(lambda y, k, s: np.log(k / s) + (k - 1) * np.log(y / s) - (y / s) ** k, Y),
        lambda k, s: gamma(k, 3, 2),
        lambda s: normal(np.log(s), 0, 0.7) - np.log(s),
        lambda s: 1,
    ),
    Example(
        "y ~ gamma(a, b)",
        f"y = {Y}",
        "a ~ exponential(0.5); b ~ gamma(2, 1)",
        "a = 1",
        "a",
        (half_line(1), half_line(1)),
        over(gamma, Y),
        lambda a, b: gamma(a, 1, 0.5),
        lambda b: gamma(b, 2, 1),
        lambda b: 1,
        True,
    ),
    Example(
        "y ~ nakagami(a, w)",
        f"y = {Y}",
        "a ~ gamma(2, 1); w ~ inverse_gamma(3, 2)",
        "a = 1",
        "a",
        (half_line(1), half_line(1)),
        over(lambda y, a, w: gamma(y * y, a, a / w), Y),
        lambda a, w: gamma(a, 2, 1),
        lambda w: inverse_gamma(w, 3, 2),
        lambda w: 1,
    ),
    Example(
        "y ~ logistic(m, s)",
        f"y = {Y}",
        "m ~ normal(0, 2); s ~ gamma(3, 4)",
        "m = 1",
        "m",
        (line(1, 0.3), half_line(0.5)),
        over(logistic, Y),
        lambda m, s: normal(m, 0, 2),
        lambda s: gamma(s, 3, 4),
        lambda s: 1,
    ),
    Example(
        "z ~ bernoulli(1/(1 + exp(-a - b*x)))",
        f"z = {Z}; x = {X}",
        "a ~ normal(0, 1); b ~ normal(0, 2)",
        "b = 0",
        "b",
        (line(1, 1), line(0, 1)),
        over(lambda z, x, b, a: z * (a + b * x) - np.logaddexp(0, a + b * x), Z, X),
        lambda b, a: normal(b, 0, 2),
        lambda a: normal(a, 0, 1),
        zero,
    ),
    Example(
        "k ~ poisson(r*exp(b*x))",
        f"k = {K}; x = {X}",
        "b ~ normal(0, 0.3); r ~ gamma(2, 1)",
        "b = 0",
        "b",
        (line(0, 0.1), half_line(2)),
        over(lambda k, x, b, r: poisson(k, r * np.exp(b * x)), K, X),
        lambda b, r: normal(b, 0, 0.3),
        lambda r: gamma(r, 2, 1),
        zero,
    ),
    Example(
        "k ~ geometric(p); z ~ binomial(1, q)",
        f"k = {K}; z = {Z}",
        "p ~ beta(2, 3); q ~ beta(2, 2)",
        "p = q",
        "p",
        (unit(), unit()),
        over(lambda k, z, p, q: np.log(p) + k * np.log1p(-p) + binomial(z, 1, q), K, Z),
        lambda p, q: beta(p, 2, 3),
        lambda q: beta(q, 2, 2),
        lambda q: q,
        True,
    ),
    Example(
        "y ~ exponential(a); k ~ poisson(b/2)",
        f"y = {Y}; k = 3",
        "a ~ gamma(2, 1); b ~ gamma(3, 2)",
        "a = b",
        "a",
        (half_line(1), half_line(1)),
        lambda a, b: sum(gamma(y, 1, a) for y in Y) + poisson(3, b / 2),
        lambda a, b: gamma(a, 2, 1),
        lambda b: gamma(b, 3, 2),
        lambda b: b,
        True,
    ),
    Example(
        "y[i] ~ normal(t[i], se[i]); t[i] ~ normal(m, s)",
        f"y = {Y}; se = {SE}",
        "m ~ normal(0, 1); s ~ posterior(exponential(2, 3), gamma(1, 1))",
        "m = 0",
        "m",
        (line(1, 0.3), half_line(1)),
        over(lambda y, e, m, s: normal(y, m, (e * e + s * s) ** 0.5), Y, SE),
        lambda m, s: normal(m, 0, 1),
        lambda s: gamma(s, 3, 4),
        zero,
    ),
    Example(
        "k[i] ~ poisson(r[i]); r[i] ~ gamma(a, b)",
        f"k = {K}",
        "a ~ gamma(3, 1); b ~ gamma(2, 2)",
        "a = 1",
        "a",
        (half_line(1), half_line(1)),
        over(lambda k, a, b: log_gamma(a + k) - log_gamma(a) + a * np.log(b) - (a + k) * np.log1p(b), K),
        lambda a, b: gamma(a, 3, 1),
        lambda b: gamma(b, 2, 2),
        lambda b: 1,
    ),
    Example(
        "two_binomials(7, 5, 9, 2)",
        None,
        "beta(2, 3)",
        "equal",
        "p1",
        (unit(), unit()),
        lambda p, q: binomial(5, 7, p) + binomial(2, 9, q),
        lambda p, q: beta(p, 2, 3),
        lambda q: beta(q, 2, 3),
        lambda q: q,
        True,
    ),
    Example(
        "contingency([[5, 2], [2, 7]], fixed=rows)",
        None,
        "dirichlet(1)",
        "independence",
        "theta_1[1]",
        (unit(), unit()),
        lambda p, q: binomial(5, 7, p) + binomial(2, 9, q),
        zero,
        zero,
        lambda q: q,
        True,
    ),
    # Cells of u, (1 - u) v and (1 - u)(1 - v), of which u and v are independent betas.
    Example(
        "multinomial([6, 3, 4])",
        None,
        "dirichlet([2, 1, 3])",
        "[0.4, 0.3, 0.3]",
        "theta[1]",
        (unit(), unit()),
        lambda u, v: binomial(6, 13, u) + binomial(3, 7, v),
        lambda u, v: beta(u, 2, 4),
        lambda v: beta(v, 1, 3),
        lambda v: 0.4,
        fixed_v=0.5,
    ),
    # Four groups of 15, whose sums of squares are gammas, given g and the error variance.
    Example(
        "anova(between={A: 4}, n=15, ss={A: 12.6, error: 56})",
        None,
        "jzs(fixed=0.5)",
        "0",
        None,
        (half_line(1), half_line(1)),
        lambda g, v: gamma(12.6, 3 / 2, 1 / (2 * v * (1 + 15 * g))) + gamma(56, 56 / 2, 1 / (2 * v)),
        lambda g, v: inverse_gamma(g, 1 / 2, 0.5**2 / 2),
        lambda v: -np.log(v),
        zero,
    ),
    Example(
        "regression(r2=0.3, n=25, p=4)",
        None,
        "zellner_siow(0.354)",
        "0",
        None,
        (half_line(20), half_line(0.04)),
        lambda g, v: gamma(0.3, 4 / 2, 1 / (2 * v * (1 + g))) + gamma(0.7, 20 / 2, 1 / (2 * v)),
        lambda g, v: inverse_gamma(g, 1 / 2, 25 * 0.354**2 / 2),
        lambda v: -np.log(v),
        zero,
    ),
]
