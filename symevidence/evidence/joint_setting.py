"""A problem in any number of parameters: its statements, its hypotheses and their marginal likelihoods."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress, product
from typing import Any

from sympy import Add, Expr, S, Symbol, oo

from symevidence.calculus.context import Context
from symevidence.calculus.families import EXPRESSION
from symevidence.calculus.products import Product, without_zero_powers
from symevidence.calculus.regions import (
    Block,
    Condition,
    Piece,
    between,
    members,
    multiplied,
    settled,
    substituted,
)
from symevidence.calculus.signs import Variable, variables_in
from symevidence.calculus.tidy import as_factors
from symevidence.calculus.values import value_at
from symevidence.distributions.base import Prior
from symevidence.distributions.multinomial import probabilities, require_sum_of_one
from symevidence.distributions.statements import (
    Name,
    StatedPrior,
    Statements,
    Unstated,
    formulas_of,
    names_in,
)
from symevidence.errors import InputError, UndefinedError
from symevidence.evidence.assembly import Assembly
from symevidence.evidence.hypotheses import Null, Tested
from symevidence.evidence.joint_density import JointDensity, improper_prior, names_of
from symevidence.evidence.setting import AnySetting, point_mass_on_open_boundary
from symevidence.models.several import Recipe
from symevidence.priors.flat import Flat
from symevidence.problem.problem import Problem
from symevidence.problem.relations import Relation, Relations
from symevidence.problem.structure import Structure, parents
from symevidence.render import expression_latex
from symevidence.special import Label


def _prior_densities(joint: JointDensity) -> Iterator[tuple[Symbol, Block, Expr]]:
    """Those that are one formula, each with its parameter's name."""
    for block, pieces in joint.priors.items():
        if len(pieces) == 1 and pieces[0].blocks:
            name = block.name if isinstance(block, Variable) else block[0].name.rpartition("_")[0]
            yield Symbol(name), block, pieces[0].expr


