"""Draw problems from the whole catalogue, and count wrong digits, crashes, slow runs and refusals.

    python benchmarks/stress.py --count 10000

Each value is found at 15 and at 30 digits. It is found again by another route: in a process whose closed-form
rules are switched off, so that every integral is done by quadrature and by no special function. Where
two models can state the problem, both do.
"""

import argparse
import operator
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal
from time import process_time
from typing import Any

from problems import draw_problem

import symevidence as se
from symevidence.calculus import integrals
from symevidence.calculus.rules import powers

SLOW_SECONDS = 5
_MOST_SECONDS_FOR_A_CHECK = 0.5
_NO_QUADRATURE = ("condition", "columns")  # each needs hundreds of values


class Wrong(Exception):
    """A result contradicts single values of its quantity."""


def solved(condition: str, digits: int, **problem: Any) -> list[se.Value]:
    """The ends of the solution. The condition must change at each, or at the least size."""
    quantity, relation, bound = condition.split()
    formula, found = se.derive(quantity, **problem), se.solve(condition, "x", **problem, digits=digits)

    def holds(x: object) -> bool:
        return {">": operator.gt, ">=": operator.ge}[relation](formula.evaluate(x=x), Decimal(bound))

    if isinstance(found.value, int):
        if not holds(found.value) or (found.value > 2 and holds(found.value - 1)):
            raise Wrong(f"{found} is not where the condition begins to hold")
        return [se.formula_of(found.value).evaluate()]
    limits = {str(end) for part in found.searched for end in part}
    ends = [(end, inward) for pair in found for end, inward in zip(pair, (1, -1), strict=True)]
    ends = [(end, inward) for end, inward in ends if str(end) not in limits]
    for end, inward in ends:
        step = inward * abs(end.lower) * Decimal("1e-9")
        if not holds(end.lower + step) or holds(end.lower - step):
            raise Wrong(f"the condition does not change at {end}")
    return [end for end, _ in ends]


def over_arrays(columns: dict[str, list], digits: int, **problem: Any) -> list[se.Value]:
    """At 30 digits each element is found singly, so that comparison checks the arithmetic on arrays."""
    return list(se.derive(**problem).evaluate(digits, **columns))


def values_of(problem: dict[str, Any], digits: int) -> list[se.Value]:
    route = solved if "condition" in problem else over_arrays if "columns" in problem else se.evaluate
    result = route(**problem, digits=digits)
    if isinstance(result, se.Region):
        return [end for pair in result for end in pair]
    return result if isinstance(result, list) else [result]


def attempt(seed: int, digits: int, is_restated: bool = False) -> tuple[list[tuple] | str, float]:
    """The enclosures of the values, or of a region's ends; or what went wrong. Also the time."""
    problem = draw_problem(seed)
    changes, start = problem.pop("same_as", None), process_time()
    try:
        values = values_of(problem | changes if is_restated else problem, digits)
        found: list[tuple] | str = [(value.lower, value.upper) for value in values]
    except se.SymevidenceError as error:
        found = f"refusal: {error}"
    except Wrong as error:
        found = f"wrong: {error}"
    except Exception as error:
        found = f"crash: {error!r}"
    return found, process_time() - start


def first_route(seed: int) -> tuple:
    """The result and its time, and the checks of it."""
    first, checks = attempt(seed, 15), {}
    if not isinstance(first[0], str):
        checks["at 30 digits"] = attempt(seed, 30)[0]
        if "same_as" in draw_problem(seed):
            checks["by another model"] = attempt(seed, 15, is_restated=True)[0]
    return *first, checks


def second_route(seed: int) -> list[tuple] | str:
    integrals.RULES = (powers.power,)
    return attempt(seed, 15)[0]


def disagree(first: list[tuple], second: list[tuple]) -> bool:
    return len(first) != len(second) or any(
        a[1] < b[0] or b[1] < a[0] for a, b in zip(first, second, strict=True)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0, help="the first problem's")
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    seeds, tally, values = range(arguments.seed, arguments.seed + arguments.count), Counter(), {}

    def report(kind: str, seed: int, detail: object) -> None:
        tally[kind] += 1
        print(f"{kind} at seed {seed}: {str(draw_problem(seed))[:400]}: {str(detail)[:400]}", flush=True)

    def compare(route: str, seed: int, other: list[tuple] | str) -> None:
        if not isinstance(other, str):
            tally[f"checked {route}"] += 1
            if disagree(values[seed], other):
                report("wrong", seed, f"{values[seed]}, but {other} {route}")
        elif not other.startswith("refusal"):
            report(other.partition(":")[0], seed, f"{other} {route}")

    quick = []
    with ProcessPoolExecutor(arguments.workers) as pool:
        for seed, (found, seconds, checks) in zip(
            seeds, pool.map(first_route, seeds, chunksize=10), strict=True
        ):
            if seconds > SLOW_SECONDS:
                report("slow", seed, f"{seconds:.1f} s")
            if isinstance(found, str):
                report(found.partition(":")[0], seed, found)
                continue
            values[seed] = found
            for route, other in checks.items():
                compare(route, seed, other)
            tally["over 1 s"] += seconds > 1
            if seconds < _MOST_SECONDS_FOR_A_CHECK and draw_problem(seed).keys().isdisjoint(_NO_QUADRATURE):
                quick.append(seed)
    with ProcessPoolExecutor(arguments.workers) as pool:
        for seed, other in zip(quick, pool.map(second_route, quick, chunksize=10), strict=True):
            compare("by quadrature", seed, other)
    kinds = ("wrong", "crash", "slow", "refusal", "over 1 s", *(kind for kind in tally if "checked" in kind))
    print(f"{len(seeds)} problems:", ", ".join(f"{kind} {tally[kind]}" for kind in kinds))
    return bool(tally["wrong"] or tally["crash"] or tally["slow"] or tally["refusal"] * 1000 >= len(seeds))


if __name__ == "__main__":
    sys.exit(main())
