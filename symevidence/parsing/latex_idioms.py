"""Set phrases that are neither a name nor a call: tail probabilities, inner products, indicators of sets."""

from dataclasses import replace
from typing import TYPE_CHECKING

import sympy

from symevidence.parsing import (
    arithmetic,
    latex_calls,
    latex_conditions,
    latex_names,
)
from symevidence.parsing.arithmetic import Scalar, to_sympy
from symevidence.parsing.functions import FUNCTIONS
from symevidence.parsing.latex_tokens import Cursor, spelled, split_at
from symevidence.special.samples import Element, SampleSum

if TYPE_CHECKING:
    from symevidence.parsing.latex_reader import Reader

_TRANSPOSES = ("T", "t", r"\top", r"\intercal")


def read_idiom(reader: "Reader", cursor: Cursor) -> Scalar | None:
    values = (read(reader, cursor) for read in (_tail, _inner_product, _set_indicator))
    return next((value for value in values if value is not None), None)


def _tail(reader: "Reader", cursor: Cursor) -> Scalar | None:
    """P(Z > c), P(|T_nu| > c) or P(chi^2_k <= c): a standard variable against a bound."""
    head, bracket = cursor.peek(), cursor.peek(1)
    signs = [token for token in bracket.children if token.is_mark("<", "<=", ">", ">=")]
    if head.text not in ("P", "Pr", "Pbb", "Prob") or bracket.kind != "bracket" or len(signs) != 1:
        return None
    left, right = split_at(bracket.children, lambda token: token is signs[0])
    is_folded = len(left) > 2 and left[0].is_mark("|") and left[-1].is_mark("|")
    if len(left) == 1 and left[0].text == r"\lvert":
        is_folded, left = True, [left[0], *left[0].children, left[0]]
    variable = Cursor(left[1:-1] if is_folded else left, bracket.end)
    letter = variable.take().text if variable else ""
    scripts = latex_names.take_scripts(reader.text, variable, False)
    power = spelled([scripts.power] if scripts.power else variable.tokens[variable.at :]).removeprefix("^")
    is_standard = letter in (("T", "t", "chi") if scripts.subscript else ("Z",)) and not scripts.marks
    if not is_standard or power != "2" * (letter == "chi") or latex_names.knows(reader, "Z"):
        return None
    if scripts.power and variable:
        return None
    cursor.at += 2
    bound = to_sympy(reader.read(right, bracket.end))
    if is_folded or letter == "chi":
        bound = to_sympy(FUNCTIONS["max"](bound, 0))
    if scripts.subscript is None:
        above = FUNCTIONS["phi"](-bound)
    elif letter == "chi":
        above = FUNCTIONS["gammamass"](to_sympy(reader.inside(scripts.subscript)) / 2, bound / 2, sympy.oo)
    else:
        above = FUNCTIONS["studentmass"](reader.inside(scripts.subscript), bound, sympy.oo)
    above = arithmetic.multiply([above, 1 + (is_folded and letter != "chi")])
    return above if ">" in signs[0].text else arithmetic.add([1, arithmetic.negate(above)])


def _inner_product(reader: "Reader", cursor: Cursor) -> Scalar | None:
    """y^T y, x^\\top y or y'y, of two lists."""
    count = 3 if cursor.peek(1).is_mark("'") else 4
    first, _, *mark, second = (cursor.peek(ahead) for ahead in range(count))
    is_transposed = not mark or (cursor.peek(1).is_mark("^") and spelled(mark) in _TRANSPOSES)
    if not is_transposed or second.kind not in ("letter", "name"):
        return None
    columns = [reader.definitions.column(token.text, False) for token in (first, second)]
    if None in columns:
        return None
    cursor.at += count
    return SampleSum(sympy.Mul(*map(Element, columns)))


def _set_indicator(reader: "Reader", cursor: Cursor) -> Scalar | None:
    """I_{(a, b)}(x), with the interval below and the variable after."""
    head, mark, below, argument = map(cursor.peek, range(4))
    is_interval = [token.kind for token in below.children] == ["bracket"]
    if not (
        head.text in ("1", *latex_calls.INDICATORS)
        and mark.is_mark("_")
        and is_interval
        and argument.children
    ):
        return None
    if argument.kind != "bracket" or not any(token.is_mark(",") for token in below.children[0].children):
        return None
    cursor.at += 4
    condition = (*argument.children, replace(mark, text=r"\in"), *below.children)
    return latex_conditions.read_indicator(reader, replace(argument, children=condition))
