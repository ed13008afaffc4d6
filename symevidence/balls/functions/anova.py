"""The marginal likelihood of a balanced ANOVA under the priors of Rouder et al. (2012).

The sums of squares are independent, and each has a variance of V times the error's. An effect adds an h,
which is inverse_gamma(1/2, a), to the V of its own sum and of the effects that lie in its stratum. Given the
error's precision the strata are independent, and so are a stratum's effects given its h. The precision and a
stratum's h are summed by the trapezoid rule, and the last h is left to `anova_term`.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from flint import arb, arb_poly, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.functions.anova_term import TermMean, maclaurin
from symevidence.balls.functions.method import are_real
from symevidence.balls.functions.precision import DECLINED, exact_ends
from symevidence.balls.numbers import INF, UNIT, Rational, Real, around_zero

_MOST_DF_FOR_SERIES = 400  # with more, the integrand is a narrow peak and the trapezoid rule is quicker
_NARROW_BITS = 24  # a sum of squares known this well is taken at its middle
_SERIES_FROM_BITS = 150  # the trapezoid rule's work grows with the cube of the bits
_MAX_TERMS_PER_BIT = 8
_LEAST_SHAPE_TO_LEAP = 500  # with fewer degrees of freedom, the bounds of the tails soon serve
_ONE = arb(1)

# (a, df, sum of squares, the effects in its stratum)
GivenEffect = tuple[Real, Rational, Real, tuple["GivenEffect", ...]]


class _Effect(NamedTuple):
    a: fmpq
    df: int
    ss: fmpq
    inner: tuple["_Effect", ...]


class _Accuracy(NamedTuple):
    """What all the means of one design share, whichever effects a model has."""

    total_df: int
    bits: int
    precision: int


def anova_marginal(error_df: Rational, error_ss: Real, effects: tuple[GivenEffect, ...]) -> arb:
    """E[prod V^(-df/2) (sum ss/V)^(-n/2)], over the error and all effects; n is the sum of their df.

    Ranges of the arguments. It falls with each sum of squares, and is homogeneous in them of degree -n/2. If
    an a is multiplied by x > 1, the prior's density grows by sqrt(x) at most. Also the variances that hold
    its h grow by x at most, so that the mean falls by no more than x^(df/2) for all their df.
    """
    error = (1, error_df, error_ss, effects)
    given = list(flattened(error))
    if not are_real(*(x for effect in given for x in effect[:3])):
        return DECLINED
    if not error_ss > 0 or not all(
        a > 0 and type(df) is fmpq and df.denominator == 1 for a, df, _, _ in given
    ):
        return DECLINED
    ends = {id(x): exact_ends(x) for effect in given for x in (effect[0], effect[2])}
    ranges = {key: (max(pair[0], fmpq(0)), pair[1]) for key, pair in ends.items() if pair is not None}
    if len(ranges) < len(ends):
        return DECLINED

    def exactly(effect: GivenEffect, end: int) -> _Effect:
        a, df, ss, inner = effect
        return _Effect(ranges[id(a)][0], int(df), ranges[id(ss)][end], tuple(exactly(x, end) for x in inner))

    def log_width(x: Real) -> arb:
        low, high = ranges[id(x)]
        return arb(0) if low == high else arb((high - low) / low).log1p() if low else INF

    total_df = df_of(error)
    bits = ctx.prec - budget.spare_bits
    accuracy = _Accuracy(total_df, bits, bits + 16 + total_df.bit_length())
    with ctx.workprec(accuracy.precision):
        value = _marginal(exactly(error, 0), accuracy)
        widths = [log_width(ss) for _, _, ss, _ in given]
        fall = total_df * sum(widths) / 2
        if fall < 2.0**-_NARROW_BITS:
            value *= 1 - UNIT * fall
        else:
            value = value.union(_marginal(exactly(error, 1), accuracy))
        stretches = [(log_width(x[0]) / 2, df_of(x)) for x in given]
        least = -sum((width * df for width, df in stretches), arb(0))
        greatest = sum((width for width, _ in stretches), arb(0))
        return value * least.exp().union(greatest.exp())


def flattened(effect: GivenEffect) -> Iterator[GivenEffect]:
    yield effect
    for inner in effect[3]:
        yield from flattened(inner)


def df_of(effect: GivenEffect) -> int:
    return sum(int(df) for _, df, _, _ in flattened(effect))


class _Trapezoid:
    """The rule in u = log x, for positive mixtures of functions that grow by cos(y)^-shape off the line.

    That is, |f(u + iy)| <= cos(y)^-shape f(u + shift) for |y| < pi/2. By theorem 5.1 of Trefethen and
    Weideman (2014), a step of d then has a relative error of at most 2 cos(y)^-shape/(exp(2 pi y/d) - 1), for
    any such y.

    Each function is also s^shape times a log-convex function of s, which is x or 1/x, and so is the mixture.
    Between two points that are D apart in u, it is therefore at most the greater value times
    exp(shape D^2/8), by Hoeffding's lemma. That lets the sum leap over negligible terms.
    """

    def __init__(self, shape: float, bits: int) -> None:
        nats = 0.7 * (bits + 1)
        low, high = 0.0, min(math.pi / 2, math.sqrt(2 * nats / shape))
        for _ in range(12):  # to the y that allows the longest step
            y = (low + high) / 2
            low, high = (y, high) if shape * (y * math.tan(y) + math.log(math.cos(y))) < nats else (low, y)
        self.step = arb(2 * math.pi * y / (nats + shape * math.log1p(math.tan(y) ** 2) / 2))
        error = 2 / (arb(y).cos() ** shape * (2 * arb.pi() * y / self.step).expm1())
        self._scale = self.step / (1 + around_zero(error))
        self._tolerance, self._shape = arb(2) ** -bits, shape
        self._nodes: dict[int, arb] = {}

    def node(self, k: int) -> arb:
        if k not in self._nodes:
            self._nodes[k] = (k * self.step).exp()
        return self._nodes[k]

    def _leap(self, term: Callable[[int], arb], k: int, side: int, value: arb, most: arb) -> tuple[int, arb]:
        """A number of the terms after the k-th, which is `value`, and a bound of their sum below `most`."""
        room = float((most / value.upper()).log()) - 20
        count = int(math.sqrt(6 * room / self._shape) / float(self.step)) if 0 < room < math.inf else 0
        if count > 3:
            stride = 1 << (count.bit_length() - 1)
            count = stride - side * k % stride  # other sums then land on the same nodes
            budget.check(100)
            rise = (self._shape * (count * self.step) ** 2 / 8).exp()
            if (part := count * rise * value.max(term(k + side * count))) < most:
                return count, part.upper()
        return 0, arb(0)

    def integral(self, term: Callable[[int], arb], near: arb, beyond: Callable[[int, int], arb]) -> arb:
        """Summed outwards from the node at `near`. `beyond(k, side)` bounds the terms on that side of k."""
        start = round(float(near.log() / self.step))
        total, tolerance = term(start), self._tolerance
        for side in (1, -1):
            k, count = start, 0
            while True:
                k += side
                value = term(k)
                total += value
                negligible = tolerance * total
                if value < negligible:
                    if (tail := beyond(k, side)) < negligible:
                        break
                    if self._shape > _LEAST_SHAPE_TO_LEAP and (count or not k & 7):
                        count, part = self._leap(term, k, side, value, negligible / 256)
                        k, total = k + side * count, total + UNIT * part
                if not k & 15:
                    budget.check(100)
            total += UNIT * tail
        return total * self._scale


@lru_cache(maxsize=64)
def _trapezoid(shape: float, bits: int, precision: int) -> _Trapezoid:
    return _Trapezoid(shape, bits)


def _likelihood_bound(df: int, scaled_ss: arb, least: arb, greatest: arb | None = None) -> arb:
    """The log of the greatest value of V^(-df/2) exp(-scaled_ss/V) for V in a range."""
    variance = (2 * scaled_ss / df).max(least)
    if greatest is not None:
        variance = variance.min(greatest)
    return -df * variance.log() / 2 - scaled_ss / variance


@lru_cache(maxsize=512)
def _marginal(error: _Effect, accuracy: _Accuracy) -> arb:
    """The mean, with Q^(-n/2) written as the integral of t^(n/2) exp(-tQ)/Gamma(n/2) over log t.

    A mixture of such integrands has the shape n/2, since |exp(-tQ e^(iy))| = exp(-tQ cos y). For the tails,
    each effect's likelihood is replaced by its greatest value over V >= 1. That bound is log-concave in log
    t, so it falls away at least geometrically.
    """
    shape, error_ss = accuracy.total_df / 2, arb(error.ss)
    if not error.inner:
        return error_ss**-shape
    if accuracy.bits >= _SERIES_FROM_BITS and (value := _by_series(error, accuracy)).is_finite():
        return value
    rule = _trapezoid(shape, accuracy.bits, accuracy.precision)
    spread = min(4.0, 1 + 2 * math.sqrt(0.7 * accuracy.bits / error.df))
    means = [_means(effect, 0, accuracy).at(0, _ONE, spread) for effect in error.inner]
    sums = [(int(df), arb(ss)) for effect in error.inner for _, df, ss, _ in flattened(effect)]
    log_step = rule.step * shape

    def term(k: int) -> arb:
        t = rule.node(k)
        value = (k * log_step - t * error_ss).exp()
        for mean in means:
            value *= mean(k, t)
        return value

    def log_bound(k: int) -> arb:
        t = rule.node(k)
        return sum((_likelihood_bound(df, t * ss, _ONE) for df, ss in sums), k * log_step - t * error_ss)

    def beyond(k: int, side: int) -> arb:
        first, second = log_bound(k + side), log_bound(k + 2 * side)
        return first.exp() / -(second - first).expm1() if second < first else INF

    pooled_df, pooled_ss = error.df, error_ss
    for df, ss in sums:
        if ss * pooled_df < pooled_ss * df:  # an effect with F below 1 behaves as more error
            pooled_df, pooled_ss = pooled_df + df, pooled_ss + ss
    return rule.integral(term, pooled_df / (2 * pooled_ss), beyond) / arb(shape).gamma()


def _by_series(error: _Effect, accuracy: _Accuracy) -> arb:
    """Where no effect lies in another's stratum: each is expanded in t, and t is integrated term by term.

    Let R be the effects' share of the total sum of squares. As each effect's moments fall, the K-th term is
    at most (n/2)_K R^K/K! times the first. From the last term on, those bounds fall at least geometrically.
    """
    shape, total = arb(accuracy.total_df) / 2, error.ss + sum(effect.ss for effect in error.inner)
    if any(effect.inner or effect.df > _MOST_DF_FOR_SERIES for effect in error.inner):
        return DECLINED
    share, tolerance = arb(1 - error.ss / total), arb(2) ** -accuracy.bits
    length, bound = 0, arb(1)
    while not (length > 1 and bound < tolerance):
        length, bound = length + 1, bound * share * (shape + length) / (length + 1)
        if length > _MAX_TERMS_PER_BIT * accuracy.bits:
            return DECLINED
    product = arb_poly([1])
    for effect in error.inner:
        budget.check(30 * length)
        factor = maclaurin(effect.df, arb(effect.a), length)(arb_poly([0, arb(effect.ss / total)]))
        product = (product * factor).truncate(length)
    value, rising = UNIT * product[0] * bound / (1 - share * (shape + length) / (length + 1)), arb(1)
    for k, coefficient in enumerate(product.coeffs()):
        value, rising = value + rising * coefficient, rising * (shape + k)
    return value * arb(total) ** -shape


class _Means:
    """An effect's `_Mean` at each node of its stratum's rule. Models that have the effect share them."""

    def __init__(self, effect: _Effect, accuracy: _Accuracy) -> None:
        self._effect, self._accuracy = effect, accuracy
        self._known: dict[int, _Mean] = {}

    def at(self, k: int, base: arb, spread: float) -> "_Mean":
        if k not in self._known:
            self._known[k] = _Mean(self._effect, base, self._accuracy, spread)
        return self._known[k]


@lru_cache(maxsize=128)
def _means(effect: _Effect, stratum_df: int, accuracy: _Accuracy) -> _Means:
    """`stratum_df` fixes the nodes, and is 0 in the error's stratum."""
    return _Means(effect, accuracy)


