"""Bounds on the probability of evidence that hold at every size in a range, so that a search can skip it.

Index the data by their score at a point null. Under the null the score and each likelihood ratio are
martingales as the sample grows. In the models that have `over_sizes` the ratio is a convex function of the
score, so by Jensen's inequality it falls with the size at any fixed score, and so does BF10 under any prior.
The scores at which BF01 is above a level are therefore an interval that only grows. Its ends at the first and
the last size bound it at all sizes between. What is left is to bound the probability of a fixed interval.
"""

from sympy import Abs, Dummy, Expr, S, Symbol, erfinv, sqrt

from symevidence.calculus.kernels import coefficients
from symevidence.calculus.tidy import tidy
from symevidence.evidence.outcomes import Outcomes, natural_slope
from symevidence.models import Model
from symevidence.special import IfLess, Phi, SetMass
from symevidence.special.outcomes import EstimateFloor, Floor, SumFloor
from symevidence.special.variables import depends, with_value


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


def _floor_by_best_test(outcomes: Outcomes, level: Expr, precision: Expr) -> Expr:
    """A bound below the probability of BF01 above a level, which needs no Bayes factor.

    By Markov's inequality the other data have a probability of at most that level under the null. So, by the
    Neyman-Pearson lemma, they have at most the power of the one-sided z test of that size.
    """
    shift = Abs(outcomes.setting.theta - outcomes.setting.null[0]) * sqrt(precision)
    return IfLess(level, S.One, outcomes.mean_of(Phi(sqrt(2) * erfinv(1 - 2 * level) - shift)), S.Zero)


def floors_over_sizes(
    outcomes: Outcomes, probability: SetMass, n: Symbol, m: Symbol
) -> tuple[Expr, Floor] | None:
    """Bounds below the probability of a `UnimodalSet`, or of the rest, at every size from n to m.

    The first is rough and quick.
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

    if _is_a_sum(outcomes, n):
        return S.Zero, SumFloor(probability, n, m, first(Outcomes(setting, null).typical))
    if (estimate := model.over_sizes(null, first, last)) is None:
        return None
    x, level = Dummy("x", real=True), probability.args[0].args[4]
    has_rough = inside and level != 1 and estimate.precision is not None
    rough = _floor_by_best_test(outcomes, level, estimate.precision) if has_rough else S.Zero
    carried = estimate.carried(x, first if inside else last)
    return rough, EstimateFloor(probability, n, m, estimate.share, x, carried)
