"""Time `symevidence batch` on distinct t tests: python benchmarks/tables.py [ROWS...]

Memory is the peak of the sum over all its processes. Pages that they share count once in PSS (Linux only).
"""

import random
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

FLAGS = ["--quantity=bf10", "--prior=cauchy(0, sqrt(2)/2)", "--null=0"]
FORMS = {
    "columns t, n": ("t,n", "{t},{n}", ["--model=t(t=t, n1=n)"]),
    "column model": ("model", '"t(t={t}, n1={n})"', []),
}


def write_table(path: Path, header: str, row: str, rows: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        print(header, file=file)
        for code in random.Random(1).sample(range(10_000 * 490), rows):
            n, t = divmod(code, 10_000)
            print(row.format(t=f"{t / 1000 - 5:.3f}", n=n + 10), file=file)


def measure(arguments: list[str]) -> tuple[float, float, float, float]:
    """Seconds on the clock and of processor time, and the peak RSS and PSS in MB."""
    start, before = time.perf_counter(), sum(psutil.Process().cpu_times()[2:4])
    process = psutil.Popen([sys.executable, "-m", "symevidence", "batch", *arguments])
    rss = pss = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            uses = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
            rss = max(rss, sum(use.rss for use in uses))
            pss = max(pss, sum(getattr(use, "pss", use.rss) for use in uses))
        time.sleep(0.2)
    if process.returncode:
        sys.exit(f"batch ended with status {process.returncode}")
    return time.perf_counter() - start, sum(psutil.Process().cpu_times()[2:4]) - before, rss / 1e6, pss / 1e6


def main() -> None:
    print("| table | rows | seconds | processor seconds | RSS, MB | PSS, MB |\n|---|---|---|---|---|---|")
    for rows in [int(text) for text in sys.argv[1:]] or [100_000, 1_000_000]:
        for form, (header, row, flags) in FORMS.items():
            with TemporaryDirectory() as folder:
                source = Path(folder, "tests.csv")
                write_table(source, header, row, rows)
                clock, work, rss, pss = measure([str(source), f"--output={folder}/out.csv", *FLAGS, *flags])
            print(f"| {form} | {rows:,} | {clock:.1f} | {work:.1f} | {rss:.0f} | {pss:.0f} |", flush=True)


if __name__ == "__main__":
    main()