class JointSetting(AnySetting):
    def __init__(self, context: Context, problem: Problem) -> None:
        super().__init__(context, problem)
        self.prior = problem.original_prior
        self.structure, self.data = self._statements()

    def _statements(self) -> tuple[Structure, Mapping[str, Any]]:
        if not isinstance(self.model, Recipe):
            model, prior, data = self.model, self.prior, self.problem.data
            assert isinstance(model, Statements) and isinstance(prior, Statements)
            return Structure(model, prior, frozenset(data)), data
        observations, laws = self.model.observations(), self.laws_of(self.prior or Unstated())
        stated = {name: law for name, (law, _) in observations.items()}
        stated |= {x: law for x, law in self.model.definitions(frozenset(laws)).items() if x not in laws}
        for name in (name for name in self.model.parameters if name not in {*laws, *stated}):
            raise InputError(f"{name}, a parameter of {self.model.name}, has no prior")
        data = {name.name: value for name, (_, value) in observations.items()}
        return Structure(Statements.giving(stated), Statements.giving(laws), frozenset(data)), data

    def laws_of(self, prior: Prior) -> dict[Name, Any]:
        """What a prior, or a reference, says of each name."""
        if isinstance(prior, StatedPrior):
            return {item.name: item.law for item in prior.items}
        if isinstance(self.model, Recipe) and not isinstance(prior, Unstated):
            return self.model.priors(prior)
        names = self.model.parameters if isinstance(self.model, Recipe) else self.structure.parameters
        return dict.fromkeys(names, prior)

    def assembly(self, **changes: Any) -> Assembly:
        return Assembly(self.context, self.structure, self.data, **changes)

    def label(self, name: str, latex: str) -> Label:
        """The name of a function of all the parameters."""
        names = [Symbol(x.name) for x in self.structure.parameters]
        return Label(
            f"{latex}({', '.join(map(expression_latex, names))})", f"{name}({', '.join(map(str, names))})"
        )

    # The prior and the likelihood

    @cached_property
    def full(self) -> Assembly:
        return self.assembly()

    @cached_property
    def _earlier(self) -> list["JointSetting"]:
        """The studies whose posterior is the prior."""
        studies = self.problem.prior.studies if self.problem.prior else ()
        settings = [JointSetting(self.context, study) for study in studies]
        for setting in settings:
            laws = [{x: own.structure.laws[x] for x in own.structure.parameters} for own in (self, setting)]
            cells = [[own.full.length(x) for x in laws[0]] for own in (self, setting)]
            if (
                laws[0] != laws[1]
                or cells[0] != cells[1]
                or frozenset().union(*map(parents, laws[0].values())) - laws[0].keys()
            ):
                raise InputError(
                    "a posterior of several parameters can be the prior of a model that has the same ones, if"
                    " their first prior holds no data. To carry one parameter over, name it with of"
                )
        return settings

    def _joint_density(self, assembly: Assembly) -> JointDensity:
        """Earlier studies update each hypothesis from its own prior."""
        if not self._earlier:
            return assembly.joint_density()
        with self.context.unrecorded() as steps:
            earlier = (study.assembly(later=assembly, replaced=assembly.replaced) for study in self._earlier)
            likelihoods = [study.joint_density().likelihood for study in earlier]
        self.context.record(step for step in steps if step.name == "notation")
        joint = assembly.joint_density()
        with self.context.unrecorded():
            return joint.after(likelihoods)

    @cached_property
    def uncut(self) -> JointDensity:
        """All parameters free, whatever the alternative."""
        joint = self._joint_density(self.full)
        self._check_boundaries(joint)
        self._record_likelihood(joint)
        for name, block, density in _prior_densities(joint):
            reason = f"The prior density of {name}{', up to a constant' * (block in self.full.improper)}."
            label = Label(rf"\pi({expression_latex(name)})", f"pi({name})")
            self.context.step("prior", reason, label, density)
        if len(joint.update) == 1:
            reason = "Earlier data multiply the prior by their likelihood, over their marginal likelihood."
            self.context.step("update", reason, self.label("u", "u"), joint.update[0].expr)
        return joint

    def _check_boundaries(self, joint: JointDensity) -> None:
        massed = [pieces for pieces in joint.priors.values() if any(piece.atoms for piece in pieces)]
        if not massed or not any(self.problem.strict) or self.is_point:
            return
        strict = Null(tuple(compress(self.hypothesis.relations, self.problem.strict)))
        for piece, gap in product(multiplied(*massed), map(joint.resolve, strict.gaps)):
            if not variables_in(gap := substituted(gap, piece.atoms)) and self.context.equal(gap, S.Zero):
                raise point_mass_on_open_boundary()

    def _record_likelihood(self, joint: JointDensity) -> None:
        if len(joint.likelihood) == 1:
            reason = "The density of the data as they are given, as a function of the parameters."
            self.context.step("likelihood", reason, self.label("L", "L"), joint.likelihood[0].expr)

    @cached_property
    def whole(self) -> JointDensity:
        return self.cut_to_alternative(self.uncut)

    @cached_property
    def without_prior(self) -> tuple[Assembly, JointDensity]:
        """Each parameter over all that its uses allow, or failing that, over the range of its prior."""
        if any(kind is EXPRESSION for law in self.structure.model_laws for _, kind, _ in formulas_of(law)):
            return self.full, self.uncut  # a custom density does not say what its parameters may be
        used = frozenset().union(*map(names_in, self.structure.model_laws))
        assembly = self.assembly(laws=dict.fromkeys(used.intersection(self.structure.parameters), Flat()))
        try:
            joint = assembly.joint_density()
        except InputError:
            return self.full, self.uncut
        self._record_likelihood(joint)
        return assembly, joint

    def cut_to_alternative(self, joint: JointDensity) -> JointDensity:
        if not self.side:
            return joint
        expr, lo, hi = self.tested("a one-sided alternative")
        ends = (lo, joint.resolve(expr), oo) if self.side > 0 else (-oo, joint.resolve(expr), hi)
        return replace(joint, cut=tuple(between(*ends, closed=not self.is_point)))

    @property
    def side(self) -> int:
        return {"two-sided": 0, "greater": 1, "less": -1}[self.problem.alternative]

    # What is asked about

    @cached_property
    def subject(self) -> Expr:
        """The formula, in names, that an estimate or a region describes."""
        if "of" in self.problem.options:
            return super().subject
        null, parameters = self.problem.null, self.structure.parameters
        if isinstance(null, Relations) and isinstance(null.subject, Expr):
            return null.subject
        if Name(self.model.parameter.name) in parameters and isinstance(self.model, Recipe):
            parameters = [Name(self.model.parameter.name)]
        if not parameters:
            raise InputError("there is no parameter: a name with [i] has a value for each observation")
        if len(parameters) > 1 or self.full.length(parameters[0]):
            example = f"{parameters[0]}[1]" if self.full.length(parameters[0]) else parameters[0]
            raise UndefinedError(
                "this is not defined for several parameters at once:"
                f" name one, or a formula, as in of={example}"
            )
        return parameters[0]

    @cached_property
    def hypothesis(self) -> Null:
        given, null_prior = self.problem.null, self.problem.options.get("null_prior")
        if given is None:
            example = "mu = 0" if not self.model.named_nulls else " or ".join(self.model.named_nulls)
            raise InputError(f"this quantity needs a null, such as {example}")
        null = Null(tuple(map(self._checked, given.items))) if isinstance(given, Relations) else None
        plain_prior = None if isinstance(null_prior, StatedPrior) else null_prior
        if isinstance(self.model, Recipe):
            if null and null.is_sharp and null.tested and null.tested.expr == Name(self.model.parameter.name):
                given, null = null.tested.lo, None
            if null is None and (
                sharp := self.model.sharp_null(self.context, given, self.prior, plain_prior)
            ):
                relations = tuple(Relation(name, "=", value) for name, value in sharp.replaced.items())
                null, plain_prior = Null(relations, sharp.priors, sharp.kinds, sharp.lengths), None
        null = null or Null.about(self._subject_of(given), given)
        if null_prior is not None and not null.is_sharp:
            raise InputError(
                "null_prior is for a null with equations: one prior covers both sides of an inequality"
            )
        if isinstance(null_prior, StatedPrior):
            return replace(null, priors={**null.priors, **self.laws_of(null_prior)})
        return null if plain_prior is None else self._with_only_free(null, plain_prior)

    def _checked(self, relation: Relation) -> Relation:
        """A list in a null is the probabilities of some cells."""
        shares = self.structure.written_out(relation.right)
        if type(shares) is not tuple:
            return relation
        total = as_factors(Add(*shares))
        if not names_in(shares):
            return relation._replace(
                right=probabilities(self.context, shares, len(shares), "the null", total)
            )
        require_sum_of_one(self.context, total, "the null")
        return relation

    def _subject_of(self, null: Any) -> Expr:
        try:
            return self.subject
        except UndefinedError:
            name = self.structure.parameters[0]
            example = f"0 < {name} < 1" if type(null) is tuple else f"{name} = {self.context.show(null)}"
            raise InputError(f"with several parameters the null must name one, as in {example}") from None

    def _with_only_free(self, null: Null, prior: Prior) -> Null:
        free = [x for x in self.structure.parameters if x not in null.replaced(self.structure.parameters)]
        if len(free) != 1:
            raise InputError(
                f"the null leaves {len(free)} parameters free, so null_prior needs statements,"
                f" as in sigma ~ {prior.name}"
            )
        return replace(null, priors={free[0]: prior})

    def tested(self, what: str) -> Tested:
        if self.hypothesis.tested is None:
            raise UndefinedError(
                f"{what} is not defined for this null, whose parameters have no order: it needs one relation"
            )
        return self.hypothesis.tested

    @property
    def is_point(self) -> bool:
        return self.hypothesis.is_sharp

    @property
    def null(self) -> tuple[Expr, Expr]:
        return self.tested("this quantity")[1:]

    def point(self, what: str) -> Expr:
        self.require_point(what)
        return S.Zero

    def under_null(self, **changes: Any) -> Assembly:
        null = self.hypothesis
        replaced = null.replaced(self.structure.parameters)
        for name in null.priors.keys() & replaced.keys():
            raise InputError(f"null_prior: the null replaces {name}, so it has no prior there")
        laws = {name: self.structure.written_out(law) for name, law in null.priors.items()}
        return self.assembly(laws=laws, replaced=replaced, kinds=null.kinds, lengths=null.lengths, **changes)

    # Marginal likelihoods and probabilities

    @cached_property
    def _alternative(self) -> Expr:
        """Its marginal likelihood, on the scale of any improper priors."""
        share = self.whole.prior_probability()
        if share == 0:
            raise UndefinedError(f"the prior has no mass on the side {self.problem.alternative!r}")
        value = self.whole.total / share
        self._record_marginal(value)
        return value

    @property
    def marginal(self) -> Expr:
        if self.uncut.improper:
            raise improper_prior(names_of(self.uncut.improper), "so the marginal likelihood has no scale")
        return self._alternative

    relative_marginal = marginal

    @cached_property
    def marginals(self) -> tuple[Expr, Expr]:
        return self._of_sharp_null() if self.is_point else self._of_regions()

    def _of_sharp_null(self) -> tuple[Expr, Expr]:
        whole, assembly = self.whole, self.under_null()
        with self.context.unrecorded() as steps:
            joint = self._joint_density(assembly)
        self.context.record(step for step in steps if step.name == "notation")  # the rest would repeat
        for name in self.hypothesis.priors.keys() - assembly.values.keys():
            raise InputError(f"null_prior: the null does not use {name}")
        own = {name.name for name in self.hypothesis.priors}
        kept, lost = set(names_of(joint.improper)), set(names_of(whole.improper))
        if unshared := sorted((kept ^ lost) | (own & kept)):
            statements = (
                self.full.statement(Name(x)) if x in lost else f"the null's prior of {x}" for x in unshared
            )
            raise improper_prior(statements, "so the marginal likelihood has no scale")
        alternative = self._alternative
        if joint.priors and len(joint.likelihood) == 1:
            reason = "Put the null into the model."
            self.context.step("null likelihood", reason, Label("L_0", "L0"), joint.likelihood[0].expr)
        for name, _, density in _prior_densities(joint):
            if name.name in own:
                label = Label(rf"\pi_0({expression_latex(name)})", f"pi0({name})")
                reason = f"The prior density of {name} under the null, which leaves it free."
                self.context.step("null prior", reason, label, density)
        null, reason = joint.total, "Average that over the prior of what the null leaves free."
        self.record_hypothesis(0, reason if joint.priors else "The likelihood at the null.", null)
        return null, alternative

    def null_and_rest(self) -> list[list[list[Condition]]]:
        """Each as regions that do not overlap."""
        inside = [Condition(self.whole.resolve(gap), closed=True) for gap in self.hypothesis.gaps]
        return [[inside], [[*inside[:index], last.opposite] for index, last in enumerate(inside)]]

    def _of_regions(self) -> tuple[Expr, Expr]:
        whole, hypotheses = self.whole, self.null_and_rest()
        whole.scale  # noqa: B018 (refuses an improper posterior)
        masses = [Add(*map(whole.prior_probability, regions)) for regions in hypotheses]
        integrals = (Add(*(whole.integral(S.One, region) for region in regions)) for regions in hypotheses)
        return self._averages(masses, integrals)

    @property
    def posterior_of_null(self) -> Expr:
        return self.whole.probability(self.null_and_rest()[0][0])

    def posterior_mass(self, lo: Expr, hi: Expr, closed: bool = True) -> Expr:
        expr = self.whole.resolve(self.tested("this quantity").expr)
        return self.whole.probability(between(lo, expr, hi, closed))

    # Functions of all the parameters

    def place(self, assembly: Assembly) -> dict[Variable, Expr]:
        """The option `at`: a value for each parameter, or each cell, in the order of the prior."""
        given = self.problem.options["at"]
        if self.side:
            raise InputError(
                "a function of several parameters is given on their whole range: give no alternative"
            )
        blocks = [
            block for name in self.structure.parameters if (block := assembly.value(name)) in assembly.priors
        ]
        variables = [x for block in blocks for x in members(block)]
        if len(given) != len(variables):
            raise InputError(
                f"at must be a list of {len(variables)} values, for {', '.join(x.name for x in variables)}"
            )
        values = dict(zip(variables, given, strict=True))
        for cells in (block for block in blocks if isinstance(block, tuple)):
            shares = tuple(values[cell] for cell in cells)
            values |= zip(
                cells, probabilities(self.context, shares, len(cells), "at", Add(*shares)), strict=True
            )
        return values

    def height(self, pieces: Sequence[Piece], values: Mapping[Variable, Expr]) -> Expr:
        """A function at a point. It is zero outside the variables' ranges."""
        heights = []
        for piece in pieces:
            if piece.atoms and not piece.atoms.keys().isdisjoint(values):
                raise UndefinedError("this needs a density, and the prior has a point mass")
            heights += [part.expr for part in self.sliced(piece, values)]
        return oo if oo in heights else Add(*heights)

    def sliced(
        self, piece: Piece, values: Mapping[Variable, Expr], blocks: Iterable[Any] = ()
    ) -> list[Piece]:
        """A function where some variables have these values, which may be formulas in further `blocks`."""
        ranges = [c for x, value in values.items() for c in between(x.lo, value, x.hi, closed=True)]
        closed = tuple(Condition(gap, True) for gap, _ in piece.conditions)
        region = Piece(S.One, (*piece.blocks, *blocks), (*closed, *ranges)).at(values)
        parts = list(settled(self.context, region))
        return [replace(part, expr=self._value_at(piece.expr, values)) for part in parts]

    def _value_at(self, expr: Expr, values: Mapping[Variable, Expr]) -> Expr:
        """At the end of a range it is the limit, where an exponential may outrun a pole."""
        context, parts = self.context, Product(self.context, expr)
        at_ends = [
            x
            for x, value in values.items()
            if x in variables_in(parts.exponent) and not variables_in(value)
            if any(end not in (oo, -oo) and context.equal(value, end) for end in (x.lo, x.hi))
        ]
        expr = without_zero_powers(context, parts.expr, {x: v for x, v in values.items() if x not in at_ends})
        for x in at_ends:
            expr = value_at(context, expr, x, values[x], x.hi)
        return expr
