"""symevidence solve"""

from typing import TYPE_CHECKING, Any

import click

from symevidence.cli.arguments import digits_option, echo_json, given, json_option, problem_options

if TYPE_CHECKING:
    from symevidence.formula.solve import Solution


@click.command("solve", short_help="Find the values of a symbol that meet a condition.")
@click.argument("condition")
@click.option("--for", "unknown", required=True, metavar="SYMBOL", help="The symbol to solve for.")
@click.option("--from", "start", metavar="X", help="Search from here, not from the least possible value.")
@click.option("--to", "stop", metavar="X", help="Search up to here.")
@problem_options
@digits_option
@json_option
def command(
    condition: str,
    unknown: str,
    start: str | None,
    stop: str | None,
    digits: int,
    as_json: bool,
    **flags: object,
) -> None:
    """Find every value of a symbol at which CONDITION holds, such as "bf10 > 3" or "power >= 0.8".

    An inequality gives intervals and an equation gives roots, with every digit proved. For a whole number,
    such as a sample size, the answer is the least solution.

    \b
    Example:
      symevidence solve "bf10 > 3" --for r --model "t(2.9, 50)" --prior "cauchy(0, r)" --null 0
    """
    from symevidence.formula.solve import solve

    solution = solve(condition, unknown, start=start, stop=stop, digits=digits, **given(flags))
    if as_json:
        searched = _texts(solution.searched)
        entry = {"condition": condition, "for": solution.unknown, "value": _texts(solution.value)}
        entry |= {"caveat": solution.caveat} if solution.caveat else {}
        echo_json([entry | {"searched": searched, "complete": solution.is_complete}])
    else:
        click.echo(_sentence(solution))


def _texts(value: object) -> Any:
    if value is None:
        return None
    return [_texts(part) for part in value] if hasattr(value, "__iter__") else str(value)


def _sentence(solution: "Solution") -> str:
    if not solution:
        return str(solution)
    return f"{solution.unknown} {'=' if isinstance(solution.value, int | tuple) else 'in'} {solution}"
