"""Formulas in floating point, to choose which of many guesses is worth a proof. Nothing here is proved."""

import math
import operator
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, reduce

import mpmath
import sympy
from sympy import Basic, Expr, Symbol

from symevidence.balls.compiler import Guard
from symevidence.budget import spend
from symevidence.calculus.domain import Domain
from symevidence.calculus.relations import SIGNS
from symevidence.special import Held, IfLess, NamedIntegral, Special
from symevidence.special.samples import Element, SampleMax, SampleMin, SampleSize, SampleSum
from symevidence.special.variables import has_one_range

Values = list[float]  # one, or one for each node of an integral or element of a sample

_APART = 0.02
_DRAWS = 150
_STEP, _REACH = 1 / 16, 56  # of the double exponential rule
_ELEMENTARY: dict[type, Callable[..., float]] = {
    sympy.Pow: math.pow,
    sympy.Abs: abs,
    sympy.Min: min,
    sympy.Max: max,
    sympy.factorial: lambda x: math.gamma(x + 1),
    sympy.loggamma: math.lgamma,
    sympy.beta: lambda a, b: math.gamma(a) * math.gamma(b) / math.gamma(a + b),
    sympy.Lt: operator.lt,
    sympy.Le: operator.le,
    sympy.Gt: operator.gt,
    sympy.Ge: operator.ge,
    sympy.Ne: operator.ne,
    sympy.Eq: operator.eq,
    sympy.And: min,
    sympy.Or: max,
    sympy.Piecewise: lambda *values: next(
        v for v, when in zip(values[::2], values[1::2], strict=True) if when
    ),
    IfLess: lambda a, b, then, otherwise: then if a < b else otherwise,
}
_OVER_SAMPLE: dict[type, Callable[[Values], float]] = {
    SampleSum: sum,
    SampleMax: max,
    SampleMin: min,
    SampleSize: len,
}


class Draft(Expr):
    """A sum, product, power or function that is only to be estimated. sympy's own is far slower to build."""

    __slots__ = ("func",)
    is_commutative = True

    def __new__(cls, func: type, *args: Basic) -> "Draft":
        draft = super().__new__(cls, *args)
        draft.func = func
        return draft

    def _hashable_content(self) -> tuple[object, ...]:
        return self.func, *self.args


