"""Probabilities of runs of whole numbers, recognised from the ratio of one term to the one before."""

from sympy import Expr, Mul, S, Sum, Symbol, gamma, oo

from symevidence.calculus.context import Context
from symevidence.calculus.kernels import coefficients
from symevidence.calculus.tidy import as_factors
from symevidence.errors import UnprovedError
from symevidence.special import BetaMass, GammaMass, IfLess
from symevidence.special.rewriting import AS_GAMMAS, rewritten
from symevidence.special.variables import depends


def term_ratio(term: Expr, k: Symbol) -> Expr:
    """term(k + 1)/term(k), for a product of powers and gamma functions."""
    ratio = S.One
    for factor in Mul.make_args(rewritten(term, AS_GAMMAS)):
        base, power = factor.as_base_exp()
        if isinstance(base, gamma) and not depends(power, k) and (step := base.args[0].diff(k)) in (1, -1):
            ratio *= (base.args[0] if step == 1 else 1 / (base.args[0] - 1)) ** power
        elif depends(base, k):
            return S.NaN
        else:
            ratio *= base ** (power.xreplace({k: k + 1}) - power)
    return ratio


class Counts:
    """A distribution on the whole numbers from lo to hi, with p(k + 1)/p(k) = (start + slope j)/(j + 1).

    Here j = k - lo. It is binomial, Poisson or negative binomial in kind, and so has one mode.
    """

    def __init__(self, probability: Expr, k: Symbol, lo: Expr, hi: Expr, start: Expr, slope: Expr) -> None:
        self.probability, self.k, self.lo, self.hi = probability, k, lo, hi
        self.start, self.slope = start, slope

    @classmethod
    def recognised(cls, probability: Expr, k: Symbol, lo: Expr, hi: Expr) -> "Counts | None":
        ratio = term_ratio(probability, k).xreplace({k: k + lo})
        line = None if ratio is S.NaN or lo is -oo else coefficients(as_factors(ratio * (k + 1)), k, 1)
        if line is None:
            return None
        start, slope = (*line, S.Zero)[:2]
        # The terms must run out just at the end of the range, which they do not if it was cut short.
        is_whole = hi is oo or as_factors(start + slope * (hi - lo)) == 0
        return cls(probability, k, lo, hi, start, slope) if is_whole else None

    @property
    def mean(self) -> Expr:
        return self.lo + as_factors(self.start / (1 - self.slope))

    def split(self, k: Expr, upper: bool) -> Expr:
        """The probability of k or more, or else of less than k."""
        j = k - self.lo
        if self.slope == 0:
            return GammaMass(j, *((0, self.start) if upper else (self.start, oo)))
        if self.hi is oo:
            other, share = as_factors(self.start / self.slope), as_factors(self.slope)
        else:
            other, share = self.hi - k + 1, as_factors(self.slope / (self.slope - 1))
        return BetaMass(j, other, *((0, share) if upper else (share, 1)))

    def between(self, context: Context, a: Expr, b: Expr) -> Expr:
        """The probability of a to b, both included, from tails that do not cancel."""
        from_a, up_to_b = self.split(a, True), self.split(b + 1, False)
        if a != self.lo:
            reason = "By the ratio of successive terms, any tail is an incomplete beta or gamma function."
            context.step("tail sum", reason, Sum(self.probability, (self.k, a, self.hi)), from_a)
        inner = IfLess(self.mean, a, from_a - self.split(b + 1, True), up_to_b - self.split(a, False))
        return IfLess(self.lo, a, IfLess(b, self.hi, inner, from_a), IfLess(b, self.hi, up_to_b, S.One))


def summed_between(probability: Expr, k: Symbol, lo: Expr, hi: Expr, a: Expr, b: Expr) -> Expr:
    """The probability of a to b, both included, term by term, for any distribution on the whole numbers."""
    if lo is -oo:
        raise UnprovedError("could not sum over outcomes that have no least value")
    between = Sum(probability, (k, a, b))
    return between if hi is not oo else IfLess(b, hi, between, 1 - Sum(probability, (k, lo, a - 1)))
