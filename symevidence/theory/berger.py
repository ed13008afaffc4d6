"""Berger's rule for when a point null may stand in for an interval, against the sharp bound."""

import sympy
from sympy import Expr, Symbol, oo, sqrt

from symevidence import models
from symevidence.calculus.steps import Step
from symevidence.formula.api import derive
from symevidence.formula.formula import Formula
from symevidence.special import IfLess, Label
from symevidence.theory.arguments import fresh, read, required
from symevidence.theory.cases import Pick, by_cases
from symevidence.theory.conclusions import conclude


@by_cases
def berger_margin(
    pick: Pick,
    z: object = "z",
    n: object = "n",
    sigma: object = "sigma",
    constant: object = "0.024",
    tolerance: object = "0.05",
) -> Formula:
    """The sharp b less the rule's, constant sigma/(z sqrt(n)). Below 0, the rule allows too much."""
    score, size, sd, factor = read(z=z, n=n, sigma=sigma, constant=constant)
    positive = required((score > 0, f"z is a distance and must be positive, not {score}"))
    sharp = pick(
        derive(
            "berger_bound",
            model=models.normal(size, score * sd / sqrt(size), sd),
            null=0,
            tolerance=tolerance,
        )
    )
    label = Label(r"\mathrm{margin}", "margin")
    margin = sharp.expr - factor * sd / (score * sqrt(size))
    return conclude(
        label, [Step("difference", "Subtract what the rule allows.", label, margin)], [sharp], positive
    )


@by_cases
def berger_constant(pick: Pick, tolerance: object = "0.05") -> Formula:
    """The constant that makes Berger's rule sharp for all but small z."""
    return _scaled_bound(pick, read(tolerance=tolerance)[0])[0]


@by_cases
def berger_threshold(pick: Pick, constant: object = "0.024", tolerance: object = "0.05") -> Formula:
    """The z below which Berger's rule is false. It is infinite for a constant that is always too large."""
    factor, slack = read(constant=constant, tolerance=tolerance)
    positive = required((factor > 0, f"the constant must be positive, not {factor}"))
    bound, near, z = _scaled_bound(pick, slack)
    best = pick(bound)
    square, line = near.coeff(z, 2), near.coeff(z, 1)
    first_root = (sqrt(line**2 + 4 * square * factor) - line) / (2 * square)
    label = Label("z_0", "z_0")
    reason = "The rule holds where z b is at least its constant: past the first root of a quadratic."
    return conclude(
        label, [Step("root", reason, label, IfLess(best.expr, factor, oo, first_root))], [best], positive
    )


def _scaled_bound(pick: Pick, tolerance: Expr) -> tuple[Formula, Expr, Symbol]:
    """z times the sharp b, in standard errors: its greatest value, its value for small z, and z."""
    z = fresh("z", tolerance)
    sharp = pick(derive("berger_bound", model=models.normal(1, z, 1), null=0, tolerance=tolerance))
    near, far = (sympy.expand_mul(z * branch.xreplace({abs(z): z})) for branch, _ in sharp.expr.args)
    label = Label(r"\max z b", "max z b")
    steps = [
        Step("scale", "For small z, the bound times z is a quadratic.", Label("z b", "z b"), near),
        Step("scale", "It rises to this value, and keeps it for all larger z.", label, far),
    ]
    return conclude(label, steps, [sharp]), near, z
