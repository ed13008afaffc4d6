"""A problem: a model with its data, a prior, a null, an alternative and options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from sympy import Expr, Interval, Pow, Symbol, oo

from symevidence.calculus.families import (
    COUNT,
    END,
    EXPRESSION,
    POSITIVE,
    PROBABILITY,
    REAL,
    SIZE,
    Kind,
    Visit,
    as_text,
    list_of,
    read_argument,
    visited,
)
from symevidence.distributions.base import PRIOR, cached_reader
from symevidence.distributions.statements import (
    StatedPrior,
    Statement,
    Statements,
    Unstated,
    names_in,
    symbols_in,
)
from symevidence.errors import InputError, choice, unknown_name
from symevidence.models import Model, read_model
from symevidence.models.several import Recipe, SeveralParameters, StatedModel
from symevidence.options import OPTIONS
from symevidence.parsing.arithmetic import mirrored
from symevidence.parsing.plain import parse_scalar, parse_term
from symevidence.parsing.statements import is_relations, is_statements
from symevidence.parsing.templates import Call
from symevidence.priors import Prior, read_prior
from symevidence.problem.relations import Relations
from symevidence.problem.stated import (
    Data,
    completed,
    data_text,
    indexed,
    left_sides,
    marked,
    mentioned,
    observed_values,
    read_stated_model,
    read_stated_prior,
)
from symevidence.problem.structure import Structure, structure_of

ALTERNATIVES = ("two-sided", "greater", "less")
CLASSES = ("all", "symmetric", "unimodal_symmetric", "normal", "sellke")
_ENDS = list_of(END)


_read_model_text, _read_prior_text = cached_reader(read_model), cached_reader(read_prior)


def _read_any_model(given: Any) -> Model:
    if is_statements(given):
        return read_stated_model(given)
    return _read_model_text(given) if isinstance(given, str) else read_model(given)


def read_any_prior(given: Any) -> Prior:
    if is_statements(given):
        return read_stated_prior(given)
    return _read_prior_text(given) if isinstance(given, str) else read_prior(given)


def _read_reference(given: Any) -> Prior | str:
    return "prior" if str(given).strip().lower() == "prior" else read_any_prior(given)


def _read_point(given: Any) -> Any:
    """A number, or a list of them for a model with several parameters."""
    term = parse_term(given) if isinstance(given, str) else given
    if isinstance(term, Interval):
        term = term.start, term.end
    if isinstance(term, Call):
        raise InputError(f"expected a number or a list, not {term.name}(...)")
    return _ENDS.read(term) if hasattr(term, "__len__") and not isinstance(term, str) else parse_scalar(term)


def _read_point_or_prior(given: Any) -> Any:
    term = parse_term(given) if isinstance(given, str) else given
    return read_prior(term) if isinstance(term, Call | Prior) else _read_point(term)


_NULL = Kind(END.description, may_be_infinite=True, read=_read_point)
_OPTION_KINDS = {
    "prior_null": PROBABILITY,
    "delta": POSITIVE,
    "q": POSITIVE,
    "level": PROBABILITY,
    "at": Kind(REAL.description, read=_read_point_or_prior),
    "reference": Kind("a density", read=_read_reference),
    "tolerance": POSITIVE,
    "over": Kind("a class of priors", read=lambda given: choice("class of priors", given, CLASSES)),
    "target": PROBABILITY,
    "null_prior": Kind(PRIOR.description, read=read_any_prior),
    "of": Kind("a parameter or an expression", read=lambda given: str(given).strip()),
    "dimensions": list_of(COUNT),
    "terms": Kind("a sum of terms", read=lambda given: str(given).strip()),
    "models": Kind("a set of models", read=lambda given: choice("models", given, ("all", "matched"))),
    "threshold": POSITIVE,
}


def _read_null(given: Any, model: Model) -> tuple[Any, tuple[bool, ...]]:
    """The null, and whether each of its ends or inequalities leaves out its boundary."""
    if given is None:
        return None, ()
    if isinstance(given, str) and (own := model.own_null(given)) is not None:
        return own, ()
    if isinstance(given, Relations) or is_relations(given):
        null = given if isinstance(given, Relations) else _read_relations(given)
        return (null, null.strict) if isinstance(model, SeveralParameters) else _as_range(null, model)
    null = read_argument(_NULL, given, "null")
    if isinstance(given, Interval):
        return null, (bool(given.left_open), bool(given.right_open))
    if isinstance(given, str) and type(null) is tuple:
        return null, (given.lstrip().startswith("("), given.rstrip().endswith(")"))
    return null, ()


_read_relations = lru_cache(maxsize=256)(Relations.read)


def _as_range(null: Relations, model: Model) -> tuple[Any, tuple[bool, ...]]:
    """Relations in a model's one parameter, as a point or an interval."""
    ends = {"<": oo, ">": -oo}
    strict = dict.fromkeys("><", False)
    for (left, sign, right), is_strict in zip(null.items, null.strict, strict=True):
        if right == model.parameter:
            left, sign, right = right, mirrored(sign), left
        if left != model.parameter or (sign in ends and ends[sign] not in (oo, -oo)):
            raise InputError(
                f"null: the parameter of {model.name} is {model.parameter}, so it cannot be {null}"
            )
        ends[sign], strict[sign] = right, is_strict
    return (ends["="], ()) if null.is_sharp else ((ends[">"], ends["<"]), tuple(strict.values()))


