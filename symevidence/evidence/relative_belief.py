"""Evans' relative belief ratio, with its strength, estimate and regions."""

from functools import singledispatch

from sympy import Dummy, Expr, S, ceiling, floor, oo

from symevidence.calculus.densities import clipped
from symevidence.calculus.level_sets import level_set, maximiser, supremum
from symevidence.errors import InputError, UndefinedError
from symevidence.evidence.bayes_factor import ratio
from symevidence.evidence.levels import PiecewiseFunction
from symevidence.evidence.quantity import View, quantity
from symevidence.evidence.setting import Setting
from symevidence.special import IfLess, Label, Parts, SetMass
from symevidence.special.outcomes import CellSet


def ratio_at(setting: Setting, point: Expr) -> Expr:
    """Posterior over prior density. The prior cancels, which also gives the limit where it vanishes."""
    return ratio(setting.likelihood_at(point, relative=True), setting.relative_marginal)


def is_possible(setting: Setting, point: Expr) -> bool:
    prior, ask = setting.prior_kernel, setting.context
    spans = [*prior.support(ask), *((atom.point,) * 2 for atom in prior.atoms)]
    return any(ask.at_most(lo, point) and ask.at_most(point, hi) for lo, hi in spans)


def cell(setting: Setting) -> tuple[Expr, Expr] | None:
    """The interval whose relative belief is meant; None for a point."""
    if "delta" not in setting.problem.options:
        return None if setting.is_point else setting.null
    if not setting.is_point:
        raise InputError("delta is the width of a cell around a point null, and this null is an interval")
    half = setting.option("delta") / 2
    return setting.null[0] - half, setting.null[0] + half


@quantity(r"\mathrm{RB}", "delta", view=View.TESTED)
@singledispatch
def rb(setting: Setting) -> Expr:
    """Relative belief ratio of the null: posterior over prior density, or mass."""
    context, ends = setting.context, cell(setting)
    if ends is None:
        value = ratio_at(setting, setting.null[0])
        if setting.model.only_null is None and not is_possible(setting, setting.null[0]):
            raise UndefinedError("the null is outside the support of the prior, so it has no relative belief")
        reason = "Posterior over prior density at the null: the prior cancels and leaves L(null)/m(x)."
    else:
        before = setting.prior_kernel.restricted(context, *ends).total(context) / setting.prior_total
        if before == 0:
            raise UndefinedError("the prior gives the null no mass")
        value, reason = (
            setting.posterior_mass(*ends) / before,
            "Posterior over prior probability of the null.",
        )
    context.step("relative belief", reason, Label(r"\mathrm{RB}", "rb"), value)
    return value


def likelihood_function(setting: Setting, scale: Expr, what: str | None = None) -> PiecewiseFunction:
    """The likelihood's kernel times `scale`, where the posterior has a density.

    With `what`, a prior with point masses is refused.
    """
    posterior, likelihood = setting.posterior, setting.likelihood_pieces
    cuts = [term.hi for term in likelihood[:-1]]  # the prior may have cancelled a kink
    pieces = setting.pieces(posterior, what, *cuts) if what else posterior.pieces(setting.context, *cuts)
    terms = [term._replace(expr=term.expr * scale) for term in map(setting.kernel_on, pieces)]
    return PiecewiseFunction(setting, terms, pieces, is_all=not posterior.atoms)


def _rb_function(setting: Setting, what: str | None = None) -> PiecewiseFunction:
    if what:
        setting.prior_kernel.support(setting.context)  # refuses a prior whose support cannot be found
    return likelihood_function(setting, 1 / setting.relative_marginal, what)


def _mass(
    setting: Setting, level: Expr, inside: bool, anchor: Expr | None = None, closed: bool = False
) -> Expr:
    """The posterior probability that RB is above the level (or at it, if `closed`), or of the rest."""
    context = setting.context
    total = _rb_function(setting).mass(level, inside, anchor, closed)
    for weight, point in setting.posterior.atoms:
        if anchor is not None and context.equal(point, anchor):
            is_above = closed
        else:
            is_above = (context.at_most if closed else context.less)(level, ratio_at(setting, point))
        total += weight if is_above == inside else 0
    return total


