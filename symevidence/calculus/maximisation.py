"""The supremum over several variables, one at a time."""

from contextlib import suppress
from dataclasses import dataclass, field

from sympy import Expr, Min, S, exp, oo, sqrt

from symevidence.budget import spend
from symevidence.calculus.context import Context
from symevidence.calculus.densities import Term
from symevidence.calculus.kernels import by_degree, kernel_of
from symevidence.calculus.level_sets import is_flat, supremum
from symevidence.calculus.products import Product
from symevidence.calculus.quadratic_forms import Gaussian
from symevidence.calculus.regions import (
    Block,
    Piece,
    Simplex,
    independent,
    limits_of,
    members,
    settled,
    substituted,
)
from symevidence.calculus.rules.powers import quadratic_in_a_power
from symevidence.calculus.signs import Variable, sign_of, variables_in
from symevidence.calculus.simplex import cell_powers, greatest
from symevidence.calculus.steps import Step
from symevidence.calculus.tidy import tidy
from symevidence.calculus.values import value_at
from symevidence.errors import UnprovedError
from symevidence.special import ArgMax, Peak
from symevidence.special.bivariate import JointArgMax, JointPeak
from symevidence.special.samples import SampleSum

_COST_OF_A_TRY = 20_000


class NoMaximum(UnprovedError):
    """No order of the variables gives the supremum."""


@dataclass(frozen=True)
class Maximum:
    """`places` leaves out a variable on which nothing depends.

    If `is_unimodal`, each variable in turn has one mode given the later ones. So from any point a path
    leads to the top without falling, and every set above a level is connected.
    """

    height: Expr
    places: dict[Variable, Expr] = field(default_factory=dict)
    is_unimodal: bool = True


def maximise(context: Context, piece: Piece) -> Maximum:
    """Over the piece's blocks, as a formula in any other variable."""
    parts = list(settled(context, piece))
    if not parts:
        return Maximum(S.Zero)
    if len(parts) > 1:
        raise UnprovedError("could not find the maximum of a function of several parameters that has a kink")
    product = Product(context, parts[0].expr)
    free, *groups = independent(parts[0], [product.constant, *product.factors])
    tops = [_of_group(context, group) for group in groups]
    height = free.expr
    for top in tops:
        height = oo if oo in (height, top.height) else height * top.height
    places = {x: place for top in tops for x, place in top.places.items()}
    return Maximum(height, places, all(top.is_unimodal for top in tops))


def _of_group(context: Context, piece: Piece) -> Maximum:
    """By the first order that has a closed form throughout, or else by one that ends in a single search."""
    if (gaussian := Gaussian.of(context, piece)) is not None:
        return _followed(
            context, Maximum(gaussian.top, gaussian.places), piece.without(gaussian.variables, gaussian.top)
        )
    best: tuple[Maximum, list[Step]] | None = None
    for block in sorted(piece.last_first, key=lambda block: not members(block)[0].is_location):
        spend(_COST_OF_A_TRY)
        with context.unrecorded() as steps, suppress(NoMaximum):
            top = _starting_with(context, piece, block)
            if best is None or top.is_unimodal:
                best = top, steps
            if top.is_unimodal:
                break
    # A search over a profile would have to bound a loop over the sample by its slope, far out.
    is_hard = best is None or (best[0].height.has(Peak) and best[0].height.has(SampleSum))
    if is_hard and (limits := two_free_limits(piece)) is not None:
        places = {x: JointArgMax(piece.expr, *limits, x) for x in piece.variables}
        return Maximum(JointPeak(piece.expr, *limits), places, is_unimodal=False)
    if best is None:
        names = " and ".join(x.name for x in piece.variables)
        raise NoMaximum(f"could not prove a maximum over {names}: more than one of them needs a search")
    context.record(best[1])
    return best[0]


def two_free_limits(piece: Piece) -> tuple[Expr, ...] | None:
    """Each variable with its limits, the inner first, if there are just two and no condition binds them."""
    if len(piece.blocks) != 2 or piece.conditions or variables_in(piece.expr) != set(piece.blocks):
        return None
    return tuple(part for x in reversed(piece.variables) for part in (x, x.lo, x.hi))


