"""Where a positive function is highest, and where it is above a level: in closed form when a rule applies."""

from collections.abc import Sequence
from typing import NamedTuple

from sympy import Abs, Add, Dummy, Expr, Integral, Max, Min, Mul, S, Symbol, exp, log, oo, sqrt

from symevidence.balls.polynomials import factored
from symevidence.balls.slopes import log_slope
from symevidence.calculus.context import Context, Undecidable
from symevidence.calculus.densities import Density, Term, clipped, signed_factors
from symevidence.calculus.kernels import Parabola, coefficients, kernel_of, parabola
from symevidence.calculus.tidy import common_factors, tidy
from symevidence.calculus.values import value_at
from symevidence.errors import UndefinedError, UnprovedError
from symevidence.special import ArgMax, LevelSet, Peak, SetMass, Span
from symevidence.special.variables import depends, with_value

Found = LevelSet | list[Span]


def log_parabola(context: Context, f: Expr, x: Symbol) -> Parabola | None:
    """log f, if it is a parabola that opens downwards."""
    kernel = kernel_of(f, x)
    found = None if kernel.powers else parabola(kernel.exponent, x)
    if found is None or not context.less(found.curvature, 0):
        return None
    return found._replace(top=found.top + expanded_log(tidy(kernel.constant)))


def gaussian_on_line(context: Context, terms: Sequence[Term], x: Symbol) -> Parabola | None:
    """`log_parabola` a function that is one piece, on the whole line."""
    is_whole = len(terms) == 1 and terms[0][1:] == (-oo, oo)
    return log_parabola(context, terms[0].expr, x) if is_whole else None


def expanded_log(expr: Expr) -> Expr:
    """The logarithm of a positive product, with its exponentials taken out."""
    pairs = [factor.as_base_exp() for factor in Mul.make_args(expr)]
    rest = Mul(*(base**power for base, power in pairs if base is not S.Exp1))
    base, power = rest.as_base_exp()
    is_root = power.is_Rational and not power.is_Integer
    return Add(
        *(power for base, power in pairs if base is S.Exp1), power * log(base) if is_root else log(rest)
    )


class Trend(NamedTuple):
    """The sign of a slope just inside each end of a range, and the one zero at which it changes."""

    first: int
    last: int
    turn: Expr | None


def trend(context: Context, term: Term, x: Symbol) -> Trend | None:
    """The trend of a function whose logarithm has a rational slope, if it turns once at most."""
    return signs_of(context, term._replace(expr=log_slope(kernel_of(term.expr, x).rest, x)), x)


def signs_of(context: Context, slope: Term, x: Symbol) -> Trend | None:
    """The signs of a rational function that has no pole in its range, and one change of sign at most."""
    found = factored(slope.expr)
    if found is None:
        return None
    # Factors that can change sign come last, so that a turn can be preferred where there are no data.
    factors = sorted(found[1], key=lambda factor: depends(factor[0], x) and factor[1] > 0)
    lines = [
        (coefficients(base, x, 1), base, power)
        for base, power in factors
        if power % 2 or power < 0 or not depends(base, x)
    ]
    if any(line is None and not _is_positive(base, x) for line, base, _ in lines):
        return None
    first = last = context.sign(S(found[0]))
    turn = None
    for line, base, power in lines:
        if line is None:
            continue
        if len(line) == 1:
            start = stop = context.sign(base)
        else:
            start, stop = _end_sign(context, line, slope.lo, first), _end_sign(context, line, slope.hi, -last)
            start, stop = start or stop, stop or start
            if start != stop:
                if turn is not None or power < 0:
                    return None
                turn = tidy(-line[0] / line[1])
        first, last = first * start ** abs(power), last * stop ** abs(power)
    return Trend(first, last, turn if first else None)


def _is_positive(base: Expr, x: Symbol) -> bool:
    found = None if base.is_positive else parabola(base, x)
    return bool(base.is_positive or (found and found.top.is_positive and found.curvature.is_positive))


def _end_sign(context: Context, line: list[Expr], end: Expr, likely: int) -> int:
    likely = likely or 1
    if end not in (oo, -oo):
        return context.sign(tidy(line[0] + line[1] * end), likely)
    outwards = 1 if end is oo else -1
    return context.sign(tidy(outwards * line[1]), likely) or context.sign(tidy(line[0]))


def supremum(context: Context, terms: Sequence[Term], x: Symbol) -> tuple[Expr, Expr]:
    """Where a function, given on pieces, is highest, and its supremum."""
    try:
        found = trend(context, terms[0], x) if len(terms) == 1 else None
    except Undecidable:
        found = None
    if found is None or found.first < 0 < found.last or not found.first:
        pieces = tuple((tidy(f), lo, hi) for f, lo, hi in terms)
        return ArgMax(pieces, x), Peak(pieces, x)
    (f, lo, hi), (first, _, turn) = terms[0], found
    place = turn if turn is not None else hi if first > 0 else lo
    reason = "The slope of the logarithm " + ("keeps one sign." if turn is None else "changes sign once.")
    context.step("maximum", reason, ArgMax(((kernel_of(f, x).rest, lo, hi),), x), place)
    if turn is not None:
        return turn, with_value(f, x, turn)
    return place, Peak(((f, lo, hi),), x) if place in (oo, -oo) else value_at(context, f, x, place, hi)


