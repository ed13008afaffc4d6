"""What authors mean by B_{10}, p(x | H_0), E(theta | x) and their kin, in the problem of a claim."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import sympy
from sympy import Dummy, Expr, Symbol

from symevidence.claims.claim import Claim
from symevidence.errors import InputError
from symevidence.parsing import parse_formula
from symevidence.parsing.latex import as_approach
from symevidence.parsing.latex_subjects import VARIABLE, Mention, Subject
from symevidence.parsing.scope import Scope, key_of
from symevidence.parsing.statements import parse_formula_of_names

# The marginal likelihood under each hypothesis; the likelihood and the prior at the parameter's value.
NULL, ALTERNATIVE, LIKELIHOOD, PRIOR = (Dummy(name, positive=True) for name in ("m0", "m1", "f", "pi"))
QUANTITY, PRIOR_NULL = (Dummy(name, positive=True) for name in ("quantity", "prior_null"))
_NULL_PRIOR = Dummy("pi0", positive=True)  # the density of the parameter under the null

DENSITIES = ("prior_density", "posterior_density")
_ESTIMATES = ("posterior_mean", "posterior_quantile", "map", "mle", "mrbe")
SIGNED = (*_ESTIMATES, "log")
_TAILS = {"posterior_above": ">", "posterior_below": "<"}
_CHANCES = ("p_value", "posterior_inside", "prior_conflict", "plausible_content", *_TAILS)
_CHANCES += ("strength", "ev", "sev", "bias", "power")

_FACTOR_QUANTITY = re.compile(r"(?:(?P<log>log)(?P<base>10)?_|bic_|min_|max_)?bf(?P<first>[01])[01]")
_NAME = r"[A-Za-z][\w.'*]*(?:\^(?:[2*]|\(\w\)))?(?:_\w+)?"
_ARGUMENT = re.compile(rf"{_NAME}|\.\.\.|(?P<fixed>{_NAME})(?:=|!=)[\w./-]+|")
_LOGARITHM = re.compile(r"(?:log(?!it)|ln|[Ll](?=BF|ME))(?P<base>10|2)?_?(?P<rest>[A-Za-z].*)")
_BAYES_FACTOR = re.compile(
    r"(?P<bound>min|max)?(?P<stem>[A-Z]{0,2}BF|bf|[BK]|L?R|Lambda)(?P<marks>(?:cal|bf|under|bar|hat)*)"
    r"(?:_|(?=\d)|$)(?P<index>.*)"
)
_HYPOTHESIS = re.compile(r"[HMm](?:cal)?_?(?P<index>[01aA+-]|null|alt)")
_DENSITY = re.compile(r"(?P<stem>P|Pr|Prob|p|f|m|pi|L|g|h|q)(?:bb|cal)?(?:_(?P<index>.*))?")
_PARAMETER = re.compile(r"(?:var)?theta|delta|mu|lambda|rho|psi|phi|sigma|tau|omega|eta|xi")
_DATA = re.compile(r"[xyztkndfXYZTKNDS]|data|Data")
_RELATION = re.compile(r"(<=|>=|!=|<|>|=)")
# A word in a name, the power of the quantity that it is, and the quantities that it can be.
_WORDS = (
    (r"(?i:var)(?!theta|phi|rho|eps|sig|pi)|^V(?:bb)?(?:_|$)|^v(?:_|$)", 2, ("posterior_sd",)),
    (r"(?i:precision)", -2, ("posterior_sd",)),
    (r"^(?:sd|SD)(?![a-z])", 1, ("posterior_sd",)),
    (r"(?i:mean)|^E(?:bb)?(?:_|$)", 1, ("posterior_mean",)),
    (r"(?i:mode)(?!l)|MAP", 1, ("map",)),
    (r"MLE?\b", 1, ("mle", "marginal")),
    (r"(?i:median)", 1, ("posterior_quantile",)),
    (r"^RB", 1, ("rb", "bf01")),
    (r"^[Ee]vbar", 1, ("ev_against",)),
    (r"^[Ee]v(?:_|$)", 1, ("ev",)),
    (r"(?i:p-?val)", 1, ("p_value",)),
    (r"^(?:Delta_?)?[ABD]IC|logit|(?i:odds)", 1, ()),
)


class NotUnderstood(Exception):
    """The name is not known to be the claim's quantity, nor to be tied to it."""


