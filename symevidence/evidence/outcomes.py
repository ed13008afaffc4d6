"""Other data than those seen: the distribution of the statistic, and the probability of a set of outcomes."""

from dataclasses import dataclass
from functools import cached_property

from sympy import Abs, Add, Dummy, Expr, Integral, Max, Min, Mul, S, Symbol, beta, nan, oo

from symevidence.calculus.densities import Density, Term
from symevidence.calculus.integrals import integrate
from symevidence.calculus.kernels import coefficients, kernel_of
from symevidence.calculus.level_sets import Trend, mass_of, signs_of
from symevidence.calculus.sums import Counts, summed_between, term_ratio
from symevidence.calculus.tidy import tidy
from symevidence.distributions.base import Prior
from symevidence.evidence.setting import Setting
from symevidence.special import (
    BetaMass,
    Either,
    IfLess,
    LevelSet,
    NamedIntegral,
    SetMass,
    Span,
    Special,
    UnimodalSet,
)
from symevidence.special.outcomes import CountSet
from symevidence.special.variables import depends, with_value

_LIGHT_TAIL_DF = S(500)  # from which on the integral of a density is the quicker
_MOST_TERMS = 2000  # of a sum over counts, past which an integral is quicker


def statistic(setting: Setting) -> Symbol:
    """The variable for the data."""
    return getattr(setting.unobserved, setting.model.statistic or "")


def bounds_data(setting: Setting) -> bool:
    """Whether the parameter is the upper limit of the statistic."""
    return setting.model.outcomes(setting.theta)[1] == setting.theta


def has_fixed_range(setting: Setting) -> bool:
    return not any(depends(S(end), setting.theta) for end in setting.model.outcomes(setting.theta))


def natural_slope(setting: Setting) -> Expr | None:
    """In an exponential family with this statistic, the derivative of the natural parameter."""
    line = coefficients(setting.sampling.score, statistic(setting), 1)
    return line[1] if line and len(line) == 2 and has_fixed_range(setting) else None


def direction(setting: Setting) -> int | None:
    """1 if the density is totally positive of order 3, -1 if it is so with the statistic reversed, or None.

    A family may declare it. An exponential family has it wherever its natural parameter is monotone.
    """
    if setting.model.totally_positive:
        return 1 if setting.model.increasing else -1
    slope = natural_slope(setting)
    signs = None if slope is None else signs_of(setting.context, Term(slope, *setting.space), setting.theta)
    return signs.first if signs and signs.first and signs.turn is None else None


