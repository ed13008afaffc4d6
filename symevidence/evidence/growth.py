"""Bounds on the probability of evidence that hold at every size in a range, so that a search can skip it.

Index the data by their score at a point null. Under the null the score and each likelihood ratio are
martingales as the sample grows. In the models that have `over_sizes` the ratio is a convex function of the
score, so by Jensen's inequality it falls with the size at any fixed score, and so does BF10 under any prior.
The scores at which BF01 is above a level are therefore an interval that only grows. Its ends at the first and
the last size bound it at all sizes between. What is left is to bound the probability of a fixed interval.
"""

from collections.abc import Callable

from sympy import Abs, Dummy, Expr, S, Symbol, erfinv, oo, sqrt

from symevidence.calculus.kernels import coefficients
from symevidence.calculus.tidy import tidy
from symevidence.evidence.outcomes import Outcomes, bounds_data, natural_slope
from symevidence.models import Model
from symevidence.special import BetaMass, GammaMass, IfLess, Phi, SetMass, UnimodalSet
from symevidence.special.outcomes import EstimateFloor, GammaFloor, SumFloor
from symevidence.special.variables import depends, with_value

_FEW = S(100)  # counts or terms in a sum, below which the plainer floor is as good


def size_names(model: Model) -> set[str]:
    """The arguments that say how large a study is."""
    return {model.size or "", "n2"} & model.arguments.keys()


def _rises_with(size: Expr, n: Symbol) -> bool:
    line = coefficients(size, n, 1)
    return line is not None and (len(line) == 1 or bool(line[1].is_positive))


def _is_a_sum(outcomes: Outcomes, n: Symbol) -> bool:
    """Whether the statistic is a sum of one term for each unit, none of which is negative.

    In an exponential family the mean, as a function of the natural parameter, fixes the distribution. So it
    is one if the mean is proportional to the size, and the natural parameter is free of it.
    """
    setting = outcomes.setting
    slope, mean = natural_slope(setting), setting.sampling.typical_outcome()
    if slope is None or mean is None or not outcomes.term.lo.is_nonnegative:
        return False
    per_unit = mean / getattr(setting.model, setting.model.size or "")
    return not any(depends(tidy(setting.context.expanded_in(part, n)), n) for part in (slope, per_unit))


def _gamma_form(outcomes: Outcomes, n: Symbol, x: Symbol) -> tuple[tuple[Expr, ...], bool] | None:
    """The shapes and the threshold that `balls.gamma_floors` takes, and whether the tail is below that."""
    tail = outcomes.setting.context.expanded_in(outcomes.upper_tail(x), n)
    if not isinstance(tail, BetaMass | GammaMass):
        return None
    *shapes, lo, hi = tail.args
    is_beta, end = isinstance(tail, BetaMass), hi if lo == 0 else lo
    lines = (*shapes, end)
    if not (lo == 0 or hi == (1 if is_beta else oo)) or (is_beta and end.has(n, x)):
        return None
    if any(line.diff(variable).has(n, x) for line in lines for variable in (n, x)):
        return None
    return (*shapes, (shapes[1] * end / (1 - end) if is_beta else end) / shapes[0]), lo == 0


def _floor_of_sum(
    outcomes: Outcomes, probability: SetMass, n: Symbol, m: Symbol, over_reals: Callable[[], UnimodalSet]
) -> Expr:
    context, x, is_count = outcomes.setting.context, Dummy("x", positive=True), bool(outcomes.x.is_integer)
    mean = context.expanded_in(Outcomes(outcomes.setting, outcomes.setting.null[0]).typical, n)
    plain = SumFloor(probability, n, m, mean)
    is_proportional = not depends(tidy(mean / n), n) and isinstance(outcomes.at, Expr)
    if not is_proportional or (form := _gamma_form(outcomes, n, x)) is None:
        return plain
    if is_count:
        probability = SetMass(context.expanded_in(over_reals(), n), *probability.args[1:])
    return IfLess(
        mean if is_count else n, _FEW, plain, GammaFloor(probability, n, m, mean, x, *form, is_count)
    )


def _floor_of_greatest(probability: SetMass, null: Expr, n: Symbol, m: Symbol) -> Expr:
    """For the greatest of uniform values, x, whose density is at least n/m of that at the last size.

    BF10 is the prior's integral of (null/theta)^size over theta > x. The part up to the null rises with the
    size. The rest, which is BF10 at x = null, falls. So over the run BF10 is at most its last value plus that
    fall, and at least its first value less that fall.
    """
    interval, inside, *rest = probability.args
    ratio, x, lo, hi, level, *others = interval.args
    beyond = with_value(1 / ratio, x, null)
    fall = beyond - with_value(beyond, n, m)
    bound = 1 / level - fall if inside else 1 / level + fall
    certain = UnimodalSet(with_value(ratio, n, m) if inside else ratio, x, lo, hi, 1 / bound, *others)
    mass = SetMass(certain, inside, *(with_value(part, n, m) for part in rest))
    return IfLess(S.Zero, bound, n / m * mass, S.Zero)


def _floor_by_best_test(outcomes: Outcomes, level: Expr, precision: Expr) -> Expr:
    """A bound below the probability of BF01 above a level, which needs no Bayes factor.

    By Markov's inequality the other data have a probability of at most that level under the null. So, by the
    Neyman-Pearson lemma, they have at most the power of the one-sided z test of that size.
    """
    shift = Abs(outcomes.setting.theta - outcomes.setting.null[0]) * sqrt(precision)
    return IfLess(level, S.One, outcomes.mean_of(Phi(sqrt(2) * erfinv(1 - 2 * level) - shift)), S.Zero)


def floors_over_sizes(
    outcomes: Outcomes, probability: SetMass, n: Symbol, m: Symbol, over_reals: Callable[[], UnimodalSet]
) -> tuple[Expr, Expr] | None:
    """Bounds below the probability of a `UnimodalSet`, or of the rest, at every size from n to m.

    The first is rough and quick. `over_reals` gives the set where a count may be any real number.
    """
    setting = outcomes.setting
    model, null, inside = setting.model, setting.null[0], probability.args[1]
    arguments = model.arguments.items()
    if not all(
        _rises_with(value, n) if name in size_names(model) else not depends(value, n)
        for name, value in arguments
    ):
        return None

    def first(expr: Expr) -> Expr:
        return setting.context.expanded_in(expr, n)

    def last(expr: Expr) -> Expr:
        return with_value(first(expr), n, m)

    if bounds_data(setting):
        return S.Zero, _floor_of_greatest(probability, null, n, m)
    if _is_a_sum(outcomes, n):
        return S.Zero, _floor_of_sum(outcomes, probability, n, m, over_reals)
    if (estimate := model.over_sizes(null, first, last)) is None:
        return None
    x, level = Dummy("x", real=True), probability.args[0].args[4]
    has_rough = inside and level != 1 and estimate.precision is not None
    rough = _floor_by_best_test(outcomes, level, estimate.precision) if has_rough else S.Zero
    carried = estimate.carried(x, first if inside else last)
    return rough, EstimateFloor(probability, n, m, estimate.share, x, carried)