@dataclass(frozen=True)
class Factor:
    """A quantity that is a Bayes factor, or its logarithm."""

    is_for_null: bool
    base: Expr | None

    @property
    def own(self) -> Expr:
        return QUANTITY if self.base is None else sympy.exp(QUANTITY * sympy.log(self.base))

    @property
    def bf01(self) -> Expr:
        return self.own if self.is_for_null else 1 / self.own


def factor_in(quantity: str) -> Factor | None:
    if not (found := _FACTOR_QUANTITY.fullmatch(quantity)):
        return None
    return Factor(found["first"] == "0", found["log"] and (sympy.Integer(10) if found["base"] else sympy.E))


def order_of(index: str) -> str | None:
    """01 or 10, if an index such as 10, +0 or H_0:H_1 says which hypothesis comes first."""
    if len(parts := re.split(r"[:/,]|vs", index)) != 2:
        parts = re.findall(r"null|alt|[^_]", re.sub(r"[HM](?:cal)?", "", index))[:2]
    nulls = [bool(re.fullmatch(r"(?:[HMm](?:cal)?_?)?(?:0|N|null)", part)) for part in parts]
    return "01" if nulls == [True, False] else "10" if nulls == [False, True] else None


class Names:
    """`is_bare` if the subject is a name that says nothing; `is_guess` if it could mean something else."""

    def __init__(self, claim: Claim, subject: Subject, symbols: Sequence[Symbol]) -> None:
        self._claim, self._subject, self._scope = claim, subject, Scope(symbols)
        self._quantity, self._factor = claim.quantity or "", factor_in(claim.quantity or "")
        self._is_alone = subject.expr in subject.mentions
        self.is_bare = self.is_guess = False

    def meaning(self) -> Expr:
        expr, mentions = self._subject.expr, self._subject.mentions
        if not self._quantity:  # an expression has whatever name its author gives it
            if expr.free_symbols - mentions.keys():
                raise NotUnderstood
            first = next(iter(mentions.values()))
            self.is_bare, self.is_guess = self._is_alone, not self._is_alone or self._is_symbol(first.name)
            return QUANTITY if self._is_alone or len(mentions) == 1 else expr
        expr = expr.replace(self._is_variance, lambda power: power.base ** (power.exp / 2))
        if (
            self._factor
            and self._factor.base == 10
            and not re.search(r"ln|log\s*_?\{?[\de]", self._subject.text)
        ):
            expr = expr.replace(sympy.log, lambda x: sympy.log(x) / sympy.log(10))
        return self._of(expr)

    def _is_variance(self, node: sympy.Basic) -> bool:
        """Whether a square is part of a name, as in the estimate of a variance that is the parameter."""
        mention = self._subject.mentions.get(node.base) if node.is_Pow and abs(node.exp) == 2 else None
        is_found = mention is not None and self._quantity in _ESTIMATES and self._is_sd(mention.name)
        self.is_guess |= is_found
        return is_found

    def _is_sd(self, name: str) -> bool:
        stem = key_of(name).stem
        return stem in ("sigma", "tau", "s") and not self._is_stated(stem)

    def _is_stated(self, name: str) -> bool:
        """Whether a statement of the prior has this name on its left."""
        names = re.findall(r"(\w+)\s*~", self._claim.prior or "")
        return key_of(name) in map(key_of, names)

    def _is_symbol(self, name: str) -> bool:
        return name in self._scope and not self._is_among(name, self._claim.options.get("at"))

    def _is_among(self, name: str, text: str | None) -> bool:
        return key_of(name) in map(key_of, re.findall(r"[\w./]+", text or ""))

    def _of(self, expr: Expr) -> Expr:
        mentions = self._subject.mentions
        return expr.xreplace({x: self._mention(mentions[x]) for x in expr.free_symbols if x in mentions})

    def _mention(self, mention: Mention) -> Expr:
        name, arguments = mention.name, mention.arguments
        if mention.operand is not None:
            return self._operator(name, arguments or "", self._of(mention.operand))
        if logarithm := _LOGARITHM.fullmatch(name):
            self._is_alone = False
            base = int(logarithm["base"]) if logarithm["base"] else None
            base = base or (self._factor and not name.startswith("ln") and self._factor.base) or sympy.E
            return sympy.log(self._mention(Mention(logarithm["rest"], arguments))) / sympy.log(base)
        if (factor := self._bayes_factor(name, arguments)) is not None:
            return factor
        if arguments is not None and (density := _DENSITY.fullmatch(name)):
            return self._probability(density["stem"], density["index"] or "", *_event_and_given(arguments))
        return self._word(mention)

    def _check_arguments(self, arguments: str | None) -> None:
        """They must be names: B(2x), B(n = 10) and f(B_{01}) are not B."""
        for argument in re.split(r"[,;:|]", arguments or ""):
            found = _ARGUMENT.fullmatch(argument)
            is_special = found and found["fixed"] and self._is_symbol(found["fixed"])
            if not found or is_special or re.match(r"[A-Z]?BF|B_?(?:01|10)", argument):
                raise NotUnderstood

    def _bayes_factor(self, name: str, arguments: str | None) -> Expr | None:
        found = _BAYES_FACTOR.fullmatch(name)
        if not found:
            if re.search(r"BF|B_?(?:01|10)", name) and not re.match("RB", name):
                raise NotUnderstood
            return None
        index, is_evidently = found["index"], found["stem"].lower().endswith("bf")
        if not (self._factor or is_evidently or index in ("01", "10") or not self._is_alone):
            return None
        self._check_arguments(arguments)
        event = _event_and_given(arguments or "")[0]
        hypothesis = _HYPOTHESIS.fullmatch(event)
        by_arguments = order_of(event) if re.fullmatch(r"[HM][\w+-]+[:,][HM][\w+-]+", event) else None
        by_arguments = ("01" if _is_null(hypothesis) else "10") if hypothesis else by_arguments
        order = order_of(index) or (None if index[:2].isdigit() else by_arguments)
        bound = found["bound"] or next((b for b in ("min", "max") if b in index), None)
        if bound := bound or {"under": "min", "bar": "max"}.get(found["marks"]):
            order = order or ("01" if bound == "min" else "10")
            self._require(self._quantity.startswith(("min", "max")) and (order == "01") == (bound == "min"))
        for sign, side, other in (("+", "greater", "less"), ("-", "less", "greater")):
            self._require(sign not in index or self._claim.alternative != other)
            self.is_guess |= sign in index and self._claim.alternative != side
        if order:
            return NULL / ALTERNATIVE if order == "01" else ALTERNATIVE / NULL
        self.is_guess |= bool(index) or bool(re.match("[HM]", event)) or self._is_symbol(name)
        if not self._factor:
            self._require(not self._is_alone)
            return NULL / ALTERNATIVE
        self.is_bare = self._is_alone
        return self._factor.own if is_evidently or not self._is_alone else QUANTITY

    def _word(self, mention: Mention) -> Expr:
        name, arguments = mention.name, mention.arguments
        words = (word for word in _WORDS if re.search(word[0], name))
        _, power, quantities = next(words, ("", 0, (self._quantity,)))
        if name[:1] in "VvE" and len(key_of(name).stem) == 1 and arguments is None:
            power *= self._quantity in quantities  # a bare letter may be anything
        self._require(not power or self._quantity.startswith(quantities))
        self._require(not (self._quantity == "marginal" and self._claim.null and name.endswith("_0")))
        if power and arguments is not None and self._quantity in (*_ESTIMATES, "posterior_sd"):
            self._check_estimand(mention)
        else:
            self._check_arguments(arguments)
        self._require(len(self._subject.mentions) == 1)
        self.is_bare = self._is_alone and not power
        self.is_guess |= self._is_symbol(name) or (
            self._quantity == "ev_against" and "evbar" not in name.lower()
        )
        return self._factor.own if self._factor and not self._is_alone else QUANTITY ** (power or 1)

    def _check_estimand(self, mention: Mention) -> None:
        """The theta of E(theta | x) must be what the option `of` names."""
        event, given = _event_and_given(mention.arguments or "")
        self._check_arguments(given)
        self._require(not any(_is_null(_HYPOTHESIS.fullmatch(part)) for part in given.split(",")))
        of = parse_formula_of_names(self._claim.options["of"]) if "of" in self._claim.options else None
        is_simple = of is None or of.is_Symbol
        if event.endswith("^2") and is_simple and self._is_sd(event[:-2]):
            self.is_guess = True
        elif re.fullmatch(r"[A-Za-z]+(?:_\w+)?", event) and not re.match("ln|log|exp", event):
            is_other = of is not None and key_of(event) != key_of(str(of))
            is_parameter = self._is_stated(event) or (of is not None and self._is_among(event, str(of)))
            self._require(not self._is_symbol(event) and not (is_other and is_parameter))
            self._require(not (_DATA.fullmatch(event) and _PARAMETER.fullmatch(given)))
        else:
            self._require(of is not None and _is_formula_of(mention.first_argument, of))

    def _probability(self, stem: str, index: str, event: str, given: str) -> Expr:
        """By Bayes's theorem, in the likelihood, the prior and the marginal likelihoods."""
        self._check_arguments(given)
        if self._quantity.startswith(_CHANCES) and not _HYPOTHESIS.fullmatch(event):
            return self._chance(event, given)
        conditions = [part for part in re.split("[,;]", given) if part]
        hypotheses = [found for part in conditions if (found := _HYPOTHESIS.fullmatch(part))]
        has_data = any(self._is_data(part) for part in conditions)
        total = PRIOR_NULL * NULL + (1 - PRIOR_NULL) * ALTERNATIVE
        is_about_null = self._quantity.endswith("posterior_null")
        hypothesis = _HYPOTHESIS.match(event) if re.fullmatch(r"[HMm](?:cal)?_?\w+(?::.*)?", event) else None
        if hypothesis or (is_about_null and "=" in event and stem[0] in "Pp" and not self._is_data(event)):
            self._require(not hypothesis or event[hypothesis.end() :][:1] in ("", ":"))
            self._require(bool(hypothesis) or self._may_be_null(_RELATION.split(event)[-1]))
            self._require(bool(hypothesis) or not re.search("[<>]", event))
            is_null = _is_null(hypothesis) if hypothesis else "!=" not in event
            prior, marginal = (PRIOR_NULL, NULL) if is_null else (1 - PRIOR_NULL, ALTERNATIVE)
            return prior * marginal / total if has_data else prior
        if self._is_alone and is_about_null and re.search("[<>]", event):  # an interval null
            self._require(has_data and bool(re.search(r"[<>[]", self._claim.null or "")))
            self.is_guess = True
            return QUANTITY
        is_null = index == "0" or any(map(_is_null, hypotheses))
        if is_about_null or self._quantity != "marginal" or not re.fullmatch(rf"{_NAME}=[\w.]+", event):
            self._check_arguments("" if self._is_null_value(event) else event)
        if not self._is_data(event) and stem not in "Lm":
            if self._is_alone and self._quantity in DENSITIES:
                self._require(self._quantity == DENSITIES[1] or not has_data)
                self.is_guess |= self._quantity == DENSITIES[1] and not has_data
                return QUANTITY
            likelihood = NULL if self._is_null_value(event) else LIKELIHOOD
            return _NULL_PRIOR if is_null else PRIOR * (likelihood / ALTERNATIVE if has_data else 1)
        values = [part for part in (*conditions, *event.split(",")) if not self._is_data(part)]
        if any(map(self._is_null_value, values)):
            return NULL
        if any(
            _PARAMETER.fullmatch(key_of(x).stem) or self._is_stated(x)
            for x in values
            if not self._is_symbol(x)
        ):
            return LIKELIHOOD
        return NULL if is_null else total if is_about_null and not (index or hypotheses) else ALTERNATIVE

    def _is_data(self, part: str) -> bool:
        name = re.split("[=,;^]", part)[0]
        if (
            self._is_stated(name)
            or self._is_null_value(part)
            or self._is_among(name, self._claim.options.get("at"))
        ):
            return False
        return bool(_DATA.fullmatch(key_of(name).stem)) or (
            name in self._scope and self._is_among(name, self._claim.model)
        )

    def _is_null_value(self, part: str) -> bool:
        """theta_0, theta = 0, or the null's own symbol."""
        name, is_fixed, value = part.partition("=")
        if is_fixed:
            return not _DATA.fullmatch(key_of(name).stem) and self._may_be_null(value)
        is_named = (
            key_of(name).subscript == "0" and not _HYPOTHESIS.fullmatch(name) and name not in self._scope
        )
        return is_named or key_of(name) == key_of(_RELATION.split(self._claim.null or "?")[-1].strip())

    def _may_be_null(self, value: str) -> bool:
        """False for a number or a symbol of the problem that the null does not hold."""
        ends = re.split(r"[<>=,;[\]]", self._claim.null or "")
        with suppress(InputError):
            number = parse_formula(value, self._scope.declared)
            return any(_is_formula_of(end, number, self._scope.declared) for end in ends if end.strip())
        return bool(re.fullmatch(_NAME, value))

    def _chance(self, event: str, given: str) -> Expr:
        """The probability of an event is taken for the quantity, unless it is plainly another."""
        left, *rest = _RELATION.split(event)
        hypotheses = [found for part in given.split(",") if (found := _HYPOTHESIS.fullmatch(part))]
        self._require(self._is_alone)
        self.is_guess = True
        if self._quantity in _TAILS:
            self._require(len(rest) == 2 and rest[0][0] in "<>" and not any(map(_is_null, hypotheses)))
            sign, right = rest[0][0], rest[1]
            if left[0].isdigit() or left in self._scope or self._is_null_value(left):
                left, sign, right = right, "<" if sign == ">" else ">", left
            self._require(bool(re.fullmatch(rf"{_NAME}(?:-{_NAME})?", left)) and "^" not in left)
            self._require(self._may_be_null(right) or (right == "0" and "-" in left))
            is_compared = "-" in left or not (
                right[0].isdigit() or right in self._scope or self._is_null_value(right)
            )
            self._require(is_compared or sign == _TAILS[self._quantity])
        elif self._quantity == "p_value":
            self._require(all(map(_is_null, hypotheses)) and "=" not in rest[:1])
            against = {"greater": "<", "less": ">"}.get(self._claim.alternative or "")
            self._require(not (len(rest) == 2 and (rest[0][0] == against or (against and "|" in left))))
            is_count = re.match(r"binomial|negative|poisson", self._claim.model or "")
            self._require(not (is_count and len(rest) == 2 and rest[0] in "<>" and rest[1] in self._scope))
        return QUANTITY

    def _operator(self, name: str, limits: str, operand: Expr) -> Expr:
        if name == "int":
            self._require(
                bool(re.fullmatch(r"(?:[A-Za-z]+(?:_[01])?)?|(?:0|-1|-\\infty),\+?(?:1|\\infty)", limits))
            )
            known = {
                LIKELIHOOD * PRIOR: NULL if limits.endswith("_0") else ALTERNATIVE,
                LIKELIHOOD * _NULL_PRIOR: NULL,
            }
            if self._quantity == "posterior_mean" and "of" not in self._claim.options:
                known[VARIABLE * LIKELIHOOD * PRIOR] = QUANTITY * ALTERNATIVE
            constant, varying = operand.as_independent(VARIABLE, LIKELIHOOD, PRIOR, _NULL_PRIOR, as_Add=False)
            self._require(varying in known)
            return constant * known[varying]
        if name == "lim":
            self._require(is_approach_of(self._claim, as_approach(limits)))
            return operand
        if name == "argmax":
            target = {"mle": LIKELIHOOD, "map": LIKELIHOOD * PRIOR}.get(self._quantity)
            operand = operand.args[0] if isinstance(operand, sympy.log) else operand
            self._require(target is not None and (operand / target).free_symbols <= {ALTERNATIVE})
            return QUANTITY
        self._require(self._quantity.startswith(("min", "max")))
        operand = operand.xreplace({LIKELIHOOD: ALTERNATIVE})
        least = (NULL / ALTERNATIVE, QUANTITY if self._quantity.startswith("min") else None)
        is_least = operand in least or (self._quantity == "min_posterior_null" and operand.has(PRIOR_NULL))
        self._require(is_least == (name in ("min", "inf")))
        return operand

    def _require(self, condition: bool) -> None:
        if not condition:
            raise NotUnderstood


