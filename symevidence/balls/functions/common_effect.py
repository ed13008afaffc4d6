"""Several t tests with one effect and a centred Cauchy prior, from each study's Maclaurin series.

A study contributes exp(-y^2/2) K(y) at y = c delta, where K(y) = E[exp(uy)] for a chi variable u on nu + 1
degrees of freedom. Its coefficients are positive, and K(y) <= exp(y sqrt(nu + 1) + y^2/2) for y > 0, as u is
the length of a normal vector.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from flint import arb, arb_poly, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.functions.chi_series import chi_series, log_length
from symevidence.balls.functions.g_prior_series import scaled_expint
from symevidence.balls.functions.precision import DECLINED
from symevidence.balls.numbers import UNIT, Real, around_zero, sign

_QUICK_TERMS_PER_BIT = 4  # past this, the trapezoid rule is faster than one series
# Past these, the general quadrature is faster.
_MAX_TERMS, _MAX_NODES_PER_BIT, _MAX_EXPLAINED = 2000, 3, 0.97
_BITS_PER_SCALE = 6  # with more bits than this times a, the prior's poles force short steps on that rule
_SLACK = 1 + 1e-9  # covers the rounding of the floats in a bound


class _Growth(NamedTuple):
    """Some studies' product is at most exp(linear x + square x^2), coefficients in size, for x > 0."""

    linear: float
    square: float


def _length(part: _Growth, whole: _Growth, nats: float) -> int:
    """How many terms of the part's product leave an error of at most exp(-nats), under the weight exp(-x^2).

    For q > 1, its terms from the K-th on are at most q^-K times its value at qx. With the other studies and
    the weight, that is q^-K exp(bx - dx^2) <= q^-K exp(b^2/4d). Any q serves, and this one is near the best.
    """
    (linear, square), room, root = part, 1 - whole.square, math.sqrt(nats)
    step = root / (linear / math.sqrt(room) + 1e-3)
    q = min(1 + 0.9 * step, math.sqrt(1 + room * root / ((square + 1e-9) * (2 * root + 2 * whole.linear))))
    b, d = whole.linear + (q - 1) * linear, room - (q * q - 1) * square
    return int((nats + b * b / (4 * d)) / math.log(q)) + 2


class _Study(NamedTuple):
    """It contributes K(cx), for n = nu + 1. `growth.square` is at least c^2/2, and `side` is c's sign."""

    n: fmpq
    square: Real  # t^2 w
    t: Real
    w: Real
    growth: _Growth
    side: int

    def series(self, half: arb, length: int, is_log: bool = False) -> arb_poly:
        """In x, where `half` is A/2."""
        known = chi_series(int(self.n.p), int(self.n.q), length, is_log)
        return known(arb_poly([0, self.t * (self.w / half).sqrt()]))


def _product(studies: list[_Study], half: arb, whole: _Growth, nats: float) -> tuple[arb_poly, _Growth]:
    """By halves, as a few studies need fewer terms than all of them do."""
    if len(studies) == 1:
        growth = studies[0].growth
        return studies[0].series(half, _length(growth, whole, nats)), growth
    middle = len(studies) // 2
    (left, first), (right, second) = (
        _product(part, half, whole, nats) for part in (studies[:middle], studies[middle:])
    )
    growth = _Growth(first.linear + second.linear, first.square + second.square)
    return (left * right).truncate(_length(growth, whole, nats)), growth


@lru_cache(maxsize=64)
def _gammas(odd: int, count: int, precision: int) -> list[arb]:
    with ctx.workprec(precision):
        shape = (1 + odd) / 2
        return list(accumulate((shape + k for k in range(count)), mul, initial=arb(shape).gamma()))


def _moments(a: arb, odd: int, count: int) -> list[arb]:
    """Twice the integrals m(k) of x^(2k + odd) exp(-x^2)/(x^2 + a) over x > 0, for an exact a.

    They obey m(k + 1) + a m(k) = Gamma(k + (1 + odd)/2). While k is well below a this contracts backwards,
    and may start from a crude ball. Forwards it needs more precision.
    """
    size = float(a)
    if size > 1.5 * count:
        gammas = _gammas(odd, count | 31, ctx.prec)
        moment = UNIT * gammas[count] / a
        return [moment := (gamma - moment) / a for gamma in gammas[count - 1 :: -1]][::-1]
    steps = min(count, size)
    lost = int(1.45 * steps * (1 + math.log(size / steps))) + count.bit_length()
    with ctx.workprec((ctx.prec + lost) | 63):
        gammas = _gammas(odd, count | 31, ctx.prec)
        moment = gammas[0] * scaled_expint(a.fmpq(), odd)
        return [moment, *[moment := gamma - a * moment for gamma in gammas[:count]]]


