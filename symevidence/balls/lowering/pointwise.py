"""Constants, functions and choices between cases."""

from functools import reduce

import sympy
from flint import acb, arb, fmpq
from sympy import Expr

from symevidence import special
from symevidence.balls import elementary, exact, functions, specials
from symevidence.balls.functions import (
    bessel,
    gamma,
    hypergeometric,
    moving_ends,
    noncentral_bounds,
    trigonometric,
)
from symevidence.balls.functions.g_prior_tails import g_mixture_tail, half_cauchy_hh_tail
from symevidence.balls.functions.method import Routine, are_real, method, real_part
from symevidence.balls.lowering.table import LOWERINGS, Call, Fn, calls, lowers, on_plain
from symevidence.balls.numbers import INF, NAN, ZERO, Number, ball, sign
from symevidence.balls.slopes import Continuous, FirstFinite, LogOfBase, Positive
from symevidence.balls.tails import Tail
from symevidence.errors import InputError, UndefinedError
from symevidence.special.domains import at_worst
from symevidence.special.rewriting import IN_FEWER_KINDS


def _exactly(special_cases: Routine, routine: Routine) -> Routine:
    """A careful routine: `special_cases` on exact arguments, unless that gives None, and else `routine`."""
    general = on_plain(routine)

    def call(*arguments: Number) -> Number:
        is_exact = all(type(x) in (fmpq, exact.Monomial) for x in arguments)
        value = special_cases(*arguments) if is_exact else None
        return general(*arguments) if value is None else value

    return call


def encloses(kind: type[special.Special], routine: Routine, special_cases: Routine | None = None) -> None:
    """Give a special function its numerical method, which must give nan outside the function's domain."""

    def checked(*arguments: Number) -> Number:
        value = routine(*arguments)
        is_declined = type(value) is arb and not value.is_finite() and are_real(*arguments)
        if is_declined and any(x <= 0 if strict else x < 0 for x, strict in kind.conditions(*arguments)):
            raise UndefinedError(kind.outside_domain())
        return value

    calls(kind, checked, special_cases and _exactly(special_cases, checked))


calls(sympy.exp, elementary.exp, exact.exp)
calls(sympy.log, elementary.log, exact.log)
calls(sympy.Abs, elementary.absolute, exact.absolute)
calls(sympy.sign, elementary.side)
calls(sympy.floor, specials.whole("floor"))
calls(sympy.ceiling, specials.whole("ceil"))
calls(sympy.gamma, gamma.gamma, _exactly(exact.gamma, gamma.gamma))
calls(sympy.loggamma, gamma.log_gamma)
calls(sympy.polygamma, gamma.polygamma)
calls(sympy.besselk, bessel.second_kind)
# Arb's erfc loses all accuracy on a large inexact argument.
calls(sympy.erfc, lambda x: 2 * moving_ends.phi(x * -arb(2).sqrt()))
calls(
    sympy.erf,
    method(lambda x: ball(x).erf(), acb.erf, lambda x: 2 * moving_ends.normal(ZERO, x * arb(2).sqrt())),
)
calls(sympy.erfinv, method(lambda x: ball(x).erfinv()))
for _name, _routine in trigonometric.BY_NAME.items():
    calls(getattr(sympy, _name), _routine)


@lowers(sympy.sin, sympy.cos)
def _circular(node: Expr) -> Call:
    """In a tail pi is always exact, or the zero of cos(pi x/2) at an end of (-1, 1) would not show."""
    routine, phase = trigonometric.BY_NAME[type(node).__name__], int(type(node) is sympy.cos)
    careful = _exactly(lambda x: exact.sin_cos(x)[phase], routine)
    if (turns := node.args[0].as_coefficient(sympy.pi)) is None:
        return Call(routine, *node.args, careful=careful)
    return Call(
        lambda u: routine(u * (exact.pi() if type(u) is Tail else arb.pi())),
        turns,
        careful=lambda u: careful(u * exact.pi()),
    )


calls(Continuous, specials.continuous)
calls(Positive, lambda x: ZERO if real_part(x) > 0 else NAN)
calls(LogOfBase, elementary.log_of_base)
calls(special.Defined, specials.defined, specials.defined)
calls(special.Blend, specials.blend)
calls(special.Logistic, elementary.logistic)
calls(special.Phi, moving_ends.phi)
calls(special.HhSlope, noncentral_bounds.slope)
calls(special.HhCurvature, noncentral_bounds.curvature)
calls(special.GMixture, method(functions.g_mixture, on_tail=g_mixture_tail))
calls(special.HalfCauchyHh, method(functions.half_cauchy_hh, on_tail=half_cauchy_hh_tail))
calls(special.HalfCorrelation, method(functions.half_correlation))

