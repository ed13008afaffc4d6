"""The solutions of a condition."""

from collections.abc import Iterator

import sympy
from flint import arb
from sympy import Add, Basic, Expr, Mul, S, Symbol

from symevidence import special
from symevidence.balls import solution_sets, solving
from symevidence.balls.functions import gamma
from symevidence.balls.lowering.table import LOWERINGS, Call, Fn, calls, lowers
from symevidence.balls.numbers import Number, hull
from symevidence.balls.polynomials import factored
from symevidence.balls.slopes import Positive, derivative, log_of, log_slope, prepared
from symevidence.special.anova import AnovaMarginal
from symevidence.special.samples import OverSample
from symevidence.special.solutions import Solutions, UnimodalSolutions, WholeSolution
from symevidence.special.variables import depends, with_value

_JUMPS = (sympy.floor, sympy.ceiling, sympy.sign, sympy.Piecewise, special.IfLess, special.Binder)
_RISES_WITH = {special.GMixture: 3, special.HalfCauchyHh: 1}  # the argument


def _holds(expr: Basic, x: Symbol, *kinds: type) -> bool:
    return any(depends(node, x) for node in expr.atoms(*kinds))


def _slope(expr: Expr, x: Symbol) -> Expr | None:
    """The derivative, if the formula has one that can be evaluated."""
    named = (node for node in expr.atoms(special.NamedIntegral) if not isinstance(node, AnovaMarginal))
    if _holds(expr, x, *_JUMPS, special.Either) or any(depends(node, x) for node in named):
        return None
    slope = derivative(expr, x)
    is_known = all(type(node) in LOWERINGS for node in slope.atoms(special.Special))
    return slope if is_known and not slope.has(sympy.Derivative, sympy.Subs) else None


def _direction(expr: Expr, x: Symbol) -> Expr | None:
    """A formula with the sign of the derivative, found by taking off functions that only rise."""
    varying = [index for index, part in enumerate(expr.args) if depends(part, x)]
    if len(varying) == 1:
        inner = expr.args[varying[0]]
        if (
            expr.is_Add
            or isinstance(expr, sympy.exp | sympy.log)
            or _RISES_WITH.get(type(expr)) == varying[0]
        ):
            return _direction(inner, x)
        if expr.is_Mul or (expr.is_Pow and isinstance(inner, special.NamedIntegral) and varying == [0]):
            factor = expr.exp if expr.is_Pow else Mul(*(part for part in expr.args if part is not inner))
            return None if (rest := _direction(inner, x)) is None else factor * rest
    slope = _slope(expr, x)
    return None if slope is None else _factored(slope, x)


def _factored(expr: Expr, x: Symbol) -> Expr:
    """A rational function as a product, whose sign shows on a wide ball."""
    found = factored(expr) if expr.is_rational_function(x) else None
    return expr if found is None else Mul(found[0], *(base**power for base, power in found[1]))


def _well_scaled(gap: Expr, x: Symbol) -> tuple[Expr, Expr | None]:
    """The gap and its slope: in logarithms for a product of powers, whose factors may be huge and cancel."""
    offset, product = gap.as_independent(x, as_Add=True)
    slope = _slope(gap, x)
    if slope is None or not (offset.is_negative and product.is_Mul):
        return gap, slope
    product = prepared(product, x)
    bases = (factor.as_base_exp()[0] for factor in Mul.make_args(product))
    signs = {
        Positive(base.args[0] if isinstance(base, sympy.gamma) else base)
        for base in bases
        if not base.is_positive
    }
    return Add(log_of(product, x), -sympy.log(-offset), *signs), _factored(log_slope(product, x), x)


class _GammaRatio(special.Special):
    """_GammaRatio(z, d) is gamma(z + d)/gamma(z)."""


def _gamma_ratio(z: Number, d: Number) -> Number:
    """For positive arguments it is monotone in z, as the digamma function rises."""
    if type(z) is arb and z > 0 and z + d > 0:
        return hull(*(((end + d).lgamma() - end.lgamma()).exp() for end in (z.lower(), z.upper())))
    return gamma.gamma(z + d) / gamma.gamma(z)


