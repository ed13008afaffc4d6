"""The kernel of several t tests with one effect and a centred Cauchy prior."""

from sympy import Expr, Mul, S, oo, pi, sqrt

from symevidence.calculus.kernels import coefficients
from symevidence.calculus.rules.base import Closed, Task
from symevidence.calculus.rules.scale_mixtures import gaussian_cauchy
from symevidence.special import Hh
from symevidence.special.common_effect import CommonEffect, HalfCommonEffect
from symevidence.special.variables import depends


def common_effect(task: Task) -> Closed | None:
    """A centred Gaussian, a centred Cauchy and several Hh."""
    kernel, x, factors = task.kernel, task.kernel.x, task.kernel.of_type(Hh)
    if not factors or not {task.a, task.b} <= {-oo, 0, oo}:
        return None
    found = gaussian_cauchy(task, *factors)
    if found is None or not task.context.less(found.curvature, 0):
        return None
    _, top, squared, curvature = found
    studies: list[Expr] = []
    for factor in factors:
        (nu, y), count = factor.args, kernel.powers[factor]
        line = coefficients(y, x, 1)
        if line is None or line[0] != 0 or depends(nu, x) or not (count.is_Integer and count > 0):
            return None
        roots = Mul(*(part for part in Mul.make_args(line[1]) if part.as_base_exp()[1] == S.Half))
        studies += [nu, (line[1] if task.b is oo else -line[1]) / roots, roots**2] * int(count)
    mean, share = (CommonEffect, 1) if task.is_whole_line else (HalfCommonEffect, 2)
    at_zero = Mul(*(Hh(nu, 0) for nu in studies[::3]))
    value = pi * sqrt(squared) / (share * top) * at_zero * mean(-2 * curvature, squared, *studies)
    return Closed("integral", "With several studies the integral has no closed form.", value)
