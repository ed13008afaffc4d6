"""The integrals and sums of a printed formula, closed by the engine's own rules."""

from contextlib import suppress

import sympy
from sympy import Dummy, Expr, Integral, Mul, S, Sum, Symbol, bernoulli, beta, exp, gamma, oo, sqrt

from symevidence.balls.compiler import Guard
from symevidence.calculus.context import Context, KnownSigns, Undecidable
from symevidence.calculus.domain import Domain
from symevidence.calculus.integrals import integrate
from symevidence.calculus.kernels import coefficients, kernel_of, parabola
from symevidence.calculus.rules.base import Task
from symevidence.calculus.rules.gaussian import noncentral_factor
from symevidence.calculus.tidy import as_factors, exponential_as_powers, tidy
from symevidence.errors import InputError
from symevidence.special import BetaMass, GammaMass, HalfCorrelation, Hyp2F1, IfLess
from symevidence.special.rewriting import without_fast_routes
from symevidence.special.variables import depends, has_one_range, with_value

_MAX_DEGREE = 6
_SMOOTH = (gamma, beta, exp)


def in_factors(expr: Expr, x: Symbol, domain: Domain) -> Expr | None:
    """A product with each base that holds x split into factors, where these are proved positive.

    None if a base may be negative, which the rules allow only in a polynomial.
    """
    factors = []
    for factor in Mul.make_args(expr.replace(exp, exponential_as_powers)):
        base, power = factor.as_base_exp()
        pairs = [part.as_base_exp() for part in Mul.make_args(as_factors(base))] if depends(base, x) else []
        sides = [domain.sign(inner) for inner, _ in pairs]
        signed = [(side, inner, count) for side, (inner, count) in zip(sides, pairs, strict=True) if side]
        is_split = pairs and len(signed) == len(pairs) and all(k.is_Integer or s == 1 for s, _, k in signed)
        sign = Mul(*(S(side) ** count for side, _, count in signed))
        if is_split and (sign == 1 or power.is_Integer):
            factors += [sign**power, *((side * inner) ** (count * power) for side, inner, count in signed)]
        elif not pairs or (power.is_Integer and power > 0) or domain.sign(base) == 1:
            factors.append(factor)
        else:
            return None
    return Mul(*factors)


def _within(integral: Integral, domain: Domain) -> tuple[Expr, Symbol, Domain] | None:
    """The integrand in a variable that knows its sign, if the limits are proved to be in order."""
    old, lo, hi = integral.limits[-1]
    if lo is not -oo and hi is not oo and domain.sign(hi - lo) != 1:
        return None
    x = (
        Dummy(old.name, positive=True)
        if lo is not -oo and domain.sign(lo) == 1
        else Dummy(old.name, real=True)
    )
    bounds = [Guard(gap, ">") for gap, end in ((x - lo, lo), (hi - x, hi)) if end not in (oo, -oo)]
    inner = Integral(integral.function, *integral.limits[:-1]) if integral.limits[:-1] else integral.function
    return with_value(inner, old, x), x, domain.where(*bounds)


def closed(expr: Expr, domain: Domain) -> Expr:
    """The formula with each integral and sum that a rule knows replaced by its value, the innermost first."""
    if isinstance(expr, Sum):
        if not (has_one_range(expr) and all(end.is_integer or end is oo for end in expr.limits[0][1:])):
            return expr
        return _polynomial_sum(expr, domain) or _tail_probability(expr, domain) or expr
    if not expr.has(Integral, Sum) or not (
        expr.is_Add or expr.is_Mul or expr.is_Pow or isinstance(expr, Integral | sympy.log)
    ):
        return expr
    if not isinstance(expr, Integral):
        return expr.func(*(closed(argument, domain) for argument in expr.args))
    if len(expr.limits[-1]) != 3 or (found := _within(expr, domain)) is None:
        return expr
    (integrand, x, inside), (_, lo, hi) = found, expr.limits[-1]
    if (value := _log_moment(integrand, x, (lo, hi), domain)) is not None:
        return value
    inner = closed(integrand, inside)
    if (integrand := in_factors(inner, x, inside)) is None:
        return Integral(inner, (x, lo, hi))
    with suppress(Undecidable, InputError):
        context = KnownSigns(domain.signs)
        value = _half_line_noncentral(context, integrand, x, lo, hi) or integrate(
            context, integrand, x, lo, hi
        )
        for node in value.atoms(HalfCorrelation):
            if context.less(node.args[0] / 2, node.args[2] + 2):
                value = value.xreplace({node: _half_correlation(*node.args)})
        if not value.has(oo) or value.has(Integral):
            return without_fast_routes(value)
    return Integral(integrand, (x, lo, hi))


