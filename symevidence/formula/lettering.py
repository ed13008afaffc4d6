"""The letters in which a derivation is shown: the user's, the field's for numbers, and named quantities."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count

import sympy
from sympy import Basic, Dummy, Expr, Symbol

from symevidence.balls import evaluator
from symevidence.balls.compiler import Guard, Program
from symevidence.calculus.domain import Domain, as_line
from symevidence.calculus.families import Family, Kind, as_text
from symevidence.calculus.relations import as_guard
from symevidence.calculus.substitution import Substitution, as_conditions
from symevidence.calculus.textbook import Abbreviation
from symevidence.calculus.tidy import as_factors, size
from symevidence.distributions.statements import Law, Name, Statements, symbols_in
from symevidence.errors import SymevidenceError
from symevidence.formula import wording
from symevidence.formula.derivation import Derivation, symbols_for, value_of
from symevidence.formula.updates import updates_in
from symevidence.formula.value import digits_latex
from symevidence.models.several import Recipe
from symevidence.parsing.arithmetic import Scalar, from_sympy, is_rational, to_sympy
from symevidence.problem.problem import Problem
from symevidence.problem.relations import Relations
from symevidence.problem.slots import shape_of
from symevidence.problem.stated import left_sides
from symevidence.render import expression_latex, expression_text
from symevidence.render.notation import antilogarithm
from symevidence.special import Label
from symevidence.special.rewriting import without_fast_routes
from symevidence.special.samples import Column, Element, OverSample, SampleMax, SampleMin, SampleSum

_LONGEST_EXACT = 9  # characters; a longer number that the user did not type is shown by its first digits
_SHOWN_DIGITS = 6
_LONGEST_LIST = 8
_DATA = re.compile(r"(?:(?<=^m\()|(?<=^m0\()|(?<=^m_0\()|(?<=\| )|(?<=mid ))x(?=\)$)")


class Lettering:
    """With `names_numbers`, each number of the problem gets a letter, and otherwise it stands as it is."""

    def __init__(self, problem: Problem, derivation: Derivation, names_numbers: bool) -> None:
        shape, self._scalars = shape_of(problem)
        symbols = symbols_for(shape)
        self.problem, self._inputs = symbols.problem, symbols.inputs
        users = {symbol.name for symbol in symbols.users.values()}
        parameters = {problem.model.parameter.name} | left_sides([problem.original_prior])
        self.names = users | parameters
        self._definitions, self._meanings = derivation.definitions, dict(derivation.definitions)
        self._data: dict[Symbol, Scalar] = dict(zip(symbols.slots, self._scalars, strict=True))
        self._data |= {x: from_sympy(meaning) for x, meaning in self._meanings.items() if meaning.is_Number}
        self.updated: dict[Symbol, Symbol] = {}  # each name from `name_updates`, with the prior's argument
        named = [step.before for step in derivation.steps if step.name == "notation"]
        if not any(type(scalar) is Column for scalar in self._scalars):
            named = [x for x in named if not _is_log_of_product(self._meanings.get(x))]
        self._named = {x: self._new(x.name, x) for x in named if x in self._meanings}
        self._meanings |= {x: self._about_the_mean(self._meanings[x]) for x in self._named}
        self._columns = {x: value for x, value in self._data.items() if type(value) is Column}
        self._lists = self._letters_for_lists()
        self._numbers = self._letters_for_numbers() if names_numbers else {}
        self._letters = self._named | self._numbers | self._lists
        self._hidden = {x: m for x, m in self._meanings.items() if x not in self._named and not m.is_Number}
        values = {x: value for x, value in self._data.items() if x not in self._letters}
        taken = sorted(users | (self.names - parameters))
        self._display = Substitution({}, values, tuple(map(Symbol, taken)))
        self.key = tuple(self._letters.items()), tuple(values.items())  # all that differs for one derivation

    def _new(self, name: str, like: Symbol) -> Symbol:
        stem = name.partition("_")[0]
        options = (f"{stem}_{index}" if index else name for index in count())
        name = next(option for option in options if option not in self.names)
        self.names.add(name)
        return Symbol(name, **like.assumptions0)

    def _letters_for_lists(self) -> dict[Symbol, Symbol]:
        """An earlier study's lists come first, and may have the same names as the later one's."""
        last = {x.name: x for x in self._columns}
        return {
            x: Symbol(x.name, **x.assumptions0) if last[x.name] == x else self._new(f"{x.name}_0", x)
            for x in self._columns
        }

    def _about_the_mean(self, meaning: Expr) -> Expr:
        """A sum of squares A - B^2/C as one of deviations, if the mean B/C has a name."""
        squares = next((term for term in sympy.Add.make_args(meaning) if isinstance(term, SampleSum)), None)
        if squares is None:
            return meaning
        for mean in self._named:
            total, length = self._meanings[mean].as_numer_denom()
            if isinstance(total, SampleSum) and meaning == squares - total**2 / length:
                value = squares.term / total.term
                weight = total.term / value
                if length == SampleSum(weight) or (weight == 1 and not length.has(SampleSum)):
                    return SampleSum(weight * (value - mean) ** 2)
        return meaning

    def name_updates(self, results: Sequence[Basic]) -> list[Abbreviation]:
        """Give names to the posterior's parameters in the lettered results of the steps, if they are long."""
        prior, model = wording.prior_in_statements(self.problem), self.problem.model
        if prior is None:
            return []
        laws = [item.law for item in model.items] if isinstance(model, Statements) else []
        laws += [law for law, _ in model.observations().values()] if isinstance(model, Recipe) else []

        def letters_in(laws: Iterable[Law]) -> set[Symbol]:
            given = (x for law in laws for x in symbols_in(law) if not isinstance(x, Name))
            return {letter for x in given for letter in self.lettered(x).free_symbols}

        def name(old: Symbol, meaning: Expr) -> Symbol:
            stem = re.sub("_?0$", "", old.name)
            wanted = f"{stem}_n" if stem.isalpha() and "n" in self.names else f"{old.name}'"
            new = self._new(wanted, Dummy(real=True, positive=meaning.is_Pow or old.is_positive or None))
            self._meanings[new] = meaning.xreplace({letter: x for x, letter in self._letters.items()})
            self._named[new] = self._letters[new] = new
            self.updated[new] = old
            return new

        arguments = letters_in(item.law for item in prior.items) - letters_in(laws)
        null = self.problem.null
        values = [relation.right for relation in null.items] if isinstance(null, Relations) else [null]
        return updates_in(results, arguments, letters_in(values), name)

    @cached_property
    def _sums_by_name(self) -> dict[Expr, Expr]:
        """Each sum over the sample that the named statistics settle, in them."""
        found: dict[Expr, Expr] = {}
        raw = Substitution(self._definitions, {})
        for x in (x for x in self._named if x in self._definitions):
            meaning, unknown = self.plain(raw.untidied(x)).xreplace(found), Dummy()
            for total in sorted(meaning.atoms(OverSample), key=lambda total: (-size(total), str(total))):
                line = as_line(meaning.xreplace({total: unknown}), unknown)
                if line and line[0] != 0:
                    found[total] = (self.plain(x) - line[1]) / line[0]
                    break
        return found

    def _spreads(self) -> Iterator[tuple[Symbol, Element, Expr]]:
        """Each sum of squares that is zero just if its list is constant, with that list and its length."""
        for x in self._named:
            meaning = self.plain(self._meanings[x])
            if isinstance(meaning, SampleSum) and meaning.term.is_Pow and meaning.term.exp == 2:
                for mean in (mean for mean in self._named if meaning.has(self.plain(mean))):
                    total, length = self.plain(self._meanings[mean]).as_numer_denom()
                    value = total.args[0] if isinstance(total, SampleSum) else total
                    value = value.args[0] if isinstance(value, sympy.log) else value
                    if isinstance(value, Element):
                        yield self.plain(x), value, length

    def in_statistics(self, conditions: Sequence[Basic], given: Domain) -> tuple[Basic, ...]:
        """Conditions on sums over a sample, in the names of its statistics wherever that is no longer."""
        if not any(condition.has(OverSample) for condition in conditions):
            return tuple(conditions)
        spreads = list(self._spreads())
        given = given.where(*(Guard(length, ">") for *_, length in spreads))
        ranges = {SampleMax(y): SampleMin(y) + name for name, y, _ in spreads}  # the two have one sign
        facts = []
        for fact in map(as_guard, conditions):
            named = Guard(as_factors(fact.expr.xreplace(self._sums_by_name)), fact.relation)
            if (by_sign := fact.expr.xreplace(ranges)).as_coeff_Mul()[1] in {name for name, *_ in spreads}:
                named = Guard(by_sign, fact.relation)
            named = given.plainest(named) if fact.expr.has(OverSample) else fact
            facts.append(named if size(named.expr) <= size(fact.expr) + 2 else fact)
        given = given.where(*(Guard(name, ">=") for name, *_ in spreads))
        for name, _, length in spreads:
            facts = [Guard(name, ">") if f.expr in (name, -name) and f.relation == "!=" else f for f in facts]
            if given.where(*facts).implies(Guard(name, ">")):
                facts = [f for f in facts if not Domain().where(Guard(length - 1, ">")).implies(f)]
        return as_conditions(facts)

    def meaning_of(self, name: Symbol) -> Basic:
        return self._meanings.get(name, name)

    def _letters_for_numbers(self) -> dict[Symbol, Expr]:
        """The slot of a surd holds its square."""
        found: dict[Symbol, tuple[str, int]] = {}

        def visit(value: object, kind: Kind, name: str, owner: Family | None) -> object:
            if not isinstance(value, Expr):
                return value
            for slot in sorted(
                value.free_symbols & self._data.keys(), key=lambda slot: str(self._data[slot])
            ):
                if type(self._data[slot]) is not Column:
                    letter = (
                        slot.name
                        if slot in self._meanings
                        else wording.letter_for(name, slot, owner, self.problem)
                    )
                    found.setdefault(slot, (letter, 2 if value.has(sympy.sqrt(slot)) else 1))
            return value

        self.problem.mapped(visit)
        letters, names = {}, [name for name, _ in found.values()]
        for index, (slot, (name, power)) in enumerate(found.items()):
            if names.count(name) > 1:
                name = f"{name.partition('_')[0]}_{names[: index + 1].count(name)}"
            letters[slot] = self._new(name, slot) ** power
        return letters

    def lettered(self, expr: Basic) -> Basic:
        """A formula of the engine's in these letters, which keep their signs."""
        while not expr.free_symbols.isdisjoint(self._hidden):
            expr = expr.xreplace(self._hidden)
        if isinstance(expr, Label):
            latex, text = self._observed()
            return Label(_DATA.sub(lambda _: latex, expr.latex), _DATA.sub(lambda _: text, expr.text))
        return without_fast_routes(expr).xreplace(self._letters)

    def _observed(self) -> tuple[str, str]:
        """What m(x) and pi(theta | x) call the data, in LaTeX and in text."""
        model = self.problem.model
        named = [item.name for item in model.items] if isinstance(model, Statements) else []
        given = named[0] if len(named) == 1 else model.arguments.get(model.statistic or "")
        if isinstance(given, Symbol) and (shown := self.plain(given)).is_Symbol:
            return expression_latex(shown), expression_text(shown)
        return r"\text{data}", "data"

    def plain(self, expr: Basic) -> Basic:
        """In plain symbols, for the reader."""
        return self._display.untidied(self.lettered(expr))

    def definitions(self) -> dict[Symbol, Expr]:
        return {self.plain(x): self.plain(self._meanings[x]) for x in self._named}

    def definitions_for(self, shown: Basic) -> list[tuple[Symbol, Expr]]:
        """The named quantities that a shown formula needs, in the order in which they were named."""
        definitions = self.definitions()
        needed = set(shown.free_symbols)
        for name, meaning in reversed(definitions.items()):
            needed |= meaning.free_symbols if name in needed else set()
        return [(name, meaning) for name, meaning in definitions.items() if name in needed]

    def numbers(self) -> Iterator[Label]:
        """What each letter for a number or a list stands for."""
        for slot, letter in self._numbers.items():
            name, value = letter.as_base_exp()[0], self._data[slot]
            exact = sympy.sqrt(to_sympy(value)) if letter.is_Pow else to_sympy(value)
            if is_rational(value) and not letter.is_Pow and "/" not in (typed := as_text(value)):
                yield stated_value(name, typed)
            elif exact.is_Rational or len(expression_text(exact)) <= _LONGEST_EXACT:
                yield _exactly(name, exact)
            else:
                yield stated_value(
                    name, str(value_of([Program((), exact)], [], _SHOWN_DIGITS)), is_rounded=True
                )
        for slot, letter in self._lists.items():
            column = self._columns[slot]
            listed = ", ".join(as_text(column[index]) for index in range(min(len(column), _LONGEST_LIST)))
            latex, text = (listed + more * (len(column) > _LONGEST_LIST) for more in (r", \ldots", ", ..."))
            yield Label(f"{expression_latex(letter)} = ({latex})", f"{letter.name} = [{text}]")

    def programs_for(self, names: set[str]) -> dict[Symbol, Program]:
        """Those named quantities that can be evaluated."""
        programs = {}
        for x, name in self._named.items():
            with suppress(SymevidenceError):
                if name.name in names:
                    programs[name] = Program(self._inputs, x, (), self._meanings)
        return programs

    def values_of(self, programs: Mapping[Symbol, Program]) -> Iterator[Label]:
        """Those that have a proved value, where the problem has no symbols."""
        inputs = [evaluator.as_input(scalar) for scalar in self._scalars]
        for name, program in programs.items():
            with suppress(SymevidenceError):
                exact = evaluator.rational([program], inputs, None)
                if exact is not None and len(as_text(exact)) <= _LONGEST_EXACT:
                    yield _exactly(name, to_sympy(exact))
                else:
                    digits = str(value_of([program], self._scalars, _SHOWN_DIGITS))
                    yield stated_value(name, digits, is_rounded=True)


def _is_log_of_product(meaning: Basic | None) -> bool:
    """It reads better as the product than under a name."""
    return isinstance(meaning, SampleSum) and antilogarithm(meaning.term) is not None


def _exactly(name: Symbol, value: Expr) -> Label:
    equation = sympy.Eq(name, value, evaluate=False)
    return Label(expression_latex(equation), expression_text(equation))


def stated_value(name: Basic, digits: str, is_rounded: bool = False) -> Label:
    typeset = digits_latex(digits)
    latex, text = (r"\approx", "~") if is_rounded else ("=", "=")
    return Label(f"{expression_latex(name)} {latex} {typeset}", f"{expression_text(name)} {text} {digits}")
