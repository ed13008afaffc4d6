"""Proofs that two formulas are the same function: their difference has the normal form zero.

Each special function is first written in terms of as few others as its known relations allow. Every rule
is an identity, so a proof is never false; a true identity that needs some other relation is not proved.
Where a maximum, a case or a root turns on a sign that is not known, each sign gets a proof of its own.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import reduce
from math import prod

import sympy
from sympy import Expr, S, erf, exp, gamma, log, oo, pi, sqrt

from symevidence import special
from symevidence.balls.compiler import Guard
from symevidence.balls.polynomials import RationalFunction
from symevidence.budget import SECOND, Budget, OutOfWork, deadline, spent
from symevidence.calculus.branches import branches, needs, outer_nodes
from symevidence.calculus.cases import Leaf, Path, explore
from symevidence.calculus.domain import Domain
from symevidence.calculus.identity.exponential_form import (
    MAX_EXPANDED_POWER,
    Algebra,
    Form,
    GiveUp,
    OutOfGenerators,
)
from symevidence.calculus.substitution import held, with_values
from symevidence.special.rewriting import DEFINITIONS, inert_gamma
from symevidence.special.samples import OverSample, SampleSize, SampleSum, elements_of
from symevidence.special.variables import UNDEFINED, free_symbols, has_one_range

IDENTITY_WORK = 2 * SECOND

_MAX_SPLITS = 6
_GENERATOR_COUNTS = (16, 40, 120)
_MAX_EXACT_GAMMA = 1_000

# Distribution functions, as the masses are written in them.
_BetaCdf, _GammaCdf, _StudentOdd = map(sympy.Function, ("beta_cdf", "gamma_cdf", "student_odd"))


def _clipped(x: Expr, *ends: int) -> Expr:
    """The nearest point of a support, from its lower end and perhaps its upper one."""
    for extreme, end in zip((sympy.Max, sympy.Min), ends, strict=False):
        x = extreme(x, end, evaluate=x.is_Number)
    return x


def _student(nu: sympy.Expr, x: sympy.Expr) -> sympy.Expr:
    return sympy.sign(x) / 2 if x in (oo, -oo) else _StudentOdd(nu, x)


def _extreme(direction: int) -> Callable[..., sympy.Expr]:
    def pair(a: sympy.Expr, b: sympy.Expr) -> sympy.Expr:
        return (a + b + direction * sympy.Abs(a - b, evaluate=False)) / 2

    return lambda *arguments: reduce(pair, arguments)


_DEFINITIONS: dict[type, Callable[..., sympy.Expr]] = {
    **DEFINITIONS,
    sympy.RisingFactorial: lambda x, k: inert_gamma(x + k) / inert_gamma(x),
    special.Defined: lambda x, is_strict: S.One,
    sympy.erfc: lambda x: 1 - erf(x),
    sympy.atanh: lambda x: (log(1 + x) - log(1 - x)) / 2,
    sympy.Min: _extreme(-1),
    sympy.Max: _extreme(1),
    special.Phi: lambda x: (1 + erf(x / sqrt(2))) / 2,
    special.BetaMass: lambda a, b, lo, hi: _BetaCdf(a, b, hi) - _BetaCdf(a, b, lo),
    special.GammaMass: lambda s, lo, hi: _GammaCdf(s, hi) - _GammaCdf(s, lo),
    special.StudentMass: lambda nu, lo, hi: _student(nu, hi) - _student(nu, lo),
}
_ODD_IN_LAST = (erf, sympy.atan, sympy.asin, sympy.sin, sympy.tan, _StudentOdd)


def is_identity(a: Expr, b: Expr, domain: Domain, work: float = IDENTITY_WORK) -> bool:
    """True if a = b is proved wherever both are defined. False means only that no proof was found."""
    return a == b or all(leaf.result is True for leaf in compared(a, b, domain, work))


def compared(a: Expr, b: Expr, domain: Domain, work: float = IDENTITY_WORK) -> Iterator[Leaf[bool]]:
    """The parts of the domain, each with whether a = b is proved on it.

    On a part where an equation holds, a factor that cancels may be 0, as k/n is in (k/n)^k at k = n = 0.
    """

    stop = spent() + work

    def run(path: Path) -> bool:
        if spent() > stop:
            return False
        with deadline("prove the identity"), Budget(stop - spent(), "prove the identity"):
            while True:
                questions: list[Expr] = []
                for values in _substitutions(path.domain, a, b):
                    left, right = (path.domain.resolved(held(with_values(side, values))) for side in (a, b))
                    questions.clear()
                    if _are_equal(left, right, path.domain, questions):
                        return True
                open_ones = (expr for expr in questions if len(path.domain.signs(expr)) > 1)
                if len(path.forks) >= _MAX_SPLITS or (question := next(open_ones, None)) is None:
                    return False
                path.sign(question)

    return explore(run, domain)


def _substitutions(domain: Domain, *sides: Expr) -> Iterator[Mapping[sympy.Symbol, Expr]]:
    """Those to try: what cancels does so before an equation is put in. A jump, as in |x|/x, does not."""
    poles = (need for side in sides if any(True for _ in outer_nodes(side)) for need in needs(side))
    if not domain.solutions or all(domain.allows(need) for need in poles if need.relation == "!="):
        yield {}
        if len(domain.solutions) > 1:
            yield from ({x: value} for x, value in domain.solutions.items())
    if domain.solutions:
        yield domain.solutions


def _are_equal(a: Expr, b: Expr, domain: Domain, questions: list[Expr]) -> bool:
    """`questions` gets the formulas whose signs could let a proof go further."""
    if {a, b} in ({oo, S.ComplexInfinity}, {-oo, S.ComplexInfinity}):
        return True  # a division by 0 stands for the infinity that the formula tends to
    if isinstance(a, special.ArgMax) and _flat_height(a) is not None:
        return True  # it has no value
    if a == b:
        return not a.has(*UNDEFINED)
    questions += [_innermost_test(node, domain) for side in (a, b) for node in outer_nodes(side)]
    for count in _GENERATOR_COUNTS:
        try:
            return _Prover(count, domain, questions).are_equal(a, b)
        except OutOfGenerators:
            continue
        except (GiveUp, OutOfWork, RecursionError, ZeroDivisionError):
            break
    return False


def _flat_height(peak: special.Peak) -> Expr | None:
    pieces, x = peak.args
    heights = {piece[0] for piece in pieces}
    return heights.pop() if len(heights) == 1 and x not in free_symbols(pieces[0][0]) else None


def _innermost_test(node: Expr, domain: Domain) -> Expr:
    return _first_question(domain.resolved(branches(node)[0]), domain)


def _first_question(expr: Expr, domain: Domain) -> Expr:
    """The formula whose sign is to be asked on the way to that of expr."""
    return next((_innermost_test(node, domain) for node in outer_nodes(expr)), expr)


class _Prover:
    def __init__(self, generators: int, domain: Domain, questions: list[Expr]) -> None:
        self.algebra, self.domain, self._questions = Algebra(generators, self._sign), domain, questions
        self._forms: dict[sympy.Expr, Form] = {}
        self._gamma_arguments: list[RationalFunction] = []
        self._variables: dict[Hashable, sympy.Dummy] = {}
        self._depth = 0

    def _sign(self, expr: Expr) -> int | None:
        if (sign := self.domain.sign(expr)) is None:
            self._ask(_first_question(expr, self.domain))
        return sign

    def _ask(self, expr: Expr) -> None:
        if not (elements_of(expr) or any(x.is_Dummy for x in free_symbols(expr))):
            self._questions.append(expr)

    def _within_support(self, x: Expr, *ends: int) -> Expr:
        x = self.domain.resolved(_clipped(x, *ends))
        for node in outer_nodes(x):
            self._ask(_innermost_test(node, self.domain))
        return x

    def are_equal(self, a: sympy.Expr, b: sympy.Expr) -> bool:
        negated = self.algebra.multiply(self.form(b), self.algebra.form(-self.algebra.one))
        return not self.algebra.add(self.form(a), negated).above

    def rational(self, expr: sympy.Expr) -> RationalFunction:
        return self.algebra.rational(self.form(expr))

    def form(self, expr: sympy.Expr) -> Form:
        if expr not in self._forms:
            self._forms[expr] = self._convert(expr)
        return self._forms[expr]

    def _convert(self, expr: sympy.Expr) -> Form:
        algebra = self.algebra
        if expr.is_Rational:
            return algebra.form(algebra.one * expr.p / expr.q)
        if expr.is_Number or expr in (sympy.zoo, sympy.I):
            raise GiveUp
        if expr.is_Symbol:
            return algebra.form(algebra.generator(expr, expr))
        if expr.is_Add or expr.is_Mul:
            return reduce(algebra.add if expr.is_Add else algebra.multiply, map(self.form, expr.args))
        if expr.is_Pow:
            return algebra.power(self.form(expr.base), self.rational(expr.exp))
        if expr is sympy.E or expr.func is exp:
            return algebra.exp(self.rational(expr.as_base_exp()[1]))
        if expr.func is log and len(expr.args) == 1:
            return algebra.form(algebra.log(self.form(expr.args[0])))
        if expr.func is sympy.Abs:
            return algebra.absolute(self.form(expr.args[0]))
        if expr.func is gamma:
            return self._gamma(expr.args[0])
        if isinstance(expr, SampleSum):
            return algebra.form(self._sum(expr))
        if (simpler := self._in_other_terms(expr)) is not None:
            return self.form(simpler)
        return algebra.form(self._unopened(expr))

    def _in_other_terms(self, expr: sympy.Expr) -> sympy.Expr | None:
        if expr.func in _DEFINITIONS:
            return _DEFINITIONS[expr.func](*expr.args)
        if expr.func is special.Peak:
            return _flat_height(expr)
        if isinstance(expr, special.Held):
            return expr.value
        if isinstance(expr, special.NamedIntegral):
            return expr.as_integral()
        if expr.func == _BetaCdf:
            a, b, given = expr.args
            x = self._within_support(given, 0, 1)
            if x in (0, 1) or b == 1:
                return x if x in (0, 1) else sympy.Pow(x, a, evaluate=False)
            if a.is_Integer and b.is_Integer and a + b <= MAX_EXPANDED_POWER:
                n = a + b - 1
                return sum(sympy.binomial(n, j) * x**j * (1 - x) ** (n - j) for j in range(a, n + 1))
            if a == 1 or (_BetaCdf, *map(self.rational, (b, a, 1 - given))) in self.algebra:
                return 1 - _BetaCdf(b, a, 1 - given) if a != b or 2 * x != 1 else S.Half
        if expr.func is special.Hyp2F1:
            return self._hypergeometric_met_before(*expr.args)
        if expr.func == _GammaCdf:
            s, x = expr.args[0], self._within_support(expr.args[1], 0)
            if x in (0, oo):
                return sympy.sign(x)
            if (2 * s).is_Integer and 0 < s <= MAX_EXPANDED_POWER:
                if s > 1:
                    return _GammaCdf(s - 1, x) - sympy.Pow(x, s - 1, evaluate=False) * exp(-x) / gamma(s)
                return 1 - exp(-x) if s == 1 else erf(sqrt(x))
        return None

    def _hypergeometric_met_before(self, *arguments: sympy.Expr) -> sympy.Expr | None:
        """The same function by its symmetry or by Euler's or Pfaff's transformation, if that has been met."""
        a, b, c, z = arguments
        forms = [(0, a, b, z), (c - a - b, c - a, c - b, z)]
        if z != 1:
            forms += [(-a, a, c - b, z / (z - 1)), (-b, b, c - a, z / (z - 1))]
        for power, first, second, x in forms:
            for other in ((first, second, c, x), (second, first, c, x)):
                if (special.Hyp2F1, *map(self.rational, other)) in self.algebra:
                    factor = sympy.Pow(1 - z, power, evaluate=False)
                    return None if other == arguments else factor * special.Hyp2F1(*other)
        return None

    def _gamma(self, argument: sympy.Expr) -> Form:
        """Γ in terms of the values met so far, by Γ(x + 1) = xΓ(x) and by the duplication formula."""
        algebra, x = self.algebra, self.rational(argument)
        if argument.is_Rational and argument.q <= 2 and abs(argument) <= _MAX_EXACT_GAMMA:
            return self.form(gamma(argument))
        gaps = [((2 * (x - seen)).whole_number, seen) for seen in self._gamma_arguments]
        near = [(gap, seen) for gap, seen in gaps if gap is not None and abs(gap) <= 2 * MAX_EXPANDED_POWER]
        if not near:
            self._gamma_arguments.append(x)
            near = [(0, x)]
        gap, seen = near[0]
        if gap % 2:
            lower = argument - S.Half
            doubled = sympy.Pow(2, 1 - 2 * lower, evaluate=False), sqrt(pi), inert_gamma(2 * lower)
            return self.form(sympy.Mul(*doubled, 1 / inert_gamma(lower), evaluate=False))
        value = algebra.form(algebra.generator((gamma, seen), inert_gamma(algebra.meaning(seen))))
        for step in range(abs(gap) // 2):
            value = algebra.multiply(value, algebra.form(seen + step if gap > 0 else (x + step) ** -1))
        return value

    def _unopened(self, expr: sympy.Expr) -> RationalFunction:
        """A generator, which is the same for equal arguments."""
        if isinstance(expr, sympy.Integral | sympy.Sum) and has_one_range(expr):
            return self._integral(expr)
        if not isinstance(expr, sympy.Function | OverSample) or expr.func is sympy.Piecewise:
            return self.algebra.generator(expr, expr)
        arguments, sign = [self._argument(argument) for argument in expr.args], 1
        if expr.func in _ODD_IN_LAST and arguments[-1].numer.leading_coefficient() < 0:
            arguments[-1], sign = -arguments[-1], -1
        return sign * self.algebra.generator((expr.func, *arguments), sign * _as_mass(expr))

    def _sum(self, expr: SampleSum) -> RationalFunction:
        """A sum over the sample, as a combination of the sums of its monomials."""
        algebra, term = self.algebra, self.rational(expr.term)
        varying = {index for index, x in enumerate(algebra.meanings) if x.is_Dummy or elements_of(x)}
        divisor, total = term.sides[1], algebra.zero
        for coefficient, powers in term.terms():
            inner = prod(
                (algebra.generators[x] ** k for x, k in powers.items() if x in varying), start=algebra.one
            )
            outer = prod(
                (algebra.generators[x] ** k for x, k in powers.items() if x not in varying),
                start=algebra.one * coefficient,
            )
            inner, outer = (
                (inner / divisor, outer) if any(map(divisor.holds, varying)) else (inner, outer / divisor)
            )
            if inner == 1:
                total += outer * self.rational(SampleSize(min(elements_of(expr.term), key=str)))
            else:
                total += outer * algebra.generator(
                    (SampleSum, inner), _over_sample(algebra.meaning(inner), expr)
                )
        return total

    def _argument(self, expr: sympy.Basic) -> RationalFunction | sympy.Basic:
        return self.rational(expr) if isinstance(expr, sympy.Expr) and expr not in (oo, -oo) else expr

    def _integral(self, expr: sympy.Integral | sympy.Sum) -> RationalFunction:
        """Integrals are the same if their integrands and ends are, whatever their variables are called."""
        variable, lo, hi = expr.limits[0]
        place = (self._depth, lo, hi) if lo.is_Number and hi.is_Number else self._depth
        if place not in self._variables:
            self._variables[place] = new = sympy.Dummy(real=True)
            if place != self._depth:
                ends = [(new - min(lo, hi)), (max(lo, hi) - new)]
                self.domain = self.domain.where(*(Guard(gap, ">=") for gap in ends if not gap.has(oo, -oo)))
        standard = self._variables[place]
        outside, inside = expr.function.as_independent(variable, as_Add=False)
        self._depth += 1
        integrand = self.rational(self.domain.resolved(with_values(inside, {variable: standard})))
        self._depth -= 1
        key = (expr.func, standard, integrand, self._argument(lo), self._argument(hi))
        return self.rational(outside) * self.algebra.generator(key, expr.func(inside, expr.limits[0]))


def _as_mass(expr: Expr) -> Expr:
    """A distribution function in the form whose range is known."""
    if expr.func == _StudentOdd:
        return special.StudentMass(expr.args[0], -oo, expr.args[1]) - S.Half
    mass = {_BetaCdf: special.BetaMass, _GammaCdf: special.GammaMass}.get(expr.func)
    return expr if mass is None else mass(*expr.args[:-1], S.Zero, expr.args[-1])


def _over_sample(term: Expr, whole: SampleSum) -> Expr:
    """The sum of a term, or a stand-in of no known sign if the term's own meaning is not known."""
    return (
        SampleSum(term) if elements_of(term) and free_symbols(term) <= free_symbols(whole) else sympy.Dummy()
    )