def _starting_with(context: Context, piece: Piece, block: Block) -> Maximum:
    top = _over(context, piece, block)
    if top is None:
        raise NoMaximum
    if top.height is oo:
        return Maximum(oo, top.places, top.is_unimodal and len(piece.blocks) == 1)
    others = tuple(other for other in piece.blocks if other != block)
    conditions = tuple(c for c in piece.conditions if variables_in(c.gap).isdisjoint(members(block)))
    return _followed(context, top, Piece(top.height, others, conditions))


def _followed(context: Context, top: Maximum, left: Piece) -> Maximum:
    """The maximum over some variables, and then over those that are left."""
    rest = maximise(context, left)
    places = {x: tidy(substituted(place, rest.places)) for x, place in top.places.items()}
    return Maximum(rest.height, places | rest.places, top.is_unimodal and rest.is_unimodal)


def _over(context: Context, piece: Piece, block: Block) -> Maximum | None:
    """Over one block, unless that takes a search which another variable would have to repeat."""
    if isinstance(block, tuple):
        return _over_simplex(context, piece, block)
    limits = limits_of(context, block, piece.conditions)
    if limits == []:
        return Maximum(S.Zero)
    if limits is None or len(limits) > 1 or limits[0][:2] != limits[0][2:4]:
        return None
    term = Term(piece.expr, *limits[0][:2])
    if is_flat(context, term, block):
        return Maximum(kernel_of(piece.expr, block).constant)
    if (top := _of_generalised_gamma(context, term, block)) is not None:
        return top
    is_alone = variables_in(piece.expr) == {block}
    ends = [end for end in term[1:] if is_alone and end not in (oo, -oo) and term.hi is not oo]
    poles = [end for end in ends if value_at(context, term.expr, block, end, term.hi) is oo]
    if len(poles) == 2:
        return Maximum(oo, {}, is_unimodal=False)
    place, height = supremum(context, [term], block)
    is_searched = place.has(Peak) or height.has(Peak)
    if is_searched and not is_alone:
        return None
    return Maximum(oo if poles else tidy(height), {block: place}, not is_searched)


def _of_generalised_gamma(context: Context, term: Term, x: Variable) -> Maximum | None:
    """u^p exp(-a u) or u^p exp(-a u^2 + b u), where u is a power of x. Either is log-concave in u."""
    kernel = kernel_of(term.expr, x)
    terms = by_degree(kernel.exponent, x) if term[1:] == (0, oo) and set(kernel.powers) == {x} else None
    if not terms or set(terms) == {0}:
        return None
    if len(terms) == 1:
        ((degree, weight),) = terms.items()
        p, a = tidy(kernel.powers[x] / degree), tidy(-weight)
        u = p / a
        exponent = -p
    elif found := quadratic_in_a_power(terms):
        degree, a, b, offset = map(tidy, found)
        p = tidy(kernel.powers[x] / degree)
        u = (b + sqrt(b**2 + 8 * a * p)) / (4 * a)
        exponent = offset + (b * u - p) / 2
    else:
        return None
    if sign_of(context, a) != 1 or sign_of(context, p) != 1:
        return None
    place = tidy(u ** (1 / degree))
    context.step(
        "maximum", "The slope of the logarithm changes sign once.", ArgMax(((kernel.rest, 0, oo),), x), place
    )
    return Maximum(tidy(kernel.constant * u**p * exp(exponent)), {x: place})


def _over_simplex(context: Context, piece: Piece, cells: Simplex) -> Maximum | None:
    kernel = cell_powers(piece.expr, cells)
    if kernel is None or piece.conditions or any(map(variables_in, kernel.powers.values())):
        return None
    powers = list(kernel.powers.values())
    if not context.at_most(0, Min(*powers, evaluate=False)):
        return Maximum(oo, {}, is_unimodal=False)
    total = sum(powers)
    if not context.less(0, total):
        return Maximum(kernel.constant)
    places = {cell: power / total for cell, power in kernel.powers.items()}
    return Maximum(kernel.constant * greatest(powers), places)
