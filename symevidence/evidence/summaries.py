"""The posterior mean, standard deviation and quantiles of a parameter, or of a formula in several."""

from contextlib import suppress

from sympy import Add, Expr, Integral, S, expand_log, sqrt

from symevidence.calculus.regions import Condition, substituted
from symevidence.calculus.signs import Variable, variables_in
from symevidence.calculus.tidy import cancelled_gammas, tidy
from symevidence.errors import SymevidenceError
from symevidence.evidence.moments import mean
from symevidence.evidence.quantity import View, quantity
from symevidence.evidence.reduction import marginal_density, variable_for
from symevidence.evidence.setting import AnySetting
from symevidence.special import Crossing, IfLess, Parts, Span, StudentMass
from symevidence.special.variables import depends


def _moment(setting: AnySetting, order: int) -> Expr:
    joint = setting.whole
    what = f"the posterior {'mean' if order == 1 else 'variance'} of {setting.subject}"
    power = expand_log(joint.resolve(setting.subject)) ** order
    value = mean(joint, power.expand(deep=False, power_base=False, power_exp=False, log=False), what)
    return Add(*map(cancelled_gammas, Add.make_args(value)))


@quantity(r"\mathrm{E}(\cdot \mid x)", "of", view=View.WHOLE)
def posterior_mean(setting: AnySetting) -> Expr:
    """The mean of the posterior."""
    return _moment(setting, 1)


@quantity(r"\mathrm{SD}(\cdot \mid x)", "of", view=View.WHOLE)
def posterior_sd(setting: AnySetting) -> Expr:
    """The standard deviation of the posterior."""
    return sqrt(tidy(_moment(setting, 2) - _moment(setting, 1) ** 2))


def _is_costly(integral: Integral, c: Variable, of_parameter: bool) -> bool:
    """Whether each new c means a double integral. A Student mass is slower than a parameter's own density."""
    inner = integral.function.atoms(Integral, *[StudentMass] * of_parameter)
    return any(depends(part, c) for part in inner) or (len(integral.limits) > 1 and depends(integral, c))


def _quantile(setting: AnySetting, tail: Expr, is_upper: bool = False) -> Expr:
    """The value with this probability below it, or above it."""
    joint = setting.whole
    expr = joint.resolve(setting.subject)
    ends = variable_for(setting.context, expr)
    c = Variable.on("c", ends.lo, ends.hi)
    mass = joint.probability([Condition(expr - c if is_upper else c - expr)])
    if any(_is_costly(integral, c, expr == ends) for integral in mass.atoms(Integral)) and not any(
        piece.atoms for piece in joint.pieces
    ):
        # With c in the outer limits alone, each step of the search reuses the inner integrals.
        with suppress(SymevidenceError):
            density = marginal_density(setting.context, joint.pieces, expr, ends)
            span = (c, c.hi) if is_upper else (c.lo, c)
            mass = density.total_between(setting.context, *span) / joint.scale
    found = Crossing(tail - mass if is_upper else mass - tail, c, c.lo, c.hi)
    # A search would close in on a point mass for ever.
    places = (substituted(expr, piece.atoms) for piece in joint.pieces if piece.atoms)
    for place in dict.fromkeys(place for place in places if not variables_in(place)):
        gap = expr - place if is_upper else place - expr
        beyond, reached = (joint.probability([Condition(gap, closed)]) for closed in (False, True))
        found = IfLess(beyond, tail, IfLess(tail, reached, place, found), found)
    return found


@quantity(r"Q(\cdot \mid x)", "of", "level", view=View.WHOLE)
def posterior_quantile(setting: AnySetting) -> Expr:
    """The value below which the posterior has probability `level`; by default the median."""
    return _quantile(setting, setting.option("level", S.Half))


@quantity(r"C_{\mathrm{ET}}", "of", "level", is_region=True, view=View.WHOLE)
def credible_interval(setting: AnySetting) -> Parts:
    """The interval of posterior probability `level` that has equal tails."""
    tail = (1 - setting.option("level", S(19) / 20)) / 2
    return Parts(Span(_quantile(setting, tail), _quantile(setting, tail, is_upper=True)))
