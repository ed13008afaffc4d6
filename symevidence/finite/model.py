"""A statistical model with finitely many parameter values and outcomes, and likelihood inference in it."""

from collections.abc import Iterable
from fractions import Fraction

from symevidence.errors import InputError, UndefinedError
from symevidence.finite.exact import ratio, total
from symevidence.finite.order import Order, read_order
from symevidence.finite.tables import (
    Entries,
    Event,
    Label,
    Statistic,
    Table,
    check_formulas,
    check_size,
    fibres,
    labelled,
    members,
    read_distribution,
    read_number,
    require_label,
)
from symevidence.parsing import Scalar
from symevidence.parsing.arithmetic import is_rational


class Model:
    """A table with one row for each parameter value: the probabilities of the outcomes under it.

    Rows are mappings, in which a missing outcome has probability 0, or lists, whose outcomes are 0, 1, 2...
    An entry that holds symbols is taken to be positive, as is every formula listed in `positive`.
    """

    def __init__(self, table: Entries, positive: Iterable[object] = ()) -> None:
        if hasattr(table, "columns"):
            raise InputError('a data frame can be read either way round; pass frame.to_dict("index")')
        given = labelled(table, "the model's table")
        self.rows: dict[Label, Table] = {}
        entries = 0
        for theta, row in given.items():
            self.rows[theta] = read_distribution(row, f"the row for {theta!r}")
            check_size(entries := entries + len(self.rows[theta]))
        if len(lengths := {len(self.rows[t]) for t, row in given.items() if not hasattr(row, "items")}) > 1:
            raise InputError(
                f"the rows differ in length: some have {min(lengths)} entries, some {max(lengths)}"
            )
        self._columns: dict[Label, Table] = {}
        for theta, row in self.rows.items():
            for x, probability in row.items():
                self._columns.setdefault(x, {})[theta] = probability
        self.order: Order = read_order(positive, (p for row in self.rows.values() for p in row.values()))
        check_formulas(self.order.positive)

    def __repr__(self) -> str:
        return f"Model({self.rows})"

    @property
    def parameters(self) -> tuple[Label, ...]:
        return tuple(self.rows)

    @property
    def outcomes(self) -> tuple[Label, ...]:
        """The outcomes that some parameter value makes possible."""
        return tuple(x for x, column in self._columns.items() if any(p != 0 for p in column.values()))

    def event(self, event: Event) -> frozenset[Label]:
        return members(event, self._columns, "outcome")

    def probability(self, event: Event, theta: Label) -> Scalar:
        require_label(theta, self.rows, "parameter value")
        return total(self.rows[theta].get(x, 0) for x in self.event(event))

    def likelihood(self, x: Label) -> Table:
        require_label(x, self._columns, "outcome")
        if all(p == 0 for p in self._columns[x].values()):
            raise UndefinedError(f"the outcome {x!r} has probability 0 under every parameter value")
        return {theta: self._columns[x].get(theta, 0) for theta in self.rows}

    def profile_likelihood(self, x: Label, psi: Statistic) -> Table:
        """For each value of psi(theta), the largest likelihood among the thetas that give it."""
        likelihood = self.likelihood(x)
        groups = fibres(psi, self.rows, "psi")
        return {value: self.order.largest(likelihood[t] for t in thetas) for value, thetas in groups.items()}

    def relative_likelihood(self, x: Label, psi: Statistic | None = None) -> Table:
        """The likelihood over its maximum; with `psi`, the profile likelihood over its maximum."""
        likelihood = self.likelihood(x) if psi is None else self.profile_likelihood(x, psi)
        top = self.order.largest(likelihood.values())
        return {value: ratio(height, top) for value, height in likelihood.items()}

    def mle(self, x: Label, psi: Statistic | None = None) -> tuple[Label, ...]:
        """Every maximiser of the likelihood."""
        return tuple(value for value, height in self.relative_likelihood(x, psi).items() if height == 1)

    def likelihood_region(
        self, x: Label, level: object = Fraction(1, 8), psi: Statistic | None = None
    ) -> tuple[Label, ...]:
        """The values whose relative likelihood is at least `level`."""
        floor = read_level(level)
        relative = self.relative_likelihood(x, psi)
        return tuple(value for value, height in relative.items() if self.order.compare(height, floor) >= 0)

    def p_value(self, x: Label, theta: Label, statistic: Statistic | None = None) -> Scalar:
        """The probability of a statistic at least as large as at x; without one, of outcomes no likelier."""
        require_label(theta, self.rows, "parameter value")
        require_label(x, self._columns, "outcome")
        if statistic is None:
            size = {y: -self.rows[theta].get(y, 0) for y in self._columns}
        else:
            groups = fibres(statistic, self._columns, "the statistic")
            size = {y: read_number(value, "the statistic") for value, ys in groups.items() for y in ys}
        return self.probability([y for y in size if self.order.compare(size[y], size[x]) >= 0], theta)

    def confidence_region(self, x: Label, level: object = Fraction(19, 20)) -> tuple[Label, ...]:
        """The parameter values whose p-value is above 1 - `level`."""
        alpha = 1 - read_level(level)
        return tuple(theta for theta in self.rows if self.order.compare(self.p_value(x, theta), alpha) > 0)

    def marginal(self, statistic: Statistic) -> "Model":
        """The model for a function of the outcome."""
        groups = fibres(statistic, self.outcomes, "the statistic")
        rows = {t: {value: self.probability(xs, t) for value, xs in groups.items()} for t in self.rows}
        return Model(rows, self.order.positive)

    def conditional(self, event: Event) -> "Model":
        """The model given that the outcome is in `event`."""
        inside = self.event(event)
        rows = {}
        for theta, row in self.rows.items():
            if (mass := self.probability(list(inside), theta)) == 0:
                raise UndefinedError(f"the event has probability 0 under {theta!r}")
            rows[theta] = {x: ratio(p, mass) for x, p in row.items() if x in inside}
        return Model(rows, self.order.positive)


def read_level(level: object) -> Scalar:
    number = read_number(level, "level")
    if is_rational(number) and not 0 <= number <= 1:
        raise InputError(f"level must be between 0 and 1, not {number}")
    return number
