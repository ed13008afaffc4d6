"""Runs a program on arrays of balls, if it is made of the functions that they have."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, reduce

import numpy as np
import sympy
from flint import arb, fmpq
from sympy import Expr, Mul

from symevidence import special
from symevidence.balls import evaluator
from symevidence.balls.arrays import elementary, series
from symevidence.balls.arrays.arithmetic import BITS, BallArray, FloatArray, Mask, exact_product, exact_sum
from symevidence.balls.compiler import Guard, Program
from symevidence.balls.evaluator import Input
from symevidence.balls.rounding import rounded
from symevidence.special.rewriting import AS_GAMMAS
from symevidence.special.samples import Column

MOST_DIGITS = 20
_FLOAT_DIGITS = 15
_SPARE_BITS = 10  # with these, one ball in a thousand holds two roundings
_FUNCTIONS: dict[type, Callable[[BallArray], BallArray]] = {
    sympy.exp: elementary.exp,
    sympy.log: elementary.log,
}
_SERIES: dict[type, Callable[..., BallArray]] = {
    special.GMixture: series.g_mixture,
    special.HalfCauchyHh: series.half_cauchy_hh,
    special.Hyp2F1: series.hyp2f1,
}
_SIDES: dict[str, Callable[[BallArray], Mask]] = {
    ">": lambda x: x.is_positive,
    "<": lambda x: (-x).is_positive,
    "=": lambda x: x.is_float & (x.high == 0),
}


class _NoMethod(Exception):
    """The formula holds a function that arrays of balls lack."""


class _Run:
    """The values of a program's parts."""

    def __init__(self, program: Program, inputs: Sequence[BallArray], size: int, bits: int) -> None:
        symbols, _, _, self._definitions = program.source
        self._known, self._size, self._bits = dict(zip(symbols, inputs, strict=True)), size, bits

    def holds(self, guard: Guard) -> Mask:
        """Whether the guard is proved."""
        x = self.value(guard.expr)
        if guard.relation == "whole":
            return x.is_float & (x.high - np.rint(x.high) == 0)
        return reduce(np.logical_or, (_SIDES[side](x) for side in guard.relation.replace("!=", "<>")))

    def value(self, expr: Expr) -> BallArray:
        if (found := self._known.get(expr)) is None:
            found = self._known[expr] = self._found(expr)
        return found

    def _found(self, expr: Expr) -> BallArray:
        if expr.is_Rational:
            return BallArray.of(fmpq(expr.p, expr.q))
        if expr is sympy.pi:
            return BallArray.of(arb.pi())
        if expr.is_Symbol:
            return self.value(self._definitions[expr])
        if expr.is_Add:
            return reduce(exact_sum, map(self.value, expr.args))
        if type(expr) in _FUNCTIONS:
            return _FUNCTIONS[type(expr)](self.value(*expr.args))
        if type(expr) in _SERIES:
            return _SERIES[type(expr)](self._bits, *(self.value(x).spread(self._size) for x in expr.args))
        if expr.is_Pow and expr.exp.is_Rational and expr.exp.q <= 2 and not _has_logarithm(expr):
            base = self.value(expr.base)
            power = (base if expr.exp.q == 1 else elementary.sqrt(base)) ** abs(expr.exp.p)
            return power if expr.exp.p > 0 else 1 / power
        # Gamma functions and powers overflow where their product does not.
        factors = Mul.make_args(expr)
        logarithms = [self._logarithm(x) for x in factors if _has_logarithm(x)]
        if not (logarithms or expr.is_Mul):
            raise _NoMethod
        values = [self.value(x) for x in factors if not _has_logarithm(x)]
        if logarithms:
            values.append(elementary.exp(reduce(exact_sum, logarithms)))
        return reduce(exact_product, values)

    def _logarithm(self, expr: Expr) -> BallArray:
        if type(expr) in AS_GAMMAS:
            return self._logarithm(_as_gammas(expr))
        if isinstance(expr, sympy.gamma):
            return elementary.log_gamma(self.value(*expr.args))
        if isinstance(expr, sympy.exp):
            return self.value(expr.args[0])
        if expr.is_Pow:
            inner = self._logarithm(expr.base)
            return -inner if expr.exp == -1 else self.value(expr.exp) * inner
        if expr.is_Mul and all(map(_has_logarithm, expr.args)):
            return reduce(exact_sum, map(self._logarithm, expr.args))
        return elementary.log(self.value(expr))


@lru_cache(maxsize=256)
def _as_gammas(expr: Expr) -> Expr:
    return AS_GAMMAS[type(expr)](*expr.args)


@lru_cache(maxsize=1024)
def _has_logarithm(factor: Expr) -> bool:
    """Whether the factor is best found through its logarithm."""
    if factor.is_Pow:
        is_plain = factor.exp.is_Rational and factor.exp.q <= 2 and factor.exp != 0
        return not is_plain or _has_logarithm(factor.base)
    return type(factor) in AS_GAMMAS or isinstance(factor, sympy.gamma | sympy.exp)


def prove(
    program: Program, inputs: Sequence[BallArray | Input], size: int, digits: int
) -> tuple[BallArray, Mask] | None:
    """The results, and where their guards and digits are proved. None if there is no method."""
    if digits > MOST_DIGITS or program.is_costly or Column in map(type, inputs):
        return None
    with arrays_in_use():
        balls = [x if isinstance(x, BallArray) else BallArray.of(evaluator.ball_of(x)) for x in inputs]
        run = _Run(program, balls, size, max(digits, _FLOAT_DIGITS) * 3322 // 1000 + _SPARE_BITS)
        try:
            holds = reduce(np.logical_and, map(run.holds, program.source[2]), np.ones(size, bool))
            if not holds.any():
                return BallArray.unknown(size), holds
            result = run.value(program.expr).spread(size)
        except _NoMethod:
            return None
        return result, holds & elementary.has_digits(result, digits)


@contextmanager
def arrays_in_use() -> Iterator[None]:
    with evaluator.at_precision(BITS), np.errstate(all="ignore"):
        yield


def balls_of(floats: FloatArray) -> BallArray:
    """The decimals that the floats show."""
    with arrays_in_use():
        return elementary.decimals(floats)


def element(balls: BallArray, at: int, digits: int) -> tuple[str, arb]:
    """The digits and the ball of one result that `prove` has passed."""
    with evaluator.at_precision(BITS):
        ball = balls.ball(at)
        text = rounded(ball, digits)
    assert text is not None
    return text, ball
