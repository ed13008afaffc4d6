"""The quantities, each written once from its definition. They give formulas and print nothing."""

from sympy import Expr, S

from symevidence.calculus.context import Context
from symevidence.evidence.quantity import QUANTITIES, Quantity
from symevidence.evidence.views import setting_for
from symevidence.lazy import import_submodules
from symevidence.problem.problem import Problem

__all__ = ["QUANTITIES", "Quantity", "formula_for"]

import_submodules(__name__)


def formula_for(quantity: Quantity, context: Context, problem: Problem) -> Expr:
    """The formula for a problem whose numbers are all sympy expressions."""
    problem.model.check_question(context, quantity.name, problem.null)
    formula = S(quantity.definition(setting_for(problem.model, quantity, context, problem)), strict=True)
    context.check_normalisers(formula)
    return formula
