"""Verdicts on formulas: proved identical to the derived one on every case, or refuted at a point."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import sympy
from sympy import Basic, Expr, Symbol

from symevidence.balls.compiler import Guard
from symevidence.budget import SECOND, spent
from symevidence.calculus.branches import branches, needs, outer_nodes, safeguards
from symevidence.calculus.cases import Leaf
from symevidence.calculus.domain import Domain
from symevidence.calculus.identity.equivalence import compared_by_stages
from symevidence.calculus.identity.estimates import are_apart, is_ordinary, typical_point
from symevidence.calculus.identity.proof import is_identity
from symevidence.calculus.merging import merged
from symevidence.calculus.relations import RELATIONS, negated
from symevidence.calculus.substitution import held
from symevidence.claims.claim import Claim
from symevidence.claims.outcome import Outcome
from symevidence.claims.points import (
    Point,
    divergent_end_at,
    lists_in,
    numbers_at,
    passes,
    point_text,
    valid_points,
    value_at,
    values_for,
)
from symevidence.errors import InputError, SymevidenceError, UndefinedError
from symevidence.formula.cases import Case, LeftOut, as_piecewise, conditions_text
from symevidence.formula.formula import Formula
from symevidence.formula.given import GivenFormula, stated
from symevidence.formula.value import Value
from symevidence.render import expression_text
from symevidence.special import Binder, Defined
from symevidence.special.samples import OverSample
from symevidence.special.variables import UNDEFINED, free_symbols

FORMULA_WORK = 8 * SECOND  # for the proofs of one claim, and as much again for its points
NO_VALUE = "has no value"

_POINTS = 20
_WITNESSES = 6  # tried for one with a value of ordinary size
_DIGITS = 50
_SHOWN_DIGITS = 10
_SHOWN_CONDITIONS = 4


@dataclass(frozen=True)
class _Refutation:
    point: Point
    sentence: str


def symbols_of(claim: Claim, derived: Formula) -> list[Symbol]:
    """Those that the claim's formula may hold."""
    conditions = (*derived.conditions, *claim.conditions())
    mentioned = (symbol for condition in conditions for symbol in condition.free_symbols)
    return sorted({*derived.symbols, *mentioned}, key=str)


def judge(
    claim: Claim, derived: Formula, read_as: Expr, conditions: Iterable[Basic] = (), diagnose: bool = True
) -> Outcome:
    """The verdict on a formula that has been read. `conditions` are added to what the claim assumes.

    `diagnose` asks where a wrong formula is right.
    """
    assumed = (*claim.conditions(), *conditions)
    if sympy.false in assumed:
        raise InputError("what `assume` states is false")
    domain = Domain.of(assumed)
    if domain.is_empty:
        return Outcome(claim, "undecided", None, "No values meet all that `assume` states.", read_as)
    parts = derived.parts_on(domain)
    if not any(isinstance(part, Case) or part.is_unknown for part in parts):
        reasons = (f": {part.reason}" for part in parts if isinstance(part, LeftOut))
        raise InputError(f"what `assume` states contradicts the problem{next(reasons, '')}")
    verdict, diagnosis, point = _Comparison(derived, read_as, domain, parts).verdict(diagnose)
    return Outcome(claim, verdict, _in_words(as_piecewise(parts)), diagnosis, read_as, numbers_at(point))


def _in_words(expr: Expr) -> str:
    """What is left of a cancelled root or logarithm is said as a condition."""
    marks = [factor for factor in sympy.Mul.make_args(expr) if isinstance(factor, Defined)]
    where = [x > 0 if is_strict else x >= 0 for x, is_strict in (mark.args for mark in marks)]
    text = expression_text(expr.xreplace(dict.fromkeys(marks, sympy.S.One)))
    return f"{text} if {conditions_text(where)}" if where else text


