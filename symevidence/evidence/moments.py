"""Posterior means. The order of integration is free only if the integral converges absolutely."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

from sympy import Add, Expr, Integral, Mul, nan, oo, zoo

from symevidence.calculus.elimination import eliminate, total
from symevidence.calculus.kernels import coefficients
from symevidence.calculus.regions import Condition, Piece, between, multiplied, settled
from symevidence.calculus.signs import sign_of, variables_in
from symevidence.calculus.tidy import tidy
from symevidence.errors import LimitError, UndefinedError, UnprovedError
from symevidence.evidence.joint_density import JointDensity


def mean(joint: JointDensity, expr: Expr, what: str) -> Expr:
    """The posterior mean of a formula, term by term. `what` names it in a refusal."""
    scale = joint.scale
    terms = [term.as_independent(*variables_in(expr), as_Add=False) for term in Add.make_args(expr)]
    poles = [part for _, part in terms if _has_pole(joint, part)]
    integrals = [
        (weight, scale if part == 1 else oo if part in poles else _signed_integral(joint, part))
        for weight, part in terms
    ]
    infinite = [
        weight * part for (weight, part), (_, value) in zip(terms, integrals, strict=True) if value is oo
    ]
    if len(infinite) > 1 and {sign_of(joint.context, term) for term in infinite} not in ({1}, {-1}):
        raise UnprovedError(f"could not prove that {what} exists: those of its terms do not")
    if infinite:
        cause = "its divisor can be zero" if poles else "the posterior's tails are too heavy for it"
        raise UndefinedError(f"{what} does not exist: {cause}")
    return Add(*(weight * tidy(value / scale) for weight, value in integrals))


def _has_pole(joint: JointDensity, factor: Expr) -> bool:
    """Whether it divides by a line that is zero inside the range, where neither it nor the density is."""
    context = joint.context
    for base, power in (part.as_base_exp() for part in Mul.make_args(factor)):
        if not (power.is_Integer and power < 0 and sign_of(context, base) is None):
            continue
        for piece, x in product(joint.pieces, sorted(variables_in(base), key=str)):
            line = coefficients(base, x, 1)
            if x not in piece.blocks or piece.atoms or not line or variables_in(line[1]):
                continue
            square = Piece((factor / base**power) ** 2, (), tuple(between(x.lo, x, x.hi)))
            on_pole = (piece * square).at({x: -line[0] / line[1]})
            if on_pole.expr.has(zoo, nan, oo):
                continue
            for part in settled(context, on_pole):
                if not part.conditions and sign_of(context, part.expr) == 1:
                    return True
    return False


def _signed_integral(joint: JointDensity, factor: Expr) -> Expr:
    """Where nothing shows that it converges absolutely, each sign is integrated apart."""
    context = joint.context
    if sign_of(context, factor) is not None:
        return joint.integral(factor)
    with context.unrecorded():
        converges = _converges(joint, factor)
    if converges is not None:
        return joint.integral(factor) if converges else oo
    bases = (part.as_base_exp()[0] for part in Mul.make_args(factor) if sign_of(context, part) is None)
    regions = product(*((Condition(base), Condition(-base)) for base in bases))
    parts = [joint.integral(factor, region) for region in regions]
    return oo if oo in parts else Add(*parts)


def _converges(joint: JointDensity, factor: Expr) -> bool | None:
    """By a closed form over the marginal of its one variable, or since |u v| <= u^2 + v^2; else None."""
    if (value := _over_marginal(joint, factor)) is not None:
        return value is not oo
    parts = Mul.make_args(factor)
    for squares in [parts, [factor]] if len(parts) == 2 else [[factor]]:
        values = (joint.integral(part**2) for part in squares)
        if all(value is not oo and not value.has(Integral) for value in values):
            return True
    return None


def _over_marginal(joint: JointDensity, factor: Expr) -> Expr | None:
    x, *others = variables_in(factor)
    if others or any(x not in piece.blocks for piece in joint.pieces):
        return None
    given = [replace(p, blocks=tuple(block for block in p.blocks if block != x)) for p in joint.pieces]
    with suppress(LimitError, UndefinedError, UnprovedError):
        marginal = eliminate(joint.context, given, [x])
        if not any(piece.expr.has(Integral, oo) for piece in marginal):
            value = total(joint.context, multiplied(marginal, [Piece(factor, (x,))]))
            return None if value.has(Integral) else value
    return None
