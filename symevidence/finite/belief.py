"""Relative belief inference about a function psi of the parameter of a finite model."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from symevidence.errors import InputError, UndefinedError
from symevidence.finite.events import odds_ratio
from symevidence.finite.exact import normal_form, ratio, total
from symevidence.finite.model import Model, read_level
from symevidence.finite.order import read_order
from symevidence.finite.tables import (
    Entries,
    Event,
    Label,
    Statistic,
    Table,
    fibres,
    members,
    read_distribution,
    read_number,
    require_label,
)
from symevidence.parsing import Scalar


class Belief:
    """A model with a prior, and the parameter of interest `psi`: a function or mapping of theta.

    The prior is a mapping from parameter values, a list in the order of the model's rows, or "uniform".
    Values of psi with prior probability 0 have no relative belief ratio, and are left out of its table.
    """

    def __init__(
        self,
        model: Model | Entries,
        prior: Entries,
        psi: Statistic | None = None,
        positive: Iterable[object] = (),
    ) -> None:
        self.model = model if isinstance(model, Model) else Model(model)
        weights = _read_prior(prior, self.model)
        groups = fibres((lambda theta: theta) if psi is None else psi, weights, "psi")
        self.prior: Table = {value: total(weights[t] for t in thetas) for value, thetas in groups.items()}
        self._joint = {value: self._joint_row(weights, thetas) for value, thetas in groups.items()}
        self._marginal = self._joint_row(weights, weights)
        masses = (*weights.values(), *self.prior.values(), *self._marginal.values())
        self._order = read_order(positive, [*self.model.order.positive, *masses])

    def predictive(self, given: Label = None) -> Table:
        """The prior probability of each outcome: m(x), or m(x | psi) for a value of psi."""
        if given is None:
            return dict(self._marginal)
        self._require_possible(given)
        return {x: ratio(self._joint[given].get(x, 0), self.prior[given]) for x in self._marginal}

    def posterior(self, x: Label) -> Table:
        require_label(x, self._marginal, "outcome")
        if self._marginal[x] == 0:
            raise UndefinedError(f"the outcome {x!r} has prior probability 0, so it has no posterior")
        return {value: ratio(row.get(x, 0), self._marginal[x]) for value, row in self._joint.items()}

    def rb(self, x: Label) -> Table:
        """Posterior over prior probability, for each value of psi."""
        return {v: ratio(p, self.prior[v]) for v, p in self.posterior(x).items() if self.prior[v] != 0}

    def bayes_factor(self, x: Label, null: Event) -> Scalar:
        """In favour of `null`, which is a value of psi, a collection of them or a test of one."""
        values, posterior = members(null, self.prior, "value of psi"), self.posterior(x)
        return odds_ratio(total(self.prior[v] for v in values), total(posterior[v] for v in values))

    def strength(self, x: Label, null: Label) -> Scalar:
        """Evans' strength: the posterior probability of an RB no larger than the null's."""
        return self._rb_tail(x, null, -1)

    def strength_directional(self, x: Label, null: Label) -> Scalar:
        """Zamani's strength: as `strength`, but of an RB no smaller when the null's is above 1."""
        self._require_possible(null)
        return self._rb_tail(x, null, 1 if self._order.compare(self.rb(x)[null], 1) > 0 else -1)

    def mrbe(self, x: Label) -> tuple[Label, ...]:
        """Every maximiser of the relative belief ratio."""
        return self._order.maximisers(self.rb(x))

    def map(self, x: Label) -> tuple[Label, ...]:
        """Every maximiser of the posterior probability."""
        return self._order.maximisers(self.posterior(x))

    def plausible_region(self, x: Label, q: object = 1) -> tuple[Label, ...]:
        """The values of psi whose RB is above q."""
        floor = read_number(q, "q")
        return tuple(value for value, rb in self.rb(x).items() if self._order.compare(rb, floor) > 0)

    def plausible_content(self, x: Label, q: object = 1) -> Scalar:
        posterior = self.posterior(x)
        return total(posterior[value] for value in self.plausible_region(x, q))

    def rb_region(self, x: Label, level: object = Fraction(19, 20)) -> tuple[Label, ...]:
        """Evans' region: the values of psi whose strength is at least 1 - `level`."""
        return self._highest_until(x, self.rb(x), level, lambda sign: sign > 0)

    def hpd_region(self, x: Label, level: object = Fraction(19, 20)) -> tuple[Label, ...]:
        """The most probable values of psi, until they hold `level`. Ties enter together."""
        return self._highest_until(x, self.posterior(x), level, lambda sign: sign >= 0)

    def bias_against(self, null: Label, at: Label = None) -> Scalar:
        """The probability of data with RB(null) <= 1 when psi is `at`, by default the null."""
        return self._bias(null, null if at is None else at, -1)

    def bias_in_favor(self, null: Label, at: Label) -> Scalar:
        """The probability of data with RB(null) >= 1 when psi is `at`."""
        return self._bias(null, at, 1)

    def _joint_row(self, weights: Mapping[Label, Scalar], thetas: Iterable[Label]) -> Table:
        sums: Table = {}
        for theta in thetas:
            for x, probability in self.model.rows[theta].items():
                sums[x] = sums.get(x, 0) + weights[theta] * probability
        return {x: normal_form(mass) for x, mass in sums.items()}

    def _require_possible(self, value: Label) -> None:
        require_label(value, self.prior, "value of psi")
        if self.prior[value] == 0:
            raise UndefinedError(f"{value!r} has prior probability 0, so it has no relative belief ratio")

    def _rb_tail(self, x: Label, null: Label, side: int) -> Scalar:
        self._require_possible(null)
        rb, posterior = self.rb(x), self.posterior(x)
        return total(posterior[v] for v in rb if self._order.compare(rb[v], rb[null]) != -side)

    def _highest_until(
        self, x: Label, score: Table, level: object, enough: Callable[[int], bool]
    ) -> tuple[Label, ...]:
        wanted, posterior = read_level(level), self.posterior(x)
        chosen: set[Label] = set()
        content: Scalar = 0
        for tied in self._order.levels(score):
            chosen.update(tied)
            content = total([content, *(posterior[value] for value in tied)])
            if enough(self._order.compare(content, wanted)):
                break
        return tuple(value for value in score if value in chosen)

    def _bias(self, null: Label, at: Label, side: int) -> Scalar:
        # By the Savage-Dickey ratio, RB(null | x) is m(x | null)/m(x).
        under_null, truth = self.predictive(null), self.predictive(at)
        return total(
            p
            for x, p in truth.items()
            if p != 0 and self._order.compare(under_null[x], self._marginal[x]) != -side
        )


def _read_prior(prior: Entries, model: Model) -> Table:
    if isinstance(prior, str) and prior.strip().lower() == "uniform":
        return dict.fromkeys(model.rows, Fraction(1, len(model.rows)))
    weights = read_distribution(prior, "the prior")
    if not hasattr(prior, "items"):
        if len(weights) != len(model.rows):
            raise InputError(
                f"the prior has {len(weights)} entries, and the model has {len(model.rows)} rows"
            )
        return dict(zip(model.rows, weights.values(), strict=True))
    for theta in weights:
        require_label(theta, model.rows, "parameter value in the prior")
    return {theta: weights.get(theta, 0) for theta in model.rows}
