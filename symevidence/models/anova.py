"""A balanced ANOVA, from its table: one factor between equal groups, or up to four between and within.

`n` counts the subjects in each between cell. A row of the table is given in `ss`, or in `f`: there, a term's
F is over the error of its own stratum, and a stratum's is over that of the highest. Subjects have random
slopes on each within term but the highest, unless `slopes` is 0.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from sympy import S, Symbol, oo

from symevidence.calculus.families import (
    NOT_NEGATIVE,
    SIZE,
    Argument,
    Kind,
    argument,
    as_text,
    read_argument,
    whole_from,
)
from symevidence.errors import InputError
from symevidence.models.base import Model, Wording
from symevidence.models.factorial import Factorial, Term
from symevidence.parsing.plain import parse_term

_ONE_WAY = ("f", "df1", "df2")
_FACTOR = "A"  # the name that a one-way design gives its factor


def _by_name(kind: Kind, example: str, or_one: bool = False) -> Kind:
    """Numbers of this kind under names. They are held as pairs, which can be hashed."""

    def read(given: Any) -> Any:
        given = parse_term(given) if isinstance(given, str) else given
        if isinstance(given, tuple) and all(isinstance(pair, tuple) and len(pair) == 2 for pair in given):
            given = dict(given)
        if isinstance(given, Mapping):
            return tuple((str(name), read_argument(kind, value, str(name))) for name, value in given.items())
        if or_one and not isinstance(given, tuple | list):
            return read_argument(kind, given, "the value")
        raise InputError(f"expected names with their numbers, such as {example}")

    return replace(kind, read=read)


def _read_size(given: Any) -> Any:
    given = parse_term(given) if isinstance(given, str) else given
    if isinstance(given, tuple | list | Mapping):
        raise InputError("the design must be balanced, with one n for the subjects in every between cell")
    return read_argument(SIZE, given, "the value")


def _read_switch(given: Any) -> str:
    """It is held as text, because it shapes the formula and is no datum."""
    spelt = str(given).strip().lower()
    if spelt not in ("0", "1", "false", "true"):
        raise InputError(f"expected 0 or 1, not {given}")
    return "1" if spelt in ("1", "true") else "0"


_LEVELS = _by_name(whole_from(2), "{A: 2, B: 3}")


@dataclass(frozen=True, repr=False)
class Anova(Model):
    name = "anova"
    wording = Wording(
        "an ANOVA",
        ("One factor between equal groups gives {f}, on {df1} and {df2} degrees of freedom.",),
        "f=F df1=nu_1 df2=nu_2 ss=SS between=k within=m",
        tests_terms=True,
    )
    parameter = Symbol("g")
    space = (S.Zero, oo)
    statistic = None
    test_has_sides = False
    default_null = 0
    f: Argument = argument(_by_name(NOT_NEGATIVE, "{A: 9.1, A*B: 0.9}", or_one=True), None)
    df1: Argument = argument(SIZE, None)
    df2: Argument = argument(SIZE, None)
    between: Argument = argument(_LEVELS, None)
    within: Argument = argument(_LEVELS, None)
    n: Argument = argument(replace(whole_from(2), read=_read_size), None)
    ss: Argument = argument(_by_name(NOT_NEGATIVE, "{A: 9.2, error: 37.9}"), None)
    slopes: Argument = argument(Kind("0 or 1", read=_read_switch), None)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.is_one_way:
            if tuple(self.arguments) != _ONE_WAY or type(self.f) is tuple:
                raise InputError(
                    "anova takes (f, df1, df2) for one factor between groups. Any other design takes"
                    " between or within, n, and f or ss, as in"
                    " anova(between={A: 2, B: 3}, n=12, f={A: 9.1, B: 2.2, A*B: 0.9})"
                )
            return
        if self.df1 is not None or self.df2 is not None:
            raise InputError("anova takes no df1 or df2 with between or within: the design gives them")
        if self.n is None:
            raise InputError("anova needs n, the number of subjects in each between cell")
        design = self.design
        if self.f is not None and type(self.f) is not tuple:
            if len(design.factors) > 1:
                raise InputError(
                    f"f in anova needs a name for each F, as in f={{{design.factors[0]}: {as_text(self.f)}}}"
                )
            self.__dict__["f"] = ((design.factors[0], self.f),)
        seen: set[str] = set()
        for name in ("f", "ss"):
            if (given := getattr(self, name)) is not None:
                self.__dict__[name] = tuple((design.read_row(row), value) for row, value in given)
                for row, _ in getattr(self, name):
                    if row in seen:
                        raise InputError(f"anova was given the row {row} twice")
                    seen.add(row)

    @property
    def is_one_way(self) -> bool:
        return self.between is None and self.within is None

    @property
    def design(self) -> Factorial:
        if self.is_one_way:
            return Factorial((_FACTOR,), ())
        return Factorial(*(tuple(name for name, _ in pairs or ()) for pairs in (self.between, self.within)))

    @property
    def random_strata(self) -> list[Term]:
        """Those with a variance of their own: the subjects', and their slopes'."""
        return self.design.strata[:-1][: 1 if self.slopes == "0" else None]

    def own_null(self, text: str) -> str | None:
        design = self.design
        if not any(map(str.isalpha, text)):
            return None
        dropped = design.read_dropped(text)
        return "; ".join(f"{design.name(term)} = 0" for term in design.terms if term in dropped)

    def in_full(self) -> "Anova":
        """The model with its factor and group size named, if it was given by degrees of freedom."""
        if not self.is_one_way:
            return self
        levels = self.df1 + 1
        return self.substituted(f=((_FACTOR, self.f),), between=((_FACTOR, levels),), n=self.df2 / levels + 1)

    def __str__(self) -> str:
        def written(value: Any) -> str:
            if type(value) is not tuple:
                return as_text(value)
            return "{" + ", ".join(f"{name}: {as_text(number)}" for name, number in value) + "}"

        order = sorted(self.arguments, key=lambda name: not self.is_one_way and name in ("f", "ss"))
        return f"{self.name}({', '.join(f'{name}={written(getattr(self, name))}' for name in order)})"

    __repr__ = __str__

    def other_conventions(self) -> Iterator[tuple[str, Self]]:
        if len(self.design.within) > 1 and self.slopes == "0":
            yield "random slopes, as in JASP (slopes=1)", self.replace(slopes=1)
        elif len(self.design.within) > 1:
            yield "no random slopes, as in anovaBF (slopes=0)", self.replace(slopes=0)