class _Comparison:
    def __init__(
        self, derived: Formula, read_as: Expr, domain: Domain, parts: Sequence[Case | LeftOut]
    ) -> None:
        self._derived, self._read_as, self._domain, self._parts = derived, read_as, domain, parts
        exprs = [read_as, *(part.expr for part in parts), *(f.expr for p in parts for f in p.domain.facts)]
        self._symbols = sorted(set(derived.symbols).union(*map(free_symbols, exprs)), key=str)
        self._lists = lists_in(*exprs)
        self._stated: dict[Expr, Formula] = {}
        self._agreed: list[tuple[Point, Expr]] = []

    def verdict(self, diagnose: bool) -> tuple[str, str, Point]:
        # Most wrong formulas are wrong everywhere, and then proofs serve only to say where they are right.
        early = self._refute_at_once()
        stop = spent() + (FORMULA_WORK if early is None else SECOND // 2 if diagnose else -1)
        pieces = [(part, leaf) for part in self._parts for leaf in self._proofs(part, stop)]
        doubtful = [(part, leaf) for part, leaf in pieces if leaf.result is False]
        if not doubtful and early is None and not (early := self._undefined_for_a_sample(pieces)):
            return "holds", "", {}
        if refutation := early or self._refute(doubtful) or self._refute_by_difference():
            place = f"At {point_text(refutation.point)} it" if refutation.point else "It"
            return "fails", f"{place} {refutation.sentence}.{self._where_right(pieces)}", refutation.point
        if not self._agreed:
            doubt = "No proof found, and no point at which both formulas could be evaluated."
        else:
            count = len(self._agreed)
            doubt = f"Agrees to {_DIGITS} digits at {count} point{'s' * (count > 1)}; no proof found."
        unknown = (part for part, _ in doubtful if isinstance(part, LeftOut))
        doubt += next((f" The formula is {part}." for part in unknown), "")
        return "undecided", doubt + self._where_right(pieces) * bool(self._agreed), {}

    def _refute_at_once(self) -> _Refutation | None:
        """At one point of the first case, if floating point suggests that it is worth the work."""
        part = self._parts[0]
        if isinstance(part, LeftOut) or part.expr == self._read_as:
            return None
        estimates = typical_point((part.expr, self._read_as), part.domain)
        if not are_apart(estimates(part.expr), estimates(self._read_as)):
            return None
        domain = self._off_poles(part.domain)
        points = []
        for point in valid_points(self._symbols, domain, _WITNESSES, self._lists):
            points.append(point)
            if (right := value_at(self._derived, point, _SHOWN_DIGITS)) is None or is_ordinary(float(right)):
                return self._refute_at(point, part.expr)
        return self._refute_at(points[0], part.expr) if points else None

    def _proofs(self, part: Case | LeftOut, stop: float) -> Iterator[Leaf[bool]]:
        """The pieces of a part, with whether the claim is proved on each. The problem may have no value."""
        whole = part.leaf
        if isinstance(part, LeftOut):
            yield Leaf(whole.forks, whole.needs, False if part.is_unknown else part.error)
            return
        if part.expr == self._read_as or spent() > stop:
            yield Leaf(whole.forks, whole.needs, part.expr == self._read_as)
            return
        domain = part.domain
        if self._derived.problem is None:  # a stated formula is only claimed where it has a value
            domain = domain.where(*needs(part.expr))
        extra = tuple(fact for fact in domain.facts if fact not in part.domain.facts)
        for leaf in compared_by_stages(part.expr, self._read_as, domain, stop - spent()):
            piece = Leaf((*whole.forks, *leaf.forks), (*whole.needs, *extra), leaf.result is True)
            if piece.result and (need := self._unmet_need(part, self._domain.where(*piece.facts))):
                yield replace(piece, forks=(*piece.forks, need))
                piece = replace(piece, forks=(*piece.forks, negated(need)), result=False)
            yield piece

    def _unmet_need(self, part: Case, domain: Domain) -> Guard | None:
        """A proof may pass through complex numbers, where the claim's roots and logarithms have no value."""
        expr = domain.resolved(held(self._read_as))
        bases = (ways[-1][0] for ways in safeguards(expr) if len(ways) > 1)
        met = set(needs(held(part.expr)))
        for need in (*needs(expr), *bases):
            if need.relation != "!=" and need not in met and domain.allows(Guard(need.expr, "<")):
                for point in valid_points(self._symbols, domain.where(Guard(need.expr, "<")), 2, self._lists):
                    if value_at(self._derived, point, 3) is not None and self._claimed(point, 3) is None:
                        return Guard(need.expr, ">=")
        return None

    def _undefined_for_a_sample(self, pieces: list[tuple[Case | LeftOut, Leaf[bool]]]) -> _Refutation | None:
        """A proof does not see that each element must give a root or a logarithm under a sum a value."""
        own = {node for part in self._parts for node in part.expr.atoms(OverSample)}
        terms = (node.term for node in self._read_as.atoms(OverSample) - own)
        if not any(need.relation != "!=" for term in terms for need in needs(term)):
            return None
        for part, leaf in (piece for piece in pieces if piece[1].result is True):
            for point in valid_points(
                self._symbols, self._domain.where(*leaf.facts), _WITNESSES, self._lists
            ):
                if self._claimed(point, 3) is None and (refutation := self._refute_at(point, part.expr)):
                    return refutation
        return None

    def _refute(self, doubtful: list[tuple[Case | LeftOut, Leaf[bool]]]) -> _Refutation | None:
        """Open pieces first, and a point of each in turn."""
        stop, searches = spent() + FORMULA_WORK, []
        for part, leaf in sorted(doubtful, key=lambda pair: sum(f.relation == "==" for f in pair[1].forks)):
            domain = self._off_poles(self._domain.where(*leaf.facts))
            searches.append((part, valid_points(self._symbols, domain, _POINTS, self._lists)))
        for _ in range(max(_POINTS // len(searches), 4)):
            for part, points in searches:
                point = next(points, None) if spent() < stop else None
                if point is not None and (refutation := self._refute_at(point, part.expr)):
                    return refutation
        return None

    def _off_poles(self, domain: Domain) -> Domain:
        poles = (
            n for n in needs(self._read_as) if n.relation == "!=" and not n.expr.has(sympy.Integral, Binder)
        )
        return domain.where(*filter(domain.allows, poles))

    def _refute_at(self, point: Point, expr: Expr) -> _Refutation | None:
        for digits in (_SHOWN_DIGITS, _DIGITS):
            if (right := value_at(self._derived, point, digits)) is None:
                return None
            if digits == _SHOWN_DIGITS and right.lower.is_finite() and (end := self._divergence(point)):
                return _Refutation(
                    point, f"has an integral that diverges, as {end}; the right value is {right}"
                )
            if (claimed := self._claimed(point, digits)) is None:
                if right.lower.is_finite() and self._has_no_value(point):
                    return _Refutation(point, f"{NO_VALUE}, and the right value is {right}")
                return None
            if str(right) != str(claimed) and (right.upper < claimed.lower or claimed.upper < right.lower):
                return _Refutation(point, f"gives {claimed}, and the right value is {right}")
        self._agreed.append((point, expr))
        return None

    def _divergence(self, point: Point) -> str:
        found = divergent_end_at(self._case_at(point), point)
        return "" if found is None else f"{found[0].name} tends to {expression_text(found[1])}"

    def _refute_by_difference(self) -> _Refutation | None:
        """The difference on its own has no floor: its digits are proved however small it is."""
        for expr, point in {expr: point for point, expr in reversed(self._agreed)}.items():
            gap = GivenFormula([stated(held(self._case_at(point)) - held(expr))])
            difference = value_at(gap, point, 3)
            if difference is not None and not difference.lower <= 0 <= difference.upper:
                right, claimed = value_at(self._derived, point, _DIGITS), self._claimed(point, _DIGITS)
                values = f"gives {claimed}, and the right value is {right}"
                return _Refutation(point, f"{values}; further down they differ by {difference}")
        return None

    def _case_at(self, point: Point) -> Expr:
        """The claim with each definition by cases settled at the point, as far as that is proved."""
        expr = self._read_as
        while node := next(outer_nodes(expr, lambda part: isinstance(part, sympy.Piecewise)), None):
            test, values = branches(node)
            sides = [side for side in values if passes(Guard(test, RELATIONS[frozenset([side])]), point)]
            if not sides:
                break
            expr = held(expr).xreplace({held(node): values[sides[0]]})
        return expr

    def _formula_at(self, point: Point) -> Formula:
        expr = self._case_at(point)
        if expr not in self._stated:
            self._stated[expr] = GivenFormula([stated(expr)])
        return self._stated[expr]

    def _claimed(self, point: Point, digits: int) -> Value | None:
        return value_at(self._formula_at(point), point, digits)

    def _has_no_value(self, point: Point) -> bool:
        formula = self._formula_at(point)
        failed = (negated(need) for need in needs(formula.expr))
        if formula.expr.has(*UNDEFINED) or any(passes(fact, point) for fact in failed):
            return True
        try:
            formula.evaluate(3, **values_for(formula, point))
        except SymevidenceError as error:
            return isinstance(error, UndefinedError)
        return False

    def _with_edge(self, part: Case | LeftOut, leaf: Leaf[bool]) -> list[Leaf[bool]]:
        """A piece on which the claim is not proved, with its last edge apart if it is proved there."""
        if leaf.result is False and leaf.forks and leaf.forks[-1].relation in ("<=", ">="):
            *earlier, (expr, relation) = leaf.forks
            edge = replace(leaf, forks=(*earlier, Guard(expr, "==")), result=True)
            there = self._domain.where(*edge.facts)
            if there.gives_a_value(self._read_as) and is_identity(part.expr, self._read_as, there):
                return [replace(leaf, forks=(*earlier, Guard(expr, relation[0]))), edge]
        return [leaf]

    def _where_right(self, pieces: list[tuple[Case | LeftOut, Leaf[bool]]]) -> str:
        if not any(leaf.result is True for _, leaf in pieces):
            return ""
        shared = self._parts[0].shared
        leaves = [piece for part, leaf in pieces for piece in self._with_edge(part, leaf)]
        leaves = merged(leaves, self._domain, lambda first, second, _: first == second)
        base = self._domain.where(*shared)
        right = [leaf for leaf in leaves if leaf.result is True]
        texts = [conditions_text(base.described(f for f in leaf.facts if f not in shared)) for leaf in right]
        more = ", and in other cases" * (len(texts) > _SHOWN_CONDITIONS)
        return (
            f" It is right where {', or where '.join(texts[:_SHOWN_CONDITIONS])}{more}." if all(texts) else ""
        )
