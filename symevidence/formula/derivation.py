"""Derivations, kept by the shape of their problem. Data that pass the guards of one cost only arithmetic."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import isfinite
from threading import RLock

from sympy import Expr, S, Symbol

from symevidence.balls import evaluator
from symevidence.balls.compiler import Guard, Program
from symevidence.balls.evaluator import Input, as_input
from symevidence.budget import SECOND, Budget, deadline
from symevidence.calculus.cases import Impossible, Path
from symevidence.calculus.context import Context, Question
from symevidence.calculus.steps import Step
from symevidence.calculus.tidy import cancelled_gammas, tidy
from symevidence.errors import InputError, LimitError, UndefinedError, UnprovedError
from symevidence.evidence import Quantity, formula_for
from symevidence.formula.value import Region, Value, result_of
from symevidence.limits import MAX_DIGITS
from symevidence.parsing.arithmetic import Scalar, is_infinite
from symevidence.parsing.plain import parse_scalar
from symevidence.problem.problem import Problem
from symevidence.problem.slots import Symbols
from symevidence.render import expression_text
from symevidence.special.samples import Column
from symevidence.special.variables import free_symbols

DERIVATION_WORK = 16 * SECOND

_LOCK = RLock()
# Steps that come first, whenever they were needed
_OPENING = {"latent": -2, "density": -1, "notation": 0, "likelihood": 1}


@dataclass(frozen=True, eq=False)
class Derivation:
    """A formula in the inputs, good wherever its guards hold."""

    inputs: Sequence[Symbol]
    expr: Expr
    guards: Sequence[Guard]
    definitions: dict[Symbol, Expr]
    steps: Sequence[Step]
    questions: Sequence[Question] = ()
    tests: dict[Guard, Program] = field(default_factory=dict)

    @cached_property
    def program(self) -> Program:
        return Program(self.inputs, self.expr, self.guards, self.definitions)

    @cached_property
    def unguarded(self) -> Program:
        """For inputs that are known to pass the guards."""
        return Program(self.inputs, self.expr, (), self.definitions)

    @cached_property
    def used(self) -> frozenset[Symbol]:
        """The inputs that the formula holds, even if they cancel once its definitions are written out."""
        found, count = free_symbols(self.expr), -1
        while count != len(found):
            count = len(found)
            found = found.union(*(free_symbols(self.definitions[x]) for x in found if x in self.definitions))
        return found

    @cached_property
    def _test(self) -> Program:
        return Program(self.inputs, S.One, self.guards, self.definitions)

    def covers(self, scalars: Sequence[Scalar]) -> bool:
        try:
            return evaluator.guards_hold(self._test, [as_input(x) for x in scalars])
        except (UndefinedError, UnprovedError):
            return False


Values = Mapping[Symbol, Scalar]
Derive = Callable[[Values, Path | None, tuple[Symbol, ...]], Derivation]


class Cases:
    """The derivations of one quantity for one shape. No answer depends on which are known already."""

    def __init__(self, inputs: Sequence[Symbol], derive: Derive) -> None:
        self.inputs, self._derive = inputs, derive
        self._for_data: list[Derivation] = []
        self._for_symbols: list[Derivation] = []
        self.programs: list[Program] = []

    def for_data(self, scalars: Sequence[Scalar]) -> Derivation:
        with _LOCK:
            for derivation in self._for_data:
                if derivation.covers(scalars):
                    return derivation
            self._for_data.append(self._derive(dict(zip(self.inputs, scalars, strict=True)), None, ()))
            return self._for_data[-1]

    def along(self, path: Path, values: Values, symbols: tuple[Symbol, ...]) -> Derivation:
        """The derivation that the path leads to, when only some inputs have values."""
        with _LOCK:
            for known in self._for_symbols:
                trial = path.copy()
                context = Context(self.inputs, known.definitions, values, trial, symbols, known.tests)
                with suppress(Impossible, UndefinedError, UnprovedError), _deriving():
                    if context.repeats(known.questions):
                        path.follow(trial)
                        return known
            derivation = self._derive(values, path, symbols)
            self._for_symbols.append(derivation)
            self._for_data.append(derivation)
            return derivation

    def admit(self, derivation: Derivation) -> None:
        if derivation.program not in self.programs:
            self.programs = [*self.programs, derivation.program]

    def evaluate(self, scalars: list[Scalar], digits: int) -> Value | Region:
        found = value_of(self.programs, scalars, digits)
        if found is None:
            self.admit(self.for_data(scalars))
            found = value_of(self.programs, scalars, digits)
        assert found is not None
        return found


def _deriving() -> Budget:
    return Budget(DERIVATION_WORK, "derive the formula", cached=True)


def value_of(programs: Sequence[Program], scalars: Sequence[Scalar], digits: int) -> Value | Region | None:
    """By the first program whose guards hold, if there is one."""
    return value_at(programs, [as_input(x) for x in scalars], digits)


def value_at(programs: Sequence[Program], inputs: Sequence[Input], digits: int) -> Value | Region | None:
    if type(digits) is not int or not 0 < digits <= MAX_DIGITS:
        digits = checked_digits(digits)
    proved = evaluator.prove(programs, inputs, digits)
    return None if proved is None else result_of(proved, digits, programs, inputs)


def checked_digits(digits: int) -> int:
    if isinstance(digits, bool) or not hasattr(digits, "__index__") or digits < 1:
        raise InputError(f"digits must be a whole number from 1 up, not {digits!r}")
    if digits > MAX_DIGITS:
        raise LimitError(f"digits is limited to {MAX_DIGITS:,}")
    return int(digits)


def read_value(given: object) -> Scalar:
    """The value that a user gives for a symbol."""
    if type(given) is Column:
        return given
    value = parse_scalar(given)
    if isinstance(value, Expr) and (value.free_symbols or is_infinite(value)):
        raise InputError(f"a symbol needs a finite number as its value, not {expression_text(value)}")
    return value


def read_input(given: object) -> Input:
    """`read_value`, for a program. Python's own numbers take the short way."""
    if type(given) is int or (type(given) is float and isfinite(given)):
        return as_input(given)
    return as_input(read_value(given))


def context_for(
    symbols: Symbols, values: Values, path: Path | None = None, shown: tuple[Symbol, ...] = ()
) -> Context:
    """A context in which every argument has been found to be in its range."""
    context = Context(symbols.inputs, dict(symbols.definitions), values, path, shown)
    for guard, argument, rule in symbols.checks:
        if not context.check(guard):
            raise InputError(f"{rule}, not {context.show(argument)}")
    return context


@lru_cache(maxsize=512)
def symbols_for(shape: Problem) -> Symbols:
    return Symbols(shape)


@lru_cache(maxsize=1024)
def cases_for(quantity: Quantity, shape: Problem) -> Cases:
    symbols = symbols_for(shape)

    def derive(values: Values, path: Path | None, shown: tuple[Symbol, ...]) -> Derivation:
        with deadline("derive the formula"), _deriving():
            context = context_for(symbols, values, path, shown)
            expr = cancelled_gammas(tidy(formula_for(quantity, context, symbols.problem)))
        steps = [step for step in context.steps if step.before != quantity.label]
        steps.sort(key=lambda step: _OPENING.get(step.name, len(_OPENING)))
        last = [step for step in context.steps if step.before == quantity.label][-1:]
        steps += last or [Step("definition", quantity.summary.replace("`", ""), quantity.label, expr)]
        return Derivation(
            symbols.inputs, expr, context.guards, context.definitions, steps, context.questions, context.tests
        )

    return Cases(symbols.inputs, derive)