calls(_GammaRatio, _gamma_ratio)


def _paired(expr: Expr, x: Symbol) -> Expr:
    """With gamma functions of x divided by their nearest fellows, as each alone is loose on a ball."""
    if not (expr.is_Add or expr.is_Mul) or not _holds(expr, x, sympy.gamma, sympy.beta):
        return expr
    if expr.is_Add:
        return Add(*(_paired(term, x) for term in expr.args))
    above: list[Expr] = []
    below: list[Expr] = []
    others = []
    for factor in Mul.make_args(prepared(expr, x)):
        base, power = factor.as_base_exp()
        if isinstance(base, sympy.gamma) and power.is_Integer and depends(base, x):
            z = base.args[0]
            is_doubled = z.as_independent(x, as_Add=True)[1].as_coeff_Mul()[0] == 2
            # By Legendre's formula, so that gamma(2z) can be paired with gamma(z).
            others += [(2 ** (z - 1) / sympy.sqrt(sympy.pi)) ** power] * is_doubled
            (above if power > 0 else below).extend(
                ([z / 2, z / 2 + S.Half] if is_doubled else [z]) * abs(power)
            )
        else:
            others.append(factor)
    while pairs := [(a, b) for a in above for b in below if not depends(a - b, x)]:
        a, b = min(pairs, key=lambda pair: sympy.count_ops(pair[0] - pair[1]))
        above.remove(a)
        below.remove(b)
        others.append(_GammaRatio(b, a - b))
    return (
        sympy.powsimp(Mul(*others), combine="exp")
        * Mul(*map(sympy.gamma, above))
        / Mul(*map(sympy.gamma, below))
    )


def _steps(expr: Basic, x: Symbol) -> Iterator[Expr]:
    """Formulas with whole values, which stay the same while no floor, sign or choice in expr changes."""
    if not depends(expr, x) or hasattr(expr, "bound_symbols") or isinstance(expr, OverSample):
        return
    if isinstance(expr, sympy.floor | sympy.ceiling | sympy.sign):
        yield expr
    elif isinstance(expr, special.IfLess) and depends(margin := expr.args[1] - expr.args[0], x):
        yield sympy.sign(margin, evaluate=False)
    for part in expr.args:
        yield from _steps(part, x)


def _case(gap: Expr, tests: Basic, x: Symbol) -> tuple[object, ...]:
    """The fields of a `solving.Case`, but for the last."""
    scaled, slope = _well_scaled(gap, x)
    direction = _direction(gap, x) if scaled is gap else None
    curves = (None if part is None else Fn((x,), part) for part in (slope, direction))
    checks = []
    for expr, signs, is_choice in tests.args:
        rate = expr.diff(x) if expr.is_polynomial(x) else x
        line = None if depends(rate, x) else (with_value(expr, x, S.Zero), rate)
        checks.append((Fn((x,), expr), frozenset(map(int, signs)), bool(is_choice), line))
    takes_tails = not _holds(gap, x, sympy.Integral, sympy.Sum, special.Binder)
    may_jump = any(node.args[1].is_integer for node in gap.atoms(special.LevelSet))
    steps = tuple(Fn((x,), step) for step in dict.fromkeys(_steps(gap, x)))
    return Fn((x,), _paired(gap, x)), Fn((x,), scaled), *curves, tuple(checks), takes_tails, may_jump, steps


@lowers(Solutions, WholeSolution)
def _solutions(node: Solutions) -> Call:
    cases, x, lo, hi, signs, screens = node.args
    routine = solving.least_whole if isinstance(node, WholeSolution) else solving.solutions
    quick = tuple(Fn((x,), screen) for screen in screens)
    return Call(
        routine,
        tuple((*_case(gap, tests, x), quick) for gap, tests in cases),
        lo,
        hi,
        frozenset(map(int, signs)),
    )


@lowers(UnimodalSolutions)
def _unimodal_solutions(node: UnimodalSolutions) -> Call:
    return Call(solution_sets.from_stretches, *node.args[:3], frozenset(map(int, node.args[3])))
