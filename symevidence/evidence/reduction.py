"""One parameter, or one formula, of a larger model, as a problem in that alone."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sympy import Add, Expr, Integral, Max, S, Symbol, oo

from symevidence.calculus.context import Context
from symevidence.calculus.densities import Atom, Density, Term, clipped, split_positive, summed
from symevidence.calculus.elimination import eliminate
from symevidence.calculus.maximisation import maximise
from symevidence.calculus.products import Product
from symevidence.calculus.regions import Condition, Piece, between, inverted, limits_of, multiplied, settled
from symevidence.calculus.sampling import Sampling
from symevidence.calculus.signs import Variable, sign_of, variables_in
from symevidence.calculus.tidy import tidy
from symevidence.distributions.base import Prior
from symevidence.errors import UndefinedError, UnprovedError
from symevidence.evidence.joint_density import (
    JointDensity,
    held_by,
    improper_posterior,
    improper_prior,
    names_of,
)
from symevidence.evidence.levels import PiecewiseFunction
from symevidence.evidence.setting import Setting
from symevidence.models import Model
from symevidence.problem.problem import Problem
from symevidence.special.variables import depends, with_value


@dataclass(frozen=True, repr=False)
class KnownPrior(Prior):
    """A prior whose density has been worked out, or will be when it is needed."""

    find: Callable[[], Density]

    def __post_init__(self) -> None:
        self.__dict__["name"] = "marginal"  # a name on the class would offer this prior to users

    def distribution(self, context: Context, sampling: Sampling) -> Density:
        return self.find()


class _OneOfSeveral(Model):
    statistic = size = None
    includes_ends = True

    def __init__(self, x: Variable) -> None:
        self.__dict__.update(name=x.name, parameter=Symbol(x.name), space=(x.lo, x.hi))


def variable_for(context: Context, expr: Expr) -> Variable:
    """A variable for the value of a formula, with ends that it cannot pass."""
    if isinstance(expr, Variable):
        return expr
    if not variables_in(expr):
        raise UndefinedError(f"{context.show(expr)} is a constant, so it has no distribution")
    lo = next((end for end in (S.Zero, -S.One) if sign_of(context, expr - end) == 1), -oo)
    hi = next((end for end in (S.Zero, S.One) if sign_of(context, end - expr) == 1), oo)
    return Variable.on("psi", lo, hi)


def solved_for(context: Context, piece: Piece, expr: Expr, target: Expr) -> tuple[Piece, Variable, Expr, int]:
    """The piece with a variable of expr set apart, that variable, its value where expr is the target, and
    whether expr rises with it (1) or falls (-1)."""
    for x in sorted(variables_in(expr) & set(piece.variables), key=piece.variables.index, reverse=True):
        ready, formula = piece, expr
        for cells in (block for block in piece.blocks if isinstance(block, tuple) and x in block):
            last = next((cell for cell in reversed(cells) if cell not in variables_in(expr)), cells[0])
            ready = piece.unrolled(cells, last) if last != x else piece.unrolled(cells, cells[-1])
            formula = (ready * Piece(expr)).expr / ready.expr if variables_in(expr) >= set(cells) else expr
        if found := inverted(context, formula, x, target):
            return ready, x, tidy(found[0]), found[1]
    raise UnprovedError(
        f"could not find the density of {context.show(expr)}, as it could not be solved for any one"
        " parameter. Its posterior_mean and posterior_sd need no density"
    )


def along(context: Context, piece: Piece, expr: Expr, target: Expr, is_density: bool) -> Piece:
    """The piece where expr equals the target, as a function of the other variables."""
    piece, x, value, direction = solved_for(context, piece, expr, target)
    jacobian = tidy(direction * value.diff(target)) if is_density else S.One
    return (piece * Piece(jacobian, (), tuple(between(x.lo, x, x.hi)))).at({x: value})


def _terms(context: Context, pieces: Iterable[Piece], x: Variable) -> list[Term]:
    terms = []
    for piece in pieces:
        limits = limits_of(context, x, piece.conditions)
        if piece.expr is oo:
            raise improper_posterior()
        if limits is None or any(span.conditions or span[:2] != span[2:4] for span in limits):
            raise UnprovedError(f"could not find the range of {x.name}: it depends on another parameter")
        terms += [Term(tidy(piece.expr), span.a, span.b) for span in limits]
    return terms


def _with_fixed_limits(context: Context, f: Expr, x: Variable, lo: Expr, hi: Expr) -> Expr:
    """A search over x needs an inner range that stays put. One that moves is mapped onto 0 to 1.

    The powers of its width then come outside, where they cancel those of the prior's density.
    """
    moving = [part for part in f.atoms(Integral) if any(depends(end, x) for end in part.limits[0][1:])]
    if len(moving) != 1 or len(moving[0].limits) > 1 or moving[0].limits[0].has(oo, -oo):
        return f
    (y, a, b), u, inside = moving[0].limits[0], Variable.on("u", S.Zero, S.One), Variable.on(x.name, lo, hi)
    mapped = with_value(moving[0].function, y, a + (b - a) * u) * (b - a)
    parts = Product(context, mapped.xreplace({x: inside}), thorough=True)
    outside, integrand = parts.expr.as_independent(u, as_Add=False)
    return tidy(f.xreplace({moving[0]: (outside * Integral(integrand, (u, 0, 1))).xreplace({inside: x})}))


def marginal_density(context: Context, pieces: Iterable[Piece], expr: Expr, psi: Variable) -> Density:
    """The density of psi = expr, with every block integrated out."""
    terms, atoms = [], []
    for piece in pieces:
        formula = (replace(piece, expr=S.One) * Piece(expr)).expr
        if variables_in(formula).isdisjoint(piece.variables):
            atoms += [Atom(part.expr, formula) for part in eliminate(context, [piece])]
        elif formula == psi and psi in piece.blocks:
            rest = replace(piece, blocks=tuple(block for block in piece.blocks if block != psi))
            terms += _terms(context, eliminate(context, [rest], [psi]), psi)
        else:
            target = Variable.on(psi.name, psi.lo, psi.hi)
            found = eliminate(context, [along(context, piece, formula, target, is_density=True)], [target])
            for f, lo, hi in _terms(context, found, target):
                terms.append(
                    Term(_with_fixed_limits(context, f, target, lo, hi).xreplace({target: psi}), lo, hi)
                )
    return Density(psi, tuple(terms), tuple(atoms), normalised=False)


class ReducedSetting(Setting):
    """Its likelihood is that of the data given `theta`, with the other parameters integrated out."""

    def __init__(
        self, joint: JointDensity, expr: Expr, null: Any, alternative: str, options: Mapping[str, Any]
    ) -> None:
        self._joint, self.expr, psi = joint, expr, variable_for(joint.context, expr)
        # The usual case: a parameter with a prior of its own, which depends on no other.
        self.is_root = expr in joint.densities and held_by(joint.priors[expr]) <= {expr} and not joint.cut
        prior = KnownPrior(lambda: joint.densities[psi] if self.is_root else self._marginal_prior)
        super().__init__(joint.context, Problem(_OneOfSeveral(psi), prior, null, alternative, options), psi)

    @property
    def whole(self) -> JointDensity:
        return self._joint

    @cached_property
    def _marginal_prior(self) -> Density:
        joint = self.whole
        blocks = joint.ancestors(held_by([Piece(self.expr, (), joint.cut)]))
        if variables_in(self.expr) <= joint.improper:
            raise improper_prior(names_of(variables_in(self.expr)), "so it has no prior density")
        pieces = joint.prior_pieces(block for block in blocks if block not in joint.improper)
        density = marginal_density(self.context, pieces, self.expr, self.theta)
        terms = tuple(t._replace(expr=joint.free_of_improper(t.expr, self.theta)) for t in density.terms)
        atoms = tuple(Atom(*map(joint.free_of_improper, atom)) for atom in density.atoms)
        return Density(self.theta, terms, atoms, normalised=False)

    @cached_property
    def _weight(self) -> Density:
        return marginal_density(self.context, self.whole.pieces, self.expr, self.theta)

    def _find_likelihood(self) -> list[Term]:
        context, joint, x = self.context, self.whole, self.theta
        if self.is_root:
            others = (pieces for block, pieces in joint.priors.items() if block != x)
            found = eliminate(context, multiplied(*others, joint.likelihood), [x])
            return self._merged(_terms(context, found, x))
        prior = self._merged(self._marginal_prior.terms)
        return [
            part._replace(expr=tidy(part.expr / below.expr))
            for term in self._merged(self._weight.terms)
            for below in prior
            for part in clipped(context, term, below.lo, below.hi)
        ]

    def _merged(self, terms: Iterable[Term]) -> list[Term]:
        """Terms that may overlap, as terms that do not."""
        density = Density(self.theta, tuple(terms))
        return list(density.terms) if len(density.terms) < 2 else [*map(summed, density.pieces(self.context))]

    _step = (
        "integrated likelihood",
        "Average the likelihood over the prior of the other parameters, given this one.",
    )

    @cached_property
    def _likelihood_terms(self) -> list[Term]:
        terms = self._find_likelihood()
        if len(terms) == 1 and self.whole.dimension > 1:
            self.context.step(*self._step, self.label("L", "L"), terms[0].expr)
        return terms

    @cached_property
    def _constant(self) -> Expr:
        terms = self._likelihood_terms if self.is_root else ()
        return split_positive(terms[0].expr, self.theta)[0] if len(terms) == 1 else S.One

    @cached_property
    def _kernels(self) -> list[Term]:
        if self._constant == 1:
            return self._likelihood_terms
        return [t._replace(expr=split_positive(t.expr, self.theta)[1]) for t in self._likelihood_terms]

    @cached_property
    def likelihood_pieces(self) -> list[Term]:
        return [summed(piece) for piece in Density(self.theta, tuple(self._kernels)).pieces(self.context)]

    def likelihood_at(self, point: Expr, relative: bool = False) -> Expr:
        if (at_atom := self._likelihood_at_atom(point)) is not None:
            return at_atom
        function = PiecewiseFunction(self, self._kernels, ())
        height = function.height_at(point) if self.is_root else self._sole_height(function, point)
        return height if relative else height * self._constant

    def _sole_height(self, function: PiecewiseFunction, point: Expr) -> Expr:
        """A ratio of two marginal densities has no value of its own where it jumps."""
        heights = list(dict.fromkeys(function.heights_at(function.snapped(point)).values()))
        if len(heights) != 2 or 0 in heights or oo in heights:
            return function.height_at(point)
        try:
            is_continuous = self.context.equal(tidy(heights[0] / heights[1]), 1)
        except UnprovedError:  # the sides cannot be told apart, so the digits of one are those of both
            return Max(*heights, evaluate=False)
        if not is_continuous:
            raise UndefinedError(
                f"the ratio of posterior to prior density jumps at {self.context.show(point)}, so it has"
                " no one value there: give delta, or an interval"
            )
        return heights[0]

    def _likelihood_at_atom(self, point: Expr) -> Expr | None:
        """At a point mass the other parameters may have another distribution than they have beside it."""
        if self.is_root or not self.whole.has_atoms(self.expr) or self.context.variables_in(point):
            return None
        before, after = (
            [weight for weight, place in density.atoms if self.context.equal(place, point)]
            for density in (self._marginal_prior, self._weight)
        )
        return Add(*after) / Add(*before) if before else None

    @cached_property
    def joint(self) -> Density:
        if not self.is_root:
            is_cut = self.problem.alternative != "two-sided"
            return self._weight.restricted(self.context, *self.tested_range, not (is_cut and self.is_point))
        smooth = replace(self.prior_kernel, atoms=())
        parts = (smooth.restricted(self.context, lo, hi).times(expr) for expr, lo, hi in self._kernels)
        atoms = (
            Atom(w * self.likelihood_at(point, relative=True), point) for w, point in self.prior_kernel.atoms
        )
        return Density(self.theta, tuple(term for part in parts for term in part.terms), tuple(atoms), False)

    @cached_property
    def joint_total(self) -> Expr:
        """With this parameter left until last there may be two integrals, where another order has one."""
        total = super().joint_total
        if self.problem.alternative != "two-sided" or not _is_nested(total):
            return total
        return total if _is_nested(self.whole.total) else self.whole.total / self._constant


def _is_nested(expr: Expr) -> bool:
    return any(len(part.limits) > 1 or part.function.has(Integral) for part in expr.atoms(Integral))


def profile(context: Context, pieces: Iterable[Piece], expr: Expr, psi: Variable) -> list[Term]:
    """The supremum of a function over its blocks, at each value psi of expr."""
    parts = [part for piece in pieces for part in settled(context, piece)]
    terms = []
    for part in parts:
        if expr == psi and psi in part.blocks:
            rest, x = replace(part, blocks=tuple(block for block in part.blocks if block != psi)), psi
        else:
            x = Variable.on(psi.name, psi.lo, psi.hi)
            rest = along(context, part, expr, x, is_density=False)
        if len(parts) > 1 and rest.blocks:
            raise UnprovedError(
                "could not find the maximum of a function of several parameters that has a kink"
            )
        own: list[Condition] = [c for c in rest.conditions if variables_in(c.gap) <= {x}]
        top = maximise(context, replace(rest, conditions=tuple(c for c in rest.conditions if c not in own)))
        found = _terms(context, settled(context, Piece(top.height, (), tuple(own))), x)
        terms += [term._replace(expr=term.expr.xreplace({x: psi})) for term in found]
    return terms


class ProfileSetting(ReducedSetting):
    """Its likelihood is maximised over the other parameters."""

    _step = "profile likelihood", "Maximise the likelihood over the other parameters."

    def _likelihood_at_atom(self, point: Expr) -> None:
        """The prior plays no part."""

    def _sole_height(self, function: PiecewiseFunction, point: Expr) -> Expr:
        return function.height_at(point)

    def _find_likelihood(self) -> list[Term]:
        pieces = multiplied([self.whole.space], self.whole.integrated_likelihood)
        return self._merged(profile(self.context, pieces, self.expr, self.theta))
