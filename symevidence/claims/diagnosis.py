"""Why a printed number may be wrong: how far off it is, and what reproduces it."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_DOWN, ROUND_UP, Context, Decimal, localcontext
from fractions import Fraction

from symevidence.budget import SECOND, spent
from symevidence.claims.claim import Claim
from symevidence.claims.inputs import RoundedInputs
from symevidence.claims.outcome import exact_text
from symevidence.claims.search import WITHIN, Samples, find_witness, short_middle
from symevidence.claims.slips import BAYES_FACTORS, Slip, known_slips, plain_ratio, prior_width
from symevidence.formula.value import Value
from symevidence.limits import DIAGNOSIS_SECONDS
from symevidence.parsing.arithmetic import rational
from symevidence.parsing.printed import Printed, sampled_text
from symevidence.theory.scale import jeffreys_grade

_NOISE_DIGITS = 5  # a number right to so many digits shows the limits of some software, and no other prior
_WIDTH_DOUBLINGS = 7
_SPARE_DIGITS = 3
_TRUNCATED = "Truncated, not rounded"
# Misses that sampling error often reaches
_FEWEST_DRAWS = 1000  # effective ones, for a probability
_SAMPLED_SHARE = Decimal("0.05")  # of a ratio or an estimate
_PROBABILITIES = ("ev", "sev", "strength", "bias", "power", "posterior_null", "prior_conflict")
_ESTIMATES = ("posterior_mean", "posterior_sd", "posterior_quantile")
_RELATION_WORDS = {"<": "below", ">": "above", "<=": "at most", ">=": "at least"}


def explain(inputs: RoundedInputs, printed: Printed, value: Value) -> str:
    """Sentences on a number that is not the true `value`. Each slip named is proved to reproduce it."""
    claim = inputs.claim
    stop = spent() + DIAGNOSIS_SECONDS * SECOND
    with localcontext(Context(value.digits, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])):
        true = Decimal(str(value))
        stated = printed.value
        if isinstance(stated, Fraction):
            stated = Decimal(stated.numerator) / stated.denominator
        sentences = [
            _distance(printed, stated, true),
            _crossed_step(claim.quantity, stated, true) if printed.relation == "=" else "",
        ]
        noise = _right_digits(stated, true) >= _NOISE_DIGITS
        if printed.relation == "=" and not noise and not sentences[0].startswith(_TRUNCATED):
            sentences.append(_sampling_error(claim.quantity or "", printed, stated, true))
    if slips := _reproducing_slips(inputs, printed, value, stop):
        sentences.append(f"Possible cause{'s' * (len(slips) > 1)}: {'; or '.join(slips)}.")
    if printed.relation == "=" and not noise:
        sentences.append(_explaining_width(claim, printed, stop))
    return " ".join(filter(None, sentences))


def _distance(printed: Printed, stated: Decimal, true: Decimal) -> str:
    if printed.relation != "=":
        return f"The value is not {_RELATION_WORDS[printed.relation]} {stated:g}."
    if not (stated.is_finite() and true.is_finite()):
        return f"The value is {'finite' if true.is_finite() else 'infinite'}."
    if stated * true < 0:
        return "The sign is wrong."
    if printed.unit is not None and abs(true - stated) < 10 * printed.unit:
        rounded = true.quantize(printed.unit)
        if true.quantize(printed.unit, ROUND_DOWN) == stated:
            return f"{_TRUNCATED}: it should read {rounded:g}."
        same_start = rounded // (10 * printed.unit) == stated // (10 * printed.unit)
        if (rounded and abs(rounded - stated) == printed.unit) or (same_start and printed.digits > 1):
            return f"Wrong in the last digit only: it should read {rounded:g}."
    if not (stated and true):
        return "The value is not zero." if true else "The value is exactly zero."
    if (right := _right_digits(stated, true)) > 1:
        return f"Right to {right} digits."
    size, ratio = ("large", stated / true) if abs(stated) > abs(true) else ("small", true / stated)
    if ratio < 2:
        return f"Too {size} by {abs(stated / true - 1) * 100:.2g}%."
    return f"Too {size} by a factor of {ratio:{',.0f' if 100 <= ratio < 10**6 else '.3g'}}."


def _sampling_error(quantity: str, printed: Printed, stated: Decimal, true: Decimal) -> str:
    """A probability p from n independent draws is seldom off by more than 2 sqrt(p (1 - p) / n)."""
    if not (stated.is_finite() and true.is_finite()):
        return ""
    miss, size = abs(stated - true), ""
    if quantity.startswith(_PROBABILITIES) and 0 <= stated <= 1 and miss:
        if (draws := 4 * true * (1 - true) / miss**2) >= _FEWEST_DRAWS:
            size = f", as from {Context(1).plus(min(draws, Decimal(10**9))):,f} draws or fewer"
        else:
            return ""
    elif quantity in (*BAYES_FACTORS, "rb", *_ESTIMATES):
        if not abs(plain_ratio(quantity, stated) / plain_ratio(quantity, true) - 1) <= _SAMPLED_SHARE:
            return ""
    else:
        return ""
    if printed.sampled:
        return f"It may still be sampling error{size}, but larger than the error printed."
    error = Context(1, ROUND_UP, MIN_EMIN, MAX_EMAX).plus(miss)
    example = sampled_text(stated, error)
    return f'If it was sampled, this may be sampling error{size}: add its error, as in "{example}".'


def _right_digits(stated: Decimal, true: Decimal) -> int:
    """The most significant digits to which both round alike."""
    if not (stated.is_finite() and true.is_finite() and true):
        return 0
    most = true.adjusted() - (stated - true).adjusted() + 1
    contexts = (Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX) for digits in range(most, 0, -1))
    return next((context.prec for context in contexts if context.plus(stated) == context.plus(true)), 0)


def _crossed_step(quantity: str | None, stated: Decimal, true: Decimal) -> str:
    if quantity is None or quantity not in (*BAYES_FACTORS, "rb"):
        return ""
    stated, true = plain_ratio(quantity, stated), plain_ratio(quantity, true)
    if stated < 0:
        return ""
    claimed, right = (jeffreys_grade(factor, rounded=True) for factor in (stated, true))
    subject = "The ratio" if quantity == "rb" else "The Bayes factor"
    if claimed.direction * right.direction < 0:
        return f"{subject} is on the other side of 1."
    if quantity == "rb" or claimed.rank == right.rank:
        return ""
    step = f"{'1/' if min(stated, true) < 1 else ''}{right.steps[min(claimed.rank, right.rank)]}"
    return f"{subject} is on the other side of {step}, a step of Jeffreys' scale."


def _reproducing_slips(inputs: RoundedInputs, printed: Printed, value: Value, stop: float) -> list[str]:
    digits = printed.digits + _SPARE_DIGITS
    unchanged = Samples(inputs.at, digits)
    unchanged.known[inputs.centre] = value

    def reproduces(slip: Slip) -> bool:
        change = slip.change
        if change is not None and spent() > stop:
            return False
        samples = unchanged if change is None else Samples(lambda x: change(inputs.at(x)), digits)
        return find_witness(samples.side(printed, slip.convert), inputs.landmarks(), stop) is not None

    found: list[str] = []
    for slip in known_slips(inputs.claim, printed):
        if slip.description not in found and reproduces(slip):
            found.append(slip.description)
    return found


def _explaining_width(claim: Claim, printed: Printed, stop: float) -> str:
    """The width nearest to the stated one that gives the printed number."""
    if (width := prior_width(claim)) is None:
        return ""
    path, stated = width
    name = path.removeprefix("prior.")
    samples = Samples(
        lambda point: claim.with_numbers({path: rational(point[0])}), printed.digits + _SPARE_DIGITS
    )
    side = samples.side(printed)
    start = side((stated,))
    inner = {Fraction(2): stated, Fraction(1, 2): stated}
    for _ in range(_WIDTH_DOUBLINGS):
        for factor, near in inner.items():
            if start in (None, WITHIN) or spent() > stop:
                return ""
            inner[factor] = short_middle(near * factor * Fraction(9, 10), near * factor * Fraction(11, 10))
            if witness := find_witness(side, [(near,), (inner[factor],)], stop):
                return f"A prior with {name} = {exact_text(witness[0])} would give it."
    return ""
