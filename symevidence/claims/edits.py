"""The one small edit that makes a wrong formula right, if there is one."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice, permutations

import sympy
from sympy import Expr, Integral, Rational, S, Symbol, pi, sqrt

from symevidence.budget import SECOND, spend, spent
from symevidence.calculus.identity.estimates import Draft, Estimates, are_close
from symevidence.parsing.source import BUILD_ERRORS
from symevidence.render import expression_text
from symevidence.render.arrange import node_count
from symevidence.render.notation import rebuilt, replaced
from symevidence.special import IfLess

EDIT_SECONDS = 1  # of work, after which no further edit is tried
_PROOFS = 3
_LARGEST_TERM = 16  # of a fraction that is offered as a missing factor
_LARGEST_SHOWN = 14  # nodes around an edit
_REPLACED = "{} is replaced by {}"
_MULTIPLIED = "it is multiplied by {}"
_FORMULA = sympy.Dummy("formula")
_HALF = S.Half
_SHIFTS = (1, -1, 2, -2)


@dataclass(frozen=True)
class Edit:
    """`template`, with `parts` in its fields, completes "It is right if ...".

    `build` gives the edited formula. Asked for a draft, it leaves out sympy's simplifying, which would take
    most of the time of a search.
    """

    build: Callable[[bool], Expr]
    template: str
    parts: tuple[Expr, ...] = ()
    place: "_Place | None" = None  # where the one part goes, for an edit in one place

    def in_words(self, wrong: Expr, abbreviations: Mapping[str, Expr]) -> str:
        if self.place and _occurrences(node := self.place.node, wrong) == 1:
            if isinstance(node, sympy.exp) and self.parts[0] == 1 / node:
                return f"the sign of the exponent {expression_text(node.exp)} is changed"
            if self.parts[0] == -node and not node.is_Atom:
                return f"the sign of {expression_text(node)} is changed"
        parts = (
            _abbreviated(_shown(self.place, self.parts[0], wrong), abbreviations)
            if self.place
            else self.parts
        )
        return self.template.format(*map(expression_text, parts))


@dataclass(frozen=True)
class _Place:
    node: Expr
    outer: "_Place | None" = None
    index: int = 0

    def put(self, new: Expr, is_draft: bool = False) -> Expr:
        """The part that holds this one, with another in its place."""
        assert self.outer
        node = self.outer.node
        parts = (*node.args[: self.index], new, *node.args[self.index + 1 :])
        if is_draft and node.func in (sympy.Add, sympy.Mul, sympy.Pow, sympy.exp):
            return Draft(node.func, *parts)
        return rebuilt(node, parts) if is_draft else node.func(*parts)

    def whole_with(self, new: Expr, is_draft: bool = False) -> Expr:
        return self.outer.whole_with(self.put(new, is_draft), is_draft) if self.outer else new


def _replaced(expr: Expr, changes: Mapping[Expr, Expr], is_draft: bool) -> Expr:
    return replaced(expr, changes) if is_draft else expr.xreplace(changes)


def find_edit(
    wrong: Expr, right: Expr, points: Sequence[Estimates], is_right: Callable[[Expr], bool]
) -> Edit | None:
    """Edits are sifted in floating point at `points`, and only what `is_right` proves is returned."""
    targets, stop = [point(right) for point in points], spent() + EDIT_SECONDS * SECOND
    tolerance = 1e-4 if wrong.has(Integral) or right.has(Integral) else 1e-9
    if not all(math.isfinite(target) for target in targets):
        return None

    def promising() -> Iterator[Edit]:
        for edit in _edits(wrong, points, targets):
            spend(400)
            if spent() > stop:
                return
            try:
                draft = edit.build(True)
            except BUILD_ERRORS:
                continue
            if all(are_close(at(draft), y, tolerance) for at, y in zip(points, targets, strict=True)):
                yield edit

    for edit in islice(promising(), _PROOFS):
        with suppress(*BUILD_ERRORS):
            if is_right(edit.build(False)):
                return edit
    return None


def _edits(wrong: Expr, points: Sequence[Estimates], targets: Sequence[float]) -> Iterator[Edit]:
    """The likeliest first."""
    symbols = sorted(wrong.free_symbols & set(points[0].symbols), key=str)  # a list is no number

    def outside(pattern: Expr, template: str, *parts: Expr) -> Edit:
        return Edit(partial(_replaced, pattern, {_FORMULA: wrong}), template, parts)

    def throughout(changes: Mapping[Expr, Expr], template: str, *parts: Expr) -> Edit:
        return Edit(partial(_replaced, wrong, changes), template, parts)

    yield outside(1 / _FORMULA, "it is inverted: as printed it is the reciprocal")
    yield outside(-_FORMULA, "its sign is changed")
    yield outside(1 - _FORMULA, "it is taken from 1: as printed it is the complement")
    value = points[0](wrong)
    ratio = targets[0] / value if value else math.nan
    for factor in _constants_near(ratio):
        yield outside(factor * _FORMULA, _MULTIPLIED, factor)
    for x in (x for x in symbols if _occurrences(x, wrong) > 1):
        for new in (x**2, sqrt(x), *(x + shift for shift in _SHIFTS)):
            yield throughout({x: new}, f"{_REPLACED} throughout", x, new)
    places = list(_places(_Place(wrong)))
    for place in places:
        for new in _variants(place.node, (place.outer or place).node, symbols):
            yield Edit(partial(place.whole_with, new), _REPLACED, (new,), place)
    repeated = [place.node for place in places if place.node.args]
    for node in dict.fromkeys(node for node in repeated if repeated.count(node) > 1):
        for new in _variants(node, node, symbols):
            yield throughout({node: new}, f"{_REPLACED} throughout", node, new)
    for x, y in permutations(symbols, 2):
        if x.name < y.name:
            yield throughout({x: y, y: x}, "{} and {} change places", x, y)
    for x in sorted(points[0].symbols, key=str):
        for factor in (x, 1 / x, sqrt(x), 1 / sqrt(x), x**2, x**-2):
            yield outside(factor * _FORMULA, _MULTIPLIED, factor)
    yield outside(_FORMULA**2, "it is squared")
    yield outside(sqrt(_FORMULA), "its square root is taken")


def _constants_near(ratio: float) -> Iterator[Expr]:
    """Small fractions and their roots, times a power of pi or e."""
    if not (math.isfinite(ratio) and 1e-4 < abs(ratio) < 1e4):
        return
    for unit in (
        S.One,
        pi,
        1 / pi,
        sqrt(pi),
        1 / sqrt(pi),
        S.Exp1,
        1 / S.Exp1,
        sqrt(S.Exp1),
        1 / sqrt(S.Exp1),
    ):
        for power in (1, 2):
            rest = abs(ratio / float(unit)) ** power
            near = Fraction(rest).limit_denominator(_LARGEST_TERM)
            if (
                near.numerator <= _LARGEST_TERM
                and are_close(rest, float(near), 1e-4)
                and (near, unit) != (1, 1)
            ):
                yield (1 if ratio > 0 else -1) * Rational(near) ** Rational(1, power) * unit


def _places(place: _Place) -> Iterator[_Place]:
    yield place
    node = place.node
    if node.is_Add or node.is_Mul or node.is_Pow or (node.is_Function and not node.is_Piecewise):
        for index, argument in enumerate(node.args):
            yield from _places(_Place(argument, place, index))
    elif isinstance(node, IfLess):
        yield from _places(_Place(node.args[3], place, 3))
    elif isinstance(node, Integral):
        yield from _places(_Place(node.function, place))


def _variants(node: Expr, parent: Expr, symbols: Sequence[Symbol]) -> Iterator[Expr]:
    is_exponent = parent.is_Pow and node is parent.exp
    is_argument = parent.is_Function and node is not parent
    if (parent.is_Add and node is not parent) or is_exponent or is_argument:
        yield -node
        yield from (node * 2, node / 2)
    if is_exponent or is_argument or node.is_Add:
        yield from (node + shift for shift in (1, -1, _HALF, -_HALF) if is_exponent or node + shift != 0)
    if node.is_Add:
        yield from (node + side * x for x in symbols for side in (1, -1))
    if node.is_Pow and node.base.is_Add and node.exp.is_Rational and abs(node.exp) > 1:  # factors that merged
        one = sympy.sign(node.exp) / node.exp.q
        yield from (node.base ** (node.exp - one) * (node.base + shift) ** one for shift in (1, -1))
    if node.is_Symbol:
        yield from (node**2, sqrt(node), node + 1, node - 1, node + 2, node - 2)
        yield from (other for other in symbols if other != node)
    if parent.is_Mul and node is not parent:
        yield from (S.One, 1 / node) if node != -1 else ()
    if parent.is_Add and node is not parent:
        yield S.Zero
        yield from (node * x**power for x in symbols for power in (1, -1))
    if isinstance(node, sympy.exp):
        yield from (sympy.exp(node.exp * x**power) for x in symbols for power in (1, -1))


def _shown(place: _Place, new: Expr, whole: Expr) -> tuple[Expr, Expr]:
    """The least part around a change that stands only once in the formula, before and after."""
    node = place.node
    while outer := place.outer:
        if outer.node.is_Pow and outer.node.exp == -1 and _occurrences(node, whole) == 1 and not node.is_Atom:
            break
        is_unclear = node.is_Atom or new in (0, 1) or _occurrences(node, whole) > 1
        if not (is_unclear or (node_count(outer.node) <= _LARGEST_SHOWN and not outer.node.is_Mul)):
            break
        node, new, place = outer.node, place.put(new), outer
    return node, new


def _abbreviated(parts: tuple[Expr, ...], abbreviations: Mapping[str, Expr]) -> tuple[Expr, ...]:
    """Before and after, in the source's own names where those make the part before shorter."""
    for name, meaning in reversed(list(abbreviations.items())):
        short = Symbol(re.sub("_?prime", "'", name))
        ways = [{meaning: short}] * (not meaning.is_Atom)
        shift, x = meaning.as_coeff_Add()
        ways += [{x: short - shift}] * bool(shift and x.is_Symbol)
        written = (tuple(part.xreplace(way) for part in parts) for way in ways)
        options = [parts, *(option for option in written if option[1].has(short))]
        parts = min(options, key=lambda option: node_count(option[0]))
    return parts


def _occurrences(part: Expr, whole: Expr) -> int:
    return sum(node == part for node in sympy.preorder_traversal(whole))
