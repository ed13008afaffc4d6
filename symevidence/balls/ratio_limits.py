"""The limit of a ratio of marginals at an end of the data's range, which shows that no data reach a level."""

from functools import lru_cache, partial

from flint import arb, ctx
from sympy import Dummy, Expr, Integral, S, Symbol

from symevidence.balls import budget
from symevidence.balls.compiler import Program
from symevidence.balls.curve import End
from symevidence.balls.numbers import NAN, Number, ball
from symevidence.budget import SECOND, Budget
from symevidence.errors import SymevidenceError
from symevidence.special import IfLess, NamedIntegral, OneSidedLimit
from symevidence.special.variables import depends, with_value

_BITS = 12, 48  # the second, if the first cannot tell the limit from 1


def _with_limits(expr: Expr, x: Symbol, way: int, bound: Symbol) -> Expr:
    """expr as x goes to infinity with the sign `way`. Each part that is free of `bound` takes its limit."""
    if not depends(expr, x):
        return expr
    if not depends(expr, bound):
        y, (constant, rest) = Dummy("y", positive=True), expr.as_independent(x, as_Add=False)
        return constant * OneSidedLimit(with_value(rest, x, way / y), y, S.Zero, S.One)
    parts = expr.as_independent(bound, as_Add=expr.is_Add) if expr.is_Add or expr.is_Mul else expr.args
    if expr in parts:
        parts = expr.args
    return expr.func(*(_with_limits(part, x, way, bound) for part in parts))


@lru_cache(maxsize=32)
def _program(ratio: Expr, x: Symbol, symbols: tuple[Symbol, ...], way: int) -> Program | None:
    """The ratio in x, with each integral at its limit: at infinity, or if `way` is 0 at a given point."""
    point, limits = Dummy("end", **x.assumptions0), {}
    ratio = ratio.xreplace({one: one.as_integral() for one in ratio.atoms(NamedIntegral) if depends(one, x)})
    for integral in (one for one in ratio.atoms(Integral) if depends(one, x)):
        f, (theta, *ends), *others = integral.args
        if others or any(depends(part, x) for part in (*ends, *f.atoms(IfLess, Integral))):
            return None
        f = _with_limits(f, x, way, theta) if way else with_value(f, x, point)
        limits[integral] = Integral(f, (theta, *ends))
    return Program((*symbols, point, x), ratio.xreplace(limits))


def limit_at(ratio: Expr, x: Symbol, values: dict[Symbol, Number], end: End, start: arb) -> arb:
    """A ball that holds the limit of a `RatioSet`'s ratio, from its range beyond `start`; or nan."""
    program = _program(ratio, x, tuple(values), -end.inward * end.infinite)
    if program is None:
        return NAN
    obstacle = budget.obstacle
    try:
        for bits in _BITS:
            with Budget(SECOND / 3, "find a limit"), ctx.workprec(budget.spare_bits + bits):
                *_, tail = end.tails(partial(program.fast, *values.values(), end.point), start)
                if not (limit := ball(tail)).is_finite() or not limit.contains(1):
                    break
        return limit
    except (SymevidenceError, ZeroDivisionError):  # the limit is infinite, or too costly
        budget.check()  # raises again, if it is the whole search that is out of work
        return NAN
    finally:
        budget.note_obstacle(obstacle)
