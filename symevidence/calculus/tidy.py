"""Formulas in the form that a textbook prints: like powers merged, one exponential, sums factored.

Every rewriting here is quick and keeps the value. sympy's `simplify` is neither quick nor predictable.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import sympy
from sympy import Add, Basic, Expr, Integral, Mul, Pow, S, beta, default_sort_key, exp, gamma

from symevidence.balls.polynomials import factored
from symevidence.special.products import powers_multiply
from symevidence.special.rewriting import betas_as_gammas

_MOST_GAMMA_STEPS = 8


@lru_cache(maxsize=16384)
def size(expr: Basic) -> int:
    """Roughly the work of reading an expression, in which a plus sign weighs most."""
    if expr.is_Atom:
        return 0 if expr is S.NegativeOne else 1
    return (3 * len(expr.args) - 2 if expr.is_Add else 1) + sum(map(size, expr.args))


def _grouped(total: Expr) -> Expr:
    """A polynomial with the terms that share a factor brought together."""
    terms = Add.make_args(total)
    counts = Counter(part for term in terms for part in Mul.make_args(term) if not part.is_Number)
    shared = max(
        sorted(counts, key=default_sort_key), key=lambda part: (counts[part], size(part)), default=None
    )
    if counts[shared] < 2:
        return total
    common, rests = common_factors([term for term in terms if shared in Mul.make_args(term)])
    return common * _grouped(Add(*rests)) + _grouped(
        Add(*(t for t in terms if shared not in Mul.make_args(t)))
    )


def as_factors(expr: Expr) -> Expr:
    """A rational function as a product of irreducible factors, with a minus sign taken inside one."""
    found = factored(expr)
    if found is None:
        return expr
    coefficient, factors = found[0], []
    for base, power in found[1]:
        if coefficient < 0 and power % 2 and base.is_Add and any(t.as_coeff_Mul()[0] < 0 for t in base.args):
            coefficient, base = -coefficient, -base
        factors.append(min(base, _grouped(base), key=size) ** power)
    return Mul(*factors, coefficient)


@lru_cache(maxsize=16384)
def tidy(expr: Basic) -> Basic:
    if not expr.args:
        return expr
    if expr.is_Add:
        return _sum(expr)
    if expr.is_Mul or expr.is_Pow or isinstance(expr, exp):
        return _Product(expr).result()
    arguments = [tidy(argument) for argument in expr.args]
    if all(new == old for new, old in zip(arguments, expr.args, strict=True)):
        return expr
    if isinstance(expr, Integral):
        constant, rest = arguments[0].as_independent(*expr.variables, as_Add=False)
        return constant * Integral(rest, *arguments[1:])
    return _rebuilt(expr, arguments)


def _rebuilt(expr: Basic, arguments: Sequence[Basic]) -> Basic:
    unevaluated = isinstance(expr, sympy.Min | sympy.Max | sympy.Rel)
    return expr.func(*arguments, evaluate=False) if unevaluated else expr.func(*arguments)


@lru_cache(maxsize=4096)
def cancelled_gammas(expr: Basic) -> Basic:
    """The formula without the gammas and betas that cancel, by Γ(x + 1) = x Γ(x) if need be."""
    if isinstance(expr, Integral) or not expr.has(gamma, beta):
        return expr
    if expr.is_Mul and (spread := _spread_over_sum(expr)) is not None:
        return spread
    parts = [cancelled_gammas(part) for part in expr.args]
    if parts != list(expr.args):
        expr = tidy(_rebuilt(expr, parts))
    if not expr.is_Mul:
        return expr
    factors = [part for part in expr.args if _gamma_classes(part)]
    groups: list[tuple[frozenset[Expr], list[Expr]]] = []
    for factor in factors:
        own = _gamma_classes(factor)
        linked = [group for group in groups if group[0] & own]
        groups = [group for group in groups if group not in linked]
        groups.append((own.union(*(g[0] for g in linked)), [factor, *(x for g in linked for x in g[1])]))
    shorter = [_lowered(group) for _, group in groups]
    if shorter == [Mul(*group) for _, group in groups]:
        return expr
    return tidy(Mul(*(part for part in expr.args if part not in factors), *shorter))


def _gamma_classes(factor: Expr) -> frozenset[Expr]:
    """The arguments in symbols of the gammas in a whole power of a gamma or a beta, but for whole numbers."""
    base, power = factor.as_base_exp()
    if not (isinstance(base, gamma | beta) and power.is_Integer):
        return frozenset()
    pairs = (x.as_coeff_Add() for x in (*base.args, Add(*base.args)) if x.free_symbols)
    return frozenset(rest + number % 1 for number, rest in pairs)


def _lowered(factors: list[Expr]) -> Expr:
    """The product of gammas and betas, with fewer of them if it can be."""
    product = Mul(*factors)
    if len(factors) == 1:
        return product
    gammas = betas_as_gammas(product)
    arguments = [node.args[0] for node in gammas.atoms(gamma) if node.free_symbols]
    lowered = {}
    for x in arguments:
        steps = max(gap for y in arguments if (gap := x - y).is_Integer)
        if 0 < steps <= _MOST_GAMMA_STEPS:
            lowered[gamma(x)] = gamma(x - steps) * Mul(*(x - k for k in range(1, steps + 1)))
    plain = gammas.xreplace(lowered)
    left = plain.count(gamma)
    return plain if not left or (left < len(factors) and size(plain) < size(product)) else product


def _spread_over_sum(product: Mul) -> Expr | None:
    """A product multiplied into its one sum of gammas, if they all cancel then."""
    sums = [part for part in product.args if part.is_Add and part.has(gamma, beta)]
    rest = Mul(*(part for part in product.args if part not in sums))
    if len(sums) != 1 or not rest.has(gamma, beta) or product.has(Integral):
        return None
    spread = Add(*(cancelled_gammas(tidy(rest * term)) for term in sums[0].args))
    return None if spread.has(gamma, beta) else spread


def exponential_as_powers(exponent: Expr) -> Expr:
    """exp(exponent), with each term c log b as the factor b^c."""
    if not exponent.has(sympy.log):
        return exp(exponent)
    factors = []
    for term in Add.make_args(sympy.expand_mul(exponent)):
        logarithms = [factor for factor in Mul.make_args(term) if isinstance(factor, sympy.log)]
        factors.append(logarithms[0].args[0] ** (term / logarithms[0]) if len(logarithms) == 1 else exp(term))
    return Mul(*factors)


def common_factors(terms: Sequence[Expr]) -> tuple[Expr, list[Expr]]:
    """The factors that all terms share, and what is left of each. sympy does not cancel symbolic powers."""
    common = set.intersection(*(set(Mul.make_args(term)) for term in terms)) - {S.NegativeOne}
    return Mul(*common), [
        Mul(*(part for part in Mul.make_args(term) if part not in common)) for term in terms
    ]


def _sum(expr: Add) -> Expr:
    plain = Add(*map(tidy, expr.args))
    if not plain.is_Add or {S.Infinity, S.NegativeInfinity} & set(plain.args):
        return plain
    common, rests = common_factors(plain.args)
    if not common.is_Number:
        plain = _Product(Mul(common, tidy(Add(*rests)), evaluate=False), fresh=False).result()
    elif all(size(term) <= 2 for term in plain.args):
        return plain
    return min(plain, as_factors(plain), key=size)


class _Product:
    """A product taken apart into an exponent of e and the total power of each base."""

    def __init__(self, expr: Expr, fresh: bool = True) -> None:
        self.exponent: list[Expr] = []
        self.powers: dict[Expr, Expr] = defaultdict(int)
        self._take(expr, S.One, fresh)

    def _take(self, expr: Expr, power: Expr, fresh: bool = False) -> None:
        """Multiply by expr^power. `fresh` says that its parts have not been tidied."""
        if expr.is_Mul:
            loose = [] if power.is_Integer else [part for part in expr.args if not part.is_positive]
            for part in expr.args:
                if part not in loose:
                    self._take(part, power, fresh)
            if loose:
                rest = Mul(*loose)
                self.powers[tidy(rest) if fresh else rest] += power
        elif isinstance(expr, exp) or expr is S.Exp1:
            self.exponent.append(expr.as_base_exp()[1] * power)
        elif expr.is_Pow and powers_multiply(expr, power):
            self._take(expr.base, expr.exp * power, fresh)
        elif expr.is_Rational and expr > 0 and not power.is_Integer and expr.p * expr.q < 10**6:
            for prime, count in sympy.factorrat(expr).items():
                self.powers[S(prime)] += count * power
        elif fresh and expr.args:
            self._take(_over_one_denominator(tidy(expr), power), power)
        elif expr.is_Add and power.is_Integer and (content := _content(expr)) != 1:
            self.powers[content] += power
            self.powers[expr / content] += power
        elif expr.is_Add and _is_all_fractions(expr) and (content := expr.primitive()[0]) != 1:
            self._take(content, power)
            self.powers[expr / content] += power
        else:
            self.powers[expr] += power

    def result(self) -> Expr:
        powers = {base: tidy(S(power)) for base, power in _with_like_bases_joined(self.powers).items()}
        for base in [base for base, power in powers.items() if base.is_Add and not power.is_Integer]:
            _divide_through(powers, base)
        return Mul(*(Pow(base, power) for base, power in powers.items()), exp(_exponent(self.exponent)))


def _with_like_bases_joined(powers: dict[Expr, Expr]) -> dict[Expr, Expr]:
    """Bases that differ only as (a - b)^2 does from (b - a)^2 are one."""
    if sum(bool(base.is_Add) for base in powers) < 2:
        return powers
    first: dict[Basic, Expr] = {}
    joined: dict[Expr, Expr] = defaultdict(int)
    for base, power in powers.items():
        joined[first.setdefault(_with_squares_one_way(base), base)] += power
    return joined


@lru_cache(maxsize=16384)
def _with_squares_one_way(expr: Expr) -> Expr:
    if expr.is_Pow and expr.exp == 2 and expr.base.is_Add and expr.base.could_extract_minus_sign():
        return Pow(-expr.base, 2, evaluate=False)
    if not (expr.is_Add or expr.is_Mul):
        return expr
    parts = tuple(map(_with_squares_one_way, expr.args))
    return expr if parts == expr.args else expr.func(*parts)


def _is_all_fractions(total: Add) -> bool:
    return not any(term.as_coeff_Mul()[0].is_Integer for term in total.args)


def _content(total: Add) -> Expr:
    """The rational to take out of a sum, so that its coefficients are whole and not all negative."""
    content = total.primitive()[0]
    return -content if all(term.as_coeff_Mul()[0] < 0 for term in total.args) else content


def _over_one_denominator(base: Expr, power: Expr) -> Expr:
    """Under a root, 1/a + 1/b becomes (a + b)/(a b), whose factors can cancel with others."""
    parts = (part for term in base.args for part in Mul.make_args(term))
    if power.is_Integer or not (base.is_Add and any(part.is_Pow and part.exp.is_negative for part in parts)):
        return base
    product = as_factors(base)
    is_short = size(product) <= size(base) + 12
    return product if is_short and all(part.is_positive for part in Mul.make_args(product)) else base


def _divide_through(powers: dict[Expr, Expr], base: Add) -> None:
    """Turn sqrt(a + b)/sqrt(a) into sqrt(1 + b/a)."""
    power = powers[base]
    for term in base.args if len(base.args) == 2 else ():
        parts = [part.as_base_exp() for part in Mul.make_args(term)]
        if term.is_Number or not term.is_positive:
            continue
        if all(powers.get(inner) == -count * power for inner, count in parts):
            for inner in (base, *(inner for inner, _ in parts)):
                del powers[inner]
            smaller = Add(*(other / term for other in base.args))
            powers[smaller] = powers.get(smaller, S.Zero) + power
            return


def _exponent(parts: list[Expr]) -> Expr:
    terms = []
    for part in parts:
        factor, rest = part.as_coeff_Mul()
        terms += [factor * term for term in Add.make_args(rest)]
    return tidy(Add(*terms))
