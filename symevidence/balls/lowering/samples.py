"""Sums and extremes over a sample: by power sums and products where the term allows, else by a loop."""

from collections.abc import Callable, Iterator
from math import factorial, prod

import sympy
from sympy import Add, Dummy, Expr, Mul, S, Symbol

from symevidence.balls import samples
from symevidence.balls.lowering.table import Call, Fn, calls, lowers
from symevidence.errors import InputError
from symevidence.special import Special
from symevidence.special.samples import (
    Element,
    OverSample,
    SampleMax,
    SampleMin,
    SampleSize,
    SampleSum,
    elements_of,
)
from symevidence.special.variables import depends, free_symbols, with_value, written_degree

_HIGHEST_DEGREE = 6  # of a term that is summed by its power sums


class Each(OverSample):
    """Each(term, rows): the list of the term's values at `Rows` or `Groups`."""

    text_name = "each"


class Loop(OverSample):
    """Loop(term, rows): the sum of the term's values there, each as often as it occurs."""

    text_name = "loop"


class Rows(Special):
    """Rows(*columns): their different rows, with the count of each."""


class Groups(Special):
    """Groups(*columns, count): their rows in so many groups, each with an interval for each column."""


class _Mean(Special):
    """_Mean(column)."""


class _CentredPowerSum(Special):
    """_CentredPowerSum(*columns, *powers)."""


calls(Rows, samples.rows)
calls(Groups, lambda *arguments: samples.groups(arguments[:-1], int(arguments[-1])))
calls(_Mean, samples.mean)


@lowers(_CentredPowerSum)
def _centred_power_sum(node: _CentredPowerSum) -> Call:
    half = len(node.args) // 2
    return Call(samples.centred_power_sum, node.args[:half], tuple(map(int, node.args[half:])))


@lowers(Element)
def _element(node: Element) -> Call:
    raise InputError(f"the list {node.column.name} stands where one number is needed")


def columns_of(node: OverSample) -> tuple[Symbol, ...]:
    columns = sorted((element.column for element in elements_of(node.term)), key=sympy.default_sort_key)
    if not columns:
        raise InputError("a sum or extreme over the sample needs a list in its term")
    return tuple(columns)


def _with_variables(term: Expr, is_listed: Callable[[Expr], bool]) -> tuple[Expr, dict[Expr, Symbol]]:
    """The term with a variable for each element, or for a larger part around it that `is_listed`."""
    variables: dict[Expr, Symbol] = {}

    def rewritten(expr: Expr) -> Expr:
        if not elements_of(expr):
            return expr
        if isinstance(expr, Element) or (isinstance(expr, Expr) and is_listed(expr)):
            return variables.setdefault(expr, Dummy(real=True))
        parts = list(expr.args)
        if expr.is_Add or expr.is_Mul:
            listed = [part for part in parts if is_listed(part)]
            if 1 < len(listed) < len(parts):
                parts = [expr.func(*listed), *(part for part in parts if part not in listed)]
        return expr.func(*map(rewritten, parts))

    return rewritten(term), variables


def loop(node: Each, is_outer: Callable[[Expr], bool]) -> Call:
    """The call that makes a list. Each part that `is_outer` is listed apart, so that calls can share it."""
    term, rows = node.args
    if isinstance(term, Element):
        return Call(lambda rows, index: rows.values[index], rows, rows.args.index(term.column))
    body, variables = _with_variables(term, lambda part: part != term and is_outer(part))
    lists = (Each(part, rows) for part in variables)
    return Call(samples.each, Fn(tuple(variables.values()), body), *lists)


def _degree(expr: Expr) -> float:
    """Its degree in the elements."""
    return written_degree(expr, elements_of, lambda part: isinstance(part, Element))


def _line(expr: Expr) -> tuple[Expr, Expr] | None:
    """a and b, if expr is a + b y[i] for one column y."""
    if _degree(expr) != 1 or len(elements_of(expr)) != 1:
        return None
    body, variables = _with_variables(expr, lambda part: False)
    (y,) = variables.values()
    return with_value(body, y, S.Zero), body.diff(y)


