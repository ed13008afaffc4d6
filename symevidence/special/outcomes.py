"""Sets of outcomes and of cells, found with no assumption on their shape; and the least sample size."""

from typing import ClassVar

from symevidence.special.binders import Binder, LevelSet, UnimodalSet
from symevidence.special.functions import Special


class NoncentralBelow(Special):
    """NoncentralBelow(nu, shift, c): the probability that a noncentral t is below c."""

    template = r"T_{{{0}; {1}}}\left({2}\right)"
    meaning = r"T_{\nu; \lambda}", "is the noncentral t distribution function"
    analytic_in = ()


class RatioSet(UnimodalSet):
    """A UnimodalSet whose f is a ratio of two marginals, with a likelihood ratio that is monotone in x.

    Towards an end of the range, each integral in f therefore tends to that of its integrand's limit, by
    monotone convergence.
    """


class CellSet(LevelSet):
    """CellSet(f, j, lo, hi, level, (), closed, sets, centre, width): the cells j with f > level, or >=.

    Cell j is centre + (j +- 1/2) width, and f is a weighted mean over it of some function. `sets` are where
    that function is above the level. Cell 0 is exactly at the level.
    """

    @property
    def relation(self) -> str:  # type: ignore[override]
        return ">=" if self.args[6] else ">"


class CountSet(LevelSet):
    """CountSet(f, k, lo, hi, level, anchors, closed, probability): the whole k with f > level, or >=.

    Each is tried, until the rest have next to no `probability`.
    """

    @property
    def relation(self) -> str:  # type: ignore[override]
        return ">=" if self.args[6] else ">"


class ExcessSet(LevelSet):
    """ExcessSet(f, x, lo, hi, level, (), a, b, mass): where one density, f, is above another, `level`.

    `mass` is the probability from a to b. The set is left unknown where that is next to nothing.
    """

    bound_positions = (1, 6, 7)


class StudentSet(LevelSet):
    """StudentSet(f, x, lo, hi, level, (), a, b, mass, theta, df, se, centre, hypotheses): where f > level.

    x is theta plus a Student error. f is above the level where the ratio of its densities under two
    hypotheses is. Each of those is (its density over that at theta = centre, the terms of its prior, the
    point masses). `mass` is as in an ExcessSet.
    """

    bound_positions = (1, 6, 7, 9)


class Floor(Binder):
    """A bound below a probability, its first argument, at every size from n to m, its next two.

    The probability is the SetMass of an interval. `evidence.growth` has the proofs.
    """

    bound_positions: ClassVar[tuple[int, ...]] = ()
    latex_template = r"\min_{{[{1}, {2}]}} {0}"
    text_template = "min({0}, from {1} to {2})"


class SumFloor(Floor):
    """SumFloor(probability, n, m, mean): for a sum of terms that are not negative, with this null mean."""


class GammaFloor(Floor):
    """GammaFloor(probability, n, m, mean, x, form, is_below, is_count): a closer one for some such sums.

    `form` has the shapes and the threshold of the tail from x upwards: see `balls.gamma_floors`.
    """

    bound_positions = (4,)


class EstimateFloor(Floor):
    """EstimateFloor(probability, n, m, share, x, carried): for a statistic whose estimate concentrates.

    An end x of the interval stands for one between the two outcomes `carried`, at the size m.
    """

    bound_positions = (4,)


class LeastSize(Binder):
    """LeastSize(exprs, n, start, bound, stop, strictly, last, floors): a whole number n.

    It is the first at which all exprs are at most the bound (or below it, if `strictly`), and is infinite
    if there is none from `start` to `stop`. `floors`, if any are given, are for each expr a rough and a close
    bound below it, at every size from n to `last`.
    """

    bound_positions = (1, 6)
    latex_template = r"\min\left\{{{1} \ge {2} : \max{0} \le {3}\right\}}"
    text_template = "min{{{1} >= {2}: max{0} <= {3}}}"
