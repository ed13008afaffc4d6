"""A derivation as an author would write it: the problem, the steps in symbols, and then the numbers."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from sympy import And, Basic, Eq, Expr, Integral, Piecewise, S, Symbol, Tuple

from symevidence.balls.compiler import Program
from symevidence.calculus.domain import Domain
from symevidence.calculus.relations import as_guard
from symevidence.calculus.steps import Step
from symevidence.calculus.substitution import as_conditions
from symevidence.calculus.textbook import as_printed, with_roots_cancelled
from symevidence.calculus.tidy import cancelled_gammas, tidy
from symevidence.errors import SymevidenceError
from symevidence.evidence import QUANTITIES
from symevidence.formula import wording
from symevidence.formula.cases import NO_VALUE, Case, LeftOut, Part, all_cases, of_first_case
from symevidence.formula.derivation import Derivation
from symevidence.formula.lettering import Lettering, stated_value
from symevidence.formula.renaming import renamed, with_derived_names, with_indices, with_names
from symevidence.problem.problem import Problem
from symevidence.render import expression_latex, expression_text
from symevidence.render.account import Account
from symevidence.special import Hh, Label, NamedIntegral
from symevidence.special.densities import StudentDensity
from symevidence.special.samples import SampleSize

if TYPE_CHECKING:
    from symevidence.formula.formula import Formula

_IN_T_DENSITIES = {
    "noncentral": "A normal effect adds its mean and its variance to those of the statistic's numerator.",
    "noncentral moments": "A normal effect adds its variance to that of the statistic's numerator, and each "
    "power of the effect is a derivative in its mean.",
}
_CLOSING_STEPS = ("left out", "cases")


class _Lettered(NamedTuple):
    """An account without its numbers, the programs for its named quantities, and what to rename."""

    account: Account
    programs: Mapping[Symbol, Program]
    rename: Mapping[str, str]


# Problems that differ only in their numbers share one, as the claims of a report mostly do.
_IN_LETTERS: WeakKeyDictionary[Derivation, dict[Hashable, _Lettered]] = WeakKeyDictionary()


def account_of(formula: "Formula", derivation: Derivation, rename: Mapping[str, str], digits: int) -> Account:
    """`derivation` is that of the formula's first case."""
    title = wording.title_of(formula.quantity, formula.problem)
    if (quantity := QUANTITIES.get(formula.quantity)) and quantity.caveat not in title:
        title += f" ({quantity.caveat})"
    if formula.problem is None:
        label, expr, given, conditions = formula.exposition()
        account = Account(title, (), given, label, expr, (), conditions)
        if formula.source is not None and len(formula.source.cases) == 1:
            account = _continued(formula.source.derivation(), account)
        return renamed(account, rename)
    parts: list[Case | LeftOut] = [*formula.cases, *formula.left_out] if formula.symbols else []
    if len(parts) > 1:
        derivation = _derivation_of(parts[0])
    letters = Lettering(formula.problem, derivation, names_numbers=len(parts) < 2)
    known = {} if formula.symbols or rename else _IN_LETTERS.setdefault(derivation, {})
    if letters.key not in known:
        known[letters.key] = _in_letters(formula, derivation, parts, letters, rename)
    account, programs, rename = known[letters.key]
    values = () if formula.symbols else (*letters.values_of(programs), _value(formula, account.label, digits))
    account = replace(account, title=title, numbers=tuple(letters.numbers()), values=values)
    return renamed(with_indices(account, wording.indices_in(formula.problem.model)), rename, letters.names)


