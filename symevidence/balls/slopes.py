"""Logarithms of products and their derivatives, in forms that stay tight on wide balls and near poles."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from sympy import (
    Abs,
    Add,
    Expr,
    Integral,
    Max,
    Min,
    Mul,
    S,
    Sum,
    Symbol,
    atan,
    ceiling,
    exp,
    floor,
    log,
    pi,
    powsimp,
    sin,
)

from symevidence.balls.polynomials import factored
from symevidence.special import (
    BetaMass,
    Blend,
    GammaMass,
    Hh,
    HhSlope,
    Hyp2F1,
    IfLess,
    Logistic,
    Phi,
    Special,
)
from symevidence.special.products import as_product
from symevidence.special.rewriting import IN_FEWER_KINDS, in_stable_terms
from symevidence.special.samples import SampleSum, elements_of, sum_over_sample
from symevidence.special.variables import depends, differentiated, free_symbols, with_value

_MOST_STEPS = 10  # of floor or ceiling on each side of zero; further ones are found by halving
_MOST_CASES = 16  # of one expression with absolute values, maxima and minima in it


class LogOfBase(Special):
    """LogOfBase(base, power): log |base|, where base^power is real."""

    def _eval_derivative(self, x: Symbol) -> Expr:
        return _base_slope(self.args[0], x)


class Continuous(Special):
    """Continuous(g): zero where g has no pole, and undefined across one."""

    def _eval_derivative(self, x: Symbol) -> Expr:
        return self


class Positive(Continuous):
    """Positive(g): zero where g is positive, and undefined elsewhere."""


class FirstFinite(Special):
    """FirstFinite(a, b): two forms of one value. The second is run where the first is not finite."""

    def _eval_derivative(self, x: Symbol) -> Expr:
        return FirstFinite(*(form.diff(x) for form in self.args))


class _WithSlope(Special):
    """_WithSlope(value, slope): stands for the value while it is differentiated."""

    def _eval_derivative(self, x: Symbol) -> Expr:
        return self.args[1]


def _by_euler(node: Hyp2F1, x: Symbol) -> Expr:
    """Euler's transformation, where it takes a symbol, which may be a sample size, out of both numerators."""
    a, b, c, z = node.args
    removed = (free_symbols(a) & free_symbols(b)) - free_symbols(c - a) - free_symbols(c - b)
    if not removed or [depends(part, x) for part in node.args] != [False, False, False, True]:
        return node
    return (1 - z) ** (c - a - b) * Hyp2F1(c - a, c - b, c, z)


def prepared(expr: Expr, x: Symbol) -> Expr:
    """The form of a function of x in which the numerical methods do best."""
    if expr.has(*IN_FEWER_KINDS):
        expr = expr.replace(
            lambda node: type(node) in IN_FEWER_KINDS and depends(node, x),
            lambda node: IN_FEWER_KINDS[type(node)](*node.args),
        )
    if expr.has(Hyp2F1):
        expr = expr.replace(lambda node: type(node) is Hyp2F1, lambda node: _by_euler(node, x))
    return Mul(*(in_stable_terms(factor) if depends(factor, x) else factor for factor in Mul.make_args(expr)))


def log_of(expr: Expr, x: Symbol) -> Expr:
    """The logarithm of the size of an expression."""
    constant, exponent, powers = as_product(expr, x)
    return Add(
        _log(constant, S.One), exponent, *(power * _log(base, power) for base, power in powers.items())
    )


def _log(base: Expr, power: Expr) -> Expr:
    if base == 1:
        return S.Zero
    return log(base, evaluate=False) if base.is_positive else LogOfBase(base, power)


def _jumps(expr: Expr, x: Symbol) -> Iterator[Expr]:
    """Terms that are zero, but undefined where expr may jump or bend in a way that its derivatives hide."""
    if not depends(expr, x) or isinstance(expr, _WithSlope):
        return
    if isinstance(expr, SampleSum):
        if guards := set(_jumps(expr.term, x)):
            yield sum_over_sample(Add(*guards), expr)
        return
    if isinstance(expr, atan):
        yield Continuous(expr.args[0])
    elif expr.is_Pow and depends(expr.base, x) and not expr.base.is_positive:
        is_root_of_square = not expr.exp.is_Integer and (expr.base.is_Pow or expr.base.is_Mul)
        if expr.exp.is_negative or is_root_of_square:
            yield Continuous(1 / expr.base)
    for part in () if hasattr(expr, "bound_symbols") else expr.args:
        yield from _jumps(part, x)


def derivative(expr: Expr, x: Symbol) -> Expr:
    """A derivative that is not finite across a jump. sympy's can cancel, as for atan(tan(x))."""

    def known(node: Expr) -> Expr:
        if isinstance(node, log):
            return _WithSlope(node, _base_slope(node.args[0], x))
        if isinstance(node, floor | ceiling):
            return _WithSlope(node, Continuous(1 / sin(pi * node.args[0], evaluate=False)))
        guard = _WithSlope(0, Add(*set(_jumps(node.function, x))))
        return node.func(node.function + guard, *node.limits)

    def is_special(node: Expr) -> bool:
        is_log = isinstance(node, log) and node.args[0].has(exp, Phi, Logistic)
        return (is_log or isinstance(node, Integral | Sum | floor | ceiling)) and depends(node, x)

    def marked(node: Expr) -> Expr:
        if is_special(node):
            return known(node)
        parts = [marked(part) if depends(part, x) else part for part in node.args]
        return node if parts == list(node.args) else node.func(*parts)

    plain = marked(expr)
    slope = differentiated(plain, x)
    if plain != expr:
        slope = slope.replace(_WithSlope, lambda value, _: value)
    return Add(slope, *set(_jumps(plain, x)))


