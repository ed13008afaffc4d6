"""Double integrals and marginals, as compiled formulas call them. Parts of one value share their cells."""

from collections.abc import Hashable
from contextlib import AbstractContextManager
from functools import reduce
from itertools import chain, pairwise
from math import isfinite, log
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from symevidence.balls import budget
from symevidence.balls.cubature.cells import Cubature
from symevidence.balls.cubature.domain import prove_defined
from symevidence.balls.cubature.level_masses import LevelMass
from symevidence.balls.cubature.marginals import Marginal, log_height
from symevidence.balls.cubature.mode import Mode, centred
from symevidence.balls.cubature.supremum import Supremum
from symevidence.balls.cubature.surface import Integrand, Surface
from symevidence.balls.curve import GUARD_BITS
from symevidence.balls.numbers import NAN, ZERO, Plain, ball, hull, is_infinite
from symevidence.balls.quadrature import nats as log_of
from symevidence.balls.signs import Stretch
from symevidence.errors import UnprovedError
from symevidence.special.samples import Column

_LOSS_BITS = 6  # by which a part of a known integral may fall short of the accuracy asked for
_SEARCH_NATS = 60  # below its level, to which a marginal is prepared; a search then seldom needs another


class Kernel(NamedTuple):
    """`formula` at `inputs` is the integrand, whichever of its variables is the outer one.

    `outer` is the number of that variable, or -1 if the inner limits depend on it.
    """

    formula: Hashable
    inputs: tuple[Any, ...]
    outer: int
    fields: tuple[Any, ...]
    lo: Plain
    hi: Plain

    def kept(self, kind: type) -> list[Any]:
        """What is known of this integrand. A result holds for every number in a ball of the inputs."""
        inputs = ((x.mid(), x.rad()) if type(x) is arb else x for x in self.inputs)
        return budget.scratch.setdefault((kind, self.formula, *inputs), [])

    def surface(self, dimensions: int = 2) -> Surface:
        sizes = (len(x) for x in self.inputs if type(x) is Column)
        integrand = Integrand(*self.fields)._replace(sample_size=max(sizes, default=0))
        points = [[*chain(*lists)] for lists in integrand.kinks]
        kinks = [
            [*{x for x in xs if type(x) is fmpq}, *(x for x in xs if type(x) is not fmpq)] for xs in points
        ]
        return Surface.over(integrand._replace(kinks=(kinks[0], kinks[1])), self.lo, self.hi, dimensions)


def _centred(surface: Surface) -> tuple[Surface, Mode]:
    budget.allow_double_integral()
    surface, mode = centred(surface)
    if not isfinite(mode.height):
        raise UnprovedError(
            "could not prove: found no point at which a double integrand is finite and not zero"
        )
    return surface, mode


def _nats() -> float:
    return (ctx.prec - budget.spare_bits) * log(2)


