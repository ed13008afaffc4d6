"""Equations that stay within the margins: parts of a long formula are given names and stated below it."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import sympy
from sympy.core.symbol import Str

from symevidence.render.arrange import PartName, arrange_product
from symevidence.render.latex import bracket, expression_latex, is_sum
from symevidence.render.measure import boxes, break_lines, width
from symevidence.render.notation import (
    ASSOCIATIVE,
    RangeSet,
    Shown,
    Solution,
    for_display,
    rebuilt,
    replaced,
    with_products,
)
from symevidence.special.samples import OverSample

ARTICLE_WIDTH = 32.0  # ems in a line of LaTeX's standard classes, at any of their type sizes
_RELATION_WIDTH = 1.5
_INDENT = 2.5
_NAME_WIDTH = 1.5
_MAX_PRODUCT_ROWS = 3
_TRIED = 8  # candidates for a name whose effect is measured, at each turn
_SOLUTION = r"\text{{the }} {1} \in \left({2}, {3}\right) \text{{ with }} {0} = 0"


@dataclass(frozen=True)
class Display:
    """Rows of an aligned equation, each a left and a right part. Any medium with LaTeX math can show it."""

    rows: tuple[tuple[str, str], ...]

    def aligned(self) -> str:
        return " \\\\\n".join(f"{left} &{right}".strip() for left, right in self.rows)

    def line(self) -> str:
        return " ".join(self.rows[0]).strip()

    def latex(self) -> str:
        if len(self.rows) == 1:
            return f"\\[ {self.line()} \\]"
        return f"\\begin{{align*}}\n{self.aligned()}\n\\end{{align*}}"


@dataclass(frozen=True)
class Equation:
    """An equation, and the definitions of the names that it introduces."""

    display: Display
    definitions: tuple[Display, ...] = ()


class Layout:
    """Sets the equations of one derivation, so that a name keeps its meaning throughout."""

    def __init__(self, formulas: list[sympy.Basic], line_width: float) -> None:
        self._line_width = line_width
        self._names: dict[sympy.Basic, PartName] = {}
        self._depends_on: dict[sympy.Basic, set[sympy.Basic]] = {}
        self._mentioned: list[PartName] = []  # in order; the first `_defined` of them have been stated
        self._defined = 0
        symbols = {symbol for formula in formulas for symbol in formula.atoms(sympy.Symbol)}
        self._taken = {symbol.name for symbol in symbols if not symbol.is_Dummy}
        self._variables = {
            for_display(variable, self._taken)
            for formula in formulas
            for node in sympy.preorder_traversal(formula)
            for variable in getattr(node, "bound_symbols", ())
        }
        initials = {symbol.name[:1] for symbol in symbols}
        self._letters = {
            kind: next((letter for letter in letters if letter not in initials), last_resort)
            for kind, letters, last_resort in ((False, "ACDGJUVWXYZ", r"\Xi"), (True, "SRE", r"\Omega"))
        }
        self._used: Counter[str] = Counter()

    def equation(self, left: sympy.Basic | None, right: sympy.Basic) -> Equation:
        """`left = right`, or `right` alone. Names from earlier equations are used without being restated."""
        display = self._display(None if left is None else self._prepared(left), self._prepared(right))
        self._mention(display)
        definitions = []
        while self._defined < len(self._mentioned):
            name = self._mentioned[self._defined]
            self._defined += 1
            definitions.append(self._mention(self._definition(name)))
        return Equation(display, tuple(definitions))

    def restate_names(self) -> None:
        """Have the next equation stand by itself."""
        self._mentioned, self._defined = [], 0

    def _mention(self, display: Display) -> Display:
        written = display.aligned()
        self._mentioned += [n for n in self._names.values() if n.name in written and n not in self._mentioned]
        return display

    def _prepared(self, formula: sympy.Basic) -> sympy.Basic:
        def with_names(node: sympy.Basic) -> sympy.Basic:
            node = rebuilt(node, tuple(map(with_names, node.args)))
            return self._name(node) if isinstance(node, RangeSet | Solution) else node

        return with_names(with_products(for_display(formula, self._taken)))

    def _definition(self, name: PartName) -> Display:
        part = next(part for part, known in self._names.items() if known == name)
        if not isinstance(part, Solution):
            return self._display(name, part)
        return self._display(name, Shown(Str(_SOLUTION), *part.args))

    def _display(self, left: sympy.Basic | None, right: sympy.Basic) -> Display:
        if left is None:
            rows = self._rows(right, self._line_width - _INDENT)
            return Display((("", rows[0]), *(("", rf"\quad {row}") for row in rows[1:])))
        left_latex, right_latex = _latex(left), _latex(right)
        if width(left_latex) + _RELATION_WIDTH + width(right_latex) <= self._line_width:
            return Display(((left_latex, f"= {right_latex}"),))
        if width(left_latex) <= self._line_width / 4:
            first, *rest = self._rows(right, self._line_width - width(left_latex) - _INDENT)
            return Display(((left_latex, f"= {first}"), *(("", rf"\quad {row}") for row in rest)))
        above = self._rows(left, self._line_width - _INDENT)
        first, *rest = self._rows(right, self._line_width - 2 * _INDENT)
        if not rest and len(above) == 1 and width(above[0] + "=" + first) <= self._line_width:
            return Display(((above[0], f"= {first}"),))
        below = [rf"\quad = {first}", *(rf"\qquad {row}" for row in rest)]
        return Display(tuple(("", row) for row in above + below))

    def _rows(self, expr: sympy.Basic, limit: float) -> list[str]:
        if _width(expr) > limit:
            expr = replaced(expr, {part: name for part, name in self._names.items() if part != expr})
        if expr.is_Mul and _width(expr) > limit and (rows := _product_rows(expr, limit)):
            return rows
        while not _fits(expr, limit) and (part := self._part_to_name(expr, limit)) is not None:
            expr = replaced(expr, {part: self._name(part)})
        if expr.func in ASSOCIATIVE and max(box.width for box in boxes(_latex(expr))) > limit:
            middle = len(expr.args) // 2  # a fraction with a great many factors
            halves = (expr.func(*half, evaluate=False) for half in (expr.args[:middle], expr.args[middle:]))
            expr = expr.func(*map(self._name, halves), evaluate=False)
        return break_lines(_latex(expr), limit)

    def _part_to_name(self, expr: sympy.Basic, limit: float) -> sympy.Basic | None:
        """The part whose name saves most, counting repeats, with a preference for one that fits a line."""
        nodes = Counter(node for arg in expr.args for node in sympy.preorder_traversal(arg))
        parts = [
            n for n in nodes if isinstance(n, sympy.Expr) and _width(n) > (4 if n.args else 6) * _NAME_WIDTH
        ]
        parts = [part for part in parts if not isinstance(part, PartName)]
        parts = [part for part in parts if _latex(part) != _latex(expr) and not _is_reciprocal(part)]
        if expr.is_Add:
            parts = [part for part in parts if any(_width(t) > limit and t.has(part) for t in expr.args)]
        room = self._line_width - 2 * _INDENT - _NAME_WIDTH

        def merit(part: sympy.Basic) -> tuple[bool, float]:
            return _width(part) <= room, nodes[part] * (_width(part) - _NAME_WIDTH)

        def without(part: sympy.Basic) -> sympy.Basic:
            return replaced(expr, {part: PartName(r"A_{1}(x)" if self._variables_of(part) else "A_{1}")})

        if len(expr.args) > 4 * _TRIED and not expr.is_Add:
            return None
        # A very long part is named at once, and then set by itself.
        too_wide = sorted((part for part in parts if _width(part) > 2 * room), key=_width, reverse=True)
        printed = (
            p for p in too_wide + sorted(parts, key=merit, reverse=True) if _latex(without(p)) != _latex(expr)
        )
        best = list(islice(printed, _TRIED))
        if not best or best[0] in too_wide:
            return next(iter(best), None)
        enough = [p for p in best if merit(p)[0] == merit(best[0])[0] and _fits(without(p), limit)]
        # Of those that are enough, the smallest hides least.
        return min(enough, key=lambda part: (-nodes[part], _width(part))) if enough else best[0]

    def _name(self, part: sympy.Basic) -> PartName:
        if part not in self._names:
            variables = self._variables_of(part)
            arguments = f"({', '.join(sorted(map(_latex, variables)))})" if variables else ""
            is_solution = isinstance(part, Solution)
            stem = f"{{{_latex(part.args[1])}}}" if is_solution else self._letters[isinstance(part, RangeSet)]
            self._used[stem] += 1
            index = "" if is_solution and self._used[stem] == 1 else f"_{{{self._used[stem]}}}"
            name = self._names[part] = PartName(stem + index + "^{*}" * is_solution + arguments)
            self._depends_on[name] = variables
        return self._names[part]

    def _variables_of(self, part: sympy.Basic) -> set[sympy.Basic]:
        """The variables of enclosing integrals, sums and sets on which the part depends."""
        if part.is_Symbol:
            return self._depends_on.get(part, {part} & self._variables)
        inner = set().union(*map(self._variables_of, part.args))
        return inner - set(getattr(part, "bound_symbols", ()))


@lru_cache(maxsize=4096)
def _latex(expr: sympy.Basic) -> str:
    return expression_latex(expr)


@lru_cache(maxsize=4096)
def _width(expr: sympy.Basic) -> float:
    return width(_latex(expr))


def _product_rows(expr: sympy.Expr, limit: float) -> list[str] | None:
    """A long product as a few shorter ones, each a row, if its factors are short enough."""
    product = arrange_product(expr)
    above, below, beside = list(product.above), list(product.below), list(product.beside)
    rows: list[str] = []

    def written(top: list[sympy.Expr], bottom: list[sympy.Expr]) -> str:
        lowered = (sympy.Pow(factor, -1, evaluate=False) for factor in bottom)
        row = sympy.Mul(*top, *lowered, evaluate=False)
        runs_on = row.has(sympy.Sum) or (not bottom and any(isinstance(f, OverSample) for f in top))
        return bracket(_latex(row)) if is_sum(row) or runs_on else _latex(row)

    while above or below or beside:
        top: list[sympy.Expr] = []
        bottom: list[sympy.Expr] = []
        while above and width(written([*top, above[0]], bottom)) + _RELATION_WIDTH <= limit:
            top.append(above.pop(0))
        while below and width(written(top, [*bottom, below[0]])) + _RELATION_WIDTH <= limit:
            bottom.append(below.pop(0))
        while beside and not above and width(written([*top, beside[0]], bottom)) + _RELATION_WIDTH <= limit:
            top.append(beside.pop(0))
        if not (top or bottom) or len(rows) == _MAX_PRODUCT_ROWS:
            return None
        rows.append((r"\times " if rows else "-" * product.negative) + written(top, bottom))
    return rows


def _fits(expr: sympy.Basic, limit: float) -> bool:
    """A sum may run over several rows, so only its terms must fit."""
    return (
        all(_width(term) + _RELATION_WIDTH <= limit for term in expr.args)
        if expr.is_Add
        else _width(expr) <= limit
    )


def _is_reciprocal(expr: sympy.Basic) -> bool:
    return bool(expr.is_Pow and expr.exp.is_Rational and expr.exp < 0)
