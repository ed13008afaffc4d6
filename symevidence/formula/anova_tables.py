"""The two tables of a Bayesian ANOVA: every model against the null, and every term's inclusion factor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import prod
from typing import NamedTuple

from sympy import Expr, S

from symevidence.errors import InputError
from symevidence.evidence.anova import AnovaSetting
from symevidence.evidence.quantity import Quantity, View
from symevidence.formula.api import evaluate_problem
from symevidence.formula.value import Region, Value
from symevidence.models.anova import Anova
from symevidence.problem.problem import Problem
from symevidence.render.html import html_row, html_table, html_text
from symevidence.special import Label
from symevidence.special.listing import Listing

_MODEL_HEADING = ("Model", "P(M)", "P(M|data)", "BF_M", "BF10")
_EFFECT_HEADING = ("Effect", "P(incl)", "P(excl)", "P(incl|data)", "P(excl|data)", "BF_incl")


class ModelRow(NamedTuple):
    """`bf_model` is the change in its odds against all the others, and `bf10` is against the null model."""

    model: str
    prior: Value
    posterior: Value
    bf_model: Value
    bf10: Value


class EffectRow(NamedTuple):
    """The probabilities are of the models that are compared, so those of matched ones need not add to 1."""

    effect: str
    prior_included: Value
    prior_excluded: Value
    posterior_included: Value
    posterior_excluded: Value
    bf_inclusion: Value


@dataclass(frozen=True)
class AnovaTables:
    """The null model comes first. `notes` say what every model holds, and which models were compared."""

    models: tuple[ModelRow, ...]
    effects: tuple[EffectRow, ...]
    notes: tuple[str, ...]

    def __str__(self) -> str:
        models, effects = _aligned(_MODEL_HEADING, self.models), _aligned(_EFFECT_HEADING, self.effects)
        return "\n".join([*models, "", *effects, "", *self.notes])

    def _repr_html_(self) -> str:
        models = html_table(_MODEL_HEADING, map(html_row, self.models))
        effects = html_table(_EFFECT_HEADING, map(html_row, self.effects))
        return f"{models}{effects}<p>{html_text(' '.join(self.notes))}</p>"


def _aligned(heading: Sequence[str], rows: Sequence[ModelRow | EffectRow]) -> Iterator[str]:
    texts = [heading, *(list(map(str, row)) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for name, *numbers in texts:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])])


def _entries(setting: AnovaSetting) -> Expr:
    """The numbers of both tables, row by row."""
    models, entries = setting.design.models, []
    share, total = S.One / len(models), setting.context.define("total", setting.total(models), positive=True)
    for model in models:
        own, others = setting.total([model]), setting.total(other for other in models if other != model)
        entries += [share, own / total, (len(models) - 1) * own / others, own / setting.total(models[:1])]
    for term in setting.design.terms:
        compared = setting.compared(term)
        entries += [share * len(side) for side in compared] + [
            setting.total(side) / total for side in compared
        ]
        entries.append(setting.inclusion(term))
    return Listing(*entries)


_TABLES = Quantity("anova", Label("T", "tables"), "The tables.", ("models",), True, View.WHOLE, "", _entries)


def _sample(model: Anova) -> Iterator[str]:
    """A total that is given as n would otherwise pass unseen."""
    if model.between:
        groups = prod(levels for _, levels in model.between)
        yield f"Sample: {model.n} subjects in each of {groups} groups, {model.n * groups} in all."


def anova_tables(
    model: str | Anova, prior: object = "jzs", models: str = "all", digits: int = 6
) -> AnovaTables:
    """For equally likely models that keep each interaction's parts. `models` is "all" or "matched"."""
    problem = Problem.read(model, prior, options={"models": models})
    if not isinstance(problem.model, Anova):
        raise InputError(f"these tables are for the model anova, not {problem.model.name}")
    design, region = problem.model.design, evaluate_problem(_TABLES, problem, digits)
    assert isinstance(region, Region)
    values = (value for value, _ in region)
    notes = [*_sample(problem.model), f"Prior: {problem.prior}."]
    if random := problem.model.random_strata:
        notes.append(f"Every model includes {', '.join(map(design.stratum_name, random))}.")
    if problem.options["models"] == "matched":
        notes.append("Each effect is judged across matched models, which differ by that term alone.")
    return AnovaTables(
        tuple(
            ModelRow(design.model_name(terms) or "Null model", *islice(values, 4)) for terms in design.models
        ),
        tuple(EffectRow(design.name(term), *islice(values, 5)) for term in design.terms),
        tuple(notes),
    )
