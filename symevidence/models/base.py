"""What a model must state."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from sympy import Expr, Symbol, oo

from symevidence.calculus.context import Context
from symevidence.calculus.families import Argument, Family, read_family
from symevidence.distributions.base import register
from symevidence.errors import InputError, choice
from symevidence.lazy import Register

MODELS: Register[type["Model"]] = Register("symevidence.models")


class Sample(NamedTuple):
    """Independent draws from one distribution, whose arguments hold the parameter `theta`."""

    law: Any  # a distribution
    theta: Expr
    size: Expr
    element: Expr
    total: Callable[[Expr], Expr]  # sums a formula in `element` over the draws
    greatest: Expr


Resize = Callable[[Expr], Expr]  # puts one size for the variable


class GrowingEstimate(NamedTuple):
    """A statistic whose estimate has, at each size in a range, at least `share` of its density at the last.

    `carried` takes an outcome and its size, and gives two outcomes at the last size. Between their estimates
    lie those that have the outcome's score at any size in the range.
    """

    share: Expr
    carried: Callable[[Expr, Resize], tuple[Expr, Expr]]
    # If the data tell no more than a normal mean does: its precision at the last size.
    precision: Expr | None = None


@dataclass(frozen=True)
class Wording:
    """How a derivation states a model. A sentence has its arguments in braces, and its parameter as {_}."""

    subject: str = ""  # for a title
    sentences: tuple[str, ...] = ()  # one for each form in which the data can be given
    letters: str = ""  # for arguments that are given as numbers
    for_one: str = ""  # the sentence where the size is 1
    for_several: str = ""  # and where the statistic is a list; {call} is the model as it was given
    tests_terms: bool = False  # whether its hypotheses are about terms, and not about the parameter


@dataclass(frozen=True, repr=False)
class Model(Family):
    """A subclass is known by its `name` as soon as it is defined."""

    parameter = Symbol("theta")
    space: ClassVar[tuple[Expr, Expr]]
    includes_ends: ClassVar[bool] = False  # whether a finite end of the space is a possible value
    statistic: ClassVar[str | None]  # the argument that is the data
    size: ClassVar[str | None] = "n"  # the argument that a planned study chooses
    increasing: ClassVar[bool] = True  # whether the statistic tends to rise with the parameter
    # Of order 3, in the statistic and the parameter. An exponential family need not say so: that is proved.
    totally_positive: ClassVar[bool] = False
    # Whether a prior that is even and has one mode gives the statistic a predictive density that is so too.
    keeps_central_mode: ClassVar[bool] = False
    # Set where the parameter is the variance of a prior, so that no other null has meaning.
    only_null: ClassVar[Expr | None] = None
    named_nulls: ClassVar[tuple[str, ...]] = ()
    default_null: ClassVar[object] = None  # as a user would give it
    parameter_is_variance: ClassVar[bool] = False  # so that a paper may write it as sigma^2
    test_has_sides: ClassVar[bool] = True  # if not, its p-value is the upper tail of a statistic such as F
    wording: ClassVar[Wording] = Wording()

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            register(cls, MODELS)

    def density(self, context: Context, theta: Symbol) -> Expr:
        """The density, or probability, of the statistic."""
        raise NotImplementedError

    def outcomes(self, theta: Expr) -> tuple[Expr, Expr]:
        """The range of the statistic. An end may be linear in the parameter."""
        return -oo, oo

    def support(self) -> tuple[Expr, Expr]:
        """Where the likelihood is positive, apart from what `outcomes` implies."""
        return self.space

    def standard(self, context: Context) -> Self:
        """The model with its statistic filled in, if it was given in another form."""
        return self

    @classmethod
    def summarising(cls, sample: Sample) -> Self | None:
        """This model, if its statistic is sufficient for such a sample."""
        return None

    def own_null(self, text: str) -> str | None:
        """A null in words or notation that only this model has, as text in one spelling; else None."""
        is_word = self.named_nulls and re.fullmatch(r"\s*[^\W\d][\w .-]*", text)
        return choice("null", text, self.named_nulls) if is_word else None

    def check_question(self, context: Context, quantity: str, null: object) -> None:
        """Refuse a question that, with the data in this form, could mean two things."""

    def least_size(self) -> int:
        return max([1, *(bound for _, bound in self.kind(self.size or "").bounds)])

    def resized(self, size: Expr) -> Self:
        return self.substituted(**{self.size or "": size})

    def over_sizes(self, null: Expr, first: Resize, last: Resize) -> GrowingEstimate | None:
        """What lets the search for a sample size skip a range of sizes: see `evidence.growth`."""
        return None

    def lower_tail(self, theta: Expr, x: Expr) -> Expr | None:
        """The probability of a statistic below x, where that is a special function and the model is even."""
        return None

    def student_error(self) -> tuple[Expr, Expr] | None:
        """If the statistic is the parameter plus a Student error: its degrees of freedom and its scale."""
        return None

    def nested(self) -> tuple[Self, Self] | None:
        """If the null is a smaller model: that model, and one for what the larger adds to it."""
        return None

    def least_squares(self) -> tuple[Expr, Expr, Expr] | None:
        """If its test compares two linear models: the observations, the extra coefficients and RSS1/RSS0."""
        return None

    def lost_df(self) -> Argument:
        """By how much each size exceeds its degrees of freedom, if a paper might confuse the two."""
        return None

    def other_conventions(self) -> Iterator[tuple[str, Self]]:
        """The same data under choices that programs make differently, each with its description."""
        return iter(())

    def check_form(self, forms: list[tuple[str, ...]]) -> None:
        """Refuse arguments that are not exactly one of these sets."""
        given = self.arguments.keys()
        if not any(given == set(form) for form in forms):
            choices = " or ".join(f"({', '.join(form)})" for form in forms)
            raise InputError(f"{self.name} takes {choices}, not ({', '.join(given)})")


def read_model(given: Any) -> Model:
    return read_family(given, Model, MODELS)