class _Mean:
    """The mean of V^(-df/2) exp(-t ss/V), times the like for the inner effects, where V = base + h.

    In log h the integrand is a mixture of h^(-1/2) exp(-a/h) prod (c + h)^(-df/2) exp(-x/(c + h)) with c > 0.
    Let w = c + h e^(iy). Then |w| >= c cos y + h, and Re(1/w) >= 1/(c + h/cos y). So the shape is (1 + df)/2
    for all the df, and the shift is -log cos y.
    """

    def __init__(self, effect: _Effect, base: arb, accuracy: _Accuracy, spread: float) -> None:
        self._a, self._df, self._ss = arb(effect.a), effect.df, arb(effect.ss)
        self._base, self._spread = base, spread
        self._values: dict[int, arb] = {}
        if not effect.inner and effect.df <= _MOST_DF_FOR_SERIES:
            series = TermMean(effect.df, self._a / base, base ** (-effect.df / 2), accuracy.bits, spread)
            rate = self._ss / base
            self._compute: Callable[[int, arb], arb] = lambda _, t: series(t * rate)
            return
        all_df = df_of(effect)
        self._rule = _trapezoid((1 + all_df) / 2, accuracy.bits, accuracy.precision)
        self._inner = [_means(inner, all_df, accuracy) for inner in effect.inner]
        self._inner_sums = [(inner.df, arb(inner.ss)) for inner in effect.inner]
        self._nodes: dict[int, tuple[arb, arb, list[_Mean]]] = {}
        self._compute = self._sum

    def __call__(self, index: int, t: arb) -> arb:
        """`t` is the node with this index of the rule for the error's precision."""
        value = self._values.get(index)
        if value is None:
            value = self._values[index] = self._compute(index, t)
        return value

    def _node(self, k: int) -> tuple[arb, arb, "list[_Mean]"]:
        h = self._rule.node(k)
        variance = self._base + h
        weight = (self._a / (arb.pi() * h)).sqrt() * (-self._a / h).exp() * variance ** (-self._df / 2)
        inner = [means.at(k, variance, self._spread) for means in self._inner]
        self._nodes[k] = weight, -self._ss / variance, inner
        return self._nodes[k]

    def _sum(self, index: int, t: arb) -> arb:
        """For the tails, the likelihood is at its greatest, and the prior's weights are summed.

        Times the step, those above h come to less than their integral, 2 sqrt(a/(pi h)). Those below come to
        erfc(sqrt(a/h)) at most if h is below the mode 2a, and always to 1 + step/4 at most. Both are less
        than (2 + step) exp(-a/h) there.
        """
        a, df, base, nodes, step = self._a, self._df, self._base, self._nodes, self._rule.step

        def term(k: int) -> arb:
            weight, rate, inner = nodes.get(k) or self._node(k)
            value = weight * (t * rate).exp()
            for mean in inner:
                value *= mean(index, t)
            return value

        def beyond(k: int, side: int) -> arb:
            h = self._rule.node(k)
            least, greatest = (base + h, None) if side > 0 else (base, base + h)
            log_bound = _likelihood_bound(df, t * self._ss, least, greatest)
            for inner_df, ss in self._inner_sums:
                log_bound += _likelihood_bound(inner_df, t * ss, least)
            weights = 2 * (a / (arb.pi() * h)).sqrt() if side > 0 else (2 + step) * (-a / h).exp()
            return weights * log_bound.exp() / step

        budget.check(100 + 400 * len(self._inner))
        pressed_down = (2 * a * base * base / df).root(3).min(2 * a)  # the mode if the data ask for h = 0
        if df > _MOST_DF_FOR_SERIES and (fall := df / (2 * base) - t * self._ss / (base * base)) > 0:
            pressed_down = pressed_down.min((a / fall).sqrt())  # and if they ask for less
        return self._rule.integral(term, (2 * (t * self._ss + a) / (df + 1) - base).max(pressed_down), beyond)
