"""The value of a density at a point: its limit there, if a power of zero would leave that undefined."""

from functools import reduce
from typing import NamedTuple

from sympy import Abs, Add, Expr, Mul, Pow, S, Symbol, default_sort_key, exp, log, oo

from symevidence.calculus.context import Context, Undecidable
from symevidence.calculus.kernels import coefficients, kernel_of
from symevidence.calculus.kinks import KINKS
from symevidence.errors import UndefinedError
from symevidence.special import OneSidedLimit
from symevidence.special.samples import elements_of
from symevidence.special.variables import UNDEFINED, depends, with_value

_MOST_DERIVATIVES = 4


class _NoRule(Exception):
    """No rule gives the leading term, so the limit is left to the evaluator."""


class _Leading(NamedTuple):
    """coefficient * t^order * log(1/t)^logs at a small distance t. An infinite order is an exponential's."""

    order: Expr
    coefficient: Expr
    logs: Expr = S.Zero


class _Neighbourhood(NamedTuple):
    context: Context
    x: Symbol
    point: Expr
    side: int

    def fall(self, part: _Leading) -> int:
        """1 if the part tends to zero, -1 if it is unbounded, and 0 if it tends to its coefficient."""
        return self.context.sign(part.order) or -self.context.sign(part.logs)

    def leading(self, expr: Expr) -> _Leading:
        if not depends(expr, self.x):
            return _Leading(S.Zero, expr)
        if isinstance(expr, exp) or expr.is_Pow:
            return self._of_power(*expr.as_base_exp())
        if not isinstance(expr, Add | Mul | Abs | log):
            return self._by_taylor(expr)
        parts = [self.leading(argument) for argument in expr.args]
        if expr.is_Mul:
            orders = {part.order for part in parts}
            if {oo, -oo} <= orders:
                raise _NoRule
            order = oo if oo in orders else -oo if -oo in orders else Add(*(part.order for part in parts))
            return _Leading(order, Mul(*(part.coefficient for part in parts)), Add(*(p.logs for p in parts)))
        if isinstance(expr, Abs):
            return parts[0]._replace(coefficient=Abs(parts[0].coefficient))
        if isinstance(expr, log) and parts[0].order not in (oo, -oo) and self.context.sign(parts[0].order):
            return _Leading(S.Zero, -parts[0].order, S.One)
        if expr.is_Add and any(part.order != 0 or part.logs != 0 for part in parts):
            found = self._of_sum(parts)
            if found is not None:
                return found
        return self._by_taylor(expr)

    def _of_sum(self, parts: list[_Leading]) -> _Leading | None:
        """None if the largest terms may cancel."""
        ask = self.context
        least = reduce(ask.minimum, (part.order for part in parts))
        parts = [part for part in parts if ask.equal(part.order, least)]
        if least in (oo, -oo):  # exponentials are not ranked, so only a sign that they share is known
            return parts[0] if len({ask.sign(part.coefficient) for part in parts}) == 1 else None
        logs = reduce(ask.maximum, (part.logs for part in parts))
        total = Add(*(part.coefficient for part in parts if ask.equal(part.logs, logs)))
        return None if ask.equal(total, 0) else _Leading(least, total, logs)

    def _of_power(self, base: Expr, power: Expr) -> _Leading:
        if base is S.Exp1 or depends(power, self.x):
            exponent = self.leading(power * log(base))
            if (fall := self.fall(exponent)) >= 0:
                return _Leading(S.Zero, S.One if fall else exp(exponent.coefficient))
            if self.context.equal(exponent.order, 0):  # the exponential of a logarithm is a mere power
                raise _NoRule
            return _Leading(-self.context.sign(exponent.coefficient) * oo, S.One)
        order, coefficient, logs = self.leading(base)
        if order in (oo, -oo):
            direction = self.context.sign(power)
            return _Leading(order * direction, coefficient**power) if direction else _Leading(S.Zero, S.One)
        return _Leading(order * power, coefficient**power, logs * power)

    def _by_taylor(self, expr: Expr) -> _Leading:
        has_kink = expr.has(*KINKS)
        for order in range(_MOST_DERIVATIVES):
            value = with_value(expr, self.x, self.point)
            if value.has(*UNDEFINED) or value in (oo, -oo) or (order and has_kink):
                break
            if not self.context.equal(value, 0):
                return _Leading(S(order), value)
            expr = expr.diff(self.x) * self.side / (order + 1)
        raise _NoRule


def value_at(
    context: Context, expr: Expr, x: Symbol, point: Expr, upper: Expr = oo, lower: Expr | None = None
) -> Expr:
    """A limit is taken from above, unless the point is the `upper` end of the range.

    Given the `lower` end too, the limits from both sides must agree inside the range.
    """
    plain, kernel = with_value(expr, x, point), kernel_of(expr, x)
    inner = (power for power in kernel.rest.atoms(Pow) if not (power.exp.is_Number and power.exp > 0))
    bases = {
        *kernel.powers,
        *(power.base for power in inner),
        *(node.args[0] for node in kernel.rest.atoms(log)),
    }
    lines = [
        base
        for base in sorted(bases, key=default_sort_key)
        if depends(base, x) and not elements_of(base) and coefficients(base, x, 1)
    ]

    def limit(side: int) -> Expr:
        near = _Neighbourhood(context, x, point, side)
        try:
            leading = near.leading(kernel.rest)
        except _NoRule:
            return kernel.constant * OneSidedLimit(kernel.rest, x, point, side)
        return {1: S.Zero, -1: oo, 0: kernel.constant * leading.coefficient}[near.fall(leading)]

    try:
        if not (plain.has(*UNDEFINED) or any(context.equal(with_value(b, x, point), 0) for b in lines)):
            return plain
        if context.equal(point, upper):
            return limit(-1)
        value = limit(1)
        if lower is not None and context.less(lower, point) and not context.equal(value, limit(-1)):
            raise UndefinedError(
                f"the likelihood jumps at {context.show(point)}, so it has no one value there"
            )
        return value
    except Undecidable:
        return plain
