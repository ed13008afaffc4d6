"""How surprising the data are among other data: under the null, and under the prior."""

from functools import singledispatch

from sympy import Abs, Dummy, Expr, Integral, Max, Min, S, oo, pi, sign

from symevidence.calculus.densities import Density, summed
from symevidence.calculus.level_sets import log_parabola, trend
from symevidence.calculus.tidy import tidy
from symevidence.errors import UnprovedError
from symevidence.evidence.levels import PiecewiseFunction
from symevidence.evidence.outcomes import Outcomes, bounds_data, direction, statistic
from symevidence.evidence.quantity import View, quantity
from symevidence.evidence.setting import Setting
from symevidence.special import Either, IfLess, NamedIntegral, UnimodalSet
from symevidence.special.outcomes import NoncentralBelow
from symevidence.special.variables import depends, with_value


def _side(setting: Setting, point: Expr) -> str:
    """The alternative, which has one side only if the parameter has."""
    context, side = setting.context, setting.problem.alternative
    if side != "two-sided":
        return side
    for end, inwards in zip(setting.space, ("greater", "less"), strict=True):
        if setting.model.includes_ends and context.equal(point, end):
            return inwards
    # Where the parameter bounds the data, a value near that bound is no evidence against it.
    return "less" if bounds_data(setting) else side


@quantity("p", view=View.SAMPLING)
@singledispatch
def p_value(setting: Setting) -> Expr:
    """The usual test's p-value; for counts, the sum over outcomes no more probable than the one seen."""
    context, point = setting.context, setting.point("the p-value")
    if (nested := setting.model.nested()) is not None:
        setting = setting.varied(model=nested[1])
    model, outcomes = setting.model, Outcomes(setting, point)
    x, (f, lo, hi), side = outcomes.x, outcomes.term, setting.problem.alternative
    observed = getattr(model, model.statistic or "")
    rises = (direction(setting) or (1 if model.increasing else -1)) > 0
    for is_high, (smaller, larger) in ((True, (observed, hi)), (False, (lo, observed))):
        if not context.at_most(smaller, larger):  # the null rules these data out
            return S(int(side != "two-sided" and ((side == "greater") == rises) != is_high))
    side = _side(setting, point)
    if side != "two-sided":
        return outcomes.between(*((observed, hi) if (side == "greater") == rises else (lo, observed)))
    if x.is_integer:
        return outcomes.no_likelier_than(observed)
    centre = outcomes.typical
    is_centred = (lo, hi) == (-oo, oo) or lo + hi == 2 * centre
    if is_centred and tidy(f / f.xreplace({x: 2 * centre - x})) == 1:
        return 2 * outcomes.between(lo, centre - Abs(observed - centre))
    return 2 * Min(outcomes.between(lo, observed), outcomes.between(observed, hi), evaluate=False)


def _has_one_mode(setting: Setting) -> bool:
    """Whether the prior is seen to rise and then fall."""
    context, prior = setting.context, setting.prior_kernel
    if prior.atoms or len(prior.terms) > 1 or prior.terms[0].expr.has(Max, Min, sign):
        return False
    trends = [trend(context, piece[0], setting.theta) for piece in prior.pieces(context)]
    signs = [side for found in trends if found for side in found[:2] if side]
    return all(trends) and signs == sorted(signs, reverse=True) and len(prior.support(context)) == 1


def _is_shifted(setting: Setting) -> bool:
    """Whether the statistic is the parameter plus noise of a log-concave density, which keeps one mode."""
    f, x, shift = setting.sampling_density(), statistic(setting), Dummy(real=True)
    moved = f.xreplace({x: x + shift, setting.theta: setting.theta + shift})
    return direction(setting) == 1 and setting.space == (-oo, oo) and tidy(moved / f) == 1


def _middle(setting: Setting) -> Expr:
    """That of the prior's support if it has two ends, and else zero."""
    _, lo, hi = setting.prior_kernel.terms[0]
    return S.Zero if lo is -oo or hi is oo else (lo + hi) / 2


def _is_even(setting: Setting, centre: Expr) -> bool:
    """Whether the prior and the model both stay as they are when they are mirrored in the centre."""
    (prior, lo, hi), theta, x = setting.prior_kernel.terms[0], setting.theta, statistic(setting)
    functions, mirrored = (prior, setting.sampling_density()), {y: 2 * centre - y for y in (theta, x)}
    is_even = all(tidy(f.xreplace(mirrored) / f) == 1 for f in functions)
    return is_even and setting.context.equal(lo, 2 * centre - hi)


def _both_tails(outcomes: Outcomes, centre: Expr, size: Expr) -> Expr:
    """The probability of a statistic at least this far from the centre, about which its density is even."""
    setting, (a, b, mass) = outcomes.setting, outcomes.interval
    tails = 1 - 2 * with_value(with_value(mass, a, centre), b, centre + size)
    tail = setting.model.lower_tail(setting.theta, size)
    if tail is None:  # far out, the difference cancels
        return Either(tails, 2 * with_value(with_value(mass, a, centre + size), b, oo))
    if not (isinstance(tail, NoncentralBelow) and outcomes.term.expr.has(NamedIntegral)):
        return tails
    # One integral in place of two, where the series of the noncentral t distribution is short.
    with setting.context.unrecorded():
        single = 2 * outcomes.averaged_below(-size)
    return Either(IfLess(size**2, Min(10 * tail.args[0], 500, evaluate=False), single, oo), tails)


@quantity(r"M(m(X) \le m(x))", view=View.SAMPLING)
def prior_conflict(setting: Setting) -> Expr:
    """Prior predictive probability of a statistic no more probable than the one seen."""
    setting.prior_total  # noqa: B018 (refuses a missing or improper prior)
    assert setting.problem.prior is not None
    context, outcomes = setting.context, Outcomes(setting, setting.problem.prior, setting.problem.alternative)
    x, (f, lo, hi) = outcomes.x, outcomes.term
    seen = getattr(setting.model, setting.model.statistic or "")
    if x.is_integer:
        return outcomes.no_likelier_than(seen)
    if log_parabola(context, f, x) is None and _has_one_mode(setting):
        is_shifted = _is_shifted(setting)
        centre = _middle(setting) if is_shifted else S.Zero
        if (is_shifted or setting.model.keeps_central_mode) and _is_even(setting, centre):
            return _both_tails(outcomes, centre, Abs(seen - centre))
        if is_shifted:
            near = seen + 1 / pi  # the search for the top cannot start where the density is at the level
            likelier = UnimodalSet(f, x, lo, hi, with_value(f, x, seen), (), near, False, True, True)
            return outcomes.chance_of(likelier, inside=False)
    if any(depends(part, x) for part in f.atoms(Integral, NamedIntegral, IfLess)):
        raise UnprovedError("could not find the modes of the predictive density, which has no closed form")
    pieces = Density.of(x, *outcomes.normalised).pieces(context)
    density = PiecewiseFunction(setting, [summed(piece) for piece in pieces], pieces, x)
    return density.mass(density.height_at(seen), False, density.snapped(seen))
