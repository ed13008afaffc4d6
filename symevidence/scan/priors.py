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
from symevidence.scan.paper import Finding, Force, Statement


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
    statements = _statements_on(finding, family)
    firm = [s for s in statements if s.force is Force.FIRM]
    own = [s for s in firm if s.sentence == finding.sentence_number and s.priors]
    general = [s for s in firm if not s.local]
    of_its_study = [s for s in general if s.study == finding.study.name]
    binding = own or of_its_study or general

    stated = given.get(family.name) or [prior for statement in binding for prior in statement.priors]
    settled = family.name in given or (bool(binding) and all(statement.priors for statement in binding))
    is_sure = family.name in given or (settled and len(set(map(_roughly, stated))) == 1)
    found = dict.fromkeys(stated, Standing.STATED if is_sure else Standing.SUGGESTED)
    ruled_out: dict[str, Standing] = {}
    for statement in statements if family.name not in given else ():
        is_near = abs(statement.sentence - finding.sentence_number) <= 1 or statement.force is Force.LOOSE
        is_of_another_study = statement in general and statement.study not in ("", finding.study.name)
        for prior in statement.priors:
            if statement.force is Force.REJECTED or (settled and statement.force is Force.CITED):
                ruled_out[prior] = Standing.DENIED if binding else Standing.UNSUGGESTED
            elif settled and of_its_study and finding.study.name and is_of_another_study:
                ruled_out[prior] = Standing.DENIED
            else:
                found.setdefault(prior, Standing.SUGGESTED if is_near or family is RAW else Standing.ORDINARY)
    found = dict(list(found.items())[:MAX_STATED_PRIORS])
    is_loose = not binding and any(s.force is Force.LOOSE and not s.local for s in statements)
    for prior, standing in _usual(finding, family).items():
        standing = max(standing, ruled_out.get(prior, Standing.UNSUGGESTED if is_loose else standing))
        if not settled:
            found[prior] = min(standing, found.get(prior, standing))
        elif prior not in found:
            found[prior] = ruled_out.get(prior, Standing.CONTRADICTED)
    return dict(sorted(found.items(), key=lambda item: item[1]))


def _statements_on(finding: Finding, family: Family) -> list[Statement]:
    """The nearest first."""
    near = (finding.paper.said_in.get(finding.sentence_number + step, ()) for step in (0, -1, 1))
    statements = [
        s
        for s in chain(*near, finding.paper.statements)
        if s.family == family.name
        and (s.factor in ("", finding.value.number) or s.sentence != finding.sentence_number)
    ]
    return sorted(statements, key=lambda statement: abs(statement.sentence - finding.sentence_number))


def _usual(finding: Finding, family: Family) -> dict[str, Standing]:
    """As far as the software that the paper names leaves them likely. JASP's default is the first."""
    cues, usual = finding.paper.cues, family.usual
    for rank, (prior, standing) in enumerate(usual.items()):
        is_of_other_software = (
            cues.only(Cue.JASP, Cue.BAYESFACTOR)
            if rank
            else family is CORRELATION and cues.only(Cue.CORRELATION_BF, Cue.JASP)
        )
        if is_of_other_software or (standing is Standing.ORDINARY and Cue.DEFAULTS in cues):
            usual[prior] = Standing.UNSUGGESTED
    return usual


@lru_cache(maxsize=256)
def _roughly(text: str) -> tuple[object, ...]:
    """The same for a scale of 0.707 and of sqrt(2)/2."""
    prior = parsed_prior(text)
    return prior.name, *(round(float(number), 1) for number in prior.arguments.values())
