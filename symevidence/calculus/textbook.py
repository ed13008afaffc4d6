"""A formula rewritten as an author would print it. Every rewriting keeps the value, and is only for show."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import sympy
from sympy import Add, Basic, Expr, Integral, Mul, S, Symbol, gamma, sqrt

from symevidence.calculus.hypergeometric import without_terminating_series
from symevidence.calculus.quantiles import as_quantile
from symevidence.calculus.signs import variables_in
from symevidence.calculus.tidy import as_factors, cancelled_gammas, size, tidy
from symevidence.special import Binder, Crossing, Hh, Parts, Span
from symevidence.special.densities import StudentDensity
from symevidence.special.rewriting import betas_as_gammas
from symevidence.special.variables import depends

_LARGEST_REWRITTEN = 600  # by `size`; a larger formula is left as it is
_WORTH_REWRITING = 30  # by `size`; a form that saves less is no plainer than the engine's


class _Sealed(sympy.Function):
    """A positive sum that `tidy` must not take apart."""

    is_positive = True


class Abbreviation(NamedTuple):
    """A short `form` for `meaning`. A sum is searched for it by the symbol `mark`, if it has one."""

    form: Expr
    meaning: Expr
    mark: Symbol | None = None


def as_printed(
    expr: Basic, abbreviations: Sequence[Abbreviation], student: tuple[Expr, Expr] | None
) -> Basic:
    """`student` is (nu, t) in a t test."""
    if isinstance(expr, Parts | Span):
        return expr.func(*(as_printed(part, abbreviations, student) for part in expr.args))
    if expr.has(Crossing):
        in_quantiles = expr.replace(
            Crossing, lambda gap, *rest: as_quantile(Crossing(as_printed(gap, abbreviations, student), *rest))
        )
        if isinstance(expr, Crossing) or not in_quantiles.has(Binder):
            return in_quantiles
    expr = cancelled_gammas(tidy(expr))
    if size(expr) > _LARGEST_REWRITTEN or not isinstance(expr, Expr) or expr.has(Binder):
        return expr
    expr = without_terminating_series(expr)
    if abbreviations:
        expr = tidy(_abbreviated(expr, abbreviations))
        expr = min(expr, tidy(betas_as_gammas(expr)), key=size)
    if student:
        expr = _in_standard_kernels(_in_student_densities(expr, *student), student[1])
    return _with_sums_grouped(expr, frozenset()).replace(_Sealed, lambda inner: inner)


def with_roots_cancelled(expr: Basic, sign_of: Callable[[Expr], int | None]) -> Basic:
    """Each product with the factors under its roots and powers taken apart, where that makes it much shorter.

    `sign_of` gives the strict sign that a factor is proved to have.
    """

    def apart(product: Mul) -> Expr:
        pairs = [part.as_base_exp() for part in product.args]
        roots = [base for base, power in pairs if not power.is_Integer and base.has(Add)]
        if not roots or product.has(Integral) or size(product) > _LARGEST_REWRITTEN:
            return product
        sealed = tidy(Mul(*(in_sealed_factors(base) ** power for base, power in pairs)))
        shorter = sealed.replace(_Sealed, lambda inner: inner)
        return shorter if size(shorter) < size(product) - _WORTH_REWRITING else product

    def in_sealed_factors(base: Expr) -> Expr:
        if not (base.is_Add or base.is_Mul or base.is_Pow or base.is_Symbol) or variables_in(base):
            return base
        factors = []
        for factor, power in (part.as_base_exp() for part in Mul.make_args(as_factors(base))):
            sign = sign_of(factor) if factor.free_symbols and power.is_Integer else None
            factors.append((sign * _Sealed(sign * factor) if sign else factor) ** power)
        return Mul(*factors)

    return expr.replace(lambda node: node.is_Mul, apart)


def _abbreviated(expr: Expr, abbreviations: Sequence[Abbreviation]) -> Expr:
    """Each sum that is a multiple of a short form, or differs from one by a number, written in it."""
    if expr.is_Add:
        for form, meaning, mark in abbreviations:
            if not meaning.free_symbols <= expr.free_symbols:
                continue
            if not (multiple := as_factors(expr / meaning)).has(Add):
                return multiple * form
            for sign in (1, -1):
                if (gap := as_factors(expr - sign * meaning)).is_Atom or size(gap) <= 3:
                    return sign * form + gap
            if mark and not (multiple := as_factors(expr.diff(mark) / meaning.diff(mark))).has(Add, mark):
                rest = as_factors(expr - multiple * meaning)
                if rest.has(mark):
                    continue
                if size(short := multiple * form + _abbreviated(rest, abbreviations)) < size(expr):
                    return short
    if isinstance(expr, Integral):
        return Integral(_abbreviated(expr.function, abbreviations), *expr.limits)
    is_plain = expr.is_Add or expr.is_Mul or expr.is_Pow or (expr.is_Function and not expr.is_Piecewise)
    return expr.func(*(_abbreviated(part, abbreviations) for part in expr.args)) if is_plain else expr


def _variances(expr: Expr, nu: Expr, t: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each base t^2 + nu b, with its b."""
    for base in sorted({power.base for power in expr.atoms(sympy.Pow)}, key=sympy.default_sort_key):
        if base.is_Add and t**2 in base.args and not (b := as_factors((base - t**2) / nu)).has(t):
            yield base, b


