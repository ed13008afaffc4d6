"""Integration over several variables: one at a time by the rules, in an order that leaves the fewest."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from sympy import Add, Basic, Expr, Integral, Mul, S, Tuple, besselk, oo

from symevidence.calculus.context import Context
from symevidence.calculus.integrals import recognise
from symevidence.calculus.kernels import coefficients, kernel_of
from symevidence.calculus.products import Product
from symevidence.calculus.quadratic_forms import Gaussian
from symevidence.calculus.regions import (
    Block,
    Limits,
    Piece,
    Simplex,
    independent,
    limits_of,
    members,
    multiplied,
    settled,
)
from symevidence.calculus.reparametrisation import as_scale_mixtures, narrowed, standardised
from symevidence.calculus.signs import Variable, variables_in
from symevidence.calculus.simplex import cell_powers, dirichlet_integral
from symevidence.calculus.steps import Step
from symevidence.calculus.tidy import tidy
from symevidence.errors import LimitError, UnprovedError
from symevidence.limits import MAX_INTEGRAL_DIMENSIONS
from symevidence.special import Binder, Hh, Hyp2F1, HypU, IfLess, NamedIntegral, Voigt
from symevidence.special.joint import SimplexIntegral
from symevidence.special.variables import depends

# The quadrature cannot bound these on a complex box, so they may not hold a variable that is left.
_HARD_TO_INTEGRATE = (Binder, Hyp2F1, HypU, NamedIntegral, Voigt, besselk)
_CLOSING_PRIORS = {
    "location": "a normal or flat prior closes a mean that enters a normal model linearly",
    "scale": "jeffreys or inverse_gamma closes a normal variance, and gamma closes a rate",
    "bounded": "beta closes a probability",
}


@dataclass
class _Outcome:
    """What an order of elimination gives: the pieces that the rules could take no further, and the steps."""

    pieces: list[Piece] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)

    @property
    def left(self) -> list[Variable]:
        return max((piece.variables for piece in self.pieces), key=len, default=[])


def _joined(steps: list[Step], outcomes: list[_Outcome]) -> _Outcome:
    later = [step for outcome in outcomes for step in outcome.steps]
    return _Outcome([piece for outcome in outcomes for piece in outcome.pieces], steps + later)


def eliminate(context: Context, pieces: Iterable[Piece], outer: Iterable[Variable] = ()) -> list[Piece]:
    """Integrate each piece over its blocks. `outer` variables will be integrated or searched over later."""
    results: list[Piece] = []
    for piece in (part for whole in pieces for part in settled(context, whole)):
        product = Product(context, piece.expr)
        free, *groups = independent(piece, [product.constant, *product.factors])
        integrals = [_Elimination(context, outer).best(group) for group in groups]
        if all(integrals) and any(part.expr is oo for parts in integrals for part in parts):
            return [Piece(oo)]
        results += multiplied([free], *integrals)
    return results


def total(context: Context, pieces: Iterable[Piece]) -> Expr:
    """The integral of the pieces, as a formula in any variable that is not among their blocks."""
    terms = []
    for piece in eliminate(context, pieces):
        if piece.expr is oo:
            return oo
        term = piece.expr
        for gap, _ in piece.conditions:
            term = IfLess(S.Zero, gap, term, S.Zero)
        terms.append(term)
    return Add(*terms)


class _Elimination:
    def __init__(self, context: Context, outer: Iterable[Variable]) -> None:
        self.context, self.outer = context, set(outer)
        self._tried: dict[tuple[Piece, Block], _Outcome | None] = {}

    def best(self, piece: Piece) -> list[Piece]:
        best = None
        for outcome in self._outcomes(piece):
            if best is None or len(outcome.left) < len(best.left):
                best = outcome
            if not best.left:
                break
        assert best is not None
        self.context.record(best.steps)
        return [part for left in best.pieces for part in self._as_integrals(left)]

    def _outcomes(self, piece: Piece) -> Iterator[_Outcome]:
        """Locations first and scales first; then both again, after each way of rewriting the piece."""
        orders: list[Callable[[Block], bool]] = [lambda block: not _is_location(block), _is_location]
        for order in orders:
            yield self._greedy(piece, order)
        if cut := set().union(*(variables_in(gap) for gap, _ in piece.conditions)):
            # Part of a range gives a distribution function, which few rules take: so those come last.
            yield self._greedy(piece, lambda b: (not cut.isdisjoint(members(b)), not _is_location(b)))
        for rewrite in (as_scale_mixtures, standardised, narrowed):
            rewritten, steps = rewrite(self.context, piece)
            for order in orders if rewritten != piece else ():
                outcomes = [self._greedy(part, order) for part in settled(self.context, rewritten)]
                yield _joined(steps, outcomes)

    def _greedy(self, piece: Piece, order: Callable[[Block], bool | tuple[bool, bool]]) -> _Outcome:
        if (gaussian := Gaussian.of(self.context, piece)) is not None:
            names = ", ".join(x.name for x in gaussian.variables)
            reason = f"Integrate out {names}. The kernel is that of a multivariate normal density."
            before = Integral(piece.expr, *((x, -oo, oo) for x in gaussian.variables))
            rest = piece.without(gaussian.variables, gaussian.integral)
            return _joined([Step("gaussian", reason, before, rest.expr)], [self._greedy(rest, order)])
        for block in sorted(piece.last_first, key=order):
            if (piece, block) not in self._tried:
                self._tried[piece, block] = self._without(piece, block)
            if (first := self._tried[piece, block]) is not None:
                return _joined(first.steps, [self._greedy(part, order) for part in first.pieces])
        return _Outcome([piece])

    def _without(self, piece: Piece, block: Block) -> _Outcome | None:
        """The piece with one block integrated out, if the rules can do that."""
        others = tuple(other for other in piece.blocks if other != block)
        if isinstance(block, tuple):
            return self._without_simplex(piece, block, others)
        limits, outcome = limits_of(self.context, block, piece.conditions), _Outcome()
        for span in limits or ():
            value = self._closed(piece.expr, block, span, outcome.steps)
            if value is None:
                return None
            outcome.pieces.append(Piece(oo) if value is oo else Piece(value, others, span.conditions))
        return None if limits is None else outcome

    def _without_simplex(self, piece: Piece, cells: Simplex, others: tuple[Block, ...]) -> _Outcome:
        is_whole = all(variables_in(gap).isdisjoint(cells) for gap, _ in piece.conditions)
        kernel = cell_powers(Product(self.context, piece.expr).expr, cells) if is_whole else None
        value = kernel and dirichlet_integral(self.context, kernel)
        if kernel is None or value is None:
            return _Outcome([piece.unrolled(cells, cells[-1])])
        if value is oo:
            return _Outcome([Piece(oo)])
        reason = "Integrate out the cells. The kernel is that of a Dirichlet density."
        step = Step("dirichlet", reason, SimplexIntegral(kernel.rest), value)
        return _Outcome([Piece(kernel.constant * value, others, piece.conditions)], [step])

    def _closed(self, expr: Expr, x: Variable, span: Limits, steps: list[Step]) -> Expr | None:
        forms = (Product(self.context, expr, thorough).expr for thorough in (False, True))
        tried = set()
        for form in forms:
            if form not in tried and (value := self._by_a_rule(form, x, span, steps)) is not None:
                return value
            tried.add(form)
        sums = [factor for factor in Mul.make_args(expr) if factor.is_Add and depends(factor, x)]
        if len(sums) != 1:
            return None
        own: list[Step] = []
        values = []
        for term in sums[0].args:
            values.append(self._closed(expr / sums[0] * term, x, span, own))
            if values[-1] in (None, oo):  # two divergences might have cancelled
                return None
        steps += own
        return Add(*values)

    def _by_a_rule(self, expr: Expr, x: Variable, span: Limits, steps: list[Step]) -> Expr | None:
        context, kernel = self.context, kernel_of(expr, x)
        for lo, hi in dict.fromkeys([span[:2], span[2:4]]):
            with context.unrecorded() as inner:
                closed = recognise(context, expr, x, lo, hi, span.a, span.b)
            if _is_closed(closed.value, kernel.rest):
                before = Integral(kernel.rest, (x, span.a, span.b))
                value = tidy(closed.value)
                reason = f"Integrate out {x.name}. {closed.reason}"
                steps += [*inner, Step(closed.name, reason, before, value)]
                return oo if value is oo else kernel.constant * value
        return None

    def _as_integrals(self, piece: Piece) -> list[Piece]:
        """What no rule closes, as integrals that the evaluator will bound."""
        if not piece.blocks:
            return [piece]
        product = Product(self.context, piece.expr)
        free, *groups = independent(piece, [product.constant, *product.factors])
        for group in groups:
            outer = self.outer & variables_in(group.expr)
            if len(group.blocks) + len(outer) + _depth(group.expr) > MAX_INTEGRAL_DIMENSIONS:
                inner = {x for part in group.expr.atoms(Integral) for x in part.variables}
                raise _too_many([*group.variables, *sorted(outer | variables_in(Tuple(*inner)), key=str)])
        return multiplied([free], *(list(self._nested(group)) for group in groups))

    def _nested(self, piece: Piece) -> Iterator[Piece]:
        if not piece.blocks:
            yield piece
            return
        for x in reversed(piece.variables):
            if (limits := limits_of(self.context, x, piece.conditions)) is not None:
                others = tuple(block for block in piece.blocks if block != x)
                for span in limits:
                    yield from self._nested(
                        Piece(Integral(piece.expr, (x, span.a, span.b)), others, span.conditions)
                    )
                return
        gaps = " and ".join(f"{self.context.show(gap)} > 0" for gap, _ in piece.conditions)
        raise UnprovedError(f"could not solve {gaps} for one parameter: make what is tested a parameter")


def _is_location(block: Block) -> bool:
    return members(block)[0].is_location


def _is_closed(value: Expr, integrand: Expr) -> bool:
    if not value.atoms(Integral) <= integrand.atoms(Integral):
        return False
    for nu, y in (node.args for node in value.atoms(Hh) if variables_in(node)):
        x, *others = variables_in(y) or variables_in(nu)
        if others or variables_in(nu) or not coefficients(y, x, 1):
            return False
    return not any(map(variables_in, value.atoms(*_HARD_TO_INTEGRATE)))


def _depth(expr: Basic) -> int:
    """How many integrals are nested in expr, of those that hold a variable."""
    if not variables_in(expr):
        return 0
    own = len(expr.limits) if isinstance(expr, Integral) else 0
    return own + max(map(_depth, expr.args), default=0)


def _too_many(left: list[Variable]) -> LimitError:
    kinds = ("location" if x.is_location else "scale" if x.hi is oo else "bounded" for x in left)
    advice = "; ".join(_CLOSING_PRIORS[kind] for kind in dict.fromkeys(kinds))
    return LimitError(
        f"no closed form is known over {', '.join(x.name for x in left)}, and integrals are proved in at most"
        f" {MAX_INTEGRAL_DIMENSIONS} dimensions. Fix one, or give it a conjugate prior: {advice}"
    )
