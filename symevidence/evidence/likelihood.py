"""What the likelihood says by itself: its maximum, its regions, and its bounds on Bayes factors."""

from functools import reduce, singledispatch
from typing import NamedTuple

from sympy import Abs, Dummy, Expr, Integral, Max, Min, S, exp, log, oo, pi, sqrt

from symevidence.calculus.densities import Density, Term, clipped, summed
from symevidence.calculus.integrals import integrate
from symevidence.calculus.kernels import Parabola
from symevidence.calculus.level_sets import expanded_log, gaussian_on_line, maximiser, supremum
from symevidence.calculus.relations import difference
from symevidence.calculus.tidy import tidy
from symevidence.errors import UndefinedError
from symevidence.evidence.bayes_factor import ratio
from symevidence.evidence.frequentist import p_value
from symevidence.evidence.levels import PiecewiseFunction
from symevidence.evidence.quantity import View, quantity
from symevidence.evidence.setting import Setting
from symevidence.special import ArgMax, Crossing, IfLess, Label, Parts, Peak, PeakAverage


def tested_pieces(setting: Setting) -> list[Term]:
    ends = setting.tested_range
    pieces = [part for term in setting.likelihood_pieces for part in clipped(setting.context, term, *ends)]
    if not pieces:
        raise UndefinedError("the data are impossible on the tested side")
    return pieces


def _top(setting: Setting) -> Expr:
    return supremum(setting.context, tested_pieces(setting), setting.theta)[1]


@singledispatch
def log_likelihood_ratio(setting: Setting) -> Expr:
    """The logarithm of the greatest likelihood over that of a point null."""
    value = ratio(_top(setting), setting.likelihood_at(setting.null[0], relative=True))
    return oo if value is oo else expanded_log(tidy(value))


@quantity(r"\hat\theta_{\mathrm{ML}}", view=View.PROFILE)
@singledispatch
def mle(setting: Setting) -> Expr:
    """The value of greatest likelihood."""
    place = maximiser(setting.context, tested_pieces(setting), setting.theta, "the likelihood")
    if isinstance(place, ArgMax) and setting.context.has_data and setting.space != (-oo, oo):
        message = "the likelihood has no maximum: it is unbounded"
        setting.context.require(1 / Peak(*place.args), ">", 0, message, UndefinedError)
    if place in setting.space and setting.likelihood_at(place, relative=True) is oo:
        raise UndefinedError(
            f"the likelihood has no maximum: it is unbounded near {setting.context.show(place)}"
        )
    return place


@quantity(r"C_L", "level", is_region=True, view=View.PROFILE)
def likelihood_region(setting: Setting) -> Parts:
    """Where the likelihood is at least `level` times its maximum."""
    top = _top(setting)
    if top is oo:
        raise UndefinedError("the likelihood is unbounded")
    return PiecewiseFunction(setting, tested_pieces(setting), ()).region(
        setting.option("level", S.One / 8) * top, reached=True, closed=True
    )


def _gaussian_likelihood(setting: Setting) -> Parabola | None:
    return gaussian_on_line(setting.context, setting.likelihood_pieces, setting.theta)


def _standard_scores(setting: Setting, gaussian: Parabola) -> tuple[Expr, Expr]:
    """The standard error, and how many of them the null is from the estimate."""
    error = tidy(1 / sqrt(-2 * gaussian.curvature))
    return error, Abs(tidy((gaussian.centre - setting.null[0]) / error))


def _smooth_likelihood(setting: Setting, what: str) -> Term:
    if len(setting.likelihood_pieces) != 1:
        raise UndefinedError(f"{what} needs a smooth likelihood")
    return setting.likelihood_pieces[0]


@quantity("b", "tolerance", view=View.PROFILE)
def berger_bound(setting: Setting) -> Expr:
    """Half the width of the widest interval around the null on which the likelihood is nearly constant."""
    context, x, point = setting.context, setting.theta, setting.point("Berger's bound")
    allowed = log(1 + setting.option("tolerance", S.One / 20))
    if (gaussian := _gaussian_likelihood(setting)) is not None:
        error, z = _standard_scores(setting, gaussian)
        reason = "In standard errors, log L falls by 2 z b if b <= z, and else by (z + b)^2/2, where z is:"
        context.step("range of a parabola", reason, Label(r"z_{\mathrm{obs}}", "z_obs"), z)
        return error * IfLess(
            2 * z**2, allowed, sqrt(2 * allowed) - z, allowed / (2 * z) if z != 0 else S.Zero
        )
    height = setting.likelihood_at(point, relative=True)
    if height in (0, oo):
        raise UndefinedError(f"the likelihood is {'zero' if height == 0 else 'unbounded'} at the null")
    b = Dummy("b", positive=True)
    pieces = _run_of_pieces(setting, point)
    near = [
        (f, Max(point - b, lo, evaluate=False), Min(point + b, hi, evaluate=False)) for f, lo, hi in pieces
    ]
    spread = Peak(tuple(near), x) * Peak(tuple((1 / f, *ends) for f, *ends in near), x)
    # Past an end of the run, but inside the space, the likelihood is zero.
    ends = (pieces[0].lo, point - pieces[0].lo), (pieces[-1].hi, pieces[-1].hi - point)
    furthest = reduce(context.minimum, (room for end, room in ends if end not in setting.space), oo)
    return Crossing(log(spread, evaluate=False) - allowed, b, 0, furthest)