encloses(special.NormalMass, moving_ends.normal)
encloses(special.BetaMass, moving_ends.beta, lambda *x: specials.exact_beta_mass(*map(exact.plain, x)))
encloses(special.GammaMass, moving_ends.gamma_law)
encloses(special.StudentMass, moving_ends.student)
encloses(special.Hyp2F1, hypergeometric.gauss)
encloses(special.Voigt, functions.voigt)
encloses(special.Hh, noncentral_bounds.hh)

LOWERINGS |= {
    type(sympy.pi): lambda node: Call(arb.pi, careful=exact.pi),
    type(sympy.E): lambda node: Call(elementary.exp, sympy.S.One, careful=exact.exp),
    type(sympy.EulerGamma): lambda node: Call(arb.const_euler),
    type(sympy.oo): lambda node: Call(lambda: INF),
    type(-sympy.oo): lambda node: Call(lambda: -INF),
    type(sympy.I): lambda node: Call(elementary.sqrt, sympy.S.NegativeOne),
    special.Held: lambda node: node.value,
    sympy.Heaviside: lambda node: (1 + sympy.sign(node.args[0], evaluate=False)) / 2,
}
# Derivatives that sympy cannot take, or in which it divides by zero. A search that needs one ends unproved.
lowers(sympy.Derivative, sympy.Subs, type(sympy.zoo), type(sympy.nan))(lambda node: Call(lambda: NAN))
LOWERINGS[sympy.DiracDelta] = lambda node: Call(
    lambda x: ZERO if sign(elementary.side(x)) else NAN, node.args[0]
)


def nested(argument: Expr) -> Expr | tuple[object, ...]:
    return tuple(map(nested, argument)) if isinstance(argument, sympy.Tuple) else argument


@lowers(*IN_FEWER_KINDS)
def _rewritten(node: Expr) -> Expr:
    return IN_FEWER_KINDS[type(node)](*node.args)


def _past_poles(quotient: Number, n: Number, k: Number) -> Number:
    """binomial(n, k), also where its quotient of gamma values has a pole."""
    if type(quotient) is not arb or quotient.is_finite() or not type(n) is type(k) is fmpq:
        return quotient
    if n.q == 1 and n < 0:
        is_defined = k.q == 1 and k >= 0
        return (
            (-1) ** int(k.p % 2) * gamma.gamma(k - n) / gamma.gamma(k + 1) / gamma.gamma(-n)
            if is_defined
            else NAN
        )
    return ZERO if any(x.q == 1 and x < 0 for x in (k, n - k)) else quotient


@lowers(sympy.binomial)
def _binomial(node: sympy.binomial) -> Call:
    return Call(_past_poles, _rewritten(node), *node.args, careful=_past_poles)


@lowers(sympy.Pow)
def _power(node: sympy.Pow) -> Call | Expr:
    base, exponent = node.args
    if base is sympy.zoo:  # sympy's form of 0^-a
        base, exponent = sympy.S.Zero, -exponent
    if exponent.is_Integer:
        return Call(elementary.whole_power, base, int(exponent), careful=exact.whole_power)
    if not base.is_Symbol and not base.is_positive and at_worst(base).is_nonnegative:
        routine = elementary.power_of_size
        return Call(routine, base, exponent, careful=_exactly(exact.power, routine))
    if exponent is sympy.S.Half:
        return Call(elementary.sqrt, base, careful=exact.sqrt)
    return Call(elementary.power, base, exponent, careful=exact.power)


@lowers(sympy.Min, sympy.Max)
def _extreme(node: sympy.Min | sympy.Max) -> Call:
    pick = elementary.smaller if isinstance(node, sympy.Min) else elementary.larger

    def routine(*values: Number) -> Number:
        return reduce(pick, values)

    return Call(routine, *node.args, careful=_exactly(routine, routine))


@lowers(special.IfLess)
def _if_less(node: special.IfLess) -> Call:
    a, b, then, otherwise = node.args
    return Call(elementary.if_less, a, b, Fn((), then), Fn((), otherwise), careful=elementary.if_less)


@lowers(FirstFinite)
def _first_finite(node: FirstFinite) -> Call:
    return Call(specials.first_finite, *(Fn((), form) for form in node.args))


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
