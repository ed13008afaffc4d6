"""What the compiled code does for each kind of node: the table from sympy's classes to ball routines."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import itemgetter
from typing import Any

import sympy
from flint import acb, arb, fmpq
from sympy import Dummy, Expr, Mul, Symbol

from symevidence import special
from symevidence.balls import (
    elementary,
    exact,
    extrema,
    functions,
    level_sets,
    quadrature,
    searches,
    specials,
)
from symevidence.balls.joint.routines import ROUTINES
from symevidence.balls.numbers import INF, NAN, ZERO, sign
from symevidence.balls.slopes import log_of, log_slope
from symevidence.errors import InputError, UnprovedError
from symevidence.special.variables import depends, with_value

_SMALL_POWER = 24


@dataclass(frozen=True)
class Fn:
    """A function to compile. Its body is an expression, another Fn, or a tuple of these."""

    variables: tuple[Symbol, ...]
    body: Any


class Call:
    """A call of `routine`, or of `careful` when ties are being settled.

    An argument is an expression, an Fn, a tuple of these, or any other value, which is passed as it is.
    Without `careful`, the routine gets exact products as rationals or balls.
    """

    def __init__(
        self, routine: Callable[..., Any], *arguments: Any, careful: Callable[..., Any] | None = None
    ):
        self.routine, self.arguments, self.careful = routine, arguments, careful or on_plain(routine)


def on_plain(routine: Callable[..., Any]) -> Callable[..., Any]:
    def plain(argument: Any) -> Any:
        return tuple(map(plain, argument)) if type(argument) is tuple else exact.plain(argument)

    return lambda *arguments: routine(*map(plain, arguments))


# Each rule gives a Call, or an equal expression in simpler terms.
LOWERINGS: dict[type, Callable[[Any], Call | Expr]] = {}


def lowers(*kinds: type) -> Callable[[Callable[[Any], Any]], Callable[[Any], Any]]:
    def register(rule: Callable[[Any], Any]) -> Callable[[Any], Any]:
        LOWERINGS.update(dict.fromkeys(kinds, rule))
        return rule

    return register


def calls(kind: type, routine: Callable[..., Any], careful: Callable[..., Any] | None = None) -> None:
    """Compile `kind` to `routine` of the node's arguments."""
    LOWERINGS[kind] = lambda node: Call(routine, *node.args, careful=careful)


def lower(node: Expr) -> Call | Expr:
    rule = LOWERINGS.get(type(node))
    if rule is None:
        raise InputError(f"there is no way to evaluate {type(node).__name__} with proved digits")
    return rule(node)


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
calls(special.Span, level_sets.span)
calls(special.Parts, level_sets.parts)

