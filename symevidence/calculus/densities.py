"""Densities on the line, as sums of terms on intervals and of point masses."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from sympy import Abs, Add, Expr, Integral, Mul, Pow, S, Symbol, default_sort_key, oo

from symevidence.calculus.context import Context, Undecidable
from symevidence.calculus.integrals import integrate, integrate_between
from symevidence.calculus.kernels import coefficients, kernel_of
from symevidence.calculus.kinks import KINKS, sign_changes, without_a_kink
from symevidence.calculus.tidy import common_factors
from symevidence.errors import UndefinedError, UnprovedError
from symevidence.special import Either, IfLess
from symevidence.special.variables import depends, free_symbols, with_value


class Term(NamedTuple):
    """expr from lo to hi, and zero elsewhere."""

    expr: Expr
    lo: Expr
    hi: Expr


class Atom(NamedTuple):
    weight: Expr
    point: Expr


def clipped(context: Context, term: Term, lo: Expr, hi: Expr) -> Iterator[Term]:
    """The part of a term from lo to hi, if there is one."""
    lo = term.lo if lo is -oo else context.maximum(lo, term.lo)
    hi = term.hi if hi is oo else context.minimum(hi, term.hi)
    try:
        if (lo, hi) == term[1:] or context.less(lo, hi):
            yield Term(term.expr, lo, hi)
    except Undecidable:
        yield Term(term.expr, context.minimum(lo, hi), hi)


def _kept(context: Context, atom: Atom, lo: Expr, hi: Expr, closed: bool) -> Iterator[Atom]:
    within = context.at_most if closed else context.less
    try:
        if within(lo, atom.point) and within(atom.point, hi):
            yield atom
    except Undecidable:  # an end is a continuous variable, so it does not matter whether it is closed
        yield atom._replace(
            weight=IfLess(atom.point, lo, S.Zero, IfLess(hi, atom.point, S.Zero, atom.weight))
        )


@dataclass(frozen=True)
class Density:
    """Terms may overlap, and then they add. `normalised` says that the total is known to be 1."""

    x: Symbol
    terms: tuple[Term, ...]
    atoms: tuple[Atom, ...] = ()
    normalised: bool = True

    @classmethod
    def of(cls, x: Symbol, expr: Expr, lo: Expr = -oo, hi: Expr = oo, normalised: bool = True) -> "Density":
        return cls(x, (Term(*(S(part, strict=True) for part in (expr, lo, hi))),), (), normalised)

    def times(self, factor: Expr) -> "Density":
        terms = tuple(term._replace(expr=term.expr * factor) for term in self.terms)
        atoms = tuple(Atom(weight * with_value(factor, self.x, point), point) for weight, point in self.atoms)
        return Density(self.x, terms, atoms, normalised=False)

    def restricted(self, context: Context, lo: Expr, hi: Expr, closed: bool = True) -> "Density":
        """The part from lo to hi. A point mass at either stays if the interval is `closed`."""
        terms = tuple(part for term in self.terms for part in clipped(context, term, lo, hi))
        atoms = tuple(part for atom in self.atoms for part in _kept(context, atom, lo, hi, closed))
        return self if (terms, atoms) == (self.terms, self.atoms) else Density(self.x, terms, atoms, False)

    def smooth_terms(self, context: Context) -> Iterator[Term]:
        """The terms, cut at poles and at kinks, without the parts that are zero."""
        for term in self.terms:
            for part in _cut_at_kinks(context, term, self.x):
                yield from _cut_at_poles(context, part, self.x)

    def support(self, context: Context) -> list[tuple[Expr, Expr]]:
        """Intervals, which may overlap, on each of which a term is positive but for single points."""
        spans = []
        for term in self.terms:
            parts = list(_cut_at_kinks(context, term, self.x)) if _may_be_cut_off(term, self.x) else [term]
            if any(_may_be_cut_off(part, self.x) for part in parts):
                raise UnprovedError(
                    "could not find where a custom density with abs, max or min is zero:"
                    " give the ends of its support as lo and hi, and write it without them"
                )
            spans += [(part.lo, part.hi) for part in parts]
        return spans

    def total(self, context: Context) -> Expr:
        if self.normalised:
            return S.One
        parts = [integrate(context, expr, self.x, lo, hi) for expr, lo, hi in self.smooth_terms(context)]
        return oo if oo in parts else Add(*parts, *(atom.weight for atom in self.atoms))

    def total_on(self, context: Context, a: Expr, b: Expr) -> Expr:
        """The integral from a to b of smooth terms that are all known to cover that interval."""
        return Add(*(integrate(context, expr, self.x, lo, hi, (a, b)) for expr, lo, hi in self.terms))

    def total_between(self, context: Context, a: Symbol, b: Symbol) -> Expr:
        """The integral of the terms from a to b, which are variables."""
        terms = list(self.smooth_terms(context))
        parts = [integrate_between(context, expr, self.x, lo, hi, a, b) for expr, lo, hi in terms]
        if len(terms) == 1:
            return parts[0]
        overlaps = zip(terms, parts, strict=True)
        return Add(*(IfLess(a, term.hi, IfLess(term.lo, b, part, S.Zero), S.Zero) for term, part in overlaps))

    def proper(self, context: Context, what: str, may_cancel: bool = True) -> "Density":
        """This density scaled to a total of 1. `what` names it in a refusal."""
        if self.normalised:
            return self
        total = self.total(context)
        if total is oo:
            raise UndefinedError(f"{what} is improper: its integral is infinite")
        if total == 0:
            raise UndefinedError(f"{what} has no mass")
        context.normalises_by(total, may_cancel)
        return replace(self.times(1 / total), normalised=True)

    def pieces(self, context: Context, *more_cuts: Expr) -> list[tuple[Term, ...]]:
        """Intervals, in order, on each of which the density is smooth and positive, with their terms."""
        terms = list(self.smooth_terms(context))
        zeros = [root for term in terms for root in _zeros(context, term.expr, self.x)]
        if len(terms) == 1 and not zeros and not more_cuts:
            return [(terms[0],)]
        cuts: list[Expr] = []
        for cut in [*(end for term in terms for end in term[1:]), *zeros, *more_cuts]:
            place = sum(context.less(other, cut) for other in cuts)
            if place == len(cuts) or not context.equal(cuts[place], cut):
                cuts.insert(place, cut)
        found = [
            tuple(
                Term(t.expr, lo, hi) for t in terms if context.at_most(t.lo, lo) and context.at_most(hi, t.hi)
            )
            for lo, hi in pairwise(cuts)
        ]
        return [piece for piece in found if piece]


def by_difference(total: Expr, part: Expr, rest: Expr) -> Expr:
    """`rest`, tried first as total - part where that has fewer integrals to find."""
    is_cheaper = len((total - part).atoms(Integral)) < len(rest.atoms(Integral))
    return Either(total - part, rest) if is_cheaper else rest


def summed(piece: tuple[Term, ...]) -> Term:
    """The terms of one piece as one, with their common factors outside."""
    common, rests = common_factors([term.expr for term in piece])
    return Term(common * Add(*rests), *piece[0][1:])


def signed_factors(expr: Expr) -> Expr:
    """The factors of a product that may be negative. A base under any other power is not, or is not real."""
    pairs = ((factor, *factor.as_base_exp()) for factor in Mul.make_args(expr))
    return Mul(*(f for f, base, power in pairs if power.is_odd and not base.is_nonnegative))


def split_positive(expr: Expr, x: Symbol) -> tuple[Expr, Expr]:
    """An expression that is not negative, as a positive constant times a kernel that is not negative.

    In -x log(x) the minus sign must stay with the logarithm.
    """
    kernel = kernel_of(expr, x)
    is_plain = signed_factors(kernel.rest) == 1 and not kernel.constant.is_negative
    signed = S.One if is_plain else signed_factors(kernel.constant)
    return kernel.constant / signed, kernel.rest * signed


def _cut_at_kinks(context: Context, term: Term, x: Symbol) -> Iterator[Term]:
    found = without_a_kink(context, term.expr, x)
    if found is None and term.expr != 0:
        yield term
    for expr, lo, hi in found or ():
        for part in clipped(context, term._replace(expr=expr), lo, hi):
            yield from _cut_at_kinks(context, part, x)


def _may_be_cut_off(term: Term, x: Symbol) -> bool:
    """Whether the term may be zero on a whole interval, as max(0, 1 - x) is. An analytic factor is not."""
    kernel = kernel_of(term.expr, x)
    for base in kernel.powers:
        inner = base.args[0] if isinstance(base, Abs) else base
        if not base.is_positive and any(depends(kink, x) for kink in inner.atoms(*KINKS)):
            return True
    return False


def _roots(context: Context, expr: Expr, x: Symbol) -> list[Expr]:
    changes = None if expr.is_positive else sign_changes(context, expr, x)
    return changes[0] if changes else []


def _cut_at_poles(context: Context, term: Term, x: Symbol) -> list[Term]:
    parts = [term]
    poles = {power.base for power in term.expr.atoms(Pow) if power.exp.is_Integer and power.exp < 0}
    free = (base for base in poles if depends(base, x) and free_symbols(base) <= free_symbols(term.expr))
    for base in sorted(free, key=default_sort_key):
        for root in _roots(context, base, x) if coefficients(base, x, 1) else ():
            sides = (-oo, root), (root, oo)
            parts = [side for part in parts for ends in sides for side in clipped(context, part, *ends)]
    return parts


def _zeros(context: Context, expr: Expr, x: Symbol) -> Iterator[Expr]:
    """Where a factor under an even power vanishes. Any other power keeps its base to one sign."""
    for base, power in kernel_of(expr, x).powers.items():
        if power.is_even and power.is_positive:
            yield from _roots(context, base, x)
