"""Names that say what they are, as E(theta | x) and Var do, and names that say nothing."""

import re

from sympy import Expr, Symbol

from symevidence.claims.left_side.factors import Factor
from symevidence.claims.left_side.naming import (
    DATA,
    QUANTITY,
    Naming,
    event_and_given,
    is_null,
    occurs_in,
    reads_as,
    require,
)
from symevidence.parsing.latex_subjects import Mention
from symevidence.parsing.scope import LETTERS, key_of
from symevidence.parsing.statements import parse_formula_of_names

ESTIMATES = ("posterior_mean", "posterior_quantile", "map", "mle", "mrbe")

# A word in a name, the power of the quantity that it is, and how the quantities that it can be start.
_WORDS = (
    (r"(?i:var)(?!theta|phi|rho|eps|sig|pi)|^(?:V(?:bb)?|v)(?:_|$)", 2, ("posterior_sd",)),
    (r"(?i:precision)", -2, ("posterior_sd",)),
    (r"^(?:sd|SD)(?![a-z])", 1, ("posterior_sd",)),
    (r"(?i:mean)|^E(?:bb)?(?:_|$)", 1, ("posterior_mean",)),
    (r"(?i:mode)(?!l)|MAP", 1, ("map",)),
    (r"MLE?\b", 1, ("mle", "marginal")),
    (r"(?i:median)", 1, ("posterior_quantile",)),
    (r"^RB", 1, ("rb", "bf01")),
    (r"^[Ee]vbar", 1, ("ev_against",)),
    (r"^[Ee]v(?:_|$)", 1, ("ev",)),
    (r"(?i:p[-_]?val)", 1, ("p_value",)),
    (r"(?i:posteriorprob)", 1, ("posterior_", "min_posterior")),
    (r"^(?:Delta_?)?[ABD]IC|logit|(?i:odds|prior|pred)", 1, ()),
)


def named_quantity(naming: Naming, mention: Mention) -> Expr:
    name, arguments, quantity = mention.name, mention.arguments, naming.quantity
    stem = key_of(name).stem
    is_letter = len(stem) == 1 or stem in LETTERS
    _, power, quantities = next((word for word in _WORDS if re.search(word[0], name)), ("", 0, ()))
    require(
        not (power == 2 and is_letter and arguments is None and quantity == "posterior_sd")
    )  # V may be either
    if power and not quantity.startswith(quantities):
        require(name[0] in "VvE" and is_letter and arguments is None)  # a bare letter may be anything
        power = 0
    require(not (quantity == "marginal" and naming.claim.null and name.endswith("_0")))
    is_own = re.sub("[^a-z]", "", name.lower()) in quantity.replace("_", "")
    is_acronym = (
        stem.isupper() and len(stem) < 4 and arguments is None and quantity.endswith("posterior_null")
    )
    require(not naming.is_symbol(name) or arguments is not None)
    require(power or is_own or is_acronym or (is_letter and not re.search("[a-z]{3}", _without_usual(name))))
    require(quantity != "ev_against" or "bar" in name or is_letter)
    _check_subscript(naming, key_of(name).subscript)
    if arguments is not None:
        event, given = event_and_given(arguments)
        if quantity in (*ESTIMATES, "posterior_sd") and (power or given):
            check_estimand(naming, mention)
        else:
            naming.check_arguments(arguments)
            require(is_null(event) is not (quantity == "marginal") or not naming.claim.null)
    naming.is_bare = naming.is_alone and not power
    factor = Factor.of(quantity)
    return factor.own if factor and not naming.is_alone else QUANTITY ** (power or 1)


def _check_subscript(naming: Naming, subscript: str) -> None:
    """One such as 0.95 or 95 is a level, and P_1 is not the probability of the null."""
    require(not (naming.quantity.endswith("posterior_null") and subscript in ("1", "a", "A")))
    if re.search(r"\d\d|\.\d", subscript):
        level = parse_formula_of_names(naming.claim.options.get("level", "0"))
        require(reads_as(subscript, level, ()) or reads_as(subscript, 100 * level, ()))


def _without_usual(name: str) -> str:
    """The subscript of a name, but for the words that only say that it is after the data."""
    return re.sub("post(?:erior)?|new|min|Bayes", "", key_of(name).subscript)


def check_estimand(naming: Naming, mention: Mention) -> None:
    """The theta of E(theta | x) or p(theta | x) must be the parameter, or what the option `of` names."""
    event, given = event_and_given(mention.arguments or "")
    naming.check_arguments(*given)
    require(not any(map(is_null, given)))
    options = naming.claim.options
    of = parse_formula_of_names(options["of"]) if "of" in options else None
    if event.endswith("^2") and (of is None or of.is_Symbol) and naming.is_sd(event[:-2]):
        event = event[:-2]
    if re.fullmatch(r"[A-Za-z]+(?:_?\d|_\w+)?", event) and not re.match("ln|log|exp", event):
        is_other = of is not None and key_of(event) != key_of(str(of))
        require(not naming.is_symbol(event))
        require(not (is_other and (naming.is_stated(event) or occurs_in(event, str(of)))))
        is_observable = bool(DATA.fullmatch(key_of(event).stem)) and not naming.is_stated(event)
        require(not is_observable or occurs_in(event, options.get("at")))
        is_after = any(naming.is_data(part) or not naming.is_symbol(part) for part in given)
        require(is_after or naming.quantity == "prior_density")
    else:
        require(of is not None and _is_formula(mention.first_argument, of))


def _is_formula(text: str, expr: Expr) -> bool:
    """If the formula has one symbol, the text may use another letter for it."""
    if len(own := expr.free_symbols) != 1:
        return reads_as(text, expr, own)
    letters = map(Symbol, re.findall("[A-Za-z]+", text))
    return any(reads_as(text, expr.xreplace(dict.fromkeys(own, x)), [x]) for x in (*own, *letters))