def _cell_mass(setting: Setting, inside: bool) -> Expr:
    """The same over cells of width delta, against the null's cell. A cell's RB is a mean of RB over it."""
    context, x, centre, delta = setting.context, setting.theta, setting.null[0], setting.option("delta")
    terms, level = _rb_function(setting, "delta").terms, rb(setting)
    if level == 0:
        return S(int(inside))
    a, b, j = Dummy("a", real=True), Dummy("b", real=True), Dummy("j", integer=True)
    before, after = (
        density.total_between(context, a, b) for density in (setting.prior_kernel, setting.posterior)
    )

    def over_cells(mass: Expr, first: Expr, last: Expr) -> Expr:
        return mass.xreplace({a: centre + (first - S.Half) * delta, b: centre + (last + S.Half) * delta})

    lo, hi = terms[0].lo, terms[-1].hi
    first = lo if lo is -oo else floor((lo - centre) / delta + S.Half, evaluate=False)
    last = hi if hi is oo else ceiling((hi - centre) / delta - S.Half, evaluate=False)
    cells = setting.prior_total * over_cells(after, j, j) / over_cells(before, j, j)
    sets = tuple(level_set(term, x, level) for term in terms)
    higher = CellSet(cells, j, first, last, level, (), inside, sets, centre, delta)
    start, stop = Dummy("a", real=True), Dummy("b", real=True)
    return SetMass(higher, inside, over_cells(after, j, j), start, stop, over_cells(after, start, stop))


def _beside_null(setting: Setting, inside: bool) -> Expr:
    """The posterior probability that RB is at least the null's, or else that it is at most that."""
    point = setting.point("the strength")
    if cell(setting) is not None:
        return _cell_mass(setting, inside)
    return _mass(setting, rb(setting), inside, point, closed=inside)


@quantity(r"\mathrm{strength}", "delta", view=View.TESTED)
@singledispatch
def strength(setting: Setting) -> Expr:
    """Posterior probability that RB is no more than the null's."""
    return _beside_null(setting, inside=False)


@quantity(r"\mathrm{strength}_{\mathrm{dir}}", "delta", view=View.TESTED)
@singledispatch
def strength_directional(setting: Setting) -> Expr:
    """The strength if RB is at most 1, else the posterior probability of an RB at least the null's."""
    return IfLess(S.One, rb(setting), _beside_null(setting, inside=True), strength(setting))


@quantity(r"\hat\theta_{\mathrm{MRBE}}")
def mrbe(setting: Setting) -> Expr:
    """The value with the highest relative belief."""
    context, x = setting.context, setting.theta
    setting.prior_total  # noqa: B018 (refuses an improper prior)
    setting.prior_kernel.support(context)  # refuses a prior whose support cannot be found
    spans: list[list[Expr]] = []
    for piece in setting.joint.pieces(context):
        lo, hi = piece[0][1:]
        spans.append([spans.pop()[0] if spans and spans[-1][1] == lo else lo, hi])
    terms = [
        part for span in spans for term in setting.likelihood_pieces for part in clipped(context, term, *span)
    ]
    if terms and not setting.joint.atoms:
        return maximiser(context, terms, x, "the relative belief")
    tops = [supremum(context, terms, x)] if terms else []
    tops += [(point, setting.likelihood_at(point, relative=True)) for _, point in setting.joint.atoms]
    if not tops:
        raise UndefinedError("the data are impossible under this prior")
    best, is_tied = tops[0], False
    for place, height in tops[1:]:
        if not context.equal(place, best[0]):
            order = context.sign(height - best[1])
            best, is_tied = ((place, height), False) if order > 0 else (best, is_tied or not order)
    if is_tied:
        raise UndefinedError("there is no single maximiser: two values have the same relative belief")
    if best[0] in (oo, -oo):
        return maximiser(context, terms, x, "the relative belief")
    return best[0]


@quantity(r"\mathrm{Pl}", "q", is_region=True)
def plausible_region(setting: Setting) -> Parts:
    """Where RB exceeds q."""
    q = setting.option("q", S.One)
    return _rb_function(setting, "a region").region(q)


@quantity(r"P(\mathrm{Pl} \mid x)", "q")
def plausible_content(setting: Setting) -> Expr:
    """Posterior probability of the plausible region."""
    return _mass(setting, setting.option("q", S.One), inside=True)


@quantity(r"C_{\mathrm{RB}}", "level", is_region=True)
def rb_region(setting: Setting) -> Parts:
    """The values of highest RB that have posterior probability `level`."""
    return _rb_function(setting, "a region").credible_region(setting.option("level", S(19) / 20))
