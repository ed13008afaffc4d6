"""What a table needs beyond its recipe: a check of the prior, and the plan that fixes both margins."""

from functools import cached_property

from sympy import Dummy, Expr, Min, Mul, S, Sum, binomial, gamma

from symevidence.calculus.context import Context
from symevidence.errors import UndefinedError
from symevidence.evidence import frequentist
from symevidence.evidence.bayes_factor import BAYES_FACTORS
from symevidence.evidence.quantity import Quantity
from symevidence.evidence.setting import AnySetting
from symevidence.evidence.views import setting_for
from symevidence.models.contingency import Contingency, concentration
from symevidence.models.several import SeveralParameters
from symevidence.problem.problem import Problem


class FixedMargins(AnySetting):
    """Given both margins, a 2 x 2 table has one free count. Under independence it is hypergeometric."""

    model: Contingency

    @property
    def is_point(self) -> bool:
        return True

    @cached_property
    def marginals(self) -> tuple[Expr, Expr]:
        context, a = self.context, concentration(self.problem.prior)
        self.model.sharp_null(context, self.problem.null, None, self.problem.options.get("null_prior"))
        (first, right), (below, last) = self.model.counts
        null = binomial(first + right, first) * binomial(below + last, below)
        null /= binomial(self.model.n, first + below)
        self.record_hypothesis(0, "The hypergeometric probability of the table.", null)

        def weight(shift: Expr) -> Expr:
            cells = first + shift, right - shift, below - shift, last + shift
            return Mul(*(gamma(count + a) / gamma(count + 1) for count in cells))

        k = Dummy("k", integer=True)
        lo, hi = -Min(first, last, evaluate=False), Min(right, below, evaluate=False)
        alternative = 1 / (hi - lo + 1) if a == 1 else weight(S.Zero) / Sum(weight(k), (k, lo, hi))
        reason = "The table's Dirichlet-multinomial probability, over that of all tables with its margins."
        self.record_hypothesis(1, reason, alternative)
        return null, alternative


@frequentist.p_value.register(FixedMargins)
def _fisher(setting: FixedMargins) -> Expr:  # type: ignore[misc]  # the fallback is for one parameter
    return setting.model.test(setting.context, setting.problem.null, setting.problem.alternative)


@setting_for.register
def _of_table(model: Contingency, asked: Quantity, context: Context, problem: Problem) -> AnySetting:
    is_factor = asked.name in BAYES_FACTORS or (asked.name == "rb" and "of" not in problem.options)
    if asked.name != "p_value" and problem.alternative != "two-sided":
        raise UndefinedError(
            "dependence in a table has no sides: for two rates and a direction, use two_binomials"
        )
    if model.fixed == "both":
        if not (asked.name in BAYES_FACTORS or asked.name == "p_value"):
            raise UndefinedError(
                f"{asked.name} is not defined with both margins fixed, where the cells' probabilities are not"
                " parameters: ask for a Bayes factor or p_value, or use fixed=total"
            )
        return FixedMargins(context, problem)
    if is_factor and problem.null == model.default_null:
        sizes = {"rows": len(model.counts), "columns": len(model.counts[0])}
        least = 1 - S.One / sizes.get(model.fixed, max(sizes.values()))
        message = "for its margins to have a prior, this table needs dirichlet(a) with a above {b}, not {a}"
        context.require(concentration(problem.prior), ">", least, message)
    return setting_for.dispatch(SeveralParameters)(model, asked, context, problem)
