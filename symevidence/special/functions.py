"""Special functions that sympy lacks, or would evaluate too eagerly."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import mpmath
import sympy
from sympy import Dummy, Expr, Integral, S, Symbol, exp, oo, pi, sqrt
from sympy.printing.printer import Printer

from symevidence.special.variables import depends, with_value


class Condition(NamedTuple):
    """`value` must be positive, or unless `is_strict` may be zero. It is a formula or a ball."""

    value: Expr
    is_strict: bool = True


class Special(sympy.Function):
    """The record of a real function. `balls.lowering.pointwise.encloses` gives it a numerical method.

    `template` is its LaTeX, and `meaning` explains that in a glossary. By `_imp_`, evalf and lambdify
    reach mpmath. With a `signature`, formulas may call it by name. `conditions` are its domain, which
    `domain` puts in words. Its derivative is `fdiff`, by default from `as_integral`.
    """

    template: ClassVar[str]
    meaning: ClassVar[tuple[str, str] | None] = None
    signature: ClassVar[str] = ""
    domain: ClassVar[str] = ""
    # On a complex box in any other argument, the method gives no more than a bound.
    analytic_in: ClassVar[tuple[int, ...] | None] = None
    named: ClassVar[dict[str, type["Special"]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.signature:
            Special.named[cls.__name__] = cls

    @staticmethod
    def conditions(*arguments: Expr) -> Sequence[Condition]:
        return ()

    @classmethod
    def outside_domain(cls) -> str:
        return f"{cls.__name__}({cls.signature}) needs {cls.domain}"

    def is_only_bounded_in(self, x: Symbol) -> bool:
        if self.analytic_in is None:
            return False
        return any(depends(part, x) for index, part in enumerate(self.args) if index not in self.analytic_in)

    def as_integral(self) -> Expr | None:
        """The definition, which the evaluator integrates where its quicker routes give up."""
        return None

    def fdiff(self, argindex: int = 1) -> Expr:
        y, arguments = Dummy("y", real=True), list(self.args)
        place, arguments[argindex - 1] = arguments[argindex - 1], y
        definition = self.func(*arguments, evaluate=False).as_integral()
        return super().fdiff(argindex) if definition is None else with_value(definition.diff(y), y, place)

    def _latex_template(self) -> str:
        return self.template

    def _latex(self, printer: Printer, exp: str | None = None) -> str:
        text = self._latex_template().format(*(printer._print(argument) for argument in self.args))
        return text if exp is None else rf"\left[{text}\right]^{{{exp}}}"

    def _eval_evalf(self, prec: int) -> Expr | None:
        if self.free_symbols or not hasattr(self, "_imp_"):
            return None
        try:
            with mpmath.workprec(prec + 20):
                value = self._imp_(*(argument._to_mpmath(prec + 20, False) for argument in self.args))
        except ValueError:  # an argument has no float, or the function no value
            return None
        return None if mpmath.isnan(value) else Expr._from_mpmath(value, prec)

    def _eval_is_extended_real(self) -> bool:
        return True


class Defined(Special):
    """Defined(x, is_strict): 1 where x >= 0, or x > 0 if strict, and undefined elsewhere.

    It is what is left of a root or a logarithm that has cancelled, as in sqrt(x)^2.
    """

    @classmethod
    def eval(cls, x: Expr, is_strict: Expr) -> Expr | None:
        return S.One if (x.is_positive if is_strict else x.is_nonnegative) else None

    def _eval_power(self, exponent: Expr) -> Expr:
        return self

    def _eval_is_positive(self) -> bool:
        return True

    def fdiff(self, argindex: int = 1) -> Expr:
        return sympy.DiracDelta(self.args[0])

    def _latex_template(self) -> str:
        return r"\left[{0} > 0\right]" if self.args[1] else r"\left[{0} \geq 0\right]"

    def _sympystr(self, printer: Printer) -> str:
        return f"({'log' if self.args[1] else 'sqrt'}({printer._print(self.args[0])})^0)"

    @staticmethod
    def _imp_(x: mpmath.mpf, is_strict: mpmath.mpf) -> mpmath.mpf:
        return mpmath.mpf(1) if x > 0 or (x == 0 and not is_strict) else mpmath.nan


class Logistic(Special):
    """1/(1 + exp(-x))."""

    template = r"\mathrm{{logistic}}\left({0}\right)"
    signature = "x"

    def _eval_is_positive(self) -> bool | None:
        return self.args[0].is_real or None

    def fdiff(self, argindex: int = 1) -> Expr:
        return self * Logistic(-self.args[0])

    @staticmethod
    def _imp_(x: mpmath.mpf) -> mpmath.mpf:
        return mpmath.sigmoid(x)


class Blend(Special):
    """Blend(odds, a, b): the mean of a and b with weights whose ratio is exp(odds)."""

    template = r"\mathrm{{blend}}\left({0}; {1}, {2}\right)"

    def fdiff(self, argindex: int = 1) -> Expr:
        odds, a, b = self.args
        return (Logistic(odds) * Logistic(-odds) * (a - b), Logistic(odds), Logistic(-odds))[argindex - 1]


class Hyp2F1(Special):
    """Gauss's hypergeometric function, for z < 1."""

    template = r"{{}}_2F_1\left({0}, {1}; {2}; {3}\right)"
    meaning = "{}_2F_1", "is Gauss's hypergeometric function"
    signature, domain, analytic_in = "a, b, c, z", "z <= 1", ()

    @staticmethod
    def conditions(*arguments: Expr) -> Sequence[Condition]:
        return (Condition(1 - arguments[3], is_strict=False),)

    @classmethod
    def eval(cls, a: Expr, b: Expr, c: Expr, z: Expr) -> Expr | None:
        return S.One if S.Zero in (a, b, z) else None

    def _eval_is_positive(self) -> bool | None:
        _, b, c, _ = self.args
        return (b.is_positive and (c - b).is_nonnegative) or None

    def fdiff(self, argindex: int = 4) -> Expr:
        if argindex != 4:
            return super().fdiff(argindex)
        a, b, c, z = self.args
        return a * b / c * Hyp2F1(a + 1, b + 1, c + 1, z)

    def as_integral(self) -> Expr:
        a, b, c, z = self.args
        u = Dummy("u", positive=True)
        euler = Integral(u ** (b - 1) * (1 - u) ** (c - b - 1) * (1 - z * u) ** -a, (u, 0, 1))
        return euler / sympy.beta(b, c - b)

    @staticmethod
    def _imp_(a: mpmath.mpf, b: mpmath.mpf, c: mpmath.mpf, z: mpmath.mpf) -> mpmath.mpf:
        return mpmath.hyp2f1(a, b, c, z)


