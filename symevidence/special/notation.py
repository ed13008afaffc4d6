"""Names for the sides of a step, and a choice between two values."""

from sympy import AtomicExpr, DiracDelta, Expr, Lt, Piecewise, Symbol, oo
from sympy.printing.printer import Printer

from symevidence.special.variables import depends


class Label(AtomicExpr):
    """A name, such as BF01 or m(x), in LaTeX and in plain text."""

    __slots__ = ("latex", "text")
    is_commutative = True
    is_number = False

    def __new__(cls, latex: str, text: str) -> "Label":
        label = super().__new__(cls)
        label.latex, label.text = latex, text
        return label

    def __getnewargs__(self) -> tuple[str, str]:
        return self.latex, self.text

    def _hashable_content(self) -> tuple[str, str]:
        return self.latex, self.text

    def _latex(self, printer: Printer) -> str:
        return self.latex

    def _sympystr(self, printer: Printer) -> str:
        return self.text


class Either(Expr):
    """Either(quick, safe): two forms of one value. `safe` is shown, and is run if `quick` cancels."""

    is_commutative = True

    def _latex(self, printer: Printer) -> str:
        return printer.parenthesize(self.args[1], 50)

    _sympystr = _latex


class IfLess(Expr):
    """IfLess(a, b, then, otherwise): a Piecewise that is cheap to build and asks sympy nothing."""

    is_commutative = True

    def __new__(cls, a: Expr, b: Expr, then: Expr, otherwise: Expr) -> Expr:
        if then == otherwise or a == b or a == oo or b == -oo:
            return otherwise
        if a.is_Number and b.is_Number:
            return then if a < b else otherwise
        return super().__new__(cls, a, b, then, otherwise)

    def _eval_derivative(self, x: Symbol) -> Expr:
        """It is undefined where the case changes."""
        a, b, then, otherwise = self.args
        jump = DiracDelta(a - b) if depends(a - b, x) else 0
        return IfLess(a, b, then.diff(x), otherwise.diff(x)) + jump

    def as_piecewise(self) -> Expr:
        a, b, then, otherwise = self.args
        if inner := next((side for side in (a, b) if isinstance(side, Piecewise)), None):
            # Its cases go outside. sympy would fold them into the condition, at times without end.
            chosen = (
                (IfLess(*(x.xreplace({inner: row}) for x in self.args)), when) for row, when in inner.args
            )
            rows = ((x.as_piecewise() if isinstance(x, IfLess) else x, when) for x, when in chosen)
            return Piecewise(*rows, evaluate=False)
        return Piecewise((then, Lt(a, b, evaluate=False)), (otherwise, True), evaluate=False)

    def _latex(self, printer: Printer) -> str:
        return printer._print(self.as_piecewise())

    _sympystr = _latex
