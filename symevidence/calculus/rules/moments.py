"""A density times a polynomial, or times a distribution function of its own kind."""

from dataclasses import replace

from sympy import Add, Mul, S, beta, exp, gamma, oo, pi, sqrt

from symevidence.calculus.kernels import coefficients, parabola
from symevidence.calculus.rules.base import Closed, Task
from symevidence.calculus.rules.gaussian import as_normal
from symevidence.calculus.rules.powers import DIVERGES, power_of_x
from symevidence.calculus.tidy import as_factors, tidy
from symevidence.special import BetaMass, GammaMass, Phi
from symevidence.special.joint import BetaExceeds
from symevidence.special.variables import depends, with_value

_MAX_MOMENT = 4


def student_moments(task: Task) -> Closed | None:
    x, ask, powers = task.kernel.x, task.context, task.kernel.powers
    whole = {base: power for base, power in powers.items() if power.is_Integer and power > 0}
    if task.kernel.exponent != 0 or not task.is_whole_line or not whole or len(powers) != len(whole) + 1:
        return None
    ((base, power),) = task.kernel.without(*whole).powers.items()
    found, factor = parabola(base, x), Mul(*(part**count for part, count in whole.items()))
    weights = found and coefficients(with_value(factor, x, x + found.centre), x, _MAX_MOMENT)
    if not (found and weights and ask.less(0, found.curvature) and ask.less(0, found.top)):
        return None
    if not ask.less(len(weights), -2 * power):
        return None if ask.equal(weights[-1], 0) else DIVERGES
    nu, square = -2 * power - 1, found.top / found.curvature
    moment, terms = S.One, []
    for degree in range(0, len(weights), 2):
        terms.append(weights[degree] * moment)
        moment *= square * (degree + 1) / (nu - degree - 2)
    area = found.top**power * sqrt(square) * (pi if nu == 1 else beta(tidy(nu / 2), S.Half))
    return Closed("student moments", "This is a moment of a Student t density.", area * tidy(Add(*terms)))


def beta_ordering(task: Task) -> Closed | None:
    mass, x = task.kernel.only(BetaMass), task.kernel.x
    if mass is None or task.kernel.exponent != 0 or (task.a, task.b) != (0, 1):
        return None
    powers = {x: S.Zero, 1 - x: S.Zero} | task.kernel.without(mass).powers
    own, other = (tidy(powers[x] + 1), tidy(powers[1 - x] + 1)), mass.args[:2]
    if len(powers) > 2 or mass.args[2:] not in ((0, x), (x, 1)) or any(depends(s, x) for s in other):
        return None
    if not all(task.context.less(0, shape) for shape in own):
        return None
    shapes = (*own, *other) if mass.args[2] == 0 else (*other, *own)
    share = S.Half if own == other else BetaExceeds(*shapes)
    return Closed(
        "ordering", "This is the chance that one beta variable exceeds another.", beta(*own) * share
    )


def gamma_ordering(task: Task) -> Closed | None:
    mass, x, ask = task.kernel.only(GammaMass), task.kernel.x, task.context
    line = coefficients(task.kernel.exponent, x, 1)
    if mass is None or (task.a, task.b) != (0, oo) or not line or len(line) != 2:
        return None
    power = power_of_x(replace(task, kernel=task.kernel.without(mass)))
    other, lo, hi = mass.args
    is_lower = lo == 0
    slope = (hi if is_lower else lo) / x
    if power is None or depends(slope, x) or depends(other, x) or not (is_lower or hi is oo):
        return None
    shape, rate = tidy(power + 1), tidy(-line[1])
    if not all(ask.less(0, part) for part in (shape, rate, slope)):
        return None
    edge = as_factors(slope / (slope + rate))
    share = BetaMass(other, shape, *((0, edge) if is_lower else (edge, 1)))
    reason = "The share of one gamma variable in the sum of two is beta."
    return Closed("ordering", reason, exp(line[0]) * gamma(shape) * rate**-shape * share)


def normal_ordering(task: Task) -> Closed | None:
    mass = task.kernel.only(Phi)
    line = mass and coefficients(mass.args[0], task.kernel.x, 1)
    if not line or len(task.kernel.powers) > 1 or not task.is_whole_line or not (found := as_normal(task)):
        return None
    area, mean, sd = found
    score = (line[0] + line[1] * mean) / sqrt(tidy(1 + line[1] ** 2 * sd**2))
    return Closed("ordering", "The difference of two normal variables is normal.", area * Phi(tidy(score)))
