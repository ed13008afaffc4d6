"""The probability that one beta variable exceeds another."""

from flint import arb, fmpq

from symevidence.balls.joint.surprise import surprise_mass
from symevidence.balls.numbers import Plain

# Past this many terms the contour integral is quicker than the exact sum.
_MOST_TERMS = 1500


def beta_exceeds(a1: Plain, b1: Plain, a2: Plain, b2: Plain) -> fmpq | arb:
    """P(X > Y) for independent X ~ beta(a1, b1) and Y ~ beta(a2, b2). Exact where a short sum gives it."""
    if not (isinstance(a1, arb) or isinstance(b1, arb) or isinstance(a2, arb) or isinstance(b2, arb)):
        a1, b1, a2, b2 = map(fmpq, (a1, b1, a2, b2))
        if (a1, b1) == (a2, b2) or (a1, a2) == (b1, b2):
            return fmpq(1, 2)
        # X > Y is also 1 - Y > 1 - X, and the complement of either event with the variables swapped.
        forms = [((a1, b1, a2, b2), False), ((b2, a2, b1, a1), False)]
        forms += [((a2, b2, a1, b1), True), ((b1, a1, b2, a2), True)]
        for shapes, complement in sorted(forms, key=lambda form: form[0][0]):
            if (mass := _finite_sum(*shapes)) is not None:
                return 1 - mass if complement else mass
    # The event is logit X - logit Y > 0.
    return surprise_mass([(a1, 1, 1), (b1, -1, 1), (a2, -1, 1), (b2, 1, 1)], [], 0, upper=True)


def _finite_sum(a1: fmpq, b1: fmpq, a2: fmpq, b2: fmpq) -> fmpq | None:
    """The mean over Y of P(X > y) = (1 - y)^b1 Σ_{i < a1} (b1)_i y^i/i!, if that is rational and short."""
    whole = [shape for shape in (b1, a2) if _is_short(shape)]
    if not (whole and _is_short(a1)):
        return None
    total = fmpq(1)
    for i in reversed(range(int(a1) - 1)):
        total = 1 + total * ((b1 + i) * (a2 + i) / ((i + 1) * (a2 + b1 + b2 + i)))
    # E[(1 - Y)^b1] is symmetric in b1 and a2, and a finite product if either is whole.
    length = min(whole)
    for i in range(int(length)):
        total *= (b2 + i) / (b2 + b1 + a2 - length + i)
    return total


def _is_short(shape: fmpq) -> bool:
    return bool(shape.q == 1 and shape <= _MOST_TERMS)
