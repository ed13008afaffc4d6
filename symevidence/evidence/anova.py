"""The hypotheses of an ANOVA: any two of its models, or all those with and without a term."""

from collections.abc import Iterable
from functools import cached_property

from sympy import Add, Expr, Mul, S

from symevidence.calculus.context import Context
from symevidence.errors import InputError, UndefinedError
from symevidence.evidence import bic, frequentist
from symevidence.evidence.anova_table import AnovaTable
from symevidence.evidence.quantity import Quantity, View, quantity
from symevidence.evidence.setting import AnySetting
from symevidence.evidence.views import setting_for
from symevidence.models.anova import Anova
from symevidence.models.factorial import Term, Terms
from symevidence.priors.jzs import Jzs
from symevidence.problem.problem import Problem
from symevidence.special import BetaMass


class AnovaSetting(AnySetting):
    def __init__(self, context: Context, problem: Problem) -> None:
        super().__init__(context, problem)
        assert isinstance(self.model, Anova)
        self.table, self.design = AnovaTable(context, self.model), self.model.design
        self._marginals: dict[Terms, Expr] = {}
        if problem.alternative != "two-sided":
            raise UndefinedError(
                "the effects of an ANOVA have no sides: for two levels and a direction, use t"
            )
        if "null_prior" in problem.options:
            raise InputError("anova takes no null_prior: a term has the same prior in every model")

    @cached_property
    def prior(self) -> Jzs:
        prior = self.problem.prior
        if not isinstance(prior, Jzs):
            given = "and none was given" if prior is None else f"not {prior.name}"
            raise InputError(f"anova needs the prior jzs, or jzs(fixed=..., random=...), {given}")
        return prior

    @cached_property
    def hypotheses(self) -> tuple[Terms, Terms]:
        """The fixed terms of the null and of the alternative."""
        design, null = self.design, self.problem.null
        given = self.problem.options.get("terms")
        kept = frozenset(design.terms) if given is None else design.read_terms(given)
        if not isinstance(null, str):
            if null != 0:
                raise InputError(
                    f'the null of anova is 0, or sets terms to 0 as in "{design.factors[0]} = 0"'
                )
            return frozenset(), kept
        dropped = design.read_dropped(null)
        if absent := dropped - kept:
            raise InputError(
                f"the null drops {design.model_name(absent)}, which is not in the alternative,"
                f" {design.model_name(kept)}"
            )
        return kept - dropped, kept

    @property
    def is_point(self) -> bool:
        return True

    def point(self, what: str) -> Expr:
        return S.Zero

    def described(self, terms: Terms) -> str:
        return self.design.model_name(terms) or "no fixed terms"

    @cached_property
    def marginals(self) -> tuple[Expr, Expr]:
        null, alternative = (self.table.marginal(terms, self.prior) for terms in self.hypotheses)
        reasons = (
            "The same for the null, with {}.",
            "The alternative has {}. Its effects, the mean and the error variance integrate out, and leave a"
            " mean over the variance h that each term adds, in units of the error's.",
        )
        for index, value in ((1, alternative), (0, null)):
            self.record_hypothesis(
                index, reasons[index].format(self.described(self.hypotheses[index])), value
            )
        return null, alternative

    def total(self, models: Iterable[Terms]) -> Expr:
        """The sum of their marginal likelihoods."""
        return Add(*map(self._named_marginal, models))

    def _named_marginal(self, terms: Terms) -> Expr:
        if terms not in self._marginals:
            name, value = f"m_{self.design.models.index(terms)}", self.table.marginal(terms, self.prior)
            meaning = f"The marginal likelihood of the model with {self.described(terms)}."
            self._marginals[terms] = self.context.define(name, value, meaning, positive=True)
        return self._marginals[terms]

    def compared(self, term: Term) -> tuple[list[Terms], list[Terms]]:
        return self.design.compared(term, self.problem.options.get("models") == "matched")

    def inclusion(self, term: Term) -> Expr:
        having, lacking = self.compared(term)
        return S(len(lacking)) / len(having) * self.total(having) / self.total(lacking)


@setting_for.register
def _of_anova(model: Anova, asked: Quantity, context: Context, problem: Problem) -> AnySetting:
    is_of_p = asked.name == "p_value" or problem.options.get("over") == "sellke"
    if not (is_of_p or {"terms", "models"}.intersection(asked.options)):
        raise UndefinedError(
            f"{asked.name} is not defined for anova, whose effects are integrated out: ask for a Bayes"
            " factor, bf_inclusion, posterior_null or p_value. For a bound or a power of one F test, use the"
            " model f(f, df1, df2)"
        )
    return AnovaSetting(context, problem)


@quantity(r"\mathrm{BF}_{\mathrm{incl}}", "of", "models", view=View.WHOLE)
def bf_inclusion(setting: AnySetting) -> Expr:
    """The change in odds on a term of an ANOVA, over all or matched models that are equally likely."""
    if not isinstance(setting, AnovaSetting):
        raise UndefinedError(
            f"bf_inclusion is not defined for {setting.model.name}: it is for the terms of anova"
        )
    design, given = setting.design, setting.problem.options.get("of")
    if given is None and len(design.terms) > 1:
        raise InputError(
            f"bf_inclusion needs the option of, one of: {', '.join(map(design.name, design.terms))}"
        )
    return setting.inclusion(design.terms[0] if given is None else design.read_term(given))


@frequentist.p_value.register(AnovaSetting)
def _f_test(setting: AnovaSetting) -> Expr:  # type: ignore[misc]  # the fallback is for one parameter
    """Against the error of the whole design, as in the ANOVA table, with no correction for sphericity."""
    null, alternative = setting.hypotheses
    table, dropped = setting.table, [term for term in setting.design.terms if term in alternative - null]
    strata = set(map(setting.design.stratum, dropped))
    if len(strata) > 1:
        raise UndefinedError(
            "these terms have different errors, so no one F tests them: give a null such as"
            f' "{setting.design.name(dropped[-1])} = 0"'
        )
    ratio = table.over_error(dropped)
    return BetaMass(table.error_df(strata.pop()) / 2, Add(*map(table.df, dropped)) / 2, 0, 1 / (1 + ratio))


@bic.approximation.register
def _by_strata(setting: AnovaSetting) -> Expr:
    """Each stratum is a regression of its own, on its number of independent contrasts (Masson, 2011)."""
    (null, alternative), design, table = setting.hypotheses, setting.design, setting.table
    factors = []
    for stratum in design.strata:
        inside = [term for term in design.terms if design.stratum(term) == stratum]
        if dropped := [term for term in inside if term in alternative - null]:
            unexplained = [
                1 + table.over_error([x for x in inside if x not in kept]) for kept in (alternative, null)
            ]
            extra = Add(*map(table.df, dropped))
            factors.append(
                bic.of_least_squares(
                    table.subjects * table.df(stratum), extra, unexplained[0] / unexplained[1]
                )
            )
    return Mul(*factors)
