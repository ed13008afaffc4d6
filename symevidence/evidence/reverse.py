"""Questions in reverse that the theory of a model answers, with no need to bound a formula on every range."""

from collections.abc import Callable
from typing import NamedTuple

from sympy import Add, Dummy, Expr, Integral, S, Symbol, Tuple, exp, oo

from symevidence.calculus.context import Undecidable
from symevidence.calculus.kernels import coefficients
from symevidence.calculus.level_sets import level_set, supremum
from symevidence.errors import UndefinedError
from symevidence.evidence.design import EVENTS, UNTESTED_SIDE, Event, least_size
from symevidence.evidence.likelihood import tested_pieces
from symevidence.evidence.outcomes import has_fixed_range
from symevidence.evidence.setting import Setting
from symevidence.special import IfLess, SetMass, UnimodalSet
from symevidence.special.solutions import UnimodalSolutions
from symevidence.special.variables import depends, with_value

_MARGIN = S.One / 16

# The quantities that are monotone in BF01 or in RB: whether each rises with that ratio, and its inverse.
RATIOS: dict[str, tuple[int, Callable[[Expr], Expr]]] = {
    "bf01": (1, lambda k: k),
    "rb": (1, lambda k: k),
    "bf10": (-1, lambda k: 1 / k),
    "log_bf01": (1, exp),
    "log_bf10": (-1, lambda k: exp(-k)),
    "log10_bf01": (1, lambda k: 10**k),
    "log10_bf10": (-1, lambda k: 10**-k),
}


class Condition(NamedTuple):
    """The quantity less the bound has one of the signs, for an unknown x from lo to hi."""

    quantity: str
    signs: frozenset[int]
    bound: Expr
    x: Symbol
    lo: Expr
    hi: Expr

    def on(self, interval: UnimodalSet, way: int) -> Expr:
        """The solutions, where the quantity is above the bound just in the interval (1), or just outside."""
        return UnimodalSolutions(interval, self.lo, self.hi, tuple(way * sign for sign in self.signs))


def for_statistic(setting: Setting, condition: Condition) -> Expr | None:
    """The solutions, if x is the statistic but for a scale and a shift, and the ratio has one mode in it."""
    context, model, x = setting.context, setting.model, condition.x
    if model.statistic is None or model.kind(model.statistic).whole or model.nested():
        return None
    way, inverse = RATIOS[condition.quantity]
    level = inverse(condition.bound)
    line = coefficients(context.expanded_in(getattr(model, model.statistic), x), x, 1)
    try:
        if not (line and len(line) == 2 and context.less(0, line[1]) and level.is_positive):
            return None
    except Undecidable:
        return None
    interval = Event(setting, setting.null[0], condition.quantity != "rb", level, True, False).unimodal_set
    if interval is None or depends(interval, x) or not has_fixed_range(setting):
        return None
    ratio, y, lo, hi, _, anchors, guess, *sides = interval.args
    lo, hi, guess = (end if end in (oo, -oo) else (end - line[0]) / line[1] for end in (lo, hi, guess))
    ratio = with_value(ratio, y, line[0] + line[1] * x)
    return condition.on(interval.func(ratio, x, lo, hi, level, anchors, guess, *sides), way)


def for_effect(setting: Setting, condition: Condition) -> Expr | None:
    """The solutions for a power or a bias, if x is `at`.

    Under total positivity of order 3, the probability of an interval rises and then falls with the parameter.
    """
    x, event = condition.x, EVENTS[condition.quantity](setting)
    interval = event.unimodal_set if event.at == x and has_fixed_range(setting) else None
    if interval is None or depends(interval, x) or not 0 < condition.bound < 1:
        return None
    way, level = (1, condition.bound) if event.inside else (-1, 1 - condition.bound)
    probability = (event if event.inside else event.complement()).probability
    centre = setting.null[0] if setting.null[0] not in setting.space else setting.null[1]
    outcomes = UnimodalSet(
        probability, x, *setting.space, level, (), centre, S.false, *event.competing_sides()
    )
    return condition.on(outcomes, way)


def for_threshold(setting: Setting, condition: Condition) -> Expr | None:
    """The solutions for a power, if x is the threshold, with which it falls: in steps, for counts."""
    event = EVENTS[condition.quantity](setting)
    if (
        setting.option("threshold") != condition.x
        or event.outcomes.x.is_integer
        or not 0 < condition.bound < 1
    ):
        return None
    falling = UnimodalSet(event.probability, condition.x, 0, oo, condition.bound, (), 1, False, False, True)
    return condition.on(falling, 1)


def screen_for_prior(setting: Setting, condition: Condition) -> Expr | None:
    """Two formulas that, where positive, put the quantity above its bound and below it, if x is in the prior.

    They settle priors too narrow or too wide for an integral to be bounded.
    BF10 is the prior mean of the likelihood ratio R. So it is at least c P(R > c), and at most
    c + P(R > c) sup R. Here c is a little above the bound, or a little below.
    """
    context, theta, (way, inverse) = setting.context, setting.theta, RATIOS[condition.quantity]
    if not (setting.is_point and inverse(condition.bound).is_positive) or "delta" in setting.problem.options:
        return None
    prior, null = setting.prior_kernel, setting.likelihood_at(setting.null[0], relative=True)
    if prior.atoms or setting.model.nested() or null in (0, oo):
        return None
    a, b = Dummy("a", real=True), Dummy("b", real=True)
    mass = prior.total_between(context, a, b) / setting.prior_total
    if len(terms := list(prior.smooth_terms(context))) == 1:
        mass = IfLess(a, terms[0].hi, IfLess(terms[0].lo, b, mass, S.Zero), S.Zero)
    if mass.has(Integral):
        return None
    pieces = tested_pieces(setting)

    def chance_above(ratio: Expr) -> Expr:
        sets = (level_set(term, theta, ratio * null) for term in pieces)
        return Add(*(SetMass(found, True, terms[0].expr, a, b, mass) for found in sets))

    bound, top = 1 / inverse(condition.bound), supremum(context, pieces, theta)[1] / null
    high, low = bound * (1 + _MARGIN), bound * (1 - _MARGIN)
    tests = high * chance_above(high) - bound, bound - low - top * chance_above(low)
    return Tuple(*(context.expanded_in(test, condition.x) for test in tests[::-way]))


def for_size(setting: Setting, condition: Condition) -> Expr:
    """The least size at which a power or a bias is above the bound, or is below it."""
    quantity, signs, bound, n, start, stop = condition
    event = EVENTS[quantity](setting)
    if (
        quantity == "power"
        and 1 in signs
        and event.is_on_untested_side()
        and setting.context.less(event.level, bound)
    ):
        # There the power is at most that under the null, which Markov's inequality bounds.
        raise UndefinedError(UNTESTED_SIDE)
    if 1 in signs:
        event, bound = event.complement(), 1 - bound
    return least_size([event], n, start, bound, stop, strictly=0 not in signs)