def _for_the_free_name(prior: Prior, free: set[str]) -> StatedPrior:
    if len(free) != 1:
        raise InputError(
            f"the model leaves {', '.join(sorted(free)) or 'nothing'} free, so its prior must be statements"
            " that name each parameter, as in mu ~ normal(0, 1); sigma ~ jeffreys"
        )
    name = Symbol(min(free))
    return StatedPrior((Statement(name, prior.about(name, is_stated=True)),))


def _for_one_parameter(prior: Any, model: Model) -> Any:
    if not isinstance(prior, StatedPrior):
        return prior.about(model.parameter) if isinstance(prior, Prior) else prior
    if isinstance(model, SeveralParameters):
        return prior
    if [item.name for item in prior.items] != [model.parameter] or not isinstance(prior.items[0].law, Prior):
        raise InputError(
            f"{model.name} has the one parameter {model.parameter}, so its prior cannot be `{prior}`"
        )
    return prior.items[0].law


@dataclass(frozen=True)
class Problem:
    """`null` is None, a number, a tuple (an interval, or a point in several dimensions), a name or relations.

    `data` are those of a model in statements. `strict` says of each end or inequality of the null whether it
    leaves out its boundary, which matters only if a point mass is there.
    """

    model: Model
    prior: Prior | None
    null: Any
    alternative: str
    options: Mapping[str, Any]
    data: Data = field(default_factory=dict)
    strict: tuple[bool, ...] = ()

    @classmethod
    def read(
        cls,
        model: Any,
        prior: Any = None,
        null: Any = None,
        alternative: str | None = "two-sided",
        options: Mapping[str, Any] | None = None,
        data: object = None,
    ) -> "Problem":
        model, chosen = _read_any_model(model), {}
        for name, value in sorted((options or {}).items()):
            if name not in OPTIONS:
                raise unknown_name("option", name, OPTIONS)
            if value is not None:
                chosen[name] = _for_one_parameter(read_argument(_OPTION_KINDS[name], value, name), model)
        null, strict = _read_null(model.default_null if null is None else null, model)
        problem = cls(
            model,
            None if prior is None else _for_one_parameter(read_any_prior(prior), model),
            null,
            alternative if alternative in ALTERNATIVES else _side(alternative),
            chosen,
            strict=strict,
        )
        if data is not None and not isinstance(model, StatedModel):
            raise InputError(
                f"data are for a model in statements; {model.name} has its data as its arguments"
            )
        return problem._with_names(data) if isinstance(model, SeveralParameters) else problem

    def _with_names(self, given: object) -> "Problem":
        """With each name that has a statement, or data, told from a symbol."""
        model, prior = self.model, self.original_prior
        priors = [prior, *self.options.values()]
        if isinstance(model, Recipe):
            own = {*model.parameters, *model.definitions(frozenset())}
            return self._marked({name.name for name in own} | left_sides(priors))
        assert isinstance(model, StatedModel)
        data = observed_values(given, model, priors)
        free = mentioned([model]) - left_sides([model]) - indexed([model]) - data.keys()
        if prior is None:
            prior = self._asked_about(free)
        elif not isinstance(prior, StatedPrior):
            if prior is not self.prior:
                raise InputError(
                    "to carry a named model's posterior over to statements, give that model its prior as"
                    " statements too"
                )
            prior = _for_the_free_name(prior, free)
        parts = [model, prior, *self.options.values()]
        names = left_sides(parts) | indexed(parts) | data.keys()
        problem = replace(
            self, prior=self.prior if self.prior and self.prior.studies else prior, data=data
        )._marked(names)
        # Equal problems must number their slots alike, and two mappings are equal in any order.
        return replace(
            problem, data=dict(sorted(completed(data, problem.structure, mentioned(parts)).items()))
        )

    def _asked_about(self, free: set[str]) -> StatedPrior:
        """With no prior, the parameters are those on the null's left, or else every free name."""
        is_test = isinstance(self.null, Relations) and "of" not in self.options
        sides = [item.left for item in self.null.items] if is_test else []
        names = {symbol.name for side in sides for symbol in symbols_in(side)} & free or free
        return StatedPrior(tuple(Statement(Symbol(name), Unstated()) for name in sorted(names)))

    def _marked(self, names: set[str]) -> "Problem":
        if isinstance(self.null, Relations):
            names = names | self.null.cells
        model, prior, null = (marked(part, names) for part in (self.model, self.prior, self.null))
        options = {name: marked(option, names) for name, option in self.options.items()}
        for left, sign, right in null.items if isinstance(null, Relations) else ():
            if not names_in((left, right)):
                known, relation = ", ".join(sorted(names)), f"{as_text(left)} {sign} {as_text(right)}"
                raise InputError(
                    f"null: nothing in {relation} has a prior. The names with a statement are {known}"
                )
        return replace(self, model=model, prior=prior, null=null, options=options)

    @property
    def original_prior(self) -> Prior | None:
        """The prior; or if that is a posterior of several parameters, the one before any data."""
        return self.prior and self.prior.original

    @property
    def has_counts(self) -> bool:
        """Whether some of the data can only be whole numbers."""
        model = self.model
        if isinstance(model, StatedModel):
            return any(self.structure.kinds[name].whole for name in self.structure.observed)
        if isinstance(model, Recipe):
            laws = (law for law, _ in model.observations().values())
            return any(isinstance(law, Prior) and law.outcome.whole for law in laws)
        return model.statistic is not None and model.kind(model.statistic).whole

    @property
    def has_variance_parameter(self) -> bool:
        """Whether the model says so, or takes the square root of a parameter, as normal(0, sqrt(v)) does."""
        under_roots: set[Symbol] = set()

        def visit(value: object, *_: object) -> object:
            for power in value.atoms(Pow) if isinstance(value, Expr) else ():
                if (2 * power.exp.as_coeff_Mul()[0]).is_odd:
                    under_roots.update(power.base.free_symbols)
            return value

        model = self.model
        model.mapped(visit)
        parameters = self.structure.parameters if isinstance(model, StatedModel) else [model.parameter]
        return model.parameter_is_variance or not under_roots.isdisjoint(parameters)

    @cached_property
    def structure(self) -> Structure:
        """Of a model in statements. It is shared by equal problems, so only its names are to be used."""
        return structure_of(self.model, self.original_prior, frozenset(self.data))

    def mapped(self, visit: Visit) -> "Problem":
        """The problem with each number, list and expression replaced by what `visit` gives for it."""
        return Problem(
            self.model.mapped(visit),
            self.prior and self.prior.mapped(visit),
            visited(self.null, _NULL, "null", None, visit),
            self.alternative,
            {
                name: visited(value, _OPTION_KINDS[name], name, None, visit)
                for name, value in self.options.items()
            },
            {
                name: visited(
                    value, SIZE if name[0] == "#" else self.structure.kind(name), name, self.model, visit
                )
                for name, value in self.data.items()
            },
            self.strict,
        )

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        """The symbols that need values, in the order in which they appear."""
        found: dict[Symbol, None] = {}

        def visit(value: Any, kind: Kind, name: str, owner: Any) -> Any:
            if isinstance(value, Expr):
                free = value.free_symbols - ({owner.parameter} if kind is EXPRESSION else set())
                found.update(dict.fromkeys(sorted(free - names_in(value), key=lambda symbol: symbol.name)))
            return value

        self.mapped(visit)
        return tuple(found)

    def missing(self, names: Sequence[str]) -> str | None:
        """What to say of symbols that have no value, if a statement holds the first."""
        parts: list[object] = [self.model, self.prior]
        statement = next(
            filter(None, (x.holding(names[0]) for x in parts if isinstance(x, Statements))), None
        )
        if statement is None:
            return None
        lack = "no data" if names[0] in self.data else "no prior, no data and no value"
        others = f"; nor has {', '.join(names[1:])}" if names[1:] else ""
        return f"{names[0]}, in `{statement}`, has {lack}{others}"

    def __hash__(self) -> int:
        parts = self.model, self.prior, self.null, self.alternative, *self.options.values()
        return hash((*parts, *self.data.values()))

    def __str__(self) -> str:
        parts = {"model": self.model, "prior": self.prior, "null": self.null, **self.options}
        if self.alternative != ALTERNATIVES[0]:
            parts["alternative"] = self.alternative
        parts["data"] = data_text(self.data) or None
        return ", ".join(f"{name} {as_text(value)}" for name, value in parts.items() if value is not None)


def _side(given: str | None) -> str:
    return choice("alternative", given or ALTERNATIVES[0], ALTERNATIVES)
