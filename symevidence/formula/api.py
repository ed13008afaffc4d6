"""The ways in: derive a formula, or evaluate a quantity."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from sympy import Basic

from symevidence.calculus.cases import Result
from symevidence.calculus.context import Context
from symevidence.calculus.families import own_symbols
from symevidence.calculus.steps import Step
from symevidence.errors import InputError, unknown_name
from symevidence.evidence import QUANTITIES, Quantity
from symevidence.evidence.posterior import Posterior, described, independent_parts
from symevidence.formula.cases import only_result
from symevidence.formula.derivation import cases_for, context_for, symbols_for
from symevidence.formula.formula import Formula, data_symbols, no_value_for
from symevidence.formula.given import GivenFormula, stated
from symevidence.formula.value import Region, Value
from symevidence.limits import DEFAULT_DIGITS
from symevidence.options import OPTIONS
from symevidence.parsing.arithmetic import to_sympy
from symevidence.parsing.plain import parse_scalar
from symevidence.priors import Prior
from symevidence.problem.problem import Problem
from symevidence.problem.slots import shape_of
from symevidence.special import Label


def quantity_named(name: str, options: Mapping[str, object]) -> Quantity:
    quantity = QUANTITIES.get(str(name).strip().lower())
    if quantity is None:
        raise unknown_name("quantity", str(name), QUANTITIES)
    for option, value in options.items():
        if option in OPTIONS and option not in quantity.options and value is not None:
            takes = (
                f"its options are: {', '.join(quantity.options)}" if quantity.options else "it has no options"
            )
            raise InputError(f"{quantity.name} does not take {option}; {takes}")
    return quantity


def evaluate(
    quantity: str,
    model: object,
    prior: object = None,
    null: object = None,
    alternative: str | None = "two-sided",
    *,
    data: object = None,
    digits: int = DEFAULT_DIGITS,
    **options: object,
) -> Any:
    """The quantity to `digits` proved significant digits: a `Value`, or a `Region`."""
    wanted = quantity_named(quantity, options)
    return evaluate_problem(wanted, Problem.read(model, prior, null, alternative, options, data), digits)


def evaluate_problem(quantity: Quantity, problem: Problem, digits: int) -> Value | Region:
    shape, numbers = shape_of(problem)
    if not (users := symbols_for(shape).users):
        return cases_for(quantity, shape).evaluate(numbers, digits)
    data = data_symbols(problem)  # these may go unused, as they do in a bias
    if not data.issuperset(symbol.name for symbol in users):
        raise no_value_for([symbol.name for symbol in users if symbol.name not in data], problem)
    return Formula(quantity, problem).evaluate(digits)


def derive(
    quantity: str,
    model: object,
    prior: object = None,
    null: object = None,
    alternative: str | None = "two-sided",
    *,
    data: object = None,
    **options: object,
) -> Formula:
    """The formula for the quantity, with its steps. Any argument may be a symbol."""
    problem = Problem.read(model, prior, null, alternative, options, data)
    own = own_symbols([model, prior, null, *options.values()])
    return Formula(quantity_named(quantity, options), problem, own)


def posterior(model: Any, prior: Any, *, data: object = None, of: str | None = None) -> Prior:
    """The posterior, which can serve as the prior for further data. It is a named distribution if it can be.

    Its `formula` is its density. With several parameters that is their joint one, unless `of` names one.
    """
    study = Posterior(model, prior, data, of)
    problem = study.problem
    named, variables = _of_posterior(described, problem)
    density = replace(problem, options={**problem.options, "at": variables})
    found = named or study.shown_as(partial(_of_posterior, independent_parts, problem))
    return found.with_formula(partial(Formula, QUANTITIES["posterior_density"], density))


def _of_posterior(describe: Callable[[Context, Problem], Result], problem: Problem) -> Result:
    shape, numbers = shape_of(problem)
    symbols = symbols_for(shape)
    values = dict(zip(symbols.slots, numbers, strict=True))
    return only_result(
        lambda path: describe(context_for(symbols, values, path), symbols.problem), "the posterior"
    )


def formula_of(
    expression: object,
    conditions: Iterable[Basic] = (),
    steps: Iterable[Step] = (),
    label: Label | None = None,
) -> Formula:
    """Any expression, as text or from sympy, as a formula that evaluates with proved digits.

    `conditions` are inequalities that its symbols must meet.
    """
    return GivenFormula([stated(to_sympy(parse_scalar(expression)), conditions, steps)], label)
