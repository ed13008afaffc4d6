"""The priors to try on a result: those that the user gives or the paper states, and the usual ones."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from symevidence.errors import InputError
from symevidence.limits import MAX_STATED_PRIORS
from symevidence.priors import read_prior
from symevidence.priors.usual import USUAL_PRIORS
from symevidence.scan.choices import Standing
from symevidence.scan.cues import Cue
from symevidence.scan.paper import Finding


class Family(NamedTuple):
    """Tests that take the same priors."""

    name: str
    prior: str = ""  # the key in USUAL_PRIORS
    call: str = ""  # that prior, with {} for its width
    fixed: tuple[str, ...] = ()  # further priors: the defaults, if there is no `prior`

    def with_width(self, width: str) -> str:
        return self.call.format(width)

    @property
    def usual(self) -> dict[str, Standing]:
        if not self.prior:
            return dict.fromkeys(self.fixed, Standing.DEFAULT)
        widths = USUAL_PRIORS[self.prior]
        defaults = dict.fromkeys(map(self.with_width, widths.defaults), Standing.DEFAULT)
        return defaults | dict.fromkeys(
            (*map(self.with_width, widths.others), *self.fixed), Standing.ORDINARY
        )


EFFECT_SIZE = Family("effect size", "cauchy", "cauchy(0, {})")
CORRELATION = Family("correlation", "stretched_beta", "stretched_beta({})")
RANK_CORRELATION = Family("rank correlation", "kendall_beta", "kendall_beta({})")
REGRESSION = Family("regression", "zellner_siow", "zellner_siow({})", ("hyper_g(3)",))
ANOVA = Family("ANOVA", "jzs", "jzs(fixed={})")
RAW = Family("raw effect")
PROPORTION = Family("proportion", "beta", "beta({0}, {0})")
TABLE = Family("table", fixed=("dirichlet(1)",))
_FAMILY_OF_PRIOR = {
    **{family.prior: family for family in (CORRELATION, RANK_CORRELATION, REGRESSION, ANOVA, PROPORTION)},
    "hyper_g": REGRESSION,
    "dirichlet": TABLE,
}

Given = Mapping[str, list[str]]  # the user's priors, by the name of their family
parsed_prior = lru_cache(maxsize=256)(read_prior)


def by_family(priors: Iterable[object]) -> Given:
    families: dict[str, list[str]] = {}
    for prior in map(read_prior, priors):
        if any(getattr(argument, "free_symbols", None) for argument in prior.arguments.values()):
            raise InputError(f"the prior {prior} holds a symbol; give a number in its place")
        families.setdefault(_FAMILY_OF_PRIOR.get(prior.name, EFFECT_SIZE).name, []).append(str(prior))
    return families


def candidates(finding: Finding, family: Family, given: Given) -> dict[str, Standing]:
    """The likeliest first."""
    if family is RAW and finding.label.raw_prior:
        return {finding.label.raw_prior: Standing.STATED}
    near = (finding.paper.said_in.get(finding.sentence_number + step, ()) for step in (0, -1, 1))
    statements = [
        statement for statement in chain(*near, finding.paper.statements) if statement.family == family.name
    ]
    statements.sort(key=lambda statement: abs(statement.sentence - finding.sentence_number))
    own = [s for s in statements if s.sentence == finding.sentence_number and s.exclusive and s.priors]
    general = [s for s in statements if s.exclusive and not s.local]
    binding = own or [s for s in general if s.study == finding.study.name] or general

    stated = given.get(family.name) or [prior for statement in binding for prior in statement.priors]
    settled = family.name in given or (bool(binding) and all(statement.priors for statement in binding))
    found = dict.fromkeys(stated, Standing.STATED if settled else Standing.SUGGESTED)
    for statement in statements if family.name not in given else ():
        is_near = abs(statement.sentence - finding.sentence_number) <= 1
        for prior in statement.priors:
            found.setdefault(prior, Standing.SUGGESTED if is_near or family is RAW else Standing.ORDINARY)
    found = dict(list(found.items())[:MAX_STATED_PRIORS])
    is_jasp = finding.paper.cues.only(Cue.JASP, Cue.BAYESFACTOR)
    for rank, (prior, standing) in enumerate(family.usual.items()):
        if (standing is Standing.ORDINARY and Cue.DEFAULTS in finding.paper.cues) or (is_jasp and rank):
            standing = Standing.UNSUGGESTED
        if not settled or prior not in found:
            found[prior] = Standing.CONTRADICTED if settled else min(standing, found.get(prior, standing))
    return dict(sorted(found.items(), key=lambda item: item[1]))
