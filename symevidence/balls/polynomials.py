"""Factoring for formulas. FLINT does in microseconds what takes sympy a tenth of a second."""

from functools import lru_cache

from flint import fmpz_mpoly, fmpz_mpoly_ctx
from sympy import Add, Expr, Integer, Mul, Pow, Rational, S, default_sort_key

_MAX_DEGREE = 12
_MAX_TERMS = 400


class _TooLarge(Exception):
    pass


def _is_small_power(expr: Expr) -> bool:
    return expr.is_Pow and expr.exp.is_Integer and abs(expr.exp) <= _MAX_DEGREE


def _is_root(expr: Expr) -> bool:
    """Whether this is a whole power of the square root of a symbol."""
    if not (expr.is_Pow and expr.base.is_Symbol and expr.exp.is_Rational):
        return False
    return expr.exp.q == 2 and abs(expr.exp) <= _MAX_DEGREE


def _collect(expr: Expr, leaves: set[Expr]) -> None:
    if expr.is_Add or expr.is_Mul:
        for argument in expr.args:
            _collect(argument, leaves)
    elif _is_small_power(expr):
        _collect(expr.base, leaves)
    elif not expr.is_Rational:
        leaves.add(Pow(expr.base, S.Half) if _is_root(expr) else expr)


@lru_cache(maxsize=4096)
def factored(expr: Expr) -> tuple[Rational, tuple[tuple[Expr, int], ...]] | None:
    """expr as a rational times powers of irreducible polynomials in its other parts; None if too large."""
    found: set[Expr] = set()
    _collect(expr, found)
    roots = {leaf.base: leaf for leaf in found if _is_root(leaf)}
    leaves = sorted(found - set(roots), key=default_sort_key)
    ring = fmpz_mpoly_ctx.get(("x", max(1, len(leaves))), "lex")
    generators = dict(zip(leaves, ring.gens(), strict=False))
    generators |= {symbol: generators[root] ** 2 for symbol, root in roots.items()}
    one = ring.constant(1)

    def fraction(part: Expr) -> tuple[fmpz_mpoly, fmpz_mpoly]:
        if part in generators:
            return generators[part], one
        if part.is_Rational:
            return one * part.p, one * part.q
        if part.is_Pow:
            top, bottom = (generators[roots[part.base]], one) if _is_root(part) else fraction(part.base)
            power = part.exp.p
            if max(len(top), len(bottom)) ** abs(power) > _MAX_TERMS**2:
                raise _TooLarge
            return (top**power, bottom**power) if power > 0 else (bottom**-power, top**-power)
        top, bottom = fraction(part.args[0])
        for other_top, other_bottom in map(fraction, part.args[1:]):
            top = top * other_top if part.is_Mul else top * other_bottom + other_top * bottom
            bottom = bottom * other_bottom
            if len(top) + len(bottom) > _MAX_TERMS or bottom.is_zero():
                raise _TooLarge
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        return top, bottom

    def expression(polynomial: fmpz_mpoly) -> Expr:
        return Add(
            *(
                Mul(
                    Integer(int(coefficient)),
                    *(x ** int(k) for x, k in zip(leaves, degrees, strict=True) if k),
                )
                for degrees, coefficient in polynomial.terms()
            )
        )

    try:
        (top, above), (bottom, below) = (polynomial.factor() for polynomial in fraction(expr))
    except _TooLarge:
        return None
    powers = [(expression(base), int(k)) for base, k in above] + [
        (expression(base), -int(k)) for base, k in below
    ]
    return Rational(int(top), int(bottom)), tuple(powers)