def _run_of_pieces(setting: Setting, point: Expr) -> list[Term]:
    """The pieces of the likelihood around a point at which it is positive, up to the first gap each way."""
    context, (first, *others) = setting.context, setting.likelihood_pieces
    run = [first]
    for term in others:
        if context.equal(run[-1].hi, term.lo):
            run.append(term)
        elif context.at_most(term.lo, point):
            run = [term]
    return run


class _Mirrored(NamedTuple):
    """The mean likelihood at a distance d on either side of the null, in pieces, and its integral from 0."""

    d: Dummy
    pieces: list[Term]
    total: Expr


def _mirrored(setting: Setting) -> _Mirrored:
    context, x, point, (lo, hi) = setting.context, setting.theta, setting.null[0], setting.space
    d = Dummy("d", positive=True)
    furthest = context.minimum(oo if lo is -oo else point - lo, oo if hi is oo else hi - point)
    context.require(furthest, ">", 0, "no prior is symmetric about a null at the edge", UndefinedError)
    likelihood = Density(x, tuple(setting.likelihood_pieces))
    a, b = Dummy("a", real=True), Dummy("b", real=True)
    total = likelihood.total_between(context, a, b).xreplace({a: point - d, b: point + d}) / 2
    if [term[1:] for term in likelihood.terms] == [(lo, hi)]:
        f = likelihood.terms[0].expr
        mean = (f.xreplace({x: point - d}) + f.xreplace({x: point + d})) / 2
        return _Mirrored(d, [Term(mean, S.Zero, furthest)], total)
    halves = [
        Term(f.xreplace({x: point + side * d}) / 2, *(side * difference(end, point) for end in ends[::side]))
        for f, *ends in likelihood.terms
        for side in (-1, 1)
    ]
    both = Density(d, tuple(halves)).restricted(context, S.Zero, furthest)
    return _Mirrored(d, [summed(piece) for piece in both.pieces(context)], total)


def _best_normal(setting: Setting) -> Expr:
    context, x, point = setting.context, setting.theta, setting.null[0]
    f, lo, hi = _smooth_likelihood(setting, "the class 'normal'")
    if (lo, hi) != (-oo, oo):
        raise UndefinedError("normal priors reach outside this model's parameter space")
    v = Dummy("v", positive=True)
    mean = tidy(integrate(context, f * exp(-((x - point) ** 2) / (2 * v)) / sqrt(2 * pi * v), x, lo, hi))
    if mean.has(Integral):
        raise UndefinedError("the class 'normal' needs a marginal likelihood in closed form")
    return supremum(context, [Term(mean, S.Zero, oo)], v)[1]


@quantity(r"\underline{\mathrm{BF}}_{01}", "over", view=View.SAMPLING)
def min_bf01(setting: Setting) -> Expr:
    """The least Bayes factor for the null over a class of priors."""
    over, point = setting.option("over", "all"), setting.point("the least Bayes factor")
    if over == "sellke":
        p = p_value(setting)
        return S.Zero if p == 0 else IfLess(p, exp(-1), -exp(1) * p * log(p, evaluate=False), S.One)
    null = setting.likelihood_at(point, relative=True)
    if over == "all":
        return ratio(null, _top(setting))
    if setting.problem.alternative != "two-sided":
        raise UndefinedError(
            f"priors of the class {over!r} are symmetric, so the alternative must be two-sided"
        )
    if over == "normal":
        return null / _best_normal(setting)
    # Two points at a distance d, and uniform priors of half-width d, are the extreme members of the classes.
    d, pieces, total = _mirrored(setting)
    if over == "symmetric":
        best = Peak(tuple(map(tuple, pieces)), d)
    else:
        tops = [PeakAverage(mean, d, stop, total, *[start] * (start != 0)) for mean, start, stop in pieces]
        best = Max(*tops, evaluate=False) if len(tops) > 1 else tops[0]
    if (gaussian := _gaussian_likelihood(setting)) is not None:
        # The mean is proportional to exp(-u^2/2) cosh(z u), which only falls if z <= 1.
        return IfLess(S.One, _standard_scores(setting, gaussian)[1], null / best, S.One)
    return null / best
