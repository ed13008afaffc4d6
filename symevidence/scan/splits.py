"""The search for the group sizes, if any, with which a reading gives the printed number.

At fixed degrees of freedom the Bayes factor is monotone in the statistic, so the ends of its rounding bound
it. It depends on the split only through the effective size n1·n2/(n1 + n2), which rescales the prior. For a
Cauchy, t or normal prior centred on zero it rises and then falls with that scale: a unimodal likelihood is
convolved with a density that is log-concave in the logarithm of the effect. So bisection decides every
split.
"""

from bisect import bisect_left
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from operator import neg, pos
from time import process_time

from symevidence.claims import Claim, verify_claim
from symevidence.claims.inputs import RoundedInputs
from symevidence.claims.search import ABOVE, BELOW, WITHIN, Samples
from symevidence.errors import InputError, UnprovedError
from symevidence.limits import MAX_LISTED_SPLITS, WORK_SECONDS
from symevidence.parsing.printed import EXACT, parse_printed
from symevidence.priors import read_prior
from symevidence.scan.readings import Reading

_SPARE_DIGITS = 4
_STRENGTH: dict[str | None, Callable[[Fraction], Fraction]] = {None: abs, "greater": pos, "less": neg}


class Search:
    """Tries readings of one printed number. Raises UnprovedError where a reading cannot be decided."""

    def __init__(self, printed: str) -> None:
        self._printed = parse_printed(printed)
        self._deadline = process_time() + WORK_SECONDS
        self._seen: dict[tuple[str | None, ...], tuple[int, Decimal]] = {}

    def fit(self, reading: Reading) -> Claim | None:
        """The reading with the most even split that gives the number, if there is one."""
        size = self._bisect(reading) if _is_centred(reading.prior) else self._one_by_one(reading)
        return None if size is None else reading.claim(size, self._printed.text)

    def _bisect(self, reading: Reading) -> int | None:
        def side(size: int) -> int:
            return self._look(reading, size)[0]

        def falls_after(size: int) -> bool:
            return self._look(reading, size + 1)[1] < self._look(reading, size)[1]

        sizes = reading.design.sizes
        if side(sizes[-1]) == BELOW and len(sizes) > 1 and falls_after(sizes[-2]):
            peak = 0 if falls_after(sizes[0]) else bisect_left(sizes[:-1], True, key=falls_after)
            if side(sizes[peak]) != BELOW:
                sizes = sizes[: bisect_left(sizes, True, peak, key=lambda size: side(size) == BELOW)]
        if side(sizes[-1]) == ABOVE and side(sizes[0]) != ABOVE:
            sizes = sizes[: bisect_left(sizes, True, key=lambda size: side(size) == ABOVE)]
        return sizes[-1] if side(sizes[-1]) == WITHIN else None

    def _one_by_one(self, reading: Reading) -> int | None:
        for tried, size in enumerate(reversed(reading.design.sizes)):
            if tried == MAX_LISTED_SPLITS:
                raise UnprovedError(f"under {reading.prior} only the {tried} most even splits were tried")
            if self._verified(reading.claim(size, self._printed.text)):
                return size
        return None

    def _look(self, reading: Reading, size: int) -> tuple[int, Decimal]:
        """On which side of the number the evidence lies over the whole rounding, and the most that it is."""
        claim = reading.claim(size, self._printed.text)
        key = (claim.quantity, claim.model, claim.prior, claim.alternative)
        if key not in self._seen:
            # Neighbouring splits of a large sample differ only in late digits.
            digits = self._printed.digits + _SPARE_DIGITS + 2 * len(str(reading.design.total or 0))
            self._seen[key] = self._sample(claim, digits)
        return self._seen[key]

    def _sample(self, claim: Claim, digits: int) -> tuple[int, Decimal]:
        self._check_time()
        inputs = RoundedInputs(claim)
        samples = Samples(inputs.at, digits)
        side_at, sense = samples.side(self._printed), -1 if str(claim.quantity).endswith("01") else 1
        centre, *corners = inputs.landmarks()
        points = [*corners, centre] if 0 in centre else corners
        if claim.prior:  # the strongest evidence comes first: where it falls short, all does
            points.sort(key=lambda point: _STRENGTH[claim.alternative](point[0]), reverse=True)
        short = claim.prior and side_at(points[0]) == sense * BELOW
        sides = {sense * BELOW} if short else set(map(side_at, points))
        heights = [
            EXACT.multiply(sense, value.lower) for value in samples.known.values() if value is not None
        ]
        if WITHIN in sides or {BELOW, ABOVE} <= sides or (None in sides and self._verified(claim)):
            return WITHIN, max(heights, default=Decimal(0))
        side = next((side for side in sides if side is not None), None)
        if side is None:
            raise UnprovedError(f"{claim.model} could not be evaluated at the ends of its rounding")
        return sense * side, max(heights)

    def _verified(self, claim: Claim) -> bool:
        self._check_time()
        outcome = verify_claim(claim, diagnose=False)
        if outcome.verdict in ("undecided", "error"):
            raise (InputError if outcome.verdict == "error" else UnprovedError)(outcome.diagnosis)
        return outcome.verdict != "fails"

    def _check_time(self) -> None:
        if process_time() > self._deadline:
            raise UnprovedError(f"not every reading could be tried in {WORK_SECONDS} s")


@lru_cache(maxsize=256)
def _is_centred(prior: str | None) -> bool:
    if prior is None:
        return True
    read = read_prior(prior)
    if read.name in ("cauchy", "student_t", "normal"):
        return read.arguments.get("loc", read.arguments.get("mean")) == 0
    return read.name in ("stretched_beta", "zellner_siow", "hyper_g")
