"""The point null: the mixture prior that it needs, and how well it stands in for a small interval."""

from operator import sub, truediv

from sympy import S, oo

from symevidence import models, priors
from symevidence.calculus.steps import Step
from symevidence.errors import UndefinedError, choice
from symevidence.formula.api import derive
from symevidence.formula.formula import Formula
from symevidence.special import Label
from symevidence.theory.arguments import read, required
from symevidence.theory.cases import Pick, by_cases
from symevidence.theory.conclusions import combined, conclude

_ODDS = Label(r"\mathrm{odds}(H_0 \mid x)", "odds(H0 | x)")


@by_cases
def posterior_odds(pick: Pick, model: object, prior: object, null: object, weight: object = "rho") -> Formula:
    """The posterior odds of a point null, when the prior puts `weight` on it and the rest on `prior`."""
    (mass,) = read(weight=weight)
    if mass == 0:
        raise UndefinedError(
            "without mass of its own a point has prior and posterior odds of 0, so the Bayes factor is 0/0"
        )
    belief = pick(derive("posterior_null", model=model, prior=prior, null=null, prior_null=mass))
    odds = oo if belief.expr == 1 else combined(lambda p: 1 / (1 / p - 1), belief.expr)
    return conclude(
        _ODDS, [Step("odds", "Divide by the probability of the alternative.", _ODDS, odds)], [belief]
    )


@by_cases
def mixture_bayes_factor(
    pick: Pick, model: object, prior: object, null: object, weight: object = "rho"
) -> Formula:
    """Posterior over prior odds under that mixture. The weight cancels, and leaves the RB under `prior`."""
    odds, (mass,) = pick(posterior_odds(model, prior, null, weight)), read(weight=weight)
    label = Label(r"\mathrm{BF}_{01}", "BF01")
    step = Step("odds", "Divide by the prior odds.", label, combined(truediv, odds.expr, mass / (1 - mass)))
    return conclude(label, [step], [odds])


@by_cases
def point_null_error(
    pick: Pick, model: object, prior: object, null: object, b: object, of: object = "posterior_null"
) -> Formula:
    """What the point null gives less what the interval null - b to null + b gives: posterior_null or bf01.

    For posterior_null, the point has the prior probability of the interval.
    """
    quantity = choice("quantity", of, ("posterior_null", "bf01"))
    centre, half = read(null=null, b=b)
    positive = required((half > 0, f"b must be positive, not {half}"))
    interval = (centre - half, centre + half)
    exact = pick(derive(quantity, model=model, prior=prior, null=interval))
    point = pick(derive("bf01", model=model, prior=prior, null=centre))
    parts, steps, approximate = [exact, point], [], point.expr
    if quantity == "posterior_null":
        parts.append(pick(derive("rb", model=model, prior=prior, null=interval)))
        mass = combined(truediv, exact.expr, parts[-1].expr)
        reason = "The interval's prior probability is its posterior probability over its RB."
        steps.append(Step("prior mass", reason, Label(r"\pi_0", "pi_0"), mass))
        approximate = combined(lambda p, bf: 1 / (1 + (1 - p) / (p * bf)), mass, point.expr)
    label = Label(r"\mathrm{error}", "error")
    steps.append(
        Step(
            "difference",
            "The point's answer less the interval's.",
            label,
            combined(sub, approximate, exact.expr),
        )
    )
    return conclude(label, steps, parts, positive)


@by_cases
def predictive_irrelevance(pick: Pick, k: object = "k", a: object = "a") -> Formula:
    """The e-value of a fair coin after k heads and k tails, under the prior beta(a, a)."""
    pairs, shape = read(k=k, a=a)
    some = required((pairs >= 1, f"k must be at least 1, not {pairs}"))
    model, prior = models.binomial(2 * pairs, pairs), priors.beta(shape, shape)
    ev = pick(derive("ev", model=model, prior=prior, null=S.Half), given=some)
    return conclude(ev.label, [Step("result", "This is the e-value.", ev.label, ev.expr)], [ev], some)
