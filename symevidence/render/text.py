"""A formula as plain text that `parse_expression` reads back."""

import sympy
from sympy.printing.str import StrPrinter

from symevidence.render.arrange import (
    arrange_product,
    decimal_form,
    is_negative,
    ordered_terms,
    oriented,
    over_common_denominator,
    plain_power,
    printable,
    shown_exponent,
    without_sign,
)


def expression_text(expr: object) -> str:
    """`expr` is a sympy object, an int or a Fraction."""
    return str(_TextPrinter()._print(printable(expr)))


def case_rows(expr: sympy.Piecewise) -> list[str]:
    return [
        expression_text(value) + (" otherwise" if when is sympy.true else f" if {expression_text(when)}")
        for value, when in expr.args
    ]


class _TextPrinter(StrPrinter):
    def _print_Rational(self, number: sympy.Rational) -> str:
        form = decimal_form(number)
        if form is None:
            return f"{self._print(sympy.Integer(number.p))}/{self._print(sympy.Integer(number.q))}"
        digits, exponent = form
        return "-" * (number.p < 0) + digits + (f"e{exponent}" if exponent else "")

    _print_Integer = _print_Zero = _print_Rational

    def _print_Contains(self, member: sympy.Contains) -> str:
        element, whole = member.args
        return f"{self._print(element)} is {'whole' if whole is sympy.S.Integers else f'in {whole}'}"

    def _print_Infinity(self, _: sympy.Expr) -> str:
        return "inf"

    def _print_NegativeInfinity(self, _: sympy.Expr) -> str:
        return "-inf"

    def _print_Exp1(self, _: sympy.Expr) -> str:
        return "exp(1)"

    def _print_Dummy(self, symbol: sympy.Dummy) -> str:
        return str(symbol.name)

    def _print_Add(self, expr: sympy.Add, order: None = None) -> str:
        if (fraction := over_common_denominator(expr)) is not None:
            return self._print_Mul(fraction)
        written = ""
        for term in ordered_terms(expr):
            body = self._print(without_sign(term))
            if without_sign(term).is_Add:
                body = f"({body})"
            written += (" - " if is_negative(term) else " + ") + body
        return ("-" if written[1] == "-" else "") + written[3:]

    def _print_Mul(self, expr: sympy.Expr) -> str:
        product = arrange_product(expr)
        above, below, beside = (
            [*map(self._factor, f)] for f in (product.above, product.below, product.beside)
        )
        if not above:
            above, beside = beside[:1] or ["1"], beside[1:]
        written = "*".join(above)
        if below:
            written += f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
        return "-" * product.negative + "*".join([written, *beside])

    def _factor(self, expr: sympy.Expr) -> str:
        written = self._print(expr)
        return f"({written})" if expr.is_Add or expr.is_Mul or _is_signed_or_divided(expr) else written

    def _operand(self, expr: sympy.Expr) -> str:
        is_power = expr.is_Pow and expr.exp is not sympy.S.Half
        return f"({self._print(expr)})" if is_power else self._factor(expr)

    def _print_Pow(self, expr: sympy.Pow, rational: bool = False) -> str:
        if (plain := plain_power(expr)) is not expr:
            return str(self._print(plain))
        if expr.exp is sympy.S.Half:
            return f"sqrt({self._print(expr.base)})"
        if expr.exp.is_Rational and expr.exp < 0:
            return self._print_Mul(expr)
        return f"{self._operand(oriented(*expr.args))}^{self._operand(shown_exponent(expr.exp))}"

    def _call(self, name: str, *arguments: sympy.Basic) -> str:
        return f"{name}({', '.join(map(self._print, arguments))})"

    def _print_polygamma(self, expr: sympy.polygamma) -> str:
        return (
            self._call("digamma", expr.args[1]) if expr.args[0] == 0 else self._call("polygamma", *expr.args)
        )

    def _print_Abs(self, expr: sympy.Abs) -> str:
        return self._call("abs", *expr.args)

    def _print_MinMaxBase(self, expr: sympy.Expr) -> str:
        return self._call(type(expr).__name__.lower(), *expr.args)

    def _print_Integral(self, expr: sympy.Integral | sympy.Sum) -> str:
        written = self._print(expr.function)
        for limits in expr.limits:
            written = f"{type(expr).__name__.lower()}({written}, {', '.join(map(self._print, limits))})"
        return str(written)

    _print_Sum = _print_Integral

    def _print_Limit(self, expr: sympy.Limit) -> str:
        body, variable, point = map(self._print, expr.args[:3])
        return f"limit({body}, {variable} -> {point})"

    def _print_Piecewise(self, expr: sympy.Piecewise) -> str:
        return f"({'; '.join(case_rows(expr))})"

    def _print_Relational(self, expr: sympy.Rel) -> str:
        return f"{self._print(expr.lhs)} {expr.rel_op.replace('==', '=')} {self._print(expr.rhs)}"

    def _print_And(self, expr: sympy.And | sympy.Or) -> str:
        parts = (
            f"({self._print(a)})" if a.func in (sympy.And, sympy.Or) else self._print(a) for a in expr.args
        )
        return f" {type(expr).__name__.lower()} ".join(parts)

    _print_Or = _print_And

    def _print_Interval(self, expr: sympy.Interval) -> str:
        opening, closing = "(" if expr.left_open else "[", ")" if expr.right_open else "]"
        return f"{opening}{self._print(expr.start)}, {self._print(expr.end)}{closing}"


def _is_signed_or_divided(expr: sympy.Expr) -> bool:
    if expr.is_Pow:
        return bool(expr.exp.is_Rational and expr.exp < 0)
    return is_negative(expr) or (expr.is_Rational and decimal_form(expr) is None)
