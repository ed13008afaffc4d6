"""What can be asked of any formula: its limit, and whether it equals another."""

from collections.abc import Iterable
from itertools import product

from sympy import Basic, Symbol

from symevidence.calculus.asymptotics.limit import Limit, limits
from symevidence.calculus.cases import Leaf
from symevidence.calculus.domain import Domain
from symevidence.calculus.identity.proof import is_identity
from symevidence.calculus.steps import Step
from symevidence.errors import InputError, SymevidenceError, unknown_name
from symevidence.formula.cases import Case, LeftOut
from symevidence.formula.formula import Formula
from symevidence.formula.given import GivenFormula, Statement
from symevidence.limits import MAX_SERIES_TERMS
from symevidence.parsing import parse_scalar, to_sympy
from symevidence.render import expression_latex, expression_text
from symevidence.special import Label, Parts
from symevidence.theory.conclusions import joined_steps


def limit_of(
    formula: Formula, symbol: Symbol | str, point: object, conditions: Iterable[Basic] = (), terms: int = 0
) -> Formula:
    """The limit of a formula as one of its symbols tends to a point, which may be infinite.

    With `terms`, it is that many terms of the expansion there. What is left out is smaller than the last.
    """
    if not 0 <= terms <= MAX_SERIES_TERMS // 2:
        raise InputError(f"terms must be from 1 to {MAX_SERIES_TERMS // 2}, not {terms}")
    names = {one.name: one for one in formula.symbols}
    if str(symbol) not in names:
        raise unknown_name("symbol in the limit", str(symbol), names)
    if isinstance(formula.expr, Parts):
        raise InputError("a region has no limit here; take that of its content")
    moving, end, domain = names[str(symbol)], to_sympy(parse_scalar(point)), Domain.of(conditions)
    approach = f"{expression_text(moving)} -> {expression_text(end)}"
    arrow = rf"{expression_latex(moving)} \to {expression_latex(end)}"
    label = Label(rf"\lim_{{{arrow}}} {formula.label.latex}", f"lim({approach}) {formula.label.text}")
    if terms:
        label = Label(
            rf"\left.{formula.label.latex}\right|_{{{arrow}}}", f"{formula.label.text} as {approach}"
        )
    parts = formula.parts_on(domain)
    if not any(isinstance(part, Case) for part in parts):
        raise parts[0].error if parts else InputError("the conditions of the limit contradict the problem")  # type: ignore[union-attr]

    def stated(found: Limit | SymevidenceError) -> Statement | SymevidenceError:
        if isinstance(found, SymevidenceError):
            return found
        steps = []
        if found.leading is not None and found.leading != found.value:
            rate = Label(r"\text{leading term}", "leading term")
            reason = "Expand, and keep the term that outweighs the others."
            steps.append(Step("series", reason, rate, found.leading))
        reason = (
            "That term decides the limit." if steps else "Expand in a series, whose first term is the limit."
        )
        if terms:
            reason = f"Expand, and leave out all that is smaller than term {terms}."
        steps.append(Step("limit", reason, label, found.value))
        source = (part.steps for part in [parts[found.source]] if isinstance(part, Case))
        return Statement(found.value, joined_steps((), source, steps))

    cases = [Leaf(p.leaf.forks, p.leaf.needs, p.expr if isinstance(p, Case) else p.error) for p in parts]
    found = limits(cases, moving, end, domain, terms)
    limit = GivenFormula([Leaf(leaf.forks, leaf.needs, stated(leaf.result)) for leaf in found], label)
    limit.source = formula
    return limit


def identical(first: Formula, second: Formula) -> bool:
    """Whether two formulas are proved equal wherever both have a value. False: no proof was found."""
    parts: list[list[Case | LeftOut]] = [[*formula.cases, *formula.left_out] for formula in (first, second)]
    for a, b in product(*parts):
        both = a.domain.within(b.domain)
        if any(isinstance(part, LeftOut) and not part.is_unknown for part in (a, b)) or both.is_empty:
            continue
        if isinstance(a, LeftOut) or isinstance(b, LeftOut) or not is_identity(a.expr, b.expr, both):
            return False
    return True
