"""The signs that formulas and their parts may still have, and the rules that narrow them."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations_with_replacement

import sympy
from sympy import Add, Expr, Mul, S, exp, log, oo

from symevidence import special
from symevidence.balls import evaluator
from symevidence.balls.compiler import Program
from symevidence.budget import SECOND, Budget, spend
from symevidence.calculus.branches import BRANCHING
from symevidence.calculus.refutation.forms import (
    Factors,
    factors_of,
    linear_form,
    monomial,
    product_form,
    rows_of,
)
from symevidence.calculus.refutation.linear import Row, are_contradictory
from symevidence.calculus.relations import ANY, SIGNS, Signs, assumed_signs
from symevidence.errors import SymevidenceError
from symevidence.special.rewriting import AS_GAMMAS
from symevidence.special.samples import (
    Element,
    OverSample,
    SampleMax,
    SampleMin,
    SampleSize,
    SampleSum,
    elements_of,
)
from symevidence.special.variables import UNDEFINED, free_symbols

_ABOVE, _BELOW, _ZERO, _NOT_BELOW = (SIGNS[relation] for relation in (">", "<", "==", ">="))
_SILENT = (ANY, SIGNS["!="])  # they make no inequality
_MAX_PARTS = 200
_ROUNDS = 4
_LARGEST_EXPONENT = 1100  # of ten, in the bounds on a constant
_ODD = (sympy.erf, sympy.atan, sympy.asin, sympy.tanh, sympy.atanh, sympy.sinh, sympy.asinh)
_DISTRIBUTIONS = (special.Phi, special.Logistic)
_RISING = (exp, log, *_ODD, *_DISTRIBUTIONS)
_MASSES = (special.NormalMass, special.StudentMass, special.GammaMass, special.BetaMass)


class Contradiction(Exception):
    pass


@lru_cache(maxsize=4096)
def _constant(expr: Expr) -> tuple[Signs, tuple[Fraction, ...]]:
    """The signs that a constant may have, and bounds on it unless they would be very long."""
    try:
        with Budget(SECOND // 4, "bound a constant", cached=True):
            ends = evaluator.bounds(evaluator.enclose([Program((), expr)], []), 30)
    except SymevidenceError:
        ends = None
    if ends is None:
        return ANY, ()
    lowest, highest = ((end > 0) - (end < 0) for end in ends)
    are_short = all(end.is_finite() and abs(end.adjusted()) < _LARGEST_EXPONENT for end in ends)
    return frozenset(range(lowest, highest + 1)), tuple(map(Fraction, ends)) if are_short else ()


@lru_cache(maxsize=1024)
def _assumed(function: type[Expr], signs: tuple[Signs, ...]) -> Signs:
    """What sympy knows of a function's sign from the signs of its arguments."""
    facts = {_ABOVE: "positive", _BELOW: "negative", _NOT_BELOW: "nonnegative", _ZERO: "nonnegative"}
    arguments = (sympy.Dummy(**{facts.get(one, "real"): True}) for one in signs)
    return assumed_signs(function(*arguments, evaluate=False))


