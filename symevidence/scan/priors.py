"""Priors for each family of tests: those that a paper states, and the usual ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symevidence.errors import InputError
from symevidence.limits import MAX_STATED_PRIORS
from symevidence.priors import read_prior

T, CORRELATION, REGRESSION = "t", "correlation", "regression"
# The first is JASP's default. The others are the named scales of the BayesFactor package.
USUAL = {
    T: ("cauchy(0, sqrt(2)/2)", "cauchy(0, 1)", "cauchy(0, 1/2)", "cauchy(0, sqrt(2))", "cauchy(0, 0.707)"),
    CORRELATION: tuple(f"stretched_beta({k})" for k in ("1", "1/3", "1/sqrt(3)", "1/sqrt(27)", "1/2")),
    REGRESSION: (*(f"zellner_siow({r})" for r in ("sqrt(2)/4", "1", "1/2", "sqrt(2)/2")), "hyper_g(3)"),
}
_FAMILY_OF_PRIOR = {"stretched_beta": CORRELATION, "zellner_siow": REGRESSION, "hyper_g": REGRESSION}


@dataclass(frozen=True)
class Statement:
    """What one sentence says of the priors for a family."""

    sentence: int  # counted through the paper
    family: str
    priors: tuple[str, ...]  # none for "the default priors"
    exclusive: bool  # no other prior is used where it applies, unlike that of a robustness check
    local: bool  # it comes with a result, and so does not speak for the others
    unread: bool = False  # it speaks of a prior that we could not read

    @property
    def general(self) -> bool:
        return self.exclusive and not self.local


@dataclass(frozen=True)
class Candidates:
    """The priors to try on one result, the likeliest first."""

    stated: tuple[str, ...]
    usual: tuple[str, ...]
    unread: bool = False


class PaperPriors:
    def __init__(self, given: Mapping[str, list[str]], statements: Sequence[Statement]) -> None:
        self._given = given
        # Of the sentences that say the same, the first stands for all.
        distinct = {(s.family, s.priors, s.general, s.unread): s for s in reversed(statements)}
        self._statements = list(distinct.values())
        self._by_sentence = {(s.family, s.sentence): s for s in statements}

    def candidates(self, family: str, sentence: int) -> Candidates:
        if family in self._given:
            return Candidates(tuple(self._given[family]), ())
        own = [self._by_sentence[family, sentence]] if (family, sentence) in self._by_sentence else []
        others = [statement for statement in self._statements if statement.family == family]
        others.sort(key=lambda statement: (not statement.general, abs(statement.sentence - sentence)))
        general = [statement for statement in others if statement.general]
        if own and own[0].priors and own[0].exclusive:
            others, general = [], own
        stated = list(dict.fromkeys(prior for statement in (*own, *others) for prior in statement.priors))
        settled = general and all(statement.priors for statement in general)
        usual = () if settled else tuple(prior for prior in USUAL[family] if prior not in stated)
        unread = len(stated) > MAX_STATED_PRIORS or any(statement.unread for statement in (*own, *others))
        return Candidates(tuple(stated[:MAX_STATED_PRIORS]), usual, unread)


def by_family(priors: Iterable[Any]) -> dict[str, list[str]]:
    """The priors that the user gives, under the family of tests that each is for."""
    families: dict[str, list[str]] = {}
    for prior in map(read_prior, priors):
        if any(getattr(argument, "free_symbols", None) for argument in prior.arguments.values()):
            raise InputError(f"the prior {prior} holds a symbol; give a number in its place")
        families.setdefault(_FAMILY_OF_PRIOR.get(prior.name, T), []).append(str(prior))
    return families
