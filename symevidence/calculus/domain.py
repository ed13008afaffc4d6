"""The values of real symbols that meet some conditions, and the signs that formulas can have there."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import sympy
from sympy import Add, Basic, Expr, Mul, Pow, S, Symbol, oo, sift

from symevidence.balls.compiler import Guard
from symevidence.budget import SECOND, Budget
from symevidence.calculus.branches import BRANCHING, binds, branches, is_branching, needs, safeguards
from symevidence.calculus.kernels import coefficients
from symevidence.calculus.refutation.forms import factors_of
from symevidence.calculus.refutation.proof import are_refuted
from symevidence.calculus.relations import ANY, RELATIONS, SIGNS, Signs, as_guard, negated
from symevidence.calculus.substitution import as_conditions, held, with_values
from symevidence.special import IfLess
from symevidence.special.samples import Element
from symevidence.special.variables import UNDEFINED, free_symbols

_Group = tuple[frozenset[Symbol], frozenset[Guard]]  # facts, with symbols that no other fact holds

_INFINITE = (oo, -oo, S.ComplexInfinity)
_ASSUMED = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


@dataclass(frozen=True)
class Domain:
    """Whatever it rules out is proved impossible. What it allows may be impossible for a reason not seen."""

    facts: tuple[Guard, ...] = ()

    @classmethod
    def of(
        cls, conditions: Iterable[Basic] = (), assumptions: Mapping[Symbol, Symbol] | None = None
    ) -> "Domain":
        """`assumptions` maps a symbol to one whose sympy assumptions it meets."""
        facts = [fact for pair in (assumptions or {}).items() for fact in _assumed(*pair)]
        return cls().where(*facts, *(fact for condition in conditions for fact in _stated(condition)))

    def where(self, *facts: Guard) -> "Domain":
        new = (Guard(held(expr), relation) for expr, relation in facts)
        return Domain(tuple(dict.fromkeys((*self.facts, *new))))

    def within(self, other: "Domain") -> "Domain":
        return self.where(*other.facts)

    def resolved(self, expr: Expr) -> Expr:
        """The formula with each max, abs, case and infinite term replaced by what it is proved to be here."""
        if binds(expr) or not (expr.has(*BRANCHING, *_INFINITE) or any(map(is_branching, expr.atoms(Pow)))):
            return expr
        if is_branching(expr):
            test, values = branches(expr)
            signs = self.signs(self.resolved(test))
            if len(signs) > 1 and isinstance(expr, sympy.Abs | sympy.Max | sympy.Min):
                signs -= {0}  # they are continuous there
            if len(left := {values[side] for side in signs}) == 1:
                return self.resolved(left.pop())
            if isinstance(expr, sympy.Piecewise | IfLess):
                return expr
        parts = [self.resolved(part) for part in expr.args]
        infinite, others = sift(parts, lambda part: part in _INFINITE, binary=True)
        if infinite and expr.is_Add:
            return Add(*infinite)
        if infinite and expr.is_Mul:
            return Mul(*infinite, side) if (side := self.strict_sign(Mul(*others))) else S.NaN
        if S.NaN in parts or (expr.func in BRANCHING and S.ComplexInfinity in parts):
            return S.NaN
        if parts == list(expr.args):
            return expr
        return (
            expr.func(*parts, evaluate=False) if expr.func in BRANCHING else self.resolved(expr.func(*parts))
        )

    @cached_property
    def is_empty(self) -> bool:
        groups = {self._linked(fact) for fact in self.facts}
        return any(map(_are_impossible, groups))

    def allows(self, fact: Guard) -> bool:
        if fact.relation == "whole":
            return not fact.expr.is_Rational or bool(fact.expr.is_Integer)
        return not _are_impossible(self._linked(Guard(held(fact.expr), fact.relation)))

    def implies(self, fact: Guard) -> bool:
        return fact in self.facts if fact.relation == "whole" else not self.allows(negated(fact))

    def signs(self, expr: Expr) -> Signs:
        return frozenset(side for side in ANY if self.allows(Guard(expr, RELATIONS[frozenset([side])])))

    def sign(self, expr: Expr) -> int | None:
        """1 or -1 if expr is proved to have that sign, or else to be 0. None if it may have either."""
        if not self.allows(Guard(expr, "<")):
            return 1
        return None if self.allows(Guard(expr, ">")) else -1

    def strict_sign(self, expr: Expr) -> int | None:
        side = self.sign(expr)
        return None if side is None or self.allows(Guard(expr, "==")) else side

    def gives_a_value(self, expr: Expr) -> bool:
        """Whether the formula is proved to have no pole, and no root or logarithm of a negative number."""
        return (
            not expr.has(*UNDEFINED)
            and all(map(self.implies, needs(expr)))
            and all(any(all(map(self.implies, way)) for way in ways) for ways in safeguards(expr))
        )

    def _linked(self, fact: Guard) -> frozenset[Guard]:
        """The fact, with those that share a symbol with it or with each other."""
        symbols = free_symbols(fact.expr)
        return frozenset([fact]).union(*(facts for own, facts in self._groups if not own.isdisjoint(symbols)))

    @cached_property
    def _groups(self) -> tuple[_Group, ...]:
        return _independent_groups(self.facts)

    @cached_property
    def solutions(self) -> dict[Symbol, Expr]:
        """Symbols that the conditions fix, each in terms of the others."""
        whole = {fact.expr for fact in self.facts if fact.relation == "whole"}
        equations = [expr for expr, relation in self.facts if relation == "=="]
        for expr, relation in self.facts:
            if relation in ("<=", ">=") and self.implies(Guard(expr, "==")):
                equations.append(expr)
            elif relation in ("<", ">") and free_symbols(expr) <= whole:
                nearest = expr - (1 if relation == ">" else -1)
                equations += [nearest] * self.implies(Guard(nearest, "=="))
        equations += [x for x in sorted(whole, key=str) if equations and self.implies(Guard(x, "=="))]
        loose = Domain(tuple(fact for fact in self.facts if fact.relation != "=="))
        return _solved([loose.plainest(Guard(expr, "==")).expr for expr in equations], loose)

    def plainest(self, fact: Guard) -> Guard:
        """A condition that says the same here, without the factors that do not matter."""
        if fact.relation == "whole":
            return fact
        rest = Domain(tuple(other for other in self.facts if other != fact))
        sign, factors = factors_of(held(fact.expr))
        kept = []
        for base, power in factors:
            if base.func is sympy.log or (base.is_Pow and base.exp.is_Rational):
                base = base.args[0] - int(base.func is sympy.log)
            elif base.func is sympy.Abs:
                base, power = base.args[0], 2 * power
            if side := rest.strict_sign(base):
                sign *= side ** (power % 2)
            else:
                kept.append((base, power))
        if not sign or any(power < 0 for _, power in kept):
            return fact
        signs = frozenset(sign * side for side in SIGNS[fact.relation])
        if signs in (SIGNS["=="], SIGNS["!="]):
            kept = [(base, 1) for base, _ in kept]
        elif len(kept) == 1 and kept[0][1] % 2 == 0 and len(signs & {0, 1}) == 1:
            kept, signs = [(kept[0][0], 1)], SIGNS["==" if 0 in signs else "!="]
        shorter = Mul(*(base ** (2 - power % 2) for base, power in kept))
        is_shorter = len(kept) == 1 or sympy.count_ops(shorter) < sympy.count_ops(fact.expr)
        return Guard(shorter, RELATIONS[signs]) if is_shorter else fact

    def described(self, facts: Iterable[Guard]) -> tuple[Basic, ...]:
        """The facts as a reader would put them, given this domain: plainly, and with none that follows."""
        kept = list(dict.fromkeys(fact for fact in facts if fact.relation != "whole"))
        for fact in reversed(list(kept)):
            at = kept.index(fact)
            others = self.where(*kept[:at], *kept[at + 1 :])
            if others.implies(fact):
                del kept[at]
                continue
            expr, relation = others.plainest(fact)
            possible = others.signs(expr) & SIGNS[relation]
            kept[at] = Guard(expr, RELATIONS[possible] if len(possible) == 1 else relation)
        return as_conditions(kept)


@lru_cache(maxsize=4096)
def _independent_groups(facts: tuple[Guard, ...]) -> tuple[_Group, ...]:
    groups: list[_Group] = []
    for fact in facts:
        symbols, members, apart = free_symbols(fact.expr), frozenset([fact]), []
        for own, others in groups:
            if own.isdisjoint(symbols):
                apart.append((own, others))
            else:
                symbols, members = symbols | own, members | others
        groups = [*apart, (symbols, members)]
    return tuple(groups)


def _assumed(symbol: Symbol, known: Symbol) -> Iterator[Guard]:
    if known.is_integer:
        yield Guard(symbol, "whole")
    if name := next((name for name in _ASSUMED if getattr(known, f"is_{name}")), None):
        yield Guard(symbol, _ASSUMED[name])


def _stated(condition: Basic) -> Iterator[Guard]:
    if isinstance(condition, sympy.And):
        yield from (fact for part in condition.args for fact in _stated(part))
    elif isinstance(condition, sympy.Rel):
        yield as_guard(condition)
    elif isinstance(condition, sympy.Contains) and condition.args[1] is S.Integers:
        yield Guard(condition.args[0], "whole")
    elif condition is sympy.false:
        yield Guard(S.Zero, ">")


def _are_impossible(facts: frozenset[Guard]) -> bool:
    return any(map(are_refuted, _readings(facts)))


@lru_cache(maxsize=16384)
def _readings(facts: frozenset[Guard]) -> tuple[frozenset[Guard], ...]:
    """The facts as they are, and with what their equations say put in."""
    signs: dict[Expr, Signs] = {}
    for expr, relation in facts:
        signs[expr] = signs.get(expr, ANY) & SIGNS.get(relation, ANY)
    if not all(signs.values()):
        return (frozenset([Guard(S.Zero, ">")]),)
    equations = sorted((expr for expr, relation in facts if relation == "=="), key=sympy.default_sort_key)
    with Budget(SECOND, "solve the conditions", cached=True):
        values = _solved(equations, Domain())
    rewritten = (Guard(held(with_values(expr, values)), relation) for expr, relation in facts)
    return (
        (frozenset(fact for fact in rewritten if not fact.expr.has(*UNDEFINED)), facts)
        if values
        else (facts,)
    )


def _solved(equations: Iterable[Expr], domain: Domain) -> dict[Symbol, Expr]:
    """For each formula that is 0, a symbol in which it is linear, with a slope that cannot be 0."""
    values: dict[Symbol, Expr] = {}
    for equation in equations:
        expr = with_values(equation, values)
        lists = {element.column for element in expr.atoms(Element)}
        lines = [(x, *line) for x in free_symbols(expr) - lists if (line := as_line(expr, x))]
        lines.sort(key=lambda line: (len(free_symbols(line[1])), line[0] in _whole(domain), line[0].name))
        for x, slope, offset in lines:
            if not domain.allows(Guard(slope, "==")):
                value = {x: -offset / slope}
                values = {other: with_values(known, value) for other, known in values.items()} | value
                break
    return values


def _whole(domain: Domain) -> list[Expr]:
    return [expr for expr, relation in domain.facts if relation == "whole"]


def as_line(expr: Expr, x: Symbol) -> tuple[Expr, Expr] | None:
    """The slope and the offset, if the formula is linear in x."""
    line = coefficients(expr, x, 1)
    return None if line is None else (line[1] if len(line) == 2 else S.Zero, line[0])