class Voigt(Special):
    """The real part of the Faddeeva function w(x + iy) = exp(-(x + iy)^2) erfc(y - ix)."""

    template = r"\mathrm{{Re}}\,w\left({0} + i\,{1}\right)"
    meaning = "w", "is the Faddeeva function"
    signature, analytic_in = "x, y", ()

    def _latex_template(self) -> str:
        return self.template.replace("{1}", r"\left({1}\right)") if self.args[1].is_Add else self.template

    def as_integral(self) -> Expr:
        x, y = self.args
        u = Dummy("u", positive=True)
        return Integral(exp(-(u**2) / 4 - y * u) * sympy.cos(x * u), (u, 0, oo)) / sqrt(pi)

    @staticmethod
    def _imp_(x: mpmath.mpf, y: mpmath.mpf) -> mpmath.mpf:
        z = mpmath.mpc(y, -x)
        return (mpmath.exp(z * z) * mpmath.erfc(z)).real


class Hh(Special):
    """The integral of u^nu exp(-(u - y)^2/2) over u > 0, which makes up the noncentral t density."""

    template = r"H_{{{0}}}\left({1}\right)"
    meaning = r"H_{\nu}(y) = \int_{0}^{\infty} u^{\nu} e^{-(u - y)^{2}/2} \, du", ""
    signature, domain, analytic_in = "nu, y", "nu > -1", ()

    @staticmethod
    def conditions(*arguments: Expr) -> Sequence[Condition]:
        return (Condition(arguments[0] + 1),)

    @classmethod
    def eval(cls, nu: Expr, y: Expr) -> Expr | None:
        return cls.at_zero(nu) if y == 0 and not nu.is_number else None  # a number's factorial may be huge

    @staticmethod
    def at_zero(nu: Expr) -> Expr:
        return 2 ** ((nu - 1) / 2) * sympy.gamma((nu + 1) / 2)

    def _eval_is_positive(self) -> bool:
        return True

    def fdiff(self, argindex: int = 2) -> Expr:
        return self * HhSlope(*self.args) if argindex == 2 else super().fdiff(argindex)

    def as_integral(self) -> Expr:
        nu, y = self.args
        u = Dummy("u", positive=True)
        return Integral(u**nu * exp(-((u - y) ** 2) / 2), (u, 0, oo))

    @staticmethod
    def _imp_(nu: mpmath.mpf, y: mpmath.mpf) -> mpmath.mpf:
        return mpmath.gamma(nu + 1) * mpmath.exp(-y * y / 4) * mpmath.pcfd(-nu - 1, -y)


class HhSlope(Special):
    """The derivative of log Hh(nu, y) in y."""

    template = r"(\log H_{{{0}}})'\left({1}\right)"

    def fdiff(self, argindex: int = 2) -> Expr:
        return HhCurvature(*self.args) if argindex == 2 else super().fdiff(argindex)


class HhCurvature(Special):
    """The second derivative of log Hh(nu, y) in y."""

    template = r"(\log H_{{{0}}})''\left({1}\right)"


class NamedIntegral(Special):
    """An integral that has a fast route of its own. Users see it written out."""


class GMixture(NamedIntegral):
    """GMixture(a, p, m, x): the mean of (1 + g)^(m - p) (1 + (1 - x) g)^-m for g ~ inverse_gamma(1/2, a)."""

    def as_integral(self) -> Expr:
        a, p, m, x = self.args
        g = Dummy("g", positive=True)
        kernel = (1 + g) ** (m - p) * (1 + (1 - x) * g) ** -m * g ** (-3 * S.Half)
        return sqrt(a / pi) * Integral(kernel * exp(-a / g), (g, 0, oo))


class HalfCauchyHh(NamedIntegral):
    """HalfCauchyHh(nu, x, a): the mean of exp(-(1 - x^2) u^2/2) Hh(nu, x u)/Hh(nu, 0).

    Here u is half-Cauchy with scale sqrt(2a).
    """

    def as_integral(self) -> Expr:
        nu, x, a = self.args
        u = Dummy("lambda", positive=True)
        integrand = exp(-(1 - x**2) * u**2 / 2) * Hh(nu, x * u) / (1 + u**2 / (2 * a))
        return sqrt(2 / a) / (pi * Hh(nu, 0)) * Integral(integrand, (u, 0, oo))


class HalfCorrelation(NamedIntegral):
    """HalfCorrelation(n, r, e): Fisher's kernel for the correlation, times (1 - rho^2)^e, over rho > 0."""

    def as_integral(self) -> Expr:
        n, r, e = self.args
        rho = Dummy("rho", positive=True)
        series = Hyp2F1(S.Half, S.Half, n - S.Half, (1 + r * rho) / 2)
        return Integral((1 - rho**2) ** e * (1 - r * rho) ** (3 * S.Half - n) * series, (rho, 0, 1))
