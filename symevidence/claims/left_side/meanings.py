"""A subject of a chain as a function of the claim's quantity."""

import re

import sympy
from sympy import Expr

from symevidence.claims.claim import Claim
from symevidence.claims.left_side.estimates import ESTIMATES, named_quantity
from symevidence.claims.left_side.factors import Factor, bayes_factor
from symevidence.claims.left_side.naming import (
    ALTERNATIVE,
    LIKELIHOOD,
    NULL,
    PRIOR,
    PRIOR_NULL,
    PRIOR_UNDER_NULL,
    QUANTITY,
    Naming,
    require,
)
from symevidence.claims.left_side.probabilities import probability
from symevidence.limits import MAX_LEFT_SIDE_POWER
from symevidence.parsing.latex import as_approach
from symevidence.parsing.latex_subjects import VARIABLE, Mention, Subject

_LOGARITHM = re.compile(r"(?:log(?!it)|ln|[Ll](?=BF|ME))(?P<base>10|2)?_?(?P<rest>[A-Za-z].*)")
_WHOLE_RANGE = re.compile(r"(?:[A-Za-z]+(?:_[01])?)?|(?:0|-1|-\\infty),\+?(?:1|\\infty)")


def meaning(naming: Naming, subject: Subject) -> Expr:
    """Raises NotUnderstood. Terms other than the quantity are left if the subject is something else."""
    expr, mentions = subject.expr, subject.mentions
    require(_highest_power(expr) <= MAX_LEFT_SIDE_POWER)
    if naming.quantity in ESTIMATES:  # the square in an estimate of sigma^2 is part of its name
        sds = (x for x, mention in mentions.items() if naming.is_sd(mention.name))
        squares = {x**power: x ** (power // 2) for x in sds for power in (2, -2) if expr.has(x**power)}
        expr = expr.xreplace(squares)
    has_bare_log = re.search(r"log(?!it|\s*_?\{?[\de])|[Ll]BF", subject.text)
    require(not (has_bare_log and naming.quantity.startswith("log10")))  # it may be to either base
    expr = _resolved(naming, subject, expr).xreplace(_by_definition(naming.claim))
    expr = sympy.expand_log(expr.replace(sympy.log, lambda x: sympy.log(sympy.factor(x))))
    return expr if expr.has(sympy.log, sympy.exp) else sympy.factor(expr)


def _highest_power(expr: Expr) -> int:
    """Of any name or root, once nested powers are multiplied out. The cost of factoring grows with it."""
    inner = max(map(_highest_power, expr.args), default=1)
    if not (isinstance(expr, sympy.Pow | sympy.exp) and expr.free_symbols):
        return inner
    return inner * max((abs(number.p) for number in expr.exp.atoms(sympy.Rational)), default=1)


def is_approach_of(claim: Claim, approach: str) -> bool:
    """Whether the claim is about this limit."""

    def plain(text: str) -> str:
        return re.sub(r"[\s_+]|\^2", "", re.sub("oo|∞", "inf", text.replace("→", "->")))

    return claim.limit is not None and plain(claim.limit) == plain(approach)


def _by_definition(claim: Claim) -> dict[Expr, Expr]:
    """A marginal likelihood, or the likelihood, as the definition of the quantity ties it to that."""
    quantity = claim.quantity or ""
    if factor := Factor.of(quantity):
        return {NULL: ALTERNATIVE * factor.bf01}
    if quantity.endswith("posterior_null"):
        return {NULL: ALTERNATIVE * QUANTITY * (1 - PRIOR_NULL) / ((1 - QUANTITY) * PRIOR_NULL)}
    return {
        "rb": dict.fromkeys((NULL, LIKELIHOOD), ALTERNATIVE * QUANTITY),
        "rb_at": {LIKELIHOOD: ALTERNATIVE * QUANTITY},
        "marginal": dict.fromkeys([ALTERNATIVE] if claim.null else [ALTERNATIVE, NULL], QUANTITY),
        "prior_density": {PRIOR: QUANTITY},
        "posterior_density": {LIKELIHOOD: QUANTITY * ALTERNATIVE / PRIOR},
        "likelihood": dict.fromkeys((NULL, LIKELIHOOD), QUANTITY),
    }.get(quantity, {})


def _resolved(naming: Naming, subject: Subject, expr: Expr) -> Expr:
    placeholders = (x for x in subject.mentions if expr.has(x))
    return expr.xreplace({x: _of_mention(naming, subject, subject.mentions[x]) for x in placeholders})


def _of_mention(naming: Naming, subject: Subject, mention: Mention) -> Expr:
    name, arguments = mention.name, mention.arguments
    if mention.operand is not None:
        naming.is_alone = name == "lim" and mention.operand in subject.mentions
        return _over_a_range(naming, name, arguments or "", _resolved(naming, subject, mention.operand))
    if not naming.quantity:  # an expression has whatever name its author gives it
        require(naming.is_alone and not naming.is_symbol(name) and not _LOGARITHM.fullmatch(name))
        naming.check_arguments(arguments or "")
        naming.is_bare = True
        return QUANTITY
    if logarithm := _LOGARITHM.fullmatch(name):
        naming.is_alone = False
        base = int(logarithm["base"]) if logarithm["base"] else sympy.E
        return sympy.log(_of_mention(naming, subject, Mention(logarithm["rest"], arguments))) / sympy.log(
            base
        )
    if (found := bayes_factor(naming, name, arguments or "") or probability(naming, mention)) is not None:
        return found
    require(sum(other.operand is None for other in subject.mentions.values()) == 1)
    return named_quantity(naming, mention)


def _over_a_range(naming: Naming, name: str, limits: str, operand: Expr) -> Expr:
    if name == "int":
        return _integral(naming, limits, operand)
    if name == "lim":
        require(is_approach_of(naming.claim, as_approach(limits)))
        return operand
    if name == "argmax":
        target = {"mle": LIKELIHOOD, "map": LIKELIHOOD * PRIOR}.get(naming.quantity)
        operand = operand.args[0] if isinstance(operand, sympy.log) else operand
        require(target is not None and (operand / target).free_symbols <= {ALTERNATIVE})
        return QUANTITY
    # The greatest likelihood is the marginal one under the prior that a bound picks.
    require(naming.quantity.startswith(("min", "max")) and name in ("min", "inf", "max", "sup"))
    operand = operand.xreplace({LIKELIHOOD: ALTERNATIVE})
    is_own = operand == QUANTITY or operand.has(PRIOR_NULL)
    is_least = operand == NULL / ALTERNATIVE or (is_own and naming.quantity.startswith("min"))
    require(is_least == (name in ("min", "inf")))
    return operand


def _integral(naming: Naming, limits: str, integrand: Expr) -> Expr:
    """Of the likelihood times a prior, over all values of the parameter."""
    require(_WHOLE_RANGE.fullmatch(limits))
    known = {LIKELIHOOD * PRIOR: NULL if limits.endswith("_0") else ALTERNATIVE}
    known[LIKELIHOOD * PRIOR_UNDER_NULL] = NULL
    if naming.quantity == "posterior_mean" and "of" not in naming.claim.options:
        known[VARIABLE * LIKELIHOOD * PRIOR] = QUANTITY * ALTERNATIVE
    constant, varying = integrand.as_independent(VARIABLE, LIKELIHOOD, PRIOR, PRIOR_UNDER_NULL, as_Add=False)
    require(varying in known)
    return constant * known[varying]
