"""Level sets and maxima of a function that is an integral over another variable, or is one of two."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import sympy
from flint import ctx
from sympy import Expr, Symbol

from symevidence import special
from symevidence.balls import budget, level_sets
from symevidence.balls.cubature import integrals
from symevidence.balls.lowering import binders  # noqa: F401 (its rules serve all other functions)
from symevidence.balls.lowering.double_integrals import Limits, kernel
from symevidence.balls.lowering.integrals import holds_integral, under_one_integral
from symevidence.balls.lowering.table import LOWERINGS, Call, Fn, lowers
from symevidence.balls.numbers import Number
from symevidence.balls.signs import Stretch
from symevidence.errors import UnprovedError
from symevidence.special.bivariate import JointArgMax, JointMass, JointPeak
from symevidence.special.variables import depends

Rule = Callable[[Expr], Call | None]

_SEVERAL = "could not prove: a search is over a function of several integrals"


def _lowers_marginal(*kinds: type) -> Callable[[Rule], Rule]:
    """Try a rule before the usual one, which takes what it declines or cannot write."""

    def register(rule: Rule) -> Rule:
        def first_that_serves(usual: Callable[[Expr], Call | Expr], node: Expr) -> Call | Expr:
            with suppress(UnprovedError):
                if call := rule(node):
                    return call
            return usual(node)

        LOWERINGS.update({kind: partial(first_that_serves, LOWERINGS[kind]) for kind in kinds})
        return rule

    return register


def _merged(f: Expr, x: Symbol) -> tuple[Expr, Limits]:
    merged = under_one_integral(f, x)
    if merged is None:
        raise UnprovedError(_SEVERAL)
    return merged


def _divisor(f: Expr, x: Symbol) -> Expr | None:
    """An integral by which f is divided, and which is a function of x."""
    return next(
        (1 / part for part in sympy.Mul.make_args(f) if part.is_Pow and holds_integral(part, x)), None
    )


def _marginal(f: Expr, x: Symbol, lo: Expr, hi: Expr) -> tuple[tuple[Any, ...], Expr]:
    """The kernel of an inner integral, and the constant by which f is a multiple of it."""
    body, inner = _merged(f, x)
    factors = sympy.Mul.make_args(body)
    varying = [factor for factor in factors if depends(factor, x) or depends(factor, inner[0])]
    constant = sympy.Mul(*(factor for factor in factors if factor not in varying))
    return kernel(sympy.Mul(*varying), inner, (x, lo, hi), may_swap=False), constant


@_lowers_marginal(special.LevelSet)
def _level_set(node: special.LevelSet) -> Call | None:
    f, x, lo, hi, level, anchors = node.args
    if not holds_integral(f, x):
        return None
    fields, constant = _marginal(f, x, lo, hi)
    return Call(integrals.marginal_level_set, fields, level / constant, tuple(anchors), None)


class _RatioSet(special.LevelSet):
    """A level set of a ratio of two marginals. Its signs are left open where both are negligible."""


@lowers(_RatioSet)
def _ratio_set(node: _RatioSet) -> Call:
    """The ratio is above the level where the integral of a difference is positive."""
    f, x, lo, hi, level, anchors = node.args
    divisor = _divisor(f, x)
    (top, inner), (bottom, other) = (_merged(part, x) for part in (f * divisor, divisor))
    if inner != other:
        raise UnprovedError(_SEVERAL)
    parts = (bottom * (sympy.powsimp(top / bottom, combine="exp") / level - 1), bottom)
    difference, gauge = (kernel(part, inner, (x, lo, hi), may_swap=False) for part in parts)
    return Call(integrals.marginal_level_set, difference, sympy.S.Zero, tuple(anchors), gauge)


@_lowers_marginal(special.Peak, special.ArgMax)
def _peak(node: special.Peak) -> Call | None:
    pieces, x = node.args
    if not all(holds_integral(f, x) for f, _, _ in pieces):
        return None
    marginals = tuple(_marginal(f, x, lo, hi) for f, lo, hi in pieces)
    return Call(integrals.marginal_top, marginals, isinstance(node, special.ArgMax))


@lowers(JointPeak, JointArgMax)
def _joint_peak(node: JointPeak) -> Call:
    f, inner, outer, wanted = node.args[0], node.args[1:4], node.args[4:7], node.args[7:]
    axis = int(wanted[0] == inner[0]) if wanted else None
    return Call(integrals.joint_top, kernel(f, inner, outer, may_swap=False, may_vanish=False), axis)


@lowers(JointMass)
def _joint_mass(node: JointMass) -> Call:
    density, inner, outer, (f, level, inside) = node.args[0], node.args[1:4], node.args[4:7], node.args[7:]
    gauge = kernel(f, inner, outer, may_swap=False, may_vanish=False)
    return Call(
        integrals.joint_mass, kernel(density, inner, outer, may_swap=False), gauge, level, bool(inside)
    )


def _mass_of_set(stretches: list[Stretch], inside: bool, mass: Callable[[Number, Number], Number]) -> Number:
    if ctx.prec < budget.precision:  # a search has begun, and one cubature of the whole will serve all of it
        with ctx.workprec(budget.precision):
            mass(stretches[0].lo, stretches[-1].hi)
    return level_sets.set_mass(stretches, inside, mass)


@_lowers_marginal(special.SetMass)
def _set_mass(node: special.SetMass) -> Call | None:
    level_set, inside, density, a, b, mass = node.args[:6]
    f, x, *others = level_set.args
    if type(level_set) is not special.LevelSet or not holds_integral(f, x):
        return None
    if (divisor := _divisor(f, x)) is not None:
        # A factor that has cancelled in the ratio is put back, so that both parts fall with the density.
        weight = density / (f * divisor)
        if holds_integral(weight, x):
            return None
        weight = sympy.Mul(*(part for part in sympy.Mul.make_args(weight) if depends(part, x)))
        top, bottom = (sympy.Integral(*_merged(part * weight, x)) for part in (f * divisor, divisor))
        level_set = _RatioSet(top / bottom, x, *others)
    # Either rule raises if it cannot write this set, and then the usual one takes the mass too.
    (_level_set if divisor is None else _ratio_set)(level_set)
    return Call(_mass_of_set, level_set, bool(inside), Fn((a, b), mass))
