"""Level sets of a function of the parameter, and their posterior probabilities.

Relative belief, the FBST and credible regions are all this one construction, for different functions.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sympy import Add, Dummy, Expr, S, Symbol, exp, oo, sqrt

from symevidence.calculus.densities import Term
from symevidence.calculus.kinks import KINKS
from symevidence.calculus.level_sets import (
    Found,
    above,
    flat_height,
    gaussian_on_line,
    is_flat,
    mass_of,
    trend,
)
from symevidence.calculus.tidy import tidy
from symevidence.calculus.values import value_at
from symevidence.errors import UndefinedError, UnprovedError
from symevidence.evidence.setting import Setting
from symevidence.special import Crossing, LevelSet, Parts, Span
from symevidence.special.variables import depends, with_value


@dataclass(frozen=True)
class PiecewiseFunction:
    """A function, as one term for each piece of the posterior, beside the posterior's terms there."""

    setting: Setting
    terms: Sequence[Term]
    posterior: Sequence[tuple[Term, ...]]
    variable: Symbol | None = None  # if it is not the parameter
    is_all: bool = False  # whether the pieces hold all of the posterior

    @property
    def x(self) -> Symbol:
        return self.variable or self.setting.theta

    def snapped(self, point: Expr) -> Expr:
        """The point, written as the end of a piece if it is one, so that heights there compare in symbols."""
        ends = [end for term in self.terms for end in term[1:]] if len(self.terms) > 1 else []
        return next((end for end in ends if self.setting.context.equal(point, end)), point)

    def heights_at(self, point: Expr) -> dict[Term, Expr]:
        """The function at a point, on each piece that holds or touches it."""
        context, x = self.setting.context, self.x
        touching = (t for t in self.terms if context.at_most(t.lo, point) and context.at_most(point, t.hi))
        return {term: value_at(context, term.expr, x, point, term.hi) for term in touching}

    def height_at(self, point: Expr) -> Expr:
        """The function at a point; at a jump, the higher side."""
        top, *others = [*self.heights_at(self.snapped(point)).values()] or [S.Zero]
        for other in others:
            if top is not oo and other != 0 and self.setting.context.less(tidy(top / other), 1):
                top = other
        return top

    def sets(
        self, level: Expr, anchor: Expr | None = None, reached: bool = False, closed: bool = False
    ) -> list[Found]:
        """On each piece, where the function is above the level, which it may equal at `anchor`.

        If `closed`, a piece that is flat at the level counts too. `reached` says that the function, if it
        has one piece, gets as high as the level.
        """
        context, x = self.setting.context, self.x
        anchored = {} if anchor is None else self._anchors(level, anchor)

        def on(term: Term) -> Found:
            if closed and (height := flat_height(context, term, x)) is not None:
                return [Span(term.lo, term.hi)] * (
                    term in anchored or context.at_most(1, tidy(height / level))
                )
            if closed and term in anchored and (found := trend(context, term, x)) and not found.first:
                return [Span(term.lo, term.hi)]
            if closed and term in anchored and any(depends(kink, x) for kink in term.expr.atoms(*KINKS)):
                raise UnprovedError("could not prove that a function with abs, max or min has no flat part")
            is_reached = reached and len(self.terms) == 1
            return above(context, term, x, level, anchored.get(term), is_reached)

        return [on(term) for term in self.terms]

    def _anchors(self, level: Expr, point: Expr) -> dict[Term, Expr]:
        """The pieces that are at the level at this point, or at an end of a flat piece that is; and where."""
        found: dict[Term, Expr] = {}
        places = [point]
        while places:
            place = places.pop()
            for term, height in self.heights_at(place).items():
                if term not in found and (height == level or tidy(height / level) == 1):
                    found[term] = place
                    is_between = len(self.terms) > 1 and is_flat(self.setting.context, term, self.x)
                    places += [end for end in term[1:] if is_between and end not in (oo, -oo)]
        return found

    def region(
        self, level: Expr, anchor: Expr | None = None, reached: bool = False, closed: bool = False
    ) -> Parts:
        sets = self.sets(level, anchor, reached, closed)
        return Parts(
            *(part for found in sets for part in ([found] if isinstance(found, LevelSet) else found))
        )

    def mass(self, level: Expr, inside: bool, anchor: Expr | None = None, closed: bool = False) -> Expr:
        """The posterior probability that the function is above the level (or at it, if `closed`), or not."""
        context, x = self.setting.context, self.x
        if level in (0, oo):
            parts = [mass_of(context, piece, x, [], inside == (level is oo)) for piece in self.posterior]
        else:
            pairs = zip(self.posterior, self.sets(level, anchor, closed=closed), strict=True)
            is_all = self.is_all and len(self.posterior) == 1
            parts = [mass_of(context, piece, x, found, inside, is_all) for piece, found in pairs]
        return Add(*parts)

    def _region_to_flat_part(self, content: Expr) -> Parts | None:
        """The credible region, if the probability runs out on a flat part. There it must run out exactly."""
        context = self.setting.context
        candidates = {term: flat_height(context, term, self.x) for term in self.terms}
        heights = {term: height for term, height in candidates.items() if height is not None}
        plain = replace(self, terms=[term._replace(expr=heights.get(term, term.expr)) for term in self.terms])
        for term, height in heights.items():
            with context.unrecorded():
                without, with_it = (plain.mass(height, True, closed=closed) for closed in (False, True))
            if context.less(content, without) or context.less(with_it, content):
                continue
            if context.less(without, content) and context.less(content, with_it):
                span = f"from {context.show(term.lo)} to {context.show(term.hi)}"
                raise UndefinedError(
                    f"there is no single region: it would take only some of a flat part, {span}"
                )
            return plain.region(height, closed=context.less(without, content))
        return None

    def credible_region(self, content: Expr) -> Parts:
        """The highest part of the function that has this posterior probability."""
        context, x = self.setting.context, self.x
        gaussian = gaussian_on_line(context, self.terms, x)
        if gaussian is not None:
            z = Dummy("z", positive=True)
            edge = gaussian.centre + z / sqrt(-2 * gaussian.curvature)
            level = with_value(self.terms[0].expr, x, edge)
            z_star = Crossing(self.mass(level, True, edge) - content, z, 0, oo)
            return self.region(level, edge).xreplace({z: z_star})
        if (region := self._region_to_flat_part(content)) is not None:
            return region
        c = Dummy("c", real=True)
        # The smaller probability is the better measured.
        surplus = self.mass(exp(c), False) - (1 - content)
        return self.region(exp(Crossing(surplus, c, -oo, oo)), reached=True)
