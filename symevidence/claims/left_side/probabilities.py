"""p(x | H_0), P(H_1 | x), pi(theta | x) and the like, by Bayes's theorem in the terms of `naming`."""

import re

from sympy import Expr

from symevidence.claims.left_side.estimates import check_estimand
from symevidence.claims.left_side.naming import (
    ALTERNATIVE,
    DENSITIES,
    LIKELIHOOD,
    NAME,
    NULL,
    PRIOR,
    PRIOR_NULL,
    PRIOR_UNDER_NULL,
    QUANTITY,
    RELATION,
    Naming,
    event_and_given,
    is_null,
    require,
)
from symevidence.parsing.latex_subjects import Mention

_FUNCTION = re.compile(r"(?P<stem>P|Pr|Prob|p|f|m|pi|L|g|h|q)(?:bb|cal|under)?(?:_(?P<index>.*))?")
_TAILS = {"posterior_above": ">", "posterior_below": "<"}
_CHANCES = (*_TAILS, "p_value", "posterior_inside", "prior_conflict", "plausible_content")
_CHANCES += ("strength", "ev", "sev", "bias", "power")
_OVERALL = PRIOR_NULL * NULL + (1 - PRIOR_NULL) * ALTERNATIVE  # the marginal likelihood over both hypotheses


def probability(naming: Naming, mention: Mention) -> Expr | None:
    """None if the name is not that of a probability or a density."""
    if not (function := _FUNCTION.fullmatch(mention.name)):
        return None
    require("under" not in mention.name or naming.quantity.startswith("min"))
    if mention.arguments is None:
        is_marginal = mention.name in ("m_0", "m_1") and not naming.is_alone
        return (NULL if mention.name == "m_0" else ALTERNATIVE) if is_marginal else None
    event, given = event_and_given(mention.arguments)
    naming.check_arguments(*(part for part in given if not naming.is_null_value(part)))
    has_data = any(map(naming.is_data, given))
    is_about_null = naming.quantity.endswith("posterior_null")
    if (of_null := is_null(event)) is not None:
        return _of_hypothesis(of_null, has_data)
    if naming.quantity.startswith(_CHANCES):
        return _of_event(naming, event, given)
    if is_about_null and RELATION.search(event) and not naming.is_data(event):
        return _of_range(naming, event, has_data)
    is_under_null = function["index"] == "0" or any(map(is_null, given))
    if not naming.is_data(event) and function["stem"] not in "Lm":
        return _of_parameter(naming, mention, has_data, is_under_null)
    if not re.fullmatch(rf"{NAME}=[\w.]+", event):
        naming.check_arguments(event)
    naming.is_guess |= naming.is_alone and has_data
    values = [part for part in (*given, *event.split(",")) if not naming.is_data(part)]
    if any(map(naming.is_null_value, values)):
        return NULL
    if any(map(naming.is_parameter, values)):
        return LIKELIHOOD
    has_hypothesis = function["index"] or any(is_null(part) is not None for part in given)
    return NULL if is_under_null else _OVERALL if is_about_null and not has_hypothesis else ALTERNATIVE


def _of_hypothesis(of_null: bool, has_data: bool) -> Expr:
    prior, marginal = (PRIOR_NULL, NULL) if of_null else (1 - PRIOR_NULL, ALTERNATIVE)
    return prior * marginal / _OVERALL if has_data else prior


def _of_range(naming: Naming, event: str, has_data: bool) -> Expr:
    """P(theta = 0 | x), P(theta != 0 | x), or the probability of an interval null."""
    *_, sign, value = RELATION.split(event)
    require(naming.may_be_null(value))
    if sign in ("=", "!="):
        return _of_hypothesis(sign == "=", has_data)
    require(naming.is_alone and has_data and re.search(r"[<>[]", naming.claim.null or ""))
    naming.is_guess = True
    return QUANTITY


def _of_parameter(naming: Naming, mention: Mention, has_data: bool, is_under_null: bool) -> Expr:
    if naming.is_alone and naming.quantity in DENSITIES:
        require(naming.quantity == "posterior_density" or not has_data)
        check_estimand(naming, mention)
        return QUANTITY
    event, _ = event_and_given(mention.arguments or "")
    if not (is_at_null := naming.is_null_value(event)):
        naming.check_arguments(event)
        require("^" not in event or naming.is_sd(event.partition("^")[0]))
    if is_under_null:
        return PRIOR_UNDER_NULL
    return PRIOR * (NULL if is_at_null else LIKELIHOOD) / ALTERNATIVE if has_data else PRIOR


def _of_event(naming: Naming, event: str, given: list[str]) -> Expr:
    """The probability of an event is taken for the quantity, unless it is plainly another."""
    require(naming.is_alone)
    parts = RELATION.split(event)
    if naming.quantity in _TAILS:
        require(len(parts) == 3 and parts[1][0] in "<>" and not any(map(is_null, given)))
        _check_side(naming, *parts)
    elif naming.quantity == "p_value":
        require(False not in map(is_null, given))
        if len(parts) == 3:
            _check_tail(naming, *parts)
    naming.is_guess = True
    return QUANTITY


def _check_side(naming: Naming, left: str, sign: str, right: str) -> None:
    """theta > c must be on the quantity's side of the null. Which of two parameters is first is not known."""

    def is_bound(side: str) -> bool:
        return side[:1].isdigit() or side in naming.scope or naming.is_null_value(side)

    if is_bound(left):
        left, sign, right = right, "<" if sign[0] == ">" else ">", left
    require(re.fullmatch(rf"{NAME}(?:-{NAME})?", left) and "^" not in left)
    require(naming.may_be_null(right) or (right == "0" and "-" in left))
    require("-" in left or not is_bound(right) or sign[0] == _TAILS[naming.quantity])


def _check_tail(naming: Naming, left: str, sign: str, right: str) -> None:
    """A one-sided p-value is on its own side, and that of a count takes in the count itself."""
    own = {"greater": ">", "less": "<"}.get(naming.claim.alternative or "")
    require(sign[0] in (own or "<>") and not (own and "|" in left))
    is_count = re.search(r"binomial|poisson|geometric", naming.claim.model or "")
    require(not (is_count and sign in "<>" and right in naming.scope))
