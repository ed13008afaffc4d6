"""Lists of data, and sums and extremes over their elements."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm
from typing import ClassVar

from sympy import Expr, S, Symbol
from sympy.core.symbol import Str
from sympy.printing.printer import Printer

from symevidence.special.variables import free_symbols


class Column:
    """The value of a symbol that stands for a list: exact numbers, over one denominator."""

    def __init__(self, numerators: Sequence[int], denominator: int = 1) -> None:
        self.numerators, self.denominator = numerators, denominator

    @classmethod
    def of(cls, numbers: Iterable[int | Fraction]) -> "Column":
        ratios = [number.as_integer_ratio() for number in numbers]
        denominator = lcm(*{bottom for _, bottom in ratios})
        return cls([top * (denominator // bottom) for top, bottom in ratios], denominator)

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, index: int) -> Fraction:
        return Fraction(self.numerators[index], self.denominator)


class Element(Expr):
    """Element(y): y[i], inside a sum or extreme over the sample. It has the sign assumed of the symbol y."""

    is_commutative = True
    is_number = False

    @property
    def column(self) -> Symbol:
        return self.args[0]

    @property
    def index(self) -> str:
        """Only a derivation that is shown has another than i, from `element_at`."""
        return str(self.args[1]) if len(self.args) > 1 else "i"

    def _eval_is_real(self) -> bool:
        return True

    def _eval_is_integer(self) -> bool | None:
        return self.column.is_integer

    def _eval_is_extended_positive(self) -> bool | None:
        return self.column.is_positive

    def _eval_is_extended_nonnegative(self) -> bool | None:
        return self.column.is_nonnegative

    def _eval_derivative(self, x: Symbol) -> Expr:
        return S.Zero

    def _sympystr(self, printer: Printer) -> str:
        return f"{printer._print(self.column)}[{self.index}]"

    def _latex(self, printer: Printer) -> str:
        name = printer._print(self.column)
        return (f"{{{name}}}" if "_" in name else name) + f"_{{{self.index}}}"


def element_at(column: Symbol, index: str) -> Element:
    return Element(column) if index == "i" else Element(column, Str(index))


class OverSample(Expr):
    """A number found from a term at each i. It binds each `Element` in the term that no inner one binds."""

    is_commutative = True
    is_number = False
    text_name: ClassVar[str]
    latex_name: ClassVar[str]

    @property
    def term(self) -> Expr:
        return self.args[0]

    @property
    def index(self) -> str:
        return min((element.index for element in elements_of(self.term)), default="i")

    def with_term(self, term: Expr) -> Expr:
        """The same over another term, which may be the same for every i."""
        return term if elements_of(self.term) and not elements_of(term) else self.func(term)

    def _eval_is_real(self) -> bool:
        return True

    def _eval_is_extended_positive(self) -> bool | None:
        return self.term.is_extended_positive or None

    def _eval_is_extended_nonnegative(self) -> bool | None:
        return self.term.is_extended_nonnegative or None

    def _sympystr(self, printer: Printer) -> str:
        return f"{self.text_name}({printer._print(self.term)})"

    def _latex(self, printer: Printer, exp: str | None = None) -> str:
        term = printer.parenthesize(self.term, 50, strict=True)
        text = rf"\left({self.latex_name}_{{{self.index}}} {term}\right)"
        return text if exp is None else f"{text}^{{{exp}}}"


class SampleSum(OverSample):
    """SampleSum(term): its sum over the sample, whose lists are equally long and not empty."""

    text_name, latex_name = "sum", r"\sum"

    def with_term(self, term: Expr) -> Expr:
        return sum_over_sample(term, self) if elements_of(self.term) else SampleSum(term)

    def _eval_is_integer(self) -> bool | None:
        return self.term.is_integer or None

    def _eval_derivative(self, x: Symbol) -> Expr:
        if x not in free_symbols(self.term):
            return S.Zero
        return sum_over_sample(self.term.diff(x), self)


class SampleMax(OverSample):
    text_name, latex_name = "max", r"\max"


class SampleMin(OverSample):
    text_name, latex_name = "min", r"\min"


class SampleSize(OverSample):
    """SampleSize(Element(y)): the length of y."""

    text_name, latex_name = "count", r"\#"

    def _eval_is_integer(self) -> bool:
        return True

    def _eval_is_extended_positive(self) -> bool:
        return True

    def _eval_derivative(self, x: Symbol) -> Expr:
        return S.Zero


def elements_of(expr: Expr) -> frozenset[Element]:
    """The elements in expr that nothing in it binds."""
    if isinstance(expr, Element):
        return frozenset([expr])
    return frozenset().union(*(() if isinstance(expr, OverSample) else map(elements_of, expr.args)))


def sum_over_sample(term: Expr, sample: OverSample) -> Expr:
    """The sum of a term that may be the same for every i, over the sample of another node."""
    if elements_of(term):
        return SampleSum(term)
    return term * SampleSize(min(elements_of(sample.term), key=str))
