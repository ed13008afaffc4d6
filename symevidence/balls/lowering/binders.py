"""Roots, maxima and level sets."""

from typing import Any

import sympy
from sympy import Expr, Symbol

from symevidence import special
from symevidence.balls import (
    extrema,
    level_sets,
    searches,
    whole_searches,
)
from symevidence.balls.lowering.table import Call, Fn, calls, lowers, real_variable
from symevidence.balls.slopes import derivative, log_of, log_slope

calls(special.Span, level_sets.span)
calls(special.Parts, level_sets.parts)


def _curve(f: Expr, x: Symbol) -> tuple[Fn, Fn]:
    return Fn((x,), log_of(f, x)), Fn((x,), log_slope(f, x))


def _piece(f: Expr, x: Symbol, lo: Expr, hi: Expr) -> tuple[Any, ...]:
    value, slope = _curve(f, x)
    return value, slope, Fn((x,), slope.body.diff(x)), lo, hi


@lowers(special.Root)
def _root(node: special.Root) -> Call:
    body, x = real_variable(*node.args[:2])
    return Call(level_sets.root, Fn((x,), body), Fn((x,), derivative(body, x)), *node.args[2:])


@lowers(special.Crossing)
def _crossing(node: special.Crossing) -> Call:
    body, x, lo, hi = node.args
    return Call(searches.crossing, Fn((x,), body), lo, hi)


@lowers(special.Smallest)
def _smallest(node: special.Smallest) -> Call:
    bodies, n, start, bound = node.args
    on_balls = not bodies.has(special.Binder, sympy.Integral)
    return Call(whole_searches.smallest, tuple(Fn((n,), body) for body in bodies), start, bound, on_balls)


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
        return Call(whole_searches.unimodal_set, *shape, bool(closed), tuple(anchors))
    return Call(searches.unimodal_set, *shape)


@lowers(special.SetMass)
def _set_mass(node: special.SetMass) -> Call:
    level_set, inside, density, a, b, mass = node.args
    x = level_set.args[1]
    near_ends = () if type(level_set) is not special.LevelSet else (Fn((x,), density), _curve(density, x)[1])
    return Call(level_sets.set_mass, level_set, bool(inside), Fn((a, b), mass), *near_ends)
