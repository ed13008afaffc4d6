"""Timing and tables for the benchmark."""

import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from time import perf_counter, process_time

import mpmath


def seconds_each(function: Callable, inputs: Sequence[tuple]) -> tuple[float, list]:
    """The mean processor time of a call, after one call to warm up; and the results."""
    first = function(*inputs[0])
    start = process_time()
    results = [function(*arguments) for arguments in inputs[1:]]
    return (process_time() - start) / len(results), [first, *results]


def process_seconds(*arguments: str, runs: int = 7) -> float:
    """The median time on the clock of this Python with these arguments."""
    times = []
    for _ in range(runs):
        start = perf_counter()
        subprocess.run([sys.executable, *arguments], capture_output=True, check=False)
        times.append(perf_counter() - start)
    return median(times)


def correct_digits(results: Iterable, truths: Iterable[str], most: int) -> str:
    """The median and the least number of digits that are right."""
    with mpmath.workdps(most + 10):
        errors = [
            abs(mpmath.mpf(x) / mpmath.mpf(truth) - 1) for x, truth in zip(results, truths, strict=True)
        ]
        digits = [int(min(most, max(0, -mpmath.log10(e)))) if mpmath.isfinite(e) else 0 for e in errors]
    return f"{median(digits):.0f}, {min(digits)}"


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 9.995e-4 else (1e3, "ms") if seconds < 0.9995 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
