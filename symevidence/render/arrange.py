"""The order and grouping in which a textbook writes sums, products and numbers, whatever the medium.

Nothing here lets sympy evaluate or compare numerically, so a formula is cheap to print whatever it holds.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from math import gcd

import sympy
from sympy import Add, Mul, Pow, S

from symevidence.render.notation import with_products, without_held
from symevidence.special import Hyp2F1
from symevidence.special.quantiles import Quantile

_LARGE_OPERATORS = (sympy.Integral, sympy.Sum, sympy.Product, sympy.Piecewise, sympy.Limit)
_COUNT = re.compile(r"(?:[abi-npsK-N]|nu|df|alpha|beta)(?:[_0-9].*)?")  # n + 1, but 1 + g
_SIZE = re.compile(r"[nN][_0-9]*")
_PLAIN_ZEROS = 6  # more zeros than this, and a number is written with a power of ten


class PartName(sympy.Symbol):
    """Stands for a part of a long formula. Its name is its LaTeX."""

    def _latex(self, printer: object) -> str:
        return str(self.name)


@dataclass
class Product:
    """±(above/below) times the factors that are too large to stand in a fraction."""

    negative: bool
    above: list[sympy.Expr] = field(default_factory=list)
    below: list[sympy.Expr] = field(default_factory=list)
    beside: list[sympy.Expr] = field(default_factory=list)


def printable(value: sympy.Basic | int | Fraction) -> sympy.Basic:
    return (
        sympy.Rational(value.numerator, value.denominator)
        if isinstance(value, int | Fraction)
        else with_products(without_held(value))
    )


def node_count(expr: sympy.Basic) -> int:
    return 1 + sum(map(node_count, expr.args))


def is_negative(term: sympy.Expr) -> bool:
    """Whether the term is written with a minus sign in front."""
    return sum(bool(f.is_Number and f.is_extended_negative) for f in _factors(term)) % 2 == 1


def without_sign(term: sympy.Expr) -> sympy.Expr:
    factors = [-f if f.is_Number and f.is_extended_negative else f for f in _factors(term)]
    return Mul(*[f for f in factors if f is not S.One], evaluate=False)


def ordered_terms(expr: Add) -> list[sympy.Expr]:
    """Short before long and plus before minus. A constant leads in `1 + x^2`, and trails in `n - k + 1`."""
    numbers = [term for term in expr.args if term.is_Number]
    others = sorted((with_sign_inside(t) for t in expr.args if not t.is_Number), key=_term_order)
    leads = not others or is_negative(others[0]) or not all(map(_is_linear, others))
    leads = leads or (numbers == [1] and len(others) == 1 and not _COUNT.fullmatch(_name_order(others[0])))
    front = [number for number in numbers if leads and not is_negative(number)]
    return front + others + [number for number in numbers if number not in front]


def oriented(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """Under an even power, a difference of symbols runs from data to parameter to fixed value: x̄, θ, θ₀."""
    if not (exponent.is_Integer and exponent.is_even and base.is_Add and len(base.args) == 2):
        return base
    first, second = ordered_terms(base)
    if not (first.is_Symbol and (-second).is_Symbol):
        return base
    first_rank, second_rank = ((not s.name.endswith("bar"), s.name[-1].isdigit()) for s in (first, -second))
    return -base if second_rank < first_rank else base


def chained_conditions(conditions: Sequence[sympy.Basic]) -> list[tuple[sympy.Basic, ...]]:
    """The conditions one by one, but for a lower and an upper bound on a symbol, which make a chain."""
    chains: list[tuple[sympy.Basic, ...]] = []
    for condition in conditions:
        for index, (earlier, *rest) in enumerate(chains):
            pairs = [] if rest else [(earlier, condition), (condition, earlier)]
            if chained := next((pair for pair in pairs if _is_chain(*pair)), None):
                chains[index] = chained
                break
        else:
            chains.append((condition,))
    return chains


def _is_chain(lower: sympy.Basic, upper: sympy.Basic) -> bool:
    if not all(isinstance(bound, sympy.Lt | sympy.Le | sympy.Gt | sympy.Ge) for bound in (lower, upper)):
        return False
    return bool(lower.gts == upper.lts and lower.gts.is_Symbol and lower.lts.is_Number and upper.gts.is_Atom)


def negated_exponent(exponent: sympy.Expr) -> sympy.Expr | None:
    """Minus an exponent in symbols, if that reads best: (n - 1)/2 for (1 - n)/2, n - k for k - n."""
    terms = [term for term in Add.make_args(exponent) if not term.is_Number]
    sizes = [term for term in terms if _SIZE.fullmatch(_name_order(term)) and _is_linear(term)]
    if not terms or not all(map(is_negative, sizes or terms)) or exponent.as_coeff_Add()[0] > 2:
        return None
    return Add(*(without_sign(t) if is_negative(t) else -t for t in Add.make_args(exponent)))


def shown_exponent(exponent: sympy.Expr) -> sympy.Expr:
    """With its sign in front, where it is a fraction: -(n - 1)/2."""
    positive = negated_exponent(exponent) if exponent.is_Add else None
    fraction = None if positive is None else over_common_denominator(positive)
    return exponent if fraction is None else Mul(S.NegativeOne, *fraction.args, evaluate=False)


def plain_power(power: sympy.Expr) -> sympy.Expr:
    """(1/b)^e as b^-e, which it is wherever it is real."""
    if not power.is_Pow:
        return power
    base, exponent = power.args
    if base.is_Pow and base.exp == -1:
        return Pow(base.base, -exponent, evaluate=False) if exponent != -1 else base.base
    if base.is_Rational and base.p == 1 and not exponent.is_Number and negated_exponent(exponent) is not None:
        return Pow(sympy.Integer(base.q), -exponent, evaluate=False)
    return power


def with_sign_inside(term: sympy.Expr) -> sympy.Expr:
    """-(2 - a) x as (a - 2) x."""
    factors = _factors(without_sign(term))
    for index, factor in enumerate(factors if is_negative(term) else ()):
        base, exponent = factor.args if factor.is_Pow else (factor, S.One)
        if base.is_Add and exponent in (1, -1) and any(map(is_negative, base.args)):
            number, rest = base.as_coeff_Add()
            if number == 1 and not _COUNT.fullmatch(_name_order(rest)) and len(factors) > 1:
                continue  # 1 - p reads as it stands
            if number >= 0 and (number or len(factors) == 1):
                turned = -base if exponent == 1 else Pow(-base, -1, evaluate=False)
                return Mul(*factors[:index], turned, *factors[index + 1 :], evaluate=False)
    return term


def over_common_denominator(expr: Add) -> sympy.Expr | None:
    """`n/2 - 1/2` as `(n - 1)/2`, where all terms share their denominator."""
    pairs = [term.as_coeff_Mul() for term in expr.args]
    if not all(coefficient.is_Rational for coefficient, _ in pairs) or not all(map(_is_linear, expr.args)):
        return None
    denominators = {c.q for c, rest in pairs if rest != 1 or c.q > 1 or len(pairs) == 2}
    if len(denominators) > 1 or not 1 < (denominator := denominators.pop()) < 10:
        return None
    scale = -denominator if all(coefficient < 0 for coefficient, _ in pairs) else denominator
    numerator = Add(*[coefficient * scale * rest for coefficient, rest in pairs])
    return Mul(sympy.Rational(1, scale), numerator, evaluate=False)


def arrange_product(expr: sympy.Expr) -> Product:
    expr = with_sign_inside(expr)
    product = Product(is_negative(expr))
    coefficient = S.One
    roots: tuple[list[sympy.Expr], list[sympy.Expr]] = ([], [])
    factors = _with_powers_joined([plain_power(factor) for factor in _factors(without_sign(expr))])
    for factor in factors:
        base, exponent = factor.args if factor.is_Pow else (factor, S.One)
        if factor.is_Rational:
            coefficient *= factor
        elif exponent in (S.Half, -S.Half):
            roots[exponent is not S.Half].append(base)
        elif exponent.is_Rational and exponent < 0:
            product.below.append(base if exponent == -1 else Pow(base, -exponent, evaluate=False))
        elif (
            len(factors) > 1 and not has_fraction(base) and (lower := negated_exponent(exponent)) is not None
        ):
            product.below.append(Pow(base, lower, evaluate=False))
        else:
            (product.beside if _is_large(factor) else product.above).append(factor)
    alone = len(roots[0]) == 1 and not (roots[1] or product.above or product.below or product.beside)
    if not alone:
        coefficient = _lower_surd(coefficient, *roots)
    _place_roots(product, *roots)
    if coefficient.p != 1 and decimal_form(coefficient):
        product.above.append(coefficient)
    else:
        product.above += [sympy.Integer(coefficient.p)] * (coefficient.p != 1)
        product.below += [sympy.Integer(coefficient.q)] * (coefficient.q != 1)
    if any(isinstance(factor, sympy.Integral) for factor in product.below):  # one fraction reads best
        product.above, product.beside = product.above + product.beside, []
    if any(factor.is_Add for factor in product.beside):  # log(x) (1 + 1/x) would read as one logarithm
        logarithms = [factor for factor in product.above if isinstance(factor, sympy.log)]
        product.above = [factor for factor in product.above if factor not in logarithms]
        product.beside += logarithms
    for side in (product.above, product.below, product.beside):
        side.sort(key=_factor_order)
    return product


def decimal_form(number: sympy.Rational) -> tuple[str, int] | None:
    """The digits and power of ten of a whole number or of one that reads best as a decimal: 49/25 is 1.96."""
    places = number.q.bit_length()
    if number.q > 1 and (number.q % 5 or gcd(number.q, 10**places) != number.q):
        return None
    digits = str(Decimal(abs(number.p) * 10**places // number.q))  # str(int) refuses long numbers
    significant = digits.rstrip("0") or "0"
    exponent = len(digits) - len(significant) - places if number.p else 0
    leading = exponent + len(significant) - 1
    if exponent > max(_PLAIN_ZEROS, 2 * len(significant)) or leading < -_PLAIN_ZEROS:
        return f"{significant[0]}.{significant[1:]}".rstrip("."), leading
    return format(Decimal(f"{significant}e{exponent}"), "f"), 0


def _factors(term: sympy.Expr) -> list[sympy.Expr]:
    return [factor for part in term.args for factor in _factors(part)] if term.is_Mul else [term]


def _with_powers_joined(factors: list[sympy.Expr]) -> list[sympy.Expr]:
    """Whole powers of one number, which were too large to work out, as one power.

    So are 2^n/2 and 2^n pi^n.
    """
    twos = [f for f in factors if f.is_Pow and f.base == 2 and f.exp.is_Add and f.exp.as_coeff_Add()[0]]
    if twos and (number := next((f for f in factors if f in (2, S.Half)), None)):
        joined = Pow(2, twos[0].exp + (1 if number == 2 else -1), evaluate=False)
        factors = [joined if f is twos[0] else f for f in factors if f is not number]
    for of_pi in [f for f in factors if f.is_Pow and f.base is S.Pi and not f.exp.is_Number]:
        if (of_two := Pow(2, of_pi.exp, evaluate=False)) in factors:
            factors = [f for f in factors if f not in (of_pi, of_two)] + [
                Pow(2 * S.Pi, of_pi.exp, evaluate=False)
            ]
    exponents: dict[sympy.Expr, sympy.Integer] = {}
    others = []
    for factor in factors:
        if factor.is_Pow and factor.base.is_Rational and factor.exp.is_Integer:
            exponents[factor.base] = exponents.get(factor.base, S.Zero) + factor.exp
        else:
            others.append(factor)
    return others + [Pow(base, exponent, evaluate=False) for base, exponent in exponents.items() if exponent]


def _is_linear(term: sympy.Expr) -> bool:
    return bool(term.as_coeff_Mul()[1].is_Atom)


def _is_large(factor: sympy.Expr) -> bool:
    if isinstance(factor, (sympy.exp, Hyp2F1, *_LARGE_OPERATORS)):
        return True
    base = factor.base if factor.is_Pow else factor
    if isinstance(base, sympy.gamma | sympy.beta):
        return False
    return bool(base.args) and node_count(factor) > 8 and (has_fraction(base) or base.has(*_LARGE_OPERATORS))


def has_fraction(expr: sympy.Basic) -> bool:
    return any(p.exp.is_Rational and p.exp < 0 for p in expr.atoms(Pow))


def _lower_surd(
    coefficient: sympy.Rational, above: list[sympy.Expr], below: list[sympy.Expr]
) -> sympy.Rational:
    """Undo sympy's rationalising of denominators: x√2/2 is x/√2."""
    for radicand in [r for r in above if r.is_Integer and r > 0]:
        if coefficient.q % radicand == 0 and (coefficient.p == 1 or not decimal_form(coefficient)):
            above.remove(radicand)
            below.append(radicand)
            coefficient *= radicand
    return coefficient


