"""Building a result from the engine's formulas: reading arguments, joining steps, limits and identities."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, product

import sympy
from sympy import Basic, Expr, Symbol, oo

from symevidence.balls.compiler import Guard
from symevidence.calculus.asymptotics import Limit, limits
from symevidence.calculus.branches import outer_nodes
from symevidence.calculus.cases import Leaf
from symevidence.calculus.domain import Domain
from symevidence.calculus.identity import is_identity
from symevidence.calculus.steps import Step
from symevidence.calculus.substitution import as_conditions
from symevidence.calculus.tidy import size, tidy
from symevidence.errors import InputError, SymevidenceError, UndefinedError, unknown_name
from symevidence.formula.api import formula_of
from symevidence.formula.cases import Case, LeftOut
from symevidence.formula.formula import Formula
from symevidence.formula.given import GivenFormula, Statement
from symevidence.limits import MAX_SERIES_TERMS
from symevidence.parsing import parse_scalar, to_sympy
from symevidence.render import expression_latex, expression_text
from symevidence.special import IfLess, Label, Parts
from symevidence.special.variables import UNDEFINED
from symevidence.theory.pieces import Piece

_LARGEST_TIDIED_POWER = 64


def read(**arguments: object) -> list[Expr]:
    """Exact numbers or formulas, in the order given."""
    exprs = []
    for name, value in arguments.items():
        try:
            exprs.append(to_sympy(parse_scalar(value)))
        except InputError as error:
            raise type(error)(f"{name}: {error}") from error
        if exprs[-1] in (oo, -oo):
            raise InputError(f"{name} must be finite; limit_of takes a formula to infinity")
    return exprs


def required(*needs: tuple[Basic, str]) -> list[Basic]:
    """The conditions that are still open. One that is false is refused with its message."""
    for condition, message in needs:
        if condition is sympy.false:
            raise InputError(message)
    return [condition for condition, _ in needs if condition is not sympy.true]


def choice(value: object, kind: str, known: Iterable[str]) -> str:
    """A word, which arrives as a symbol when a claim writes it without quotes."""
    word, words = str(value).strip().lower(), tuple(known)
    if word not in words:
        raise unknown_name(kind, str(value), words)
    return word


def fresh(name: str, *others: Basic) -> Symbol:
    """A symbol with this name, or one like it that the others do not hold."""
    taken = {symbol.name for other in others for symbol in other.free_symbols}
    return next(
        Symbol(text) for k in range(len(taken) + 1) if (text := f"{name}_{k}" if k else name) not in taken
    )


def combined(rule: Callable[..., Expr], *exprs: Expr) -> Expr:
    """Arithmetic on derived formulas. With large data it is left undone, as sympy would work out 3^(10^8)."""
    if not any(map(_is_large, exprs)):
        return tidy(rule(*exprs))
    meanings = {sympy.Dummy(): expr for expr in exprs}

    def inert(node: Expr) -> Expr:
        return node.func(*map(inert, node.args), evaluate=False) if node.args else meanings.get(node, node)

    return inert(rule(*meanings))


def simplified(expr: Expr, conditions: Iterable[Basic]) -> Expr:
    """The tidy form, given the signs that the conditions state, if that is shorter."""
    if _is_large(expr):
        return expr
    choices = outer_nodes(expr, lambda node: isinstance(node, IfLess | sympy.Piecewise))
    expr = expr.xreplace({node: Domain().resolved(node) for node in choices})
    if not expr.free_symbols:
        return expr
    assumed = formula_of(expr, conditions).assumptions
    neat = tidy(expr.xreplace(assumed)).xreplace({known: plain for plain, known in assumed.items()})
    return min(expr, neat, key=size)


def _is_large(expr: Expr) -> bool:
    return any(p.exp.is_Number and abs(p.exp) > _LARGEST_TIDIED_POWER for p in expr.atoms(sympy.Pow))


def conclude(
    label: Label,
    steps: Iterable[Step],
    parts: Iterable[Piece] = (),
    conditions: Iterable[Basic] = (),
    whole: Iterable[Expr] = (),
    opening: Iterable[Step] = (),
) -> Formula:
    """The formula that the last step reaches, after the derivations of the parts that it uses.

    The symbols in `whole` are counts. `opening` comes first.
    """
    parts, (*earlier, last) = tuple(parts), steps
    counts = (Guard(count, "whole") for count in whole if count.is_Symbol)
    needs = Domain.of(conditions).where(*(need for part in parts for need in part.needs), *counts).facts
    result = simplified(last.after, as_conditions(needs))
    if result.has(*UNDEFINED):
        raise UndefinedError(f"{label.text} divides by 0")
    shown = _joined(opening, (part.steps for part in parts), [*earlier, replace(last, after=result)])
    return GivenFormula([Leaf((), needs, Statement(result, shown))], label)


def _joined(
    opening: Iterable[Step], parts: Iterable[Iterable[Step]], closing: Iterable[Step]
) -> Iterator[Step]:
    """Each equation once. Only a report reads them, so the parts' steps are not displayed until then."""
    seen: set[tuple[Basic, Basic]] = set()
    for step in chain(opening, chain.from_iterable(parts), closing):
        if (step.before, step.after) not in seen:
            seen.add((step.before, step.after))
            yield step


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
        return Statement(found.value, _joined((), source, steps))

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
