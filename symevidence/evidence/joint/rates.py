"""Two binomial rates, each with the same prior, and the null that they are equal."""

from collections.abc import Callable
from functools import cached_property

from sympy import Dummy, Expr, Mul, S, Symbol

from symevidence.calculus.kernels import kernel_of
from symevidence.calculus.simplex import CellPowers
from symevidence.calculus.tidy import tidy
from symevidence.errors import InputError, UndefinedError
from symevidence.evidence.joint.proportions import NEEDS_BETA, Point, Proportions
from symevidence.priors import Prior
from symevidence.special import Label
from symevidence.special.joint import BetaExceeds, FisherTest


class Rates(Proportions):
    @cached_property
    def variables(self) -> list[Symbol]:
        if self.problem.null not in (None, "equal"):
            raise InputError('the null of two_binomials is "equal"')
        return [Dummy(f"theta_{index}", positive=True) for index in (1, 2)]

    @cached_property
    def groups(self) -> list[list[Expr]]:
        return [[x, 1 - x] for x in self.variables]

    @cached_property
    def on_null(self) -> Point:
        return dict.fromkeys(self.variables, self.theta)

    def default_null_prior(self) -> Prior:
        return self.prior

    def density_of(self, prior: Prior) -> Expr:
        density = self.rate_prior(prior)
        if density.atoms or [term[1:] for term in density.terms] != [self.space]:
            raise UndefinedError(NEEDS_BETA)
        return Mul(*(density.terms[0].expr.xreplace({self.theta: x}) for x in self.variables))

    def own_quantities(self) -> dict[str, Callable[[], Expr]]:
        return super().own_quantities() | {
            "posterior_above": lambda: self._posterior_side(1),
            "posterior_below": lambda: self._posterior_side(-1),
        }

    def _exceeds(self, side: int) -> Expr:
        """The probability that the first rate is the greater (1) or the less (-1), with no restriction."""
        powers = self.posterior_kernel.powers
        return BetaExceeds(*(powers[cell] + 1 for group in self.groups[::side] for cell in group))

    def side_masses(self) -> tuple[Expr, Expr]:
        return self._exceeds(self.side), self._exceeds(-self.side)

    def rises_towards(self, kernel: CellPowers, point: Point) -> int:
        # In the log odds the kernel is log-concave, so its slope across the null at the top settles the side.
        totals = self.totals(kernel)
        if not all(self.context.at_most(0, total) for total in totals):
            raise self.refusal("a one-sided FBST", "the surprise is U-shaped in one of the rates")
        first = self.variables[0]
        return self.context.sign(tidy(kernel.powers[first] - point[first] * totals[0]), self.side)

    def _posterior_side(self, side: int) -> Expr:
        return S(int(side == self.side)) if self.side else self._exceeds(side)

    @cached_property
    def relative_marginal(self) -> Expr:
        value, reason = S.One, "Average the likelihood over the prior. The rates are independent."
        for x in self.variables:
            of_one_rate = kernel_of(self.data.rest, x).rest.xreplace({x: self.theta})
            value *= self.rate_prior(self.prior).times(of_one_rate).total(self.context)
        if self.side:
            value *= 2 * self._exceeds(self.side)
            reason += " The tested side has prior probability 1/2, as both have the same prior."
        self.context.step("marginal likelihood", reason, Label("m(x)", "m(x)"), value * self._constant)
        return value

    def p_value(self) -> Expr:
        rows = (tuple(self.data.powers[cell] for cell in group) for group in self.groups)
        return FisherTest(*rows, self.side)
