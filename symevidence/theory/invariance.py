"""Changes of parameter, and the prior mean of the relative belief ratio."""

from operator import truediv

import sympy
from sympy import Expr, Mul, Symbol

from symevidence import models, priors
from symevidence.calculus.steps import Step
from symevidence.calculus.tidy import tidy
from symevidence.errors import InputError, UndefinedError, choice
from symevidence.formula.api import derive
from symevidence.formula.formula import Formula
from symevidence.models.several import SeveralParameters
from symevidence.parsing import parse_scalar, to_sympy
from symevidence.problem.problem import Problem
from symevidence.special import Label
from symevidence.theory.arguments import fresh, inside, read, required
from symevidence.theory.cases import ChosenCase, Pick, by_cases
from symevidence.theory.conclusions import combined, conclude, simplified
from symevidence.theory.transforms import Transform

_QUANTITIES = ("rb", "bf01", "strength", "ev", "mle", "map", "mrbe")
_THETA, _PSI = sympy.symbols("theta psi")
_DENSITY = Label(r"\pi(\psi)", "pi(psi)")
_JACOBIAN = "A density is also multiplied by the Jacobian."


@by_cases
def reparameterised(
    pick: Pick, quantity: object, model: object, prior: object, psi: object, null: object = None
) -> Formula:
    """A quantity derived afresh for the parameter psi, a monotone formula in theta such as "log(theta)".

    `null` is a value of theta. An estimate comes back as a value of psi.
    """
    name, problem = choice("quantity", quantity, _QUANTITIES), _read_problem(model, prior)
    if _has_point_mass(problem.prior):
        raise UndefinedError("a change of variable needs a prior with a density, and this has a point mass")
    theta = problem.model.parameter
    lo, hi = map(to_sympy, problem.model.space)
    formula = read(psi=psi)[0].xreplace({_THETA: theta})
    change = Transform(formula, theta, lo, hi, fresh("psi", *problem.symbols))
    likelihood, posterior = (_curve(pick, curve, problem) for curve in ("likelihood", "posterior_density"))
    kernel = _kernel(likelihood.expr, theta, change.inverse)
    density = tidy(_kernel(posterior.expr, theta, change.inverse) * change.jacobian / kernel)
    point, within = None, []
    if null is not None:
        (old,) = read(null=null)
        message = f"the null is {old}, outside the parameter space ({lo}, {hi})"
        within = required(*((condition, message) for condition in inside(old, lo, hi)))
        point = change.forward(old)
    conditions = [*posterior.conditions, *within]
    result = pick(
        derive(
            name,
            model=models.custom(kernel, change.new, *change.range),
            prior=priors.custom(density, change.new, *change.range),
            null=point,
        ),
        given=conditions,
    )
    steps = [
        change.step,
        Step(
            "substitution",
            "Up to a constant, the likelihood only changes its variable.",
            Label(r"L(\psi)", "L(psi)"),
            kernel,
        ),
        Step("Jacobian", f"{_JACOBIAN} Up to a constant:", _DENSITY, density),
    ]
    counts = [expr for expr, relation in posterior.needs if relation == "whole"]
    last = Step("result", "This is the quantity for the new parameter.", result.label, result.expr)
    return conclude(result.label, [last], [result], conditions, counts, steps)


def changed_density(density: object, psi: object, lo: object = 0, hi: object = 1) -> Formula:
    """The density of psi, a monotone formula in theta, when theta has `density` between lo and hi."""
    change, steps = _changed(density, psi, lo, hi)
    return conclude(_DENSITY, steps, conditions=inside(_PSI, *change.range))