def _in_student_densities(expr: Expr, nu: Expr, t: Expr) -> Expr:
    """The formula in noncentral and central t densities, where that is shorter."""

    def explicit(density: StudentDensity, base: Expr) -> Expr:
        return density.written_out().xreplace({t**2 + (nu * density.args[3]).expand(): base})

    def by_density(order: Expr, y: Expr) -> Expr:
        for base, b in _variances(y, nu, t) if order == nu else ():
            if not (a := tidy(y * sqrt(b) * sqrt(base) / t)).has(t):
                density = StudentDensity(nu, t, a, b)
                return density / explicit(density, base).replace(Hh, lambda *_: S.One)
        return Hh(order, y)

    expr = min(tidy(expr.replace(Hh, by_density)), expr, key=lambda form: size(form) + 25 * form.count(Hh))
    for base, b in _variances(expr, nu, t) if expr.has(gamma) else ():
        density = StudentDensity(nu, t, 0, b)
        options = [tidy(expr * (density / explicit(density, base)) ** power) for power in (1, -1)]
        if b.free_symbols <= expr.free_symbols:
            expr = min(expr, *options, key=size)
    return expr


def _in_standard_kernels(expr: Expr, t: Expr) -> Expr:
    """(v + t^2)^e as v^e (1 + t^2/v)^e."""

    def standard(base: Expr, power: Expr) -> Expr:
        if power.is_Rational or not base.is_Add or t**2 not in base.args:
            return base**power
        rest = as_factors(base - t**2)
        if not rest.is_positive:
            return base**power
        return Mul(*(factor**power for factor in Mul.make_args(rest)), _Sealed(1 + t**2 / rest) ** power)

    return tidy(expr.replace(sympy.Pow, standard))


def _other_fractions(product: Mul) -> Iterator[Expr]:
    """With the factors of its sums cancelled, and (a x + b y)/(a b) as x/b + y/a."""
    sums = [
        part for part in product.args if part.as_base_exp()[0].is_Add and part.as_base_exp()[1].is_Integer
    ]
    if len(sums) > 1 and 2 * size(cancelled := as_factors(product)) < size(product):
        yield cancelled
    if len(sums) == 1 and sums[0].is_Add and all(sympy.denom(term) != 1 for term in sums[0].args):
        yield Add(*(product / sums[0] * term for term in sums[0].args))
    above, below = sympy.fraction(product)
    if above.is_Add and len(above.args) > 3 and below.is_Mul:
        for x in sorted(above.free_symbols - below.free_symbols, key=str):
            rest, own = above.as_independent(x, as_Add=True)
            if rest != 0:
                yield as_factors(own / below) + as_factors(rest / below)


def _with_sums_grouped(expr: Basic, variables: frozenset[Symbol]) -> Basic:
    """Squares that were multiplied out closed again, and 1 + g - R2 g as 1 + (1 - R2) g."""
    if not expr.args or expr.is_Piecewise or not isinstance(expr, Expr):
        return expr
    if isinstance(expr, Integral):
        return Integral(_with_sums_grouped(expr.function, variables | set(expr.variables)), *expr.limits)
    if not (expr.is_Add or expr.is_Mul or expr.is_Pow or expr.is_Function):
        return expr
    parts = [_with_sums_grouped(part, variables) for part in expr.args]
    if parts != list(expr.args):
        is_lazy = isinstance(expr, sympy.Min | sympy.Max)
        expr = expr.func(*parts, evaluate=False) if is_lazy else expr.func(*parts)
    if expr.is_Mul and not variables:
        return min([expr, *_other_fractions(expr)], key=size)
    if not expr.is_Add or len(expr.args) < 3:
        return expr
    if (square := as_factors(expr)).is_Pow and square.exp == 2:
        return square
    for x in sorted(expr.free_symbols, key=lambda symbol: (symbol not in variables, symbol.name)):
        terms = [term for term in expr.args if depends(term, x)]
        slope = Add(*(term / x for term in terms))
        if (
            len(terms) == 2 == len(expr.args) - 1
            and not depends(slope, x)
            and 1 in slope.args
            and 1 in expr.args
        ):
            return 1 + x * slope
    return expr
