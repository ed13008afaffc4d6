"""Flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from symevidence.limits import DEFAULT_DIGITS, MAX_DIGITS
from symevidence.options import OPTIONS

Command = TypeVar("Command", bound=Callable[..., Any])

_PROBLEM_FLAGS = {
    "model": 'A model with its data, such as "t(t=2.5, n1=50)"; or statements: "y ~ normal(mu, sigma)".',
    "data": 'For statements: text such as "y = [1.2, 0.4]; k = 8", or a CSV, TSV or .xlsx file.',
    "prior": 'Such as "cauchy(0, sqrt(2)/2)" or flat; or statements: "mu ~ normal(0, 1); sigma ~ jeffreys".',
    "null": 'A point such as 0, an interval such as "[-0.1, 0.1]", or relations: "mu = 0", "p1 < p2".',
    "alternative": "two-sided (the default), greater or less.",
}

OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Write JSON to standard output.")


def digits_flag(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--digits",
        type=click.IntRange(1, MAX_DIGITS),
        default=default,
        show_default=True,
        metavar="N",
        help="Significant digits, all proved.",
    )


digits_option = digits_flag(DEFAULT_DIGITS)


def problem_options(command: Command) -> Command:
    """Add --model, --data, --prior, --null, --alternative and a flag for each option of a quantity.

    Each reaches the command as a keyword argument: the text as typed, or None.
    """
    flags = _PROBLEM_FLAGS | {name: option.summary for name, option in OPTIONS.items()}
    for name, summary in reversed(flags.items()):
        command = click.option(flag_for(name), name, help=summary)(command)
    return command


def flag_for(name: str) -> str:
    return "--" + name.replace("_", "-")


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """The problem's flags that were typed. There must be a model among them."""
    if flags["model"] is None:
        raise click.UsageError("Missing option '--model'.")
    return {name: text for name, text in flags.items() if text is not None}


def data_file(flags: dict[str, Any]) -> Path | None:
    """The file that --data names, if it names one."""
    from symevidence.problem.data import file_named

    return file_named(flags.get("data"))


def echo_json(entries: object) -> None:
    import json

    click.echo(json.dumps(entries, indent=2))