def maximiser(context: Context, terms: Sequence[Term], x: Symbol, what: str) -> Expr:
    """Where a function, which `what` names, is highest. That may be an end, if it is a finite one."""
    place = supremum(context, terms, x)[0]
    if place in (oo, -oo):
        raise UndefinedError(f"{what} has no maximum: it keeps rising towards {context.show(place)}")
    return place


def flat_height(context: Context, term: Term, x: Symbol) -> Expr | None:
    """The value of a term that is seen to be constant: each power, and weight in its exponent, is zero."""
    kernel = kernel_of(term.expr, x)
    offset, *weights = coefficients(kernel.exponent, x) or [
        S.Zero,
        *(part.as_independent(x, as_Add=False)[0] for part in Add.make_args(kernel.exponent)),
    ]
    try:
        is_flat = all(context.equal(tidy(number), 0) for number in (*weights[::-1], *kernel.powers.values()))
    except Undecidable:
        return None
    return kernel.constant * exp(offset) if is_flat else None


def is_flat(context: Context, term: Term, x: Symbol) -> bool:
    return flat_height(context, term, x) is not None


def level_set(term: Term, x: Symbol, level: Expr, anchor: Expr | None = None) -> LevelSet:
    """Where the term is above the level, as a search. Factors that both have cancel."""
    kernel = kernel_of(term.expr, x)
    bound = tidy(level / kernel.constant)
    # Dividing by a negative constant would turn the inequality round.
    signed = S.One if signed_factors(kernel.rest) == 1 else signed_factors(bound)
    return LevelSet(
        kernel.rest / signed, x, term.lo, term.hi, bound / signed, (anchor,) * (anchor is not None)
    )


def above(
    context: Context, term: Term, x: Symbol, level: Expr, anchor: Expr | None = None, reached: bool = False
) -> Found:
    """Where the term is above the level. It equals the level at `anchor`, or somewhere if `reached`."""
    node = level_set(term, x, level, anchor)
    try:
        # A level found by search may tie with an end of the piece, which only another search can bear.
        spans = None if level.has(Peak) else _closed_form(context, term, x, level, anchor, reached)
    except (Undecidable, UnprovedError):
        spans = None
    if spans is None:
        return node
    for span in spans:
        context.step("level set", "Solve the inequality.", node, span)
    return spans


def _closed_form(
    context: Context, term: Term, x: Symbol, level: Expr, anchor: Expr | None, reached: bool
) -> list[Span] | None:
    ends: tuple[Expr, Expr] | None
    if not depends(term.expr, x):
        ends = (-oo, oo) if anchor is None and context.less(level, term.expr) else None
    elif (gaussian := log_parabola(context, term.expr / level, x)) is not None:
        ends = _above_on_gaussian(context, term, gaussian, anchor, reached)
        if ends is not None and term[1:] == (-oo, oo):
            return [Span(*map(tidy, ends))]
    elif anchor is not None and (found := trend(context, term, x)) is not None:
        if found.turn is not None and (found.first < 0 or not context.equal(found.turn, anchor)):
            return None
        ends = None if found.turn is not None else {1: (anchor, oo), -1: (-oo, anchor), 0: None}[found.first]
    else:
        return None
    return [] if ends is None else [Span(*map(tidy, part[1:])) for part in clipped(context, term, *ends)]


def _above_on_gaussian(
    context: Context, term: Term, gaussian: Parabola, anchor: Expr | None, reached: bool
) -> tuple[Expr, Expr] | None:
    centre = tidy(gaussian.centre)
    if anchor is not None and term[1:] != (-oo, oo):
        mirror = tidy(2 * centre - anchor)
        return (anchor, mirror) if context.less(anchor, centre) else (mirror, anchor)
    if anchor is not None:
        reach = Abs(tidy(anchor - centre))
    else:
        top = tidy(gaussian.top)
        try:
            if not reached and not context.less(0, top):
                return None
        except Undecidable:
            top = Max(top, 0, evaluate=False)
        reach = sqrt(top) / sqrt(-gaussian.curvature)
    return centre - reach, centre + reach


def mass_of(
    context: Context, piece: Sequence[Term], x: Symbol, found: Found, inside: bool, is_all: bool = False
) -> Expr:
    """The integral of the terms of a piece over a set within it, or over the rest of the piece.

    `is_all` says that their integral over the piece is 1.
    """
    density, (lo, hi) = Density(x, tuple(piece), normalised=False), piece[0][1:]
    if isinstance(found, LevelSet):
        a, b = Dummy("a", real=True), Dummy("b", real=True)
        kernels = [kernel_of(term.expr, x) for term in piece]
        constant, weights = common_factors([kernel.constant for kernel in kernels])
        terms = [Term(weight * kernel.rest, lo, hi) for weight, kernel in zip(weights, kernels, strict=True)]
        body = Density(x, tuple(terms)).total_between(context, a, b)
        whole = [1 / constant] if is_all and not inside and body.has(Integral) else []
        return constant * SetMass(found, inside, Add(*(term.expr for term in terms)), a, b, body, *whole)
    ends = [end for span in found for end in span.args]
    if not inside:
        # A span that may be empty can lie below the piece, where two large integrals would cancel.
        may_be_below = lo is not -oo and any(isinstance(end, Min) for end in ends[::2])
        ends = [lo, *(Max(lo, end, evaluate=False) if may_be_below else end for end in ends), hi]
    return Add(*(density.total_on(context, a, b) for a, b in zip(ends[::2], ends[1::2], strict=True)))