class Knowledge:
    def __init__(self, whole: set[Expr]) -> None:
        self.signs: dict[Expr, Signs] = {}
        self._whole = whole
        self._products: list[tuple[Expr, int, Factors]] = []
        self._rules: list[Callable[[], object]] = []
        self._watched: dict[Expr, None] = {}  # those whose signs a product or a rule can use
        self._variables: dict[Expr, int] = {}
        self._changes = 0

    def of(self, expr: Expr) -> Signs:
        if expr not in self.signs:
            self.signs[expr] = ANY
            self._changes += 1
            spend(100)
            if len(self.signs) < _MAX_PARTS:
                self._open(expr)
        return self.signs[expr]

    def narrow(self, expr: Expr, signs: Signs) -> None:
        old = self.of(expr)
        if not old <= signs:
            if not old & signs:
                raise Contradiction
            self.signs[expr] = old & signs
            self._changes += 1

    def saturate(self) -> None:
        for _ in range(_ROUNDS):
            self._propagate()
            rows, before = self._rows(), self._changes
            whole = {index for term, index in self._variables.items() if self._is_whole(term)}
            if are_contradictory(rows, whole):
                raise Contradiction
            for expr, signs in list(self.signs.items()):
                if signs == SIGNS["!="] or (len(signs) > 1 and expr in self._watched):
                    self._narrow_by_rows(expr, rows, whole)
            if self._changes == before:
                return
        self._propagate()

    def _narrow_by_rows(self, expr: Expr, rows: list[Row], whole: set[int]) -> None:
        def is_possible(side: int) -> bool:
            case = rows_of(linear_form(expr), frozenset([side]), self._variables)
            return side in self.signs[expr] and not are_contradictory([*rows, *case], whole)

        sides = {side for side in (1, -1) if is_possible(side)}
        # The rows allow a convex set, so they allow 0 if they allow both sides of it.
        self.narrow(expr, frozenset(sides | {0} if len(sides) == 2 or is_possible(0) else sides))

    def open_factors(self) -> Iterator[Expr]:
        """Factors whose sign, if it were known, would tell that of another."""
        for expr, _, factors in self._products:
            unknown = [base for base, _ in factors if len(self.signs[base]) > 1]
            if len(unknown) > 1 and self.signs[expr] != ANY and not elements_of(expr):
                yield unknown[0]

    def _is_whole(self, term: Expr) -> bool:
        return term in self._whole or all(
            (base in self._whole or isinstance(base, SampleSize)) and power.q == 1 and power.p > 0
            for base, power in monomial(term)
        )

    def _propagate(self) -> None:
        before = None
        while before != self._changes:
            before = self._changes
            spend(20 * len(self._products) + 10 * len(self._rules))
            for rule in list(self._rules):
                rule()
            for expr, sign, factors in list(self._products):
                self._multiply(expr, sign, factors)

    def _multiply(self, expr: Expr, sign: int, factors: Factors) -> None:
        """Narrow the signs of a product from those of its factors, and theirs from the product's."""
        parts = [{side ** (2 + power % 2) for side in self.signs[base]} for base, power in factors]
        self.narrow(expr, _product_signs(sign, parts))
        for at, (base, power) in enumerate(factors):
            if len(self.signs[base]) > 1:
                others = _product_signs(sign, parts[:at] + parts[at + 1 :])
                fit = (s for s in ANY if any(s ** (2 + power % 2) * o in self.signs[expr] for o in others))
                self.narrow(base, frozenset(fit))

    def _same_sign(self, expr: Expr, *factors: Expr) -> None:
        self._product(expr, 1, tuple((factor, 1) for factor in factors))

    def _product(self, expr: Expr, sign: int, factors: Factors) -> None:
        for base, power in ((expr, 1), *factors):
            self.narrow(base, SIGNS["!="] if power < 0 else ANY)
            self._watched[base] = None
        self._products.append((expr, sign, factors))

    def _when(self, conditions: dict[Expr, Signs], conclude: Callable[[], object]) -> None:
        def rule() -> None:
            if all(self.signs[expr] <= signs for expr, signs in conditions.items()):
                self._rules.remove(rule)
                self._changes += 1
                conclude()

        for expr in conditions:
            self.of(expr)
            self._watched[expr] = None
        self._rules.append(rule)

    def _open(self, expr: Expr) -> None:
        """Take note of how a formula's sign follows from its parts."""
        if expr.is_Rational or expr in (oo, -oo):
            self.signs[expr] = frozenset([int(sympy.sign(expr))])
            return
        if expr.has(*UNDEFINED):
            return
        if not free_symbols(expr):
            self.signs[expr], ends = _constant(expr)
            if ends and linear_form(expr) == {expr: 1}:
                for side, end in zip((1, -1), ends, strict=True):
                    bound = Add(expr, -sympy.Rational(end.numerator, end.denominator), evaluate=False)
                    self.signs[bound] = frozenset([0, side])
            if len(self.signs[expr]) == 1:
                return
        for term in linear_form(expr):
            self.of(term)
        sign, factors = factors_of(expr)
        if factors != ((expr, 1),):
            self._product(expr, sign, factors)
        elif expr.is_Add:
            self._open_sum(expr)
        elif expr.is_Symbol:
            self.narrow(expr, assumed_signs(expr))
        elif expr.is_Pow:
            self._open_power(expr, *expr.args)
        else:
            self._open_function(expr)

    def _open_sum(self, expr: Expr) -> None:
        """Undo a rising function that stands against a constant or against itself, or square a root."""
        form = linear_form(expr)
        if len(form) == 2 and sum(form.values()) == 0:
            first, second = sorted(form, key=form.__getitem__, reverse=True)
            if first.func is second.func and first.func in _RISING:
                self._same_sign(expr, first.args[0] - second.args[0])
        parts = (part for term in form for part in Mul.make_args(term) if free_symbols(part))
        inner = next((part for part in parts if part.func in _RISING or _is_square_root(part)), None)
        if inner is None:
            return
        held = [term for term in expr.args if inner in Mul.make_args(term)]
        scale, rest = Add(*(term / inner for term in held)), Add(*(t for t in expr.args if t not in held))
        u, level = inner.args[0], -rest / scale
        if scale.has(inner) or rest.has(inner):
            return
        if inner.is_Pow:
            squares = u * scale**2 - rest**2
            opposed = {rest * scale: SIGNS["<="], scale: SIGNS["!="]}
            self._when(opposed, lambda: self._same_sign(expr, scale, squares))
        elif not free_symbols(level):
            if inner.func is log:
                self._same_sign(expr, scale, u - exp(level))
            elif inner.func is exp and _constant(level)[0] == _ABOVE:
                self._same_sign(expr, scale, u - log(level))
            elif inner.func in _DISTRIBUTIONS and level == S.Half:
                self._same_sign(expr, scale, u)

    def _open_power(self, expr: Expr, base: Expr, power: Expr) -> None:
        if power.is_Rational:
            self.narrow(base, _NOT_BELOW if power > 0 else _ABOVE)
            self._same_sign(expr, base)
            return
        self._when({base: _NOT_BELOW}, lambda: self.narrow(expr, _NOT_BELOW))
        self._when({base: _ZERO, power: _ABOVE}, lambda: self.narrow(expr, _ZERO))
        self._when({base: _ABOVE}, lambda: self.narrow(expr, _ABOVE))
        self._when({base: _ABOVE}, lambda: self._same_sign(expr - 1, base - 1, power))

    def _open_function(self, expr: Expr) -> None:
        kind, arguments = expr.func, expr.args
        is_finite = not expr.has(oo, -oo)
        if kind is exp:
            self.narrow(expr, _ABOVE if is_finite else _NOT_BELOW)
        elif kind is log:
            self.narrow(arguments[0], _NOT_BELOW)
            self._same_sign(expr, arguments[0] - 1)
        elif kind in _ODD or kind is sympy.sign or kind is Element:
            self._same_sign(expr, arguments[0])
        elif kind is sympy.Abs:
            self._product(expr, 1, ((arguments[0], 2),))
        elif kind in _DISTRIBUTIONS:
            self._between(0, expr, 1, is_finite)
        elif kind in _MASSES:
            self._open_mass(expr, arguments[-2], arguments[-1], *kind.support)
        elif kind in AS_GAMMAS:
            self._same_sign(expr, AS_GAMMAS[kind](*arguments))
        elif kind in (sympy.Max, sympy.Min):
            for argument in arguments:
                self.narrow(expr - argument, SIGNS[">=" if kind is sympy.Max else "<="])
        elif kind in (special.Root, special.Crossing):
            self._between(arguments[2], expr, arguments[3], kind is special.Root)
        elif kind is SampleSize:
            self.narrow(expr - 1, _NOT_BELOW)
        elif isinstance(expr, OverSample):
            self._open_sample(expr)
        elif isinstance(expr, sympy.Function) and not isinstance(expr, BRANCHING) and is_finite:
            self._watched |= dict.fromkeys(arguments)
            self._rules.append(lambda: self.narrow(expr, _assumed(kind, tuple(map(self.of, arguments)))))
        if kind in (sympy.erf, sympy.tanh, sympy.sin, sympy.cos):
            self._between(-1, expr, 1, is_finite and kind in _ODD)

    def _open_sample(self, expr: OverSample) -> None:
        """No condition holds a loose element, so what follows for one follows for all."""
        if isinstance(expr, SampleMin | SampleMax):
            self.narrow(expr.term - expr, SIGNS[">=" if isinstance(expr, SampleMin) else "<="])
        for signs in (_ABOVE, _BELOW, _NOT_BELOW, SIGNS["<="]):
            self._when({expr.term: signs}, partial(self.narrow, expr, signs))
        if isinstance(expr, SampleSum) and (elements := elements_of(expr.term)):
            self._rules.append(partial(self._bound_sum, expr, sorted(elements, key=str)))

    def _bound_sum(self, total: SampleSum, elements: list[Element]) -> None:
        """By its greatest term, and by Cauchy and Schwarz, where those are under discussion already."""
        for size in map(SampleSize, elements):
            if size in self.signs and (greatest := SampleMax(total.term)) in self.signs:
                self.narrow(size * greatest - total, _NOT_BELOW)
        pairs = [(SampleSum(total.term**2), SampleSize(element)) for element in elements]
        if total.term.is_Mul and len(total.term.args) == 2:
            pairs.append((SampleSum(total.term.args[0] ** 2), SampleSum(total.term.args[1] ** 2)))
        for first, second in pairs:
            if first in self.signs and second in self.signs:
                self.narrow(first * second - total**2, _NOT_BELOW)

    def _open_mass(self, expr: Expr, lo: Expr, hi: Expr, start: Expr, end: Expr) -> None:
        def gap(a: Expr, b: Expr) -> Expr:
            return S.Zero if a == b else S.One if a is -oo or b is oo else b - a

        self._between(-1, expr, 1, False)
        self._when({gap(lo, hi): _NOT_BELOW}, lambda: self.narrow(expr, _NOT_BELOW))
        overlaps = dict.fromkeys((gap(lo, hi), gap(start, hi), gap(lo, end)), _ABOVE)
        self._when(overlaps, lambda: self.narrow(expr, _ABOVE))
        for margin in (gap(start, lo), gap(hi, end)):
            self._when({margin: _ABOVE}, lambda: self.narrow(expr - 1, _BELOW))

    def _between(self, lo: Expr, expr: Expr, hi: Expr, is_strict: bool) -> None:
        for gap in (expr - lo, hi - expr):
            if not any(term in (oo, -oo) for term in Add.make_args(gap)):
                self.narrow(gap, _ABOVE if is_strict else _NOT_BELOW)

    def _rows(self) -> list[Row]:
        """Each known sign as a linear inequality, and those products of two that hold no new term."""
        known = [pair for pair in self.signs.items() if pair[1] not in _SILENT and not pair[0].is_Number]
        rows = [one for expr, signs in known for one in rows_of(linear_form(expr), signs, self._variables)]
        terms = {monomial(term): term for expr in self.signs for term in linear_form(expr)}
        if any(len(key) > 1 or any(power != 1 for _, power in key) for key in terms):
            terms[frozenset()] = S.One
            short = [(expr, signs, size) for expr, signs in known if (size := len(linear_form(expr))) <= 4]
            spend(len(short) ** 2)
            for (a, first, m), (b, second, n) in combinations_with_replacement(short, 2):
                if m + n > 2 and (form := product_form(a, b)).keys() <= terms.keys():
                    signs = _product_signs(1, [set(first), set(second)])
                    rows += rows_of({terms[key]: c for key, c in form.items()}, signs, self._variables)
        return rows


def _is_square_root(expr: Expr) -> bool:
    return expr.is_Pow and expr.exp is S.Half


def _product_signs(sign: int, parts: list[set[int]]) -> Signs:
    signs = {sign}
    for part in parts:
        signs = {a * b for a in signs for b in part}
    return frozenset(signs)
