"""Determinants, as the normal integral in many variables gives them."""

from sympy import Dummy, Expr, Matrix, Poly, Tuple
from sympy.printing.printer import Printer

from symevidence.special.binders import Binder


class Determinant(Binder):
    """Determinant(A, B, k): the coefficient of u^k in det(A + u B). Matrices are tuples of rows."""

    bound_positions = ()

    def __new__(cls, first: object, second: object, degree: object) -> Expr:
        """That of numbers is a number."""
        node = super().__new__(cls, first, second, degree)
        first_rows, second_rows, power = node.args
        if not all(cell.is_Rational for row in (*first_rows, *second_rows) for cell in row):
            return node
        u = Dummy()
        pencil = (Matrix(first_rows) + u * Matrix(second_rows)).to_DM()
        return Poly(pencil.domain.to_sympy(pencil.det()), u).nth(int(power))

    def _shown(self, printer: Printer, latex: bool) -> str:
        def matrix(rows: Tuple) -> str:
            cells = [list(map(printer._print, row)) for row in rows]
            if not latex:
                return f"[{', '.join('[' + ', '.join(row) + ']' for row in cells)}]"
            body = r" \\ ".join(" & ".join(row) for row in cells)
            return rf"\left(\begin{{array}}{{{'c' * len(cells)}}} {body} \end{{array}}\right)"

        first, second, degree = self.args
        det = r"\det" if latex else "det"
        if not any(cell != 0 for row in second for cell in row):
            return f"{det}{matrix(first)}" if latex else f"{det}({matrix(first)})"
        pencil = f"{matrix(first)} + u{' ' if latex else '*'}{matrix(second)}"
        return (
            rf"[u^{{{degree}}}] {det}\left[{pencil}\right]"
            if latex
            else f"coefficient(u^{degree}, det({pencil}))"
        )

    def _latex(self, printer: Printer) -> str:
        return rf"\left\{{{self._shown(printer, True)}\right\}}"

    def _sympystr(self, printer: Printer) -> str:
        return self._shown(printer, False)
