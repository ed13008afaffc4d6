"""symevidence derive"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symevidence.cli.arguments import (
    OUTPUT_FILE,
    data_file,
    digits_option,
    given,
    json_option,
    problem_options,
)

if TYPE_CHECKING:
    from sympy import Basic

    from symevidence.formula.formula import Formula
    from symevidence.render.account import Account


@click.command("derive", short_help="Derive a formula, step by step.")
@click.argument("quantity")
@problem_options
@click.option("--rename", metavar="OLD=NEW,...", help="Other names for symbols, such as theta=mu.")
@click.option("--limit", metavar="'N -> POINT'", help="Take a limit, such as 'n -> inf'.")
@click.option(
    "--first", "count", type=click.IntRange(1), help="With --limit, keep this many terms of the expansion."
)
@digits_option
@click.option("--latex", is_flag=True, help="Write LaTeX that needs only amsmath.")
@click.option("--document", is_flag=True, help="Write a whole LaTeX document.")
@click.option(
    "-o",
    "--output",
    type=OUTPUT_FILE,
    help="Write to this file. With --latex, or a name that ends in .tex, it is a whole document.",
)
@json_option
def command(
    quantity: str,
    rename: str | None,
    limit: str | None,
    count: int | None,
    digits: int,
    latex: bool,
    document: bool,
    output: Path | None,
    as_json: bool,
    **flags: str | None,
) -> None:
    """Derive QUANTITY in numbered steps, each with its reason. Any argument may be a symbol.

    \b
    Example:
      symevidence derive bf01 --model "normal(n, xbar, sigma)" --prior "normal(0, tau)" --null 0
    """
    problem = given(flags)
    document = document or (output is not None and (latex or output.suffix.lower() == ".tex"))
    if count and limit is None:
        raise click.UsageError("--first goes with --limit.")
    if as_json and document:
        raise click.UsageError("--json does not go with a LaTeX document.")

    from symevidence.files import check_outputs, write_text
    from symevidence.formula.api import derive

    check_outputs([output], [data_file(flags)])
    formula = derive(quantity.lower(), **problem)
    if limit is not None:
        formula = _in_the_limit(formula, limit, count or 0)
    account = formula.derivation(rename, digits)
    if as_json:
        text = json.dumps([_entry(formula, account)], indent=2)
    else:
        text = account.document() if document else account.latex() if latex else account.text()
    if output is None:
        click.echo(text)
    else:
        write_text(output, text + "\n")


def _in_the_limit(formula: "Formula", text: str, terms: int) -> "Formula":
    from symevidence.theory import limit_of

    symbol, arrow, point = text.replace("→", "->").partition("->")
    if not arrow:
        raise click.UsageError(f"write --limit {text!r} like 'n -> inf'")
    return limit_of(formula, symbol.strip(), point.strip(), terms=terms)


def _entry(formula: "Formula", account: "Account") -> dict[str, object]:
    from symevidence.render import expression_text

    def texts(formulas: Iterable["Basic"]) -> list[str]:
        return [expression_text(part) for part in formulas]

    def listed(steps: Iterable[Any]) -> list[dict[str, object]]:
        return [
            {
                "name": step.name,
                "reason": step.reason,
                "before": expression_text(step.before),
                "after": expression_text(step.after),
                "conditions": texts(step.conditions),
            }
            for step in steps
        ]

    return {
        "quantity": formula.quantity,
        "title": account.title,
        "formula": expression_text(formula.piecewise),
        "latex": formula.latex(),
        "symbols": [symbol.name for symbol in formula.symbols],
        "conditions": texts(formula.requirements),
        "steps": listed(account.steps),
        "numbers": texts((*account.numbers, *account.values)),
        "cases": [
            {
                "formula": expression_text(case.expr),
                "conditions": texts(case.conditions),
                "steps": listed(case.steps),
            }
            for case in formula.cases
        ],
        "left_out": [
            {"conditions": texts(part.conditions), "reason": part.reason} for part in formula.left_out
        ],
    }
