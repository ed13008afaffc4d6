"""symevidence anova"""

import click

from symevidence.cli.arguments import digits_flag, echo_json, json_option


@click.command("anova", short_help="Print an ANOVA's model comparison and analysis of effects.")
@click.option(
    "--model", required=True, help='Such as "anova(between={A: 2, B: 3}, n=12, f={A: 9, B: 2, A*B: 1})".'
)
@click.option(
    "--prior", default="jzs", show_default=True, help='Or with other scales: "jzs(fixed=1, random=1)".'
)
@click.option(
    "--models", default="all", show_default=True, help="Judge each effect across all or matched models."
)
@digits_flag(default=6)
@json_option
def command(model: str, prior: str, models: str, digits: int, as_json: bool) -> None:
    """Compare every model with the null, and give each effect's inclusion Bayes factor, as in JASP.

    Copy the F values or the sums of squares from a classical ANOVA. n is the size of each group.

    \b
    Example:
      symevidence anova --model "anova(within={A: 3}, n=20, ss={A: 9.2, subject: 199, A*subject: 38})"
    """
    from symevidence.formula.anova_tables import anova_tables

    tables = anova_tables(model, prior, models, digits)
    if not as_json:
        click.echo(str(tables))
        return
    echo_json(
        {
            "models": [_texts(row._asdict()) for row in tables.models],
            "effects": [_texts(row._asdict()) for row in tables.effects],
        }
    )


def _texts(row: dict[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in row.items()}
