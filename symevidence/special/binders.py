"""Numbers and sets that are defined by a property: roots, maxima, level sets and their probabilities."""

from typing import ClassVar

from sympy import Basic, Expr, Symbol, sympify
from sympy.printing.printer import Printer

from symevidence.special.variables import free_symbols


class Binder(Expr):
    """A node that binds a variable. It prints by two templates, whose fields are its arguments."""

    is_commutative = True
    is_number = False
    bound_positions: ClassVar[tuple[int, ...]] = (1,)
    latex_template: ClassVar[str]
    text_template: ClassVar[str]

    def __new__(cls, *arguments: object) -> "Binder":
        # Strict: Python numbers and tuples are converted, and text is refused.
        return super().__new__(cls, *(sympify(argument, strict=True) for argument in arguments))

    @property
    def bound_symbols(self) -> list[Symbol]:
        return [self.args[position] for position in self.bound_positions]

    @property
    def free_symbols(self) -> set[Basic]:
        return set().union(*map(free_symbols, self.args)) - set(self.bound_symbols)

    def _eval_subs(self, old: Basic, new: Basic) -> Basic | None:
        return self if old in self.bound_symbols else None

    def _eval_is_extended_real(self) -> bool:
        return True

    def _fields(self, printer: Printer, latex: bool) -> list[str]:
        return [printer._print(argument) for argument in self.args]

    def _latex(self, printer: Printer) -> str:
        return self.latex_template.format(*self._fields(printer, True))

    def _sympystr(self, printer: Printer) -> str:
        return self.text_template.format(*self._fields(printer, False))


class Root(Binder):
    """Root(expr, x, lo, hi): the only zero of expr in (lo, hi). Its uniqueness is proved."""

    latex_template = r"\left[{1} \in \left({2}, {3}\right) : {0} = 0\right]"
    text_template = "root({0}, {1}, {2}, {3})"


class LeastSign(Binder):
    """LeastSign(expr, x, lo, hi): 1 if expr is nowhere negative in (lo, hi), and otherwise -1."""

    latex_template = r"\mathrm{{sign}} \inf_{{{2} < {1} < {3}}} \left[{0}\right]"
    text_template = "sign(inf({0}, over {1} in ({2}, {3})))"


class OneSidedLimit(Binder):
    """OneSidedLimit(expr, x, point, side): from above if the side is 1, and from below if it is -1."""

    latex_template = r"\left[\lim_{{{1} \to {{{2}}}^{{{3}}}}} {0}\right]"
    text_template = "limit({0}, {1} -> {2}{3})"

    def _fields(self, printer: Printer, latex: bool) -> list[str]:
        return [*super()._fields(printer, latex)[:3], "+" if self.args[3] > 0 else "-"]


class Crossing(Binder):
    """Crossing(expr, x, lo, hi): the largest x in [lo, hi] with expr <= 0, for expr that rises with x."""

    latex_template = r"\sup\left\{{{1} \in \left({2}, {3}\right) : {0} \le 0\right\}}"
    text_template = "sup{{{1} in ({2}, {3}): {0} <= 0}}"


class Peak(Binder):
    """Peak(pieces, x): the supremum of a positive function, given as pieces (expr, lo, hi)."""

    latex_template = r"\left[\sup_{{{1}}} {0}\right]"
    text_template = "sup({0}, over {1})"

    def _fields(self, printer: Printer, latex: bool) -> list[str]:
        pieces, x = self.args
        row = r"{0} \mbox{{ on }} \left({1}, {2}\right)" if latex else "{0} on ({1}, {2})"
        rows = [row.format(*map(printer._print, piece)) for piece in pieces]
        return ["; ".join(rows), printer._print(x)]


class ArgMax(Peak):
    """ArgMax(pieces, x): where the supremum is. The evaluator proves that there is one such place."""

    latex_template = r"\left[\arg\max_{{{1}}} {0}\right]"
    text_template = "argmax({0}, over {1})"


class PeakAverage(Binder):
    """PeakAverage(f, d, hi, total, lo=0): the supremum of total/d on (lo, hi), where f is total's slope."""

    latex_template = r"\left[\sup_{{{4} < {1} < {2}}} \frac{{{3}}}{{{1}}}\right]"
    text_template = "sup(({3})/{1} on ({4}, {2}), over {1})"

    def __new__(cls, f: Expr, d: Symbol, hi: Expr, total: Expr, lo: Expr | int = 0) -> Binder:
        return super().__new__(cls, f, d, hi, total, lo)


class Span(Binder):
    """Span(lo, hi): an interval that is not empty."""

    bound_positions = ()
    latex_template = r"\left[{0},\; {1}\right]"
    text_template = "[{0}, {1}]"


class LevelSet(Binder):
    """LevelSet(f, x, lo, hi, level, anchors): where f > level in (lo, hi).

    `anchors` holds at most one point, at which f equals the level exactly.
    """

    relation = ">"
    latex_template = r"\left\{{{1} \in \left({2}, {3}\right) : {0} RELATION {4}\right\}}"
    text_template = "{{{1} in ({2}, {3}): {0} RELATION {4}}}"

    def describe(self, printer: Printer, latex: bool, inside: bool) -> str:
        relation = self.relation if inside else {">": "<=", ">=": "<"}[self.relation]
        if latex:
            relation = {"<=": r"\le", ">=": r"\ge"}.get(relation, relation)
        template = self.latex_template if latex else self.text_template
        return template.replace("RELATION", relation).format(*self._fields(printer, latex))

    def _latex(self, printer: Printer) -> str:
        return self.describe(printer, True, True)

    def _sympystr(self, printer: Printer) -> str:
        return self.describe(printer, False, True)


class UnimodalSet(LevelSet):
    """UnimodalSet(f, x, lo, hi, level, anchors, guess, closed, rises, falls): f > level, or >= if closed.

    f is known to rise and then fall, so its values at points settle the set. x may be an integer. The top
    is near `guess`; `rises` or `falls` is false where f is known to do only the other.
    """

    @property
    def relation(self) -> str:  # type: ignore[override]
        return ">=" if self.args[7] else ">"


class Parts(Binder):
    """Parts(*sets): the union of sets that are in order and do not overlap."""

    bound_positions = ()

    def _latex(self, printer: Printer) -> str:
        return r" \cup ".join(self._fields(printer, True)) or r"\emptyset"

    def _sympystr(self, printer: Printer) -> str:
        return " U ".join(self._fields(printer, False)) or "{}"


class SetMass(Binder):
    """SetMass(level_set, inside, density, a, b, mass[, whole]): the integral or sum of density over a set.

    It is over the rest of the range if `inside` is false. `mass` is that of the interval from a to b, and
    `whole` that of the whole range.
    """

    bound_positions = (3, 4)

    @property
    def bound_symbols(self) -> list[Symbol]:
        return [self.args[0].args[1], *super().bound_symbols]

    def _latex(self, printer: Printer) -> str:
        level_set, inside, density = self.args[:3]
        x, where = printer._print(level_set.args[1]), level_set.describe(printer, True, bool(inside))
        body = printer.parenthesize(density, 50, strict=True)
        total = rf"\sum_{{{x} \in S}} {body}" if level_set.args[1].is_integer else rf"\int_S {body}\, d{x}"
        return rf"\left[{total},\; S = {where}\right]"

    def _sympystr(self, printer: Printer) -> str:
        level_set, inside, density = self.args[:3]
        total = "sum" if level_set.args[1].is_integer else "integral"
        return f"{total}({printer._print(density)}, {level_set.describe(printer, False, bool(inside))})"
