"""From statements to a joint density: a variable for each parameter, and a product over each sample."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from sympy import Add, Dummy, Expr, Mul, S, Symbol, Tuple, exp, oo

from symevidence.balls.compiler import Guard
from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density, summed
from symevidence.calculus.elimination import eliminate
from symevidence.calculus.families import EXPRESSION, VARIABLE, Kind
from symevidence.calculus.kernels import coefficients
from symevidence.calculus.plates import Plate
from symevidence.calculus.products import without_zero_powers
from symevidence.calculus.regions import Block, Condition, Piece, Simplex, between, multiplied
from symevidence.calculus.relations import difference
from symevidence.calculus.signs import Variable, sign_of, sign_on_support, variables_in
from symevidence.distributions.base import Distribution, Prior
from symevidence.distributions.dirichlet import Dirichlet
from symevidence.distributions.multinomial import Multinomial, probabilities
from symevidence.distributions.statements import Name, Unstated, formulas_of, names_in, rewritten
from symevidence.errors import InputError, SymevidenceError, UndefinedError, unknown_name
from symevidence.evidence.information import Uses, range_of
from symevidence.evidence.joint_density import JointDensity, held_by, pieces_of
from symevidence.priors.flat import Flat
from symevidence.priors.jeffreys import Jeffreys
from symevidence.problem.stated import size_key
from symevidence.problem.structure import Structure
from symevidence.render import expression_latex, expression_text
from symevidence.special import Label
from symevidence.special.rewriting import in_stable_terms
from symevidence.special.samples import Element, SampleMax, SampleMin, SampleSize
from symevidence.special.variables import with_value

# Fisher's information has the determinant n^(k - 1)/∏ θ, whose root is the kernel for alphas of 1/2.
_ALPHAS = {Flat: S.One, Jeffreys: S.Half}
_ONE_ELEMENT = "one can be asked about only if it and its observation have statements of their own"


@dataclass
class Assembly:
    """One hypothesis. `laws` and `replaced` take the place of statements, and `values` may start it off.

    A name is worked out when it is first needed, so a parameter that the hypothesis does not use drops out.
    An earlier study takes its parameters from the `later` one.
    """

    context: Context
    structure: Structure
    data: Mapping[str, Any]
    laws: Mapping[Name, Prior] = field(default_factory=dict)
    replaced: Mapping[Name, Any] = field(default_factory=dict)
    kinds: Mapping[Name, Kind] = field(default_factory=dict)
    lengths: Mapping[Name, int] = field(default_factory=dict)
    values: dict[Name, Any] = field(default_factory=dict)
    later: "Assembly | None" = None

    def __post_init__(self) -> None:
        self.priors: dict[Block, list[Piece]] = self.later.priors if self.later else {}
        self.densities: dict[Variable, Density] = {}
        self.improper: set[Block] = set()
        self._elements: dict[Variable, Element] = {}
        self._latent: dict[Variable, list[Piece]] = {}
        self._each: set[Variable] = set()  # the latent values of which each element has its own
        self._observed: dict[Name, Piece] = {}
        self._pending: list[Name] = []

    def joint_density(self) -> JointDensity:
        for name in self.structure.observed:
            self.value(name)
        parts = [self._sample(names) for names in self._samples()]
        latent = (pieces for x, pieces in self._latent.items() if x not in self._each)
        likelihood = [
            replace(piece, expr=without_zero_powers(self.context, piece.expr))
            for piece in multiplied(*latent, *parts)
        ]
        improper = frozenset(self.improper)
        return JointDensity(
            self.context, self.priors, likelihood, self._asked_about, improper, self.densities
        )

    # Names

    def resolved(self, expr: Any, own: Iterable[Symbol] = ()) -> Any:
        """A formula, or a list of them, in variables and inputs."""
        if isinstance(expr, tuple):
            return tuple(map(self.resolved, expr))
        if isinstance(expr, Name) and expr not in own:
            return self.value(expr)
        values = {name: self.value(name) for name in sorted(names_in(expr).difference(own), key=str)}
        for name in (name for name, value in values.items() if isinstance(value, tuple)):
            raise InputError(f"{name} has several cells, so it cannot be part of {expr}: write {name}[1]")
        return expr.xreplace(values)

    def one_number(self, expr: Expr) -> Expr:
        """`resolved`, for a formula that must not be a list."""
        if isinstance(found := self.resolved(expr), tuple):
            raise InputError(f"{expr} has several cells: name one, as in {expr}[1]")
        return found

    def _asked_about(self, expr: Expr) -> Expr:
        """A formula in `of` or in the null, which must be one number that the parameters settle."""
        found = self.one_number(expr)
        for name in names_in(self.structure.written_out(expr)).intersection(self.structure.observed):
            raise InputError(f"{name} is an observation in {self.statement(name)}, and not a parameter")
        for x in variables_in(found) & {*self._elements, *self._each}:
            raise InputError(f"{x.name.removesuffix('_i')} has a value for each element, and {_ONE_ELEMENT}")
        for x in variables_in(found) & self._latent.keys():
            raise InputError(f"{x.name} is a latent value: to ask about it, move its statement to the prior")
        return found

    def value(self, name: Name) -> Any:
        if name not in self.values:
            if name in self._pending:
                raise InputError(f"under the null, {name} depends on itself: give null_prior")
            self._pending.append(name)
            self.values[name] = self._worked_out(name)
            self._pending.pop()
        return self.values[name]

    def _worked_out(self, name: Name) -> Any:
        if self.later and name in self.structure.parameters:
            return self.later.value(name)
        if name in self.replaced or name in self.structure.definitions:
            return self.resolved(self.replaced.get(name, self.structure.definitions.get(name)))
        if name in self.structure.observed:
            return self._observation(name)
        if name in self.laws or name in self.structure.laws:
            return self._unknown(name)
        if name.name in self.data:
            given = self.data[name.name]
            return self._element(name, given) if isinstance(given, Element) else given
        vector, _, cell = name.name.rpartition("_")
        if self.length(Name(vector)) and cell.isdigit() and 0 < int(cell) <= self.length(Name(vector)):
            return self.value(Name(vector))[int(cell) - 1]
        if Name(vector) in self.structure.indexed and Name(vector) not in self.structure.observed:
            raise UndefinedError(f"{vector}[{cell}] is integrated out with the rest, and {_ONE_ELEMENT}")
        raise unknown_name("parameter", name.name, map(str, self.structure.parameters))

    def length(self, name: Name) -> int:
        """The number of its cells, or 0 if it is not the probabilities of a multinomial."""
        laws = ((x, self.structure.laws[x]) for x in self.structure.observed)
        return next(
            (len(self.data[x.name]) for x, law in laws if isinstance(law, Multinomial) and law.p == name),
            self.lengths.get(name, 0),
        )

    def _element(self, name: Name, given: Element) -> Variable:
        kind = self.structure.kind(name.name)
        x = Variable.on(f"{name.name}_i", *range_of(kind), **_sign_facts(kind))
        self._elements[x] = given
        return x

    def statement(self, name: Name) -> str:
        if name in self.laws:
            return f"the prior of {name}"
        statement = self.structure.statements[name]
        return f"`{replace(statement, law=rewritten(statement.law, self._shown))}`"

    def _shown(self, expr: Expr) -> Symbol:
        return Symbol(self.context.show(expr))

    # Distributions

    def law(self, name: Name) -> Prior:
        """Its distribution, with arguments that are proved to be in their ranges."""
        stated = self.laws.get(name) or self.structure.laws[name]
        own = [value for value, kind, _ in formulas_of(stated) if kind is VARIABLE]
        law = rewritten(rewritten(stated, lambda expr: self.resolved(expr, own)), in_stable_terms)
        if (edge := law.at_edge(self.context)) is not law:
            return edge
        for (before, kind, label), (after, _, _) in zip(formulas_of(stated), formulas_of(law), strict=True):
            if names_in(before) and kind not in (EXPRESSION, VARIABLE) and not isinstance(law, Multinomial):
                self._check(after, kind, f"{label.partition(' in ')[0]} in {self.statement(name)}")
        return law

    def _check(self, value: Any, kind: Kind, what: str) -> None:
        rule = f"{what} must be {kind.description}"
        if isinstance(value, tuple):
            raise InputError(f"{rule}, and not a list")
        unknowns = sorted(x.name for x in variables_in(value) - self._elements.keys())
        if kind.whole and not (
            value.is_integer if variables_in(value) else self.context.check(Guard(value, "whole"))
        ):
            raise InputError(rule + (f", so it cannot depend on {unknowns[0]}" if unknowns else ""))
        for relation, bound in kind.bounds:
            gap = (value - bound) * (1 if ">" in relation else -1)
            if not unknowns:
                least = Plate(self.context, self._elements, S.One).least(gap)
                if not self.context.check(Guard(least, relation.replace("<", ">"))):
                    worst = bound + least * (1 if ">" in relation else -1)
                    raise InputError(f"{rule}, not {self.context.show(worst)}")
            elif sign_of(self.context, gap := in_stable_terms(gap)) == 0:
                raise InputError(f"{what} is {bound} whatever the parameters, so those data say nothing")
            elif not self._keeps_sign(gap, (0, 1) if "=" in relation else (1,)):
                lo, hi = map(self.context.show, range_of(kind))
                raise InputError(
                    f"{rule}, and the prior of {' and '.join(unknowns)} is not proved to ensure that:"
                    f" use a prior on the right range, such as truncated(normal(0, 1), {lo}, {hi})"
                )

    def _keeps_sign(self, gap: Expr, signs: tuple[int, ...]) -> bool:
        """A formula that is linear in a list is bounded by its values at that list's extremes."""
        if (sign := sign_on_support(self.context, gap)) is not None:
            return sign in signs
        for x, element in self._elements.items():
            if x in variables_in(gap) and coefficients(gap, x, 1):
                ends = (with_value(gap, x, end(element)) for end in (SampleMin, SampleMax))
                return all(self._keeps_sign(end, signs) for end in ends)
        return False

    def density(self, name: Name, law: Prior, x: Symbol) -> Density:
        uses = Uses.of(self.context, self.structure, name, self._kind(name), x)
        try:
            return law.distribution(self.context, uses)
        except SymevidenceError as error:
            raise type(error)(f"in {self.statement(name)}: {error}") from None

    def density_throughout(self, name: Name) -> Expr:
        """The density of a variable that is known already, which must be one formula on all its range."""
        if name not in self.structure.parameters:
            raise unknown_name("parameter", name.name, map(str, self.structure.parameters))
        law, x = self.law(name), self.value(name)
        if isinstance(x, tuple):
            return self.cell_density(name, law, x)
        density = self.density(name, law, x).restricted(self.context, x.lo, x.hi)
        if density.atoms or [term[1:] for term in density.terms] != [(x.lo, x.hi)]:
            raise UndefinedError(
                f"the reference for {name} must be one density on the whole range of its prior"
            )
        area = self.density(name, law, x).total(self.context)
        return density.terms[0].expr / (1 if area is oo else area)

    def _extent(self, name: Name, law: Prior) -> tuple[list[tuple[Expr, Expr]], list[Expr]]:
        """The intervals on which it has a density, and the points at which it has mass."""
        if isinstance(law, Distribution):
            return [tuple(map(S, law.support()))], []
        allowed = zip(("lo", "hi"), range_of(self._kind(name)), strict=True)
        ends = (end if variables_in(given := law.arguments.get(key, end)) else given for key, end in allowed)
        with self.context.unrecorded():
            found = self.density(name, law, Variable.on(name.name, *ends, integer=law.outcome.whole or None))
        return [term[1:] for term in found.terms], [point for _, point in found.atoms]

    def _hull(self, spans: list[tuple[Expr, Expr]]) -> tuple[Expr, Expr]:
        """Constant ends that hold these intervals."""
        context = self.context
        lows = (
            lo if not variables_in(lo) else S.Zero if sign_of(context, lo) == 1 else -oo for lo, _ in spans
        )
        highs = (
            hi if not variables_in(hi) else S.One if sign_of(context, 1 - hi) == 1 else oo for _, hi in spans
        )
        return reduce(context.minimum, lows), reduce(context.maximum, highs)

    def _kind(self, name: Name) -> Kind:
        return self.kinds.get(name) or self.structure.kind(name.name)

    def _unknown(self, name: Name) -> Any:
        law = self.law(name)
        if length := self.length(name):
            return self._cells(name, law, length)
        spans, points = self._extent(name, law)
        if not spans and len(points) == 1 and (self.replaced or name not in self.structure.parameters):
            return points[0]
        lo, hi = self._hull([*spans, *zip(points, points, strict=True)])
        is_each = name in self.structure.indexed or self._is_each(law)
        is_positive = lo is not -oo and (self.context.less if points else self.context.at_most)(0, lo)
        x = Variable.on(f"{name.name}_i" if is_each else name.name, lo, hi, positive=is_positive or None)
        if len(spans) == 1 and not points:
            x.keep_between(*spans[0])
        density = self.density(name, law, x)
        for _, a, b in density.terms:
            if variables_in(difference(b, a)) and sign_on_support(self.context, b - a) != 1:
                raise InputError(
                    f"{self.statement(name)} needs lo < hi, and the other priors do not ensure that"
                )
        is_parameter = not is_each and (name in self.structure.parameters or name in self.laws)
        with self.context.unrecorded():
            area = density.total(self.context)
        if area is oo and is_parameter:
            self.improper.add(x)
        else:
            density = density.proper(self.context, self.statement(name))
        if is_parameter:
            self.priors[x], self.densities[x] = pieces_of(density), density
        else:
            self._latent[x] = pieces_of(density)
            self._each |= {x} if is_each else set()
        return x

    def _is_each(self, law: Prior) -> bool:
        return bool(self._closure(_variables_of(law)))

    def _cells(self, name: Name, law: Prior, length: int) -> Simplex:
        cells = tuple(Variable.on(f"{name.name}_{index + 1}", S.Zero, S.One) for index in range(length))
        self.priors[cells] = [Piece(self.cell_density(name, law, cells), (cells,))]
        return cells

    def cell_density(self, name: Name, law: Prior, cells: Simplex) -> Expr:
        law = Dirichlet.of(_ALPHAS[type(law)]) if type(law) in _ALPHAS else law
        if isinstance(law, Unstated):
            raise InputError("this quantity needs a prior")
        if not isinstance(law, Dirichlet):
            raise UndefinedError(
                f"the cells of {name} take dirichlet([...]), flat or jeffreys, not {law.name}"
            )
        return law.density(self.context, cells)

    # Data

    def _observation(self, name: Name) -> Any:
        law, given, where = self.law(name), self.data[name.name], self.statement(name)
        if isinstance(law, Multinomial):
            is_simplex = any(law.p == block for block in self.priors)
            total = S.One if is_simplex or self.replaced or type(law.p) is not tuple else Add(*law.p)
            shares = law.p if is_simplex else probabilities(self.context, law.p, len(given), where, total)
            self._observed[name] = Piece(Multinomial.of(shares).density(self.context, given))
            return given
        if not isinstance(given, Element) and self._closure(_variables_of(law)) & self._elements.keys():
            raise InputError(f"{where} goes element by element, so {name} needs a list as its data")
        lo, hi = self._hull(self._extent(name, law)[0] or [(-oo, oo)])
        facts = _sign_facts(self.structure.kind(name.name))
        least = SampleMin(given) if isinstance(given, Element) else given
        is_open = lo is not -oo and not (facts["positive"] or facts.get("integer"))
        if is_open and self._zero_matters(name, law, lo, hi) and self.context.less(0, least):
            facts["positive"] = True
        x = Variable.on(f"{name.name}_i", lo, hi, **facts | {"integer": law.outcome.whole or None})
        density = self.density(name, law, x).proper(self.context, where)
        if density.atoms or len({term[1:] for term in density.terms}) != 1:
            under = ", under this null" * bool(self.replaced)
            raise UndefinedError(f"in {where}{under}: data need one density on one range, with no point mass")
        expr, a, b = summed(density.terms) if len(density.terms) > 1 else density.terms[0]
        piece = Piece(in_stable_terms(expr), (), tuple(between(a, x, b, closed=True)))
        if isinstance(given, Element):
            self._elements[x], self._observed[name] = given, piece
            return x
        self._observed[name] = piece.at({x: given})
        return given

    def _zero_matters(self, name: Name, law: Prior, lo: Expr, hi: Expr) -> bool:
        """A formula for any list is not split at a zero in it, if the data stand in an exponent alone."""
        if self.context.has_data or not isinstance(self.data[name.name], Element) or lo != 0:
            return True
        x = Variable.on(name.name, lo, hi)
        with self.context.unrecorded():
            terms = self.density(name, law, x).terms
        factors = (factor for term in terms for factor in Mul.make_args(term.expr) if factor.has(x))
        return not all(isinstance(factor, exp) and factor.exp.is_polynomial(x) for factor in factors)

    def _closure(self, variables: set[Variable]) -> set[Variable]:
        """The elements and the elements' own latent values on which these depend."""
        for x in reversed(list(self._latent)):
            if x in variables and x in self._each:
                variables = variables | held_by(self._latent[x])
        return variables & {*self._elements, *self._each}

    def _samples(self) -> list[list[Name]]:
        """The observed names, with those together that share a list or a latent value."""
        groups: list[tuple[list[Name], set[Variable]]] = []
        for name, piece in self._observed.items():
            held = self._closure(held_by([piece]) | variables_in(Tuple(self.values[name])))
            joined = [group for group in groups if not held.isdisjoint(group[1])]
            groups = [group for group in groups if group not in joined]
            groups.append(([*(x for g in joined for x in g[0]), name], held.union(*(g[1] for g in joined))))
        return [names for names, _ in groups]

    def _sample(self, names: list[Name]) -> list[Piece]:
        """The density of all the data in some statements that go together."""
        context, where = self.context, self.statement(names[0])
        observed = [self._observed[name] for name in names]
        held = self._closure(held_by(observed) | variables_in(Tuple(*(self.values[name] for name in names))))
        elements = {x: element for x, element in self._elements.items() if x in held}
        plate = Plate(context, elements, self._size(names[0], list(elements.values())))
        checked = [self._within_support(name, plate) for name in names]
        parts = multiplied(*(pieces for x, pieces in self._latent.items() if x in held), *zip(checked))
        if held - elements.keys():
            gaps = [condition.gap for piece in observed for condition in piece.conditions]
            with context.unrecorded() as steps:
                parts = _without_latent(context, parts, gaps, plate)
            context.record(replace(step, name="latent") for step in steps)
        if not elements or not parts:
            return parts
        if len({part.conditions for part in parts}) > 1:
            raise UndefinedError(f"in {where}: the latent values leave the data no one density")
        density = Add(*(part.expr for part in parts))
        own = [x for x in elements if any(x == self.values[name] for name in names)]
        latex, text = (", ".join(map(write, own)) for write in (expression_latex, expression_text))
        context.step(
            "density", "The density of one observation.", Label(f"f({latex})", f"f({text})"), density
        )
        conditions = tuple(Condition(self._least(plate, gap, where), True) for gap, _ in parts[0].conditions)
        return [Piece(plate.product(density), (), conditions)]

    def _least(self, plate: Plate, gap: Expr, where: str) -> Expr:
        if not all(plate.is_data(term) or not plate.varies(term) for term in Add.make_args(gap)):
            raise UndefinedError(f"in {where}: an end of the range may hold a parameter or a list, not both")
        return plate.least(gap)

    def _within_support(self, name: Name, plate: Plate) -> Piece:
        """Its density, without the conditions that the data alone settle."""
        piece, kept = self._observed[name], []
        for condition in piece.conditions:
            if not plate.is_data(condition.gap):
                kept.append(condition)
            elif not self.replaced:
                message = f"the data for {name} are outside the support of {self.statement(name)}"
                self.context.require(plate.least(condition.gap), ">=", 0, message)
            elif not self.context.at_most(0, plate.least(condition.gap)):
                return Piece(S.Zero)
        return replace(piece, conditions=tuple(kept))

    def _size(self, name: Name, lists: list[Element]) -> Expr:
        if not lists:
            return S.One
        counted = SampleSize(min(lists, key=lambda element: element.column.name != name.name))
        for other in lists:
            message = (
                f"{self.statement(name)} goes element by element, and its lists are of unequal length:"
                f" {counted.term.column.name} has {{a}} and {other.column.name} has {{b}}"
            )
            self.context.require(counted, "==", SampleSize(other), message)
        column = counted.term.column
        if not isinstance(column, Dummy):
            size = self.data[size_key(self.structure.indexed[Name(column.name)])]
            self.context.require(counted, "==", size, f"{column.name} has {{a}} values, and {size} is {{b}}")
            return size
        lists_observed = [x for x in self.structure.observed if isinstance(self.data[x.name], Element)]
        label = "n" if len(lists_observed) == 1 else f"n_{name}"
        return self.context.define(label, counted, "The size of the sample.", integer=True, positive=True)


def _without_latent(context: Context, parts: list[Piece], gaps: list[Expr], plate: Plate) -> list[Piece]:
    """The rules must see that n - k is not negative, so it is a variable of its own while they work."""
    for gap in gaps:
        x = next((term for term in Add.make_args(gap) if term in plate.elements), None)
        if x is not None and plate.is_data(gap) and len(variables_in(gap)) > 1:
            slack = Variable.on("slack", S.Zero, oo, positive=None, nonnegative=True)
            with context.unrecorded() as steps:
                closed = eliminate(context, [part.at({x: slack - (gap - x)}) for part in parts])
            sides = ((step, *Tuple(step.before, step.after).xreplace({slack: gap})) for step in steps)
            context.record(replace(step, before=before, after=after) for step, before, after in sides)
            return [part.at({slack: gap}) for part in closed]
    return eliminate(context, parts)


def _variables_of(law: Prior) -> set[Variable]:
    return set().union(*(variables_in(value) for value, _, _ in formulas_of(law) if isinstance(value, Expr)))


def _sign_facts(kind: Kind) -> dict[str, bool | None]:
    return {"positive": None} | {fact: True for fact in kind.assumptions if fact != "real"}
