"""Functions of several variables on regions that inequalities cut out, and the limits of each variable."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

from sympy import Abs, Add, Expr, Mul, S, exp, log, oo

from symevidence.calculus.context import Context
from symevidence.calculus.kernels import coefficients
from symevidence.calculus.relations import difference
from symevidence.calculus.signs import Variable, sign_of, variables_in
from symevidence.calculus.tidy import tidy
from symevidence.special.samples import Element
from symevidence.special.variables import depends, with_value

# The probabilities of some cells, which add up to 1.
Simplex = tuple[Variable, ...]
Block = Variable | Simplex


def members(block: Block) -> Simplex:
    return block if isinstance(block, tuple) else (block,)


def substituted(expr: Expr, values: Mapping[Variable, Expr]) -> Expr:
    for x, value in values.items():
        expr = with_value(expr, x, value)
    return expr


class Condition(NamedTuple):
    """gap > 0, or gap >= 0 if `closed`. Only a point mass tells the two apart."""

    gap: Expr
    closed: bool = False

    @property
    def opposite(self) -> "Condition":
        return Condition(-self.gap, not self.closed)


def between(lo: Expr, x: Expr, hi: Expr, closed: bool = False) -> list[Condition]:
    return [Condition(gap, closed) for gap in (difference(x, lo), difference(hi, x)) if gap is not oo]


@dataclass(frozen=True)
class Piece:
    """expr as a function of `blocks`, where all the conditions hold. Pieces add.

    `atoms` holds the value of each variable that has a point mass here.
    """

    expr: Expr
    blocks: tuple[Block, ...] = ()
    conditions: tuple[Condition, ...] = ()
    atoms: Mapping[Variable, Expr] = field(default_factory=dict, hash=False)

    @property
    def variables(self) -> list[Variable]:
        return [x for block in self.blocks for x in members(block)]

    @property
    def last_first(self) -> tuple[Block, ...]:
        """Each block before those that its prior depends on."""
        return self.blocks[::-1]

    def at(self, values: Mapping[Variable, Expr]) -> "Piece":
        """With these values for some variables, which must not split a simplex."""
        return Piece(
            substituted(self.expr, values),
            tuple(block for block in self.blocks if members(block)[0] not in values),
            tuple(Condition(substituted(gap, values), closed) for gap, closed in self.conditions),
            {x: substituted(point, values) for x, point in self.atoms.items()},
        )

    def without(self, blocks: Sequence[Block], expr: Expr) -> "Piece":
        """What is left when these blocks, which no condition holds, have been eliminated to give expr."""
        return Piece(expr, tuple(block for block in self.blocks if block not in blocks), self.conditions)

    def __mul__(self, other: "Piece") -> "Piece":
        atoms = {**self.atoms, **{x: substituted(point, self.atoms) for x, point in other.atoms.items()}}
        both = Piece(
            self.expr * other.expr,
            tuple(dict.fromkeys(self.blocks + other.blocks)),
            tuple(dict.fromkeys(self.conditions + other.conditions)),
        )
        return replace(both.at(atoms), atoms=atoms)

    def unrolled(self, simplex: Simplex, last: Variable) -> "Piece":
        """With the cells as separate variables, but for one that is 1 less the others."""
        free = tuple(cell for cell in simplex if cell != last)
        rest = 1 - Add(*free)
        others = tuple(block for block in self.blocks if block != simplex)
        return replace(self, blocks=others + free) * Piece(S.One, (), (Condition(rest),), {last: rest})


def multiplied(*sums: Iterable[Piece]) -> list[Piece]:
    pieces = [Piece(S.One)]
    for factors in sums:
        pieces = [piece * factor for piece, factor in product(pieces, factors)]
    return pieces


def settled(context: Context, piece: Piece) -> Iterator[Piece]:
    """The piece without the conditions that always hold, and cut at kinks; nothing if one never holds."""
    kept = []
    for gap, closed in piece.conditions:
        if not variables_in(gap):
            if not (context.at_most if closed else context.less)(0, gap):
                return
        elif (sign := sign_of(context, gap)) is None:
            kept.append(Condition(_without_positive_factors(context, gap), closed))
        elif sign < 0 or not (sign or closed):
            return
    piece, own = replace(piece, conditions=tuple(kept)), set(piece.variables)
    for index, (gap, closed) in enumerate(kept):
        if (divisor := _divisor_of_either_sign(context, gap)) is not None:
            for side in (divisor, -divisor):
                cleared = Condition(Add(*(term * side for term in Add.make_args(gap))), closed)
                conditions = (*kept[:index], cleared, Condition(side), *kept[index + 1 :])
                yield from settled(context, replace(piece, conditions=conditions))
            return
    for kink in sorted(piece.expr.atoms(Abs), key=str):
        inside = kink.args[0]
        if not inside.has(Element) and any(coefficients(inside, x, 1) for x in own & variables_in(inside)):
            for side in (inside, -inside):
                smooth = replace(piece, expr=piece.expr.xreplace({kink: side}))
                yield from settled(context, replace(smooth, conditions=(*kept, Condition(side))))
            return
    if piece.expr != 0:
        yield piece


def _divisor_of_either_sign(context: Context, gap: Expr) -> Variable | None:
    """As b is in c - a/b, which can be solved for a once the sign of b is known."""
    factors = (part.as_base_exp() for term in Add.make_args(gap) for part in Mul.make_args(term))
    divisors = (base for base, power in factors if power == -1 and isinstance(base, Variable))
    return next((x for x in divisors if sign_of(context, x) is None), None)


def _without_positive_factors(context: Context, gap: Expr) -> Expr:
    factors = Mul.make_args(gap)
    return Mul(*(part for part in factors if not (variables_in(part) and sign_of(context, part) == 1)))


def independent(piece: Piece, factors: Iterable[Expr]) -> list[Piece]:
    """The piece, whose expr is the product of these factors, as pieces that share no variable."""
    groups = [Piece(S.One, (block,)) for block in piece.blocks]
    free = Piece(S.One)
    for part in (*map(Piece, factors), *(Piece(S.One, (), (c,)) for c in piece.conditions)):
        held = variables_in(part.conditions[0].gap if part.conditions else part.expr)
        touched = [group for group in groups if not held.isdisjoint(group.variables)]
        if touched:
            groups = [
                *(group for group in groups if group not in touched),
                *multiplied(*zip([*touched, part])),
            ]
        else:
            free *= part
    ordered = [replace(g, blocks=tuple(b for b in piece.blocks if b in g.blocks)) for g in groups]
    return [free, *sorted(ordered, key=lambda group: piece.blocks.index(group.blocks[0]))]


def inverted(context: Context, expr: Expr, x: Variable, target: Expr) -> tuple[Expr, int] | None:
    """The x at which a monotone expr meets the target, and 1 if expr rises there or -1 if it falls."""
    if expr == x:
        return target, 1
    inner = [part for part in expr.args if depends(part, x)]
    rest = [part for part in expr.args if not depends(part, x)]
    direction: int | None = 1
    if len(inner) != 1:
        return _inverted_fraction(context, expr, x, target)
    if expr.is_Add:
        target -= Add(*rest)
    elif expr.is_Mul:
        target, direction = target / Mul(*rest), sign_of(context, Mul(*rest))
    elif isinstance(expr, log):
        target = exp(target)
    elif isinstance(expr, exp) and sign_of(context, target) == 1:
        target = log(target)
    elif expr.is_Pow and inner == [expr.base] and sign_of(context, expr.base) == 1:
        if sign_of(context, target) != 1:
            return _inverted_fraction(context, expr, x, target)
        target, direction = target ** (1 / expr.exp), sign_of(context, expr.exp)
    else:
        return None
    found = inverted(context, inner[0], x, target) if direction else None
    return (found[0], found[1] * direction) if found and direction else None


def _inverted_fraction(context: Context, expr: Expr, x: Variable, target: Expr) -> tuple[Expr, int] | None:
    top, bottom = expr.as_numer_denom()
    line = coefficients(top - target * bottom, x, 1)
    if line is None or len(line) != 2:
        return None
    direction = sign_of(context, line[1] * bottom)
    return (-line[0] / line[1], direction) if direction else None


class Limits(NamedTuple):
    """A variable runs from a to b where the conditions on the others hold. lo and hi are constant bounds."""

    lo: Expr
    hi: Expr
    a: Expr
    b: Expr
    conditions: tuple[Condition, ...]


def limits_of(context: Context, x: Variable, conditions: Iterable[Condition]) -> list[Limits] | None:
    """One entry for each pair of bounds that can be the tightest (Fourier-Motzkin). None if unsolved."""
    bounds, others = {1: [x.lo], -1: [x.hi]}, []
    for condition in conditions:
        if not depends(condition.gap, x):
            others.append(condition)
        elif found := inverted(context, condition.gap, x, S.Zero):
            bounds[found[1]].append(tidy(found[0]))
        else:
            return None
    (lo, lows), (hi, highs) = (_tightest(context, bounds[side], side) for side in (1, -1))
    found_limits = []
    for a, b in product(lows, highs):
        gaps = [difference(b, a), *(a - low for low in lows if low != a), *(h - b for h in highs if h != b)]
        needed = Piece(S.One, (), (*others, *(Condition(gap) for gap in gaps if gap is not oo)))
        found_limits += [Limits(lo, hi, a, b, part.conditions) for part in settled(context, needed)]
    return found_limits


def _tightest(context: Context, bounds: list[Expr], side: int) -> tuple[Expr, list[Expr]]:
    """The tightest constant bound, and the bounds that no other is always inside."""
    constant = bounds[0]
    for bound in bounds[1:]:
        if not variables_in(bound):
            constant = (context.maximum if side > 0 else context.minimum)(bound, constant)
    kept = list(dict.fromkeys(bound for bound in bounds if variables_in(bound)))
    if constant not in (oo, -oo) or not kept:
        kept.append(constant)
    for bound in list(kept):
        if any(sign_of(context, side * (other - bound)) in (0, 1) for other in kept if other != bound):
            kept.remove(bound)
    return constant, kept
