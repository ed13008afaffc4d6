"""What the names in a chain say that it is for: BF_{10} beside the quantity bf01, or p(x | H_0)/p(x | H_1).

Each name is put in terms of the claim's quantity, so a definition is checked like any other algebra.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy
from sympy import Dummy, Expr

from symevidence.claims.claim import Claim
from symevidence.claims.left_side.estimates import ESTIMATES
from symevidence.claims.left_side.factors import Factor
from symevidence.claims.left_side.meanings import meaning
from symevidence.claims.left_side.naming import ALTERNATIVE, PRIOR_NULL, QUANTITY, Naming, NotUnderstood
from symevidence.errors import InputError
from symevidence.parsing import parse_expression
from symevidence.parsing.arithmetic import mirrored, to_sympy
from symevidence.parsing.latex_equations import solved_for
from symevidence.parsing.latex_readings import Link
from symevidence.parsing.latex_subjects import Subject

_ANY_BAYES_FACTOR = re.compile(r"BF|bf_?[01]|B(?:cal)?(?:\^[^_]*)?_?(?:01|10)|^[BK]$")
_USUAL_NAMES = {
    "posterior_mean": re.compile(r"^(?:mu|m|E|Ebb)(?![a-z])"),
    "posterior_sd": re.compile(r"^(?:\\frac1|1/)?(?:sigma|tau|s|[Vv](?:ar)?)(?![a-z])"),
    "posterior_null": re.compile(r"^(?:P|Pr|p)\(.*H_?0"),
}


def usual_name(quantity: str) -> re.Pattern[str] | None:
    """What tells the equation for the quantity from definitions beside it."""
    return _ANY_BAYES_FACTOR if Factor.of(quantity) else _USUAL_NAMES.get(quantity)


@dataclass(frozen=True)
class LeftSide:
    expr: Expr = QUANTITY  # what the forms of the chain stand for
    text: str = ""
    guessed: tuple[str, ...] = ()  # the names that are taken for the quantity, and could mean something else
    unchecked: tuple[str, ...] = ()  # the subjects that were not shown to be `expr`
    is_known: bool = True  # False if one of those may be what the chain is for

    @classmethod
    def of(cls, subjects: Sequence[Subject], claim: Claim, symbols: Sequence[sympy.Symbol]) -> "LeftSide":
        meanings = [_Meaning.of(subject, claim, symbols) for subject in subjects]
        # A bare name, such as K, is whatever the rest of its chain says.
        telling = [one for one in meanings if not one.is_bare] or meanings
        solvable = [one for one in telling if one.expr is not None and _is_solvable(one.expr, claim)]
        if not solvable:
            return cls(unchecked=tuple(one.subject.text for one in telling), is_known=not telling)
        first = solvable[0]
        others = [one for one in telling if not one.agrees_with(first, claim)]
        guessed = tuple(one.subject.text for one in meanings if one.is_guess and one not in others)
        is_known = not any(one in solvable or one is meanings[0] for one in others)
        return cls(
            first.expr, first.subject.text, guessed, tuple(one.subject.text for one in others), is_known
        )

    @property
    def is_quantity(self) -> bool:
        return self.expr == QUANTITY

    def solved(self, link: Link) -> Link:
        """The form that the equation gives for the quantity."""
        if self.is_quantity:
            return link
        readings = (replace(r, expr=to_sympy(solved_for(QUANTITY, self.expr, r.expr))) for r in link.readings)
        relation = mirrored(link.relation) if _slope(self.expr).is_negative else link.relation
        return replace(link, relation=relation, readings=tuple(readings))


@dataclass(frozen=True)
class _Meaning:
    subject: Subject
    expr: Expr | None = None
    is_bare: bool = False
    is_guess: bool = False

    @classmethod
    def of(cls, subject: Subject, claim: Claim, symbols: Sequence[sympy.Symbol]) -> "_Meaning":
        naming = Naming(claim, symbols, subject.expr in subject.mentions)
        try:
            return cls(subject, meaning(naming, subject), naming.is_bare, naming.is_guess)
        except NotUnderstood:
            return cls(subject)

    def agrees_with(self, other: "_Meaning", claim: Claim) -> bool:
        if self.expr is None or other.expr is None:
            return False
        prior_null = claim.options.get("prior_null", None if "mixture" in str(claim.prior) else "1/2")
        known = {PRIOR_NULL: parse_expression(prior_null)} if prior_null else {}
        ratio = sympy.cancel((self.expr / other.expr).xreplace(known))
        is_scaled = "∝" in (self.subject.relation, other.subject.relation)
        return ratio == 1 or (is_scaled and ratio.free_symbols <= {ALTERNATIVE})


def _is_solvable(expr: Expr, claim: Claim) -> bool:
    """Whether an equation for it has just one solution for the quantity."""
    if expr == QUANTITY:
        return True
    powers = (power for power in expr.atoms(sympy.Pow) if power.base.has(QUANTITY) and power.exp != -1)
    is_signed = (claim.quantity or "").startswith((*ESTIMATES, "log"))
    if (
        expr.free_symbols != {QUANTITY}
        or claim.is_region
        or any(is_signed or p.base != QUANTITY for p in powers)
    ):
        return False
    with suppress(InputError):
        return solved_for(QUANTITY, expr, Dummy(positive=True)) is not None and bool(_slope(expr).is_nonzero)
    return False


def _slope(expr: Expr) -> Expr:
    """At one place, which gives the direction of a function that has an inverse."""
    return expr.diff(QUANTITY).subs(QUANTITY, sympy.Rational(1, 3))
