"""Where a distribution function takes a value, as the quantile of a named family. It is only for show."""

from sympy import Dummy, Expr, S, exp, log, oo

from symevidence.calculus.inverses import inverse
from symevidence.special import BetaMass, Crossing, GammaMass, NormalMass, Phi, StudentMass
from symevidence.special.quantiles import (
    BetaQuantile,
    GammaQuantile,
    NormalQuantile,
    Quantile,
    StudentQuantile,
)

_FAMILIES: dict[type, type[Quantile]] = {
    Phi: NormalQuantile,
    NormalMass: NormalQuantile,
    StudentMass: StudentQuantile,
    BetaMass: BetaQuantile,
    GammaMass: GammaQuantile,
}


def as_quantile(node: Crossing) -> Expr:
    """The c at which F(u(c)) = p, if u takes the range of c onto that of F. Else the node as it is."""
    gap, c, lo, hi = node.args
    logarithm = Dummy(real=True)
    if (lo, hi) == (0, oo) and not (of_logarithm := gap.xreplace({log(c): logarithm})).has(c):
        inner = as_quantile(Crossing(of_logarithm, logarithm, -oo, oo))
        return node if isinstance(inner, Crossing) else exp(inner, evaluate=False)
    constant, varying = gap.as_independent(c, as_Add=True)
    sign, mass = varying.as_coeff_Mul()
    if abs(sign) != 1 or (family := _FAMILIES.get(type(mass))) is None:
        return node
    *arguments, a, b = (-oo, *mass.args) if isinstance(mass, Phi) else mass.args
    if any(argument.has(c) for argument in arguments):
        return node
    if family.support[0] is -oo and (a, b, lo, hi) == (-c, c, 0, oo):
        return family((1 - constant / sign) / 2, *arguments)
    if a != family.support[0] and b != family.support[1]:
        return node
    u, p = (b, -constant / sign) if a == family.support[0] else (a, 1 + constant / sign)
    at_ends = (u.xreplace({c: end}) for end in (lo, hi) if end.is_finite)
    if not all(value in family.support or value.has(oo, -oo, S.ComplexInfinity) for value in at_ends):
        return node  # an end of the range may hold a point mass
    q = Dummy(real=True, positive=family.support[0] == 0 or None)
    solution = inverse(u, c, q, lambda base: 1 if base.is_positive else None)
    return node if solution is None else solution.xreplace({q: family(p, *arguments)})
