"""Functions of the parameter, at the point `at`. Figures are drawn from these.

With several parameters, `at` may list a value for each.
"""

from sympy import Expr, S

from symevidence.calculus.densities import Density, summed
from symevidence.calculus.regions import multiplied
from symevidence.evidence.bayes_factor import ratio
from symevidence.evidence.fbst import surprise_at
from symevidence.evidence.joint_density import improper_prior, names_of
from symevidence.evidence.joint_setting import JointSetting
from symevidence.evidence.levels import PiecewiseFunction
from symevidence.evidence.quantity import View, quantity
from symevidence.evidence.relative_belief import is_possible, ratio_at
from symevidence.evidence.setting import AnySetting, Setting


def _height(setting: Setting, density: Density) -> Expr:
    terms = [summed(piece) for piece in density.pieces(setting.context)]
    return PiecewiseFunction(setting, terms, ()).height_at(setting.option("at"))


@quantity("L", "at", view=View.PROFILE)
def likelihood(setting: Setting | JointSetting) -> Expr:
    """The density of the data when the parameter is `at`."""
    if isinstance(setting, Setting):
        return setting.likelihood_at(setting.option("at"))
    assembly, joint = setting.without_prior
    return setting.height(joint.integrated_likelihood, setting.place(assembly))


@quantity(r"L_{\mathrm{profile}}", "at", view=View.PROFILE)
def profile_likelihood(setting: Setting | JointSetting) -> Expr:
    """The likelihood at the value `at`, maximised over any nuisance parameter."""
    return likelihood(setting)


@quantity(r"\pi", "at")
def prior_density(setting: Setting | JointSetting) -> Expr:
    """The prior density at the value `at`."""
    if isinstance(setting, Setting):
        return _height(setting, setting.prior_kernel.proper(setting.context, "the prior"))
    joint = setting.uncut
    if joint.improper:
        raise improper_prior(names_of(joint.improper), "so it has no density")
    return setting.height(joint.prior_pieces(joint.priors), setting.place(setting.full))


@quantity(r"\pi(\cdot \mid x)", "at")
def posterior_density(setting: Setting | JointSetting) -> Expr:
    """The posterior density at the value `at`."""
    if isinstance(setting, Setting):
        return _height(setting, setting.posterior)
    joint = setting.uncut
    pieces = multiplied(joint.prior_pieces(joint.priors), joint.integrated_likelihood)
    return setting.height(pieces, setting.place(setting.full)) / joint.scale


@quantity(r"\mathrm{RB}", "at")
def rb_at(setting: Setting | JointSetting) -> Expr:
    """The relative belief ratio at the value `at`; zero outside the support of the prior."""
    if isinstance(setting, Setting):
        value = ratio_at(setting, setting.option("at"))
        return value if is_possible(setting, setting.option("at")) else S.Zero
    return ratio(
        setting.height(setting.uncut.integrated_likelihood, setting.place(setting.full)), setting.marginal
    )


@quantity("s", "at", "reference", "of", view=View.WHOLE)
def surprise(setting: AnySetting) -> Expr:
    """The posterior over the reference density at the value `at`; at its greatest over other parameters."""
    return surprise_at(setting)
