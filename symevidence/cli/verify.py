"""symevidence verify"""

from pathlib import Path

import click

from symevidence.cli.arguments import OUTPUT_FILE, digits_option, echo_json, json_option

_REPORT_SUFFIXES = (".tex", ".md", ".html")


def _check_report(ctx: click.Context, parameter: click.Parameter, report: Path | None) -> Path | None:
    """Refuse before the work, not after it."""
    if report is not None and report.suffix.lower() not in _REPORT_SUFFIXES:
        raise click.BadParameter(f"the name must end in one of {', '.join(_REPORT_SUFFIXES)}")
    return report


@click.command("verify", short_help="Check printed numbers and formulas.")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@digits_option
@json_option
@click.option("--all", "whole", is_flag=True, help="List every claim, however many are right.")
@click.option(
    "--report",
    type=OUTPUT_FILE,
    callback=_check_report,
    help="Also write a report with the derivations: .tex, .md or .html.",
)
def command(paths: tuple[Path, ...], digits: int, as_json: bool, whole: bool, report: Path | None) -> None:
    """Check the claims in each PATH: a claims file, or a folder with .toml files below it.

    Exit status: 0 if every claim got its expected verdict, 2 if a file or a claim is malformed, else 1.
    """
    from symevidence.claims import exit_status, input_files, verify
    from symevidence.files import check_outputs

    check_outputs([report], input_files(*paths))
    outcomes = verify(paths, digits)
    if as_json:
        echo_json([outcome.to_json() for outcome in outcomes])
    else:
        from symevidence.reports.terminal import print_outcomes

        print_outcomes(outcomes, whole=whole)
    if report is not None:
        from symevidence.reports import write_report

        write_report(outcomes, report)
    for outcome in outcomes:
        if outcome.verdict == "error" and not outcome.as_expected:
            click.echo(f"Error: {outcome.source}, claim {outcome.id!r}: {outcome.diagnosis}", err=True)
    raise SystemExit(exit_status(outcomes))
