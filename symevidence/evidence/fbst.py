"""The full Bayesian significance test of Pereira and Stern, and the posterior's own summaries."""

from dataclasses import replace
from functools import singledispatch

from sympy import Dummy, Expr, S, log, oo

from symevidence.calculus.densities import Term, clipped, summed
from symevidence.calculus.level_sets import mass_of, maximiser, supremum
from symevidence.calculus.tidy import tidy
from symevidence.errors import InputError, UndefinedError
from symevidence.evidence.levels import PiecewiseFunction
from symevidence.evidence.likelihood import log_likelihood_ratio
from symevidence.evidence.quantity import View, quantity
from symevidence.evidence.relative_belief import likelihood_function
from symevidence.evidence.setting import AnySetting, Setting
from symevidence.special import Crossing, GammaMass, Label, Parts


def _posterior_function(setting: Setting, what: str, *cuts: Expr) -> PiecewiseFunction:
    pieces = setting.pieces(setting.posterior, what, *cuts)
    return PiecewiseFunction(setting, [summed(piece) for piece in pieces], pieces, is_all=True)


def surprise_function(setting: Setting) -> PiecewiseFunction:
    """The posterior density over the reference density."""
    context, reference = setting.context, setting.problem.options.get("reference")
    if reference is None:
        return _posterior_function(setting, "the FBST")
    if reference == "prior":
        total = setting.prior_kernel.total(context)
        return likelihood_function(setting, (1 if total is oo else total) / setting.joint_total, "the FBST")
    below = [
        summed(piece)
        for piece in setting.pieces(reference.distribution(context, setting.sampling), "a reference")
    ]
    function = _posterior_function(setting, "the FBST", *(end for term in below for end in term[1:]))
    terms = []
    for term in function.terms:
        divisor = next((part for other in below for part in clipped(context, other, *term[1:])), None)
        if divisor is None:
            raise UndefinedError("the reference density is zero where the posterior is not")
        terms.append(term._replace(expr=term.expr / divisor.expr))
    return replace(function, terms=terms)


@singledispatch
def surprise_at(setting: AnySetting) -> Expr:
    assert isinstance(setting, Setting)
    if "of" in setting.problem.options and not setting.subject.is_Symbol:
        raise InputError("the surprise is a density in the parameter itself, so of cannot be a formula")
    return surprise_function(setting).height_at(setting.option("at"))


def _parts(function: PiecewiseFunction, *spans: tuple[Expr, Expr]) -> PiecewiseFunction:
    """The function on these intervals only."""
    context = function.setting.context
    pairs = [
        (part, tuple(Term(term.expr, *part[1:]) for term in piece))
        for span in spans
        for whole, piece in zip(function.terms, function.posterior, strict=True)
        for part in clipped(context, whole, *span)
    ]
    return PiecewiseFunction(function.setting, [part for part, _ in pairs], [piece for _, piece in pairs])


@singledispatch
def tangential_mass(setting: AnySetting, inside: bool) -> Expr:
    """The posterior probability of a surprise above any on the null, or else of the rest."""
    assert isinstance(setting, Setting)
    context, x, (lo, hi) = setting.context, setting.theta, setting.null
    function, rest = surprise_function(setting), S.Zero
    if setting.is_point:
        place, top = function.snapped(lo), function.height_at(lo)
    else:
        whole, null = function, _parts(function, (lo, hi))
        function = _parts(whole, (-oo, lo), (hi, oo))
        place, top = supremum(context, null.terms, x) if null.terms else (None, S.Zero)
        place = place if place in (lo, hi) else None
        for end in (end for end in (lo, hi) if end not in setting.space):
            # The null is closed, so at a jump it has the height of the higher side.
            height, within = whole.height_at(end), null.height_at(end)
            if height != 0 and top is not oo and tidy(within / height) != 1 and context.less(top, height):
                place, top = whole.snapped(end), height
        if not inside:
            rest = sum(mass_of(context, piece, x, [], inside=False) for piece in null.posterior)
    if len(function.terms) == 1:
        reason = "The surprise is the posterior density over the reference density."
        context.step("surprise", reason, setting.label("s", "s"), function.terms[0].expr)
    context.step("supremum", "The greatest surprise on the null.", Label("s^*", "s*"), top)
    return rest + function.mass(top, inside, place)


@quantity(r"\mathrm{ev}", "reference", "null_prior", view=View.WHOLE)
def ev(setting: AnySetting) -> Expr:
    """FBST e-value in favour of the null: the posterior probability of a surprise no more than the null's."""
    return tangential_mass(setting, inside=False)


@quantity(r"\overline{\mathrm{ev}}", "reference", "null_prior", view=View.WHOLE)
def ev_against(setting: AnySetting) -> Expr:
    """FBST e-value against the null: the posterior probability of the tangential set."""
    return tangential_mass(setting, inside=True)


@singledispatch
def dimensions(setting: AnySetting) -> tuple[Expr, Expr]:
    """Of the parameter space and of the null."""
    assert isinstance(setting, Setting)
    if not setting.is_point:
        raise UndefinedError("this needs a sharp null, of lower dimension than the parameter space")
    return S.One, S.Zero


def _dimensions(setting: AnySetting) -> tuple[Expr, Expr]:
    given = setting.problem.options.get("dimensions")
    if given is None:
        return dimensions(setting)
    if len(given) != 2:
        raise InputError(
            "dimensions must be two numbers, [m, h]: those of the parameter space and of the null"
        )
    setting.context.require(given[1], "<", given[0], "dimensions must be [m, h] with h < m, not [{b}, {a}]")
    return given


@quantity(r"\mathrm{ev}_{\infty}", "dimensions", "null_prior", view=View.WHOLE)
def ev_asymptotic(setting: AnySetting) -> Expr:
    """The e-value that the likelihood ratio test implies for large samples."""
    space, _ = _dimensions(setting)
    if not setting.is_point:
        raise UndefinedError("this needs a sharp null, of lower dimension than the parameter space")
    statistic = log_likelihood_ratio(setting)  # type: ignore[arg-type]
    return S.Zero if statistic is oo else GammaMass(space / 2, statistic, oo)


@quantity(r"\mathrm{sev}", "reference", "dimensions", "null_prior", view=View.WHOLE)
def sev(setting: AnySetting) -> Expr:
    """The standardised e-value, which is comparable with a p-value."""
    space, null = _dimensions(setting)
    value = ev(setting)
    if null == 0 or value in (0, 1):
        return value
    # Half the chi-square quantile with this upper tail. In two dimensions the tail is exp(-x).
    x = Dummy("x", positive=True)
    half = (
        -log(value, evaluate=False) if space == 2 else Crossing(value - GammaMass(space / 2, x, oo), x, 0, oo)
    )
    return GammaMass((space - null) / 2, half, oo)


@quantity(r"\hat\theta_{\mathrm{MAP}}")
def map_(setting: Setting) -> Expr:
    """The mode of the posterior density."""
    pieces = setting.pieces(setting.joint, "the posterior mode")
    if not pieces:
        raise UndefinedError("the data are impossible under this prior")
    return maximiser(
        setting.context, [summed(piece) for piece in pieces], setting.theta, "the posterior density"
    )


@quantity(r"C_{\mathrm{HPD}}", "level", is_region=True)
def hpd_region(setting: Setting) -> Parts:
    """The values of highest posterior density that have posterior probability `level`."""
    return _posterior_function(setting, "a region").credible_region(setting.option("level", S(19) / 20))
