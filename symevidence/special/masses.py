"""Probabilities of intervals under the standard distributions. A tail is an interval too, never 1 - p."""

from typing import Any

import mpmath
import sympy
from sympy import Dummy, Expr, Integral, S, atan, exp, oo, pi, sqrt

from symevidence.special.functions import Special


class Phi(Special):
    """The standard normal distribution function."""

    template = r"\Phi\left({0}\right)"

    @classmethod
    def eval(cls, x: Expr) -> Expr | None:
        return {S.Zero: S.Half, oo: S.One, -oo: S.Zero}.get(x)

    def fdiff(self, argindex: int = 1) -> Expr:
        return exp(-(self.args[0] ** 2) / 2) / sqrt(2 * pi)

    def _eval_rewrite_as_erfc(self, x: Expr, **hints: Any) -> Expr:
        return sympy.erfc(-x / sqrt(2)) / 2

    def _eval_rewrite_as_erf(self, x: Expr, **hints: Any) -> Expr:
        return (1 + sympy.erf(x / sqrt(2))) / 2

    def _eval_is_positive(self) -> bool | None:
        return self.args[0].is_real or None

    @staticmethod
    def _imp_(x: Any) -> Any:
        return mpmath.ncdf(x)


class NormalMass(Special):
    """NormalMass(lo, hi) = Phi(hi) - Phi(lo)."""

    template = r"\left[\Phi\left({1}\right) - \Phi\left({0}\right)\right]"

    @classmethod
    def eval(cls, lo: Expr, hi: Expr) -> Expr | None:
        if lo == hi:
            return S.Zero
        if lo == -oo:
            return Phi(hi)
        return Phi(-lo) if hi == oo else None

    def fdiff(self, argindex: int = 1) -> Expr:
        return (-1) ** argindex * Phi(self.args[argindex - 1], evaluate=False).fdiff()

    def _eval_rewrite_as_erf(self, lo: Expr, hi: Expr, **hints: Any) -> Expr:
        return (Phi(hi) - Phi(lo)).rewrite(sympy.erf)

    @staticmethod
    def _imp_(lo: Any, hi: Any) -> Any:
        return mpmath.ncdf(-lo) - mpmath.ncdf(-hi) if lo > 0 else mpmath.ncdf(hi) - mpmath.ncdf(lo)


class BetaMass(Special):
    """BetaMass(a, b, lo, hi): the probability of (lo, hi) under beta(a, b)."""

    @classmethod
    def eval(cls, a: Expr, b: Expr, lo: Expr, hi: Expr) -> Expr | None:
        if lo == hi:
            return S.Zero
        if a == b and (lo, hi) in ((0, S.Half), (S.Half, 1)):
            return S.Half
        return S.One if (lo, hi) == (0, 1) else None

    def _latex_template(self) -> str:
        if self.args[2] == 0:
            return r"I_{{{3}}}\left({0}, {1}\right)"
        if self.args[3] == 1:
            return r"\left[1 - I_{{{2}}}\left({0}, {1}\right)\right]"
        return r"\left[I_{{{3}}}\left({0}, {1}\right) - I_{{{2}}}\left({0}, {1}\right)\right]"

    def fdiff(self, argindex: int = 4) -> Expr:
        if argindex < 3:
            return super().fdiff(argindex)
        return (-1) ** argindex * self._density(self.args[argindex - 1])

    def _density(self, u: Expr) -> Expr:
        a, b = self.args[:2]
        return u ** (a - 1) * (1 - u) ** (b - 1) / sympy.beta(a, b)

    def as_integral(self) -> Expr:
        u = Dummy("u", positive=True)
        return Integral(self._density(u), (u, *self.args[2:]))

    @staticmethod
    def _imp_(a: Any, b: Any, lo: Any, hi: Any) -> Any:
        if lo > a / (a + b):
            return mpmath.betainc(b, a, 1 - hi, 1 - lo, regularized=True)
        return mpmath.betainc(a, b, lo, hi, regularized=True)


class GammaMass(Special):
    """GammaMass(s, lo, hi): the probability of (lo, hi) under gamma(s, 1)."""

    @classmethod
    def eval(cls, s: Expr, lo: Expr, hi: Expr) -> Expr | None:
        if lo == hi:
            return S.Zero
        return S.One if (lo, hi) == (0, oo) else None

    def _latex_template(self) -> str:
        if self.args[1] == 0:
            return r"P\left({0}, {2}\right)"
        if self.args[2] == oo:
            return r"Q\left({0}, {1}\right)"
        return r"\left[P\left({0}, {2}\right) - P\left({0}, {1}\right)\right]"

    def fdiff(self, argindex: int = 3) -> Expr:
        if argindex < 2:
            return super().fdiff(argindex)
        return -((-1) ** argindex) * self._density(self.args[argindex - 1])

    def _density(self, u: Expr) -> Expr:
        return u ** (self.args[0] - 1) * exp(-u) / sympy.gamma(self.args[0], evaluate=False)

    def as_integral(self) -> Expr:
        u = Dummy("u", positive=True)
        return Integral(self._density(u), (u, *self.args[1:]))

    @staticmethod
    def _imp_(s: Any, lo: Any, hi: Any) -> Any:
        return mpmath.gammainc(s, lo, hi, regularized=True)


class StudentMass(Special):
    """StudentMass(nu, lo, hi): the probability of (lo, hi) under Student's t with nu degrees of freedom."""

    @classmethod
    def eval(cls, nu: Expr, lo: Expr, hi: Expr) -> Expr | None:
        if lo == hi:
            return S.Zero
        if (lo, hi) in ((-oo, 0), (-oo, oo)):
            return Phi(hi)
        if hi == oo:
            return cls(nu, -oo, -lo)
        return (atan(hi) - atan(lo)) / pi if nu == 1 else None

    def _latex_template(self) -> str:
        if self.args[1] == -oo:
            return r"T_{{{0}}}\left({2}\right)"
        return r"\left[T_{{{0}}}\left({2}\right) - T_{{{0}}}\left({1}\right)\right]"

    def as_integral(self) -> Expr:
        nu, lo, hi = self.args
        u = Dummy("u", real=True)
        return Integral((1 + u**2 / nu) ** (-(nu + 1) / 2), (u, lo, hi)) / (
            sqrt(nu) * sympy.beta(nu / 2, S.Half)
        )

    @staticmethod
    def _imp_(nu: Any, lo: Any, hi: Any) -> Any:
        def below(x: Any) -> Any:
            tail = mpmath.betainc(nu / 2, 0.5, 0, nu / (nu + x * x), regularized=True) / 2
            return tail if x < 0 else 1 - tail

        return below(-lo) - below(-hi) if lo > 0 else below(hi) - below(lo)
