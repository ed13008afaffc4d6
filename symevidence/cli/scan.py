"""symevidence scan"""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symevidence.cli.arguments import digits_option, echo_json, json_option

if TYPE_CHECKING:
    from symevidence.claims import Outcome

_READING = ("quantity", "model", "prior", "alternative")


@click.command("scan", short_help="Find and check the Bayes factors and p-values in papers.")
@click.argument("papers", metavar="PAPER...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--prior",
    "priors",
    multiple=True,
    help='The prior that the paper used, such as "cauchy(0, 1)" for t tests or "stretched_beta(1/3)" for '
    "correlations. May be repeated.",
)
@digits_option
@json_option
@click.option(
    "--claims",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write what was found as a claims file, to edit and verify. An edited one is kept.",
)
def command(
    papers: tuple[Path, ...], priors: tuple[str, ...], digits: int, as_json: bool, claims: Path | None
) -> None:
    """Check each PAPER: a .txt, .md, .tex, .docx or .pdf file, or a folder of them.

    Exit status: 0 if every number holds or is consistent, 2 if a paper could not be read, else 1.
    """
    from symevidence.batch.output import replacing
    from symevidence.claims import exit_status
    from symevidence.scan import claims_text, scan

    if claims is not None:
        _check_target(claims)
    unreadable: list[Exception] = []
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", UserWarning)
        outcomes = scan(papers, priors=priors, digits=digits, on_unreadable=unreadable.append)
    if outcomes or not unreadable:
        _show(outcomes, as_json)
    if claims is not None and outcomes:
        with replacing(claims) as draft:
            draft.write_text(claims_text(outcomes), encoding="utf-8")
    elif claims is not None:
        click.echo(f"Note: there is nothing to write to {claims}.", err=True)
    for note in notes:
        click.echo(f"Note: {note.message}", err=True)
    for error in unreadable:
        click.echo(f"Error: {error}", err=True)
    raise SystemExit(2 if unreadable else exit_status(outcomes))


def _check_target(claims: Path) -> None:
    """Refuse before the work, not after it."""
    from symevidence.scan.scanner import is_replaceable

    if not claims.parent.is_dir():
        raise click.BadParameter(f"there is no folder {claims.parent}", param_hint="--claims")
    if claims.is_file() and not is_replaceable(claims):
        raise click.UsageError(
            f"--claims would overwrite {claims}, which was edited or not written by a scan; "
            "choose another name, or delete it"
        )


def _show(outcomes: "list[Outcome]", as_json: bool) -> None:
    if as_json:
        echo_json(list(map(_entry, outcomes)))
    elif not outcomes:
        click.echo("No Bayes factor or p-value was found.")
    else:
        from symevidence.reports.terminal import print_outcomes

        print_outcomes(outcomes, quoting=True)


def _entry(outcome: "Outcome") -> dict[str, Any]:
    reading = {key: text for key in _READING if (text := getattr(outcome.claim, key))}
    return {**outcome.to_json(), "sentence": outcome.claim.note, **reading}
