"""Timing and tables for the benchmark."""

import gc
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import takewhile
from statistics import median
from subprocess import PIPE
from time import process_time

import mpmath

# A child starts with the peak memory of its parent, so a small process stands between.
_METER = """import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
use = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, use.ru_utime + use.ru_stime, use.ru_maxrss)"""


def seconds_each(function: Callable, inputs: Sequence[tuple]) -> tuple[float, list]:
    """The mean processor time of a call, after one call to warm up; and the results."""
    first = function(*inputs[0])
    gc.freeze()  # or a collection of all that the peers have imported might fall on one row
    start = process_time()
    results = [function(*arguments) for arguments in inputs[1:]]
    return (process_time() - start) / len(results), [first, *results]


def in_new_process(*arguments: object, runs: int = 1) -> tuple[float, float]:
    """For Python with these arguments: the least processor time, with that of its workers, and peak MB."""
    found = []
    for _ in range(runs):
        command = [sys.executable, "-S", "-c", _METER, sys.executable, *map(str, arguments)]
        run = subprocess.run(command, capture_output=True, text=True, check=True)
        status, seconds, kilobytes = map(float, run.stdout.split())
        if status > 1 or "Traceback" in run.stderr:  # 1 is for a claim that fails
            raise RuntimeError(f"{str(arguments)[:300]}: {run.stderr[-500:]}")
        found.append((seconds, kilobytes / 1000))
    return min(found)


def command(*arguments: object, runs: int = 1) -> tuple[float, float]:
    return in_new_process("-m", "symevidence", *arguments, runs=runs)


@cache
def _r_session() -> subprocess.Popen:
    """One serves all, as BayesFactor takes seconds to load."""
    session = subprocess.Popen(["R", "--no-echo", "--vanilla"], stdin=PIPE, stdout=PIPE, text=True)
    session.stdin.write("suppressMessages(library(BayesFactor)); options(BFprogress = FALSE)\n")
    return session


def in_r(script: str) -> list[str]:
    """The lines that the script prints."""
    session = _r_session()
    session.stdin.write(f'invisible(local({{\n{script}\n}})); cat("\\nDONE\\n"); flush(stdout())\n')
    session.stdin.flush()
    return [line.strip() for line in takewhile(lambda line: line != "DONE\n", session.stdout) if line.strip()]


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
