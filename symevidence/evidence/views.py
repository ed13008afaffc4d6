"""The setting in which each quantity is defined, for each kind of model."""

from functools import singledispatch
from typing import Any

from sympy import Expr, S

from symevidence.calculus.context import Context
from symevidence.calculus.signs import variables_in
from symevidence.distributions.base import Prior
from symevidence.distributions.statements import Name, names_in
from symevidence.errors import InputError, UndefinedError
from symevidence.evidence.joint_setting import JointSetting
from symevidence.evidence.quantity import Quantity, View
from symevidence.evidence.reduction import KnownPrior, ProfileSetting, ReducedSetting
from symevidence.evidence.setting import AnySetting, Setting
from symevidence.evidence.sufficiency import named_problem
from symevidence.models import Model
from symevidence.models.several import Recipe, SeveralParameters
from symevidence.priors.flat import Flat
from symevidence.problem.problem import Problem
from symevidence.problem.relations import Relations

_OF_ONE_PARAMETER = (View.MARGINAL, View.TESTED, View.PROFILE)


@singledispatch
def setting_for(model: Model, quantity: Quantity, context: Context, problem: Problem) -> AnySetting:
    """For a model with one parameter, every view is the same."""
    if "null_prior" in problem.options:
        raise InputError("null_prior is for a model with several parameters")
    _refuse_terms(problem)
    setting = Setting(context, problem)
    if "of" not in problem.options or quantity.view not in _OF_ONE_PARAMETER:
        return setting
    return _of_a_formula(setting, quantity.view)


def _refuse_terms(problem: Problem) -> None:
    if "terms" in problem.options:
        raise InputError("terms is an option of the anova model")


def _of_a_formula(setting: Setting, view: View) -> Setting:
    """A point null is one for the parameter, and is carried over to the formula."""
    problem, is_profile = setting.problem, view is View.PROFILE
    if setting.subject.is_Symbol and variables_in(setting.likelihood_alone.resolve(setting.subject)):
        return setting
    null = None
    if problem.null is not None and setting.is_point:
        null = setting.subject.xreplace(dict.fromkeys(names_in(setting.subject), setting.null[0]))
    joint = setting.likelihood_alone if is_profile else setting.whole
    kind = ProfileSetting if is_profile else ReducedSetting
    return kind(joint, joint.resolve(setting.subject), null, "two-sided", problem.options)


@setting_for.register
def _of_several(
    model: SeveralParameters, quantity: Quantity, context: Context, problem: Problem
) -> AnySetting:
    _refuse_terms(problem)
    setting, options = JointSetting(context, problem), problem.options
    if quantity.view is View.WHOLE or (
        quantity.view in _OF_ONE_PARAMETER and type(options.get("at")) is tuple
    ):
        return setting
    if quantity.view is View.SAMPLING:
        return _of_statistic(setting, quantity)
    if quantity.view is View.TESTED and "of" not in options:
        return _of_what_is_tested(setting, quantity)
    if quantity.name == "mle" and setting.without_prior[1].only_parameter is None:
        return setting
    return reduced(setting, setting.subject, is_profile=quantity.view is View.PROFILE)


def _of_what_is_tested(setting: JointSetting, quantity: Quantity) -> AnySetting:
    model, problem, null = setting.model, setting.problem, setting.hypothesis
    is_own = (
        isinstance(model, Recipe) and model.rb_is_bayes_factor and not isinstance(problem.null, Relations)
    )
    if is_own or null.tested is None:
        return setting
    # RB by itself is a ratio of two integrals, which spares the density of a difference.
    is_ratio = quantity.name == "rb" and "delta" not in problem.options and not null.tested.expr.is_Symbol
    if is_ratio and not null.is_sharp:
        return setting
    if is_ratio and null.relations[0].left in setting.structure.parameters:
        return reduced(setting, null.tested.expr) if _meets_atoms(setting, null.tested.expr) else setting
    return reduced(setting, null.tested.expr)


def _meets_atoms(setting: JointSetting, expr: Expr) -> bool:
    """A formula with a new name in it is about the null's own parameters."""
    is_known = not names_in(expr) & setting.hypothesis.priors.keys()
    return is_known and setting.uncut.has_atoms(setting.uncut.resolve(expr))


def _of_statistic(setting: JointSetting, quantity: Quantity) -> AnySetting:
    is_of_p = quantity.name == "p_value" or setting.problem.options.get("over") == "sellke"
    if isinstance(setting.model, Recipe) and is_of_p:
        return setting
    if len(setting.structure.parameters) == 1:
        if (problem := named_problem(setting)) is not None:
            return Setting(setting.context, problem)
        if "over" in quantity.options and not is_of_p:
            return reduced(setting, setting.subject, is_profile=True)
    raise UndefinedError(
        f"{quantity.name} is not defined for this model: it needs the distribution of other data. That is"
        " known where the statements are a named model in one parameter, which must itself be the argument,"
        " as in exponential(rate) and not exponential(1/m)"
    )


def reduced(setting: JointSetting, subject: Expr, is_profile: bool = False) -> ReducedSetting:
    """The problem in one formula of the names. The null carries over if it is about that formula."""
    joint = setting.without_prior[1] if is_profile else setting.uncut
    expr, alternative, options = joint.resolve(subject), "two-sided", dict(setting.problem.options)
    tested = None if setting.problem.null is None else setting.hypothesis.tested
    null: Any = None
    if tested is not None and joint.resolve(tested.expr) == expr:
        null, alternative = tested.lo if setting.is_point else tested[1:], setting.problem.alternative
    else:
        joint = setting.cut_to_alternative(joint)
        null = _value_under_null(setting, subject) if tested is not None and setting.is_point else None
    reference = options.get("reference")
    if isinstance(reference, Flat):
        del options["reference"]
    elif isinstance(reference, Prior) and isinstance(subject, Name):
        law = setting.laws_of(reference).get(subject, Flat())
        options["reference"] = KnownPrior(lambda: setting.full.density(subject, law, expr))
    return (ProfileSetting if is_profile else ReducedSetting)(joint, expr, null, alternative, options)


def _value_under_null(setting: JointSetting, subject: Expr) -> Expr | None:
    """The constant that the null makes of a formula, as p1 = p2 makes 1 of p2/p1."""
    left, _, right = setting.hypothesis.relations[0]
    written = setting.structure.written_out
    value = S(written(subject)).xreplace({left: written(right)}).cancel()
    return None if names_in(value) else value
