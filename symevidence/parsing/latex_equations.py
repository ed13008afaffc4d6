"""The equations that come with a formula: which name each defines, or which symbols it ties together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import sympy
from sympy import Basic, Expr, Symbol

from symevidence.errors import InputError, LimitError, ParseError
from symevidence.parsing import arithmetic, latex_calls, latex_names
from symevidence.parsing.arithmetic import Scalar, from_sympy, to_sympy
from symevidence.parsing.functions import FUNCTIONS
from symevidence.parsing.latex_definitions import Definition, Definitions, quotient
from symevidence.parsing.latex_reader import Choices, Reader
from symevidence.parsing.latex_tokens import Cursor, Token, source, split_at
from symevidence.parsing.sample_sums import are_alike, expanded_sums, is_small
from symevidence.parsing.scope import Key, key_of
from symevidence.parsing.source import Located
from symevidence.special.samples import Element, OverSample, SampleSum


@dataclass(frozen=True, eq=False)
class Equation:
    text: str
    tokens: Sequence[Token]

    @cached_property
    def sides(self) -> list[list[Token]]:
        return split_at(self.tokens, lambda token: token.is_mark("="))

    def value(self, reader: Reader, side: Sequence[Token]) -> Scalar:
        return replace(reader, text=self.text).read(side, side[-1].end if side else len(self.text))

    def values(self, reader: Reader, sides: Sequence[Sequence[Token]]) -> list[Expr]:
        """Those of the sides that can be read, which must not be none. Any other may be a further name."""
        values, refusals = [], []
        for side in sides:
            try:
                values.append(to_sympy(self.value(reader, side)))
            except Located as refusal:
                if isinstance(refusal.error, LimitError):
                    raise
                refusals.append((side, refusal))
        if not values:
            raise refusals[-1][1]
        if any(_head(self.text, side) is None for side, _ in refusals):
            self.pass_over(reader.definitions)
        return values

    def common_value(self, sides: Sequence[Sequence[Token]], reader: Reader) -> Scalar:
        reader.definitions.consulted.add(self)
        first, *others = self.values(reader, sides)
        known = partial(in_known_sums, definitions=reader.definitions)
        if not all(are_alike(known(first), known(other)) for other in others):
            self.pass_over(reader.definitions)
        return from_sympy(first)

    def pass_over(self, definitions: Definitions) -> None:
        if not definitions.is_admitting:
            definitions.passed_over[source(self.text, self.tokens)] = None


def written_name(text: str, tokens: Sequence[Token]) -> tuple[str, list[Token]] | None:
    """The name that the tokens start with, and the tokens after it."""
    cursor = Cursor(tokens, 0)
    if cursor.peek().kind == "group":
        latex_names.unwrap_name(cursor)
    if cursor.peek().kind not in ("letter", "name"):
        return None
    stem = "".join(token.text for token in latex_names.take_stem(cursor))
    try:
        scripts = latex_names.take_scripts(text, cursor, True)
    except Located:
        return None
    return scripts.name(stem), ([] if scripts.power is None else [scripts.power]) + cursor.tokens[cursor.at :]


def _head(text: str, tokens: Sequence[Token]) -> tuple[str, tuple[Key, ...]] | None:
    """A name and its parameters, if the tokens are just that: `nu`, or `h(n, r)`."""
    name, rest = written_name(text, tokens) or ("", [])
    if len(rest) == 1 and rest[0].text == "(":
        parts = [written_name(text, part) for part in latex_calls.separated(rest[0])[0]]
        if all(part and not part[1] for part in parts):
            return name, tuple(key_of(part[0]) for part in parts if part)
    return (name, ()) if name and not rest else None


def define(definitions: Definitions, equations: Iterable[Equation]) -> list[Equation]:
    """Add what the equations define. Those that define nothing are returned."""
    rest = []
    for equation in equations:
        heads = [_head(equation.text, side) for side in equation.sides]
        is_new = [bool(head and (head[1] or head[0] not in definitions.scope)) for head in heads]
        is_new[0] = is_new[0] and not (heads[0] and _fixes_a_mean(definitions, heads[0][0], equation))
        count = next((index for index, new in enumerate(is_new[:-1]) if not new), len(heads) - 1)
        for name, parameters in filter(None, heads[:count]):
            value = partial(equation.common_value, equation.sides[count:])
            definitions.add(Definition(name, equation.text, value, parameters))
        rest += [equation] * (not count)
    while solved := [equation for equation in rest if _define_by_solving(definitions, equation)]:
        rest = [equation for equation in rest if equation not in solved]
    return rest


def _fixes_a_mean(definitions: Definitions, name: str, equation: Equation) -> bool:
    """Whether it sets the mean of a list to what holds no list, and so is a condition on the sample."""
    if definitions.summary(name) is None:
        return False
    try:
        value = equation.value(Reader("", definitions, Choices({})), equation.sides[-1])
    except Located:
        return False
    return not to_sympy(value).has(Element)


def _define_by_solving(definitions: Definitions, equation: Equation) -> bool:
    """An equation such as 1/tau_n^2 = ... defines its one unknown name, which is taken to be positive."""
    try:
        with definitions.admitting() as unknowns:
            sides = [
                equation.value(Reader("", definitions, Choices({})), side) for side in equation.sides[:2]
            ]
    except Located:
        return False
    if len(unknowns) != 1:
        return False
    (unknown,) = unknowns.values()
    if solved_for(unknown, *map(to_sympy, sides)) is None:
        return False

    def value(reader: Reader) -> Scalar:
        inner = reader.binding({key_of(unknown.name): unknown})
        left = to_sympy(equation.value(inner, equation.sides[0]))
        right = to_sympy(equation.common_value(equation.sides[1:], inner))
        if (solution := solved_for(unknown, left, right)) is None:
            raise ParseError(f"the equation for {unknown.name} cannot be solved for it")
        return solution

    definitions.add(Definition(unknown.name, equation.text, value))
    return True


def solved_for(unknown: Expr, left: Expr, right: Expr) -> Scalar | None:
    """The unknown, if it stands once under sums, products, powers and logarithms. A root is the positive."""
    if right.has(unknown):
        left, right = right, left
    if right.has(unknown):
        return None
    value = from_sympy(right)
    while left != unknown:
        if left.is_Pow and not left.exp.has(unknown):
            left, value = left.base, arithmetic.power(value, arithmetic.reciprocal(from_sympy(left.exp)))
            continue
        if isinstance(left, sympy.log | sympy.exp):
            left, value = left.args[0], FUNCTIONS["log" if isinstance(left, sympy.exp) else "exp"](value)
            continue
        inner = [part for part in left.args if part.has(unknown)]
        if len(inner) != 1 or not (left.is_Add or left.is_Mul):
            return None
        others = from_sympy(left.func(*(part for part in left.args if part != inner[0])))
        value = arithmetic.add([value, arithmetic.negate(others)]) if left.is_Add else quotient(value, others)
        left = inner[0]
    return value


def ties(definitions: Definitions, equations: Iterable[Equation]) -> list[Basic]:
    """What the equations say of the problem's own symbols. What they say of sums goes into `definitions`."""
    pairs: list[tuple[Equation | None, Expr, Expr]] = [(None, *pair) for pair in _stated_means(definitions)]
    for equation in equations:
        reader, values = Reader(equation.text, definitions, Choices({})), []
        try:
            values = equation.values(reader, equation.sides)
        except Located as refusal:
            if isinstance(refusal.error, LimitError):
                raise refusal.within(equation.text) from None
        reader.refuse_doubts()
        if values[1:] and values[0].is_Symbol and values[0] != values[1] and values[1].has(values[0]):
            raise InputError(f"{values[0]} is defined in terms of itself: give the new quantity another name")
        if len(values) < 2:
            equation.pass_over(definitions)
        pairs += [(equation, values[0], value) for value in values[1:]]
    conditions = []
    for origin, *sides in pairs:
        left, right = (in_known_sums(side, definitions) for side in sides)
        if sums := sorted(foreign_sums(left - right, definitions), key=sympy.count_ops):
            if not _define_sum(definitions, sums[-1], left, right) and origin:
                origin.pass_over(definitions)
        elif not are_alike(left, right):
            conditions.append(sympy.Eq(left, right, evaluate=False))
    return conditions


