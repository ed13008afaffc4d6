"""A formula as LaTeX in the form a textbook prints, for pdflatex with amsmath alone."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter

from symevidence.render.arrange import (
    arrange_product,
    decimal_form,
    has_fraction,
    is_negative,
    node_count,
    ordered_terms,
    oriented,
    over_common_denominator,
    plain_power,
    printable,
    shown_exponent,
    without_sign,
)
from symevidence.render.escape import escape_latex
from symevidence.special import Special
from symevidence.special.samples import Element, OverSample, SampleSize

_OPEN_ENDED = (sympy.Sum, sympy.Product, sympy.Limit, OverSample)  # what follows would read as part of them
_TALL = re.compile(r"\\(?:frac|binom|int|sum|prod|left|begin)(?![a-zA-Z])")
_BEYOND_AMSMATH = re.compile(r"\\(?:mathfrak|mathscr|beth|daleth|gimel|eth|hslash|mho|digamma|varkappa)\b")
_SIMPLE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]{0,11}(?:_[A-Za-z0-9]{1,12})?")
_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2,}")
_NAME_PIECE = 20
_LONGEST_STACKED = 10**36  # a longer fraction is written with a slash, so that it can break
_SMALL_EXPONENT = 7  # nodes; a larger exponent is written with \exp
_OPERATORS = {"log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max"}
_FUNCTIONS = {name: "\\" + name for name in _OPERATORS} | {
    "gamma": r"\Gamma",
    "loggamma": r"\log\Gamma",
    "beta": r"\mathrm{B}",
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "atan": r"\arctan",
}
_RELATIONS = {"==": "=", "!=": r"\neq", "<": "<", "<=": r"\leq", ">": ">", ">=": r"\geq"}


def expression_latex(expr: Any) -> str:
    """`expr` is a sympy object, an int or a Fraction. The result goes in math mode."""
    expr = printable(expr)
    return str(_TextbookPrinter({symbol.name for symbol in expr.atoms(sympy.Symbol)})._print(expr))


def inline_latex(expr: sympy.Basic) -> str:
    """With each fraction written with a slash, to stand inside a name."""
    return _TextbookPrinter({symbol.name for symbol in expr.atoms(sympy.Symbol)})._script(expr)


@lru_cache(maxsize=1024)
def symbol_latex(name: str) -> str:
    """As sympy prints it, with words set as words. A name that sympy would take for LaTeX stays text."""
    if name.endswith("'") and (stem := name.rstrip("'")):
        return "{" + symbol_latex(stem) + "}" + name[len(stem) :]
    if cell := re.fullmatch(r"([A-Za-z]+)_([0-9])_([0-9])", name):
        name = "{}_{}{}".format(*cell.groups())
    if _SIMPLE_NAME.fullmatch(name):
        written = sympy.latex(sympy.Symbol(name))
        if not _BEYOND_AMSMATH.search(written) and "|" not in written and "langle" not in written:
            words = _WORD.sub(lambda word: rf"\mathit{{{word[0]}}}", written)
            words = re.sub(r"\\mathit\{log(\w)(?:log(\w))?\}", _logarithms, words)
            return words.replace(r"\bar{\log", r"\overline{\log").replace(
                r"\bar{\mathit", r"\overline{\mathit"
            )
    pieces = (name[start : start + _NAME_PIECE] for start in range(0, len(name), _NAME_PIECE))
    return "".join(rf"\textit{{{escape_latex(piece, inf)}}}" for piece in pieces) or "{}"


def _logarithms(letters: re.Match[str]) -> str:
    """The statistics of log y are called logybar and S_logylogy."""
    return r" \, ".join(rf"\log {letter}" for letter in letters.groups() if letter)


def is_sum(expr: sympy.Basic) -> bool:
    """Whether it is written as a sum or a difference, as the mass of an interval is."""
    return bool(expr.is_Add) or (isinstance(expr, Special) and expr._latex_template().startswith(r"\left["))


def bracket(body: str) -> str:
    """Brackets that grow only when they must, and turn square around others that have grown."""
    if not _TALL.search(body):
        return f"({body})"
    return rf"\left[{body}\right]" if r"\left(" in body else rf"\left({body}\right)"


class _TextbookPrinter(LatexPrinter):
    def __init__(self, names: set[str]) -> None:
        super().__init__()
        self._e_is_taken, self._names = "e" in names, names
        self._in_script = False

    def _script(self, expr: sympy.Basic) -> str:
        """A superscript or subscript, where a fraction is written with a slash."""
        outer, self._in_script = self._in_script, True
        written = self._print(expr)
        self._in_script = outer
        return str(written)

    def _print_Symbol(self, symbol: sympy.Symbol, style: str = "plain") -> str:
        is_r_squared = symbol.name == "R2" and self._names.isdisjoint(("R", "R0", "R1", "R3"))
        return "R^{2}" if is_r_squared else symbol_latex(symbol.name)

    _print_Dummy = _print_Symbol

    def _print_Rational(self, number: sympy.Rational) -> str:
        sign, form = "-" * (number.p < 0), decimal_form(number)
        if form is None and max(abs(number.p), number.q) > _LONGEST_STACKED:
            return f"{self._print(sympy.Integer(number.p))}/{self._print(sympy.Integer(number.q))}"
        if form is None:
            return sign + self._fraction([sympy.Integer(abs(number.p))], [sympy.Integer(number.q)])
        digits, exponent = form
        if not exponent:
            return sign + digits
        return sign + ("" if digits == "1" else digits + r" \times ") + f"10^{{{exponent}}}"

    def _print_Exp1(self, _: sympy.Expr, exp: None = None) -> str:
        return r"\exp(1)" if self._e_is_taken else "e"

    def _print_exp(self, expr: sympy.exp, exp: None = None) -> str:
        argument = expr.args[0]
        if self._e_is_taken or node_count(argument) > _SMALL_EXPONENT or has_fraction(argument):
            return self._apply(r"\exp", argument)
        return f"e^{{{self._script(argument)}}}"

    def _print_Add(self, expr: sympy.Add, order: None = None) -> str:
        if (fraction := over_common_denominator(expr)) is not None:
            return self._print_Mul(fraction)
        written = ""
        for term in ordered_terms(expr):
            unsigned = without_sign(term)
            body = (
                bracket(self._print(unsigned))
                if is_sum(unsigned) and (unsigned.is_Add or is_negative(term))
                else self._print(unsigned)
            )
            written += (" - " if is_negative(term) else " + ") + body
        return ("-" if written[1] == "-" else "") + written[3:]

    def _print_Mul(self, expr: sympy.Expr) -> str:
        product = arrange_product(expr)
        sign = "-" * product.negative
        if not product.below:
            return sign + self._row(product.above + product.beside)
        # A quotient of two large things, such as integrals, reads best as one fraction.
        if self._in_script or (
            not product.above and any(node_count(f) > 8 and f.args for f in product.below if not f.is_Pow)
        ):
            return sign + self._fraction(product.above + product.beside, product.below)
        fraction = self._fraction(product.above, product.below)
        beside = self._row(product.beside) if product.beside else ""
        return sign + (r" \, " if beside.startswith("{}") else " ").join(filter(None, [fraction, beside]))

    def _fraction(self, above: Sequence[sympy.Expr], below: Sequence[sympy.Expr]) -> str:
        if self._in_script:
            denominator = self._row(below)
            if len(below) > 1 or r"\times" in denominator:
                denominator = bracket(denominator)
            return f"{self._row(above)}/{denominator}"
        top, bottom = (self._print(side[0]) if len(side) == 1 else self._row(side) for side in (above, below))
        top, bottom = (r"\displaystyle " * (r"\int" in top + bottom) + side for side in (top, bottom))
        return rf"\frac{{{top}}}{{{bottom}}}"

    def _row(self, factors: Sequence[sympy.Expr]) -> str:
        written = ""
        for index, factor in enumerate(factors):
            body = self._print(factor)
            runs_on = isinstance(factor, _OPEN_ENDED) and (self._in_script or index + 1 < len(factors))
            if is_sum(factor) or factor.is_Mul or runs_on:
                body = bracket(body)
            written += _joint(factors[index - 1], body) if index else ""
            written += body
        return written or "1"

    def _print_Pow(self, expr: sympy.Pow) -> str:
        if (plain := plain_power(expr)) is not expr:
            return str(self._print(plain))
        base, exponent = expr.args
        if exponent is sympy.S.Half:
            return rf"\sqrt{{{self._print(base)}}}"
        body = self._print(oriented(base, exponent))
        is_tall_sum = base.is_Add and _TALL.search(body)
        if exponent.is_Rational and exponent < 0 and not is_tall_sum:
            return self._print_Mul(expr)
        if is_tall_sum and exponent == -1:
            body = rf"\left[{body}\right]"
        elif not _stands_as_base(base, body):
            body = bracket(body)
        return f"{body}^{{{self._script(shown_exponent(exponent))}}}"

    def _apply(self, name: str, *arguments: sympy.Basic) -> str:
        body = ", ".join(map(self._print, arguments))
        return name + (rf"\left({body}\right)" if _TALL.search(body) else f"({body})")

    def _print_Function(self, expr: sympy.Function, exp: None = None) -> str:
        name = type(expr).__name__
        if isinstance(expr, sympy.core.function.AppliedUndef):
            return self._apply(symbol_latex(name), *expr.args)
        known = _FUNCTIONS.get(name.lower())
        return self._apply(known or rf"\operatorname{{{escape_latex(name)}}}", *expr.args)

    _print_log = _print_gamma = _print_beta = _print_Min = _print_Max = _print_Function

    def _print_besselk(self, expr: sympy.besselk, exp: None = None) -> str:
        return self._apply(f"K_{{{self._script(expr.order)}}}", expr.argument)

    def _print_besseli(self, expr: sympy.besseli, exp: None = None) -> str:
        return self._apply(f"I_{{{self._script(expr.order)}}}", expr.argument)

    def _print_polygamma(self, expr: sympy.polygamma, exp: None = None) -> str:
        order, argument = expr.args
        return self._apply(r"\psi" + (f"^{{({self._script(order)})}}" if order != 0 else ""), argument)

    def _print_factorial(self, expr: sympy.factorial, exp: None = None) -> str:
        body = self._print(expr.args[0])
        is_plain = isinstance(expr.args[0], sympy.Symbol | Element) or body.isdigit()
        return f"{body if is_plain else bracket(body)}!"

    def _print_binomial(self, expr: sympy.binomial, exp: None = None) -> str:
        return rf"\binom{{{self._print(expr.args[0])}}}{{{self._print(expr.args[1])}}}"

    def _print_Abs(self, expr: sympy.Abs, exp: None = None) -> str:
        body = self._print(expr.args[0])
        return rf"\left|{body}\right|" if _TALL.search(body) else rf"\lvert {body} \rvert"

    def _operand(self, expr: sympy.Expr) -> str:
        return bracket(self._print(expr)) if is_sum(expr) or is_negative(expr) else str(self._print(expr))

    def _print_Integral(self, expr: sympy.Integral) -> str:
        written = self._operand(expr.function)
        for variable, *ends in expr.limits:
            scripts = "".join(f"{mark}{{{self._script(end)}}}" for mark, end in zip("_^", ends, strict=False))
            written = rf"\int{scripts} {written} \, d{self._print(variable)}"
        return written

    def _print_Sum(self, expr: sympy.Sum | sympy.Product) -> str:
        written = self._operand(expr.function)
        sign = r"\sum" if isinstance(expr, sympy.Sum) else r"\prod"
        for variable, lo, hi in expr.limits:
            written = (
                f"{sign}_{{{self._print(variable)} = {self._script(lo)}}}^{{{self._script(hi)}}} {written}"
            )
        return written

    _print_Product = _print_Sum

    def _print_Limit(self, expr: sympy.Limit) -> str:
        body, variable, point = expr.args[:3]
        return rf"\lim_{{{self._print(variable)} \to {self._script(point)}}} {self._operand(body)}"

    def _print_Piecewise(self, expr: sympy.Piecewise) -> str:
        cases = (
            rf"\displaystyle {self._print(value)}"
            + (r" & \text{otherwise}" if when is sympy.true else rf" & \text{{if }} {self._print(when)}")
            for value, when in expr.args
        )
        has_tall_rows = any(len(value.atoms(sympy.Integral)) > 1 for value, _ in expr.args)
        gap = rf" \\[{5 if has_tall_rows else 2}ex] "
        return r"\begin{cases} " + gap.join(cases) + r" \end{cases}"

    def _print_Relational(self, expr: sympy.Rel) -> str:
        return f"{self._print(expr.lhs)} {_RELATIONS[expr.rel_op]} {self._print(expr.rhs)}"

    def _print_And(self, expr: sympy.And | sympy.Or) -> str:
        parts = (
            bracket(self._print(a)) if a.func in (sympy.And, sympy.Or) else self._print(a) for a in expr.args
        )
        return rf" \text{{ {type(expr).__name__.lower()} }} ".join(parts)

    _print_Or = _print_And

    def _print(self, expr: Any, **settings: Any) -> str:
        if isinstance(expr, SampleSize):
            return self._apply(r"\operatorname{length}", expr.term.column)
        if isinstance(expr, OverSample):
            return f"{expr.latex_name}_{{{expr.index}}} {self._operand(expr.term)}"
        if (
            isinstance(expr, Special)
            and is_sum(expr)
            and any(argument.has(Special) for argument in expr.args)
        ):
            return self._print_Function(expr)  # written as a difference, it would double at each level
        written = str(super()._print(expr, **settings))
        if isinstance(expr, Special):
            if is_sum(expr):
                written = written.removeprefix(r"\left[").removesuffix(r"\right]")
            small = re.sub(r"\\(?:left|right)(?=[()])", "", written)
            return written if _TALL.search(small) else small
        # sympy names its number sets in blackboard bold, which amsmath lacks.
        return written.replace(r"\mathbb{", r"\mathbf{")


def _stands_as_base(base: sympy.Expr, written: str) -> bool:
    """Whether a superscript can follow without brackets."""
    if base.is_Number:
        return written.replace(".", "").isdigit()
    if base.is_Atom or isinstance(base, Element):
        return "^" not in written and not written.endswith("'")
    return isinstance(base, sympy.gamma | sympy.beta | sympy.binomial | sympy.Abs)


def _joint(before: sympy.Expr, following: str) -> str:
    """What goes between two factors, so that they do not read as one number, word or subscript."""
    if following[0].isdigit():
        return r" \cdot "
    is_root = before.is_Pow and before.exp is sympy.S.Half and not following.startswith(r"\exp")
    is_word = before.is_Symbol and symbol_latex(before.name).startswith((r"\mathit", r"\textit"))
    is_word = is_word or (before is sympy.pi and following.startswith(("(", r"\left(")))  # not the prior
    spaced = before.is_Function or is_root or is_word or following.startswith((r"\mathit", r"\text", "{}"))
    return r" \, " if spaced else " "
