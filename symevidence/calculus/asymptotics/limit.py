"""Limits of formulas, read from their asymptotic series, for every case that the other symbols allow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import sympy
from sympy import Basic, Expr, Symbol, oo

from symevidence.balls.compiler import OPPOSITE, Guard
from symevidence.budget import SECOND, Budget, deadline
from symevidence.calculus.asymptotics.expansion import Expander
from symevidence.calculus.asymptotics.series import EXACT, Arithmetic, Series, TooShort, Vanishes, as_formula
from symevidence.calculus.cases import Impossible, Leaf, Path, explore
from symevidence.calculus.domain import Domain
from symevidence.calculus.identity.proof import is_identity
from symevidence.calculus.merging import formula_serves, merged
from symevidence.calculus.relations import SIGNS
from symevidence.calculus.substitution import as_conditions, with_values
from symevidence.calculus.tidy import as_factors, exponential_as_powers, size, tidy
from symevidence.errors import InputError, SymevidenceError, UndefinedError, UnprovedError
from symevidence.limits import MAX_SERIES_TERMS
from symevidence.parsing.arithmetic import check_power
from symevidence.special.variables import UNDEFINED, depends, free_symbols

LIMIT_WORK = 4 * SECOND  # for one case

_SIGN_NAMES = {SIGNS[">"]: "positive", SIGNS["<"]: "negative", SIGNS[">="]: "nonnegative"}


@dataclass(frozen=True)
class Limit:
    """`leading` is the term of the series that decides, and `source` the case in force at the end."""

    value: Expr
    leading: Expr | None = None
    source: int = 0


def limits(
    cases: Sequence[Leaf[Expr]], symbol: Symbol, point: Expr, domain: Domain, terms: int = 0
) -> list[Leaf[Limit]]:
    """The limit of a formula with these cases as `symbol` tends to `point`, from each side in the domain.

    It has cases of its own, in the other symbols. With `terms`, its value is that many terms of the series.
    """
    if symbol in point.free_symbols:
        raise InputError(f"{symbol} cannot tend to {point}, which holds it")
    found = [case for case in cases if isinstance(case.result, Expr)]
    for power in (power for case in found for power in case.result.atoms(sympy.Pow)):  # type: ignore[union-attr]
        check_power(*power.args)  # a change of variable would make sympy work it out
    shared = (need for need in found[0].needs if all(need in case.needs for case in found))
    facts = domain.where(*shared).facts
    kept = Domain(tuple(fact for fact in facts if not depends(fact.expr, symbol)))
    approach = _Approach(
        cases, symbol, point, [fact for fact in facts if fact not in kept.facts], kept, terms
    )
    leaves = list(explore(approach.limit, kept))
    rates = {
        (leaf.result.value, leaf.result.leading)
        for leaf in leaves
        if isinstance(leaf.result, Limit) and all(fork.relation != "==" for fork in leaf.forks)
    }

    def finished(leaf: Leaf[Limit]) -> Leaf[Limit]:
        result = leaf.result
        if isinstance(result, Limit) and sum(value == result.value for value, _ in rates) > 1:
            result = replace(result, leading=None)
        return Leaf(leaf.forks, (*kept.facts, *leaf.needs), result)

    return [*map(finished, merged(leaves, kept, lambda a, b, there: formula_serves(a.value, b.value, there)))]


def limit(expr: Expr, symbol: Symbol, point: Expr, conditions: Iterable[Basic] = ()) -> Limit:
    """The limit of a formula without cases, if that has none either."""
    first, *others = limits([Leaf((), (), expr)], symbol, point, Domain.of(conditions))
    if isinstance(first.result, SymevidenceError):
        raise first.result
    if others:
        raise UnprovedError(f"the limit as {symbol} -> {point} depends on the sign of {first.forks[0].expr}")
    return first.result


class _Approach:
    """A symbol on its way to a point. `needs` are the conditions that it must meet in the end."""

    def __init__(
        self,
        cases: Sequence[Leaf[Expr]],
        symbol: Symbol,
        point: Expr,
        needs: list[Guard],
        domain: Domain,
        terms: int,
    ) -> None:
        self.cases, self.symbol, self.point, self.needs = cases, symbol, point, needs
        self.terms = terms
        self.x = sympy.Dummy("x", positive=True)
        exprs = [point, *(fact.expr for case in cases for fact in (*case.facts, *needs))]
        exprs += [case.result for case in cases if isinstance(case.result, Expr)]
        # With its sign, a symbol can come out of a root.
        self.real = {
            other: Symbol(other.name, **{_SIGN_NAMES.get(domain.signs(other), "real"): True})
            for other in frozenset().union(*map(free_symbols, exprs)) - {symbol}
        }
        self.plain = {real: other for other, real in self.real.items()}

    def limit(self, path: Path) -> Limit:
        symbol, point = self.symbol, self.point
        try:
            with deadline("find the limit"), Budget(LIMIT_WORK, "expand it"):
                sides = [
                    found for side in _sides(symbol, point, self.x) if (found := self._from(path, *side))
                ]
        except UnprovedError as error:
            raise UnprovedError(f"could not find the limit as {symbol} -> {point}: {error}") from None
        if not sides:
            needs = ", ".join(map(str, as_conditions(self.needs)))
            raise UndefinedError(f"the formula needs {needs}, so it does not hold for {symbol} near {point}")
        above, below = sides[0].value, sides[-1].value
        is_finite = not {above, below} & {oo, -oo}
        if is_identity(above, below, path.domain) or (
            is_finite and path.choose(above - below, "!=", "==") == "=="
        ):
            return sides[0]
        raise UnprovedError(
            f"there is no limit at {symbol} = {point}: {above} from above and {below} from below"
        )

    def _from(self, path: Path, way: Expr, back: Expr) -> Limit | None:
        """With longer series until their terms reach far enough, and afresh when a coefficient is 0."""
        length, zeros = 1, set[Expr]()

        def sign(coefficient: Expr) -> int:
            plain = coefficient.xreplace(self.plain)
            if not free_symbols(plain) and len(path.domain.signs(plain)) > 1:
                raise UnprovedError(f"it depends on the sign of {plain}")
            return path.sign(plain)

        while length <= MAX_SERIES_TERMS:
            expander = Expander(self.x, Arithmetic(length, sign, zeros))
            try:
                return self._expanded(path, expander, way, back)
            except TooShort:
                length *= 2
            except Vanishes as vanishing:
                if vanishing.args[0] in zeros:
                    raise UnprovedError(f"no rule expands it where {vanishing.args[0]} is 0") from None
                zeros.add(vanishing.args[0])
        raise UnprovedError(f"the first {MAX_SERIES_TERMS} terms of its series cancel")

    def _expanded(self, path: Path, expander: Expander, way: Expr, back: Expr) -> Limit | None:
        def moved(expr: Expr) -> Expr:
            solved = with_values(expr.xreplace({self.symbol: way}), path.domain.solutions)
            if solved.has(*UNDEFINED):
                raise UnprovedError("the formula divides by 0 on the way")
            return solved.xreplace(self.real)

        def holds(fact: Guard) -> bool:
            expr, relation = fact
            if relation == "whole":
                return True
            if depends(expr, self.symbol):
                return expander.holds(sympy.Rel(moved(expr), 0, relation, evaluate=False))
            return path.choose(expr, relation, OPPOSITE[relation]) == relation

        if not all(map(holds, self.needs)):
            return None
        source = next((at for at, case in enumerate(self.cases) if all(map(holds, case.forks))), None)
        if source is None:
            raise Impossible
        case = self.cases[source]
        if not all(map(holds, case.needs)):
            return None
        if isinstance(case.result, SymevidenceError):
            raise case.result
        if not depends(case.result, self.symbol):
            return Limit(case.result, None, source)
        series = expander.expand(moved(case.result))
        if self.terms:
            if len(series.terms) < self.terms and series.error != EXACT:
                raise TooShort
            return Limit(self._first_terms(series, back, self.terms), None, source)
        value, leading = (
            expander.arithmetic.limit(series),
            self._first_terms(series, back, 1) if series.terms else None,
        )
        return Limit(value.xreplace(self.plain), leading, source)

    def _first_terms(self, series: Series, back: Expr, count: int) -> Expr:
        """Where the terms share a factor that is no power, the first stands outside: f (1 + c/n)."""
        terms = [(scale, _plain(c)) for scale, c in list(series.terms.items())[:count]]
        front = sympy.Mul(*(_plain(sympy.exp(as_formula({s: c}, self.x))) for s, c in series.growth.items()))
        if (
            terms
            and not any(scale[1] for scale, _ in terms)
            and (front != 1 or not terms[0][1].is_rational_function())
        ):
            (power, _), first = terms[0]
            front = tidy(front * as_formula(dict(terms[:1]), self.x))
            terms = [((p - power, q), _plain(c / first)) for (p, q), c in terms]
        return (front * as_formula(dict(terms), self.x)).xreplace({self.x: back}).xreplace(self.plain)


def _plain(expr: Expr) -> Expr:
    """With exp(c log b) as b^c, and factored if it is rational."""
    expr = expr.replace(
        lambda node: node.func is sympy.gamma and node.args[0].is_Number, lambda node: node.doit()
    )
    expr = tidy(expr.replace(sympy.exp, exponential_as_powers))
    above, below = (
        (sympy.expand_mul(side) for side in expr.as_numer_denom()) if size(expr) < 150 else (expr, 1)
    )
    return tidy(as_factors(above / below)) if (above / below).is_rational_function() else expr


def _sides(symbol: Symbol, point: Expr, x: Symbol) -> list[tuple[Expr, Expr]]:
    """For each side, the symbol in terms of a growing x, and x in terms of the symbol."""
    if point in (oo, -oo):
        return [(sympy.sign(point) * x, sympy.sign(point) * symbol)]
    return [(point + side / x, side / (symbol - point)) for side in (1, -1)]
