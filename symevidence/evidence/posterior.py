"""The posterior as a prior: by name, where the kernel rules recognise it, and else as its problem."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from sympy import Add, And, Eq, Expr, Piecewise, Symbol, flatten

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density, Term
from symevidence.calculus.families import Kind, Visit, argument
from symevidence.calculus.integrals import integrate, recognise
from symevidence.calculus.products import Product
from symevidence.calculus.regions import independent, members
from symevidence.calculus.sampling import Sampling
from symevidence.distributions.statements import Name, Statements
from symevidence.errors import SymevidenceError
from symevidence.evidence.joint_setting import JointSetting
from symevidence.evidence.quantity import QUANTITIES
from symevidence.evidence.setting import Setting
from symevidence.evidence.views import setting_for
from symevidence.models import Model
from symevidence.models.several import Recipe, SeveralParameters
from symevidence.priors import PRIORS, Prior
from symevidence.problem.problem import ALTERNATIVES, Problem
from symevidence.render import expression_latex
from symevidence.special.variables import with_value

_AS_GIVEN = Kind("a part of a problem", read=lambda given: given)


@dataclass(frozen=True, repr=False)
class Posterior(Prior):
    """That of an earlier study, as for a replication."""

    name = "posterior"
    model: Model = argument(_AS_GIVEN)
    prior: Prior = argument(_AS_GIVEN)
    data: Any = argument(_AS_GIVEN, None)
    subject: str | None = argument(_AS_GIVEN, None)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.__dict__.update(
            _parts(Problem.read(self.model, self.prior, options={"of": self.subject}, data=self.data))
        )

    @property
    def problem(self) -> Problem:
        options = {} if self.subject is None else {"of": self.subject}
        return Problem(self.model, self.prior, None, ALTERNATIVES[0], options, dict(self.data))

    @property
    def arguments(self) -> dict[str, Any]:
        return {"model": self.model, "prior": self.prior}

    @property
    def _is_joint(self) -> bool:
        if self.subject is not None or not isinstance(self.model, SeveralParameters):
            return False
        if isinstance(self.model, Recipe):
            return True
        structure = self.problem.structure
        return len(structure.parameters) > 1 or any(structure.is_counts(x.name) for x in structure.observed)

    @property
    def original(self) -> Prior:
        return self.prior.original if self._is_joint else self

    @property
    def studies(self) -> tuple[Problem, ...]:
        return (*self.prior.studies, self.problem) if self._is_joint else ()

    def mapped(self, visit: Visit) -> Self:
        return self.substituted(**_parts(self.problem.mapped(visit)))

    def about(self, variable: Symbol, is_stated: bool = False) -> Self:
        return self

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        with context.unrecorded():
            setting = _one_parameter(context, self.problem)
            theta, x, density = setting.theta, sampling.parameter, setting.joint
        terms = tuple(term._replace(expr=with_value(term.expr, theta, x)) for term in density.terms)
        return replace(density, x=x, terms=terms, normalised=False)

    def shown_as(self, find_parts: Callable[[], Statements | None]) -> Self:
        """With a way to find `independent_parts`, by which it prints if it can."""
        return self.substituted(_find_parts=find_parts)

    def _by_parts(self) -> Statements | None:
        with suppress(SymevidenceError):  # their names may turn on symbols
            return self.__dict__["_find_parts"]() if "_find_parts" in self.__dict__ else None
        return None

    def _rows(self) -> list[Any]:
        """The cases of its density, but for those of no volume and those where it is zero."""
        formula = self.formula
        names = set(flatten([formula.problem.options["at"]]))
        return [
            part
            for part in (*formula.cases, *formula.left_out)
            if part.expr != 0 and not any(isinstance(c, Eq) and c.free_symbols & names for c in part.when)
        ]

    def __str__(self) -> str:
        if "_derive" not in self.__dict__:
            return super().__str__()
        if (parts := self._by_parts()) is not None:
            return f"{parts}, independently"
        rows, label = self._rows(), self.formula.label.text
        return f"{label} = {rows[0]}" if len(rows) == 1 else "\n  ".join([f"{label} =", *map(str, rows)])

    def _repr_latex_(self) -> str | None:
        """None has a notebook show the text."""
        if "_derive" not in self.__dict__ or self._by_parts() is not None:
            return None
        parts = self._rows()
        rows = ((part.expr, And(*part.when, evaluate=False)) for part in parts)
        density = Piecewise(*rows, evaluate=False) if parts[0].when else parts[0].expr
        return f"$\\displaystyle {self.formula.label.latex} = {expression_latex(density)}$"

    __repr__ = __str__


def _parts(problem: Problem) -> dict[str, Any]:
    return {"model": problem.model, "prior": problem.prior, "data": tuple(problem.data.items())}


def _one_parameter(context: Context, problem: Problem) -> Setting:
    problem.model.check_question(context, "posterior_density", None)
    setting = setting_for(problem.model, QUANTITIES["posterior_density"], context, problem)
    assert isinstance(setting, Setting)
    return setting


def described(context: Context, problem: Problem) -> tuple[Prior | None, Symbol | tuple[Symbol, ...]]:
    """The posterior by name, if it has one, and the variable or variables of its density."""
    if isinstance(problem.model, SeveralParameters) and "of" not in problem.options:
        setting = JointSetting(context, problem)
        if setting.whole.only_parameter is None:
            setting.whole.scale  # noqa: B018 (refuses an improper posterior)
            blocks = map(setting.full.value, setting.structure.parameters)
            return None, tuple(Symbol(x.name) for block in blocks for x in members(block))
    view = _one_parameter(context, problem)
    return _named(view, context.display), context.display.name_of(view.theta)


def independent_parts(context: Context, problem: Problem) -> Statements | None:
    """A joint posterior by the name of each parameter's own, if it is the product of those."""
    if not isinstance(problem.model, SeveralParameters) or "of" in problem.options:
        return None
    piece, *others = JointSetting(context, problem).whole.pieces
    product = Product(context, piece.expr)
    _, *groups = independent(piece, [product.constant, *product.factors])
    if others or piece.atoms or len(groups) < 2 or any(len(group.variables) != 1 for group in groups):
        return None
    laws = {}
    for x in (group.variables[0] for group in groups):
        law, _ = described(context, replace(problem, options={"of": x.name}))
        if law is None:
            return None
        laws[Name(x.name)] = law
    return Statements.giving(laws)


def _named(setting: Setting, show: Callable[[Expr], Expr]) -> Prior | None:
    """`show` turns each argument into the user's terms."""
    context, x = setting.context, setting.theta

    def family(name: str, *arguments: Prior | Expr) -> Prior:
        return PRIORS[name].called(tuple(a if isinstance(a, Prior) else show(a) for a in arguments), {})

    def named(term: Term) -> Prior | None:
        found = recognise(context, term.expr, x, term.lo, term.hi, term.lo, term.hi).family
        if found is None or context.less(term.lo, found[2]) or context.less(found[3], term.hi):
            return None
        name, arguments, lo, hi = found
        whole = family(name, *arguments)
        return whole if term[1:] == (lo, hi) else family("truncated", whole, term.lo, term.hi)

    posterior = setting.posterior
    parts = []
    for term in posterior.smooth_terms(context):
        if (prior := named(term)) is None:
            return None
        parts.append((integrate(context, term.expr, x, term.lo, term.hi), prior))
    parts += [(weight, family("point", point)) for weight, point in posterior.atoms]
    weight, result = parts.pop()
    for other, prior in reversed(parts):
        result = family("mixture", 1 / (1 + weight / other), prior, result)
        weight = Add(weight, other)
    return result
