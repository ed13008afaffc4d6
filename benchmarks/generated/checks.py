"""What is asked of the package's answer to a generated problem."""

from collections.abc import Callable
from decimal import Decimal
from math import inf
from typing import Any, NamedTuple

from mpmath import fp, mp

import symevidence as se
from benchmarks.generated.curves import DIGITS, Undefined, Unsure
from benchmarks.generated.oracle import Oracle
from benchmarks.generated.questions import Question, draw_question
from symevidence.budget import OutOfWork, deadline
from symevidence.claims import Claim, verify_claim

MOST_SECONDS = 12  # after which a problem counts as refused
_SECONDS_TO_SETTLE = 20
FAULTS = ("wrong", "unsettled", "wrong verdict", "crash", "broken invariant", "depends on order")
_PROBABILITIES = (
    "posterior_null",
    "posterior_below",
    "posterior_inside",
    "posterior_above",
    "strength",
    "ev",
)
_PROBABILITIES += ("sev", "plausible_content", "min_bf01", "bias", "power", "p_value", "prior_conflict")
_SIGNED = ("log", "mle", "map", "mrbe", "posterior_mean", "posterior_quantile")

Answer = list[str] | str  # the digits of a value or of a region's ends; or a refusal or a crash


class Finding(NamedTuple):
    """`kind` is one of FAULTS, or: right, refused, rightly refused, unchecked."""

    kind: str
    detail: str = ""


def guarded(task: Callable[[], Any]) -> Any:
    try:
        with deadline("answer", MOST_SECONDS):
            return task()
    except se.SymevidenceError as error:
        return f"refusal: {error}"
    except Exception as error:
        return f"crash: {error!r}"


def answer(arguments: dict[str, Any]) -> Answer:
    result = guarded(lambda: se.evaluate(**arguments))
    if isinstance(result, se.Region):
        return [str(end) for pair in result for end in pair]
    return result if isinstance(result, str) else [str(result)]


def expected(question: Question, ctx: Any = fp) -> list[float] | str:
    """The oracle's answer, or "undefined" or "unsure"."""
    try:
        with mp.workdps(DIGITS):
            found = Oracle(ctx, question).answer()
    except Undefined:
        return "undefined"
    except (Unsure, ZeroDivisionError, OverflowError):
        return "unsure"
    return "unsure" if inf in found and question.quantity.startswith(_PROBABILITIES) else found


def is_signed(quantity: str) -> bool:
    return quantity.startswith(_SIGNED) or quantity.endswith(("region", "interval"))


def agrees(quantity: str, got: list[str], wanted: list[float] | str, tolerance: float = 1e-8) -> bool:
    """To about eight digits. A place, or a level set's probability, may be zero but for rounding."""
    floor = tolerance if is_signed(quantity) else 1e-11 if quantity.startswith(_PROBABILITIES) else 1e-300
    if quantity.endswith("region") and len(got) > len(wanted):  # floats cannot see a sliver at a pole
        got = [end for lo, hi in zip(got[::2], got[1::2], strict=True) if lo != hi for end in (lo, hi)]
    return (
        not isinstance(wanted, str)
        and len(got) == len(wanted)
        and all(
            a == b or (abs(b) < inf and abs(a - b) <= tolerance * abs(b) + floor)
            for a, b in zip(map(float, got), wanted, strict=True)
        )
    )


def out_of_range(quantity: str, got: list[str]) -> bool:
    numbers = [Decimal(text) for text in got]
    if is_signed(quantity):
        return numbers != sorted(numbers)
    return numbers[0] < 0 or (numbers[0] > 1 and quantity.startswith(_PROBABILITIES))


def wrong_verdict(arguments: dict[str, Any], value: float) -> str | None:
    """The oracle's value to four digits must hold, and must fail when it is a tenth larger."""
    is_near_tie = f"{value * (1 - 1e-6):.3e}" != f"{value * (1 + 1e-6):.3e}"
    if is_near_tie or not 1e-5 < abs(value) < 1e100:
        return None
    for printed, verdict in ((f"{value:.3e}", "holds"), (f"{value * 1.1:.3e}", "fails")):
        claim = Claim.from_mapping({**arguments, "printed": printed})
        found = guarded(lambda claim=claim: verify_claim(claim, diagnose=False).verdict)
        if found != verdict:
            return f"{printed} gets {found}"
    return None


def escapes_enclosure(question: Question) -> str | None:
    """With a symbol for the null, bounds over a range must hold its ends and points inside."""
    prefix = f"{question.model.name} = " * bool(question.model.name)
    arguments = question.arguments() | {"null": f"{prefix}null0"}
    lo, hi = (Decimal(str(question.null)) + Decimal(step) for step in ("0.001", "0.011"))
    formula = guarded(lambda: se.derive(**arguments))
    bounds = (
        formula if isinstance(formula, str) else guarded(lambda: formula.enclose(null0=(str(lo), str(hi))))
    )
    if bounds is None or isinstance(bounds, str):
        return bounds if bounds and bounds.startswith("crash") else None
    for point in (lo, lo + Decimal("0.0037"), hi):
        got = answer(arguments | {"null": f"{prefix}{point}"})
        slack = Decimal("1e-14") * abs(Decimal(got[0])) if type(got) is list and "inf" not in got[0] else 0
        if type(got) is list and not bounds[0] - slack <= Decimal(got[0]) <= bounds[1] + slack:
            return f"enclose gives {bounds}, and the value at {point} is {got[0]}"
    return None


def check(seed: int) -> tuple[Finding, Answer]:
    """The oracle works in floats, and a disagreement is settled with many digits."""
    question = draw_question(seed)
    quantity, arguments = question.quantity, question.arguments()
    got, wanted = answer(arguments), expected(question)
    if isinstance(got, str):
        kind = "crash" if got.startswith("crash") else "refused"
        if kind == "refused" and isinstance(wanted, str):
            kind = "rightly refused" if wanted == "undefined" else "unchecked"
        return Finding(kind, got), got
    if out_of_range(quantity, got):
        return Finding("broken invariant", f"{got} is out of range"), got
    if wanted != "unsure" and not agrees(quantity, got, wanted) and not question.model.other:
        try:
            with deadline("settle a disagreement", _SECONDS_TO_SETTLE):
                wanted = expected(question, mp)
        except OutOfWork:
            return Finding("unsettled", f"{got}, but floats give {wanted}"), got
    if wanted == "unsure":
        return Finding("unchecked", str(got)), got
    if not agrees(quantity, got, wanted):
        return Finding("wrong", f"{got}, but mpmath gives {wanted}"), got
    is_number = not quantity.endswith(("region", "interval"))
    if is_number and seed % 5 == 0 and (detail := wrong_verdict(arguments, wanted[0])):
        return Finding("wrong verdict", detail), got
    if (
        is_number
        and seed % 10 == 1
        and type(question.null) is not tuple
        and (detail := escapes_enclosure(question))
    ):
        return Finding("broken invariant", detail), got
    return Finding("right"), got
