"""The state of one derivation: what has been assumed, which way each comparison went, and the steps.

A derivation never sees the data. When it must compare two expressions it asks here, and the answer is kept as
a guard: the formula is good for all data that pass the same guards. Numbers answer for themselves. Where
symbols leave more than one answer open, a `Path` takes one, and the derivation is run again for the others.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from typing import NamedTuple

from sympy import Dummy, Expr, Integral, Max, Min, Mul, S, Symbol, Tuple, oo

from symevidence.balls.compiler import Guard, Program
from symevidence.balls.evaluator import as_input, guards_hold
from symevidence.calculus.cases import Path
from symevidence.calculus.domain import Domain
from symevidence.calculus.families import as_text
from symevidence.calculus.relations import SIGNS, assumed_signs, difference
from symevidence.calculus.signs import sign_throughout, variables_in
from symevidence.calculus.steps import Step
from symevidence.calculus.substitution import Substitution
from symevidence.errors import InputError, UndefinedError, UnprovedError
from symevidence.parsing.arithmetic import Scalar, from_sympy
from symevidence.special.variables import depends, free_symbols


class Undecidable(UnprovedError):
    """The comparison is about a variable that has no one value, such as that of an integral."""

    def __init__(self, cause: str = "could not prove: a comparison may go either way as a parameter varies"):
        super().__init__(cause)


class Question(NamedTuple):
    """Which of `relations` expr has to zero. With only one, it is a requirement. None of them is None."""

    expr: Expr
    relations: tuple[str, ...]
    answer: str | None


class Context:
    """`values` is for the inputs that have one. The rest are shown as `symbols`; `path` answers for them.

    `tests` keeps the compiled guards, for another context with the same definitions.
    """

    def __init__(
        self,
        inputs: Sequence[Symbol],
        definitions: dict[Symbol, Expr],
        values: Mapping[Symbol, Scalar],
        path: Path | None = None,
        symbols: tuple[Symbol, ...] = (),
        tests: dict[Guard, Program] | None = None,
    ) -> None:
        self.inputs, self.definitions = tuple(inputs), definitions
        self.display = Substitution(definitions, values, symbols)
        self.guards: list[Guard] = []
        self.questions: list[Question] = []
        self.steps: list[Step] = []
        self.tests = {} if tests is None else tests
        self._facts: list[Guard] = []
        self._normalisers: list[tuple[Expr, bool]] = []
        self._path = path or Path(Domain())
        self._unknown = frozenset(self.inputs).difference(values)
        self._numbers = [as_input(values.get(x, 0)) for x in self.inputs]

    @property
    def has_data(self) -> bool:
        """Whether every input has a value."""
        return not self._unknown

    def show(self, expr: Expr) -> str:
        """An expression as the user gave it, for messages."""
        return as_text(from_sympy(self.display(expr)))

    def define(self, name: str, expr: Expr, meaning: str = "", /, **assumptions: bool) -> Expr:
        """A symbol that stands for expr until the formula is shown, and is known to meet `assumptions`.

        One with a `meaning` gets a step, and stays in the steps that follow.
        """
        if expr.is_Atom:
            return expr
        for symbol, known in self.definitions.items():
            if known == expr and symbol.name == name:
                return symbol
        symbol = Dummy(name, **assumptions)
        self.definitions[symbol] = expr
        if meaning:
            self.step("notation", meaning, symbol, expr)
        return symbol

    def expanded_in(self, expr: Expr, x: Symbol) -> Expr:
        """expr with the definitions that hold x written out, so that x can be bound."""
        return expr.xreplace(
            {name: meaning for name, meaning in self.definitions.items() if depends(meaning, x)}
        )

    def step(self, name: str, reason: str, before: Expr, after: Expr) -> None:
        self.record([Step(name, reason, before, after)])

    def record(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step not in self.steps:
                self.steps.append(step)

    @contextmanager
    def unrecorded(self) -> Iterator[list[Step]]:
        """Keep no steps of work that only serves the evaluator, or is a trial. The list gets them."""
        count, withheld = len(self.steps), list[Step]()
        yield withheld
        withheld += self.steps[count:]
        del self.steps[count:]

    def assume(self, a: Expr, relation: str, b: Expr) -> None:
        """Take note of a fact, such as the range of a bound variable."""
        gap = difference(a, b)
        if gap.is_finite is not False:
            self._facts.append(Guard(gap, relation))

    def _signs(self, expr: Expr) -> set[int]:
        """The signs that expr may have: by its symbols, or as a known fact plus something of known sign."""
        signs = set(assumed_signs(expr))
        if len(signs) == 1:
            return signs
        if expr.is_Mul and len(open_parts := [x for x in expr.args if not x.is_positive]) < len(expr.args):
            signs &= self._signs(Mul(*open_parts))
        symbols, terms = expr.free_symbols, expr.as_coefficients_dict()
        for fact, relation in self._facts:
            if len(signs) > 1 and relation != "whole" and fact.free_symbols and fact.free_symbols <= symbols:
                term, coefficient = next(pair for pair in fact.as_coefficients_dict().items() if pair[0] != 1)
                if scale := terms.get(term, 0) / coefficient:
                    scaled = {sign if scale > 0 else -sign for sign in SIGNS[relation]}
                    signs &= _sum_signs(scaled, set(assumed_signs(expr - scale * fact)))
        return signs

    def _answer(self, expr: Expr, relations: tuple[str, ...]) -> str | None:
        if self._unknown.isdisjoint(self._inputs_of(expr)):
            return next((relation for relation in relations if self._passes(Guard(expr, relation))), None)
        shown = self.display.untidied(expr)
        if len(relations) > 1:
            return self._path.choose(shown, *relations)
        return relations[0] if self._path.require(Guard(shown, relations[0])) else None

    def _passes(self, guard: Guard) -> bool:
        if guard not in self.tests:
            self.tests[guard] = Program(self.inputs, S.One, [guard], self.definitions)
        return guards_hold(self.tests[guard], self._numbers)

    def _ask(self, expr: Expr, *relations: str) -> str | None:
        answer = self._answer(expr, relations)
        self.questions.append(Question(expr, relations, answer))
        if answer is not None:
            self.guards.append(Guard(expr, answer))
            self._facts.append(Guard(expr, answer))
        return answer

    def repeats(self, questions: Iterable[Question]) -> bool:
        """Whether these values and this path give the answers of an earlier derivation, which then serves."""
        return all(self._answer(expr, relations) == answer for expr, relations, answer in questions)

    def variables_in(self, expr: Expr) -> frozenset[Symbol]:
        """The symbols that have no one value, such as the variable of an integral."""
        return frozenset(x for x in free_symbols(expr) if x not in self.inputs and x not in self.definitions)

    def _inputs_of(self, expr: Expr) -> frozenset[Symbol]:
        found = free_symbols(expr)
        for x in found.difference(self.inputs):
            if x not in self.definitions:
                raise Undecidable
            found |= self._inputs_of(self.definitions[x])
        return found

    def choose(self, expr: Expr, *relations: str) -> str:
        """Which of `relations`, that between them cover all cases, expr has to zero.

        Where symbols allow several, each makes a case. List the usual one first: it is shown first.
        """
        signs = self._signs(expr)
        possible = [relation for relation in relations if signs & SIGNS[relation]]
        if len(possible) == 1:
            return possible[0]
        try:
            if possible and (answer := self._ask(expr, *possible)):
                return answer
        except Undecidable:
            if (sign := sign_throughout(self, expr)) is None:
                raise
            return next(relation for relation in relations if sign in SIGNS[relation])
        raise UndefinedError(f"{self.show(expr)} is not a real number")

    def less(self, a: Expr, b: Expr) -> bool:
        return self.choose(difference(b, a), ">", "<=") == ">"

    def at_most(self, a: Expr, b: Expr) -> bool:
        return self.choose(difference(b, a), ">=", "<") == ">="

    def equal(self, a: Expr, b: Expr) -> bool:
        return self.choose(difference(a, b), "!=", "==") == "=="

    def sign(self, expr: Expr, likely: int = 1) -> int:
        return next(iter(SIGNS[self.choose(expr, *(">", "<")[::likely], "==")]))

    def maximum(self, likely: Expr, other: Expr) -> Expr:
        try:
            return likely if self.less(other, likely) else other
        except Undecidable:
            return Max(likely, other, evaluate=False)

    def minimum(self, likely: Expr, other: Expr) -> Expr:
        try:
            return likely if self.less(likely, other) else other
        except Undecidable:
            return Min(likely, other, evaluate=False)

    def check(self, guard: Guard) -> bool:
        """Require the guard of the data themselves, whatever their symbols are assumed to be.

        It is no question: symbols are kept to values that pass it, and on False the caller must refuse.
        """
        if guard.expr.is_Number:
            return bool(guard.expr.is_Integer) if guard.relation == "whole" else self._is_known(guard)
        return guard in self.guards or self._ask(*guard) is not None

    def normalises_by(self, total: Expr, may_cancel: bool = False) -> None:
        """Take note of an integral that must be finite. One that `may_cancel` need not be, in a ratio."""
        if total.has(Integral) and not self.variables_in(total):
            self._normalisers.append((total, may_cancel))

    def check_normalisers(self, formula: Expr) -> None:
        """A likelihood of zero takes a normaliser out of the formula, and then nothing would evaluate it."""
        if not self._normalisers:
            return
        kept = {node.function for node in Tuple(formula, *self.definitions.values()).atoms(Integral)}
        for total, may_cancel in self._normalisers:
            is_dropped = any(node.function not in kept for node in total.atoms(Integral))
            if is_dropped and (formula.is_Number or not may_cancel) and not self.check(Guard(total, ">")):
                raise UndefinedError("a prior has no mass")

    def _is_known(self, guard: Guard) -> bool:
        return self._signs(guard.expr) <= SIGNS[guard.relation]

    def require(
        self, a: Expr, relation: str, b: Expr, message: str, error: type[InputError] = InputError
    ) -> None:
        """Refuse the problem unless the relation holds. The message may show the two sides as {a} and {b}.

        Of parameters, it must be proved for all their values. Of a variable for other data, it is a limit on
        the range, and is refused if none is left.
        """
        guard = Guard(difference(a, b), relation)
        try:
            holds = self._is_known(guard) or self.check(guard)
        except Undecidable:
            sign = sign_throughout(self, guard.expr, on_support=True)
            holds = sign in SIGNS[relation] or (sign is None and not variables_in(guard.expr))
            if sign is None and not holds:
                message += ", and that is not proved for all values of the parameters"
            self._facts.append(guard)
        if not holds:
            for field, side in {"{a}": a, "{b}": b}.items():
                message = message.replace(field, self.show(S(side, strict=True)))
            raise error(message)


class KnownSigns(Context):
    """Answers only what `signs` settles, so that a rule applies wherever those hold, or declines."""

    def __init__(self, signs: Callable[[Expr], Set[int]]) -> None:
        super().__init__((), {}, {})
        self._possible_signs = signs

    def choose(self, expr: Expr, *relations: str) -> str:
        signs = {1 if expr is oo else -1} if expr in (oo, -oo) else self._possible_signs(expr)
        for relation in relations:
            if signs <= SIGNS[relation]:
                return relation
        raise Undecidable


def _sum_signs(first: set[int], second: set[int]) -> set[int]:
    if any(a * b < 0 for a in first for b in second):
        return {-1, 0, 1}
    return {a or b for a in first for b in second}
