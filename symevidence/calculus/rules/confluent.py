"""Kernels of the central and noncentral chi-square and F densities."""

from sympy import Expr, S, beta, exp, gamma, oo

from symevidence.calculus.kernels import coefficients
from symevidence.calculus.rules.base import Closed, Task
from symevidence.calculus.rules.powers import DIVERGES
from symevidence.calculus.tidy import tidy
from symevidence.special import BetaMass, Hyp2F1
from symevidence.special.confluent import Confluent, Hyp1F1
from symevidence.special.variables import depends


def gamma_mixture(task: Task) -> Closed | None:
    """x^(s - 1) exp(-rate x) times 0F1 or 1F1 of a multiple of x."""
    kernel, x, ask = task.kernel, task.kernel.x, task.context
    series = kernel.only(Confluent)
    if (task.a, task.b) != (0, oo) or series is None:
        return None
    *upper, b, z = series.args
    argument, exponent = coefficients(z, x, 1), coefficients(kernel.exponent, x, 1)
    if not (argument and argument[0] == 0 and exponent and len(exponent) == 2):
        return None
    if set(kernel.powers) - {x, series} or any(depends(parameter, x) for parameter in (*upper, b)):
        return None
    shape, rate = tidy(kernel.powers.get(x, S.Zero) + 1), tidy(-exponent[1])
    if not ask.less(0, shape):
        return DIVERGES
    if not ask.less(argument[1] if upper else S.Zero, rate):
        return None
    value = (
        exp(exponent[0])
        * gamma(shape)
        * rate**-shape
        * _raised(task, upper, shape, b, tidy(argument[1] / rate))
    )
    reason = "Integrate the series term by term: the gamma integrals sum to a hypergeometric function."
    return Closed("gamma mixture", reason, value)


def _raised(task: Task, upper: list[Expr], shape: Expr, b: Expr, z: Expr) -> Expr:
    """The series with `shape` as one more upper parameter. It is elementary if that is b or b + 1."""
    if task.context.equal(shape, b + 1):
        return (1 - z) ** (-upper[0] - 1) * (1 + (upper[0] - b) * z / b) if upper else exp(z) * (1 + z / b)
    if task.context.equal(shape, b):
        return (1 - z) ** -upper[0] if upper else exp(z)
    return Hyp2F1(*upper, shape, b, z) if upper else Hyp1F1(shape, b, z)


def beta_prime(task: Task) -> Closed | None:
    """x^(a - 1) (c + d x)^(-a - b), over a part of the positive numbers."""
    lines, ask = task.kernel.lines(), task.context
    if task.kernel.exponent != 0 or lines is None or len(lines) != 2 or not ask.at_most(0, task.lo):
        return None
    rising, (c, d, power) = lines if lines[0].intercept == 0 else lines[::-1]
    a, b = tidy(rising.power + 1), tidy(-power - rising.power - 1)
    if rising.intercept != 0 or not all(ask.less(0, x) for x in (rising.slope, c, d, a, b)):
        return None
    ends = (S.One if end is oo else tidy(d * end / (c + d * end)) for end in (task.a, task.b))
    scale = rising.slope**rising.power * c**-b * d**-a
    reason = "The kernel is that of a beta density for x/(1 + x)."
    return Closed("beta prime", reason, scale * beta(a, b) * BetaMass(a, b, *ends))
