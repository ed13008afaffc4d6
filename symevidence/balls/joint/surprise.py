"""The posterior mass on either side of a level of the surprise s, in several dimensions.

In each case E[s^z] is the posterior's own normalising integral with shifted parameters, so the mass is a
one-dimensional inversion whatever the dimension. `level` is log s*.
"""

from collections import Counter
from collections.abc import Sequence

from flint import acb, arb, fmpq

from symevidence.balls.joint.inversion import tail
from symevidence.balls.joint.transform import Gamma, Line, Power, Transform
from symevidence.balls.numbers import Number

Cell = tuple[Number, Number]


def dirichlet_surprise_mass(groups: Sequence[Sequence[Cell]], level: Number, upper: bool) -> arb:
    """P(log s > level) if `upper`, else P(log s <= level), for s = ∏ θ^exponent.

    Each group is an independent Dirichlet vector, given as the (shape, exponent) of each cell.
    """
    counts: Counter[Cell] = Counter()
    gammas = []
    for cells in groups:
        total = sum(shape for shape, _ in cells), sum(exponent for _, exponent in cells)
        for cell, count in [*((cell, 1) for cell in cells), (total, -1)]:
            if any(isinstance(part, arb) for part in cell):  # balls cannot be hashed, so are not merged
                gammas.append(Gamma(_line(*cell), count))
            else:
                counts[cell] += count
    gammas += [Gamma(_line(*cell), count) for cell, count in counts.items() if count]
    gammas = [gamma for gamma in gammas if not gamma.argument.rate.is_zero()]
    if not gammas and (level >= 0 or level < 0):
        return arb(int(upper == (level < 0)))
    return _mass(gammas, [], level, upper)


def normal_surprise_mass(
    posterior: tuple[Number, Number, Number, Number],
    surprise: tuple[Number, Number, Number, Number],
    level: Number,
    upper: bool,
) -> arb:
    """The same for a mean μ and variance v that are normal-inverse-gamma(mean, kappa, shape, scale).

    `surprise` is (centre, weight, power, offset) in s = v^-power exp(-(offset + weight (μ - centre)²/2)/v).
    """
    mean, kappa, shape, scale = posterior
    centre, weight, power, offset = surprise
    # E[s^z] = (1 + xz)^(-1/2) Γ(a)/Γ(shape) scale^shape B^-a, where a = shape + power z and
    # B = scale (1 + (x + y + shift) z + xy z²)/(1 + xz). The quadratic has two negative roots.
    x, y = arb(weight) / kappa, arb(offset) / scale
    shift = arb(weight) * (mean - centre) * (mean - centre) / (2 * scale)
    discriminant = (x - y) * (x - y) + shift * (2 * (x + y) + shift)
    larger = (x + y + shift + discriminant.nonnegative_part().sqrt()) / 2
    powers = [
        Power(_line(1, x), _line(shape - fmpq(1, 2), power)),
        Power(_line(1, larger), _line(-shape, -power)),
        Power(_line(1, x * y / larger), _line(-shape, -power)),
    ]
    return _mass([Gamma(_line(shape, power), 1)], powers, level + power * arb(scale).log(), upper)


def _line(start: Number, rate: Number) -> Line:
    return Line(arb(start), arb(rate))


def _mass(gammas: list[Gamma], powers: list[Power], level: Number, upper: bool) -> arb:
    lines = [gamma.argument for gamma in gammas] + [power.base for power in powers]
    if not (lines and arb(level).is_finite() and all(start > 0 and abs(rate) > 0 for start, rate in lines)):
        return arb.nan()
    at_zero = Transform(_line(0, 0), gammas, powers).log(acb(0)).real
    return tail(Transform(_line(-at_zero, -level), gammas, powers), upper)
