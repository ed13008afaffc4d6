"""The bound on work. Long loops call `check`, so that a hard problem ends in a refusal and never hangs."""

from time import thread_time

from symevidence.errors import UnprovedError
from symevidence.limits import MAX_WORK_SECONDS, WORK_SECONDS

# The evaluator's lock guards these. The clock starts at the first check, so quick formulas never read it.
_digits: int | None = None
_started: float | None = None
# How much of the working precision is there for rounding errors. A truncation need not be that accurate.
spare_bits = 0


def begin(digits: int | None, spare: int = 0) -> None:
    """Allow the work for one value of `digits` digits; None lifts the bound."""
    global _digits, _started, spare_bits
    _digits, _started, spare_bits = digits, None, spare


def check() -> None:
    global _started
    if _digits is None:
        return
    if _started is None:
        _started = thread_time()
    allowed = min(MAX_WORK_SECONDS, WORK_SECONDS * max(1, _digits / 100) ** 1.5)
    if thread_time() - _started > allowed:
        raise UnprovedError(f"could not prove {_digits} digits within the work budget of {allowed:.0f} s")
