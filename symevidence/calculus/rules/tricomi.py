"""Tricomi's integral: a gamma or inverse gamma kernel times a power of a line."""

from sympy import gamma

from symevidence.calculus.rules.base import Closed, Task
from symevidence.calculus.rules.powers import monomials
from symevidence.calculus.rules.transforms import half_line_powers
from symevidence.calculus.tidy import tidy
from symevidence.special import HypU


def tricomi(task: Task) -> Closed | None:
    """x^p (1 + d x)^q exp(-rate x), or with 1/x in the exponent, which becomes that for u = 1/x."""
    terms = monomials(task) or {}
    if set(terms) not in ({1}, {-1}) or (found := half_line_powers(task)) is None:
        return None
    constant, power, *lines = found
    lines = [line for line in lines if line.power != 0]
    ((degree, coefficient),) = terms.items()
    if len(lines) != 1 or (degree, 2 * power) == (-1, -3):  # the mean over g has a rule of its own
        return None
    slope, q = lines[0].slope, lines[0].power
    if degree == -1:
        constant, power, slope = constant * slope**q, -power - q - 2, 1 / slope
    a = tidy(power + 1)
    if not (task.context.less(coefficient, 0) and task.context.less(0, a)):
        return None
    value = constant * slope**-a * gamma(a) * HypU(a, tidy(a + q + 1), tidy(-coefficient / slope))
    return Closed("tricomi", "This is Tricomi's integral for the confluent hypergeometric function.", value)