def log_slope(expr: Expr, x: Symbol) -> Expr:
    """The derivative of the logarithm."""
    _, exponent, powers = as_product(expr, x)
    paired = list(_slopes_of_quotients(powers, x))
    slopes = (Mul(power, _base_slope(base, x)) for base, power in powers.items())
    return Add(derivative(exponent, x), *paired, *slopes)


def _slopes_of_quotients(powers: dict[Expr, Expr], x: Symbol) -> Iterator[Expr]:
    """Take out of `powers` each (one line/another)^p, where p is in symbols and may be a sample size.

    The slopes of the two factors cancel far out, as they cannot on a ball. That of the quotient is one term.
    """
    lines = [base for base, power in powers.items() if base.is_Add and not S(power).is_Number]
    for first, second in combinations(lines, 2):
        shared = set(Add.make_args(powers[first])) & set(Add.make_args(-powers[second]))
        if all(term.is_Number for term in shared):
            continue
        rates = differentiated(first, x), differentiated(second, x)
        if first.is_polynomial(x) and second.is_polynomial(x) and not any(depends(r, x) for r in rates):
            power, starts = Add(*shared), [with_value(line, x, S.Zero) for line in (first, second)]
            powers[first], powers[second] = powers[first] - power, powers[second] + power
            yield power * (rates[0] * starts[1] - rates[1] * starts[0]) / first / second


def _base_slope(base: Expr, x: Symbol) -> Expr:
    if isinstance(base, Hh) and not depends(base.args[0], x):
        return HhSlope(*base.args) * derivative(base.args[1], x)
    if isinstance(base, Phi):  # which is a multiple of Hh(0, y)
        return HhSlope(0, base.args[0]) * derivative(base.args[0], x)
    if isinstance(base, Abs):
        return _base_slope(base.args[0], x)
    if base.is_Mul or base.is_Pow or isinstance(base, exp):
        return log_slope(base, x)
    plain = derivative(base, x) / base
    if not base.is_Add or base.is_polynomial(x) or not all(_keeps_sign(term, x) for term in base.args):
        return plain
    # The slope of a sum of terms of one sign is a weighted mean of theirs, whatever their sizes.
    first, *others = base.args
    odds = log_of(first / Add(*others), x)
    mean = Blend(odds, log_slope(first, x), log_slope(Add(*others), x))
    ratio = Add(*(powsimp(term / first, combine="exp") for term in others))
    signed = log_slope(first, x) + log_slope(ratio, x) * (1 - 1 / (1 + ratio))
    for constant in (as_product(term, x).constant for term in base.args):
        mean = mean if constant.is_positive else IfLess(S.Zero, constant, mean, signed)
    powers = [pair for term in base.args for pair in as_product(term, x).powers.items()]
    inner = [(part, power) for part, power in powers if not part.is_positive]
    signs = {Positive(part) for part, power in inner if not (power.is_even or part.is_nonnegative)}
    return FirstFinite(Add(mean, *signs), plain) if inner else mean


def _keeps_sign(term: Expr, x: Symbol) -> bool:
    """Whether a term is likely to have the sign of its constant."""
    powers = as_product(term, x).powers.items()
    return all(not power.is_Integer or power.is_even or base.is_nonnegative for base, power in powers)


def _cases(expr: Expr, x: Symbol) -> Iterator[Expr]:
    """What an expression can be between its kinks."""
    if isinstance(expr, Abs | Max | Min) and depends(expr, x):
        for part in (expr.args[0], -expr.args[0]) if isinstance(expr, Abs) else expr.args:
            yield from _cases(part, x)
    elif (expr.is_Add or expr.is_Mul) and expr.has(Abs, Max, Min):
        choices = product(*(list(_cases(part, x)) for part in expr.args))
        yield from (expr.func(*parts) for parts in islice(choices, _MOST_CASES))
    else:
        yield expr


def _critical(expr: Expr, x: Symbol, zeros: bool) -> Iterator[Expr]:
    if not depends(expr, x) or hasattr(expr, "bound_symbols"):
        return
    if isinstance(expr, Abs | log) or (expr.is_Pow and (zeros or not (expr.exp.is_Integer and expr.exp > 0))):
        yield expr.args[0]
        zeros = zeros or not expr.args[0].is_positive  # it may vanish with its parts, as sinh(x) does
    elif isinstance(expr, Max | Min):
        yield from (a - b for index, a in enumerate(expr.args) for b in expr.args[:index])
    elif isinstance(expr, floor | ceiling):
        yield from (expr.args[0] - k for k in range(-_MOST_STEPS, _MOST_STEPS + 1))
    elif isinstance(expr, IfLess):
        yield expr.args[0] - expr.args[1]
    elif isinstance(expr, BetaMass | GammaMass):
        yield from (end - edge for end in expr.args[-2:] for edge in (0, 1)[: len(expr.args) - 2])
    elif zeros and not expr.is_Add:
        yield from expr.args or [expr]
    for part in expr.args:
        yield from _critical(part, x, zeros)


def critical_lines(expr: Expr, x: Symbol, zeros: bool = False) -> tuple[tuple[Expr, Expr], ...]:
    """Linear functions, as intercept and slope, at whose roots expr may have a kink, a pole, or `zeros`."""
    lines: dict[tuple[Expr, Expr], None] = {}
    for case in (case for part in _critical(expr, x, zeros) for case in _cases(part, x)):
        if depends(case, x) and not case.is_positive and not elements_of(case) and case.is_polynomial(x):
            for factor, _ in (factored(case) or (1, [(case, 1)]))[1]:
                if depends(factor, x) and not depends(slope := factor.diff(x), x):
                    lines[with_value(factor, x, S.Zero), slope] = None
    return tuple(lines)
