"""The asymptotic series of a formula, function by function."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import count

import sympy
from sympy import Expr, S, exp, gamma, log, oo, pi, sqrt

from symevidence.calculus.asymptotics import large_parameters
from symevidence.calculus.asymptotics.series import Arithmetic, Series, constant
from symevidence.calculus.branches import branches, is_branching
from symevidence.calculus.relations import difference
from symevidence.errors import UnprovedError
from symevidence.special import BetaMass, Defined, GMixture, Hyp2F1, Phi
from symevidence.special.rewriting import AS_PHI, DEFINITIONS, inert_gamma
from symevidence.special.variables import differentiated

_REWRITES = DEFINITIONS | AS_PHI
_SMOOTH_ON_THE_LINE = (Phi, sympy.atan, sympy.sin, sympy.cos)


class Expander:
    """Expands formulas as the positive symbol `x` grows."""

    def __init__(self, x: sympy.Symbol, arithmetic: Arithmetic) -> None:
        self.x, self.arithmetic = x, arithmetic
        self._known: dict[Expr, Series] = {x: Series({(1, 0): S.One})}

    def expand(self, expr: Expr) -> Series:
        if expr not in self._known:
            self._known[expr] = self._expand(expr)
        return self._known[expr]

    def holds(self, condition: sympy.Rel) -> bool:
        """Whether a comparison holds for all large x."""
        return bool(condition.func(self.eventual_sign(difference(*condition.args)), 0))

    def eventual_sign(self, expr: Expr) -> int:
        return (
            int(sympy.sign(expr)) if expr in (oo, -oo) else self.arithmetic.eventual_sign(self.expand(expr))
        )

    def _expand(self, expr: Expr) -> Series:
        arithmetic = self.arithmetic
        if self.x not in expr.free_symbols:
            if expr in (oo, -oo, sympy.zoo, sympy.nan):
                raise UnprovedError("a part of it is not finite")
            return constant(0 if expr in arithmetic.zeros else expr)
        if (branch := self._branch(expr)) is not None:
            return self.expand(branch)
        if expr.is_Add:
            terms = sympy.Add.make_args(sympy.Add(*map(self._by_small_tail, expr.args)))
            return arithmetic.add(*map(self.expand, terms))
        if expr.is_Mul:
            return reduce(arithmetic.multiply, map(self.expand, expr.args))
        if expr.is_Pow:
            if expr.exp.is_Rational:
                return arithmetic.power(self.expand(expr.base), expr.exp)
            logarithm = arithmetic.log(self.expand(expr.base))
            return arithmetic.exp(arithmetic.multiply(self.expand(expr.exp), logarithm))
        if expr.func in (exp, log):
            return (arithmetic.exp if expr.func is exp else arithmetic.log)(self.expand(expr.args[0]))
        if expr.func is sympy.Abs:
            return self._absolute(self.expand(expr.args[0]))
        if expr.func in _REWRITES:
            return self.expand(_REWRITES[expr.func](*expr.args))
        return self._function(expr)

    def _by_small_tail(self, term: Expr) -> Expr:
        """c Phi(z) as c - c Phi(-z) where z grows: no series could tell Phi(z) from a 1 that cancels it."""
        coefficient, rest = term.as_independent(self.x, as_Add=False)
        if rest.func is Phi and self.arithmetic.limit(self.expand(rest.args[0])) == oo:
            return coefficient - coefficient * Phi(-rest.args[0])
        return term

    def _branch(self, expr: Expr) -> Expr | None:
        """The case of a definition by cases that holds in the end."""
        if isinstance(expr, Defined):
            if not self.holds((sympy.Gt if expr.args[1] else sympy.Ge)(expr.args[0], 0, evaluate=False)):
                raise UnprovedError("it takes a root or the logarithm of a number that becomes negative")
            return S.One
        if not is_branching(expr) or isinstance(expr, sympy.Abs):
            return None
        test, values = branches(expr)
        return values[self.eventual_sign(test)]

    def _absolute(self, series: Series) -> Series:
        if len(series.terms) == 1:  # this much is true of either sign, and of 0
            return Series({scale: abs(c) for scale, c in series.terms.items()}, series.error, series.growth)
        return self.arithmetic.scaled(series, self.arithmetic.eventual_sign(series))

    def _function(self, expr: Expr) -> Series:
        arithmetic, z = self.arithmetic, expr.args[-1]
        if isinstance(expr, Hyp2F1):
            return large_parameters.hypergeometric(self, *expr.args)
        if isinstance(expr, sympy.Integral):
            return large_parameters.integral(self, expr)
        if isinstance(expr, GMixture):
            return large_parameters.mean_over_g(self, expr)
        if expr.func is BetaMass and self.x not in sympy.Tuple(*expr.args[:2]).free_symbols:
            return self._beta_mass(*expr.args)
        if expr.func not in (*_SMOOTH_ON_THE_LINE, gamma):
            raise UnprovedError(f"no rule expands {type(expr).__name__}")
        point = arithmetic.limit(self.expand(z))
        if point not in (oo, -oo):
            if expr.func is gamma and point == 0:
                return self.expand(inert_gamma(z + 1) / z)
            if expr.func is gamma and arithmetic.sign(point) < 0:
                raise UnprovedError("no rule expands gamma at a negative number")
            return self._near(expr.func, z)
        if expr.func is Phi:
            return self.expand(1 - Phi(-z)) if point == oo else self._normal_tail(z)
        if expr.func is gamma and point == oo:
            return self._stirling(z)
        if expr.func is sympy.atan:
            return arithmetic.add(constant(sympy.sign(point) * pi / 2), self._near(sympy.atan, -1 / z))
        raise UnprovedError(f"{type(expr).__name__} oscillates there")

    def _near(self, function: Callable[[Expr], Expr], z: Expr, slope: sympy.Lambda | None = None) -> Series:
        """Taylor's series, about the limit of z. `slope` is the function's derivative near there."""
        _, point, rest = self.arithmetic.split(self.expand(z))
        u = sympy.Dummy(real=True)

        def coefficients() -> Iterator[Expr]:
            derivative = function(u)
            for k in count(1):
                yield derivative.xreplace({u: point})
                derivative = slope(u) if slope is not None and k == 1 else differentiated(derivative, u) / k

        return self.arithmetic.taylor(coefficients(), rest)

    def _beta_mass(self, a: Expr, b: Expr, lo: Expr, hi: Expr) -> Series:
        arithmetic, u = self.arithmetic, sympy.Dummy()

        def below(end: Expr) -> Series:
            if self.x not in end.free_symbols:
                return constant(BetaMass(a, b, 0, end))
            point = arithmetic.limit(self.expand(end))
            if point in (0, 1) or arithmetic.sign(point * (1 - point)) < 0:
                raise UnprovedError("no rule expands BetaMass at an end of its range")
            mass = BetaMass(a, b, 0, u)
            return self._near(sympy.Lambda(u, mass), end, sympy.Lambda(u, mass.density(u)))

        return arithmetic.add(below(hi), arithmetic.scaled(below(lo), -1))

    def _normal_tail(self, z: Expr) -> Series:
        """Mills' series for Phi(z), as z falls without bound."""
        coefficients = ((-1) ** k * sympy.factorial2(2 * k - 1) for k in count())
        correction = self.arithmetic.taylor(coefficients, self.expand(z**-2))
        density = self.arithmetic.exp(
            self.arithmetic.scaled(self.arithmetic.power(self.expand(z), S(2)), -S.Half)
        )
        return reduce(self.arithmetic.multiply, (density, self.expand(-1 / (sqrt(2 * pi) * z)), correction))

    def _stirling(self, z: Expr) -> Series:
        coefficients = (sympy.bernoulli(k + 1) / (k * (k + 1)) if k else log(2 * pi) / 2 for k in count())
        correction = self.arithmetic.taylor(coefficients, self.expand(1 / z))
        main = self.expand((z - S.Half) * log(z, evaluate=False) - z)
        return self.arithmetic.exp(self.arithmetic.add(main, correction))
