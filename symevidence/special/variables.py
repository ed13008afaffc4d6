"""Free variables, for expressions that may bind the same variable inside an integral or a level set."""

from collections.abc import Callable
from functools import cache, lru_cache

from sympy import Add, Basic, Dummy, Expr, Integral, Max, Min, Mul, S, Sum, Symbol, exp

UNDEFINED = (S.NaN, S.ComplexInfinity)


@lru_cache(maxsize=65536)
def free_symbols(expr: Basic) -> frozenset[Symbol]:
    """sympy's property of this name, remembered."""
    if not expr.args or hasattr(expr, "bound_symbols"):
        return frozenset(expr.free_symbols)
    return frozenset().union(*map(free_symbols, expr.args))


def depends(expr: Basic, x: Symbol) -> bool:
    return x in free_symbols(expr)


@lru_cache(maxsize=8192)
def differentiated(expr: Expr, x: Symbol) -> Expr:
    """`expr.diff(x)`, without the questions that sympy asks of every sum, product and power on the way."""
    if not depends(expr, x):
        return S.Zero
    if expr.is_Add:
        return Add(*(differentiated(term, x) for term in expr.args))
    if expr.is_Mul:
        parts = expr.args
        varying = (at for at, part in enumerate(parts) if depends(part, x))
        return Add(*(Mul(*parts[:at], differentiated(parts[at], x), *parts[at + 1 :]) for at in varying))
    if expr.is_Pow and not depends(expr.exp, x):
        return expr * (differentiated(expr.base, x) * expr.exp / expr.base)
    if isinstance(expr, exp):
        return expr * differentiated(expr.exp, x)
    return S.One if expr == x else expr.diff(x)


def written_degree(
    expr: Expr, varies: Callable[[Expr], object], is_variable: Callable[[Expr], bool]
) -> float:
    """The degree of a polynomial as it is written, with nothing expanded; infinity for anything else."""
    if is_variable(expr):
        return 1
    if not varies(expr):
        return 0
    if expr.is_Add or expr.is_Mul:
        return (max if expr.is_Add else sum)(written_degree(part, varies, is_variable) for part in expr.args)
    if expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
        return written_degree(expr.base, varies, is_variable) * int(expr.exp)
    return float("inf")


def has_one_range(node: Integral | Sum) -> bool:
    """Whether it is over one variable, between two ends."""
    return [len(limit) for limit in node.limits] == [3]


def with_value(expr: Basic, x: Symbol, value: Expr) -> Expr:
    """expr with a value for x. `xreplace` would also put it for the variable of an inner integral."""
    if not depends(expr, x):
        return expr
    if not expr.args:
        return value
    parts = [with_value(part, x, value) for part in expr.args]
    if isinstance(expr, Min | Max):
        return expr.func(*parts, evaluate=False)
    return getattr(expr, "with_term", expr.func)(*parts)  # a sum over a sample must keep its size


@cache
def stock_symbol(name: str, number: int = 0, /, **assumptions: bool | None) -> Dummy:
    """The same dummy each time, so that what sympy has found out in one derivation serves the next."""
    return Dummy(name, **assumptions)