class Estimates:
    """Values at one point, or nan. Each part is worked out once, so a small edit costs little."""

    def __init__(self, point: Mapping[Basic, float | Sequence[float]]) -> None:
        self._point = point
        self._known: dict[Basic, Values] = {
            x: list(map(float, value)) if isinstance(value, Sequence) else [float(value)]
            for x, value in point.items()
        }
        self._inner: dict[tuple[Basic, float, float], Estimates] = {}

    def __call__(self, expr: Basic) -> float:
        values = self.values(expr)
        return values[0] if len(values) == 1 else math.nan

    @property
    def symbols(self) -> list[Basic]:
        return [x for x, value in self._point.items() if not isinstance(value, Sequence)]

    def along(self, x: Basic, values: Sequence[float]) -> "Estimates":
        return Estimates({**self._point, x: values})

    def values(self, expr: Basic) -> Values:
        if expr not in self._known:
            self._known[expr] = self._values(expr)
        return self._known[expr]

    def _values(self, expr: Basic) -> Values:
        if isinstance(expr, Held | Element):
            return self.values(expr.value if isinstance(expr, Held) else expr.column)
        if not expr.args:
            is_number = expr.is_Number or expr.is_NumberSymbol
            return [float(expr) if is_number else {sympy.true: 1.0, sympy.false: 0.0}.get(expr, math.nan)]
        if isinstance(expr, sympy.Integral):
            return [self._integral(expr)]
        if isinstance(expr, NamedIntegral):
            return self.values(expr.as_integral())
        if expr.func in _OVER_SAMPLE:
            return [_OVER_SAMPLE[expr.func](self.values(expr.args[0]))]
        if (function := _function(expr.func)) is None:
            return [math.nan]
        arguments = [part for pair in expr.args for part in pair] if expr.is_Piecewise else expr.args
        columns = [self.values(argument) for argument in arguments]
        length = max(map(len, columns))
        spend(5 + length * (1 if expr.func in _ELEMENTARY or not isinstance(expr, Special) else 500))
        rows = zip(*(column * (length // len(column)) for column in columns), strict=False)
        return [_safely(function, row) for row in rows]

    def _integral(self, expr: sympy.Integral) -> float:
        if not has_one_range(expr) or any(len(v) > 1 for v in map(self.values, expr.free_symbols)):
            return math.nan
        x, lo, hi = expr.limits[0]
        key = x, self(lo), self(hi)
        nodes, weights = _rule(*key[1:])
        if key not in self._inner:
            self._inner[key] = self.along(x, nodes)
        heights = self._inner[key].values(expr.function)
        terms = [w * h for w, h in zip(weights, heights * (len(nodes) // len(heights)), strict=False)]
        return sum(filter(math.isfinite, terms)) if math.isfinite(terms[len(terms) // 2]) else math.nan


def _safely(function: Callable[..., float], arguments: Sequence[float]) -> float:
    try:
        return float(function(*arguments))
    except (ArithmeticError, ValueError, TypeError, StopIteration, mpmath.libmp.NoConvergence):
        return math.nan


@cache
def _function(kind: type) -> Callable[..., float] | None:
    if kind in (sympy.Add, sympy.Mul):
        return lambda *values: reduce(operator.add if kind is sympy.Add else operator.mul, values)
    known = _ELEMENTARY.get(kind) or getattr(kind, "_imp_", None)
    if known or not issubclass(kind, sympy.Function):
        return known
    return getattr(math, kind.__name__, None) or getattr(mpmath, kind.__name__, None)


def _rule(lo: float, hi: float) -> tuple[Values, Values]:
    """The nodes and weights of a double exponential rule."""
    nodes, weights = [], []
    for t in (k * _STEP for k in range(-_REACH, _REACH + 1)):
        u, slope = math.exp(math.pi / 2 * math.sinh(t)), math.pi / 2 * math.cosh(t) * _STEP
        if math.isinf(lo) and math.isinf(hi):
            node, weight = (u - 1 / u) / 2, (u + 1 / u) / 2
        elif math.isinf(lo) or math.isinf(hi):
            node, weight = (lo + u if math.isinf(hi) else hi - u), u
        else:
            node, weight = lo + (hi - lo) * u / (1 + u), (hi - lo) * u / (1 + u) ** 2
        nodes.append(node)
        weights.append(weight * slope)
    return nodes, weights


def is_ordinary(value: float) -> bool:
    """Whether a value is of a size that a reader can judge."""
    return 1e-6 < abs(value) < 1e6


def are_close(a: float, b: float, tolerance: float = 1e-9) -> bool:
    return math.isfinite(a) and math.isclose(a, b, rel_tol=tolerance)


def are_apart(a: float, b: float) -> bool:
    """Whether two estimates differ by more than even a rough integral could."""
    return abs(a - b) > _APART * abs(a)


def typical_point(formulas: Iterable[Expr], domain: Domain, seed: int = 0) -> Estimates:
    """Moderate values with no special relation among them, which are in the domain if some are soon found."""
    rng, everything = random.Random(seed), sympy.Tuple(*formulas, *(fact.expr for fact in domain.facts))
    symbols = sorted(everything.free_symbols, key=str)
    lists = {element.column for element in everything.atoms(Element)}
    tests = [fact for fact in domain.facts if fact.relation not in ("whole", "==")]

    def draw(symbol: Symbol) -> float:
        if Guard(symbol, "whole") in domain.facts:
            return rng.randint(2, 17)
        return rng.uniform(0.15, rng.choice((0.9, 2, 6)))

    best, most = None, -1
    for _ in range(_DRAWS):
        scalars = {symbol: draw(symbol) for symbol in symbols}
        size = next((int(value) for symbol, value in scalars.items() if str(symbol) == "n"), 5)
        point = scalars | {symbol: [draw(symbol) for _ in range(size)] for symbol in lists}
        estimates = Estimates(point | {x: Estimates(point)(value) for x, value in domain.solutions.items()})
        met = sum(
            all(_sign(v) in SIGNS[relation] for v in estimates.values(expr)) for expr, relation in tests
        )
        best, most = (estimates, met) if met > most else (best, most)
        if met == len(tests):
            break
    assert best
    return best


def _sign(value: float) -> int | None:
    return None if math.isnan(value) else (value > 0) - (value < 0)