def _guarded(extra_bits: int = 0) -> AbstractContextManager[None]:
    return ctx.workprec(max(ctx.prec + GUARD_BITS // 2 + extra_bits, 80))


def _is_same(first: tuple[Plain, ...], second: tuple[Plain, ...]) -> bool:
    return all(x is y or x == y for x, y in zip(first, second, strict=True))


def _wider(kernel: Kernel, nats: float) -> Cubature | None:
    """A cubature of the same kernel whose range holds this one. A search has it made in its own order."""
    inner_ends = kernel.surface().inner_ends()
    for outer, known in sorted(kernel.kept(Cubature), key=lambda entry: entry[0] != kernel.outer):
        ranges = (known.surface.lo, known.surface.hi), known.surface.inner_ends()
        (lo, hi), inner = ranges if outer == kernel.outer else ranges[::-1]
        is_within = (lo is kernel.lo or lo <= kernel.lo) and (hi is kernel.hi or kernel.hi <= hi)
        if is_within and (kernel.outer < 0 or _is_same(inner, inner_ends)):
            if outer == kernel.outer and known.nats >= nats:
                return known
            if _is_search(kernel):
                # The ends were found at a lower precision, and their radii would blur every part.
                lo, hi = (x.mid() if type(x) is arb and x.is_finite() else x for x in (lo, hi))
                lo, hi = lo if lo <= kernel.lo else kernel.lo, hi if kernel.hi <= hi else kernel.hi
                return _cubature(kernel._replace(lo=lo, hi=hi), max(nats, known.nats))
    return None


def _is_search(kernel: Kernel) -> bool:
    return any(type(end) is arb and not is_infinite(end) for end in (kernel.lo, kernel.hi))


def _cubature(kernel: Kernel, nats: float) -> Cubature:
    with _guarded(round((nats - _nats()) / log(2))):
        surface, mode = _centred(kernel.surface())
        # Inputs that are ranges make the integrand noisy, and finer work useless.
        useful = surface.row(arb(mode.u))(arb(mode.v)).rel_accuracy_bits() * log(2)
        cubature = Cubature(surface, mode, min(nats, max(useful, 0) + 8))
    cubature.nats = nats
    kernel.kept(Cubature).insert(0, (kernel.outer, cubature))
    return cubature


def double_integral(fields: tuple[Any, ...]) -> Plain:
    kernel = Kernel(*fields)
    if not kernel.lo < kernel.hi:
        return ZERO if kernel.lo is kernel.hi or kernel.lo == kernel.hi else NAN
    if doubts := Integrand(*kernel.fields).doubts:
        prove_defined(kernel.surface(), doubts)
    if known := _wider(kernel, _nats()):
        part = known.between(kernel.lo, kernel.hi)
        # A search has no use for the relative accuracy of a small part.
        if _is_search(kernel) or part.rel_accuracy_bits() >= _nats() / log(2) - _LOSS_BITS:
            return part
    return _cubature(kernel, _nats()).total()


def _marginal(kernel: Kernel, log_level: float, nats: float) -> Marginal:
    """One whose error can be brought this far below the level."""
    for known in (kept := kernel.kept(Marginal)):
        is_fine = known.log_floor <= log_level - nats and known.precision >= ctx.prec
        if is_fine and _is_same((known.surface.lo, known.surface.hi), (kernel.lo, kernel.hi)):
            return known
    surface, mode = _centred(kernel.surface(dimensions=1))
    with ctx.workprec(max(ctx.prec, 128)):
        kept.insert(
            0, Marginal(surface, mode, min(log_level, log_height(mode)) - max(nats + 8, _SEARCH_NATS))
        )
    return kept[0]


def marginal_level_set(
    fields: tuple[Any, ...], level: Plain, anchors: tuple[Plain, ...], gauge: tuple[Any, ...] | None
) -> list[Stretch]:
    """The signs of the inner integral less the level, which it equals at the anchors.

    Errors are kept small against the level; or, if that is zero, against the top of the kernel `gauge`.
    """
    kernel, level, nats = Kernel(*fields), ball(level), _nats()
    if not (gauge or level > 0):
        return [Stretch(kernel.lo, kernel.hi, 0)]
    with _guarded():
        log_scale = log_height(_centred(Kernel(*gauge).surface(dimensions=1))[1]) if gauge else log_of(level)
        marginal = _marginal(kernel, log_scale, nats)
    with ctx.workprec(marginal.precision):
        found = marginal.signs(level, log_scale, max(log_scale - nats, log_of(level.rad()) - 2))
        signs = [marginal.sign_beyond(0, level), *(x.sign for x in found), marginal.sign_beyond(1, level)]
        inner = (after.lo if not after.sign else before.hi for before, after in pairwise(found))
        edges = [kernel.lo, *map(marginal.variable, (found[0].lo, *inner, found[-1].hi)), kernel.hi]
        stretches: list[Stretch] = []
        for index, known in enumerate(signs):
            lo, hi = edges[index], edges[index + 1]
            if not known and 0 < index < len(signs) - 1 and signs[index - 1] * signs[index + 1] < 0:
                root = hull(*(marginal.variable(s) for s in found[index - 1][:2]))
                edges[index + 1] = next((x for x in anchors if root.contains(ball(x))), root)
                stretches[-1] = stretches[-1]._replace(hi=edges[index + 1])
            elif stretches and stretches[-1].sign == known:
                stretches[-1] = stretches[-1]._replace(hi=hi)
            else:
                stretches.append(Stretch(lo, hi, known))
        return stretches


def joint_top(fields: tuple[Any, ...], axis: int | None) -> Plain:
    """The supremum of the kernel, or the value there of its outer (0) or inner (1) variable."""
    kernel = Kernel(*fields)
    key = ctx.prec, kernel.outer, (kernel.lo, kernel.hi, *kernel.surface().inner_ends())
    found = (
        top for known, top in kernel.kept(Supremum) if known[:2] == key[:2] and _is_same(known[2], key[2])
    )
    if (top := next(found, None)) is None:
        # Slopes are found by differences, which lose a third of the bits.
        with _guarded(ctx.prec):
            top = Supremum(*_centred(kernel.surface(dimensions=0)))
        kernel.kept(Supremum).append((key, top))
    return top.height if axis is None else top.place[axis]


def joint_mass(density: tuple[Any, ...], gauge: tuple[Any, ...], level: Plain, inside: bool) -> Plain:
    """The integral of one kernel where another is above the level, or else where it is not."""
    if not ball(level).is_finite() or not level > 0:
        return NAN
    nats = _nats()
    with _guarded():
        surface, mode = _centred(Kernel(*density).surface())
        other = Kernel(*gauge).surface(dimensions=0).with_axes(*surface.axes)
        return LevelMass(surface, mode, nats, other, ball(level), 1 if inside else -1).total()


def marginal_top(pieces: tuple[tuple[Any, ...], ...], wants_place: bool) -> Plain:
    """The supremum of multiples of inner integrals, or a ball that holds every place where it is reached."""
    # Near a smooth top the error in the place is the square root of that in the value.
    nats = _nats() * (2 if wants_place else 1) + 2
    tops, searched = [], []
    with _guarded(round(nats / log(2)) - ctx.prec + budget.spare_bits):
        for fields, multiple in pieces:
            surface, mode = _centred(Kernel(*fields).surface(dimensions=1))
            marginal = Marginal(surface, mode, log_height(mode) - nats - 4)
            stretches, least, most = marginal.top(nats)
            place = hull(marginal.variable(stretches[0].lo), marginal.variable(stretches[-1].hi))
            tops.append((place, hull(least, most) * multiple))
            searched.append((marginal, multiple, least * multiple))
        # A piece may be highest at one of its ends, if another piece is higher still.
        reached = max((least for _, _, least in searched), key=arb.mid)
        for marginal, multiple, _ in searched:
            if not multiple > 0 or any(
                marginal.sign_beyond(side, reached / multiple) >= 0 for side in (0, 1)
            ):
                raise UnprovedError("could not prove that a marginal density is greatest inside its range")
        if not wants_place:
            return reduce(arb.max, (height for _, height in tops))
        return reduce(hull, (place for place, height in tops if not any(height < x for _, x in tops)))
