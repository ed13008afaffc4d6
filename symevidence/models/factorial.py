"""The terms of a factorial design, by name: how they are written, and which sets of them make a model."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from symevidence.errors import InputError, LimitError, unknown_name
from symevidence.limits import MAX_FACTORS

Term = frozenset[str]  # the factors that it crosses
Terms = frozenset[Term]

_SUBJECT = ("subject", "subjects")
_ERROR = ("error", "residual", "residuals")
_CROSS = re.compile(r"[*:×·⋅✻]")


@dataclass(frozen=True)
class Factorial:
    """A stratum is named by the within factors that it crosses with the subjects."""

    between: tuple[str, ...]
    within: tuple[str, ...]

    def __post_init__(self) -> None:
        if not self.factors:
            raise InputError("anova needs a factor, as in between={A: 2} or within={A: 3}")
        if len(self.factors) > MAX_FACTORS:
            raise LimitError(f"anova is limited to {MAX_FACTORS} factors, not {len(self.factors)}")
        for name in self.factors:
            if not name.isidentifier() or name.lower() in _SUBJECT + _ERROR:
                raise InputError(
                    f"{name!r} cannot be the name of a factor: use one word, other than subject or error"
                )
            if self.factors.count(name) > 1:
                raise InputError(f"the factor {name} is both between and within")

    @property
    def factors(self) -> tuple[str, ...]:
        return self.between + self.within

    @cached_property
    def terms(self) -> list[Term]:
        """The main effects, and then the interactions by their order."""
        return _subsets(self.factors)[1:]

    @cached_property
    def strata(self) -> list[Term]:
        """The last is the error's."""
        return _subsets(self.within)

    def stratum(self, term: Term) -> Term:
        return term.intersection(self.within)

    def name(self, term: Term) -> str:
        return "*".join(factor for factor in self.factors if factor in term)

    def stratum_name(self, stratum: Term) -> str:
        return f"{self.name(stratum)}*subject" if stratum else "subject" if self.within else "error"

    def model_name(self, terms: Iterable[Term]) -> str:
        return " + ".join(map(self.name, sorted(terms, key=self.terms.index)))

    def read_term(self, text: str) -> Term:
        names = [name.strip() for name in _CROSS.split(text)]
        for name in names:
            if name not in self.factors:
                raise unknown_name("factor", name, self.factors)
        if len(set(names)) < len(names):
            raise InputError(f"the term {text.strip()} crosses a factor with itself")
        return frozenset(names)

    def read_terms(self, text: str) -> Terms:
        """A sum such as `A + B + A*B`."""
        return frozenset(map(self.read_term, re.split("[+,]", text)))

    def read_row(self, text: str) -> str:
        """The usual spelling of a row of the ANOVA table: a term, or a stratum."""
        names = [name.strip() for name in _CROSS.split(text)]
        others = [name for name in names if name.lower() not in _SUBJECT + _ERROR]
        if others == names:
            return self.name(self.read_term(text))
        stratum = self.read_term("*".join(others)) if others else frozenset()
        if not stratum <= set(self.within) or (self.within and names[0].lower() in _ERROR and not others):
            rows = ", ".join(map(self.stratum_name, self.strata))
            raise InputError(f"this design has no row called {text}; its residual rows are {rows}")
        return self.stratum_name(stratum)

    def read_dropped(self, null: str) -> Terms:
        """The terms that a null such as `A = 0; A*B = 0` sets to zero."""
        dropped: set[Term] = set()
        for statement in filter(str.strip, re.split("[;\n]|(?<=0) *,", null)):
            *sides, zero = statement.split("=")
            if not sides or zero.strip() != "0":
                raise InputError(
                    f'the null of anova is 0, or sets terms to 0 as in "{self.name(self.terms[-1])} = 0":'
                    f" {statement.strip()!r} does not"
                )
            dropped.update(*map(self.read_terms, sides))
        return frozenset(dropped)

    @cached_property
    def models(self) -> list[Terms]:
        """Those that keep the parts of each interaction, from the smallest."""
        found: list[Terms] = [frozenset()]
        for term in self.terms:
            found += [model | {term} for model in found if self._parts(term) <= model]
        return sorted(found, key=lambda model: (len(model), sorted(map(self.terms.index, model))))

    def _parts(self, term: Term) -> set[Term]:
        return {other for other in self.terms if other < term}

    def compared(self, term: Term, matched: bool) -> tuple[list[Terms], list[Terms]]:
        """The models with the term and those without. Matched ones differ by that term alone."""
        having = [model for model in self.models if term in model]
        if not matched:
            return having, [model for model in self.models if term not in model]
        having = [model for model in having if not any(term < other for other in model)]
        return having, [model - {term} for model in having]


def _subsets(names: tuple[str, ...]) -> list[Term]:
    return [frozenset(subset) for size in range(len(names) + 1) for subset in combinations(names, size)]
