"""symevidence eval"""

from decimal import Decimal
from typing import TYPE_CHECKING, Any

import click

from symevidence.cli.arguments import (
    data_file,
    digits_option,
    echo_json,
    flag_for,
    given,
    json_option,
    problem_options,
)
from symevidence.errors import InputError, SymevidenceError, unknown_name
from symevidence.options import OPTIONS

if TYPE_CHECKING:
    from symevidence.formula.value import Region, Value


@click.command("eval", short_help="Compute quantities with proved digits.")
@click.argument("quantities", metavar="QUANTITY...", nargs=-1, required=True)
@problem_options
@digits_option
@json_option
def command(quantities: tuple[str, ...], digits: int, as_json: bool, **flags: str | None) -> None:
    """Compute each QUANTITY, such as bf10, bf01, posterior_null, rb, strength, ev or p_value.

    Every digit is proved and correctly rounded. An option goes to the quantities that take it.

    \b
    Example:
      symevidence eval bf10 p_value --model "t(t=2.5, n1=50)" --prior "cauchy(0, 0.707)" --null 0
    """
    from symevidence.files import check_outputs

    problem = given(flags)
    check_outputs([], [data_file(flags)])
    names = [name.lower() for name in quantities]
    problems = _problem_for_each(names, problem)
    results = [(name, _evaluate(name, problems[name], digits, len(names) > 1)) for name in names]
    if as_json:
        echo_json([_entry(name, result) | _caveat(name) for name, result in results])
        return
    width = max(map(len, names))
    for name, result in results:
        click.echo(f"{name:{width}} = {result}" + "".join(f"  ({text})" for text in _caveat(name).values()))


def _caveat(name: str) -> dict[str, str]:
    from symevidence.evidence import QUANTITIES

    return {"caveat": caveat} if (caveat := QUANTITIES[name].caveat) else {}


def _problem_for_each(names: list[str], problem: dict[str, str]) -> dict[str, dict[str, str]]:
    from symevidence.evidence import QUANTITIES

    for name in names:
        if name not in QUANTITIES:
            raise unknown_name("quantity", name, QUANTITIES)
    for option in OPTIONS:
        if option in problem and not any(option in QUANTITIES[name].options for name in names):
            takers = [name for name, quantity in QUANTITIES.items() if option in quantity.options]
            raise InputError(
                f"{flag_for(option)} is not an option of {', '.join(names)}; it is for {', '.join(takers)}"
            )
    return {
        name: {
            key: text
            for key, text in problem.items()
            if key not in OPTIONS or key in QUANTITIES[name].options
        }
        for name in names
    }


def _evaluate(name: str, problem: dict[str, Any], digits: int, one_of_several: bool) -> "Value | Region":
    from symevidence.formula.api import evaluate

    try:
        return evaluate(name, digits=digits, **problem)
    except SymevidenceError as error:
        if one_of_several:
            raise type(error)(f"{name}: {error}") from error
        raise


def _entry(name: str, result: "Value | Region") -> dict[str, object]:
    from symevidence.formula.value import Value

    def fields(value: Value) -> dict[str, str]:
        return {"value": str(value), "lower": _text(value.lower), "upper": _text(value.upper)}

    if isinstance(result, Value):
        return {"quantity": name, **fields(result)}
    ends = [(fields(lo), fields(hi)) for lo, hi in result.intervals]
    return {"quantity": name} | {
        key: [[lo[key], hi[key]] for lo, hi in ends] for key in ("value", "lower", "upper")
    }


def _text(end: Decimal) -> str:
    return f"{end:g}".replace("Infinity", "inf")
