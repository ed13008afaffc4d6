"""symevidence scan"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from symevidence.cli.arguments import OUTPUT_FILE, digits_option, echo_json, json_option
from symevidence.cli.running import chosen_workers, progress, worker_options
from symevidence.errors import import_extra

if TYPE_CHECKING:
    from symevidence.scan import Review


@click.command("scan", short_help="Find and check the Bayes factors and p-values in papers.")
@click.argument("papers", metavar="PAPER...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--all", "whole", is_flag=True, help="Show every number, not only those that fail or are suspect."
)
@click.option("--strict", is_flag=True, help="Exit with 1 if a number is undecided, too.")
@click.option(
    "--prior",
    "priors",
    multiple=True,
    help='The prior that the paper used, such as "cauchy(0, 1)" for t tests or "stretched_beta(1/3)" for '
    "correlations. May be repeated.",
)
@click.option(
    "--report", type=OUTPUT_FILE, help="Also write an .html or .md report, with questions for the authors."
)
@click.option(
    "--summary", type=OUTPUT_FILE, help="Also write a .csv, .tsv or .xlsx table with a row for each paper."
)
@click.option(
    "--claims", type=OUTPUT_FILE, help="Also write what was found as a claims file, to edit and verify."
)
@json_option
@digits_option
@worker_options
def command(
    papers: tuple[Path, ...],
    whole: bool,
    strict: bool,
    priors: tuple[str, ...],
    report: Path | None,
    summary: Path | None,
    claims: Path | None,
    as_json: bool,
    digits: int,
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Check each PAPER: a PDF, Word, LaTeX, HTML, JATS, TEI, Markdown or text file, or a folder of them.

    Exit status: 2 if a paper could not be read, else 1 if a number fails or is suspect, else 0.
    """
    from symevidence.scan import reviews
    from symevidence.scan.formats import papers_in

    files = papers_in(papers)
    _check_outputs(files, report, summary, claims)
    done = []
    with (
        chosen_workers(workers, scheduler) as (executor, size),
        progress("papers", lambda: len(files), len(files) > 1) as advance,
    ):
        for review in reviews(files, priors=priors, digits=digits, workers=size, executor=executor):
            done.append(review)
            advance()
    _write(done, report, summary, claims)
    _show(done, whole, as_json)
    for review in done:
        for note in review.notes:
            click.echo(f"Note: {review.source}: {note}", err=True)
    errors = [review.error for review in done if review.error]
    for error in errors:
        click.echo(f"Error: {error}", err=True)
    is_undecided = any(outcome.verdict == "undecided" for review in done for outcome in review.outcomes)
    raise SystemExit(
        2 if errors else int(any(review.flagged for review in done) or (strict and is_undecided))
    )


def _check_outputs(files: list[Path], report: Path | None, summary: Path | None, claims: Path | None) -> None:
    """Refuse before the work, not after it."""
    from symevidence.files import check_outputs
    from symevidence.scan.stamps import is_replaceable

    check_outputs([report, summary, claims], files)
    if report:
        from symevidence.reports.scan import check_suffix

        check_suffix(report)
    if summary:
        from symevidence.batch.output import TABLE_SUFFIXES

        if summary.suffix.lower() not in TABLE_SUFFIXES:
            raise click.BadParameter(f"write to {', '.join(TABLE_SUFFIXES)}", param_hint="--summary")
        if summary.suffix.lower() == ".xlsx":
            import_extra("openpyxl", "xlsx")
    for flag, file in {"--report": report, "--claims": claims}.items():
        if file and file.is_file() and not is_replaceable(file):
            raise click.UsageError(
                f"{flag} would overwrite {file}, which was edited or not written by a scan; "
                "choose another name, or delete it"
            )


def _write(reviews: "list[Review]", report: Path | None, summary: Path | None, claims: Path | None) -> None:
    if report:
        from symevidence.reports.scan import write_scan_report

        write_scan_report(reviews, report)
    if summary:
        from symevidence.batch.output import table_writer
        from symevidence.tables.table import Dialect

        with table_writer(summary, Dialect()) as write:
            write(list(reviews[0].row()))
            for review in reviews:
                write(list(review.row().values()))
    outcomes = [outcome for review in reviews for outcome in review.outcomes]
    if claims and outcomes:
        from symevidence.files import write_text
        from symevidence.scan import claims_text

        write_text(claims, claims_text(outcomes))
    elif claims:
        click.echo(f"Note: there is nothing to write to {claims}.", err=True)


def _show(reviews: "list[Review]", whole: bool, as_json: bool) -> None:
    if all(review.error and not review.outcomes for review in reviews):
        return
    if as_json:
        echo_json([outcome.to_json() for review in reviews for outcome in review.outcomes])
    else:
        from symevidence.reports.scan.terminal import print_reviews

        print_reviews(reviews, whole)
