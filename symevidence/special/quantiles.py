"""The quantiles of named families. They stand in derivations that are shown, and are never evaluated."""

from typing import ClassVar

from sympy import Expr, S, oo
from sympy.printing.printer import Printer

from symevidence.special.functions import Special


class Quantile(Special):
    """Its first argument is the probability below it, and the others are those of its family."""

    support: ClassVar[tuple[Expr, Expr]] = -oo, oo
    text_name: ClassVar[str]

    @classmethod
    def eval(cls, p: Expr, *family: Expr) -> Expr | None:
        if cls.support[0] is not -oo or not p.is_Rational or p > S.Half:
            return None
        return S.Zero if p is S.Half else -cls(1 - p, *family)

    def _eval_is_positive(self) -> bool | None:
        return True if self.support[0] == 0 else None

    def _sympystr(self, printer: Printer) -> str:
        return f"{self.text_name}({', '.join(map(printer._print, self.args))})"


class NormalQuantile(Quantile):
    template, text_name = r"\Phi^{{-1}}\left({0}\right)", "normal_quantile"
    meaning = r"\Phi^{-1}(p)", "is the quantile of the standard normal distribution"


class StudentQuantile(Quantile):
    template, text_name = r"T^{{-1}}_{{{1}}}\left({0}\right)", "t_quantile"
    meaning = r"T^{-1}_{\nu}(p)", "is the quantile of Student's distribution"


class BetaQuantile(Quantile):
    template, text_name = r"I^{{-1}}_{{{0}}}\left({1}, {2}\right)", "beta_quantile"
    meaning = "I^{-1}_{p}(a, b)", "is the quantile of the beta distribution"
    support = S.Zero, S.One


class GammaQuantile(Quantile):
    template, text_name = r"P^{{-1}}\left({1}, {0}\right)", "gamma_quantile"
    meaning = "P^{-1}(s, p)", "is the quantile of the gamma distribution with shape s and rate 1"
    support = S.Zero, oo
