"""The sign of a formula for all values of the variables that are yet to be integrated out."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from sympy import Abs, Add, Basic, Dummy, Expr, Mul, S, default_sort_key, exp, log, oo

from symevidence.balls.polynomials import factored
from symevidence.calculus.kernels import coefficients, parabola
from symevidence.special.variables import free_symbols, with_value

if TYPE_CHECKING:
    from symevidence.calculus.context import Context

_MAX_DEGREE = 8


class Variable(Dummy):
    """A parameter, a latent value or an observation, which runs from `lo` to `hi`."""

    __slots__ = ("hi", "lo", "placed")

    @classmethod
    def on(cls, name: str, lo: Expr = -oo, hi: Expr = oo, **assumptions: bool | None) -> "Variable":
        lo, hi = S(lo, strict=True), S(hi, strict=True)
        x = cls(name, real=True, **{"positive": lo.is_nonnegative or None} | assumptions)
        x.lo, x.hi, x.placed = lo, hi, None
        return x

    def keep_between(self, a: Expr, b: Expr) -> None:
        """Take note that its prior lies between these ends, for `sign_on_support`."""
        if variables_in(a) or variables_in(b):
            step = Variable.on(self.name, S.Zero, oo if a is -oo or b is oo else S.One)
            self.placed = b - step if a is -oo else a + step if b is oo else a + (b - a) * step

    @property
    def is_location(self) -> bool:
        return (self.lo, self.hi) == (-oo, oo)


def variables_in(expr: Basic) -> frozenset[Variable]:
    return frozenset(x for x in free_symbols(expr) if isinstance(x, Variable))


def sign_throughout(context: "Context", expr: Expr, on_support: bool = False) -> int | None:
    """The sign that a formula in variables is proved to have, but on a set of no volume; or None."""
    variables = variables_in(expr)
    if not variables or variables != context.variables_in(expr):
        return None
    return (sign_on_support if on_support else sign_of)(context, expr)


def sign_on_support(context: "Context", expr: Expr) -> int | None:
    """The sign for the values that the priors allow, where the range of one variable moves with others."""
    sign = sign_of(context, expr)
    moving = [x for x in variables_in(expr) if x.placed is not None]
    if sign is not None or not moving:
        return sign
    last = max(moving, key=lambda x: x.dummy_index)
    return sign_on_support(context, with_value(expr, last, last.placed))


def sign_of(context: "Context", expr: Expr) -> int | None:
    """The same for any formula. What is free of variables is put to the context."""
    if not variables_in(expr):
        return context.sign(expr)
    is_size = isinstance(expr, Abs | exp) or (expr.is_Pow and expr.exp.is_even) or expr.is_nonnegative
    if is_size or expr.is_nonpositive:
        # The symbols come first, so that no question is put about the data in vain.
        tests = (lambda part: not part.is_nonzero, lambda part: context.equal(part, 0))
        return 0 if all(_vanishes(expr, is_zero) for is_zero in tests) else 1 if is_size else -1
    if isinstance(expr, log):
        return sign_of(context, expr.args[0] - 1)
    if expr.is_Pow:
        base = sign_of(context, expr.base)
        return base if base == 1 or expr.exp.is_odd else None
    if expr.is_Mul:
        # Variables come first, so that no question is put about the data in vain.
        return _product(context, sorted(expr.args, key=lambda part: not variables_in(part)))
    if expr.is_Add and (found := factored(expr)) is not None:
        scale, factors = found
        if not scale:
            return 0
        if len(factors) != 1 or factors[0][1] != 1 or not factors[0][0].is_Add:
            return sign_of(context, Mul(scale, *(base**power for base, power in factors), evaluate=False))
        sign = _polynomial_sign(context, factors[0][0])
        return sign and (sign if scale > 0 else -sign)
    return _polynomial_sign(context, expr)


def _like_terms(expr: Expr) -> dict[Expr, Expr]:
    """The weight, free of variables, of each product of variables in a sum."""
    weights: dict[Expr, Expr] = {}
    for term in Add.make_args(expr):
        weight, rest = term.as_independent(*variables_in(term), as_Add=False)
        for part, inner in (_like_terms(rest) if rest.is_Add else {rest: S.One}).items():
            weights[part] = weights.get(part, S.Zero) + weight * inner
    return weights


def _vanishes(expr: Expr, is_zero: Callable[[Expr], bool]) -> bool:
    """Whether it is zero for all values of the variables, given which parts free of them are zero."""
    if not variables_in(expr):
        return is_zero(expr)
    if expr.is_Add:
        terms = _like_terms(expr).items()
        return all(is_zero(weight) or _vanishes(part, is_zero) for part, weight in terms)
    if expr.is_Mul or isinstance(expr, Abs):
        return any(_vanishes(part, is_zero) for part in expr.args)
    if expr.is_Pow:
        return not expr.exp.is_negative and _vanishes(expr.base, is_zero)
    if isinstance(expr, exp):
        return False
    inputs = sorted(free_symbols(expr) - variables_in(expr), key=default_sort_key)
    return any(
        x.is_nonnegative and not x.is_positive and with_value(expr, x, S.Zero) == 0 and is_zero(x)
        for x in inputs
    )


def _product(context: "Context", factors: Iterable[Expr]) -> int | None:
    total = 1
    for factor in factors:
        if not (sign := sign_of(context, factor)):
            return sign
        total *= sign
    return total


def _shared(context: "Context", parts: Iterable[Expr]) -> int | None:
    """The sign that all the parts have, some of which may be zero."""
    signs: set[int | None] = set()
    for part in parts:
        signs.add(sign_of(context, part))
        if None in signs or signs >= {1, -1}:
            return None
    return next(iter(signs - {0}), 0)


def _polynomial_sign(context: "Context", expr: Expr) -> int | None:
    if expr.is_Add and len(expr.args) == 2 and isinstance(ratio := -expr.args[1] / expr.args[0], exp):
        return _product(context, (-ratio.exp, expr.args[0]))  # 1 - exp(u) has the sign of -u
    for x in sorted(variables_in(expr), key=lambda x: (not x.is_location, default_sort_key(x))):
        terms = coefficients(expr, x, _MAX_DEGREE)
        if terms is None:
            continue
        if len(terms) == 2:
            ends = (
                terms[1] * (1 if end is oo else -1) if end in (oo, -oo) else terms[0] + terms[1] * end
                for end in (x.lo, x.hi)
            )
            return None if x.is_location else _shared(context, ends)
        if x.lo is not -oo:
            shifted = coefficients(with_value(expr, x, x + x.lo), x, _MAX_DEGREE) or terms
            if sign := _shared(context, shifted):
                return sign
        found = parabola(expr, x)
        return found and _shared(context, (found.curvature, found.top))
    return _shared(context, Add.make_args(expr)) if expr.is_Add else None
