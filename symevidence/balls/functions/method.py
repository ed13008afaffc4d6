"""One function on every kind of number that a compiled formula can hold."""

from collections.abc import Callable

from flint import acb, arb, ctx

from symevidence.balls.numbers import NAN, Number, around_zero, ball
from symevidence.balls.tails import Tail

Routine = Callable[..., Number]
_BOUND_BITS = 40


def method(real: Routine, on_box: Routine | None = None, on_tail: Routine | None = None) -> Routine:
    """A function, from its routines.

    `real` takes rationals and balls. `on_box` lets it stand in an integrand: it gets at least one complex
    box, and gives a box that holds the values, or nan unless the function is analytic there. `on_tail` lets
    it reach a pole or infinity: it gets at least one `Tail`, and may give None to leave it to `real`.
    """

    def call(*arguments: Number) -> Number:
        for x in arguments:
            if type(x) is acb or type(x) is Tail:
                break
        else:
            return real(*arguments)
        if acb in map(type, arguments):
            return on_box(*arguments) if on_box else NAN
        value = on_tail(*arguments) if on_tail else None
        return real(*(x.range() if type(x) is Tail else x for x in arguments)) if value is None else value

    return call


def from_bound(real: Routine, bound: Routine) -> Routine:
    """An `on_box` from a bound of the size. On a small box it is tight enough to stand under a division.

    By Schwarz's lemma, if |f| <= M within R of c, then |f(z) - f(c)| <= 2 M |z - c|/R.
    """

    def on_box(*arguments: Number) -> Number:
        boxes = [index for index, x in enumerate(arguments) if type(x) is acb]
        z, before, after = arguments[boxes[0]], arguments[: boxes[0]], arguments[boxes[0] + 1 :]
        centre = z.real.mid()
        offset = (z - centre).abs_upper()
        for radius in (arb(1) / 2, abs(centre) / 4) if len(boxes) == 1 else ():
            if offset * 16 < radius and (size := bound(*before, centre + disk(radius), *after)).is_finite():
                return roughly(real, *before, centre, *after) + disk(2 * size * offset / radius)
        return disk(bound(*arguments))

    return on_box


def are_real(*arguments: Number) -> bool:
    return not any(type(x) in (acb, Tail) for x in arguments)


def real_part(x: Number) -> Number:
    return x.real if type(x) is acb else x


def disk(radius: Number) -> acb:
    """A box that holds every complex number no larger in size."""
    side = around_zero(ball(radius))
    return acb(side, side)


def roughly(routine: Routine, *arguments: Number) -> arb:
    """A value that serves only in a bound."""
    with ctx.workprec(min(ctx.prec, _BOUND_BITS)):
        return ball(routine(*arguments))
