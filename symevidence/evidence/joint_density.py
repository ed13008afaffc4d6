"""Likelihood times prior in any number of parameters, and the integrals of it that quantities need."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from sympy import Expr, S, oo

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Density
from symevidence.calculus.elimination import eliminate, total
from symevidence.calculus.products import Product
from symevidence.calculus.regions import Block, Condition, Piece, between, members, multiplied
from symevidence.calculus.signs import Variable, variables_in
from symevidence.calculus.tidy import tidy
from symevidence.errors import UndefinedError
from symevidence.special.variables import UNDEFINED


def pieces_of(density: Density) -> list[Piece]:
    x = density.x
    smooth = [Piece(expr, (x,), tuple(between(lo, x, hi))) for expr, lo, hi in density.terms]
    return smooth + [Piece(weight, atoms={x: point}) for weight, point in density.atoms]


def held_by(pieces: Iterable[Piece]) -> set[Variable]:
    parts = (part for p in pieces for part in (p.expr, *(c.gap for c in p.conditions), *p.atoms.values()))
    return set().union(*map(variables_in, parts))


@dataclass(frozen=True)
class JointDensity:
    """`priors` has each parameter's, given the earlier ones. The likelihood's own blocks are latent values.

    `resolve` puts the variables into a formula of the user's, and `cut` is where the alternative lies.
    `update` is what earlier data multiply the priors by, which ties each parameter to all the others.
    """

    context: Context
    priors: Mapping[Block, Sequence[Piece]]
    likelihood: Sequence[Piece]
    resolve: Callable[[Expr], Expr]
    improper: frozenset[Block] = frozenset()
    densities: Mapping[Variable, Density] = field(default_factory=dict)
    cut: tuple[Condition, ...] = ()
    update: Sequence[Piece] = ()

    @property
    def dimension(self) -> int:
        return sum(len(block) - 1 if isinstance(block, tuple) else 1 for block in self.priors)

    @property
    def only_parameter(self) -> Variable | None:
        blocks = list(self.priors)
        return blocks[0] if len(blocks) == 1 and isinstance(blocks[0], Variable) else None

    @property
    def space(self) -> Piece:
        """1 on the range of the parameters, as far as the alternative reaches."""
        return Piece(S.One, tuple(self.priors), self.cut)

    def ancestors(self, variables: Iterable[Variable]) -> list[Block]:
        """The blocks of these variables, and all those on which their priors depend."""
        needed = set(variables)
        if needed and self.update:
            return list(self.priors)
        for block in reversed(list(self.priors)):
            if not needed.isdisjoint(members(block)):
                needed |= held_by(self.priors[block])
        return [block for block in self.priors if not needed.isdisjoint(members(block))]

    def has_atoms(self, expr: Expr) -> bool:
        """Whether a parameter in the formula has a point mass."""
        return any(piece.atoms for x in variables_in(expr) for piece in self.priors.get(x, ()))

    def prior_pieces(self, blocks: Iterable[Block]) -> list[Piece]:
        priors = [self.priors[block] for block in blocks]
        update = [self.update] if priors and self.update else []
        return multiplied(*priors, *update, [Piece(S.One, (), self.cut)])

    def after(self, likelihoods: Iterable[Sequence[Piece]]) -> "JointDensity":
        """With the posterior that these likelihoods give in place of the prior."""
        earlier = replace(self, likelihood=multiplied(*likelihoods))
        if earlier.total == 0:
            raise UndefinedError("the earlier data are impossible under this hypothesis")
        update = multiplied(earlier.integrated_likelihood, [Piece(1 / earlier.total)])
        return replace(self, update=update, improper=frozenset(), densities={})

    @cached_property
    def integrated_likelihood(self) -> list[Piece]:
        return eliminate(self.context, self.likelihood)

    @cached_property
    def pieces(self) -> list[Piece]:
        """The posterior, up to a constant."""
        pieces = multiplied(self.prior_pieces(self.priors), self.likelihood)
        for piece in (piece for piece in pieces if piece.atoms and piece.expr.has(*UNDEFINED)):
            places = " and ".join(f"{x.name} = {self.context.show(at)}" for x, at in piece.atoms.items())
            raise UndefinedError(f"a density has no value at the point mass {places}: test that as a null")
        return pieces

    def integral(self, factor: Expr = S.One, conditions: Iterable[Condition] = ()) -> Expr:
        return total(self.context, multiplied(self.pieces, [Piece(factor, (), tuple(conditions))]))

    @cached_property
    def total(self) -> Expr:
        value = self.integral()
        if value is oo:
            raise improper_posterior()
        return value

    @property
    def scale(self) -> Expr:
        """The total, by which a posterior is divided."""
        if self.total == 0:
            raise impossible_data()
        return self.total

    def probability(self, conditions: Iterable[Condition]) -> Expr:
        return self.integral(S.One, conditions) / self.scale

    def prior_probability(self, conditions: Iterable[Condition] = ()) -> Expr:
        """Of the cut and the conditions together, which must not depend on an improper prior."""
        region = Piece(S.One, (), tuple(conditions))
        blocks = self.ancestors(held_by([region, Piece(S.One, (), self.cut)]))
        proper = [block for block in blocks if block not in self.improper]
        value = total(self.context, multiplied(self.prior_pieces(proper), [region]))
        return self.free_of_improper(value)

    def free_of_improper(self, expr: Expr, *kept: Variable) -> Expr:
        if variables_in(expr) - set(kept):
            expr = tidy(Product(self.context, expr, thorough=True).expr)
        if names := sorted(x.name for x in variables_in(expr) - set(kept)):
            raise improper_prior(names, "so what is tested has no prior probability")
        return expr


def names_of(blocks: Iterable[Block]) -> list[str]:
    return sorted(members(block)[0].name for block in blocks)


def improper_prior(names: Iterable[str], consequence: str) -> UndefinedError:
    return UndefinedError(
        f"the prior is improper for {' and '.join(names)}, {consequence}. A Bayes factor allows an improper"
        " prior only on a parameter that both hypotheses keep, and that leaves their prior probabilities"
        " alone; ev allows any"
    )


def improper_posterior() -> UndefinedError:
    return UndefinedError("the posterior is improper: likelihood times prior has an infinite integral")


def impossible_data() -> UndefinedError:
    return UndefinedError("the data are impossible under this prior, so there is no posterior")
