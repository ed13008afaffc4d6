"""Long sums of a product of quotients Gamma(p + s k)/Gamma(q + s k), with s = 1 or -1, block by block."""

from flint import arb, arb_series, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.numbers import ZERO, Function, Plain, around_zero, ball

Quotient = tuple[Plain, Plain, int]  # p, q and s

_SHORTEST_BLOCK = 40  # terms on each side of its centre
_DISC = 4  # its radius, in half lengths of the block


def _block(quotients: tuple[Quotient, ...], centre: int, half: int) -> arb:
    """The sum from centre - half to centre + half, over the term at the centre, by its Taylor series.

    On the disc, let x be the least real part of a quotient's arguments. Its logarithm has a slope of at most
    |p - q| psi'(x) <= |p - q| (1/x + 1/x^2). That bounds the product by M, and by Cauchy's estimate the
    series from the N-th term on by M 4^-N 4/3.
    """
    length, radius = ctx.prec // 2 + 8, _DISC * half
    budget.check(4 * len(quotients) * length**1.5)
    logarithm, growth = arb_series([], prec=length), arb(0)
    for p, q, way in quotients:
        top, bottom = (ball(x + way * centre) for x in (p, q))
        least = top.min(bottom) - radius
        growth += abs(top - bottom) * radius * (1 + 1 / least) / least
        for start, power in ((top, 1), (bottom, -1)):
            logarithm += power * (arb_series([start, way * half], prec=length).lgamma() - start.lgamma())
    total = 1 + around_zero((2 * half + 1) * growth.exp() * arb(_DISC) ** -length * 4 / 3)
    for order, weight in list(enumerate(logarithm.exp().coeffs()))[::2]:
        # Faulhaber's sum of j^order from 1 to half; Bernoulli's polynomial of odd degree is 0 at 1.
        powers = arb(half + 1).bernoulli_poly(order + 1) / (order + 1) if order else arb(half)
        total += 2 * weight * powers / arb(half) ** order
    return total


def quotient_sum(term: Function, quotients: tuple[Quotient, ...], first: int, last: int) -> arb:
    """`term` is a constant times the quotients. Near a pole of theirs, it is added one at a time."""
    # The pairs are made in order of size, which makes p - q least.
    quotients = tuple(
        (p, q, way)
        for way in (1, -1)
        for p, q in zip(*(sorted(one[i] for one in quotients if one[2] == way) for i in (0, 1)), strict=True)
    )
    spread = 1.5 + sum(abs(float(ball(p - q))) for p, q, _ in quotients) / 8  # keeps M small
    total, k, cap = ball(ZERO), first, ctx.cap
    with ctx.workprec(ctx.prec + 2 * (last - first).bit_length()):
        ctx.cap = ctx.prec
        try:
            while k <= last:
                room = min(ball(x + way * k).lower() for p, q, way in quotients for x in (p, q))
                half = min(int(float(room) / ((_DISC + 1) * spread)), (last - k) // 2)
                if half < _SHORTEST_BLOCK:
                    budget.check(100 * len(quotients))
                    total, k = total + term(fmpq(k)), k + 1
                else:
                    total += term(fmpq(k + half)) * _block(quotients, k + half, half)
                    k += 2 * half + 1
        finally:
            ctx.cap = cap
    return total
