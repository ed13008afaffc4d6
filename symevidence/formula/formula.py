"""A derived formula: its expression and steps, and its value to any number of proved digits."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Any

import sympy
from sympy import Basic, Expr, Symbol

from symevidence import render
from symevidence.balls import evaluator
from symevidence.balls.compiler import Guard
from symevidence.balls.evaluator import Input, as_input, as_range
from symevidence.calculus.cases import Leaf, explore, is_unknown
from symevidence.calculus.domain import Domain
from symevidence.calculus.families import EXPRESSION, Kind
from symevidence.calculus.merging import formula_serves, merged
from symevidence.calculus.steps import Step
from symevidence.calculus.substitution import Substitution, as_conditions
from symevidence.distributions.statements import names_in
from symevidence.errors import InputError, SymevidenceError, UndefinedError, unknown_name
from symevidence.evidence import QUANTITIES, Quantity
from symevidence.formula.cases import (
    Case,
    LeftOut,
    all_cases,
    as_piecewise,
    of_first_case,
    shared_needs,
    with_equal_cases_joined,
)
from symevidence.formula.derivation import (
    Derivation,
    Values,
    cases_for,
    checked_digits,
    read_input,
    read_value,
    symbols_for,
    value_at,
    value_of,
)
from symevidence.formula.value import Region, Value
from symevidence.limits import DEFAULT_DIGITS
from symevidence.models import Model
from symevidence.parsing.arithmetic import Scalar, to_sympy
from symevidence.problem.data import read_data
from symevidence.problem.problem import Problem
from symevidence.problem.slots import shape_of
from symevidence.special import Binder, Label
from symevidence.special.samples import Column, OverSample

if TYPE_CHECKING:
    from symevidence.formula.value_array import ValueArray
    from symevidence.render.account import Account

_BOUND_DIGITS = 30


class Formula:
    """Made by `derive` or `formula_of`. `symbols` are those that take values.

    `expr`, `conditions` and `steps` are those of the usual case. The others are derived when first asked for.
    """

    problem: Problem | None
    source: "Formula | None" = None  # of which this is a limit
    _lists: Mapping[str, str] = {}
    _inputs: list[Input] = []  # noqa: RUF012

    def __init__(self, quantity: Quantity, problem: Problem, own: Iterable[Symbol] = ()) -> None:
        self.quantity, self.label, self.problem = quantity.name, quantity.label, problem
        shape, self._numbers = shape_of(problem)
        self._inputs = [as_input(x) for x in self._numbers]
        self._cases, self._own = cases_for(quantity, shape), frozenset(own)
        # A symbol that came with assumptions must be that very one, or `subs` would pass it by.
        given, users = {symbol.name: symbol for symbol in own}, symbols_for(shape).users.values()
        self.assumptions = {given.get(symbol.name, Symbol(symbol.name)): symbol for symbol in users}
        self.symbols = tuple(self.assumptions)
        self._names, self._lists = tuple(symbol.name for symbol in users), symbols_for(shape).lists
        self._slots = dict(zip(self._cases.inputs[len(users) :], self._numbers, strict=True))
        self._derivation = usual(self._explore(Domain())) if users else self._cases.for_data(self._numbers)

    def __reduce__(self) -> tuple[object, ...]:
        return _derived_again, (self.quantity, self.problem, self._own)

    def _explore(self, domain: Domain, given: Values | None = None) -> Iterator[Leaf[Derivation]]:
        """The derivations on the domain, where the inputs in `given` have those values."""
        if not self.symbols:
            return iter([Leaf((), (), self._derivation)])
        values = {**self._slots, **(given or {})}
        return explore(lambda path: self._cases.along(path, values, self.symbols), domain)

    def _display(self, derivation: Derivation) -> Substitution:
        return Substitution(derivation.definitions, self._slots, self.symbols)

    def _expr_of(self, derivation: Derivation) -> Expr:
        return self._display(derivation)(derivation.expr, is_tidy=True)

    def _steps_of(self, derivation: Derivation) -> tuple[Step, ...]:
        steps, shown, whole = derivation.steps, [], self._display(derivation)
        named = [step.before for step in steps if step.name == "notation"]
        display = whole.keeping([x for x in named if whole(x).free_symbols])
        for step in steps:
            is_result = step is steps[-1] and step.before == self.label
            before = display(step.before)
            after = self._expr_of(derivation) if is_result else display(step.after)
            if before != after:
                shown.append(replace(step, before=before, after=after))
        return tuple(dict.fromkeys(shown))

    @cached_property
    def expr(self) -> Expr:
        """A sympy expression in plain symbols. It is right wherever `conditions` hold."""
        return self._expr_of(self._derivation)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return self._steps_of(self._derivation)

    @cached_property
    def conditions(self) -> tuple[Basic, ...]:
        """Where `expr` holds. For other values there are other `cases`, which `evaluate` finds by itself."""
        return self._display(self._derivation).conditions(self._derivation.guards)

    def parts_on(self, domain: Domain) -> list[Case | LeftOut]:
        """The cases on a domain, and then what they leave out. All values with a problem are in just one."""
        shown = {self._derivation: self.expr}

        def expr_of(derivation: Derivation) -> Expr:
            if derivation not in shown:
                shown[derivation] = self._expr_of(derivation)
            return shown[derivation]

        def serves(first: Derivation, second: Derivation, where: Domain) -> bool:
            return formula_serves(expr_of(first), expr_of(second), where)

        leaves = merged(list(self._explore(domain)), domain, serves)
        shared = shared_needs(leaves)
        parts: list[Case | LeftOut] = [
            LeftOut(leaf, domain, shared, leaf.result)
            if isinstance(leaf.result, SymevidenceError)
            else Case(leaf, domain, shared, expr_of(leaf.result), partial(self._steps_of, leaf.result))
            for leaf in leaves
        ]
        return sorted(parts, key=lambda part: isinstance(part, LeftOut))

    @cached_property
    def _parts(self) -> list[Case | LeftOut]:
        return with_equal_cases_joined(self.parts_on(Domain()))

    @property
    def cases(self) -> tuple[Case, ...]:
        """Every case, each with its `expr`, `conditions` and `steps`."""
        return tuple(part for part in self._parts if isinstance(part, Case))

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        """The values that no case covers, each with its `conditions` and the `reason`."""
        return tuple(part for part in self._parts if isinstance(part, LeftOut))

    @property
    def piecewise(self) -> Expr:
        """All the cases as one sympy expression, for values that meet `requirements`."""
        return as_piecewise(self._parts)

    @property
    def requirements(self) -> tuple[Basic, ...]:
        """The conditions of every case, such as that a standard deviation is positive."""
        return as_conditions(self._parts[0].shared) if len(self._parts) > 1 else self._parts[0].conditions

    def exposition(self) -> tuple[Label, Expr, tuple[Step, ...], tuple[Basic, ...]]:
        """What `render` needs to show the derivation: the steps of the first case, and then every case."""
        if len(self._parts) == 1:
            return self.label, self._parts[0].expr, self.cases[0].steps, self.requirements
        first = self.cases[0]
        steps = of_first_case(first.steps, first.when)
        steps += [Step("left out", part.reason, self.label, part.expr, part.when) for part in self.left_out]
        steps.append(all_cases(self.label, self.piecewise))
        return self.label, self.piecewise, tuple(steps), self.requirements

    def derivation(
        self, rename: Mapping[str, str] | str | None = None, digits: int = DEFAULT_DIGITS
    ) -> "Account":
        """The problem, the steps in symbols, and then the value, to print or to export as LaTeX."""
        from symevidence.formula.exposition import account_of
        from symevidence.formula.renaming import read_renaming

        return account_of(self, self._derivation, read_renaming(rename), digits)

    def evaluate(self, /, digits: int = DEFAULT_DIGITS, **values: object) -> Any:
        """The `Value`, or the `Region`, with these values for the symbols.

        Arrays, lists and pandas columns are broadcast together, and give a `ValueArray`. The list for a
        symbol that stands for a sample is one value.
        """
        if self._lists:
            values = self._with_lists(values)
        for given in values.values():
            if type(given) is not float and type(given) is not int and _is_array(given):
                return self._evaluate_each(digits, values)
        return self._evaluate_one(digits, values)

    def _evaluate_one(self, digits: int, values: Mapping[str, object]) -> Value | Region:
        if values.keys() != self._name_set:
            return self._evaluate_without_some(digits, values)
        inputs = [read_input(values[name]) for name in self._names] + self._inputs if values else self._inputs
        if (found := value_at(self._cases.programs, inputs, digits)) is not None:
            return found
        scalars = [read_value(values[name]) for name in self._names]
        return self._cases.evaluate(scalars + self._numbers, digits)

    @cached_property
    def _name_set(self) -> frozenset[str]:
        return frozenset(self._names)

    def _evaluate_each(self, digits: int, values: Mapping[str, object]) -> "ValueArray | Value | Region":
        from symevidence.formula.elements import Elements
        from symevidence.formula.value_array import values_over

        digits, missing = checked_digits(digits), self._missing(values)
        arrays = {name: given for name, given in values.items() if _is_array(given)}
        fixed = {name: read_input(given) for name, given in values.items() if name not in arrays}
        inputs = [] if missing else [*(fixed.get(name, name) for name in self._names), *self._inputs]

        def evaluate(cells: Mapping[str, object]) -> Value | Region:
            return self._evaluate_one(digits, {**values, **cells})

        return values_over(Elements(arrays), self._cases, inputs, digits, evaluate)

    def _with_lists(self, values: dict[str, Any]) -> dict[str, Any]:
        """With each list read, and its length for the symbol that stands for that, unless it has a value."""
        given = {name: values[name] for name in self._lists if name in values}
        lists: dict[str, Any] = read_data(given) if given else {}
        for name in (name for name, value in lists.items() if type(value) is not Column):
            raise InputError(f"{name} stands for a sample, so it needs a list")
        return {self._lists[name]: len(value) for name, value in lists.items()} | values | lists

    def _missing(self, values: Mapping[str, object]) -> list[str]:
        """The symbols that have no value. Only data that the formula does not hold may lack one."""
        for name in values:
            if name not in self._names:
                raise unknown_name("symbol", name, self._names)
        inputs = zip(self._names, self._cases.inputs, strict=False)
        missing = {name: x for name, x in inputs if name not in values}
        data = data_symbols(self.problem) if missing and self.problem else set()
        if needed := [name for name, x in missing.items() if name not in data or x in self._derivation.used]:
            raise no_value_for(needed, self.problem)
        return list(missing)

    def _evaluate_without_some(self, digits: int, values: Mapping[str, object]) -> Value | Region:
        """Every case must be one formula, which does not hold the symbols that are missing."""
        missing, inputs = self._missing(values), dict(zip(self._names, self._cases.inputs, strict=False))
        given = {inputs[name]: read_value(value) for name, value in values.items()}
        leaves = self._explore(Domain(), given)
        first, formulas = next(leaves), set()
        for leaf in chain([first], leaves):
            if isinstance(leaf.result, SymevidenceError):
                raise no_value_for(missing) if leaf.forks else leaf.result
            formulas.add(self._display(leaf.result).untidied(leaf.result.expr))
            if (used := [name for name in missing if inputs[name] in leaf.result.used]) or len(formulas) > 1:
                raise no_value_for(used or missing, self.problem)
        assert isinstance(first.result, Derivation)
        scalars = [given.get(x, 0) for x in inputs.values()]
        found = value_of([first.result.unguarded], scalars + self._numbers, digits)
        assert found is not None
        return found

    def enclose(self, /, **ranges: object) -> tuple[Decimal, Decimal] | None:
        """Proved bounds, perhaps loose, on every case while each symbol runs over (lo, hi); or None."""
        if ranges.keys() != set(self._names):
            raise InputError(f"enclose needs a range or a number for each of: {', '.join(self._names)}")
        given = (ranges[name] for name in self._names)
        pairs = [tuple(map(read_value, x if isinstance(x, tuple | list) else (x, x))) for x in given]
        inputs = [as_input(lo) if lo == hi else as_range(lo, hi) for lo, hi in pairs] + self._inputs
        found = evaluator.enclose(self._cases.programs, inputs)
        if found is not None and (bounds := evaluator.bounds(found, _BOUND_DIGITS)):
            return bounds
        ends: list[Decimal] = []
        for leaf in self._explore_box(pairs):
            if isinstance(leaf.result, SymevidenceError):
                if is_unknown(leaf.result):
                    return None
                continue
            self._cases.admit(leaf.result)
            found = evaluator.enclose([leaf.result.unguarded], inputs)
            if (bounds := evaluator.bounds(found, _BOUND_DIGITS)) is None:
                return None
            ends += bounds
        return (min(ends), max(ends)) if ends else None

    def _explore_box(self, pairs: Sequence[tuple[Scalar, ...]]) -> Iterator[Leaf[Derivation]]:
        points, facts = {}, []
        for symbol, given, (lo, hi) in zip(self.symbols, self._cases.inputs, pairs, strict=False):
            if lo == hi:
                points[given] = lo
                continue
            if type(lo) in (int, Fraction) and type(hi) in (int, Fraction) and lo > hi:
                lo, hi = hi, lo
            facts += [Guard(symbol - to_sympy(lo), ">="), Guard(symbol - to_sympy(hi), "<=")]
        return self._explore(Domain().where(*facts), points)

    def latex(self) -> str:
        return render.expression_latex(self.piecewise)

    def to_mpmath(self) -> Callable[..., Any]:
        """The formula as a function of its symbols, in their order or by name, at mpmath's precision.

        A closed form runs in mpmath, unproved. Integrals, roots, sets and samples are left to `evaluate`.
        """
        import mpmath

        # With dummies for the symbols, no name of the user's reaches the code, or hides a function in it.
        dummies = {symbol: sympy.Dummy() for symbol in self.symbols}

        def compiled(expr: Basic) -> Callable[..., Any]:
            return sympy.lambdify([*dummies.values()], expr.xreplace(dummies), "mpmath")

        closed = [
            ([compiled(condition) for condition in case.when], compiled(case.expr))
            for case in self.cases
            if not sympy.Tuple(case.expr, *case.when).has(Binder, sympy.Integral, OverSample)
        ]

        def call(*args: Any, **kwargs: Any) -> Any:
            values = dict(zip(self._names, args, strict=False)) | kwargs
            if closed and values.keys() == set(self._names):
                numbers = [_mpf(values[name]) for name in self._names]
                for tests, function in closed:
                    if all(test(*numbers) for test in tests):
                        return function(*numbers)
            exact = {name: str(x) if isinstance(x, mpmath.mpf) else x for name, x in values.items()}
            result: Value | Region = self.evaluate(mpmath.mp.dps + 3, **exact)
            if isinstance(result, Region):
                return [tuple(mpmath.mpf(str(end)) for end in interval) for interval in result]
            return mpmath.mpf(str(result))

        def _mpf(value: Any) -> Any:
            is_ready = isinstance(value, mpmath.mpf)
            return value if is_ready else mpmath.mpf(sympy.N(read_value(value), mpmath.mp.dps + 5))

        return call

    def __str__(self) -> str:
        if len(self._parts) == 1:
            return f"{self.label.text} = {render.expression_text(self._parts[0].expr)}"
        return "\n".join([f"{self.label.text} =", *(f"  {part}" for part in self._parts)])

    def __repr__(self) -> str:
        return f"<Formula {self}>"

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.label.latex} = {self.latex()}$"


def usual(leaves: Iterable[Leaf[Derivation]]) -> Derivation:
    """The first derivation. If no case has one, the first refusal stands for all."""
    refusals = []
    for leaf in leaves:
        if isinstance(leaf.result, Derivation):
            return leaf.result
        refusals.append(leaf.result)
    raise refusals[0] if refusals else UndefinedError("no values of the symbols make this a valid problem")


def _derived_again(quantity: str, problem: Problem, own: frozenset[Symbol]) -> Formula:
    return Formula(QUANTITIES[quantity], problem, own)


def data_symbols(problem: Problem) -> set[str]:
    """The names of the symbols that stand in the model's data and nowhere else."""
    data: set[str] = set()
    others: set[str] = set()

    def visit(value: object, kind: Kind, name: str, owner: object) -> None:
        if isinstance(value, Expr):
            is_data = isinstance(owner, Model) and kind is not EXPRESSION
            (data if is_data else others).update(x.name for x in value.free_symbols - names_in(value))

    problem.mapped(visit)
    return data - others


def no_value_for(names: Sequence[str], problem: Problem | None = None) -> InputError:
    return InputError((problem and problem.missing(names)) or f"a number is needed for {', '.join(names)}")


def _is_array(given: object) -> bool:
    """numpy's scalars have `__array__` too, and no length."""
    is_sequence = isinstance(given, list | tuple | range)
    return is_sequence or (hasattr(given, "__array__") and hasattr(given, "__len__"))
