"""Points at which a formula's conditions hold, for telling two formulas apart."""

import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import sympy

_MAX_MISSES = 60  # attempts that end in no new point
_DRAWS_PER_SYMBOL = 30


def valid_points(
    symbols: Sequence[sympy.Symbol],
    conditions: Sequence[sympy.Basic],
    assumptions: Mapping[sympy.Symbol, sympy.Symbol],
    wanted: int,
) -> Iterator[dict[str, Fraction]]:
    """Distinct points, the same on every run. The first are plain numbers, and later ones small and large."""
    rng = random.Random(0)
    anchors = sorted({number for condition in conditions for number in condition.atoms(sympy.Rational)})
    seen: list[dict[sympy.Symbol, sympy.Rational]] = []
    for attempt in range(wanted + _MAX_MISSES):
        point: dict[sympy.Symbol, sympy.Rational] = {}
        for symbol in symbols:
            assumed = assumptions.get(symbol, symbol)
            for draw in range(_DRAWS_PER_SYMBOL):
                near = [*anchors, *point.values()] if draw > _DRAWS_PER_SYMBOL // 2 else []
                point[symbol] = _draw(rng, bool(assumed.is_integer), attempt >= 3, near)
                if _fits(point[symbol], assumed) and _allowed(point, symbol, conditions):
                    break
            else:
                break
        else:
            if point not in seen:
                seen.append(point)
                yield {symbol.name: Fraction(number.p, number.q) for symbol, number in point.items()}
        if len(seen) == wanted:
            return


def _draw(rng: random.Random, whole: bool, wide: bool, near: Sequence[sympy.Rational]) -> sympy.Rational:
    """A number; beside one in `near` if there are any, which finds narrow and far-off ranges."""
    sign = rng.choice((1, 1, -1)) if wide or near else 1
    if whole:
        step = sympy.Integer(rng.randint(0, rng.choice((2, 12, 120))) if wide else rng.randint(2, 12))
    else:
        scale = rng.choice((1000, 100, 100, 10, 10, 1) if wide or near else (10,))
        step = sympy.Rational(rng.randint(1, 29), scale)
    centre = rng.choice(near) if near else 0
    return (sympy.floor(centre) if whole else centre) + sign * step


def _fits(number: sympy.Rational, assumed: sympy.Symbol) -> bool:
    return all(getattr(number, f"is_{fact}") == holds for fact, holds in assumed.assumptions0.items())


def _allowed(
    point: Mapping[sympy.Symbol, sympy.Rational], newest: sympy.Symbol, conditions: Sequence[sympy.Basic]
) -> bool:
    """Whether the conditions that the newest symbol completes all hold."""
    complete = (c for c in conditions if newest in c.free_symbols and c.free_symbols <= point.keys())
    try:
        return all(condition.xreplace(point) is sympy.true for condition in complete)
    except TypeError:  # sympy's refusal to compare a number that is not real
        return False