def _derivatives(expr: Expr, variables: list[Symbol]) -> Iterator[tuple[tuple[int, ...], Expr]]:
    """The derivatives of a polynomial, each with its orders in the variables."""
    if not variables:
        yield (), expr
        return
    for order in range(_HIGHEST_DEGREE + 1):
        for orders, derivative in _derivatives(expr, variables[1:]):
            yield (order, *orders), derivative
        if not depends(expr, variables[0]):
            return
        expr = expr.diff(variables[0])


def _polynomial_sum(term: Expr) -> Call | Expr:
    """By Taylor's formula at the means, so that a sum of squares does not cancel on a wide ball."""
    factors = [factor.as_base_exp() for factor in Mul.make_args(term)]
    if all(isinstance(base, Element) for base, _ in factors):
        columns, powers = zip(*((base.column, int(power)) for base, power in factors), strict=True)
        return Call(samples.power_sum, columns, powers)
    body, variables = _with_variables(term, lambda part: False)
    columns = tuple(element.column for element in variables)
    means = {y: _Mean(element.column) for element, y in variables.items()}
    terms = [
        derivative.xreplace(means) * _CentredPowerSum(*columns, *orders) / prod(map(factorial, orders))
        for orders, derivative in _derivatives(body, list(means))
        if sum(orders) != 1
    ]
    return Add(*terms)


def _split(node: SampleSum) -> Expr:
    """The sum with its constant factors outside, and apart from the rest each term that has a quicker way."""
    term = node.term
    if term.is_Mul:
        varying = Mul(*(factor for factor in term.args if elements_of(factor)))
        return Mul(*(factor for factor in term.args if not elements_of(factor)), SampleSum(varying))
    polynomial: list[Expr] = []
    apart: list[Expr] = []
    others: list[Expr] = []
    for part in Add.make_args(term):
        varying = Mul(*(factor for factor in Mul.make_args(part) if elements_of(factor)))
        is_apart = isinstance(varying, sympy.log) or free_symbols(varying) != free_symbols(term)
        (polynomial if _degree(part) <= _HIGHEST_DEGREE else apart if is_apart else others).append(part)
    size = SampleSize(Element(columns_of(node)[0]))
    parts = (Add(*polynomial), *apart, Add(*others))
    return Add(*(SampleSum(part) if elements_of(part) else part * size for part in parts))


def opened(expr: Expr) -> Expr:
    """expr with each sum over the sample taken apart, as far as its loops and power sums."""
    if isinstance(expr, SampleSum):
        simpler = _sum(expr)
        return opened(simpler) if isinstance(simpler, Expr) and not isinstance(simpler, Loop) else expr
    return expr.func(*map(opened, expr.args)) if expr.is_Add or expr.is_Mul else expr


@lowers(Loop)
def _loop(node: Loop) -> Call:
    return Call(samples.total, node.args[1], Each(*node.args))


@lowers(SampleSum)
def _sum(node: SampleSum) -> Call | Expr:
    term, columns = node.term, columns_of(node)
    if (split := _split(node)) != node:
        return split
    if _degree(term) <= _HIGHEST_DEGREE:
        return _polynomial_sum(term)
    if not isinstance(term, sympy.log):
        return Loop(term, Rows(*columns))
    if line := _line(term.args[0]):
        return Call(samples.total_of_linear_logs, columns[0], *line)
    return Call(samples.total_of_logs, Rows(*columns), Each(term.args[0], Rows(*columns)))


@lowers(SampleMax, SampleMin)
def _extreme(node: SampleMax | SampleMin) -> Call:
    term, columns, is_max = node.term, columns_of(node), isinstance(node, SampleMax)
    pick = samples.greatest if is_max else samples.least
    if isinstance(term, Element):
        return Call(lambda column: samples.extremes(column)[is_max], term.column)
    if line := _line(term):
        ends = (kind(Element(columns[0])) for kind in (SampleMin, SampleMax))
        return Call(pick, tuple(line[0] + line[1] * end for end in ends))
    return Call(pick, Each(term, Rows(*columns)))


@lowers(SampleSize)
def _size(node: SampleSize) -> Call:
    return Call(samples.power_sum, columns_of(node)[:1], (0,))
