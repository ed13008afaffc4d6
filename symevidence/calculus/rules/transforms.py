"""Integrals over a whole range that define Bessel and hypergeometric functions."""

from sympy import Expr, S, besselk, beta, oo, sqrt

from symevidence.calculus.kernels import Line, coefficients
from symevidence.calculus.rules.base import Closed, Task
from symevidence.calculus.rules.powers import DIVERGES, monomials, power_of_x
from symevidence.calculus.tidy import tidy
from symevidence.special import HalfCorrelation, Hyp2F1


def bessel(task: Task) -> Closed | None:
    terms = monomials(task) if (task.a, task.b) == (0, oo) else None
    if terms is None or set(terms) != {1, -1} or (power := power_of_x(task)) is None:
        return None
    rate, scale, order = -terms[S.One], -terms[S.NegativeOne], tidy(power + 1)
    if not (task.context.less(0, rate) and task.context.less(0, scale)):
        return None
    value = 2 * (scale / rate) ** (order / 2) * besselk(order, 2 * sqrt(rate * scale))
    return Closed(
        "bessel", "The kernel is a generalised inverse Gaussian: its integral is a Bessel K.", value
    )


def half_line_powers(task: Task) -> tuple[Expr, Expr, Line, Line] | None:
    """The powers on (0, inf) as c x^p (1 + d x)^q (1 + e x)^r, with r < 0: c, p and the two lines."""
    lines, ask = task.kernel.lines(), task.context
    if (task.a, task.b) != (0, oo) or lines is None:
        return None
    others = [line for line in lines if line.intercept != 0]
    if len(others) == 1:
        others.insert(0, others[0]._replace(power=S.Zero))
    if len(others) != 2 or not all(ask.less(0, part) for line in others for part in line[:2]):
        return None
    if (others[0].power.is_negative and not others[1].power.is_negative) or not ask.less(others[1].power, 0):
        others.reverse()
    constant = S.One
    for line in lines:
        constant *= (line.intercept or line.slope) ** line.power
    first, second = (Line(S.One, tidy(line.slope / line.intercept), line.power) for line in others)
    return constant, sum((line.power for line in lines if line.intercept == 0), S.Zero), first, second


def euler(task: Task) -> Closed | None:
    found = half_line_powers(task) if task.kernel.exponent == 0 else None
    if found is None:
        return None
    constant, power, first, second = found
    if task.context.less(first.slope, second.slope):
        first, second = second, first
    s, c = tidy(power + 1), tidy(-first.power - second.power)
    if not (task.context.less(0, s) and task.context.less(s, c)):
        return DIVERGES
    series = Hyp2F1(-second.power, s, c, tidy(1 - second.slope / first.slope))
    value = constant * first.slope**-s * (1 / (c - 1) if s == 1 else beta(s, c - s)) * series
    if series == 1:
        return Closed("beta prime", "The kernel is that of a beta density for x/(1 + x).", value)
    return Closed("euler", "This is Euler's integral for the hypergeometric function.", value)


def fisher(task: Task) -> Closed | None:
    """(1 - x^2)^e (1 - r x)^(1 - c) 2F1(1/2, 1/2; c; (1 + r x)/2), the kernel of Pearson's correlation."""
    x, series = task.kernel.x, task.kernel.only(Hyp2F1)
    if series is None or task.kernel.exponent != 0:
        return None
    a, b, c, z = series.args
    argument, lines = coefficients(z, x, 1), task.kernel.without(series).lines()
    if (a, b) != (S.Half, S.Half) or argument is None or argument[0] != S.Half or lines is None:
        return None
    r, n, powers = 2 * argument[1], c + S.Half, {line[:2]: line.power for line in lines}
    e = powers.get((1, 1))
    if e is None or powers != {(1, 1): e, (1, -1): e, (1, -r): tidy(1 - c)} or not task.context.less(-1, e):
        return None
    if (task.a, task.b) in ((0, 1), (-1, 0)):
        reason = "Over one side the integral has no form that is free of cancellation."
        return Closed("integral", reason, HalfCorrelation(n, r if task.b == 1 else -r, e))
    if (task.a, task.b) != (-1, 1):
        return None
    value = (
        Hyp2F1(a, b, c, S.Half) * beta(S.Half, e + 1) * Hyp2F1((n - 1) / 2, (n - 1) / 2, e + 3 * S.Half, r**2)
    )
    reason = "Expand in powers of r: odd terms vanish, and even ones are beta integrals that sum to a 2F1."
    return Closed("fisher", reason, value)