def _in_letters(
    formula: "Formula",
    derivation: Derivation,
    parts: Sequence[Case | LeftOut],
    letters: Lettering,
    rename: Mapping[str, str],
) -> _Lettered:
    assert formula.problem is not None
    subject = wording.subject_of(letters.problem, formula.quantity)
    label = letters.lettered(wording.label_for(formula.label, subject))
    if any(True for _ in letters.numbers()):
        guards = (guard._replace(expr=letters.plain(tidy(guard.expr))) for guard in derivation.guards)
        facts = tuple(guard for guard in guards if guard.expr.free_symbols)
    else:
        facts = Domain.of(formula.requirements).facts
    conditions = letters.in_statistics(Domain().described(facts), Domain())
    first = letters.in_statistics(parts[0].conditions, Domain()) if len(parts) > 1 else conditions
    steps = _steps(derivation, label, letters, Domain.of(first))
    steps[-1] = replace(steps[-1], reason=wording.conclusion(formula.quantity, steps[-1].reason))
    others: dict[Symbol, Expr] = {}
    if len(parts) > 1:
        steps, common, others = _with_cases(steps, parts, formula.problem, letters)
        conditions = as_conditions(map(as_guard, (*conditions, *common)))
    expr = steps[-1].after
    definitions = list((dict(letters.definitions_for(Tuple(expr, *conditions))) | others).items())
    programs = {} if formula.symbols else letters.programs_for({name.name for name, _ in definitions})
    own = {symbol.name for symbol in formula.symbols}
    shown = {x.name for step in steps for side in (step.before, step.after) for x in side.atoms(Symbol)}
    rename = with_derived_names(rename, shown - own, own)
    opening = wording.opening(letters.problem, lambda part: with_names(letters.plain(part), rename))
    lengths = [c for c in conditions if isinstance(c, Eq) and c.has(SampleSize)]
    conditions = tuple(c for c in conditions if c not in lengths)  # the model says which lists go together
    definitions[:0] = [(c.lhs, c.rhs) for c in lengths if c.lhs.is_Symbol]
    return _Lettered(Account("", opening, steps, label, expr, definitions, conditions), programs, rename)


def _derivation_of(case: Part) -> Derivation:
    assert isinstance(case.leaf.result, Derivation)
    return case.leaf.result


def _with_cases(
    steps: list[Step], parts: Sequence[Case | LeftOut], problem: Problem, letters: Lettering
) -> tuple[list[Step], list[Basic], dict[Symbol, Expr]]:
    """The steps with the other cases after them; what all cases require; and the names that only those use.

    Where the quantity has no value, the conditions of the cases say so.
    """
    listed = [part for part in parts if isinstance(part, Case) or part.is_unknown]
    shared = [condition for condition in listed[0].when if all(condition in part.when for part in listed)]
    given = Domain().where(*listed[0].shared)
    common = list(letters.in_statistics(shared, given))
    if len(listed) == 1:
        return steps, common, {}
    label, first = steps[-1].before, steps[-1].after
    rows, closing, names = [], [], letters.definitions()
    others: dict[Symbol, Expr] = {}
    for part in listed:
        when = letters.in_statistics([c for c in part.when if c not in shared], given)
        expr = first if part is listed[0] else part.expr
        if isinstance(part, LeftOut):
            closing.append(Step("left out", part.reason, label, expr, when))
        elif part is not listed[0]:
            own = Lettering(problem, _derivation_of(part), names_numbers=False)
            named = own.lettered(_derivation_of(part).expr)
            named = own.plain(as_printed(named, (), _student([named])))
            needed = own.definitions_for(named)
            if all((names | others).get(name, meaning) == meaning for name, meaning in needed):
                expr, others = named, others | dict(needed)
        rows.append((expr, when))
    table = [(expr, And(*when, evaluate=False)) for expr, when in rows]
    within = Domain.of(shared)
    if any(not part.domain.within(within).is_empty for part in parts if part not in listed):
        table.append((NO_VALUE, S.true))
    result = all_cases(label, Piecewise(*table, evaluate=False))
    return [*of_first_case(steps, rows[0][1]), *closing, result], common, others


def _continued(source: Account, limit: Account) -> Account:
    """The account of a limit, which goes on from that of its formula."""
    names = ("series", "limit", *_CLOSING_STEPS)
    own = [step for step in limit.steps if isinstance(step, Step) and step.name in names]
    title = f"{limit.title}: {source.title.partition(': ')[2]}".removesuffix(": ")
    return replace(
        limit, title=title, opening=source.opening, steps=(*source.steps, *own), numbers=source.numbers
    )


