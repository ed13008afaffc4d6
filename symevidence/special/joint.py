"""Integrals and probabilities in several parameters, or over several counts."""

from sympy import Symbol
from sympy.printing.printer import Printer

from symevidence.special.binders import Binder


class Joint(Binder):
    """Its arguments are numbers and tuples of them. The variables that it prints are its own."""

    bound_positions = ()


class SimplexIntegral(Joint):
    """SimplexIntegral(f): over all probability vectors. It appears only in steps."""

    latex_template = r"\int_{{\text{{simplex}}}} {0}"
    text_template = "integral({0}, over the simplex)"


class BetaExceeds(Joint):
    """BetaExceeds(a1, b1, a2, b2): the probability that one beta variable is above another."""

    latex_template = (
        r"P\left(\mathrm{{Beta}}\left({0}, {1}\right) > \mathrm{{Beta}}\left({2}, {3}\right)\right)"
    )
    text_template = "P(beta({0}, {1}) > beta({2}, {3}))"


class SurpriseMass(Joint):
    """SurpriseMass(variables, surprise, kernel, level, upper, gammas, powers).

    The probability that the surprise is above the level, or else not, under the density with this kernel.
    The last two are the factors of its moments, as `calculus.moment_transform` finds them.
    """

    latex_template = r"P\left({1} {4} {3};\; {0} \mbox{{ with density}} \propto {2}\right)"
    text_template = "P({1} {4} {3}; {0} with density proportional to {2})"

    @property
    def bound_symbols(self) -> list[Symbol]:
        return list(self.args[0])

    def _fields(self, printer: Printer, latex: bool) -> list[str]:
        relation = ">" if self.args[4] else r"\le" if latex else "<="
        return [*map(printer._print, self.args[:4]), relation]


class _ExactTest(Joint):
    def _fields(self, printer: Printer, latex: bool) -> list[str]:
        rows = [part for part in self.args if not part.is_Atom]
        return ["; ".join(", ".join(map(printer._print, row)) for row in rows)]


class FisherTest(_ExactTest):
    """FisherTest((k1, n1 - k1), (k2, n2 - k2), side): the p-value, for a side of 1, -1 or 0 for both."""

    latex_template = r"p_{{\mathrm{{Fisher}}}}^{{{1}}}\left({0}\right)"
    text_template = "fisher_p{1}({0})"

    def _fields(self, printer: Printer, latex: bool) -> list[str]:
        sides = ("", ">", "<") if latex else ("", "_greater", "_less")
        return [*super()._fields(printer, latex), sides[int(self.args[2])]]


class HaldaneTest(_ExactTest):
    """HaldaneTest(counts): the exact p-value for Hardy-Weinberg equilibrium."""

    latex_template = r"p_{{\mathrm{{Haldane}}}}\left({0}\right)"
    text_template = "haldane_p({0})"


class MultinomialTest(_ExactTest):
    """MultinomialTest(counts, probabilities): the exact p-value for goodness of fit."""

    latex_template = r"p_{{\mathrm{{multinomial}}}}\left({0}\right)"
    text_template = "multinomial_p({0})"