def _place_roots(product: Product, above: list[sympy.Expr], below: list[sympy.Expr]) -> None:
    """Square roots join into one for each side, and into one in all if the fraction holds nothing else."""

    def root(radicands: list[sympy.Expr]) -> sympy.Expr:
        return Pow(Mul(*radicands, evaluate=False), S.Half, evaluate=False)

    if above and below and not product.above and not product.below:
        product.beside.append(root(above + [Pow(radicand, -1, evaluate=False) for radicand in below]))
        return
    if above:
        (product.beside if has_fraction(Mul(*above, evaluate=False)) else product.above).append(root(above))
    if below:
        product.below.append(root(below))


def _name_order(expr: sympy.Expr) -> str:
    """Alphabetical, with k2 before k10."""
    names = (re.sub("[0-9]+", lambda digits: digits[0].zfill(6), s.name) for s in expr.atoms(sympy.Symbol))
    return min(names, default="")


def _term_order(term: sympy.Expr) -> tuple[bool, bool, int, str]:
    """A centre comes before the multiple of a quantile that is added to it."""
    is_margin = any(isinstance(factor, Quantile) for factor in term.args)
    return is_margin, is_negative(term), node_count(term.as_coeff_Mul()[1]), _name_order(term)


def _factor_order(factor: sympy.Expr) -> tuple[int, int, str]:
    base, exponent = factor.args if factor.is_Pow else (factor, S.One)
    ranks = (
        factor.is_Number,
        base.is_Atom and not base.is_Symbol and exponent.is_Number,
        isinstance(base, sympy.binomial),
        base.is_Atom and exponent is not S.Half and not isinstance(base, PartName),
        exponent is S.Half,
        base.is_Add or base.is_Mul,
        not isinstance(base, (sympy.exp, *_LARGE_OPERATORS)),
        isinstance(base, sympy.exp),
        True,
    )
    return [bool(rank) for rank in ranks].index(True), node_count(base), _name_order(base)