def _steps(derivation: Derivation, label: Label, letters: Lettering, domain: Domain) -> list[Step]:
    steps = _without_routines(
        [*derivation.steps[:-1], replace(derivation.steps[-1], before=label, after=derivation.expr)]
    )
    steps = [
        replace(s, after=letters.meaning_of(s.before)) if s.name == "notation" and s.before.is_Symbol else s
        for s in steps
    ]
    steps = [
        replace(step, before=letters.lettered(step.before), after=letters.lettered(step.after))
        for step in steps
    ]

    def sign_of(factor: Expr) -> int | None:
        return 1 if factor.is_positive else domain.strict_sign(letters.plain(factor))

    steps[-1] = replace(
        steps[-1], after=with_roots_cancelled(cancelled_gammas(tidy(steps[-1].after)), sign_of)
    )
    results = [step.after for step in steps]
    abbreviations = letters.name_updates(results)
    printed = partial(as_printed, abbreviations=abbreviations, student=_student(results))
    shown = []
    for step in steps:
        before, after = step.before, step.after
        if step.name != "notation":
            before, after = printed(before), printed(after)
        if before.is_Mul and before.has(Integral):
            constant, before = before.as_independent(Integral, as_Add=False)
            after = printed(after / constant)
        before, after = letters.plain(before), letters.plain(after)
        reason = _IN_T_DENSITIES.get(step.name, step.reason) if before.has(StudentDensity) else step.reason
        shown += [replace(step, reason=reason, before=before, after=after)] * (before != after)
    named = [
        Step(
            "notation",
            f"The posterior's counterpart of {old.name}.",
            letters.plain(x),
            letters.plain(letters.meaning_of(x)),
        )
        for x, old in letters.updated.items()
    ]
    names = {step.before for step in named}
    at = next((at for at, step in enumerate(shown) if step.after.free_symbols & names), 0)
    shown[at:at] = named
    if len(shown) > 1 and len({(expression_latex(step.before), step.after) for step in shown[-2:]}) == 1:
        shown[-2:] = [replace(shown[-1], reason=shown[-2].reason)]  # the result is the last step's own
    return list(dict.fromkeys(_with_conditional_priors(shown)))


def _with_conditional_priors(steps: Sequence[Step]) -> Iterator[Step]:
    """pi(mu | v), where the prior of mu holds a parameter whose own prior came before."""
    earlier: dict[str, Basic] = {}
    for step in steps:
        label = step.before
        if step.name == "prior" and isinstance(label, Label):
            if earlier.pop(label.text, None) == step.after:  # it is stated already
                earlier[label.text] = step.after
                continue
            given = sorted((x for x in step.after.free_symbols if f"pi({x.name})" in earlier), key=str)
            earlier[label.text] = step.after
            if given:
                latex, text = (", ".join(map(write, given)) for write in (expression_latex, expression_text))
                label = Label(rf"{label.latex[:-1]} \mid {latex})", f"{label.text[:-1]} | {text})")
        yield replace(step, before=label)


def _without_routines(steps: Sequence[Step]) -> list[Step]:
    """An integral that was recast for a numerical routine of its own is shown as it arose."""
    kept, as_arisen = [], {}
    for step in steps:
        constant, node = (
            step.after.as_independent(NamedIntegral, as_Add=False) if step.after.is_Mul else (1, step.after)
        )
        if isinstance(node, NamedIntegral) and isinstance(step.before, Integral) and node not in as_arisen:
            as_arisen[node] = step.before / constant
        else:
            kept.append(step)
    return [replace(step, after=step.after.xreplace(as_arisen)) for step in kept]


def _student(formulas: Iterable[Basic]) -> tuple[Expr, Expr] | None:
    """The degrees of freedom and the statistic, if the formulas hold the noncentral t density."""
    for node in (node for formula in formulas for node in formula.atoms(Hh)):
        nu, y = node.args
        for t in y.free_symbols:
            if y.has(nu + t**2):
                return nu, t
    return None


def _value(formula: "Formula", label: Label, digits: int) -> Label:
    try:
        return stated_value(label, str(formula.evaluate(digits)))
    except SymevidenceError as error:
        return Label(rf"\text{{no proved value of }} {label.latex}", f"no value of {label.text} ({error})")