def is_approach_of(claim: Claim, approach: str) -> bool:
    """Whether the claim is about this limit."""

    def plain(text: str) -> str:
        return re.sub(r"[\s_+]|\^2", "", text.replace("→", "->").replace("oo", "inf").replace("∞", "inf"))

    return claim.limit is not None and plain(claim.limit) == plain(approach)


def _is_null(hypothesis: re.Match[str] | None) -> bool:
    return hypothesis is not None and hypothesis["index"] in ("0", "null")


def _event_and_given(arguments: str) -> tuple[str, str]:
    """The bars of an absolute value come in pairs."""
    separator = "|" if arguments.count("|") % 2 else ";"
    event, _, given = arguments.rpartition(separator) if separator in arguments else (arguments, "", "")
    return event, given


def _is_formula_of(text: str, expr: Expr, symbols: set[Symbol] | None = None) -> bool:
    """Whether the text is the formula; if that has one symbol, and `symbols` are not given, in any letter."""
    own = expr.free_symbols
    letters = map(Symbol, re.findall("[A-Za-z]+", text)) if len(own) == 1 and symbols is None else ()
    for known, renamed in ((symbols or own, {}), *(([x], dict.fromkeys([x], *own)) for x in letters)):
        with suppress(InputError):
            if parse_formula(text, known).xreplace(renamed) == expr:
                return True
    return False
