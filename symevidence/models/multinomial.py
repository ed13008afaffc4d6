"""Counts in two or more cells. The parameters are the probabilities of the cells."""

from dataclasses import dataclass

from sympy import Add, Expr, Mul, S, gamma

from symevidence.calculus.families import COUNT, argument, list_of
from symevidence.errors import InputError, LimitError
from symevidence.limits import MAX_CELLS
from symevidence.models.several import SeveralParameters
from symevidence.parsing.arithmetic import Scalar


@dataclass(frozen=True, repr=False)
class Multinomial(SeveralParameters):
    name = "multinomial"
    space = (S.Zero, S.One)
    includes_ends = True
    named_nulls = ("equal", "hardy_weinberg")
    counts: tuple[Scalar, ...] = argument(list_of(COUNT))

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.counts) < 2:
            raise InputError("multinomial needs counts for at least two cells")
        if len(self.counts) > MAX_CELLS:
            raise LimitError(f"multinomial is limited to {MAX_CELLS} cells, not {len(self.counts):,}")

    def joint_density(self, *parameters: Expr) -> Expr:
        cells = zip(parameters, self.counts, strict=True)
        return gamma(Add(*self.counts) + 1) * Mul(*(cell**count / gamma(count + 1) for cell, count in cells))
