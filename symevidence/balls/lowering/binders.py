"""Roots, maxima and level sets."""

from functools import partial

import sympy
from sympy import Expr, Symbol

from symevidence import special
from symevidence.balls import (
    budget,
    extrema,
    least_sign,
    level_sets,
    searches,
    whole_searches,
)
from symevidence.balls.curve import End
from symevidence.balls.lowering.integrands import function_of
from symevidence.balls.lowering.products import Deferred, Later, split_product
from symevidence.balls.lowering.table import Call, Fn, calls, lowers, real_variable
from symevidence.balls.numbers import Number, ball, is_infinite, sign
from symevidence.balls.products import levels as product_levels
from symevidence.balls.slopes import critical_lines, derivative, log_of, log_slope, prepared
from symevidence.errors import UndefinedError
from symevidence.special.outcomes import RatioSet
from symevidence.special.variables import free_symbols

calls(special.Span, level_sets.span)
calls(special.Parts, level_sets.parts)


def _curve(f: Expr, x: Symbol) -> tuple[Fn, Fn]:
    f = prepared(f, x)
    return function_of(x, log_of(f, x)), function_of(x, log_slope(f, x))


def piece_of(f: Expr, x: Symbol, lo: Expr, hi: Expr) -> tuple[Fn | Expr, ...]:
    value, slope = _curve(f, x)
    curvature = function_of(x, log_slope(prepared(f, x), x).diff(x))
    return value, slope, curvature, function_of(x, _size(f, x)), lo, hi


def _size(f: Expr, x: Symbol) -> Expr:
    return sympy.Abs(prepared(f, x), evaluate=False)


@lowers(special.Root)
def _root(node: special.Root) -> Call:
    body, x = real_variable(*node.args[:2])
    return Call(level_sets.root, function_of(x, body), function_of(x, derivative(body, x)), *node.args[2:])


@lowers(special.LeastSign)
def _least_sign(node: special.LeastSign) -> Call:
    f, x, lo, hi = node.args
    curve = function_of(x, f), function_of(x, derivative(f, x))
    routine = least_sign.least_sign
    return Call(routine, *curve, critical_lines(f, x, zeros=True), lo, hi, careful=routine)


@lowers(special.OneSidedLimit)
def _one_sided_limit(node: special.OneSidedLimit) -> Call:
    f, x, point, side = node.args
    routine = extrema.one_sided_limit
    return Call(routine, function_of(x, prepared(f, x)), point, int(side), careful=routine)


@lowers(special.Crossing)
def _crossing(node: special.Crossing) -> Call:
    body, x, lo, hi = node.args

    def over_integrals(*arguments: Number) -> Number:
        budget.allow_double_integral()
        return searches.crossing(*arguments)

    return Call(over_integrals if body.has(sympy.Integral) else searches.crossing, Fn((x,), body), lo, hi)


@lowers(special.Peak, special.ArgMax)
def _peak(node: special.Peak) -> Call:
    pieces, x = node.args
    routine = extrema.arg_max if isinstance(node, special.ArgMax) else extrema.peak
    kinks = tuple(line for f, _, _ in pieces if f.has(sympy.Abs) for line in critical_lines(f, x))
    arguments = tuple(piece_of(f, x, lo, hi) for f, lo, hi in pieces), kinks
    constant, rest = split_product(prepared(pieces[0][0], x), x) if len(pieces) == 1 else (None, None)
    if rest is None:
        return Call(routine, *arguments, careful=routine)

    def careful(general: Later, *_: Number) -> Number:
        return routine(*general())

    def quick(general: Later, constant: Number, rest: Deferred, lo: Number, hi: Number) -> Number:
        found = None
        if sign(constant) and rest.product:
            if routine is extrema.arg_max:
                found = product_levels.mode(rest.product, lo, hi)
            elif size := product_levels.peak(rest.product, lo, hi):
                found = size * abs(constant)
        return careful(general) if found is None else found

    return Call(quick, Fn((), arguments), constant, rest, *pieces[0][1:], careful=careful)


@lowers(special.PeakAverage)
def _peak_average(node: special.PeakAverage) -> Call:
    f, d, hi, total, lo = node.args
    return Call(extrema.peak_average, piece_of(f, d, lo, hi), Fn((d,), total))


@lowers(special.LevelSet)
def _level_set(node: special.LevelSet) -> Call:
    f, x, lo, hi, level, anchors = node.args
    value, slope = _curve(f, x)
    gap = Fn((x,), value.body - sympy.log(level, evaluate=False))
    excess = function_of(x, sympy.Add(_size(f, x), -level, evaluate=False))

    def careful(height: Number, general: Later, *arguments: Number) -> Number:
        if is_infinite(height):
            raise UndefinedError("the function is unbounded, so no level is a share of its maximum")
        return level_sets.level_set(*general(), *arguments[:3])

    def quick(height: Number, general: Later, *arguments: Number) -> Number:
        lo, hi, anchors, constant, rest = arguments
        product = rest and rest.product
        found = product and product_levels.level_set(product, height / abs(ball(constant)), lo, hi, *anchors)
        return found or careful(height, general, *arguments)

    # The level comes first, so that the general method uses its value and does not find it again.
    arguments = lo, hi, tuple(anchors), *split_product(prepared(f, x), x)
    return Call(quick, level, Fn((), (gap, slope, excess)), *arguments, careful=careful)


@lowers(special.UnimodalSet, RatioSet)
def _unimodal_set(node: special.UnimodalSet) -> Call:
    f, x, lo, hi, level, anchors, guess, closed, rises, falls = node.args
    ratio = f / level
    arguments = Fn((x,), ratio), lo, hi, guess, bool(rises), bool(falls)
    if x.is_integer:
        return Call(whole_searches.unimodal_set, *arguments, bool(closed), tuple(anchors))
    if type(node) is not RatioSet:
        return Call(searches.unimodal_set, *arguments)
    symbols = tuple(sorted(free_symbols(ratio) - {x}, key=sympy.default_sort_key))

    def with_limits(values: tuple[Number, ...], *arguments: Number) -> Number:
        def limit(end: End, point: Number) -> Number:
            from symevidence.balls.ratio_limits import limit_at  # few problems need it

            return limit_at(ratio, x, dict(zip(symbols, values, strict=True)), end, point)

        return partial(searches.unimodal_set, limit=limit)(*arguments)

    return Call(with_limits, symbols, *arguments)


@lowers(special.SetMass)
def _set_mass(node: special.SetMass) -> Call:
    level_set, inside, density, a, b, mass, *whole = node.args
    x = level_set.args[1]
    is_general = type(level_set) is special.LevelSet
    near_ends = (Fn((x,), density), _curve(density, x)[1]) if is_general else (None, None)
    return Call(level_sets.set_mass, level_set, bool(inside), Fn((a, b), mass), *near_ends, *whole)
