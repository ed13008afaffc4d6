"""The value of a density at a point: its limit there, if a power of zero would leave that undefined."""

from typing import NamedTuple

from sympy import Add, Expr, Mul, Pow, S, Symbol, exp, oo

from symevidence.calculus.context import Context, Undecidable
from symevidence.calculus.kernels import coefficients, kernel_of
from symevidence.errors import UndefinedError
from symevidence.special.variables import depends, with_value

_MOST_DERIVATIVES = 4
_UNDEFINED = (S.NaN, S.ComplexInfinity)


class _Leading(NamedTuple):
    """coefficient * t^order at a small distance t. An infinite order stands for an exponential."""

    order: Expr
    coefficient: Expr


class _Neighbourhood(NamedTuple):
    context: Context
    x: Symbol
    point: Expr
    side: int

    def no_limit(self) -> UndefinedError:
        return UndefinedError(f"could not find the limit of a density at {self.context.show(self.point)}")

    def leading(self, expr: Expr) -> _Leading:
        if not depends(expr, self.x):
            return _Leading(S.Zero, expr)
        if isinstance(expr, exp) or (expr.is_Pow and not depends(expr.exp, self.x)):
            return self._of_power(*expr.as_base_exp())
        parts = [self.leading(argument) for argument in expr.args]
        if expr.is_Mul:
            orders = {part.order for part in parts}
            if {oo, -oo} <= orders:
                raise self.no_limit()
            order = oo if oo in orders else -oo if -oo in orders else Add(*(part.order for part in parts))
            return _Leading(order, Mul(*(part.coefficient for part in parts)))
        if expr.is_Add and any(part.order != 0 for part in parts):
            least = parts[0].order
            for part in parts:
                least = self.context.minimum(least, part.order)
            total = Add(*(part.coefficient for part in parts if self.context.equal(part.order, least)))
            if not self.context.equal(total, 0):
                return _Leading(least, total)
        return self._by_taylor(expr)

    def _of_power(self, base: Expr, power: Expr) -> _Leading:
        if base is S.Exp1:
            order, coefficient = self.leading(power)
            if (kind := self.context.sign(order)) < 0:
                return _Leading(-self.context.sign(coefficient) * oo, S.One)
            return _Leading(S.Zero, S.One if kind else exp(coefficient))
        order, coefficient = self.leading(base)
        if order in (oo, -oo):
            direction = self.context.sign(power)
            return _Leading(order * direction if direction else S.Zero, S.One)
        return _Leading(order * power, coefficient**power)

    def _by_taylor(self, expr: Expr) -> _Leading:
        for order in range(_MOST_DERIVATIVES):
            value = with_value(expr, self.x, self.point)
            if value.has(*_UNDEFINED) or value in (oo, -oo):
                break
            if not self.context.equal(value, 0):
                return _Leading(S(order), value)
            expr = expr.diff(self.x) * self.side / (order + 1)
        raise self.no_limit()


def value_at(context: Context, expr: Expr, x: Symbol, point: Expr, upper: Expr = oo) -> Expr:
    """A limit is taken from above, unless the point is the `upper` end of the range."""
    plain, kernel = with_value(expr, x, point), kernel_of(expr, x)
    inner = (power for power in kernel.rest.atoms(Pow) if not (power.exp.is_Number and power.exp > 0))
    bases = {*kernel.powers, *(power.base for power in inner)}
    lines = [base for base in bases if depends(base, x) and coefficients(base, x, 1)]
    try:
        if not (plain.has(*_UNDEFINED) or any(context.equal(with_value(b, x, point), 0) for b in lines)):
            return plain
        near = _Neighbourhood(context, x, point, -1 if context.equal(point, upper) else 1)
        order, coefficient = near.leading(kernel.rest)
        return {1: S.Zero, -1: oo, 0: kernel.constant * coefficient}[context.sign(order)]
    except Undecidable:
        return plain
