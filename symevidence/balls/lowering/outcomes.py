"""Sets of outcomes and of cells, and the least sample size."""

from functools import cache

from sympy import Dummy, Expr, Integral, Tuple, exp, factor_terms, gamma, oo

from symevidence.balls import outcome_sets, sizes, whole_searches
from symevidence.balls.compiler import Program
from symevidence.balls.functions.noncentral_mass import noncentral_below
from symevidence.balls.lowering.binders import piece_of
from symevidence.balls.lowering.table import Call, Fn, calls, lowers
from symevidence.balls.numbers import Number
from symevidence.balls.slopes import derivative
from symevidence.special import Binder, Phi
from symevidence.special.outcomes import (
    CellSet,
    CountSet,
    EstimateFloor,
    ExcessSet,
    Floor,
    GammaFloor,
    LeastSize,
    NoncentralBelow,
    StudentSet,
    SumFloor,
)
from symevidence.special.variables import with_value


@lowers(CellSet)
def _cell_set(node: CellSet) -> Call:
    f, j, _, _, level, _, closed, sets, centre, width = node.args
    return Call(whole_searches.cell_set, Fn((j,), f / level), bool(closed), tuple(sets), centre, width)


@lowers(CountSet)
def _count_set(node: CountSet) -> Call:
    f, k, lo, hi, level, anchors, closed, probability = node.args
    functions = Fn((k,), f / level), Fn((k,), probability)
    return Call(whole_searches.count_set, *functions, lo, hi, bool(closed), tuple(anchors), f == probability)


@lowers(ExcessSet)
def _excess_set(node: ExcessSet) -> Call:
    f, x, lo, hi, level, _, a, b, mass = node.args
    constant, slope = factor_terms((f - level).diff(x)).as_independent(x, as_Add=False)
    functions = Fn((x,), f - level), Fn((x,), derivative(f - level, x)), Fn((a, b), mass)
    parts = (
        (constant, *(Fn((x,), part) for part in slope.as_numer_denom()))
        if slope.is_rational_function(x)
        else ()
    )
    return Call(outcome_sets.excess_set, *functions, lo, hi, parts, not slope.has(Integral))


@lowers(StudentSet)
def _student_set(node: StudentSet) -> Call:
    from symevidence.balls.student_sets import student_set  # few problems need it

    _, x, _, _, level, _, a, b, mass, theta, df, se, centre, hypotheses = node.args
    t, u, v, w = (Dummy(name, real=True) for name in "tuvw")

    def fields(ratio: Expr, terms: Tuple, atoms: Tuple) -> tuple[object, ...]:
        moved = [(with_value(f, theta, centre + t), lo - centre, hi - centre) for f, lo, hi in terms]
        return (
            Fn((t,), with_value(ratio, x, centre + t)),
            tuple(piece_of(f, t, lo, hi) for f, lo, hi in moved),
            tuple(Fn((u, v, w, a, b), Integral((u + v * t + w * t**2) * f, (t, a, b))) for f, _, _ in moved),
            tuple((weight, point - centre) for weight, point in atoms),
        )

    both = tuple(fields(*hypothesis) for hypothesis in hypotheses)
    return Call(student_set, df, se, centre, level, both, Fn((a, b), mass))


@cache
def _noncentral_integral() -> Program:
    """It is compiled on first use, as a series mostly serves."""
    nu, u = Dummy("nu", positive=True), Dummy("u", positive=True)
    shift, c = Dummy("shift", real=True), Dummy("c", real=True)
    mean = Integral(u ** (nu - 1) * exp(-nu * u**2 / 2) * Phi(c * u - shift), (u, 0, oo))
    return Program((nu, shift, c), mean * 2 * (nu / 2) ** (nu / 2) / gamma(nu / 2))


def _noncentral_below(nu: Number, shift: Number, c: Number) -> Number:
    return noncentral_below(nu, shift, c, lambda at: _noncentral_integral().fast(nu, at, c))


calls(NoncentralBelow, _noncentral_below)


def _over_sizes(node: Floor) -> tuple[object, ...]:
    """The fields of a `sizes.Run`."""
    probability, n, m = node.args[:3]
    interval, inside, _, a, b, mass = probability.args[:6]
    functions = Fn((n,), interval), Fn((n,), interval.args[2:4]), Fn((n, a, b), mass)
    return (*functions, bool(inside), tuple(map(bool, interval.args[8:])), n, m)


@lowers(SumFloor)
def _sum_floor(node: SumFloor) -> Call:
    is_count = bool(node.args[0].args[0].args[1].is_integer)
    return Call(sizes.sum_floor, _over_sizes(node), Fn((node.args[1],), node.args[3]), is_count)


@lowers(GammaFloor)
def _gamma_floor(node: GammaFloor) -> Call:
    from symevidence.balls.gamma_floors import gamma_floor  # few problems need it

    _, n, _, mean, x, form, *flags = node.args
    return Call(gamma_floor, _over_sizes(node), Fn((n,), mean), Fn((n, x), tuple(form)), *map(bool, flags))


@lowers(EstimateFloor)
def _estimate_floor(node: EstimateFloor) -> Call:
    share, x, carried = node.args[3:]
    return Call(sizes.estimate_floor, _over_sizes(node), share, Fn((x,), tuple(carried)))


@lowers(LeastSize)
def _least_size(node: LeastSize) -> Call:
    bodies, n, start, bound, stop, strictly, last, floors = node.args
    functions = tuple(Fn((n,), body) for body in bodies)
    on_balls = not bodies.has(Binder, Integral)
    bounds = tuple(tuple(Fn((n, last), floor) for floor in pair) for pair in floors)
    return Call(sizes.least_size, functions, bounds, on_balls, start, stop, bound, bool(strictly))
