"""A table of counts, against the independence of its rows and columns, with Gunel and Dickey's (1974) priors.

`fixed` says what the sampling plan fixed: none, the total, the rows, the columns, or both (for 2 x 2).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from sympy import Add, Expr, S, Symbol, oo

from symevidence.balls.compiler import Guard
from symevidence.calculus.context import Context
from symevidence.calculus.families import COUNT, Argument, Kind, argument, list_of
from symevidence.distributions.base import Prior
from symevidence.distributions.dirichlet import Dirichlet
from symevidence.distributions.gamma import Gamma
from symevidence.distributions.multinomial import Multinomial
from symevidence.distributions.poisson import Poisson
from symevidence.distributions.statements import Law, Name
from symevidence.errors import InputError, LimitError, UndefinedError, choice
from symevidence.limits import MAX_CELLS
from symevidence.models.base import Wording
from symevidence.models.several import Recipe, Sharp
from symevidence.special import GammaMass
from symevidence.special.joint import FisherTest

PLANS = ("none", "total", "rows", "columns", "both")
ROW, COLUMN, RATE, THETA = Name("r"), Name("c"), Name("lambda"), Name("theta")
_SIDES = {"two-sided": 0, "greater": 1, "less": -1}


def _read_plan(given: Any) -> str:
    return choice("sampling plan", given.name if isinstance(given, Symbol) else given, PLANS)


def _is_margin(labels: Any) -> bool:
    return len(labels) > 2 and str(labels[-1]).strip().lower() in ("all", "total", "sum")


def _read_table(given: Any) -> Any:
    if hasattr(given, "columns") and any(map(_is_margin, (given.index, given.columns))):
        raise InputError("the last row or column holds totals, and not counts; drop it")
    rows = given.to_numpy() if hasattr(given, "to_numpy") else given  # a DataFrame would give its headings
    try:
        return list_of(list_of(COUNT)).read(rows)
    except InputError as error:
        raise type(error)(
            str(error).replace("a list, such as [1, 2, 3]", "rows, such as [[3, 4], [6, 9]]")
        ) from None


@dataclass(frozen=True, repr=False)
class Contingency(Recipe):
    name = "contingency"
    wording = Wording(
        "a contingency table",
        ("The table of counts is {counts}, row by row. Fixed by design: {fixed}.",),
        "counts=y",
    )
    rb_is_bayes_factor = True
    named_nulls = ("independence",)
    default_null = "independence"
    counts: Argument = argument(Kind(COUNT.description, COUNT.bounds, whole=True, read=_read_table))
    fixed: str = argument(Kind("a sampling plan", read=_read_plan), "total")

    def __post_init__(self) -> None:
        super().__post_init__()
        widths = list(map(len, self.counts))
        if len(set(widths)) > 1:
            raise InputError(
                f"the rows of contingency must be equally long, not {', '.join(map(str, widths))}"
            )
        if len(widths) < 2 or widths[0] < 2:
            raise InputError("contingency needs at least two rows and two columns")
        if sum(widths) > MAX_CELLS:
            raise LimitError(f"contingency is limited to {MAX_CELLS} cells, not {sum(widths):,}")
        if self.fixed == "both" and widths != [2, 2]:
            raise InputError(f"fixed=both is for 2 x 2 tables, not {len(widths)} x {widths[0]}")

    def other_conventions(self) -> Iterator[tuple[str, Self]]:
        is_two_by_two = len(self.counts) == len(self.counts[0]) == 2
        for plan in PLANS:
            if plan != self.fixed and (plan != "both" or is_two_by_two):
                yield f"another sampling plan (fixed={plan})", self.replace(fixed=plan)

    @property
    def _groups(self) -> tuple[tuple[Expr, ...], ...]:
        """The table, turned so that any fixed margin is that of its rows."""
        return tuple(zip(*self.counts, strict=True)) if self.fixed == "columns" else self.counts

    @property
    def _cells(self) -> dict[tuple[int, int], Expr]:
        return {(i, j): count for i, row in enumerate(self.counts, 1) for j, count in enumerate(row, 1)}

    @property
    def n(self) -> Expr:
        return Add(*self._cells.values())

    @property
    def parameters(self) -> tuple[Name, ...]:  # type: ignore[override]
        if self.fixed in ("rows", "columns"):
            return tuple(Name(f"theta_{i + 1}") for i in range(len(self._groups)))
        return (THETA, RATE) if self.fixed == "none" else (THETA,)

    def observations(self) -> dict[Name, tuple[Law, Any]]:
        """Independent Poisson counts are a Poisson total, shared out by a multinomial."""
        if THETA not in self.parameters:
            pairs = enumerate(zip(self.parameters, self._groups, strict=True), 1)
            return {Name(f"y_{i}"): (Multinomial.of(shares), counts) for i, (shares, counts) in pairs}
        cells: dict[Name, tuple[Law, Any]] = {Name("y"): (Multinomial.of(THETA), tuple(self._cells.values()))}
        return cells | {Name("total"): (Poisson.of(RATE), self.n)} if self.fixed == "none" else cells

    def priors(self, prior: Prior) -> dict[Name, Law]:
        if self.fixed != "none" or not isinstance(prior, Dirichlet):
            return super().priors(prior)
        a = concentration(prior)
        return {THETA: prior, RATE: self._of_rate(len(self._cells) * a, a)}

    def _of_rate(self, shape: Expr, a: Expr) -> Gamma:
        """A prior for the expected total. Under the alternative, its mean is the total that was seen."""
        return Gamma.of(shape, len(self._cells) * a / self.n)

    def standard(self, context: Context) -> "Contingency":
        if self.fixed == "none":
            context.require(self.n, ">", 0, "with fixed=none, contingency needs a count above zero")
        return self

    def sharp_null(self, context: Context, null: Any, prior: Prior | None, null_prior: Prior | None) -> Sharp:
        """A margin's prior is that of the cells, given independence."""
        if null != "independence":
            raise InputError('the null of contingency is "independence"')
        if null_prior is not None:
            raise InputError(
                "contingency takes no null_prior: the margins' priors follow from that of the cells"
            )
        a = concentration(prior) if isinstance(prior, Dirichlet) else S.One
        rows, columns = len(self._groups), len(self._groups[0])
        priors: dict[Name, Prior] = {COLUMN: Dirichlet.of(rows * (a - 1) + 1)}
        if self.fixed in ("rows", "columns"):
            return Sharp(dict.fromkeys(self.parameters, COLUMN), priors, lengths={COLUMN: columns})
        priors[ROW], lengths = Dirichlet.of(columns * (a - 1) + 1), {ROW: rows, COLUMN: columns}
        shares = tuple(Name(f"r_{i}") * Name(f"c_{j}") for i, j in self._cells)
        if self.fixed == "none":
            priors[RATE] = self._of_rate(rows * columns * a - (rows - 1) * (columns - 1), a)
        return Sharp({THETA: shares}, priors, lengths=lengths)

    def test(self, context: Context, null: Any, alternative: str) -> Expr:
        """Fisher's exact test if both margins are fixed, and else Pearson's, with no correction."""
        self.sharp_null(context, null, None, None)
        if self.fixed == "both":
            return FisherTest(*self.counts, _SIDES[alternative])
        if alternative != "two-sided":
            raise UndefinedError(
                "Pearson's test has no sides: for a 2 x 2 table use fixed=both, or two_binomials"
            )
        rows, columns = (
            [context.define(name, Add(*line), positive=True) for line in lines]
            for name, lines in (("row", self.counts), ("column", zip(*self.counts, strict=True)))
        )
        for total in (*rows, *columns):
            if not context.check(Guard(total, ">")):
                raise UndefinedError("Pearson's test needs a count in every row and in every column")
        fit = Add(*(count**2 / (rows[i - 1] * columns[j - 1]) for (i, j), count in self._cells.items()))
        statistic = context.define("chi2", self.n * (fit - 1), "Pearson's statistic.", nonnegative=True)
        return GammaMass(S(len(rows) - 1) * (len(columns) - 1) / 2, statistic / 2, oo)


def concentration(prior: Prior | None) -> Expr:
    if not isinstance(prior, Dirichlet) or type(prior.alphas) is tuple:
        raise InputError(
            "the Bayes factor of contingency needs the prior dirichlet(a), with one a for every cell"
        )
    return prior.alphas