@dataclass
class _Mean:
    """The mean of exp(-x^2) prod K(cx), where x is Cauchy with the squared scale a."""

    precision: Real
    scale_squared: Real
    studies: list[_Study]
    a: float  # no more than the true one
    bits: int

    def __post_init__(self) -> None:
        growths = [study.growth for study in self.studies]
        self.whole = _Growth(*map(sum, zip(*growths, strict=True)))
        self.signed = sum(
            [part.linear * study.side for part, study in zip(growths, self.studies, strict=True)]
        )

    def _half(self) -> arb:
        return sum([arb(study.square) for study in self.studies], arb(self.precision)) / 2

    def by_series(self, is_half: bool, max_terms: int) -> arb:
        """Term by term. A change of a by a factor z changes the prior's density by sqrt(z) at most."""
        whole, count = self.whole, len(self.studies)
        # The Bayes factor may be as small as the prior's density times the width of the likelihood's tail.
        nats = 0.7 * self.bits + math.log((1 + math.sqrt(self.a)) * (1 + whole.linear) * count)
        favoured = max(self.signed, 0) if is_half else self.signed
        nats = max(nats - 0.15 * favoured**2, nats / 2)  # it is about exp(favoured^2/4) times that
        length = _length(whole, whole, nats)
        if length > max_terms:
            return DECLINED
        budget.check(length * count / 2 + length**2 / 100)
        cancelled = 0.37 * (whole.linear**2 / (1 - whole.square) - favoured**2)
        with ctx.workprec(int(self.bits + 16 + cancelled) | 63):
            half = self._half()
            terms, a = _product(self.studies, half, whole, nats)[0].coeffs(), half * self.scale_squared
            value = arb(0)
            for odd in range(1 + is_half):
                value += sum(map(mul, terms[odd::2], _moments(a.mid(), odd, length // 2 + 1)))
            value = value * a.mid().sqrt() / arb.pi() + around_zero(2 * count * arb(-nats).exp())
            return value * around_zero(a.rad() / a).exp()

    def _mode(self) -> float:
        """Of the likelihood, roughly: the slope of log K(y) is about (y + sqrt(y^2 + 4n - 2))/2."""
        x = self.signed / (2 - self.whole.square)
        for _ in range(8 if self.whole.square * abs(x) > 1 else 0):
            pull = bend = 0.0
            for study in self.studies:
                (linear, square), y = study.growth, 2 * study.growth.square * x
                root = study.side * math.sqrt(y * y + 4 * linear * linear - 4 * square)
                pull, bend = pull + (y + root) / 2, bend + square * (1 + y / (root or 1))
            x += (move := (pull - 2 * x) / (2 - bend))
            if abs(move) < 0.3:
                break
        return x

    def by_trapezoids(self) -> arb:
        """Over the whole line, near the likelihood's mode.

        At a height y above the line, K does not grow, exp(-x^2) grows by exp(y^2), and the prior by 1/(1 -
        y^2/a) at most. Theorem 5.1 of Trefethen and Weideman (2014) then bounds the relative error. The
        likelihood is log-concave, as the variance of a tilted u is below 1, so its tails are geometric at
        worst.
        """
        nats, mode = 0.7 * self.bits + 1, self._mode()
        height = min(math.sqrt(nats), 0.95 * math.sqrt(self.a))
        step = 2 * math.pi * height / (nats + height**2 - math.log1p(-(height**2) / self.a))
        reach = math.sqrt((nats + math.log1p(mode**2 / self.a)) / (1 - self.whole.square))
        first, last = math.floor((mode - reach) / step), math.ceil((mode + reach) / step)
        nats += math.log(len(self.studies))
        ends = first * step, last * step
        widest = max(map(abs, ends)) * _SLACK
        by_log, plain, cancelled = [], [], 0.0
        for study in self.studies:
            if length := log_length(float(study.n), math.sqrt(2 * study.growth.square) * widest, nats):
                by_log.append((study, length))
            else:
                length, lost = _plan(study, ends, nats)
                plain.append((study, length))
                cancelled = max(cancelled, lost)
        lengths = [length for _, length in plain]
        if (
            last - first > _MAX_NODES_PER_BIT * self.bits
            or max(lengths, default=0) > _MAX_TERMS + 10 * self.bits
        ):
            return DECLINED
        budget.check((last - first) * (sum(lengths) / 20 + 10) + sum([length for _, length in by_log]))
        size = math.log2(1 + mode**2 + self.whole.linear * widest)
        with ctx.workprec(int(self.bits + 16 + 1.45 * cancelled + size) | 63):
            half, width, y = self._half(), arb(step), arb(height)
            a, nodes = half * self.scale_squared, [width * k for k in range(first, last + 1)]
            exponent = sum(
                [study.series(half, length, True) for study, length in by_log], arb_poly([0, 0, -1])
            )
            values = list(map(arb.exp, exponent.evaluate(nodes, "iter")))
            for study, length in plain:
                values = list(map(mul, values, study.series(half, length).evaluate(nodes, "iter")))
            # Each value is now within this factor of the truth.
            blur = 1 + around_zero(2 * len(self.studies) * arb(-nats).exp())
            total = sum([value / (a + x * x) for value, x in zip(values, nodes, strict=True)])
            for end, inner in ((values[0], values[1]), (values[-1], values[-2])):
                ratio = end * blur / (inner * blur)
                total += UNIT * end * ratio / ((1 - ratio) * a) if ratio < 1 else DECLINED
            error = 2 * (y * y).exp() / ((1 - y * y / a) * (2 * arb.pi() * y / width).expm1())
            return total * blur * width * a.sqrt() / (arb.pi() * (1 + around_zero(error)))


def _plan(study: _Study, ends: tuple[float, float], nats: float) -> tuple[int, float]:
    """The terms of K that leave a relative error of exp(-nats) between the ends, and the nats that cancel.

    The rest of the series is at most q^-length K(q |y|) for any q > 1, and K(y) >= exp(y E[u]), where E[u]
    lies between sqrt(n - 1) and sqrt(n). On each side of zero, that bound is worst at the end.
    """
    (linear, square), length, cancelled = study.growth, 2.0, 0.0
    for x in ends:
        rise, bend = linear * abs(x) + 1e-9, square * x * x
        if x * study.side > 0:
            needed = nats - rise * math.sqrt(1 - 1 / float(study.n))
        else:
            needed, cancelled = nats + rise, max(cancelled, 2 * rise)
        excess = math.sqrt(2 * (needed + rise + bend) / (rise + 4 * bend))
        q = 1 + min(excess + excess * excess / 6, math.sqrt((nats + rise) / (bend + 1e-9)))
        length = max(length, (needed + q * rise + q * q * bend) / math.log(q))
    return int(length) + 2, cancelled


def common_effect(is_half: bool, precision: Real, scale_squared: Real, *arguments: Real) -> arb:
    """The mean of exp(-precision delta^2/2) prod hh(nu, c delta)/hh(nu, 0), for a (half-)Cauchy delta.

    Each study is three arguments nu, t and w, with c = t sqrt(w). The work is in x = delta sqrt(A/2), where A
    is the precision plus the sum of c^2.
    """
    triples = list(zip(*[iter(arguments)] * 3, strict=True))
    squares = [t * t * w for _, t, w in triples]
    rough = list(map(arb, squares))
    total = precision + sum(rough)
    a = arb(total * scale_squared / 2)
    if not (1e-100 < a < 1e100 and all(type(nu) is fmpq and 0 < nu < 2**60 for nu, _, _ in triples)):
        return DECLINED
    studies = []
    for (nu, t, w), square, part in zip(triples, squares, rough, strict=True):
        n, share = nu + 1, float((part / total).upper()) * _SLACK
        studies.append(_Study(n, square, t, w, _Growth(math.sqrt(2 * float(n) * share), share), sign(t)))
    mean = _Mean(precision, scale_squared, studies, float(a.lower()) / _SLACK, ctx.prec - budget.spare_bits)
    if not mean.whole.square < _MAX_EXPLAINED:
        return DECLINED
    suits_series = is_half or mean.bits > _BITS_PER_SCALE * mean.a
    value = mean.by_series(is_half, _QUICK_TERMS_PER_BIT * mean.bits) if suits_series else DECLINED
    if value.is_finite():
        return value
    if not is_half:
        value = mean.by_trapezoids()
    elif sum([t * (w * (nu + UNIT)).sqrt() for nu, t, w in triples]) > 0:
        # That is the slope at zero, so the wrong side's mean is between 0 and 1. Both average to the whole.
        value = 2 * mean.by_trapezoids() - UNIT
        value = value if value > 2**mean.bits else DECLINED
    return value if value.is_finite() else mean.by_series(is_half, _MAX_TERMS + 10 * mean.bits)
