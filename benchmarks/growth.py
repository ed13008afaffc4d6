"""Time and memory at a usual size and at ten times that, through Python, the command line and tables."""

import csv
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import claims_files
import papers
from timing import command, duration, heading, in_new_process, row, seconds_each

import symevidence as se

CAUCHY, T_PRIORS = "cauchy(0, sqrt(2)/2)", "mu ~ cauchy(0, s/2); s ~ jeffreys"
Problem = dict[str, object]
Use = tuple[float, float]  # seconds and megabytes

_ON_ARRAYS = f"""import numpy as np, symevidence as se, sys
draw, size = np.random.default_rng(1), int(sys.argv[1])
formula = se.derive("bf10", "t(t, n)", "{CAUCHY}", 0)
np.asarray(formula.evaluate(t=draw.normal(0, 2.5, size), n=draw.integers(10, 501, size)))"""


def _named(
    model: Callable[[Random, int], str], prior: str, null: object = 0
) -> Callable[[Random, int], Problem]:
    return lambda draw, size: {"model": model(draw, size), "prior": prior, "null": null}


def _stated(model: str, prior: str) -> Callable[[Random, int], Problem]:
    def problem(draw: Random, size: int) -> Problem:
        y = [round(draw.gauss(2 / size**0.5, 1), 3) for _ in range(size)]
        return {"model": model, "prior": prior, "null": "mu = 0", "data": f"y = {y}"}

    return problem


def _anova(draw: Random, levels: int) -> str:
    table = ", ".join(f"{term}: {draw.uniform(0.5, 4):.2f}" for term in ("A", "B", "A*B"))
    return f"anova(between={{A: 2, B: {levels}}}, n={4 * levels}, f={{{table}}})"


def _table(draw: Random, cells: int) -> str:
    return f"contingency({[[draw.randint(5, 40) for _ in range(4)] for _ in range(cells // 4)]})"


def _studies(draw: Random, count: int) -> str:
    sizes = [draw.randint(20, 120) for _ in range(count)]
    return f"t({[round(draw.gauss(0.2 * n**0.5, 1), 2) for n in sizes]}, {sizes})"


def _kendall(draw: Random, n: int) -> str:
    return f"kendall({draw.gauss(0, n**-0.5):.4f}, {n})"


def _estimate(draw: Random, df: int) -> str:
    return f"estimate({draw.gauss(0, 6):.2f}, 3, {df})"


def _chi_square(draw: Random, df: int) -> str:
    return f"chi_square({draw.uniform(1, 3) * df:.2f}, {df})"


# What grows, with its usual size; the problem; and the rows of its table.
MODELS: dict[str, tuple[int, Callable[[Random, int], Problem], int]] = {
    "`anova`, 2 × {} levels": (3, _named(_anova, "jzs"), 200),
    "`contingency`, {} cells": (12, _named(_table, "dirichlet(1)", "independence"), 200),
    "{} `t` tests": (10, _named(_studies, CAUCHY), 200),
    "`kendall`, n = {}": (50, _named(_kendall, "kendall_beta"), 200),
    "`estimate`, df = {}": (30, _named(_estimate, "normal(0, 9)"), 200),
    "`chi_square`, df = {}": (3, _named(_chi_square, "gamma(2, 0.2)"), 200),
    "`f`, df2 = {}": (50, _named(lambda x, df: f"f({x.uniform(0.2, 8):.2f}, 2, {df})", "gamma(2, 0.2)"), 200),
    "normal statements, n = {}": (100, _stated("y ~ normal(mu, s)", T_PRIORS), 200),
    "Cauchy statements, n = {}": (100, _stated("y ~ cauchy(mu, 1)", "mu ~ normal(0, 1)"), 5),
}


def _flags(problem: Problem) -> list[str]:
    return [f"--{key}={value}" for key, value in problem.items()]


