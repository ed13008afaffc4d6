"""Probabilities of intervals under the standard distributions. A tail is an interval too, never 1 - p."""

from collections.abc import Sequence
from typing import ClassVar

import mpmath
import sympy
from sympy import Dummy, Expr, Integral, Max, Min, S, atan, exp, oo, pi, sqrt

from symevidence.special.functions import Condition, Special
from symevidence.special.notation import IfLess


class Phi(Special):
    """The standard normal distribution function."""

    template = r"\Phi\left({0}\right)"
    meaning = r"\Phi", "is the standard normal distribution function"
    signature = "x"

    @classmethod
    def eval(cls, x: Expr) -> Expr | None:
        for side in (1, -1) if x.has(sympy.erfinv) else ():
            if isinstance(inverse := side * x / sqrt(2), sympy.erfinv):
                return (1 + side * inverse.args[0]) / 2
        return {S.Zero: S.Half, oo: S.One, -oo: S.Zero}.get(x)

    def fdiff(self, argindex: int = 1) -> Expr:
        return exp(-(self.args[0] ** 2) / 2) / sqrt(2 * pi)

    def _eval_rewrite_as_erfc(self, x: Expr, **hints: object) -> Expr:
        return sympy.erfc(-x / sqrt(2)) / 2

    def _eval_rewrite_as_erf(self, x: Expr, **hints: object) -> Expr:
        return (1 + sympy.erf(x / sqrt(2))) / 2

    def _eval_is_positive(self) -> bool | None:
        return self.args[0].is_real or None

    @staticmethod
    def _imp_(x: mpmath.mpf) -> mpmath.mpf:
        return mpmath.ncdf(x)


class NormalMass(Special):
    """NormalMass(lo, hi) = Phi(hi) - Phi(lo)."""

    template = r"\left[\Phi\left({1}\right) - \Phi\left({0}\right)\right]"
    meaning, signature = Phi.meaning, "lo, hi"
    support = -oo, oo

    @classmethod
    def eval(cls, lo: Expr, hi: Expr) -> Expr | None:
        if lo == hi:
            return S.Zero
        if lo == -oo:
            return Phi(hi)
        return Phi(-lo) if hi == oo else None

    def _eval_is_positive(self) -> bool | None:
        return (self.args[1] - self.args[0]).is_positive

    def fdiff(self, argindex: int = 1) -> Expr:
        return (-1) ** argindex * Phi(self.args[argindex - 1], evaluate=False).fdiff()

    def _eval_rewrite_as_erf(self, lo: Expr, hi: Expr, **hints: object) -> Expr:
        return (Phi(hi) - Phi(lo)).rewrite(sympy.erf)

    @staticmethod
    def _imp_(lo: mpmath.mpf, hi: mpmath.mpf) -> mpmath.mpf:
        return mpmath.ncdf(-lo) - mpmath.ncdf(-hi) if lo > 0 else mpmath.ncdf(hi) - mpmath.ncdf(lo)


class _Mass(Special):
    """Its arguments are positive shapes, and two ends, which may lie outside the support or be reversed."""

    support: ClassVar[tuple[Expr, Expr]] = (-oo, oo)

    def density(self, u: Expr) -> Expr:
        """The density inside the support."""
        raise NotImplementedError

    @staticmethod
    def conditions(*arguments: Expr) -> Sequence[Condition]:
        return [Condition(shape) for shape in arguments[:-2]]

    def fdiff(self, argindex: int = 1) -> Expr:
        if argindex < len(self.args) - 1:
            return super().fdiff(argindex)
        u, (lo, hi) = self.args[argindex - 1], self.support
        density = self.density(u) * (1 if argindex == len(self.args) else -1)
        density = density if hi is oo or (hi - u).is_positive else IfLess(u, hi, density, S.Zero)
        return density if lo is -oo or (u - lo).is_positive else IfLess(lo, u, density, S.Zero)

    def as_integral(self) -> Expr:
        lo, hi = self.support
        u = Dummy("u", real=True, positive=lo == 0 or None)
        ends = (
            end if lo is -oo or end in (lo, hi) else Max(end, lo, evaluate=False) for end in self.args[-2:]
        )
        ends = (end if hi is oo or end in (lo, hi) else Min(end, hi, evaluate=False) for end in ends)
        return Integral(self.density(u), (u, *ends))


class BetaMass(_Mass):
    """BetaMass(a, b, lo, hi): the probability of (lo, hi) under beta(a, b)."""

    meaning = "I_{x}(a, b)", "is the regularised incomplete beta function"
    signature, domain, analytic_in = "a, b, lo, hi", "a > 0 and b > 0", (2, 3)
    support = S.Zero, S.One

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

    def density(self, u: Expr) -> Expr:
        a, b = self.args[:2]
        return u ** (a - 1) * (1 - u) ** (b - 1) / sympy.beta(a, b)

    @staticmethod
    def _imp_(a: mpmath.mpf, b: mpmath.mpf, lo: mpmath.mpf, hi: mpmath.mpf) -> mpmath.mpf:
        lo, hi = (min(max(end, 0), 1) for end in (lo, hi))
        if lo > a / (a + b):
            return mpmath.betainc(b, a, 1 - hi, 1 - lo, regularized=True)
        return mpmath.betainc(a, b, lo, hi, regularized=True)


class GammaMass(_Mass):
    """GammaMass(s, lo, hi): the probability of (lo, hi) under gamma(s, 1)."""

    meaning = "P(s, x) = 1 - Q(s, x)", "is the regularised incomplete gamma function"
    signature, domain, analytic_in = "s, lo, hi", "s > 0", (1, 2)
    support = S.Zero, oo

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

    def density(self, u: Expr) -> Expr:
        return u ** (self.args[0] - 1) * exp(-u) / sympy.gamma(self.args[0], evaluate=False)

    @staticmethod
    def _imp_(s: mpmath.mpf, lo: mpmath.mpf, hi: mpmath.mpf) -> mpmath.mpf:
        return mpmath.gammainc(s, max(lo, 0), max(hi, 0), regularized=True)


class StudentMass(_Mass):
    """StudentMass(nu, lo, hi): the probability of (lo, hi) under Student's t with nu degrees of freedom."""

    meaning = r"T_{\nu}", "is Student's distribution function"
    signature, domain, analytic_in = "nu, lo, hi", "nu > 0", (1, 2)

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

    def density(self, u: Expr) -> Expr:
        nu = self.args[0]
        return (1 + u**2 / nu) ** (-(nu + 1) / 2) / (sqrt(nu) * sympy.beta(nu / 2, S.Half))

    @staticmethod
    def _imp_(nu: mpmath.mpf, lo: mpmath.mpf, hi: mpmath.mpf) -> mpmath.mpf:
        def below(x: mpmath.mpf) -> mpmath.mpf:
            tail = mpmath.betainc(nu / 2, 0.5, 0, nu / (nu + x * x), regularized=True) / 2
            return tail if x < 0 else 1 - tail

        return below(-lo) - below(-hi) if lo > 0 else below(hi) - below(lo)