@by_cases
def changed_mass(
    pick: Pick, density: object, psi: object, a: object, b: object, lo: object = 0, hi: object = 1
) -> Formula:
    """The share of that density of psi on the image of the interval from a to b."""
    change, steps = _changed(density, psi, lo, hi)
    start, stop = read(a=a, b=b)
    bottom, top = (to_sympy(parse_scalar(end)) for end in (lo, hi))
    message = "the interval needs lo <= a < b <= hi"
    conditions = required(*((c, message) for c in (start >= bottom, stop - start > 0, stop <= top)))
    # The ends stay plain symbols until the last step, so that their signs can be used.
    u, v = (fresh(name, start, stop, steps[-1].after, bottom, top) for name in "ab")
    height, ends = steps[-1].after, change.image(u, v)
    if height.has(_PSI):
        # As a likelihood under a flat prior, the density is its own posterior.
        model = models.custom(height, _PSI, *change.range)
        mass = pick(
            derive("posterior_inside", model=model, prior=priors.flat(), null=ends),
            given=[*inside(u, bottom, v), *inside(v, -sympy.oo, top)],
            throughout=[u, v],
        )
        share, known = mass.expr, list(mass.conditions)
    else:
        share, known = (ends[1] - ends[0]) / (change.range[1] - change.range[0]), []
    share = simplified(share, [u >= bottom, v > bottom, *known])
    label = Label(r"\Pi_\psi", "mass")
    steps += [
        Step("integral", f"Integrate over the image of the interval from {u} to {v}.", label, share),
        Step("substitution", "Put in the ends.", label, tidy(share.xreplace({u: start, v: stop}))),
    ]
    return conclude(label, steps, conditions=[*conditions, *known])


@by_cases
def prior_mean_rb(pick: Pick, model: object, prior: object) -> Formula:
    """The mean of RB(theta) under the prior, by integrating it."""
    problem = _read_problem(model, prior)
    theta, space = problem.model.parameter, problem.model.space
    likelihood, marginal = (
        _curve(pick, "likelihood", problem),
        pick(derive("marginal", model=problem.model, prior=problem.prior)),
    )
    weight = problem.prior
    if isinstance(weight, priors.jeffreys):  # it belongs to the model, which is about to be replaced
        weight = priors.custom(_curve(pick, "prior_density", problem).expr, theta, *space)
    rb = combined(truediv, likelihood.expr, marginal.expr)
    mean = pick(derive("marginal", model=models.custom(rb, theta, *space), prior=weight))
    label = Label(r"E_\pi(\mathrm{RB})", "E(RB)")
    steps = [
        Step(
            "relative belief",
            "The prior cancels from posterior over prior.",
            Label(r"\mathrm{RB}(\theta)", "RB(theta)"),
            rb,
        ),
        Step("mean", "Integrate against the prior, by the same rules.", label, mean.expr),
    ]
    return conclude(label, steps, [marginal])


def _read_problem(model: object, prior: object) -> Problem:
    problem = Problem.read(model, prior)
    if isinstance(problem.model, SeveralParameters):
        raise UndefinedError(f"this needs a model with one parameter, and {problem.model.name} has several")
    if problem.model.parameter in problem.symbols:
        raise InputError(f"{problem.model.parameter} is the parameter, so it cannot name an argument too")
    return problem


def _has_point_mass(prior: object) -> bool:
    if not isinstance(prior, priors.Prior):
        return False
    return isinstance(prior, priors.point) or any(map(_has_point_mass, prior.arguments.values()))


def _curve(pick: Pick, name: str, problem: Problem) -> ChosenCase:
    """A function of the parameter, which must be one formula on the whole parameter space."""
    theta, ends = problem.model.parameter, [to_sympy(end) for end in problem.model.space]
    curve = derive(name, model=problem.model, prior=problem.prior, at=theta)
    return pick(curve, given=inside(theta, *ends), throughout=[theta])


def _kernel(expr: Expr, x: Symbol, meaning: Expr) -> Expr:
    """expr with `meaning` for x, without constant factors, which large data would raise to huge powers."""
    factors = []
    for base, power in (factor.as_base_exp() for factor in Mul.make_args(expr) if factor.has(x)):
        if power.has(x):
            factors.append((base**power).xreplace({x: meaning}))
        else:
            factors.append(
                tidy(sympy.together(base.xreplace({x: meaning}))).as_content_primitive()[1] ** power
            )
    return tidy(Mul(*factors))


def _changed(density: object, psi: object, lo: object, hi: object) -> tuple[Transform, list[Step]]:
    height, formula = read(density=density, psi=psi)
    ends = [to_sympy(parse_scalar(end)) for end in (lo, hi)]
    if height.has(_PSI):
        raise InputError("the density is a formula in theta; psi names the new parameter")
    required((ends[0] < ends[1], f"lo must be below hi, not {ends[0]} and {ends[1]}"))
    change = Transform(formula, _THETA, ends[0], ends[1], _PSI)
    return change, [
        change.step,
        Step("Jacobian", _JACOBIAN, _DENSITY, tidy(change.substituted(height) * change.jacobian)),
    ]
