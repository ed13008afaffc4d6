"""Draw problems from the whole catalogue, and count wrong digits, crashes, slow runs and refusals.

    python benchmarks/stress.py --count 10000

Each value is found at 15 and at 30 digits. It is found again by another route: in a process whose closed-form
rules are switched off, so that every integral is done by quadrature and by no special function.
"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from time import process_time

from problems import draw_problem

import symevidence as se
from symevidence.calculus import integrals
from symevidence.calculus.rules import powers

SLOW_SECONDS = 5
_MOST_SECONDS_FOR_A_CHECK = 0.5


def attempt(seed: int, digits: int) -> tuple[list[tuple] | str, float]:
    """The enclosures of the value, or of a region's ends; or what went wrong. Also the time."""
    start = process_time()
    try:
        result = se.evaluate(**draw_problem(seed), digits=digits)
        values = [end for pair in result for end in pair] if isinstance(result, se.Region) else [result]
        found: list[tuple] | str = [(value.lower, value.upper) for value in values]
    except se.SymevidenceError as error:
        found = f"refusal: {error}"
    except Exception as error:
        found = f"crash: {error!r}"
    return found, process_time() - start


def first_route(seed: int) -> tuple:
    first = attempt(seed, 15)
    return *first, None if isinstance(first[0], str) else attempt(seed, 30)[0]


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
        print(f"{kind} at seed {seed}: {draw_problem(seed)}: {detail}", flush=True)

    def compare(route: str, seed: int, other: list[tuple] | str) -> None:
        if not isinstance(other, str):
            tally[f"checked {route}"] += 1
            if disagree(values[seed], other):
                report("wrong", seed, f"{values[seed]}, but {other} {route}")
        elif other.startswith("crash"):
            report("crash", seed, f"{other} {route}")

    quick = []
    with ProcessPoolExecutor(arguments.workers) as pool:
        for seed, (found, seconds, finer) in zip(
            seeds, pool.map(first_route, seeds, chunksize=10), strict=True
        ):
            if seconds > SLOW_SECONDS:
                report("slow", seed, f"{seconds:.1f} s")
            if isinstance(found, str):
                report(found.partition(":")[0], seed, found)
                continue
            values[seed] = found
            compare("at 30 digits", seed, finer)
            tally["over 1 s"] += seconds > 1
            quick += [seed] * (seconds < _MOST_SECONDS_FOR_A_CHECK)
    with ProcessPoolExecutor(arguments.workers) as pool:
        for seed, other in zip(quick, pool.map(second_route, quick, chunksize=10), strict=True):
            compare("by quadrature", seed, other)
    kinds = ("wrong", "crash", "slow", "refusal", "over 1 s", "checked at 30 digits", "checked by quadrature")
    print(f"{len(seeds)} problems:", ", ".join(f"{kind} {tally[kind]}" for kind in kinds))
    return bool(tally["wrong"] or tally["crash"] or tally["slow"] or tally["refusal"] * 1000 >= len(seeds))


if __name__ == "__main__":
    sys.exit(main())