def _define_sum(definitions: Definitions, total: Expr, left: Expr, right: Expr) -> bool:
    if is_small(left - right) and (line := (left - right).as_poly(total)) and line.degree() == 1:
        left, right = total, sympy.cancel(-line.TC() / line.LC())
    if (value := solved_for(total, left, right)) is not None:
        known = {total: to_sympy(value)}
        definitions.sums = {old: new.xreplace(known) for old, new in definitions.sums.items()} | known
    return value is not None


def _stated_means(definitions: Definitions) -> Iterable[tuple[Expr, Expr]]:
    """A symbol xbar, beside n, is the mean of the list x. Of two means, neither is known to be over n."""
    means = [x for x in definitions.scope.declared if "bar" in key_of(x.name).marks]
    if len(means) == 1 and definitions.size is not None and not definitions.lists:
        key = key_of(means[0].name)
        if key.marks == ("bar",) and not key.subscript:
            yield SampleSum(Element(Symbol(key.stem))), definitions.size * means[0]


def in_known_sums(expr: Expr, definitions: Definitions) -> Expr:
    """With each sum over a sample that the problem lacks in terms of its symbols, as far as those say."""
    if not foreign_sums(expr, definitions):
        return expr
    return expanded_sums(expr, definitions.size).xreplace(definitions.sums)


def foreign_sums(expr: Expr, definitions: Definitions) -> set[Expr]:
    return set() if definitions.lists else expr.atoms(OverSample)
