"""Constants, functions and choices between cases."""

from functools import reduce
from typing import Any

import sympy
from flint import arb
from sympy import Expr, Mul

from symevidence import special
from symevidence.balls import (
    elementary,
    exact,
    functions,
    specials,
)
from symevidence.balls.joint.routines import ROUTINES
from symevidence.balls.lowering.table import LOWERINGS, Call, Fn, calls, lowers, on_plain
from symevidence.balls.numbers import INF, NAN, ZERO, sign
from symevidence.balls.slopes import Continuous
from symevidence.errors import InputError

calls(sympy.exp, elementary.exp, exact.exp)
calls(sympy.log, elementary.log, exact.log)
calls(sympy.gamma, elementary.gamma, exact.gamma)
calls(sympy.Abs, elementary.absolute, exact.absolute)
calls(sympy.sign, elementary.side)
calls(sympy.floor, specials.whole("floor"))
calls(sympy.ceiling, specials.whole("ceil"))
calls(sympy.polygamma, specials.polygamma)
calls(sympy.besselk, specials.on_reals(functions.bessel_k))
calls(sympy.loggamma, specials.method("lgamma", lambda z: z.real > 0))
calls(sympy.erfc, specials.erfc)
for _name in ("erf", "sin", "cos", "tan", "sinh", "cosh", "tanh"):
    calls(getattr(sympy, _name), specials.method(_name, lambda z: True))
for _name in ("atan", "asinh"):
    calls(getattr(sympy, _name), specials.method(_name, lambda z: abs(z.imag) < 1 or abs(z.real) > 0))
for _name in ("asin", "acos", "atanh"):
    calls(getattr(sympy, _name), specials.method(_name, lambda z: abs(z.real) < 1))
calls(sympy.erfinv, specials.method("erfinv", lambda z: False))

calls(special.Logistic, elementary.logistic)
calls(Continuous, specials.continuous)
calls(special.Blend, specials.blend)
calls(special.Phi, specials.phi)
calls(special.NormalMass, specials.on_reals(functions.normal_mass))
calls(
    special.BetaMass,
    specials.on_reals(functions.beta_mass),
    on_plain(specials.on_reals(specials.exact_beta_mass)),
)
calls(special.GammaMass, specials.on_reals(functions.gamma_mass))
calls(special.StudentMass, specials.on_reals(specials.student_mass))
calls(special.Hyp2F1, specials.hyp2f1)
calls(special.Voigt, specials.on_reals(functions.voigt))
calls(special.Hh, specials.on_reals(functions.hh))
calls(special.HhSlope, specials.hh_slope)
calls(special.HhCurvature, specials.hh_curvature)
calls(special.GMixture, functions.g_mixture)
calls(special.HalfCauchyHh, functions.half_cauchy_hh)
calls(special.HalfCorrelation, functions.half_correlation)

LOWERINGS |= {
    type(sympy.pi): lambda node: Call(arb.pi, careful=exact.pi),
    type(sympy.E): lambda node: Call(elementary.exp, sympy.S.One, careful=exact.exp),
    type(sympy.EulerGamma): lambda node: Call(arb.const_euler),
    type(sympy.oo): lambda node: Call(lambda: INF),
    type(-sympy.oo): lambda node: Call(lambda: -INF),
    special.Held: lambda node: node.value,
    sympy.factorial: lambda node: _gamma(node.args[0] + 1),
    sympy.Heaviside: lambda node: (1 + sympy.sign(node.args[0], evaluate=False)) / 2,
}
# Derivatives that sympy cannot take. A search that needs one ends unproved.
lowers(sympy.Derivative, sympy.Subs)(lambda node: Call(lambda: NAN))
LOWERINGS[sympy.DiracDelta] = lambda node: Call(
    lambda x: ZERO if sign(elementary.side(x)) else NAN, node.args[0]
)


def _nested(argument: Any) -> Any:
    return tuple(map(_nested, argument)) if isinstance(argument, sympy.Tuple) else argument


@lowers(*ROUTINES)
def _joint(node: Expr) -> Call:
    return Call(ROUTINES[type(node)], *map(_nested, node.args))


def _gamma(x: Expr) -> Expr:
    return sympy.gamma(x, evaluate=False)


@lowers(sympy.beta)
def _beta(node: sympy.beta) -> Expr:
    a, b = node.args
    return Mul(_gamma(a), _gamma(b), 1 / _gamma(a + b), evaluate=False)


@lowers(sympy.binomial)
def _binomial(node: sympy.binomial) -> Expr:
    n, k = node.args
    return Mul(_gamma(n + 1), 1 / _gamma(k + 1), 1 / _gamma(n - k + 1), evaluate=False)


@lowers(sympy.Pow)
def _power(node: sympy.Pow) -> Call | Expr:
    base, exponent = node.args
    if exponent.is_Integer:
        return Call(elementary.whole_power, base, int(exponent), careful=exact.whole_power)
    if exponent is sympy.S.Half:
        return Call(elementary.sqrt, base, careful=exact.sqrt)
    return Call(elementary.power, base, exponent, careful=exact.power)


@lowers(sympy.Min, sympy.Max)
def _extreme(node: sympy.Min | sympy.Max) -> Call:
    pick = elementary.smaller if isinstance(node, sympy.Min) else elementary.larger
    return Call(lambda *values: reduce(pick, values), *node.args)


@lowers(special.IfLess)
def _if_less(node: special.IfLess) -> Call:
    a, b, then, otherwise = node.args
    return Call(elementary.if_less, a, b, Fn((), then), Fn((), otherwise), careful=elementary.if_less)


@lowers(special.Either)
def _either(node: special.Either) -> Call:
    return Call(specials.either, *(Fn((), form) for form in node.args))


@lowers(sympy.Piecewise)
def _piecewise(node: sympy.Piecewise) -> Expr:
    (value, condition), *rest = node.args
    if condition is sympy.true:
        return value
    if not rest or not isinstance(condition, sympy.Rel) or condition.rel_op in ("==", "!="):
        raise InputError("a Piecewise needs an inequality for each case, and a last case for the rest")
    otherwise = sympy.Piecewise(*rest, evaluate=False)
    if condition.rel_op in ("<", ">"):
        return special.IfLess(condition.lts, condition.gts, value, otherwise)
    return special.IfLess(condition.gts, condition.lts, otherwise, value)
