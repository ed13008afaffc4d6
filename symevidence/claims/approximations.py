"""How far off a formula is that was printed as an approximation. It is never said to fail."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from sympy import Basic, Expr, Symbol, oo

from symevidence.calculus.cases import Leaf
from symevidence.calculus.domain import Domain
from symevidence.claims.outcome import Outcome, assignments
from symevidence.claims.points import Point, lists_in, numbers_at, passes, valid_points, value_at
from symevidence.errors import SymevidenceError
from symevidence.formula.cases import Case, LeftOut
from symevidence.formula.formula import Formula
from symevidence.formula.given import GivenFormula, Statement, stated
from symevidence.special.variables import free_symbols

_SIZE = re.compile(r"[nN]_?\d?|nu|df")
_SIZES = (20, 200, 2000)
_PROBABILITIES = ("posterior_null", "posterior_below", "posterior_above", "min_posterior_null", "power")
_DIGITS = 15
_CLOSE = 0.05  # of the right value, for an approximation to one number


def judge_approximation(
    outcome: Outcome, derived: Formula, domain: Domain, allowed: float = _CLOSE
) -> Outcome:
    """`consistent` if a number is close, or a formula's ratio to the right one is proved to tend to 1."""
    expr = outcome.read_as
    parts = derived.parts_on(domain)
    case = next((part for part in parts if isinstance(part, Case)), None)
    assert expr is not None
    symbols = sorted({*derived.symbols, *free_symbols(expr)}, key=str)
    points = list(valid_points(symbols, case.domain, len(_SIZES), lists_in(expr))) if case else []
    sizes = [x for x in symbols if _SIZE.fullmatch(x.name) and not lists_in(expr)]
    claimed = GivenFormula([stated(expr)])

    def errors_at(places: list[Point]) -> list[tuple[Point, Decimal]]:
        return [(at, error) for at in places if (error := _error(claimed, derived, at)) is not None]

    larger = (
        [{**points[0], **dict.fromkeys(sizes, Fraction(size))} for size in _SIZES] if points and sizes else []
    )
    errors = errors_at([at for at in larger if all(passes(fact, at) for fact in domain.facts)])
    if len(errors) < 2 or abs(errors[-1][1]) > abs(errors[0][1]):  # it is not meant for large samples alone
        errors = errors_at(points)
    if not errors:
        return replace(
            outcome, verdict="undecided", diagnosis="An approximation, with no value to compare.", witness={}
        )
    places = (numbers_at(at) for at, _ in errors)
    offs = (
        _in_words(error) + f" at {assignments(at)}" * bool(at)
        for at, (_, error) in zip(places, errors, strict=True)
    )
    diagnosis, names = f"An approximation: it is {'; '.join(offs)}.", "".join(x.name for x in sizes)
    is_close = not symbols and abs(errors[0][1]) <= allowed
    quantity, conditions = outcome.claim.quantity or "", outcome.claim.conditions()
    trend, ratios = _trend(expr, quantity)
    if len(sizes) == 1 and all(_tends_to_one(ratio, parts, sizes[0], conditions) for ratio in ratios):
        is_close, diagnosis = True, f"{diagnosis} Its {trend} as {names} alone grows."
    return replace(
        outcome, verdict="consistent" if is_close else "undecided", diagnosis=diagnosis, witness={}
    )


def _error(claimed: Formula, derived: Formula, point: Point) -> Decimal | None:
    value, right = (value_at(formula, point, _DIGITS) for formula in (claimed, derived))
    if (
        value is None
        or right is None
        or not (value.lower.is_finite() and right.lower.is_finite() and right.lower)
    ):
        return None
    return value.lower / right.lower - 1


def _in_words(error: Decimal) -> str:
    if abs(error) < Decimal("1e-12"):
        return "right to 12 digits"
    if not -Decimal("0.9") < error < 9:
        return f"{error + 1:.2g} times the right value"
    percent = Decimal(f"{abs(100 * error):.2g}")
    return f"{percent:f}% too {'large' if error > 0 else 'small'}"


def _trend(expr: Expr, quantity: str) -> tuple[str, list[Callable[[Expr], Expr]]]:
    """The trend in words, and what must tend to 1 to prove it, given the right value."""
    if quantity.startswith("log"):
        return "error tends to 0", [lambda right: 1 + expr - right]
    # The plain ratio alone would let any probability near 1 pass.
    complement = [lambda right: (1 - expr) / (1 - right)] if quantity.startswith(_PROBABILITIES) else []
    return "ratio to the right value tends to 1", [lambda right: expr / right, *complement]


def _tends_to_one(
    ratio_to: Callable[[Expr], Expr],
    parts: Sequence[Case | LeftOut],
    size: Symbol,
    conditions: Sequence[Basic],
) -> bool:
    """On every case. A limit is refused if a condition ties another symbol to the size."""
    from symevidence.theory import limit_of

    def ratio(part: Case | LeftOut) -> Leaf[Statement]:
        result = Statement(ratio_to(part.expr)) if isinstance(part, Case) else part.error
        return Leaf(part.leaf.forks, part.leaf.needs, result)

    with suppress(SymevidenceError):
        limit = limit_of(GivenFormula([*map(ratio, parts)]), size.name, oo, conditions)
        return all(part.expr == 1 for part in limit.cases) and not any(
            part.is_unknown for part in limit.left_out
        )
    return False
