"""An integrand in one variable, with what the quadrature needs to bound it."""

from operator import itemgetter

import sympy
from flint import fmpq
from sympy import Dummy, Expr, Mul, Symbol

from symevidence import special
from symevidence.balls import functions, specials
from symevidence.balls.exact import inexact
from symevidence.balls.functions import gamma, noncentral_bounds
from symevidence.balls.functions.method import Routine
from symevidence.balls.lowering.products import Deferred, Later, split_product
from symevidence.balls.lowering.table import Call, Fn, calls, lowers
from symevidence.balls.moving_limits import integrate_again
from symevidence.balls.numbers import ZERO, Number, box
from symevidence.balls.products.masses import mass
from symevidence.balls.slopes import critical_lines, log_of, log_slope, prepared
from symevidence.special.variables import depends, free_symbols, with_value

_SMALL_POWER = 24


# A function that grows too fast to be bounded directly on a box has two routines. Given its arguments, the
# first returns a tangent of its logarithm in the last of them, y0, as a tuple that starts (height, slope).
# From that and arguments that end in a complex box y, the second bounds |f(y)| exp(-slope Re(y - y0)).
TANGENTS: dict[type, tuple[Routine, Routine]] = {
    special.Hh: (noncentral_bounds.tangent, lambda tangent, nu, y: tangent[0] * functions.hh_lift(nu, box(y)))
}


class _Tangent(special.Special):
    """_Tangent(f): the first routine in TANGENTS, at the arguments of f."""


class _TangentSlope(special.Special):
    """The slope of a _Tangent."""


class _TangentBound(special.Special):
    """_TangentBound(f, tangent): the second routine in TANGENTS."""


class _SignedPower(special.Special):
    """The part of a power that carries its sign: a small whole number, a larger one's parity, or zero."""


class _GammaSign(special.Special):
    """The sign of the gamma function."""


class _AtReal(special.Special):
    """_AtReal(node, x): an integral or a search that depends on x."""


def _signed_power(x: Number) -> fmpq:
    return (x if 0 <= x <= _SMALL_POWER else fmpq(x.p % 2)) if type(x) is fmpq and x.q == 1 else ZERO


lowers(_Tangent)(lambda node: Call(TANGENTS[type(node.args[0])][0], *node.args[0].args))
calls(_TangentSlope, itemgetter(1))
lowers(_TangentBound)(lambda node: Call(TANGENTS[type(node.args[0])][1], node.args[1], *node.args[0].args))
calls(_SignedPower, _signed_power)
calls(_GammaSign, gamma.gamma_sign)


@lowers(_AtReal)
def _at_real(node: _AtReal) -> Call:
    inner, x = node.args
    return Call(specials.at_real, Fn((x,), inner), x)


def function_of(x: Symbol, expr: Expr) -> Fn:
    """A function that may be given a complex box or a tail."""
    inner = {
        node: _AtReal(node, x) for node in expr.atoms(sympy.Integral, special.Binder) if depends(node, x)
    }
    return Fn((x,), expr.xreplace(inner) if inner else expr)


def _suits_logarithms(base: Expr, power: sympy.Integer) -> bool:
    """Whether a whole power is better bounded through its logarithm, as a ball of its values is too loose."""
    is_sum_of_exponentials = base.is_Add and base.is_positive and base.has(sympy.exp)
    return isinstance(base, sympy.gamma | special.Logistic) or bool(power < 0 and is_sum_of_exponentials)


def _has_bound_only(base: Expr, x: Symbol) -> bool:
    """Whether the base holds a function of x whose slope is not known on a complex box."""
    has_bessel = any(depends(node, x) for node in base.atoms(sympy.besselk))
    return has_bessel or any(node.is_only_bounded_in(x) for node in base.atoms(special.Special))


def _has_tangents(factor: Expr, x: Symbol) -> bool:
    if type(factor) not in TANGENTS or any(depends(parameter, x) for parameter in factor.args[:-1]):
        return False
    return isinstance(factor, special.Hh) or bool(factor.args[-1].is_nonnegative)


def _integrate(constant: Number, rest: Deferred, general: Later, lo: Number, hi: Number) -> Number:
    found = None
    if rest.product:
        ends = inexact(lo), inexact(hi)
        exponent, powers, special_factors = rest.arguments
        if (found := mass(rest.product, *ends)) is None and not special_factors:
            from symevidence.balls.power_tails import mass_with_tails  # few problems need it

            found = mass_with_tails(rest.product, exponent, powers, *ends)
    return integrate_again(general(), lo, hi) if found is None else constant * found


def single_integral(body: Expr, x: Symbol, lo: Expr, hi: Expr) -> Call:
    centre, body = Dummy("c", real=True), prepared(body, x)
    smooth, direct, tilt = [], [], sympy.S.Zero
    for factor in Mul.make_args(body):
        base, power = factor.as_base_exp()
        is_small = power.is_Integer and abs(power) <= _SMALL_POWER
        if not depends(factor, x):
            direct.append((factor, factor))
        elif _has_tangents(factor, x):
            tangent = _Tangent(with_value(factor, x, centre))
            direct.append((factor, _TangentBound(factor, tangent)))
            tilt += _TangentSlope(tangent) * factor.args[-1].diff(x)
        elif base is sympy.E or depends(power, x) or (power.is_Number and not power.is_Integer):
            smooth.append(factor)
        elif _has_bound_only(base, x) or (is_small and not _suits_logarithms(base, power)):
            direct.append((factor, factor))
        elif isinstance(base, sympy.gamma):
            smooth.append(factor)
            direct += [(_GammaSign(*base.args) ** power,) * 2] * (not base.args[0].is_positive)
        elif is_small:
            smooth.append(factor)
        else:
            # A whole power has no branch point at a zero of its base, so that end needs no fine panels.
            whole = power % 2 if power.is_Integer else _SignedPower(power)
            smooth.append(base ** (power - whole))
            direct.append((base**whole,) * 2)
    factors, bounds = ([pair[index] for pair in direct] for index in (0, 1))
    phi, slope = log_of(Mul(*smooth), x), log_slope(Mul(*smooth), x) + tilt
    value = Mul(sympy.exp(phi, evaluate=False), *factors, evaluate=False)
    at_centre = (with_value(part, x, centre) for part in (phi, slope))
    near = Fn((centre,), (*at_centre, Fn((x,), (function_of(x, slope.diff(x)).body, Mul(*bounds)))))
    parts = Fn((x,), value), Fn((x,), body), function_of(x, log_slope(body, x)), near
    parameters = tuple(sorted(free_symbols(body) - {x}, key=sympy.default_sort_key))
    general = object(), parameters, parts, critical_lines(body, x)
    constant, rest = split_product(body, x)
    if rest is None:
        return Call(integrate_again, general, lo, hi, careful=integrate_again)
    return Call(_integrate, constant, rest, Fn((), general), lo, hi, careful=_integrate)
