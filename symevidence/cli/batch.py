"""`symevidence batch`: one problem a row."""

import io
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from symevidence.cli.arguments import OUTPUT_FILE, digits_option, problem_options
from symevidence.cli.running import chosen_workers, progress, worker_options


@click.command("batch", short_help="Evaluate or check each row of a CSV, TSV or .xlsx table.")
@click.argument("table", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=OUTPUT_FILE,
    help="A .csv, .tsv or .xlsx file. The default is standard output.",
)
@click.option("--quantity", help="Such as bf10.")
@problem_options
@click.option("--printed", metavar="COLUMN", help="The column of reported numbers, to give each a verdict.")
@click.option("--rounded", metavar="NAMES", multiple=True, help="Arguments that were rounded, such as t.")
@click.option(
    "--ignore", metavar="COLUMNS", multiple=True, help="Columns that only look like keys or options."
)
@digits_option
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, to settle 1,234.")
@click.option("--sheet", help="The sheet to read, if a workbook has several tables.")
@worker_options
def command(
    table: Path,
    output: Path | None,
    rounded: tuple[str, ...],
    workers: int | None,
    scheduler: str | None,
    **flags: Any,
) -> None:
    """Write the rows of TABLE back with `value` and `error`, and `verdict` if they have `printed`.

    The columns are the keys of a claim. A flag stands in for a missing column or an empty cell, and may
    refer to columns by name.

    \b
    Example:
      symevidence batch tests.csv --quantity bf10 --model "t(t=t, n1=n)" \\
          --prior "cauchy(0, 0.707)" --null 0 -o results.csv

    Exit status: 2 if a row has an error, else 1 if a row did not get its expected verdict, else 0.
    """
    from symevidence.batch import evaluate_file
    from symevidence.tables.delimited import KEEP_BYTES

    if output is None and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=KEEP_BYTES, newline="")  # as in a file, in any locale
    shows_rows = output is None and sys.stdout is not None and sys.stdout.isatty()
    with (
        chosen_workers(workers, scheduler) as (executor, size),
        progress("rows", partial(_count_lines, table), not shows_rows) as advance,
    ):
        summary = evaluate_file(
            table,
            output,
            executor=executor,
            workers=size,
            on_row=advance,
            rounded=",".join(rounded),
            **flags,
        )
    rows = f"{summary.rows:,} row{'s' * (summary.rows != 1)}"
    if output is not None:
        click.echo(f"Wrote {rows} to {output}", err=True)
    for caveat in sorted(summary.caveats):
        click.echo(f"Note: the output holds values of the {caveat}", err=True)
    if summary.errors:
        click.echo(f"Errors in {summary.errors:,} of {rows}; the first is on {summary.first_error}", err=True)
    if summary.unexpected:
        click.echo(f"{summary.unexpected:,} of {rows} did not get the expected verdict", err=True)
    sys.exit(2 if summary.errors else 1 if summary.unexpected else 0)


def _count_lines(table: Path) -> int | None:
    from symevidence.tables.workbook import SUFFIXES

    if not table.is_file() or table.suffix.lower() in SUFFIXES:
        return None
    with table.open("rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b"")) or None