def _log_moment(integrand: Expr, x: Symbol, ends: tuple[Expr, Expr], domain: Domain) -> Expr | None:
    """log(u)^k f is the k-th derivative of u^s f at s = 0, by monotone convergence."""
    logs = [
        f for f in Mul.make_args(integrand) if isinstance(f.as_base_exp()[0], sympy.log) and depends(f, x)
    ]
    logarithm, order = logs[0].as_base_exp() if len(logs) == 1 else (S.One, S.Zero)
    if order not in (1, 2):
        return None
    s = Dummy("s", positive=True)
    tilted = Integral(integrand / logs[0] * logarithm.args[0] ** s, (x, *ends))
    moment = closed(tilted, domain.where(Guard(s, ">")))
    if any(depends(node, s) for node in moment.atoms(Integral, sympy.Function) if node.func not in _SMOOTH):
        return None
    return moment.diff(s, order).xreplace({s: S.Zero})


def _half_line_noncentral(context: Context, integrand: Expr, x: Symbol, lo: Expr, hi: Expr) -> Expr | None:
    """x^k exp(-c x^2) Hh(nu, b x) over x > 0, by the series of Hh. It can cancel, so only proofs use it."""
    if (lo, hi) == (-oo, 0):
        u = Dummy(positive=True)
        return _half_line_noncentral(context, with_value(integrand, x, -u), u, S.Zero, oo)
    kernel = kernel_of(integrand, x)
    factor = noncentral_factor(Task(context, kernel, lo, hi, lo, hi, lambda *_: S.NaN))
    gaussian = parabola(kernel.exponent, x)
    if (
        (lo, hi) != (0, oo)
        or not factor
        or not gaussian
        or gaussian.centre != 0
        or set(kernel.powers) - {x, factor[0]}
    ):
        return None
    (_, nu, b), k = factor, kernel.powers.get(x, S.Zero)
    if not (context.less(gaussian.curvature, 0) and context.less(-1, k)):
        return None
    square = tidy(b**2 - 2 * gaussian.curvature)

    def series(odd: int) -> Expr:
        first, second = (nu + 1 + odd) / 2, (k + 1 + odd) / 2
        return gamma(first) * gamma(second) * Hyp2F1(first, second, S.Half + odd, b**2 / square)

    front = kernel.constant * exp(gaussian.top) * 2 ** ((nu + k) / 2 - 1) * square ** (-(k + 1) / 2)
    return front * (series(0) + 2 * b / sqrt(square) * series(1))


def _half_correlation(n: Expr, r: Expr, e: Expr) -> Expr:
    """By the even and odd powers of r. The odd ones sum to a 3F2, which is here its Euler integral."""
    u, half = Dummy("u", positive=True), S.Half
    even = beta(half, e + 1) * Hyp2F1((n - 1) / 2, (n - 1) / 2, e + 3 * half, r**2) / 2
    kernel = u ** (n / 2 - 1) * (1 - u) ** (e + 1 - n / 2) * Hyp2F1(S.One, n / 2, 3 * half, r**2 * u)
    series = Integral(kernel, (u, 0, 1)) / beta(n / 2, e + 2 - n / 2)
    odd = r * (gamma(n / 2) / gamma((n - 1) / 2)) ** 2 / (e + 1) * series
    return Hyp2F1(half, half, n - half, half) * (even + odd)


def _polynomial_sum(total: Sum, domain: Domain) -> Expr | None:
    """By Bernoulli's polynomials, if the sum is proved not to run backwards. Its limits are whole."""
    j, lo, hi = total.limits[0]
    if (hi - lo).has(oo, -oo) or domain.signs(hi - lo + 1) - {0, 1}:
        return None
    found = coefficients(total.function, j, _MAX_DEGREE)
    terms = ((c, k + 1) for k, c in enumerate(found or ()))
    return found and sympy.Add(*(c * (bernoulli(k, hi + 1) - bernoulli(k, lo)) / k for c, k in terms))


def _tail_probability(total: Sum, domain: Domain) -> Expr | None:
    """A tail of a binomial or Poisson distribution, told by the ratio of its terms. Its limits are whole."""
    j, lo, hi = total.limits[0]
    term = total.function.replace(sympy.factorial, lambda x: gamma(x + 1))
    binomials = [
        node for node in Mul.make_args(term) if isinstance(node, sympy.binomial) and node.args[1] == j
    ]
    counting = binomials[0] if binomials else 1 / gamma(j + 1)
    powers = [factor.as_base_exp() for factor in Mul.make_args(term / counting)]
    if any(depends(base, j) or depends(power.diff(j), j) for base, power in powers):
        return None
    odds = Mul(*(base ** power.diff(j) for base, power in powers))
    if domain.sign(odds) != 1:  # terms of alternating sign are no probabilities
        return None
    first = with_value(term / counting, j, S.Zero)
    if not binomials:
        below = S.One if hi is oo else GammaMass(hi + 1, odds, oo)
        return first * exp(odds) * (below - IfLess(S.Zero, lo, GammaMass(lo, odds, oo), S.Zero))
    n, p = counting.args[0], as_factors(odds / (1 + odds))
    if depends(n, j):
        return None
    above = IfLess(S.Zero, lo, BetaMass(lo, n - lo + 1, 0, p), S.One)
    beyond = IfLess(hi, n, BetaMass(hi + 1, n - hi, 0, p), S.Zero)
    return first * as_factors(1 - p) ** -n * (above - beyond)
