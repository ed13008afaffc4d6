"""Integrals and probabilities in several parameters, or over several counts."""

from typing import Any

from sympy import Add, Basic, Mul, Pow, Symbol, Tuple, exp

from symevidence.special.binders import Binder


class Joint(Binder):
    """Its arguments are numbers and tuples of them. The variables that it prints are its own."""

    bound_positions = ()


class SimplexIntegral(Joint):
    """SimplexIntegral(f): over all probability vectors. It appears only in steps."""

    latex_template = r"\int_{{\Delta}} {0}\, d\theta"
    text_template = "integral({0}, over the simplex)"


class BetaExceeds(Joint):
    """BetaExceeds(a1, b1, a2, b2): the probability that one beta variable is above another."""

    latex_template = (
        r"P\left(\mathrm{{Beta}}\left({0}, {1}\right) > \mathrm{{Beta}}\left({2}, {3}\right)\right)"
    )
    text_template = "P(beta({0}, {1}) > beta({2}, {3}))"


class _SurpriseMass(Joint):
    """The last two arguments are a level, and whether the event is that the surprise is above it."""

    latex_template = r"P\left({0} {1} {2};\; {3}\right)"
    text_template = "P({0} {1} {2}; {3})"

    def _parts(self) -> tuple[Basic, list[tuple[list[Basic], str, Basic]]]:
        """The surprise, and each vector of variables with the name and arguments of its distribution."""
        raise NotImplementedError

    def _fields(self, printer: Any, latex: bool) -> list[str]:
        (surprise, laws), (level, upper) = self._parts(), self.args[-2:]
        row = r"{} \sim \mathrm{{{}}}\left({}\right)" if latex else "{} ~ {}({})"
        rows = []
        for variables, name, arguments in laws:
            vector = printer._print(variables[0] if len(variables) == 1 else Tuple(*variables))
            rows.append(row.format(vector, name, ", ".join(map(printer._print, arguments))))
        relation = ">" if upper else r"\le" if latex else "<="
        return [printer._print(surprise), relation, printer._print(level), ", ".join(rows)]

    def _variable(self, name: str) -> Symbol:
        while Symbol(name) in self.free_symbols:
            name += "'"
        return Symbol(name)


class DirichletMass(_SurpriseMass):
    """DirichletMass(groups, level, upper): the probability that ∏ θ^exponent is above the level, or else not.

    Each group is an independent Dirichlet vector, given as the (shape, exponent) of each cell.
    """

    def _parts(self) -> tuple[Basic, list[tuple[list[Basic], str, Basic]]]:
        factors: list[Basic] = []
        laws = []
        for index, cells in enumerate(self.args[0], 1):
            shapes, exponents = zip(*cells, strict=True)
            if len(cells) == 2:
                variables = [self._variable(f"theta_{index}")]
                bases = [variables[0], 1 - variables[0]]
            else:
                bases = variables = [self._variable(f"theta_{cell + 1}") for cell in range(len(cells))]
            factors += map(Pow, bases, exponents)
            laws.append((variables, "Beta" if len(cells) == 2 else "Dirichlet", shapes))
        return Mul(*factors), laws


class NormalGammaMass(_SurpriseMass):
    """NormalGammaMass((mean, kappa, shape, scale), (centre, weight, power, offset), level, upper).

    The same under a normal-inverse-gamma law, for v^-power exp(-(offset + weight (μ - centre)²/2)/v).
    """

    def _parts(self) -> tuple[Basic, list[tuple[list[Basic], str, Basic]]]:
        posterior, (centre, weight, power, offset) = self.args[:2]
        mu, v = self._variable("mu"), self._variable("v")
        surprise = v**-power * exp(-Add(offset, weight * (mu - centre) ** 2 / 2) / v)
        return surprise, [([mu, v], "NIG", posterior)]


class _ExactTest(Joint):
    def _fields(self, printer: Any, latex: bool) -> list[str]:
        rows = [part for part in self.args if not part.is_Atom]
        return ["; ".join(", ".join(map(printer._print, row)) for row in rows)]


class FisherTest(_ExactTest):
    """FisherTest((k1, n1 - k1), (k2, n2 - k2), side): the p-value, for a side of 1, -1 or 0 for both."""

    latex_template = r"p_{{\mathrm{{Fisher}}}}^{{{1}}}\left({0}\right)"
    text_template = "fisher_p{1}({0})"

    def _fields(self, printer: Any, latex: bool) -> list[str]:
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
