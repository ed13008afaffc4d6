"""A density that a derivation shows by its name."""

from sympy import Expr, exp, gamma, pi, sqrt
from sympy.printing.printer import Printer

from symevidence.special.functions import Hh, Special


class StudentDensity(Special):
    """StudentDensity(nu, t, a, b): the density at t of Y/sqrt(U/nu).

    Y is normal with mean a and variance b, and U is chi-square with nu degrees of freedom.
    """

    template = r"T_{{{0}}}\left({1} \mid {2}, {3}\right)"
    meaning = (
        r"T_{\nu}(t \mid a, b)",
        "is the noncentral t density whose normal numerator has mean a and variance b",
    )

    def written_out(self) -> Expr:
        nu, t, a, b = self.args
        spread = t**2 + (nu * b).expand()
        front = nu ** (nu / 2) * b ** (nu / 2) * spread ** (-(nu + 1) / 2) * exp(-nu * a**2 / (2 * spread))
        return (
            front * Hh(nu, a * t / sqrt(b) / sqrt(spread)) / (sqrt(pi) * 2 ** ((nu - 1) / 2) * gamma(nu / 2))
        )

    def _eval_is_positive(self) -> bool:
        return True

    def _sympystr(self, printer: Printer) -> str:
        nu, *rest = map(printer._print, self.args)
        return "T_{}({} | {}, {})".format(nu if self.args[0].is_Atom else f"{{{nu}}}", *rest)
