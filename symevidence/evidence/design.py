"""Planning a study: the probability that its data will count for or against the null, and the size it needs.

The biases and the two powers are one construction. Each is the probability, when the parameter is `at`, that
a ratio of two marginal densities of the data is at least some level, or that it is at most that.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sympy import Add, Dummy, Expr, S, Symbol, oo

from symevidence.calculus.densities import Atom, Density, Term, summed
from symevidence.calculus.level_sets import above, log_parabola
from symevidence.calculus.tidy import tidy
from symevidence.distributions.base import Prior
from symevidence.errors import InputError, UndefinedError, UnprovedError
from symevidence.evidence.bayes_factor import bf01
from symevidence.evidence.growth import floors_over_sizes
from symevidence.evidence.outcomes import Outcomes, bounds_data, direction, has_fixed_range, statistic
from symevidence.evidence.quantity import View, quantity
from symevidence.evidence.relative_belief import cell, rb
from symevidence.evidence.setting import Setting
from symevidence.special import LevelSet, UnimodalSet
from symevidence.special.outcomes import CountSet, ExcessSet, LeastSize, RatioSet, StudentSet
from symevidence.special.variables import with_value

DEFAULT_THRESHOLD = S(3)
UNTESTED_SIDE = "no size will do: the prior has no mass on the side of the null where at is"


@dataclass(frozen=True)
class Event:
    """That the data give BF01, or else RB, above the level; or, if not `inside`, that they do not.

    If `closed`, a ratio that is at the level counts as above it.
    """

    setting: Setting
    at: Expr | Prior
    by_bayes_factor: bool
    level: Expr
    inside: bool
    closed: bool

    def complement(self) -> "Event":
        return replace(self, inside=not self.inside)

    @cached_property
    def outcomes(self) -> Outcomes:
        at = self.setting.in_space(self.at, "at") if isinstance(self.at, Expr) else self.at
        return Outcomes(self.setting, at)

    @cached_property
    def _null(self) -> tuple[Expr, Expr]:
        return cell(self.setting) or self.setting.null

    @cached_property
    def _inner_ends(self) -> Sequence[Expr]:
        return [end for end in self._null if end not in self.setting.space] or self._null[:1]

    @property
    def _centre(self) -> Expr:
        return Add(*self._inner_ends) / len(self._inner_ends)

    @cached_property
    def _planned(self) -> Setting:
        return self.setting.varied(model=self.setting.unobserved)

    @cached_property
    def _ratio(self) -> Term:
        """The ratio as a function of the data, on the outcomes that the null allows."""
        ends = self.setting.model.outcomes(self._null[1])
        return Term(self._ratio_in(self._planned, statistic(self.setting)), *ends)

    def _ratio_in(self, planned: Setting, x: Symbol) -> Expr:
        return tidy(planned.context.expanded_in((bf01 if self.by_bayes_factor else rb)(planned), x))

    def _over_reals(self) -> UnimodalSet:
        """`unimodal_set` for a count that need not be whole."""
        assert self.unimodal_set is not None
        model, x = self.setting.model, Dummy("x", positive=True)
        planned = self.setting.varied(model=model.substituted(**{model.statistic or "": x}))
        return UnimodalSet(self._ratio_in(planned, x), x, *self.unimodal_set.args[2:])

    def competing_sides(self) -> tuple[bool, bool]:
        """Whether low values of the parameter, and whether high values, compete with the null."""
        setting, (lo, hi) = self.setting, self._null
        parts = (
            setting.prior_kernel.restricted(setting.context, *ends, closed=False)
            for ends in ((-oo, lo), (hi, oo))
        )
        below, beyond = (bool(part.terms or part.atoms) for part in parts)
        if not (below or beyond):
            raise UndefinedError("the prior has no mass outside the null, so no data can change belief in it")
        # Up to a point null that bounds them, larger data only rule out more of the values below it.
        return below, beyond and not (lo is hi and bounds_data(setting))

    def is_on_untested_side(self) -> bool:
        """Whether `at` is across a point null from all of the prior, in a totally positive model."""
        setting, sides = self.setting, self.competing_sides()
        if isinstance(self.at, Prior) or all(sides) or not setting.is_point or bounds_data(setting):
            return False
        gap = (setting.null[0] - self.at) * (1 if sides[1] else -1)
        return direction(setting) is not None and setting.context.less(S.Zero, gap)

    @cached_property
    def unimodal_set(self) -> UnimodalSet | None:
        """The data at which the ratio is above the level, if they are known to be an interval.

        The alternative's density less a multiple of the null's is the model's, integrated against a measure
        with the signs +, -, +. Total positivity allows it no more changes of sign than that.
        """
        setting, x, (ratio, lo, hi) = self.setting, statistic(self.setting), self._ratio
        sides, way = self.competing_sides(), direction(setting)
        if way is None or not (has_fixed_range(setting) or bounds_data(setting)):
            return None
        guess = self._inner_ends[0] if bounds_data(setting) else Outcomes(setting, self._centre).typical
        return RatioSet(ratio, x, lo, hi, self.level, (), guess, self.closed, *sides[::way])

    def _hypotheses(self) -> tuple[Density, Density]:
        """The priors of the null and the alternative, up to constants. RB is above 1 just where BF01 is."""
        context, prior, (lo, hi) = self.setting.context, self.setting.prior_kernel, self._null
        if lo is hi:
            return Density(prior.x, (), (Atom(S.One, lo),)), prior
        null = prior.restricted(context, lo, hi)
        below, beyond = (prior.restricted(context, *ends, closed=False) for ends in ((-oo, lo), (hi, oo)))
        return null, Density(prior.x, below.terms + beyond.terms, below.atoms + beyond.atoms, False)

    def _student_set(self, df: Expr, se: Expr) -> StudentSet:
        context, theta, x = self.setting.context, self.setting.theta, self.outcomes.x
        kernel = context.expanded_in(self._planned.kernel, x)

        def fields(prior: Density) -> tuple[Expr, tuple[Term, ...], tuple[Atom, ...]]:
            prior = prior.proper(context, "the prior")
            terms = (
                summed(piece) for term in prior.terms for piece in Density(theta, (term,)).pieces(context)
            )
            marginal = context.expanded_in(prior.times(kernel).total(context), x)
            return tidy(marginal / with_value(kernel, theta, self._centre)), tuple(terms), prior.atoms

        with context.unrecorded():
            both = tuple(map(fields, self._hypotheses()))
        ratio, lo, hi = self._ratio
        where = ratio, x, lo, hi, self.level, (), *self.outcomes.interval
        return StudentSet(*where, theta, df, se, self._centre, both)

    def _general_level_set(self) -> LevelSet:
        setting, x, (ratio, lo, hi) = self.setting, self.outcomes.x, self._ratio
        if (error := setting.model.student_error()) and setting.prior_kernel.terms:
            return self._student_set(*error)
        if not has_fixed_range(setting):
            raise UnprovedError(f"could not order the outcomes of {setting.model.name}, whose range varies")
        if x.is_integer:
            return CountSet(ratio, x, lo, hi, self.level, (), self.closed, self.outcomes.term.expr)
        planned = self._planned
        other = planned.marginal * (
            planned.marginals[1] / planned.relative_marginal if self.by_bayes_factor else 1
        )
        other = tidy(setting.context.expanded_in(other, x))
        null = tidy(ratio * other)
        return ExcessSet(null, x, lo, hi, self.level * other, (), *self.outcomes.interval)

    @cached_property
    def _is_gaussian(self) -> bool:
        ratio, x = self._ratio, self.outcomes.x
        is_line = not x.is_integer and ratio[1:] == (-oo, oo)
        return is_line and log_parabola(self.setting.context, ratio.expr, x) is not None

    @cached_property
    def probability(self) -> Expr:
        context, outcomes = self.setting.context, self.outcomes
        if self._is_gaussian:
            # The ratio has a prior predictive mean of 1, so it reaches that.
            found = above(context, self._ratio, outcomes.x, self.level, reached=self.level == 1)
            if isinstance(found, list):
                return outcomes.of_spans(found, self.inside)
        found_set = self.unimodal_set or self._general_level_set()
        mass, allowed, possible = outcomes.chance_of(found_set, self.inside), self._ratio.hi, outcomes.term.hi
        if not self.inside and allowed != possible and context.less(allowed, possible):
            mass += outcomes.between(allowed, possible)  # data that the null rules out
        return mass

    def floors(self, n: Symbol, last: Symbol) -> tuple[Expr, Expr] | None:
        """Bounds below the probability at every size from n to `last`, if the model has them."""
        if self._is_gaussian or self._null[0] is not self._null[1] or self.unimodal_set is None:
            return None
        probability = self.setting.context.expanded_in(
            self.outcomes.of_set(self.unimodal_set, self.inside), n
        )
        return floors_over_sizes(self.outcomes, probability, n, last, self._over_reals)


def _truth(setting: Setting, may_be_null: bool = False) -> Expr | Prior:
    at = setting.problem.options.get("at")
    if isinstance(at, Prior):
        return at
    return setting.option("at", setting.null[0] if may_be_null and setting.is_point else None)


def _threshold(setting: Setting) -> Expr:
    return setting.option("threshold", DEFAULT_THRESHOLD)


def _in_favor(setting: Setting) -> Event:
    return Event(setting, _truth(setting), False, S.One, inside=True, closed=True)


def _against(setting: Setting, at: Expr | Prior | None = None) -> Event:
    return Event(
        setting, _truth(setting, True) if at is None else at, False, S.One, inside=False, closed=False
    )


def _for_alternative(setting: Setting) -> Event:
    return Event(setting, _truth(setting), True, 1 / _threshold(setting), inside=False, closed=False)


def _for_null(setting: Setting) -> Event:
    return Event(setting, _truth(setting, True), True, _threshold(setting), inside=True, closed=True)


# The quantities that are the probability of an event.
EVENTS: dict[str, Callable[[Setting], Event]] = {
    "bias_against": _against,
    "bias_in_favor": _in_favor,
    "power": _for_alternative,
    "power_null": _for_null,
}


@quantity(r"M(\mathrm{RB} \le 1)", "at", "delta", view=View.SAMPLING)
def bias_against(setting: Setting) -> Expr:
    """Probability of data with RB <= 1, when the parameter is `at` (by default the null)."""
    return _against(setting).probability


@quantity(r"M(\mathrm{RB} \ge 1)", "at", "delta", view=View.SAMPLING)
def bias_in_favor(setting: Setting) -> Expr:
    """Probability of data with RB >= 1, when the parameter is `at`."""
    return _in_favor(setting).probability


@quantity(r"P(\mathrm{BF}_{10} \ge k)", "at", "threshold", view=View.SAMPLING)
def power(setting: Setting) -> Expr:
    """Probability of data with bf10 at least `threshold`, when the parameter is `at` or is drawn from it."""
    return _for_alternative(setting).probability


@quantity(r"P(\mathrm{BF}_{01} \ge k)", "at", "threshold", view=View.SAMPLING)
def power_null(setting: Setting) -> Expr:
    """Probability of data with bf01 at least `threshold`, at the parameter `at` (by default the null)."""
    return _for_null(setting).probability


def least_size(
    events: Sequence[Event], n: Symbol, start: Expr, bound: Expr, stop: Expr = oo, strictly: bool = False
) -> Expr:
    """The first size n at which each event has a probability of at most the bound."""
    context, last = events[0].setting.context, Dummy("m", integer=True, positive=True)
    probabilities = tuple(context.expanded_in(event.probability, n) for event in events)
    with context.unrecorded():
        floors = tuple(event.floors(n, last) for event in events)
    return LeastSize(probabilities, n, start, bound, stop, strictly, last, () if None in floors else floors)


@quantity("n", "at", "target", "delta", view=View.SAMPLING)
def sample_size(setting: Setting) -> Expr:
    """The least size at which the bias against, and the bias in favour at `at`, are at most `target`."""
    context, model, point = setting.context, setting.unobserved, setting.point("the sample size")
    if isinstance(at := _truth(setting), Expr):
        context.require(at, "!=", point, "at must differ from the null: it is the effect to detect")
    if model.size is None:
        raise UndefinedError(f"sample_size is not defined for {model.name}, which does not state a size")
    if getattr(model, model.size, None) is None:
        raise InputError(f"the sample size needs the {model.name} model with its argument {model.size}")
    n, start = Dummy(model.size, integer=True, positive=True), model.least_size()
    context.assume(n, ">=", start)
    planned = setting.varied(model=model.resized(n))
    events, target = (_in_favor(planned), _against(planned, point)), setting.option("target", S.One / 20)
    if events[0].is_on_untested_side() and context.less(target, S.Half):
        # There the data favour the null at least as often as they do under it.
        raise UndefinedError(UNTESTED_SIDE)
    return least_size(events, n, S(start), target)