def _write_table(path: Path, rows: Iterable[Problem]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for number, cells in enumerate(rows):
            writer.writerows([cells.keys()] * (number == 0) + [cells.values()])
    return path


def _times(seconds: Iterable[float]) -> str:
    return " → ".join(map(duration, seconds))


def _uses(uses: list[Use]) -> tuple[str, str]:
    return _times(seconds for seconds, _ in uses), " → ".join(f"{size:.0f}" for _, size in uses)


def _models(draw: Random, folder: Path) -> None:
    heading("Ten times the model", "usual size", "`se.evaluate`", "`eval`", "MB", "rows", "`batch`", "MB")
    for name, (usual, problem, rows) in MODELS.items():
        warm, once, tables = [], [], []
        for size in (usual, 10 * usual):
            problems = [problem(draw, size) for _ in range(rows)]
            warm.append(
                seconds_each(lambda x: str(se.evaluate("bf10", **x)), [(x,) for x in problems[:40]])[0]
            )
            once.append(command("eval", "bf10", *_flags(problems[0])))
            tables.append(command("batch", _write_table(folder / "table.csv", problems), "--quantity=bf10"))
        row(name.format(usual), _times(warm), *_uses(once), rows, *_uses(tables))


def _jobs(draw: Random, folder: Path) -> Iterator[tuple[str, int, Callable[[int], Use]]]:
    def t_tests(rows: int) -> Use:
        tests = ({"t": f"{draw.uniform(-5, 5):.3f}", "n": draw.randint(10, 500)} for _ in range(rows))
        flags = _flags({"quantity": "bf10", "model": "t(t=t, n1=n)", "prior": CAUCHY, "null": 0})
        return command("batch", _write_table(folder / "t.csv", tests), *flags, "-o", folder / f"{rows}.csv")

    def sample(size: int) -> Use:
        data = _write_table(folder / "y.csv", ({"y": f"{draw.gauss(0, 1):.4f}"} for _ in range(size)))
        problem = {
            "model": "y ~ normal(mu, s)",
            "prior": T_PRIORS,
            "null": "mu = 0",
        }
        return command("eval", "bf10", *_flags(problem), "--data", data)

    def sample_size(n: int) -> Use:
        problem = {
            "model": "t(t, n, n)",
            "prior": CAUCHY,
            "null": 0,
            "at": f"{5 / n**0.5:.3f}",
            "threshold": 6,
        }
        return command("solve", "power >= 0.8", "--for=n", *_flags(problem))

    def region(n: int) -> Use:
        return command(
            "solve",
            "bf10 > 3",
            "--for=r",
            *_flags({"model": f"t(3.1, {n})", "prior": "cauchy(0, r)", "null": 0}),
        )

    def report(count: int) -> Use:
        claims_files.write_claims(claims := folder / f"{count}.toml", count, draw)
        return command("verify", claims, "--report", folder / f"{count}.html")

    def pdf(pages: int) -> Use:
        return command("scan", papers.write_pdf(folder / "paper.pdf", pages, draw))

    def texts(count: int) -> Use:
        return command(
            "scan",
            papers.write_folder(folder / str(count), count, draw),
            "--summary",
            folder / f"s{count}.csv",
        )

    yield "an array of {} t tests", 100_000, lambda size: in_new_process("-c", _ON_ARRAYS, size)
    yield "`batch`, {} t tests", 30_000, t_tests
    yield "`eval`, a sample of {} in a file", 100_000, sample
    yield "`solve`, a sample size near {}", 100, sample_size
    yield "`solve`, a robustness region at n = {}", 50, region
    yield "`verify --report`, {} claims", 1000, report
    yield "`scan`, a PDF of {} pages, with 10 results on each", 30, pdf
    yield "`scan --summary`, {} such pages as papers", 10, texts


def compare(draw: Random) -> None:
    with TemporaryDirectory() as folder:
        _models(draw, Path(folder))
        heading("Ten times the job", "usual size", "time", "MB")
        for name, usual, job in _jobs(draw, Path(folder)):
            row(name.format(f"{usual:,}"), *_uses([job(usual), job(10 * usual)]))
