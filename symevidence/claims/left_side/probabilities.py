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
    occurs_in,
    require,
)
from symevidence.parsing.latex_subjects import Mention

_FUNCTION = re.compile(r"(?P<stem>P|Pr|Prob|p|f|m|pi|L|g|h|q)(?:bb|cal|under)?(?:_(?P<index>.*))?")
_TAILS = {"posterior_above": ">", "posterior_below": "<"}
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
    if naming.quantity in (*_TAILS, "p_value"):
        return _of_event(naming, event, given)
    if is_about_null and RELATION.search(event) and not naming.is_data(event):
        return _of_range(naming, event, has_data)
    is_under_null = function["index"] == "0" or any(map(is_null, given))
    if not naming.is_data(event) and function["stem"] not in "Lm":
        return _of_parameter(naming, mention, has_data, is_under_null)
    if not re.fullmatch(rf"{NAME}=[\w.]+", event):
        naming.check_arguments(event)
    require(
        not has_data or (naming.is_alone and not naming.claim.null)
    )  # earlier data, whose posterior is the prior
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
    """P(theta = 0 | x) or P(theta != 0 | x)."""
    *_, sign, value = RELATION.split(event)
    require(
        sign in ("=", "!=") and naming.may_be_null(value) and not re.search(r"[<>[]", naming.claim.null or "")
    )
    return _of_hypothesis(sign == "=", has_data)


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
    """A tail, which must be the quantity's own."""
    parts = RELATION.split(event)
    require(naming.is_alone and len(parts) == 3 and parts[1][0] in "<>")
    if naming.quantity == "p_value":
        require(all(is_null(part) or naming.is_null_value(part) for part in given))
        _check_tail(naming, *parts)
    else:
        require(not any(map(is_null, given)))
        _check_side(naming, *parts)
    return QUANTITY


def _check_side(naming: Naming, left: str, sign: str, right: str) -> None:
    """theta > c must be on the quantity's side of the null. Which of two parameters is first is not known."""

    def is_bound(side: str) -> bool:
        return side[:1].isdigit() or side in naming.scope or naming.is_null_value(side)

    if is_bound(left):
        left, sign, right = right, "<" if sign[0] == ">" else ">", left
    if right == "0" and "-" in left:
        left, _, right = left.partition("-")
    require(re.fullmatch(NAME, left) and "^" not in left and not naming.is_symbol(left))
    first, _, second = (naming.claim.null or "").partition("=")
    first = first if second else ""
    if occurs_in(left, second) and occurs_in(right, first):
        left, sign, right = right, "<" if sign[0] == ">" else ">", left
    if is_bound(right) or occurs_in(left, first):
        require(
            sign[0] == _TAILS[naming.quantity] and (naming.may_be_null(right) or occurs_in(right, second))
        )
        require(not second or occurs_in(left, first) or not naming.is_stated(left))
    else:
        require(re.fullmatch(NAME, right) and not re.search(r"^[^A-Za-z]|= *[\d.]", naming.claim.null or "0"))
        naming.is_guess = True


def _check_tail(naming: Naming, left: str, sign: str, right: str) -> None:
    """A one-sided p-value is on its own side, and that of a count takes in the count itself."""
    own = {"greater": ">", "less": "<"}.get(naming.claim.alternative or "")
    is_folded = left.startswith("|") or not (own or naming.problem.model.test_has_sides)
    require(sign[0] == (own or ">") and is_folded == (own is None))
    statistic = right.strip("|")
    require(
        occurs_in(statistic, naming.claim.model) or not (statistic in naming.scope or statistic[:1].isdigit())
    )
    require(re.fullmatch(NAME, statistic) or statistic[:1].isdigit())
    require(not (sign in "<>" and right in naming.scope and naming.problem.has_counts))