LOWERINGS |= {
    type(sympy.pi): lambda node: Call(arb.pi, careful=exact.pi),
    type(sympy.E): lambda node: Call(elementary.exp, sympy.S.One, careful=exact.exp),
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


def _real_variable(body: Expr, x: Symbol) -> tuple[Expr, Symbol]:
    """The body in real symbols, without which sympy differentiates Abs in the complex plane."""
    if x.is_real:
        return body, x
    real = Dummy(x.name, real=True)
    return with_value(body, x, real), real


def _single_range(node: sympy.Integral | sympy.Sum) -> tuple[Expr, Symbol, Expr, Expr]:
    if len(node.limits) != 1 or len(node.limits[0]) != 3:
        raise UnprovedError(
            "could not prove: only single integrals and sums between two limits are evaluated"
        )
    return *_real_variable(node.function, node.limits[0][0]), *node.limits[0][1:]


@lowers(sympy.Sum)
def _sum(node: sympy.Sum) -> Call:
    term, k, first, last = _single_range(node)
    return Call(specials.finite_sum, Fn((k,), term), first, last)


class _Tangent(special.Special):
    """_Tangent(nu, y0): the tangent of log Hh near y0, which lies above it."""


class _TangentSlope(special.Special):
    """The slope of a _Tangent."""


class _HhBound(special.Special):
    """_HhBound(nu, y, tangent): a bound of |Hh(nu, y)| exp(-slope Re(y - y0)) on a complex box."""


class _IfSmallWhole(special.Special):
    """A small whole number as it is, and zero for any other."""


calls(_Tangent, specials.hh_tangent)
calls(_TangentSlope, itemgetter(1))
calls(_HhBound, lambda nu, y, tangent: tangent[0] * functions.hh_lift(nu, acb(y)))
calls(_IfSmallWhole, lambda x: x if type(x) is fmpq and x.q == 1 and 0 <= x <= _SMALL_POWER else ZERO)


@lowers(sympy.Integral)
def _integral(node: sympy.Integral) -> Call:
    body, x, lo, hi = _single_range(node)
    if any(
        depends(inner, x)
        for inner in body.atoms(sympy.Integral, special.Binder, special.IfLess, sympy.Piecewise)
    ):
        raise UnprovedError("could not prove: an integrand holds an integral, a root or a choice of cases")
    centre = Dummy("c", real=True)
    smooth, direct, tilt = [], [], sympy.S.Zero
    for factor in Mul.make_args(body):
        base, power = factor.as_base_exp()
        if not depends(factor, x) or (
            power.is_Integer and base is not sympy.E and not isinstance(factor, special.Hh)
        ):
            direct.append((factor, factor))
        elif isinstance(factor, special.Hh):
            nu, y = factor.args
            tangent = _Tangent(nu, with_value(y, x, centre))
            direct.append((factor, _HhBound(nu, y, tangent)))
            tilt += _TangentSlope(tangent) * y.diff(x)
        elif power.is_Number or depends(power, x):
            smooth.append(factor)
        else:
            # A whole power has no branch point at a zero of its base, so that end needs no fine panels.
            whole = _IfSmallWhole(power)
            smooth.append(base ** (power - whole))
            direct.append((base**whole,) * 2)
    factors, bounds = ([pair[index] for pair in direct] for index in (0, 1))
    phi, slope = log_of(Mul(*smooth), x), log_slope(Mul(*smooth), x) + tilt
    value = Mul(sympy.exp(phi, evaluate=False), *factors, evaluate=False)
    at_centre = (with_value(part, x, centre) for part in (phi, slope))
    near = Fn((centre,), (*at_centre, Fn((x,), (slope.diff(x), Mul(*bounds)))))
    return Call(quadrature.integrate, Fn((x,), value), Fn((x,), log_slope(body, x)), near, lo, hi)


def _curve(f: Expr, x: Symbol) -> tuple[Fn, Fn]:
    return Fn((x,), log_of(f, x)), Fn((x,), log_slope(f, x))


def _piece(f: Expr, x: Symbol, lo: Expr, hi: Expr) -> tuple[Any, ...]:
    value, slope = _curve(f, x)
    return value, slope, Fn((x,), slope.body.diff(x)), lo, hi


@lowers(special.Root)
def _root(node: special.Root) -> Call:
    body, x = _real_variable(*node.args[:2])
    return Call(level_sets.root, Fn((x,), body), Fn((x,), body.diff(x)), *node.args[2:])


@lowers(special.Crossing)
def _crossing(node: special.Crossing) -> Call:
    body, x, lo, hi = node.args
    return Call(searches.crossing, Fn((x,), body), lo, hi)


@lowers(special.Smallest)
def _smallest(node: special.Smallest) -> Call:
    bodies, n, start, bound = node.args
    on_balls = not bodies.has(special.Binder, sympy.Integral)
    return Call(searches.smallest, tuple(Fn((n,), body) for body in bodies), start, bound, on_balls)


@lowers(special.Peak, special.ArgMax)
def _peak(node: special.Peak) -> Call:
    pieces, x = node.args
    routine = extrema.arg_max if isinstance(node, special.ArgMax) else extrema.peak
    return Call(routine, tuple(_piece(f, x, lo, hi) for f, lo, hi in pieces))


@lowers(special.PeakAverage)
def _peak_average(node: special.PeakAverage) -> Call:
    f, d, hi, total = node.args
    return Call(extrema.peak_average, _piece(f, d, sympy.S.Zero, hi), Fn((d,), total))


@lowers(special.LevelSet)
def _level_set(node: special.LevelSet) -> Call:
    f, x, lo, hi, level, anchors = node.args
    gap = log_of(f, x) - sympy.log(level, evaluate=False)
    return Call(level_sets.level_set, Fn((x,), gap), Fn((x,), log_slope(f, x)), lo, hi, tuple(anchors))


@lowers(special.UnimodalSet)
def _unimodal_set(node: special.UnimodalSet) -> Call:
    f, x, lo, hi, level, anchors, guess, closed, rises, falls = node.args
    shape = Fn((x,), f / level), lo, hi, guess, bool(rises), bool(falls)
    if x.is_integer:
        return Call(searches.whole_unimodal_set, *shape, bool(closed), tuple(anchors))
    return Call(searches.unimodal_set, *shape)


@lowers(special.SetMass)
def _set_mass(node: special.SetMass) -> Call:
    level_set, inside, density, a, b, mass = node.args
    x = level_set.args[1]
    near_ends = () if type(level_set) is not special.LevelSet else (Fn((x,), density), _curve(density, x)[1])
    return Call(level_sets.set_mass, level_set, bool(inside), Fn((a, b), mass), *near_ends)
