"""`symevidence plot`: a figure, or the table behind a curve."""

from pathlib import Path

import click
from click.core import ParameterSource

from symevidence.cli.arguments import data_file, digits_option, flag_for, given, problem_options

_EVERY_KIND = ("model", "data", "prior", "null", "alternative", "of", "lo", "hi")
_OPTIONS_OF = {"posterior": (), "rb": ("q",), "surprise": ("reference",)}


@click.command("plot", short_help="Draw a figure, or tabulate a quantity against a symbol.")
@click.argument("kind", type=click.Choice([*_OPTIONS_OF, "curve"], case_sensitive=False), metavar="KIND")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="A .png, .svg or .pdf file; for a curve's table, .csv, .tsv or .xlsx.",
)
@problem_options
@click.option("--from", "lo", metavar="X", help="The left end of the range.")
@click.option("--to", "hi", metavar="X", help="The right end of the range.")
@click.option("--quantity", multiple=True, help="curve: the quantity. Repeat it for several.")
@click.option("--vary", metavar="SYMBOL", help="curve: the symbol. The default is the only one.")
@click.option("--values", metavar="X,Y,...", help="curve: its values, in place of a range.")
@click.option("--points", type=int, metavar="N", help="curve: how many points in the range.")
@click.option("--mark", metavar="CONDITION", help='curve: shade where this holds, such as "bf10 > 3".')
@click.option("--log-x/--linear-x", default=None, help="curve: the default is log for a wide range.")
@click.option("--log-y/--linear-y", default=None, help="curve: the default is log for a wide ratio.")
@digits_option
def command(kind: str, output: Path, **flags: object) -> None:
    """Draw a figure of one of these kinds.

    \b
      posterior  prior and posterior, with the Savage-Dickey ratio
      rb         the relative belief ratio, with the plausible region
      surprise   the surprise function, with the tangential set; on the
                 simplex for --null hardy_weinberg
      curve      any quantity against a symbol in the problem

    \b
    Examples:
      symevidence plot posterior --model "binomial(n=20, k=15)" --prior "beta(1, 1)" \\
          --null 0.5 -o posterior.pdf
      symevidence plot curve --quantity bf10 --model "t(t=2.5, n1=50)" \\
          --prior "cauchy(0, r)" --null 0 --from 0.05 --to 2 -o width.png
    """
    source = click.get_current_context().get_parameter_source
    stated = {name: flag for name, flag in given(flags).items() if source(name) != ParameterSource.DEFAULT}
    if kind != "curve":
        for name in sorted(stated.keys() - {*_EVERY_KIND, *_OPTIONS_OF[kind]}):
            raise click.UsageError(f"plot {kind} does not take {flag_for(name)}.")
    elif "quantity" not in stated:
        raise click.UsageError("Missing option '--quantity'.")
    if "values" in stated:
        stated["values"] = [value.strip() for value in stated["values"].strip("[] ").split(",")]

    from symevidence import figures
    from symevidence.batch.output import TABLE_SUFFIXES
    from symevidence.figures.canvas import figure_format
    from symevidence.files import check_outputs

    check_outputs([output], [data_file(flags)])
    if kind == "curve" and output.suffix.lower() in TABLE_SUFFIXES:
        for only_drawn in ("log_y", "mark"):
            stated.pop(only_drawn, None)
        figures.tabulate(**stated).save(output)
    else:
        figure_format(output)  # before the work, not after it
        figures.save_figure(getattr(figures, f"plot_{kind}")(**stated), output)
