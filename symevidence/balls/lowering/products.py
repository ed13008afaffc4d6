"""Recognises the functions that `balls.products` serves."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

from flint import ctx
from sympy import Expr, S, Symbol, Tuple

from symevidence import special
from symevidence.balls.lowering.table import Call, lowers
from symevidence.balls.numbers import Number
from symevidence.balls.products.product import Product, product_of
from symevidence.balls.products.special_factors import Hypergeometric, Noncentral
from symevidence.special.products import as_product
from symevidence.special.variables import depends, with_value, written_degree

Later: TypeAlias = Callable[[], tuple[Number, ...]]  # the arguments of a general method, if it is needed

# The class for each special function, whose last argument is the one that varies.
_FACTORS = {special.Hh: Noncentral, special.Hyp2F1: Hypergeometric}


class Deferred:
    """A `Product` that is made on first use, as an integral may be remembered from an earlier call."""

    def __init__(self, *arguments: Number) -> None:
        self.arguments, self._precision = arguments, ctx.prec

    @cached_property
    def product(self) -> Product | None:
        with ctx.workprec(self._precision):
            return product_of(*self.arguments)


class _Product(special.Special):
    """_Product(exponent, powers, specials): the `Deferred` with these numbers.

    It is free of the variable, so the compiler makes one for all the integrals and level sets of a function.
    A special factor is its place in _FACTORS, and its arguments.
    """


@lowers(_Product)
def _product(node: _Product) -> Call:
    exponent, powers, specials = node.args
    kinds = list(_FACTORS.values())
    factors = tuple((kinds[kind], *arguments) for kind, *arguments in specials)
    return Call(Deferred, tuple(exponent), tuple(map(tuple, powers)), factors)


def _degree(expr: Expr, x: Symbol) -> float:
    return written_degree(expr, lambda part: depends(part, x), lambda part: part == x)


def _coefficients(polynomial: Expr, x: Symbol) -> list[Expr]:
    slope = polynomial.diff(x)
    return [with_value(part, x, S.Zero) for part in (polynomial, slope, slope.diff(x) / 2)]


def split_product(expr: Expr, x: Symbol) -> tuple[Expr, Expr | None]:
    """A constant, and the node for the rest of expr; or None for it, if it is no such product."""
    constant, exponent, powers = as_product(expr, x)
    polynomials, specials = [], []
    for base, power in powers.items():
        if _degree(base, x) <= 2:
            polynomials.append(Tuple(*_coefficients(base, x), power))
        elif type(base) in _FACTORS and power == 1 and _degree(base.args[-1], x) == 1:
            if any(depends(parameter, x) for parameter in base.args[:-1]):
                return S.One, None
            line = _coefficients(base.args[-1], x)[:2]
            specials.append(Tuple(list(_FACTORS).index(type(base)), *base.args[:-1], *line))
        else:
            return S.One, None
    if _degree(exponent, x) > 2:
        return S.One, None
    return constant, _Product(Tuple(*_coefficients(exponent, x)), Tuple(*polynomials), Tuple(*specials))
