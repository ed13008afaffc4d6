"""Proofs that two formulas are equal, where they hold integrals, sums or different special functions.

Each stage rewrites both formulas by identities, until the normal form of `proof` can tell them equal.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import product

import sympy
from sympy import Basic, Expr, Integral, S, Sum, Symbol, exp, gamma, oo, sqrt

from symevidence import special
from symevidence.balls.compiler import Guard
from symevidence.budget import SECOND, Budget, OutOfWork, deadline
from symevidence.calculus.cases import Leaf
from symevidence.calculus.domain import Domain
from symevidence.calculus.hypergeometric import without_elementary_series
from symevidence.calculus.identity.changes_of_variable import HALF_LINE, Standard, ratio, standard_forms
from symevidence.calculus.identity.closing import closed
from symevidence.calculus.identity.estimates import are_apart, typical_point
from symevidence.calculus.identity.integral_forms import HAVE_INTEGRALS, integral_forms
from symevidence.calculus.identity.proof import IDENTITY_WORK, compared, is_identity
from symevidence.calculus.kernels import coefficients
from symevidence.calculus.substitution import held, with_values
from symevidence.parsing.sample_sums import expanded_sums
from symevidence.special import Hyp1F1
from symevidence.special.joint import BetaExceeds
from symevidence.special.rewriting import without_fast_routes
from symevidence.special.samples import (
    Element,
    OverSample,
    SampleMax,
    SampleMin,
    SampleSize,
    SampleSum,
    elements_of,
)
from symevidence.special.variables import UNDEFINED, with_value

EQUIVALENCE_WORK = 4 * SECOND

_TANGENTS = {-sympy.pi / 2: -oo, S.Zero: S.Zero, sympy.pi / 2: oo}
_MAX_MATCHED = 8  # integrals and special functions in one formula


def compared_by_stages(a: Expr, b: Expr, domain: Domain, work: float) -> Iterator[Leaf[bool]]:
    """As `proof.compared`, which is the last stage: the parts of the domain, and whether a = b on each."""
    if a.has(special.Crossing) and not b.has(special.Crossing):
        a = a.replace(special.Crossing, _normal_quantile)
    if len(races := a.atoms(BetaExceeds)) == 1 and len(sums := b.atoms(Sum)) == 1:
        b = b.xreplace(_by_beta_race(sums.pop(), races.pop(), domain))
    pair = sympy.Tuple(_opened(a), _opened(b))
    domain = _with_positive_bases(pair, domain)
    if not pair.has(special.Binder) and pair.has(Integral, Sum, SampleSum, *HAVE_INTEGRALS):
        with (
            suppress(OutOfWork),
            deadline("prove the identity"),
            Budget(min(work, EQUIVALENCE_WORK), "prove the identity"),
        ):
            stages = _Equivalence(pair, domain)
            if stages.are_near() and stages.prove():
                return iter([Leaf((), (), True)])
            if b.has(Integral, Sum, special.Held) and not (shut := stages.closed_second()).has(Integral, Sum):
                b = shut
    return compared(a, b, domain, min(work, IDENTITY_WORK))


def _by_beta_race(total: Sum, race: Expr, domain: Domain) -> dict[Expr, Expr]:
    """The sum as a multiple of P(X > Y) for two betas, or of its complement, if it is one term by term.

    For X ~ beta(a, b) with a whole, P(X > y) is a negative binomial sum over j < a of
    y^j (1 - y)^b / ((b + j) B(1 + j, b)), and each term has a beta moment for its mean over Y.
    """
    j, *ends = total.limits[0]
    is_whole = ends and all(
        end.xreplace({x: _with_sign(x, domain) for x in end.free_symbols}).is_integer for end in ends
    )
    a1, b1, a2, b2 = race.args
    ways = {
        (a1, b1, a2, b2): race,
        (b2, a2, b1, a1): race,
        (a2, b2, a1, b1): 1 - race,
        (b1, a1, b2, a2): 1 - race,
    }
    for (a, b, c, d), value in ways.items() if len(total.limits) == 1 and is_whole else ():
        k = sympy.Dummy("k")
        term = sympy.beta(c + k, b + d) / ((b + k) * sympy.beta(1 + k, b) * sympy.beta(c, d))
        printed, inside = with_value(total.function, j, k + ends[0]), domain.where(Guard(k, ">="))
        scale = with_value(printed / term, k, S.Zero)
        if (
            is_identity(ends[1] - ends[0] + 1, a, domain)
            and not scale.has(*UNDEFINED)
            and is_identity(printed, scale * term, inside)
        ):
            return {total: scale * value}
    return {}


def _normal_quantile(rising: Expr, x: Symbol, lo: Expr, hi: Expr) -> Expr:
    """Where a normal distribution function of a line crosses a level, in the inverse error function."""
    level, rest = rising.as_independent(x, as_Add=True)
    scale, mass = rest.as_independent(x, as_Add=False)
    line = coefficients(mass.args[0], x, 1) if isinstance(mass, special.Phi) else None
    if (lo, hi) != (-oo, oo) or line is None:
        return special.Crossing(rising, x, lo, hi)
    centred = -2 * level / scale - 1
    side = -1 if centred.could_extract_minus_sign() else 1  # sympy does not know that erfinv is odd
    return (side * sqrt(2) * sympy.erfinv(side * centred) - line[0]) / line[1]


def _with_positive_bases(pair: Basic, domain: Domain) -> Domain:
    """Once a sum of squares is multiplied out its sign is hard to see, so it is noted first."""
    radicands = (p.base for p in pair.atoms(sympy.Pow) if not p.exp.is_Integer)
    factors = (factor.as_base_exp()[0] for base in radicands for factor in sympy.Mul.make_args(base))
    bases = {base for base in factors if base.is_Add}
    bases = {base for base in bases if any(p.base.is_Add and p.exp == 2 for p in base.atoms(sympy.Pow))}
    known = (
        base for base in sorted(bases, key=sympy.default_sort_key) if base.free_symbols <= pair.free_symbols
    )
    positive = [base for base in known if domain.strict_sign(base) == 1]
    positive += [expanded_sums(base) for base in positive if base.has(SampleSum)]
    return domain.where(*(Guard(base, ">") for base in positive))


def _opened(expr: Expr) -> Expr:
    integrals = {node: node.value for node in expr.atoms(special.Held) if node.value.has(Integral, Sum)}
    if integrals:
        return _opened(expr.xreplace(integrals))
    return without_fast_routes(held(expr)).replace(lambda node: isinstance(node, Integral), _over_tangents)


def _over_tangents(integral: Integral) -> Expr:
    """An integral over a right angle or two, as one over the tangent of the angle."""
    angle, *ends = integral.limits[0]
    if (
        len(integral.limits) > 1
        or not integral.has(sympy.tan(angle))
        or not ends
        or set(ends) - _TANGENTS.keys()
    ):
        return integral
    u = sympy.Dummy("u", real=True)
    return Integral(
        with_value(integral.function, angle, sympy.atan(u)) / (1 + u**2), (u, *map(_TANGENTS.get, ends))
    )


class _Equivalence:
    """It works in symbols that carry their signs, since the rules of integration ask sympy for those."""

    def __init__(self, pair: Basic, domain: Domain) -> None:
        everything = sympy.Tuple(pair, *(fact.expr for fact in domain.facts))
        lists, symbols = {element.column for element in everything.atoms(Element)}, everything.free_symbols
        known = {x: _with_sign(x, domain) for x in symbols - lists}
        facts = (Guard(expr.xreplace(known), relation) for expr, relation in domain.facts)
        self.domain = Domain.of((), {HALF_LINE: HALF_LINE}).where(*facts)
        self._plain = {signed: x for x, signed in known.items()}
        self._second = pair[1].xreplace(known)
        solved = (with_values(side, domain.solutions).xreplace(known) for side in pair)
        self.a, self.b = (expanded_sums(self.domain.resolved(side)) for side in solved)
        for element in pair.atoms(Element):
            if not domain.allows(Guard(SampleMax(element) - SampleMin(element), ">")):
                self.a, self.b = (_with_equal_elements(side, element) for side in (self.a, self.b))
        self.estimates = typical_point((self.a, self.b), self.domain)
        self._forms = cache(lambda node: list(self._standard_forms(node)))

    def are_near(self) -> bool:
        """False if floating point shows that no proof is worth trying."""
        first, second = self.estimates(self.a), self.estimates(self.b)
        is_undefined = self.a.has(*UNDEFINED) or self.b.has(*UNDEFINED)
        return not (is_undefined or are_apart(first, second))

    def closed_second(self) -> Expr:
        return closed(self._second, self.domain).xreplace(self._plain)

    def prove(self) -> bool:
        tried = set()
        for a, b in self._rewritings():
            if (a, b) not in tried:
                tried.add((a, b))
                if self._are_equal(a, b):
                    return True
        return False

    def _rewritings(self) -> Iterator[tuple[Expr, Expr]]:
        a, b = self.a, self.b
        if not (a.has(Integral) or b.has(Integral)):
            yield a, b
        elif a.has(Integral) and b.has(Integral):
            yield self._unified(a, b)
        shut = closed(a, self.domain), closed(b, self.domain)
        yield shut
        yield self._unified(*shut)
        if shut != (a, b):
            yield self._unified(a, b)

    def _are_equal(self, a: Expr, b: Expr) -> bool:
        return is_identity(*_in_fewer_functions(a, b), self.domain)

    def _unified(self, a: Expr, b: Expr) -> tuple[Expr, Expr]:
        """The formulas with each integral or function that is a multiple of an earlier one written so."""
        nodes = list(dict.fromkeys(node for side in (a, b) for node in _outermost(side)))
        kept: list[Expr] = []
        values = {}
        for node in nodes if len(nodes) <= _MAX_MATCHED else ():
            multiples = (self._multiple(node, other) for other in kept)
            if (multiple := next((found for found in multiples if found is not None), None)) is None:
                kept.append(node)
            else:
                values[node] = multiple
        return a.xreplace(values), b.xreplace(values)

    def _multiple(self, node: Expr, other: Expr) -> Expr | None:
        for (c, first), (d, second) in product(self._forms(node), self._forms(other)):
            if (found := ratio(first, second, self.estimates, self.domain.sign, self._are_equal)) is not None:
                return c * found / d * other
        return None

    def _standard_forms(self, node: Expr) -> Iterator[tuple[Expr, Standard]]:
        for form in integral_forms(node, self.domain):
            constant, integral = form.as_independent(Integral, as_Add=False)
            if isinstance(integral, Integral):
                yield from ((constant, standard) for standard in standard_forms(integral, self.domain.sign))


def _with_equal_elements(expr: Expr, element: Element) -> Expr:
    """The formula for a sample in which one list holds a single value."""

    def total(term: Expr) -> Expr:
        is_constant = elements_of(term) == {element} and not term.has(OverSample)
        value = SampleSize(element) * term.xreplace({element: SampleMin(element)})
        return value if is_constant else SampleSum(term)

    return expr.replace(SampleSum, total)


def _with_sign(x: Symbol, domain: Domain) -> Symbol:
    signs = domain.signs(x)
    facts = {"positive": True} if signs == {1} else {"nonnegative": True} if signs == {0, 1} else {}
    whole = {"integer": True} if Guard(x, "whole") in domain.facts else {}
    return Symbol(x.name, real=True, **facts, **whole)


def _outermost(expr: Basic) -> Iterator[Expr]:
    if isinstance(expr, (Integral, *HAVE_INTEGRALS)):
        yield expr
    elif expr.is_Add or expr.is_Mul or expr.is_Pow or isinstance(expr, sympy.log):
        for argument in expr.args:
            yield from _outermost(argument)


def _in_fewer_functions(a: Expr, b: Expr) -> tuple[Expr, Expr]:
    """Both formulas, with the functions that they do not share in terms of others."""
    pair = sympy.Tuple(a, b)
    if pair.has(Hyp1F1):
        pair = pair.replace(special.Hh, _by_kummer).replace(Hyp1F1, _with_rising_argument)
    if pair.has(special.Hyp2F1) and pair.has(special.StudentMass):
        pair = pair.replace(special.StudentMass, lambda nu, lo, hi: _student(nu, hi) - _student(nu, lo))
    elif pair.has(special.BetaMass) and pair.has(special.StudentMass):
        pair = pair.replace(special.BetaMass, _beta_as_student)
    pair = pair.replace(special.Hh, lambda nu, y: special.Hh.at_zero(nu) if y == 0 else special.Hh(nu, y))
    a, b = without_elementary_series(pair)
    return a, b


def _by_kummer(nu: Expr, y: Expr) -> Expr:
    """Hh by the even and odd terms of its power series."""
    even = gamma((nu + 1) / 2) * Hyp1F1((nu + 1) / 2, S.Half, y**2 / 2)
    odd = sqrt(2) * y * gamma(nu / 2 + 1) * Hyp1F1(nu / 2 + 1, 3 * S.Half, y**2 / 2)
    return 2 ** ((nu - 1) / 2) * exp(-(y**2) / 2) * (even + odd)


def _with_rising_argument(a: Expr, c: Expr, z: Expr) -> Expr:
    """Kummer's transformation."""
    return exp(z) * Hyp1F1(c - a, c, -z) if z.could_extract_minus_sign() else Hyp1F1(a, c, z)


def _student(nu: Expr, x: Expr) -> Expr:
    """The probability between 0 and x, by Pfaff's form of the series of Student's density."""
    if x in (oo, -oo):
        return sympy.sign(x) / 2
    series = special.Hyp2F1(S.Half, (nu + 1) / 2, 3 * S.Half, -(x**2) / nu)
    return x * series / (sqrt(nu) * sympy.beta(nu / 2, S.Half))


def _beta_as_student(a: Expr, b: Expr, lo: Expr, hi: Expr) -> Expr:
    """If T has nu degrees of freedom, nu/(nu + T^2) is beta(nu/2, 1/2)."""
    if a == S.Half and b != a:
        a, b, lo, hi = b, a, 1 - hi, 1 - lo
    if b != S.Half:
        return special.BetaMass(a, b, lo, hi)
    far, near = (-oo if end == 0 else -sqrt(2 * a * (1 - end) / end) for end in (lo, hi))
    return 2 * special.StudentMass(2 * a, far, near)
