"""Known slips: ways in which a careful author still ends up with another number."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from symevidence.claims.claim import Claim
from symevidence.claims.search import Enclosure
from symevidence.models import Model
from symevidence.parsing import parse_scalar, to_sympy
from symevidence.parsing.arithmetic import HALF, Scalar, is_infinite, power
from symevidence.parsing.printed import Printed
from symevidence.priors.usual import USUAL_PRIORS
from symevidence.problem.binding import leaves_of

Monotone = Callable[[Context, Decimal], Decimal]  # within one unit of the last digit

BAYES_FACTORS = ("bf01", "bf10", "log_bf01", "log_bf10", "log10_bf01", "log10_bf10")
_OPPOSITES = {
    "ev": "the e-value against the null, not for it",
    "ev_against": "the e-value for the null, not against it",
    "posterior_null": "the probability of the alternative, not of the null",
    "strength": "the complement of the strength",
    "strength_directional": "the complement of the strength",
    "bias_against": "the complement, which is the bias in favor",
    "bias_in_favor": "the complement, which is the bias against",
    "p_value": "the complement of the p-value",
}
_WIDTHS = ("scale", "sd", "r", "kappa")
_LEAST_TELLING_DIGITS = 3  # fewer would often match by chance
_MAX_CONVERTED_DIGITS = 60  # Decimal's logarithm is slow on many more


@dataclass(frozen=True)
class Slip:
    description: str
    change: Callable[[Claim], Claim] | None = None  # another problem was solved
    convert: Callable[[Enclosure], Enclosure | None] | None = None  # the result was reported in another form


def known_slips(claim: Claim, printed: Printed) -> Iterator[Slip]:
    """The slips that could befall this claim, cheapest first."""
    if claim.quantity is None:
        return
    forms = _other_forms(claim.quantity, printed) if printed.digits <= _MAX_CONVERTED_DIGITS else ()
    if printed.relation != "=":  # half of all slips would meet a bound, so only the commonest is tried
        yield from (slip for slip in forms if slip.description.startswith("BF"))
        return
    yield from forms
    yield from _shifted_points(printed)
    yield from _other_data(claim)
    yield from _other_priors(claim)
    yield from _other_sides(claim)
    yield from _other_conventions(claim)


def _shifted_points(printed: Printed) -> Iterator[Slip]:
    if _LEAST_TELLING_DIGITS <= printed.digits <= _MAX_CONVERTED_DIGITS:
        for places in (1, -1, 2, -2, 3, -3):
            steps = (partial(_times_ten_to, places),)
            yield Slip("a misplaced decimal point", convert=partial(_convert, steps, printed.digits + 20))


def _times_ten_to(places: int, context: Context, number: Decimal) -> Decimal:
    return context.scaleb(number, places)


def prior_width(claim: Claim) -> tuple[str, Fraction] | None:
    """The path of the argument that sets the width of the prior, and roughly its value."""
    for path, value in _numbers(claim, "prior").items() if claim.prior else ():
        if path.rpartition(".")[2] in _WIDTHS:
            return path, Fraction(str(to_sympy(value).evalf(20)))
    return None


def _numbers(claim: Claim, part: str) -> dict[str, Scalar]:
    """The finite numbers in the model or the prior, by their paths."""
    leaves = leaves_of(claim.bound.problem).items()
    values = {path: leaf.value for path, leaf in leaves if path.startswith(f"{part}.") and not leaf.symbols}
    return {path: value for path, value in values.items() if not is_infinite(value)}


def _changing(numbers: dict[str, Scalar]) -> Callable[[Claim], Claim]:
    return lambda claim: claim.with_numbers(numbers)


def _sided(alternative: str, claim: Claim) -> Claim:
    return claim.with_problem(replace(claim.bound.problem, alternative=alternative))


def _other_forms(quantity: str, printed: Printed) -> Iterator[Slip]:
    def form(description: str, *steps: Monotone) -> Slip:
        return Slip(description, convert=partial(_convert, steps, printed.digits + 20))

    if quantity in _OPPOSITES:
        yield form(_OPPOSITES[quantity], lambda c, x: c.subtract(1, x))
    if quantity == "rb":
        yield form("the reciprocal of the ratio", _reciprocal)
    if quantity not in BAYES_FACTORS:
        return
    scale, _, factor = quantity.rpartition("_")
    stated = f"{'ln' if scale == 'log' else scale} {factor.upper()}".strip()
    to_bf10 = (*_to_plain(scale), *([_reciprocal] if factor == "bf01" else []))
    for name, to_factor in (("BF10", to_bf10), ("BF01", (*to_bf10, _reciprocal))):
        scales: dict[str, tuple[Monotone, ...]] = {
            name: (),
            f"ln {name}": (Context.ln,),
            f"log10 {name}": (Context.log10,),
            f"2 ln {name}": (Context.ln, lambda c, x: c.multiply(2, x)),
        }
        for shown, steps in scales.items():
            if shown != stated:
                yield form(f"{shown} in place of {stated}", *to_factor, *steps)
    if not scale:
        other = "BF01" if quantity == "bf10" else "BF10"
        for digits in range(1, printed.digits + 2):
            yield Slip(f"the reciprocal of a rounded {other}", convert=partial(_through_rounding, digits))


def _to_plain(scale: str) -> tuple[Monotone, ...]:
    return {"log": (Context.exp,), "log10": (lambda c, x: c.power(10, x),)}.get(scale, ())


def plain_ratio(quantity: str, number: Decimal) -> Decimal:
    """Roughly the ratio that a number stands for, which may be on a log scale."""
    for step in _to_plain(quantity.rpartition("_")[0]):
        number = step(Context(30, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[]), number)
    return number


def _reciprocal(context: Context, number: Decimal) -> Decimal:
    return context.divide(1, number) if number > 0 else Decimal("NaN")


def _convert(steps: tuple[Monotone, ...], digits: int, ends: Enclosure) -> Enclosure | None:
    """Widening by one unit after each step keeps the enclosure proved."""
    context = Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
    for step in steps:
        images = [step(context, end) for end in ends]
        if not all(image.is_finite() for image in images):
            return None
        ends = (context.next_minus(min(images)), context.next_plus(max(images)))
    return ends


def _through_rounding(digits: int, ends: Enclosure) -> Enclosure | None:
    if (inverse := _convert((_reciprocal,), digits + 20, ends)) is None:
        return None
    lower, upper = (Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX).plus(end) for end in inverse)
    return _convert((_reciprocal,), digits + 20, (lower, upper))


def _other_sides(claim: Claim) -> Iterator[Slip]:
    if claim.quantity not in (*BAYES_FACTORS, "posterior_null", "p_value"):
        return
    stated = claim.bound.problem.alternative
    tests = {"two-sided": "a two-sided test"} | {s: f"a one-sided test ({s})" for s in ("greater", "less")}
    for alternative, description in tests.items():
        if alternative != stated:
            yield Slip(description, partial(_sided, alternative))
    if stated != "two-sided" and claim.quantity == "bf10":
        doubled = partial(_convert, (lambda c, x: c.multiply(2, x),), _MAX_CONVERTED_DIGITS)
        yield Slip("twice the two-sided Bayes factor", partial(_sided, "two-sided"), doubled)


def _other_conventions(claim: Claim) -> Iterator[Slip]:
    """Choices that programs make differently, and that papers seldom state."""
    problem = claim.bound.problem
    model, options = problem.model, problem.options

    def slip(description: str, **changes: Any) -> Slip:
        return Slip(description, lambda claim: claim.with_problem(replace(problem, **changes)))

    for description, variant in model.other_conventions():
        yield slip(description, model=variant)
    if claim.quantity == "bf_inclusion":
        other = "all" if options.get("models") == "matched" else "matched"
        yield slip(f"inclusion across {other} models", options={**options, "models": other})


def _other_data(claim: Claim) -> Iterator[Slip]:
    yield from _variance_slips(claim, "model")
    model = claim.bound.problem.model
    arguments = {path.removeprefix("model."): value for path, value in _numbers(claim, "model").items()}
    for sizes in _size_slips(model, arguments):
        shown = ", ".join(f"{name} = {size}" for name, size in sizes.items())
        change = _changing({f"model.{name}": size for name, size in sizes.items()})
        yield Slip(f"n and the degrees of freedom confused ({shown})", change)
    if (
        claim.quantity == "p_value"
        and (count := model.statistic or "") in arguments
        and model.kind(count).whole
    ):
        for moved in (arguments[count] + 1, arguments[count] - 1):
            yield Slip(f"> for ≥ in the tail, as if {count} = {moved}", _changing({f"model.{count}": moved}))


def _size_slips(model: Model, arguments: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The sizes with the degrees of freedom that the model loses taken off, or added."""
    lost = model.lost_df()
    sizes = [name for name in ("n", "n1", "n2") if name in arguments]
    if sizes and lost is not None:
        for step in (-lost, lost):
            yield {name: arguments[name] + step for name in sizes}


def _other_priors(claim: Claim) -> Iterator[Slip]:
    yield from _variance_slips(claim, "prior")
    prior, stated = claim.bound.problem.prior, _numbers(claim, "prior")
    family = USUAL_PRIORS.get(prior.name) if prior else None
    for texts in (dict.fromkeys(family.arguments, text) for text in family.numbers) if family else ():
        usual = {f"prior.{name}": parse_scalar(text) for name, text in texts.items()}
        if usual.keys() <= stated.keys() and any(stated[path] != number for path, number in usual.items()):
            shown = ", ".join(f"{name} = {text}" for name, text in texts.items())
            yield Slip(f"another usual prior ({shown})", _changing(usual))


def _variance_slips(claim: Claim, part: str) -> Iterator[Slip]:
    def change(path: str, exponent: Scalar, claim: Claim) -> Claim:
        return claim.with_numbers({path: power(_numbers(claim, part)[path], exponent)})

    for path in _numbers(claim, part):
        if path.endswith(".sd"):
            yield Slip(f"the {part}'s SD taken for a variance", partial(change, path, HALF))
            yield Slip(f"the {part}'s variance taken for an SD", partial(change, path, 2))