@dataclass(frozen=True)
class Outcomes:
    """The distribution of the statistic at one value of the parameter, or averaged over a prior."""

    setting: Setting
    at: Expr | Prior
    side: str = "two-sided"  # of the null, to which the prior is cut

    @cached_property
    def x(self) -> Symbol:
        return statistic(self.setting)

    @cached_property
    def _general(self) -> Expr:
        """The density, with the parameter left in if it has one value, which may make a factor 0^0."""
        if isinstance(self.at, Expr):
            return self.setting.sampling_density()
        return tidy(self.setting.context.expanded_in(self._design.marginal, self.x))

    @cached_property
    def _design(self) -> Setting:
        return self.setting.varied(model=self.setting.unobserved, prior=self.at, alternative=self.side)

    def mean_of(self, function: Expr) -> Expr:
        """A function of the parameter at its value, or averaged over its prior."""
        if isinstance(self.at, Expr):
            return self._at_value(function)
        return (
            self._design.prior_kernel.times(function).total(self.setting.context) / self._design.prior_total
        )

    def _at_value(self, expr: Expr) -> Expr:
        return expr.xreplace({self.setting.theta: self.at}) if isinstance(self.at, Expr) else expr

    @cached_property
    def term(self) -> Term:
        widest = self.at if isinstance(self.at, Expr) else self.setting.space[1]
        return Term(self._at_value(self._general), *self.setting.model.outcomes(widest))

    @cached_property
    def typical(self) -> Expr:
        """The mean, if the model has a formula for it, and else a guess of the mode."""
        if not isinstance(self.at, Expr):
            return S.Zero
        mean = self.setting.sampling.typical_outcome()
        return self.at if mean is None else self._at_value(mean)

    @cached_property
    def normalised(self) -> Term:
        """The density, with its constant in the form in which it cancels from closed forms."""
        f, lo, hi = self.term
        kernel = kernel_of(f, self.x).rest
        if kernel.has(Integral, NamedIntegral):
            return Term(
                f.replace(lambda node: isinstance(node, NamedIntegral), lambda n: n.as_integral()), lo, hi
            )
        total = Density.of(self.x, kernel, lo, hi, normalised=False).total(self.setting.context)
        return self.term if total.has(Integral, NamedIntegral) else Term(kernel / total, lo, hi)

    @cached_property
    def _counts(self) -> Counts | None:
        return Counts.recognised(self._general, self.x, *self.term[1:])

    def between(self, a: Expr, b: Expr) -> Expr:
        """The probability from a to b, both included and both possible."""
        context, (f, lo, hi) = self.setting.context, self.normalised if not self.x.is_integer else self.term
        if not self.x.is_integer:
            if f.has(Abs, Max, Min):
                return Density.of(self.x, f, lo, hi).restricted(context, a, b).total(context)
            return integrate(context, f, self.x, lo, hi, (a, b))
        if self._counts is None:
            return summed_between(f, self.x, lo, hi, a, b)
        return self._at_value(self._counts.between(context, a, b))

    def upper_tail(self, x: Expr) -> Expr:
        """The probability of x or more, where x is possible and is not the least outcome."""
        if self.x.is_integer and self._counts is not None:
            return self._at_value(self._counts.split(x, True))
        with self.setting.context.unrecorded():
            return self.between(x, self.term.hi)

    def _averaged_counts(self, a: Expr, b: Expr) -> Expr | None:
        """`between` under a prior, as integrals whose work does not grow with the number of counts.

        Given the parameter, a count is k or more just if some beta variable U is below a share, which is the
        parameter or 1 less it. So take the mean over U of the prior probability of that.
        """
        context, theta, (_, lo, hi) = self.setting.context, self.setting.theta, self.term
        counts = None if isinstance(self.at, Expr) else Outcomes(self.setting, theta)._counts
        if counts is None or (prior := self._design.prior_kernel).atoms:
            return None
        if any(term[1:] != (0, 1) for term in prior.smooth_terms(context)):
            return None
        u, start, stop = Dummy("u", positive=True), Dummy("a", real=True), Dummy("b", real=True)
        if not isinstance(tail := counts.split(a, True), BetaMass) or tail.args[3] not in (theta, 1 - theta):
            return None
        if (mass := prior.total_between(context, start, stop) / self._design.prior_total).has(Integral):
            return None

        def mean(k: Expr, is_upper: bool) -> Expr:
            first, second, _, share = counts.split(k, True).args
            cut = with_value(share, theta, u)
            ends = (cut, S.One) if is_upper == (share == theta) else (S.Zero, cut)
            chance = mass.xreplace(dict(zip((start, stop), ends, strict=True)))
            density = u ** (first - 1) * (1 - u) ** (second - 1)
            return Integral(density * chance, (u, 0, 1)) / beta(first, second, evaluate=False)

        inner = Either(mean(a, True) - mean(b + 1, True), mean(b + 1, False) - mean(a, False))
        return IfLess(lo, a, IfLess(b, hi, inner, mean(a, True)), IfLess(b, hi, mean(b + 1, False), S.One))

    @cached_property
    def interval(self) -> tuple[Dummy, Dummy, Expr]:
        """Two variables, and the probability between them. They may pass the ends, but not both the same."""
        a, b = Dummy("a", real=True), Dummy("b", real=True)
        if self.x.is_integer:
            return a, b, self.between(a, b)
        with self.setting.context.unrecorded():
            averaged = self._averaged(a, b)
        if averaged is not None:
            return a, b, averaged
        mass = Density.of(self.x, *self.normalised).total_between(self.setting.context, a, b)
        return a, b, self._with_tails(a, b, mass)

    def _with_tails(self, a: Dummy, b: Dummy, mass: Expr) -> Expr:
        """The model's distribution function is tried first for a tail, as its density may fall slowly."""
        if not isinstance(self.at, Expr):
            return mass
        way, cut = IfLess(-oo, a, S.NegativeOne, S.One), IfLess(-oo, a, -a, b)
        if (tail := self.setting.model.lower_tail(way * self.at, cut)) is None:
            return mass
        tail = IfLess(cut, oo, IfLess(tail.args[0], _LIGHT_TAIL_DF, tail, oo), S.One)
        return Either(IfLess(b - a, oo, oo, tail), mass)

    def _averaged(self, a: Dummy, b: Dummy) -> Expr | None:
        """Under a prior whose predictive density has no elementary form: the mean of the probability."""
        setting, is_hard = self.setting, self.term.expr.has(Integral, Special)
        if isinstance(self.at, Expr) or not (is_hard and has_fixed_range(setting)):
            return None
        if self.term.expr.has(Integral) and setting.model.lower_tail(setting.theta, a) is not None:
            below = self.averaged_below
            return IfLess(b, oo, below(b), S.One) - IfLess(-oo, a, below(a), S.Zero)
        density = Density.of(self.x, *Outcomes(setting, setting.theta).normalised)
        mass = density.total_between(setting.context, a, b)

        def mean(part: Expr, factor: Expr) -> Expr:
            """Choices on the ends stay outside the integral."""
            choices = [one for one in Mul.make_args(part) if isinstance(one, IfLess)]
            if not choices:
                return self.mean_of(tidy(factor * part))
            left, right, *forms = choices[0].args
            return IfLess(left, right, *(mean(form, factor * part / choices[0]) for form in forms))

        return None if mass.has(Integral) else mean(mass, S.One)

    def averaged_below(self, c: Expr) -> Expr:
        """The probability below c. Each sign of the effect takes the tail that dies away there."""
        context, theta, prior = self.setting.context, self.setting.theta, self._design.prior_kernel
        tail = self.setting.model.lower_tail
        positive, negative = (
            prior.restricted(context, S.Zero, oo),
            prior.restricted(context, -oo, S.Zero, False),
        )
        above = negative.times(tail(-theta, -c)).total(context)
        below = positive.times(tail(theta, c)).total(context)
        return (below + negative.total(context) - above) / self._design.prior_total

    def of_set(self, outcomes: LevelSet, inside: bool) -> Expr:
        """The probability of a set, or of the rest of the range in which it was sought."""
        a, b, mass = self.interval
        if outcomes.args[3] != self.term.hi:
            mass = IfLess(a, self.term.hi, mass, S.Zero)
        whole = [S.One] if outcomes.args[2:4] == self.term[1:] else []
        return SetMass(outcomes, inside, self.term.expr, a, b, mass, *whole)

    def of_spans(self, spans: list[Span], inside: bool) -> Expr:
        """The same for intervals that are known in closed form."""
        if isinstance(self.at, Expr) or not self.normalised.expr.has(Integral, Special):
            return mass_of(self.setting.context, [self.normalised], self.x, spans, inside)
        a, b, mass = self.interval
        total = Add(*(with_value(with_value(mass, a, span.args[0]), b, span.args[1]) for span in spans))
        return total if inside else 1 - total

    def chance_of(self, outcomes: LevelSet, inside: bool) -> Expr:
        """`of_set`. Where the tails are outside and need integrals, 1 less the inside is tried first."""
        mass = self.of_set(outcomes, inside)
        is_hard = not inside and self.interval[2].has(Integral) and outcomes.args[2:4] == self.term[1:]
        return Either(1 - self.of_set(outcomes, True), mass) if is_hard else mass

    def no_likelier_than(self, seen: Expr) -> Expr:
        """The probability of the counts that are no more probable than this one."""
        x, (f, lo, hi) = self.x, self.term
        level = f.xreplace({x: seen})
        if self._counts is not None:
            mean = self._at_value(self._counts.mean)
            return self.of_set(
                UnimodalSet(f, x, lo, hi, level, (seen,), mean, False, True, True), inside=False
            )
        if (found := self._trend()) is None:
            return self.of_set(CountSet(f, x, lo, hi, level, (seen,), False, f), inside=False)
        if not found.first:
            return S.One
        is_trough = found.first < 0 < found.last  # then the reciprocal has one mode
        turn = found.turn if found.turn is not None else lo if found.first < 0 else hi
        power = -1 if is_trough else 1
        counts = UnimodalSet(f**power, x, lo, hi, level**power, (seen,), turn, is_trough, True, True)
        a, b, mass = self.interval
        with self.setting.context.unrecorded():
            if (averaged := self._averaged_counts(a, b)) is not None:
                mass = IfLess(IfLess(b, oo, b - a, a - lo), S(_MOST_TERMS), mass, averaged)
        return SetMass(counts, is_trough, f, a, b, mass)

    def _trend(self) -> Trend | None:
        """Where counts get likelier, if the ratio of neighbours is rational and passes 1 once at most."""
        context, (f, lo, hi), k = self.setting.context, self.term, Dummy("k", real=True)
        ratio = term_ratio(f, self.x).xreplace({self.x: k})
        if not context.has_data or ratio.has(nan) or not context.less(lo, hi):
            return None
        return signs_of(context, Term(ratio - 1, lo, hi - 1), k)
