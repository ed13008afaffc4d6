"""Whether one integral is a multiple of another, by a change of variable.

Each is first carried to (0, inf), or left on the whole line. A scale is then guessed from where the factors
of the two integrands turn, tried in floating point, and the integrands are proved proportional.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import sympy
from sympy import Add, Expr, Integral, Rational, S, Symbol, log, oo

from symevidence.calculus.identity.estimates import Estimates, are_close
from symevidence.calculus.kernels import parabola
from symevidence.calculus.tidy import as_factors
from symevidence.special.variables import UNDEFINED, depends, has_one_range, stock_symbol, with_value

HALF_LINE, LINE = stock_symbol("u", positive=True), stock_symbol("w", real=True)
_POWERS = (S.One, S.NegativeOne, S(2), S(-2), S.Half, -S.Half)
_PROBES = (0.6, 1.0, 1.9)


@dataclass(frozen=True)
class Standard:
    """The integral of `integrand` over all values of `x`, which is HALF_LINE or LINE."""

    integrand: Expr
    x: Symbol

    def after(self, change: Expr, x: Symbol) -> "Standard":
        """With `change`, a function of x that runs once over the range, for the variable."""
        return Standard(with_value(self.integrand, self.x, change) * abs(change.diff(x)), x)


def standard_forms(integral: Integral, sign: Callable[[Expr], int | None]) -> Iterator[Standard]:
    """The integral over a standard range, and over the other if a logarithm takes it there."""
    if not has_one_range(integral) or integral.has(sympy.Piecewise):
        return
    (x, lo, hi), u = integral.limits[0], HALF_LINE
    if (lo, hi) == (-oo, oo):
        line = Standard(with_value(integral.function, x, LINE), LINE)
        yield line
        mirrored = with_value(line.integrand, LINE, -u)
        if (half := with_value(line.integrand, LINE, u)) == mirrored:
            yield Standard(2 * half, u)
        yield line.after(log(u), u)
    elif hi is oo or lo is -oo:
        if lo is not oo and hi is not -oo:
            yield Standard(with_value(integral.function, x, lo + u if hi is oo else hi - u), u)
    elif lo.is_finite is not False and hi.is_finite is not False:
        yield Standard(
            with_value(integral.function, x, (lo + hi * u) / (1 + u)) * (hi - lo) / (1 + u) ** 2, u
        )
        if lo == 0 and sign(hi) == 1:  # a power of x keeps this range
            root = hi * sympy.sqrt(u / (1 + u))
            yield Standard(
                with_value(integral.function, x, root) * hi / (2 * sympy.sqrt(u) * (1 + u) ** Rational(3, 2)),
                u,
            )


def _turning_points(form: Standard, sign: Callable[[Expr], int | None]) -> list[Expr]:
    """Where two terms of a sum are equal in size, or a term of an exponent or an argument is 1."""
    x, found = form.x, {S.One: None}

    def monomial(term: Expr) -> tuple[Expr, Expr] | None:
        coefficient, rest = term.as_independent(x, as_Add=False)
        base, degree = rest.as_base_exp()
        return (coefficient, degree) if base == x and degree.is_Rational else None

    for node in sympy.preorder_traversal(form.integrand):
        if not (node.is_Pow or node.is_Function) or not depends(node, x):
            continue
        for argument in node.args:
            for factor in sympy.Mul.make_args(as_factors(argument)) if node.is_Pow else [argument]:
                inner = factor.base if node.is_Pow and factor.is_Pow else factor
                level, rest = inner.expand(power_base=False, power_exp=False).as_independent(x, as_Add=True)
                terms = Add.make_args(sympy.collect(rest, x))
                for coefficient, degree in filter(None, map(monomial, terms)):
                    size = as_factors((level if node.is_Pow else 1) / coefficient)
                    if size != 0 and (side := sign(size)):
                        found[(side * size) ** (1 / degree)] = None
    return list(found)


def _changes(first: Standard, second: Standard, sign: Callable[[Expr], int | None]) -> Iterator[Expr]:
    """Guesses at the second's variable, as a function of the first's."""
    x = first.x
    if x == LINE:
        yield x
        for (m, s), (n, t), side in product(_peaks(first, sign), _peaks(second, sign), (1, -1)):
            yield n + side * t / s * (x - m)
        return
    for power, s, t in product(_POWERS, _turning_points(first, sign), _turning_points(second, sign)):
        yield t * (x / s) ** power


def _peaks(form: Standard, sign: Callable[[Expr], int | None]) -> list[tuple[Expr, Expr]]:
    """The centre and width of each quadratic in the integrand."""
    found = {(S.Zero, S.One): None}
    parts = [node.exp for node in form.integrand.atoms(sympy.exp)]
    exponents = [Add(*parts), *parts]
    for expr in (*exponents, *(power.base for power in form.integrand.atoms(sympy.Pow))):
        if quadratic := parabola(expr, form.x):
            square = (-1 if expr in exponents else quadratic.top) / quadratic.curvature
            if sign(square) == 1:
                found[quadratic.centre, sympy.sqrt(square)] = None
    return list(found)


def ratio(
    first: Standard,
    second: Standard,
    estimates: Estimates,
    sign: Callable[[Expr], int | None],
    are_equal: Callable[[Expr, Expr], bool],
) -> Expr | None:
    """The first integral over the second, if a change of variable makes their integrands proportional."""
    x = first.x
    if x != second.x:
        return None
    probing = estimates.along(x, _PROBES)
    heights, tried = probing.values(first.integrand), set()
    for change in _changes(first, second, sign):
        places = probing.values(change)
        if (key := tuple(round(place, 9) for place in places)) in tried:
            continue
        tried.add(key)
        slopes = [1.0] * 3 if x == LINE else [p / probe for p, probe in zip(places, _PROBES, strict=True)]
        others = estimates.along(x, places).values(second.integrand)
        if len(heights) != len(others) or 0 in (*others, *slopes):
            continue
        ratios = [a / (b * slope) for a, b, slope in zip(heights, others, slopes, strict=False)]
        if not all(are_close(r, ratios[0], 1e-7) for r in ratios):
            continue
        slope = change.diff(x)
        side = sign(with_value(slope, x, S.One))
        moved = with_value(second.integrand, x, change) * slope * (side or 0)
        constant = side and with_value(first.integrand, x, S.One) / with_value(moved, x, S.One)
        if constant and not constant.has(*UNDEFINED) and are_equal(first.integrand, constant * moved):
            return constant
    return None
