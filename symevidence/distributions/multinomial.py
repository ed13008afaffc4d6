"""The counts in some cells, given the probabilities of the cells. Their total is taken as fixed."""

from dataclasses import dataclass

from sympy import Add, Dummy, Expr, Max, Min, Mul, S, gamma

from symevidence.calculus.context import Context
from symevidence.calculus.families import COUNT, Argument, argument
from symevidence.calculus.signs import sign_of, variables_in
from symevidence.calculus.tidy import as_factors
from symevidence.distributions.base import UNIT_INTERVAL
from symevidence.distributions.statements import names_in
from symevidence.distributions.vectors import VectorDistribution, one_or_list_of
from symevidence.errors import InputError

# Python's [1/3] * 3 misses 1 by a rounding error. Such a list is scaled.
_FLOAT_SLACK = S.One / 10**12


@dataclass(frozen=True, repr=False)
class Multinomial(VectorDistribution):
    name = "multinomial"
    outcome = COUNT
    p: Argument = argument(one_or_list_of(UNIT_INTERVAL))

    def density(self, context: Context, cells: tuple[Expr, ...]) -> Expr:
        pairs = zip(self.p, cells, strict=True)
        return gamma(Add(*cells) + 1) * Mul(*(share**count / gamma(count + 1) for share, count in pairs))


def _wrong_sum(what: str) -> str:
    return f"the probabilities in {what} must add up to 1, not {{a}}; write a third as 1/3"


def require_sum_of_one(context: Context, total: Expr, what: str) -> None:
    """A total that still holds a parameter is not 1 for all its values."""
    if variables_in(total) or names_in(total):
        raise InputError(_wrong_sum(what).replace("{a}", context.show(total)))
    context.require(total, "==", S.One, _wrong_sum(what))


def probabilities(context: Context, given: object, length: int, what: str, total: Expr) -> tuple[Expr, ...]:
    """A list of probabilities, once it is seen to be one. `total` is its sum, as far as that is known."""
    if type(given) is not tuple or len(given) != length:
        raise InputError(f"{what} must be a list of {length} probabilities")
    if any(map(variables_in, given)):
        if any(sign_of(context, share) not in (0, 1) for share in given):
            raise InputError(f"a probability in {what} can be negative")
        require_sum_of_one(context, as_factors(total), what)
        return given
    outside = f"a probability in {what} is {{a}}, outside [0, 1]"
    context.require(Min(*given, evaluate=False), ">=", 0, outside)
    context.require(Max(*given, evaluate=False), "<=", 1, outside)
    total = total.xreplace(context.definitions)
    if total.is_Number or not all(isinstance(x, Dummy) for x in total.free_symbols):
        require_sum_of_one(context, total, what)
        return given
    context.require(total, ">", 1 - _FLOAT_SLACK, _wrong_sum(what))
    context.require(total, "<", 1 + _FLOAT_SLACK, _wrong_sum(what))
    total = context.define("total", total, positive=True)
    return tuple(context.define("p", share / total, nonnegative=True) for share in given)
