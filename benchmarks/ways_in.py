"""Every model and quantity at every size, and the cost of text, the command line and tables."""

import tempfile
from contextlib import suppress
from math import inf
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

from timing import command, duration, heading, in_new_process, row, seconds_each

import symevidence as se
from symevidence.evidence import QUANTITIES

SIZES = (10, 10**3, 10**6, 10**9)
MOST_SECONDS = 1.5
_REPEATS = ("log", "bf01", "bic_bf01", "ev_against", "max_bf10")  # each is the work of another quantity


def examples(n: int, z: float) -> list[tuple[str, str, object, object]]:
    """Each model, with data z standard errors from its null; a prior, the null, and another value."""
    step = z / n**0.5
    k, factor, near = round(n * (0.5 + step / 2)), f"{1 + step:.12g}", f"{1 + step / 2:.12g}"
    return [
        (f"normal({n}, {step:.6g}, 1)", "normal(0, 1)", 0, f"{step:.6g}"),
        (f"binomial({n}, {k})", "beta(2, 3)", 0.5, f"{near}/2"),
        (f"negative_binomial({k}, {n})", "beta(2, 3)", 0.5, f"{near}/2"),
        (f"poisson({round(n * (1 + step))}, {n})", "gamma(2, 3)", 1, near),
        (f"exponential({n}, {n}*{factor})", "gamma(2, 3)", 1, near),
        (f"normal_variance({n}, {n}*{factor})", "inverse_gamma(3, 2)", 1, near),
        (f"uniform({n}, 1 - {z:.3f}/{n})", "pareto(2, 0.1)", 1, f"1 + 1/{n}"),
        (f"t({z:.3f}, {n})", "cauchy(0, sqrt(2)/2)", 0, f"{step:.6g}"),
        (f"correlation({step:.6g}, {n})", "stretched_beta(1)", 0, f"{step:.6g}"),
        (f"regression({step**2:.6g}, {n}, 2)", "zellner_siow(sqrt(2)/4)", 0, None),
        (f"custom(theta^{k}*(1 - theta)^{n - k}, theta, 0, 1)", "truncated(normal(0.5, 1), 0, 1)", 0.5, 0.4),
        (f"normal_unknown_sd({n}, {step:.6g}, 1)", "normal_inverse_gamma(0, 1, 2, 2)", 0, f"{step:.6g}"),
        (f"two_binomials({n}, {k}, {n}, {n // 2})", "beta(1, 1)", "equal", "[0.5, 0.5]"),
        (
            f"multinomial([{n // 4}, {k}, {n // 4}])",
            "dirichlet([1, 1, 1])",
            "hardy_weinberg",
            "[0.25, 0.5, 0.25]",
        ),
        (f"kendall({step * 2 / 3:.6g}, {n})", "kendall_beta(1)", 0, f"{step / 2:.6g}"),
        (f"estimate({step:.6g}, {step / z:.6g}, {n - 1})", "normal(0, 1)", 0, f"{step:.6g}"),
        (f"chi_square({3 + z * z:.3f}, 3)", "gamma(2.5, 0.2)", 0, 2),
        (f"f({z * z:.3f}, 2, {n})", "gamma(2, 0.2)", 0, 2),
        (
            f"t([{z:.3f}, {z / 2:.3f}, {z - 1:.3f}], [{n}, {n}, {2 * n}])",
            "cauchy(0, sqrt(2)/2)",
            0,
            f"{step:.6g}",
        ),
        (
            f"contingency([[{k}, {n - k}, {n}], [{n // 2}, {n // 2}, {n}]], rows)",
            "dirichlet(1)",
            "independence",
            None,
        ),
        (f"anova(between={{A: 2, B: 3}}, n={n}, f={{A: {z * z:.3f}, B: {z:.3f}, A*B: 1.2}})", "jzs", 0, None),
    ]


def _name(model: str) -> str:
    return "several `t`" if model.startswith("t([") else f"`{model.partition('(')[0]}`"


def catalogue(random: Random, digits_list: list[int]) -> None:
    """Warm calls of `se.evaluate` with text. A value that is refused counts as over the time."""
    columns = [f"{digits} digits: median, slowest, over {MOST_SECONDS} s" for digits in digits_list]
    heading("Every quantity, at n = 10, 1e3, 1e6 and 1e9", "model", "values", *columns)
    for cases in zip(*(examples(n, random.uniform(1.5, 2.5)) for n in SIZES), strict=True):
        times: dict[int, list[tuple[float, str]]] = {digits: [] for digits in digits_list}
        for model, prior, null, at in cases:
            for name, quantity in QUANTITIES.items():
                options = {"at": at} if "at" in quantity.options else {}
                if name.startswith(_REPEATS):
                    continue
                with suppress(se.SymevidenceError):
                    se.derive(name, model, prior, null, **options)._derivation.program  # noqa: B018
                    for digits in digits_list:
                        start = process_time()
                        try:
                            se.evaluate(name, model, prior, null, digits=digits, **options)
                            times[digits].append((process_time() - start, name))
                        except se.UnprovedError:
                            times[digits].append((inf, name))
        cells = []
        for found in times.values():
            (slowest, name), over = max(found), sum(seconds > MOST_SECONDS for seconds, _ in found)
            worst = f"`{name}` {duration(slowest) if slowest < inf else 'refused'}"
            cells.append(f"{duration(median(seconds for seconds, _ in found))}, {worst}, {over}")
        row(_name(cases[0][0]), len(found), *cells)


def overheads(random: Random) -> None:
    heading(
        "Ways in, for `bf10`",
        "model",
        "`formula.evaluate`",
        "`se.evaluate` with text",
        "`eval`",
        "`batch`, 2,000 rows",
    )
    drawn = [examples(random.randint(20, 500), random.uniform(0.1, 3)) for _ in range(2000)]
    for cases in zip(*drawn, strict=True):
        # The numbers of a custom likelihood are part of its shape, so these would be as many derivations.
        problems = (
            [case[:3] for case in cases] if "custom" not in cases[0][0] else [cases[0][:3]] * len(cases)
        )
        formulas = [(se.derive("bf10", *problem),) for problem in problems[:300]]
        compiled, _ = seconds_each(lambda formula: str(formula.evaluate()), formulas)
        text, _ = seconds_each(lambda *problem: str(se.evaluate("bf10", *problem)), problems[300:600])
        model, prior, null = problems[0]
        flags = [f"--prior={prior}", f"--null={null}"]
        once, _ = command("eval", "bf10", f"--model={model}", *flags, runs=2)
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder, "table.csv")
            table.write_text("model\n" + "".join(f'"{problem[0]}"\n' for problem in problems))
            rows, _ = command("batch", table, "--quantity=bf10", *flags)
        row(_name(model), *map(duration, (compiled, text, once, rows)))
    heading("Start-up", "command", "time")
    row('`python -c "import sympy"`', duration(in_new_process("-c", "import sympy", runs=3)[0]))
    row("`symevidence --help`", duration(command("--help", runs=3)[0]))
    papers = Path(__file__).parents[1] / "derivations"
    row("`symevidence verify derivations`", duration(command("verify", papers, runs=2)[0]))
