"""The integral to infinity of a product of powers of lines and quadratics, such as two Student densities."""

from flint import arb, fmpq

from symevidence.balls.numbers import ZERO, Number, ball, is_infinite, is_zero
from symevidence.balls.products.factors import Declined
from symevidence.balls.products.masses import mass
from symevidence.balls.products.product import Numbers, Product, or_none, product_of

_STEEPEST = 60  # a tail that falls as a higher power is soon negligible, which suits the general method


def _trimmed(base: Numbers) -> Numbers:
    return _trimmed(base[:-1]) if len(base) > 1 and is_zero(base[-1]) else base


def _or_declined(found: Number | None) -> Number:
    if found is None:
        raise Declined
    return found


@or_none
def mass_with_tails(
    product: Product, exponent: Numbers, powers: tuple[Numbers, ...], lo: Number, hi: Number
) -> arb:
    """The integral from lo to hi of the product with this exponent and these powers.

    Beyond every root put x = 1/u or -1/u. A polynomial of degree d becomes its reverse over u^d, so the tail
    is the integral of another product over a short range from 0.
    """
    if not (is_zero(exponent[1]) and is_zero(exponent[2])):
        raise Declined
    bases = [(_trimmed(tuple(base)), power) for *base, power in powers]
    decay = -sum((len(base) - 1) * power for base, power in bases)
    if not (1 < decay < _STEEPEST and (is_infinite(lo) or is_infinite(hi))):
        raise Declined
    # The sum and the product of a polynomial's roots bound their sizes.
    sizes = [
        abs(float(ball(w) / base[-1])) ** (1 / k) for base, _ in bases for k, w in enumerate(base[-2::-1], 1)
    ]
    sizes += [abs(float(end)) for end in (lo, hi) if not is_infinite(end)]
    cut = fmpq(*(2.5 * max(sizes)).as_integer_ratio())
    total = _or_declined(mass(product, -cut if is_infinite(lo) else lo, cut if is_infinite(hi) else hi))
    for way in (way for way, end in ((-1, lo), (1, hi)) if is_infinite(end)):
        inverted: list[Numbers] = [(ZERO, fmpq(1), ZERO, decay - 2)]
        for base, power in bases:
            reverse = [weight * way**order for order, weight in enumerate(base)][::-1]
            inverted.append((*reverse, *[ZERO] * (3 - len(base)), power))
        total += _or_declined(mass(_or_declined(product_of(exponent, tuple(inverted), ())), ZERO, 1 / cut))
    return total
